"""Changing ranges of a text, and nothing around them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import accumulate

from regelwerk.book.files.changes import Edit
from regelwerk.document.differences import differences
from regelwerk.document.source import Source, Span


def spliced(text: str, within: Span, replacements: Iterable[tuple[Span, str]]) -> str:
    """That span of the text, with the replacements, which are in order."""
    pieces, done = [], within.start
    for span, new in replacements:
        pieces += [text[done : span.start], new]
        done = span.end
    return "".join(pieces) + text[done : within.end]


def with_blocks(text: str, replacements: Iterable[tuple[Span, str]]) -> tuple[str, list[Span]]:
    """Replace, add or remove whole blocks, and tell where the new ones stand.

    A blank line sets each apart from its neighbours, unless it takes the place of a block of its kind.
    """
    pieces: list[str] = []
    spans: list[Span] = []
    length = done = 0
    gap, must_part = "", False

    def add(piece: str, apart: bool) -> None:
        nonlocal length, gap, must_part
        bare = piece.strip("\n")
        before = piece[: len(piece) - len(piece.lstrip("\n"))]
        gap, must_part = gap or before, must_part or apart
        if bare:
            gap = gap if not must_part else max(gap, "\n\n", key=len) if pieces else ""
            pieces.extend((gap, bare))
            length += len(gap) + len(bare)
            gap, must_part = piece[len(piece.rstrip("\n")) :], apart

    for span, new in replacements:
        add(text[done : span.start], apart=False)
        old = text[slice(*span)]
        add(new, apart=not (old and new) or _kinds(old) != _kinds(new))
        spans.append(Span(length - len(new.strip("\n")), length))
        done = span.end
    add(text[done:], apart=False)
    ending = text[len(text.rstrip("\n")) :] if text.strip() else "\n"
    return "".join(pieces) + ending * bool(pieces), spans


def line_edits(file: Source, text: str) -> Iterator[Edit]:
    """The fewest lines to change, so that all others keep their own line ends and their form of umlauts."""
    old, new = ([line + "\n" for line in whole.split("\n")] for whole in (file.text, text))
    old[-1], new[-1] = old[-1][:-1], new[-1][:-1]
    starts = [0, *accumulate(map(len, old))]
    for removed, added in differences(old, new):
        yield Edit(file, Span(starts[removed.start], starts[removed.stop]), "".join(new[added.start : added.stop]))


def _kinds(blocks: str) -> list[str]:
    """By the signs that the first and the last line start with."""
    lines = (blocks.partition("\n")[0], blocks.rpartition("\n")[2])
    return ["" if line[:1].isalpha() else line[:1] for line in lines]
