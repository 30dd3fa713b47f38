"""Formulas that have a table's columns as names, and are worked out for one row after another."""

from __future__ import annotations

from collections import Counter
from dataclasses import fields, replace
from typing import Any

from regelwerk.book.definitions import TABLE
from regelwerk.book.scope import Scope
from regelwerk.book.tables.lookup import TableLookup
from regelwerk.book.tables.model import Cell, RuleTable
from regelwerk.book.tables.row_records import NoValue, RowRecord
from regelwerk.document.diagnostics import BookError, error, nearest, refusal
from regelwerk.expression import syntax
from regelwerk.expression.meanings import UnknownName, unknown_names
from regelwerk.expression.values import Value, name_key
from regelwerk.messages import _, joined

MAX_ROW_STEPS = 3_000_000

_ROW = "row 0"
"""No author can type this name."""


class RowFormula:
    def __init__(self, formula: syntax.Formula, scope: Scope, table: RuleTable) -> None:
        """`table` is one that this scope has given out. Raises a BookError for names that mean nothing."""
        lookup = scope.names.meaning(name_key(table.name))
        assert isinstance(lookup, TableLookup)
        self.lookup, self.table, self.scope, self.typed = lookup, table, scope, formula
        self._values: dict[object, Value | None] = {}
        """By what the cells say, since hundreds of monsters have `10 (+0)`."""
        self.columns: list[int] = []
        """Those that it names, in that order."""
        self.formula = syntax.Formula(self._bound(formula.root, frozenset()), formula.source)
        row = syntax.Name(_ROW, name_key(_ROW), formula.root.span)
        if problems := [*map(self._with_nearest_field, unknown_names(self.formula, [row], scope.names))]:
            raise BookError(*dict.fromkeys(found for one in problems for found in one.diagnostics))

    def value(self, row: int, part: syntax.Node | None = None) -> Value | None:
        """None where the row lacks a value that is needed. `part` is a node of `self.formula`."""
        cells = self.table.rows[row].cells
        said = [cells[place] for place in self.columns]
        key = (id(part), *[(one.text, one.is_missing, bool(one.written.claim) and row + 1) for one in said])
        if key not in self._values:
            self._values[key] = self._worked_out(row, part)
        return self._values[key]

    def _worked_out(self, row: int, part: syntax.Node | None) -> Value | None:
        formula = syntax.Formula(part, self.formula.source) if part else self.formula
        if self.scope.steps > MAX_ROW_STEPS:
            message = _("This takes more than {limit:,} steps for all rows together.", limit=MAX_ROW_STEPS)
            raise refusal("limit-steps", formula.locate(), message, _("Make it simpler, or split the table."))
        record = RowRecord(self.lookup, row, "front")
        try:
            return self.scope.evaluate(formula, {_ROW: record})
        except BookError as problem:
            if isinstance(problem, NoValue) and problem.row is self.table.rows[row]:
                return None
            raise self._at_its_cell(problem, row) from None

    def column_of(self, node: syntax.Node) -> int | None:
        """That which a node of `self.formula` names, if it is nothing else."""
        if isinstance(node, syntax.Field) and isinstance(node.target, syntax.Name) and node.target.spelling == _ROW:
            return self.table.column(node.name.spelling)
        return None

    def _bound(self, node: Any, local: frozenset[str]) -> Any:
        if isinstance(node, syntax.Name):
            if node.key in local or (place := self.table.column(node.spelling)) is None:
                return node
            self.columns += [place] * (place not in self.columns)
            return syntax.Field(syntax.Name(_ROW, name_key(_ROW), node.span), node, node.span)
        parts, changes = {id(part) for part in syntax.parts_of(node)}, dict[str, Any]()
        for name, value in ((one.name, getattr(node, one.name)) for one in fields(node)):
            binds = isinstance(node, syntax.Comprehension) and name != "over"
            seen = local | {node.variable.key} if binds else local
            if isinstance(node, syntax.Index) and name == "target" and self._is_table(value):
                continue  # in `waffe[waffe]`, only the second is the column
            if id(value) in parts:
                changes[name] = self._bound(value, seen)
            elif type(value) is tuple and value and id(value[0]) in parts:
                changes[name] = tuple(self._bound(one, seen) for one in value)
        return replace(node, **changes) if changes else node

    def _is_table(self, node: syntax.Node) -> bool:
        found = self.scope.definition(node.key) if isinstance(node, syntax.Name) else None
        return found is not None and found.sort == TABLE

    def _with_nearest_field(self, problem: BookError) -> BookError:
        if not isinstance(problem, UnknownName):
            return problem
        found = problem.diagnostics[0]
        message = _("`{name}` is neither a column of `{table}` nor a rule.", name=problem.name, table=self.table.name)
        if self.table.of_pages:
            message = _("No page of `{table}` has a field `{name}`.", name=problem.name, table=self.table.name)
        if near := nearest(name_key(problem.name), filter(None, self.table.column_names)):
            return BookError(replace(found, message=message, hint=_("Did you mean `{name}`?", name=near)))
        hint = _("`regelwerk fields {table}` lists the names that it has.", table=self.table.name)
        return BookError(replace(found, message=message, hint=joined(" ", [found.hint, hint])))

    def _at_its_cell(self, problem: BookError, row: int) -> BookError:
        """What goes wrong for one row is mostly the fault of a cell that is unlike the others in its column."""
        found, cells = problem.diagnostics[0], self.table.rows[row].cells
        if not found.code.startswith(("formula-", "table-no-row")) or not self.columns:
            return problem
        odd = [place for place in self.columns if kind_of_cell(cells[place]) not in ("", self._usual_kind(place))]
        named = [place for place in self.columns if cells[place].text[:40] in str(found.message) and cells[place].text]
        place = next(iter(odd or named or [one for one in self.columns if not cells[one].is_empty] or [0]))
        lead = _(
            "`{formula}` ({place}) cannot be worked out for {row}.",
            formula=self.formula.text,
            place=self.formula.locate().file_and_line,
            row=self.table.rows[row].title,
        )
        hint = found.hint
        if odd:
            hint = _("Write it like the other values of `{column}`.", column=self.table.columns[place])
        return BookError(error(found.code, cells[place].location, joined("\n", [lead, found.message]), hint))

    def _usual_kind(self, place: int) -> str:
        return self.scope.book.derived(_usual_kind, self.table, place)


def kind_of_cell(cell: Cell) -> str:
    """`number`, `dice`, `flag`, `list` or `text`; empty for an empty cell."""
    if cell.formula or cell.problems:
        return "number" if cell.written.claim else "dice"
    kinds = {str: "text", bool: "flag", tuple: "list", type(None): ""}
    return kinds.get(type(cell.value), "number")


def _usual_kind(_book: object, table: RuleTable, place: int) -> str:
    kinds = Counter(filter(None, (kind_of_cell(row.cells[place]) for row in table.rows)))
    return max(kinds, key=kinds.__getitem__, default="")
