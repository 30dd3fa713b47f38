"""What happens to a figure without being an action."""

from __future__ import annotations

from regelwerk.messages import _, pgettext
from regelwerk.resolvers.classic.timeline import holding, orientation, sections
from regelwerk.resolvers.classic.timeline.attempt import Happening


def _events() -> dict[str, str]:
    return {
        "wounded": pgettext("scene", "is wounded"),
        "drops": pgettext("scene", "lets go"),
        "joins": _("joins the fight"),
        "loses_sight": pgettext("scene", "cannot see"),
        "stands_up": pgettext("scene", "stands up"),
        "gives_up": pgettext("scene", "stops waiting"),
    }


def happen(step: Happening) -> str:
    """Returns the words for it."""
    event = step.step["event"].choice(_events())
    match event:
        case "wounded" | "drops":
            step.rules.need("verliert_fortschritt")
            works = list(step.figure.works.values())
            for work in works if event == "wounded" else works[-1:]:
                sections.endanger(step, work, sections.WOUND if event == "wounded" else sections.DROPPING)
        case "joins":
            orientation.disturb(step, orientation.ARRIVAL)
        case "stands_up":
            orientation.disturb(step, orientation.STANDING_UP)
        case "loses_sight":
            vz = step.step["vz"].integer()
            step.note(pgettext("scene", "for {vz}\u00a0VZ", vz=vz))
            orientation.disturb(step, orientation.NO_SIGHT, vz)
        case "gives_up":
            holding.give_up(step)
    return _events()[event]
