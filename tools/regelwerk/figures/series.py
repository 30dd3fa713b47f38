"""Numbers side by side, over the values of one parameter: what a chart shows."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from regelwerk.expression.spelling.notation import format_decimal, format_fraction, format_percent, format_value
from regelwerk.expression.values import Estimate, Value


@dataclass(frozen=True, slots=True)
class Series:
    label: str
    formula: str
    values: tuple[Fraction | Estimate, ...]
    """One for each value of the parameter."""
    ranges: tuple[tuple[Fraction, Fraction], ...] = ()
    """For values that were found by chance: the ends of their intervals."""


@dataclass(frozen=True, slots=True)
class Odds:
    title: str
    parameter: str
    label: str
    """The heading of the parameter's column."""
    values: tuple[Value, ...]
    series: tuple[Series, ...]
    show: str
    """`percent`, `number` or `fraction`."""
    is_histogram: bool = False

    def text(self, value: Fraction | Estimate, language: str) -> str:
        if self.show == "percent":
            return format_percent(value, language)
        if isinstance(value, Fraction) and (self.show == "fraction" or value.denominator == 1):
            return format_fraction(value)
        return format_value(value, language) if self.show == "fraction" else format_decimal(value, language, 2)
