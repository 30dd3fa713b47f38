"""Telling which old page, section, sentence or row became which new one."""

from __future__ import annotations

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable
from typing import Generic, TypeVar

from regelwerk.document.differences import overlap

T = TypeVar("T", bound=Hashable)

_CLUES = 12
_CANDIDATES = 12
_COMMON = 60
"""Only those are compared that share some of their rarest words, so the time grows with the book and not its square."""


class Pairing(Generic[T]):
    """Each round pairs some of those that are left."""

    def __init__(self, olds: Iterable[T], news: Iterable[T]) -> None:
        self.olds, self.news = dict.fromkeys(olds), dict.fromkeys(news)
        self.was: dict[T, T] = {}
        """By the new one."""

    def pair(self, old: T, new: T) -> None:
        self.was[new] = old
        del self.olds[old], self.news[new]

    def by_key(self, of_old: Callable[[T], object], of_new: Callable[[T], object] | None = None) -> None:
        """Those with the same key, in their order. None is no key."""
        waiting: dict[object, deque[T]] = defaultdict(deque)
        for old in self.olds:
            waiting[of_old(old)].append(old)
        for new in [*self.news]:
            if (key := (of_new or of_old)(new)) is not None and waiting[key]:
                self.pair(waiting[key].popleft(), new)

    def by_likeness(
        self,
        least: float,
        of_old: Callable[[T], Counter[str]],
        of_new: Callable[[T], Counter[str]] | None = None,
        bonus: Callable[[T, T], float] = lambda old, new: 0,
    ) -> None:
        """The most alike first. `least` is the share of words that a pair must have in common, with its bonus."""
        if not (self.olds and self.news):
            return
        olds, news = [*self.olds], [*self.news]
        words, holders = [*map(of_old, olds)], defaultdict[str, list[int]](list)
        for at, own in enumerate(words):
            for word in own:
                holders[word].append(at)
        scored = []
        for place, new in enumerate(news):
            own = (of_new or of_old)(new)
            clues = sorted((holders[word] for word in own if word in holders), key=len)[:_CLUES]
            votes = Counter(at for clue in clues if len(clue) <= _COMMON for at in clue)
            for at in range(len(olds)) if len(olds) <= _CANDIDATES else dict(votes.most_common(_CANDIDATES)):
                if (score := overlap(words[at], own) + bonus(olds[at], new)) >= least:
                    scored.append((-score, abs(place - at), at, place))
        for *__, at, place in sorted(scored):
            if olds[at] in self.olds and news[place] in self.news:
                self.pair(olds[at], news[place])
