"""Whether a text states a value, and that text with another one: for claims and the expected lines of examples."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import pairwise

from regelwerk.document.diagnostics import BookError
from regelwerk.document.source import Source
from regelwerk.expression.arithmetic import rounded
from regelwerk.expression.evaluation import Evaluation
from regelwerk.expression.spelling.notation import (
    DECIMALS,
    YES_AND_NO,
    format_decimal,
    format_entry,
    format_number,
    format_value,
)
from regelwerk.expression.spelling.number_words import is_count, word_like
from regelwerk.expression.spelling.stated_numbers import Figure, figures_in
from regelwerk.expression.syntax.numerals import DICE_SUFFIX, ROMAN_OF
from regelwerk.expression.syntax.parser import parse_formula
from regelwerk.expression.values import Distribution, Estimate, Value, best_guess, name_key, text_key

_ROUGHLY = re.compile(r"[≈~]|\b(?:ca|circa|etwa|rund|ungefähr|about|around|roughly)\b", re.IGNORECASE)
_QUOTES = "\"'„“”‚‘’»«"
_DICE_AND_UNIT = re.compile(
    rf"(?:[0-9\s()!+×*÷/−–-]|[WwDd](?:F|(?=[0-9%]))|%|{DICE_SUFFIX})+?(?P<unit>\s+[^\W\d]{{2,}})?"
)


def agrees(text: str, value: Value, language: str) -> bool:
    """Whether the text states this value. Decimals and percentages may be rounded to the digits that they show."""
    text, value = text.strip(), Fraction(value) if type(value) is int else value
    match value:
        case bool():
            return text.lower().rstrip(".!") in (words[not value] for words in YES_AND_NO.values())
        case str():
            return text_key(value) in (text_key(text), text_key(text.strip(_QUOTES)))
        case Fraction() | Estimate():
            # `ein zweiter Angriff` states both that it is the second and that it is one.
            readings = (figures_in(text, language, ordinals=ordinals) for ordinals in (True, False))
            return not text.startswith("[") and any(
                figures and all(_states(figure, value, text) for figure in figures) for figures in readings
            )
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
    if len(roll.chances) == 1 and not roll.cut and agrees(text, roll.chances[0][0], language):
        return True
    if text_key(text) == text_key(format_value(roll, language)):
        return True
    text = re.sub(r"(?<=[0-9)!Fhl])\s+[^\W\d]{2,}$", "", text)  # a unit: 2W6 Schaden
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
    """The text with its value replaced, in the same style and among the same words.

    It comes back unchanged where that would cost a word, or where nothing tells which of its numbers is meant.
    """
    if agrees(text, value, language):
        return text
    value = Fraction(value) if type(value) is int else value
    match value:
        case bool():
            return _restate_flag(text, value, language)
        case str():
            return _restate_text(text, value)
        case Fraction() | Estimate():
            return _restate_number(text, value, language)
        case Distribution():
            return _restate_roll(text, value, language)
    return _restate_entries(text, value, language)


def _has_words(text: str) -> bool:
    return bool(re.search(r"[^\W\d]", text))


def _restate_flag(text: str, value: bool, language: str) -> str:
    old = text.rstrip(".!")
    if words := next((words for words in YES_AND_NO.values() if old.lower() in words), None):
        return _cased(words[not value], old) + text[len(old) :]
    return text if _has_words(text) else format_value(value, language)


def _cased(word: str, like: str) -> str:
    return word.upper() if like.isupper() else word.capitalize() if like[0].isupper() else word


def _restate_text(text: str, value: str) -> str:
    if value and text_key(value) in text_key(text):
        return text  # `am Kopf` says it already, with words of the author's
    if len(text) > 1 and text[0] in _QUOTES and text[-1] in _QUOTES:
        return text[0] + value + text[-1]
    return value or '""'


def _restate_roll(text: str, roll: Distribution, language: str) -> str:
    if not text:
        return format_value(roll, language)
    if not roll.spelling:
        return text  # its range, "7 to 17", would not say which dice to throw
    if dice := _DICE_AND_UNIT.fullmatch(text):
        return roll.spelling + (dice["unit"] or "")
    return text if _has_words(re.sub(r"[WwDd](?=[0-9%])", "", text)) else roll.spelling


def _restate_entries(text: str, value: tuple[Value, ...] | Mapping[str, Value], language: str) -> str:
    for entries in _readings_as_list(text) if isinstance(value, tuple) else ():
        if len(entries) == len(value) and agrees(
            new := _each_restated(text, entries, value, language), value, language
        ):
            return new
    is_bracketed = text.startswith("[") or (isinstance(value, tuple) and (not text or len(value) == 1))
    new = format_entry(value, language) if is_bracketed else format_value(value, language)
    is_literal = text.startswith(("[", "{")) or (isinstance(value, Mapping) and re.match(r"\w+:", text))
    if not is_literal and _has_words(text) and not all(isinstance(entry, str) for entry in value):
        return text
    if not is_bracketed and (joiner := re.search(r" (?:und|and) ", text)):
        spoken = joiner[0].join(new.rsplit(", ", 1))
        return spoken if agrees(spoken, value, language) else new
    return new


def _each_restated(text: str, entries: Sequence[str], values: Iterable[Value], language: str) -> str:
    parts, rest = [], text
    for entry, value in zip(entries, values, strict=True):
        before, found, rest = rest.partition(entry) if entry else ("", "", rest)
        parts += [before, found and restate(found, value, language)]
    return "".join(parts) + rest


def _restate_number(text: str, value: Fraction | Estimate, language: str) -> str:
    figures = figures_in(text, language)
    if not figures or len(figures) > 1 or text.startswith("["):
        return text if _has_words(text) else format_value(value, language)
    (old,) = figures
    before, after = text[: old.start], text[old.end :]
    before = re.sub(r"[<>]\s*$", "", before) if old.percent else before
    is_noun_next = language == "de" and after[:1] == " "  # „eins Erfolge“ would be no German
    spellings = [one for one in _in_style(old, value, language) if not (is_noun_next and one.lower() == "eins")]
    if old.style != "word" or (is_count(old.body.lower(), language) and _has_words(before + after)):
        spellings += [*_in_digits(old, value, language), format_value(value, language)]
    candidates = (before + new + _with_ordinal_ending(new, after) for new in spellings)
    return next((new for new in candidates if agrees(new, value, language)), text)


def _with_ordinal_ending(number: str, after: str) -> str:
    """`2nd` becomes `3rd`."""
    ending = "th" if number[-2:-1] == "1" else {"1": "st", "2": "nd", "3": "rd"}.get(number[-1], "th")
    return re.sub(r"^(?:st|nd|rd|th)\b", ending, after)


def _sign_and_size(old: Figure, value: Fraction | Estimate) -> tuple[str, Fraction]:
    number = Fraction(best_guess(value)) * (100 if old.percent else 1)
    gap = old.sign[1:] if len(old.sign) == 2 else ""
    if number < 0:
        return old.sign if old.sign[:1].isalpha() else ("-" if old.sign[:1] == "-" else "−") + gap, -number
    return ("+" if number else "±") + gap if old.sign[:1] in ("+", "±") or gap else "", number


def _in_style(old: Figure, value: Fraction | Estimate, language: str) -> list[str]:
    """Spellings of the value that resemble the old figure, the closest first."""
    sign, size = _sign_and_size(old, value)
    bodies: list[str | None] = []
    if old.style == "roman":
        bodies.append(ROMAN_OF.get(int(size)))
    elif old.style == "word":
        word = None if " " in old.body else word_like(old.body.lower(), size, language)
        bodies.append(word and _cased(word, old.body))
    elif old.style == "fraction" and "/" in old.body:
        bodies.append(str(size))
    elif size.denominator == 1 and not old.decimals and (groups := re.fullmatch(r"\d{1,3}(\D)\d{3}.*", old.body)):
        bodies.append(f"{size.numerator:,}".replace(",", groups[1]))
    elif old.decimals or old.percent:
        is_exact = not old.percent and not isinstance(value, Estimate)
        needed = next((digits for digits in range(DECIMALS + 1) if is_exact and 10**digits % size.denominator == 0), 0)
        for digits in range(max(old.decimals, needed), old.decimals + 8):
            if rounded(size, digits) or not size:
                body = format_decimal(size, language, digits)
                bodies.append(body.replace(",", ".") if "." in old.body and "," not in old.body else body)
    return [sign + body + old.percent for body in bodies if body]


def _in_digits(old: Figure, value: Fraction | Estimate, language: str) -> list[str]:
    sign, size = _sign_and_size(old, value)
    exact = [] if isinstance(value, Estimate) else [format_number(size, language)]
    return [sign + body + old.percent for body in (*exact, format_decimal(size, language, 0))]
