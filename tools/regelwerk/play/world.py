"""The state of one scene or run, and the steps that change it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import NoReturn, Protocol

from regelwerk.document.diagnostics import refusal
from regelwerk.expression import syntax
from regelwerk.expression.compiled.linker import Linker
from regelwerk.expression.compiled.records import Fields, slot, unknown_field
from regelwerk.expression.dice import Random
from regelwerk.expression.evaluation import reported_at
from regelwerk.expression.evaluator import Frame
from regelwerk.expression.limits import Mistake
from regelwerk.expression.meanings import Defined
from regelwerk.expression.operands import NONE, Operand, listed, summed, truth, wrong_kind
from regelwerk.expression.spelling.templates import spoken
from regelwerk.messages import _
from regelwerk.play import statements as tree
from regelwerk.play.compiler import Routine
from regelwerk.play.machine import Figure, Machine, Move
from regelwerk.play.parser import CARD
from regelwerk.play.program import WHO, Written

MAX_DO_DEPTH = 100
MAX_PENDING = 500
_WHO, _CARD = slot(WHO), slot(CARD)


class Refused(Exception):
    """A `needs` failed. Its arguments are the clause, the statement, and the reason if the story is being told."""


class Impossible(Exception):
    """The step cannot happen, whatever the rules say. It is reported at the step."""

    def __init__(self, code: str, message: str, hint: str, key: str = "") -> None:
        super().__init__(code, message, hint)
        self.code, self.message, self.hint, self.key = code, message, hint, key


class Story(Protocol):
    """What a scene notes about a step, and a playtest has no time for."""

    def ran(self, written: Written) -> None: ...

    def did(self, inner: Fields) -> None: ...

    def bookmark(self) -> Callable[[], None]:
        """What takes back all that is noted from here on."""

    def say(self, column: str, value: Operand) -> None: ...

    def why(self, text: Operand) -> None: ...

    def answer(self, written: Written, statement: tree.Answers, step: Operand) -> None: ...

    def meet(self, needs: tree.Needs, names: Fields) -> None: ...

    def draw(self, written: Written, statement: tree.Draw, values: Sequence[Operand]) -> None: ...


class World:
    """The scene's fields are its attributes, by slot. So are its figures, for the formulas of scenes and playtests."""

    def __init__(self, machine: Machine, linker: Linker, throw: Callable[[Written, tree.Let, Fields], Operand]) -> None:
        self.machine, self.linker, self.throw = machine, linker, throw
        self.figure, self.slow = machine.figure, Evaluation(self)
        self.story: Story | None = None
        self.keeps_steps = machine.keeps_steps
        self.figures: tuple[Figure, ...] = ()
        self.steps: tuple[Fields, ...] = ()
        self.pending: tuple[tuple[Routine, Routine, Fields], ...] = ()
        self.log: list[tuple[object, str, Operand]] = []
        """What the step has changed so far, with the old values."""
        self.depth = 0

    def keys(self, move: Move, given: Mapping[str, Operand]) -> dict[str, Operand]:
        """What a step starts with, by slot, as far as that does not depend on the state."""
        card = self.linker.names.meaning(move.key) if move.key in self.machine.program.cards else NONE
        return {**move.fixed, _CARD: card, **given}

    def step(self, move: Move, keys: Mapping[str, Operand], is_counted: bool = True) -> Fields:
        """The step's names as they ended. After `Refused`, nothing has changed."""
        self.log = log = []
        linker, names = self.linker, self.machine.step()
        names.__dict__.update(keys)
        try:
            for attribute, default in move.computed:
                if attribute not in keys:
                    setattr(names, attribute, default(names, self, linker))
            for routine in move.routines:
                routine(names, self, linker)
            if self.keeps_steps and is_counted:
                log.append((self, "steps", self.steps))
                self.steps += (names,)
            if self.pending and is_counted:
                self.run_due()
        except Refused:
            self.take_back()
            raise
        return names

    def take_back(self, changes: int = 0, depth: int = 0) -> None:
        self.depth, log = depth, self.log
        while len(log) > changes:
            setattr(*log.pop())

    def choose(self, written: Written, choice: tree.For, names: Fields, entries: Sequence[Operand]) -> None:
        """If the lines are refused for every entry, the first refusal stands."""
        lines, attribute = self.machine.choice(written, choice), slot(choice.name.key)
        changes, depth, before, refusals = len(self.log), self.depth, vars(names).copy(), []
        for entry in entries:
            forget = self.story.bookmark() if self.story else None
            setattr(names, attribute, entry)
            try:
                lines(names, self, self.linker)
                return
            except Refused as refused:
                refusals.append(refused)
            self.take_back(changes, depth)
            names.__dict__ = before.copy()
            if forget:
                forget()
        if refusals:
            raise refusals[0]
        setattr(names, attribute, NONE)

    def owns(self, written: Written, field: syntax.Field, owner: Operand) -> None:
        """Raises unless this is a figure or a step that has the field."""
        if not isinstance(owner, Fields):
            raise wrong_kind(owner, _("a figure")).at(written.locate(field.target.span))
        if field.name.key not in owner.spellings:
            mistake = unknown_field(field.name.spelling, owner.spellings.values(), owner.label)
            raise mistake.at(written.locate(field.name.span))

    def run_due(self) -> None:
        if due := [one for one in self.pending if one[0](one[2], self, self.linker)]:
            self.log.append((self, "pending", self.pending))
            self.pending = tuple([one for one in self.pending if one not in due])
            for _condition, body, names in due:
                body(names, self, self.linker)

    def do(self, written: Written, do: tree.Do, names: Fields, actor: Figure | None, values: Sequence[Operand]) -> None:
        self.depth += 1
        budget = self.linker.budget
        budget.left -= 4
        if budget.left < 0:
            self.spend(written, do.name, 0)
        if self.depth > MAX_DO_DEPTH:
            message = _("Moves and parts do each other more than {limit} levels deep here.", limit=MAX_DO_DEPTH)
            hint = _("Put this `do` under an `if` that stops holding at some point.")
            raise refusal("limit-recursion", written.locate(do.name.span), message, hint)
        if (key := do.name.key) in self.machine.program.parts:
            routines: Sequence[Routine] = self.machine.part(key)
        else:
            move = self.machine.move(key, False)
            names, routines = self._begun(move, do, actor or getattr(names, _WHO), values), move.routines
        for routine in routines:
            routine(names, self, self.linker)
        self.depth -= 1

    def _begun(self, move: Move, do: tree.Do, actor: Operand, values: Sequence[Operand]) -> Fields:
        in_order = iter(self.machine.program.keys(move.key, False))
        given = {
            slot(name.key if name else next(in_order)): one
            for (name, _value), one in zip(do.arguments, values, strict=True)
        }
        names = self.machine.step()
        names.__dict__.update(self.keys(move, {_WHO: actor, **given}))
        for attribute, default in move.computed:
            if attribute not in given:
                setattr(names, attribute, default(names, self, self.linker))
        if self.story:
            self.story.did(names)
        return names

    def defer(self, written: Written, once: tree.Once, names: Fields) -> None:
        if len(self.pending) >= MAX_PENDING:
            message = _("More than {limit} `once` lines are waiting for their condition.", limit=MAX_PENDING)
            hint = _("Check that the condition comes to hold, or keep such effects in a field.")
            raise refusal("limit-pending", written.locate(once.condition.span), message, hint)
        kept = self.machine.step()
        kept.__dict__.update(names.__dict__)
        self.log.append((self, "pending", self.pending))
        self.pending += ((*self.machine.once(written, once), kept),)

    def spend(self, written: Written, node: syntax.Node, steps: int) -> None:
        try:
            self.linker.budget.spend(steps)
        except Mistake as mistake:
            raise mistake.at(written.locate(node.span)) from None

    def refuse(self, written: Written, needs: tree.Needs, names: Fields) -> NoReturn:
        raise Refused(written, needs, self.text(written, needs.reason, names) if self.story and needs.reason else "")

    def impossible(self, written: Written, statement: tree.Impossible, names: Fields) -> NoReturn:
        place = written.locate(statement.reason.span).file_and_line
        hint = _("Change the step. It is {place} that calls this impossible.", place=place)
        raise Impossible("scene-impossible", self.text(written, statement.reason, names), hint)

    def lacks(self, written: Written, parameter: tree.Parameter) -> NoReturn:
        name, place = parameter.name.spelling, written.locate(parameter.name.span).file_and_line
        message = _("`{key}` is needed here, for {place}.", key=name, place=place)
        raise Impossible("scene-missing-key", message, _("Add `{key}: …`.", key=name))

    def text(self, written: Written, node: syntax.Node, names: Fields) -> str:
        return spoken(self.machine.formula(written, node)(names, self, self.linker), self.linker.evaluator.language)

    def fail(self) -> NoReturn:
        """For compiled code, which cannot raise inside an expression."""
        raise TypeError


class Evaluation:
    """The slow way through a formula, which knows what went wrong, and where."""

    def __init__(self, world: World) -> None:
        self.world = world

    def unthrown(self, written: Written, node: syntax.Node, names: Fields) -> Operand:
        """It may depend on dice."""
        world, formula = self.world, written.formula(node)
        evaluator = world.linker.evaluator
        evaluator.forget()
        evaluator.rolls.clear()
        frame = Frame(formula, world.linker.names, {})
        with reported_at(formula.locate):
            local = {
                key: evaluator.apply(value, (), frame) if isinstance(value, Defined) else value
                for key, value in self.local(written, syntax.names_in(formula), names).items()
            }
            return evaluator.value(node, Frame(formula, world.linker.names, local))

    def local(self, written: Written, keys: Sequence[str], names: Fields) -> dict[str, Operand]:
        found = {}
        for key, place in self.world.machine.places(written):
            owner, _dot, attribute = place.partition(".")
            if key in keys:
                found[key] = getattr(names if owner == "n" else self.world, attribute) if attribute else names
        return found

    def value(self, written: Written, node: syntax.Node, names: Fields) -> Operand:
        if isinstance(value := self.unthrown(written, node, names), Random):
            hint = _("Throw the dice on a line of their own first, as in `roll wurf = 2W6`.")
            raise refusal("procedure-dice", written.locate(node.span), _("Only `roll` can throw dice."), hint)
        return value

    def condition(self, written: Written, node: syntax.Node, names: Fields) -> bool:
        with reported_at(written.formula(node).locate):
            return truth(summed(self.value(written, node, names)))

    def entries(self, written: Written, node: syntax.Node, names: Fields) -> Sequence[Operand]:
        with reported_at(written.formula(node).locate):
            return listed(self.value(written, node, names))

    def figure(self, written: Written, node: syntax.Node, names: Fields) -> Figure:
        if not isinstance(value := self.value(written, node, names), Figure):
            raise wrong_kind(value, _("a figure")).at(written.locate(node.span))
        return value
