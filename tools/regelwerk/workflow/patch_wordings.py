"""The patches that might say one edit, the most readable first. Whether they do is found out by applying them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from regelwerk.document import tree
from regelwerk.document.differences import differences
from regelwerk.document.source import Span
from regelwerk.proposals.patch_writer import (
    Keys,
    WrittenPatch,
    block_keys,
    headings_above,
    is_whole_page,
    keys_around,
    names_of,
    section_end,
    section_keys,
)

_FEW_WORDS = 5
_FEW_PLACES = 3
_CONTEXTS = (1, 2, 4, 8, 16, 64, 256)
"""How many words on each side are tried, until the old text stands there only once."""

Wording = list[WrittenPatch]


@dataclass(frozen=True, slots=True)
class BlockEdit:
    blocks: Sequence[tree.Block]
    """All that stand on the page."""
    old: range
    """Those among them that go."""
    new: Sequence[tree.Block]
    old_text: str
    new_text: str


def wordings(edit: BlockEdit) -> Iterator[Wording]:
    if len(edit.old) == len(edit.new) == 1 and type(edit.blocks[edit.old.start]) is type(edit.new[0]):
        yield from _inside_block(edit)
    levels = [block.level for block in edit.new if isinstance(block, tree.Heading)]
    for keys in _replacing(edit) if edit.old else _inserting(edit, levels):
        yield [patch := WrittenPatch(keys, edit.new_text)]
        if levels:
            yield [patch.with_keys(level=str(min(levels)))]


def substitutions(text: str, goal: str, places: Sequence[tuple[Keys, Span]]) -> Iterator[WrittenPatch]:
    """What turns the text into the goal, with more and more words around it. Each place comes with its extent."""
    start = _common_length(text, goal)
    same = _common_length(text[start:][::-1], goal[start:][::-1])
    for keys, within in places:
        # Text that is only added or only removed could as well stand a little earlier.
        slide = max(0, len(text) - same - within.end)
        first, kept = start - slide, same + slide
        if first < within.start or text[len(text) - kept :] != goal[len(goal) - kept :]:
            continue
        before = [word.start() for word in re.finditer(r"\S+", text[:first]) if word.start() >= within.start]
        after = [word.end() for word in re.compile(r"\S+").finditer(text, len(text) - kept, within.end)]
        for count in _CONTEXTS:
            left = before[-count - 1 :][0] if before else first
            right = after[:count][-1] if after else len(text) - kept
            if text[left:right].strip():
                yield _substitute(keys, text[left:right], goal[left : len(goal) - len(text) + right])


def _common_length(one: str, other: str) -> int:
    return next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))


def _substitute(keys: Keys, old: str, new: str) -> WrittenPatch:
    return WrittenPatch({**keys, "do": "substitute", "old": old, "new": new})


def _inside_block(edit: BlockEdit) -> Iterator[Wording]:
    index, old, new = edit.old.start, edit.old_text, edit.new_text
    block = edit.blocks[index]
    if isinstance(block, tree.Heading):
        yield [_substitute(keys_around(edit.blocks, index), old, new)]
        return
    keys = block_keys(edit.blocks, index)
    if not isinstance(block, tree.Paragraph):
        yield from _by_lines(block, keys or keys_around(edit.blocks, index), old.split("\n"), new.split("\n"))
    elif keys and new.startswith(old + " "):
        yield [WrittenPatch({**keys, "do": "end"}, new[len(old) + 1 :])]
    elif keys and (changes := differences(old.split(), new.split())):
        was, now = (range(changes[0][side].start, changes[-1][side].stop) for side in (0, 1))
        if max(len(was), len(now)) <= min(_FEW_WORDS, len(old.split()) // 2):
            yield from ([one] for one in islice(substitutions(old, new, [(keys, Span(0, len(old)))]), 3))


def _by_lines(block: tree.Block, keys: Keys, old: list[str], new: list[str]) -> Iterator[Wording]:
    """Rows, items or lines that are added at either end; others with the whole line, which tells which one it is."""
    changes = differences(old, new)
    if len(changes) > _FEW_PLACES or 2 * sum(len(change.old) for change in changes) > len(old):
        return
    first, last = {tree.Table: (2, 0), tree.List: (0, 0), tree.Executable: (1, 1)}.get(type(block), (-1, -1))
    plain, adding = [], []
    for was, now in changes:
        lead = int(not (was and now) and was.start > 0)
        trail = int(not (was and now) and not lead)
        before, after = (lines[at.start - lead : at.stop + trail] for lines, at in ((old, was), (new, now)))
        plain.append(_substitute(keys, "\n".join(before), "\n".join(after)))
        do = "" if was else "end" if was.start == len(old) - last else "start" if was.start == first else ""
        added = "\n".join(new[now.start : now.stop]).strip("\n")
        adding.append(WrittenPatch({**keys, "do": do}, added) if do else plain[-1])
    yield adding
    yield plain


def _inserting(edit: BlockEdit, levels: Sequence[int]) -> Iterator[Keys]:
    blocks, index = edit.blocks, edit.old.start
    ending = [at for at in headings_above(blocks, index - 1) if section_end(blocks, at) == index]
    is_section = bool(edit.new) and isinstance(edit.new[0], tree.Heading)
    for at in ending:
        level = getattr(blocks[at], "level", 0)
        if is_section and level == min(levels) and not is_whole_page(blocks, at):
            yield {**section_keys(blocks, at), "do": "after"}
        elif not levels or level < min(levels):
            yield {**keys_around(blocks, at), "do": "end"}
    is_heading = [0 <= at < len(blocks) and isinstance(blocks[at], tree.Heading) for at in (index - 1, index)]
    if is_section and is_heading[1]:
        yield {**section_keys(blocks, index), "do": "before"}
    if is_heading[0]:
        yield {**keys_around(blocks, index - 1), "do": "start"}
    for at, do in ((index - 1, "after"), (index, "before")):
        if 0 <= at < len(blocks) and (keys := block_keys(blocks, at)):
            yield {**keys, "do": do}
    if is_heading[1]:
        yield {**section_keys(blocks, index), "do": "before"}
    yield {"do": "end" if index == len(blocks) else "before"}


def _replacing(edit: BlockEdit) -> Iterator[Keys]:
    blocks, first, stop = edit.blocks, edit.old.start, edit.old.stop
    untils = [{"until": name} for name in names_of(blocks[stop : stop + 1])] if stop < len(blocks) else []
    if isinstance(blocks[first], tree.Heading):
        keys = {**section_keys(blocks, first), "do": "replace"}
        yield from [keys] if section_end(blocks, first) == stop else (keys | until for until in untils)
        return
    own = block_keys(blocks, first)
    if own and len(edit.old) <= 2:  # a rule table is two blocks
        yield {**own, "do": "replace"}
    if first and isinstance(blocks[first - 1], tree.Heading) and edit.new:
        keys = {**keys_around(blocks, first), "do": "replace"}
        yield from [keys] if section_end(blocks, first - 1) == stop else (keys | until for until in untils)
    yield from ({**own, "do": "replace", **until} for until in untils if own)
