"""`odds` and `roll`."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from random import Random

import click

from regelwerk.book.definitions import TABLE
from regelwerk.book.scope import Scope
from regelwerk.book.tables.model import Cell, Row, RuleTable
from regelwerk.cli import terminal
from regelwerk.cli.bar_chart import show_bars
from regelwerk.cli.evaluate import formula_command, formula_source, open_scope, show_value
from regelwerk.document.diagnostics import refusal
from regelwerk.document.source import Source
from regelwerk.expression.evaluation import Throw
from regelwerk.expression.spelling.notation import format_value
from regelwerk.messages import _


@formula_command("odds", "EXPR|TABLE")
def odds(words: tuple[str, ...], page: str | None, with_ids: tuple[str, ...]) -> None:
    """Show how likely each result of a roll, or each row of a table, is."""
    source = formula_source(words)
    scope = open_scope(source, page, with_ids)
    if table := _rolled_table(source, scope):
        chances = [row.chance or Fraction(0) for row in table.rows]
        show_bars([_summary(row) for row in table.rows], chances, scope.language)
    else:
        show_value(scope.evaluate(source), scope.language)
        terminal.show_diagnostics(scope.warnings, err=True)


@formula_command("roll", "EXPR|TABLE")
@click.option("--seed", type=int, metavar="N", help="The same number gives the same throws.")
def roll(words: tuple[str, ...], page: str | None, with_ids: tuple[str, ...], seed: int | None) -> None:
    """Roll dice, or a row of a table."""
    source, generator = formula_source(words), Random(seed)
    scope = open_scope(source, page, with_ids)
    if table := _rolled_table(source, scope):
        _roll_row(table, source, scope, generator)
        return
    value, throws = scope.roll(source, generator)
    terminal.echo(click.style(terminal.printable(format_value(value, scope.language)), bold=True))
    if throws:
        terminal.echo(click.style(terminal.printable(_told(throws, scope.language)), dim=True))
    terminal.show_diagnostics(scope.warnings, err=True)


def _rolled_table(source: Source, scope: Scope) -> RuleTable | None:
    name = source.text.strip()
    definition = scope.definition(name) if name.replace("-", "_").isidentifier() else None
    if definition is None or definition.sort is not TABLE:
        return None
    table = scope.table(name, at=source.locate(0))
    if not table.roll:
        hint = _("Add `roll: W6` to its block, or give the dice yourself: `{name}[W6]`.", name=name)
        raise refusal(
            "table-no-roll", definition.location, _("The table `{name}` does not say what to roll.", name=name), hint
        )
    return table


def _summary(row: Row) -> str:
    return " ".join([row.label, *[cell.text for cell in row.cells[len(row.keys) :] if cell.text][:1]])


def _roll_row(table: RuleTable, source: Source, scope: Scope, generator: Random) -> None:
    dice = [formula for formula in table.rolls if formula]
    if len(dice) < table.key_count:
        keys = ", ".join(
            formula.text if formula else name for formula, name in zip(table.rolls, table.column_names, strict=False)
        )
        message = _("Dice alone do not pick a row of `{name}`.", name=table.name)
        hint = _("Fill in the other keys: `{name}[{keys}]`.", name=table.name, keys=keys)
        raise refusal("table-no-roll", source.locate(0), message, hint)
    results = [scope.roll(formula, generator)[0] for formula in dice]
    told = ", ".join(
        f"{one.text} = {format_value(key, scope.language)}" for one, key in zip(dice, results, strict=True)
    )
    row = scope.row(table.name, *results, at=source.locate(0))
    terminal.echo(click.style(terminal.printable(told), dim=True))
    for title, cell in list(zip(table.columns, row.cells, strict=True))[table.key_count :]:
        if not cell.is_empty:
            terminal.echo(terminal.printable(f"{title}: {_worked_out(cell, scope, generator)}"))


def _worked_out(cell: Cell, scope: Scope, generator: Random) -> str:
    """Dice in a cell are rolled too."""
    if cell.formula is None:
        return cell.text
    value = format_value(scope.roll(cell.formula, generator)[0], scope.language)
    return value if cell.written.claim else f"{cell.text} → {value}"


def _told(throws: Sequence[Throw], language: str) -> str:
    def told(throw: Throw) -> str:
        return (throw.dice or _("dice")) + ": " + " ".join(format_value(face, language) for face in throw.faces)

    return ", ".join(map(told, throws))
