"""The block rule for `!!! note "Title"`, its folding forms, and Material's `=== "Tab"`.

As in MkDocs, the body is whatever is indented by four below it, however many blank lines that holds.
"""

from __future__ import annotations

import re

from markdown_it.rules_block import StateBlock

_BOX = re.compile(r'(?P<marker>!!!|\?\?\?\+?) ?(?P<kind>[\w-]+(?: +[\w-]+)*)(?: +["„“](?P<title>.*)["“”])? *')
_TAB = re.compile(r'(?P<marker>===[+!]?) +(?P<kind>)"(?P<title>.*)" *')
_INDENT = 4


def admonition(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    start = state.bMarks[first] + state.tShift[first]
    if not state.src.startswith(("!!!", "???", "==="), start) or state.is_code_block(first):
        return False
    head = _BOX.fullmatch(state.src, start, state.eMarks[first]) or _TAB.fullmatch(
        state.src, start, state.eMarks[first]
    )
    if head is None or silent:
        return head is not None

    indent, last = state.sCount[first] + _INDENT, first + 1
    while last < end and (state.isEmpty(last) or state.sCount[last] >= indent):
        last += 1
    token = state.push("admonition_open", "div", 1)
    token.map, token.markup, token.info = [first, last], head["marker"], head["kind"].lower() or "tab"
    token.meta = {"title": head["title"], "title_offset": head.start("title")}

    outer = state.blkIndent, state.lineMax, state.parentType
    state.blkIndent, state.lineMax, state.parentType = indent, last, "admonition"
    state.md.block.tokenize(state, first + 1, last)
    state.blkIndent, state.lineMax, state.parentType = outer
    state.push("admonition_close", "div", -1)
    state.line = last
    return True
