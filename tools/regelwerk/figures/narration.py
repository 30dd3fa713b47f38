"""A played scene in words, for screen readers and for the control that steps through it."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction

from regelwerk.document.language import in_language
from regelwerk.expression.spelling.notation import format_value
from regelwerk.figures.scales import Number
from regelwerk.play.record import Bar, Play, PlayedStep

KIND_WORDS = {
    "action": ("Aktion", "Action"),
    "reaction": ("Reaktion", "Reaction"),
    "section": ("Abschnitt", "Section"),
    "move": ("Bewegung", "Move"),
    "wait": ("Warten", "Waiting"),
}


def narrate(play: Play, language: str) -> list[str]:
    """The start, then each step."""
    start = in_language(language, "Beginn", "Start")
    told = [f"{start}. {_standing(play.axis, play.start, language)}".strip()]
    before = play.start
    for number, step in enumerate(play.steps, 1):
        count = in_language(language, "Schritt {} von {}", "Step {} of {}").format(number, len(play.steps))
        moved = {lane: at for lane, at in step.markers.items() if before.get(lane) != at}
        told.append(f"{count}. {_deed(step, language)} {_standing(play.axis, moved, language)}".strip())
        before = step.markers
    return told


def position(value: Number, language: str) -> str:
    return format_value(Fraction(value), language)


def _deed(step: PlayedStep, language: str) -> str:
    if step.turn is None:
        return f"{in_language(language, 'Nicht erlaubt', 'Not allowed')}: {step.refusal}"
    if step.turn.bars:
        return " ".join(_stretch(bar, language) for bar in step.turn.bars)
    return " ".join(f"{heading}: {cell.rstrip('.')}." for heading, cell in step.turn.cells.items() if cell)


def _stretch(bar: Bar, language: str) -> str:
    wording = ("bei {}", "at {}") if bar.start == bar.end else ("von {} bis {}", "from {} to {}")
    when = in_language(language, *wording).format(position(bar.start, language), position(bar.end, language))
    return f"{bar.lane}: {bar.label or in_language(language, *KIND_WORDS[bar.kind])} {when}."


def _standing(axis: str, markers: Mapping[str, Number], language: str) -> str:
    places = ", ".join(f"{lane} {position(at, language)}" for lane, at in markers.items())
    return places and f"{axis}: {places}."
