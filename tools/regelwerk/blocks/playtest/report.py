"""A playtest for readers: its measures with their intervals, a chart, and one typical run."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from math import floor

from regelwerk.blocks.odds import chart_picture
from regelwerk.blocks.scene import play_picture
from regelwerk.blocks.scene.tables import play_table
from regelwerk.blocks.shown import Shown
from regelwerk.document import nodes, tree
from regelwerk.expression.spelling.formulas import word_name
from regelwerk.expression.spelling.notation import format_decimal, format_value
from regelwerk.figures.scales import round_step
from regelwerk.figures.series import Odds, Series
from regelwerk.messages import _, translated
from regelwerk.play.playtest.intervals import interval
from regelwerk.play.playtest.measures import Case, Playtest, spelt_measure
from regelwerk.play.playtest.tally import Tally

_MOST_COLUMNS = 24
_MOST_CHARTED = 40
"""Cases of a sweep. A chart of more says less than the table."""
_RARE = Fraction(1, 1_000)


def report(playtest: Playtest, language: str, abbreviations: frozenset[str]) -> Shown:
    wording = _Wording(playtest, language, abbreviations)
    charts = [*wording.sweep_charts()] if playtest.parameters else [*wording.distributions()]
    parts = [Shown((), picture=chart_picture(odds, language)._replace(is_exported=True)) for odds in charts]
    table = wording.sweep_table() if playtest.parameters else wording.table()
    note = tree.Paragraph(nodes.inlines(wording.note()))
    return Shown((table, note), "example", playtest.title, parts=(*parts, *wording.typical_run()))


def histogram(tally: Tally) -> list[tuple[Fraction, Fraction]]:
    """Where each column starts, and its share. The thin ends are left off."""
    values, seen, kept = sorted(tally.values), Fraction(0), []
    for value in values:
        if seen + tally.values[value] > _RARE * tally.count and seen < (1 - _RARE) * tally.count:
            kept.append(Fraction(value))
        seen += tally.values[value]
    least = (kept[-1] - kept[0]) / (_MOST_COLUMNS - 1)
    if not least:
        return [(kept[0], Fraction(tally.values[kept[0]], tally.count))]
    step = round_step(max(least, Fraction(1)) if all(one.denominator == 1 for one in kept) else least)
    columns: Counter[int] = Counter()
    for value in values:
        columns[floor(value / step)] += tally.values[value]
    places = range(floor(kept[0] / step), floor(kept[-1] / step) + 1)
    return [(place * step, Fraction(columns[place], tally.count)) for place in places]


class _Wording:
    def __init__(self, playtest: Playtest, language: str, abbreviations: frozenset[str]) -> None:
        self.playtest, self.language, self.abbreviations = playtest, language, abbreviations
        self.say = partial(translated, language=language)

    def label(self, name: str) -> str:
        words = word_name(name, self.language, self.abbreviations)
        return words[:1].upper() + words[1:]

    def case(self, case: Case, names: Sequence[str]) -> str:
        return ", ".join(f"{self.label(one)}: {format_value(case.parameters[one], self.language)}" for one in names)

    def note(self) -> str:
        runs = format_decimal(Fraction(self.playtest.runs), self.language, 0)
        if self.playtest.parameters:
            text = _("{runs} runs for each row. With 95% confidence, the true value lies in the brackets.", runs=runs)
        else:
            text = _("{runs} runs. With 95% confidence, the true value lies in the interval.", runs=runs)
        return self.say(text)

    def table(self) -> tree.Table:
        tallies = self.playtest.cases[0].tallies
        rows = ([self.label(name), *spelt_measure(tally, self.language)] for name, tally in tallies.items())
        head = (_("Measure"), _("Share or mean"), _("Interval"))
        return nodes.table([self.say(one) for one in head], rows, row_headers=True)

    def sweep_table(self) -> tree.Table:
        def cell(tally: Tally) -> str:
            value, reach = spelt_measure(tally, self.language)
            return f"{value} ({reach})" if reach != "–" else value

        rows = (
            [*(format_value(one, self.language) for one in case.parameters.values()), *map(cell, case.tallies.values())]
            for case in self.playtest.cases
        )
        head = [*map(self.label, (*self.playtest.parameters, *self.playtest.measures))]
        return nodes.table(head, rows, row_headers=True)

    def distributions(self) -> Iterator[Odds]:
        for name, tally in self.playtest.cases[0].tallies.items():
            if not tally.is_share and len(tally.values) > 1:
                places, shares = zip(*histogram(tally), strict=True)
                series = Series(self.say(_("Share of the runs")), "", shares)
                yield Odds(self.label(name), name, self.label(name), places, (series,), "percent", True)

    def sweep_charts(self) -> Iterator[Odds]:
        """One for the shares, and one for each mean. A second parameter gives each measure a chart of its own."""
        cases, (first, *second) = self.playtest.cases, self.playtest.parameters
        rows: dict[str, list[Case]] = {}
        for case in cases:
            rows.setdefault(self.case(case, second), []).append(case)
        values = [case.parameters[first] for case in next(iter(rows.values()))]
        if len(values) > _MOST_CHARTED or any(len(row) != len(values) for row in rows.values()):
            return
        shares = Odds(self.playtest.title, first, self.label(first), tuple(values), (), "percent")
        others = []
        for name in (one for one in self.playtest.measures if all(case.tallies[one].count for case in cases)):
            is_share = all(case.tallies[name].is_share for case in cases)
            series = tuple(
                _series(", ".join(filter(None, (self.label(name), label))), [case.tallies[name] for case in row])
                for label, row in rows.items()
            )
            if is_share and not second:
                shares = replace(shares, series=(*shares.series, *series))
            else:
                show = "percent" if is_share else "number"
                others.append(replace(shares, title=self.label(name), series=series, show=show))
        yield from (one for one in (shares, *others) if one.series)

    def typical_run(self) -> Iterator[Shown]:
        if typical := self.playtest.typical():
            case, play = typical
            title = self.say(_("A typical run"))
            title += f" ({self.case(case, self.playtest.parameters)})" if case.parameters else ""
            yield Shown((play_table(play, self.language),), "fold", title, play_picture(play, title, self.language))


def _series(label: str, tallies: Sequence[Tally]) -> Series:
    ranges = tuple((Fraction(reach.low), Fraction(reach.high)) for reach in map(interval, tallies))
    return Series(label, "", tuple(tally.mean for tally in tallies), ranges)
