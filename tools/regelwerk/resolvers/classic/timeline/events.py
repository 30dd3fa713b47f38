"""What happens to a figure without being an action."""

from __future__ import annotations

from regelwerk.resolvers.classic.timeline import holding, orientation, sections
from regelwerk.resolvers.classic.timeline.attempt import Happening

_EVENTS = {
    "wounded": ("wird verwundet", "is wounded"),
    "drops": ("lässt los", "lets go"),
    "joins": ("kommt hinzu", "joins the fight"),
    "loses_sight": ("sieht nichts", "cannot see"),
    "stands_up": ("steht auf", "stands up"),
    "gives_up": ("gibt das Warten auf", "stops waiting"),
}


def happen(step: Happening) -> str:
    """Returns the words for it."""
    event = step.step["event"].choice(_EVENTS)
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
            step.note(f"{vz}\u00a0VZ lang", f"for {vz}\u00a0VZ")
            orientation.disturb(step, orientation.NO_SIGHT, vz)
        case "gives_up":
            holding.give_up(step)
    return step.rules.say(*_EVENTS[event])
