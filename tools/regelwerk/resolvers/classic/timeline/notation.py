"""Numbers as the step table shows them."""

from __future__ import annotations

from regelwerk.expression.syntax.numerals import ROMAN_OF


def signed(number: int) -> str:
    return str(number).replace("-", "−")


def roman(number: int) -> str:
    return ROMAN_OF.get(number, str(number))


def as_modifier(number: int) -> str:
    sign = "−" if number < 0 else "+" if number else "±"
    return f"{sign}\u00a0{roman(abs(number))}"


def dice(count: int, german: str, english: str) -> tuple[str, str]:
    """`gelb` and `yellow` give „2 gelbe Würfel“ and “2 yellow dice”."""
    if count == 1:
        return f"1 {german}er Würfel", f"1 {english} die"
    return f"{count} {german}e Würfel", f"{count} {english} dice"
