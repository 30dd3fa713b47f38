"""An action's card."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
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
"""The usual rows of a card in their order, in German and in English."""
Worth = Fraction | bool | str | Formula | None
"""Of a cell. Dice and claims are formulas, unless they are one of several cells."""


@dataclass(frozen=True, slots=True)
class ActionRow:
    key: str
    """Of a usual row, the German label, whatever the book's language."""
    label: str
    typed_label: Data
    cells: tuple[Data, ...]
    """Inline Markdown. There is always at least one cell, which may be empty."""
    values: tuple[Worth, ...] = ()
    """What the cells are worth, in a row of the card's own. The usual rows are text."""


@dataclass(frozen=True, slots=True)
class Action:
    name: str
    title: str
    kind: Literal["action", "reaction", ""]
    """A card with rows of its own need not say."""
    vz: int | None
    """None where the card leaves it open. A scope fills in one that is given by a claim."""
    rows: tuple[ActionRow, ...]
    location: Location
    vz_formula: Formula | None = None
    doubts: tuple[Diagnostic, ...] = ()
