"""Comparing and merging sequences: of blocks, of lines, of words."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple, TypeVar

T = TypeVar("T")
_THOROUGH_PAIRS = 90_000
"""difflib is quadratic at best. Longer stretches are first cut at the entries that occur once on each side."""
_CUTTING_ROUNDS = 4
_PAIRED_BLOCKS = 40
_LIKENESS = 0.4


class Change(NamedTuple):
    """These entries of the old sequence became those of the new one."""

    old: range
    new: range


class Meeting(NamedTuple):
    """A stretch that one side or both have changed, and where it stands in all three sequences."""

    base: range
    ours: range
    theirs: range


def part(entries: Sequence[T], stretch: range) -> list[T]:
    return list(entries[stretch.start : stretch.stop])


def differences(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Change]:
    return list(_differences(old, new, range(len(old)), range(len(new)), _CUTTING_ROUNDS))


def matches(old: Sequence[Hashable], new: Sequence[Hashable]) -> dict[int, int]:
    """The new index of each entry that stayed."""
    found: dict[int, int] = {}
    at_old = at_new = 0
    for change in (*differences(old, new), Change(range(len(old), 0), range(len(new), 0))):
        found.update(zip(range(at_old, change.old.start), range(at_new, change.new.start), strict=True))
        at_old, at_new = change.old.stop, change.new.stop
    return found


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


def _differences(old: Sequence[Hashable], new: Sequence[Hashable], a: range, b: range, rounds: int) -> Iterator[Change]:
    while a and b and old[a[0]] == new[b[0]]:
        a, b = a[1:], b[1:]
    while a and b and old[a[-1]] == new[b[-1]]:
        a, b = a[:-1], b[:-1]
    if a and b and len(a) * len(b) <= _THOROUGH_PAIRS:
        matcher = SequenceMatcher(None, old[a.start : a.stop], new[b.start : b.stop], autojunk=False)
        yield from (Change(a[i:j], b[k:m]) for kind, i, j, k, m in matcher.get_opcodes() if kind != "equal")
    elif rounds and (anchors := _anchors(old, new, a, b)):
        at_old, at_new = a.start, b.start
        for i, k in (*anchors, (a.stop, b.stop)):
            yield from _differences(old, new, range(at_old, i), range(at_new, k), rounds - 1)
            at_old, at_new = i + 1, k + 1
    elif a or b:
        yield Change(a, b)


def _anchors(old: Sequence[Hashable], new: Sequence[Hashable], a: range, b: range) -> list[tuple[int, int]]:
    """The longest run, in order on both sides, of entries that each side has once."""
    in_old, in_new = Counter(old[i] for i in a), Counter(new[k] for k in b)
    position = {new[k]: k for k in b}
    tails: list[tuple[int, int]] = []
    before: dict[tuple[int, int], tuple[int, int]] = {}
    for pair in ((i, position[old[i]]) for i in a if in_old[old[i]] == in_new[old[i]] == 1):
        if length := bisect_left(tails, pair[1], key=lambda tail: tail[1]):
            before[pair] = tails[length - 1]
        tails[length : length + 1] = [pair]
    run = tails[-1:]
    while run and run[-1] in before:
        run.append(before[run[-1]])
    return run[::-1]


def _paired(old: Sequence[str], new: Sequence[str], change: Change) -> Iterator[Change]:
    a, b = change
    if max(len(a), len(b)) > _PAIRED_BLOCKS and len(a) == len(b):
        yield from (Change(a[n : n + 1], b[n : n + 1]) for n in range(len(a)))
    elif a and b and 1 < max(len(a), len(b)) <= _PAIRED_BLOCKS:
        old_words, new_words = {i: _words(old[i]) for i in a}, {k: _words(new[k]) for k in b}
        yield from _by_likeness({(i, k): _likeness(old_words[i], new_words[k]) for i in a for k in b}, a, b)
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
    return _likeness(_words(old), _words(new)) >= _LIKENESS


def _words(text: str) -> Counter[str]:
    return Counter(re.findall(r"\w+", text))


def _likeness(one: Counter[str], other: Counter[str]) -> float:
    return 2 * (one & other).total() / (one.total() + other.total() or 1)
