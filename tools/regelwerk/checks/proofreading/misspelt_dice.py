"""Dice have no letter in place of a digit, as scans leave them: `l0d6`, `1W2O`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from regelwerk.book.page import Page
from regelwerk.checks.proofreading.check import Check, Fact, Finding, replacing
from regelwerk.checks.proofreading.dice import USUAL_SIDES
from regelwerk.checks.proofreading.shown import Shown
from regelwerk.document.diagnostics import warning
from regelwerk.document.source import Span
from regelwerk.messages import _

_SUSPECT = r"[0-9](?:[lIOo]|[WwDd][lI]| ?[-−–+] ?l\b|(?<=[lIOo][0-9])|(?<=[lIOo][WwDd][0-9]))"
"""It starts with a digit, which makes the search quick."""
_DICE = (
    r"(?<![\w/.#=-])(?!I[DW])(?P<count>[1-9lI][0-9lIOo]?)?[WwDd](?P<sides>[1-9lI][0-9lIOo]{0,2})"
    r"(?: ?[-−–+] ?(?:l[0-9O]?|[1-9][lO])(?![\w'’]))?(?![\w/]|\.\w)"
)
_AS_DIGITS = str.maketrans("lIOo", "1100")


def _gather(shown: Shown) -> Iterator[Fact]:
    for dice in re.finditer(_DICE, shown.text) if re.search(_SUSPECT, shown.text) else ():
        meant = dice[0].translate(_AS_DIGITS)
        is_die = int(dice["sides"].translate(_AS_DIGITS)) in USUAL_SIDES
        if meant != dice[0] and is_die and re.search("[0-9]", dice[0]):
            yield *shown.span(*dice.span()), dice[0], meant


def _judge(nothing: None, page: Page, facts: Sequence[Fact]) -> Iterator[Finding]:
    for start, end, typed, meant in facts:
        span = Span(start, end)
        message = _("`{typed}` has a letter in place of a digit.", typed=typed)
        found = warning("proof-misspelt-dice", page.source.locate(span), message, _("Write `{meant}`.", meant=meant))
        yield Finding(found, replacing(page, span, typed, meant))


MISSPELT_DICE = Check("misspelt dice", _gather, _judge)
