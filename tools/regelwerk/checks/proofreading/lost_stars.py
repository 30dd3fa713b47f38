"""Two stars that are meant as signs do not turn into italics: `3W6*10 … 5W6*10`, `Held*in … Gegner*in`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from regelwerk.book.page import Page
from regelwerk.checks.proofreading.check import Check, Fact, Finding, replacing
from regelwerk.checks.proofreading.shown import Mark, Shown
from regelwerk.document.diagnostics import warning
from regelwerk.document.source import Span
from regelwerk.messages import _

_TIMES = r"[\w)]\*[0-9]|[0-9]\*[\w(]|\)\*\("
_BOTH_GENDERS = r"[^\W\d]\*(?:in|innen|[rnme])\b"


def _gather(shown: Shown) -> Iterator[Fact]:
    for mark in shown.marks:
        if mark.kind == "emphasis" and _is_inside_words(shown, mark):
            start, end = shown.span(mark.start, mark.end)
            typed, start, end = shown.source.text, start - 1, end + 1
            if typed[start] == typed[end - 1 : end] == "*" and _is_sign(typed, start) and _is_sign(typed, end - 1):
                left = re.split(r"[^\w)]", shown.before(mark.start, 20))[-1]
                right = re.split(r"[^\w(]", shown.after(mark.start, min(20, mark.end - mark.start)))[0]
                yield start, end, left, right


def _is_inside_words(shown: Shown, mark: Mark) -> bool:
    is_die = mark.end - mark.start < 2 and shown.text[mark.start : mark.end] in "WwDd"
    return bool(shown.before(mark.start, 1).strip() and shown.after(mark.end, 1).strip()) and not is_die


def _is_sign(typed: str, star: int) -> bool:
    return bool(re.match(f"{_TIMES}|{_BOTH_GENDERS}", typed[star - 1 : star + 8]))


def _judge(nothing: None, page: Page, facts: Sequence[Fact]) -> Iterator[Finding]:
    for start, end, left, right in facts:
        message = _("Readers see `{seen}` here, since this star and the next one make italics.", seen=left + right)
        hint = _("Write `{meant}`, and the next star likewise.", meant=left + "\\*" + right)
        typed = page.source.text[start:end]
        mend = replacing(page, Span(start, end), typed, f"\\{typed[:-1]}\\*") if typed.count("*") == 2 else None
        yield Finding(warning("proof-lost-star", page.source.locate(start), message, hint), mend)


LOST_STARS = Check("lost stars", _gather, _judge)
