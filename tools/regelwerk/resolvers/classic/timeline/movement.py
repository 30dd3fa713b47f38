"""Where a figure is during a move, and who gets a field that two want."""

from __future__ import annotations

from dataclasses import replace

from regelwerk.expression.values import text_key
from regelwerk.messages import N_, _, pgettext
from regelwerk.resolvers.base import forbidden
from regelwerk.resolvers.classic.timeline.attempt import Attempt
from regelwerk.resolvers.classic.timeline.board import Deed, Path
from regelwerk.resolvers.classic.timeline.rules import Group

_REACH = {
    "leaves": N_("leaves {names}"),
    "passes": N_("passes {names}"),
    "enters": N_("closes with {names}"),
}


def move(attempt: Attempt, deed: Deed) -> None:
    deed.path = path = _path(attempt)
    if path.meters is not None:
        attempt.values["meters"] = path.meters
        attempt.notes.append(f"{path.meters}\u00a0m")
    if path.is_retreat:
        _check_retreat(attempt)
    if path.is_full_speed:
        attempt.note(_("at full speed"))
    if path.field:
        _contest_field(attempt, deed)
    if attempt.rules.has("wirkt_ab"):
        is_combined = bool(path.meters) and attempt.card.group != Group.MOVE
        attempt.values["effect"] = attempt.rules.integer("wirkt_ab", deed.start, deed.end, is_combined)


def locate_target(attempt: Attempt, deed: Deed) -> None:
    """How far along its latest move the target is when this action begins."""
    if deed.target is None or not attempt.rules.has("zurückgelegte_meter"):
        return
    for way in reversed(attempt.board.deeds_of(deed.target)):
        if way.path.meters and way.start <= deed.start <= way.end and way.start < way.end:
            meters = attempt.rules.integer(
                "zurückgelegte_meter", way.path.meters, deed.start, way.start, way.end - way.start
            )
            attempt.values["position"] = meters
            share = f"{meters}/{way.path.meters}\u00a0m"
            attempt.note(pgettext("scene", "{figure} is at {share}", figure=way.figure.name, share=share))
            return


def _path(attempt: Attempt) -> Path:
    step, reach = attempt.step, {}
    for key, remark in _REACH.items():
        names = [figure.name for figure in attempt.board.several(step.get(key))]
        reach[key] = frozenset(names)
        if names:
            attempt.note(_(remark, names=", ".join(names)))
    return Path(
        meters=step["meters"].integer() if "meters" in step else None,
        is_retreat=step.flag("retreat"),
        is_full_speed=step.flag("full_speed"),
        field=step.text("field").strip(),
        **reach,
    )


def _check_retreat(attempt: Attempt) -> None:
    """Without `gs`, the step is taken at its word."""
    attempt.rules.need("ist_geordneter_rückzug")
    attempt.note(pgettext("scene", "ordered retreat"))
    if "gs" not in attempt.step:
        return
    meters, speed = attempt.step["meters"].integer(), attempt.step["gs"].integer()
    if not attempt.rules.flag("ist_geordneter_rückzug", meters, speed):
        raise forbidden(
            "ist_geordneter_rückzug",
            _("With GS {speed}, {meters} metres are too far for an ordered retreat.", meters=meters, speed=speed),
        )


def _contest_field(attempt: Attempt, deed: Deed) -> None:
    field = deed.path.field
    attempt.note(pgettext("scene", "to: {field}", field=field))
    for other in reversed(attempt.board.deeds):
        is_rival = other.figure is not deed.figure and text_key(other.path.field) == text_key(field)
        if is_rival and not attempt.board.is_past(other) and attempt.rules.flag("gleichzeitig", deed.end, other.end):
            loser = other if attempt.step["wins"].flag() else deed
            loser.path = replace(loser.path, field="")
            attempt.values["stopped"] = name = loser.figure.name
            attempt.note(_("{name} stops short of it", name=name))
            return
