"""The exact odds of the questions put to one roll. Only this module needs icepool, so import it late."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate, groupby, product
from math import lcm, prod
from typing import Any

import icepool  # type: ignore[import-untyped]

from regelwerk.expression import arithmetic
from regelwerk.expression.dice import Roll, Statistic
from regelwerk.expression.limits import Budget
from regelwerk.expression.operands import Bounds, Operand

Weights = Mapping[Operand, int]


def joint_weights(roll: Roll, statistics: Sequence[Statistic], budget: Budget) -> Weights:
    """How often each tuple of answers comes up."""
    first = statistics[0]
    if roll.count < 2 or any(statistic.question == "throws" for statistic in statistics):
        return _enumerated(roll, statistics, budget)
    if len(statistics) == 1 and len(first.kept) == roll.count and first.question != "faces":
        scores: Counter[Operand] = Counter()
        for score, weight in zip(first.scores, roll.die.weights, strict=True):
            scores[score] += weight
        weights = (_sums if first.question == "sum" else _tops)(scores, roll.count, budget)
        return {(answer,): weight for answer, weight in weights.items() if weight}
    return _Tally(roll, statistics, budget).weights()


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
    exact = {score: weight for score, weight in scores.items() if type(score) is not Bounds}
    weights: dict[Operand, int] = {}
    if exact:
        scale = lcm(*(score.denominator for score in exact))
        die = total = icepool.Die({int(score * scale): weight for score, weight in exact.items()})
        for _ in range(count - 1):
            budget.spend(20 + len(total) * len(die) * (1 + total.denominator().bit_length() // 2000) // 3)
            total += die
        weights = {arithmetic.divide(outcome, scale): weight for outcome, weight in total.items()}
    if vague := [score for score in scores if type(score) is Bounds]:
        bounds = arithmetic.add(_hull(vague), arithmetic.multiply(count - 1, _hull(list(scores))))
        weights[bounds] = sum(scores.values()) ** count - sum(exact.values()) ** count
    return weights


def _hull(scores: Sequence[Operand]) -> Operand:
    lows, highs = zip(*map(arithmetic.ends, scores), strict=True)
    return arithmetic.between(min(lows), max(highs))


class _Tally(icepool.MultisetEvaluator[int, int]):  # type: ignore[misc]
    """Goes through the faces from the highest down, told each time how many dice show that face."""

    def __init__(self, roll: Roll, statistics: Sequence[Statistic], budget: Budget) -> None:
        self.roll, self.statistics, self.budget = roll, statistics, budget
        self.last_kept = max(statistic.kept.stop for statistic in statistics)
        self.answers: dict[Operand, int] = {}

    def weights(self) -> Weights:
        def scores(face: int) -> list[Operand]:
            return [statistic.scores[face] if statistic.scores else face for statistic in self.statistics]

        self.budget.spend(300 + len(self.roll.die.faces))
        alike = [list(faces) for _, faces in groupby(range(len(self.roll.die.faces)), scores)]
        die = icepool.Die({faces[0]: sum(self.roll.die.weights[face] for face in faces) for faces in alike})
        numbers = self.evaluate(die.pool(self.roll.count).highest(self.last_kept) if self.last_kept else die.pool(0))
        answers = list(self.answers)
        return {answers[number]: weight for number, weight in numbers.items()}

    def initial_state(self, order: icepool.Order, *_: Any, **__: Any) -> Any:
        if order != icepool.Order.Descending:
            raise icepool.UnsupportedOrder
        return 0, tuple({"sum": 0, "top": -1, "faces": ()}[statistic.question] for statistic in self.statistics)

    def next_state(self, state: Any, order: icepool.Order, face: int, /, *counts: int) -> Any:
        self.budget.spend(1 + len(self.statistics))
        if not counts[0]:
            return state
        seen, answers = state
        places = range(seen, seen + counts[0])
        pairs = zip(self.statistics, answers, strict=True)
        return places.stop, tuple(self.counted(statistic, answer, face, places) for statistic, answer in pairs)

    def counted(self, statistic: Statistic, answer: Operand, face: int, places: range) -> Operand:
        dice = min(places.stop, statistic.kept.stop) - max(places.start, statistic.kept.start)
        if dice <= 0:
            return answer
        if statistic.question == "faces":
            self.budget.spend(2)
            return answer + (face,) * dice
        if statistic.question == "top":
            return max(answer, statistic.scores[face])
        total = arithmetic.add(answer, arithmetic.multiply(statistic.scores[face], dice))
        self.budget.spend(arithmetic.effort(total))
        return total

    def final_outcome(self, final_state: Any, *_: Any, **__: Any) -> int:
        """A number for each tuple of answers, since icepool wants outcomes that it can sort."""
        return self.answers.setdefault(final_state[1], len(self.answers))


def by_known_answers(joint: Weights) -> Mapping[tuple[Operand, ...], Weights]:
    """The weights of the last answer, for each tuple of the answers before it."""
    grouped: defaultdict[tuple[Operand, ...], dict[Operand, int]] = defaultdict(dict)
    for answers, weight in joint.items():
        grouped[answers[:-1]][answers[-1]] = weight
    return grouped
