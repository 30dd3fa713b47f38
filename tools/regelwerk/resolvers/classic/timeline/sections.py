"""Long actions: their sections, their progress, and how it is lost."""

from __future__ import annotations

from regelwerk.document.diagnostics import refusal
from regelwerk.messages import _, pgettext
from regelwerk.resolvers.base import forbidden, impossible
from regelwerk.resolvers.classic.timeline.attempt import Attempt, Happening
from regelwerk.resolvers.classic.timeline.board import Deed, Work

DROPPING, WOUND, _INTERRUPTION = "Loslassen", "Wunde", "Unterbrechung"


def split(attempt: Attempt, deed: Deed) -> None:
    """If the book splits this action, the step is only its first section. A first strike is never split."""
    rules, needs_calm = attempt.rules, attempt.step.flag("calm")
    if attempt.is_first_strike:
        return
    if rules.has("wird_geteilt") and rules.flag("wird_geteilt", attempt.card.group, attempt.vz):
        _advance(attempt, Work(deed, attempt.full_vz, attempt.vz, attempt.faster, (attempt.eg, attempt.mg), needs_calm))


def resume(attempt: Attempt, work: Work) -> None:
    """The step may repeat what the first section said, but not change it."""
    if (vz := attempt.step.get("vz")) and vz.integer() not in (work.full_vz, work.vz):
        message = _(
            "{who} is in the middle of `{name}`, which began with VZ {full_vz}.",
            who=attempt.who,
            name=attempt.card.name,
            full_vz=work.full_vz,
        )
        raise impossible(vz, message, _("Remove `vz` to continue it. A step with `event: drops` abandons it."))
    attempt.step.get("calm")
    if _changes_the_check(attempt, work):
        raise forbidden(
            "wird_geteilt", _("A long action's target, yellow dice and check are settled with its first section.")
        )
    attempt.full_vz, attempt.vz, attempt.faster = work.full_vz, work.vz, work.faster
    attempt.success, attempt.target, (attempt.eg, attempt.mg) = work.deed.success, work.deed.target, work.degrees
    _advance(attempt, work)


def interrupt(attempt: Attempt) -> None:
    """The figure does something other than what it has been working on."""
    if (work := attempt.figure.latest_work) and work.deed.card != attempt.card:
        endanger(attempt, work, _INTERRUPTION)
        attempt.values["progress"] = attempt.figure.progress


def endanger(step: Happening, work: Work, cause: str) -> None:
    card = work.deed.card
    if step.rules.flag("verliert_fortschritt", cause, card.group, work.needs_calm):
        step.board.cancel(work.deed)
        step.note(_("{card}: progress lost", card=card.title))
    else:
        state = f"{work.progress}/{work.vz}"
        step.note(pgettext("scene", "{card} stays at {state}", card=card.title, state=state))


def _changes_the_check(attempt: Attempt, work: Work) -> bool:
    return (
        attempt.faster not in (0, work.faster)
        or attempt.target not in (None, work.deed.target)
        or ("success" in attempt.step and attempt.success != work.deed.success)
        or (attempt.eg, attempt.mg) not in ((0, 0), work.degrees)
    )


def _advance(attempt: Attempt, work: Work) -> None:
    if (length := attempt.rules.integer("abschnitt")) < 1:
        definition = attempt.rules.scope.definition("abschnitt")
        place = definition.location if definition else attempt.rules.at
        raise refusal(
            "scene-impossible",
            place,
            _("Sections of {length} VZ never end.", length=length),
            _("Make `abschnitt` 1 or more."),
        )
    work.deed.end = attempt.start + work.vz - work.progress
    attempt.duration = min(length, work.vz - work.progress)
    work.progress += attempt.duration
    is_done = work.progress == work.vz
    attempt.figure.works.pop(attempt.card.name, None)
    if not is_done:
        attempt.figure.works[attempt.card.name] = work
    attempt.values |= {"progress": work.progress, "finish": work.deed.end, "done": is_done}
    attempt.is_section = True
