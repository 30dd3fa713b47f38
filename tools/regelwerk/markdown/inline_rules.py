"""Inline syntax beyond CommonMark. Each token notes its range of the inline text in `meta`."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence

from markdown_it.rules_inline import StateInline

from regelwerk.markdown.extensions import IMAGE_ATTRIBUTES

Rule = Callable[[StateInline, bool], bool]

_FORMULA = re.compile(r'\{=\s*((?:[^{}"]|"[^"\n]*"|\{[^{}]*\})*+)\}')
_CLAIM_OPENING = re.compile(r"\]\s?\{\s?=")
_FOOTNOTE = re.compile(r"\[\^([^\[\]\s]+)\]")
_ANCHOR = re.compile(r"\{:? *#([^\s{}#]+) *\}")
_RAW_FORMAT = re.compile(r"\{=(dokuwiki|html)\}")
_TARGET_WITH_BLANKS = re.compile(r"\]\(([^()\[\]\n]{1,300})\)")


def by_first_character(rules: Mapping[str, Sequence[Rule]]) -> Rule:
    """One rule for all, so that a character meets only the rules that can start with it. All else is text."""
    text = re.compile(f"[^{re.escape(''.join(rules))}]+")

    def choosing(state: StateInline, silent: bool) -> bool:
        if (words := text.match(state.src, state.pos, state.posMax)) is None:
            return any(rule(state, silent) for rule in rules[state.src[state.pos]])
        if not silent:
            state.append_pending(words[0])
        state.pos = words.end()
        return True

    return choosing


def positioned(rule: Rule) -> Rule:
    """Make one of markdown-it's own rules note where its token stands."""

    def noting(state: StateInline, silent: bool) -> bool:
        start = state.pos
        index = len(state.tokens) + bool(state.pending)
        found = rule(state, silent)
        if found and not silent:
            state.tokens[index].meta["range"] = (start, state.pos)
        return found

    return noting


def before_last_label(rule: Rule) -> Rule:
    """Spare a rule the search for the end of a label where no link can end any more."""
    return lambda state, silent: state.pos < state.env["last_label_end"] and rule(state, silent)


def claim(state: StateInline, silent: bool) -> bool:
    """`[text]{= formula}`. While a link's label is measured it counts as plain brackets, so a link may hold one."""
    start, maximum = state.pos, state.posMax
    if silent or not state.env["has_claims"]:
        return False
    text_end = state.md.helpers.parseLinkLabel(state, start)
    formula = _FORMULA.match(state.src, text_end + 1, maximum) if text_end >= 0 else None
    if formula is None:
        return False
    state.push("claim_open", "span", 1).meta = {
        "range": (start, formula.end()),
        "text": (start + 1, text_end),
        "formula": (formula.start(1), formula.start(1) + len(formula[1].rstrip())),
    }
    state.pos, state.posMax = start + 1, text_end
    state.md.inline.tokenize(state)
    state.push("claim_close", "span", -1)
    state.pos, state.posMax = formula.end(), maximum
    return True


def footnote_reference(state: StateInline, silent: bool) -> bool:
    return not silent and _take(state, _FOOTNOTE, "footnote_reference", silent)


def anchor(state: StateInline, silent: bool) -> bool:
    return _take(state, _ANCHOR, "anchor", silent)


def raw_format(state: StateInline, silent: bool) -> bool:
    """`{=dokuwiki}` straight after a code span."""
    follows_code = not silent and not state.pending and state.tokens and state.tokens[-1].type == "code_inline"
    return bool(follows_code) and _take(state, _RAW_FORMAT, "raw_format", silent)


def attributes(state: StateInline, silent: bool) -> bool:
    """`{width=200}` straight after an image or link."""
    last = state.tokens[-1] if state.tokens and not silent and not state.pending else None
    return (
        last is not None
        and last.type in ("image", "link_close")
        and _take(state, IMAGE_ATTRIBUTES, "attributes", silent)
    )


def near_miss(state: StateInline, silent: bool) -> bool:
    """Note a `]` that was meant to end a link or claim and ends neither. It stays text."""
    if silent:
        return False
    if opening := _CLAIM_OPENING.match(state.src, state.pos):
        state.env["near_misses"].append(("claim", *opening.span()))
    elif (target := _TARGET_WITH_BLANKS.match(state.src, state.pos)) and re.search(r"/\w|\w\.\w{2,4}\b", target[1]):
        state.env["near_misses"].append(("link", *target.span(1)))
    return False


def _take(state: StateInline, pattern: re.Pattern[str], kind: str, silent: bool) -> bool:
    match = pattern.match(state.src, state.pos, state.posMax)
    if match is None:
        return False
    if not silent:
        token = state.push(kind, "", 0)
        token.content, token.meta = match[1], {"range": match.span()}
    state.pos = match.end()
    return True
