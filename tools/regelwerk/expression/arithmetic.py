"""Exact arithmetic and comparisons. A number that is known only within bounds gives results within bounds."""

from __future__ import annotations

import math
from collections.abc import Callable
from enum import Enum
from fractions import Fraction

from regelwerk.expression.limits import MAX_DIGITS, Budget, Mistake, Undecided, too_large
from regelwerk.expression.operands import (
    NUMBERS,
    UNKNOWN,
    Bounds,
    Lookup,
    Nothing,
    Number,
    Operand,
    Record,
    Thrown,
    described,
    number,
    summed,
    whole,
    wrong_kind,
)
from regelwerk.expression.values import text_key
from regelwerk.messages import _

_TOO_LARGE = 10**MAX_DIGITS
End = Number | float


class Relation(Enum):
    LESS = "less"
    EQUAL = "equal"
    GREATER = "greater"
    SAME = "same"
    """Equal, of values that have no order, such as texts."""
    DIFFERENT = "different"


_HOLDS_FOR = {
    "<": (Relation.LESS,),
    "<=": (Relation.LESS, Relation.EQUAL),
    "==": (Relation.EQUAL, Relation.SAME),
    "!=": (Relation.LESS, Relation.GREATER, Relation.DIFFERENT),
    ">=": (Relation.GREATER, Relation.EQUAL),
    ">": (Relation.GREATER,),
}


def tidy(value: Number) -> Number:
    if abs(value.numerator) >= _TOO_LARGE or value.denominator >= _TOO_LARGE:
        raise too_large()
    return value.numerator if value.denominator == 1 else value


def effort(value: Operand) -> int:
    """The extra steps that a result cost: fractions are slow, and long ones slower."""
    if type(value) is int:
        return value.bit_length() >> 9
    if type(value) is Fraction:
        return 3 + ((value.numerator.bit_length() + value.denominator.bit_length()) >> 7)
    if type(value) is Bounds:
        return 4 + 4 * (effort(value.low) + effort(value.high))
    return 0


def ends(value: Operand) -> tuple[End, End]:
    return (value.low, value.high) if type(value) is Bounds else (number(value), value)


def between(low: End, high: End) -> Operand:
    low, high = (end if isinstance(end, float) else tidy(end) for end in (low, high))
    return low if low == high else Bounds(low, high)


def add(left: Operand, right: Operand) -> Operand:
    if type(left) in NUMBERS and type(right) in NUMBERS:
        return tidy(left + right)
    if type(left) is tuple and type(right) is tuple:
        return left + right
    _refuse_lone_entry(left, right)
    pairs = zip(ends(left), ends(right), strict=True)
    return between(*(a if isinstance(a, float) else b if isinstance(b, float) else a + b for a, b in pairs))


def negate(value: Operand) -> Operand:
    return Bounds(-value.high, -value.low) if type(value) is Bounds else -number(value)


def subtract(left: Operand, right: Operand) -> Operand:
    if type(left) is tuple and type(right) is tuple:
        budget = Budget()
        budget.spend(len(left) * len(right))
        return tuple(entry for entry in left if not any(equal(entry, other, budget) for other in right))
    _refuse_lone_entry(left, right)
    return add(left, negate(right))


def _refuse_lone_entry(left: Operand, right: Operand) -> None:
    if type(left) is tuple and isinstance(right, str | Record):
        mistake = wrong_kind(right, _("a list"))
        mistake.hint = _('Put a single entry in square brackets, as in `zustände + ["blind"]`.')
        raise mistake


def multiply(left: Operand, right: Operand) -> Operand:
    if type(left) in NUMBERS and type(right) in NUMBERS:
        return tidy(left * right)
    corners = [_times(a, b) for a in ends(left) for b in ends(right)]
    return between(min(corners), max(corners))


def _times(a: End, b: End) -> End:
    if isinstance(a, float) or isinstance(b, float):
        return 0 if a == 0 or b == 0 else math.inf if (a > 0) == (b > 0) else -math.inf
    return a * b


def divide(left: Operand, right: Operand) -> Operand:
    low, high = ends(right)
    if low == high == 0:
        raise _by_zero()
    if low <= 0 <= high:
        raise Undecided
    return multiply(left, between(*(0 if isinstance(end, float) else 1 / Fraction(end) for end in (high, low))))


def remainder(left: Operand, right: Operand) -> Operand:
    if number(right) == 0:
        raise _by_zero()
    return tidy(number(left) % right)


def _by_zero() -> Mistake:
    return Mistake(
        "formula-division-by-zero", _("This divides by zero."), _("Say what holds then: `0 if x == 0 else …`.")
    )


def power(base: Operand, exponent: Operand) -> Operand:
    if whole(exponent) < 0:
        return divide(1, power(base, -exponent))
    if type(base) is Bounds and base.low >= 0 and exponent:
        return steadily(lambda end: power(end, exponent), base)
    bits = max(abs(number(base).numerator), base.denominator).bit_length() - 1
    if bits * exponent > _TOO_LARGE.bit_length():
        raise too_large()
    return tidy(base ** (exponent if bits or exponent < 2 else 2 + exponent % 2))


def steadily(function: Callable[[Number], Number], value: Operand) -> Operand:
    """Apply a function that never falls, such as rounding."""
    if type(value) is not Bounds:
        return tidy(function(number(value)))
    return between(*(end if isinstance(end, float) else function(end) for end in ends(value)))


def rounded(value: Number, digits: int = 0) -> Fraction:
    """Halves go away from zero, as at school."""
    if abs(digits) > MAX_DIGITS:
        raise too_large()
    scale = Fraction(10) ** digits
    size = math.floor(abs(Fraction(value)) * scale + Fraction(1, 2))
    return (-size if value < 0 else size) / scale


def larger(left: Operand, right: Operand) -> Operand:
    return between(*map(max, ends(left), ends(right)))


def smaller(left: Operand, right: Operand) -> Operand:
    return between(*map(min, ends(left), ends(right)))


def absolute(value: Operand) -> Operand:
    return larger(larger(value, negate(value)), 0)


def relate(left: Operand, right: Operand, budget: Budget) -> Relation:
    """Lists are ordered by their first entries that differ."""
    kinds = type(left), type(right)
    if kinds[0] in NUMBERS and kinds[1] in NUMBERS:
        return Relation.LESS if left < right else Relation.GREATER if left > right else Relation.EQUAL
    if kinds == (tuple, tuple):
        return _relate_lists(left, right, budget)
    if Thrown in kinds:
        return relate(summed(left), summed(right), budget)
    if UNKNOWN in (left, right):
        raise Undecided
    if kinds == (bool, bool) or Nothing in kinds or (isinstance(left, Record) and isinstance(right, Record)):
        return Relation.SAME if left is right else Relation.DIFFERENT
    if kinds == (str, str):
        budget.spend((len(left) + len(right)) >> 10)
        return Relation.SAME if text_key(left) == text_key(right) else Relation.DIFFERENT
    for odd, other in ((left, right), (right, left)):
        if isinstance(odd, Record) and odd.label and isinstance(other, str):
            return Relation.SAME if odd.is_called(other) else Relation.DIFFERENT
    for odd, other in ((left, right), (right, left)):
        if isinstance(odd, bool | tuple | Record | Lookup):
            raise wrong_kind(odd, _("something to compare with {other}", other=described(other)))
    if str in kinds:
        return Relation.DIFFERENT
    if ends(left)[1] < ends(right)[0]:
        return Relation.LESS
    if ends(left)[0] > ends(right)[1]:
        return Relation.GREATER
    raise Undecided


def _relate_lists(left: tuple[Operand, ...], right: tuple[Operand, ...], budget: Budget) -> Relation:
    for a, b in zip(left, right, strict=False):
        budget.spend()
        if (relation := relate(a, b, budget)) not in _HOLDS_FOR["=="]:
            return relation
    return relate(len(left), len(right), budget)


def holds(operator: str, relation: Relation) -> bool:
    if relation in (Relation.SAME, Relation.DIFFERENT) and operator not in ("==", "!="):
        message = _(
            "`{operator}` compares numbers, but here it meets a text, a row or a truth value.", operator=operator
        )
        raise Mistake("formula-wrong-kind", message, _("Use `==` or `!=`, or check where the value comes from."))
    return relation in _HOLDS_FOR[operator]


def equal(left: Operand, right: Operand, budget: Budget) -> bool:
    return holds("==", relate(left, right, budget))


def size(value: Operand) -> int:
    """The number of entries, those of inner lists included."""
    return 1 + sum(map(size, value)) if type(value) is tuple else 1
