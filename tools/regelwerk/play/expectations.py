"""A step's `expect`, compared with what the step gave."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from fractions import Fraction

from regelwerk.document.data import Data
from regelwerk.document.diagnostics import suggestion
from regelwerk.document.ids import clean_id
from regelwerk.document.source import Span
from regelwerk.document.yaml_writer import yaml_value
from regelwerk.expression.spelling.notation import format_value
from regelwerk.expression.stated_values import agrees, restate
from regelwerk.expression.values import Value, name_key
from regelwerk.messages import _
from regelwerk.play.comparison import Comparison, mending
from regelwerk.play.script import COMPUTED


def expected_refusal(expect: Data | None) -> str | None:
    """The rule of `expect: {refused: rule}`, the empty text for `expect: refused`, else None."""
    if expect is None:
        return None
    if isinstance(expect.value, dict):
        return expect.fields(("refused",))["refused"].text() if "refused" in expect.value else None
    if clean_id(expect.text()) != "refused":
        hint = _("Write `expect: refused`, or values such as `expect: {{ini: 17}}`.")
        raise expect.refusal("yaml-wrong-value", _("`{value}` is nothing to expect.", value=expect.value), hint)
    return ""


def step_subject(number: int) -> str:
    return _("step {number}", number=number)


def compare_refusal(expect: Data, subject: str, expected: str, actual: str | None) -> Comparison:
    holds = actual is not None and (not expected or name_key(expected) == name_key(actual))
    wanted = _("refused by {rule}", rule=expected) if expected else _("refused")
    got = _("refused by {rule}", rule=actual) if actual else _("allowed")
    return Comparison(expect.location, subject, wanted, got, holds)


def compare(expected: Data, actual: Value, subject: str, language: str, joint: str = ".") -> Iterator[Comparison]:
    if isinstance(actual, Mapping) and isinstance(expected.value, dict):
        by_id = {clean_id(key) or key: value for key, value in actual.items()}
        for key, value in expected.entries().items():
            if (found := by_id.get(clean_id(key) or key)) is None:
                hint = suggestion(key, actual, _("Or remove it."))
                raise expected.keys[key].refusal("scene-unknown-value", _("This step gives no `{key}`.", key=key), hint)
            yield from compare(value, found, subject + joint + key, language)
        return
    typed = expected.source.text[expected.span.start : expected.span.end].rstrip()
    holds = _states(expected, actual, language)
    span = Span(expected.span.start, expected.span.start + len(typed))
    is_formula = expected.style == COMPUTED or expected.is_empty
    new = None if holds or is_formula else _retyped(expected, typed, actual, language)
    mend = None if new is None else mending(expected.source, span, new)
    shown = expected.value if isinstance(expected.value, str) else " ".join(typed.split())
    yield Comparison(expected.location, subject, shown, format_value(actual, language), holds, mend)


def _retyped(expected: Data, typed: str, actual: Value, language: str) -> str | None:
    """`17 IP` keeps its unit, and words that state no number stay."""
    if not (isinstance(actual, Fraction) and isinstance(expected.value, str) and re.search(r"[^\W\d]", expected.value)):
        return _as_yaml(actual, language)
    new = restate(expected.value, actual, language)
    if not agrees(new, actual, language):
        return None
    return typed.replace(expected.value, new) if expected.style and expected.value in typed else _as_yaml(new, language)


def _states(expected: Data, actual: Value, language: str) -> bool:
    if isinstance(expected.value, str):
        return agrees(expected.value, actual, language)
    if isinstance(expected.value, dict):
        return isinstance(actual, Mapping) and all(one.holds for one in compare(expected, actual, "", language))
    items = expected.items()
    return (
        isinstance(actual, tuple)
        and len(items) == len(actual)
        and all(_states(*pair, language) for pair in zip(items, actual, strict=True))
    )


def _as_yaml(value: Value, language: str) -> str:
    if isinstance(value, bool | Fraction):
        return str(value).lower()
    if isinstance(value, tuple):
        return f"[{', '.join(_as_yaml(item, language) for item in value)}]"
    if isinstance(value, Mapping):
        return (
            "{" + ", ".join(f"{_as_yaml(key, language)}: {_as_yaml(one, language)}" for key, one in value.items()) + "}"
        )
    return yaml_value(format_value(value, language))
