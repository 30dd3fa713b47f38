"""The result of a `roll`, from the throws that a scene gives."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import product
from math import prod

from regelwerk.expression import arithmetic
from regelwerk.expression.chances import fallen_as_given
from regelwerk.expression.dice import Derived, Pool, Random, Roll, Statistic, thrown
from regelwerk.expression.limits import Budget, Mistake
from regelwerk.expression.odds.throws import DiceTable
from regelwerk.expression.odds.weights import weigh
from regelwerk.expression.operands import Operand, Thrown, is_cut_off, typed
from regelwerk.messages import _, ngettext


def as_given(value: Random, given: Operand, budget: Budget) -> Operand:
    """A list gives each die, and a number the sum of the dice. Where their sum says nothing, it gives the result."""
    if type(given) is tuple:
        return _from_single_dice(value, given, budget)
    if isinstance(value, Pool) and value.is_summed:
        _refuse_unless_possible(value, given, budget)
        return thrown((given,)) if len(value.kept) == 1 else Thrown(given, None)
    sums = list(dict.fromkeys(_questions(value)))
    are_plain = len({one.roll for one in sums}) == len(sums) and all(map(_is_plain_sum, sums))
    if are_plain and (results := _results_for_sum(value, sums, given, budget)):
        return results.pop() if len(results) == 1 else _from_single_dice(value, (given,), budget)
    _refuse_unless_possible(value, given, budget)
    return given


def _from_single_dice(value: Random, given: Sequence[Operand], budget: Budget) -> Operand:
    table = _GivenTable(given, budget)
    result = table.result(value)
    if table.throws:
        message = ngettext("{count} throw is left over.", "{count} throws are left over.", len(table.throws))
        raise Mistake("dice-wrong-throws", message, _("Give one throw for each die."))
    return result


class _GivenTable(DiceTable):
    def __init__(self, throws: Sequence[Operand], budget: Budget) -> None:
        super().__init__(budget)
        self.throws = deque(throws)

    def faces(self, roll: Roll) -> Sequence[int]:
        faces = roll.die.faces
        fallen = fallen_as_given(roll, self.throws)
        return [faces.index(face) if face in faces else len(faces) - 1 for face in fallen]


def _questions(value: Operand) -> Iterator[Statistic]:
    if isinstance(value, Pool):
        value = value.as_value()
    if isinstance(value, Statistic):
        yield value
    elif isinstance(value, Derived):
        yield from (one for operand in value.operands for one in _questions(operand))


def _is_plain_sum(question: Statistic) -> bool:
    return question.question == "sum" and question.scores == question.roll.die.faces


def _results_for_sum(value: Random, sums: Sequence[Statistic], given: Operand, budget: Budget) -> set[Operand]:
    """Empty if the result takes further dice."""

    def result(part: Operand, answers: dict[Statistic, Operand]) -> Operand:
        part = part.as_value() if isinstance(part, Pool) else part
        if isinstance(part, Derived):
            operands = tuple(result(operand, answers) for operand in part.operands)
            return next((one for one in operands if isinstance(one, Random)), None) or part.result(operands)
        return answers[part] if isinstance(part, Statistic) else part

    possible = [_possible(one, budget) for one in sums]
    budget.spend(prod(map(len, possible)))
    if not (fitting := [answers for answers in product(*possible) if sum(answers) == given]):
        raise _cannot_fall(given, sorted({sum(answers) for answers in product(*possible)}))
    results = {result(value, dict(zip(sums, answers, strict=True))) for answers in fitting}
    return set() if any(isinstance(one, Random) for one in results) else results


def _possible(value: Random, budget: Budget) -> Sequence[Operand]:
    question = value.as_value() if isinstance(value, Pool) else value
    if isinstance(question, Statistic) and _is_plain_sum(question):
        faces, count = question.roll.die.faces, len(question.kept)
        if type(faces[-1]) is int and faces == tuple(range(faces[-1] - len(faces) + 1, faces[-1] + 1)):
            return range(count * faces[0], count * faces[-1] + 1)
    return [result for result in weigh(value, budget).weights if not is_cut_off(result)]


def _refuse_unless_possible(value: Random, given: Operand, budget: Budget) -> None:
    results = _possible(value, budget)
    if not any(type(one) is type(given) and arithmetic.equal(one, given, budget) for one in results):
        raise _cannot_fall(given, sorted(results) if all(type(one) is int for one in results) else results)


def _cannot_fall(given: Operand, results: Sequence[Operand]) -> Mistake:
    hint = _("Give a throw from {lowest} to {highest}.", lowest=typed(results[0]), highest=typed(results[-1]))
    return Mistake("dice-wrong-throws", _("{throw} cannot be rolled here.", throw=typed(given)), hint)
