"""Defending oneself or an ally, out of turn."""

from __future__ import annotations

from collections.abc import Callable

from regelwerk.messages import _, pgettext
from regelwerk.resolvers.base import RuleBroken, forbidden, impossible
from regelwerk.resolvers.classic.timeline import order, surprise
from regelwerk.resolvers.classic.timeline.attempt import Attempt
from regelwerk.resolvers.classic.timeline.board import Deed, Figure
from regelwerk.resolvers.classic.timeline.notation import signed

Check = Callable[[Attempt, Deed], None]
"""Raises RuleBroken if the attempt may not answer the deed."""


def defend(attempt: Attempt) -> None:
    protected = _protected(attempt)
    deeds = [deed for deed in deeds_of_opponents(attempt) if deed.target is protected]
    if not deeds:
        if source := attempt.target:
            raise forbidden(
                "darf_reagieren",
                _(
                    "No action of {source} is aimed at {protected}, so there is nothing to react to.",
                    protected=protected.name,
                    source=source.name,
                ),
            )
        raise forbidden(
            "darf_reagieren",
            _("No action is aimed at {protected}, so there is nothing to react to.", protected=protected.name),
        )
    deed = answer(attempt, deeds, check_open)
    if deed is not deeds[0]:
        attempt.note(pgettext("scene", "against {figure}", figure=deed.figure.name))
    surprise.suffer_from_behind(attempt, deed)
    if protected is not attempt.figure:
        _stand_by(attempt, protected)


def deeds_of_opponents(attempt: Attempt) -> list[Deed]:
    """Those of the step's `target`, or else of everybody else. The latest comes first."""
    return [
        deed
        for deed in reversed(attempt.board.deeds)
        if deed.figure is not attempt.figure and attempt.target in (None, deed.figure)
    ]


def answer(attempt: Attempt, deeds: list[Deed], check: Check) -> Deed:
    """React to the first of these deeds that passes the check. That ends any holding."""
    deed = _first_passing(attempt, deeds, check)
    deed.answered_by.append(attempt.figure)
    attempt.start, attempt.answers, attempt.target = _start(attempt, deed), deed, deed.figure
    attempt.postponed = 0 if attempt.success else _stagger_by(deed, attempt.figure)
    attempt.figure.hold = None
    return deed


def check_open(attempt: Attempt, deed: Deed) -> None:
    """The conditions of every reaction."""
    figure, rules, other = attempt.figure, attempt.rules, deed.figure.name
    surprise.check_awareness(attempt, deed)
    if deed.answered_by.count(figure) >= rules.integer("reaktionen_je_handlung"):
        raise forbidden(
            "reaktionen_je_handlung",
            _("{figure} has already reacted to this action of {other}.", other=other, figure=figure.name),
        )
    if not rules.flag("darf_reagieren", start := _start(attempt, deed), deed.end):
        raise forbidden(
            "darf_reagieren",
            _(
                "{figure} is too late at INI {start}: {other}'s action ends at {deed_end}.",
                figure=figure.name,
                start=signed(start),
                other=other,
                deed_end=signed(deed.end),
            ),
        )
    order.refuse_if_simultaneous(attempt, deed)


def _first_passing(attempt: Attempt, deeds: list[Deed], check: Check) -> Deed:
    """Beyond the first, only those that the pointer has not left behind. If none passes, the first's refusal stands."""
    refusals = []
    for deed in (deeds[0], *(earlier for earlier in deeds[1:] if earlier.end >= attempt.board.now)):
        try:
            check(attempt, deed)
        except RuleBroken as broken:
            refusals.append(broken)
        else:
            return deed
    raise refusals[0]


def _start(attempt: Attempt, deed: Deed) -> int:
    """The figure's own INI, as it was before this deed made it stagger."""
    figure = attempt.figure
    return max(attempt.board.now, deed.start) if figure.hold else figure.ini - _stagger_by(deed, figure)


def _stagger_by(deed: Deed, figure: Figure) -> int:
    return figure.stagger.vz if figure.stagger and figure.stagger.deed is deed else 0


def _protected(attempt: Attempt) -> Figure:
    rules, card = attempt.rules, attempt.card
    is_for_others = ("ally" in attempt.step or rules.has("schützt_andere")) and rules.flag("schützt_andere", card.name)
    if is_for_others:
        return ally_of(attempt)
    if "ally" in attempt.step:
        raise forbidden(
            "schützt_andere", _("With {card}, {who} protects nobody else.", card=card.title, who=attempt.who)
        )
    return attempt.figure


def ally_of(attempt: Attempt) -> Figure:
    """`target` will do for an action that has no opponent."""
    step = attempt.step
    name = step["target" if "ally" not in step and attempt.target and not attempt.card.is_reaction else "ally"]
    if (ally := attempt.board.figure(name)) is attempt.figure:
        raise impossible(name, _("{who} cannot be their own ally.", who=attempt.who), _("Name another figure."))
    return ally


def _stand_by(attempt: Attempt, ally: Figure) -> None:
    step, rules = attempt.step, attempt.rules
    if not rules.flag("kann_beistehen", step.integer("distance", 1), step.flag("in_reach", True)):
        raise forbidden(
            "kann_beistehen", _("{who} is too far away to step in for {ally}.", who=attempt.who, ally=ally.name)
        )
    attempt.modifier += rules.integer("nachteil_für_andere") + rules.integer("vorteil_für_andere", step.text("weapon"))
    attempt.values["ally_ini"] = attempt.board.ini_of(ally)
    attempt.note(pgettext("scene", "for {ally}", ally=ally.name))
