"""Plain dice as prose and headers write them: `W20`, `2d6 + 3`, `1W6 × 10`.

The formula parser would do, but loading it takes a good part of the time that a check after one edit may take.
"""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from regelwerk.checks.proofreading.shown import DASHES

DIE = r"[0-9]{0,3}[WwDd](?:[1-9][0-9]{0,3}|%|00)(?![0-9])"
ROLL = rf"{DIE}(?:\s?(?:[{DASHES}+]\s?(?:{DIE}|[0-9]{{1,4}})|[×x*·]\s?[0-9]{{1,5}})(?![0-9]|[.,][0-9])){{0,8}}"
USUAL_SIDES = (2, 3, 4, 6, 8, 10, 12, 20, 100)


class Roll(NamedTuple):
    low: int
    high: int
    sides: tuple[int, ...]
    """Of each single die."""
    has_bonus: bool

    @property
    def mean(self) -> float:
        return (self.low + self.high) / 2


@lru_cache(maxsize=4096)
def read_roll(text: str) -> Roll | None:
    """For a text that matches `ROLL`. None where a factor follows a sum, since it may be meant for all of it."""
    low = high = 0
    sides: list[int] = []
    has_bonus = False
    for number, (sign, count, die, bonus) in enumerate(re.findall(_TERM, text)):
        if sign and sign in "×x*·":
            if number > 1:
                return None
            low, high = low * int(bonus), high * int(bonus)
            continue
        if die:
            thrown = [100 if die in ("%", "00") else int(die)] * int(count or 1)
            least, most = len(thrown), sum(thrown)
            sides += thrown
        else:
            least = most = int(bonus)
            has_bonus = True
        low, high = (low + least, high + most) if sign in ("", "+") else (low - most, high - least)
    return Roll(low, high, tuple(sides), has_bonus) if sides else None


_TERM = rf"([{DASHES}+×x*·]?)\s?(?:([0-9]*)[WwDd]([0-9]+|%)|([0-9]+))"
