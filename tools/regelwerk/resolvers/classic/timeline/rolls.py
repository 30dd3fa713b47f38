"""What goes into an action's check: yellow, orange and red dice, sight and aim."""

from __future__ import annotations

from regelwerk.messages import _, ngettext, pgettext
from regelwerk.resolvers.base import forbidden
from regelwerk.resolvers.classic.timeline.attempt import Attempt
from regelwerk.resolvers.classic.timeline.board import Deed
from regelwerk.resolvers.classic.timeline.keys import grade
from regelwerk.resolvers.classic.timeline.notation import as_modifier, orange_dice, red_dice, roman, yellow_dice


def roll(attempt: Attempt, deed: Deed) -> None:
    """The scene gives the outcome. This works out the modifier, and which dice are passed on."""
    figure, rules = attempt.figure, attempt.rules
    _fall_for_feint(attempt)
    orange, red = _feint(attempt, deed), 0
    if attempt.card.has_check or attempt.card.is_reaction or attempt.faster or orange:
        red, figure.red = figure.red, 0
    for count, worded in ((attempt.faster, yellow_dice), (orange, orange_dice), (red, red_dice)):
        if count:
            attempt.modifier += count * rules.integer("nachteil_je_kampfwürfel")
            attempt.note(worded(count))
    attempt.modifier += grade(attempt.step.get("sight"))
    if attempt.step.flag("aimed"):
        attempt.modifier += rules.integer("vorteil_durch_zielen")
        attempt.note(pgettext("scene", "aimed"))
    _note_outcome(attempt)
    if attempt.faster and not attempt.success:
        figure.red += (new := rules.integer("rote_würfel_nach_misserfolg", attempt.faster))
        attempt.note(ngettext("then {count} red die", "then {count} red dice", new))


def _note_outcome(attempt: Attempt) -> None:
    if attempt.modifier or "sight" in attempt.step:
        attempt.note(pgettext("scene", "check {modifier}", modifier=as_modifier(attempt.modifier)))
    if attempt.eg or attempt.mg:
        attempt.notes.append(f"{roman(attempt.eg or attempt.mg)}\u00a0{'EG' if attempt.eg else 'MG'}")
    elif not attempt.success:
        attempt.note(pgettext("scene", "fails"))


def _feint(attempt: Attempt, deed: Deed) -> int:
    """A defender's feint works at once. An attacker's waits for the reaction."""
    figure, orange = attempt.figure, attempt.step.integer("feint", 0)
    if orange and not attempt.rules.flag("darf_fintieren", attempt.card.name, figure.has_just_feinted):
        if figure.has_just_feinted:
            raise forbidden("darf_fintieren", _("{figure} may not feint straight after a feint.", figure=figure.name))
        raise forbidden(
            "darf_fintieren", _("{figure} may not feint with {card}.", figure=figure.name, card=attempt.card.title)
        )
    if orange and attempt.is_defence and attempt.answers:
        attempt.answers.figure.red += attempt.rules.integer("rote_würfel_durch_finte", orange, attempt.success, True)
    elif orange and deed.target:
        unanswered = attempt.rules.integer("rote_würfel_durch_finte", orange, attempt.success, False)
        deed.target.red += unanswered
        deed.feint = attempt.rules.integer("rote_würfel_durch_finte", orange, attempt.success, True) - unanswered
    return orange


def _fall_for_feint(attempt: Attempt) -> None:
    if attempt.is_defence and (deed := attempt.answers) and deed.target is attempt.figure:
        attempt.figure.red += deed.feint
        deed.feint = 0
