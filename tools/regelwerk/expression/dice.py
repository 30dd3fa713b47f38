"""Values that depend on dice.

Nothing is rolled or counted here. A formula with dice gives a graph of these objects, whose leaves are questions put
to a roll. Two uses of one name lead to the same `Roll`, which is what makes them the same roll.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, reduce
from math import inf
from typing import Literal

from regelwerk.document.diagnostics import BookError
from regelwerk.expression import arithmetic, syntax
from regelwerk.expression.limits import CUT_OFF, MAX_DICE, MAX_SIDES, Budget, Mistake, Undecided
from regelwerk.expression.operands import NUMBERS, UNKNOWN, Bounds, Operand, OrderNeeded, Thrown, summed, whole
from regelwerk.messages import _

Blame = Callable[[Mistake], BookError]
Question = Literal["sum", "top", "faces", "throws"]


@dataclass(frozen=True, slots=True)
class Die:
    faces: tuple[Operand, ...]
    """Rising, if they are numbers. The last face of an exploding die stands for all that was cut off."""
    weights: tuple[int, ...]
    label: str
    explodes_on: int | None = None


def check_sides(sides: int) -> None:
    if sides > MAX_SIDES:
        raise Mistake(
            "limit-dice", _("A die may have at most {limit:,} sides.", limit=MAX_SIDES), _("Use a smaller die.")
        )


def check_count(count: Operand) -> None:
    if whole(count) > MAX_DICE:
        raise Mistake("limit-dice", _("A roll may have at most {limit} dice.", limit=MAX_DICE), _("Use fewer dice."))
    if count < 0:
        raise Mistake(
            "dice-impossible", _("Nobody can roll {count} dice.", count=count), _("Set a floor, as in `(max(0, n))W6`.")
        )


def die_of(node: syntax.Dice, letter: str) -> Die:
    return Die((-1, 0, 1), (1, 1, 1), f"{letter}F") if node.is_fate else numbered_die(node.sides, node.explodes, letter)


@lru_cache(maxsize=256)
def numbered_die(sides: int, explodes: bool, letter: str) -> Die:
    check_sides(sides)
    if sides < 1 + explodes:
        message = (
            _("A die with one side would explode for ever.") if sides == 1 else _("A die needs at least one side.")
        )
        raise Mistake("dice-impossible", message, _("Use a die with more sides."))
    if not explodes:
        return Die(tuple(range(1, sides + 1)), (1,) * sides, f"{letter}{sides}")
    depth = next(depth for depth in range(1, CUT_OFF) if sides**depth >= CUT_OFF)
    faces = {level * sides + face: sides ** (depth - level - 1) for level in range(depth) for face in range(1, sides)}
    return Die((*faces, Bounds(depth * sides + 1, inf)), (*faces.values(), 1), f"{letter}{sides}!", sides)


def thrown(dice: tuple[Operand, ...], is_in_order: bool = True) -> Operand:
    """Dice whose faces are no numbers have no sum. One stands for its face, and several are a list."""
    if all(type(die) is int for die in dice):
        return Thrown(sum(dice), dice, is_in_order)
    if all(type(die) in (*NUMBERS, Bounds) for die in dice):
        return Thrown(reduce(arithmetic.add, dice), dice, is_in_order)
    if len(dice) > 1 and not is_in_order:
        raise OrderNeeded
    return Thrown(dice[0] if len(dice) == 1 else dice, dice)


@dataclass(eq=False, slots=True)
class Roll:
    """Some dice of one kind, thrown once."""

    die: Die
    count: int
    statistics: dict[object, Statistic] = field(default_factory=dict)

    def statistic(self, question: Question, scores: tuple[Operand, ...] = (), kept: range | None = None) -> Statistic:
        """Equal questions give the same object, so that an answer to one is an answer to all."""
        kept = range(self.count) if kept is None else kept
        return self.statistics.setdefault((question, scores, kept), Statistic(self, question, scores, kept))


class Random:
    """Compared and hashed by identity."""

    __slots__ = ()


_DICE = (Random, Thrown)


@dataclass(eq=False, slots=True)
class Statistic(Random):
    """One question put to a roll. Faces are named by their index, and each has a score.

    `sum` and `top` ask for the sum and the largest of the scores, `faces` for all faces from the highest down, and
    `throws` for them in the order in which they fell.
    """

    roll: Roll
    question: Question
    scores: tuple[Operand, ...]
    kept: range
    """The dice that count, by their places from the highest down."""

    def of(self, throws: Sequence[int]) -> Operand:
        if self.question == "throws":
            return tuple(throws)
        faces = sorted(throws, reverse=True)[self.kept.start : self.kept.stop]
        if self.question == "faces":
            return tuple(faces)
        scores = [self.scores[face] for face in faces]
        return max(scores, default=-1) if self.question == "top" else reduce(arithmetic.add, scores, 0)


@dataclass(eq=False, slots=True)
class Derived(Random):
    """A function of random values. It may give another random value, as `(W4)W6` does."""

    function: Callable[..., Operand]
    operands: tuple[Operand, ...]
    blame: Blame
    results: dict[tuple[Operand, ...], Operand] = field(default_factory=dict)
    """Kept so that dice which the function rolls are the same dice at each use."""
    shift: Operand = None
    """Where it only adds a number to its one operand, that number."""

    def result(self, values: tuple[Operand, ...]) -> Operand:
        if (found := self.results.get(values)) is None:
            try:
                is_open = any(value is UNKNOWN for value in values)
                found = UNKNOWN if is_open else self.function(*values)
            except Undecided:
                found = UNKNOWN
            except Mistake as mistake:
                raise self.blame(mistake) from None
            self.results[values] = found
        return found


class RandomList(Derived):
    """A list of known length, some of whose entries are random: `[W6, W8]`."""

    __slots__ = ()


class Contest(Derived):
    """How two random values compare."""

    __slots__ = ()


@dataclass(eq=False, slots=True)
class Pool(Random):
    """The single dice of a roll, perhaps only the highest few, perhaps each turned into another value."""

    roll: Roll
    values: tuple[Operand, ...]
    """What each face counts as, or None where a die showing it is left out."""
    kept: range
    blame: Blame
    order: Literal["thrown", "falling", "rising"] = "thrown"
    is_summed: bool = True
    """Whether it stands for its sum where a single value is needed, or for a list."""

    @property
    def is_unchanged(self) -> bool:
        return self.values is self.roll.die.faces

    def total(self) -> Statistic:
        scores = tuple(0 if value is None else value for value in self.values)
        for score in scores:
            arithmetic.ends(score)
        return self.roll.statistic("sum", scores, self.kept)

    def as_list(self, in_order: bool = True) -> Derived:
        """Every way in which the dice can fall: the slow road, for what no statistic answers."""

        def values_of(faces: tuple[int, ...]) -> tuple[Operand, ...]:
            ordered = reversed(faces) if self.order == "rising" else faces
            return tuple(self.values[face] for face in ordered if self.values[face] is not None)

        question: Question = "throws" if in_order and self.order == "thrown" else "faces"
        return Derived(values_of, (self.roll.statistic(question, (), self.kept),), self.blame)

    def as_value(self) -> Random:
        if not self.is_summed:
            return self.as_list()
        if self.roll.count == len(self.kept) == 1 and not self.has_numbers:
            return Derived(lambda faces: self.values[faces[0]], (self.roll.statistic("faces"),), self.blame)
        return self.total()

    @property
    def has_numbers(self) -> bool:
        return all(type(value) in (*NUMBERS, Bounds) for value in self.values)


@dataclass(frozen=True, slots=True)
class Step:
    """One place in a formula that is being worked out, now or when the odds are weighed."""

    budget: Budget
    blame: Blame

    def lift(self, function: Callable[..., Operand], *operands: Operand) -> Operand:
        """Apply a function of plain values to values that may be random."""
        places = [index for index, operand in enumerate(operands) if isinstance(operand, _DICE)]
        if not places:
            return self.paid(function(*operands))
        if any(type(operands[index]) is Thrown for index in places):
            return self.lift(function, *map(summed, operands))

        def with_values(*values: Operand) -> Operand:
            filled = list(operands)
            for index, value in zip(places, values, strict=True):
                filled[index] = value
            return self.paid(function(*filled))

        self.budget.spend(2)
        return Derived(with_values, tuple(self.single(operands[index]) for index in places), self.blame)

    def single(self, value: Operand) -> Operand:
        if not isinstance(value, Pool):
            return summed(value)
        self.budget.spend(len(value.values) >> 2)
        return value.as_value()

    def paid(self, result: Operand) -> Operand:
        self.budget.spend(arithmetic.size(result) if type(result) is tuple else arithmetic.effort(result))
        return result

    def within(self, function: Callable[[Operand], Operand], value: Operand) -> Operand:
        """Apply a function that wants a list or a pool, reaching into a random choice of them such as `(W4)W6`."""
        if isinstance(value, Statistic):
            return self.lift(function, value)
        if not isinstance(value, Derived) or isinstance(value, RandomList):
            return function(value)
        return Derived(lambda *values: self.within(function, value.result(values)), value.operands, self.blame)

    def list_of(self, entries: Sequence[Operand]) -> Operand:
        if any(isinstance(entry, Random) for entry in entries):
            return RandomList(lambda *values: self.paid(values), tuple(entries), self.blame)
        return self.paid(tuple(entries))

    def fold(self, function: Callable[[Operand, Operand], Operand], entries: Sequence[Operand]) -> Operand:
        """Combine entries in pairs, so that ten dice are nine small tables of odds and not one huge one."""
        self.budget.spend(len(entries))
        while len(entries) > 1:
            pairs = zip(entries[::2], entries[1::2], strict=False)
            entries = [*(self.lift(function, *pair) for pair in pairs), *entries[len(entries) // 2 * 2 :]]
        return entries[0]

    def throw(self, count: Operand, die: Die) -> Pool:
        check_count(count)
        self.budget.spend(5 + (len(die.faces) >> 2))
        return Pool(Roll(die, count), die.faces, range(count), self.blame)

    def each(self, pool: Pool, function: Callable[[Operand], Operand]) -> Pool | None:
        """The pool with each die turned into another value, or left out for None. None if that takes further dice."""
        self.budget.spend(2 * len(pool.values))
        values = tuple(None if value is None else _or_unknown(function, value) for value in pool.values)
        if any(isinstance(value, Random) for value in values):
            return None
        return replace(pool, values=values, is_summed=False)


def _or_unknown(function: Callable[[Operand], Operand], value: Operand) -> Operand:
    try:
        return function(value)
    except Undecided:
        return UNKNOWN
