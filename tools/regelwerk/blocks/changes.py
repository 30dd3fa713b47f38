"""The ways in which a block differs between two books."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from regelwerk.blocks.outcomes import Outcome, Wording
from regelwerk.document.source import Location

Cells = dict[tuple[str, str], str]
"""A table's texts by row and column."""


@dataclass(frozen=True, slots=True)
class ValueChange:
    kind: str
    page: str
    location: Location
    """Where it stands before; where that text is replaced and the new one fails, in the patch."""
    subject: str
    old: str
    new: str
    fails: bool
    """The text does not say the new value, so the proposal needs a patch that mends it."""
    wording: Wording | None = field(repr=False)
    """None for one that only repeats another change."""
    spelt: tuple[str, str] = field(repr=False)
    """Old and new, as readers see them."""


@dataclass(frozen=True, slots=True)
class OddsShift:
    page: str
    location: Location
    title: str
    series: str
    case: str
    old: str
    new: str


@dataclass(frozen=True, slots=True)
class MeasureShift:
    page: str
    location: Location
    title: str
    measure: str
    case: str
    old: str
    new: str
    difference: str
    interval: str
    """Of the difference, at 95%."""
    in_points: bool
    """Whether these two are percentage points."""
    is_clear: bool
    """Whether the difference is more than chance."""
    is_identical: bool = field(repr=False)
    """Whether the runs gave the very same values."""


@dataclass(frozen=True, slots=True)
class CellChange:
    page: str
    table: str
    """The name of a rule table or card; for an ordinary table, the title of its section."""
    row: str
    column: str
    old: str | None
    new: str | None


Change = ValueChange | OddsShift | MeasureShift | CellChange


def value_changes(page: str, old: Outcome, new: Outcome) -> Iterator[ValueChange]:
    """For an outcome that is one value."""
    if old.value != new.value and not new.errors:
        place = old.location if new.passed else new.comparisons[0].location
        wording, spelt = new.wording or Wording(), (old.spelt, new.spelt)
        yield ValueChange(new.kind, page, place, new.subject, old.value, new.value, not new.passed, wording, spelt)


def by_row_and_column(columns: Sequence[str], rows: Sequence[tuple[str, Sequence[str]]]) -> Cells:
    cells: Cells = {}
    labels = _told_apart([label for label, _ in rows])
    names = _told_apart([*columns, *[""] * (max((len(texts) for _, texts in rows), default=0) - len(columns))])
    for label, (_, texts) in zip(labels, rows, strict=True):
        cells.update(((label, column), text) for column, text in zip(names, texts, strict=False))
    return cells


def _told_apart(labels: Sequence[str]) -> list[str]:
    seen: Counter[str] = Counter()
    names = []
    for label in labels:
        seen[label] += 1
        names.append(label if seen[label] == 1 else f"{label} ({seen[label]})".strip())
    return names


def cell_changes(page: str, table: str, old: Cells, new: Cells) -> Iterator[CellChange]:
    for row, column in new | old:
        if (old.get((row, column)) or "") != (new.get((row, column)) or ""):
            yield CellChange(page, table, row, column, old.get((row, column)), new.get((row, column)))
