"""From values to places on an axis."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction

Number = int | Fraction


@dataclass(frozen=True, slots=True)
class Scale:
    low: Number
    high: Number
    start: float
    end: float

    def __call__(self, value: Number) -> float:
        share = Fraction(value - self.low) / (self.high - self.low) if self.high != self.low else Fraction(1, 2)
        return self.start + float(share) * (self.end - self.start)


def round_step(least: Fraction) -> Fraction:
    """The smallest of …, 0.5, 1, 2, 5, 10, 20, … that is at least this positive number."""
    power = Fraction(10) ** math.floor(math.log10(least.numerator) - math.log10(least.denominator))
    return next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor >= least)


def multiples(step: Fraction, low: Number, high: Number) -> list[Fraction]:
    return [step * count for count in range(math.ceil(low / step), math.floor(high / step) + 1)]


def round_ticks(low: Number, high: Number, intervals: int) -> list[Fraction]:
    """Evenly spaced round values that enclose the range."""
    high = high if high > low else low + 1
    step = round_step(Fraction(high - low) / intervals)
    return multiples(step, math.floor(low / step) * step, math.ceil(high / step) * step)
