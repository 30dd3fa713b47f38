"""Comparing two sequences: of blocks, of lines, of words."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import partial
from typing import NamedTuple

_matcher = partial(SequenceMatcher, None, autojunk=False)
"""difflib would ignore frequent entries, such as the numbers in a table."""
_THOROUGH_PAIRS = 90_000
"""difflib is quadratic at best. Longer stretches are first cut at the entries that occur once on each side."""
_CUTTING_ROUNDS = 4
_KEPT_SHARE = 0.4


class Change(NamedTuple):
    """These entries of the old sequence became those of the new one."""

    old: range
    new: range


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


def longest_run(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[tuple[int, int]]:
    """The old and new indexes in the longest stretch that both have."""
    at_old, at_new, size = _matcher(old, new).find_longest_match()
    return [(at_old + step, at_new + step) for step in range(size)]


def overlap(one: Counter[str], other: Counter[str]) -> float:
    """The share of entries that both have, in whatever order."""
    return 2 * (one & other).total() / (one.total() + other.total() or 1)


def is_rewritten(changed: int, words: int) -> bool:
    """Whether so few words stay that marks on the others tell nothing. Both counts are of both sides together."""
    return changed > (1 - _KEPT_SHARE) * words


def _differences(old: Sequence[Hashable], new: Sequence[Hashable], a: range, b: range, rounds: int) -> Iterator[Change]:
    while a and b and old[a[0]] == new[b[0]]:
        a, b = a[1:], b[1:]
    while a and b and old[a[-1]] == new[b[-1]]:
        a, b = a[:-1], b[:-1]
    if a and b and len(a) * len(b) <= _THOROUGH_PAIRS:
        matcher = _matcher(old[a.start : a.stop], new[b.start : b.stop])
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
