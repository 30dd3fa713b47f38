"""What running a page's examples gave, and how a failure is put to the author."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from regelwerk.document.diagnostics import Diagnostic, error
from regelwerk.document.source import Location, Span

if TYPE_CHECKING:
    from regelwerk.book.odds import Odds
    from regelwerk.book.scope import Use
    from regelwerk.play.comparison import Comparison
    from regelwerk.play.record import Play
    from regelwerk.play.sweep import Sweep

Kind = Literal["example", "claim", "scene", "odds"]
_LISTED_RULES = 8
_LISTED_MISMATCHES = 10


@dataclass(frozen=True, slots=True)
class Outcome:
    """One question of an `example` block, one claim, one scene, or one `odds` block."""

    kind: Kind
    page: str
    """The page's path. In an overlay, the location may lie in a proposal instead."""
    location: Location
    subject: str
    value: str = ""
    """What the rules gave, as readers see it. Empty for scenes and odds."""
    comparisons: tuple[Comparison, ...] = ()
    errors: tuple[Diagnostic, ...] = ()
    """Why it could not be run to its end."""
    uses: tuple[Use, ...] = ()
    missed: frozenset[str] = frozenset()
    """The keys of the names that it asked for in vain, as a resolver does for an optional rule."""
    warnings: tuple[Diagnostic, ...] = ()

    @property
    def passed(self) -> bool:
        return not self.errors and all(one.holds for one in self.comparisons)

    @property
    def is_test(self) -> bool:
        """A claim without text and an `odds` block only show values, so they count only when they fail."""
        return bool(self.comparisons or self.errors) or self.kind == "scene"

    @property
    def diagnostics(self) -> list[Diagnostic]:
        wrong = [one for one in self.comparisons if not one.holds]
        return [*(self._mismatch(one) for one in wrong[:_LISTED_MISMATCHES]), *self.errors, *self.warnings]

    def _mismatch(self, wrong: Comparison) -> Diagnostic:
        used = [*dict.fromkeys(f"{use.definition.name} ({use.definition.location.file_and_line})" for use in self.uses)]
        if len(used) > _LISTED_RULES:
            used[_LISTED_RULES:] = [f"and {len(used) - _LISTED_RULES} more"]
        subject = wrong.subject if self.kind == "scene" else f"`{wrong.subject}`"
        said = f"the text says {wrong.expected}" if wrong.expected else "the text gives no value"
        lines = [f"The rules give {wrong.actual} for {subject}, but {said}."]
        lines += [f"{'rules used:' if not index else '':<11} {rule}" for index, rule in enumerate(used)]
        hint = "Mend the rule or the text."
        if wrong.mend:
            hint = "Mend the rule or the text. If the rules are right, `regelwerk test --update` does it."
        if self.kind == "claim":
            return error("claim-failed", wrong.location, "\n".join(lines), hint)
        if self.kind == "scene":
            return error("scene-failed", wrong.location, "\n".join(lines), hint)
        return error("example-failed", wrong.location, "\n".join(lines), hint)


@dataclass(frozen=True, slots=True)
class Scene:
    title: str
    result: Play | Sweep


@dataclass(frozen=True, slots=True)
class PageResults:
    outcomes: tuple[Outcome, ...] = ()
    by_block: Mapping[Span, tuple[Outcome, ...]] = field(default_factory=dict)
    """The outcomes of each executable block, by its span in the page."""
    scenes: Mapping[Span, Scene] = field(default_factory=dict)
    odds: Mapping[Span, Odds] = field(default_factory=dict)
