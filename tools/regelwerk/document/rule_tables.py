"""What shows of a rule table before the dear work of reading its cells: that it is too large, or has no header."""

from __future__ import annotations

import re
from contextlib import suppress

import yaml

from regelwerk.document.diagnostics import Diagnostic, refusal, warning
from regelwerk.document.source import Location
from regelwerk.document.yaml_reader import MAX_DEPTH, events_in
from regelwerk.messages import _

MAX_TABLE_CELLS = 200_000


def no_header(first_cell: str, place: Location) -> Diagnostic:
    message = _("The row `{first_cell}` counts as this table's header, so no formula finds it.", first_cell=first_cell)
    return warning("table-no-header", place, message, _("Give the table a header with the names of its columns."))


def check_size(cells: int, place: Location) -> None:
    if cells > MAX_TABLE_CELLS:
        message = _("This table has more than {limit:,} cells.", limit=MAX_TABLE_CELLS)
        raise refusal("limit-table-size", place, message, _("Split it into several tables."))


def check_html_size(text: str, start: int, place: Location) -> None:
    """For the table that opens at this offset. Empty lines may stand in it, so it is not one block."""
    if text[start : start + 6].lower() == "<table":
        end = re.compile(r"(?i)</?table\b|\Z").search(text, start + 1)
        if end and end.start() - start > MAX_TABLE_CELLS:
            without_comments = re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", text[start : end.start()])
            check_size(len(re.findall(r"(?i)<t[dh][\s>]", without_comments)), place)


def check_yaml_size(text: str, place: Location, *, in_block: bool) -> None:
    """For a list of rows, or for a block that has one as `rows:`. Broken YAML is left to its reader."""
    if len(text) <= 2 * MAX_TABLE_CELLS:
        return
    depth, cells, in_row, is_first = 0, 0, 0, True
    row_depth, in_rows, is_mapping = 2 + in_block, not in_block, False
    with suppress(yaml.YAMLError):
        for event in events_in(text):
            if type(event) is yaml.ScalarEvent:
                if depth == row_depth:
                    in_row += 1
                elif depth == in_block == 1:
                    in_rows = event.value.lower() == "rows"
            elif isinstance(event, yaml.CollectionStartEvent):
                if (depth := depth + 1) > MAX_DEPTH:
                    return
                is_mapping, in_row = type(event) is yaml.MappingStartEvent, 0
            elif isinstance(event, yaml.CollectionEndEvent):
                if depth == row_depth and in_rows:  # of lists, the first holds the headers
                    check_size(cells := cells + (in_row // 2 if is_mapping else 0 if is_first else in_row), place)
                    is_first = False
                depth -= 1
