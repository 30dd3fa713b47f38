"""A changed text with its old words struck out, and its new ones in bold."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import takewhile

from regelwerk.document import nodes, tree
from regelwerk.document.differences import Change, differences

Inlines = tuple[tree.Inline, ...]

_OPENING, _CLOSING = '(„“"[', '.,;:!?)“”"]'
_CONTEXT = 14
"""How many words are quoted on either side of a change."""
_MOST_CHANGES = 4


def struck(text: str) -> Inlines:
    return (tree.Styled("strike", nodes.inlines(text)),) if text else ()


def bold(text: str) -> Inlines:
    return (nodes.strong(text),) if text else ()


def replaced(old: str, new: str) -> Inlines:
    return (*struck(old), *nodes.inlines(" " * bool(old and new)), *bold(new))


def is_reworded(old: str, new: str) -> bool:
    """Too much for marks in one line to be readable."""
    was, now = old.split(), new.split()
    changes = [one for one in _changes(was, now) if not _is_of_numbers(was, now, one)]
    kept = len(now) - sum(len(one.new) for one in changes)
    return len(changes) > _MOST_CHANGES or (len(changes) > 1 and 2 * kept < max(len(was), len(now)))


def marked(old: str, new: str, veil: Callable[[str], str]) -> Inlines:
    """By whole words, so a number keeps its sign and its dice. `veil` sees all that is quoted of the old text."""
    was, now, at = old.split(), new.split(), 0
    parts: list[Inlines] = []
    for change in _changes(was, now):
        parts.append(_shortened(now[at : change.new.start], keeps_start=bool(parts), keeps_end=True))
        gone, come = (" ".join(words[i] for i in span) for words, span in zip((was, now), change, strict=True))
        opening, closing = _shared(gone, come, _OPENING), _shared(gone[::-1], come[::-1], _CLOSING)[::-1]
        gone, come = (one.removeprefix(opening).removesuffix(closing) for one in (gone, come))
        parts.append((*nodes.inlines(opening), *replaced(veil(gone), come), *nodes.inlines(closing)))
        at = change.new.stop
    parts.append(_shortened(now[at:], keeps_start=True, keeps_end=False))
    return tuple(node for part in parts if part for node in (tree.Text(" "), *part))[1:]


def _shared(one: str, other: str, signs: str) -> str:
    """Those that both start with."""
    pairs = takewhile(lambda pair: pair[0] == pair[1] and pair[0] in signs, zip(one, other, strict=False))
    return "".join(sign for sign, __ in pairs)


def _changes(was: list[str], now: list[str]) -> list[Change]:
    """Two changes of words with one word between them read better as one. Numbers keep to themselves."""
    joined: list[Change] = []
    for change in differences(was, now):
        last = joined[-1] if joined else None
        if (
            last
            and change.new.start - last.new.stop == 1
            and not any(_is_of_numbers(was, now, one) for one in (last, change))
        ):
            joined[-1] = Change(range(last.old.start, change.old.stop), range(last.new.start, change.new.stop))
        else:
            joined.append(change)
    return joined


def _is_of_numbers(was: list[str], now: list[str], change: Change) -> bool:
    words = [*(was[at] for at in change.old), *(now[at] for at in change.new)]
    return bool(change.old and change.new) and all(re.search(r"\d", word) for word in words)


def _shortened(words: list[str], *, keeps_start: bool, keeps_end: bool) -> Inlines:
    if len(words) > _CONTEXT * (1 + keeps_start + keeps_end):
        words = [*words[: _CONTEXT * keeps_start], "…", *(words[-_CONTEXT:] if keeps_end else ())]
    return nodes.inlines(" ".join(words))
