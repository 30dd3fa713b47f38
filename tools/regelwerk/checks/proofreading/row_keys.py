"""The whole numbers that a cell stands for, where it may be the key of a row."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache
from math import inf
from typing import NamedTuple

from regelwerk.checks.proofreading.shown import DASHES, HIDDEN

Range = tuple[float, float]
"""Both ends are whole, or infinite. It runs backwards where it is typed so."""

_LONGEST = 48
_NUMBER = r"[-−–+]?[0-9]{1,9}"
_PLAIN = rf"({_NUMBER})(?:\s?[{DASHES}]\s?([0-9]{{1,9}})|(\+)|([{DASHES}]))?"
_NOTE = rf"(?<=\S)\s*(?:[*†‡¹²³⁴{HIDDEN}:]+|\([^()]*\))$"
_RANGE_WORDS = (
    "ab bis zu von unter über mehr als höchstens mindestens oder und weniger höher niedriger darüber darunter from to "
    "up at least most under over above below more less than or and higher lower fewer st nd rd th"
)
_FURTHER = r"(?i)(?:each|every|per|pro|je|jede[rs]?|alle|weitere|further)\b"
_OTHER_SPELLINGS = (
    (r"(?<![0-9.,])([1-9][0-9]{0,2})((?:[.,\u00a0\u202f ][0-9]{3})+)(?![0-9])", None),
    (r"(?i)\b(?:greater|better|besser|größer|beyond)$", "more"),
    (r"(?i)\b(?:worse|schlechter|kleiner|under)$", "less"),
    (r"(?i)\bu\. ", "und "),
    (r"(?i)\bo\. ", "oder "),
    (r"\s?&\s?(?=[0-9])", ", "),
    (r"--", "–"),
    (r"^(?:…|\.\.\.?)\s?", "bis "),
)


class Key(NamedTuple):
    ranges: tuple[Range, ...]
    word: str = ""
    """A unit, or a word in front, as in `Stufe 3`; in lower case."""


@lru_cache(maxsize=8192)
def read_key(text: str) -> Key | None:
    """`00` and `0` are 0 here, also at the end of a range: only the table tells whether they are its highest face."""
    if len(text := text.strip()) > _LONGEST:
        return None
    if plain := re.fullmatch(_PLAIN, text):
        first = int(plain[1].replace("−", "-").replace("–", "-"))
        last = int(plain[2]) if plain[2] else inf if plain[3] else first
        return Key(((-inf, first) if plain[4] else (first, last),))
    if not re.search(r"[0-9]|\b[IVX]+$", text) or re.search(r"[0-9][WwDd]|[WwDd][0-9%]|[½¼¾⅓]", text):
        return None
    if (bare := re.sub(_NOTE, "", text)) != text:
        return read_key(bare)
    return _worded(text)


def _worded(text: str) -> Key | None:
    known = _RANGE_WORDS.split()
    for pattern, usual in _OTHER_SPELLINGS:
        text = re.sub(pattern, usual or (lambda number: re.sub("[^0-9]", "", number[0])), text)
    words = {word for word in re.findall(r"[^\W\d]+\.?|%", text) if word.lower().rstrip(".") not in known}
    words -= {word for word in words if re.fullmatch("[IVX]+", word)}
    if len(words) > 1 or re.match(_FURTHER, text):
        return None
    word = words.pop() if words else ""
    if word:
        text = " ".join(re.sub(rf"-?(?<![^\W\d]){re.escape(word)}(?![^\W\d])", " ", text).split())
    key = read_key(text) if re.fullmatch(_PLAIN, text) else _as_rule_tables_read(text)
    return key and Key(key.ranges, word.lower().rstrip("."))


def _as_rule_tables_read(text: str) -> Key | None:
    from regelwerk.book.tables.keys import Interval, first_whole, last_whole, read_whole_keys

    if re.search(r"[0-9]\.[0-9]", text):
        return None
    keys = read_whole_keys(text, "en", 0)
    ranges = [(first_whole(key), last_whole(key)) for key in keys if isinstance(key, Interval)]
    if len(ranges) < len(keys):
        return None
    return Key(tuple((_plain(low), _plain(high)) for low, high in ranges))


def _plain(end: object) -> float:
    return end if isinstance(end, int | float) else float(str(end))


def spelt(ranges: Iterable[Range]) -> str:
    return ", ".join(map(_spelt_range, ranges))


def _spelt_range(ends: Range) -> str:
    low, high = (str(end).replace("-", "−") for end in ends)
    if inf in map(abs, ends):
        return f"≤ {high}" if ends[0] == -inf else f"{low}+"
    return low if low == high else f"{low}–{high}" if ends[0] >= 0 else f"{low} … {high}"
