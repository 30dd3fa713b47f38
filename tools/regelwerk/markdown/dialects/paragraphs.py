"""Paragraphs that kramdown and pandoc read as something else: captions, terms, and blocks of lines."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from regelwerk.document import tree
from regelwerk.document.source import Source
from regelwerk.document.walk import joined

_CAPTION = re.compile(r"(?:[Tt]able)?:[ \t]+")
_LINES = re.compile(r"(?:\|(?: [^|\n]*+)?+(?:\n[ \t>]*+|\Z))++")


def with_neighbours(blocks: Sequence[tree.Block], source: Source) -> tuple[tree.Block, ...]:
    if not (source.dialect.pandoc or source.dialect.jekyll):
        return tuple(blocks)
    around = zip([None, *blocks], blocks, [*blocks[1:], None], strict=False)
    return tuple(
        _paragraph(above, one, below, source) if isinstance(one, tree.Paragraph) else one
        for above, one, below in around
    )


def _paragraph(above: tree.Block | None, one: tree.Paragraph, below: tree.Block | None, source: Source) -> tree.Block:
    if isinstance(below, tree.Quote) and source.text.startswith(":", below.span.start):
        is_bold = all(isinstance(node, tree.Styled) for node in one.children)
        return one if is_bold else replace(one, children=(tree.Styled("strong", one.children),))
    if not source.dialect.pandoc or not one.children or not isinstance(first := one.children[0], tree.Text):
        return one
    if tree.Table in (type(above), type(below)) and (mark := _CAPTION.match(first.text)):
        words = joined([tree.Text(first.text[mark.end() :]), *one.children[1:]])
        return replace(one, children=(tree.Styled("emphasis", words),))
    if _LINES.fullmatch(source.text, *one.span):
        return replace(one, children=joined(map(_in_line_block, one.children)))
    return one


def _in_line_block(node: tree.Inline) -> tree.Inline:
    if isinstance(node, tree.Text) and node.text.startswith("|"):
        return tree.Text(node.text[2:])
    return tree.LineBreak() if isinstance(node, tree.SoftBreak) else node
