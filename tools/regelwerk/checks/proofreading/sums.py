"""A calculation that is written out has the result that it states: `15 + 10 + 10 + 3 = 38`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from regelwerk.book.page import Page
from regelwerk.checks.proofreading.check import Check, Fact, Finding
from regelwerk.checks.proofreading.shown import DASHES, Shown
from regelwerk.document.diagnostics import warning
from regelwerk.document.source import Span
from regelwerk.messages import _

_REACH = 240


def _gather(shown: Shown) -> Iterator[Fact]:
    for sign in re.finditer(rf"=(?<![<>!=]=)\s?(?=[{DASHES}+]?[0-9])", shown.text) if "=" in shown.text else ():
        before = shown.before(sign.start(), _REACH)
        if re.search(rf"[{DASHES}+×x*·⋅/÷:][^=]*[0-9][^=]*$", before[-80:]):
            from regelwerk.checks.proofreading.calculations import miscalculation  # few pages need fractions

            if wrong := miscalculation(before, shown.after(sign.end(), 40), is_cut=len(before) == _REACH):
                start = sign.start() - len(before) + wrong.start
                span = shown.span(start, sign.end() + len(wrong.stated))
                yield *span, before[wrong.start :].strip(), wrong.stated, wrong.actual


def _judge(nothing: None, page: Page, facts: Sequence[Fact]) -> Iterator[Finding]:
    for start, end, typed, stated, actual in facts:
        message = _("`{typed}` makes {actual:.10g}, not {stated}.", typed=typed, actual=actual, stated=stated)
        hint = _("Mend the result, or one of the numbers that lead to it.")
        yield Finding(warning("proof-sum", page.source.locate(Span(start, end)), message, hint))


SUMS = Check("sums", _gather, _judge)
