"""Values inside a procedure's texts."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from regelwerk.expression.limits import Budget
from regelwerk.expression.operands import NONE, Operand, Record, summed, typed, whole
from regelwerk.expression.spelling.notation import format_value
from regelwerk.expression.syntax import Template
from regelwerk.expression.syntax.numerals import ROMAN_OF


def filled(template: Template, values: Sequence[Operand], language: str, budget: Budget) -> str:
    parts = [template.texts[0]]
    for value, style, text in zip(values, template.styles, template.texts[1:], strict=True):
        parts += _styled(whole(summed(value)), style) if style else spoken(value, language), text
    budget.spend(sum(map(len, parts)) >> 3)
    return "".join(parts)


def spoken(value: Operand, language: str) -> str:
    """A figure is called by its name, and a card by its title."""
    match value := summed(value):
        case tuple():
            return ", ".join(spoken(entry, language) for entry in value)
        case bool() | str():
            return format_value(value, language)
        case int() | Fraction():
            return format_value(Fraction(value), language)
        case Record() if value.label:
            return value.label
    return "" if value is NONE else typed(value)


def _styled(number: int, style: str) -> str:
    sign = "−" if number < 0 else "" if "+" not in style else "+" if number else "±"
    if "I" not in style:
        return f"{sign}{abs(number)}"
    return f"{sign}\u00a0{ROMAN_OF.get(abs(number), abs(number))}".lstrip()
