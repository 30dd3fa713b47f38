"""A scene as it was played, whether by procedures or by a resolver."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, Generic, Literal, TypeVar

from regelwerk.document.data import Data
from regelwerk.document.diagnostics import BookError, Diagnostic, error
from regelwerk.document.source import Location
from regelwerk.expression.values import Value
from regelwerk.messages import _, joined
from regelwerk.play.comparison import Comparison

T = TypeVar("T")
BarKind = Literal["action", "reaction", "section", "move", "wait"]


@dataclass(frozen=True, slots=True)
class Bar:
    """A stretch of time in a figure's lane. One that ends where it starts is a moment."""

    lane: str
    start: int | Fraction
    end: int | Fraction
    kind: BarKind
    label: str


@dataclass(frozen=True, slots=True)
class Turn:
    """What one step did."""

    values: Mapping[str, Any]
    """What `expect` and claims can read: numbers, flags, texts, and lists and mappings of them."""
    cells: Mapping[str, str]
    """Its row in the scene's table: plain text by column heading, in the book's language."""
    bars: tuple[Bar, ...] = ()


class View(Mapping[str, T], Generic[T]):
    """A mapping that is made when it is first read. Most values of most steps never are."""

    def __init__(self, entries: Callable[[], Mapping[str, Any]], convert: Callable[[Any], T]) -> None:
        self._make, self._convert = entries, convert

    @cached_property
    def _entries(self) -> Mapping[str, Any]:
        return self._make()

    def __getitem__(self, key: str) -> T:
        return self._convert(self._entries[key])

    def __contains__(self, key: object) -> bool:
        return key in self._entries

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)


@dataclass(frozen=True, slots=True)
class Account:
    """How a step is explained, in the book's language."""

    deed: str
    """Who does what, and at whom."""
    causes: tuple[str, ...] = ()
    """A sentence for each earlier step that it answers."""
    reasons: tuple[str, ...] = ()
    """Why the figure may act, or may not."""
    met: tuple[str, ...] = ()
    """The names of the conditions that held, where the game gives no reasons."""


@dataclass(frozen=True, slots=True)
class PlayedStep:
    turn: Turn | None
    """None if the step was refused."""
    refusal: str
    """Why, in the book's language."""
    markers: Mapping[str, int | Fraction]
    account: Callable[[], Account] | None = field(default=None, compare=False)
    """A resolver gives none."""


@dataclass
class Play:
    """One run of a scene, as far as it got."""

    axis: str = ""
    start: Mapping[str, int | Fraction] = field(default_factory=dict)
    """The markers before the first step."""
    steps: list[PlayedStep] = field(default_factory=list)
    comparisons: list[Comparison] = field(default_factory=list)
    state: Mapping[str, Value] = field(default_factory=dict)
    stopped_by: BookError | None = None
    warnings: list[Diagnostic] = field(default_factory=list)
    figures: tuple[str, ...] = ()
    wrong: set[str] = field(default_factory=set)
    """The keys of the names whose values differ from an `expect`."""

    @cached_property
    def names(self) -> dict[str, Value]:
        """What a claim below the scene can read."""
        steps = tuple(step.turn.values if step.turn else {"refused": True} for step in self.steps)
        return {**self.state, "schritt": steps, "step": steps}

    def add_refusal(self, reason: str, account: Callable[[], Account] | None = None) -> None:
        markers = self.steps[-1].markers if self.steps else self.start
        self.steps.append(PlayedStep(None, reason, markers, account))


class IllegalStep(BookError):
    """A step that broke a rule and did not say `expect: refused`."""


def illegal_step(step: Data, rule: str, place: Location | None, reason: str) -> IllegalStep:
    named = f"`{rule}` ({place.file_and_line})" if place else f"`{rule}`"
    message = joined("\n", filter(None, (_("This step breaks the rule {rule}.", rule=named), reason)))
    hint = _("Change the step, or add `expect: refused` to show that it is not allowed.")
    return IllegalStep(error("scene-illegal-step", step.location, message, hint))
