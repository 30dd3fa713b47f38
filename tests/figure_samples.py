"""Plays, odds and proposals to draw: ordinary ones, and ones that are hard to lay out."""

import json
from fractions import Fraction

from regelwerk.blocks.odds import chart_picture
from regelwerk.blocks.scene import play_picture
from regelwerk.figures.series import Odds, Series
from regelwerk.play.record import Bar, Play, PlayedStep, Turn
from regelwerk.resolvers.base import Resolver
from regelwerk.site.html.pictures import picture_html

AWKWARD = "<b>\"Jörg\" & 'Söhne'</b> {{ 7*7 }} {% x %} *a* <script>alert(1)</script>"


def play_of(start, *steps, axis="INI"):
    """A step is a refusal's text, or bars as tuples; the last bar moves its lane's marker to its end."""
    markers, played = dict(start), []
    for step in steps:
        if isinstance(step, str):
            played.append(PlayedStep(None, step, markers))
            continue
        bars = tuple(Bar(*bar) for bar in step)
        markers = markers | {bar.lane: bar.end for bar in bars[-1:] if bar.lane in start}
        cells = {"Wer": bars[0].lane, "Was": bars[0].label} if bars else {"Wer": "alle", "Was": "Pause"}
        played.append(PlayedStep(Turn({}, cells, bars), "", markers))
    return Play(axis, start, played)


PLAYS = {
    "duel": play_of(
        {"Söldner": 9, "Brakk": 12},
        [("Söldner", 9, 17, "action", "Attacke")],
        [("Brakk", 12, 18, "reaction", "Parade")],
        "Brakk ist nicht an der Reihe.",
        [("Söldner", 17, 25, "action", "Attacke")],
        [("Brakk", 18, 26, "reaction", "Parade")],
    ),
    "every kind": play_of(
        {"Silja": -3, "Ghul": 2, "Zuschauerin": 30},
        [("Silja", -3, -3, "action", "Erstschlag")],
        [("Silja", -3, 6, "wait", "Bereithalten")],
        [("Ghul", 2, Fraction(17, 2), "move", "Rennen 13 m")],
        [("Silja", 4, 6, "reaction", "Gelegenheitsangriff")],
        [("Silja", 6, 12, "section", "Laden 6/20"), ("Silja", 12, 18, "section", "Laden 12/20")],
        [],
        [("Fallgrube", 20, 20, "reaction", "öffnet sich")],
    ),
    "crowded": play_of(
        {"Maximiliane Wwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwww von Überlingen": 1000, "戦士 🎲": -1000},
        *([("戦士 🎲", at, at + 1, "move", "Schritt zurück")] for at in range(994, 1000)),
        [("戦士 🎲", 1000, 1000, "action", "Donaudampfschifffahrtsgesellschaftskapitänsmützenwurf mit viel Anlauf")],
        [("戦士 🎲", 1000, -999, "move", "")],
        axis="Initiativepunkte seit Kampfbeginn",
    ),
    "one point": play_of({"Brakk": 0}, "Brakk darf nicht."),
    "awkward": play_of({AWKWARD: 1}, [(AWKWARD, 1, 5, "action", AWKWARD)], AWKWARD),
}


def odds_of(values, series, show="percent", title="Erfolgschance", label="Würfel"):
    values = tuple(value if isinstance(value, str) else Fraction(value) for value in values)
    curves = (Series(name, "", tuple(Fraction(formula(value)) for value in values)) for name, formula in series.items())
    return Odds(title, "n", label, values, tuple(curves), show)


ODDS = {
    "one": odds_of(range(12), {"Probe": lambda n: (n + 1) / 12}, label="Fertigkeit"),
    "eight": odds_of(range(1, 9), {f"MW {mw}": lambda n, mw=mw: 1 - Fraction(mw - 1, 10) ** n for mw in range(2, 10)}),
    "many": odds_of(range(-50, 151), {"Gewinn": lambda n: n * n / 7 - 900, "Einsatz": lambda n: 9 * n}, "number"),
    "words": odds_of(["gehen", "rennen"], {"bei Tag": lambda w: len(w) / 8, "bei Nacht": lambda w: len(w) / 64}),
    "never": odds_of([1, 2, 3], {"nie": lambda n: 0}),
    "awkward": odds_of([AWKWARD], {AWKWARD: lambda _: -2, "b": lambda _: 3}, "number", AWKWARD, AWKWARD),
}


def proposal_files(needs, titles=None):
    """A book whose proposals need each other like this. Statuses take turns."""
    files = {"rules/index.md": "# Start\n"}
    for number, required in needs.items():
        title = json.dumps((titles or {}).get(number, f"Änderung {number}"))
        status = ("verworfen", "offen", "geändert", "übernommen", "offen")[number % 5]
        files[f"proposals/{number:02}-v.md"] = f"---\ntitle: {title}\nstatus: {status}\nrequires: {required}\n---\n"
    return files


TWELVE = {1: [], 2: [1], 3: [1, 2], 4: [1, 2, 5, 6], 5: [2, 4, 6], 6: [], 7: [1, 2], 8: [], 9: [1, 10], 10: []}
TWELVE |= {11: [3], 12: []}
HUNDRED = {n: sorted({n * 7 % 100 + 1, n // 3 + 1} - {n})[: n % 3] for n in range(1, 101)}


class Race(Resolver):
    """The least that gives a picture."""

    step_keys = ("who", "takes")
    axis = "Sekunden"

    def __init__(self, scene, rules):
        super().__init__(scene, rules)
        self.times = {}

    def step(self, step):
        who = step["who"].text()
        start = self.times.get(who, 0)
        self.times[who] = start + step["takes"].integer()
        return Turn({}, {"Wer": who}, (Bar(who, start, self.times[who], "move", "Läuft"),))

    def state(self):
        return {}

    def markers(self):
        return self.times


def timeline_html(play, title, language):
    picture = play_picture(play, title, language)
    return picture_html(picture, language) if picture.draw else ""


def odds_html(odds, language):
    return picture_html(chart_picture(odds, language), language)
