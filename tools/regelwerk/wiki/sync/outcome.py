"""What a push or pull has done, and what it has left."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from regelwerk.document.diagnostics import BookError, Diagnostic
from regelwerk.messages import N_
from regelwerk.wiki.transport.connection import WikiDown

Action = Enum("Action", ["CREATED", "UPDATED", "MOVED", "DELETED", "CONFLICT", "HELD_BACK", "WAITING"])
"""`HELD_BACK` is for what an error touches, and `WAITING` for what another command has to do."""
DELETED_THERE = N_("deleted in the wiki: `wiki pull --prune` follows, `wiki push --restore` undoes it")


class Step(NamedTuple):
    action: Action
    name: str
    """Of what is changed: a wiki id in a push, a path in a pull."""
    remark: str = ""


@dataclass
class Outcome:
    steps: list[Step] = field(default_factory=list)
    diagnostics: list[Diagnostic] = field(default_factory=list)

    @contextmanager
    def carrying_on(self) -> Iterator[None]:
        """What is wrong with one page or file does not stop the others."""
        try:
            yield
        except WikiDown:
            raise
        except BookError as problem:
            self.diagnostics += problem.diagnostics


def action_for(before: str | None, after: str | None) -> Action:
    return Action.CREATED if before is None else Action.DELETED if after is None else Action.UPDATED
