"""What examples gave, kept by the names that they read. A book and all its overlays share one memory.

Examples are kept whole for the length of a command. Between commands, only that they passed is kept.
"""

from __future__ import annotations

import hashlib
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from regelwerk.book.book import Book
from regelwerk.checks.example_nodes import Ran
from regelwerk.document.source import Location

Reads = frozenset[str]
Passes = dict[str, dict[str, dict[str, list[Any]]]]
"""As JSON: what an example skipped and tested, by its digest, its reads (one a line), and that of their meanings."""


PASSES_FILE = "examples.json"
"""In the cache."""


class Memory:
    def __init__(self) -> None:
        self._runs: dict[Hashable, dict[Reads | None, dict[Hashable, Ran]]] = defaultdict(dict)
        self.earlier: Passes | None = None
        """From an earlier command. While it is None, no passes are kept."""
        self.passes: Passes = {}
        """Those that this command has needed."""

    def run(self, book: Book, game: str, key: Hashable, scenes: Hashable) -> Ran | None:
        """That of an example with this key, in a book where all that it read is the same."""
        for reads, runs in self._runs[key].items():
            if ran := runs.get(_state(book, game, reads, scenes)):
                return ran
        return None

    def keep_run(self, book: Book, game: str, key: Hashable, scenes: Hashable, reads: Reads, ran: Ran) -> None:
        """The hint for an error may offer any name of the book, or any of the page's scenes."""
        rests_on = None if any(one.errors for one in ran.outcomes) else reads
        self._runs[key].setdefault(rests_on, {})[_state(book, game, rests_on, scenes)] = ran

    def passed(self, book: Book, game: str, example: str) -> tuple[Reads, tuple[Location, ...], int] | None:
        for reads, by_meanings in (self.earlier or {}).get(example, {}).items():
            if (entry := by_meanings.get(meanings := book.derived(_meanings, game, reads))) is not None:
                self._noted(example, reads)[meanings] = entry
                skipped, *tests = entry
                return frozenset(reads.splitlines()), tuple(Location(*one) for one in tests), skipped
        return None

    def keep_pass(
        self, book: Book, game: str, example: str, reads: Reads, tests: Iterable[Location], skipped: int
    ) -> None:
        keys = "\n".join(sorted(reads))
        places = ([one.path, one.line] for one in tests)
        self._noted(example, keys)[book.derived(_meanings, game, keys)] = [skipped, *places]

    def parts(self, book: Book, game: str, example: str) -> tuple[Reads, dict[str, int]]:
        """Those of an example that have passed, in this command or an earlier one, and what they read."""
        for passes in (self.passes, self.earlier or {}):
            for reads, by_meanings in passes.get(example, {}).items():
                if entry := by_meanings.get(book.derived(_meanings, game, reads)):
                    return frozenset(reads.splitlines()), dict(entry)
        return frozenset(), {}

    def keep_parts(self, book: Book, game: str, example: str, reads: Reads, parts: Mapping[str, int]) -> None:
        keys = "\n".join(sorted(reads))
        noted, meanings = self._noted(example, keys), book.derived(_meanings, game, keys)
        noted[meanings] = [[*one] for one in sorted({**dict(noted.get(meanings, ())), **parts}.items())]

    def keep_earlier(self, start: str = "") -> None:
        """For a command that has not looked at all examples, or at none of the parts whose digests start so."""
        for example, by_reads in (self.earlier or {}).items():
            for reads, by_meanings in by_reads.items() if example.startswith(start) else ():
                noted = self._noted(example, reads)
                noted.update(by_meanings | noted)

    def _noted(self, example: str, reads: str) -> dict[str, list[Any]]:
        return self.passes.setdefault(example, {}).setdefault(reads, {})


def memory_of(book: Book) -> Memory:
    return book.standing.derived(_new_memory)


def digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:24]


def _new_memory(_book: Book) -> Memory:
    return Memory()


def _state(book: Book, game: str, reads: Reads | None, scenes: Hashable) -> Hashable:
    """How the book differs from the one on disk in these names, or in anything."""
    from regelwerk.book.names import changed_names
    from regelwerk.checks.meanings import changes_for

    changed = changes_for(book, game)
    if reads is None:
        return frozenset([*changed.values(), *changed_names(book).values()]), scenes, book.derived(_applied_with_blocks)
    return frozenset([changed[key] for key in reads if key in changed]) if changed else frozenset()


def _applied_with_blocks(book: Book) -> frozenset[str]:
    """A hint names the proposals that would bring a name, unless they are applied."""
    from regelwerk.proposals.catalog import catalog_of

    proposals = (catalog_of(book).by_id[number] for number in book.applied)
    return frozenset(
        one.id for one in proposals if any(mark in patch.body.text for patch in one.patches for mark in ("```", "~~~"))
    )


def _meanings(book: Book, game: str, reads: str) -> str:
    return digest([book.derived(_meaning, game, key) for key in reads.splitlines()])


def _meaning(book: Book, game: str, key: str) -> str:
    from regelwerk.checks.meanings import changes_for, meaning_of

    if book.base and key not in changes_for(book, game):
        return book.base.derived(_meaning, game, key)
    return digest(meaning_of(book, game, key))
