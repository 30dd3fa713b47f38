"""Letting the dice of a random value fall: by chance, or in every way in turn."""

from __future__ import annotations

import random
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, combinations_with_replacement, groupby, product
from math import comb, factorial, prod

from regelwerk.expression.dice import Derived, Die, Pool, RandomList, Roll, Statistic, check_count, thrown
from regelwerk.expression.limits import Budget
from regelwerk.expression.operands import Operand, OrderNeeded, is_cut_off, summed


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
        return self.generator.choices(range(len(roll.die.faces)), cum_weights=_limits(roll.die), k=roll.count)


@lru_cache(maxsize=256)
def _limits(die: Die) -> list[float]:
    pairs, total = zip(die.faces, die.weights, strict=True), sum(die.weights)
    return list(accumulate(0 if is_cut_off(face) else weight / total for face, weight in pairs))


def plain(value: Operand) -> Operand:
    """With all thrown dice summed, those in lists included."""
    value = summed(value)
    return tuple(map(plain, value)) if type(value) is tuple else value


class TooManyOutcomes(Exception):
    pass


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


class Odometer(DiceTable):
    """Each run of a formula gets the next way in which its dice can fall. The dice that it throws last change first,
    so those that depend on earlier ones are counted rightly."""

    def __init__(self, budget: Budget, in_order: bool, limit: int) -> None:
        super().__init__(budget)
        self.limit = limit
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
            if ways > self.limit:
                raise TooManyOutcomes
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
