"""A `scene` block as typed, and with its `= formula` values filled in."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

from regelwerk.book.parameters import formula_in
from regelwerk.book.scope import Scope
from regelwerk.document.data import Data
from regelwerk.document.source import Source
from regelwerk.document.yaml_reader import read_yaml
from regelwerk.expression.notation import format_value
from regelwerk.expression.values import Value
from regelwerk.resolvers.base import Resolver
from regelwerk.resolvers.registry import resolver_named

MAX_STEPS = 200
MAX_REFUSALS = 25
"""Each refused step costs a replay of the steps before it."""
COMPUTED = "="
"""The `style` of a value that a formula gave."""

_OWN_KEYS = ("name", "title", "sweep", "show", "expect")


@dataclass(frozen=True, slots=True)
class Script:
    resolver: type[Resolver]
    data: Data
    fields: Mapping[str, Data]
    steps: tuple[Data, ...]

    @property
    def refusals(self) -> list[Data]:
        """The `expect` of each step that is meant to be refused."""
        entries = (entry for step in self.steps if isinstance(step.value, dict) for entry in step.value.items())
        return [
            value
            for key, value in entries
            if key.lower() == "expect" and (isinstance(value.value, str) or "refused" in value.value)
        ]

    def text(self, key: str) -> str:
        return self.fields[key].text().strip() if key in self.fields else ""


def read_script(source: Source) -> Script:
    data = read_yaml(source)
    named = [value for key, value in data.entries().items() if key.lower() == "resolver"]
    if not named:
        raise data.refusal(
            "yaml-missing-key", "The key `resolver` is missing.", "Add a line such as `resolver: timeline`."
        )
    resolver = resolver_named(named[0])
    fields = data.fields(("resolver", "steps"), (*_OWN_KEYS, *resolver.scene_keys))
    steps = fields["steps"].items()
    if not steps:
        raise fields["steps"].refusal("scene-missing-key", "This scene has no steps.", "List them below `steps:`.")
    if len(steps) > MAX_STEPS:
        raise steps[MAX_STEPS].refusal(
            "limit-scene", f"A scene has at most {MAX_STEPS} steps.", "Split it into several."
        )
    for key in ("show", "expect"):
        if key in fields and "sweep" not in fields:
            hint = "Remove it. What a step should give goes into that step's `expect`."
            raise fields[key].refusal("scene-unused-key", f"`{key}` belongs to a scene with `sweep`.", hint)
    script = Script(resolver, data, fields, steps)
    if len(refusals := script.refusals) > MAX_REFUSALS:
        message = f"A scene has at most {MAX_REFUSALS} refused steps."
        raise refusals[MAX_REFUSALS].refusal("limit-scene", message, "Split it into several.")
    return script


def filled_in(data: Data, scope: Scope, parameters: Mapping[str, Value]) -> Data:
    """Any value that starts with `=` is a formula, which may use the book's rules and a sweep's parameters."""
    match data.value:
        case str(text) if text.startswith("="):
            return _as_data(scope.evaluate(formula_in(data), parameters), data, scope.language)
        case tuple(items):
            return replace(data, value=tuple(filled_in(item, scope, parameters) for item in items))
        case dict(entries):
            return replace(data, value={key: filled_in(value, scope, parameters) for key, value in entries.items()})
    return data


def _as_data(value: Value, formula: Data, language: str) -> Data:
    if isinstance(value, tuple):
        return replace(formula, value=tuple(_as_data(item, formula, language) for item in value), style=COMPUTED)
    text = str(value).lower() if isinstance(value, bool | Fraction) else format_value(value, language)
    return replace(formula, value=text, style=COMPUTED)
