"""Values as the evaluator holds them while it works, and the checks on their kinds.

Whole numbers are `int` here, which is several times quicker than `Fraction`. Formulas are typed as they run, so the
static type of an operand is open.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import inf
from typing import Any, TypeAlias

from regelwerk.expression.limits import Mistake, Undecided

Operand: TypeAlias = Any
Number: TypeAlias = int | Fraction
NUMBERS = (int, Fraction)
"""For `type(x) in NUMBERS`, which unlike `isinstance` leaves out true and false."""


@dataclass(frozen=True, slots=True)
class Bounds:
    """A number somewhere from `low` to `high`. An open end is an infinite float."""

    low: Number | float
    high: Number | float


UNKNOWN = Bounds(-inf, inf)
"""Stands for a value of any kind that a cut-off explosion left open."""


class Record(ABC):
    """Named fields: a table's row, an action's card, a figure in a scene."""

    @abstractmethod
    def names(self) -> Iterable[str]:
        """The fields that hold a value."""

    @abstractmethod
    def field(self, name: str) -> Operand:
        """Raises a Mistake if there is no such field."""


class Lookup(ABC):
    """A rule table, as far as formulas know it."""

    name: str

    @abstractmethod
    def row(self, keys: Sequence[Operand]) -> Record:
        """Raises a Mistake if no row fits."""

    @abstractmethod
    def has(self, key: Operand) -> bool:
        """Whether the first key column holds this value."""

    @abstractmethod
    def words(self, like: str) -> Iterable[str]:
        """The keys that are words, or of very many, those that resemble this one."""

    @abstractmethod
    def has_word(self, word: str) -> bool: ...

    @abstractmethod
    def check_column(self, name: str) -> None:
        """Raises a Mistake if there is no such column."""

    @abstractmethod
    def rows(self) -> tuple[Record, ...]: ...


def number(value: Operand) -> Number:
    if type(value) is int or type(value) is Fraction:
        return value
    raise wrong_kind(value, "a number")


def whole(value: Operand) -> int:
    if type(value) is int:
        return value
    raise wrong_kind(value, "a whole number")


def truth(value: Operand) -> bool:
    if type(value) is bool:
        return value
    raise wrong_kind(value, "true or false")


def listed(value: Operand) -> tuple[Operand, ...]:
    if type(value) is tuple:
        return value
    if isinstance(value, Lookup):
        return value.rows()
    raise wrong_kind(value, "a list or dice")


def wrong_kind(value: Operand, expected: str) -> Mistake:
    if value == UNKNOWN or (isinstance(value, Bounds) and "number" in expected):
        return Undecided()
    match value:
        case bool():
            hint = "Write `1 if condition else 0` to make a number of it."
        case tuple():
            hint = "Use `sum(…)`, `max(…)` or `count(…)` on it, or pick an entry with `[1]`."
        case Record():
            hint = "Pick one of its values: " + ", ".join(f"`.{name}`" for name in list(value.names())[:8]) + "."
        case Lookup():
            hint = f"Pick a row and a column, as in `{value.name}[key].column`."
        case _ if expected == "true or false":
            hint = "Compare it with something, as in `x >= 1`."
        case Fraction() if expected == "a whole number":
            hint = "Round it with `floor(…)`, `ceil(…)` or `round(…)`."
        case _ if "list" in expected:
            hint = "Write a list as `[1, 2, 3]`. Dice stay single only as long as nothing is added to them."
        case _:
            hint = "Check where the value comes from."
    return Mistake("formula-wrong-kind", f"Expected {expected} here, but found {described(value)}.", hint)


def described(value: Operand) -> str:
    match value:
        case bool() | str() | tuple():
            kind = "the text " if isinstance(value, str) else "the list " if isinstance(value, tuple) else ""
            return f"{kind}`{typed(value)}`"
        case int() | Fraction() | Bounds():
            return f"the number {typed(value)}"
        case Lookup():
            return f"the table `{value.name}`"
    return "several named values" if isinstance(value, Record) else "a roll"


def typed(value: Operand, depth: int = 0) -> str:
    """A short form for messages, as it would be typed in a formula."""
    match value:
        case bool():
            return str(value).lower()
        case int() | Fraction():
            text = str(value)
        case str():
            text = f'"{value[:80]}"'
        case tuple() if depth < 3:
            text = "[" + ", ".join(typed(entry, depth + 1) for entry in value[:30]) + "]"
        case Bounds(low=int(low)):
            text = f"{low} or more"
        case Lookup():
            text = value.name
        case _:
            text = "…"
    return text if len(text) <= 60 else text[:59] + "…"
