"""Two versions of a table as one, cut down to what changed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import starmap
from typing import NamedTuple

from regelwerk.document.differences import differences
from regelwerk.presentation.errata.pairing import Pairing
from regelwerk.presentation.errata.pieces import Piece, Row, words_in

_NARROW = 4
"""Up to so many columns are shown even if they did not change."""


class Cell(NamedTuple):
    """None where a version lacks the row or column."""

    old: str | None
    new: str | None

    @property
    def differs(self) -> bool:
        return (self.old or "") != (self.new or "")


class Merged(NamedTuple):
    head: list[Cell]
    rows: list[list[Cell]]

    @property
    def differs(self) -> bool:
        return any(cell.differs for row in (self.head, *self.rows) for cell in row)


def merged(old: Piece, new: Piece) -> Merged:
    """The order of rows and columns does not count."""
    columns = _paired_columns(old, new)
    shared = [(was, now) for was, now in columns if was is not None and now is not None]
    olds = [tuple(row[was] for was, __ in shared) for row in old.rows]
    news = [tuple(row[now] for __, now in shared) for row in new.rows]

    def cells(was: Row | None, now: Row | None) -> list[Cell]:
        return [Cell(_at(was, old_column), _at(now, new_column)) for old_column, new_column in columns]

    pairs = ((_at_row(old.rows, was), _at_row(new.rows, now)) for was, now in _paired_rows(olds, news))
    head, rows = (
        cells(old.head, new.head),
        [row for row in starmap(cells, pairs) if any(cell.differs for cell in row)],
    )
    is_counted = not any(letter.isalpha() for row in new.rows for letter in row[0])  # then its name comes second
    shown = [
        at
        for at in range(len(columns))
        if at <= is_counted or len(columns) <= _NARROW or any(row[at].differs for row in (head, *rows))
    ]
    return Merged([head[at] for at in shown], [[row[at] for at in shown] for row in rows])


def _paired_columns(old: Piece, new: Piece) -> list[tuple[int | None, int | None]]:
    pairing = Pairing(range(len(old.head)), range(len(new.head)))
    pairing.by_key(old.head.__getitem__, new.head.__getitem__)
    pairing.by_likeness(
        0.5, lambda at: Counter(row[at] for row in old.rows), lambda at: Counter(row[at] for row in new.rows)
    )
    return _listed(pairing, len(new.head))


def _paired_rows(olds: Sequence[Row], news: Sequence[Row]) -> list[tuple[int | None, int | None]]:
    """By their first cells. Where those only count the rows, by what follows, since the count may have shifted."""
    pairing = Pairing(range(len(olds)), range(len(news)))
    pairing.by_key(olds.__getitem__, news.__getitem__)
    if all(row and not any(map(str.isalpha, row[0])) for row in (*olds, *news)):
        pairing.by_key(lambda at: _named_rest(olds[at]), lambda at: _named_rest(news[at]))
    repeated = {
        label for rows in (olds, news) for label, count in Counter(row[:1] for row in rows).items() if count > 1
    }
    pairing.by_key(lambda at: None if olds[at][:1] in repeated else olds[at][:1], lambda at: news[at][:1])
    pairing.by_likeness(0.6, lambda at: _words(olds[at]), lambda at: _words(news[at]))
    pairing.by_key(lambda at: olds[at][:1], lambda at: news[at][:1])
    if len(olds) == len(news) == 1 and pairing.olds:  # the values of one thing, below their names
        pairing.pair(0, 0)
    for change in differences(olds, news):
        for was, now in zip(change.old, change.new, strict=False):
            is_free = was in pairing.olds and now in pairing.news and len(change.old) == len(change.new)
            if is_free and not any(map(str.isalpha, "".join(olds[was][:1] + news[now][:1]))):
                pairing.pair(was, now)
    return _listed(pairing, len(news))


def _words(row: Row) -> Counter[str]:
    """Rows that agree only in their numbers are different things."""
    words = words_in(" ".join(row))
    return Counter({word: count if word.isdigit() else 4 * count for word, count in words.items()})


def _named_rest(row: Row) -> Row | None:
    return row[1:] if any(map(str.isalpha, "".join(row[1:]))) else None


def _listed(pairing: Pairing[int], count: int) -> list[tuple[int | None, int | None]]:
    return [*((pairing.was.get(now), now) for now in range(count)), *((was, None) for was in pairing.olds)]


def _at(row: Row | None, column: int | None) -> str | None:
    return None if row is None or column is None else row[column]


def _at_row(rows: Sequence[Row], at: int | None) -> Row | None:
    return None if at is None else rows[at]
