"""Where the `[` of a link, image or claim closes. markdown-it would search inner brackets again each time."""

from __future__ import annotations

from markdown_it.rules_inline import StateInline

_UNCLOSED = -1


def label_end(state: StateInline, start: int, without_links: bool = False) -> int:
    end, holds_link = _label(state, start)
    return _UNCLOSED if end >= state.posMax or (without_links and holds_link) else end


def _label(state: StateInline, start: int) -> tuple[int, bool]:
    known: dict[int, tuple[int, bool]] = vars(state).setdefault("labels", {})
    if start not in known:
        before, state.pos = state.pos, start + 1
        known[start] = _search(state)
        state.pos = before
    return known[start]


def _search(state: StateInline) -> tuple[int, bool]:
    holds_link = False
    while (here := state.pos) < state.posMax:
        if state.src[here] == "]":
            return here, holds_link
        state.md.inline.skipToken(state)
        if state.src[here] == "[" and state.pos > here + 1:
            holds_link = True
        elif state.src[here] == "[":
            state.level += 1  # at `maxNesting`, skipToken ends the search
            end, inner_link = _label(state, here)
            state.level -= 1
            if end == _UNCLOSED:
                break
            state.pos, holds_link = end + 1, holds_link or inner_link
    return _UNCLOSED, holds_link
