"""The columns of keys in a page's tables, each in one piece however the table was cut up to fit the page."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, pairwise, repeat, zip_longest
from typing import NamedTuple

from regelwerk.checks.proofreading.dice import DIE
from regelwerk.checks.proofreading.row_keys import Key, read_key
from regelwerk.checks.proofreading.shown import DASHES, Shown, ShownTable
from regelwerk.document import tree
from regelwerk.document.grid import EMPTY_CELL, Covered, grid_of
from regelwerk.document.source import Span

LEVEL = r"(?i)(?:level|lvl|stufe|grad|rang|rank|tier|kreis|circle)\b|^(?:lv|st)\.?$"
_BLANKS = f"{DASHES} \u00a0\n"
_OPEN_PIECES = 12


class Entry(NamedTuple):
    text: str
    key: Key | None
    cell: tree.Cell
    row: tree.Row

    @property
    def span(self) -> Span:
        return self.cell.span if self.cell.span.end else self.row.span


@dataclass
class Column:
    table: ShownTable
    place: int
    """Counted from the left; 0 also for keys that run along a row."""
    header: Entry | None
    entries: list[Entry] = field(default_factory=list)
    """Those without a key are words between or below the numbers."""
    starts: list[float] = field(default_factory=list)
    """The first number of each key."""
    is_interleaved: bool = False
    """Set side by side, and read across: 1 and 2, below them 3 and 4."""

    @property
    def title(self) -> str:
        return self.header.text if self.header else ""


def key_columns(shown: Shown) -> list[Column]:
    columns: list[Column] = []
    nearby: list[Column] = []
    for table in shown.tables:
        touched = []
        for piece in _pieces(table):
            if whole := next((one for one in reversed(nearby[-_OPEN_PIECES:]) if _goes_on(one, piece)), None):
                whole.is_interleaved |= piece.starts[0] < whole.starts[-1] - 1 and whole.table is table
                whole.entries += piece.entries
                whole.starts += piece.starts
            else:
                columns.append(whole := piece)
                nearby.append(piece)
            touched.append(whole)
        rolled = [one for one in nearby[-_OPEN_PIECES:] if has_die(one.title)]
        nearby = [*{id(one): one for one in (*rolled, *touched)}.values()]
    return [column for column in columns if len(column.starts) > 1]


def has_die(text: str) -> bool:
    return bool(_die_of(text))


def _pieces(table: ShownTable) -> Iterator[Column]:
    rows = table.node.children
    texts, cells = _laid_out(table)
    across = _rows_of_keys(texts)
    for at in across:
        yield from _split(table, 0, _entries(texts[at], cells[at], repeat(rows[at])))
    for place, line in enumerate(zip_longest(*texts, fillvalue="")):
        if not (across and place) and any(map(read_key, line)) and (not place or _may_be_keys(line, texts[0])):
            in_line = (row[place] if place < len(row) else EMPTY_CELL for row in cells)
            yield from _split(table, place, _entries(line, in_line, rows))


def _may_be_keys(line: Sequence[str], header: Sequence[str]) -> bool:
    """Not so a column of single values with a header of its own, as most are."""
    title = line[0]
    if not title.strip(_BLANKS) or header.count(title) > 1 or read_key(title) or re.search(LEVEL, title):
        return True
    keys = [*map(read_key, line)]
    return has_die(title) or keys.count(None) > 1 or any(key.ranges[0][0] != key.ranges[0][1] for key in keys if key)


def _laid_out(table: ShownTable) -> tuple[Sequence[Sequence[str]], Sequence[Sequence[tree.Cell]]]:
    """The texts and the cells, by row and column. A place that another cell covers is empty."""
    cells = [row.children for row in table.node.children]
    if all(cell.colspan == cell.rowspan == 1 for row in cells for cell in row):
        return table.texts, cells
    texts = dict(zip(map(id, chain(*cells)), chain(*table.texts), strict=True))
    grid = [[EMPTY_CELL if isinstance(one, Covered) else one for one in row] for row in grid_of(table.node)]
    return [[texts.get(id(cell), "") for cell in row] for row in grid], grid


def _entries(texts: Iterable[str], cells: Iterable[tree.Cell], rows: Iterable[tree.Row]) -> list[Entry]:
    return [
        Entry(text, read_key(text) if cell.colspan == 1 else None, cell, row)
        for text, cell, row in zip(texts, cells, rows, strict=False)
        if text.strip(_BLANKS)
    ]


def _rows_of_keys(rows: Sequence[Sequence[str]]) -> list[int]:
    """Those of a table that lies on its side: `W6 | 1 | 2–5 | 6`, with the results below. A title may stand above."""
    for first, *others in filter(None, rows[:2]):
        keys = [read_key(text) for text in others if text.strip(_BLANKS)]
        if len(keys) > 1 and all(keys) and not read_key(first) and (has_die(first) or re.search(LEVEL, first)):
            labels = [row[0] for row in rows if row and row[0] != first]
            if not any(read_key(label) or has_die(label) for label in labels):
                return [at for at, row in enumerate(rows) if row and row[0] == first]
        if any(keys):
            break
    return []


def _split(table: ShownTable, place: int, entries: Sequence[Entry]) -> Iterator[Column]:
    """A new piece begins below each header, and where the numbers start over."""
    piece = Column(table, place, None)
    for entry, following in zip_longest(entries, entries[1:]):
        if entry.key:
            low = entry.key.ranges[0][0]
            if (
                piece.starts
                and low < piece.starts[-1]
                and _starts_over(entry.key, following and following.key, piece.starts)
            ):
                yield piece
                above = piece.entries[-1]
                piece = Column(table, place, above if not above.key and has_die(above.text) else piece.header)
            piece.entries.append(entry)
            piece.starts.append(low)
        elif not piece.starts:
            if has_die(entry.text) or not has_die(piece.title):
                piece.header, piece.entries = entry, []
            elif entry.cell.colspan == 1 and not _is_set_off(entry.cell):
                piece.entries.append(entry)
        elif entry.text == piece.title or (has_die(entry.text) and _is_set_off(entry.cell)):
            yield piece
            piece = Column(table, place, entry)
        elif entry.cell.colspan == 1:
            piece.entries.append(entry)
    if piece.starts:
        yield piece


def _is_set_off(cell: tree.Cell) -> bool:
    """As a header in the middle of a table is."""
    only = cell.children[0] if len(cell.children) == 1 else None
    return cell.header or cell.colspan > 1 or (type(only) is tree.Styled and only.style == "strong")


def _starts_over(key: Key, following: Key | None, starts: Sequence[float]) -> bool:
    """One mistyped key is followed by the next in order; a new table goes on from its own start."""
    low, high = key.ranges[0]
    if not following or starts[-1] <= starts[0] or low > max(starts[0], 1):
        return False
    after = following.ranges[0][0]
    return low <= after <= starts[-1] or (after == high + 1 and high > starts[-1])


def _goes_on(whole: Column, piece: Column) -> bool:
    """In one table a slip at the seam is forgiven. Two tables are one only where the second takes up the first."""
    is_same = piece.title.casefold() == whole.title.casefold()
    die = _die_of(whole.title)
    if not is_same and piece.title and not (die and die == _die_of(piece.title)):
        return False
    own, new = whole.starts, piece.starts
    last = next(entry.key.ranges[-1][1] for entry in reversed(whole.entries) if entry.key)
    if new[0] <= max(own[0], 1) or last == 0 < own[0]:
        return False
    if piece.table is not whole.table:
        return piece.place <= whole.place and (new[0] == last + 1 or bool(die and piece.title and new[0] > last))
    first_end = next(entry.key.ranges[-1][1] for entry in whole.entries if entry.key)
    is_across = len(own) > 1 and first_end < new[0] < own[1] and piece.place != whole.place
    if piece.title:
        return is_across or (new[0] >= last - 1 and (len(new) > 1 or new[0] > last))
    if whole.header and piece.entries[0].row is whole.header.row:  # its header is a number
        return False
    rises = all(before <= after or not after for before, after in pairwise(new))
    return piece.place != whole.place + 1 and rises and (is_across or abs(new[0] - last - 1) <= 1)


@lru_cache(maxsize=1024)
def _die_of(title: str) -> str:
    die = re.search(rf"(?<![^\W_]){DIE}", title)
    return re.sub("^1(?=d)", "", die[0].lower().replace("w", "d")) if die else ""
