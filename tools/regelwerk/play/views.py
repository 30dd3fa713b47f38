"""A scene's state and its steps, as `expect` and claims read them. A value is converted only when it is read."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from regelwerk.book.tables.lookup import CardRecord
from regelwerk.expression.compiled.records import Fields, slot
from regelwerk.expression.meanings import Defined
from regelwerk.expression.operands import NONE, Bounds, Operand, Record, summed
from regelwerk.expression.values import Estimate, Value
from regelwerk.play.machine import NAME, Figure
from regelwerk.play.record import View
from regelwerk.play.world import World


@dataclass(frozen=True, slots=True)
class Snapshot:
    """The fields at one moment, by slot."""

    world: World
    state: Mapping[str, Operand]
    figures: Mapping[Figure, Mapping[str, Operand]]

    @classmethod
    def of(cls, world: World) -> Snapshot:
        return cls(world, vars(world).copy(), {figure: vars(figure).copy() for figure in world.figures})

    def shared(self) -> dict[str, Operand]:
        fields = self.world.machine.program.state_fields
        return {one.clause.names[0].spelling: self.state[slot(key)] for key, one in fields.items()}

    def own(self, figure: Figure) -> dict[str, Operand]:
        return {name: self.figures[figure][slot(key)] for key, name in figure.spellings.items() if key != NAME}

    def by_figure(self, key: str) -> dict[str, Operand]:
        return {figure.label: fields[slot(key)] for figure, fields in self.figures.items()}

    def view(self) -> View[Value]:
        """`runde`, `Alrun.lp`, and the same as `lp.Alrun`."""
        fields = self.world.figure.spellings.items()
        return view(
            lambda: self.named() | {name: self.by_figure(key) for key, name in fields if key != NAME} | self.shared()
        )

    def named(self) -> dict[str, Operand]:
        return {figure.label: self.own(figure) for figure in self.figures}


def view(operands: Callable[[], Mapping[str, Operand]]) -> View[Value]:
    return View(lambda: {name: value for name, value in operands().items() if value is not NONE}, shown)


def names_of(step: Fields) -> dict[str, Operand]:
    """Those that have a value."""
    values = vars(step)
    return {name: values[slot(key)] for key, name in step.spellings.items() if values.get(slot(key), NONE) is not NONE}


def shown(value: Operand) -> Value:
    """Figures and cards go by their names, and an earlier step by its own values."""
    match value := summed(value):
        case bool() | str():
            return value
        case int() | Fraction():
            return Fraction(value)
        case tuple():
            return tuple(map(shown, value))
        case Figure():
            return value.label
        case CardRecord():
            return value.action.name
        case Fields():
            return view(lambda: {name: one for name, one in names_of(value).items() if not _is_step(one)})
        case Record():
            return view(lambda: {name: value.field(name) for name in value.names()})
        case dict():
            return view(partial(dict, value))
        case Defined():
            return value.formula.text
        case Bounds():
            return Estimate(Fraction(value.low), Fraction(value.high))
    return NONE.value if value is NONE else str(value.name)


def _is_step(value: Operand) -> bool:
    return (
        any(map(_is_step, value))
        if type(value) is tuple
        else isinstance(value, Fields) and not isinstance(value, Figure)
    )
