"""`list`: some of a table's rows, in order, each linked to its page."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from regelwerk.blocks.changes import Change, cell_changes
from regelwerk.blocks.kind import DefinesNothing, Kind, TakesNoCells
from regelwerk.blocks.outcomes import Outcome
from regelwerk.blocks.shown import Shown, View
from regelwerk.document.diagnostics import BookError
from regelwerk.document.fences import Telltale
from regelwerk.messages import N_

if TYPE_CHECKING:
    from regelwerk.blocks.run import Run


class ListBlock(DefinesNothing, TakesNoCells, Kind):
    noun = N_("List")
    telltale = Telltale(r"(?:^|[{,])[^\S\n]*of *:", "of: zauber")

    def run(self, run: Run) -> Iterator[Outcome]:
        from regelwerk.blocks.list.selection import select

        scope = run.scope()
        try:
            selection = select(run.body, scope)
        except BookError as problem:
            yield run.outcome("list", scope, problem)
        else:
            outcome = run.outcome(selection.title or selection.table.name, scope)
            errors, warnings = tuple(selection.errors), (*outcome.warnings, *selection.warnings)
            yield replace(outcome, errors=errors, warnings=warnings, uses=outcome.uses[:1], result=selection)

    def show(self, view: View) -> Shown | None:
        from regelwerk.blocks.list.layout import laid_out

        return view.result and laid_out(view.result, view.page.path, view.language)

    def compare_outcomes(self, page: str, old: Outcome, new: Outcome, language: str) -> Iterator[Change]:
        """Only which rows it has, and under which heading: changed values are named with their table."""
        if old.result and new.result:
            yield from cell_changes(page, new.subject, old.result.members(language), new.result.members(language))


KIND = ListBlock()
