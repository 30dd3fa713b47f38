"""`W66`: one die for each digit, which only a table's keys tell from a die with 66 sides."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from math import inf

from regelwerk.book.tables.keys import End, Interval, Key

_DIE = re.compile(r"1?([WwDd])([3-9]{2,4})")


def as_digits(roll: str) -> str | None:
    """`W66` gives the formula `10 × W6 + W6`."""
    if not (die := _DIE.fullmatch(roll.strip())):
        return None
    dice = [f"{10**place} × " * bool(place) + die[1] + sides for place, sides in enumerate(reversed(die[2]))]
    return " + ".join(reversed(dice))


def fits_digits(roll: str, keys: Iterable[Key]) -> bool:
    """Whether every range begins and ends at a number that these dice can show as digits.

    `bis 16` fits either reading. Nobody means 66 sides by it, but a `W36` may well have 36.
    """
    if not (die := _DIE.fullmatch(roll.strip())):
        return False
    ends = [end for key in keys if isinstance(key, Interval) for end, _ in (key.start, key.stop)]
    if -inf in ends and len(set(die[2])) > 1:
        return False
    return bool(ends) and all(_can_show(die[2], end) for end in ends if abs(end) != inf)


def _can_show(sides: Sequence[str], number: End) -> bool:
    digits = str(number)
    return len(digits) == len(sides) and all("1" <= one <= most for one, most in zip(digits, sides, strict=True))
