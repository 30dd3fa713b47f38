"""What a resolver is given, and what it answers."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import ClassVar

from regelwerk.book.scope import Scope
from regelwerk.document.data import Data
from regelwerk.document.diagnostics import BookError, refusal, suggestion
from regelwerk.document.source import Location, Placed
from regelwerk.expression.spelling.notation import format_value
from regelwerk.expression.values import Distribution, text_key
from regelwerk.messages import _, ngettext, translated
from regelwerk.play.record import Turn


@dataclass(frozen=True, slots=True)
class Entry:
    """The keys of a scene or of one step. Those that nobody asked for are reported, so none is silently ignored."""

    data: Data
    fields: Mapping[str, Data]
    asked: set[str] = field(default_factory=set)

    @property
    def location(self) -> Location:
        return self.data.location

    def __contains__(self, key: str) -> bool:
        return key in self.fields

    def __getitem__(self, key: str) -> Data:
        """A key that must be there."""
        if (value := self.get(key)) is None:
            raise self.data.refusal(
                "scene-missing-key", _("`{key}` is needed here.", key=key), _("Add `{key}: …`.", key=key)
            )
        return value

    def get(self, key: str) -> Data | None:
        self.asked.add(key)
        return self.fields.get(key)

    def integer(self, key: str, default: int, minimum: int | None = None) -> int:
        return default if (value := self.get(key)) is None else value.integer(minimum)

    def flag(self, key: str, default: bool = False) -> bool:
        return default if (value := self.get(key)) is None else value.flag()

    def text(self, key: str, default: str = "") -> str:
        return default if (value := self.get(key)) is None else value.text()


class RuleBroken(Exception):
    """A step that the game's rules forbid. Input that is impossible whatever the rules say is a BookError instead."""

    def __init__(self, rule: str, german: str, english: str) -> None:
        """`rule` is the name in the book that forbids it. The sentences say who may not do what, and why."""
        super().__init__(rule, german, english)
        self.rule, self.german, self.english = rule, german, english


def forbidden(rule: str, reason: str) -> RuleBroken:
    """For a reason from our own catalogues."""
    return RuleBroken(rule, translated(reason, "de"), translated(reason, "en"))


class Resolver(ABC):
    """One is made for each run of a scene. After a refused step, the accepted ones are replayed on a new one."""

    scene_keys: ClassVar[tuple[str, ...]] = ()
    step_keys: ClassVar[tuple[str, ...]] = ()
    axis: ClassVar[str] = ""
    """What bars and markers are measured in. Without it, a scene has no picture."""

    def __init__(self, scene: Entry, rules: Scope) -> None:
        self.scene = scene
        self.rules = rules

    @abstractmethod
    def step(self, step: Entry) -> Turn:
        """Carry out a step, or raise RuleBroken."""

    @abstractmethod
    def state(self) -> Mapping[str, object]:
        """What claims can read after the last step, by name."""

    def markers(self) -> Mapping[str, int | Fraction]:
        """Where each lane's figure stands on the axis now."""
        return {}

    def say(self, german: str, english: str) -> str:
        return english if self.rules.language == "en" else german

    def cell(self, table: str, key: str, column: str, at: Location) -> int:
        """The whole number in a rule table's row and column."""
        self.rules.row(table, key, at=at)  # so that an unknown key is reported in the scene
        return self.computed(f"{table}[given_key].{column}", at, given_key=key)

    def computed(self, formula: str, at: Location, **local: object) -> int:
        """For what no single rule of the book answers. Errors in it are reported at `at`."""
        value = self.rules.evaluate(Placed(formula, at), local)
        if not isinstance(value, Fraction) or value.denominator != 1:
            message = _(
                "This needs a whole number from the book, but gets `{value}`.",
                value=format_value(value, self.rules.language),
            )
            raise refusal("formula-wrong-kind", at, message, _("Mend the rule or table that it comes from."))
        return value.numerator

    def throw(self, given: Data, die: str) -> int:
        """A throw that a step gives, checked against the rule that names its die, such as `angriffswürfel = W6`."""
        roll = self.rules.value(die, at=given.location)
        results = [result for result, _ in roll.chances] if isinstance(roll, Distribution) else [roll]
        if (number := given.integer()) not in results:
            spelt, lowest, highest = (format_value(one, self.rules.language) for one in (roll, results[0], results[-1]))
            message = _("{number} cannot be rolled here: `{die}` is {spelt}.", number=number, die=die, spelt=spelt)
            raise impossible(
                given, message, _("Give a throw from {lowest} to {highest}.", lowest=lowest, highest=highest)
            )
        return number

    def throws(self, given: Data, *dice: str) -> list[int]:
        """One throw for each of these dice."""
        throws = given.one_or_more()
        if len(throws) != len(dice):
            message = ngettext(
                "This step needs {count} throw, but gives {given}.",
                "This step needs {count} throws, but gives {given}.",
                len(dice),
                given=len(throws),
            )
            listed = ", ".join(f"`{die}`" for die in dice)
            hint = ngettext(
                "Give one for {dice}.", "Give one for each of {dice}, in this order.", len(dice), dice=listed
            )
            raise impossible(given, message, hint)
        return [self.throw(*pair) for pair in zip(throws, dice, strict=True)]


def figure_named(name: Data, figures: Iterable[str]) -> str:
    """The figure that a value names, spelt as in the scene's list."""
    by_folded = {text_key(figure): figure for figure in figures}
    if (figure := by_folded.get(text_key(name.text()))) is None:
        raise impossible(
            name,
            _("There is no figure `{name}` in this scene.", name=name.value),
            suggestion(name.text(), by_folded.values()),
        )
    return figure


def impossible(value: Data, message: str, hint: str) -> BookError:
    """Input that cannot happen at a table, such as a 7 on a W6. `expect: refused` does not excuse it."""
    return value.refusal("scene-impossible", message, hint)
