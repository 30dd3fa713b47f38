"""A scene played once for each combination of one or two parameters."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from itertools import product
from math import prod
from typing import cast

from regelwerk.book.parameters import formula_in, parameter_values
from regelwerk.book.scope import Scope
from regelwerk.book.tables.row_records import RowRecord
from regelwerk.document.data import Data
from regelwerk.document.diagnostics import BookError
from regelwerk.expression.spelling.notation import format_value
from regelwerk.expression.values import Value, text_key
from regelwerk.messages import _
from regelwerk.play.comparison import Comparison
from regelwerk.play.record import IllegalStep, Play
from regelwerk.play.script import Script

MAX_RUNS = 1_000
MAX_SWEPT_STEPS = 5_000


@dataclass(frozen=True, slots=True)
class Sweep:
    parameters: Mapping[str, tuple[Value, ...]]
    results: tuple[Value | None, ...]
    """`show` for each combination, the last parameter changing fastest. None where the rules refuse a step."""
    comparisons: tuple[Comparison, ...]

    @property
    def labels(self) -> dict[str, tuple[Value, ...]]:
        """The parameters for readers: a table's row goes by its title."""
        return {name: tuple(map(_label, values)) for name, values in self.parameters.items()}

    @property
    def names(self) -> dict[str, Value]:
        """What a claim below the scene can read: a list with the parameters and the result of each allowed run."""
        runs = tuple(
            {**dict(zip(self.parameters, values, strict=True)), "ergebnis": result, "result": result}
            for values, result in zip(product(*self.parameters.values()), self.results, strict=True)
            if result is not None
        )
        return {"läufe": runs, "runs": runs}


def sweep(script: Script, scope: Scope, play: Callable[[Mapping[str, Value]], Play]) -> Sweep:
    parameters = _parameters(script, scope)
    results: list[Value | None] = []
    comparisons: list[Comparison] = []
    refusal = None
    for values in product(*parameters.values()):
        given = dict(zip(parameters, values, strict=True))
        case = case_text(given, scope.language)
        run = play(given)
        if isinstance(run.stopped_by, IllegalStep):
            refusal = refusal or run.stopped_by
            results.append(None)
        elif run.stopped_by:
            raise _in_case(run.stopped_by, case)
        else:
            results.append(_shown(script, scope, run, given))
        comparisons += [replace(one, subject=one.subject + f" ({case})", mend=None) for one in run.comparisons]
        if expect := script.fields.get("expect"):
            expected = scope.evaluate(formula_in(expect), given)
            comparisons.append(_compared(expect, case, expected, results[-1], scope.language))
    if refusal and all(result is None for result in results):
        raise refusal
    return Sweep(parameters, tuple(results), tuple(comparisons))


def swept_values(entry: Data, scope: Scope) -> dict[str, tuple[Value, ...]]:
    if len(entry.entries()) not in (1, 2):
        hint = _("Write it like `{example}`.", example="sweep: {vz: 4..10}")
        raise entry.refusal("yaml-wrong-value", _("A sweep has one or two parameters."), hint)
    return {name: _values(values, scope) for name, values in entry.entries().items()}


def labelled(parameters: Mapping[str, Value]) -> dict[str, Value]:
    return {name: _label(value) for name, value in parameters.items()}


def _label(value: Value) -> Value:
    return value.row.title if isinstance(value, RowRecord) else value


def case_text(parameters: Mapping[str, Value], language: str) -> str:
    return ", ".join(f"{name} = {format_value(value, language)}" for name, value in labelled(parameters).items())


def _shown(script: Script, scope: Scope, run: Play, given: Mapping[str, Value]) -> Value:
    """As in a claim, the scene's names never hide the book's."""
    names = run.names
    visible = {name: value for name, value in (names | {"szene": names, "scene": names}).items() if not scope.has(name)}
    return scope.evaluate(formula_in(script.fields["show"]), {**visible, **given})


def _compared(expect: Data, case: str, expected: Value, result: Value | None, language: str) -> Comparison:
    """A refused run counts as the text `refused`, so that it cannot slip past `expect`."""
    actual = "refused" if result is None else result
    if isinstance(expected, str) and isinstance(actual, str):
        holds = text_key(expected) == text_key(actual)
    else:
        holds = type(expected) is type(actual) and expected == actual
    return Comparison(expect.location, case, format_value(expected, language), format_value(actual, language), holds)


def _in_case(problem: BookError, case: str) -> BookError:
    """Say for which values a step is impossible. Other errors are the same in every run."""
    problem.diagnostics = tuple(
        replace(found, message=found.message + "\n" + _("It happens for {case}.", case=case))
        if found.code == "scene-impossible"
        else found
        for found in problem.diagnostics
    )
    return problem


def _parameters(script: Script, scope: Scope) -> dict[str, tuple[Value, ...]]:
    entry = script.fields["sweep"]
    if "show" not in script.fields:
        raise entry.refusal(
            "scene-missing-key", _("A sweep needs `show`."), _("Add `show:` with the formula for each cell.")
        )
    parameters = swept_values(entry, scope)
    runs = prod(map(len, parameters.values()))
    steps = runs * len(script.steps) * (1 + len(script.refusals))
    if runs > MAX_RUNS or steps > MAX_SWEPT_STEPS:
        message = _(
            "This sweep has {runs:,} runs and {steps:,} steps. The limit is {most_runs:,} runs and {most_steps:,}"
            " steps.",
            runs=runs,
            steps=steps,
            most_runs=MAX_RUNS,
            most_steps=MAX_SWEPT_STEPS,
        )
        raise entry.refusal("limit-sweep", message, _("Use fewer values."))
    return parameters


def _values(data: Data, scope: Scope) -> tuple[Value, ...]:
    may_be_rows = isinstance(data.value, str) and not re.match(r"[-−]?\d", data.value)
    if may_be_rows and (rows := scope.rows(formula_in(data))):
        return cast(tuple[Value, ...], rows)  # formulas take them as they are
    if not (values := parameter_values(data, scope)):
        raise data.refusal(
            "yaml-wrong-value", _("A parameter needs a list of values."), _("Write `4..10` or `[4, 6, 8]`.")
        )
    return values
