"""Reading a calculation out of running text, in every way in which its author may have meant it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import pairwise, product
from math import ceil, floor
from typing import NamedTuple

from regelwerk.checks.proofreading.shown import DASHES, HIDDEN
from regelwerk.expression.spelling.notation import parse_number

_NUMBER = r"[0-9]{1,9}(?:[.,][0-9]{1,6}){0,3}(?![0-9])½?|[½¼¾]"
_NOTE = r"\((?=[^()]*[^\W\d_]{2})[^()=]*\)|\[[^\[\]=]*\]"
_TOKEN = (
    rf"(?P<note>{_NOTE})|(?P<other>[0-9]*[WwDd][0-9%]\w*|[0-9]+[WwDd]\b)|(?P<number>{_NUMBER})"
    rf"|(?P<sign>[{DASHES}+×*·⋅/÷]|x(?![^\W\d])|(?<=[0-9)]\s):(?=\s))|(?P<bracket>[()])"
    r"|(?P<word>[^\W\d_]+(?:[-'’][^\W\d_]+)*\w*|[%'’′])|(?P<stop>\S)"
)
_SIGNS = dict.fromkeys(DASHES, "-") | dict.fromkeys("×x·⋅", "*") | dict.fromkeys("÷:", "/")
_OPERATING = frozenset(
    ("plus", "minus", "mal", "times", "durch", "divided", "half", "halbe", "halber", "hälfte", "double", "doppelte")
) | frozenset(("per", "pro", "je", "each", "twice", "bis", "to", "or", "oder", "and", "und", "halved", "halbiert"))
_MOST_WORDS = 3
"""Beside each number, as in `10 base + Dex 2`."""


class Miscalculation(NamedTuple):
    start: int
    stated: str
    actual: float


class _Token(NamedTuple):
    kind: str
    text: str
    start: int
    end: int


def miscalculation(before: str, after: str, *, is_cut: bool) -> Miscalculation | None:
    """For the text on both sides of `=`. None if it holds in some reading, or is not surely a whole calculation."""
    result = re.match(rf"([{DASHES}+]?(?:{_NUMBER}))\s?(%|[^\W\d_]+)?", after)
    if not result or re.match(
        rf"\s?[{DASHES}+×*·⋅/÷:x]\s?[0-9(]|[WwDd]\b|[WwDd][0-9%]| [0-9½]|k\b", after[result.end(1) :]
    ):
        return None
    tokens = [_Token(one.lastgroup or "", one[0], *one.span()) for one in re.finditer(_TOKEN, before)]
    first = _first_token(tokens)
    if first is None or (is_cut and first < 2 * _MOST_WORDS) or not _stands_alone(tokens[:first], result[1]):
        return None
    terms = tokens[first:]
    plain = [_SIGNS.get(one.text, one.text) for one in terms if one.kind in ("number", "sign", "bracket")]
    sign = tokens[first - 1] if first else None
    may_be_negative = bool(sign and sign.text in DASHES)
    values: list[tuple[Fraction, Fraction]] = []
    for language, negative in product(_languages(before + result[1]), {False, may_be_negative}):
        if (stated := parse_number(result[1], language)) is not None:
            found = list(_values(["0", "-"] * negative + plain, language))
            if any(_agrees(value, stated, result[1]) for value in found):
                return None
            if found and negative == (may_be_negative and sign is not None and sign.end == terms[0].start):
                values.append((found[0], stated))
    if not values or not _is_arithmetic(terms, tokens[:first], (result[2] or "").lower(), *values[0]):
        return None
    start = sign.start if sign and may_be_negative and sign.end == terms[0].start else terms[0].start
    return Miscalculation(start, result[1], round(float(values[0][0]), 2))


def _languages(text: str) -> tuple[str, str]:
    """The likelier one first. The book's setting is no guide, since on a first run there is none."""
    return ("de", "en") if re.search(r"[0-9](?:,[0-9]{1,2}|\.[0-9]{3})(?![0-9])", text) else ("en", "de")


def _first_token(tokens: Sequence[_Token]) -> int | None:
    """Going left from `=`, for as long as numbers and signs take turns."""
    first, depth, words, numbers, wants_number = None, 0, 0, 0, True
    for at in reversed(range(len(tokens))):
        kind, text = tokens[at][:2]
        if kind == "note":
            continue
        if kind == "word":
            if (words := words + 1) > _MOST_WORDS or text.lower() in _OPERATING:
                break
            continue
        words = 0
        if wants_number and text == ")":
            depth += 1
        elif wants_number and kind == "number":
            wants_number, numbers = False, numbers + 1
        elif not wants_number and text == "(" and depth:
            depth -= 1
        elif not wants_number and kind == "sign":
            wants_number = True
        else:
            break
        if not wants_number and not depth and numbers > 1:
            first = at
    return first


def _stands_alone(front: Sequence[_Token], result: str) -> bool:
    """Not so the end of `W6 + 2 + 3`, or of `Stärke + 2 + 3`."""
    if front and front[-1].kind == "sign" and front[-1].text in f"{DASHES}+":
        is_first = len(front) == 1 or front[-2].kind == "stop" or front[-2].text == "("
        if not is_first and not (result[0] == "+" and front[-2].kind == "word"):
            return False
        front = front[:-1]
    for count, token in enumerate(reversed(front)):
        if token.text == HIDDEN or (
            not count and token.kind in ("number", "other", "note", "bracket") and token.text != "("
        ):
            return False
        if (token.kind == "stop" and token.text not in ".^") or token.text == "(" or count > 2 * _MOST_WORDS:
            return True
        if token.kind == "sign" or token.text.lower() in ("plus", "minus", "mal", "times", "half", "hälfte", "^"):
            return False
    return True


def _is_arithmetic(
    terms: Sequence[_Token], front: Sequence[_Token], unit: str, actual: Fraction, stated: Fraction
) -> bool:
    """Not so `1–3 = 1 Ork`, `2 Kräuter + 1 Öl = 1 Trank` or `1 GM + 5 SM = 15 SM`."""
    numbers = [_size(one.text) for one in terms if one.kind == "number"]
    signs = [one for one in terms if one.kind == "sign"]
    kinds = {_SIGNS.get(one.text, one.text) for one in signs}
    is_tight = all(one.end == after.start for one, after in pairwise(terms))
    if kinds <= {"-", "/"} and (is_tight or (kinds == {"-"} and numbers[0] < numbers[1]) or numbers == sorted(numbers)):
        return False
    if (actual < 1 and stated in (0, 1)) or any(
        _size(one.text) == abs(stated - actual) for one in front[-12:] if one.kind == "number"
    ):
        return False
    units = [after.text.lower() for one, after in pairwise(terms) if (one.kind, after.kind) == ("number", "word")]
    if "%" in (*units, unit) and (units.count("%") != len(numbers) or kinds - {"+", "-"}):
        return False
    is_near = abs(stated - actual) <= 3 or 10 * abs(stated - actual) <= 3 * abs(actual)
    if len(set(units)) > 1 or (units and unit and unit[:3] != units[0][:3]):
        return is_near and (unit not in units or "*" in kinds) and (kinds != {"+"} or stated > max(numbers))
    if len(numbers) == 2 and not units and (unit or is_tight):
        return is_near and (bool(kinds - {"+", "*"}) or all(stated >= number for number in numbers))
    return True


def _size(number: str) -> Fraction:
    return parse_number(number, _languages(number)[0]) or Fraction(0)


def _agrees(value: Fraction, stated: Fraction, typed: str) -> bool:
    """Rounded either way, to the digits that it shows."""
    decimals = len(re.split("[.,]", typed)[-1]) if stated.denominator > 1 or re.search("[.,]0$", typed) else 0
    return abs(value - stated) < Fraction(1, 10**decimals)


def _values(plain: Sequence[str], language: str) -> Iterator[Fraction]:
    """As at school first; then from left to right, and with each step rounded."""
    roundings: tuple[Callable[[Fraction], Fraction | int], ...] = (Fraction, floor, ceil)
    for is_in_order, rounding in product((False, True), roundings):
        try:
            yield _value(iter(plain), language, is_in_order, rounding)
        except (ZeroDivisionError, ValueError):
            return


def _value(
    tokens: Iterator[str], language: str, is_in_order: bool, rounding: Callable[[Fraction], Fraction | int]
) -> Fraction:
    total, term, sign = Fraction(0), Fraction(0), "+"
    for token in tokens:
        number = _value(tokens, language, is_in_order, rounding) if token == "(" else parse_number(token, language)
        if number is None:
            raise ValueError(token)
        if sign in "+-":
            total, term = total + term, number if sign == "+" else -number
        else:
            total, term = (Fraction(0), total + term) if is_in_order else (total, term)
            term = Fraction(rounding(term * number if sign == "*" else term / number))
        if (sign := next(tokens, ")")) == ")":
            break
    return total + term
