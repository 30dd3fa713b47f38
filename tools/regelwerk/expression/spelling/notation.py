"""Values as readers see and write them: in cells, in claims and in the expected lines of examples."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import pairwise

from regelwerk.document.diagnostics import BookError
from regelwerk.document.source import Source
from regelwerk.expression.arithmetic import rounded
from regelwerk.expression.spelling.figures import Figure, figures_in
from regelwerk.expression.spelling.number_words import is_count, word_like
from regelwerk.expression.syntax.numerals import DICE_SUFFIX, ROMAN_OF, VULGAR
from regelwerk.expression.values import Distribution, Estimate, Value, best_guess, name_key, text_key
from regelwerk.messages import _, joined, translated

_GLYPHS = {VULGAR[glyph]: glyph for glyph in "½⅓⅔¼¾"}
_YES_AND_NO = {"de": ("ja", "nein"), "en": ("yes", "no"), "formula": ("true", "false"), "formel": ("wahr", "falsch")}
_UNIT = re.compile(r"\s?(?:[^\W\d_]+(?:/[^\W\d_]+)?[.²³]?|[€$£°′″'\"]|°[CF])?")
_ROUGHLY = re.compile(r"[≈~]|\b(?:ca|circa|etwa|rund|ungefähr|about|around|roughly)\b", re.IGNORECASE)
_QUOTES = "\"'„“”‚‘’»«"
_DICE_AND_UNIT = re.compile(
    rf"(?:[0-9\s()!+×*÷/−–-]|[WwDd](?:F|(?=[0-9%]))|%|{DICE_SUFFIX})+?(?P<unit>\s+[^\W\d]{{2,}})?"
)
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
        return translated(_("{first} to {last}", first=results[0], last="…" if roll.cut else results[-1]), language)
    return translated(joined(_(" or "), results + ["…"] * bool(roll.cut)), language)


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
    from regelwerk.expression.evaluation import Evaluation
    from regelwerk.expression.syntax.parser import parse_formula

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
    if words := next((words for words in _YES_AND_NO.values() if old.lower() in words), None):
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
    new = _format_entry(value, language) if is_bracketed else format_value(value, language)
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
        needed = next((digits for digits in range(_DECIMALS + 1) if is_exact and 10**digits % size.denominator == 0), 0)
        for digits in range(max(old.decimals, needed), old.decimals + 8):
            if rounded(size, digits) or not size:
                body = format_decimal(size, language, digits)
                bodies.append(body.replace(",", ".") if "." in old.body and "," not in old.body else body)
    return [sign + body + old.percent for body in bodies if body]


def _in_digits(old: Figure, value: Fraction | Estimate, language: str) -> list[str]:
    sign, size = _sign_and_size(old, value)
    exact = [] if isinstance(value, Estimate) else [_format_number(size, language)]
    return [sign + body + old.percent for body in (*exact, format_decimal(size, language, 0))]
