"""The shapes that tell bars, markers and series apart without colour. Each is centred on the height `y`."""

from __future__ import annotations

from regelwerk.figures import svg
from regelwerk.figures.svg import Markup

BAR_HEIGHT = 12
MOMENT_RADIUS = 7
_HALF = BAR_HEIGHT / 2
_INSET, _HATCH_GAP = 1.5, 5
_BAR_HUES = {"action": 0, "reaction": 1, "move": 2, "section": 3, "wait": 7}
_POINTS = (
    "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
    "m-3.5-3.5h7v7h-7",
    "m0-4.5l4.5 8h-9",
    "m0-5l5 5l-5 5l-5-5",
)


def bar(kind: str, left: float, right: float, y: float) -> Markup:
    """A gap is left at both ends, so that bars that follow each other can be counted. None is too short to see."""
    middle, half = (left + right) / 2, max((right - left) / 2 - _INSET, _INSET)
    left, right = middle - half, middle + half
    box = ("M", left, y - _HALF, "H", right, "v", BAR_HEIGHT, "H", left)
    match kind:
        case "reaction":
            shape = svg.stroke(*box, "Z", *_hatching(left, right, y), stroke_width=1.3)
        case "section":
            shape = svg.solid(*box, fill_opacity=0.2, stroke="currentColor", stroke_width=1.3)
        case "move":
            neck = max(left, right - 9)
            head = ("V", y - _HALF, "L", right, y, "L", neck, y + _HALF, "V", y + 2)
            shape = svg.solid("M", left, y - 2, "H", neck, *head, "H", left)
        case "wait":
            ends = svg.stroke("M", left, y - _HALF, "v", BAR_HEIGHT, "M", right, y - _HALF, "v", BAR_HEIGHT)
            shape = ends + svg.stroke("M", left, y, "H", right, stroke_width=2, stroke_dasharray="2 3")
        case _:
            shape = svg.solid(*box, stroke="currentColor")
    return svg.coloured(_BAR_HUES.get(kind, 0), shape)


def moment(kind: str, x: float, y: float) -> Markup:
    r = MOMENT_RADIUS
    return svg.coloured(_BAR_HUES.get(kind, 0), svg.solid("M", x, y - r, "l", r, r, -r, r, -r, -r))


def marker(x: float, y: float) -> Markup:
    return svg.element("circle", cx=x, cy=y, r=5)


def trail(start: float, end: float, y: float) -> Markup:
    """From where a marker stood at first."""
    ring = svg.element("circle", cx=start, cy=y, r=4.5, class_="rw-paper", fill=svg.PAPER, stroke="currentColor")
    return svg.stroke("M", start, y, "H", end, stroke_opacity=0.6) + ring


def cross(x: float, y: float) -> Markup:
    return svg.coloured(1, svg.stroke("M", x - 4, y - 4, "l8 8m0-8l-8 8", stroke_width=2))


def point(series: int, x: float, y: float) -> Markup:
    """Four shapes, filled for the first four series and hollow for the next."""
    outline = svg.path("M", x, y, _POINTS[series % len(_POINTS)], "Z")
    if series // len(_POINTS) % 2:
        return svg.element(
            "path", d=outline, class_="rw-paper", fill=svg.PAPER, stroke="currentColor", stroke_width=1.5
        )
    return svg.element("path", d=outline, fill="currentColor")


def _hatching(left: float, right: float, y: float) -> list[str | float]:
    """Diagonals, cut to the box here because a pattern or a clip path would need an id."""
    commands: list[str | float] = []
    for offset in range(_HATCH_GAP - BAR_HEIGHT, int(right - left), _HATCH_GAP):
        foot = left + offset
        start, end = max(left, foot), min(right, foot + BAR_HEIGHT)
        commands += ["M", start, y + _HALF - (start - foot), "l", end - start, start - end]
    return commands
