"""Odds by going through every way in which the dice can fall, for formulas that no shortcut of `odds` fits."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from math import lcm

from regelwerk.document.diagnostics import BookError
from regelwerk.expression import syntax
from regelwerk.expression.compiled.linker import Linker, Unsupported
from regelwerk.expression.dice import Die, Roll, Step
from regelwerk.expression.evaluator import Evaluator, Frame
from regelwerk.expression.limits import MAX_OUTCOMES, MAX_STEPS, Budget, Mistake, Undecided
from regelwerk.expression.odds.throws import Odometer, TooManyOutcomes, plain
from regelwerk.expression.operands import UNKNOWN, Operand, OrderNeeded
from regelwerk.messages import _

_FIRST_TRY = 20_000
"""The steps that weighing gets before the outcomes are counted."""
_OVERHEAD = 3
"""The steps that each outcome costs beside its formula."""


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
        except TooManyOutcomes:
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
        table = Odometer(budget, self.in_order, MAX_OUTCOMES)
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
                    raise TooManyOutcomes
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
