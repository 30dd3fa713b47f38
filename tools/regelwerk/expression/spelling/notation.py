"""Values as readers see them, and numbers as they write them."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction

from regelwerk.expression.arithmetic import rounded
from regelwerk.expression.spelling.stated_numbers import Figure, figures_in
from regelwerk.expression.syntax.numerals import VULGAR
from regelwerk.expression.values import Distribution, Estimate, Value, best_guess
from regelwerk.messages import _, joined, translated

_GLYPHS = {VULGAR[glyph]: glyph for glyph in "½⅓⅔¼¾"}
YES_AND_NO = {"de": ("ja", "nein"), "en": ("yes", "no"), "formula": ("true", "false"), "formel": ("wahr", "falsch")}
_UNIT = re.compile(r"\s?(?:[^\W\d_]+(?:/[^\W\d_]+)?[.²³]?|[€$£°′″'\"]|°[CF])?")
DECIMALS = 4


def parse_number(text: str, language: str) -> Fraction | None:
    """The number that a cell holds, with at most a unit of one word after it."""
    text = text.strip().strip("*_").strip()
    if text.isascii() and text.isdigit() and len(text) < 19:
        return Fraction(int(text))
    match figures_in(text, language):
        case [Figure(start=0) as only] if only.style != "word" and _UNIT.fullmatch(text, only.end):
            return only.value
    return None


def format_value(value: Value, language: str) -> str:
    match value:
        case bool():
            return YES_AND_NO[language][not value]
        case str():
            return value
        case int() | Fraction():
            return format_number(Fraction(value), language)
        case Estimate():
            zeros = len(str(int(1 / abs(value.value)))) - 1 if value.value else 0
            settled = (digits for digits in range(DECIMALS + zeros, 0, -1) if _is_settled(value, digits))
            digits = next((digits for digits in settled if rounded(value.value, digits)), 0)
            return "≈ " + format_decimal(value, language, digits)
        case Distribution():
            return _format_roll(value, language)
        case Mapping():
            return _joined([f"{name}: {format_entry(entry, language)}" for name, entry in value.items()])
    return _joined([format_entry(entry, language) for entry in value]) or "[]"


def format_decimal(value: Fraction | Estimate, language: str, digits: int) -> str:
    """Rounded to that many digits after the point. Thousands are set apart from 10,000 on."""
    number = rounded(best_guess(value), digits)
    whole, decimals = divmod(int(abs(number) * 10**digits), 10**digits)
    text = (f"{whole:,}" if whole >= 10_000 else str(whole)) + (f".{decimals:0{digits}}" if digits else "")
    return "−" * (number < 0) + (text.translate(str.maketrans(".,", ",.")) if language == "de" else text)


def format_percent(value: Fraction | Estimate, language: str, digits: int = 1) -> str:
    """Only what is impossible is 0 %, and only what is certain is 100 %."""
    percent = 100 * best_guess(value)
    unit, least = percent_sign(language), Fraction(1, 10**digits)
    if percent in (0, 100):
        return f"{percent}{unit}"
    if percent > 0 and rounded(percent, digits) == 0:
        return f"<\u00a0{format_decimal(least, language, digits)}{unit}"
    if percent < 100 and rounded(percent, digits) == 100:
        return f">\u00a0{format_decimal(100 - least, language, digits)}{unit}"
    return format_decimal(percent, language, digits) + unit


def percent_sign(language: str) -> str:
    return "%" if language == "en" else "\u00a0%"


def format_fraction(number: Fraction) -> str:
    return str(number).replace("-", "−")


def format_number(number: Fraction, language: str) -> str:
    if number.denominator == 1 and abs(number.numerator) < 10_000:
        return format_fraction(number)
    if abs(number) in _GLYPHS:
        return "−" * (number < 0) + _GLYPHS[abs(number)]
    digits = next((digits for digits in range(DECIMALS + 1) if 10**digits % number.denominator == 0), None)
    return format_fraction(number) if digits is None else format_decimal(number, language, digits)


def format_entry(value: Value, language: str) -> str:
    text = format_value(value, language)
    return f"[{text}]" if isinstance(value, tuple | Mapping) and value else text


def _joined(entries: Sequence[str]) -> str:
    return ("; " if any(re.search(r"\d,\d", entry) for entry in entries) else ", ").join(entries)


def _format_roll(roll: Distribution, language: str) -> str:
    if roll.spelling:
        return roll.spelling
    results = [format_entry(result, language) for result, _ in roll.chances]
    if len(results) > 1 and all(isinstance(result, Fraction) for result, _ in roll.chances):
        return translated(_("{first} to {last}", first=results[0], last="…" if roll.cut else results[-1]), language)
    return translated(joined(_(" or "), results + ["…"] * bool(roll.cut)), language)


def _is_settled(value: Estimate, digits: int) -> bool:
    return rounded(value.low, digits) == rounded(value.high, digits)
