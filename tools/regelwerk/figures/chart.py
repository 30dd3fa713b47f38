"""An `odds` block as a chart: lines over a parameter that counts, bars for one that names cases."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import count, pairwise

from regelwerk.expression.spelling.notation import format_decimal, format_value, percent_sign
from regelwerk.expression.values import Estimate, best_guess
from regelwerk.figures import svg, symbols
from regelwerk.figures.legend import SAMPLE_WIDTH, legend
from regelwerk.figures.lettering import width_of, wrapped
from regelwerk.figures.scales import Scale, multiples, round_step, round_ticks
from regelwerk.figures.series import Odds
from regelwerk.figures.svg import Markup
from regelwerk.messages import _, sentences, translated

_PADDING, _NUMBER_GAP, _POINT_GAP, _BAR_ROW = 4, 8, 11, 18
_DASHES = (None, "7 4", "2 4")
"""Points and colours repeat after eight series; then the lines change."""


def draw_chart(odds: Odds, language: str, width: float) -> svg.Drawing:
    chart = _Chart(odds, language, width)
    places = [value for value in odds.values if isinstance(value, Fraction)]
    is_curve = len(places) == len(odds.values) and len(set(places)) > (1 if odds.is_histogram else 2)
    samples = (
        (_sample(index, is_curve and not odds.is_histogram), series.label) for index, series in enumerate(odds.series)
    )
    key, top = legend(samples, _PADDING, width - _PADDING, _PADDING)
    shapes, bottom = chart.lines(places, top + 16) if is_curve else chart.bars(top + 10)
    title = translated(_("Chart: {title}", title=odds.title) if odds.title else _("Chart"), language)
    return svg.Drawing(width, bottom + _PADDING, title, chart.description(), key + shapes)


@dataclass(frozen=True)
class _Chart:
    odds: Odds
    language: str
    width: float

    def description(self) -> str:
        first, last = (format_value(self.odds.values[index], self.language) for index in (0, -1))
        courses = (
            _(
                "{series}: from {start} at {first} to {end} at {last}.",
                series=one.label,
                start=self._text(one.values[0]),
                first=first,
                end=self._text(one.values[-1]),
                last=last,
            )
            for one in self.odds.series
        )
        return translated(sentences(_("By {axis}.", axis=self.odds.label), *courses), self.language)

    def lines(self, places: list[Fraction], top: float) -> tuple[Markup, float]:
        ticks = round_ticks(*self._extent(), intervals=5)
        numbers = [self._tick(tick, ticks[1] - ticks[0]) for tick in ticks]
        overhang = max(_widest([format_value(place, self.language) for place in places]) / 2, 6)
        if self.odds.is_histogram:
            overhang = max(overhang, self.width * 0.45 / len(places))
        left, right = _PADDING + min(_widest(numbers), self.width / 2) + 6, self.width - _PADDING
        bottom = top + min(260, self.width * 0.6)
        across = Scale(min(places), max(places), left + overhang, right - overhang)
        up = Scale(ticks[0], ticks[-1], bottom, top)
        shapes = []
        for tick, number in zip(ticks, numbers, strict=True):
            shapes.append(svg.stroke("M", left, up(tick), "H", right, stroke_opacity=0.2 if tick else None))
            shapes.append(svg.note(left - 6, up(tick) + 4, number, "end"))
        for place in self._numbered(places, across):
            shapes.append(svg.stroke("M", across(place), bottom, "v4"))
            shapes.append(
                svg.note(across(place), svg.baseline(bottom + 6), format_value(place, self.language), "middle")
            )
        draw = self._columns if self.odds.is_histogram else self._curve
        shapes += [draw(index, places, across, up) for index in range(len(self.odds.series))]
        label, top = wrapped(self.odds.label, right - left), bottom + 8 + svg.LINE_HEIGHT
        shapes.append(svg.text_lines((left + right) / 2, top, label, text_anchor="middle"))
        return svg.joined(shapes), top + len(label) * svg.LINE_HEIGHT

    def bars(self, top: float) -> tuple[Markup, float]:
        """Each bar ends in a column with its value, so no axis is needed."""
        right = self.width - _PADDING
        room = min(_widest([self._text(value) for one in self.odds.series for value in one.values]), self.width / 2)
        low, high = self._extent()
        high = max(high, Fraction(1)) if self.odds.show == "percent" else high
        across = Scale(low, high, _PADDING + 18, right - room - _NUMBER_GAP)
        shapes = []
        for case, value in enumerate(self.odds.values):
            heading = wrapped(f"{self.odds.label}: {format_value(value, self.language)}", right - _PADDING)
            shapes.append(svg.text_lines(_PADDING, top, heading))
            top += len(heading) * svg.LINE_HEIGHT + 2
            for index, series in enumerate(self.odds.series):
                shapes.append(_bar(index, across, best_guess(series.values[case]), top + _BAR_ROW / 2))
                for low, high in series.ranges[case : case + 1]:
                    shapes.append(svg.stroke("M", across(low), top + _BAR_ROW / 2, "H", across(high), stroke_width=2))
                shapes.append(svg.note(right, svg.baseline(top + 1), self._text(series.values[case]), "end"))
                top += _BAR_ROW
            top += 8
        return svg.joined(shapes), top - 8

    def _columns(self, index: int, places: list[Fraction], across: Scale, up: Scale) -> Markup:
        half, shapes = 0.42 * (across(places[1]) - across(places[0])), []
        for place, value in zip(places, self.odds.series[index].values, strict=True):
            x, tip = across(place), f"{self.odds.label} {format_value(place, self.language)}: {self._text(value)}"
            column = svg.solid("M", x - half, up(0), "V", up(best_guess(value)), "H", x + half, "V", up(0))
            shapes.append(svg.element("g", svg.element("title", tip), column))
        return svg.coloured(index, shapes, data_series=index)

    def _curve(self, index: int, places: list[Fraction], across: Scale, up: Scale) -> Markup:
        series = self.odds.series[index]
        pairs = sorted(zip(places, series.values, strict=True), key=lambda pair: pair[0])
        course = [svg.path(across(place), up(best_guess(value))) for place, value in pairs]
        shapes, free_from = [_line(index, "M", *course)], 0.0
        if ends := sorted(zip(places, series.ranges, strict=False)):
            edge = [
                *((place, low) for place, (low, _high) in ends),
                *((place, high) for place, (_low, high) in ends[::-1]),
            ]
            shapes.append(svg.solid("M", *(svg.path(across(x), up(y)) for x, y in edge), fill_opacity=0.18))
        has_room = across.end - across.start >= _POINT_GAP * (len(pairs) - 1)
        for place, value in pairs:
            if across(place) >= free_from:
                free_from = across(place) + (_POINT_GAP if has_room else 4 * _POINT_GAP)
                tip = f"{series.label}, {self.odds.label} {format_value(place, self.language)}: {self._text(value)}"
                point = symbols.point(index, across(place), up(best_guess(value)))
                shapes.append(svg.element("g", svg.element("title", tip), point))
        return svg.coloured(index, shapes, data_series=index)

    def _numbered(self, places: list[Fraction], across: Scale) -> Iterator[Fraction]:
        """The parameter's own values if all have room, else round ones."""
        room = _widest([format_value(place, self.language) for place in places]) + _NUMBER_GAP
        ordered = sorted(set(places))
        if any(across(right) - across(left) < room for left, right in pairwise(ordered)):
            least = Fraction(across.high - across.low) * round(room) / max(1, round(across.end - across.start))
            is_whole = all(place.denominator == 1 for place in places)
            ordered = multiples(round_step(max(least, Fraction(is_whole))), across.low, across.high)
        yield from ordered

    def _extent(self) -> tuple[Fraction, Fraction]:
        """Zero is always shown, so that lengths can be compared."""
        numbers = [Fraction(0), *(best_guess(value) for series in self.odds.series for value in series.values)]
        numbers += [end for series in self.odds.series for ends in series.ranges for end in ends]
        return min(numbers), max(numbers) if any(numbers) else Fraction(1)

    def _tick(self, tick: Fraction, step: Fraction) -> str:
        factor, unit = (100, percent_sign(self.language)) if self.odds.show == "percent" else (1, "")
        digits = next(digits for digits in count() if (step * factor * 10**digits).denominator == 1)
        return format_decimal(tick * factor, self.language, digits) + unit

    def _text(self, value: Fraction | Estimate) -> str:
        return self.odds.text(value, self.language)


def _sample(index: int, is_curve: bool) -> Markup:
    line = _line(index, "M0 0H", SAMPLE_WIDTH) if is_curve else ""
    return svg.coloured(index, line, symbols.point(index, SAMPLE_WIDTH / 2, 0))


def _line(index: int, *commands: str | float) -> Markup:
    dashes = _DASHES[index // len(svg.HUES) % len(_DASHES)]
    return svg.stroke(*commands, stroke_width=2, stroke_linejoin="round", stroke_dasharray=dashes)


def _bar(index: int, across: Scale, value: Fraction, y: float) -> Markup:
    track = svg.solid("M", across.start, y - 6, "H", across.end, "v12H", across.start, fill_opacity=0.08)
    bar = svg.solid("M", across(0), y - 6, "H", across(value), "v12H", across(0))
    return track + svg.coloured(index, symbols.point(index, _PADDING + 6, y), bar, data_series=index)


def _widest(numbers: list[str]) -> float:
    return max(width_of(number, svg.SMALL_FONT_SIZE) for number in numbers)
