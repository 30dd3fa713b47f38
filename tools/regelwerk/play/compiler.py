"""Clauses to Python. Beside the names of compiled formulas, `n` is the step, `w` the world and `x` the clause."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import lru_cache
from typing import Any

from regelwerk.document.source import Source
from regelwerk.expression import syntax
from regelwerk.expression.compiled.compiler import Code, Term, checked_truth, cost
from regelwerk.expression.compiled.records import slot
from regelwerk.play import statements as tree
from regelwerk.play.program import FIGURES, STEPS, THIS
from regelwerk.play.statements import Clause, Statement

Routine = Callable[..., Any]
"""Takes the step, the world and the linker."""
Places = frozenset[tuple[str, str]]
"""For each name that is no rule, its key and the code that reads it."""
Replaced = frozenset[tuple[str, int]]

_NO_SOURCE = Source("", "")
"""Errors come from working a formula out again, with its own source."""
_OF_THE_SCENE = {FIGURES: "w.figures", STEPS: "w.steps", THIS: "n"}


def places(keys: Collection[str], of_step: Collection[str], of_world: Collection[str]) -> Places:
    """Where the names with these keys are kept."""
    found = {key: _OF_THE_SCENE[key] for key in keys if key in _OF_THE_SCENE}
    found |= {key: f"w.{slot(key)}" for key in keys if key in of_world}
    return frozenset((found | {key: f"n.{slot(key)}" for key in keys if key in of_step}).items())


@lru_cache(maxsize=4096)
def clause_code(clause: Clause, local: Places, replaced: Replaced) -> Code:
    """The function returns true if the clause's condition held."""
    writer = ClauseWriter(dict(local), replaced)
    if clause.formula:
        writer.code.line(f"if not {writer.condition(clause.formula)}: return False")
    writer.required(clause)
    writer.code.line("if w.story: w.story.ran(x)")
    writer.statements(clause.body)
    writer.code.line("return True")
    return writer.code


@lru_cache(maxsize=4096)
def body_code(body: tuple[Statement, ...], local: Places, replaced: Replaced) -> Code:
    writer = ClauseWriter(dict(local), replaced)
    writer.statements(body)
    return writer.code


@lru_cache(maxsize=4096)
def formula_code(node: syntax.Node, local: Places, replaced: Replaced, is_condition: bool) -> Code:
    writer = ClauseWriter(dict(local), replaced)
    writer.code.line(f"return {writer.condition(node) if is_condition else writer.value(node)}")
    return writer.code


class ClauseWriter:
    def __init__(self, local: Mapping[str, str], replaced: Replaced) -> None:
        self.local, self.code = local, Code("n, w, c, d=0", replaced)
        self.line, self.constant, self.block = self.code.line, self.code.constant, self.code.block

    def value(self, node: syntax.Node, check: Callable[[Term], str] | None = None, fallback: str = "value") -> str:
        """If the quick way fails, the evaluator has the last word."""
        formula = syntax.Formula(node, _NO_SOURCE)
        is_safe = isinstance(node, syntax.Literal) or (isinstance(node, syntax.Name) and node.key in self.local)
        if is_safe and not check:
            return self.code.formula(formula, self.local).code
        result = self.code.variable()
        with self.block("try"):
            term = self.code.formula(formula, self.local)
            self.line(f"{result} = {check(term) if check else term.code}")
        self.line(f"except Exception: {result} = w.slow.{fallback}(x, {self.constant(node)}, n)")
        return result

    def condition(self, node: syntax.Node) -> str:
        return self.value(node, lambda term: checked_truth(self.code, term), "condition")

    def figure(self, node: syntax.Node) -> str:
        return self.value(node, lambda term: f"{term.code} if type({term.code}) is w.figure else w.fail()", "figure")

    def owner(self, field: syntax.Field) -> str:
        """A figure, or an earlier step."""
        owner = self.value(field.target)
        key, node = self.constant(field.name.key), self.constant(field)
        self.line(f"if type({owner}) is not w.figure or {key} not in ({owner}).spellings: w.owns(x, {node}, {owner})")
        return owner

    def required(self, clause: Clause) -> None:
        for parameter in (one for one in clause.parameters if one.default is None):
            self.line(f"if n.{slot(parameter.name.key)} is NONE: w.lacks(x, {self.constant(parameter)})")

    def statements(self, statements: Sequence[Statement]) -> None:
        for statement in statements:
            self.statement(statement)

    def statement(self, statement: Statement) -> None:
        match statement:
            case tree.Needs():
                self.line(f"if not {self.condition(statement.condition)}: w.refuse(x, {self.constant(statement)}, n)")
                self.line(f"if w.story: w.story.meet({self.constant(statement)}, n)")
            case tree.Impossible():
                self.line(f"w.impossible(x, {self.constant(statement)}, n)")
            case tree.Let(is_roll=True):
                self.line(f"n.{slot(statement.name.key)} = w.throw(x, {self.constant(statement)}, n)")
            case tree.Let():
                self.line(f"n.{slot(statement.name.key)} = {self.value(statement.value)}")
            case tree.Change():
                self.change(statement)
            case tree.If():
                self.choice(statement)
            case tree.For():
                self.loop(statement)
            case tree.Do():
                actor = self.figure(statement.actor) if statement.actor else "None"
                arguments = "".join([self.value(value) + ", " for _, value in statement.arguments])
                self.line(f"w.do(x, {self.constant(statement)}, n, {actor}, ({arguments}))")
            case tree.Once():
                self.line(f"w.defer(x, {self.constant(statement)}, n)")
            case tree.Say():
                with self.block("if w.story"):
                    self.line(f"w.story.say({self.constant(statement.column)}, {self.value(statement.text)})")
            case tree.Why():
                with self.block("if w.story"):
                    self.line(f"w.story.why({self.value(statement.text)})")
            case tree.Answers():
                with self.block("if w.story"):
                    self.line(f"w.story.answer(x, {self.constant(statement)}, {self.value(statement.step)})")
            case tree.Draw():
                with self.block("if w.story"):
                    parts = "".join([self.value(part) + ", " for part in statement.parts])
                    self.line(f"w.story.draw(x, {self.constant(statement)}, ({parts}))")

    def loop(self, loop: tree.For) -> None:
        entries = self.value(loop.over, lambda term: f"c.entries({term.code}, True)", "entries")
        nodes = [node for one in tree.flattened(loop.body) for node in tree.formulas_of(one) if node]
        self.line(f"w.spend(x, {self.constant(loop.over)}, len({entries}) * {cost(*nodes)})")
        if loop.is_choice:
            self.line(f"w.choose(x, {self.constant(loop)}, n, {entries})")
            return
        with self.block(f"for n.{slot(loop.name.key)} in {entries}"):
            self.statements(loop.body)

    def change(self, change: tree.Change) -> None:
        """What outlives the step is logged, so that a refusal can take it back."""
        if isinstance(change.target, syntax.Field):
            owner, attribute = self.owner(change.target), slot(change.target.name.key)
        else:
            owner, attribute = self.local[change.target.key].split(".")
        value = self.value(change.value)
        if owner != "n":
            self.line(f"w.log.append(({owner}, {self.constant(attribute)}, {owner}.{attribute}))")
        self.line(f"{owner}.{attribute} = {value}")

    def choice(self, choice: tree.If) -> None:
        """A flag keeps a long chain of `else if` from nesting."""
        (first, body), *others = choice.branches
        assert first
        taken = self.code.keep(self.condition(first)).code
        with self.block(f"if {taken}"):
            self.statements(body)
        for condition, body in others:
            with self.block(f"if not {taken}"):
                self.line(f"{taken} = {self.condition(condition) if condition else True}")
                with self.block(f"if {taken}"):
                    self.statements(body)
