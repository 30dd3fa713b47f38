"""Short brackets with a number or dice in them, and the tally by which the book shows what they mean."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from regelwerk.checks.proofreading.shown import Shown

_REACH = 56


class Bracket(NamedTuple):
    before: str
    """The end of the line in front of it, without the blank."""
    inside: str
    start: int
    """That of `before`."""
    end: int


def brackets_in(shown: Shown) -> list[Bracket]:
    found = []
    for bracket in re.finditer(r"[(\[]([^()\[\]\n]{1,48})[)\]]", shown.text):
        if re.search("[0-9]", bracket[1]) and (before := shown.before(bracket.start(), _REACH)).strip():
            found.append(Bracket(before.rstrip(), bracket[1].strip(), bracket.start() - len(before), bracket.end()))
    return found


def label_of(shown: Shown, bracket: Bracket, at: int) -> str:
    """The word in front of that place in `before`, or else the header of its column."""
    word = re.search(r"(?<![^\W\d_])([^\W\d_]+)[.:=\s]*$", bracket.before[:at])
    return (word[1] if word else shown.column_at(bracket.start)[:20]).lower()


class Tally:
    """How often a reading holds and fails, in each of several groups of places."""

    def __init__(self) -> None:
        self.right: Counter[Hashable] = Counter()
        self.wrong: Counter[Hashable] = Counter()

    def add(self, groups: Iterable[Hashable], holds: bool, count: int = 1) -> None:
        counter = self.right if holds else self.wrong
        for group in groups:
            counter[group] += count

    def means_something_else(self, group: Hashable) -> bool:
        return self.wrong[group] > max(2, self.right[group])
