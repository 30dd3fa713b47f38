"""The `odds` block: formulas side by side, over the values of one parameter."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from regelwerk.book.parameters import parameter_values
from regelwerk.book.scope import Scope
from regelwerk.document.data import Data
from regelwerk.document.diagnostics import BookError, Diagnostic, collecting, refusal
from regelwerk.document.source import Source
from regelwerk.document.yaml_reader import read_yaml
from regelwerk.expression import syntax
from regelwerk.expression.spelling.formulas import word_name
from regelwerk.expression.spelling.notation import format_decimal, format_fraction, format_percent, format_value
from regelwerk.expression.syntax.parser import parse_formula
from regelwerk.expression.values import Distribution, Estimate, Value, best_guess

MAX_ODDS_CELLS = 1_000


@dataclass(frozen=True, slots=True)
class Series:
    label: str
    formula: str
    values: tuple[Fraction | Estimate, ...]
    """One for each value of the parameter."""


@dataclass(frozen=True, slots=True)
class Odds:
    title: str
    parameter: str
    label: str
    """The heading of the parameter's column."""
    values: tuple[Value, ...]
    series: tuple[Series, ...]
    show: str
    """`percent`, `number` or `fraction`."""

    def text(self, value: Fraction | Estimate, language: str) -> str:
        if self.show == "percent":
            return format_percent(value, language)
        if isinstance(value, Fraction) and (self.show == "fraction" or value.denominator == 1):
            return format_fraction(value)
        return format_value(value, language) if self.show == "fraction" else format_decimal(value, language, 2)


def evaluate_odds(scope: Scope, source: Source) -> Odds:
    fields = read_yaml(source).fields(("parameter", "values", "series"), ("title", "label", "show"))
    parameter = parse_formula(fields["parameter"].excerpt(), scope.language).root
    if not isinstance(parameter, syntax.Name):
        raise fields["parameter"].refusal("odds-wrong-value", "The parameter must be a name.", "Write one such as `n`.")
    values, entries = _values(fields["values"], scope), fields["series"].entries()
    if not values or not entries:
        empty = fields["series" if values else "values"]
        raise empty.refusal("odds-wrong-value", "This is empty.", "Give at least one entry.")
    if len(values) * len(entries) > MAX_ODDS_CELLS:
        message = f"This table of odds has more than {MAX_ODDS_CELLS:,} cells."
        raise fields["values"].refusal("limit-odds-size", message, "Use fewer values, or split it.")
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
        raise entry.refusal("odds-wrong-value", "This gives no list of values.", "Write `1..8` or `[2, 4, 6]`.")
    return values


def _cell(scope: Scope, formula: syntax.Formula, parameter: syntax.Name, value: Value) -> Fraction | Estimate:
    result = scope.evaluate(formula, {parameter.spelling: value})
    if not isinstance(result, Fraction | Estimate):
        found = "a roll" if isinstance(result, Distribution) else f"`{format_value(result, scope.language)[:60]}`"
        message = f"For {parameter.spelling} = {format_value(value, scope.language)} this gives {found}, not a number."
        raise refusal("odds-wrong-value", formula.locate(), message, "Put it inside `chance(…)` or `mean(…)`.")
    return result


def _fitting_show(series: list[Series]) -> str:
    numbers = [best_guess(value) for one in series for value in one.values]
    are_chances = all(0 <= number <= 1 for number in numbers) and any(0 < number < 1 for number in numbers)
    return "percent" if are_chances and not any(one.formula.startswith("mean") for one in series) else "number"
