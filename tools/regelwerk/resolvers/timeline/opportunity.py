"""An attack as a reaction to a move."""

from __future__ import annotations

from regelwerk.resolvers.base import RuleBroken
from regelwerk.resolvers.timeline import order, reactions
from regelwerk.resolvers.timeline.attempt import Attempt
from regelwerk.resolvers.timeline.board import Deed
from regelwerk.resolvers.timeline.rules import Group


def seize(attempt: Attempt) -> None:
    step, rules, deed = attempt.step, attempt.rules, _provocation(attempt)
    _check_provokes(attempt, deed)
    if not rules.flag("kann_gelegenheit_nutzen", step.flag("armed", True), step.flag("noticed", True)):
        raise RuleBroken(
            "kann_gelegenheit_nutzen",
            f"{attempt.who} braucht dafür eine Nahkampfwaffe und muss {deed.figure.name} bemerkt haben.",
            f"{attempt.who} needs a melee weapon for that, and must have noticed {deed.figure.name}.",
        )
    reactions.answer(attempt, deed)
    order.refuse_if_simultaneous(attempt, deed)
    attempt.target = deed.figure
    if deed.path.is_retreat:
        attempt.modifier += rules.integer("nachteil_gegen_rückzug")
    if deed.path.is_full_speed:
        attempt.modifier += rules.integer("vorteil_gegen_maximale_bewegung")


def _provocation(attempt: Attempt) -> Deed:
    """The opponent's latest deed that may have come near the figure, or else their latest at all."""
    deeds = [
        deed
        for deed in reversed(attempt.board.deeds)
        if deed.figure is not attempt.figure and attempt.target in (None, deed.figure)
    ]
    near = [deed for deed in deeds if attempt.who in deed.path.touches or _is_unmapped(deed)]
    if not deeds:
        raise RuleBroken("ist_auslöser", "Es gibt keine Bewegung, die das auslöst.", "There is no move to provoke it.")
    return (near or deeds)[0]


def _is_unmapped(deed: Deed) -> bool:
    """A move that says nothing of anyone's reach may have passed through everybody's."""
    return (deed.card.group == Group.MOVE or bool(deed.path.meters)) and not deed.path.touches


def _check_provokes(attempt: Attempt, deed: Deed) -> None:
    who, path, other = attempt.who, deed.path, deed.figure.name
    attacks_me = deed.card.group == Group.ATTACK and deed.target is attempt.figure
    if attempt.rules.flag("ist_ausnahme", deed.card.name, path.meters or 0, attacks_me):
        raise RuleBroken(
            "ist_ausnahme",
            f"Mit „{deed.card.title}“ gibt sich {other} hier keine Blöße.",
            f"{other}'s “{deed.card.title}” gives {who} no opportunity to attack.",
        )
    passes = who in path.passes or _is_unmapped(deed)
    if not attempt.rules.flag("ist_auslöser", who in path.leaves, passes, who in path.enters):
        raise RuleBroken(
            "ist_auslöser",
            f"{deed.figure.name} löst sich nicht von {who} und läuft auch nicht vorbei.",
            f"{deed.figure.name} neither leaves {who}'s reach nor passes through it.",
        )
