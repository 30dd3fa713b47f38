"""A whole playtest: all runs of all cases, on all cores."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, nullcontext
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from itertools import product
from math import prod

from regelwerk.book.parallel import map_forked, progress_display
from regelwerk.book.scope import Scope
from regelwerk.document.diagnostics import BookError
from regelwerk.document.source import Source
from regelwerk.document.yaml_reader import read_yaml
from regelwerk.expression.operands import NONE
from regelwerk.expression.values import Value
from regelwerk.messages import _
from regelwerk.play.opening import opening_keys
from regelwerk.play.playtest import shelf
from regelwerk.play.playtest.holes import hole
from regelwerk.play.playtest.measures import Case, Playtest
from regelwerk.play.playtest.plan import MAX_RUNS, Plan, read_plan
from regelwerk.play.playtest.runner import FAILURES, Runner
from regelwerk.play.playtest.tally import GROUPS, Tally
from regelwerk.play.playtest.transcript import Transcript
from regelwerk.play.procedures import Procedures, runnable
from regelwerk.play.record import Play
from regelwerk.play.scene import play_procedures, reported_in
from regelwerk.play.script import MAX_STEPS, read_script
from regelwerk.play.sweep import case_text, labelled, swept_values

DEFAULT_SEED = 1
MAX_CASES = 1_000
MAX_WORK = 1_000_000_000
"""In steps of formulas. A step of play counts as ten."""
_BATCH = 5 * GROUPS
_PILOT_RUNS = 10
_CANDIDATES = 40
_WORTH_FORKING = 300_000


def play_playtest(source: Source, scope: Scope, runs: int | None = None, seed: int = DEFAULT_SEED) -> Playtest:
    data = read_yaml(source)
    if (procedures := runnable(scope)) is None:
        hint = _("Write the moves in a `procedure` block.")
        raise data.refusal(
            "playtest-no-procedure", _("This page sees no procedure that this playtest could play."), hint
        )
    plan = read_plan(data, opening_keys(procedures.machine.program))
    key = shelf.basis(plan, procedures, scope, runs := runs or plan.runs, seed)
    trial = _Trial(plan, procedures, scope, _cases(plan, scope, runs), runs, seed)
    runner = lru_cache(1)(trial.runner)
    warnings = [*runner(0).given.warnings]
    if (tallies := shelf.taken(scope.book, key)) is None:
        shelf.put(scope.book, key, tallies := trial.tallies(runner))
    cases = [
        Case(labelled(given), dict(zip(plan.measures, its, strict=True)))
        for given, its in zip(trial.cases, tallies, strict=True)
    ]
    return Playtest(
        plan.text("name"), plan.text("title"), runs, seed, cases, warnings, cache(partial(trial.typical, cases))
    )


def _cases(plan: Plan, scope: Scope, runs: int) -> list[dict[str, Value]]:
    parameters = swept_values(plan.fields["sweep"], scope) if "sweep" in plan.fields else {}
    if (count := prod(map(len, parameters.values()))) > MAX_CASES:
        message = _("This sweep has {count:,} cases. The limit is {limit:,}.", count=count, limit=MAX_CASES)
        raise plan.fields["sweep"].refusal("limit-playtest", message, _("Use fewer values."))
    if count * runs > MAX_RUNS:
        message = _(
            "This playtest has {count:,} runs in all. The limit is {limit:,}.", count=count * runs, limit=MAX_RUNS
        )
        raise _too_many_runs(plan, message, MAX_RUNS // count)
    return [dict(zip(parameters, values, strict=True)) for values in product(*parameters.values())]


def _too_many_runs(plan: Plan, message: str, possible: int) -> BookError:
    hint = _("Play at most {count} runs, with `runs: {count}`.", count=possible)
    return plan.fields.get("runs", plan.fields["until"]).refusal("limit-playtest", message, hint)


@dataclass(frozen=True)
class _Trial:
    plan: Plan
    procedures: Procedures
    scope: Scope
    cases: Sequence[Mapping[str, Value]]
    runs: int
    seed: int

    def runner(self, case: int) -> Runner:
        """Its scope is its own, so that what counts as used does not depend on which process plays."""
        scope = Scope(self.scope.book, self.scope.game)
        with reported_in(self.plan.data):
            return Runner(self.plan, self.procedures.machine, scope, self.cases[case], self.seed)

    def tallies(self, runner: Callable[[int], Runner]) -> list[list[Tally]]:
        is_long = self._estimated_work(runner) > _WORTH_FORKING
        batches = [(case, first) for case in range(len(self.cases)) for first in range(0, self.runs, _BATCH)]
        found = [[Tally() for _name in self.plan.measures] for _case in self.cases]
        display, title = progress_display.get(), self.plan.text("title") or self.plan.text("name")
        results = map_forked(lambda batch: self._batch(runner(batch[0]), batch[1]), batches, is_worth_it=is_long)
        with closing(results), display(_("Playing “{title}”", title=title)) if display else nullcontext() as progress:
            for (case, first), result in zip(batches, results, strict=True):
                if isinstance(result, int):
                    raise self._hole(runner, case, result)
                for tally, more in zip(found[case], result, strict=True):
                    tally.add(more)
                if progress:
                    progress(case * self.runs + min(self.runs, first + _BATCH), len(self.cases) * self.runs)
        return found

    def _estimated_work(self, runner: Callable[[int], Runner]) -> int:
        """From the first runs of a few cases, so that too much is refused at once."""
        tried = sorted({0, len(self.cases) // 2, len(self.cases) - 1})
        work = 0
        for case, number in product(tried, range(_PILOT_RUNS)):
            try:
                runner(case).run(number)
            except FAILURES:
                raise self._hole(runner, case, number) from None
            work += runner(case).work
        if (whole := work * len(self.cases) * self.runs // (len(tried) * _PILOT_RUNS)) > MAX_WORK:
            message = _(
                "These runs would take about {count:,} steps. The limit is {limit:,}.", count=whole, limit=MAX_WORK
            )
            raise _too_many_runs(self.plan, message, int(float(f"{self.runs * MAX_WORK / whole / 2:.1g}")))
        return whole

    def _batch(self, runner: Runner, first: int) -> list[Tally] | int:
        """Or the number of the first run that fails."""
        results = []
        for number in range(first, min(self.runs, first + _BATCH)):
            try:
                results.append(runner.run(number))
            except FAILURES:
                return number
        return [Tally.of(values) for values in zip(*results, strict=True)]

    def _hole(self, runner: Callable[[int], Runner], case: int, number: int) -> BookError:
        return hole(runner(case), number, case_text(self.cases[case], self.scope.language))

    def typical(self, cases: Sequence[Case]) -> tuple[Case, Play] | None:
        """Of the middle case. None if its runs have no steps, or are too long for a scene."""
        runner, case = self.runner(middle := len(cases) // 2), cases[middle]
        spreads = [
            (float(one.mean), float(one.squares / one.count - one.mean**2) or 1) if one.count else (0, 1)
            for one in case.tallies.values()
        ]
        distances = []
        for number in range(min(self.runs, _CANDIDATES)):
            values = zip(runner.run(number), spreads, strict=True)
            distance = sum(1 if value is NONE else (value - mean) ** 2 / spread for value, (mean, spread) in values)
            if 0 < runner.steps <= MAX_STEPS:
                distances.append((distance, runner.steps, number))
        if not distances:
            return None
        run, scope = Transcript.of(runner, min(distances)[2]), Scope(self.scope.book, self.scope.game)
        data = read_yaml(Source(self.plan.data.source.path, run.scene(run.steps)))
        script = read_script(data, opening_keys(self.procedures.machine.program))
        play = play_procedures(self.procedures, script, scope, self.cases[middle])
        return None if play.stopped_by else (case, play)
