"""Text that knows where each of its characters was typed."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from regelwerk.document.dialect import PLAIN, Dialect

_LONG_LINE = 2_000
_SURROUNDINGS = 200


def holds(text: str, mark: str) -> bool:
    """`mark in text`, many times as fast where the text lacks its first character."""
    return mark[0] in text and mark in text


class Span(NamedTuple):
    """The characters `text[start:end]` of a source."""

    start: int
    end: int

    def moved(self, shift: int) -> Span:
        return Span(self.start + shift, self.end + shift)


NOWHERE = Span(0, 0)


@dataclass(frozen=True, order=True, slots=True)
class Location:
    """A place in a file. Lines and columns count from 1; line 0 means the file as a whole."""

    path: str
    line: int = 0
    column: int = 0
    length: int = field(default=1, compare=False)
    line_text: str = field(default="", compare=False, repr=False)
    left_out: int = field(default=0, compare=False, repr=False)
    """Of a very long line, `line_text` holds only the part around the column, and lacks so many characters in front."""

    @property
    def marked(self) -> str:
        start = self.column - 1 - self.left_out
        return self.line_text[start : start + self.length]

    def __str__(self) -> str:
        return f"{self.path}:{self.line}:{self.column}" if self.line else self.path

    @property
    def file_and_line(self) -> str:
        return f"{self.path}:{self.line}"


class Piece(NamedTuple):
    """A run of text, and the offset in `source` that it came from.

    The text may differ from what stands there (a heading with its level shifted): positions then point at the
    original, and `Source.origin` refuses to treat it as editable.
    """

    text: str
    source: Source
    offset: int


class Source:
    """A file's text (LF line ends, NFC, no BOM), or a text put together from pieces of files.

    The body of a fence and a page with patches applied are both put together, so an error in either is reported
    in the file, and at the line, where its author can mend it.
    """

    def __init__(self, path: str, text: str, pieces: tuple[Piece, ...] = (), dialect: Dialect = PLAIN) -> None:
        self.path = path
        """Relative to the book's folder, with forward slashes; or a label such as `<formula>`."""
        self.text = text
        self.dialect = dialect
        """How Markdown in it is read. Its excerpts have the same."""
        self.without: frozenset[str] = frozenset()
        """The kinds of boxes that are hidden when it is read. Its excerpts have the same."""
        self._pieces = pieces

    @classmethod
    def joined(cls, path: str, pieces: Iterable[Piece]) -> Source:
        given = tuple(pieces)
        flat = tuple(part for piece in given for part in _from_files(piece))
        result = cls(path, "".join(piece.text for piece in flat), flat, flat[-1].source.dialect if flat else PLAIN)
        for piece in given:
            result.without = piece.source.without or result.without
        return result

    def read_without(self, kinds: frozenset[str]) -> Source:
        result = Source(self.path, self.text, self._pieces, self.dialect)
        result.without = kinds
        return result

    def __repr__(self) -> str:
        return f"Source({self.path!r}, {len(self.text)} characters)"

    def piece(self, start: int, end: int) -> Piece:
        return Piece(self.text[start:end], self, start)

    def excerpt(self, start: int, end: int) -> Source:
        return Source.joined(self.path, [self.piece(start, end)])

    def locate(self, where: Span | int) -> Location:
        """The place in an author's file of an offset or span of this text."""
        start, end = (where, where + 1) if isinstance(where, int) else where
        file, offset = self._trace(start)
        offset = max(0, min(offset, len(file.text)))
        line = bisect_right(file.line_starts, offset)
        first = file.line_starts[line - 1]
        last = file.line_starts[line] - 1 if line < len(file.line_starts) else len(file.text)
        length = max(1, min(end - start, last - offset))
        kept = Span(first, last)
        if last - first > _LONG_LINE:  # each of a line's thousands of findings would hold a copy of it
            kept = Span(max(first, offset - _SURROUNDINGS), min(last, offset + _SURROUNDINGS))
        return Location(file.path, line, offset - first + 1, length, file.text[slice(*kept)], kept.start - first)

    def origin(self, span: Span) -> tuple[Source, Span] | None:
        """The file and range that hold exactly this span's text, or None if it stands nowhere in one piece."""
        file, start = self._trace(span.start)
        end = start + span.end - span.start
        return (file, Span(start, end)) if file.text[start:end] == self.text[span.start : span.end] else None

    def origins(self, span: Span) -> list[tuple[str, Span]]:
        """The paths and ranges of all that the span holds of files' own text."""
        return [
            (file.path, Span(offset, offset + len(text)))
            for text, file, offset in _from_files(self.piece(*span))
            if text and file.text.startswith(text, offset)
        ]

    def typed(self, span: Span) -> tuple[Piece, ...]:
        """The span's text as pieces of files. Where these are equal, so are the text and all positions in it."""
        return tuple(piece for piece in _from_files(self.piece(*span)) if piece.text)

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.text.split("\n")[:-1])]

    @cached_property
    def _piece_starts(self) -> list[int]:
        return [0, *accumulate(len(piece.text) for piece in self._pieces[:-1])]

    def _trace(self, offset: int) -> tuple[Source, int]:
        if not self._pieces:
            return self, offset
        index = max(0, bisect_right(self._piece_starts, offset) - 1)
        piece = self._pieces[index]
        return piece.source, piece.offset + offset - self._piece_starts[index]


class Placed(Source):
    """A text that stands in no file, such as a resolver's formula. Its errors are all reported at one place."""

    def __init__(self, text: str, location: Location) -> None:
        super().__init__(location.path, text)
        self._location = location

    def locate(self, where: Span | int) -> Location:
        return self._location


def _from_files(piece: Piece) -> Iterable[Piece]:
    """Split a piece of a joined text into pieces of files, so that tracing takes one step however texts nest."""
    text, source, offset = piece
    if not source._pieces:
        yield piece
    elif not text or not source.text.startswith(text, offset):
        yield Piece(text, *source._trace(offset))
    else:
        starts, end = source._piece_starts, offset + len(text)
        cuts = [offset, *starts[bisect_right(starts, offset) : bisect_right(starts, end - 1)], end]
        for index in range(len(cuts) - 1):
            yield Piece(source.text[cuts[index] : cuts[index + 1]], *source._trace(cuts[index]))
