"""An action or reaction, through all mechanisms in their order."""

from __future__ import annotations

from regelwerk.resolvers.classic.timeline import (
    holding,
    imposing,
    movement,
    opportunity,
    order,
    orientation,
    reactions,
    rolls,
    sections,
    speed,
    surprise,
)
from regelwerk.resolvers.classic.timeline.attempt import Attempt
from regelwerk.resolvers.classic.timeline.board import Deed
from regelwerk.resolvers.classic.timeline.rules import Group


def carry_out(attempt: Attempt) -> None:
    holding.resume_despite_push(attempt)
    figure, hold = attempt.figure, attempt.figure.hold
    work = figure.works.get(attempt.card.name)
    orientation.require_bearings(attempt)
    if attempt.card.group == Group.HOLDING and not hold:
        holding.hold(attempt)
    else:
        _find_start(attempt, is_continued=work is not None)
    sections.interrupt(attempt)
    if work:
        sections.resume(attempt, work)
    elif attempt.card.group != Group.HOLDING:
        _begin(attempt)
    speed.take_along(attempt)
    if hold:
        holding.close(attempt, hold, attempt.start)
    _move_marker(attempt)
    orientation.regain_bearings(attempt)


def _find_start(attempt: Attempt, is_continued: bool) -> None:
    if attempt.card.is_reaction and not is_continued:
        (reactions.defend if attempt.is_defence else opportunity.seize)(attempt)
    elif attempt.figure.hold:
        holding.release(attempt, attempt.figure.hold)
    elif "trigger" in attempt.step:
        holding.refuse_without_hold(attempt, "reaktionszeit")
    elif surprise.lies_in_wait(attempt):
        surprise.strike_first(attempt)
    else:
        surprise.call_initiative(attempt.board, attempt.rules)
        order.take_turn(attempt)


def _begin(attempt: Attempt) -> None:
    speed.settle_vz(attempt)
    target = None if attempt.is_defence else attempt.target
    deed = Deed(attempt.figure, attempt.card, attempt.start, attempt.end, target, attempt.success)
    deed.is_first_strike = attempt.is_first_strike
    movement.move(attempt, deed)
    if attempt.card.group == Group.SWAP:
        imposing.swap(attempt, deed)
    surprise.approach(attempt, deed)
    movement.locate_target(attempt, deed)
    rolls.roll(attempt, deed)
    if attempt.card.group == Group.PUSH:
        imposing.push(attempt, deed)
    sections.split(attempt, deed)
    attempt.board.deeds.append(deed)


def _move_marker(attempt: Attempt) -> None:
    figure = attempt.figure
    if attempt.is_first_strike:
        figure.ini = surprise.after_first_strike(attempt)
    elif not figure.hold:
        vz = attempt.duration + attempt.postponed
        figure.ini, figure.busy_until = attempt.rules.integer("neuer_ini", attempt.start, vz), attempt.end
    figure.stagger = None
    figure.has_just_feinted = "feint" in attempt.step and attempt.step.fields["feint"].integer() > 0
