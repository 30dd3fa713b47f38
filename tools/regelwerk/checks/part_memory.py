"""The parts of one example that are known to pass, so that an edit to one monster does not rerun all the others."""

from __future__ import annotations

from collections.abc import Mapping

from regelwerk.book.book import Book
from regelwerk.checks.memory import Reads, digest, memory_of


class PartMemory:
    def __init__(self, book: Book, game: str, example: str) -> None:
        self.book, self.game, self.example = book, game, example
        self.reads: Reads = frozenset()
        """Of the parts that were left out."""
        self._passed: Mapping[str, int] = {}
        self._apart_from = ""

    def known(self, setting: object) -> Mapping[str, int]:
        self.example += digest(setting)
        self.reads, parts = memory_of(self.book).parts(self.book, self.game, self.example)
        return parts

    def note(self, passed: Mapping[str, int], apart_from: str) -> None:
        self._passed, self._apart_from = passed, apart_from

    def keep(self, reads: Reads) -> None:
        if self._passed:
            memory_of(self.book).keep_parts(
                self.book, self.game, self.example, reads - {self._apart_from}, self._passed
            )
