"""A finished step as values, a row of the table, and bars of the picture."""

from __future__ import annotations

from regelwerk.messages import joined, pgettext
from regelwerk.play.record import Bar, Turn
from regelwerk.resolvers.classic.timeline.attempt import Attempt, Happening
from regelwerk.resolvers.classic.timeline.notation import signed
from regelwerk.resolvers.classic.timeline.rules import Group


def turn_of_action(attempt: Attempt) -> Turn:
    board, target = attempt.board, attempt.target
    values = {
        "start": attempt.start,
        "end": attempt.end,
        "finish": attempt.end,
        "done": True,
        "vz": attempt.vz,
        "full_vz": attempt.full_vz,
        "faster": attempt.faster,
        "success": attempt.success,
        "eg": attempt.eg,
        "mg": attempt.mg,
        "modifier": attempt.modifier,
        "first_strike": attempt.is_first_strike,
        "gap": board.ini_of(attempt.figure) - board.ini_of(target) if target else None,
    }
    if not attempt.card.is_reaction and attempt.card.group not in (Group.ATTACK, Group.MOVE):
        values["progress"] = attempt.vz  # too short to be split, so done in one
    label = attempt.card.title
    if attempt.is_section:
        label += f" {attempt.values['progress']}/{attempt.vz}"
    attempt.bars.append(_bar(attempt, label))
    if target and not attempt.is_defence:
        label += f" → {target.name}"
    vz = signed(attempt.duration)
    if not attempt.is_section and attempt.vz != attempt.full_vz:
        vz = pgettext("scene", "{vz} instead of {full_vz}", vz=vz, full_vz=attempt.full_vz)
    attempt.values = values | attempt.values
    return turn_of(attempt, label, signed(attempt.start), vz)


def turn_of(step: Happening, what: str, start: str = "", vz: str = "") -> Turn:
    figure = step.figure
    values = {
        "who": figure.name,
        "ini": step.board.ini_of(figure),
        "red": figure.red,
        "progress": figure.progress,
        "holding": figure.hold is not None,
        "disoriented": figure.is_disoriented,
    }
    cells = {
        pgettext("scene", "Figure"): figure.name,
        pgettext("scene", "Action"): what,
        pgettext("scene", "Start"): start,
        "VZ": vz,
        pgettext("scene", "New INI"): pgettext("scene", "waits") if figure.hold else signed(figure.ini),
    }
    if step.notes:
        cells[pgettext("scene", "Remark")] = joined("; ", step.notes)
    return Turn(values | step.values, cells, tuple(step.bars))


def _bar(attempt: Attempt, label: str) -> Bar:
    start, end = sorted((attempt.start, attempt.end))  # without a floor, a VZ can fall below zero
    if attempt.is_section:
        return Bar(attempt.who, start, end, "section", label)
    if attempt.card.is_reaction:
        return Bar(attempt.who, start, end, "reaction", label)
    if attempt.is_first_strike:
        return Bar(attempt.who, start, start, "action", pgettext("scene", "First strike"))
    return Bar(attempt.who, start, end, "move" if attempt.card.group == Group.MOVE else "action", label)
