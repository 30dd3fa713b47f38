"""The rules, table rows and actions that no example uses."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from regelwerk.blocks.outcomes import Outcome
from regelwerk.book.book import Book
from regelwerk.book.definitions import Definition
from regelwerk.book.names import definitions
from regelwerk.book.tables.model import RuleTable
from regelwerk.book.units import UNITS
from regelwerk.document.diagnostics import Diagnostic, warning
from regelwerk.document.source import Location
from regelwerk.expression.syntax import Rule
from regelwerk.messages import _
from regelwerk.play.procedures import PROCEDURES
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.overlay import own_overlay


def check_coverage(book: Book, outcomes: Sequence[Outcome]) -> list[Diagnostic]:
    """Covers the pending proposals too. Only examples that state a value count, not those that merely print one."""
    uses = [use for outcome in outcomes if outcome.comparisons for use in outcome.uses]
    used = {use.definition.location for use in uses}
    used_rows = {
        use.definition.body.rows[use.row].location
        for use in uses
        if use.row is not None and isinstance(use.definition.body, RuleTable)
    }
    found: dict[Location, Diagnostic] = {}
    everything = [*_all_definitions(book)]
    idle = _without_effect(everything, outcomes)
    for definition in everything:
        if definition.location in idle and definition.location in used:
            message = _("Examples only repeat `{name}`: no procedure, rule or card uses it.", name=definition.name)
            hint = _("Use it in the procedure that it is meant for, and show that in a scene with `expect`.")
            found[definition.location] = warning("coverage-unused", definition.location, message, hint)
        elif definition.location not in used and definition.key != UNITS:
            found[definition.location] = _unused(
                definition.location,
                _("No example uses the {noun} `{name}`.", noun=_(definition.sort.noun), name=definition.name),
            )
        elif isinstance(definition.body, RuleTable):
            for row in (row for row in definition.body.rows if row.location not in used_rows):
                found[row.location] = _unused(
                    row.location, _("No example uses the row `{row}` of `{name}`.", row=row.label, name=definition.name)
                )
    return sorted(found.values())


def _without_effect(everything: Sequence[Definition], outcomes: Sequence[Outcome]) -> set[Location]:
    """In a game that is played, the plain numbers that a change to would change no play and no other rule."""
    played = [use.definition for outcome in outcomes if outcome.always_counts for use in outcome.uses]
    games = {one.game for one in played} | {one.game for one in everything if one.key == PROCEDURES}
    needed = {one.key for one in played}.union(*(one.mentions for one in everything))
    constants = (
        one for one in everything if isinstance(one.body, Rule) and not one.body.parameters and not one.mentions
    )
    return {one.location for one in constants if one.game in games and one.key not in needed}


def _unused(location: Location, message: str) -> Diagnostic:
    hint = _("Use it in an example, in a claim with a value, or in a scene with `expect`.")
    return warning("coverage-unused", location, message, hint)


def _all_definitions(book: Book) -> Iterator[Definition]:
    yield from definitions(book)
    for proposal in catalog_of(book).triable:
        yield from definitions(own_overlay(book, proposal).book)
