"""Whether a cell says what a page's field says, allowing for all that an overview shortens."""

from __future__ import annotations

import re
import unicodedata
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from regelwerk.book.fields.model import Field, before_brackets
from regelwerk.checks.proofreading.shown import DASHES

_GLYPHS = "½⅓⅔¼¾⅛"
_NUMBER = re.compile(
    rf"(?:(?<![\w)])(?P<minus>[{DASHES}])|(?<=\d)\s*(?P<less>[{DASHES}])\s*(?=\d))?"
    rf"(?=[0-9{_GLYPHS}])(?P<digits>(?:[0-9]{{1,15}}(?:[.,'’ \u00a0\u202f][0-9]{{3}}(?![0-9]))*)?)"
    rf"(?:[.,](?P<decimals>[0-9]{{1,9}})|\s?[/⁄]\s?(?P<below>[1-9][0-9]{{0,8}})|\s?(?P<glyph>[{_GLYPHS}]))?"
)
_LONE_DIE = re.compile(r"(?<!\w)(?=[WwDd][0-9])")
_UNIT = re.compile(r"\s*([^\W\d]+)")
_NOTHING = re.compile(rf"(?i)[{DASHES}/0]+|kein\w*|nichts|nein|ohne|none|no|n/a")
_MOST_WORDS = 4
"""Longer texts are summed up in an overview, and not repeated."""
_LONGEST_TEXT = 200


class _Reading(NamedTuple):
    numbers: tuple[Fraction, ...]
    unit: str
    words: tuple[str, ...]


def agree(cell: str, field: Field, language: str) -> bool | None:
    """None where nobody can tell."""
    if cell == field.text:
        return True
    if field.entries is not None:
        return _agree_as_lists(cell, field.entries)
    ours, theirs = _reading(cell, language), _reading(field.text, language)
    front = before_brackets(field.text)
    if _NOTHING.fullmatch(cell) or _NOTHING.fullmatch(front):
        if all(
            _NOTHING.fullmatch(text) or one.numbers == (Fraction(0),) for text, one in ((cell, ours), (front, theirs))
        ):
            return True
        return False if (ours.numbers and theirs.numbers) or _is_dash_for(cell, theirs) else None
    if ours.numbers and theirs.numbers:
        return _agree_in_numbers(ours, theirs)
    if not ours.words or not theirs.words or len(ours.words + theirs.words) > 10 * _MOST_WORDS:
        return None
    if all(len(word) == 1 for word in ours.words + theirs.words):  # `V, S, M`
        return set(ours.words) == set(theirs.words)
    if _is_within(ours.words, theirs.words) or _is_within(theirs.words, ours.words):
        return True
    if ours.numbers or theirs.numbers:
        return None
    if is_short_for(" ".join(ours.words), " ".join(theirs.words)):
        return True
    return None if max(len(ours.words), len(theirs.words)) > _MOST_WORDS else False


def _is_dash_for(cell: str, theirs: _Reading) -> bool:
    return cell in DASHES and any(theirs.numbers) and len(theirs.words) <= 2


def _agree_in_numbers(ours: _Reading, theirs: _Reading) -> bool | None:
    """`1 Stunde` may be `60 Minuten`, but is not `1 Runde`."""
    shorter, longer = sorted((ours.unit, theirs.unit), key=len)
    is_same_unit = not shorter or is_short_for(shorter, longer) or {shorter, longer} == {"w", "d"}
    is_roll = "w" in (ours.unit, theirs.unit) or "d" in (ours.unit, theirs.unit)
    if ours.numbers == theirs.numbers or (not is_roll and theirs.numbers[: len(ours.numbers)] == ours.numbers):
        return is_same_unit
    is_among = not is_roll and len(theirs.numbers) > len(ours.numbers) and set(ours.numbers) <= set(theirs.numbers)
    is_other_form = is_roll and not (ours.unit in ("w", "d") and theirs.unit in ("w", "d"))
    is_prose = max(len(ours.words), len(theirs.words)) > 2 * _MOST_WORDS
    return False if is_same_unit and not (is_among or is_other_form or is_prose) else None


def _agree_as_lists(cell: str, entries: list[str]) -> bool:
    ours = [" ".join(words_of(one)) for one in re.split(r"[,;/\n]| und | and ", cell) if words_of(one)]
    theirs = [" ".join(words_of(one)) for one in entries]
    return len(ours) == len(theirs) and all(any(is_short_for(one, other) for other in theirs) for one in ours)


def _is_within(some: tuple[str, ...], others: tuple[str, ...]) -> bool:
    return all(any(other.startswith(word) for other in others) for word in some)


def is_short_for(short: str, long: str) -> bool:
    """`lp` for `lebenspunkte`, `ft` for `feet`; and any text for itself."""
    letters = iter(long)
    return short[:1] == long[:1] and all(letter in letters for letter in short.replace(" ", ""))


@lru_cache(maxsize=8192)
def words_of(text: str) -> tuple[str, ...]:
    folded = text.casefold().replace("ä", "ae").replace("ö", "oe").replace("ü", "ue")
    return tuple(re.findall(r"[^\W_]+", folded))


@lru_cache(maxsize=8192)
def _reading(text: str, language: str) -> _Reading:
    front = _LONE_DIE.sub("1", before_brackets(text)[:_LONGEST_TEXT])
    found = [*_NUMBER.finditer(front)]
    unit = _UNIT.match(front, found[0].end()) if found else None
    name = unit[1].casefold() if unit and not re.fullmatch("st|nd|rd|th", unit[0]) else ""
    return _Reading(tuple(_number(one, language) for one in found), name, words_of(front))


def _number(found: re.Match[str], language: str) -> Fraction:
    whole, point, decimals = found["digits"].partition("," if language == "de" else ".")
    decimals = re.sub(r"\D", "", decimals) if point else found["decimals"] or ""
    value = Fraction(int(re.sub(r"\D", "", whole)[:100] + decimals[:100] or 0), 10 ** len(decimals[:100]))
    if found["glyph"]:
        value += Fraction(unicodedata.numeric(found["glyph"])).limit_denominator(8)
    value /= int(found["below"] or 1)
    return -value if found["minus"] or found["less"] else value
