"""Trying a table's conditions on its rows. Each row and condition is one example."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from regelwerk.blocks.outcomes import Outcome
from regelwerk.blocks.table.conditions import Condition, Excuse, conditions_in, excuses_in
from regelwerk.blocks.table.reader import read_entries
from regelwerk.blocks.table.row_tests import RowTest
from regelwerk.book.row_formulas import RowFormula
from regelwerk.book.scope import Use
from regelwerk.book.tables.model import RuleTable
from regelwerk.document.diagnostics import BookError, Diagnostic, collecting, error, suggestion, warning
from regelwerk.expression.values import name_key
from regelwerk.messages import _

if TYPE_CHECKING:
    from regelwerk.blocks.run import Run


def try_conditions(run: Run) -> Iterator[Outcome]:
    scope, place = run.scope(), run.page.source.locate(run.block.span)
    try:
        entries = read_entries(run.body)
        table = scope.table(name := entries["name"].text().strip(), at=place)
    except BookError:
        return  # what keeps the table from being read is reported with its definition
    try:
        conditions, excuses = conditions_in(entries), [*excuses_in(entries)]
    except BookError as problem:
        yield run.outcome(name, scope, problem)
        return
    problems: list[Diagnostic] = []
    excused: dict[tuple[int, str], Excuse] = {}
    for excuse in excuses:
        with collecting(problems):
            excused[_row_of(excuse, table), _condition_of(excuse, conditions)] = excuse
    needed: set[Excuse] = set()
    for condition in conditions:
        for row, outcome in _tried(run, table, condition):
            key = name_key(condition.name)
            if row is None:
                needed.update(excuses)  # nobody can tell
            elif not outcome.passed and (reason := excused.get((row, key)) or excused.get((row, ""))):
                needed.add(reason)
                outcome = replace(outcome, comparisons=(), errors=(), value="", left_out="excused")
            yield outcome
    needless = tuple(_needless(one, table.rows[row].title) for (row, __), one in excused.items() if one not in needed)
    if problems or needless:
        yield replace(run.outcome(name, scope, BookError(*problems) if problems else None), warnings=needless)


def _tried(run: Run, table: RuleTable, condition: Condition) -> Iterator[tuple[int | None, Outcome]]:
    """With the row, unless it is about the condition itself."""
    scope, place = run.scope(), condition.typed.location
    definition = scope.definition(table.name)
    assert definition
    try:
        test = RowTest(condition.name, RowFormula(condition.formula(run.language), scope, table))
        verdicts = [*map(test.verdict, range(len(table.rows)))]
    except BookError as problem:
        yield None, run.outcome(condition.name, scope, problem, place)
        return
    whole = run.outcome(condition.name, scope, at=place)
    if not any(verdicts):
        message = _("`{condition}` checks nothing: no row has all the values that it needs.", condition=condition.name)
        hint = _("`regelwerk fields {table}` lists the names that it has.", table=table.name)
        whole = replace(whole, warnings=(*whole.warnings, warning("must-checks-nothing", place, message, hint)))
    if whole.warnings:
        yield None, whole
    rules = tuple(one for one in whole.uses if one.row is None and one.definition is not definition)
    others = tuple(one for one in whole.uses if one.row is not None and one.definition is not definition)
    for row, verdict in enumerate(verdicts):
        yield row, test.outcome(row, verdict, whole, (*rules, *others, Use(definition, row)))
        others = () if verdict else others  # one example is enough to say that they were read


def _row_of(excuse: Excuse, table: RuleTable) -> int:
    key = name_key(excuse.row)
    for spelling in (str, name_key):
        for name in ("label", "title"):
            rows = (at for at, row in enumerate(table.rows) if spelling(getattr(row, name)) == spelling(excuse.row))
            if (found := next(rows, None)) is not None:
                return found
    quoted = f"`{excuse.row}`"
    message = _("The table `{name}` has no row for {keys}.", name=table.name, keys=quoted)
    hint = suggestion(key, (row.label for row in table.rows), _("Or remove it."))
    raise BookError(error("must-wrong-excuse", excuse.location, message, hint))


def _condition_of(excuse: Excuse, conditions: Sequence[Condition]) -> str:
    if not excuse.condition:
        return ""
    if (key := name_key(excuse.condition)) not in (name_key(one.name) for one in conditions):
        message = _("No condition is called `{name}`.", name=excuse.condition)
        hint = suggestion(excuse.condition, (one.name for one in conditions), _("Or remove it."))
        raise BookError(error("must-wrong-excuse", excuse.location, message, hint))
    return key


def _needless(excuse: Excuse, title: str) -> Diagnostic:
    message = _("{row} needs no excuse: it breaks no condition.", row=title)
    if excuse.condition:
        message = _("{row} needs no excuse: it does not break `{condition}`.", row=title, condition=excuse.condition)
    return warning("must-needless-excuse", excuse.location, message, _("Remove this line."))
