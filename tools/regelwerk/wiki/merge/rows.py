"""Carrying the edits of a table back into its `rows:`, or into its CSV or YAML file.

Edited cells are retyped in place, and a new row is typed like its neighbours. The result is read again, and stands
only if it gives the wiki's table.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, zip_longest

from regelwerk.blocks.shown import TypedRows
from regelwerk.book.files.changes import Edit
from regelwerk.book.tables.grid import Grid, Written
from regelwerk.document import tree
from regelwerk.document.source import Source, Span
from regelwerk.document.walk import plain_text
from regelwerk.markdown.inline_writer import write_inlines
from regelwerk.wiki.merge.data_spelling import in_csv, in_yaml
from regelwerk.wiki.merge.splices import spliced
from regelwerk.wiki.merge.three_way import edits

_Replacement = tuple[Span, str]


class _NoPlace(Exception):
    """The edit has no place in the data."""


def row_edits(origin: TypedRows, old: tree.Table, new: tree.Table) -> list[Edit] | None:
    """None if a column was added or removed, or a cell holds more than plain text."""
    file, grid = origin.file, _filled(origin.read(origin.file))
    try:
        if not (grid and _is_grid(new, len(grid[0]))) or len(grid) != len(old.children):
            return None
        replacements, wanted = _Rows(file, grid).changed(old.children, new.children)
    except _NoPlace:
        return None
    if any(one.end > other.start for (one, _), (other, _) in pairwise(replacements)):
        return None
    result = Source(file.path, spliced(file.text, Span(0, len(file.text)), replacements))
    found = [_padded([cell.text for cell in row], len(grid[0])) for row in _filled(origin.read(result))]
    return [Edit(file, span, text) for span, text in replacements] if found == wanted else None


@dataclass
class _Rows:
    file: Source
    grid: Grid

    def changed(self, old: Sequence[tree.Row], new: Sequence[tree.Row]) -> tuple[list[_Replacement], list[list[str]]]:
        """The replacements in the file, in order, and the texts that its grid should then have."""
        texts = [_padded([cell.text for cell in row], len(self.grid[0])) for row in self.grid]
        wanted = [_texts(texts[0], old[0], new[0])]
        replacements = list(self._header(texts[0], wanted[0]))
        old_keys, new_keys = ([_key(row) for row in rows[1:]] for rows in (old, new))
        known, staying, done = {key: at for at, key in enumerate(old_keys, 1)}, set(new_keys), 1
        for removed, added in edits(old_keys, new_keys):
            wanted += texts[done : removed.start + 1]
            done, fresh = removed.stop + 1, []
            for i, k in zip_longest(removed, added):
                lines = None
                if k is not None and (moved := known.get(new_keys[k])):
                    wanted.append(texts[moved])
                    lines = self.file.text[slice(*self._lines(moved))]
                elif k is not None and i is not None and old_keys[i] not in staying:
                    wanted.append(_texts(texts[i + 1], old[i + 1], new[k + 1]))
                    replacements += self._edited(i + 1, texts[i + 1], wanted[-1])
                    continue
                elif k is not None:
                    wanted.append(_padded([_plain(cell) for cell in new[k + 1].children], len(self.grid[0])))
                    lines = self._typed(wanted[-1])
                if i is not None:
                    replacements.append((self._lines(i + 1), lines) if lines else self._removal(i + 1))
                elif lines:
                    fresh.append(lines)
            replacements += [self._insertion(removed.stop, "\n".join(fresh))] if fresh else []
        return sorted(replacements), wanted + texts[done:]

    def _header(self, old: list[str], new: list[str]) -> Iterator[_Replacement]:
        """Where rows are mappings, each of them repeats the header."""
        for column in (column for column in range(len(old)) if old[column] != new[column]):
            spans = {_origin(self.grid[0][column])[1]}
            key = re.compile(rf"""(?<![^\s{{,])((["']?){re.escape(old[column])}\2) *: *\Z""")
            for row in self.grid[1:] if not _is_csv(self.file) else ():
                start = _origin(row[column])[1].start if column < len(row) and _is_typed(row[column]) else 0
                if found := key.search(self.file.text, max(0, start - len(old[column]) - 80), start):
                    spans.add(Span(*found.span(1)))
            yield from (self._spelt(span, new[column]) for span in spans)

    def _edited(self, number: int, old: list[str], new: list[str]) -> list[_Replacement]:
        """A row that left out the edited cell is typed anew, unless that would cost a comment."""
        row, columns = self.grid[number], [column for column in range(len(old)) if old[column] != new[column]]
        if all(column < len(row) and _is_typed(row[column]) for column in columns):
            return [self._spelt(_origin(row[column])[1], new[column]) for column in columns]
        if not _is_csv(self.file) and "#" in self.file.text[slice(*self._lines(number))]:
            raise _NoPlace
        return [(self._lines(number), self._typed(new))]

    def _typed(self, texts: list[str]) -> str:
        spans = [_origin(cell)[1] for cell in self.grid[self._model]]
        lines, last = self._lines(self._model), max(spans).end
        if not _is_csv(self.file):
            lines = Span(lines.start, last + len(self.file.text[last : lines.end].partition(" #")[0].rstrip()))
        return spliced(self.file.text, lines, sorted(map(self._spelt, spans, texts)))

    @cached_property
    def _model(self) -> int:
        """The last row that has all cells."""
        numbers = reversed(range(len(self.grid)))
        return next(n for n in numbers if sum(map(_is_typed, self.grid[n])) == len(self.grid[0]) or n == 0)

    def _insertion(self, after: int, lines: str) -> _Replacement:
        at = self._lines(after).end + 1 if after else self._lines(1).start
        end = len(self.file.text)
        return (Span(at, at), lines + "\n") if at <= end else (Span(end, end), "\n" + lines)

    def _removal(self, number: int) -> _Replacement:
        start, end = self._lines(number)
        return Span(start, min(end + 1, len(self.file.text))), ""

    def _lines(self, number: int) -> Span:
        spans, text = [_origin(cell)[1] for cell in self.grid[number] if _is_typed(cell)], self.file.text
        end = text.find("\n", max(spans).end - 1)
        return Span(text.rfind("\n", 0, min(spans).start) + 1, end if end >= 0 else len(text))

    def _spelt(self, span: Span, text: str) -> _Replacement:
        return span, (in_csv if _is_csv(self.file) else in_yaml)(text, self.file.text, span)


def _filled(grid: Grid) -> Grid:
    """The header, and the rows that are not empty."""
    return grid[:1] + [row for row in grid[1:] if any(cell.text for cell in row)]


def _is_csv(file: Source) -> bool:
    return file.path.lower().endswith((".csv", ".tsv"))


def _is_grid(table: tree.Table, width: int) -> bool:
    """One header above at least one row, and no cell that spans others."""
    cells = ((number, cell) for number, row in enumerate(table.children) for cell in row.children)
    is_plain = all(cell.header == (number == 0) and cell.colspan == cell.rowspan == 1 for number, cell in cells)
    widths = [len(row.children) for row in table.children]
    return is_plain and len(widths) > 1 and widths[0] == max(widths) == width


def _key(row: tree.Row) -> str:
    """Blanks that only pad a cell also align it in the wiki, so alignment does not count."""
    return "\t".join(write_inlines(cell.children, one_line=True) for cell in row.children)


def _texts(typed: list[str], old: tree.Row, new: tree.Row) -> list[str]:
    """A cell that was not edited stays as it is typed, however the wiki shows it."""
    cells = zip(typed, old.children, [*new.children, *[tree.Cell(())] * len(typed)], strict=False)
    return [text if one.children == other.children else _plain(other) for text, one, other in cells]


def _plain(cell: tree.Cell) -> str:
    """Such cells hold plain text, which may be bold as a whole."""
    match cell.children:
        case [tree.Styled("strong", children)] if all(isinstance(node, tree.Text) for node in children):
            return f"**{plain_text(children)}**"
        case children if all(isinstance(node, tree.Text) for node in children):
            return " ".join(plain_text(children).split())
    raise _NoPlace


def _padded(texts: list[str], width: int) -> list[str]:
    return texts + [""] * (width - len(texts))


def _is_typed(written: Written) -> bool:
    """A cell that its row leaves out has the place of the whole row."""
    return bool(written.text) or not written.source.text[slice(*written.span)].strip("\"' ")


def _origin(written: Written) -> tuple[Source, Span]:
    if not (origin := written.source.origin(written.span)):
        raise _NoPlace
    return origin
