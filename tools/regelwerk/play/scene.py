"""Playing a scene on the book's procedures."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from fractions import Fraction
from functools import cache, partial

from regelwerk.book.glossary import abbreviations_for
from regelwerk.book.scope import Scope
from regelwerk.document.data import Data
from regelwerk.document.diagnostics import BookError, suggestion
from regelwerk.expression.compiled.records import Fields, slot
from regelwerk.expression.dice import Random
from regelwerk.expression.evaluation import admitted, reported_at
from regelwerk.expression.limits import Mistake
from regelwerk.expression.meanings import unknown_name
from regelwerk.expression.operands import NONE, Operand, number, summed
from regelwerk.expression.values import Value, name_key, text_key
from regelwerk.messages import _, sentences
from regelwerk.play.account import Done, account_of, refused_account
from regelwerk.play.dice import as_given
from regelwerk.play.expectations import compare, compare_refusal, expected_refusal, step_subject
from regelwerk.play.given import Given, in_step, is_formula, unused_key
from regelwerk.play.machine import Figure, Move
from regelwerk.play.opening import Opening
from regelwerk.play.procedures import Procedures
from regelwerk.play.program import DOES, WHO, Written
from regelwerk.play.record import Play, PlayedStep, Turn, View, illegal_step
from regelwerk.play.script import Script, filled_in
from regelwerk.play.statements import For, Let, Needs, flattened
from regelwerk.play.story import StepStory
from regelwerk.play.views import Snapshot, names_of, shown, view
from regelwerk.play.world import Impossible, Refused, World

EXPECT = "expect"
_REPEAT = re.compile(r"_[0-9]+$")


def play_procedures(procedures: Procedures, script: Script, scope: Scope, parameters: Mapping[str, Value]) -> Play:
    player = _Player(procedures, scope, parameters)
    try:
        player.run(script)
    except BookError as problem:
        player.play.stopped_by = problem
    player.play.warnings = player.given.warnings
    return player.play


def throw_key(name: str, time: int) -> str:
    """Where a step throws `wurf` again, a scene gives it as `wurf_2`."""
    return name if time == 1 else f"{name}_{time}"


def repeated_throws(data: Data, rolls: Collection[str]) -> list[str]:
    """The keys of a step or scene that give one of these rolls again."""
    return [key for key in data.entries() if _REPEAT.search(key) and name_key(_REPEAT.sub("", key)) in rolls]


def move_named(world: World, does: Data, name: str) -> Move:
    steps = world.machine.program.steps
    if name_key(name) not in steps:
        world.linker.names.meaning(name_key(name))  # a card of this name would make a difference
        problem = unknown_name(name, does.location, world.linker.names)
        hint = suggestion(name, steps.values(), _("Or write it in a procedure: `move {name}:`.", name=name))
        problem.diagnostics = does.refusal(
            "procedure-unknown-move", _("There is no move `{name}`.", name=name), hint
        ).diagnostics
        raise problem
    return world.machine.move(name_key(name), True)


@contextmanager
def reported_in(step: Data) -> Iterator[None]:
    try:
        with reported_at(lambda: step.location):
            yield
    except Impossible as problem:
        raise step.refusal(problem.code, problem.message, problem.hint) from None
    except Refused as refused:
        written, needs, reason = refused.args
        raise illegal_step(step, needs.name.spelling, written.locate(needs.name.span), reason) from None
    except BookError as problem:
        raise in_step(problem, step) from None


class _Player:
    def __init__(self, procedures: Procedures, scope: Scope, parameters: Mapping[str, Value]) -> None:
        self.scope, self.program = scope, procedures.machine.program
        self.world = world = World(procedures.machine, scope.linker(), self.throw)
        world.keeps_steps = True  # for the formulas of later steps
        self.given = Given(world, {name: admitted(one, world.linker.step) for name, one in parameters.items()})
        self.ran = cache(partial(procedures.note, scope))
        self.abbreviations = cache(partial(abbreviations_for, scope.book, f"{scope.game}/"))
        self.play = Play(timeline.clause.names[0].spelling if (timeline := self.program.timeline) else "")
        self.throws: dict[str, Data] = {}
        """Those that the step gives, by key."""
        self.thrown: dict[str, Operand] = {}
        self.times: Counter[str] = Counter()
        self.done: dict[Fields, Done] = {}

    def run(self, script: Script) -> None:
        self.begin_step(script.fields)
        opening = Opening(self.given, script.fields)
        with reported_in(script.data):
            opening.fill_fields()
            opening.run_start()
            self.play.start = self.markers()
        self.play.figures = tuple(figure.label for figure in self.world.figures)
        self.now = Snapshot.of(self.world)
        try:
            for place, data in enumerate(script.steps, 1):
                with reported_in(data):
                    self.step(data, step_subject(place))
            self.given.warnings += self.given.unread_entries()
        finally:
            self.play.state = self.now.view()
            for written in (*self.program.figure_fields.values(), *self.program.state_fields.values()):
                self.ran(written)  # last, since a failure lists what was used first

    def begin_step(self, fields: Mapping[str, Data]) -> StepStory:
        self.throws, self.thrown = {name_key(key): data for key, data in fields.items()}, {}
        self.times.clear()
        self.world.story = story = StepStory(self.scope.language, self.abbreviations, self.ran)
        return story

    def step(self, data: Data, subject: str) -> None:
        move, fields = self.read(data)
        story, expect, earlier = self.begin_step(fields), fields.get(EXPECT), len(self.given.mappings)
        parameters = {one.parameter.name.spelling: one.parameter for one in self.program.keys(move.key, True).values()}
        given = {
            name: self.given.key(name, value, parameters[name].default)
            for name, value in fields.items()
            if name in parameters
        }
        who = {slot(WHO): self.given.figure(fields[WHO])} if WHO in fields else {}
        keys = self.world.keys(move, who | {slot(name_key(name)): value for name, value in given.items()})
        rule = expected_refusal(expect)
        try:
            names = self.world.step(move, keys)
        except Refused as refused:
            if expect is None or rule is None:
                raise
            del self.given.mappings[earlier:]
            needs: Needs = refused.args[1]
            reason = refused.args[2] or story.unmet(needs)
            account = partial(refused_account, story, keys, self.program.keys(move.key, True), reason)
            self.play.add_refusal(story.refusal(keys, reason), account)
            self.play.comparisons.append(compare_refusal(expect, subject, rule, needs.name.spelling))
            return
        heeded = (name for name in given if self.program.heeds(move.key, name_key(name), story.clauses))
        used = {WHO, DOES, EXPECT, *map(name_key, (*heeded, *self.thrown))}
        unused = [name for name in fields if name_key(name) not in used]
        self.given.warnings += [unused_key(fields[name], name) for name in unused]
        before, after = self.now, Snapshot.of(self.world)
        self.now = after
        done = Done(len(self.play.steps) + 1, story, copy(names), self.program.keys(move.key, True))
        self.done |= dict.fromkeys((names, *story.inner), done)
        values = cache(partial(_values, done.names, story, after))
        cells = View(partial(story.cells, keys, given | self.thrown, before, after), str)
        turn = Turn(view(lambda: after.named() | values()), cells, tuple(story.bars))
        self.play.steps.append(PlayedStep(turn, "", self.markers(), partial(account_of, done, self.done, before)))
        if expect is not None and rule is not None:
            self.play.comparisons.append(compare_refusal(expect, subject, rule, None))
        elif expect is not None:
            self.compare(expect, values(), subject)

    def read(self, data: Data) -> tuple[Move, dict[str, Data]]:
        does = next((value for key, value in data.entries().items() if name_key(key) == DOES), None)
        if does is None:
            hint = suggestion("", self.program.steps.values())
            raise data.refusal("scene-missing-key", _("This step has no `does`."), hint)
        move = move_named(self.world, does, str(shown(self.given.value(does))) if is_formula(does) else does.text())
        rolls = self.program.rolls(move.key)
        names = (*(one.parameter.name for one in self.program.keys(move.key, True).values()), *rolls.values())
        return move, data.fields(
            (DOES,), (WHO, EXPECT, *(name.spelling for name in names), *repeated_throws(data, rolls))
        )

    def throw(self, written: Written, roll: Let, names: Fields) -> Operand:
        value = self.world.slow.unthrown(written, roll.value, names)
        if written.clause.word in ("figure", "state"):
            if isinstance(value, Random):
                name = f"{names.label}.{roll.name.spelling}" if isinstance(names, Figure) else roll.name.spelling
                message = _("`{name}` is thrown, so the scene must give it.", name=name)
                raise Impossible("scene-missing-key", message, _("Add `{key}: …`.", key=roll.name.spelling))
            return value
        self.times[roll.name.key] += 1
        key = throw_key(roll.name.spelling, self.times[roll.name.key])
        if not isinstance(value, Random):
            return value
        if (data := self.throws.get(name_key(key))) is None:
            formula = written.formula(roll.value)
            message = _(
                "The step does not say how `{dice}` falls ({place}).",
                dice=formula.text,
                place=formula.locate().file_and_line,
            )
            raise Impossible(
                "scene-missing-key", message, _("Add `{key}: …`, with the single dice or their sum.", key=key)
            )
        try:
            given = self.given.value(data)
            result = as_given(value, given, self.world.linker.budget)
        except Mistake as mistake:
            code = "scene-impossible" if mistake.code == "dice-wrong-throws" else mistake.code
            loops = (one.body for one in written.clause.statements if isinstance(one, For))
            again = _(
                "Each further turn of the `for` has a key of its own: `{key}`.", key=throw_key(roll.name.spelling, 2)
            )
            is_in_loop = isinstance(data.value, tuple) and any(roll in flattened(body) for body in loops)
            raise data.refusal(code, mistake.message, sentences(mistake.hint, again if is_in_loop else "")) from None
        self.thrown[key] = result if type(given) is tuple and summed(result) is not result else given
        return result

    def markers(self) -> dict[str, int | Fraction]:
        if (timeline := self.program.timeline) is None or (node := timeline.clause.formula) is None:
            return {}
        self.ran(timeline)
        place, step, found = self.world.machine.formula(timeline, node), self.world.machine.step(), {}
        for figure in self.world.figures:
            setattr(step, slot(WHO), figure)
            try:
                found[figure.label] = number(summed(place(step, self.world, self.world.linker)))
            except Mistake as mistake:
                raise mistake.at(timeline.locate(node.span)) from None
        return found

    def compare(self, expect: Data, values: Mapping[str, Operand], subject: str) -> None:
        by_key = dict.fromkeys(self.program.step_names, NONE) | {name_key(name): one for name, one in values.items()}
        for name, expected in expect.entries().items():
            key, named = name_key(name), self.given.figures.get(text_key(name))
            is_of_figures = isinstance(expected.value, dict) and key in self.world.figure.spellings
            if is_of_figures and (
                key not in by_key or any(text_key(one) in self.given.figures for one in expected.keys)
            ):
                actual: Operand = self.now.by_figure(key)
            elif key in by_key:
                actual = by_key[key]
            elif named:
                actual = self.now.own(named)
            else:
                hint = suggestion(name, values, _("Or remove it."))
                raise expect.keys[name].refusal("scene-unknown-value", _("This step gives no `{key}`.", key=name), hint)
            compared = [*compare(self.worked_out(expected), shown(actual), subject + f": {name}", self.scope.language)]
            self.play.comparisons += compared
            if not all(one.holds for one in compared):
                self.play.wrong.update(map(name_key, expected.keys) if named and key not in by_key else (key,))

    def worked_out(self, expected: Data) -> Data:
        return filled_in(expected, lambda formula: shown(self.given.value(formula)), self.scope.language)


def _values(names: Fields, story: StepStory, after: Snapshot) -> dict[str, Operand]:
    """A step's own names come first, then those of the moves that it did, the state, and its figure's fields."""
    who = getattr(names, slot(WHO))
    values = (after.own(who) if isinstance(who, Figure) else {}) | after.shared()
    for step in (*story.inner, names):
        values |= names_of(step)
    return values
