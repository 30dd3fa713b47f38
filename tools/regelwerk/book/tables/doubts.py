"""Cells that read as one thing, where the rest of the table suggests that a spreadsheet meant another."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from regelwerk.book.tables.model import Cell
from regelwerk.document.diagnostics import Diagnostic, error, warning
from regelwerk.expression.numerals import separators

_GROUPED = re.compile(r"[^\w.,]*(?P<number>[1-9][0-9]{0,2}[.,][0-9]{3})(?![.,]?[0-9])")
_MONTHS = "Jan|Feb|Mrz|Mär|Mar|Apr|Mai|May|Jun|Jul|Aug|Sep|Okt|Oct|Nov|Dez|Dec"
_DATE = re.compile(rf"\d\d\. (?:{_MONTHS})|\d\d?-(?:{_MONTHS})|(?:{_MONTHS})[ -]\d\d|\d\d\.\d\d\.\d{{4}}")


def doubtful_numbers(cells: Sequence[Cell], language: str) -> Iterator[Diagnostic]:
    """`1.125` is a thousand and more in a German book, but hardly so beside `1.5`."""
    thousands, point = separators(language)
    numbers = [cell for cell in cells if ("." in cell.text or "," in cell.text) and cell.is_number]
    foreign = re.compile(rf"[^\w.,]*[0-9]+[{thousands}][0-9]+(?![.,]?[0-9])")
    if not (
        sign := next((cell for cell in numbers if foreign.match(cell.text) and not _GROUPED.match(cell.text)), None)
    ):
        return
    for cell in numbers:
        if found := _GROUPED.match(cell.text):
            whole, rest = found["number"][:-4], found["number"][-3:]
            message = (
                f"`{found['number']}` could be {whole}{rest} or a decimal number, since `{sign.text}` stands here too."
            )
            hint = f"Write `{whole}{rest}`, or write all decimals with `{point}` as in `{whole}{point}{rest}`."
            yield error("table-ambiguous-number", cell.location, message, hint)


def ranges_turned_dates(keys: Sequence[Cell]) -> Iterator[Diagnostic]:
    """Excel saves `1-3` as `01. Mrz`. A column of nothing but dates may be a calendar."""
    if any(re.fullmatch(r"[\d\s+–-]+", cell.text) for cell in keys):
        for cell in keys:
            if _DATE.fullmatch(cell.text):
                message = f"`{cell.text}` looks like a range that a spreadsheet turned into a date."
                yield warning("table-date-key", cell.location, message, "Type it as `1 bis 3` or `1 to 3` there.")
