"""Where a block of HTML ends. CommonMark waits for an empty line; MkDocs and Jekyll stop where its element does."""

from __future__ import annotations

import re

from markdown_it import rules_block
from markdown_it.rules_block import StateBlock

_FIRST_TAG = re.compile(r"</?(?:(div|[uod]l|p|h[1-6]|blockquote|details|figure)|t(?:able|head|body|[rdh]))[\s>]", re.I)


def html_block(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    tag = None if silent else _FIRST_TAG.match(state.src, state.bMarks[first] + state.tShift[first])
    if tag:
        end = _end_of_element(state, (tag[1] or "table").lower(), first, end)
    return rules_block.html_block(state, first, end, silent)


def _end_of_element(state: StateBlock, name: str, first: int, end: int) -> int:
    depth = 0
    for line in range(first, end):
        if state.isEmpty(line) or state.sCount[line] < state.blkIndent:
            break
        text = state.src[state.bMarks[line] : state.eMarks[line]].lower().rstrip()
        depth += sum(-1 if closes else 1 for closes in re.findall(rf"<(/?){name}\b", text))
        if depth <= 0 and text.endswith(f"</{name}>"):
            return line + 1
    return end
