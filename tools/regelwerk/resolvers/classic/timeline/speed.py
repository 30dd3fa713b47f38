"""How long an action takes: its VZ, what lowers it, the floor, and actions that take no time."""

from __future__ import annotations

from regelwerk.resolvers.base import RuleBroken
from regelwerk.resolvers.classic.timeline import orientation
from regelwerk.resolvers.classic.timeline.attempt import Attempt
from regelwerk.resolvers.classic.timeline.notation import dice
from regelwerk.resolvers.classic.timeline.rules import Group, Rules


def settle_vz(attempt: Attempt) -> None:
    rules, faster = attempt.rules, attempt.faster
    attempt.full_vz = full = _full_vz(attempt)
    if rules.has("ist_augenblicklich") and rules.flag("ist_augenblicklich", full):
        raise RuleBroken(
            "ist_augenblicklich",
            "Das geht nur zusammen mit einer anderen Handlung.",
            f"“{attempt.card.title}” takes no time, so it only goes `with` another action.",
        )
    floor = rules.integer("untergrenze", full, attempt.card.group) if _has_floors(rules) else None
    if faster and floor is not None and rules.integer("gesenkte_vz", full, faster) < floor:
        german, english = dice(faster, "gelb", "yellow")
        raise RuleBroken(
            "untergrenze",
            f"{german}: VZ {full} lässt sich nicht unter {floor} senken.",
            f"{english}: VZ {full} cannot be lowered below {floor}.",
        )
    vz = orientation.graded_vz(attempt, full) - attempt.step.integer("style", 0)
    if faster and attempt.success:
        vz = rules.integer("gesenkte_vz", vz, faster)
    if floor is not None and vz < floor:
        vz = floor
        attempt.note("Untergrenze", "at the floor")
    attempt.vz = attempt.duration = vz


def take_along(attempt: Attempt) -> None:
    """The instant actions that go `with` this one."""
    if (names := attempt.step.get("with")) is None:
        return
    cards = [attempt.rules.card(name) for name in names.one_or_more()]
    if len(cards) > (allowed := attempt.rules.integer("begleiter_je_handlung")):
        raise RuleBroken(
            "begleiter_je_handlung",
            f"Zu viele augenblickliche Handlungen: Je Handlung geht höchstens {allowed}.",
            f"Too many instant actions: each action takes at most {allowed}.",
        )
    for card in cards:
        if card.vz is None or card.group == Group.HOLDING or not attempt.rules.flag("ist_augenblicklich", card.vz):
            raise RuleBroken(
                "ist_augenblicklich",
                f"„{card.title}“ ist keine augenblickliche Handlung.",
                f"“{card.title}” is no instant action.",
            )
        attempt.note(f"dazu: {card.title}", f"with: {card.title}")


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
        message = f"The card of `{card.name}` leaves its VZ open."
        raise attempt.step.data.refusal("scene-missing-key", message, "Add it to this step, as in `vz: 8`.")
    return attempt.step["vz"].integer()
