"""Finding a table's row by its keys, and the values for which there are two rows or none."""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from regelwerk.book.tables.keys import Cut, Domain, End, Interval, Key
from regelwerk.expression.limits import Mistake
from regelwerk.messages import _

MAX_KEY_COMBINATIONS = 500_000

RowKeys = Sequence[Sequence[Key]]
"""For each key column, the keys in a row's cell."""


@dataclass(frozen=True, slots=True)
class Overlap:
    first: int
    second: int
    at: tuple[Key, ...]


@dataclass(slots=True)
class _Branch:
    """The rows that agree in the key columns so far, told apart by the next one. A number is a row's index."""

    words: dict[str, _Branch | int] = field(default_factory=dict)
    intervals: list[Interval] = field(default_factory=list)
    below: list[_Branch | int] = field(default_factory=list)

    def find(self, key: str | End) -> _Branch | int | None:
        if isinstance(key, str):
            return self.words.get(key)
        place = bisect_right(self.intervals, (key, 0), key=lambda interval: interval.start) - 1
        return self.below[place] if place >= 0 and self.intervals[place].holds(key) else None


class KeyIndex:
    def __init__(self, rows: Sequence[RowKeys], columns: int) -> None:
        self._rows, self._columns, self._work = rows, columns, 0
        self._overlaps: dict[int, Overlap] = {}
        self._root = self._branch(range(len(rows)), ())

    @property
    def overlaps(self) -> list[Overlap]:
        """At most one for each row."""
        return [self._overlaps[row] for row in sorted(self._overlaps)]

    def find(self, keys: Sequence[str | End]) -> int | None:
        found: _Branch | int | None = self._root
        for key in keys:
            found = found.find(key) if isinstance(found, _Branch) else None
        return found if isinstance(found, int) else None

    def has(self, key: str | End) -> bool:
        return self._root.find(key) is not None

    def gaps(self, domains: Sequence[Domain | None]) -> Iterator[tuple[tuple[Key, ...], list[Key]]]:
        """The missing values of one column, after the keys that lead to them."""
        pending: list[tuple[_Branch, tuple[Key, ...]]] = [(self._root, ())]
        for branch, path in pending:
            domain = domains[len(path)]
            if domain and (missing := self._missing(branch, domain)):
                yield path, missing
            keys: list[Key] = [*branch.words, *branch.intervals]
            for key, below in zip(keys, [*branch.words.values(), *branch.below], strict=True):
                is_needed = not domain or isinstance(key, str) or any(domain.within(key))
                if isinstance(below, _Branch) and is_needed:
                    pending.append((below, (*path, key)))

    def _missing(self, branch: _Branch, domain: Domain) -> list[Key]:
        self._spend(len(domain.words) + len(domain.runs))
        missing: list[Key] = [word for key, word in domain.words.items() if key not in branch.words]
        covered: Cut = (-math.inf, 0)
        for interval in (*branch.intervals, Interval((math.inf, 1), (math.inf, 1))):
            if covered < interval.start:
                missing.extend(domain.within(Interval(covered, interval.start)))
            covered = max(covered, interval.stop)
        return missing

    def _spend(self, work: int) -> None:
        self._work += work
        if self._work > MAX_KEY_COMBINATIONS:
            message = _("The keys of this table make more than {limit:,} combinations.", limit=MAX_KEY_COMBINATIONS)
            raise Mistake("limit-table-size", message, _("Split it into several tables."))

    def _branch(self, rows: Sequence[int], path: tuple[Key, ...]) -> _Branch:
        self._spend(len(rows))
        words: defaultdict[str, list[int]] = defaultdict(list)
        intervals: list[tuple[Interval, int]] = []
        for row in rows:
            for key in self._rows[row][len(path)]:
                if isinstance(key, str):
                    words[key].append(row)
                else:
                    intervals.append((key, row))
        if len(path) == self._columns - 1:
            return self._last_branch(words, intervals, path)
        branch = _Branch({word: self._branch(found, (*path, word)) for word, found in words.items()})
        for piece, found in self._pieces(intervals):
            branch.intervals.append(piece)
            branch.below.append(self._branch(found, (*path, piece)))
        return branch

    def _pieces(self, intervals: list[tuple[Interval, int]]) -> list[tuple[Interval, list[int]]]:
        """Ranges may overlap where a later column tells the rows apart, so cut them where any begins or ends."""
        cuts = sorted({cut for interval, _ in intervals for cut in (interval.start, interval.stop)})
        pieces: list[tuple[Interval, list[int]]] = [(Interval(*ends), []) for ends in pairwise(cuts)]
        for interval, row in intervals:
            covered = pieces[bisect_left(cuts, interval.start) : bisect_left(cuts, interval.stop)]
            self._spend(4 * len(covered))
            for __, rows in covered:
                rows.append(row)
        return [piece for piece in pieces if piece[1]]

    def _last_branch(
        self, words: dict[str, list[int]], intervals: list[tuple[Interval, int]], path: tuple[Key, ...]
    ) -> _Branch:
        branch = _Branch({word: rows[0] for word, rows in words.items()})
        for word, (first, *others) in words.items():
            for row in others:
                self._note(first, row, (*path, word))
        furthest: tuple[Interval, int] | None = None
        for interval, row in sorted(intervals, key=lambda pair: pair[0].start):
            if furthest and interval.start < furthest[0].stop:
                self._note(furthest[1], row, (*path, Interval(interval.start, min(interval.stop, furthest[0].stop))))
            if not furthest or interval.stop > furthest[0].stop:
                furthest = interval, row
                branch.intervals.append(interval)
                branch.below.append(row)
        return branch

    def _note(self, one: int, other: int, at: tuple[Key, ...]) -> None:
        if one != other:
            self._overlaps.setdefault(max(one, other), Overlap(min(one, other), max(one, other), at))
