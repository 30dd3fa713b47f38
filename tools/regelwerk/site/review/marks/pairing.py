"""Which block, row or cell of the standing page has become which of the preview."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from regelwerk.document.differences import differences, overlap
from regelwerk.site.review.marks.elements import HEADINGS, Element

Pair = tuple[Element | None, Element | None]

_ALIKE = 0.45
"""With a smaller share of words in common, a block is easier to read whole, below the one that it replaces."""
_NEARBY = 30
_JUDGED_BY_WORDS = ("p", "li", "table", "tr")
"""Any other is paired if each side has just one of its kind."""


def paired(old: Element, new: Element) -> Iterator[Pair]:
    """Their blocks in reading order. What is not compared comes as a pair of itself."""
    olds, news = ([one for one in side.blocks if one.key] for side in (old, new))
    in_place = new.name == "tr" or (new.name == "thead" and len(olds) == len(news)) or _has_tall_cells(new)
    pairs = zip(olds, news, strict=True) if in_place and len(olds) == len(news) else _aligned(olds, news)
    waiting = iter(new.blocks)
    for pair in pairs:
        while pair[1] and (following := next(waiting)) is not pair[1]:
            yield following, following
        yield pair
    yield from ((one, one) for one in waiting)


def even_out(old: Element, new: Element) -> None:
    """Give two tables the same columns, by empty cells where one of them lacks a column."""
    sides = [_cells(one) for one in (old, new)]
    if any(len({*map(len, rows)}) != 1 or any("span=" in cell.start for row in rows for cell in row) for rows in sides):
        return
    heads = [rows[0] for rows in sides]
    if len(heads[0]) == len(heads[1]) and any(cell.name != "th" for head in heads for cell in head):
        return
    for change in reversed(differences(*([cell.key for cell in head] for head in heads))):
        for table, own in zip((old, new), change, strict=True):
            for row in table.below("tr") if len(own) < max(map(len, change)) else ():
                cells = [*row.below("td", "th")]
                name, missing = cells[-1].name, max(map(len, change)) - len(own)
                empty = [Element(name, f"<{name}>", row.origin, [], f"</{name}>") for _cell in range(missing)]
                row.children = [*cells[: own.stop], *empty, *cells[own.stop :]]
                vars(row).pop("blocks", None)


def _aligned(olds: Sequence[Element], news: Sequence[Element]) -> Iterator[Pair]:
    at_old = at_new = 0
    for change in differences([one.key for one in olds], [one.key for one in news]):
        yield from zip(olds[at_old : change.old.start], news[at_new : change.new.start], strict=True)
        at_old, at_new = change.old.stop, change.new.stop
        yield from _by_likeness(olds[change.old.start : at_old], news[change.new.start : at_new])
    yield from zip(olds[at_old:], news[at_new:], strict=True)


def _by_likeness(olds: Sequence[Element], news: Sequence[Element]) -> Iterator[Pair]:
    old_kinds, new_kinds = ([*map(_kind, side)] for side in (olds, news))
    single = {kind for kind, count in Counter(old_kinds + new_kinds).items() if count == 2}
    scored = []
    for at, (one, kind) in enumerate(zip(olds, old_kinds, strict=True)):
        middle = at * len(news) // len(olds)
        for to in range(max(0, middle - _NEARBY), min(len(news), middle + _NEARBY)):
            if kind == new_kinds[to] and (score := _likeness(one, news[to], kind in single)) >= _ALIKE:
                scored.append((-score, at, to))
    kept = [(-1, -1), (len(olds), len(news))]
    for _score, at, to in sorted(scored):
        index = bisect_left(kept, (at, -1))
        if at < kept[index][0] and kept[index - 1][1] < to < kept[index][1]:
            kept.insert(index, (at, to))
    for (last_old, last_new), (at, to) in pairwise(kept):
        yield from ((one, None) for one in olds[last_old + 1 : at])
        yield from ((None, one) for one in news[last_new + 1 : to])
        if at < len(olds):
            yield olds[at], news[to]


def _kind(element: Element) -> tuple[str, object]:
    if element.name == "tr":
        return "tr", len([*element.below("td", "th")])
    return "h" if element.name in HEADINGS else element.name, element.css


def _likeness(old: Element, new: Element, is_single: bool) -> float:
    if old.name == "table" and (_has_tall_cells(old) or _has_tall_cells(new)) and _shape(old) != _shape(new):
        return 0  # a removed row cannot stand inside a cell that spans several
    score = overlap(old.vocabulary, new.vocabulary)
    if old.name == "tr":
        labels = [next(row.below("td", "th"), row) for row in (old, new)]
        return score + (labels[0].key == labels[1].key and bool(labels[0].words))
    if old.name == "table":
        return score + ([cell.key for cell in _cells(old)[0]] == [cell.key for cell in _cells(new)[0]])
    return max(score, _ALIKE) if is_single and old.name not in _JUDGED_BY_WORDS else score


def _cells(table: Element) -> list[list[Element]]:
    return [[*row.below("td", "th")] for row in table.below("tr")] or [[]]


def _has_tall_cells(element: Element) -> bool:
    is_part = element.name in ("table", "thead", "tbody")
    return is_part and any("rowspan=" in cell.start for row in _cells(element) for cell in row)


def _shape(table: Element) -> list[list[tuple[str | None, ...]]]:
    return [[(cell.attributes.get("colspan"), cell.attributes.get("rowspan")) for cell in row] for row in _cells(table)]
