"""The exact odds of a random value.

Operands are taken to be independent, so their odds multiply and equal results merge at every step. When a roll turns
up a second time they were not: the value that joins the two uses starts again, once for each answer that the first
use can give. No impossible combination is ever tried, so `0 if w == 1 else 6 / (w - 1)` never divides by zero.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import accumulate, product
from math import lcm, prod

from regelwerk.document.diagnostics import BookError
from regelwerk.expression.arithmetic import Relation
from regelwerk.expression.dice import Contest, Derived, Pool, Random, Roll, Statistic
from regelwerk.expression.limits import Budget
from regelwerk.expression.odds.pools import ABOVE, BELOW, TOP, Weights, by_known_answers, joint_weights
from regelwerk.expression.operands import NUMBERS, Operand

Pivot = Statistic | Derived
"""A value whose answers can be gone through one by one."""
Taken = Mapping[Roll | Derived, tuple[object, Pivot]]
"""What is being treated as independent: by which attempt, and what that must go through if it is not."""


@dataclass(frozen=True, slots=True)
class Odds:
    weights: Weights
    total: int
    used: dict[Roll | Derived, Pivot] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class _World:
    """What is taken as given."""

    answers: Mapping[Pivot, Operand] = field(default_factory=dict)
    asked: Mapping[Roll, tuple[Statistic, ...]] = field(default_factory=dict)
    sealed: Mapping[Roll | Derived, Derived] = field(default_factory=dict)
    """The rolls behind a derived value that is given. Their own odds are no longer known."""

    def given(self, pivot: Pivot, answer: Operand, odds: Odds) -> _World:
        answers = {**self.answers, pivot: answer}
        if isinstance(pivot, Statistic):
            return _World(answers, {**self.asked, pivot.roll: (*self.asked.get(pivot.roll, ()), pivot)}, self.sealed)
        return _World(answers, self.asked, {**self.sealed, **dict.fromkeys(odds.used, pivot)})


class _Shared(Exception):
    def __init__(self, attempt: object, pivot: Pivot) -> None:
        self.attempt, self.pivot = attempt, pivot


class _Unsealed(Exception):
    def __init__(self, pivot: Derived) -> None:
        self.pivot = pivot


def weigh(value: Operand, budget: Budget) -> Odds:
    return _Scales(budget).odds(value, _World(), {})


class _Scales:
    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.leaky: set[Derived] = set()
        """Values whose rolls are also used elsewhere, so that knowing the value is not enough."""
        self.tables: dict[tuple[Statistic, ...], Mapping[tuple[Operand, ...], Weights]] = {}

    def odds(self, value: Operand, world: _World, taken: Taken) -> Odds:
        self.budget.spend(2)
        if isinstance(value, Pool):
            self.budget.spend(len(value.values) >> 2)
            value = value.as_value()
        if not isinstance(value, Statistic | Derived):
            return Odds({value: 1}, 1)
        if value in world.answers:
            return Odds({world.answers[value]: 1}, 1)
        if isinstance(value, Statistic):
            return self.of_statistic(value, world, taken)
        if value in taken and value not in self.leaky:
            raise _Shared(*taken[value])
        odds = self.of_derived(value, world, taken)
        if odds.used:
            odds.used[value] = value
        return odds

    def of_statistic(self, statistic: Statistic, world: _World, taken: Taken) -> Odds:
        roll, asked = statistic.roll, world.asked.get(statistic.roll, ())
        for known in asked:
            if _tells_all(known, statistic):
                return Odds({statistic.of(world.answers[known]): 1}, 1)
        if roll in world.sealed:
            raise _Unsealed(world.sealed[roll])
        if roll in taken:
            raise _Shared(*taken[roll])
        facts = [self.coarse(known, world.answers[known]) for known in asked]
        questions = (*(known for known, _ in facts), statistic)
        if questions not in self.tables:
            self.tables[questions] = by_known_answers(joint_weights(roll, questions, self.budget))
        weights = self.tables[questions][tuple(answer for _, answer in facts)]
        self.budget.spend(len(weights) >> 4)
        return Odds(weights, sum(weights.values()), {roll: statistic} if len(weights) > 1 else {})

    def coarse(self, statistic: Statistic, answer: Operand) -> tuple[Statistic, Operand]:
        """The same fact, as the answer to a question that is quicker to combine with others."""
        if statistic.question != "top" or answer < 0:
            return statistic, answer
        self.budget.spend(len(statistic.scores) >> 4)
        scores = tuple(BELOW if score < answer else ABOVE if score > answer else TOP for score in statistic.scores)
        return statistic.roll.statistic("top", scores, statistic.kept), TOP

    def of_derived(self, value: Derived, world: _World, taken: Taken) -> Odds:
        attempt = object()
        try:
            return self.combined(value, world, taken, attempt)
        except _Shared as shared:
            if shared.attempt is not attempt:
                raise
            pivot = shared.pivot
        try:
            return self.split(value, pivot, world, taken)
        except _Unsealed as unsealed:
            if unsealed.pivot is not pivot:
                raise
            self.leaky.add(unsealed.pivot)
        return self.of_derived(value, world, taken)

    def split(self, value: Derived, pivot: Pivot, world: _World, taken: Taken) -> Odds:
        try:
            answers = self.odds(pivot, world, taken)
        except BookError:
            if isinstance(pivot, Statistic):
                raise
            raise _Unsealed(pivot) from None  # it may fail only for rolls that never lead to it
        parts = []
        for answer, weight in answers.weights.items():
            self.budget.spend(2 + (len(world.answers) + len(world.sealed) + len(answers.used)) // 16)
            parts.append((weight, self.of_derived(value, world.given(pivot, answer, answers), taken)))
        return self.mixed({}, parts, answers.total, answers.used)

    def combined(self, value: Derived, world: _World, taken: Taken, attempt: object) -> Odds:
        operands: list[Odds] = []
        used: dict[Roll | Derived, Pivot] = {}
        for operand in value.operands:
            operands.append(odds := self.odds(operand, world, taken))
            if odds.used:
                self.budget.spend(1 + (len(taken) + 2 * len(odds.used)) // 16)
                used |= odds.used
                taken = {**taken, **{key: (attempt, pivot) for key, pivot in odds.used.items()}}
        total = prod(odds.total for odds in operands)
        plain: Counter[Operand] = Counter()
        tables = [odds.weights for odds in operands]
        groups = self.ranked(tables[0], tables[1], plain) if isinstance(value, Contest) else [tables]
        parts = []
        for group in groups:
            self.budget.spend(prod(map(len, group)) * (1 + len(group) + total.bit_length() // 1500))
            for values, weights in zip(product(*group), product(*(table.values() for table in group)), strict=True):
                if isinstance(result := value.result(values), Random):
                    parts.append((prod(weights), self.odds(result, world, taken)))
                else:
                    plain[result] += prod(weights)
        return self.mixed(plain, parts, total, used)

    def ranked(self, left: Weights, right: Weights, found: Counter[Operand]) -> list[list[Weights]]:
        """Compare by sorting where that is possible, and return the pairs of tables that are left."""
        if len(left) * len(right) < 64:
            return [[left, right]]
        self.budget.spend(3 * (len(left) + len(right)))
        kind = _sortable_kind(next(iter(left))) or "number"
        sortable, odd = _divided(left, kind)
        rivals, odd_rivals = _divided(right, kind)
        rising = sorted(rivals)
        below = [0, *accumulate(rivals[rival] for rival in rising)]
        for value, weight in sortable.items():
            lower, not_higher = below[bisect_left(rising, value)], below[bisect_right(rising, value)]
            found[Relation.GREATER] += weight * lower
            found[Relation.EQUAL] += weight * (not_higher - lower)
            found[Relation.LESS] += weight * (below[-1] - not_higher)
        return [[odd, right], [sortable, odd_rivals]]

    def mixed(
        self, plain: Weights, parts: Iterable[tuple[int, Odds]], total: int, used: dict[Roll | Derived, Pivot]
    ) -> Odds:
        """The odds of plain results and of further random ones together, each with its weight."""
        shares = [(Fraction(weight, odds.total), odds) for weight, odds in parts]
        scale = lcm(*{share.denominator for share, _ in shares})
        weights = {result: weight * scale for result, weight in plain.items() if weight}
        for share, odds in shares:
            self.budget.spend(1 + len(odds.used) // 4 + len(odds.weights) * (1 + scale.bit_length() // 500) // 2)
            factor = share.numerator * (scale // share.denominator)
            for result, ways in odds.weights.items():
                weights[result] = weights.get(result, 0) + factor * ways
            for key, pivot in odds.used.items():
                used.setdefault(key, pivot)
        return Odds(weights, total * scale, used)


def _tells_all(known: Statistic, wanted: Statistic) -> bool:
    if known.question == "throws":
        return True
    return known.question == "faces" and len(known.kept) == known.roll.count and wanted.question != "throws"


def _sortable_kind(value: Operand) -> str:
    if type(value) is tuple:
        return "list" if all(type(entry) in NUMBERS for entry in value) else ""
    return "number" if type(value) in NUMBERS else ""


def _divided(weights: Weights, kind: str) -> tuple[Weights, Weights]:
    sortable = {value: weight for value, weight in weights.items() if _sortable_kind(value) == kind}
    return sortable, {value: weight for value, weight in weights.items() if value not in sortable}
