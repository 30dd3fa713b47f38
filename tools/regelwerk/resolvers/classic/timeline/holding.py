"""Holding an action for a trigger, letting it go, and giving up."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from typing import NoReturn

from regelwerk.document.diagnostics import BookError, refusal
from regelwerk.messages import _, all_of, pgettext, sentences
from regelwerk.play.record import Bar
from regelwerk.resolvers.base import Entry, forbidden, impossible
from regelwerk.resolvers.classic.timeline import order, surprise, windows
from regelwerk.resolvers.classic.timeline.attempt import Attempt, Happening
from regelwerk.resolvers.classic.timeline.board import Deed, Hold
from regelwerk.resolvers.classic.timeline.keys import degrees, grade
from regelwerk.resolvers.classic.timeline.notation import signed

_TRIGGER_KEYS = ("by", "at", "eg", "mg", "mishap", "meters", "gait")


def hold(attempt: Attempt) -> None:
    step, rules = attempt.step, attempt.rules
    for key in (key for key in ("faster", "success", "eg", "mg") if key in step):
        hint = _("Move it to the step in which the held action is carried out.")
        raise step[key].refusal("scene-unused-key", _("Nothing is rolled when a figure begins to wait."), hint)
    held = rules.card(step["holds"]) if "holds" in step else None
    weapon, surcharge = _weapon(attempt)
    if surprise.lies_in_wait(attempt):
        attempt.start = attempt.board.now
    else:
        surprise.call_initiative(attempt.board, rules)
        order.take_turn(attempt)
    if not step.flag("prepared", True):
        raise forbidden(attempt.card.name, _("{who} has not prepared the action.", who=attempt.who))
    attempt.full_vz = attempt.vz = attempt.duration = attempt.card.vz or 0
    attempt.figure.hold = Hold(attempt.card, attempt.end, held, weapon, surcharge)
    attempt.notes += filter(None, (held.title if held else "", weapon))


def resume_despite_push(attempt: Attempt) -> None:
    """A push has ended the figure's wait, unless the held action turns out to have priority over it."""
    figure, stagger = attempt.figure, attempt.figure.stagger
    if stagger and stagger.hold and not figure.hold and "trigger" in attempt.step and not attempt.card.is_reaction:
        figure.hold, attempt.postponed = stagger.hold, stagger.vz


def release(attempt: Attempt, hold: Hold) -> None:
    _check_declared(attempt, hold)
    given = attempt.step["trigger"]
    trigger = Entry(given, given.fields((), _TRIGGER_KEYS))
    cause = _cause(attempt, trigger)
    delay = _reaction_time(attempt, trigger, hold)
    windows.look(attempt, trigger, cause, delay)
    if surprise.lies_in_wait(attempt):
        if "at" in trigger:
            raise impossible(trigger["at"], _("There is no INI before initiative is called."), _("Remove `at`."))
        surprise.strike_first(attempt)
    else:
        moment = _moment(attempt, trigger, hold, cause)
        attempt.values["trigger"], attempt.start = moment, moment + delay
        order.refuse_if_passed(attempt)
        attempt.note(pgettext("scene", "trigger at {moment}", moment=signed(moment)))
    attempt.note(_("reaction time {delay}\u00a0IP", delay=delay))
    if cause:
        _weigh_priority(attempt, cause)
    _check_precedes_push(attempt)
    attempt.figure.hold = None


def give_up(step: Happening) -> None:
    figure, board = step.figure, step.board
    if figure.hold is None:
        refuse_without_hold(step, "ini_nach_dem_aufgeben")
    surprise.call_initiative(board, step.rules)
    stops = sorted({board.now, *(one.ini for one in board.next_up())})
    if (moment := step.step.integer("at", board.now)) not in stops:
        places = all_of(map(signed, stops))
        raise forbidden(
            "ini_nach_dem_aufgeben",
            _("The pointer does not stop at {moment}, but at {places}.", moment=signed(moment), places=places),
        )
    hold, figure.hold, board.now = figure.hold, None, moment
    figure.ini = step.rules.integer("ini_nach_dem_aufgeben", moment)
    close(step, hold, moment)


def refuse_without_hold(step: Happening, rule: str) -> NoReturn:
    step.rules.need(rule)
    raise forbidden(rule, _("{who} holds no action.", who=step.who))


def close(step: Happening, hold: Hold, until: int) -> None:
    """However the wait ends: its bar, and what it has cost."""
    if until > hold.since:
        step.bars.append(Bar(step.who, hold.since, until, "wait", pgettext("scene", "waits")))
    if hold.weapon:
        step.values["exhaustion"] = cost = step.rules.integer("erschöpfung", hold.weapon, until - hold.since)
        if cost:
            step.note(pgettext("scene", "{cost} exhaustion", cost=cost))


def _weapon(attempt: Attempt) -> tuple[str, int]:
    if (weapon := attempt.step.get("weapon")) is None:
        return "", 0
    try:
        row = attempt.rules.scope.row("waffenzuschlag", weapon.text(), at=weapon.location)
    except BookError as problem:
        if (found := problem.diagnostics[0]).code != "table-no-row":
            raise
        hint = sentences(_("Leave `weapon` out for one without a surcharge."), found.hint)
        raise BookError(replace(found, hint=hint)) from None
    cell = row.cells[-1]
    if not isinstance(cell.value, Fraction) or cell.value.denominator != 1:
        message = _("`{text}` is no whole number of IP.", text=cell.text)
        raise refusal("formula-wrong-kind", cell.location, message, _("Write it like `2 IP`."))
    return row.label, int(cell.value)


def _check_declared(attempt: Attempt, hold: Hold) -> None:
    who = attempt.who
    if "trigger" not in attempt.step:
        raise forbidden(hold.card.name, _("{who} is holding an action, and acts only on its `trigger`.", who=who))
    if hold.held not in (None, attempt.card) or attempt.card == hold.card:
        raise forbidden(hold.card.name, _("{who} declared a different action.", who=who))


def _cause(attempt: Attempt, trigger: Entry) -> Deed | None:
    """The action that the figure named is in the middle of, or else what it began last."""
    if (name := trigger.get("by")) is None:
        return None
    figure = attempt.board.figure(name)
    deeds = attempt.board.deeds_of(figure)
    if figure is attempt.figure or not deeds:
        message = _("{name} has done nothing that could be the trigger.", name=figure.name)
        raise impossible(name, message, _("Put that action before this step, or give the moment with `at`."))
    moment, latest_first = trigger.integer("at", attempt.board.now), deeds[::-1]
    running = [deed for deed in latest_first if not deed.card.is_reaction and moment < deed.end]
    begun = [deed for deed in latest_first if deed.start <= moment]
    return (running or begun or latest_first)[0]


def _moment(attempt: Attempt, trigger: Entry, hold: Hold, cause: Deed | None) -> int:
    moment = trigger.integer("at", max(cause.start, hold.since) if cause else attempt.board.now)
    place = trigger.get("at") or trigger.data
    if moment < hold.since:
        message = _("{who} has only been waiting since INI {since}.", who=attempt.who, since=hold.since)
        raise impossible(place, message, _("Let the trigger occur at {since} or later.", since=hold.since))
    if cause and not cause.start <= moment <= cause.end:
        message = _(
            "{name}'s action runs from INI {start} to {end}.", name=cause.figure.name, start=cause.start, end=cause.end
        )
        raise impossible(place, message, _("Let the trigger occur within it, or remove `by`."))
    order.advance_pointer(attempt, moment)
    return moment


def _reaction_time(attempt: Attempt, trigger: Entry, hold: Hold) -> int:
    rules, (eg, mg) = attempt.rules, degrees(trigger.fields)
    if trigger.flag("mishap"):
        if eg:
            raise impossible(trigger["eg"], _("A check with a mishap has no EG."), _("Keep either `eg` or `mishap`."))
        delay = rules.integer("reaktionszeit_bei_pech")
        attempt.modifier += rules.integer("nachteil_bei_pech")
        attempt.note(pgettext("scene", "mishap"))
    else:
        rolled = rules.integer("reaktionszeit_bei_misserfolg", mg) if mg else rules.integer("reaktionszeit", eg)
        delay = rolled + hold.surcharge
    sight = rules.integer("nachteil_der_auslöseprobe", grade(attempt.step.get("sight")))
    attempt.values |= {"reaction_time": delay, "trigger_eg": eg, "trigger_modifier": sight}
    return delay


def _weigh_priority(attempt: Attempt, cause: Deed) -> None:
    attempt.values["priority"] = has_priority = attempt.rules.flag("hat_vorrang", attempt.start, cause.end)
    attempt.precedes = cause if has_priority else None
    attempt.note(pgettext("scene", "priority") if has_priority else pgettext("scene", "no priority"))


def _check_precedes_push(attempt: Attempt) -> None:
    if (stagger := attempt.figure.stagger) and attempt.postponed and attempt.precedes is not stagger.deed:
        who, other = attempt.who, stagger.deed.figure.name
        raise forbidden(
            "hat_vorrang", _("{who} has no priority over {other}'s push, and staggers.", who=who, other=other)
        )
