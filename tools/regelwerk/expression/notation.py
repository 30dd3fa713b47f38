"""Values as readers see and write them: in cells, in claims and in the expected lines of examples."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import pairwise

from regelwerk.document.diagnostics import BookError
from regelwerk.document.language import in_language
from regelwerk.document.source import Source
from regelwerk.expression.arithmetic import rounded
from regelwerk.expression.figures import Figure, figures_in
from regelwerk.expression.number_words import suffix_of, word_for
from regelwerk.expression.numerals import ROMAN_OF, VULGAR
from regelwerk.expression.values import Distribution, Estimate, Value, best_guess, name_key, text_key

_GLYPHS = {VULGAR[glyph]: glyph for glyph in "½⅓⅔¼¾"}
_YES_AND_NO = {"de": ("ja", "nein"), "en": ("yes", "no"), "formula": ("true", "false"), "formel": ("wahr", "falsch")}
_UNIT = re.compile(r"\s?(?:[^\W\d_]+(?:/[^\W\d_]+)?[.²³]?|[€$£°′″'\"]|°[CF])?")
_ROUGHLY = re.compile(r"[≈~]|\b(?:ca|circa|etwa|rund|ungefähr|about|around|roughly)\b", re.IGNORECASE)
_QUOTES = "\"'„“”‚‘’»«"
_DECIMALS = 4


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
            return _YES_AND_NO[language][not value]
        case str():
            return value
        case int() | Fraction():
            return _format_number(Fraction(value), language)
        case Estimate():
            zeros = len(str(int(1 / abs(value.value)))) - 1 if value.value else 0
            settled = (digits for digits in range(_DECIMALS + zeros, 0, -1) if _is_settled(value, digits))
            digits = next((digits for digits in settled if rounded(value.value, digits)), 0)
            return "≈ " + format_decimal(value, language, digits)
        case Distribution():
            return _format_roll(value, language)
        case Mapping():
            return _joined([f"{name}: {_format_entry(entry, language)}" for name, entry in value.items()])
    return _joined([_format_entry(entry, language) for entry in value]) or "[]"


def format_decimal(value: Fraction | Estimate, language: str, digits: int) -> str:
    """Rounded to that many digits after the point. Thousands are set apart from 10,000 on."""
    number = rounded(best_guess(value), digits)
    whole, decimals = divmod(int(abs(number) * 10**digits), 10**digits)
    text = (f"{whole:,}" if whole >= 10_000 else str(whole)) + (f".{decimals:0{digits}}" if digits else "")
    return "−" * (number < 0) + (text.translate(str.maketrans(".,", ",.")) if language == "de" else text)


def format_percent(value: Fraction | Estimate, language: str, digits: int = 1) -> str:
    """Only what is impossible is 0 %, and only what is certain is 100 %."""
    percent = 100 * best_guess(value)
    unit, least = in_language(language, "\u00a0%", "%"), Fraction(1, 10**digits)
    if percent in (0, 100):
        return f"{percent}{unit}"
    if percent > 0 and rounded(percent, digits) == 0:
        return f"<\u00a0{format_decimal(least, language, digits)}{unit}"
    if percent < 100 and rounded(percent, digits) == 100:
        return f">\u00a0{format_decimal(100 - least, language, digits)}{unit}"
    return format_decimal(percent, language, digits) + unit


def format_fraction(number: Fraction) -> str:
    return str(number).replace("-", "−")


def _format_number(number: Fraction, language: str) -> str:
    if number.denominator == 1 and abs(number.numerator) < 10_000:
        return format_fraction(number)
    if abs(number) in _GLYPHS:
        return "−" * (number < 0) + _GLYPHS[abs(number)]
    digits = next((digits for digits in range(_DECIMALS + 1) if 10**digits % number.denominator == 0), None)
    return format_fraction(number) if digits is None else format_decimal(number, language, digits)


def _format_entry(value: Value, language: str) -> str:
    text = format_value(value, language)
    return f"[{text}]" if isinstance(value, tuple | Mapping) and value else text


def _joined(entries: Sequence[str]) -> str:
    return ("; " if any(re.search(r"\d,\d", entry) for entry in entries) else ", ").join(entries)


def _format_roll(roll: Distribution, language: str) -> str:
    if roll.spelling:
        return roll.spelling
    results = [_format_entry(result, language) for result, _ in roll.chances]
    if len(results) > 1 and all(isinstance(result, Fraction) for result, _ in roll.chances):
        results = [results[0], "…" if roll.cut else results[-1]]
        return in_language(language, " bis ", " to ").join(results)
    return in_language(language, " oder ", " or ").join(results + ["…"] * bool(roll.cut))


def _is_settled(value: Estimate, digits: int) -> bool:
    return rounded(value.low, digits) == rounded(value.high, digits)


def agrees(text: str, value: Value, language: str) -> bool:
    """Whether the text states this value. Decimals and percentages may be rounded to the digits that they show."""
    text, value = text.strip(), Fraction(value) if type(value) is int else value
    match value:
        case bool():
            return text.lower().rstrip(".!") in (words[not value] for words in _YES_AND_NO.values())
        case str():
            return text_key(value) in (text_key(text), text_key(text.strip(_QUOTES)))
        case Fraction() | Estimate():
            figures = None if text.startswith("[") else figures_in(text, language)
            return bool(figures) and all(_states(figure, value, text) for figure in figures or ())
        case Distribution():
            return _states_roll(text, value, language)
        case Mapping():
            pairs = [entry.partition(":") for entry in _entries(text, ",;")]
            stated = {name_key(name): entry for name, _, entry in pairs}
            return len(pairs) == len(value) and all(
                name_key(name) in stated and agrees(stated[name_key(name)], entry, language)
                for name, entry in value.items()
            )
    return any(
        len(entries) == len(value) and all(agrees(*pair, language) for pair in zip(entries, value, strict=True))
        for entries in _readings_as_list(text)
    )


def _states(figure: Figure, value: Fraction | Estimate, text: str) -> bool:
    ends = (value.low, value.high) if isinstance(value, Estimate) else (value,)
    if all(end == figure.value for end in ends):
        return True
    before = text[max(0, figure.start - 12) : figure.start]
    if figure.percent and (bound := before.rstrip()[-1:]) in ("<", ">"):
        last = Fraction(1, 10 ** (figure.decimals + 2))
        low, high = (0, last) if bound == "<" else (1 - last, 1)
        return figure.value in (low, high) and all(low < end < high for end in ends)
    is_rough = bool(_ROUGHLY.search(before))
    if figure.style != "digits" or not (figure.decimals or figure.percent or is_rough):
        return False
    if (figure.value == 0 or (figure.percent and figure.value == 1)) and not is_rough:
        return False  # these say "never" and "always"
    return all(rounded(end, figure.decimals + 2 * bool(figure.percent)) == figure.value for end in ends)


def _states_roll(text: str, roll: Distribution, language: str) -> bool:
    from regelwerk.expression.evaluation import Evaluation
    from regelwerk.expression.parser import parse_formula

    if len(roll.chances) == 1 and not roll.cut and agrees(text, roll.chances[0][0], language):
        return True
    if text_key(text) == text_key(format_value(roll, language)):
        return True
    text = re.sub(r"(?<=[0-9)!])\s+[^\W\d]{2,}$", "", text)  # a unit: 2W6 Schaden
    try:
        return Evaluation(parse_formula(Source("", text), language)).value() == roll
    except BookError:
        return False


def _readings_as_list(text: str) -> list[list[str]]:
    """`[1, 2]`, `1; 2`, `1, 2 und 3`, and `6 5 5` for dice."""
    spoken = re.sub(r",? (?:und|and) ", ", ", text)
    readings = [_entries(text, ";"), _entries(text, ",;"), _entries(spoken, ",;")]
    if re.fullmatch(r"\[[-−\d\s,]*\]", text):
        readings.append(text[1:-1].split(","))
    elif re.fullmatch(r"[-−\d\s]+", text):
        readings.append(text.split())
    return readings if text else []


def _entries(text: str, separators: str) -> list[str]:
    """Split outside brackets and quotes. A comma between two digits belongs to a number."""
    text = text.strip()
    cuts, depth, first_closed = [], 0, None
    for mark in re.finditer(r'"[^"]*"|[\[\]{}();]|(?<!\d),|,(?!\d)', text):
        depth += (mark[0] in "[{(") - (mark[0] in "]})")
        if not depth and first_closed is None:
            first_closed = mark.end()
        if mark[0] in separators:
            cuts.append((depth, mark.start()))
    is_bracketed = text[:1] in ("[", "{", "(") and first_closed == len(text)
    places = [is_bracketed - 1, *(at for level, at in cuts if level == is_bracketed), len(text) - is_bracketed]
    entries = [text[start + 1 : end].strip() for start, end in pairwise(places)]
    return [] if entries == [""] else entries


def restate(text: str, value: Value, language: str) -> str:
    """The text with its number replaced, in the same style.

    Prose with several numbers comes back unchanged, since nothing tells which of them is meant.
    """
    if agrees(text, value, language):
        return text
    if isinstance(value, bool):
        return next((words for words in _YES_AND_NO.values() if text in words), _YES_AND_NO[language])[not value]
    if isinstance(value, str):
        return f'"{value}"' if text.startswith('"') or not value else value
    if isinstance(value, Distribution) and not value.spelling and text:
        return text  # its range, "7 to 17", would not say which dice to throw
    if not isinstance(value, int | Fraction | Estimate):
        is_bracketed = text.startswith("[") or (isinstance(value, tuple) and (not text or len(value) == 1))
        return _format_entry(value, language) if is_bracketed else format_value(value, language)
    figures = figures_in(text, language)
    if figures and len(figures) == 1 and not text.startswith("["):
        before, after = text[: figures[0].start], text[figures[0].end :]
        before = re.sub(r"[<>]\s*$", "", before) if figures[0].percent else before
        spellings = [*_in_style(figures[0], value, language), format_value(value, language)]
        return next(filter(lambda new: agrees(new, value, language), (before + new + after for new in spellings)), text)
    is_prose = figures != [] and re.search(r"[^\W\d]", text) and not text.startswith("[")
    return text if is_prose else format_value(value, language)


def _in_style(old: Figure, value: Fraction | Estimate, language: str) -> list[str]:
    """Spellings of the value that resemble the old figure, the closest first."""
    number = Fraction(best_guess(value)) * (100 if old.percent else 1)
    size, gap = abs(number), old.sign[1:] if len(old.sign) == 2 else ""
    is_signed = old.sign[:1] in ("+", "±") or bool(gap)
    sign = "-" if old.sign[:1] == "-" else "−"
    sign = sign + gap if number < 0 else ("+" if number else "±") + gap if is_signed else ""
    bodies: list[str | None] = []
    if old.style == "roman":
        bodies.append(ROMAN_OF.get(int(size)))
    elif old.style == "word" and size.denominator == 1 and size != 1 and (word := word_for(int(size), language)):
        word += suffix_of(old.body)
        bodies.append(word.capitalize() if old.body[0].isupper() else word)
    elif old.style == "fraction" and "/" in old.body:
        bodies.append(str(size))
    elif size.denominator == 1 and not old.decimals and (groups := re.fullmatch(r"\d{1,3}(\D)\d{3}.*", old.body)):
        bodies.append(f"{size.numerator:,}".replace(",", groups[1]))
    elif old.decimals or old.percent:
        is_exact = not old.percent and not isinstance(value, Estimate)
        needed = next((digits for digits in range(_DECIMALS + 1) if is_exact and 10**digits % size.denominator == 0), 0)
        for digits in range(max(old.decimals, needed), old.decimals + 8):
            if rounded(size, digits) or not size:
                body = format_decimal(size, language, digits)
                bodies.append(body.replace(",", ".") if "." in old.body and "," not in old.body else body)
    if not isinstance(value, Estimate):
        bodies.append(_format_number(size, language))
    bodies.append(format_decimal(size, language, 0))
    return [sign + body + old.percent for body in bodies if body]
