"""What `test --update` types into a cell or field. Its unit, its brackets and all markup stay."""

from __future__ import annotations

import re
from fractions import Fraction

from regelwerk.book.fields.model import before_brackets, in_brackets
from regelwerk.book.files.changes import Edit
from regelwerk.book.tables.grid import Written
from regelwerk.book.tables.model import RuleTable
from regelwerk.book.units import Units
from regelwerk.document.source import Span
from regelwerk.expression.field_parts import Part
from regelwerk.expression.spelling.notation import parse_number
from regelwerk.expression.spelling.stated_numbers import figures_in
from regelwerk.expression.stated_values import agrees, restate
from regelwerk.expression.values import Value
from regelwerk.play.comparison import mending

_HARMLESS = re.compile(r"(?:[^\W_]|[ .,/%+±−–½¼¾⅓⅔-])+")
"""What is markup neither in Markdown nor, but for the comma, in YAML and CSV."""


def mended_cell(
    table: RuleTable, row: int, column: int, part: Part, value: Value, language: str, units: Units
) -> Edit | None:
    """None where that is for the author to do: in a key, a claim or a list, and in a cell that serves several rows."""
    cell = table.rows[row].cells[column]
    written, neighbours = cell.written, (one for one in table.rows[max(0, row - 1) : row + 2])
    if column < table.key_count + table.of_pages or written.claim or isinstance(cell.value, tuple):
        return None
    if sum(one.cells[column].written is written for one in neighbours) > 1:
        return None
    start, end = (in_brackets(cell.text) if part == "bracket" else None) or (0, len(before_brackets(cell.text)))
    old = cell.text[start:end]
    value = value / units.factor(old, language) if isinstance(value, Fraction) else value
    new = value if isinstance(value, str) else restate(old, value, language)
    if not (parse_number(new, language) == value if isinstance(value, Fraction) else agrees(new, value, language)):
        return None
    if isinstance(value, Fraction) and (was := figures_in(old, language)) and (now := figures_in(new, language)):
        old, new = old[: was[0].end], new[: now[0].end]
    is_in_data = table.shown or "{" in written.location.line_text
    if not _HARMLESS.fullmatch(new) or (is_in_data and new.count(",") > old.count(",")):
        return None
    span = _typed_at(written, start, old)
    return mending(written.source, span, new) if span else None


def _typed_at(written: Written, start: int, old: str) -> Span | None:
    """The same text may stand twice, as in `1 (+1)`, and a cell's span may hold markup around it."""
    typed = written.source.text[slice(*written.span)]
    typed = re.sub(r"<[^<>]*>|\]\([^()]*\)|&#?\w+;|\[\^[^\]]*\]", lambda markup: "\0" * len(markup[0]), typed)
    pattern = re.compile(r"\s+".join(map(re.escape, old.split(" "))))
    shown, found = [one.start() for one in pattern.finditer(written.text)], [*pattern.finditer(typed)]
    if len(shown) != len(found) or start not in shown:
        return None
    return Span(*found[shown.index(start)].span()).moved(written.span.start)
