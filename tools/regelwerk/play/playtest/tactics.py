"""The lines of a playtest's `tactics`, made ready to be tried many times."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial

from regelwerk.document.data import Data
from regelwerk.document.diagnostics import BookError, suggestion
from regelwerk.expression import syntax
from regelwerk.expression.compiled.records import Fields, slot
from regelwerk.expression.evaluation import reported_at
from regelwerk.expression.operands import NONE, Operand, summed, truth, wrong_kind
from regelwerk.expression.values import name_key
from regelwerk.messages import _
from regelwerk.play.compiler import Routine
from regelwerk.play.given import Given, has_formula, is_formula
from regelwerk.play.machine import Figure, Move
from regelwerk.play.playtest.chance import Chance
from regelwerk.play.program import DOES, WHO, Written
from regelwerk.play.scene import move_named
from regelwerk.play.statements import Let
from regelwerk.play.views import shown

IF = "if"
_WHO = slot(WHO)


@dataclass(frozen=True, slots=True)
class Choice:
    """A line's move, for one figure."""

    move: Move
    keys: dict[str, Operand]
    """Those that are always the same, by slot."""
    computed: Sequence[tuple[str, Routine]]
    given: Mapping[str, Data]
    """The move's keys in the line, by name."""


class Tactic:
    def __init__(self, data: Data, given: Given, chance: Chance) -> None:
        self.data, self.given, self.world, self.chance = data, given, given.world, chance
        self.routine, self.choice, self.actor = cache(self._routine), cache(self._choice), cache(self._actor)
        does = next((value for key, value in data.entries().items() if name_key(key) == DOES), None)
        if does is None:
            hint = suggestion("", self.world.machine.program.steps.values())
            raise data.refusal("scene-missing-key", _("This step has no `does`."), hint)
        self.does = does
        self.move = None if is_formula(does) else move_named(self.world, does, does.text()).key
        """None if a formula picks it."""
        self.fields = self._read_fields()
        self.condition = self.routine(self.fields[IF], True) if IF in self.fields else None
        who = self.fields.get(WHO)
        self.actors: Sequence[Fields] | None = None
        """For each figure that the line names, what its formulas see. None if a formula picks them."""
        if who is None or not has_formula(who):
            self.actors = [self.actor(one) for one in (map(given.figure, who.one_or_more()) if who else [NONE])]
        for value in filter(is_formula, self.fields.values()):
            self.routine(value, False)
        for actor in (self.actors or [self.actor(NONE)]) if self.move else ():
            self.choice(self.move, actor)

    def picked_actors(self) -> list[Fields]:
        data = self.fields[WHO]
        value = self.given.value(data, partial(self._worked_out, self.actor(NONE)))
        figures = [one for one in (value if type(value) is tuple else (value,)) if one is not NONE]
        for figure in figures:
            if not isinstance(figure, Figure):
                raise wrong_kind(figure, _("a figure")).at(data.location)
        return [self.actor(figure) for figure in figures]

    def picked_move(self, actor: Fields) -> str | None:
        if (value := self._worked_out(actor, self.does)) is NONE:
            return None
        return move_named(self.world, self.does, str(shown(value))).key

    def _read_fields(self) -> dict[str, Data]:
        program = self.world.machine.program
        moves = [self.move] if self.move else list(program.steps)
        keys = {key: one.parameter.name.spelling for move in moves for key, one in program.keys(move, True).items()}
        for name, place in self.data.keys.items():
            if name_key(name) not in keys and any(name_key(name) in program.rolls(move) for move in moves):
                message = _("A playtest throws `{name}` itself.", name=name)
                raise place.refusal("scene-unused-key", message, _("Remove it."))
        return self.data.fields((DOES,), (WHO, IF, *keys.values()))

    def _actor(self, figure: Operand) -> Fields:
        names = self.world.machine.step()
        setattr(names, _WHO, figure)
        return names

    def _choice(self, key: str, actor: Fields) -> Choice:
        move, fixed, computed, given = self.world.machine.move(key, True), {_WHO: getattr(actor, _WHO)}, [], {}
        for name, data in self.fields.items():
            if (one := self.world.machine.program.keys(key, True).get(name_key(name))) is None:
                continue
            default, given[name] = one.parameter.default, data
            if not has_formula(data):
                fixed[slot(name_key(name))] = self.given.key(name, data, default)
            elif is_formula(data) and not isinstance(default, syntax.Listing):
                computed.append((slot(name_key(name)), self.routine(data, False)))
            else:
                computed.append((slot(name_key(name)), partial(self._filled, name, data, default)))
        return Choice(move, self.world.keys(move, fixed), computed, given)

    def _filled(self, name: str, data: Data, default: syntax.Node | None, actor: Fields, *_context: object) -> Operand:
        value = self.given.key(name, data, default, partial(self._worked_out, actor))
        self.given.mappings.clear()
        self.given.warnings.clear()
        return value

    def _worked_out(self, actor: Fields, data: Data) -> Operand:
        return self.routine(data, False)(actor, self.world, self.world.linker)

    def _routine(self, data: Data, is_condition: bool) -> Routine:
        """Unlike a procedure's formulas, those of a tactic may throw dice anywhere."""
        written, node = self.given.formula(data, (WHO,))
        ways: list[Callable[..., Operand]] = [self.world.machine.compile(written, node, is_condition=is_condition)]

        def routine(actor: Fields, world: object, linker: object) -> Operand:
            try:
                return ways[0](actor, world, linker)
            except BookError as problem:
                if problem.diagnostics[0].code != "procedure-dice":
                    raise
                ways[0] = partial(self._thrown, written, written.clause.as_roll, is_condition)
                return ways[0](actor)

        return routine

    def _thrown(self, written: Written, roll: Let, is_condition: bool, actor: Fields, *_context: object) -> Operand:
        value = self.chance.result(written, roll, actor)
        if not is_condition:
            return summed(value)
        with reported_at(written.formula(roll.value).locate):
            return truth(summed(value))
