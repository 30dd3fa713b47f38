"""Surprise, the first strike, and attacks that a figure does not see coming."""

from __future__ import annotations

from dataclasses import replace

from regelwerk.messages import _, pgettext
from regelwerk.resolvers.base import Entry, forbidden, impossible
from regelwerk.resolvers.classic.timeline.attempt import Attempt
from regelwerk.resolvers.classic.timeline.board import Board, Deed, Opening
from regelwerk.resolvers.classic.timeline.rules import Rules

_UNAWARE = "ahnungslos"


def open_fight(scene: Entry, board: Board, rules: Rules) -> None:
    """With unaware figures, initiative is not called until the attackers have had their first strikes."""
    surprised, unaware, attackers = (board.several(scene.get(key)) for key in ("surprised", "unaware", "attackers"))
    for key, listed, earlier in (("unaware", unaware, surprised), ("attackers", attackers, surprised + unaware)):
        for figure in (one for one in listed if one in earlier):
            raise impossible(scene[key], _("{name} is listed in two roles.", name=figure.name), _("Keep one of them."))
    attackers = attackers or [one for one in board.figures.values() if one not in surprised + unaware]
    if unaware and not attackers:
        raise impossible(
            scene["unaware"], _("Nobody is left to attack the unaware."), _("Add the attacker to `figures`.")
        )
    board.opening = Opening(attackers, surprised, unaware)
    if unaware:
        board.now = Rules(rules.scope, scene["unaware"].location).integer("ini_des_erstschlags")
    else:
        call_initiative(board, rules)


def call_initiative(board: Board, rules: Rules) -> None:
    if (opening := board.opening) is None:
        return
    if opening.unaware and not opening.have_struck:
        names = ", ".join(attacker.name for attacker in opening.attackers)
        raise forbidden(
            "ini_des_erstschlags", _("Initiative is not rolled until after the first strike ({names}).", names=names)
        )
    if opening.attackers and rules.has("ini_der_überraschten"):
        fastest, was_struck = min(attacker.ini for attacker in opening.attackers), bool(opening.have_struck)
        for figure in opening.surprised + opening.unaware:
            figure.ini = rules.integer("ini_der_überraschten", figure.ini, fastest, was_struck)
    board.opening = None
    board.now = board.next_up()[0].ini
    for figure in board.figures.values():
        if figure.hold:  # it goes on lurking, and the timeline may begin before the INI of the first strikes
            figure.hold = replace(figure.hold, since=min(figure.hold.since, board.now))


def lies_in_wait(attempt: Attempt) -> bool:
    opening = attempt.board.opening
    return opening is not None and attempt.figure in opening.attackers and attempt.figure not in opening.have_struck


def strike_first(attempt: Attempt) -> None:
    attempt.start, attempt.is_first_strike = attempt.board.now, True
    attempt.note(pgettext("scene", "first strike"))


def after_first_strike(attempt: Attempt) -> int:
    """The attacker's INI once initiative has been rolled."""
    assert attempt.board.opening
    attempt.board.opening.have_struck.append(attempt.figure)
    return attempt.rules.integer("ini_nach_erstschlag", attempt.figure.ini, attempt.duration)


def approach(attempt: Attempt, deed: Deed) -> None:
    """How an attack comes at its target."""
    if deed.target is None:
        return
    opening = attempt.board.opening
    deed.is_unseen = bool(opening and deed.target in opening.unaware)
    if attempt.step.flag("unseen"):
        attempt.rules.need("kann_reagieren")
        deed.is_unseen = True
        attempt.note(pgettext("scene", "unnoticed"))
    if attempt.step.flag("behind"):
        attempt.rules.need("nachteil_im_rücken")
        deed.is_from_behind = True
        attempt.note(pgettext("scene", "from behind"))


def check_awareness(attempt: Attempt, deed: Deed) -> None:
    opening, is_target = attempt.board.opening, deed.target is attempt.figure
    is_unaware = (is_target and deed.is_unseen) or (opening and attempt.figure in opening.unaware)
    if is_unaware and not attempt.rules.flag("kann_reagieren", _UNAWARE):
        raise forbidden("kann_reagieren", _("{who} is unaware of the attack and cannot react.", who=attempt.who))
    if attempt.board.is_past(deed):
        raise forbidden("ini_des_erstschlags", _("The first strike was over when initiative was called."))


def suffer_from_behind(attempt: Attempt, deed: Deed) -> None:
    if deed.target is attempt.figure and deed.is_from_behind:
        attempt.modifier += attempt.rules.integer("nachteil_im_rücken", attempt.card.name)
