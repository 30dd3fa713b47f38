"""markdown-it, set up for the Markdown of a book."""

from __future__ import annotations

from functools import cache
from types import SimpleNamespace
from typing import Any, cast

from markdown_it import MarkdownIt, helpers, rules_inline
from mdit_py_plugins.footnote.index import footnote_def

from regelwerk.markdown import inline_rules
from regelwerk.markdown.admonitions import admonition
from regelwerk.markdown.inline_rules import before_last_label, positioned
from regelwerk.markdown.labels import label_end
from regelwerk.markdown.raw_blocks import html_block
from regelwerk.markdown.tables import table

MAX_DEPTH = 40
"""Lists, quotes, admonitions and styles inside each other. A list and its item count as two."""

_INLINE_RULES: dict[str, tuple[inline_rules.Rule, ...]] = {
    "\n": (rules_inline.newline,),
    "\\": (rules_inline.escape,),
    "`": (rules_inline.backtick,),
    "~": (rules_inline.strikethrough.tokenize,),
    "*": (rules_inline.emphasis.tokenize,),
    "_": (rules_inline.emphasis.tokenize,),
    "[": (inline_rules.claim, inline_rules.footnote_reference, before_last_label(positioned(rules_inline.link))),
    "]": (inline_rules.near_miss,),
    "!": (before_last_label(positioned(rules_inline.image)),),
    "<": (positioned(rules_inline.autolink), positioned(rules_inline.html_inline)),
    "&": (rules_inline.entity,),
    "{": (inline_rules.anchor, inline_rules.raw_format, inline_rules.attributes),
}


class _Parser(MarkdownIt):
    """Keeps link targets as typed: the checks judge them, and the outputs encode them."""

    def normalizeLink(self, url: str) -> str:
        return url

    def normalizeLinkText(self, link: str) -> str:
        return link

    def validateLink(self, url: str) -> bool:
        return True


@cache
def parser() -> MarkdownIt:
    return new_parser()


def new_parser() -> MarkdownIt:
    # markdown-it drops what lies deeper than maxNesting without a word, so the reader refuses just before that.
    options = {"maxNesting": MAX_DEPTH + 3, "store_labels": True, "inline_definitions": True}
    md = _Parser("commonmark", options).enable(["strikethrough", "table"])
    md.block.ruler.at("table", table, {"alt": ["paragraph", "reference"]})
    md.block.ruler.at("html_block", html_block, {"alt": ["paragraph", "reference", "blockquote"]})
    md.block.ruler.before("fence", "admonition", admonition, {"alt": ["paragraph", "reference", "blockquote", "list"]})
    md.block.ruler.before("reference", "footnote_def", footnote_def, {"alt": ["paragraph", "reference"]})
    md.inline.ruler.push("by_first_character", inline_rules.by_first_character(_INLINE_RULES))
    md.inline.ruler.enableOnly("by_first_character")
    md.helpers = cast(Any, SimpleNamespace(**vars(helpers) | {"parseLinkLabel": label_end}))
    return md
