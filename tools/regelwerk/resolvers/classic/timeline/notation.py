"""Numbers as the step table shows them."""

from __future__ import annotations

from regelwerk.expression.syntax.numerals import ROMAN_OF
from regelwerk.messages import ngettext


def signed(number: int) -> str:
    return str(number).replace("-", "−")


def roman(number: int) -> str:
    return ROMAN_OF.get(number, str(number))


def as_modifier(number: int) -> str:
    sign = "−" if number < 0 else "+" if number else "±"
    return f"{sign}\u00a0{roman(abs(number))}"


def yellow_dice(count: int) -> str:
    return ngettext("{count} yellow die", "{count} yellow dice", count)


def orange_dice(count: int) -> str:
    return ngettext("{count} orange die", "{count} orange dice", count)


def red_dice(count: int) -> str:
    return ngettext("{count} red die", "{count} red dice", count)
