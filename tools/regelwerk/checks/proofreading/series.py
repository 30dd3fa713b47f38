"""A table of levels, or of ranges that otherwise meet exactly, skips no value."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import inf

from regelwerk.book.page import Page
from regelwerk.checks.proofreading.check import Check, Fact, Finding
from regelwerk.checks.proofreading.joints import (
    Fault,
    Stretch,
    as_said,
    clean_joints,
    digit_faces,
    faults_in,
    is_beside_words,
    overlap,
    stretches_of,
)
from regelwerk.checks.proofreading.key_columns import LEVEL, Column, has_die, key_columns
from regelwerk.checks.proofreading.roll_tables import is_rolled
from regelwerk.checks.proofreading.shown import Shown
from regelwerk.document.diagnostics import warning
from regelwerk.document.source import Span
from regelwerk.messages import _

_ROLLED = r"(?i)wurf|würfel|\broll|\bdice\b|^(?:die|ergebnis|result|[0-9]?[wd]|%)$"
_NOT_COUNTED = (
    r"(?i)\b(?:seite|page|pg?|s|jahr|year|tag|day|datum|date|uhr|time|raum|room|area|hex|ort|location|id)\b"
    r"|preis|price|kosten|cost"
)
"""Lists of these name only some."""
_LONG_RUN = 6


def _gather(shown: Shown) -> Iterator[Fact]:
    for column in shown.derived(key_columns):
        if len(column.entries) > 2 and _is_counted(column) and not is_rolled(column):
            for fault in _faults(column):
                yield *column.entries[fault.row].span, *as_said(fault, column.entries)


def _is_counted(column: Column) -> bool:
    keys = [entry.key for entry in column.entries if entry.key]
    if (
        column.place
        and not _is_level(column)
        and 3 * sum(key.ranges[0][0] != key.ranges[0][1] for key in keys) < len(keys)
    ):
        return False
    is_fraction = any(re.search(r"[0-9][,/][0-9]{1,2}\b", entry.text) for entry in column.entries[2:] if entry.key)
    return len({key.word[:3] for key in keys} - {""}) <= 1 and (not is_fraction or _is_rolled_somehow(column))


def _is_level(column: Column) -> bool:
    last = next(entry.key for entry in reversed(column.entries) if entry.key)
    return bool(re.search(LEVEL, column.title) or re.search(LEVEL, last.word))


def _is_rolled_somehow(column: Column) -> bool:
    return has_die(column.title) or bool(re.search(_ROLLED, column.title))


def _faults(column: Column) -> list[Fault]:
    entries, starts = column.entries, column.starts
    top = 10 ** len(str(int(max(starts)))) if 0 < max(starts) < inf else 0
    last = next(entry.key for entry in reversed(entries) if entry.key).ranges[-1]
    stretches = stretches_of(entries, top if last[1] == 0 and starts[0] == 1 else 0)
    ends = [int(end) for one in stretches for end in one[:2] if abs(end) != inf]
    steps = [after - before for before, after in pairwise(starts)]
    if not column.is_interleaved and min(sum(step < 0 for step in steps), sum(step > 0 for step in steps)) > 1:
        return []
    if any(one.low > one.high for one in stretches):
        return []
    readings = ((faults_in(stretches, faces, with_ends=False), faces) for faces in _scales(ends))
    faults, faces = min(readings, key=lambda reading: len(reading[0]))
    if not faults:
        return []
    has_ranges = any(0 < one.high - one.low < inf for one in stretches)
    sure = (_among_ranges if has_ranges else _among_steps)(column, stretches, faults, clean_joints(stretches, faces))
    return [fault for fault in sure if not _is_harmless(fault, column)]


def _is_harmless(fault: Fault, column: Column) -> bool:
    """Modifiers often have no row for 0, and `60+` below `51–60` is read as "over 60"."""
    key = column.entries[fault.row].key
    is_loose = key and fault.twice and fault.twice[0] == fault.twice[1] and key.ranges[-1][1] == inf
    return (
        fault.missing == (0, 0)
        or bool(is_loose and not has_die(column.title))
        or is_beside_words(fault, column.entries)
    )


def _scales(ends: Sequence[int]) -> Iterator[Sequence[int]]:
    """All numbers, or what dice show as digits."""
    low, high = min(ends), max(ends)
    yield range(low - 1, high + 2)
    if str(low) in ("11", "111") and len(str(high)) == len(str(low)):
        for sides in {(6,) * len(str(low)), tuple(map(int, str(high)))}:
            if high <= (faces := digit_faces(sides) or [0])[-1]:
                yield faces


def _among_ranges(column: Column, stretches: Sequence[Stretch], faults: Sequence[Fault], clean: int) -> Sequence[Fault]:
    touching = [fault for fault in faults if fault.twice and fault.twice[0] == fault.twice[1] and not fault.missing]
    if len(touching) > max(clean, 1):  # measures: 0–10, 10–20
        others = [fault for fault in faults if fault.missing and fault.missing[0] < fault.missing[1]]
        return others if len(others) == 1 and len(touching) + clean == len(stretches) - 2 and not column.place else ()
    if len({one[:2] for one in stretches}) < len(stretches) - sum(bool(one.twice and one.missing) for one in faults):
        return ()  # several rows to one range
    if not _is_rolled_somehow(column) and any(_is_stride(fault, column) for fault in faults):
        return ()
    if column.place:
        return faults if clean >= 3 * len(faults) else ()
    is_plain = len(faults) == 1 and (_is_rolled_somehow(column) or all(one.low < one.high for one in stretches))
    return faults if clean >= 2 * len(faults) or (clean and is_plain) else ()


def _is_stride(fault: Fault, column: Column) -> bool:
    """A long step to a single number, as in 1–2, 3–4, 5, 10."""
    key = column.entries[fault.row].key
    is_single = key and key.ranges[0][0] == key.ranges[0][1]
    return bool(is_single and fault.missing and fault.missing[0] < fault.missing[1] and _is_level(column))


def _among_steps(column: Column, stretches: Sequence[Stretch], faults: Sequence[Fault], clean: int) -> Sequence[Fault]:
    """Many tables list only the levels at which something happens, or take longer steps towards their end."""
    is_rolled_on = _is_rolled_somehow(column)
    if not all(one.missing and (one.missing[0] == one.missing[1] or is_rolled_on) for one in faults):
        return ()
    if len(faults) > 1:
        return faults if clean >= 9 * len(faults) and not column.place else ()
    (fault,) = faults
    if fault.twice or is_rolled_on:
        return faults if clean >= (2 if not column.place else _LONG_RUN) else ()
    if _is_level(column):
        is_short = stretches[0].low > 2 or clean >= 3
        return faults if clean >= _LONG_RUN or (is_short and not column.place and _is_progression(column)) else ()
    if re.search(_NOT_COUNTED, column.title):
        return ()
    is_at_edge = fault.row in (stretches[1].row, stretches[-1].row)
    is_numbered = stretches[0].low == 1 and not column.title
    return faults if clean >= (3 if is_numbered else _LONG_RUN - 2) + 4 * is_at_edge else ()


def _is_progression(column: Column) -> bool:
    """Each level has a number beside it, as it has not in a list of what is gained."""
    rows = [entry for entry in column.entries if entry.key]
    texts = column.table.texts
    return all(
        any(re.match(r"[-−+±]?[0-9]", texts[id(cell)]) for cell in entry.row.children if cell is not entry.cell)
        for entry in rows
    )


def _judge(nothing: None, page: Page, facts: Sequence[Fact]) -> Iterator[Finding]:
    for start, end, key, missing, twice, other in facts:
        place = page.source.locate(Span(start, end))
        if twice:
            hint = _("Mend one of the two, so that each value has one row.")
            yield Finding(warning("proof-range-overlap", place, overlap(key, missing, twice, other), hint))
        else:
            message = _("This table skips {values}.", values=missing)
            yield Finding(warning("proof-skipped-value", place, message, _("Add a row, or mend this one.")))


SERIES = Check("series", _gather, _judge)
