"""How the rows of a column meet, and the findings where they do not."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise, product
from math import inf
from typing import NamedTuple

from regelwerk.checks.proofreading.key_columns import Entry
from regelwerk.checks.proofreading.row_keys import Range, spelt
from regelwerk.messages import _, sentences


class Stretch(NamedTuple):
    low: float
    high: float
    row: int
    """Its place among the column's entries."""


class Fault(NamedTuple):
    row: int
    missing: Range | None = None
    twice: Range | None = None
    other: int = 0
    """The row that has those values too."""


def digit_faces(sides: Sequence[int]) -> list[int]:
    """What dice show when each is read as a digit: 11–16, 21–26, …"""
    return [int("".join(map(str, digits))) for digits in product(*(range(1, most + 1) for most in sides))]


def stretches_of(entries: Sequence[Entry], zero: int = 0) -> list[Stretch]:
    """Sorted, with `zero` in place of a 0 that stands alone or ends a range.

    An open range ends where the next begins, as `10+` does below `12+`.
    """
    found = []
    for row, entry in enumerate(entries):
        for low, high in entry.key.ranges if entry.key else ():
            if zero and not high and low >= 0:
                low, high = low or zero, zero
            found.append(Stretch(low, high, row))
    if all(one.low >= one.high or one.high - one.low == inf for one in found) and len(found) > 1:
        is_falling = found[0].low > found[-1].low
        found = [Stretch(min(one[:2]), max(one[:2]), one.row) for one in found] if is_falling else found
    found.sort()
    if found and (found[0].low == -inf or any(one.high == inf for one in found)):
        found = _closed(found)
    return found


def _closed(found: list[Stretch]) -> list[Stretch]:
    found = sorted(found, key=lambda one: (one.high if one.low == -inf else one.low, one.high))
    for at in range(1, len(found)):
        before, one = found[at - 1], found[at]
        if before.high == inf and one.low > before.low:
            found[at - 1] = before._replace(high=one.low - 1)
        if one.low == -inf and before.high < one.high:
            found[at] = one._replace(low=before.high + 1)
    return found


def faults_in(stretches: Sequence[Stretch], faces: Sequence[int], *, with_ends: bool) -> list[Fault]:
    """Among these faces only. A range that swallows many rows is one fault."""
    faults: list[Fault] = []
    reached, holder, blamed = 0 if with_ends else None, 0, None
    for low, high, row in stretches:
        first, stop = bisect_left(faces, low), bisect_right(faces, high)
        if first >= stop:
            continue
        if reached is not None and first > reached:
            faults.append(Fault(row, missing=(faces[reached], faces[first - 1])))
        elif reached is not None and first < reached and blamed != holder:
            faults.append(Fault(row, twice=(faces[first], faces[min(stop, reached) - 1]), other=holder))
            blamed = holder
        if reached is None or stop > reached:
            reached, holder = stop, row
    if with_ends and reached is not None and reached < len(faces):
        faults.append(Fault(holder, missing=(faces[reached], faces[-1])))
    return _paired(faults)


def clean_joints(stretches: Sequence[Stretch], faces: Sequence[int]) -> int:
    """How often a row begins right after the one before."""
    return sum(bisect_right(faces, one.high) == bisect_left(faces, after.low) for one, after in pairwise(stretches))


def _paired(faults: Sequence[Fault]) -> list[Fault]:
    """In 1, 2, 2, 4 one slip makes both an overlap and a gap."""
    paired: list[Fault] = []
    for fault in faults:
        last = paired[-1] if paired else None
        if last and not (last.twice and last.missing) and bool(last.twice) != bool(fault.twice):
            twice, gap = (last, fault) if last.twice else (fault, last)
            if (
                abs(gap.row - twice.row) <= 1
                and gap.missing
                and twice.twice
                and _size(gap.missing) == _size(twice.twice)
            ):
                paired[-1] = twice._replace(missing=gap.missing, row=min(gap.row, twice.row), other=_rival(twice, gap))
                continue
        paired.append(fault)
    return paired


def _rival(twice: Fault, gap: Fault) -> int:
    return twice.row if min(gap.row, twice.row) == twice.other else twice.other


def _size(ends: Range) -> float:
    return ends[1] - ends[0]


def is_beside_words(fault: Fault, entries: Sequence[Entry]) -> bool:
    """A key that could not be read may well stand for the missing values."""
    neighbours = entries[max(0, fault.row - 1) : fault.row + 2]
    return not fault.twice and any(not one.key and not _is_footnote(one) for one in neighbours)


def _is_footnote(entry: Entry) -> bool:
    return (not entry.text[0].isalnum() and len(entry.text) > 12) or len(entry.text) > 40


def as_said(fault: Fault, entries: Sequence[Entry]) -> list[str]:
    """For a fact: the row's key, the values that are missing, those that stand twice, and the other row's key."""
    missing, twice = (spelt([ends]) if ends else "" for ends in (fault.missing, fault.twice))
    return [entries[fault.row].text.strip(), missing, twice, entries[fault.other].text.strip() if twice else ""]


def overlap(key: str, missing: str, twice: str, other: str) -> str:
    both = _("The rows `{other}` and `{key}` both cover {values}.", other=other, key=key, values=twice)
    return sentences(both, missing and _("No row covers {values}.", values=missing))
