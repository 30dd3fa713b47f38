"""The values that a parameter runs through, in an `odds` block and in a sweep."""

from __future__ import annotations

import re

from regelwerk.book.scope import Scope
from regelwerk.document.data import Data
from regelwerk.document.source import Piece, Source
from regelwerk.expression.spelling.notation import parse_number
from regelwerk.expression.values import Value

_RANGE = re.compile(r"([-−]?\d+) *(?:[-–]|bis|to) *([-−]?\d+)")


def parameter_values(entry: Data, scope: Scope) -> tuple[Value, ...] | None:
    """A list of numbers or words, a range such as `1–8`, or a formula. None if that gives no list."""
    if not isinstance(entry.value, str):
        texts = [item.text() for item in entry.items()]
        return tuple(text if (number := parse_number(text, scope.language)) is None else number for text in texts)
    source = formula_in(entry)
    if ends := _RANGE.fullmatch(source.text):
        source = Source.joined(source.path, [Piece(f"{ends[1]}..{ends[2]}", source, 0)])
    values = scope.evaluate(source)
    return values if isinstance(values, tuple) else None


def formula_in(data: Data) -> Source:
    """The value as a formula, without the `=` that may mark it as one."""
    source = data.excerpt()
    return source.excerpt(int(source.text.startswith("=")), len(source.text))
