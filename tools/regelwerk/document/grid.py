"""A table by rows and columns, with the places that its spanning cells cover."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from regelwerk.document import tree


@dataclass(frozen=True, slots=True)
class Covered:
    """A place that belongs to a cell further left or further up."""

    side: Literal["left", "above"]
    cell: tree.Cell


Place = tree.Cell | Covered
EMPTY_CELL = tree.Cell(())


def grid_of(table: tree.Table) -> list[list[Place]]:
    """Short rows stay short, unless a cell from above reaches past their end. Where spans cross, the later one wins."""
    grid: list[list[Place]] = []
    hanging: dict[int, list[tuple[int, Covered]]] = {}  # by column, the cells from above and the last row of each
    for number, row in enumerate(table.children):
        for cells in hanging.values():
            while cells and cells[-1][0] < number:
                cells.pop()
        hanging = {column: cells for column, cells in hanging.items() if cells}
        above = {column: cells[-1][1] for column, cells in hanging.items()}
        places: list[Place] = []
        for cell in row.children:
            while len(places) in above:
                places.append(above[len(places)])
            if cell.rowspan > 1:
                reach = number + cell.rowspan - 1, Covered("above", cell)
                for column in range(len(places), len(places) + cell.colspan):
                    hanging.setdefault(column, []).append(reach)
            places.append(cell)
            if cell.colspan > 1:
                places += [Covered("left", cell)] * (cell.colspan - 1)
        places += [above.get(column, EMPTY_CELL) for column in range(len(places), max(above, default=-1) + 1)]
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
