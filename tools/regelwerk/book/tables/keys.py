"""The keys of a table's rows: words, numbers and ranges, as authors write them."""

from __future__ import annotations

import math
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from regelwerk.expression.spelling.notation import format_value, parse_number
from regelwerk.expression.syntax.numerals import MINUS_SIGNS
from regelwerk.expression.values import text_key
from regelwerk.messages import _, all_of

End = int | Fraction | float
Cut = tuple[End, int]
"""A place on the number line: just before a number (0), or just after it (1)."""

_MARK = re.compile(r"(?<=[^\s*†‡⁰¹²³⁴-⁹⁽])\s?[*†‡⁰¹²³⁴-⁹⁽⁾]{1,4}$")
_LONGEST_RANGE = 80
_DASH = re.compile(rf"(?<=\S)\s*(?:[{MINUS_SIGNS}…]|\.{{2,3}}|\b(?:bis|to)\b)\s*")
_SEPARATORS = r";|\s(?:oder|or|und|and)\s(?=\W?\d)"
_LISTS = (re.compile(rf",\s|{_SEPARATORS}"), re.compile(rf",|{_SEPARATORS}"))
"""A comma without a space is first tried as a decimal comma."""
_OPEN_RANGES = tuple(
    (re.compile(pattern, re.IGNORECASE), is_lower_end, side)
    for pattern, is_lower_end, side in (
        (r"(?:ab|from|mindestens|at least|≥|>=)\s*(.+)", True, 0),
        (r"(.+?)\s*(?:\+|(?:oder|und|or|and) (?:mehr|höher|darüber|more|higher|above|over|up))(.*)", True, 0),
        (r"(?:über|mehr als|over|above|more than|>)\s*(.+)", True, 1),
        (r"(?:bis zu|bis|up to|höchstens|at most|≤|<=)\s*(.+)", False, 1),
        (r"(.+?)\s*(?:oder|und|or|and) (?:weniger|niedriger|darunter|less|fewer|lower|below)", False, 1),
        (r"(?:unter|weniger als|under|below|less than|<)\s*(.+)", False, 0),
    )
)


@dataclass(frozen=True, order=True, slots=True)
class Interval:
    start: Cut
    stop: Cut

    def holds(self, number: End) -> bool:
        return self.start <= (number, 0) < self.stop

    def spelt(self, language: str) -> str:
        (low, is_above), (high, is_included) = self.start, self.stop
        first, last = ("" if isinstance(end, float) else format_value(Fraction(end), language) for end in (low, high))
        if low == high:
            return first
        if first and last and not is_above and is_included:
            return f"{first}–{last}" if low >= 0 else _("{first} to {last}", first=first, last=last)
        lower = first and (_("over {first}", first=first) if is_above else _("{first} or more", first=first))
        upper = last and (_("up to {last}", last=last) if is_included else _("under {last}", last=last))
        return all_of(filter(None, (lower, upper)))


Key = str | Interval
"""A word is held as its `text_key`."""


def from_to(low: End, high: End) -> Interval:
    low, high = (end.numerator if isinstance(end, Fraction) and end.denominator == 1 else end for end in (low, high))
    return Interval((low, 0), (high, 1))


def without_mark(text: str) -> str:
    """`Kette*` and `Kette¹` point at a footnote, but `3 m²` does not."""
    found = _MARK.search(text)
    return text if not found or re.search(r"(?:\d\s?[a-z]{0,2}|\b[ckd]?m)[²³]$", text) else text[: found.start()]


def read_keys(text: str, language: str, double_zero: int = 100) -> tuple[Key, ...]:
    """`1, 3–5` gives two keys. A range that runs backwards comes back as it is, and holds no number."""
    if len(text) <= _LONGEST_RANGE:
        if interval := _interval(text, language, double_zero):
            return (interval,)
        for separator in _LISTS:
            parts = separator.split(text)
            if len(parts) > 1 and all(intervals := [_interval(part, language, double_zero) for part in parts]):
                return tuple(filter(None, intervals))
    return (text_key(text),)


def read_whole_keys(text: str, language: str, double_zero: int = 100) -> tuple[Key, ...]:
    """As `read_keys`, where only whole numbers come up: `2,12` and `5/6` give two keys each."""
    keys = read_keys(re.sub(r"(?<=\d)(?:,|\s*/\s*)(?=[-−+]?\d)", ", ", text), language, double_zero)
    return read_keys(text, language, double_zero) if isinstance(keys[0], str) else keys


def _interval(text: str, language: str, double_zero: int) -> Interval | None:
    text = re.sub(r"(?<=\d)(?:st|nd|rd|th|\.)(?![\w.])", "", text.strip().strip("*").strip())  # `2nd` and `2.` are 2
    if (number := parse_number(text, language)) is not None:
        return from_to(double_zero, double_zero) if text == "00" else from_to(number, number)
    if not re.search(r"[\d½¼¾⅓⅔⅛IVX]", text):
        return None
    for dash in _DASH.finditer(text):
        first, last = text[: dash.start()].removeprefix("von ").removeprefix("from "), text[dash.end() :]
        low, high = parse_number(first, language), parse_number(last, language)
        if low is not None and high is not None:
            if last.endswith("%") and not first.endswith("%"):
                low /= 100
            if low > 0 and last in ("00", "000"):
                return from_to(low, 10 ** len(last))
            return from_to(high, low) if high < low <= 0 else from_to(low, high)
    for pattern, is_lower_end, side in _OPEN_RANGES:
        if (found := pattern.fullmatch(text)) and (
            number := parse_number("".join(found.groups()), language)
        ) is not None:
            if found.groups()[1:] and re.search(r"\d", found[2]):
                continue  # `1+2` is no range
            cut = (from_to(number, number).start[0], side)
            return Interval(cut, (math.inf, 1)) if is_lower_end else Interval((-math.inf, 0), cut)
    return None


@dataclass(frozen=True, slots=True)
class Domain:
    """The values for which a key column must have a row."""

    runs: tuple[tuple[End, End], ...] = ()
    """From one number to another in steps of 1; rising, and apart."""
    words: Mapping[str, str] = field(default_factory=dict)
    """By their `text_key`."""

    @classmethod
    def of(cls, runs: Iterable[tuple[End, End]], words: Iterable[str] = ()) -> Domain:
        merged: list[tuple[End, End]] = []
        for low, high in sorted(runs):
            if merged and (low <= merged[-1][1] or low == merged[-1][1] + 1):
                merged[-1] = (merged[-1][0], max(merged[-1][1], high))
            else:
                merged.append((low, high))
        return cls(tuple(merged), {text_key(word): word for word in words})

    def within(self, interval: Interval) -> Iterator[Interval]:
        for index in range(bisect_left(self.runs, interval.start[0], key=lambda run: run[1]), len(self.runs)):
            low, high = self.runs[index]
            if (low, 0) >= interval.stop:
                return
            first, last = max(low, first_whole(interval)), min(high, last_whole(interval))
            if low == high and interval.holds(low):
                yield from_to(low, low)
            elif first <= last:
                yield from_to(first, last)


def first_whole(interval: Interval) -> End:
    low, is_above = interval.start
    return low if isinstance(low, float) else math.floor(low) + 1 if is_above else math.ceil(low)


def last_whole(interval: Interval) -> End:
    high, is_included = interval.stop
    return high if isinstance(high, float) else math.floor(high) if is_included else math.ceil(high) - 1
