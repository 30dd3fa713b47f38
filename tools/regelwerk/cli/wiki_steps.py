"""What a push or pull has done, in the terminal's words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import click

from regelwerk.cli.terminal import echo, printable
from regelwerk.messages import N_, _, ngettext
from regelwerk.wiki.sync.outcome import Action, Outcome, Step

_LISTED_WAITING = 20
_ACTIONS = {
    Action.CREATED: (N_("created"), "green"),
    Action.UPDATED: (N_("updated"), "green"),
    Action.MOVED: (N_("moved"), "green"),
    Action.DELETED: (N_("deleted"), "yellow"),
    Action.CONFLICT: (N_("conflict"), "red"),
    Action.HELD_BACK: (N_("waiting"), "red"),
    Action.WAITING: (N_("waiting"), "cyan"),
}


def counted(outcome: Outcome) -> str:
    counts = Counter(step.action for step in outcome.steps)
    wordings = {
        Action.CREATED: _("{count:,} created", count=counts[Action.CREATED]),
        Action.UPDATED: _("{count:,} updated", count=counts[Action.UPDATED]),
        Action.MOVED: _("{count:,} moved", count=counts[Action.MOVED]),
        Action.DELETED: _("{count:,} deleted", count=counts[Action.DELETED]),
        Action.CONFLICT: ngettext("{count:,} conflict", "{count:,} conflicts", counts[Action.CONFLICT]),
        Action.HELD_BACK: _("{count:,} held back", count=counts[Action.HELD_BACK]),
    }
    return ", ".join(text for action, text in wordings.items() if counts[action]) or _("nothing")


def show_steps(steps: Sequence[Step]) -> None:
    waiting = [step for step in steps if step.action is Action.WAITING]
    done = [step for step in steps if step.action is not Action.WAITING]
    width = 1 + max(len(_(word)) for word, _colour in _ACTIONS.values())
    for step in (*done, *waiting[:_LISTED_WAITING]):
        word, colour = _ACTIONS[step.action]
        echo(
            click.style(_(word).ljust(width), fg=colour) + printable(step.name + (step.remark and f"  ({step.remark})"))
        )
    if len(waiting) > _LISTED_WAITING:
        echo(" " * width + _("and {count:,} more: `wiki diff` lists them", count=len(waiting) - _LISTED_WAITING))
    if steps:
        echo()


def error_count(errors: int) -> str:
    """Nothing for none."""
    return click.style(ngettext("{count:,} error.", "{count:,} errors.", errors), fg="red", bold=True) if errors else ""
