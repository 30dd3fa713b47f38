"""Values as the evaluator holds them while it works, and the checks on their kinds.

Whole numbers are `int` here, which is several times quicker than `Fraction`. Formulas are typed as they run, so the
static type of an operand is open.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from math import inf
from typing import Any, TypeAlias

from regelwerk.expression.limits import Mistake, Undecided
from regelwerk.expression.values import name_key, text_key
from regelwerk.messages import _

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


class Nothing(Enum):
    NONE = "none"


NONE = Nothing.NONE
"""The value of a key that a step left out, and of a `let` that did not run."""


class OrderNeeded(Exception):
    """Dice were handed out sorted, to save time, but the formula asks in which order they fell."""


@dataclass(slots=True, eq=False)
class Thrown:
    """Dice that have fallen. Like a roll, they stand for their sum, and the list functions see each of them."""

    total: Operand
    dice: tuple[Operand, ...] | None
    """None where a scene gave only the sum."""
    is_in_order: bool = True

    def single_dice(self, in_order: bool) -> tuple[Operand, ...]:
        if self.dice is None:
            message = _("This needs the single dice, but the step gives only their sum, {sum}.", sum=typed(self.total))
            raise Mistake("dice-wrong-throws", message, _("Give each die, as in `[6, 5, 2]`."))
        if in_order and not self.is_in_order:
            raise OrderNeeded
        return self.dice


def summed(value: Operand) -> Operand:
    return value.total if type(value) is Thrown else value


class Record(ABC):
    """Named fields: a table's row, an action's card, a figure in a scene."""

    label = ""
    """What readers call it, if it has a name."""

    def is_called(self, text: str) -> bool:
        return text_key(text) == text_key(self.label)

    def has(self, name: str) -> bool:
        """Whether the field is there, and holds a value."""
        return name_key(name) in map(name_key, self.names())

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
    def has_row(self, keys: Sequence[Operand]) -> bool: ...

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
    raise Undecided if isinstance(value, Bounds) else wrong_kind(value, _("a number"))


def whole(value: Operand) -> int:
    if type(value) is int:
        return value
    hint = _("Round it with `floor(…)`, `ceil(…)` or `round(…)`.") if isinstance(value, Fraction) else ""
    raise Undecided if isinstance(value, Bounds) else wrong_kind(value, _("a whole number"), hint)


def truth(value: Operand) -> bool:
    if type(value) is bool:
        return value
    raise wrong_kind(value, _("true or false"), _("Compare it with something, as in `x >= 1`."))


def listed(value: Operand, in_order: bool = False) -> tuple[Operand, ...]:
    if type(value) is tuple:
        return value
    if type(value) is Thrown:
        return value.single_dice(in_order)
    if isinstance(value, Lookup):
        return value.rows()
    hint = _("Write a list as `[1, 2, 3]`. Dice stay single only as long as nothing is added to them.")
    raise wrong_kind(value, _("a list or dice"), hint)


def wrong_kind(value: Operand, expected: str, plain_hint: str = "") -> Mistake:
    """`plain_hint` is for a number or a text that was found. Other kinds have hints of their own."""
    if value == UNKNOWN:
        return Undecided()
    match value:
        case Nothing():
            hint = _("Give it a value first, or ask `has(…)` before you use it.")
        case bool():
            hint = _("Write `1 if condition else 0` to make a number of it.")
        case tuple():
            hint = _("Use `sum(…)`, `max(…)` or `count(…)` on it, or pick an entry with `[1]`.")
        case Record():
            hint = _(
                "Pick one of its values: {names}.", names=", ".join(f"`.{name}`" for name in list(value.names())[:8])
            )
        case Lookup():
            hint = _("Pick a row and a column, as in `{name}[key].column`.", name=value.name)
        case _:
            hint = plain_hint or _("Check where the value comes from.")
    return Mistake(
        "formula-wrong-kind",
        _("Expected {expected} here, but found {found}.", expected=expected, found=described(value)),
        hint,
    )


def described(value: Operand) -> str:
    match value:
        case bool() | Nothing():
            return f"`{typed(value)}`"
        case str():
            return _("the text `{value}`", value=typed(value))
        case tuple():
            return _("the list `{value}`", value=typed(value))
        case Record() if value.label:
            return f"`{value.label}`"
        case int() | Fraction() | Bounds() | Thrown():
            return _("the number {value}", value=typed(value))
        case Lookup():
            return _("the table `{name}`", name=value.name)
    return _("several named values") if isinstance(value, Record) else _("a roll")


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
            text = f"≥{low}"
        case Lookup():
            text = value.name
        case Nothing():
            text = "none"
        case Thrown():
            text = typed(value.total)
        case Record() if value.label:
            text = value.label
        case _:
            text = "…"
    return text if len(text) <= 60 else text[:59] + "…"


def is_cut_off(result: Operand) -> bool:
    if type(result) is tuple:
        return any(map(is_cut_off, result))
    return type(result) is Bounds and (result.low == -inf or result.high == inf)
