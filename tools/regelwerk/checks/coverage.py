"""The rules, table rows and actions that no example uses."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from regelwerk.book.book import Book
from regelwerk.book.names import Definition, definitions
from regelwerk.book.tables import RuleTable
from regelwerk.checks.outcomes import Outcome
from regelwerk.document.diagnostics import Diagnostic, warning
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.overlay import own_overlay

_HINT = "Use it in an example, a claim or a scene."


def check_coverage(book: Book, outcomes: Sequence[Outcome]) -> Iterator[Diagnostic]:
    """Covers the pending proposals too. Only examples that state a value count, not those that merely print one."""
    used = {use.definition.location for outcome in outcomes if outcome.comparisons for use in outcome.uses}
    used_cells = {
        use.definition.body.rows[use.row].cells[0].location
        for outcome in outcomes
        if outcome.comparisons
        for use in outcome.uses
        if use.row is not None and isinstance(use.definition.body, RuleTable)
    }
    for definition in _all_definitions(book):
        if definition.location not in used:
            yield warning(
                "coverage-unused",
                definition.location,
                f"No example uses the {definition.kind} `{definition.name}`.",
                _HINT,
            )
        elif isinstance(definition.body, RuleTable):
            for key in (row.cells[0] for row in definition.body.rows if row.cells[0].location not in used_cells):
                yield warning(
                    "coverage-unused",
                    key.location,
                    f"No example uses the row `{key.text}` of `{definition.name}`.",
                    _HINT,
                )


def _all_definitions(book: Book) -> Iterator[Definition]:
    catalog = catalog_of(book)
    yield from definitions(book)
    for proposal in catalog.pending:
        if not catalog.blockers(proposal):
            yield from definitions(own_overlay(book, proposal).book)
