"""`scene`: figures and their steps, played by the rules."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

from regelwerk.blocks.changes import (
    Change,
    ValueChange,
)
from regelwerk.blocks.kind import DefinesNothing, Kind, TakesNoCells
from regelwerk.blocks.outcomes import Failure, Outcome
from regelwerk.blocks.scene.tables import play_table, sweep_table
from regelwerk.blocks.shown import Picture, Shown, View
from regelwerk.document.diagnostics import BookError
from regelwerk.expression.spelling.notation import format_value
from regelwerk.expression.values import Value
from regelwerk.messages import N_, _
from regelwerk.play.comparison import as_value
from regelwerk.play.record import Play
from regelwerk.play.sweep import Sweep, sweep

if TYPE_CHECKING:
    from regelwerk.blocks.run import Run


class Scene(NamedTuple):
    title: str
    result: Play | Sweep


class SceneBlock(DefinesNothing, TakesNoCells, Kind):
    noun = N_("Example")
    telltale = None
    readable = "also from below"

    def run(self, run: Run) -> Iterator[Outcome]:
        from regelwerk.blocks.scene.players import read_scene

        scope, title = run.scope(one_block=True), ""
        try:
            script, player = read_scene(run.body, scope)
            title, name = script.text("title"), script.text("name")
            result = sweep(script, scope, player) if "sweep" in script.fields else player({})
        except BookError as problem:
            yield run.outcome(title or "scene", scope, problem)
            return
        outcome = run.outcome(title or name or "scene", scope, getattr(result, "stopped_by", None))
        yield replace(
            outcome,
            comparisons=tuple(result.comparisons),
            warnings=(*outcome.warnings, *getattr(result, "warnings", ())),
            failure=Failure("scene-failed", is_about_formula=False),
            always_counts=True,
            result=Scene(title, result),
        )

    def names(self, result: Scene) -> Mapping[str, Value]:
        return result.result.names

    def show(self, view: View) -> Shown | None:
        match view.result:
            case Scene(title, Sweep() as swept):
                return Shown((sweep_table(swept, view.language, view.abbreviations),), "example", title)
            case Scene(title, Play(stopped_by=None) as play):
                picture = timeline_picture(play, title, view.language)
                return Shown((play_table(play, view.language),), "example", title, picture)
        return None

    def compare_outcomes(self, page: str, old: Outcome, new: Outcome, language: str) -> Iterator[Change]:
        """Each stated value that changes. Where a scene states none of them, whatever else changes in it."""
        title = "" if new.subject == "scene" else f"{new.subject}, "
        was = {one.subject: one for one in old.comparisons}
        stated = [one for one in new.comparisons if one.subject in was and was[one.subject].actual != one.actual]
        for one in stated:
            place, actual = was[one.subject].location if one.holds else one.location, was[one.subject].actual
            yield ValueChange(new.kind, page, place, title + one.subject, actual, one.actual, not one.holds)
        before, after = (_values(one.result, language) for one in (old, new))
        for subject, value in () if stated else after.items():
            if before.get(subject, value) != value:
                yield ValueChange(new.kind, page, old.location, title + subject, before[subject], value, False)


def timeline_picture(play: Play, title: str, language: str) -> Picture | None:
    from regelwerk.figures.narration import narrate
    from regelwerk.figures.timeline import draw_timeline, has_timeline

    draw = partial(draw_timeline, play, title, language)
    return Picture("timeline", draw, partial(narrate, play, language)) if has_timeline(play) else None


def _values(scene: Scene | None, language: str) -> dict[str, str]:
    values: dict[str, Value | None] = {}
    match scene and scene.result:
        case Play(steps=steps):
            for number, step in enumerate(steps, 1):
                if step.turn and isinstance(entries := as_value(step.turn.values), Mapping):
                    single = (leaf for key, one in entries.items() for leaf in _leaves(key, one))
                    values |= {_("step {number}: {key}", number=number, key=key): one for key, one in single}
        case Sweep(labels=parameters, results=results):
            for case, result in zip(product(*parameters.values()), results, strict=True):
                named = zip(parameters, case, strict=True)
                values[", ".join(f"{name} = {format_value(one, language)}" for name, one in named)] = result
    return {subject: "refused" if one is None else format_value(one, language) for subject, one in values.items()}


def _leaves(path: str, value: Value) -> Iterator[tuple[str, Value]]:
    """Field by field, so that a new field is no change of those beside it."""
    if isinstance(value, Mapping):
        yield from (leaf for key, one in value.items() for leaf in _leaves(f"{path}.{key}", one))
    elif isinstance(value, tuple) and any(isinstance(one, Mapping) for one in value):
        yield f"len({path})", Fraction(len(value))
        yield from (leaf for place, one in enumerate(value, 1) for leaf in _leaves(f"{path}[{place}]", one))
    else:
        yield path, value


KIND = SceneBlock()
