"""pandoc's grid tables, whose cells are drawn with `+`, `-` and `|`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from regelwerk.document.source import Span
from regelwerk.document.tree import Alignment
from regelwerk.markdown.dialects.columns import LaidCell, LaidRow, Line

_ALIGNMENTS: dict[tuple[bool, bool], Alignment] = {
    (True, False): "left",
    (False, True): "right",
    (True, True): "center",
}


class _Box(NamedTuple):
    top: int
    left: int
    bottom: int
    right: int


def grid_rows(lines: Sequence[Line]) -> list[LaidRow] | None:
    """None unless every cell is closed."""
    if not (boxes := _boxes(lines)):
        return None
    tops = {top: number for number, top in enumerate(sorted({edge for box in boxes for edge in box[::2]}))}
    lefts = {left: number for number, left in enumerate(sorted({edge for box in boxes for edge in box[1::2]}))}
    doubled = [top for top in tops if top and lines[top].text.lstrip("+:").startswith("=")]
    if len(doubled) > 1 and doubled[-1] == len(lines) - 1:  # the last two enclose the foot
        del doubled[-2:]
    head_end = doubled[0] if doubled else 0
    cells: dict[int, list[LaidCell]] = {top: [] for top in [*tops][:-1]}
    edges = [*lefts]
    for top, left, bottom, right in sorted(boxes):
        shares = [Span(line.offset(left + 1), line.offset(right)) for line in lines[top + 1 : bottom]]
        colons = lines[head_end].at(left + 1) == ":", lines[head_end].at(edges[lefts[left] + 1] - 1) == ":"
        spans = lefts[right] - lefts[left], tops[bottom] - tops[top]
        cells[top].append(LaidCell(shares, top < head_end, _ALIGNMENTS.get(colons, ""), *spans))
    return [
        LaidRow(Span(lines[top + 1].span.start, lines[bottom].span.end), cells[top])
        for top, bottom in zip(cells, [*tops][1:], strict=True)
    ]


def _boxes(lines: Sequence[Line]) -> list[_Box] | None:
    """Each cell's corners are where its neighbours to the right and below start."""
    first, last = lines[0].column(0), lines[0].column(len(lines[0].text) - 1)
    filled = dict.fromkeys(range(first, last), 0)  # for each column, the line down to which cells are known
    boxes = []
    for top in range(len(lines) - 1):
        for left in filled if "+" in lines[top].text else ():
            if filled[left] == top:
                if not (box := _box_at(lines, top, left, last)):
                    return None
                boxes.append(box)
                filled.update(dict.fromkeys(range(left, box.right), box.bottom))
    return boxes if {*filled.values()} == {len(lines) - 1} else None


def _box_at(lines: Sequence[Line], top: int, left: int, last: int) -> _Box | None:
    for right in range(left + 1, last + 1):
        if lines[top].at(right) != "+":
            continue
        for bottom in range(top + 1, len(lines)):
            line = lines[bottom]
            if line.at(right) not in "+|":
                break
            if line.at(left) == line.at(right) == "+" and all(line.at(at) in "-=:+" for at in range(left, right)):
                return _Box(top, left, bottom, right)
    return None
