"""A table that is headed by a die has one row for each result."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import inf
from typing import NamedTuple

from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.checks.proofreading.check import Check, Fact, FactsByPage, Finding
from regelwerk.checks.proofreading.dice import DIE, ROLL, USUAL_SIDES, Roll, read_roll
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
from regelwerk.checks.proofreading.key_columns import Column, has_die, key_columns
from regelwerk.checks.proofreading.row_keys import spelt
from regelwerk.checks.proofreading.shown import DASHES, Shown
from regelwerk.document.diagnostics import warning
from regelwerk.document.source import Span
from regelwerk.messages import _

_MODIFIED = rf"[+±/×*÷]|\s[{DASHES}]\s?\w|(?i:\b(?:plus|minus|mod|bonus|höchste|niedrigste|highest|lowest|keep|drop))"
_ADDING = (
    rf"(?i){DIE}\s?\+\s?[^\W\d]|modif|\bmod\b|\badd(?:s|ed|ing|ier\w*)?\b|\bplus\b|zuzüglich|hinzu|explod|[ck]umulativ"
    r"|to (?:the|this|your) (?:die )?(?:roll|result)|(?:auf den|zum) (?:wurf|ergebnis)"
)
_MODIFIERS = (
    rf"{_ADDING}|[+±]\s?\w|(?<!\w)[{DASHES}][0-9]|bonus|boni\b|malus|penalt|subtra|abzieh|abgezogen|abzug|minus|erhöh"
    r"|increas|aufschlag|zuschlag"
)
"""Enough to explain a few rows beyond the die."""
_THE_REST = (
    r"(?i)\b(?:other|unlisted|remaining|higher|lower) (?:result|roll|number|value)|nothing happens|re-?roll (?:any|res)"
    r"|\b(?:andere|übrige|höhere|niedrigere)[nm]? (?:Ergebnis|Würf|Wurf|Wert|Zahl)|(?:passiert|geschieht) nichts"
)
_CATCH_ALL = r"(?i)^(?:sonst|ansonsten|andere|alle\b|übrige|rest\b|else|other|any\b|all\b|…|\.\.\.|usw|etc)"
_HABIT = 3
"""So many tables with rows beyond their die, and a fifth of all, show that the book's rolls take modifiers."""


class _Reading(NamedTuple):
    faces: Sequence[int]
    stretches: list[Stretch]
    faults: list[Fault]


def is_rolled(column: Column) -> bool:
    """Other columns, such as those under `d6/d12` or `2d6 + CHA`, only have to be without holes."""
    return _die_in(column.title) is not None


@lru_cache(maxsize=1024)
def _die_in(title: str) -> tuple[str, Roll] | None:
    found = re.search(rf"(?<![^\W_]){ROLL}(?![^\W_]|!)", title) if len(title) < 60 and has_die(title) else None
    if not found or re.search(rf"{_MODIFIED}|{DIE}", f"{title[: found.start()]}_{title[found.end() :]}"):
        return None
    roll = read_roll(found[0])
    return (found[0], roll) if roll and not re.search("[×x*·]", found[0]) else None


def _gather(shown: Shown) -> Iterator[Fact]:
    count = 0
    for column in shown.derived(key_columns):
        if die := _die_in(column.title):
            count += 1
            yield from _facts(shown, column, *die)
        elif not column.place and not has_die(column.title):
            yield from _short_of_the_die_above(shown, column)
    if count:
        yield 0, 0, "tables", count


def _facts(shown: Shown, column: Column, die: str, roll: Roll) -> Iterator[Fact]:
    entries = column.entries
    if _is_plainly_whole(column, roll):
        return
    faces, stretches, faults = min(_readings(column, roll), key=_misfit)
    if backwards := [one for one in stretches if one.low > one.high]:
        for one in backwards if len(backwards) == 1 and len(faults) <= 2 else ():
            yield *entries[one.row].span, "backwards", entries[one.row].text.strip()
        return
    low, high = stretches[0].low, max(one.high for one in stretches)
    is_beyond = low < faces[0] or high > faces[-1]
    if not faults and not is_beyond:
        return
    nearby = f"{shown.above(column.table)}\n{shown.below(column.table)}"
    is_far = high >= 1.6 * faces[-1]
    is_modified = is_beyond and high < 4 * faces[-1] and bool(re.search(_ADDING if is_far else _MODIFIERS, nearby))
    inner = faults_in(stretches, range(int(low), int(high) + 1), with_ends=False) if high - low < inf else faults
    other = None if inner or not column.header else _other_die(low, high, die)
    if other and column.header and not is_modified and _is_unmistakable(column, stretches, faces, nearby):
        kind = "other" if faults else "beyond"
        yield *column.header.span, kind, die, spelt([(faces[0], faces[-1])]), spelt([(low, high)]), other
        return
    if other and column.header and not faults and (low, high) == (1, faces[-1]) and not re.search(_ADDING, nearby):
        yield *column.header.span, "low", die, spelt([(faces[0], faces[-1])]), spelt([(low, high)]), other
    elif is_beyond:
        yield 0, 0, "modified"
    if not _is_meant_to_be_whole(column, stretches, faces, faults):
        return
    for fault in faults:
        is_at_end = fault.missing and (fault.missing[0] < low or fault.missing[1] > high)
        if fault.twice or not ((is_at_end and is_modified) or _is_explained(fault, column, nearby)):
            yield *entries[fault.row].span, "fault", die, *as_said(fault, entries)


def _is_plainly_whole(column: Column, roll: Roll) -> bool:
    """As nearly every table is, which spares it the other readings."""
    due: float = roll.low
    for entry in column.entries:
        if not entry.key or len(entry.key.ranges) > 1 or entry.key.ranges[0][0] != due:
            return False
        due = entry.key.ranges[0][1] + 1
    return due == roll.high + 1


def _readings(column: Column, roll: Roll) -> Iterator[_Reading]:
    """The likeliest comes first, and so wins a tie."""
    plain = stretches_of(column.entries)
    ways: list[tuple[Sequence[int], int]] = [(range(roll.low, roll.high + 1), 0)]
    if not roll.has_bonus:
        digits = roll.sides if len(roll.sides) > 1 else tuple(map(int, str(roll.high)))
        if 1 < len(digits) <= 4 and all(3 <= sides <= 9 for sides in digits) and plain[len(plain) // 2].low > 10:
            ways.append((digit_faces(digits), 0))
        top = 100 if roll.sides == (10, 10) and plain[-1].low > 40 else roll.high
        if top != roll.high:
            ways.append((range(1, top + 1), 0))
        if top % 10 == 0 and (top != roll.high or len(roll.sides) == 1) and any(0 in one[:2] for one in plain):
            is_face = any(entry.text.strip() == "00" for entry in column.entries)  # no modifier leads to `00`
            ways.insert(0 if is_face else len(ways), (range(1, top + 1), top))
            ways += [(range(top), 0)] * all(one.high != top for one in plain)
        elif len(roll.sides) == 1 and (last := column.entries[-1].key) and last.ranges[-1][1] == 0 < column.starts[0]:
            ways.append((ways[0][0], top))
    for faces, zero in ways:
        stretches = stretches_of(column.entries, zero) if zero else plain
        faults = faults_in(stretches, faces, with_ends=True)
        if any(fault.twice for fault in faults) and 2 * len(single := _once_each(stretches)) <= len(stretches) + 1:
            stretches, faults = single, faults_in(single, faces, with_ends=True)  # several rows to each result
        yield _Reading(faces, stretches, faults)


def _once_each(stretches: Sequence[Stretch]) -> list[Stretch]:
    return [*{one[:2]: one for one in stretches}.values()]


def _misfit(reading: _Reading) -> int:
    faces = reading.faces
    strays = sum(one.low > one.high or one.high < faces[0] or one.low > faces[-1] for one in reading.stretches)
    return len(reading.faults) + strays


def _other_die(low: float, high: float, like: str) -> str | None:
    if not 1 <= low <= 10 or high == inf or high % low or high // low not in USUAL_SIDES[2:]:
        return None
    if low > 1 and (high != 6 * low or low > 4) and not like.startswith(str(low)):
        return None
    letter = next(sign for sign in like if sign in "WwDd")
    return f"{low if low > 1 or like.startswith('1') else ''}{letter}{high // low}"


def _is_unmistakable(column: Column, stretches: Sequence[Stretch], faces: Sequence[int], nearby: str) -> bool:
    """That the rows are those of another die. A little beyond the die, ranges are what modifiers reach."""
    if any(not entry.key and re.match(_CATCH_ALL, entry.text) for entry in column.entries):
        return False
    if column.place and (len(stretches) < 4 or stretches[0].low != 1):
        return False
    if stretches[0].low > faces[0] or stretches[-1].high < faces[-1]:
        return not re.search(_THE_REST, nearby)
    return all(one.low == one.high for one in stretches) or stretches[-1].high >= 1.6 * faces[-1]


def _is_meant_to_be_whole(
    column: Column, stretches: Sequence[Stretch], faces: Sequence[int], faults: Sequence[Fault]
) -> bool:
    """Not so a list of thresholds, of a few special results, or of values under a die's name."""
    gaps = [fault.missing for fault in faults if fault.missing]
    if all(one.low == one.high for one in stretches):
        has_no_start = stretches[0].low > faces[0] + (0 if column.place else 2)
        if has_no_start or 2 * len(faults) >= len(stretches):
            return False
    if column.place:
        return 3 * len(faults) <= clean_joints(stretches, faces) + 1 > 2 and _share_missing(gaps, faces) < 0.4
    is_cut_short = len(gaps) == 1 and gaps[0][1] == faces[-1] and len(stretches) > 3
    return is_cut_short or _share_missing(gaps, faces) <= 0.5


def _share_missing(gaps: Sequence[tuple[float, float]], faces: Sequence[int]) -> float:
    return sum(faces.index(int(high)) - faces.index(int(low)) + 1 for low, high in gaps) / len(faces)


def _is_explained(fault: Fault, column: Column, nearby: str) -> bool:
    """By a row such as `otherwise`, or by the text: "On a 1, nothing is found"."""
    assert fault.missing
    if is_beside_words(fault, column.entries) or re.search(_THE_REST, nearby):
        return True
    named = rf"(?i)\b(?:on an?|bei(?: einer)?|(?:rolls?|results?) of|(?:wurf|ergebnis) von) {fault.missing[0]}(?![\w%])"
    return bool(re.search(named, nearby)) or any(re.match(_CATCH_ALL, one.text) for one in column.entries)


def _short_of_the_die_above(shown: Shown, column: Column) -> Iterator[Fact]:
    """Under "Weather (d20)" stand 19 rows. A die in the text may be for something else, so only a near miss counts."""
    lead = "\n".join(shown.above(column.table).split("\n")[-3:])
    dice = set(re.findall(rf"(?<![^\W_]){DIE}", lead)) if len(column.starts) > 4 else set()
    if len(dice) != 1 or not (roll := read_roll(die := dice.pop())) or re.search(_MODIFIED, lead):
        return
    if column.title and not re.search(
        r"(?i)^(?:#|nr|no\b)|wurf|würfel|ergebnis|roll|result|\bdie\b|dice", column.title
    ):
        return
    faces, stretches, faults = min(_readings(column, roll), key=_misfit)
    if len(faults) == 1 and faults[0].missing and faults[0].missing[1] == faces[-1] and stretches[0].low == faces[0]:
        is_near = _share_missing([faults[0].missing], faces) <= 0.17 and not _other_die(1, stretches[-1].high, die)
        if is_near and not _is_explained(faults[0], column, lead + shown.below(column.table)):
            yield *column.entries[faults[0].row].span, "fault", die, *as_said(faults[0], column.entries)


def _excused(book: Book, facts: FactsByPage) -> set[str]:
    """The kinds of fact that are no mistake here. `1–6` under `2W6` is one only among many tables that start at 2."""
    kinds = Counter(fact[2] for its_facts in facts.values() for fact in its_facts)
    tables = sum(fact[3] for its_facts in facts.values() for fact in its_facts if fact[2] == "tables")
    beyond = kinds["modified"] + kinds["beyond"] + kinds["low"]
    takes_modifiers = beyond >= _HABIT and 5 * beyond >= tables
    return {kind for kind, holds in (("beyond", takes_modifiers), ("low", 10 * beyond > tables)) if holds}


def _judge(excused: set[str], page: Page, facts: Sequence[Fact]) -> Iterator[Finding]:
    for start, end, kind, *said in facts:
        if kind in excused:
            continue
        place = page.source.locate(Span(start, end))
        if kind == "backwards":
            message = _("The range `{key}` runs backwards.", key=said[0])
            yield Finding(warning("proof-roll-gap", place, message, _("Compare it with the rows above and below.")))
        elif kind != "fault":
            die, faces, rows, other = said
            message = _("`{die}` gives {faces}, but the rows cover {rows}.", die=die, faces=faces, rows=rows)
            hint = _("The rows fit `{die}`. Mend the header, or the rows.", die=other)
            yield Finding(warning("proof-wrong-die", place, message, hint))
        elif said[3]:
            hint = _("Mend one of the two, so that each result has one row.")
            yield Finding(warning("proof-roll-overlap", place, overlap(*said[1:]), hint))
        else:
            message = _("`{die}` can give {values}, but no row covers that.", die=said[0], values=said[2])
            yield Finding(warning("proof-roll-gap", place, message, _("Add a row, or widen a range.")))


ROLL_TABLES = Check("roll tables", _gather, _judge, _excused)
