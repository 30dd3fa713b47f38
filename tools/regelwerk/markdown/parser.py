"""markdown-it, set up for the dialect of a book."""

from __future__ import annotations

from functools import cache

from markdown_it import MarkdownIt, rules_inline
from mdit_py_plugins.footnote.index import footnote_def

from regelwerk.markdown import inline_rules
from regelwerk.markdown.admonitions import admonition
from regelwerk.markdown.raw_blocks import html_block
from regelwerk.markdown.tables import table

MAX_DEPTH = 40
"""Lists, quotes, admonitions and styles inside each other. A list and its item count as two."""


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
    # markdown-it drops what lies deeper than maxNesting without a word, so the reader refuses just before that.
    options = {"maxNesting": MAX_DEPTH + 3, "store_labels": True, "inline_definitions": True}
    md = _Parser("commonmark", options).enable(["strikethrough", "table"])
    md.block.ruler.at("table", table, {"alt": ["paragraph", "reference"]})
    md.block.ruler.at("html_block", html_block, {"alt": ["paragraph", "reference", "blockquote"]})
    md.block.ruler.before("fence", "admonition", admonition, {"alt": ["paragraph", "reference", "blockquote", "list"]})
    md.block.ruler.before("reference", "footnote_def", footnote_def, {"alt": ["paragraph", "reference"]})
    md.inline.ruler.before("link", "claim", inline_rules.claim)
    md.inline.ruler.before("link", "footnote_reference", inline_rules.footnote_reference)
    md.inline.ruler.at("link", inline_rules.positioned(inline_rules.before_last_label(rules_inline.link), "["))
    md.inline.ruler.at("image", inline_rules.positioned(inline_rules.before_last_label(rules_inline.image), "!"))
    md.inline.ruler.at("autolink", inline_rules.positioned(rules_inline.autolink, "<"))
    md.inline.ruler.at("html_inline", inline_rules.positioned(rules_inline.html_inline, "<"))
    md.inline.ruler.push("anchor", inline_rules.anchor)
    md.inline.ruler.push("raw_format", inline_rules.raw_format)
    md.inline.ruler.push("attributes", inline_rules.attributes)
    md.inline.ruler.push("near_miss", inline_rules.near_miss)
    return md
