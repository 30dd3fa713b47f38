"""One condition on one row: whether it holds, the values on both its sides, and the cell at which it is reported."""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

from regelwerk.blocks.outcomes import Failure, Outcome
from regelwerk.blocks.table.cell_mends import mended_cell
from regelwerk.book.row_formulas import RowFormula
from regelwerk.book.scope import Use
from regelwerk.book.tables.model import Cell
from regelwerk.book.tables.row_records import part_of
from regelwerk.book.units import amounts_in
from regelwerk.document.diagnostics import BookError, Diagnostic, refusal
from regelwerk.expression import syntax
from regelwerk.expression.field_parts import Part
from regelwerk.expression.spelling.notation import format_value
from regelwerk.expression.values import Distribution, Value
from regelwerk.messages import _, all_of, sentences
from regelwerk.play.comparison import Comparison

_LONGEST_VALUE = 80


class Verdict(NamedTuple):
    holds: bool
    errors: tuple[Diagnostic, ...] = ()


class _Equation(NamedTuple):
    """`field == formula`"""

    column: int
    part: Part
    formula: syntax.Node


_HOLDS, _BROKEN = Verdict(True), Verdict(False)


class RowTest:
    def __init__(self, name: str, formula: RowFormula) -> None:
        self.name, self.formula, self.table, self.language = name, formula, formula.table, formula.scope.language
        root = formula.formula.root
        self.sides = root.operands if isinstance(root, syntax.Comparison) else ()
        self.is_equality = isinstance(root, syntax.Comparison) and root.operators == ("==",)
        ways = (self.sides, self.sides[::-1]) if self.is_equality else ()
        self.equation = next(filter(None, (self._equation(*sides) for sides in ways)), None)

    def verdict(self, row: int) -> Verdict | None:
        """None if the row lacks a field. Raises what is wrong with the condition itself."""
        try:
            value = self.formula.value(row)
            if isinstance(value, Distribution) and self.is_equality:  # the same dice, and not the same throw
                value = self.formula.value(row, self.sides[0]) == self.formula.value(row, self.sides[1])
        except BookError as problem:
            if problem.diagnostics[0].code in ("limit-steps", "limit-recursion"):
                raise
            return Verdict(False, problem.diagnostics)
        if value is None or isinstance(value, bool):
            return None if value is None else _HOLDS if value else _BROKEN
        message = _(
            "A condition is true or false, but this one gives `{value}` for {row}.",
            value=self._worded(value),
            row=self.table.rows[row].title,
        )
        hint = _("Compare two things, as in `lk == kör + 10`.")
        if isinstance(value, Distribution):
            hint = _("It depends on dice. Ask for their `mean(…)` or a `chance(…)`.")
        raise refusal("formula-wrong-kind", self.formula.formula.locate(), message, hint)

    def outcome(self, row: int, verdict: Verdict | None, whole: Outcome, uses: tuple[Use, ...]) -> Outcome:
        """`whole` is that of the condition without any row."""
        cell = self._cell(row)
        place, subject = cell.location, f"{self.table.rows[row].title}: {self.name}"
        value, failure = "", whole.failure
        comparisons: tuple[Comparison, ...] = ()
        if verdict and not verdict.errors:
            if verdict.holds:
                value = self._stated(cell) if self.equation else format_value(True, self.language)
                comparisons = (Comparison(place, subject, value, value, True),)
            else:
                compared, failure = self._failure(row, cell, subject)
                value, comparisons = compared.actual, (compared,)
        errors = verdict.errors if verdict else ()
        return Outcome(
            whole.kind,
            whole.page,
            place,
            subject,
            value,
            comparisons,
            errors,
            uses,
            whole.missed,
            failure=failure,
            which=self.name,
            left_out="" if verdict else "skipped",
            result=self.table.rows[row],
        )

    def _equation(self, field: syntax.Node, formula: syntax.Node) -> _Equation | None:
        part: Part = "front"
        if isinstance(field, syntax.Call) and field.name.key == "bracket" and len(field.arguments) == 1:
            field, part = field.arguments[0], "bracket"
        column = self.formula.column_of(field)
        return None if column is None else _Equation(column, part, formula)

    def _cell(self, row: int) -> Cell:
        cells = self.table.rows[row].cells
        if self.equation:
            return part_of(cells[self.equation.column], self.equation.part, self.language)
        return next((cells[one] for one in self.formula.columns if not cells[one].is_missing), cells[0])

    def _stated(self, cell: Cell) -> str:
        if cell.value is not None:
            return format_value(cell.value, self.language)
        return cell.formula.text if cell.formula and not cell.written.claim else cell.text

    def _failure(self, row: int, cell: Cell, subject: str) -> tuple[Comparison, Failure]:
        title, place = self.table.rows[row].title, self.formula.formula.locate().file_and_line
        hint = _("Mend the value or the condition at {place}, or excuse the row there under `except:`.", place=place)
        if self.equation and (value := self._side(row, self.equation.formula)) is not None:
            column, part, formula = self.equation
            units, worded = self.formula.scope.names.units(), self._worded(value)
            if isinstance(value, Fraction) and (factor := units.factor(cell.text, self.language)) != 1:
                worded = f"{self._worded(value / factor)} {next(amounts_in(cell.text, self.language))[0].unit}"
            parts = {
                "row": title,
                "stated": (cell.text or self._stated(cell))[:_LONGEST_VALUE],
                "column": self.table.columns[column],
                "formula": self._typed(formula),
                "value": worded,
            }
            said = _("{row} has {stated} in `{column}`, but `{formula}` gives {value}.", **parts)
            if part == "bracket":
                said = _("{row} has {stated} in the brackets of `{column}`, but `{formula}` gives {value}.", **parts)
            if mend := mended_cell(self.table, row, column, part, value, self.language, units):
                hint = sentences(hint, _("If the rules are right, `regelwerk test --update` does it."))
            compared = Comparison(cell.location, subject, self._stated(cell), worded, False, mend)
            return compared, Failure("must-failed", said=said, hint=hint)
        said = _("{row} breaks the condition `{formula}`.", row=title, formula=self.name)
        if values := [*self._values(row)]:
            said = sentences(said, _("Here, {values}.", values=all_of(values)))
        yes, no = (format_value(one, self.language) for one in (True, False))
        return Comparison(cell.location, subject, yes, no, False), Failure("must-failed", said=said, hint=hint)

    def _values(self, row: int) -> list[str]:
        """Those on the sides of a comparison, or else those of the fields."""
        sides = ((one, self._side(row, one)) for one in self.sides if not isinstance(one, syntax.Literal))
        pairs = [(self._typed(one), self._worded(value)) for one, value in sides if value is not None]
        if not pairs:
            cells, names = self.table.rows[row].cells, self.table.column_names
            pairs = [(names[one], cells[one].text[:_LONGEST_VALUE] or _("empty")) for one in self.formula.columns]
        return [_("`{name}` is {value}", name=name, value=value) for name, value in pairs]

    def _side(self, row: int, side: syntax.Node) -> Value | None:
        try:
            return self.formula.value(row, side)
        except BookError:
            return None

    def _typed(self, node: syntax.Node) -> str:
        return syntax.Formula(node, self.formula.formula.source).text

    def _worded(self, value: Value) -> str:
        spelling = value.spelling if isinstance(value, Distribution) else ""
        return spelling or format_value(value, self.language)[:_LONGEST_VALUE]
