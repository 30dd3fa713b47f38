"""How a scene or a run begins: its figures, their fields, the state, and the move `start`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from regelwerk.book.tables.row_records import RowRecord
from regelwerk.document.data import Data
from regelwerk.document.diagnostics import suggestion
from regelwerk.expression.compiled.records import Fields, slot
from regelwerk.expression.dice import Random
from regelwerk.expression.operands import NONE, Operand, Record, summed
from regelwerk.expression.values import name_key, text_key
from regelwerk.messages import _
from regelwerk.play.given import Given, is_formula
from regelwerk.play.machine import NAME, Figure, plain_value
from regelwerk.play.parser import START
from regelwerk.play.program import Program, Written
from regelwerk.play.statements import Let
from regelwerk.play.world import World

MAX_FIGURES = 50


def figure_names(names: Iterable[Data]) -> list[str]:
    """A scene's list of figures, in which no two may be mistaken for each other."""
    by_folded: dict[str, str] = {}
    for name in names:
        if not (key := text_key(name.text())):
            raise name.refusal("scene-impossible", _("This figure has no name."), _("Give it one."))
        if key in by_folded:
            message = _("The figure `{name}` is listed twice.", name=name.value)
            raise name.refusal("scene-impossible", message, _("Give each figure a name of its own."))
        if len(by_folded) == MAX_FIGURES:
            message = _("A scene has at most {limit} figures.", limit=MAX_FIGURES)
            raise name.refusal("limit-scene", message, _("Split it into several."))
        by_folded[key] = name.text()
    return list(by_folded.values())


def opening_keys(program: Program) -> list[str]:
    """Those that a scene or playtest may have, beside its own."""
    keys = (one.parameter.name for one in program.keys(START, True).values())
    fields = (one.clause.names[0] for one in program.state_fields.values())
    return ["figures", *(name.spelling for name in (*fields, *keys, *program.rolls(START).values()))]


@dataclass(frozen=True, slots=True)
class _First:
    """A field that takes its first value from its declaration, or throws the dice that it was given."""

    owner: Figure | World
    written: Written
    roll: Let


class Opening:
    """It is read once, and can then begin any number of runs."""

    def __init__(self, given: Given, keys: Mapping[str, Data], *, throws_dice: bool = False) -> None:
        """With `throws_dice`, a field may be given as a formula with dice."""
        self.throws_dice, self.firsts = throws_dice, list[_First]()
        self.given, self.world = given, given.world
        self.program = program = given.world.machine.program
        self.keys = {name_key(key): data for key, data in keys.items()}
        listed = self._listed(keys.get("figures"))
        self.values: dict[Figure | World, dict[str, Operand]] = {}
        """What the scene gives, by slot."""
        rows = {figure: self._row(data) for figure, data in listed.items() if data and is_formula(data)}
        for figure in listed:
            given.let(figure.label, figure)
        for figure, data in listed.items():
            self.values[figure] = rows[figure] if figure in rows else self._fields(figure, data)
        state = {key: (self.keys[key], one) for key, one in program.state_fields.items() if key in self.keys}
        self.values[self.world] = {slot(key): self._value(self.world, *entry) for key, entry in state.items()}
        self.move = self.world.machine.move(START, True)
        self.start = self.world.keys(self.move, self._start_keys())
        self.firsts += [
            _First(owner, written, written.clause.as_roll)
            for owner, values in self.values.items()
            for key, written in program.in_order("state" if owner is self.world else "figure").items()
            if slot(key) not in values
        ]
        given.mappings.clear()

    def _listed(self, data: Data | None) -> dict[Figure, Data | None]:
        if data is None:
            return {}
        entries = data.entries() if isinstance(data.value, dict) else {}
        for name in figure_names(data.keys.values() if entries else data.one_or_more()):
            self.given.figures[text_key(name)] = figure = self.world.figure()
            figure.label = name
            setattr(figure, slot(NAME), name)
        self.world.figures = tuple(self.given.figures.values())
        return {figure: entries.get(figure.label) for figure in self.world.figures}

    def _fields(self, figure: Figure, data: Data | None) -> dict[str, Operand]:
        declared = self.program.figure_fields
        spellings = [one.clause.names[0].spelling for one in declared.values()]
        if data and not data.is_empty and not isinstance(data.value, dict):
            typed = data.value if isinstance(data.value, str) else 1
            example = f"{figure.label}: {{{spellings[0] if spellings else 'lp'}: {typed}}}"
            message = _("This does not say which field of {figure} it is.", figure=figure.label)
            raise data.refusal("yaml-wrong-value", message, _("Write it like `{example}`.", example=example))
        values = {}
        for name, value in data.entries().items() if data else ():
            if (key := name_key(name)) not in declared:
                assert data
                hint = suggestion(name, spellings, _("Or declare it in a procedure: `figure {name} = 0`.", name=name))
                raise data.keys[name].refusal(
                    "procedure-unknown-field", _("Figures have no field `{name}`.", name=name), hint
                )
            values[slot(key)] = self._value(figure, value, declared[key])
        return values

    def _value(self, owner: Figure | World, data: Data, declared: Written) -> Operand:
        name = declared.clause.names[0]
        if self.throws_dice and is_formula(data):
            written, node = self.given.formula(data)
            if isinstance(self.world.slow.unthrown(written, node, self.world.machine.step()), Random):
                self.firsts.append(_First(owner, written, Let(name, node, is_roll=True)))
                return NONE
        return self.given.key(name.spelling, data, declared.clause.formula)

    def _row(self, data: Data) -> dict[str, Operand]:
        """A table's row gives those of the fields that it has columns for."""
        if not isinstance(row := self.given.value(data), Record):
            hint = _("Write it like `{example}`.", example="Ork: = monster[ork]")
            raise data.refusal("formula-wrong-kind", _("This formula gives no row of a table."), hint)
        keys = [*self.program.figure_fields]
        if isinstance(row, RowRecord):
            keys = [key for key in keys if row.lookup.table.column(key) is not None]
        return {slot(key): row.field(key) for key in keys if row.has(key)}

    def _start_keys(self) -> dict[str, Operand]:
        return {
            slot(key): self.given.key(key, self.keys[key], one.parameter.default)
            for key, one in self.program.keys(START, True).items()
            if key in self.keys
        }

    def fill_fields(self) -> None:
        world = self.world
        for owner, values in self.values.items():
            vars(owner).update(values)
        for first in self.firsts:
            if (value := plain_value(first.roll.value)) is None:
                value = world.throw(first.written, first.roll, first.owner)  # type: ignore[arg-type]
            setattr(first.owner, slot(first.roll.name.key), summed(value))

    def first_values(self) -> list[tuple[dict[str, Operand], dict[str, Operand]]]:
        """After `fill_fields`: where each figure and the scene keep their fields, and what these hold now."""
        slots = {owner: [*values] for owner, values in self.values.items()}
        for first in self.firsts:
            slots[first.owner].append(slot(first.roll.name.key))
        return [(vars(owner), {one: getattr(owner, one) for one in own}) for owner, own in slots.items()]

    def run_start(self) -> Fields:
        self.world.steps, self.world.pending = (), ()
        return self.world.step(self.move, self.start, is_counted=False)
