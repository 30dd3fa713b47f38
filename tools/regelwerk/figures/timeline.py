"""A played scene as a picture: a lane for each figure along the resolver's axis."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from regelwerk.figures import svg, symbols
from regelwerk.figures.lanes import MARKER_GAP, Lane, LanePainter, lanes_of
from regelwerk.figures.legend import SAMPLE_WIDTH, legend
from regelwerk.figures.lettering import width_of, wrapped
from regelwerk.figures.narration import KIND_WORDS, narrate, position
from regelwerk.figures.scales import Number, Scale, multiples, round_step
from regelwerk.figures.svg import Markup
from regelwerk.messages import _, ngettext, translated
from regelwerk.play.record import Play

_PADDING, _LANE_GAP = 6, 3
_NAMES_BESIDE_FROM = 560
"""In a narrower picture the names stand above their lanes and leave the whole width to the axis."""
_WIDEST_NAME = 120
_TICK_GAP, _NUMBER_GAP, _NUMBER_ROWS = 6, 4, 2


def has_timeline(play: Play) -> bool:
    return bool(play.axis) and not play.stopped_by and bool(lanes_of(play))


def timeline_title(title: str, language: str) -> str:
    return translated(_("Timeline: {title}", title=title) if title else _("Timeline"), language)


def draw_timeline(play: Play, title: str, language: str, width: float) -> svg.Drawing:
    """Only for a play that `has_timeline`."""
    lanes = lanes_of(play)
    positions = sorted({at for lane in lanes for at in lane.positions})
    widest_name = max(width_of(lane.name, bold=True) for lane in lanes)
    gutter = min(widest_name, _WIDEST_NAME) + _PADDING if width >= _NAMES_BESIDE_FROM else 0
    left, right = _PADDING + gutter, width - _PADDING
    margin = min(MARKER_GAP + max(width_of(position(at, language), bold=True) for at in positions), width / 3)
    beside_axis = _PADDING + min(width_of(play.axis, bold=True), _WIDEST_NAME) + margin / 2
    scale = Scale(positions[0], positions[-1], max(left + margin, beside_axis), right - margin)

    axis, axis_bottom = _axis(play.axis, positions, scale, language)
    painter, top = LanePainter(scale, left, right, language), axis_bottom
    shapes = [axis]
    for lane in lanes:
        painted, top = _lane(lane, painter, positions, top + _LANE_GAP, gutter)
        shapes.append(painted)
    key, bottom = legend(_legend_entries(play, lanes, language), _PADDING, right, top + 8)
    description = " ".join(narrate(play, language)).replace("\n", " ")
    return svg.Drawing(width, bottom + 4, timeline_title(title, language), description, svg.joined([*shapes, key]))


def _axis(name: str, positions: list[Number], scale: Scale, language: str) -> tuple[Markup, float]:
    """The numbers are those at which something happens: rules turn on exactly which of two comes first."""
    free_from = [0.0] * _NUMBER_ROWS
    numbered: list[tuple[int, float, str]] = []
    for at in positions:
        number = position(at, language)
        half = width_of(number, svg.SMALL_FONT_SIZE) / 2
        row = next((row for row, free in enumerate(free_from) if free <= scale(at) - half), None)
        if row is not None:
            free_from[row] = scale(at) + half + _NUMBER_GAP
            numbered.append((row, scale(at), number))
    name_lines = wrapped(name, _WIDEST_NAME, bold=True)
    lines = max(len(name_lines), 1 + max((row for row, _, _ in numbered), default=0))
    y = 2 + lines * svg.LINE_HEIGHT + 6
    numbers = (svg.note(x, svg.baseline(2, lines - 1 - row), number, "middle") for row, x, number in numbered)
    heading = svg.text_lines(_PADDING, 2 + (lines - len(name_lines)) * svg.LINE_HEIGHT, name_lines, font_weight="bold")
    return svg.joined([heading, numbers, _ruler(positions, scale, y)]), y


def _ruler(positions: list[Number], scale: Scale, y: float) -> Markup:
    least = Fraction(scale.high - scale.low) * _TICK_GAP / max(1, round(scale.end - scale.start))
    units = multiples(round_step(max(least, Fraction(1))), scale.low, scale.high)
    ticks = [svg.path("M", scale(at), y, "v-3") for at in units] + [
        svg.path("M", scale(at), y, "v-6") for at in positions
    ]
    return svg.stroke("M", scale.start, y, "H", scale.end, *ticks)


def _lane(lane: Lane, painter: LanePainter, positions: list[Number], top: float, gutter: float) -> tuple[Markup, float]:
    name = wrapped(lane.name, _WIDEST_NAME if gutter else painter.right - _PADDING, bold=True)
    name_bottom = top + 4 + len(name) * svg.LINE_HEIGHT
    content, bottom = painter.paint(lane, top + 4 if gutter else name_bottom + 2)
    bottom = max(bottom, name_bottom) + 3
    band = svg.solid("M", 0, top, "H", painter.right + _PADDING, "V", bottom, "H", 0, fill_opacity=0.07)
    columns = dict.fromkeys(round(painter.scale(at), 1) for at in positions)
    grid = svg.stroke(*(svg.path("M", x, top, "V", bottom) for x in columns), stroke_opacity=0.16)
    heading = svg.text_lines(_PADDING, top + 4, name, font_weight="bold")
    return svg.element("g", band, grid, heading, content, class_="rw-lane"), bottom


def _legend_entries(play: Play, lanes: list[Lane], language: str) -> Iterator[tuple[Markup, str]]:
    """Only what the picture shows."""
    bars, middle = [bar for lane in lanes for _row, bar in lane.bars], SAMPLE_WIDTH / 2
    for kind, word in KIND_WORDS.items():
        if any(bar.kind == kind and bar.start != bar.end for bar in bars):
            yield symbols.bar(kind, 0, SAMPLE_WIDTH, 0), translated(word(), language)
    if moments := [bar for bar in bars if bar.start == bar.end]:
        yield symbols.moment(moments[0].kind, middle, 0), translated(_("Moment"), language)
    if any(len(lane.stops) > 1 for lane in lanes):
        yield symbols.trail(4, SAMPLE_WIDTH - 4, 0) + symbols.marker(SAMPLE_WIDTH - 4, 0), play.axis
    elif any(lane.stops for lane in lanes):
        yield symbols.marker(middle, 0), play.axis
    if refused := [str(number) for number, step in enumerate(play.steps, 1) if step.turn is None]:
        entry = ngettext(
            "Not allowed: step {numbers}", "Not allowed: steps {numbers}", len(refused), numbers=", ".join(refused)
        )
        yield symbols.cross(middle, 0), translated(entry, language)
