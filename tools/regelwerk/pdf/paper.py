"""The measures of a page and of its letters, in points."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from regelwerk.book.settings import PdfSettings

_SHEETS = {"a4": (595.28, 841.89), "a5": (419.53, 595.28)}
_LAYOUTS = {  # the size of the text, then the margins inside, outside, above and below
    ("a4", 2): (10.0, 60, 50, 68, 66),
    ("a4", 1): (11.0, 84, 76, 76, 78),
    ("a5", 1): (9.6, 50, 40, 54, 52),
    ("a5", 2): (8.4, 42, 32, 50, 48),
}
_UNKNOWN_EMS = 0.62


@dataclass(frozen=True)
class Paper:
    columns: int
    size: float
    """Of the text."""
    margins: tuple[float, ...]
    width: float
    height: float
    """Both without the margins."""
    ems: Mapping[str, float]
    """The width of each character."""

    @property
    def gutter(self) -> float:
        return 1.7 * self.size

    @property
    def column(self) -> float:
        return (self.width - self.gutter * (self.columns - 1)) / self.columns

    def ems_of(self, words: str) -> float:
        return sum(self.ems.get(character, _UNKNOWN_EMS) for character in words)


def paper_for(settings: PdfSettings, ems: Mapping[str, float]) -> Paper:
    size, inside, outside, top, bottom = _LAYOUTS[settings.paper, settings.columns]
    width, height = _SHEETS[settings.paper]
    margins = (inside, outside, top, bottom)
    return Paper(settings.columns, size, margins, width - inside - outside, height - top - bottom, ems)
