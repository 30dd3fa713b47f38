"""A whole step as one function: its clauses and parts in a row, its names in local variables, and no story.

It plays exactly as `World.step` does, with the same dice, in about a third of the time. A move that hands its step
on as a value (`this`, `steps`, `choose`), or whose parts go round in a circle, is left to `World.step`.
"""

from __future__ import annotations

import re
from bisect import bisect
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from regelwerk.expression import syntax
from regelwerk.expression.compiled.records import Fields, slot
from regelwerk.expression.operands import Operand, summed
from regelwerk.play import statements as tree
from regelwerk.play.compiler import ClauseWriter
from regelwerk.play.machine import Move
from regelwerk.play.parser import ANY
from regelwerk.play.playtest.chance import Chance
from regelwerk.play.program import OF_EVERY_STEP, THIS, Written
from regelwerk.play.world import Refused, World

Attempt = Callable[[Mapping[str, Operand]], bool]
"""Takes the step's keys, and tells whether the rules allowed it."""

_MOST_LINES = 5_000
_DEEPEST = 40
_ARITHMETIC = ("+", "-", "*", "/", "mod", "^")


class _Unfit(Exception):
    pass


def attempt_of(move: Move, world: World, chance: Chance) -> Attempt:
    try:
        return _Fuser(move, world, chance).attempt()
    except _Unfit:

        def attempt(keys: Mapping[str, Operand]) -> bool:
            try:
                world.step(move, keys)
            except Refused:
                return False
            return True

        return attempt


class _Fuser(ClauseWriter):
    def __init__(self, move: Move, world: World, chance: Chance) -> None:
        super().__init__({}, world.machine.replaced)
        self.move, self.world, self.chance, self.program = move, world, chance, world.machine.program
        self.clauses = self.program.reached(move.key, True)
        self.written = self.clauses[0]
        self.only_summed = _only_summed([one.clause for one in self.clauses])
        self.has_changed = self.must_take_back = False

    def attempt(self) -> Attempt:
        statements = [one for written in self.clauses for one in written.clause.statements]
        has_choice = any(isinstance(one, tree.For) and one.is_choice for one in statements)
        if self.world.keeps_steps or has_choice or any(THIS in one.clause.read for one in self.clauses):
            raise _Unfit
        for key, one in self.program.keys(self.move.key, True).items():
            if slot(key) in dict(self.move.computed) and one.parameter.default:
                with self.block(f"if {self.constant(slot(key))} not in keys"):
                    self.enter(one.written)
                    self.line(f"n.{slot(key)} = {self.value(one.parameter.default)}")
        self.around(self.program.additions(ANY), lambda: self.part(self.move.key))
        self.must_take_back |= any(_does_move(one.clause) for one in self.program.clauses)
        self.line("if w.pending: w.run_due()")
        self.code.lines = [*self.framed(self.code.lines[1:])]
        further: dict[str, Any] = {"named": self.named, "locals": locals, "Refused": Refused, "bisect": bisect}
        further |= {"budget": self.world.linker.budget, "figure": self.world.figure}
        return self.code.function(
            w=self.world, c=self.world.linker, d=0, chance=self.chance.generator.random, **further
        )

    def framed(self, body: Sequence[str]) -> Iterator[str]:
        """The source holds no text of the book, so `n` is nothing but the step."""
        given = {*OF_EVERY_STEP, *self.program.keys(self.move.key, True)}
        used = set(re.findall(r"\bn\.(s\d+)", "\n".join(body)))
        shared = {slot(key) for one in self.clauses for key in one.clause.read & self.program.step_names.keys()}
        refusal = "w.take_back(); return False" if self.must_take_back else "return False"
        yield "def run(keys):"
        for name in sorted(used | shared | {slot(key) for key in OF_EVERY_STEP[:1]}):
            is_key = name in map(slot, given)
            yield f" {name} = keys.get({self.constant(name)}, NONE)" if is_key else f" {name} = NONE"
        yield from (" w.log = []", " try:") if self.must_take_back else (" if True:",)
        for line in body:
            if self.must_take_back or "w.log.append" not in line:
                local = re.sub(r"\bn\b", "named(keys, locals())", re.sub(r"\bn\.(s\d+)", r"\1", line))
                yield " " + local.replace("REFUSE", refusal).replace("b = c.budget", "b = budget")
        yield from (f" except Refused: {refusal}",) if self.must_take_back else ()
        yield " return True"

    def named(self, keys: Mapping[str, Operand], variables: Mapping[str, Operand]) -> Fields:
        names = self.world.machine.step()
        names.__dict__.update(keys)
        names.__dict__.update(variables)
        return names

    def part(self, key: str) -> None:
        body = self.program.body(key)
        self.around(self.program.additions(key), lambda: self.clause(body) if body else None)

    def around(self, additions: Sequence[Written], usual: Callable[[], None]) -> None:
        before, instead, after = (
            [one for one in additions if one.clause.word == word] for word in ("before", "instead", "after")
        )
        for written in before:
            self.clause(written)
        if instead:
            is_done = self.code.keep("False").code
            for written in reversed(instead):
                with self.block(f"if not {is_done}"):
                    self.clause(written, f"{is_done} = True")
            with self.block(f"if not {is_done}"):
                usual()
        else:
            usual()
        for written in after:
            self.clause(written)

    def enter(self, written: Written) -> None:
        self.written, self.local = written, dict(self.world.machine.places(written))
        self.line(f"x = {self.constant(written)}")

    def clause(self, written: Written, if_it_runs: str = "pass") -> None:
        if self.code.indent > _DEEPEST or self.code.blocks > 1 or len(self.code.lines) > _MOST_LINES:
            raise _Unfit
        self.enter(written)
        with self.block(f"if {self.condition(written.clause.formula) if written.clause.formula else True}"):
            self.line(if_it_runs)
            self.required(written.clause)
            self.statements(written.clause.body)

    def owner(self, field: syntax.Field) -> str:
        if field.name.key not in self.world.figure.spellings:
            return super().owner(field)
        owner = self.value(field.target)
        self.line(f"if type({owner}) is not figure: w.owns(x, {self.constant(field)}, {owner})")
        return owner

    def statement(self, statement: tree.Statement) -> None:
        match statement:
            case tree.Say() | tree.Draw() | tree.Why() | tree.Answers():
                pass
            case tree.Needs():
                self.must_take_back |= self.has_changed or self.code.blocks > 0
                self.line(f"if not {self.condition(statement.condition)}: REFUSE")
            case tree.Do() if statement.name.key in self.program.parts:
                written = self.written
                self.part(statement.name.key)
                self.enter(written)
            case tree.Let(is_roll=True) if listed := self.chance.listed(self.written, statement):
                is_summed = statement.name.key in self.only_summed
                results = self.constant([summed(result) if is_summed else result for result, _dice in listed.throws])
                self.line(f"n.{slot(statement.name.key)} = {results}[bisect({self.constant(listed.limits)}, chance())]")
            case _:
                is_own = isinstance(statement, tree.Change) and isinstance(target := statement.target, syntax.Name)
                is_own = is_own and isinstance(target, syntax.Name) and self.local[target.key].startswith("n.")
                self.has_changed |= isinstance(statement, tree.Change | tree.Once) and not is_own
                self.must_take_back |= isinstance(statement, tree.Do)
                super().statement(statement)


def _does_move(clause: tree.Clause) -> bool:
    """Later on, where it may still refuse the step that set it off."""
    onces = (one for one in clause.statements if isinstance(one, tree.Once))
    return any(isinstance(one, tree.Do) for once in onces for one in tree.flattened(once.body))


def _only_summed(clauses: Sequence[tree.Clause]) -> set[str]:
    """The names whose single dice nothing can look at, so that their sum will do."""
    nodes = [node for clause in clauses for node, _local in clause.nodes]
    of_each = {id(part) for node in nodes if isinstance(node, syntax.Call) for part in node.arguments}
    summing = {id(part) for node in nodes if _sums(node, id(node) in of_each) for part in syntax.parts_of(node)}
    copies: dict[int, str] = {}
    for one in (one for clause in clauses for one in clause.statements):
        if isinstance(one, tree.Let):
            copies[id(one.value)] = one.name.key
        elif isinstance(one, tree.Change) and isinstance(one.target, syntax.Name):
            copies[id(one.value)] = one.target.key
            summing.add(id(one.target))
    reads = [node for node in nodes if isinstance(node, syntax.Name) and id(node) not in summing]
    found = {key for clause in clauses for key in clause.bound}
    while seen := found & {node.key for node in reads if copies.get(id(node)) not in found}:
        found -= seen
    return found


def _sums(node: syntax.Node, is_argument: bool) -> bool:
    """In `count(wurf >= 5)`, each die is compared."""
    if isinstance(node, syntax.Comparison):
        return not is_argument and not any(operator.endswith("in") for operator in node.operators)
    return isinstance(node, syntax.Binary) and node.operator in _ARITHMETIC
