"""A held shot at a target that shows itself only briefly."""

from __future__ import annotations

from fractions import Fraction

from regelwerk.expression.spelling.notation import format_value
from regelwerk.resolvers.base import Entry, RuleBroken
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
        raise RuleBroken(
            "passt_ins_fenster",
            f"Das Ziel ist nur {shown} zu sehen, {attempt.who} braucht aber {delay}\u00a0IP.",
            f"The target shows for only {shown}, but {attempt.who} needs {delay}\u00a0IP.",
        )
    size = rules.integer("gk_im_fenster", delay, window)
    attempt.values |= {"window": window, "window_meters": meters, "size": size}
    attempt.note(f"Fenster {shown}", f"window {shown}")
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
