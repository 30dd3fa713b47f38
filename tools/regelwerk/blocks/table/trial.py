"""Trying a table's conditions on its rows. Each row and condition is one example."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from regelwerk.blocks.outcomes import Outcome
from regelwerk.blocks.parts import Parts
from regelwerk.blocks.table.conditions import Condition, Excuse, conditions_in, excuses_in
from regelwerk.blocks.table.reader import read_entries
from regelwerk.blocks.table.row_tests import RowTest
from regelwerk.book.row_formulas import RowFormula
from regelwerk.book.scope import Use
from regelwerk.book.tables.model import RuleTable
from regelwerk.book.tables.page_rows import digests_of
from regelwerk.document.diagnostics import BookError, Diagnostic, collecting, error, suggestion, warning
from regelwerk.document.source import Location
from regelwerk.expression.meanings import doubtful_dice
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
    for row, outcome in _Trial(run, table, conditions).outcomes():
        if row is None:
            needed.update(excuses if outcome.errors else ())  # nobody can tell
        elif not outcome.passed and (reason := excused.get((row, name_key(outcome.which))) or excused.get((row, ""))):
            needed.add(reason)
            outcome = replace(outcome, comparisons=(), errors=(), value="", left_out="excused")
        yield outcome
    needless = tuple(_needless(one, table.rows[row].title) for (row, __), one in excused.items() if one not in needed)
    if problems or needless:
        yield replace(run.outcome(name, scope, BookError(*problems) if problems else None), warnings=needless)


_Tried = Iterator[tuple[int | None, Outcome]]
"""Each with its row, unless it is about a condition itself, or is known to pass."""


class _Trial:
    def __init__(self, run: Run, table: RuleTable, conditions: Sequence[Condition]) -> None:
        self.run, self.table, self.conditions = run, table, conditions
        self.skips: dict[int, int] = {}
        """For each row that is known to break no condition, a bit for each that it skips."""
        self.open = list(range(len(table.rows)))
        self.is_row_by_row = True
        """Whether no condition looks at other rows."""

    def outcomes(self) -> _Tried:
        tests, failures = [], []
        for condition in self.conditions:
            scope = self.run.scope()
            try:
                formula = RowFormula(condition.formula(self.run.language), scope, self.table)
                tests.append((condition, RowTest(condition.name, formula)))
            except BookError as problem:
                failures.append((None, self.run.outcome(condition.name, scope, problem, condition.typed.location)))
        parts = self.run.parts if self.table.of_pages and not failures else None
        digests = self._leave_out_known(parts, [test for __, test in tests]) if parts else []
        yield from failures
        yield from self._known(len(tests))
        sound = dict.fromkeys(self.open, 0)
        for number, (condition, test) in enumerate(tests):
            for row, outcome in self._tried(number, condition, test):
                if row is None:
                    sound = sound if outcome.passed else {}
                elif not outcome.passed:
                    sound.pop(row, None)
                elif outcome.left_out and row in sound:
                    sound[row] |= 1 << number
                yield row, outcome
        if parts:
            passed = {digests[row]: skips for row, skips in (self.skips | sound).items()}
            parts.note(passed, name_key(self.table.name) if self.is_row_by_row else "")

    def _leave_out_known(self, parts: Parts, tests: Sequence[RowTest]) -> list[str]:
        """A patched row is always tried, since the place of its test tells whose it is."""
        places = sorted({place for test in tests for place in test.formula.columns})
        setting, digests = digests_of(self.table, places)
        known = parts.known((setting, [self.table.column_names[place] for place in places]))
        on_disk = self.run.book.standing.pages
        for at, row in enumerate(self.table.rows):
            if digests[at] in known and row.page and on_disk.get(row.page.name) is row.page:
                self.skips[at] = known[digests[at]]
        self.open = [row for row in self.open if row not in self.skips]
        return digests

    def _known(self, conditions: int) -> _Tried:
        for row, skips in self.skips.items():
            place = Location(self.table.rows[row].cells[0].written.source.path)
            passed = Outcome(self.run.block.kind, self.run.page.path, place, "", always_counts=True)
            yield from [(None, passed)] * (conditions - skips.bit_count())
            if skips:
                yield from [(None, replace(passed, always_counts=False, left_out="skipped"))] * skips.bit_count()

    def _tried(self, number: int, condition: Condition, test: RowTest) -> _Tried:
        scope, place = test.formula.scope, condition.typed.location
        definition = scope.definition(self.table.name)
        assert definition
        try:
            verdicts = {row: test.verdict(row) for row in self.open}
        except BookError as problem:
            yield None, self.run.outcome(condition.name, scope, problem, place)
            return
        whole = self.run.outcome(condition.name, scope, at=place)
        self.is_row_by_row &= Use(definition) not in whole.uses
        doubts = (*whole.warnings, *doubtful_dice(test.formula.formula))
        if not any(verdicts.values()) and all(skips >> number & 1 for skips in self.skips.values()):
            doubts += (_checks_nothing(condition, self.table),)
        yield None, replace(whole, warnings=tuple(dict.fromkeys(doubts)))
        others = tuple(one for one in whole.uses if one.definition is not definition)
        rules = tuple(one for one in others if one.row is None)
        for row, verdict in verdicts.items():
            uses = self._uses(test, row) if verdict and not verdict.holds else (*others, Use(definition, row))
            yield row, test.outcome(row, verdict, whole, uses)
            others = rules if verdict and verdict.holds else others  # one example is enough to say that a row was read

    def _uses(self, test: RowTest, row: int) -> tuple[Use, ...]:
        """Its own, whichever other rows were tried."""
        formula = RowFormula(test.formula.typed, scope := self.run.scope(), self.table)
        with suppress(BookError):
            formula.value(row)
        return scope.uses


def _checks_nothing(condition: Condition, table: RuleTable) -> Diagnostic:
    message = _("`{condition}` checks nothing: no row has all the values that it needs.", condition=condition.name)
    hint = _("`regelwerk fields {table}` lists the names that it has.", table=table.name)
    return warning("must-checks-nothing", condition.typed.location, message, hint)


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
