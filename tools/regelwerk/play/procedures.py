"""The procedures that a page can see: those of its game, or the book's if the game has none."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from regelwerk.book.actions import Action
from regelwerk.book.book import Book
from regelwerk.book.definitions import Definition
from regelwerk.book.names import definitions, namesakes
from regelwerk.book.scope import Scope
from regelwerk.book.tables.lookup import CardRecord
from regelwerk.book.tables.model import RuleTable
from regelwerk.document.diagnostics import BookError, Diagnostic
from regelwerk.expression.compiled.linker import replaced_functions
from regelwerk.expression.values import name_key
from regelwerk.play.faults import faults_of
from regelwerk.play.machine import Machine
from regelwerk.play.parser import CARD
from regelwerk.play.program import Program, Written

PROCEDURES = "<procedures>"
"""The key that all clauses share, since any of them may add to any move."""


@dataclass(frozen=True, slots=True)
class Procedures:
    machine: Machine
    definitions: Mapping[Written, Definition]
    faults: tuple[BookError, ...]
    reads: frozenset[str]
    """The keys of the names that decide whether they can run at all."""

    def note(self, scope: Scope, written: Written) -> None:
        scope.note(self.definitions[written], None)


def procedures_of(book: Book, game: str) -> Procedures | None:
    found = namesakes(book, game, PROCEDURES)
    return book.derived(_procedures, game) if found else None


def runnable(scope: Scope) -> Procedures | None:
    """Raises their faults, which are also reported where they stand."""
    procedures = procedures_of(scope.book, scope.game)
    scope.missed |= procedures.reads if procedures else {PROCEDURES}
    if procedures and procedures.faults:
        first, *others = procedures.faults
        raise first if not others else BookError(*(one for fault in procedures.faults for one in fault.diagnostics))
    return procedures


def faults_among(book: Book, found: Sequence[Definition]) -> list[Diagnostic]:
    """The faults of a game's procedures that stand in these clauses."""
    own = {one.body for one in found if isinstance(one.body, Written)}
    procedures = procedures_of(book, found[0].game)
    faults = procedures.faults if procedures else ()
    return [one for fault in faults for one in fault.diagnostics if any(written.holds(one.location) for written in own)]


def _procedures(book: Book, game: str) -> Procedures:
    found = namesakes(book, game, PROCEDURES)
    clauses = {one.body: one for one in found if isinstance(one.body, Written)}
    visible = [one for one in definitions(book) if one.game in (game, "") and not one.is_shared]
    cards = {
        one.key: one.body for one in visible if isinstance(one.body, Action) and one in namesakes(book, game, one.key)
    }
    # A game with procedures of its own has no use for the book's cards, unless it has a move for them.
    heads = {name.key for written in clauses for name in written.clause.names}
    near = heads | {one.key for one in visible if one.game == game or not found[0].game}
    playable = {key: card.name for key, card in cards.items() if key in near or CARD in heads}
    program = Program(list(clauses), playable)
    names = Scope(book, game).names
    card_fields = {name_key(name) for card in cards.values() for name in CardRecord.field_names(card)}
    columns = {name_key(name) for one in visible if isinstance(one.body, RuleTable) for name in one.body.column_names}
    faults = [BookError(*one.problems) for one in found if one.body is None]
    faults = faults or faults_of(program, names, card_fields, columns)
    calls = {call for written in clauses for call in written.clause.calls}
    replaced = frozenset() if faults else replaced_functions(calls, names)
    reads = frozenset([PROCEDURES, *playable]).union(*(one.mentions for one in found))
    return Procedures(Machine(program, replaced), clauses, tuple(faults), reads)
