"""How long an action takes: its VZ, what lowers it, the floor, and actions that take no time."""

from __future__ import annotations

from regelwerk.messages import _, pgettext
from regelwerk.resolvers.base import forbidden
from regelwerk.resolvers.classic.timeline import orientation
from regelwerk.resolvers.classic.timeline.attempt import Attempt
from regelwerk.resolvers.classic.timeline.notation import yellow_dice
from regelwerk.resolvers.classic.timeline.rules import Group, Rules


def settle_vz(attempt: Attempt) -> None:
    rules, faster = attempt.rules, attempt.faster
    attempt.full_vz = full = _full_vz(attempt)
    if rules.has("ist_augenblicklich") and rules.flag("ist_augenblicklich", full):
        raise forbidden(
            "ist_augenblicklich",
            _("This takes no time, so it only goes `with` another action."),
        )
    floor = rules.integer("untergrenze", full, attempt.card.group) if _has_floors(rules) else None
    if faster and floor is not None and rules.integer("gesenkte_vz", full, faster) < floor:
        dice = yellow_dice(faster)
        raise forbidden(
            "untergrenze", _("{dice}: VZ {full} cannot be lowered below {floor}.", dice=dice, full=full, floor=floor)
        )
    vz = orientation.graded_vz(attempt, full) - attempt.step.integer("style", 0)
    if faster and attempt.success:
        vz = rules.integer("gesenkte_vz", vz, faster)
    if floor is not None and vz < floor:
        vz = floor
        attempt.note(_("at the floor"))
    attempt.vz = attempt.duration = vz


def take_along(attempt: Attempt) -> None:
    """The instant actions that go `with` this one."""
    if (names := attempt.step.get("with")) is None:
        return
    cards = [attempt.rules.card(name) for name in names.one_or_more()]
    if len(cards) > (allowed := attempt.rules.integer("begleiter_je_handlung")):
        raise forbidden(
            "begleiter_je_handlung",
            _("Too many instant actions: each action takes at most {allowed}.", allowed=allowed),
        )
    for card in cards:
        if card.vz is None or card.group == Group.HOLDING or not attempt.rules.flag("ist_augenblicklich", card.vz):
            raise forbidden("ist_augenblicklich", _("“{card}” is no instant action.", card=card.title))
        attempt.note(pgettext("scene", "with: {card}", card=card.title))


def _has_floors(rules: Rules) -> bool:
    return rules.flag("untergrenzen_gelten") if rules.has("untergrenzen_gelten") else rules.has("untergrenze")


def _full_vz(attempt: Attempt) -> int:
    card = attempt.card
    if card.vz is not None:
        return card.vz
    if "vz" not in attempt.step:
        if card.group == Group.MOVE:
            return attempt.rules.integer("vz_der_einfachen_bewegung")
        is_repeated = any(deed.card == card for deed in attempt.board.deeds_of(attempt.figure))
        if is_repeated and not card.is_reaction and card.group != Group.ATTACK:
            attempt.rules.need("abschnitt")  # it reads as the next section of a long action
        message = _("The card of `{name}` leaves its VZ open.", name=card.name)
        raise attempt.step.data.refusal("scene-missing-key", message, _("Add it to this step, as in `vz: 8`."))
    return attempt.step["vz"].integer()
