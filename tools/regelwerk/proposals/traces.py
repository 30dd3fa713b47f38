"""Describing a written range so that it can be found again after the page around it has changed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from enum import IntEnum
from itertools import islice
from typing import NamedTuple

from regelwerk.document.source import Span
from regelwerk.proposals.record import Change, checksum

_CONTEXT = 30
_CONTEXTS = tuple(_CONTEXT << doubled for doubled in range(6))
"""Where a page repeats itself, more of the surroundings is kept."""
_START = 60
_DISTINCT = 40
"""From this length on, a text that stands only once is recognised without its neighbours."""


class Fit(IntEnum):
    """What a written text was recognised by."""

    ITSELF = 0
    ONE_SIDE = 1
    BOTH_SIDES = 2


class Trace(NamedTuple):
    span: Span
    fit: Fit
    by_line: bool
    """Other places fit as well, so its line number decided."""


def described(change: Change, text: str, span: Span) -> Change:
    """The change, as one that wrote this range of this text."""
    (start, end), written = span, text[span.start : span.end]
    aboves = (text[max(0, start - width) : start] for width in _CONTEXTS)
    belows = (text[end : end + width] for width in _CONTEXTS)
    return replace(
        change,
        line=text.count("\n", 0, start) + 1,
        above=_telling(text, aboves, "", written),
        wrote=written[:_START],
        below=_telling(text, belows, written, ""),
        length=len(written),
        checksum=checksum(written),
        repeated=_is_distinct(len(written), written[:_START]) and _is_repeated(text, written),
    )


def trace_of(text: str, change: Change) -> Trace | None:
    """Where the written text stands now. None if it was edited, or if there is no telling which of several it is."""
    spans = [Span(start, start + change.length) for start in sorted(set(_starts(text, change)))]
    spans = [span for span in spans if checksum(text[span.start : span.end]) == change.checksum]
    if change.created:
        return Trace(Span(0, len(text)), Fit.BOTH_SIDES, False) if Span(0, len(text)) in spans else None
    spans = [span for span in spans if stands_apart(text, span, change)]
    up, down = max(_CONTEXT, len(change.above)), max(_CONTEXT, len(change.below))
    above = [span for span in spans if text[max(0, span.start - up) : span.start] == change.above]
    below = [span for span in spans if text[span.end : span.end + down] == change.below]
    alone = spans if _is_distinct(change.length, change.wrote) and not change.repeated else []
    both = sorted(set(above) & set(below))
    best = both or above or below or alone
    if by_line := len(best) > 1:
        best = [span for span in best if text.count("\n", 0, span.start) + 1 == change.line]
    fit = Fit.BOTH_SIDES if both else Fit.ONE_SIDE if above or below else Fit.ITSELF
    return Trace(best[0], fit, by_line) if len(best) == 1 else None


def stands_apart(text: str, span: Span, change: Change) -> bool:
    """Nothing was typed straight onto either end: it would be left dangling once the text is taken out."""
    own = text[span.start : span.end] or change.replaced.replace("\r\n", "\n").replace("\r", "\n")
    above, below = text[max(0, span.start - 1) : span.start], text[span.end : span.end + _CONTEXT]
    if not own.startswith("\n") and (above or "\n") != (change.above[-1:] or "\n"):
        return False
    if own.endswith("\n"):
        return own.endswith("\n\n") or below[:8] == change.below[:8]
    if (below[:1] or "\n") != (change.below[:1] or "\n"):
        return False
    is_block = own.startswith("\n\n") or change.above.endswith("\n\n")
    return not (is_block and _ends_block(change.below)) or _ends_block(below)


def _telling(text: str, contexts: Iterator[str], before: str, after: str) -> str:
    """The first context with which the written text stands only once, or else the longest."""
    for context in contexts:
        if not _is_repeated(text, before + context + after):
            break
    return context


def _is_distinct(length: int, wrote: str) -> bool:
    return length >= _DISTINCT or "\n" in wrote


def _is_repeated(text: str, wanted: str) -> bool:
    return len([*islice(_occurrences(text, wanted), 2)]) > 1


def _starts(text: str, change: Change) -> Iterator[int]:
    if _is_distinct(change.length, change.wrote):
        yield from _occurrences(text, change.wrote)
        return
    above, below = change.above + change.wrote, change.wrote + change.below
    yield from (start + len(change.above) for start in _occurrences(text, above)) if change.above else (0,)
    yield from _occurrences(text, below) if change.below else (max(0, len(text) - change.length),)


def _occurrences(text: str, wanted: str) -> Iterator[int]:
    at = -1
    while (at := text.find(wanted, at + 1)) >= 0:
        yield at


def _ends_block(below: str) -> bool:
    return bool(re.match(r"\n?\Z|\n[ \t>]*\n|\n#", below))
