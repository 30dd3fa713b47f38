"""Odds by going through every way in which the dice can fall, for formulas that no shortcut of `weighing` fits."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations_with_replacement, groupby, product
from math import comb, factorial, lcm, prod

from regelwerk.document.diagnostics import BookError
from regelwerk.expression import syntax
from regelwerk.expression.dice import Die, Roll, Step, check_count, thrown
from regelwerk.expression.evaluator import Evaluator, Frame
from regelwerk.expression.limits import MAX_OUTCOMES, MAX_STEPS, Budget, Mistake, Undecided
from regelwerk.expression.linker import Linker, Unsupported
from regelwerk.expression.operands import UNKNOWN, Operand, OrderNeeded
from regelwerk.expression.throwing import DiceTable, plain
from regelwerk.messages import _

_FIRST_TRY = 20_000
"""The steps that weighing gets before the outcomes are counted."""
_OVERHEAD = 3
"""The steps that each outcome costs beside its formula."""


class _TooMany(Exception):
    pass


class OddsEvaluator(Evaluator):
    def weighed(
        self, nodes: Sequence[syntax.Node], frame: Frame, values: Sequence[Operand], weigh: Callable[..., Operand]
    ) -> Operand:
        """If weighing is too much work, the values are first replaced by one die that has their joint odds."""
        budget, before = self.budget, self.budget.left
        budget.left = granted = min(before, _FIRST_TRY)
        try:
            return weigh(*values)
        except (Mistake, BookError):
            if budget.left >= 0 or before <= _FIRST_TRY:
                raise
        finally:
            budget.left += before - granted
        budget.left = before
        outcomes = _Outcomes(self, nodes, frame)
        if (die := outcomes.die(min(before, budget.outcome_steps))) is None:
            try:
                return weigh(*values)
            except (Mistake, BookError) as problem:
                if budget.left >= 0:
                    raise
                budget.outcome_steps -= 10 * before  # or a block could run out of steps a hundred times
                if (die := outcomes.die(budget.outcome_steps)) is None:
                    raise outcomes.failure or problem from None
            budget.left = before
        step, results = Step(budget, partial(frame.blame, nodes[0])), die.faces
        joint = Roll(die, 1).statistic("faces")
        return weigh(*(step.lift(lambda faces, at=at: results[faces[0]][at], joint) for at in range(len(nodes))))


class _Outcomes:
    def __init__(self, evaluator: Evaluator, nodes: Sequence[syntax.Node], frame: Frame) -> None:
        self.evaluator, self.frame = evaluator, frame
        self.formulas = [syntax.Formula(node, frame.formula.source) for node in nodes]
        self.in_order = False
        self.failure: Mistake | None = None

    def die(self, steps: int) -> Die | None:
        """Its faces are the formulas' results. None if that takes more steps, or cannot be done."""
        try:
            return self._counted(steps)
        except OrderNeeded:
            self.in_order = True
            return self.die(steps)
        except _TooMany:
            message = _(
                "This takes too many steps, and its dice can fall in more than {limit:,} ways.", limit=MAX_OUTCOMES
            )
            hint = _("Use fewer dice. Large pools are quickest with `count`, `sum`, `max` and `min`.")
            self.failure = Mistake("limit-steps", message, hint)
        except Mistake as mistake:
            self.failure = None if mistake.code == "limit-steps" else mistake
        except (Unsupported, BookError, RecursionError, IndexError, TypeError):
            self.failure = None
        return None

    def _counted(self, steps: int) -> Die | None:
        budget, frame = Budget(), self.frame
        table = _Odometer(budget, self.in_order)
        evaluator = Evaluator(self.evaluator.language, self.evaluator.constants, budget)
        evaluator.rolls = self.evaluator.rolls
        keys = sorted({key for one in self.formulas for key in syntax.names_in(one) if key in frame.local})
        linker = Linker(frame.names, evaluator, table)
        functions = [linker.function(one, keys) for one in self.formulas]
        local = [frame.local[key] for key in keys]
        weights: Counter[tuple[object, int]] = Counter()
        spent = number = 0
        try:
            while True:
                budget.left = MAX_STEPS
                values = [table.result(value) for value in local]
                weights[_results(functions, values), table.total] += table.weight
                spent, number = spent + _OVERHEAD + MAX_STEPS - budget.left, number + 1
                if number > MAX_OUTCOMES:
                    raise _TooMany
                if spent > steps or (number == 10 and table.ways * spent > 12 * steps):
                    return None
                if not table.advance():
                    break
        finally:
            self.evaluator.budget.outcome_steps -= spent
        scale = lcm(*{total for _found, total in weights})
        joint: Counter[object] = Counter()
        for (results, total), weight in weights.items():
            joint[results] += weight * (scale // total)
        return Die(tuple(joint), tuple(joint.values()), "")


def _results(functions: Sequence[Callable[..., Operand]], values: Sequence[Operand]) -> tuple[Operand, ...]:
    """A second formula is the condition. Where it fails, the first is not worked out."""
    try:
        if len(functions) == 1:
            return (plain(functions[0](0, *values)),)
        met = plain(functions[1](0, *values))
        return (plain(functions[0](0, *values)) if met is True else False), met
    except Undecided:
        return (UNKNOWN,) * len(functions)


@dataclass(slots=True)
class _Wheel:
    """The ways in which one roll can fall, and the one that it shows now."""

    rest: Iterator[tuple[int, ...]]
    die: Die
    faces: tuple[int, ...]
    ways: int
    """Of this roll and those before it, and so are the weights."""
    total: int
    weight: int = 0
    fallen: Operand = None


class _Odometer(DiceTable):
    """Each run of a formula gets the next way in which its dice can fall. The dice that it throws last change first,
    so those that depend on earlier ones are counted rightly."""

    def __init__(self, budget: Budget, in_order: bool) -> None:
        super().__init__(budget)
        self.in_order = self.knows_order = in_order
        self.wheels: list[_Wheel] = []
        self.thrown = 0
        self.ways = self.total = self.weight = 1

    def throw(self, count: Operand, die: Die) -> Operand:
        return self._wheel(count, die).fallen

    def faces(self, roll: Roll) -> Sequence[int]:
        return self._wheel(roll.count, roll.die).faces

    def advance(self) -> bool:
        self.thrown = 0
        self.fallen.clear()
        while self.wheels:
            if self._turned():
                return True
            self.wheels.pop()
        return False

    def _wheel(self, count: Operand, die: Die) -> _Wheel:
        if self.thrown == len(self.wheels):
            check_count(count)
            sides = range(len(die.faces))
            ways = len(sides) ** count if self.in_order else comb(len(sides) + count - 1, count)
            falls = product(sides, repeat=count) if self.in_order else combinations_with_replacement(sides, count)
            ways *= self.wheels[-1].ways if self.wheels else 1
            total = sum(die.weights) ** count * (self.wheels[-1].total if self.wheels else 1)
            if ways > MAX_OUTCOMES:
                raise _TooMany
            self.wheels.append(_Wheel(falls, die, (), ways, total))
            self._turned()
        self.thrown += 1
        return self.wheels[self.thrown - 1]

    def _turned(self) -> bool:
        wheel = self.wheels[-1]
        if (faces := next(wheel.rest, None)) is None:
            return False
        self.budget.left -= len(faces) >> 2
        weight = prod(map(wheel.die.weights.__getitem__, faces))
        if not self.in_order and len(faces) > 1:
            weight *= factorial(len(faces)) // prod(factorial(len(list(same))) for _face, same in groupby(faces))
        wheel.faces, wheel.weight = faces, weight * (self.wheels[-2].weight if len(self.wheels) > 1 else 1)
        wheel.fallen = thrown(tuple(map(wheel.die.faces.__getitem__, faces)), self.in_order or len(faces) < 2)
        self.ways, self.total, self.weight = wheel.ways, wheel.total, wheel.weight
        return True
