"""A table of levels, or of ranges that otherwise meet exactly, skips no value."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import inf

from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.checks.proofreading.check import Check, Fact, FactsByPage, Finding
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
from regelwerk.checks.proofreading.row_keys import read_key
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
_NUMBERING = r"(?i)^(?:#|nr\.?|no\.?|nummer|schritt|step|phase|stage|stadium)$"
_LONG_RUN = 6


def _gather(shown: Shown) -> Iterator[Fact]:
    for column in shown.derived(key_columns):
        if len(column.starts) < 3 or is_rolled(column) or not _is_counted(column) or not (joints := _joints(column)):
            continue
        stretches, faults, clean = joints
        title = column.title.strip().casefold()[:40]
        if any(0 < one.high - one.low < inf for one in stretches):
            odds = "sure" if faults and _among_ranges(column, stretches, faults, clean) else None
            faults = _holes(faults) if _are_measures(faults, clean) else faults
        else:
            odds = _among_steps(column, stretches, faults, clean) if faults else None
            if not odds and not column.place:
                yield 0, 0, "sparse" if faults else "whole", title
        for fault in faults if odds else ():
            if not _is_harmless(fault, column):
                yield *column.entries[fault.row].span, odds, title, *as_said(fault, column.entries)


def _is_counted(column: Column) -> bool:
    keys = [entry.key for entry in column.entries if entry.key]
    if column.place and not _is_level(column):
        are_results = any(map(has_die, column.table.texts[0][:1])) and not has_die(column.title)
        if are_results or 2 * sum(key.ranges[0][0] != key.ranges[0][1] for key in keys) < len(keys):
            return False
    is_fraction = any(re.search(r"[0-9][,/][0-9]{1,2}\b", entry.text) for entry in column.entries[2:] if entry.key)
    return len({key.word[:3] for key in keys} - {""}) <= 1 and (not is_fraction or _is_rolled_somehow(column))


def _is_level(column: Column) -> bool:
    last = next(entry.key for entry in reversed(column.entries) if entry.key)
    return bool(re.search(LEVEL, column.title) or re.search(LEVEL, last.word))


def _is_rolled_somehow(column: Column) -> bool:
    return has_die(column.title) or bool(re.search(_ROLLED, column.title))


def _joints(column: Column) -> tuple[list[Stretch], list[Fault], int] | None:
    """With the number of joints that are clean. None for numbers that stand in no order."""
    entries, starts = column.entries, column.starts
    top = 10 ** len(str(int(max(starts)))) if 0 < max(starts) < inf else 0
    last = next(entry.key for entry in reversed(entries) if entry.key).ranges[-1]
    stretches = stretches_of(entries, top if last[1] == 0 and starts[0] == 1 else 0)
    ends = [int(end) for one in stretches for end in one[:2] if abs(end) != inf]
    steps = [after - before for before, after in pairwise(starts)]
    turns = min(sum(step < 0 for step in steps), sum(step > 0 for step in steps))
    if not ends or (turns > 1 and not column.is_interleaved) or any(one.low > one.high for one in stretches):
        return None
    readings = ((faults_in(stretches, faces, with_ends=False), faces) for faces in _scales(ends))
    faults, faces = min(readings, key=lambda reading: len(reading[0]))
    return stretches, faults, clean_joints(stretches, faces)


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


def _are_measures(faults: Sequence[Fault], clean: int) -> bool:
    """As in 0–10, 10–20."""
    return sum(bool(one.twice and one.twice[0] == one.twice[1] and not one.missing) for one in faults) > max(clean, 1)


def _holes(faults: Sequence[Fault]) -> list[Fault]:
    return [one for one in faults if one.missing or (one.twice and one.twice[0] < one.twice[1])]


def _among_ranges(column: Column, stretches: Sequence[Stretch], faults: Sequence[Fault], clean: int) -> bool:
    """Whether the faults are few enough to be slips."""
    if _are_measures(faults, clean):
        return not column.place and not clean and [bool(one.missing) for one in _holes(faults)] == [True]
    if len({one[:2] for one in stretches}) < len(stretches) - sum(bool(one.twice and one.missing) for one in faults):
        return False  # several rows to one range
    if not _is_rolled_somehow(column) and any(_is_stride(fault, column) for fault in faults):
        return False
    if column.place:
        return clean >= 3 * len(faults)
    is_plain = len(faults) == 1 and (_is_rolled_somehow(column) or all(one.low < one.high for one in stretches))
    return clean >= 2 * len(faults) or bool(clean and is_plain)


def _is_stride(fault: Fault, column: Column) -> bool:
    """A long step to a single number, as in 1–2, 3–4, 5, 10."""
    key = column.entries[fault.row].key
    is_single = key and key.ranges[0][0] == key.ranges[0][1]
    return bool(is_single and fault.missing and fault.missing[0] < fault.missing[1] and _is_level(column))


def _among_steps(column: Column, stretches: Sequence[Stretch], faults: Sequence[Fault], clean: int) -> str | None:
    """Many tables list only the levels at which something happens, or take longer steps towards their end.

    So a short table is left to the others with its header. They can speak against a `likely` slip, and must speak
    for a `possible` one.
    """
    is_rolled_on, is_level = _is_rolled_somehow(column), _is_level(column)
    if not all(one.missing and (one.missing[0] == one.missing[1] or is_rolled_on) for one in faults):
        return None
    if not is_level and re.search(_NOT_COUNTED, column.title):
        return None
    if column.place:
        return "sure" if len(faults) == 1 and clean >= _LONG_RUN else None
    if len({id(column.entries[fault.row].row) for fault in faults}) > 1:  # side by side, one lost row is several gaps
        return "sure" if clean >= 9 * len(faults) else None
    if not clean and not re.search(_NUMBERING, column.title):
        return "possible"
    if faults[0].twice or is_rolled_on or len(faults) > 1:
        return "sure" if clean >= 2 else "possible"
    is_last = faults[0].row == stretches[-1].row
    if clean >= _LONG_RUN + 2 * (is_last and not is_level) or (clean and re.search(_NUMBERING, column.title)):
        return "sure"
    if is_level and _is_progression(column) and (stretches[0].low > 2 or clean >= 3):
        return "likely"
    is_at_edge = is_last or (faults[0].row == stretches[1].row and (is_level or clean < 3))
    return "possible" if is_at_edge else "likely"


def _is_progression(column: Column) -> bool:
    """Each level has a number beside it, as it has not in a list of what is gained."""
    rows = (row for row in column.table.texts if row and read_key(row[0]))
    return all(any(re.match(r"[-−+±]?[0-9]", text) for text in row[1:]) for row in rows)


def _kinds_of_table(book: Book, facts: FactsByPage) -> Counter[tuple[str, str]]:
    return Counter((fact[2], fact[3]) for its_facts in facts.values() for fact in its_facts)


def _judge(tables: Counter[tuple[str, str]], page: Page, facts: Sequence[Fact]) -> Iterator[Finding]:
    for start, end, odds, title, key, missing, twice, other in facts:
        whole = tables["whole", title]
        sparse = tables["sparse", title] + tables["likely", title] + tables["possible", title] - 1
        if (odds == "likely" and 2 * sparse > whole) or (odds == "possible" and whole < 1 + 5 * sparse):
            continue
        place = page.source.locate(Span(start, end))
        if twice:
            hint = _("Mend one of the two, so that each value has one row.")
            yield Finding(warning("proof-range-overlap", place, overlap(key, missing, twice, other), hint))
        else:
            message = _("This table skips {values}.", values=missing)
            yield Finding(warning("proof-skipped-value", place, message, _("Add a row, or mend this one.")))


SERIES = Check("series", _gather, _judge, _kinds_of_table)
