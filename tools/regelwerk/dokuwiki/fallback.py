"""What readers see of raw DokuWiki markup outside the wiki."""

from __future__ import annotations

import re

from regelwerk.document import tree
from regelwerk.document.ids import DEFAULT_NAMING
from regelwerk.dokuwiki.plugins import VERBATIM_IN_LINE
from regelwerk.dokuwiki.table_writer import BULLET
from regelwerk.dokuwiki.targets import default_label
from regelwerk.dokuwiki.typography import SIGNS, SMILEYS


def shown_inlines(raw: tree.Raw) -> tuple[tree.Inline, ...]:
    """Tags, macros and the calls of plugins show nothing, and neither does text that the wiki hides."""
    text = raw.text
    if sign := SMILEYS.get(text) or SIGNS.get(text):
        return (tree.Text(sign),)
    if text.startswith("\n"):
        return _line_start(text)
    if text.startswith("$$"):
        return (tree.Code(text.strip("$")),)
    if text.startswith("[[") and text.endswith("]]"):
        target, _, label = text[2:-2].partition("|")
        is_words = label.strip() and not label.startswith("{{")
        return (tree.Text(label if is_words else default_label(target.strip(), "", DEFAULT_NAMING)),)
    if text.startswith(("<code", "<file", "<html>", "<php>")) or re.fullmatch(VERBATIM_IN_LINE, text):
        return (tree.Code(text.partition(">")[2].rpartition("<")[0]),)
    return (tree.Text(text.partition(">")[2]),) if text.startswith("<") and text.endswith(">>") else ()


def _line_start(markup: str) -> tuple[tree.Inline, ...]:
    """In a cell of several lines: an item, a new paragraph, or just the next line."""
    last_line = markup.rpartition("\n")[2].replace("\t", "  ").rstrip(" ")
    if last_line.endswith(("*", "-")):
        return tree.LineBreak(), tree.Text("\u2003" * (last_line.count("  ") - 1) + BULLET)
    return (tree.LineBreak(),) if markup.count("\n") > 1 else (tree.SoftBreak(),)


def shown_blocks(raw: tree.RawBlock) -> tuple[tree.Block, ...]:
    """A block is shown as its markup, so that no word of it is missing."""
    return (tree.CodeBlock(raw.text, span=raw.span),) if any(map(str.isalnum, raw.text)) else ()
