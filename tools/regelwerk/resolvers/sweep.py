"""A scene played once for each combination of one or two parameters."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from math import prod

from regelwerk.book.scope import Scope
from regelwerk.document.data import Data
from regelwerk.document.source import Piece, Source
from regelwerk.expression.notation import format_value, parse_number
from regelwerk.expression.values import Value
from regelwerk.resolvers.comparison import Comparison
from regelwerk.resolvers.runner import IllegalStep, play
from regelwerk.resolvers.script import Script, formula_in

MAX_RUNS = 1_000
MAX_SWEPT_STEPS = 5_000


@dataclass(frozen=True, slots=True)
class Sweep:
    parameters: Mapping[str, tuple[Value, ...]]
    results: tuple[Value | None, ...]
    """`show` for each combination, the last parameter changing fastest. None where the rules refuse a step."""
    comparisons: tuple[Comparison, ...]

    @property
    def names(self) -> dict[str, Value]:
        """What a claim below the scene can read: a list with the parameters and the result of each allowed run."""
        runs = tuple(
            {**dict(zip(self.parameters, values, strict=True)), "ergebnis": result, "result": result}
            for values, result in zip(product(*self.parameters.values()), self.results, strict=True)
            if result is not None
        )
        return {"läufe": runs, "runs": runs}


def sweep(script: Script, scope: Scope) -> Sweep:
    parameters = _parameters(script, scope)
    results: list[Value | None] = []
    comparisons: list[Comparison] = []
    stopped = None
    for values in product(*parameters.values()):
        given = dict(zip(parameters, values, strict=True))
        run = play(script, scope, given)
        if isinstance(stopped := run.stopped_by, IllegalStep):
            results.append(None)
            continue
        if stopped:
            raise stopped
        case = ", ".join(f"{name} = {format_value(value, scope.language)}" for name, value in given.items())
        result = scope.evaluate(formula_in(script.fields["show"]), run.names | given)
        results.append(result)
        comparisons += [
            Comparison(one.location, f"{one.subject} ({case})", one.expected, one.actual, one.holds)
            for one in run.comparisons
        ]
        if expect := script.fields.get("expect"):
            expected = scope.evaluate(formula_in(expect), given)
            texts = (format_value(one, scope.language) for one in (expected, result))
            comparisons.append(Comparison(expect.location, case, next(texts), next(texts), expected == result))
    if stopped and all(result is None for result in results):
        raise stopped
    return Sweep(parameters, tuple(results), tuple(comparisons))


def _parameters(script: Script, scope: Scope) -> dict[str, tuple[Value, ...]]:
    entry = script.fields["sweep"]
    if "show" not in script.fields:
        raise entry.refusal("scene-missing-key", "A sweep needs `show`.", "Add `show:` with the formula for each cell.")
    if len(entry.entries()) not in (1, 2):
        raise entry.refusal("yaml-wrong-value", "A sweep has one or two parameters.", "Write `sweep: {vz: 4..10}`.")
    parameters = {name: _values(values, scope) for name, values in entry.entries().items()}
    runs = prod(map(len, parameters.values()))
    if runs > MAX_RUNS or runs * len(script.steps) > MAX_SWEPT_STEPS:
        message = (
            f"This sweep has {runs:,} runs. The limit is {MAX_RUNS:,} runs, with {MAX_SWEPT_STEPS:,} steps in all."
        )
        raise entry.refusal("limit-sweep", message, "Use fewer values.")
    return parameters


def _values(data: Data, scope: Scope) -> tuple[Value, ...]:
    values: Value
    if isinstance(data.value, str):
        source = formula_in(data)
        dotted = re.sub(r"^(\d+) *[–-] *(\d+)$", r"\1..\2", source.text)
        values = scope.evaluate(Source.joined(source.path, [Piece(dotted, source, 0)]))
    else:
        numbers = [(item.text(), parse_number(item.text(), scope.language)) for item in data.items()]
        values = tuple(text if number is None else number for text, number in numbers)
    if not isinstance(values, tuple) or not values:
        raise data.refusal("yaml-wrong-value", "A parameter needs a list of values.", "Write `4..10` or `[4, 6, 8]`.")
    return values
