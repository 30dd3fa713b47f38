"""Letting the dice of a random value fall."""

from __future__ import annotations

import random
from abc import ABC, abstractmethod
from collections.abc import Sequence

from regelwerk.expression.chances import is_cut_off
from regelwerk.expression.dice import Derived, Pool, RandomList, Roll, Statistic, thrown
from regelwerk.expression.limits import Budget
from regelwerk.expression.operands import Operand, OrderNeeded, summed


class DiceTable(ABC):
    """Each roll falls once, when it is first needed."""

    knows_order = True

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.fallen: dict[Roll, Sequence[int]] = {}

    @abstractmethod
    def faces(self, roll: Roll) -> Sequence[int]:
        """For each die, the index of the face that it shows."""

    def result(self, value: Operand) -> Operand:
        """A roll gives `Thrown`, so that its single dice can still be seen."""
        self.budget.spend(2)
        match value:
            case Pool(is_summed=True, order="thrown") if value.is_unchanged:
                faces = self._faces(value.roll)
                return thrown(tuple([value.values[face] for face in faces]), self.knows_order or len(faces) < 2)
            case Pool():
                dice = self.result(value.as_list())
                return thrown(dice) if value.is_summed else dice
            case RandomList():
                return tuple([self.result(operand) for operand in value.operands])
            case Derived():
                return self.result(value.result(tuple([plain(self.result(operand)) for operand in value.operands])))
            case Statistic(roll=roll):
                if value.question == "throws" and roll.count > 1 and not self.knows_order:
                    raise OrderNeeded
                return value.of(self._faces(roll))
        return value

    def _faces(self, roll: Roll) -> Sequence[int]:
        if roll not in self.fallen:
            self.fallen[roll] = self.faces(roll)
        self.budget.spend(roll.count)
        return self.fallen[roll]


class RandomTable(DiceTable):
    def __init__(self, generator: random.Random, budget: Budget) -> None:
        super().__init__(budget)
        self.generator = generator

    def faces(self, roll: Roll) -> Sequence[int]:
        """The face that stands for a cut-off explosion never falls."""
        pairs, total = zip(roll.die.faces, roll.die.weights, strict=True), sum(roll.die.weights)
        weights = [0 if is_cut_off(face) else weight / total for face, weight in pairs]
        return self.generator.choices(range(len(weights)), weights, k=roll.count)


def plain(value: Operand) -> Operand:
    """With all thrown dice summed, those in lists included."""
    value = summed(value)
    return tuple(map(plain, value)) if type(value) is tuple else value
