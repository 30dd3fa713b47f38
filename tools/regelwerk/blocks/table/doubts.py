"""Cells that read as one thing, where the rest of the table suggests that another is meant."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from regelwerk.book.tables.grid import Written
from regelwerk.book.tables.keys import Interval, Key, read_keys
from regelwerk.book.tables.model import Cell
from regelwerk.document.diagnostics import Diagnostic, error, warning
from regelwerk.document.rule_tables import no_header
from regelwerk.expression.syntax.numerals import ROMAN, separators
from regelwerk.messages import _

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
            message = _(
                "`{number}` could be {whole} or a decimal number, since `{other}` stands here too.",
                number=found["number"],
                whole=whole + rest,
                other=sign.text,
            )
            hint = _(
                "Write `{whole}{rest}`, or write all decimals with `{point}` as in `{whole}{point}{rest}`.",
                whole=whole,
                rest=rest,
                point=point,
            )
            yield error("table-ambiguous-number", cell.location, message, hint)


def doubtful_decimals(column: Sequence[Cell], language: str) -> Iterator[Diagnostic]:
    """`1,200` is a little over 1 in a German book, but hardly so among whole numbers."""
    point = separators(language)[1]
    decimals = [(cell, _GROUPED.match(cell.text)) for cell in column if cell.is_number and point in cell.text]
    if all(found and found["number"][-4] == point for _, found in decimals):
        for cell, number in ((cell, found["number"]) for cell, found in decimals if found):
            whole = number.replace(point, "")
            decimal = number.rstrip("0").rstrip(point) if number.endswith("0") else number + "0"
            message = _(
                "`{number}` counts as a decimal number in this book's language, and not as {whole}.",
                number=number,
                whole=whole,
            )
            hint = _("Write `{whole}`, or `{decimal}` if the decimal number is meant.", whole=whole, decimal=decimal)
            yield warning("table-ambiguous-number", cell.location, message, hint)


def missing_header(corner: Written, first_keys: Sequence[Key], language: str) -> Iterator[Diagnostic]:
    """The first row is taken as the header, whatever it holds."""
    keys = (*read_keys(corner.text, language), *first_keys)
    if re.fullmatch(r"[\d\s,+–-]+", corner.text) and all(isinstance(key, Interval) for key in keys):
        yield no_header(corner.text, corner.location)


def doubtful_tens(column: Sequence[Cell]) -> Iterator[Diagnostic]:
    """Among costs of 1, 2 and 3, an `X` is more often a number that is left open."""
    numbers = [cell for cell in column if cell.is_number]
    romans = [cell for cell in numbers if cell.text.strip("*").partition(" ")[0] in ROMAN]
    if all(cell.value == 10 for cell in romans) and any(cell.text[0].isdigit() for cell in numbers):
        for cell in romans:
            message = _(
                "`{text}` counts as the Roman 10, although the other numbers of this column are digits.", text=cell.text
            )
            hint = _("Write `10` if that is meant. For a number that is left open, write a word or a small `x`.")
            yield warning("table-ambiguous-number", cell.location, message, hint)


def ranges_turned_dates(keys: Sequence[Cell]) -> Iterator[Diagnostic]:
    """Excel saves `1-3` as `01. Mrz`. A column of nothing but dates may be a calendar."""
    if any(re.fullmatch(r"[\d\s+–-]+", cell.text) for cell in keys):
        for cell in keys:
            if _DATE.fullmatch(cell.text):
                message = _("`{text}` looks like a range that a spreadsheet turned into a date.", text=cell.text)
                yield warning("table-date-key", cell.location, message, _("Type it as `1 bis 3` or `1 to 3` there."))
