"""One case of a playtest, played run after run. Each run has a seed of its own, so any can be played again alone."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache, partial
from typing import Protocol

from regelwerk.book.scope import Scope
from regelwerk.document.data import Data
from regelwerk.document.diagnostics import BookError
from regelwerk.expression.compiled.records import Fields
from regelwerk.expression.evaluation import admitted
from regelwerk.expression.limits import MAX_STEPS, Mistake
from regelwerk.expression.operands import NONE, Operand, summed, wrong_kind
from regelwerk.expression.values import Value
from regelwerk.messages import _
from regelwerk.play.compiler import Routine
from regelwerk.play.given import Given
from regelwerk.play.machine import Machine
from regelwerk.play.opening import Opening
from regelwerk.play.playtest.chance import Chance
from regelwerk.play.playtest.fusion import attempt_of
from regelwerk.play.playtest.plan import Plan
from regelwerk.play.playtest.tactics import Choice, Tactic
from regelwerk.play.world import Impossible, Refused, World

MAX_RUN_STEPS = 2_000
MAX_MEASURE = 1_000_000_000_000
_FINEST = 720_720 * 10**6
"""The denominator of measured fractions. Halves to sixteenths stay exact, and sums stay short."""
_REFILLS = 10
"""How often a run gets its formulas' steps anew. One that needs more counts as endless."""
_WORK_OF_A_STEP = 10


class Stuck(Exception):
    """No line of the tactics can be played."""


class Endless(Exception):
    pass


class Broken(Exception):
    """Its argument is the name of the condition under `always`."""


FAILURES = (Stuck, Endless, Broken, Refused, Impossible, Mistake, BookError)


class Witness(Protocol):
    """Watches a run that is played again, to be shown."""

    def passed_over(self, tactic: Tactic, actor: Fields, refused: Refused | None) -> None: ...

    def tries(self, tactic: Tactic, choice: Choice, keys: Mapping[str, Operand]) -> None: ...

    def accepted(self) -> None: ...


class Runner:
    def __init__(self, plan: Plan, machine: Machine, scope: Scope, parameters: Mapping[str, Value], seed: int) -> None:
        self.plan, self.first_seed = plan, seed << 32
        self.world = world = World(machine, scope.linker(), lambda *_roll: NONE)
        self.chance = Chance(world)
        world.throw = self.chance.result
        self.given = Given(world, {name: admitted(one, world.linker.step) for name, one in parameters.items()})
        self.opening = Opening(self.given, plan.fields, throws_dice=True)
        self.tactics = [Tactic(line, self.given, self.chance) for line in plan.tactics]
        self.until = self._routine(plan.fields["until"], is_condition=True)
        self.always = [(name, self._routine(data, is_condition=True)) for name, data in plan.always.items()]
        self.measures = [(data, self._routine(data, is_condition=False)) for data in plan.measures.values()]
        self.nobody = machine.step()
        self.attempt = cache(lambda move: attempt_of(machine.move(move, True), world, self.chance))
        self.attempts = [attempt for tactic in self.tactics for attempt in self._attempts(tactic)]
        self._first_values: list[tuple[dict[str, Operand], dict[str, Operand]]] | None = None
        self.witness: Witness | None = None
        self.steps = self.work = 0
        """Of the last run."""

    def _routine(self, data: Data, *, is_condition: bool) -> Routine:
        return self.world.machine.compile(*self.given.formula(data), is_condition=is_condition)

    def run(self, number: int, limit: int = MAX_RUN_STEPS) -> list[Operand]:
        """The value of each measure. Raises one of `FAILURES`."""
        world, linker, nobody, until, always = self.world, self.world.linker, self.nobody, self.until, self.always
        budget, steps, spent = linker.budget, 0, 0
        attempts = [partial(self._line, tactic) for tactic in self.tactics] if self.witness else self.attempts
        self.chance.generator.seed(self.first_seed + number)
        budget.left, world.depth = MAX_STEPS, 0
        try:
            self._begin()
            while not until(nobody, world, linker):
                if budget.left < MAX_STEPS // 2:
                    spent, budget.left = spent + MAX_STEPS - budget.left, MAX_STEPS
                if steps == limit or spent > _REFILLS * MAX_STEPS:
                    raise Endless
                for attempt in attempts:
                    if attempt():
                        break
                else:
                    raise Stuck
                steps += 1
                for name, holds in always:
                    if not holds(nobody, world, linker):
                        raise Broken(name)
            return [_measured(data, measure(nobody, world, linker)) for data, measure in self.measures]
        finally:
            self.steps, self.work = steps, spent + MAX_STEPS - budget.left + _WORK_OF_A_STEP * (steps + 1)

    def _begin(self) -> None:
        """Where no field is thrown, all runs begin with the same values."""
        if self._first_values is None:
            before = self.chance.generator.getstate()
            self.opening.fill_fields()
            self._first_values = self.opening.first_values() if before == self.chance.generator.getstate() else []
        elif self._first_values:
            for fields, values in self._first_values:
                fields.update(values)
        else:
            self.opening.fill_fields()
        self.opening.run_start()
        if self.witness:
            self.witness.accepted()

    def _attempts(self, tactic: Tactic) -> list[Callable[[], bool]]:
        """Most lines are one step that is always the same."""
        if tactic.move is None or tactic.actors is None or tactic.choice(tactic.move, tactic.actors[0]).computed:
            return [partial(self._line, tactic)]
        world, linker, condition, attempt = self.world, self.world.linker, tactic.condition, self.attempt(tactic.move)

        def of(actor: Fields, keys: Mapping[str, Operand]) -> Callable[[], bool]:
            if condition is None:
                return lambda: attempt(keys)
            return lambda: condition(actor, world, linker) and attempt(keys)

        return [of(actor, tactic.choice(tactic.move, actor).keys) for actor in tactic.actors]

    def _line(self, tactic: Tactic) -> bool:
        world, linker, witness = self.world, self.world.linker, self.witness
        for actor in tactic.actors or tactic.picked_actors():
            is_wanted = tactic.condition is None or tactic.condition(actor, world, linker)
            if not (move := is_wanted and (tactic.move or tactic.picked_move(actor))):
                if witness:
                    witness.passed_over(tactic, actor, None)
                continue
            choice = tactic.choice(move, actor)
            keys = choice.keys | {attribute: value(actor, world, linker) for attribute, value in choice.computed}
            if self._watched(witness, tactic, actor, choice, keys) if witness else self.attempt(move)(keys):
                return True
        return False

    def _watched(
        self, witness: Witness, tactic: Tactic, actor: Fields, choice: Choice, keys: dict[str, Operand]
    ) -> bool:
        witness.tries(tactic, choice, keys)
        try:
            self.world.step(choice.move, keys)
        except Refused as refused:
            witness.passed_over(tactic, actor, refused)
            return False
        witness.accepted()
        return True


def _measured(data: Data, value: Operand) -> Operand:
    if type(value := summed(value)) is bool or value is NONE:
        return value
    if type(value) not in (int, Fraction):
        raise wrong_kind(value, _("a number, or true or false")).at(data.location)
    if not -MAX_MEASURE <= value <= MAX_MEASURE:
        message = _("A measure is at most {limit:,}.", limit=MAX_MEASURE)
        raise data.refusal("limit-playtest", message, _("Use smaller numbers."))
    return value if type(value) is int else Fraction(round(value * _FINEST), _FINEST)
