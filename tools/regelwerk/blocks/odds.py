"""`odds`: formulas side by side, over the values of one parameter."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING

from regelwerk.blocks.changes import (
    Change,
    OddsShift,
)
from regelwerk.blocks.kind import DefinesNothing, Kind, TakesNoCells
from regelwerk.blocks.outcomes import Outcome
from regelwerk.blocks.shown import Picture, Shown, View
from regelwerk.book.parameters import parameter_values
from regelwerk.book.scope import Scope
from regelwerk.document import nodes
from regelwerk.document.data import Data
from regelwerk.document.diagnostics import BookError, Diagnostic, collecting, refusal
from regelwerk.document.source import Source
from regelwerk.document.yaml_reader import read_yaml
from regelwerk.expression import syntax
from regelwerk.expression.spelling.formulas import word_name
from regelwerk.expression.spelling.notation import format_value
from regelwerk.expression.syntax.parser import parse_formula
from regelwerk.expression.values import Distribution, Estimate, Value, best_guess
from regelwerk.figures.series import Odds, Series
from regelwerk.messages import N_, _

if TYPE_CHECKING:
    from regelwerk.blocks.run import Run


MAX_ODDS_CELLS = 1_000


class OddsBlock(DefinesNothing, TakesNoCells, Kind):
    noun = N_("Odds")
    telltale = None

    def run(self, run: Run) -> Iterator[Outcome]:
        scope = run.scope(one_block=True)
        try:
            odds = evaluate_odds(scope, run.body)
        except BookError as problem:
            yield run.outcome("odds", scope, problem)
        else:
            yield replace(run.outcome(odds.title or "odds", scope), result=odds)

    def show(self, view: View) -> Shown | None:
        if (odds := view.result) is None:
            return None
        rows = (
            [format_value(value, view.language), *(odds.text(one.values[index], view.language) for one in odds.series)]
            for index, value in enumerate(odds.values)
        )
        table = nodes.table([odds.label, *(series.label for series in odds.series)], rows, row_headers=True)
        return Shown((table,), "example", odds.title, chart_picture(odds, view.language))

    def compare_outcomes(self, page: str, old: Outcome, new: Outcome, language: str) -> Iterator[Change]:
        was, now = (_texts(one.result, language) if one.result else {} for one in (old, new))
        for (series, case), text in now.items():
            if was.get((series, case), text) != text:
                yield OddsShift(page, old.location, new.result.title, series, case, was[series, case], text)


def chart_picture(odds: Odds, language: str) -> Picture:
    from regelwerk.figures.chart import draw_chart

    return Picture("chart", partial(draw_chart, odds, language), is_exported=False)


def evaluate_odds(scope: Scope, source: Source) -> Odds:
    fields = read_yaml(source).fields(("parameter", "values", "series"), ("title", "label", "show"))
    parameter = parse_formula(fields["parameter"].excerpt(), scope.language).root
    if not isinstance(parameter, syntax.Name):
        raise fields["parameter"].refusal(
            "odds-wrong-value", _("The parameter must be a name."), _("Write one such as `n`.")
        )
    values, entries = _values(fields["values"], scope), fields["series"].entries()
    if not values or not entries:
        empty = fields["series" if values else "values"]
        raise empty.refusal("odds-wrong-value", _("This is empty."), _("Give at least one entry."))
    if len(values) * len(entries) > MAX_ODDS_CELLS:
        message = _("This table of odds has more than {limit:,} cells.", limit=MAX_ODDS_CELLS)
        raise fields["values"].refusal("limit-odds-size", message, _("Use fewer values, or split it."))
    series: list[Series] = []
    problems: list[Diagnostic] = []
    for label, entry in entries.items():
        formula = None
        with collecting(problems):
            formula = parse_formula(entry.excerpt(), scope.language)
        if formula:
            series.append(Series(label, formula.text, tuple(_cell(scope, formula, parameter, one) for one in values)))
    if problems:
        raise BookError(*problems)
    return Odds(
        fields["title"].text() if "title" in fields else "",
        parameter.spelling,
        fields["label"].text() if "label" in fields else word_name(parameter.spelling, scope.language),
        values,
        tuple(series),
        fields["show"].choice(("percent", "number", "fraction")) if "show" in fields else _fitting_show(series),
    )


def _values(entry: Data, scope: Scope) -> tuple[Value, ...]:
    if (values := parameter_values(entry, scope)) is None:
        raise entry.refusal("odds-wrong-value", _("This gives no list of values."), _("Write `1..8` or `[2, 4, 6]`."))
    return values


def _cell(scope: Scope, formula: syntax.Formula, parameter: syntax.Name, value: Value) -> Fraction | Estimate:
    result = scope.evaluate(formula, {parameter.spelling: value})
    if not isinstance(result, Fraction | Estimate):
        case = f"{parameter.spelling} = {format_value(value, scope.language)}"
        if isinstance(result, Distribution):
            message = _("For {case} this gives a roll, not a number.", case=case)
        else:
            found = format_value(result, scope.language)[:60]
            message = _("For {case} this gives `{found}`, not a number.", case=case, found=found)
        raise refusal("odds-wrong-value", formula.locate(), message, _("Put it inside `chance(…)` or `mean(…)`."))
    return result


def _fitting_show(series: list[Series]) -> str:
    numbers = [best_guess(value) for one in series for value in one.values]
    are_chances = all(0 <= number <= 1 for number in numbers) and any(0 < number < 1 for number in numbers)
    return "percent" if are_chances and not any(one.formula.startswith("mean") for one in series) else "number"


def _texts(odds: Odds, language: str) -> dict[tuple[str, str], str]:
    return {
        (series.label, f"{odds.label} {format_value(case, language)}"): odds.text(value, language)
        for series in odds.series
        for case, value in zip(odds.values, series.values, strict=True)
    }


KIND = OddsBlock()
