"""Text that readers could see in the old version, and that is kept from them now. The errata must not quote it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from regelwerk.book.left_out import hidden_boxes
from regelwerk.book.page import Page
from regelwerk.checks.editions import whole_of
from regelwerk.checks.publication import is_published
from regelwerk.presentation.contents import title_of
from regelwerk.presentation.errata.changes import Version
from regelwerk.presentation.errata.pairing import Pairing
from regelwerk.presentation.errata.pieces import Piece, words_in

GAP = "[…]"


class Secrets:
    def __init__(self, old: Version, new: Version) -> None:
        self._old, self._new = old, new

    def without_words(self, text: str) -> str:
        """With a gap for each word that today stands only in what is newly left out."""
        return re.sub(r"\w+", lambda word: GAP if word[0].lower() in self._words else word[0], text)

    def holds(self, text: str) -> bool:
        """Whether a text that is gone lives on in what is left out, perhaps reworded."""
        if not self._texts:
            return False
        if text in self._texts:
            return True
        pairing = Pairing(self._near(text), [text])
        pairing.by_likeness(0.6, words_in)
        return bool(pairing.was)

    def _near(self, text: str) -> list[str]:
        holders = sorted(filter(None, map(self._holders.get, words_in(text))), key=len)
        return [one for holder in holders[:3] for one in holder[:20]]

    @cached_property
    def _holders(self) -> dict[str, list[str]]:
        holders: dict[str, list[str]] = {}
        for text in self._texts:
            for word in words_in(text):
                holders.setdefault(word, []).append(text)
        return holders

    @cached_property
    def _texts(self) -> dict[str, None]:
        known = {*_left_out(self._old)}
        return dict.fromkeys(text for text in _left_out(self._new) if text not in known)

    @cached_property
    def _words(self) -> set[str]:
        words = {word for word in self._holders if not word.isdigit()}
        for page in self._new.pages if words else ():
            words.difference_update(words_in(title_of(page)), *(piece.words for piece in self._new.pieces(page)))
        return words


def _left_out(version: Version) -> Iterator[str]:
    book, whole = version.book, Version(whole_of(version.book))
    for page in book.pages.values():
        if not is_published(book, page.path):
            yield title_of(page)
            yield from _texts(whole.pieces(whole.book.pages[page.name]))
        elif hidden_boxes(page):
            yield from _in_boxes(version, whole, page)


def _in_boxes(version: Version, whole: Version, page: Page) -> Iterator[str]:
    shown = {*_texts(version.pieces(page))}
    return (text for text in _texts(whole.pieces(whole.book.pages[page.name])) if text not in shown)


def _texts(pieces: Iterable[Piece]) -> Iterator[str]:
    for piece in pieces:
        yield piece.text
        yield from (" ".join(filter(None, line)) for line in (*piece.rows, *zip(piece.head, *piece.rows, strict=True)))
