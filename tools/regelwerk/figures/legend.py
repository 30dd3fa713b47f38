"""The key below or above a picture."""

from __future__ import annotations

from collections.abc import Iterable

from regelwerk.figures import svg
from regelwerk.figures.lettering import width_of, wrapped
from regelwerk.figures.svg import Markup

SAMPLE_WIDTH = 24
_SAMPLE_GAP, _ENTRY_GAP, _ROW_GAP = 6, 14, 4


def legend(entries: Iterable[tuple[Markup, str]], left: float, right: float, top: float) -> tuple[Markup, float]:
    """Entries flow like words; the second result is where they end. A sample runs from (0, 0) to (SAMPLE_WIDTH, 0)."""
    shapes, x, bottom, indent = [], left, top, SAMPLE_WIDTH + _SAMPLE_GAP
    for sample, words in entries:
        lines = wrapped(words, right - left - indent, svg.SMALL_FONT_SIZE) or [""]
        width = indent + max(width_of(line, svg.SMALL_FONT_SIZE) for line in lines)
        if x > left and x + width > right:
            x, top = left, bottom + _ROW_GAP
        shapes.append(svg.element("g", sample, transform=svg.path("translate(", x, top + svg.LINE_HEIGHT / 2, ")")))
        shapes.append(svg.note_lines(x + indent, top, lines))
        x, bottom = x + width + _ENTRY_GAP, max(bottom, top + len(lines) * svg.LINE_HEIGHT)
    return svg.joined(shapes), bottom
