"""An action's card."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from regelwerk.document.data import Data
from regelwerk.document.diagnostics import Diagnostic
from regelwerk.document.source import Location
from regelwerk.expression.syntax import Formula

LABELS = {
    "Art": "Kind",
    "VZ": "Delay",
    "Probe": "Check",
    "Voraussetzungen": "Requirements",
    "Möglichkeiten": "Options",
    "Nachteile & Mali": "Penalties",
    "Vorteile & Boni": "Bonuses",
    "Erfolg & Glück": "Success",
    "Misserfolg & Pech": "Failure",
}
"""The rows of a card in their order, in German and in English."""


@dataclass(frozen=True, slots=True)
class ActionRow:
    key: str
    """The German label, whatever the book's language."""
    label: str
    cells: tuple[Data, ...]
    """Inline Markdown. There is always at least one cell, which may be empty."""


@dataclass(frozen=True, slots=True)
class Action:
    name: str
    title: str
    kind: Literal["action", "reaction"]
    vz: int | None
    """None where the card leaves it open. A scope fills in one that is given by a claim."""
    rows: tuple[ActionRow, ...]
    location: Location
    vz_formula: Formula | None = None
    doubts: tuple[Diagnostic, ...] = ()
