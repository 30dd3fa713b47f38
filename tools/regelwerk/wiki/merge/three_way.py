"""Pairing edited texts, and merging the changes of two sides."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

from regelwerk.document.differences import Change, differences, overlap

T = TypeVar("T")
_PAIRED_BLOCKS = 40
_LIKENESS = 0.4


class Meeting(NamedTuple):
    """A stretch that one side or both have changed, and where it stands in all three sequences."""

    base: range
    ours: range
    theirs: range


def part(entries: Sequence[T], stretch: range) -> list[T]:
    return list(entries[stretch.start : stretch.stop])


def edits(old: Sequence[str], new: Sequence[str]) -> list[Change]:
    """The differences between two lists of texts, with each text that was merely edited as a change of its own."""
    return [piece for change in differences(old, new) for piece in _paired(old, new, change)]


def meetings(base: Sequence[str], ours: Sequence[str], theirs: Sequence[str]) -> Iterator[Meeting]:
    """Changes meet if they touch the same entries or add at the same place. Neighbours do not."""
    changes = [(change, side) for side, other in enumerate((ours, theirs)) for change in edits(base, other)]
    changes.sort(key=lambda entry: (entry[0].old.start, entry[0].old.stop))
    shifts, index = [0, 0], 0
    while index < len(changes):
        (start, stop), before = (changes[index][0].old.start, changes[index][0].old.stop), tuple(shifts)
        while index < len(changes) and ((old := changes[index][0].old).start < stop or old.stop == start):
            change, side = changes[index]
            shifts[side] += len(change.new) - len(old)
            stop, index = max(stop, old.stop), index + 1
        yield Meeting(range(start, stop), *(range(start + before[side], stop + shifts[side]) for side in (0, 1)))


def merged(base: Sequence[str], ours: Sequence[str], theirs: Sequence[str]) -> list[str] | None:
    """Both sides' changes together, or None if they collide."""
    result: list[str] = []
    done = 0
    for meeting in meetings(base, ours, theirs):
        was, mine, other = part(base, meeting.base), part(ours, meeting.ours), part(theirs, meeting.theirs)
        if was != mine != other != was:
            return None
        result += [*ours[done : meeting.ours.start], *(other if mine == was else mine)]
        done = meeting.ours.stop
    return [*result, *ours[done:]]


def _paired(old: Sequence[str], new: Sequence[str], change: Change) -> Iterator[Change]:
    a, b = change
    if max(len(a), len(b)) > _PAIRED_BLOCKS and len(a) == len(b):
        yield from (Change(a[n : n + 1], b[n : n + 1]) for n in range(len(a)))
    elif a and b and 1 < max(len(a), len(b)) <= _PAIRED_BLOCKS:
        old_words, new_words = {i: _words(old[i]) for i in a}, {k: _words(new[k]) for k in b}
        yield from _by_likeness({(i, k): overlap(old_words[i], new_words[k]) for i in a for k in b}, a, b)
    else:
        yield change


def _by_likeness(likeness: dict[tuple[int, int], float], a: range, b: range) -> Iterator[Change]:
    best = max(((i, k) for i in a for k in b), key=likeness.__getitem__, default=None)
    if best and likeness[best] >= _LIKENESS:
        i, k = best
        yield from _by_likeness(likeness, range(a.start, i), range(b.start, k))
        yield Change(range(i, i + 1), range(k, k + 1))
        yield from _by_likeness(likeness, range(i + 1, a.stop), range(k + 1, b.stop))
    elif a or b:
        yield Change(a, b)


def is_edit(old: str, new: str) -> bool:
    return overlap(_words(old), _words(new)) >= _LIKENESS


def _words(text: str) -> Counter[str]:
    return Counter(re.findall(r"\w+", text))
