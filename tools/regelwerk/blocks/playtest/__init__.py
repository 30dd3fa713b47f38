"""`playtest`: a situation played many times with thrown dice."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from regelwerk.blocks.changes import Change
from regelwerk.blocks.kind import DefinesNothing, Kind, TakesNoCells
from regelwerk.blocks.outcomes import Outcome
from regelwerk.blocks.shown import Shown, View
from regelwerk.document.diagnostics import BookError
from regelwerk.document.fences import Telltale
from regelwerk.expression.values import Value
from regelwerk.messages import N_

if TYPE_CHECKING:
    from regelwerk.blocks.run import Run
    from regelwerk.play.playtest.measures import Playtest

LABEL = "playtest"


class PlaytestBlock(DefinesNothing, TakesNoCells, Kind):
    noun = N_("Playtest")
    telltale = Telltale(r"(?:^|[{,])[^\S\n]*(?:tactics|until|measures) *:", "tactics:")
    readable = "by name"

    def run(self, run: Run) -> Iterator[Outcome]:
        from regelwerk.play.playtest.trials import play_playtest

        scope = run.scope(one_block=True)
        try:
            result = play_playtest(run.body, scope)
        except BookError as problem:
            yield run.outcome(LABEL, scope, problem)
        else:
            outcome = run.outcome(result.title or result.name or LABEL, scope)
            yield replace(outcome, warnings=(*outcome.warnings, *result.warnings), always_counts=True, result=result)

    def names(self, result: Playtest) -> Mapping[str, Value]:
        return result.names

    def ranges(self, result: Playtest) -> Mapping[str, Value]:
        return result.ranges

    def show(self, view: View) -> Shown | None:
        from regelwerk.blocks.playtest.report import report

        return None if view.result is None else report(view.result, view.language, view.abbreviations)

    def compare_outcomes(self, page: str, old: Outcome, new: Outcome, language: str) -> Iterator[Change]:
        from regelwerk.blocks.playtest.shifts import shifts

        return shifts(page, old, new, language) if old.result and new.result else iter(())


KIND = PlaytestBlock()
