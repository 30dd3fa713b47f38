"""Playing a scene step by step, the same way for every resolver."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from regelwerk.book.parameters import formula_in
from regelwerk.book.scope import Scope
from regelwerk.document.data import Data
from regelwerk.document.diagnostics import BookError, error
from regelwerk.expression.values import Value
from regelwerk.messages import N_, _, from_wordings, translated
from regelwerk.play.comparison import as_value
from regelwerk.play.expectations import compare, compare_refusal, expected_refusal, step_subject
from regelwerk.play.record import Play, PlayedStep, Turn, illegal_step
from regelwerk.play.script import Script, filled_in
from regelwerk.resolvers.base import Entry, Resolver, RuleBroken


def play_resolver(resolver: type[Resolver], script: Script, scope: Scope, parameters: Mapping[str, Value]) -> Play:
    player = _Player(resolver, script, scope, parameters)
    try:
        player.run()
    except BookError as problem:
        player.play.stopped_by = problem
    return player.play


class _Player:
    def __init__(self, resolver: type[Resolver], script: Script, scope: Scope, parameters: Mapping[str, Value]) -> None:
        self.resolver, self.script, self.scope, self.parameters = resolver, script, scope, parameters
        self.play = Play(resolver.axis)
        self.accepted: list[Entry] = []

    def run(self) -> None:
        given = {key: self.script.fields[key] for key in self.resolver.scene_keys if key in self.script.fields}
        scene = Entry(self.script.data, {key: self.filled_in(value) for key, value in given.items()})
        with self.guarding(self.script.data):
            resolver = self.replayed(scene)
            self.play.start = dict(resolver.markers())
        for number, data in enumerate(self.script.steps, 1):
            with self.guarding(data):
                if not self.step(resolver, self.filled_in(data), step_subject(number)):
                    resolver = self.replayed(scene)
        with self.guarding(self.script.data):
            self.play.state = _frozen(resolver.state())
        _refuse_unused(scene, N_("`{key}` has no effect on this scene."))

    def filled_in(self, data: Data) -> Data:
        return filled_in(data, lambda one: self.scope.evaluate(formula_in(one), self.parameters), self.scope.language)

    def replayed(self, scene: Entry) -> Resolver:
        """A resolver as it was after the accepted steps, so that none has to undo what a refused step began."""
        resolver = self.resolver(scene, self.scope)
        for step in self.accepted:
            resolver.step(step)
        return resolver

    def step(self, resolver: Resolver, data: Data, subject: str) -> bool:
        """Whether the step was accepted."""
        step = Entry(data, data.fields((), (*resolver.step_keys, "expect")))
        expect = step.get("expect")
        rule = expected_refusal(expect)
        try:
            turn = resolver.step(step)
        except RuleBroken as broken:
            if expect is None or rule is None:
                raise
            self.play.add_refusal(translated(_reason(broken), self.scope.language))
            self.play.comparisons.append(compare_refusal(expect, subject, rule, broken.rule))
            return False
        _refuse_unused(step, N_("`{key}` has no effect on this step."))
        cells = {self.shown(heading): self.shown(cell) for heading, cell in turn.cells.items()}
        turn = Turn(_frozen(turn.values), cells, tuple(replace(bar, label=self.shown(bar.label)) for bar in turn.bars))
        self.accepted.append(step)
        self.play.steps.append(PlayedStep(turn, "", dict(resolver.markers())))
        if expect is not None and rule is not None:
            self.play.comparisons.append(compare_refusal(expect, subject, rule, None))
        elif expect is not None:
            self.play.comparisons += compare(expect, turn.values, subject, self.scope.language, joint=": ")
        return True

    def shown(self, text: str) -> str:
        return str(translated(text, self.scope.language))

    @contextmanager
    def guarding(self, data: Data) -> Iterator[None]:
        try:
            yield
        except BookError:
            raise
        except RuleBroken as broken:
            definition = self.scope.definition(broken.rule)
            raise illegal_step(
                data, broken.rule, definition.location if definition else None, _reason(broken)
            ) from None
        except Exception as problem:  # resolvers may come from other packages
            message = _(
                "The resolver `{name}` failed here ({kind}: {problem}).",
                name=self.script.text("resolver"),
                kind=type(problem).__name__,
                problem=str(problem),
            )
            raise data.refusal(
                "scene-resolver-failed", message, _("This is a fault in the resolver. Tell its author.")
            ) from problem


def _reason(broken: RuleBroken) -> str:
    return from_wordings({"de": broken.german, "en": broken.english})


def _frozen(values: Mapping[str, object]) -> dict[str, Value]:
    return {name: as_value(value) for name, value in values.items() if value is not None}


def _refuse_unused(entry: Entry, fault: str) -> None:
    if unused := [
        error("scene-unused-key", value.location, _(fault, key=key), _("Remove it."))
        for key, value in entry.fields.items()
        if key not in entry.asked
    ]:
        raise BookError(*unused)
