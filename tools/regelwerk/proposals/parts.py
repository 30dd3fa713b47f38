"""Recognising a patch's text on its page, once it is applied or adopted, and perhaps edited since."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from regelwerk.book.page import Page
from regelwerk.document import tree
from regelwerk.document.differences import longest_run, matches, overlap
from regelwerk.document.source import Source
from regelwerk.document.walk import plain_text
from regelwerk.proposals.model import Patch

Words = tuple[str, ...]
"""The kind of a block, and then its words."""

_STILL_THE_SAME = 0.6
"""The share of words that an edited block must have kept."""


@lru_cache(maxsize=4096)
def body_blocks(body: Source) -> tuple[tree.Block, ...]:
    from regelwerk.markdown.reader import read_markdown

    return read_markdown(body, front_matter=False).document.children


@lru_cache(maxsize=4096)
def body_words(body: Source) -> tuple[Words, ...]:
    return tuple(map(words_of, body_blocks(body)))


def starts_with_heading(patch: Patch) -> bool:
    return any(isinstance(block, tree.Heading) for block in body_blocks(patch.body)[:1])


def page_words(page: Page) -> tuple[Words, ...]:
    return tuple(map(words_of, page.document.children))


def words_of(node: tree.Node) -> Words:
    text = node.text if isinstance(node, tree.Executable | tree.RawBlock) else plain_text([node])
    return (type(node).__name__, *re.findall(r"\w+", text))


def resembles(one: Words, other: Words) -> bool:
    return _likeness(one, other) >= _STILL_THE_SAME


def find_part(page: Page, patch: Patch) -> tuple[tree.Block, ...]:
    """The run of the page's blocks that is the patch's text, or nothing if less than half of its blocks are left."""
    wanted, present = body_words(patch.body), page.derived(page_words)
    if not (pairs := longest_run(wanted, present)):
        scored = [(_likeness(one, other), a, b) for a, one in enumerate(wanted) for b, other in enumerate(present)]
        pairs = [(a, b) for score, a, b in sorted(scored)[-1:] if score >= _STILL_THE_SAME]
    if pairs:
        pairs = [*reversed(_follow(wanted, present, pairs[0], -1)), *pairs, *_follow(wanted, present, pairs[-1], 1)]
    if not pairs or 2 * len(pairs) < len(wanted):
        return ()
    return page.document.children[pairs[0][1] : pairs[-1][1] + 1]


def _follow(
    wanted: Sequence[Words], present: Sequence[Words], start: tuple[int, int], step: int
) -> list[tuple[int, int]]:
    """Pair further blocks in one direction, passing over the few that were added or removed in between."""
    pairs = [start]
    for a in range(start[0] + step, len(wanted) if step > 0 else -1, step):
        nearby = [b for b in range(pairs[-1][1] + step, pairs[-1][1] + 9 * step, step) if 0 <= b < len(present)]
        best = max(nearby, key=lambda b: _likeness(wanted[a], present[b]), default=None)
        if best is not None and _likeness(wanted[a], present[best]) >= _STILL_THE_SAME:
            pairs.append((a, best))
    return pairs[1:]


def _likeness(one: Words, other: Words) -> float:
    """Between 0 and 1. Whatever is far from the same gives 0."""
    old, new = one[1:], other[1:]
    if one != other and (one[0] != other[0] or overlap(Counter(old), Counter(new)) < _STILL_THE_SAME):
        return 0
    return 2 * len(matches(old, new)) / len(old + new) if old else 1
