"""A program as functions, compiled when first needed and then shared by all scenes and playtests of its game."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial

from regelwerk.expression import syntax
from regelwerk.expression.compiled.records import Fields, slot
from regelwerk.expression.operands import NONE, Operand
from regelwerk.play import compiler
from regelwerk.play.compiler import Places, Replaced, Routine
from regelwerk.play.parser import ANY, START
from regelwerk.play.program import DOES, STEPS, Program, Written
from regelwerk.play.statements import For, Once, Statement

NAME = "name"


class Figure(Fields):
    """Its `label` is its name."""


@dataclass(frozen=True, slots=True)
class Move:
    """All that a step, or a `do`, runs."""

    key: str
    fixed: Mapping[str, Operand]
    """The keys whose defaults are plain values, by slot."""
    computed: Sequence[tuple[str, Routine]]
    routines: Sequence[Routine]


class Machine:
    def __init__(self, program: Program, replaced: Replaced) -> None:
        """`replaced` holds the built-in functions that the book has rules for."""
        self.program, self.replaced = program, replaced
        self.keeps_steps = program.mentions(STEPS)
        fields = {NAME: NAME} | {key: one.clause.names[0].spelling for key, one in program.figure_fields.items()}
        self.figure: type[Figure] = type("Figure", (Figure,), {"spellings": fields})
        unset = dict.fromkeys(map(slot, program.step_names), NONE)
        self.step: type[Fields] = type("Step", (Fields,), {"spellings": program.step_names, **unset})
        self.routine, self.part, self.move = cache(self._routine), cache(self._part), cache(self._move)
        self.places = cache(self._places)
        self._onces: dict[tuple[Written, int], tuple[Routine, Routine]] = {}
        self._choices: dict[tuple[Written, int], Routine] = {}
        self._formulas: dict[tuple[Written, int], Routine] = {}

    def _places(self, written: Written) -> Places:
        """A figure stands in for the step where the first values of its fields are worked out."""
        if written.clause.word == "figure":
            return compiler.places(written.clause.read, self.figure.spellings, ())
        in_world = written.outer.union(self.program.state_fields)
        return compiler.places(written.clause.read, self.program.names_seen_by(written), in_world)

    def formula(self, written: Written, node: syntax.Node) -> Routine:
        if (written, id(node)) not in self._formulas:
            self._formulas[written, id(node)] = self.compile(written, node, is_condition=False)
        return self._formulas[written, id(node)]

    def compile(self, written: Written, node: syntax.Node, *, is_condition: bool) -> Routine:
        return compiler.formula_code(node, self.places(written), self.replaced, is_condition).function(x=written)

    def once(self, written: Written, once: Once) -> tuple[Routine, Routine]:
        if (written, id(once)) not in self._onces:
            body = self._lines(written, once.body)
            self._onces[written, id(once)] = self.compile(written, once.condition, is_condition=True), body
        return self._onces[written, id(once)]

    def choice(self, written: Written, choice: For) -> Routine:
        if (written, id(choice)) not in self._choices:
            self._choices[written, id(choice)] = self._lines(written, choice.body)
        return self._choices[written, id(choice)]

    def _lines(self, written: Written, body: tuple[Statement, ...]) -> Routine:
        return compiler.body_code(body, self.places(written), self.replaced).function(x=written)

    def _routine(self, written: Written) -> Routine:
        return compiler.clause_code(written.clause, self.places(written), self.replaced).function(x=written)

    def _part(self, key: str) -> tuple[Routine, ...]:
        body = self.program.body(key)
        return self._around(self.program.additions(key), (self.routine(body),) if body else ())

    def _around(self, additions: Sequence[Written], inner: tuple[Routine, ...]) -> tuple[Routine, ...]:
        before, instead, after = (
            tuple(self.routine(one) for one in additions if one.clause.word == word)
            for word in ("before", "instead", "after")
        )
        return (*before, *((partial(_one_of, instead[::-1], inner),) if instead else inner), *after)

    def _move(self, key: str, is_step: bool) -> Move:
        fixed: dict[str, Operand] = {slot(DOES): self.program.steps.get(key, key)}
        computed = []
        for name, one in self.program.keys(key, is_step).items():
            if (default := one.parameter.default) is None or (value := plain_value(default)) is NONE:
                continue
            if value is None:
                computed.append((slot(name), self.formula(one.written, default)))
            else:
                fixed[slot(name)] = value
        routines = self.part(key)
        if is_step and key != START:
            routines = self._around(self.program.additions(ANY), routines)
        return Move(key, fixed, computed, routines)


def plain_value(node: syntax.Node) -> Operand | None:
    """That of a formula which needs no working out."""
    match node:
        case syntax.Literal(value=value):
            return value
        case syntax.Listing(entries=()):
            return ()
        case syntax.Name(key=NONE.value):
            return NONE
    return None


def _one_of(insteads: Sequence[Routine], usual: Sequence[Routine], *context: object) -> None:
    for instead in insteads:
        if instead(*context):
            return
    for routine in usual:
        routine(*context)
