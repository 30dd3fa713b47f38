"""What a playtest measures, against exact odds."""

import random
from fractions import Fraction
from math import comb

import pytest

from regelwerk.book import parallel
from regelwerk.book.scope import scope_for
from regelwerk.document.source import Source
from regelwerk.play.playtest import fusion, shelf, trials
from regelwerk.play.playtest.intervals import CLAIMED, difference, interval
from regelwerk.play.playtest.tally import Tally

ONE_ROLL = "tactics: [{does: wirf}]\nuntil: fertig\nmeasures: {x: x, hoch: x >= 9}"
RACE = """
    figure weg = W4
    figure müde = false
    figure tempo = 2
    state züge = 0
    part danach:
    before any:
        züge += 1
        needs wach: not who.müde or züge mod 3 == 0
    move lauf(extra = who.tempo − 1):
        roll wurf = (who.tempo)W6
        who.weg += count(wurf >= 4) + extra
        do danach
        needs kein_patzer: max(wurf) > 1
    move rast:
        roll glück = 2W6
        let mehr = glück
        who.weg += 1 if mehr > 8 else 0
    instead rast if who.weg > 9:
        do lauf(0)
    after danach if who.weg mod 5 == 0:
        who.müde = true
        let bis = züge + 2
        once züge >= bis:
            who.müde = false
    move warte:
        for f in figures:
            f.müde = false
"""
RACE_TEST = """
    figures: {A: {tempo: 3}, B: {weg: = W6 + 1}}
    tactics:
      - {who: = first(f for f in figures by f.weg), does: lauf, if: W6 > 2}
      - {who: [A, B], does: lauf, extra: = W2, if: who.weg < 8}
      - {who: [B, A], does: rast}
      - {who: A, does: warte}
      - {who: B, does: warte}
    until: A.weg >= 15 or B.weg >= 15 or (A.müde and B.müde)
    measures: {sieg: A.weg > B.weg, züge: züge, wenn_sieg: züge / 7 if A.weg > B.weg else none}
"""


def thrown(dice):
    return (
        f"state x = 0\nstate n = 3\nstate fertig = false\nmove wirf:\n    roll w = {dice}\n    x = w\n    fertig = true"
    )


@pytest.mark.parametrize(
    "dice",
    [
        *("W20", "2W6 + 1", "W%", "4WF", "W6!", "2W6!", "4d6kh3", "2d20kl1", "1d10x10", "8W6", "dice(3, 4)"),
        *("count(6W6 >= 5)", "max(3W6!)", "(W4)W6", "W6 if W2 == 1 else W12", "reroll(W6, 1)", "(n)W8", "n × W4"),
    ],
)
def test_every_kind_of_die_falls_with_its_exact_odds(playtest, make_book, dice):
    runs = 3_000
    tally = playtest(thrown(dice), ONE_ROLL)(runs).cases[0].tallies["x"]
    exact = scope_for(make_book({"rules/index.md": b""})).evaluate(Source("", dice), {"n": 3})
    assert set(tally.values) <= {value for value, _ in exact.chances}
    seen = expected = farthest = 0
    for value, chance in exact.chances:
        seen, expected = seen + Fraction(tally.values[value], runs), expected + chance
        farthest = max(farthest, abs(seen - expected))
    assert farthest < 1.95 / runs**0.5  # Kolmogorov's bound at 99.9 %


def test_intervals_cover_the_exact_value_as_often_as_they_say(playtest):
    play, seeds = playtest(thrown("2W6"), ONE_ROLL), 400
    results = [play(250, seed).cases[0].tallies for seed in range(seeds)]
    for name, exact in (("x", 7), ("hoch", 10 / 36)):
        shown = sum((one := interval(found[name])).low <= exact <= one.high for found in results)
        claimed = sum((one := interval(found[name], CLAIMED)).low <= exact <= one.high for found in results)
        assert 0.92 <= shown / seeds <= 0.98
        assert claimed >= seeds - 2


@pytest.mark.parametrize("chance", [0.0005, 0.004, 0.03, 0.12, 0.5, 0.97])
@pytest.mark.parametrize(("level", "least"), [(0.95, 0.94), (0.999, 0.9985)])
def test_the_interval_of_a_share_holds_for_rare_events_too(chance, level, least):
    runs = 500
    likely = {hits: comb(runs, hits) * chance**hits * (1 - chance) ** (runs - hits) for hits in range(runs + 1)}
    intervals = {hits: interval(Tally([runs], [hits], hits), level) for hits, one in likely.items() if one > 1e-7}
    assert sum(likely[hits] for hits, one in intervals.items() if one.low <= chance <= one.high) >= least


def test_a_difference_from_the_same_seeds_is_honest_and_narrower_than_either_side():
    generator, covered = random.Random(1), 0
    for _ in range(200):
        luck = [generator.random() for _ in range(1_000)]
        old, new = (Tally.of([one < chance for one in luck]) for chance in (0.60, 0.64))
        change = difference(old, new)
        covered += change.low <= 0.04 <= change.high
        assert change.high - change.low < interval(old).high - interval(old).low
    assert 182 <= covered <= 198


def test_results_repeat_for_a_seed_on_any_number_of_cores(playtest, monkeypatch):
    play = playtest(RACE, RACE_TEST)
    alone = play(1_100).cases
    shelf._in_process.clear()
    monkeypatch.setattr(trials, "_WORTH_FORKING", 0)
    monkeypatch.setattr(parallel, "_can_fork", lambda: True)
    monkeypatch.setattr(parallel, "_cores", lambda: 3)
    assert play(1_100).cases == alone != play(1_100, 2).cases
    assert 0 < alone[0].tallies["wenn_sieg"].count == sum(alone[0].tallies["sieg"].sums) < 1_100


def test_a_fused_step_plays_as_the_runner_of_scenes_does(playtest, monkeypatch):
    play, fused, attempt = playtest(RACE, RACE_TEST), [], fusion._Fuser.attempt
    monkeypatch.setattr(fusion._Fuser, "attempt", lambda self: (attempt(self), fused.append(self.move.key))[0])
    quick = play(400).cases
    assert set(fused) == {"lauf", "rast", "warte"}
    shelf._in_process.clear()
    monkeypatch.setattr(fusion, "_MOST_LINES", 0)
    assert play(400).cases == quick


def test_the_typical_run_plays_as_a_scene(playtest):
    result = playtest(RACE, RACE_TEST)(200)
    case, play = result.typical()
    assert play.stopped_by is None
    assert play.state["züge"] == len(play.steps) == pytest.approx(case.tallies["züge"].mean, rel=0.35)


def test_a_tally_does_not_grow_with_the_runs():
    whole, generator = Tally(), random.Random(1)
    values = [generator.randrange(10**6) for _ in range(20_000)]
    for first in range(0, len(values), 500):
        whole.add(Tally.of(values[first : first + 500]))
    assert len(whole.values) < 400
    assert (whole.values.total(), whole.mean) == (len(values), Fraction(sum(values), len(values)))
    assert Tally.from_json(whole.as_json()) == whole
