"""A `scene` block as typed, and with its `= formula` values filled in."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

from regelwerk.document.data import Data
from regelwerk.expression.spelling.notation import format_value
from regelwerk.expression.values import Value
from regelwerk.messages import _

MAX_STEPS = 200
MAX_REFUSALS = 25
"""For a resolver, each refused step costs a replay of the steps before it."""
COMPUTED = "="
"""The `style` of a value that a formula gave."""

_OWN_KEYS = ("name", "title", "sweep", "show", "expect")


@dataclass(frozen=True, slots=True)
class Script:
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


def read_script(data: Data, further_keys: Iterable[str]) -> Script:
    fields = data.fields(("steps",), (*_OWN_KEYS, *further_keys))
    steps = fields["steps"].items()
    if not steps:
        raise fields["steps"].refusal(
            "scene-missing-key", _("This scene has no steps."), _("List them below `steps:`.")
        )
    if len(steps) > MAX_STEPS:
        raise steps[MAX_STEPS].refusal(
            "limit-scene", _("A scene has at most {limit} steps.", limit=MAX_STEPS), _("Split it into several.")
        )
    for key in ("show", "expect"):
        if key in fields and "sweep" not in fields:
            hint = _("Remove it. What a step should give goes into that step's `expect`.")
            raise fields[key].refusal("scene-unused-key", _("`{key}` belongs to a scene with `sweep`.", key=key), hint)
    script = Script(data, fields, steps)
    if len(refusals := script.refusals) > MAX_REFUSALS:
        message = _("A scene has at most {limit} refused steps.", limit=MAX_REFUSALS)
        raise refusals[MAX_REFUSALS].refusal("limit-scene", message, _("Split it into several."))
    return script


def filled_in(data: Data, work_out: Callable[[Data], Value], language: str) -> Data:
    """Any value that starts with `=` is a formula."""
    match data.value:
        case str(text) if text.startswith("="):
            return _as_data(work_out(data), data, language)
        case tuple(items):
            return replace(data, value=tuple(filled_in(item, work_out, language) for item in items))
        case dict(entries):
            return replace(data, value={key: filled_in(value, work_out, language) for key, value in entries.items()})
    return data


def _as_data(value: Value, formula: Data, language: str) -> Data:
    if isinstance(value, tuple):
        return replace(formula, value=tuple(_as_data(item, formula, language) for item in value), style=COMPUTED)
    text = str(value).lower() if isinstance(value, bool | Fraction) else format_value(value, language)
    return replace(formula, value=text, style=COMPUTED)
