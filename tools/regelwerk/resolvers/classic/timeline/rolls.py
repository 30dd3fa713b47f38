"""What goes into an action's check: yellow, orange and red dice, sight and aim."""

from __future__ import annotations

from regelwerk.resolvers.base import RuleBroken
from regelwerk.resolvers.classic.timeline.attempt import Attempt
from regelwerk.resolvers.classic.timeline.board import Deed
from regelwerk.resolvers.classic.timeline.keys import grade
from regelwerk.resolvers.classic.timeline.notation import as_modifier, dice, roman


def roll(attempt: Attempt, deed: Deed) -> None:
    """The scene gives the outcome. This works out the modifier, and which dice are passed on."""
    figure, rules = attempt.figure, attempt.rules
    _fall_for_feint(attempt)
    orange, red = _feint(attempt, deed), 0
    if attempt.card.has_check or attempt.card.is_reaction or attempt.faster or orange:
        red, figure.red = figure.red, 0
    for count, *colour in ((attempt.faster, "gelb", "yellow"), (orange, "orang", "orange"), (red, "rot", "red")):
        if count:
            attempt.modifier += count * rules.integer("nachteil_je_kampfwürfel")
            attempt.note(*dice(count, *colour))
    attempt.modifier += grade(attempt.step.get("sight"))
    if attempt.step.flag("aimed"):
        attempt.modifier += rules.integer("vorteil_durch_zielen")
        attempt.note("gezielt", "aimed")
    _note_outcome(attempt)
    if attempt.faster and not attempt.success:
        figure.red += (new := rules.integer("rote_würfel_nach_misserfolg", attempt.faster))
        german, english = dice(new, "rot", "red")
        attempt.note(f"danach {german}", f"then {english}")


def _note_outcome(attempt: Attempt) -> None:
    if attempt.modifier or "sight" in attempt.step:
        attempt.note(f"Probe {as_modifier(attempt.modifier)}", f"check {as_modifier(attempt.modifier)}")
    if attempt.eg or attempt.mg:
        attempt.notes.append(f"{roman(attempt.eg or attempt.mg)}\u00a0{'EG' if attempt.eg else 'MG'}")
    elif not attempt.success:
        attempt.note("misslingt", "fails")


def _feint(attempt: Attempt, deed: Deed) -> int:
    """A defender's feint works at once. An attacker's waits for the reaction."""
    figure, orange = attempt.figure, attempt.step.integer("feint", 0)
    if orange and not attempt.rules.flag("darf_fintieren", attempt.card.name, figure.has_just_feinted):
        german, english = ("gleich nach einer Finte", "straight after a feint") if figure.has_just_feinted else ("", "")
        raise RuleBroken(
            "darf_fintieren",
            f"{figure.name} darf {german or f'mit {attempt.card.title}'} keine Finte schlagen.",
            f"{figure.name} may not feint {english or f'with {attempt.card.title}'}.",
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
