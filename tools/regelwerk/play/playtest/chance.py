"""The dice of a playtest. Working out what a `roll` throws costs far more than throwing it, so that is kept."""

from __future__ import annotations

import random
from bisect import bisect
from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from regelwerk.document.diagnostics import BookError
from regelwerk.expression import syntax
from regelwerk.expression.compiled.records import Fields, slot
from regelwerk.expression.dice import Random, Roll
from regelwerk.expression.limits import Budget, Mistake
from regelwerk.expression.meanings import Defined, Names
from regelwerk.expression.odds.throws import DiceTable, Odometer, RandomTable, TooManyOutcomes
from regelwerk.expression.operands import NONE, Operand, Thrown, is_cut_off
from regelwerk.play.compiler import Routine
from regelwerk.play.program import Written
from regelwerk.play.statements import Let
from regelwerk.play.world import World

Throw = tuple[Operand, Sequence[Operand]]
"""The result, and the single dice as a scene gives them."""
_KEPT_THROWERS = 2_000
_DEEPEST = 4
_LISTED_OUTCOMES = 1_300
"""Up to here, all ways in which dice can fall are listed beforehand, and a throw is one look-up."""


class Listed(NamedTuple):
    throws: Sequence[Throw]
    limits: Sequence[float]
    """The chance of each and all before it."""


class Chance:
    def __init__(self, world: World) -> None:
        self.world, self.generator = world, random.Random()
        self._throwers: dict[int, Callable[[Fields], Throw]] = {}

    def result(self, written: Written, roll: Let, names: Fields) -> Operand:
        return (self._throwers.get(id(roll)) or self._learnt(written, roll, names))(names)[0]

    def throw(self, written: Written, roll: Let, names: Fields) -> Throw:
        return (self._throwers.get(id(roll)) or self._learnt(written, roll, names))(names)

    def listed(self, written: Written, roll: Let) -> Listed | None:
        """For a roll that is always the same, and can fall in few ways."""
        if self._reads_state(written, roll):
            return None
        try:
            return _listed(self.world.slow.unthrown(written, roll.value, self.world.machine.step()))
        except BookError:  # it is reported if a run gets there
            return None

    def _reads_state(self, written: Written, roll: Let) -> bool:
        return (
            not dict(self.world.machine.places(written)).keys().isdisjoint(syntax.names_in(written.formula(roll.value)))
        )

    def _learnt(self, written: Written, roll: Let, names: Fields) -> Callable[[Fields], Throw]:
        if self._reads_state(written, roll):
            found = self._changing(written, roll, names)
        elif listed := self.listed(written, roll):
            found = partial(_looked_up, listed, self.generator.random)
        else:
            found = partial(_thrown, self.world.slow.unthrown(written, roll.value, names), self.generator)
        self._throwers[id(roll)] = found
        return found

    def _changing(self, written: Written, roll: Let, first: Fields) -> Callable[[Fields], Throw]:
        """For a roll that depends on the step or the state."""
        world, parts = self.world, [*self._without_dice(written, roll.value, first)]
        slow, known = world.slow, dict[Hashable, Operand]()
        fields = _fields_read(written.formula(roll.value), self.world.linker.names, set())
        slots = None if fields is None else tuple(map(slot, sorted(fields)))

        def throw(names: Fields) -> Throw:
            try:
                key = _frozen(tuple([part(names, world, world.linker) for part in parts]), slots, 0)
            except (RecursionError, BookError):  # the formula may never get to that part
                return _thrown(slow.unthrown(written, roll.value, names), self.generator)
            if key not in known:
                if len(known) == _KEPT_THROWERS:
                    known.clear()
                known[key] = slow.unthrown(written, roll.value, names)
            return _thrown(known[key], self.generator)

        return throw

    def _without_dice(self, written: Written, node: syntax.Node, names: Fields) -> Iterator[Routine]:
        """The largest parts of a formula that read the step or the state, and give a plain value."""
        world, places = self.world, dict(self.world.machine.places(written))
        reads = [
            one for one, own in syntax.walk(node) if isinstance(one, syntax.Name) and one.key in places.keys() - own
        ]
        if not reads:
            return
        routine = world.machine.compile(written, node, is_condition=False)
        try:
            routine(names, world, world.linker)
        except BookError:
            for part in reads if isinstance(node, syntax.Comprehension) else syntax.parts_of(node):
                yield from self._without_dice(written, part, names)
        else:
            yield routine


def _fields_read(formula: syntax.Formula, names: Names, seen: set[str]) -> set[str] | None:
    """The keys of the fields that it can read, in the rules that it calls too. None if `x[…]` may read any."""
    nodes = [node for node, _local in syntax.walk(formula.root)]
    if any(isinstance(node, syntax.Index) for node in nodes):
        return None
    found = {node.name.key for node in nodes if isinstance(node, syntax.Field)}
    for key in {key for key, _given in formula.calls} - seen:
        seen.add(key)
        if isinstance(rule := names.meaning(key), Defined):
            if (more := _fields_read(rule.formula, rule.names, seen)) is None:
                return None
            found |= more
    return found


def _frozen(value: Operand, slots: Sequence[str] | None, depth: int) -> Hashable:
    """Equal for values that the formula cannot tell apart. Only figures and steps ever change."""
    if type(value) is int:
        return value
    if depth > _DEEPEST:
        raise RecursionError
    if type(value) is tuple:
        return tuple([_frozen(entry, slots, depth + 1) for entry in value])
    if isinstance(value, Fields):
        read = map(slot, value.spellings) if slots is None else slots
        return value, *[_frozen(getattr(value, one, NONE), slots, depth + 1) for one in read]
    return (value.total, value.dice, None) if type(value) is Thrown else (type(value) is bool, value)


def _looked_up(listed: Listed, chance: Callable[[], float], _names: Fields) -> Throw:
    return listed.throws[bisect(listed.limits, chance())]


def _thrown(value: Operand, generator: random.Random, _names: Fields | None = None) -> Throw:
    if not isinstance(value, Random):
        return value, ()
    table = RandomTable(generator, Budget())
    return table.result(value), _all_throws(table)


def _all_throws(table: DiceTable) -> list[Operand]:
    return [throw for roll, faces in table.fallen.items() for throw in _throws(roll, faces)]


def _throws(roll: Roll, faces: Sequence[int]) -> Iterator[Operand]:
    """As a scene gives them: first one for each die, then one for each that explodes."""
    waiting, sides = deque(roll.die.faces[face] for face in faces), roll.die.explodes_on
    while waiting:
        left = waiting.popleft()
        yield sides if sides and left > sides else left
        if sides and left > sides:
            waiting.append(left - sides)


def _listed(value: Operand) -> Listed | None:
    if not isinstance(value, Random):
        return None
    table = Odometer(Budget(), in_order=True, limit=_LISTED_OUTCOMES)
    throws: list[Throw] = []
    chances = []
    try:
        for _outcome in range(_LISTED_OUTCOMES):
            result = table.result(value)
            if not any(is_cut_off(roll.die.faces[face]) for roll, faces in table.fallen.items() for face in faces):
                throws.append((result, _all_throws(table)))
                chances.append(table.weight / table.total)
            if not table.advance():
                limits = list(accumulate(chances))
                return Listed(throws, [limit / limits[-1] for limit in limits])
    except (TooManyOutcomes, Mistake, BookError):  # a mistake is reported when its throw comes up
        return None
    return None
