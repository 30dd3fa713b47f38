"""What running a page's examples gave, and how a failure is put to the author."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from regelwerk.document.diagnostics import Diagnostic, error
from regelwerk.document.source import Location, Span
from regelwerk.messages import Message, _, joined, sentences, translated

if TYPE_CHECKING:
    from regelwerk.book.scope import Use
    from regelwerk.play.comparison import Comparison

CLAIM = "claim"
_RULES_A_LINE_EACH = 8
_LISTED_RULES = 200
_LISTED_MISMATCHES = 10


class Failure(NamedTuple):
    """How a value is reported that differs from the text."""

    code: str
    is_about_formula: bool = True
    said: str = ""
    """With `hint`, where the block has words of its own for it."""
    hint: str = ""


class Wording(NamedTuple):
    """What a value is to readers, who see neither names nor keys. A formula is said only if nothing else is given."""

    label: str = ""
    case: str = ""
    """The parameters of a sweep, as `a = 1, b = 2`."""
    column: str = ""
    formula: str = ""
    names: tuple[str, ...] = ()
    """As they are typed, from wide to narrow."""


_WRONG_ANSWER = Failure("example-failed")


@dataclass(frozen=True, slots=True)
class Outcome:
    """One claim, or one thing that a block has run: a question, or the block as a whole."""

    kind: str
    """The label of its block, or `CLAIM`."""
    page: str
    """The page's path. In an overlay, the location may lie in a proposal instead."""
    location: Location
    subject: str
    value: str = ""
    """What the rules gave, as readers see it. Empty where that is more than one value."""
    comparisons: tuple[Comparison, ...] = ()
    errors: tuple[Diagnostic, ...] = ()
    """Why it could not be run to its end."""
    uses: tuple[Use, ...] = ()
    missed: frozenset[str] = frozenset()
    """The keys of the names that it asked for in vain, as a resolver does for an optional rule."""
    warnings: tuple[Diagnostic, ...] = ()
    failure: Failure = _WRONG_ANSWER
    always_counts: bool = False
    """That it runs to its end is a test in itself."""
    which: str = ""
    """Tells apart the outcomes of one kind that stand at one place."""
    left_out: Literal["", "skipped", "excused"] = ""
    """Why a table's row was not held to a condition."""
    result: Any = field(default=None, compare=False, repr=False)
    """All that it gave. Only its kind reads this."""
    wording: Wording | None = field(default=None, compare=False, repr=False)
    """For one that is one value, if its subject is nothing to show."""

    @property
    def spelt(self) -> str:
        """Its value as the text has it, or would have to: `58 %`, not `7/12`."""
        stated = self.comparisons[0] if self.comparisons else None
        return (stated and (stated.expected if stated.holds else stated.restated or stated.actual)) or self.value

    @property
    def passed(self) -> bool:
        return not self.errors and all(one.holds for one in self.comparisons)

    @property
    def is_test(self) -> bool:
        """What only shows values, such as a claim without text, counts only when it fails."""
        return bool(self.comparisons or self.errors) or self.always_counts

    @property
    def diagnostics(self) -> list[Diagnostic]:
        wrong = [one for one in self.comparisons if not one.holds]
        used = self._used() if wrong else []
        again = used if len(used) <= _RULES_A_LINE_EACH else []
        mismatches = (self._mismatch(one, again if at else used) for at, one in enumerate(wrong[:_LISTED_MISMATCHES]))
        return [*mismatches, *self.errors, *self.warnings]

    def _used(self) -> list[str]:
        """The first ones have a line each, and the others a line for each file. So long a list is given only once."""
        rules = [*{(use.definition.name, use.definition.location): None for use in self.uses}]
        by_file: dict[str, list[str]] = {}
        for name, place in rules[_RULES_A_LINE_EACH:_LISTED_RULES]:
            by_file.setdefault(place.path, []).append(f"{name} ({place.line})")
        return [
            *(f"{name} ({place.file_and_line})" for name, place in rules[:_RULES_A_LINE_EACH]),
            *(f"{path}: {', '.join(names)}" for path, names in by_file.items()),
            *([_("and {count} more", count=len(rules) - _LISTED_RULES)] if len(rules) > _LISTED_RULES else ()),
        ]

    def _mismatch(self, wrong: Comparison, used: Sequence[str]) -> Diagnostic:
        subject = f"`{wrong.subject}`" if self.failure.is_about_formula else wrong.subject
        values = {"actual": wrong.actual, "subject": subject, "expected": wrong.expected}
        if wrong.expected:
            said = _("The rules give {actual} for {subject}, but the text says {expected}.", **values)
        else:
            said = _("The rules give {actual} for {subject}, but the text gives no value.", **values)
        label = _("rules used:") + " "
        indent = Message(lambda language: " " * len(translated(label, language)))
        lines = [(indent if at else label) + rule for at, rule in enumerate(used)]
        if self.failure.said:
            return error(
                self.failure.code, wrong.location, joined("\n", [self.failure.said, *lines]), self.failure.hint
            )
        hint = _("Mend the rule or the text.")
        if not self.failure.is_about_formula:
            hint = sentences(
                _("Find out first whether the rules do what their text says."),
                _("A new rule or number has no effect on a scene until a procedure uses it."),
                _("Only if the scene is what is out of date, `regelwerk test --update` rewrites it.")
                if wrong.mend
                else "",
            )
        elif wrong.mend:
            hint = sentences(hint, _("If the rules are right, `regelwerk test --update` does it."))
        return error(self.failure.code, wrong.location, joined("\n", [said, *lines]), hint)


@dataclass(frozen=True, slots=True)
class PageResults:
    outcomes: tuple[Outcome, ...] = ()
    by_block: Mapping[Span, tuple[Outcome, ...]] = field(default_factory=dict)
    """The outcomes of each executable block, by its span in the page."""
