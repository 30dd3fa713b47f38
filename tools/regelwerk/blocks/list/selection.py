"""The rows of a `list` block, chosen, sorted and grouped."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from regelwerk.blocks.changes import Cells
from regelwerk.blocks.table.mixed_units import mixed_units
from regelwerk.book.left_out import leaves_out
from regelwerk.book.parameters import formula_in
from regelwerk.book.row_formulas import RowFormula
from regelwerk.book.scope import Scope
from regelwerk.book.tables.model import RuleTable
from regelwerk.document.data import Data
from regelwerk.document.diagnostics import BookError, Diagnostic, refusal, warning
from regelwerk.document.source import Location, Source
from regelwerk.document.yaml_reader import read_yaml
from regelwerk.expression import syntax
from regelwerk.expression.spelling.notation import format_value
from regelwerk.expression.syntax.parser import parse_formula
from regelwerk.expression.values import Distribution, Estimate, Value, best_guess, name_key
from regelwerk.messages import _, translated

MAX_LIST_COLUMNS = 30
Order = tuple[Any, ...]


class Column(NamedTuple):
    header: str
    formula: RowFormula
    place: int | None
    """Of the table's column, if the formula is nothing but that."""


@dataclass
class Selection:
    title: str
    table: RuleTable
    columns: Sequence[Column]
    group: Column | None
    language: str
    groups: dict[str, list[int]] = field(default_factory=dict)
    """The rows under each heading. Without `group`, that is empty."""
    left_out: Callable[[Location], bool] | None = None
    """In an edition."""
    errors: list[Diagnostic] = field(default_factory=list)
    warnings: list[Diagnostic] = field(default_factory=list)

    def value(self, column: Column, row: int) -> Value | None:
        """A field of the wrong kind costs only its own row."""
        try:
            return column.formula.value(row) if self._may_read(column, row) else None
        except BookError as problem:
            if problem.diagnostics[0].code.startswith("limit-"):
                raise
            self.errors += (one for one in problem.diagnostics if one not in self.errors)
            return None

    def text(self, column: Column, row: int) -> str:
        """A field as its page has it, and any other formula by its value."""
        if (
            column.place is not None
            and self._may_read(column, row)
            and (text := self.table.rows[row].cells[column.place].text)
        ):
            return text
        return "" if (value := self.value(column, row)) is None else format_value(value, self.language)

    def _may_read(self, column: Column, row: int) -> bool:
        cells = self.table.rows[row].cells
        return not (self.left_out and any(self.left_out(cells[place].location) for place in column.formula.columns))

    def members(self, language: str) -> Cells:
        listed = translated(_("listed"), language)
        return {(self.table.rows[row].title, heading): listed for heading, rows in self.groups.items() for row in rows}


def select(source: Source, scope: Scope) -> Selection:
    fields = read_yaml(source).fields(("of",), ("title", "where", "sort", "group", "columns"))
    table = scope.table(fields["of"].text().strip(), at=fields["of"].location)

    def column(data: Data, header: str = "") -> Column:
        formula = RowFormula(parse_formula(formula_in(data), scope.language), scope, table)
        place = formula.column_of(formula.formula.root)
        return Column(header or (formula.formula.text if place is None else table.columns[place]), formula, place)

    given = fields.get("columns")
    entries = [] if given is None else [*given.entries().items()] if isinstance(given.value, dict) else None
    entries = entries if entries is not None else [("", one) for one in fields["columns"].one_or_more()]
    if len(entries) > MAX_LIST_COLUMNS:
        message = _("`{key}` has at most {limit} entries.", key="columns", limit=MAX_LIST_COLUMNS)
        raise fields["columns"].refusal("limit-list", message, _("Split it into several."))
    group = column(fields["group"]) if "group" in fields else None
    title = fields["title"].text() if "title" in fields else ""
    columns = [column(data, header) for header, data in entries]
    left_out = partial(leaves_out, scope.book) if scope.book.whole else None
    definition = scope.definition(name_key(table.name)) if left_out and not table.of_pages else None
    is_secret = bool(left_out and definition and left_out(definition.location))
    for at, header in enumerate(() if columns or table.of_pages or is_secret else table.columns):
        name = syntax.Name(header, name_key(header), fields["of"].span)
        columns.append(Column(header, RowFormula(syntax.Formula(name, source), scope, table), at))
    found = Selection(title, table, columns, group, scope.language, left_out=left_out)
    rows = [at for at, row in enumerate(table.rows) if not (row.page and scope.book.settings.excludes(row.page.path))]
    rows = [] if is_secret else rows
    if "where" in fields:
        where = column(fields["where"])
        rows = [row for row in rows if _holds(found, where, row)]
    if table.of_pages:
        rows.sort(key=lambda row: order(table.rows[row].title))
    for data in reversed(fields["sort"].one_or_more() if "sort" in fields else ()):
        by = column(data)
        rows.sort(key=lambda row: order(found.value(by, row)))  # it is used at once
        if by.place is not None and table.of_pages:
            cells = (table.rows[row].cells[by.place] for row in rows)
            found.warnings += mixed_units(by.header, cells, scope.names.units(), scope.language)
    found.groups = _grouped(found, group, rows) if group else {"": rows}
    for one, row in ((one, row) for one in found.columns if one.place is None for row in rows):
        found.value(one, row)
    if not rows:
        message = _("No row of `{table}` is left for this list.", table=table.name)
        found.warnings.append(
            warning("list-empty", fields.get("where", fields["of"]).location, message, _("Check its `where`."))
        )
    return found


def _holds(found: Selection, where: Column, row: int) -> bool:
    if (value := found.value(where, row)) is None or isinstance(value, bool):
        return bool(value)
    message = _(
        "A condition is true or false, but this one gives `{value}` for {row}.",
        value=format_value(value, found.language)[:60],
        row=found.table.rows[row].title,
    )
    hint = _("Compare it with something, or ask `has(…)`.")
    raise refusal("formula-wrong-kind", where.formula.formula.locate(), message, hint)


def _grouped(found: Selection, group: Column, rows: Sequence[int]) -> dict[str, list[int]]:
    """A row whose value is a list stands under each of its entries. Rows without a value come last."""
    groups: dict[Order, tuple[str, list[int]]] = {}
    for row in rows:
        value = found.value(group, row)
        for one in (value or (None,)) if isinstance(value, tuple) else (value,):
            typed = found.text(group, row).partition(" (")[0] if one is value else ""
            heading = "–" if one is None else typed or format_value(one, found.language)
            heading = (
                f"{group.header} {heading}" if isinstance(one, Fraction | bool) and group.place is not None else heading
            )
            groups.setdefault(order(one), (heading, []))[1].append(row)
    by_heading: dict[str, list[int]] = {}
    for _key, (heading, its) in sorted(groups.items()):
        by_heading.setdefault(heading, []).extend(its)
    return by_heading


def order(value: Value | None) -> Order:
    """Numbers, then words as in a German dictionary (ä is a, ß is ss, 2 comes before 10), then what has no value."""
    match value:
        case bool() | Fraction() | Estimate():
            return 0, best_guess(Fraction(value) if isinstance(value, bool) else value)
        case Distribution():
            return 0, sum(one * chance for one, chance in value.chances if isinstance(one, Fraction))
        case str():
            bare = "".join(
                one for one in unicodedata.normalize("NFKD", value.casefold()) if not unicodedata.combining(one)
            )
            words = re.findall(r"([0-9]{1,18})|([^\W\d_]+)", bare)
            return 1, tuple((word, int(digits or 0)) for digits, word in words), value.casefold()
        case tuple():
            return 2, tuple(map(order, value))
    return (3,)
