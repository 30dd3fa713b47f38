"""What an author is told about a run that failed, with a short such run to paste."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from regelwerk.document.diagnostics import BookError, Diagnostic, error
from regelwerk.expression.limits import Mistake
from regelwerk.expression.operands import NONE
from regelwerk.messages import _, joined, ngettext
from regelwerk.play.playtest.runner import FAILURES, Broken, Endless, Runner, Stuck
from regelwerk.play.playtest.transcript import Transcript
from regelwerk.play.script import MAX_STEPS
from regelwerk.play.world import Impossible, Refused

_SEARCHED_RUNS = 500
_SEARCHED_WORK = 3_000_000
_ROUNDS_SHOWN = 3
_ENDLESS_STEPS_SHOWN = 12
_LISTED_LINES = 12


def hole(runner: Runner, number: int, case: str) -> BookError:
    """`number` is that of the first run that failed. `case` names the values of a sweep."""
    first = Transcript.of(runner, number)
    shown = first if isinstance(first.failure, Endless) else Transcript.of(runner, _shortest(runner, number, first))
    found, steps = _finding(shown), [*shown.steps, *([shown.attempt] if shown.tactic else [])]
    steps += shown.refused[:_LISTED_LINES] if isinstance(shown.failure, Stuck) else []
    lines = [found.message, *([_("It happens for {case}.", case=case)] if case else [])]
    if isinstance(shown.failure, Endless):
        steps = steps[: _opening_of_loop([(step.get("who"), step["does"]) for step in steps])]
        lines.append(_("Such a run begins like this scene:"))
    elif len(steps) > MAX_STEPS:
        steps = steps[:MAX_STEPS]
        lines.append(_("Such a run begins like this scene:"))
    elif steps:
        lines.append(_("This scene shows such a run:"))
    lines += ["```scene", shown.scene(steps), "```"] if steps else []
    return BookError(replace(found, message=joined("\n", lines)))


def _shortest(runner: Runner, number: int, first: Transcript) -> int:
    """Of the next runs that fail in the same way."""
    best, fewest, work = number, len(first.steps), 0
    for other in range(number + 1, number + _SEARCHED_RUNS):
        try:
            runner.run(other, fewest)
        except FAILURES as failure:
            if runner.steps < fewest and _kind(failure) == _kind(first.failure):
                best, fewest = other, runner.steps
        if (work := work + runner.work) > _SEARCHED_WORK or not fewest:
            break
    return best


def _kind(failure: Exception | None) -> object:
    return (
        failure.diagnostics[0].key if isinstance(failure, BookError) else (type(failure), failure and failure.args[:1])
    )


def _opening_of_loop(moves: Sequence[object]) -> int:
    """How many steps it takes to show the same moves coming round and round."""
    for period in range(1, _ENDLESS_STEPS_SHOWN):
        breaks = [place for place in range(len(moves) - period) if moves[place] != moves[place + period]]
        if (length := max(breaks, default=-1) + 1 + _ROUNDS_SHOWN * period) <= min(MAX_STEPS, len(moves) // 2):
            return length
    return _ENDLESS_STEPS_SHOWN


def _finding(run: Transcript) -> Diagnostic:
    plan, count = run.runner.plan, len(run.steps)
    place = (run.tactic.data if run.tactic else plan.data).location
    match run.failure:
        case Stuck():
            message = ngettext(
                "A run gets stuck after {count} step: no line of the tactics can be played.",
                "A run gets stuck after {count} steps: no line of the tactics can be played.",
                count,
            )
            hint = _("Add a line for this situation, let `until` end the run there, or mend the rules.")
            message = joined("\n", [message, *[*_passed_over(run)][:_LISTED_LINES]])
            return error("playtest-stuck", plan.data.keys[_key(run, "tactics")].location, message, hint)
        case Endless():
            message = _("A run has not ended after {count:,} steps.", count=count)
            hint = _("The rules may let the figures go on for ever. Limit that, or let `until` end such a run.")
            return error("playtest-endless", plan.fields["until"].location, message, hint)
        case Broken(args=(name,)):
            message = _("The condition `{name}` does not hold after step {count} of a run.", name=name, count=count)
            hint = _("Mend the rules, or the condition.")
            return error("playtest-broken", plan.always[name].location, message, hint)
        case Refused(args=(written, needs, _reason)):
            message = _("The rule `{name}` refuses to start this playtest.", name=needs.name.spelling)
            hint = _("Change its figures or keys. The rule stands at {place}.", place=written.location.file_and_line)
            return error("scene-illegal-step", place, message, hint)
        case Impossible() | Mistake() as problem:
            return error(problem.code, place, problem.message, problem.hint)
    assert isinstance(run.failure, BookError)
    found = run.failure.diagnostics[0]
    where = _("It happens in the playtest at {place}.", place=place.file_and_line)
    return replace(found, message=joined("\n", [found.message, where]))


def _key(run: Transcript, name: str) -> str:
    plan = run.runner.plan
    return next(key for key, value in plan.data.entries().items() if value is plan.fields[name])


def _passed_over(run: Transcript) -> Iterator[str]:
    for tactic, figure, refused in run.passed:
        line = tactic.data.location.line
        tried = tactic.does.text() if figure is NONE else f"{figure.label}, {tactic.does.text()}"
        if refused:
            name = refused.args[1].name.spelling
            yield _("Line {line} ({tried}): refused by `{name}`.", line=line, tried=tried, name=name)
        else:
            yield _("Line {line} ({tried}): its `if` does not hold.", line=line, tried=tried)
