from hypothesis import given
from hypothesis import strategies as st

from regelwerk.book.tables.grid import page_grid
from regelwerk.document import tree
from regelwerk.document.grid import Covered, grid_of
from regelwerk.document.source import Source
from regelwerk.document.walk import plain_text

SPANS = st.lists(st.lists(st.tuples(st.integers(1, 3), st.integers(1, 4)), max_size=4), max_size=6)


def table_of(spans):
    names = iter("abcdefghijklmnopqrstuvwxyz")
    rows = ([tree.Cell((tree.Text(next(names)),), colspan=wide, rowspan=high) for wide, high in row] for row in spans)
    return tree.Table(tuple(tree.Row(tuple(cells)) for cells in rows))


def drawn(place):
    if isinstance(place, Covered):
        return {"left": "<", "above": "^"}[place.side]
    return plain_text(place.children) or "."


def test_a_long_span_goes_on_below_a_shorter_one_that_crosses_it():
    table = table_of([[(1, 1), (1, 4)], [(2, 2)], [], [(1, 1), (1, 1)]])
    assert ["".join(map(drawn, places)) for places in grid_of(table)] == ["ab", "c<", "^^", "d^e"]


@given(SPANS)
def test_each_cell_fills_a_rectangle_from_the_first_free_place_of_its_row(spans):
    table, painted = table_of(spans), {}
    for y, row in enumerate(table.children):
        for cell in row.children:
            x = next(x for x in range(100) if (y, x) not in painted)
            for down in range(min(cell.rowspan, len(spans) - y)):
                painted |= {(y + down, x + right): plain_text(cell.children) for right in range(cell.colspan)}
    grid = page_grid(table, Source("seite.md", ""))
    assert {(y, x): one.text for y, row in enumerate(grid) for x, one in enumerate(row) if one.text} == painted
    assert all(row[-1].text for row in grid if row)
