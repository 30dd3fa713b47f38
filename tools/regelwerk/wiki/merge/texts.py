"""Merging two edits of one wiki text, down to its words."""

from __future__ import annotations

from typing import NamedTuple

from regelwerk.wiki.merge.three_way import meetings, part

_SEPARATORS = ("\n\n", "\n", " ")


class MergedText(NamedTuple):
    text: str
    is_clean: bool


def merged_text(base: str, ours: str, theirs: str, *, theirs_win: bool = False) -> MergedText:
    """Where both have changed the same words, one side wins. What both add at one place is kept, ours first."""
    collisions: list[str] = []
    text = _merged([one.strip("\n") for one in (base, ours, theirs)], 0, theirs_win, collisions)
    return MergedText(text, not collisions)


def _merged(texts: list[str], level: int, theirs_win: bool, collisions: list[str]) -> str:
    separator = _SEPARATORS[level]
    base, ours, theirs = (text.split(separator) if text else [] for text in texts)
    result: list[str] = []
    done = 0
    for meeting in meetings(base, ours, theirs):
        was, mine, other = part(base, meeting.base), part(ours, meeting.ours), part(theirs, meeting.theirs)
        result += ours[done : meeting.ours.start]
        done = meeting.ours.stop
        if other in (was, mine):
            result += mine
        elif mine == was or not was:
            result += other if was else mine + other
        elif mine and other and level + 1 < len(_SEPARATORS):
            result.append(
                _merged([separator.join(one) for one in (was, mine, other)], level + 1, theirs_win, collisions)
            )
        else:
            collisions.append(separator.join(was))
            result += other if theirs_win else mine
    return separator.join([*result, *ours[done:]])
