"""Losing track of the fight, and finding it again."""

from __future__ import annotations

from regelwerk.messages import _
from regelwerk.resolvers.base import forbidden
from regelwerk.resolvers.classic.timeline.attempt import Attempt, Happening
from regelwerk.resolvers.classic.timeline.rules import Group

ARRIVAL, STANDING_UP, NO_SIGHT = "Ankunft", "Aufstehen", "keine Sicht"


def disturb(step: Happening, cause: str, vz: int = 0) -> None:
    step.figure.is_disoriented |= step.rules.flag("muss_sich_orientieren", cause, vz)
    if step.figure.is_disoriented:
        step.note(_("must get their bearings"))


def require_bearings(attempt: Attempt) -> None:
    if attempt.figure.is_disoriented and attempt.card.group != Group.ORIENTING:
        raise forbidden("muss_sich_orientieren", _("{who} must get their bearings first.", who=attempt.who))


def graded_vz(attempt: Attempt, vz: int) -> int:
    if attempt.card.group != Group.ORIENTING:
        return vz
    if attempt.mg:
        return attempt.rules.integer("vz_nach_misserfolg", vz, attempt.mg)
    return attempt.rules.integer("vz_nach_erfolg", vz, attempt.eg) if attempt.eg else vz


def regain_bearings(attempt: Attempt) -> None:
    if attempt.card.group == Group.ORIENTING and attempt.card.name not in attempt.figure.works:
        attempt.figure.is_disoriented = False
