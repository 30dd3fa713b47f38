"""Defending oneself or an ally, out of turn."""

from __future__ import annotations

from regelwerk.resolvers.base import RuleBroken, impossible
from regelwerk.resolvers.timeline import order, surprise
from regelwerk.resolvers.timeline.attempt import Attempt
from regelwerk.resolvers.timeline.board import Deed, Figure
from regelwerk.resolvers.timeline.notation import signed


def defend(attempt: Attempt) -> None:
    protected = _protected(attempt)
    deed = _latest_against(attempt, protected)
    surprise.check_awareness(attempt, deed)
    answer(attempt, deed)
    order.refuse_if_simultaneous(attempt, deed)
    attempt.target = deed.figure
    if protected is not attempt.figure:
        _stand_by(attempt, protected)


def answer(attempt: Attempt, deed: Deed) -> None:
    """The conditions of every reaction. It begins at the figure's own INI, and ends any holding."""
    figure, rules, other = attempt.figure, attempt.rules, deed.figure.name
    if deed.answered_by.count(figure) >= rules.integer("reaktionen_je_handlung"):
        raise RuleBroken(
            "reaktionen_je_handlung",
            f"Auf diese Handlung von {other} hat {figure.name} schon reagiert.",
            f"{figure.name} has already reacted to this action of {other}.",
        )
    stagger = figure.stagger[1] if figure.stagger and figure.stagger[0] is deed else 0
    start = max(attempt.board.now, deed.start) if figure.hold else figure.ini - stagger
    if not rules.flag("darf_reagieren", start, deed.end):
        raise RuleBroken(
            "darf_reagieren",
            f"{figure.name} kommt bei INI {signed(start)} zu spät, {other} ist bei {signed(deed.end)} fertig.",
            f"{figure.name} is too late at INI {start}: {other}'s action ends at {deed.end}.",
        )
    deed.answered_by.append(figure)
    attempt.start, attempt.answers, figure.hold = start, deed, None
    attempt.postponed = 0 if attempt.success else stagger


def _latest_against(attempt: Attempt, protected: Figure) -> Deed:
    for deed in reversed(attempt.board.deeds):
        if deed.target is protected and deed.figure is not attempt.figure and attempt.target in (None, deed.figure):
            return deed
    source = attempt.target.name if attempt.target else ""
    raise RuleBroken(
        "darf_reagieren",
        f"Gegen {protected.name} richtet sich keine Handlung{source and f' von {source}'}.",
        f"No action{source and f' of {source}'} is aimed at {protected.name}, so there is nothing to react to.",
    )


def _protected(attempt: Attempt) -> Figure:
    rules, card = attempt.rules, attempt.card
    is_for_others = ("ally" in attempt.step or rules.has("schützt_andere")) and rules.flag("schützt_andere", card.name)
    if is_for_others:
        return ally_of(attempt)
    if "ally" in attempt.step:
        raise RuleBroken(
            "schützt_andere",
            f"Mit {card.title} schützt {attempt.who} nur sich selbst.",
            f"With {card.title}, {attempt.who} protects nobody else.",
        )
    return attempt.figure


def ally_of(attempt: Attempt) -> Figure:
    """`target` will do for an action that has no opponent."""
    step = attempt.step
    name = step["target" if "ally" not in step and attempt.target and not attempt.card.is_reaction else "ally"]
    if (ally := attempt.board.figure(name)) is attempt.figure:
        raise impossible(name, f"{attempt.who} cannot be their own ally.", "Name another figure.")
    return ally


def _stand_by(attempt: Attempt, ally: Figure) -> None:
    step, rules = attempt.step, attempt.rules
    if not rules.flag("kann_beistehen", step.integer("distance", 1), step.flag("in_reach", True)):
        raise RuleBroken(
            "kann_beistehen",
            f"{attempt.who} steht zu weit weg, um für {ally.name} einzuspringen.",
            f"{attempt.who} is too far away to step in for {ally.name}.",
        )
    attempt.modifier += rules.integer("nachteil_für_andere") + rules.integer("vorteil_für_andere", step.text("weapon"))
    attempt.values["ally_ini"] = attempt.board.ini_of(ally)
    attempt.note(f"für {ally.name}", f"for {ally.name}")
