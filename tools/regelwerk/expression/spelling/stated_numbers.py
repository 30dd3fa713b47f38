"""Finding the numbers that a cell or a piece of prose states, and how each is written."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache
from typing import Literal

from regelwerk.expression.limits import MAX_DIGITS
from regelwerk.expression.spelling.number_words import ARTICLES, PARTS, SCALES, numbers_by_word, ordinals_by_word
from regelwerk.expression.syntax.numerals import DICE_SUFFIX, MINUS_SIGNS, ROMAN, VULGAR, separators

_GLYPHS = "".join(VULGAR)
_SIGN = rf"(?P<sign>(?<![0-9%{_GLYPHS}])(?:[{MINUS_SIGNS}+±]|(?i:minus)\b)\s?)?"
_PERCENT = r"(?P<percent>\s?(?:%|(?i:prozent|per\s?cent)\b))?"
_WORD = re.compile(rf"{_SIGN}(?<!\w)(?P<body>[^\W\d_]+(?:(?<=ty)-[a-z]+)?)(?!\w){_PERCENT}")
_DICE = re.compile(rf"(?<!\w)(?:[0-9]*[WwDd](?:[0-9]+|%)(?:{DICE_SUFFIX})?|[0-9]+[WwDd]F\b)")
_THIRD = re.compile(r"(?i)\b(?:a|one|\d)[ -]third\b|\bthird of\b")
_NO_RANK = re.compile(r"(?i)\b(?:an?|per) (?:second|[a-z-]+th)(?: of\b|\W*$)")
"""`a second` is a time and `a fifth of it` a share, but `a second attack` has a rank."""

Style = Literal["digits", "fraction", "roman", "word"]


@dataclass(frozen=True, slots=True)
class Figure:
    value: Fraction
    """As a share of 1, where it is written in per cent."""
    start: int
    end: int
    sign: str
    """As typed, with the space after it."""
    body: str
    percent: str
    style: Style
    decimals: int = 0


@cache
def _digits_pattern(language: str) -> re.Pattern[str]:
    thousands, point = separators(language)
    return re.compile(
        rf"""{_SIGN}(?<![0-9])(?P<body>
            (?:(?P<whole>[0-9]+)\s?)?(?P<glyph>[{_GLYPHS}])
            |(?:(?P<mixed>[0-9]+)\s)?(?P<above>[0-9]+)\s?[/⁄]\s?(?P<below>[0-9]+)(?![.,]?[0-9])
            |(?P<grouped>[1-9][0-9]{{0,2}}(?:[{thousands}\u00a0\u202f\u2009 '’][0-9]{{3}})+)
                (?:[{point}](?P<grouped_decimals>[0-9]+))?(?![.,]?[0-9])
            |(?P<plain>[0-9]+|(?<![\w.,])(?=[.][0-9]))(?:[.,](?P<decimals>[0-9]+))?(?P<more>(?:[.,][0-9]+)*)
        ){_PERCENT}""",
        re.VERBOSE,
    )


@lru_cache(maxsize=1024)
def figures_in(text: str, language: str, *, ordinals: bool = True) -> Sequence[Figure] | None:
    """The numbers in digits; if there are none, the roman ones; then words, ordinals, and last a mere `ein`.

    None if one cannot be read.
    """
    if len(text) > 4 * MAX_DIGITS or re.search(f"(?<![0-9])[0-9]{{{MAX_DIGITS + 1}}}", text):
        return None
    text = _DICE.sub(lambda dice: "_" * len(dice[0]), text)
    if part := _spelt_fraction(text, language):
        return [part]
    if not SCALES.isdisjoint(re.findall(r"[^\W\d]+|‰", text.lower())) or _THIRD.search(text):
        return None
    found = [_from_digits(match) for match in _digits_pattern(language).finditer(text)]
    if found:
        return None if None in found else [figure for figure in found if figure]
    words = list(_WORD.finditer(text))
    if romans := [_figure(word, ROMAN[word["body"]], "roman") for word in words if word["body"] in ROMAN]:
        return romans
    numbers = numbers_by_word(language)
    spelt = [_figure(word, numbers[word["body"].lower()], "word") for word in words if word["body"].lower() in numbers]
    if counts := [figure for figure in spelt if figure.body.lower() not in ARTICLES]:
        return counts
    ranks = ordinals_by_word(language) if ordinals and not _NO_RANK.search(text) else {}
    return [_figure(word, ranks[rank], "word") for word in words if (rank := word["body"].lower()) in ranks] or spelt


def _spelt_fraction(text: str, language: str) -> Figure | None:
    """`zwei Drittel` or `a quarter`, where that is all the text says."""
    words = re.fullmatch(r"([^\W\d]+)[ -]([^\W\d]+)", text)
    count = {"a": 1, **numbers_by_word(language)}.get(words[1].lower()) if words else None
    parts = PARTS.get(words[2].lower().removesuffix("n").removesuffix("s")) if words else None
    return Figure(Fraction(count) / parts, 0, len(text), "", text, "", "word") if count and parts else None


def _from_digits(match: re.Match[str]) -> Figure | None:
    if match["glyph"]:
        return _figure(match, int(match["whole"] or 0) + VULGAR[match["glyph"]], "fraction")
    if match["above"]:
        if not int(match["below"]):
            return None
        return _figure(match, int(match["mixed"] or 0) + Fraction(int(match["above"]), int(match["below"])), "fraction")
    decimals = match["grouped_decimals"] or match["decimals"] or ""
    digits = re.sub("[^0-9]", "", match["grouped"] or match["plain"]) + decimals
    if match["more"] or len(digits) > 2 * MAX_DIGITS:
        return None
    figure = _figure(match, Fraction(int(digits), 10 ** len(decimals)), "digits", len(decimals))
    return None if "±" in figure.sign and figure.value else figure


def _figure(match: re.Match[str], size: Fraction | int, style: Style, decimals: int = 0) -> Figure:
    sign, percent = match["sign"] or "", match["percent"] or ""
    value = Fraction(size if sign[:1] in ("", "+", "±") else -size) / (100 if percent else 1)
    return Figure(value, *match.span(), sign, match["body"], percent, style, decimals)
