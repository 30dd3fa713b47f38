"""What an author wrote down, beside what the rules give."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from regelwerk.book.files.changes import Edit
from regelwerk.document.source import Location, Source, Span
from regelwerk.expression.values import Distribution, Estimate, Value


@dataclass(frozen=True, slots=True)
class Comparison:
    location: Location
    subject: str
    """The formula, or the step and key."""
    expected: str
    actual: str
    holds: bool
    mend: Edit | None = None
    """What `test --update` writes, where the expected value can be rewritten in place."""
    restated: str = ""
    """Where it does not hold: the actual value in the style of the expected one, if there is such a spelling."""


def mending(source: Source, span: Span, text: str) -> Edit | None:
    origin = source.origin(span)
    return Edit(*origin, text) if origin else None


def as_value(value: object) -> Value:
    """Resolvers answer with Python's own numbers and lists. The result is a copy, which later steps cannot change."""
    if isinstance(value, int) and not isinstance(value, bool):
        return Fraction(value)
    if isinstance(value, list | tuple):
        return tuple(map(as_value, value))
    if isinstance(value, Mapping):
        return {str(key): as_value(entry) for key, entry in value.items() if entry is not None}
    if not isinstance(value, bool | str | Fraction | Estimate | Distribution):
        raise TypeError(f"{value!r} is no whole number, Fraction, flag, text, list or mapping")
    return value
