"""Finding the nearest of very many words, without comparing each misspelt word with all of them."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable

from regelwerk.document.diagnostics import listing, nearest
from regelwerk.messages import _

_COMPARED_IN_FULL = 60
_NEIGHBOURS = 3


class Vocabulary:
    """A typo leaves a word's start or its end intact, so the right word sorts close by, forwards or backwards."""

    def __init__(self, words: Iterable[str]) -> None:
        self._spellings = {word.casefold(): word for word in words}
        self._forwards = sorted(self._spellings)
        self._backwards = sorted(word[::-1] for word in self._spellings)

    def candidates(self, word: str) -> list[str]:
        alike, folded = self._forwards, word.casefold()
        if len(alike) > _COMPARED_IN_FULL:
            alike = _around(alike, folded) + [one[::-1] for one in _around(self._backwards, folded[::-1])]
        return [self._spellings[one] for one in alike]

    def nearest(self, word: str, cutoff: float = 0.6) -> str | None:
        return nearest(word, self.candidates(word), cutoff)

    def suggestion(self, word: str, otherwise: str = "") -> str:
        match = self.nearest(word)
        return (
            listing(self._spellings.values(), otherwise) if match is None else _("Did you mean `{name}`?", name=match)
        )


def _around(ordered: list[str], word: str) -> list[str]:
    place = bisect_left(ordered, word)
    return ordered[max(0, place - _NEIGHBOURS) : place + _NEIGHBOURS]
