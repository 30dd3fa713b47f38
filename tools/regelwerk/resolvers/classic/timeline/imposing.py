"""Actions that move another figure along the timeline: pushing, and covering a retreat."""

from __future__ import annotations

from regelwerk.messages import _, pgettext
from regelwerk.play.record import Bar
from regelwerk.resolvers.base import forbidden
from regelwerk.resolvers.classic.timeline.attempt import Attempt
from regelwerk.resolvers.classic.timeline.board import Deed, Figure, Stagger
from regelwerk.resolvers.classic.timeline.notation import signed
from regelwerk.resolvers.classic.timeline.reactions import ally_of


def push(attempt: Attempt, deed: Deed) -> None:
    rules, target = attempt.rules, attempt.target or attempt.board.figure(attempt.step["target"])
    _check_adjacent(attempt, target)
    is_ruled = not attempt.success or rules.has("erhält_fremde_vz")
    if not is_ruled or rules.flag("erhält_fremde_vz", attempt.success, False):
        target.stagger = Stagger(deed, rules.integer("taumeln", attempt.eg), target.hold)
        _impose(attempt, target, target.stagger.vz, pgettext("scene", "staggers"))
    if attempt.success:
        _shove(attempt, target)
    attempt.values["target_ini"] = attempt.board.ini_of(target)


def swap(attempt: Attempt, deed: Deed) -> None:
    rules, ally, consent = attempt.rules, ally_of(attempt), attempt.step.flag("consent", True)
    attempt.target = deed.target = None
    _check_adjacent(attempt, ally)
    is_busy = ally.hold is not None or (ally.busy_until is not None and ally.busy_until > attempt.start)
    is_ruled = not (attempt.success and consent) or rules.has("darf_platz_wechseln")
    if is_ruled and not rules.flag("darf_platz_wechseln", consent, is_busy):
        if not consent:
            raise forbidden("darf_platz_wechseln", _("{ally} does not agree.", ally=ally.name))
        raise forbidden("darf_platz_wechseln", _("{ally} is still busy with another action.", ally=ally.name))
    if is_ruled:
        attempt.modifier += rules.integer("nachteil_beim_platzwechsel")
    if attempt.success:
        _impose(attempt, ally, attempt.vz, pgettext("scene", "swaps places"))
    attempt.values["ally_ini"] = attempt.board.ini_of(ally)


def _check_adjacent(attempt: Attempt, other: Figure) -> None:
    if (distance := attempt.step.get("distance")) and not attempt.rules.flag("ist_benachbart", distance.integer()):
        raise forbidden("ist_benachbart", _("{other} is not next to {who}.", other=other.name, who=attempt.who))


def _impose(attempt: Attempt, other: Figure, vz: int, label: str) -> None:
    """From the other's own INI. One who was holding an action is back on the timeline."""
    if not vz:
        return
    start = attempt.board.ini_of(other)
    other.ini, other.hold = attempt.rules.integer("neuer_ini", start, vz), None
    attempt.bars.append(Bar(other.name, start, other.ini, "wait", label))
    change = f"{signed(start)} → {signed(other.ini)}"
    attempt.notes.append(f"{other.name}: INI {change}")


def _shove(attempt: Attempt, target: Figure) -> None:
    rules = attempt.rules
    if rules.has("stoßweite"):
        attempt.values["pushed"] = meters = rules.integer("stoßweite", attempt.eg)
        attempt.values["fall_modifier"] = rules.integer("nachteil_gegen_den_sturz", attempt.eg)
        attempt.note(pgettext("scene", "pushed {meters}\u00a0m", meters=meters))
    falls = attempt.step.flag("falls")
    if falls:
        attempt.note(pgettext("scene", "{target} falls", target=target.name))
    forestalled = attempt.precedes if falls and attempt.precedes and attempt.precedes.figure is target else None
    attempt.values["cancels"] = forestalled is not None
    if forestalled:
        _cancel(attempt, forestalled)


def _cancel(attempt: Attempt, deed: Deed) -> None:
    """If the deed was a push itself, its target does not stagger after all."""
    attempt.board.cancel(deed)
    attempt.note(pgettext("scene", "{card} is cancelled", card=deed.card.title))
    if (spared := deed.target) and (stagger := spared.stagger) and stagger.deed is deed:
        if spared is attempt.figure:
            attempt.postponed = 0
        else:
            spared.ini, spared.hold, spared.stagger = spared.ini - stagger.vz, stagger.hold, None
