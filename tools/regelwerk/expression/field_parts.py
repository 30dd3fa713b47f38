"""`bracket` and `numbers`: the parts of a field that are not its value."""

from __future__ import annotations

import re
from abc import abstractmethod
from typing import Literal

from regelwerk.expression.arithmetic import tidy
from regelwerk.expression.dice import Step
from regelwerk.expression.limits import Mistake
from regelwerk.expression.operands import Operand, Record, wrong_kind
from regelwerk.expression.spelling.notation import parse_number
from regelwerk.expression.syntax.numerals import MINUS_SIGNS
from regelwerk.messages import _

Part = Literal["value", "front", "bracket", "text", "bracket text"]
"""Of `7 (2d6)`: what a look-up gives, 7 even in a table's own cell, the roll, and the texts of both."""

_SIGN = rf"[{MINUS_SIGNS}+±]\s?"
_DIGITS = r"(?>\d+(?:[.,/]\d+)*[½¼¾]?|[½¼¾])"
_ANY_NUMBER = rf"(?P<number>(?:(?:(?<!\d)|(?<=[WwDd]\d)|(?<=[WwDd]\d\d)){_SIGN})?{_DIGITS})"
"""The dash in `3-5` is no sign, but that in `1W6-2` is."""


class WrittenRow(Record):
    """One whose fields were typed as text."""

    @abstractmethod
    def seen(self, part: Part) -> Record:
        """The row with that part of each field as its value."""


def no_field(*_arguments: object) -> Operand:
    hint = _("Write the field straight into it, as in `bracket(m.hit_points)`. A rule can take the row `m`.")
    raise Mistake("formula-wrong-arguments", _("`bracket` needs a field or cell of a table, and not its value."), hint)


def numbers_after(step: Step, text: Operand, word: Operand = "", language: str = "de") -> Operand:
    def found(text: Operand, word: Operand) -> Operand:
        for one in (text, word):
            if not isinstance(one, str):
                raise wrong_kind(one, _("text"), _("Write it as `{usage}`.", usage='numbers(waffen, "WB")'))
        step.budget.spend(len(text) >> 3)
        numbers = (parse_number(one["number"], language) for one in re.finditer(_pattern(word.strip()), text))
        return tuple(tidy(one) for one in numbers if one is not None)

    return step.lift(found, text, word)


def _pattern(word: str) -> str:
    """In `WB 1W6`, a roll follows the word, and no number."""
    if not word:
        return _ANY_NUMBER
    before, after = r"(?<![^\W\d])" * word[0].isalpha(), r"(?![WwDd][\d%])" * word[-1].isalpha()
    spelt = r"\s+".join(map(re.escape, word.split()))
    return rf"{before}(?i:{spelt})[\s:=]*(?P<number>(?:{_SIGN})?{_DIGITS}){after}"
