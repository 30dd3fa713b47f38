"""One figure's lane of a timeline: its bars in rows, and below them the track with its marker."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field

from regelwerk.figures import svg, symbols
from regelwerk.figures.lettering import width_of, wrapped
from regelwerk.figures.narration import position
from regelwerk.figures.scales import Number, Scale
from regelwerk.figures.svg import Markup
from regelwerk.play.record import Bar, Play

MARKER_GAP = 9
"""From a marker's centre to its number."""
_LABEL_GAP, _ROW_GAP, _TRACK_HEIGHT = 6, 5, 18
_LONGEST_LINE = 220


@dataclass
class Lane:
    name: str
    bars: list[tuple[int, Bar]] = field(default_factory=list)
    """Each with the number of its step."""
    stops: list[tuple[int, Number | None]] = field(default_factory=list)
    """From which step on the marker stands where. The start is step 0; None takes the marker off the track."""

    @property
    def positions(self) -> list[Number]:
        ends = [end for _, bar in self.bars for end in (bar.start, bar.end)]
        return ends + [at for _, at in self.stops if at is not None]


def lanes_of(play: Play) -> list[Lane]:
    lanes: dict[str, Lane] = {}
    for number, markers in enumerate([play.start, *(step.markers for step in play.steps)]):
        lanes |= {name: Lane(name) for name in markers if name not in lanes}
        for lane in lanes.values():
            if markers.get(lane.name) != (lane.stops[-1][1] if lane.stops else None):
                lane.stops.append((number, markers.get(lane.name)))
    for number, step in enumerate(play.steps, 1):
        for bar in step.turn.bars if step.turn else ():
            lanes.setdefault(bar.lane, Lane(bar.lane)).bars.append((number, bar))
    return list(lanes.values())


@dataclass(frozen=True, slots=True)
class _Labelled:
    step: int
    bar: Bar
    lines: list[str]
    label_left: float
    left: float
    right: float
    """`left` and `right` enclose both bar and label."""


@dataclass(frozen=True, slots=True)
class LanePainter:
    scale: Scale
    left: float
    right: float
    """Labels stay between `left` and `right`."""
    language: str

    def paint(self, lane: Lane, top: float) -> tuple[Markup, float]:
        """The shapes, and where they end."""
        shapes = []
        starts = sorted(self.scale(bar.start) for _, bar in lane.bars)
        for row in _rows([self._labelled(step, bar, starts) for step, bar in lane.bars]):
            top += max(len(one.lines) for one in row) * svg.LINE_HEIGHT + 2
            shapes += [self._bar(one, top) for one in row]
            top += symbols.BAR_HEIGHT + _ROW_GAP
        if lane.stops:
            shapes += self._track(lane, top + _TRACK_HEIGHT / 2 - 1)
            top += _TRACK_HEIGHT
        return svg.joined(shapes), top

    def _labelled(self, step: int, bar: Bar, starts: list[float]) -> _Labelled:
        """A label keeps clear of the lane's next bar if two lines are enough for that."""
        left, right = sorted((self.scale(bar.start), self.scale(bar.end)))
        if bar.start == bar.end:
            left, right = left - symbols.MOMENT_RADIUS, right + symbols.MOMENT_RADIUS
        following = bisect_left(starts, right)
        room = starts[following] - left - _LABEL_GAP if following < len(starts) else self.right - left - 1
        label = f"({step}) {bar.label}"
        lines = wrapped(label, room)
        if len(lines) > 2 or " ".join(lines).split() != label.split():
            lines = wrapped(label, max(room, min(_LONGEST_LINE, self.right - self.left)))
        width = max(map(width_of, lines))
        label_left = min(left + 1, self.right - width)
        right = max(right, label_left + width + _LABEL_GAP - 1)
        return _Labelled(step, bar, lines, label_left, min(left, label_left), right)

    def _bar(self, one: _Labelled, top: float) -> Markup:
        left, right = sorted((self.scale(one.bar.start), self.scale(one.bar.end)))
        y = top + symbols.BAR_HEIGHT / 2
        is_moment = one.bar.start == one.bar.end
        shape = symbols.moment(one.bar.kind, left, y) if is_moment else symbols.bar(one.bar.kind, left, right, y)
        label = svg.text_lines(one.label_left, top - 2 - len(one.lines) * svg.LINE_HEIGHT, one.lines)
        return svg.element("g", label, shape, class_="rw-bar", data_step=one.step)

    def _track(self, lane: Lane, y: float) -> Iterator[Markup]:
        """Every stop is drawn, and all but the last are hidden: the site's control shows the one of its step."""
        start = lane.stops[0][1]
        following = [step for step, _ in lane.stops[1:]]
        for (step, at), until in zip(lane.stops, [*following, None], strict=True):
            if at is not None:
                hidden = None if until is None else "none"
                shapes = self._stop(start, at, y)
                yield svg.element("g", shapes, class_="rw-stop", data_from=step, data_until=until, display=hidden)

    def _stop(self, start: Number | None, at: Number, y: float) -> Iterator[Markup]:
        """The two numbers face away from each other, so they cannot collide."""
        side = -1 if start is not None and at < start else 1
        if start is not None and start != at:
            yield symbols.trail(self.scale(start), self.scale(at), y)
            number, anchor = position(start, self.language), "end" if side > 0 else None
            yield svg.note(self.scale(start) - side * MARKER_GAP, y + 4.5, number, anchor)
        yield symbols.marker(self.scale(at), y)
        number, anchor = position(at, self.language), None if side > 0 else "end"
        yield svg.text(self.scale(at) + side * MARKER_GAP, y + 4.5, number, font_weight="bold", text_anchor=anchor)


def _rows(bars: list[_Labelled]) -> list[list[_Labelled]]:
    """A bar goes below all earlier ones that are in its way or its label's, so that a lane reads downwards.

    Where it can, it stays in the row of the bar that it follows.
    """
    rows: list[list[_Labelled]] = []
    for bar in sorted(bars, key=lambda one: (min(one.bar.start, one.bar.end), one.step)):
        index = len(rows)
        while index and rows[index - 1][-1].right <= bar.left + 0.01:
            index -= 1
        continued = (at for at in range(index, len(rows)) if rows[at][-1].bar.end == bar.bar.start)
        if (index := next(continued, index)) == len(rows):
            rows.append([])
        rows[index].append(bar)
    return rows
