"""A table's row as formulas see it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from fractions import Fraction
from typing import Protocol

from regelwerk.book.fields.model import before_brackets, in_brackets
from regelwerk.book.tables.columns import read_column
from regelwerk.book.tables.grid import Written
from regelwerk.book.tables.keys import without_mark
from regelwerk.book.tables.model import Cell, Row, RuleTable
from regelwerk.book.units import Units
from regelwerk.document.diagnostics import BookError, error
from regelwerk.document.source import Span
from regelwerk.expression.arithmetic import tidy
from regelwerk.expression.field_parts import Part, WrittenRow
from regelwerk.expression.meanings import Defined, Names
from regelwerk.expression.operands import Operand, Record
from regelwerk.messages import _

_MAY_BE_AMOUNT = re.compile(r"[-−+*\s]*[\d½¼¾⅓⅔].*?[^\d\s.,/%*()+−-]")


class NoValue(BookError):
    """A formula has read a field that is empty or missing."""

    row: Row


class BookNames(Names, Protocol):
    def units(self) -> Units: ...


class Owner(Protocol):
    table: RuleTable
    scope: BookNames
    language: str
    note: Callable[[int | None], None]

    def column(self, name: str) -> int: ...


class RowRecord(WrittenRow):
    def __init__(self, lookup: Owner, index: int, part: Part = "value") -> None:
        self.lookup, self.index, self.row, self.part = lookup, index, lookup.table.rows[index], part
        self._formulas: dict[int, Defined] = {}
        self._views: dict[Part, RowRecord] = {}

    def seen(self, part: Part) -> Record:
        if part not in self._views:
            self._views[part] = RowRecord(self.lookup, self.index, part)
        return self._views[part]

    def names(self) -> Iterable[str]:
        pairs = zip(self.lookup.table.column_names, self.row.cells, strict=True)
        return [name for name, cell in pairs if name and not cell.is_empty]

    def has(self, name: str) -> bool:
        """Among pages, a field that none of them has is a slip of the pen."""
        table = self.lookup.table
        place = self.lookup.column(name) if table.of_pages else table.column(name)
        return place is not None and not self._cell(place).is_empty

    def field(self, name: str) -> Operand:
        place = self.lookup.column(name)
        self.lookup.note(self.index)
        cell, table = self._cell(place), self.lookup.table
        if cell.problems:
            raise BookError(*cell.problems)
        if cell.formula:
            label = f"{table.name}[{self.row.label}].{table.column_names[place]}"
            return self._formulas.setdefault(place, Defined(label, (), cell.formula, self.lookup.scope))
        if cell.value is None:
            raise self._no_value(place, cell)
        if _has_unit(cell) and (worth := self._worth(cell)) is not None:
            return tidy(worth)
        if isinstance(cell.value, tuple):
            return tuple(tidy(one) if isinstance(one, Fraction) else one for one in cell.value)
        return tidy(cell.value) if isinstance(cell.value, Fraction) else cell.value

    def _worth(self, cell: Cell) -> Fraction | None:
        text = cell.text if cell.value == cell.text else before_brackets(cell.text)
        return self.lookup.scope.units().worth(without_mark(text), self.lookup.language)

    def _cell(self, place: int) -> Cell:
        return part_of(self.row.cells[place], self.part, self.lookup.language)

    def _no_value(self, place: int, cell: Cell) -> NoValue:
        values = {"columns": self.lookup.table.columns[place], "label": self.row.title}
        message = _("A formula needs `{columns}` of `{label}`, but this cell has no value.", **values)
        hint = _("Fill it in. If it means zero, write 0.")
        if cell.is_missing:
            message = _("A formula needs `{columns}` of `{label}`, but this page has no such field.", **values)
            hint = _("Add it to the page, or let the formula ask `has(…)` first.")
        elif self.part.startswith("bracket"):
            message = _("A formula needs the brackets in `{columns}` of `{label}`, but there are none.", **values)
            hint = _("Add them, or let the formula ask `has(bracket(…))` first.")
        problem = NoValue(error("table-empty-cell", cell.location, message, hint))
        problem.row = self.row
        return problem


def _has_unit(cell: Cell) -> bool:
    return isinstance(cell.value, Fraction | str) and not cell.text.isdigit() and bool(_MAY_BE_AMOUNT.match(cell.text))


def part_of(cell: Cell, part: Part, language: str) -> Cell:
    if part == "value" or cell.is_missing:
        return cell
    if part == "text":
        return Cell(cell.written, cell.text)
    if part == "front":
        if cell.value != cell.text or (front := before_brackets(cell.text)) == cell.text:
            return cell
        (read,) = read_column([replace(cell.written, text=front)], language)
        return cell if isinstance(read.value, str) else replace(read, written=cell.written)
    if (inside := in_brackets(cell.text)) is None:
        return Cell(cell.written, None)
    if part == "bracket text":
        return Cell(cell.written, cell.text[slice(*inside)])
    written, text = cell.written, cell.text[slice(*inside)]
    typed = written.source.text[slice(*written.span)]
    start = typed.find(text, typed.find("("))
    span = Span(start, start + len(text)).moved(written.span.start) if start >= 0 else written.span
    return read_column([Written(text, written.source, span)], language)[0]
