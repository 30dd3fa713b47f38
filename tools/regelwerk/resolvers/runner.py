"""Playing a scene step by step, the same way for every resolver."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction

from regelwerk.book.scope import Scope
from regelwerk.document.data import Data
from regelwerk.document.diagnostics import BookError, error
from regelwerk.document.language import in_language
from regelwerk.expression.values import Value, name_key
from regelwerk.resolvers.base import Entry, Resolver, RuleBroken, Turn
from regelwerk.resolvers.comparison import Comparison, as_value
from regelwerk.resolvers.expectations import compare, expected_refusal
from regelwerk.resolvers.script import Script, filled_in


@dataclass(frozen=True, slots=True)
class PlayedStep:
    turn: Turn | None
    """None if the step was refused."""
    refusal: str
    """Why, in the book's language."""
    markers: Mapping[str, int | Fraction]


@dataclass
class Play:
    """One run of a scene, as far as it got."""

    axis: str = ""
    start: Mapping[str, int | Fraction] = field(default_factory=dict)
    """The markers before the first step."""
    steps: list[PlayedStep] = field(default_factory=list)
    comparisons: list[Comparison] = field(default_factory=list)
    state: Mapping[str, object] = field(default_factory=dict)
    stopped_by: BookError | None = None

    @property
    def names(self) -> dict[str, Value]:
        """What a claim below the scene can read."""
        steps = as_value([step.turn.values if step.turn else {"refused": True} for step in self.steps])
        return _frozen(self.state) | {"schritt": steps, "step": steps}


class IllegalStep(BookError):
    """A step that broke a rule and did not say `expect: refused`."""


def play(script: Script, scope: Scope, parameters: Mapping[str, Value]) -> Play:
    player = _Player(script, scope, parameters)
    try:
        player.run()
    except BookError as problem:
        player.play.stopped_by = problem
    return player.play


class _Player:
    def __init__(self, script: Script, scope: Scope, parameters: Mapping[str, Value]) -> None:
        self.script, self.scope, self.parameters = script, scope, parameters
        self.play = Play(script.resolver.axis)
        self.accepted: list[Entry] = []

    def run(self) -> None:
        given = {key: self.script.fields[key] for key in self.script.resolver.scene_keys if key in self.script.fields}
        scene = Entry(
            self.script.data, {key: filled_in(value, self.scope, self.parameters) for key, value in given.items()}
        )
        with self.guarding(self.script.data):
            resolver = self.replayed(scene)
            self.play.start = dict(resolver.markers())
        for number, data in enumerate(self.script.steps, 1):
            with self.guarding(data):
                if not self.step(resolver, filled_in(data, self.scope, self.parameters), number):
                    resolver = self.replayed(scene)
        with self.guarding(self.script.data):
            self.play.state = _frozen(resolver.state())
        _refuse_unused(scene, "scene")

    def replayed(self, scene: Entry) -> Resolver:
        """A resolver as it was after the accepted steps, so that none has to undo what a refused step began."""
        resolver = self.script.resolver(scene, self.scope)
        for step in self.accepted:
            resolver.step(step)
        return resolver

    def step(self, resolver: Resolver, data: Data, number: int) -> bool:
        """Whether the step was accepted."""
        step = Entry(data, data.fields((), (*resolver.step_keys, "expect")))
        expect = step.get("expect")
        rule = expected_refusal(expect)
        try:
            turn = resolver.step(step)
        except RuleBroken as broken:
            if expect is None or rule is None:
                raise
            markers = self.play.steps[-1].markers if self.play.steps else self.play.start
            self.play.steps.append(
                PlayedStep(None, in_language(self.scope.language, broken.german, broken.english), markers)
            )
            self.note_refusal(expect, number, rule, broken.rule)
            return False
        _refuse_unused(step, "step")
        cells = {str(heading): str(cell) for heading, cell in turn.cells.items()}
        turn = Turn(_frozen(turn.values), cells, tuple(turn.bars))
        self.accepted.append(step)
        self.play.steps.append(PlayedStep(turn, "", dict(resolver.markers())))
        if expect is not None and rule is not None:
            self.note_refusal(expect, number, rule, None)
        elif expect is not None:
            self.play.comparisons += compare(expect, as_value(turn.values), f"step {number}", self.scope.language)
        return True

    def note_refusal(self, expect: Data, number: int, expected: str, actual: str | None) -> None:
        holds = actual is not None and (not expected or name_key(expected) == name_key(actual))
        wanted, got = (
            f"refused by {expected}" if expected else "refused",
            f"refused by {actual}" if actual else "allowed",
        )
        self.play.comparisons.append(Comparison(expect.location, f"step {number}", wanted, got, holds))

    @contextmanager
    def guarding(self, data: Data) -> Iterator[None]:
        try:
            yield
        except BookError:
            raise
        except RuleBroken as broken:
            definition = self.scope.definition(broken.rule)
            rule = f"`{broken.rule}`" + (f" ({definition.location.file_and_line})" if definition else "")
            message = f"This step breaks the rule {rule}.\n{broken.english}"
            hint = "Change the step, or add `expect: refused` to show that it is not allowed."
            raise IllegalStep(error("scene-illegal-step", data.location, message, hint)) from None
        except Exception as problem:  # resolvers may come from other packages
            message = (
                f"The resolver `{self.script.text('resolver')}` failed here ({type(problem).__name__}: {problem})."
            )
            raise data.refusal(
                "scene-resolver-failed", message, "This is a fault in the resolver. Tell its author."
            ) from problem


def _frozen(values: Mapping[str, object]) -> dict[str, Value]:
    return {name: as_value(value) for name, value in values.items() if value is not None}


def _refuse_unused(entry: Entry, what: str) -> None:
    if unused := [
        error("scene-unused-key", value.location, f"`{key}` has no effect on this {what}.", "Remove it.")
        for key, value in entry.fields.items()
        if key not in entry.asked
    ]:
        raise BookError(*unused)
