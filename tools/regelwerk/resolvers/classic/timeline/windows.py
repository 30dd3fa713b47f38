"""A held shot at a target that shows itself only briefly."""

from __future__ import annotations

from fractions import Fraction

from regelwerk.expression.spelling.notation import format_value
from regelwerk.messages import _, pgettext
from regelwerk.resolvers.base import Entry, forbidden
from regelwerk.resolvers.classic.timeline.attempt import Attempt
from regelwerk.resolvers.classic.timeline.board import Deed
from regelwerk.resolvers.classic.timeline.notation import as_modifier


def look(attempt: Attempt, trigger: Entry, cause: Deed | None, delay: int) -> None:
    if "meters" not in trigger and "gait" not in trigger:
        return
    rules, meters = attempt.rules, trigger["meters"].integer(0)
    window = _length(attempt, trigger, cause, meters)
    shown = f"{format_value(window, rules.scope.language)}\u00a0IP"
    if not rules.flag("passt_ins_fenster", delay, window):
        raise forbidden(
            "passt_ins_fenster",
            _(
                "The target shows for only {shown}, but {who} needs {delay}\u00a0IP.",
                shown=shown,
                who=attempt.who,
                delay=delay,
            ),
        )
    size = rules.integer("gk_im_fenster", delay, window)
    attempt.values |= {"window": window, "window_meters": meters, "size": size}
    attempt.note(pgettext("scene", "window {shown}", shown=shown))
    if size:
        attempt.notes.append(f"GK\u00a0{as_modifier(size)}")


def _length(attempt: Attempt, trigger: Entry, cause: Deed | None, meters: int) -> Fraction:
    """From the gait, or else from the pace of the move that is the trigger."""
    if "gait" not in trigger and cause and cause.path.meters:
        return attempt.rules.number("fenster_im_kampf", meters, cause.path.meters, cause.end - cause.start)
    gait = trigger["gait"]
    if attempt.rules.has("gangart"):
        attempt.rules.scope.row("gangart", gait.text(), at=gait.location)  # so that a slip is shown in the scene
    return attempt.rules.number("fenster", meters, gait.text())
