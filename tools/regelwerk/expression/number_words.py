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
PARTS = {"drittel": 3, "viertel": 4, "fünftel": 5, "sechstel": 6, "achtel": 8, "zehntel": 10}
PARTS |= {"third": 3, "quarter": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
SCALES = frozenset(
    (
        *("drittel", "viertel", "fünftel", "sechstel", "achtel", "zehntel", "dutzend", "hundert", "tausend", "paar"),
        *("million", "millionen", "mio", "milliarde", "milliarden", "promille", "‰"),
        *("third", "thirds", "quarter", "quarters", "fifths", "sixths", "tenths", "dozen", "hundred", "thousand"),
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


def suffix_of(word: str) -> str:
    """What follows the number in `dreimal`, `Dreifache` or `doppelten`."""
    found = re.search(r"(?:mal|fold|fach.{0,2})$", word.lower().replace("doppelt", "fach"))
    return found[0] if found else ""


@cache
def numbers_by_word(language: str) -> dict[str, Fraction | int]:
    words: dict[str, Fraction | int] = {word_for(number, language) or "": number for number in range(100)}
    suffixes = ("mal", *(f"fach{ending}" for ending in _ENDINGS)) if language == "de" else ("fold",)
    words |= {word + suffix: number for word, number in words.items() for suffix in suffixes}
    return words | _OTHERS[language]
