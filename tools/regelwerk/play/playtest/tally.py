"""What one measure gave over many runs. It is exact, and does not grow with their number."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from regelwerk.expression.operands import NONE, Operand

GROUPS = 100
"""Run n belongs to group n mod 100. Two versions of the rules are compared group by group."""
_MOST_VALUES = 400


@dataclass(slots=True)
class Tally:
    counts: list[int] = field(default_factory=lambda: [0] * GROUPS)
    """Of each group, the runs in which the measure had a value."""
    sums: list[int | Fraction] = field(default_factory=lambda: [0] * GROUPS)
    squares: int | Fraction = 0
    is_share: bool = True
    values: Counter[int | Fraction] = field(default_factory=Counter)
    """How often each came up."""
    is_rounded: bool = False
    """There were too many values to keep, so they are rounded to two digits."""

    @classmethod
    def of(cls, results: Sequence[Operand]) -> Tally:
        """The first result must be that of a run in group 0."""
        groups = [[one for one in results[group::GROUPS] if one is not NONE] for group in range(GROUPS)]
        values = Counter(one + 0 for group in groups for one in group)
        squares = sum(value * value * count for value, count in values.items())
        is_share = all(type(one) is bool for group in groups for one in group)
        return cls(list(map(len, groups)), list(map(sum, groups)), squares, is_share, values)

    @property
    def count(self) -> int:
        return sum(self.counts)

    @property
    def mean(self) -> Fraction:
        return Fraction(sum(self.sums), self.count)

    def add(self, other: Tally) -> None:
        self.counts = [own + more for own, more in zip(self.counts, other.counts, strict=True)]
        self.sums = [own + more for own, more in zip(self.sums, other.sums, strict=True)]
        self.squares += other.squares
        self.is_share &= other.is_share
        self.values += other.values
        if self.is_rounded or len(self.values) > _MOST_VALUES:
            exact, self.values, self.is_rounded = self.values, Counter(), True
            for value, count in exact.items():
                self.values[_two_digits(value)] += count

    def as_json(self) -> list[Any]:
        values = [[str(value), count] for value, count in self.values.items()]
        return [self.counts, list(map(str, self.sums)), str(self.squares), self.is_share, values, self.is_rounded]

    @classmethod
    def from_json(cls, entry: Sequence[Any]) -> Tally:
        counts, sums, squares, is_share, values, is_rounded = entry
        kept = Counter({_number(value): count for value, count in values})
        return cls(counts, list(map(_number, sums)), _number(squares), is_share, kept, is_rounded)


def _number(text: str) -> int | Fraction:
    return Fraction(text) if "/" in text else int(text)


def _two_digits(value: int | Fraction) -> int | Fraction:
    return Fraction(f"{float(value):.2g}")
