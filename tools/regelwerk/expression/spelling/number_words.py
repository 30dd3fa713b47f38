"""Numbers written as words, in German and English."""

from __future__ import annotations

import re
from fractions import Fraction
from functools import cache

_GERMAN = "null eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn vierzehn fünfzehn sechzehn"
_ENGLISH = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_SMALL = {
    "de": f"{_GERMAN} siebzehn achtzehn neunzehn".split(),
    "en": f"{_ENGLISH} seventeen eighteen nineteen".split(),
}
_TENS = {
    "de": ("zwanzig", "dreißig", "vierzig", "fünfzig", "sechzig", "siebzig", "achtzig", "neunzig"),
    "en": ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"),
}
_ENDINGS = ("", "e", "em", "en", "er", "es")
ARTICLES = frozenset(f"ein{ending}" for ending in _ENDINGS)
"""These mean 1 only where no other number stands."""
_HALF = Fraction(1, 2)
_INFLECTED: dict[str, Fraction | int] = {"kein": 0, "ein": 1, "halb": _HALF, "einfach": 1, "doppelt": 2}
_OTHERS: dict[str, dict[str, Fraction | int]] = {
    "de": {
        **{stem + ending: number for stem, number in _INFLECTED.items() for ending in _ENDINGS},
        **{"hälfte": _HALF, "anderthalb": 1 + _HALF, "eineinhalb": 1 + _HALF, "einmal": 1},
    },
    "en": {"no": 0, "none": 0, "half": _HALF, "once": 1, "twice": 2, "double": 2, "triple": 3},
}
_TIMES, _FOLD = ("once", "twice"), ("double", "triple")
_ORDINALS = {"eins": "erst", "drei": "dritt", "sieben": "siebt", "acht": "acht", "one": "first", "two": "second"}
_ORDINALS |= {"three": "third", "five": "fifth", "eight": "eighth", "nine": "ninth", "twelve": "twelfth"}
PARTS = {"drittel": 3, "viertel": 4, "fünftel": 5, "sechstel": 6, "achtel": 8, "zehntel": 10}
PARTS |= {"third": 3, "quarter": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
SCALES = frozenset(
    (
        *("drittel", "viertel", "fünftel", "sechstel", "achtel", "zehntel", "dutzend", "hundert", "tausend", "paar"),
        *("million", "millionen", "mio", "milliarde", "milliarden", "promille", "‰"),
        *("thirds", "quarter", "quarters", "fifths", "sixths", "tenths", "dozen", "hundred", "thousand"),
    )
)
"""Beside one of these, a number word or a figure does not mean what it says alone."""


def word_for(number: int, language: str) -> str | None:
    if not 0 <= number < 100:
        return None
    if number < 20:
        return _SMALL[language][number]
    tens, ones = _TENS[language][number // 10 - 2], _SMALL[language][number % 10]
    if not number % 10:
        return tens
    return f"{ones.replace('eins', 'ein')}und{tens}" if language == "de" else f"{tens}-{ones}"


def ordinal_for(number: int, language: str) -> str | None:
    """In German without its ending: `viert`."""
    if not number or not (word := word_for(number, language)):
        return None
    if language == "de":
        return _ORDINALS.get(word, word + ("t" if number < 20 else "st"))
    tens, dash, last = word.rpartition("-")
    return tens + dash + _ORDINALS.get(last, re.sub("y$", "ie", last) + "th")


def word_like(old: str, number: Fraction, language: str) -> str | None:
    """The number as the same kind of word: 3 is `dreifache` for `doppelte`, and `dritten` for `ersten`."""
    if number.denominator != 1 or not (word := word_for(number.numerator, language)):
        return None
    if old in ordinals_by_word(language):
        stem = ordinal_for(number.numerator, language)
        return stem and stem + (old.rpartition("t")[2] if language == "de" else "")
    if old in _TIMES or old in _FOLD:
        return next((one for one in (_TIMES if old in _TIMES else _FOLD) if _OTHERS["en"][one] == number), None)
    if suffix := re.search(r"(?:mal|fold|fach.{0,2})$", old.replace("doppelt", "fach")):
        return ("ein" if word == "eins" else word) + suffix[0]
    return None if re.match("h[aä]l[bf]", old) else word


def is_count(word: str, language: str) -> bool:
    """Whether digits could stand in its place, as for `drei` and not for `dreimal`."""
    return word in ARTICLES or word == word_for(int(numbers_by_word(language).get(word, -1)), language)


@cache
def ordinals_by_word(language: str) -> dict[str, int]:
    endings = _ENDINGS[1:] if language == "de" else ("",)
    return {f"{ordinal_for(number, language)}{ending}": number for number in range(1, 100) for ending in endings}


@cache
def numbers_by_word(language: str) -> dict[str, Fraction | int]:
    words: dict[str, Fraction | int] = {word_for(number, language) or "": number for number in range(100)}
    suffixes = ("mal", *(f"fach{ending}" for ending in _ENDINGS)) if language == "de" else ("fold",)
    words |= {word + suffix: number for word, number in words.items() for suffix in suffixes}
    return words | _OTHERS[language]
