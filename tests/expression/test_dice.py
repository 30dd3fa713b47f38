import re
from collections import Counter
from fractions import Fraction as F
from itertools import product
from math import comb
from random import Random

import pytest

from regelwerk.document.diagnostics import BookError
from regelwerk.document.source import Source
from regelwerk.expression.evaluation import Evaluation
from regelwerk.expression.syntax.parser import parse_formula
from regelwerk.expression.values import Distribution, Estimate

STURM = """
erfolge(wurf, mw) = count(wurf >= mw)
gelingt(n, mw) = chance(erfolge((n)W6!, mw) >= 1)
rang(wurf) = [max(wurf), count(wurf == max(wurf))]
gewinnt(a, b) = rang(a) > rang(b)
siegchance(a, b) = chance(gewinnt(a, b), rang(a) != rang(b))
angriff = W6
frisch() = W6
quadrat(x) = x × x
zählt(n) = 0 if n == 0 else 1 + zählt(n − 1)
"""


def value(text, **local):
    return Evaluation(parse_formula(Source("f", text)), local=local).value()


def chances(result):
    return dict(result.chances) if isinstance(result, Distribution) else {result: 1}


def shares(results):
    counted = Counter(results)
    return {result: F(count, counted.total()) for result, count in counted.items()}


def throws(*sides):
    return product(*(range(1, count + 1) for count in sides))


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("gelingt(6, 5)", F(665, 729)),
        ("gelingt(6, 8)", F(1289278655, 2176782336)),
        ("gelingt(1, 20)", F(5, 6**4)),
        ("chance(count(3W20 == 1) >= 2)", F(29, 4000)),
        ("floor(mean(3W8+3))", 16),
        ("mean(2d6+1)", 8),
        ("mean(W%)", F(101, 2)),
        ("chance(2W6! + 1 >= 4)", F(35, 36)),
        ("chance(W6!=6)", F(5, 6)),
        ("chance(angriff == angriff)", 1),
        ("chance(W6 == W6)", F(1, 6)),
        ("chance(frisch() == frisch())", F(1, 6)),
        ("chance(all(sum(p) >= max(p) + len(p) − 1 for p in [(W3)W4]))", 1),
        ("mean(quadrat(W2))", F(5, 2)),
        ("mean(zählt(W6))", F(7, 2)),
        ("mean(0 if angriff == 1 else 60 / (angriff − 1))", F(137, 6)),
        ("mean(angriff, angriff > 4)", F(11, 2)),
        ("mean(reroll(2W6, [1, 2]))", 9),
        ("chance(reroll(sum(2W6), 7) == 2)", F(1, 30)),
        ("chance(reroll(highest(2W6, 1), 1) == 6)", F(11, 35)),
        ("chance(dice(4, [-1, 0, 1]) == 4)", F(1, 81)),
        ('chance(dice(1, ["Kopf", "Zahl", "Zahl"]) == "zahl")', F(2, 3)),
        ("mean(sum(W6 for k in 1..40))", 140),
        ("mean(quadrat(W20 + W20 + W20 + W20 + W20 + W20))", F(8337, 2)),
        ("erfolge([6, 5, 5, 1, 2], 5)", 3),
        ("gewinnt([5, 3, 1, 2, 5, 3, 4, 2], [3, 5, 2, 4, 3, 2])", True),
    ],
)
def test_exact_value(with_rules, formula, expected):
    assert with_rules(STURM)(formula) == expected


@pytest.mark.parametrize(
    ("formula", "sides", "result"),
    [
        ("2W6 − W4", (6, 6, 4), lambda a, b, c: a + b - c),
        ("highest(4W6, 3)", (6, 6, 6, 6), lambda *dice: sum(dice) - min(dice)),
        ("lowest(highest(4W4, 3), 2)", (4, 4, 4, 4), lambda *dice: sum(sorted(dice)[1:3])),
        ("lowest(2W6, 3)", (6, 6), lambda a, b: a + b),
        ("min(3W6)", (6, 6, 6), min),
        ("max(2W4, 5)", (4, 4), lambda a, b: max(a + b, 5)),
        ("(W3)W4", (3, 4, 4, 4), lambda count, *dice: sum(dice[:count])),
        ("count((W3)W4 > W2)", (3, 2, 4, 4, 4), lambda count, mw, *dice: sum(die > mw for die in dice[:count])),
        ("2W6 > 3W4", (6, 6, 4, 4, 4), lambda *dice: sum(dice[:2]) > sum(dice[2:])),
        ("W4 if W2 == 1 else W6", (2, 4, 6), lambda coin, small, large: small if coin == 1 else large),
        ("sort(3W3)", (3, 3, 3), lambda *dice: tuple(sorted(dice))),
        ("[w for w in 3W3 if w > 1]", (3, 3, 3), lambda *dice: tuple(die for die in dice if die > 1)),
        ("6 in 3W6", (6, 6, 6), lambda *dice: 6 in dice),
    ],
)
def test_odds_equal_those_found_by_counting(formula, sides, result):
    assert chances(value(formula)) == shares(result(*dice) for dice in throws(*sides))


POOLS = ("a", "b", "highest(a, 2)", "lowest(a, 2)", "[4 − w for w in a]", "(a if c > 1 else b)")
LEAVES = ("1", "2", "c", "s", "a[1]", "b[-1]", "sum(POOL)", "max(POOL)", "min(POOL)", "len(POOL)")
SHAPES = (
    *("(X + X)", "(X − X)", "(X × X)", "count(POOL == X)", "count(POOL < X)", "(X if X > X else X)"),
    *("(X if X == X else X)", "(1 if [X, X] > [X, X] else 0)", "sum(w + X for w in POOL if w != X)"),
    *("sum(highest(POOL, abs(X)))", "sum(x × x − x for x in [X])"),
)


def some_formula(generator, depth):
    shape = generator.choice(SHAPES if depth else LEAVES)
    shape = re.sub("POOL", lambda _: generator.choice(POOLS), shape)
    return re.sub("X", lambda _: some_formula(generator, generator.randrange(depth)), shape)


@pytest.mark.parametrize("seed", range(60))
def test_odds_of_shared_rolls_equal_the_same_formula_on_every_possible_throw(seed):
    formula = some_formula(Random(seed), 2)
    bound = f"[[{formula} for s in [sum(b) + c]][1] for c in [C]][1]"
    bound = f"[[{bound} for b in [B]][1] for a in [A]][1]"
    plain = parse_formula(Source("f", bound.replace("[A]", "[p]").replace("[B]", "[q]").replace("[C]", "[r]")))
    counted = shares(
        Evaluation(plain, local={"p": dice[:3], "q": dice[3:5], "r": dice[5]}).value()
        for dice in throws(3, 3, 3, 2, 2, 2)
    )
    assert chances(value(bound.replace("[A]", "[3W3]").replace("[B]", "[2W2]").replace("[C]", "[W2]"))) == counted


def opposed_roll(ours, theirs):
    """From the chance that the highest value is v and falls k times, with explosions followed 20 levels deep."""

    def ranks(dice):
        below = F(0)
        for face in (6 * level + eyes for level in range(20) for eyes in range(1, 6)):
            chance = F(1, 6 ** (face // 6 + 1))
            yield from ((face, k, float(comb(dice, k) * chance**k * below ** (dice - k))) for k in range(1, dice + 1))
            below += chance

    left, right = list(ranks(ours)), list(ranks(theirs))
    wins = sum(p * q for v, k, p in left for w, j, q in right if (v, k) > (w, j))
    return wins / (1 - sum(p * q for v, k, p in left for w, j, q in right if (v, k) == (w, j)))


def test_opposed_roll_with_ties_rolled_again(with_rules):
    chance = with_rules(STURM)("siegchance(6W6!, 8W6!)")
    assert round(float(chance.value), 4) == 0.4196
    assert float(chance.value) == pytest.approx(opposed_roll(6, 8), abs=1e-12)
    assert 0 < chance.error < F(1, 10**12)


@pytest.mark.parametrize("dice", [12, 20])
def test_large_opposed_rolls_stay_within_the_step_limit(with_rules, dice):
    chance = with_rules(STURM)(f"siegchance({dice}W6!, {dice}W6!)")
    assert chance.low < F(1, 2) < chance.high


@pytest.mark.parametrize(
    ("formula", "truth"),
    [
        ("mean(W6!)", F(21, 5)),
        ("mean(3W6! − 2)", F(53, 5)),
        ("mean(W6! − W4!)", F(21, 5) - F(10, 3)),
        ("chance(W6! > W6!)", F(3, 7)),
        ("1 − chance(W6! == W6!)", F(6, 7)),
        ("chance(W6! >= 97)", F(1, 6**16)),
    ],
)
def test_a_cut_off_explosion_bounds_the_true_value(formula, truth):
    estimate = value(formula)
    assert isinstance(estimate, Estimate)
    assert estimate.low <= truth <= estimate.high
    assert estimate.error < F(1, 10**6)


def test_a_distribution_accounts_for_what_was_cut_off():
    roll = value("2W6!")
    assert roll.cut > 0
    assert sum(chance for _, chance in roll.chances) + roll.cut == 1


def test_a_distribution_handed_in_is_one_roll():
    assert value("mean(w × w) + chance(w == w)", w=value("W2")) == F(7, 2)


def test_thrown_dice_explain_the_result():
    formula = parse_formula(Source("f", "highest(4W6, 3) + W4"))
    results = set()
    for seed in range(30):
        result, (pool, single) = Evaluation(formula).roll(Random(seed))
        assert result == sum(pool.faces) - min(pool.faces) + single.faces[0]
        results.add(result)
    assert len(results) > 5


def test_a_throw_that_depends_on_unknown_digits_is_refused():
    with pytest.raises(BookError, match="cut off"):
        Evaluation(parse_formula(Source("f", "mean(W6!) mod W6"))).roll(Random(1))
