"""An attack as a reaction to a move."""

from __future__ import annotations

from regelwerk.messages import _
from regelwerk.resolvers.base import forbidden
from regelwerk.resolvers.classic.timeline import reactions
from regelwerk.resolvers.classic.timeline.attempt import Attempt
from regelwerk.resolvers.classic.timeline.board import Deed
from regelwerk.resolvers.classic.timeline.rules import Group


def seize(attempt: Attempt) -> None:
    deed = reactions.answer(attempt, _provocations(attempt), _check)
    if deed.path.is_retreat:
        attempt.modifier += attempt.rules.integer("nachteil_gegen_rückzug")
    if deed.path.is_full_speed:
        attempt.modifier += attempt.rules.integer("vorteil_gegen_maximale_bewegung")


def _provocations(attempt: Attempt) -> list[Deed]:
    """The opponents' deeds that may have come near the figure, or else their latest at all."""
    if not (deeds := reactions.deeds_of_opponents(attempt)):
        raise forbidden("ist_auslöser", _("There is no move to provoke it."))
    return [deed for deed in deeds if attempt.who in deed.path.touches or _is_unmapped(deed)] or deeds[:1]


def _is_unmapped(deed: Deed) -> bool:
    """A move that says nothing of anyone's reach may have passed through everybody's."""
    is_move = deed.card.group == Group.MOVE if deed.path.meters is None else deed.path.meters > 0
    return is_move and not deed.path.touches


def _check(attempt: Attempt, deed: Deed) -> None:
    step = attempt.step
    _check_provokes(attempt, deed)
    if not attempt.rules.flag("kann_gelegenheit_nutzen", step.flag("armed", True), step.flag("noticed", True)):
        raise forbidden(
            "kann_gelegenheit_nutzen",
            _(
                "{who} needs a melee weapon for that, and must have noticed {figure}.",
                who=attempt.who,
                figure=deed.figure.name,
            ),
        )
    reactions.check_open(attempt, deed)


def _check_provokes(attempt: Attempt, deed: Deed) -> None:
    who, path, other = attempt.who, deed.path, deed.figure.name
    attacks_me = deed.card.group == Group.ATTACK and deed.target is attempt.figure
    if attempt.rules.flag("ist_ausnahme", deed.card.name, path.meters or 0, attacks_me):
        raise forbidden(
            "ist_ausnahme",
            _(
                "{other}'s “{card}” gives no opportunity to attack.",
                card=deed.card.title,
                other=other,
            ),
        )
    passes = who in path.passes or _is_unmapped(deed)
    if not attempt.rules.flag("ist_auslöser", who in path.leaves, passes, who in path.enters):
        raise forbidden(
            "ist_auslöser",
            _("{figure} neither leaves {who}'s reach nor passes through it.", figure=deed.figure.name, who=who),
        )
