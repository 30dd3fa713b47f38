"""A played scene in words, for screen readers and for the control that steps through it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from fractions import Fraction

from regelwerk.expression.spelling.notation import format_value
from regelwerk.figures.scales import Number
from regelwerk.messages import _, pgettext, sentences, translated
from regelwerk.play.record import Bar, Play, PlayedStep

KIND_WORDS: dict[str, Callable[[], str]] = {
    "action": lambda: pgettext("bar", "Action"),
    "reaction": lambda: pgettext("bar", "Reaction"),
    "section": lambda: pgettext("bar", "Section"),
    "move": lambda: pgettext("bar", "Move"),
    "wait": lambda: pgettext("bar", "Waiting"),
}


def narrate(play: Play, language: str) -> list[str]:
    """The start, then each step."""
    told = [sentences(_("Start."), _standing(play.axis, play.start, language))]
    before = play.start
    for number, step in enumerate(play.steps, 1):
        count = _("Step {number} of {total}.", number=number, total=len(play.steps))
        moved = {lane: at for lane, at in step.markers.items() if before.get(lane) != at}
        told.append(sentences(count, _deed(step, language), _standing(play.axis, moved, language)))
        before = step.markers
    return [translated(one, language) for one in told]


def position(value: Number, language: str) -> str:
    return format_value(Fraction(value), language)


def _deed(step: PlayedStep, language: str) -> str:
    if step.turn is None:
        return _("Not allowed: {reason}", reason=step.refusal)
    if step.turn.bars:
        return sentences(*(_stretch(bar, language) for bar in step.turn.bars))
    return " ".join(f"{heading}: {cell.rstrip('.')}." for heading, cell in step.turn.cells.items() if cell)


def _stretch(bar: Bar, language: str) -> str:
    what, start, end = bar.label or KIND_WORDS[bar.kind](), position(bar.start, language), position(bar.end, language)
    if bar.start == bar.end:
        return _("{who}: {what} at {start}.", who=bar.lane, what=what, start=start)
    return _("{who}: {what} from {start} to {end}.", who=bar.lane, what=what, start=start, end=end)


def _standing(axis: str, markers: Mapping[str, Number], language: str) -> str:
    places = ", ".join(f"{lane} {position(at, language)}" for lane, at in markers.items())
    return places and f"{axis}: {places}."
