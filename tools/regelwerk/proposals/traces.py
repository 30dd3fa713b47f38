"""Describing a written range so that it can be found again after the page around it has changed."""

from __future__ import annotations

import re
from collections.abc import Iterator

from regelwerk.document.source import Span
from regelwerk.proposals.record import Change, checksum

CONTEXT = 30
_START = 60
_DISTINCT = 40
"""From this length on, a text that stands only once is recognised without its neighbours."""


def describe(page: str, text: str, span: Span) -> Change:
    written = text[span.start : span.end]
    return Change(
        page=page,
        line=text.count("\n", 0, span.start) + 1,
        above=text[max(0, span.start - CONTEXT) : span.start],
        wrote=written[:_START],
        below=text[span.end : span.end + CONTEXT],
        length=len(written),
        checksum=checksum(written),
    )


def find_change(text: str, change: Change) -> Span | None:
    """Where the written text stands now. None if it was edited, or if there is no telling which of several it is."""
    spans = [Span(start, start + change.length) for start in sorted(set(_starts(text, change)))]
    spans = [span for span in spans if checksum(text[span.start : span.end]) == change.checksum]
    spans = [span for span in spans if _stands_apart(text, span, change)]
    if change.created:
        return Span(0, len(text)) if Span(0, len(text)) in spans else None
    above = [span for span in spans if text[max(0, span.start - CONTEXT) : span.start] == change.above]
    below = [span for span in spans if text[span.end : span.end + CONTEXT] == change.below]
    alone = spans if change.length >= _DISTINCT or "\n" in change.wrote else []
    best = sorted(set(above) & set(below)) or above or below or alone
    if len(best) > 1:
        best = [span for span in best if text.count("\n", 0, span.start) + 1 == change.line]
    return best[0] if len(best) == 1 else None


def _starts(text: str, change: Change) -> Iterator[int]:
    if change.wrote:
        yield from _occurrences(text, change.wrote)
        return
    yield from (start + len(change.above) for start in _occurrences(text, change.above)) if change.above else (0,)
    yield from _occurrences(text, change.below) if change.below else (len(text),)


def _occurrences(text: str, wanted: str) -> Iterator[int]:
    return (match.start() for match in re.finditer(f"(?={re.escape(wanted)})", text))


def _stands_apart(text: str, span: Span, change: Change) -> bool:
    """Nothing was typed straight onto either end: it would be left dangling once the text is taken out."""
    own = text[span.start : span.end] or change.replaced
    above, below = text[max(0, span.start - CONTEXT) : span.start], text[span.end : span.end + CONTEXT]
    if not own.startswith("\n") and (above[-1:] or "\n") != (change.above[-1:] or "\n"):
        return False
    if own.endswith("\n"):
        return own.endswith("\n\n") or below[:8] == change.below[:8]
    if (below[:1] or "\n") != (change.below[:1] or "\n"):
        return False
    is_block = own.startswith("\n\n") or change.above.endswith("\n\n")
    return not (is_block and _ends_block(change.below)) or _ends_block(below)


def _ends_block(below: str) -> bool:
    return bool(re.match(r"\n?\Z|\n[ \t>]*\n|\n#", below))
