"""Sections that co-authors have added to the overview, as they did when they kept that page by hand."""

from __future__ import annotations

from collections.abc import Sequence

from regelwerk.document.differences import differences
from regelwerk.wiki.merge.translation import Part, looks


def split_new_sections(
    base: Sequence[Part], theirs: Sequence[Part], deepest: int
) -> tuple[list[list[Part]], list[Part]]:
    """Each new heading down to that level with the new text below it, and the page without them."""
    sections: list[range] = []
    for old, new in differences(looks(base), looks(theirs)):
        starts = [at for at in new if 1 < _level(theirs[at]) <= deepest]
        if any(_level(base[at]) for at in old):
            starts = starts[1:]  # that one was only renamed
        for start in starts:
            ends = (at for at in range(start + 1, new.stop) if 0 < _level(theirs[at]) <= _level(theirs[start]))
            if len(section := range(start, next(ends, new.stop))) > 1 and not (sections and start in sections[-1]):
                sections.append(section)
    taken = {at for section in sections for at in section}
    return [[theirs[at] for at in one] for one in sections], [one for at, one in enumerate(theirs) if at not in taken]


def _level(part: Part) -> int:
    """0 for anything but a heading."""
    text = part.text.strip()
    marks = len(text) - len(text.lstrip("="))
    return max(1, 7 - marks) if marks > 1 and text.endswith("==") else 0
