"""Odds that no shortcut of weighing fits, beside counting in plain Python."""

from collections import Counter
from fractions import Fraction as F
from itertools import product
from random import Random

import pytest

from regelwerk.document.diagnostics import BookError
from regelwerk.document.source import Source
from regelwerk.expression import enumeration
from regelwerk.expression.evaluation import Evaluation
from regelwerk.expression.spelling.formulas import word_formula
from regelwerk.expression.spelling.notation import format_value
from regelwerk.expression.syntax.parser import parse_formula

CHECK = """
fehl(w) = max(0, w[1] − 12) + max(0, w[2] − 13) + max(0, w[3] − 14)
gelingt(w, fw) = count(w == 1) >= 2 or (count(w == 20) < 2 and fehl(w) <= fw)
aussicht(w) = chance(gelingt(w, 7))
wurf = 3W20
pasch(w) = max(count(w == k) for k in 1..10)
breite(w) = max(count(w, k) for k in w)
"""


def shortfall(dice):
    return sum(max(0, die - attribute) for die, attribute in zip(dice, (12, 13, 14), strict=True))


def passes(dice, points):
    return dice.count(1) >= 2 or (dice.count(20) < 2 and shortfall(dice) <= points)


def throws(count, sides):
    return list(product(range(1, sides + 1), repeat=count))


def shares(results):
    counted = Counter(results)
    return {result: F(count, counted.total()) for result, count in counted.items()}


def value(text):
    return Evaluation(parse_formula(Source("f", text))).value()


@pytest.mark.parametrize(
    ("formula", "counted"),
    [
        ("chance(fehl(3W20) <= 7)", lambda dice: shortfall(dice) <= 7),
        ("chance(gelingt(3W20, 7))", lambda dice: passes(dice, 7)),
        ("chance(gelingt(3W20, 0))", lambda dice: passes(dice, 0)),
        ("chance(gelingt(3W20, 18))", lambda dice: passes(dice, 18)),
        ("aussicht(3W20)", lambda dice: passes(dice, 7)),
        ("chance(gelingt(wurf, 7) and wurf[1] > 1)", lambda dice: passes(dice, 7) and dice[0] > 1),
        ("mean(fehl(3W20))", shortfall),
    ],
)
def test_three_twenty_sided_dice_against_three_attributes(with_rules, formula, counted):
    assert with_rules(CHECK)(formula) == F(sum(map(counted, throws(3, 20))), 8000)


def test_a_condition_is_counted_with_the_value(with_rules):
    passed = [dice for dice in throws(3, 20) if passes(dice, 7)]
    assert with_rules(CHECK)("mean(fehl(wurf), gelingt(wurf, 7))") == F(sum(map(shortfall, passed)), len(passed))


def test_the_largest_set_of_equal_dice_in_six_ten_sided_ones(with_rules):
    expected = shares(max(map(dice.count, dice)) for dice in product(range(10), repeat=6))
    for formula in ("pasch(6W10)", "breite(6W10)"):
        assert dict(with_rules(CHECK)(formula).chances) == expected


def test_a_mistake_in_one_outcome_is_reported(with_rules):
    with pytest.raises(BookError) as raised:
        with_rules(CHECK + "\nteil(w) = fehl(w) / (w[1] + w[2] + w[3] − 60)")("mean(teil(3W20))")
    assert raised.value.diagnostics[0].code == "formula-division-by-zero"


def test_more_than_a_million_outcomes_are_refused(with_rules):
    with pytest.raises(BookError, match="1,000,000 ways"):
        with_rules(CHECK)("chance(fehl(3W101) <= 7)")


POOLS = (
    "a",
    "b",
    "highest(a, 2)",
    "lowest(a, 2)",
    "[4 − w for w in a]",
    "(a if c > 1 else b)",
    "reverse(a)",
    "sort(a)",
)
LEAVES = (
    "1",
    "c",
    "a",
    "a[1]",
    "POOL[-1]",
    "sum(POOL)",
    "max(POOL)",
    "len(POOL)",
    "first(POOL)",
    "W2",
    "(c)W2",
    "2W2kl",
)
SHAPES = (
    *("(X + X)", "(X − X)", "(X × X)", "count(POOL == X)", "count(POOL < X)", "(X if X > X else X)", "max(X, X)"),
    *("(1 if [X, X] > [X, X] else 0)", "sum(w + c for w in POOL if w != b[1])", "[w for w in POOL by abs(w − 2)][1]"),
    *(
        "sum(highest(POOL, abs(X)))",
        "sum(x × x − x for x in [X])",
        "(1 if X in POOL else 0)",
        "sum(dice(2, [0, 0, 1]))",
    ),
)


def some_formula(generator, depth):
    first, *rest = generator.choice(SHAPES if depth else LEAVES).replace("POOL", generator.choice(POOLS)).split("X")
    return first + "".join(some_formula(generator, generator.randrange(depth)) + text for text in rest)


@pytest.mark.parametrize("seed", range(80))
def test_counting_outcomes_gives_the_odds_that_weighing_gives(seed, monkeypatch):
    formula = f"[[[{some_formula(Random(seed), 2)} for c in [W2]][1] for b in [2W2]][1] for a in [3W3]][1]"
    weighed = value(formula)
    dice = []
    counted = enumeration._Outcomes.die
    monkeypatch.setattr(enumeration, "_FIRST_TRY", 0)
    monkeypatch.setattr(enumeration._Outcomes, "die", lambda *given: dice.append(counted(*given)) or dice[-1])
    assert value(formula) == weighed
    assert all(dice)


@pytest.mark.parametrize(
    ("formula", "count", "sides", "result", "worded"),
    [
        ("4d6kh3", 4, 6, lambda dice: sum(dice) - min(dice), "die höchsten 3 aus 4W6"),
        ("4W6K3", 4, 6, lambda dice: sum(dice) - min(dice), "die höchsten 3 aus 4W6"),
        ("4d6dl1", 4, 6, lambda dice: sum(dice) - min(dice), "4W6 ohne die niedrigsten 1"),
        ("4d6d1", 4, 6, lambda dice: sum(dice) - min(dice), "4W6 ohne die niedrigsten 1"),
        ("3d6dh2", 3, 6, min, "3W6 ohne die höchsten 2"),
        ("2d20kh + 1", 2, 20, lambda dice: max(dice) + 1, "(die höchsten 1 aus 2W20) + 1"),
        ("(1 + 1)W20kl1", 2, 20, min, "die niedrigsten 1 aus (1 + 1) W20"),
        ("1d10x10", 1, 10, lambda dice: dice[0] * 10, "1W10 × 10"),
        ("5 + 2W4x10", 2, 4, lambda dice: 5 + sum(dice) * 10, "5 + 2W4 × 10"),
        ("4WF", 4, 3, lambda dice: sum(dice) - 8, "4WF"),
        ("count(4dF == −1)", 4, 3, lambda dice: dice.count(1), "Anzahl(4WF = −1)"),
    ],
)
def test_dice_as_players_write_them(formula, count, sides, result, worded):
    assert dict(value(formula).chances) == shares(map(result, throws(count, sides)))
    assert word_formula(parse_formula(Source("f", formula)), "de")[0].text == worded


def test_such_dice_keep_their_spelling_and_leave_old_names_alone(with_rules):
    assert format_value(value("4d6kh3"), "de") == "4d6kh3"
    assert with_rules("WF = 2\nw6x10 = 3\nnone = 4")("WF + w6x10 + none") == 9
    with pytest.raises(BookError, match="`1d10x10`"):
        value("d10x10")


@pytest.mark.parametrize(
    ("formula", "result", "share"),
    [("W2!", lambda roll: roll > 2, 1 / 2), ("dice(1, [1, 1, 1, 2])", lambda roll: roll == 2, 1 / 4)],
)
def test_faces_fall_as_often_as_their_weights_say(formula, result, share):
    parsed, generator = parse_formula(Source("f", formula)), Random(1)
    assert sum(result(Evaluation(parsed).roll(generator)[0]) for _ in range(1000)) / 1000 == pytest.approx(
        share, abs=0.05
    )


@pytest.mark.parametrize(
    ("dice", "mean"), [("4d6kh3", "12,24"), ("2W20kl", "7,175"), ("1d10x10", "55"), ("4WF+2", "2")]
)
def test_cells_and_claims_read_such_dice_too(write_book, run, dice, mean):
    table = f"```table\nname: t\n```\n\n| Art | Wurf |\n|---|---|\n| a | {dice} |\n| b | 1W6 |\n"
    root = write_book({"rules/a.md": f"{table}\n[{mean}]{{= mean(t[a].wurf)}}, [{dice} Gold]{{= t[a].wurf}}\n"})
    assert "2 examples. No errors" in run(root, "check").output


@pytest.mark.parametrize("page", ["[33,5]{= mean(W66)}", "```rules\nzufall = 1 + W66\n```"])
def test_w66_in_a_formula_names_both_readings(write_book, run, page):
    result = run(write_book({"rules/a.md": page}), "check")
    assert result.exit_code == 0
    assert "`10 × W6 + W6` for the digits, or `dice(1, 66)`" in result.output


def test_eval_warns_of_w66_too(write_book, run):
    result = run(write_book({"rules/a.md": "# A"}), "eval", "mean(W66)")
    assert (result.stdout.strip(), "dice-ambiguous" in result.stderr) == ("33,5", True)
