"""The exact odds of the questions put to one roll."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import accumulate, groupby, product
from math import comb, lcm, prod

from regelwerk.expression import arithmetic
from regelwerk.expression.dice import Roll, Statistic
from regelwerk.expression.limits import Budget
from regelwerk.expression.operands import Bounds, Operand

Weights = Mapping[Operand, int]
BELOW, TOP, ABOVE = range(3)
"""To know that the highest die shows 5, only three kinds of face matter. These are their scores."""


def joint_weights(roll: Roll, statistics: Sequence[Statistic], budget: Budget) -> Weights:
    """How often each tuple of answers comes up. All but the last are known; tuples that defy them may be missing."""
    first = statistics[0]
    if roll.count < 2 or any(statistic.question == "throws" for statistic in statistics):
        return _enumerated(roll, statistics, budget)
    if len(statistics) == 1 and len(first.kept) == roll.count and first.question != "faces":
        scores: Counter[Operand] = Counter()
        for score, weight in zip(first.scores, roll.die.weights, strict=True):
            scores[score] += weight
        weights = (_sums if first.question == "sum" else _tops)(scores, roll.count, budget)
        return {(answer,): weight for answer, weight in weights.items() if weight}
    return _tallied(roll, statistics, budget)


def _enumerated(roll: Roll, statistics: Sequence[Statistic], budget: Budget) -> Weights:
    budget.spend(len(roll.die.faces) ** roll.count * (2 + len(statistics)))
    weights: Counter[Operand] = Counter()
    for throws in product(range(len(roll.die.faces)), repeat=roll.count):
        answers = tuple(statistic.of(throws) for statistic in statistics)
        weights[answers] += prod(roll.die.weights[face] for face in throws)
    return weights


def _tops(scores: Weights, count: int, budget: Budget) -> Weights:
    budget.spend(len(scores) * (1 + count // 20))
    rising = sorted(scores)
    at_most = [weight**count for weight in accumulate(scores[score] for score in rising)]
    return {score: ways - fewer for score, ways, fewer in zip(rising, at_most, [0, *at_most], strict=False)}


def _sums(scores: Weights, count: int, budget: Budget) -> Weights:
    """All rolls in which a die was cut off share one answer: the bounds of their sum."""
    import icepool  # type: ignore[import-untyped]  # slow to import, and many books have no dice

    exact = {score: weight for score, weight in scores.items() if type(score) is not Bounds}
    weights: dict[Operand, int] = {}
    if exact:
        scale = lcm(*(score.denominator for score in exact))
        die = total = icepool.Die({int(score * scale): weight for score, weight in exact.items()})
        for _ in range(count - 1):
            budget.spend(80 + len(total) * len(die) * (1 + total.denominator().bit_length() // 2000) // 3)
            total += die
        weights = {arithmetic.divide(outcome, scale): weight for outcome, weight in total.items()}
    if vague := [score for score in scores if type(score) is Bounds]:
        bounds = arithmetic.add(_hull(vague), arithmetic.multiply(count - 1, _hull(list(scores))))
        weights[bounds] = sum(scores.values()) ** count - sum(exact.values()) ** count
    return weights


def _hull(scores: Sequence[Operand]) -> Operand:
    lows, highs = zip(*map(arithmetic.ends, scores), strict=True)
    return arithmetic.between(min(lows), max(highs))


def _tallied(roll: Roll, statistics: Sequence[Statistic], budget: Budget) -> Weights:
    """Go through the faces from the highest down, deciding each time how many of the remaining dice show it.

    This is how icepool's evaluators work, but their steps cannot be counted, and so they cannot be stopped in time.
    """
    needed = max(statistic.kept.stop for statistic in statistics)
    start = tuple({"sum": 0, "top": -1, "faces": ()}[statistic.question] for statistic in statistics)
    undecided: list[Counter[Operand]] = [Counter({start: 1}), *(Counter() for _ in range(needed))]
    faces = [(face, weight) for face, weight in _alike(roll, statistics, budget) if _is_possible(face, statistics[:-1])]
    effort = sum(1 + len(one.kept) // 10 * (one.question == "faces") for one in statistics)
    lower = sum(weight for _, weight in faces)
    for face, weight in reversed(faces):
        lower -= weight
        for seen in reversed(range(needed)):
            if not undecided[seen]:
                continue
            left = roll.count - seen
            ways = [comb(left, dice) * weight**dice for dice in range(needed - seen)]
            rest = (weight + lower) ** left - sum(way * lower ** (left - dice) for dice, way in enumerate(ways))
            for dice, way in enumerate([*ways[1:], rest], 1):
                if lower or seen + dice == needed:
                    budget.spend(2 + len(undecided[seen]) * (effort + way.bit_length() // 500))
                    _advance(undecided, statistics, face, range(seen, seen + dice), way, budget)
    return +undecided[needed]


def _is_possible(face: int, known: Sequence[Statistic]) -> bool:
    tops = (one for one in known if one.question == "top" and len(one.kept) == one.roll.count)
    return all(top.scores[face] != ABOVE for top in tops)


def _alike(roll: Roll, statistics: Sequence[Statistic], budget: Budget) -> list[tuple[int, int]]:
    """Neighbouring faces that no question tells apart count as one face, with their weights added."""

    def scores(face: int) -> list[Operand]:
        return [statistic.scores[face] if statistic.scores else face for statistic in statistics]

    budget.spend(len(roll.die.faces))
    groups = [list(faces) for _, faces in groupby(range(len(roll.die.faces)), scores)]
    return [(faces[0], sum(roll.die.weights[face] for face in faces)) for faces in groups]


def _advance(
    undecided: list[Counter[Operand]],
    statistics: Sequence[Statistic],
    face: int,
    places: range,
    way: int,
    budget: Budget,
) -> None:
    changes = [_change(statistic, face, places, budget) for statistic in statistics]
    target = undecided[places.stop]
    for answers, weight in undecided[places.start].items():
        target[tuple([change(answer) for change, answer in zip(changes, answers, strict=True)])] += weight * way


def _change(statistic: Statistic, face: int, places: range, budget: Budget) -> Callable[[Operand], Operand]:
    """What it does to an answer that the dice in these places show this face."""
    dice = min(places.stop, statistic.kept.stop) - max(places.start, statistic.kept.start)
    if dice <= 0:
        return lambda answer: answer
    if statistic.question == "faces":
        return lambda answer: answer + (face,) * dice
    if statistic.question == "top":
        return partial(max, statistic.scores[face])
    gain = arithmetic.multiply(statistic.scores[face], dice)

    def added(answer: Operand) -> Operand:
        if type(answer) is type(gain) is int:
            return answer + gain
        budget.spend(arithmetic.effort(total := arithmetic.add(answer, gain)))
        return total

    return added


def by_known_answers(joint: Weights) -> Mapping[tuple[Operand, ...], Weights]:
    """The weights of the last answer, for each tuple of the answers before it."""
    grouped: defaultdict[tuple[Operand, ...], dict[Operand, int]] = defaultdict(dict)
    for answers, weight in joint.items():
        grouped[answers[:-1]][answers[-1]] = weight
    return grouped
