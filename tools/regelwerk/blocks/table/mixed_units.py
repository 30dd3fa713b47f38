"""Columns whose numbers cannot be compared, since nothing says what their units are worth."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from regelwerk.book.tables.model import Cell
from regelwerk.book.units import Units, amounts_in, is_same_unit
from regelwerk.document.diagnostics import Diagnostic, warning
from regelwerk.messages import _


def mixed_units(title: str, cells: Iterable[Cell], units: Units, language: str) -> Iterator[Diagnostic]:
    first = ""
    for cell in (one for one in cells if one.is_number and not one.text.isdigit()):
        for amount, _found in [*amounts_in(cell.text, language)][:1]:
            first, kind = first or amount.unit, units.smallest(amount.unit)
            if not is_same_unit(first, amount.unit) and not (kind and kind == units.smallest(first)):
                message = _(
                    "The column `{column}` mixes `{first}` and `{second}`, and formulas see only their numbers.",
                    column=title,
                    first=first,
                    second=amount.unit,
                )
                hint = _("Say in a `units` block what they are worth in each other, as in `1 GM = 10 SM`.")
                yield warning("table-mixed-units", cell.location, message, hint)
                return
