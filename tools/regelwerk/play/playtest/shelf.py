"""The tallies of earlier playtests, by all that they rest on: an edit elsewhere in the book replays nothing."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator, Sequence
from typing import Any

from regelwerk.book.book import Book
from regelwerk.book.files import cache_files
from regelwerk.book.scope import Scope
from regelwerk.expression.values import name_key
from regelwerk.play.given import is_formula
from regelwerk.play.playtest.plan import Plan
from regelwerk.play.playtest.tally import Tally
from regelwerk.play.procedures import Procedures
from regelwerk.play.program import DOES

_FILE = "playtests.json"
_KEPT_TALLIES = 4_000
_in_process: dict[str, Any] = {}
"""Shared by a book and its overlays, and by the builds of one live preview."""


def basis(plan: Plan, procedures: Procedures, scope: Scope, runs: int, seed: int) -> str:
    """Every word of the playtest and the procedures may be a name. The scope notes each that it is asked for."""
    typed = [
        (key, data.source.text[slice(*data.span)]) for key, data in plan.fields.items() if key not in ("name", "title")
    ]
    clauses = [one.text for one in procedures.definitions.values()]
    words = {name_key(word) for _key, text in typed for word in _words(text)}
    if any(is_formula(data) for line in plan.tactics for key, data in line.entries().items() if name_key(key) == DOES):
        words |= procedures.machine.program.cards.keys()
    words = words.union(*(one.mentions for one in procedures.definitions.values()))
    words |= {do.name.key for written in procedures.definitions for do in written.clause.done}
    read = sorted(_closure(words, scope, set()))
    return hashlib.sha256(repr((typed, clauses, read, runs, seed, scope.language)).encode()).hexdigest()[:32]


def _words(text: str) -> list[str]:
    """A card's name may be several words, as a YAML value."""
    return [*re.findall(r"\w+", text), *map(str.strip, re.findall(r"\w[\w \-]*", text))]


def _closure(keys: set[str], scope: Scope, seen: set[tuple[str, str]]) -> Iterator[tuple[str, str, str]]:
    pending = [(scope, key) for key in keys]
    while pending:
        asked, key = pending.pop()
        if (asked.game, key) not in seen:
            seen.add((asked.game, key))
            if found := asked.definition(key):
                yield found.game, key, found.text + found.wording
                own = scope if found.game == scope.game else Scope(scope.book, found.game)
                own.missed = scope.missed
                pending += [(own, other) for other in found.mentions]


def taken(book: Book, key: str) -> list[list[Tally]] | None:
    """For each case, those of its measures. The file is read each time, since several processes may build pages."""
    kept = cache_files.load(book, _FILE) if book.uses_cache else {}
    if (entry := kept.get(key) or _in_process.get(key)) is None:
        return None
    if key not in kept:
        _keep(book, key, entry)
    return [[Tally.from_json(tally) for tally in case] for case in entry]


def put(book: Book, key: str, cases: Sequence[Sequence[Tally]]) -> None:
    _keep(book, key, [[tally.as_json() for tally in case] for case in cases])


def _keep(book: Book, key: str, entry: list[Any]) -> None:
    _add(_in_process, key, entry)
    if book.uses_cache:
        _add(kept := cache_files.load(book, _FILE), key, entry)
        cache_files.store(book, _FILE, kept)


def _add(kept: dict[str, Any], key: str, entry: list[Any]) -> None:
    kept[key] = entry
    while len(kept) > 1 and sum(len(case) for one in kept.values() for case in one) > _KEPT_TALLIES:
        del kept[next(iter(kept))]
