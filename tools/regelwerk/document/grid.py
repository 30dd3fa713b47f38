"""A table by rows and columns, with the places that its spanning cells cover."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from regelwerk.document import tree


@dataclass(frozen=True, slots=True)
class Covered:
    """A place that belongs to a cell further left or further up."""

    side: Literal["left", "above"]


Place = tree.Cell | Covered
EMPTY_CELL = tree.Cell(())


def grid_of(table: tree.Table) -> list[list[Place]]:
    """Short rows stay short, unless a cell from above reaches past their end."""
    grid: list[list[Place]] = []
    hanging: dict[int, int] = {}  # by column, the last row that a cell from above covers
    for number, row in enumerate(table.children):
        above = dict.fromkeys(hanging, Covered("above"))
        places: list[Place] = []
        for cell in row.children:
            while len(places) in above:
                places.append(above[len(places)])
            if cell.rowspan > 1:
                columns = range(len(places), len(places) + cell.colspan)
                hanging.update(dict.fromkeys(columns, number + cell.rowspan - 1))
            places.append(cell)
            if cell.colspan > 1:
                places.extend([Covered("left")] * (cell.colspan - 1))
        if hanging:
            places.extend(above.get(column, EMPTY_CELL) for column in range(len(places), max(above, default=-1) + 1))
            hanging = {column: last for column, last in hanging.items() if last > number}
        grid.append(places)
    return grid


def is_blank(place: Place) -> bool:
    """A cell like those that short rows are filled with."""
    return isinstance(place, tree.Cell) and not (place.children or place.header or place.colspan + place.rowspan > 2)


def is_header_row(row: tree.Row) -> bool:
    """All its cells are headers, except perhaps an empty corner."""
    cells = row.children
    if len(cells) > 1 and not cells[0].children:
        cells = cells[1:]
    return bool(cells) and all(cell.header for cell in cells)
