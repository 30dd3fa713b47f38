"""Chances as bars in the terminal."""

from __future__ import annotations

import shutil
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate

import click

from regelwerk.cli import terminal
from regelwerk.expression.arithmetic import rounded
from regelwerk.expression.spelling.notation import format_decimal, format_fraction, format_percent, format_value
from regelwerk.expression.values import Distribution
from regelwerk.messages import _, pgettext

_WIDEST_BAR = 40
_WIDEST_LABEL = 44
_WIDEST_FRACTION = 21
_RARE = Fraction(1, 20_000)
"""Rounds to 0,00 %."""


def show_distribution(roll: Distribution, language: str) -> None:
    """The long, thin tails of a roll of numbers are gathered into one line each."""
    labels = [format_value(result, language) for result, _ in roll.chances]
    chances = [chance for _, chance in roll.chances]
    numbers = [result for result, _ in roll.chances if isinstance(result, Fraction)]
    if not numbers or len(numbers) < len(chances):
        show_bars(labels, chances, language)
    else:
        rare_low, rare_high = _rare(chances), _rare(chances[::-1])
        if rare_high > 2:
            labels[-rare_high:], chances[-rare_high:] = (
                [f"≥ {labels[-rare_high]}"],
                [sum(chances[-rare_high:], roll.cut)],
            )
        if rare_low > 2:
            labels[:rare_low], chances[:rare_low] = (
                [f"≤ {labels[rare_low - 1]}"],
                [sum(chances[:rare_low], Fraction(0))],
            )
        show_bars(labels, chances, language, at_least=[1 - below for below in (Fraction(0), *accumulate(chances))])
        shares = (number * chance for number, (_, chance) in zip(numbers, roll.chances, strict=True))
        mean = rounded(sum(rounded(share, 30) for share in shares), 20)  # an exact sum of many fractions is slow
        is_short = not roll.cut and 100 % mean.denominator == 0
        shown = format_value(mean, language) if is_short else "≈ " + format_decimal(mean, language, 2)
        terminal.echo(_("mean {value}", value=shown))
    if roll.cut:
        terminal.echo(
            _("Exploding dice were cut off. Each chance is off by at most {bound}.", bound=error_bound(roll.cut))
        )


def _rare(chances: Sequence[Fraction]) -> int:
    return next((count for count, total in enumerate(accumulate(chances)) if total >= _RARE), 0)


def show_bars(
    labels: Sequence[str], chances: Sequence[Fraction], language: str, at_least: Sequence[Fraction] = ()
) -> None:
    def percent(chance: Fraction) -> str:
        return format_percent(chance, language, 2).replace("\u00a0", " ")

    if not chances:
        return
    columns = [[pgettext("column", "result"), *(_shortened(terminal.printable(label)) for label in labels)]]
    columns.append([pgettext("column", "chance"), *map(percent, chances)])
    if all(len(fraction) <= _WIDEST_FRACTION for fraction in map(format_fraction, chances)):
        columns.append([pgettext("column", "exact"), *map(format_fraction, chances)])
    if at_least:
        columns.append([pgettext("column", "at least"), *map(percent, at_least[: len(chances)])])
    widths = [max(map(terminal.width, column)) for column in columns]
    room = max(10, min(_WIDEST_BAR, shutil.get_terminal_size().columns - sum(widths) - 2 * len(widths) - 1))
    longest = max(chances) or 1
    for chance, cells in zip((None, *chances), zip(*columns, strict=True), strict=True):
        gaps = [" " * (width - terminal.width(cell)) for cell, width in zip(cells, widths, strict=True)]
        padded = [gap + cell for gap, cell in zip(gaps, cells, strict=True)]
        line = "  ".join(padded if at_least else [cells[0] + gaps[0], *padded[1:]])
        if chance is None:
            terminal.echo(click.style(line, dim=True))
        else:
            bar = "█" * round(room * chance / longest)
            terminal.echo(f"{line}  {click.style(bar, fg='cyan')}" if bar else line)


def _shortened(label: str) -> str:
    return label if len(label) <= _WIDEST_LABEL else label[: _WIDEST_LABEL - 1] + "…"


def error_bound(error: Fraction) -> str:
    """`1e-9`, rounded up to a power of ten."""
    digits = len(str(int(1 / error))) - 1 if error < 1 else 0
    return f"1e-{digits}" if digits else f"{float(error):.2g}"
