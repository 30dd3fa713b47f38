"""`scene`: figures and their steps, played by the rules."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from regelwerk.blocks.changes import Change
from regelwerk.blocks.kind import DefinesNothing, Kind, TakesNoCells
from regelwerk.blocks.outcomes import Failure, Outcome
from regelwerk.blocks.scene.tables import play_table, sweep_table
from regelwerk.blocks.shown import Picture, Shown, View
from regelwerk.document.diagnostics import BookError
from regelwerk.expression.values import Value
from regelwerk.messages import N_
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
        from regelwerk.blocks.scene.suspects import nearest_first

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
            uses=nearest_first(outcome.uses, wrong) if (wrong := getattr(result, "wrong", ())) else outcome.uses,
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
                picture = play_picture(play, title, view.language)
                return Shown((play_table(play, view.language),), "example", title, picture)
        return None

    def compare_outcomes(self, page: str, old: Outcome, new: Outcome, language: str) -> Iterator[Change]:
        from regelwerk.blocks.scene.changes import scene_changes

        return scene_changes(page, old, new, language)


def play_picture(play: Play, title: str, language: str) -> Picture:
    """Any scene can be stepped through, and one with a timeline is also drawn."""
    from regelwerk.figures.narration import narrate
    from regelwerk.figures.timeline import draw_timeline, has_timeline

    draw = partial(draw_timeline, play, title, language) if has_timeline(play) else None
    return Picture("timeline" if draw else "steps", draw, partial(narrate, play, language))


KIND = SceneBlock()
