"""On a start page, a list or table that leads to other pages is shown as tiles. It stays a list or table."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from regelwerk.book.links import ToPage, resolve
from regelwerk.document import tree
from regelwerk.site.html.blocks import Writer
from regelwerk.site.html.tags import tag

_MOST_TILES = 24
_JOINT = re.compile(r"\s*[:–—-]\s")


def tiles_of(writer: Writer, block: tree.Block) -> str:
    """Empty unless each item is a link, perhaps with `: a description`, or each row a link and a description."""
    if not isinstance(block, tree.List | tree.Table) or not 2 <= len(block.children) <= _MOST_TILES:
        return ""
    if isinstance(block, tree.Table):
        rows = [row.children for row in block.children[1:]]
        fits = all(len(row) == 2 and _is_link(writer, row[0].children) and row[1].children for row in rows)
        if (
            fits
            and all(cell.header for cell in block.children[0].children)
            and not _is_link(writer, rows[0][1].children)
        ):
            return writer.table(block, "rw-tile-rows")
        return ""
    items = [_only_paragraph(item) for item in block.children]
    if block.ordered or not all(_is_entry(writer, item) for item in items):
        return ""
    return tag("ul", (tile(writer.inlines(item[:1]), _description(writer, item[1:])) for item in items), "rw-tiles")


def tile(title: str, description: str = "") -> str:
    return tag("li", tag("span", title, "rw-tile-title") + description)


def _only_paragraph(item: tree.Item) -> tuple[tree.Inline, ...]:
    match item.children:
        case (tree.Paragraph(children),):
            return children
    return ()


def _is_entry(writer: Writer, nodes: Sequence[tree.Inline]) -> bool:
    return _is_link(writer, nodes[:1]) and (len(nodes) == 1 or bool(_joint(nodes[1])))


def _is_link(writer: Writer, nodes: Sequence[tree.Inline]) -> bool:
    match nodes:
        case (tree.Link(target),) | (tree.Styled("strong", (tree.Link(target),)),):
            return not target.startswith("#") and isinstance(resolve(writer.book, writer.page, target), ToPage)
    return False


def _joint(node: tree.Inline) -> str:
    return found[0] if isinstance(node, tree.Text) and (found := _JOINT.match(node.text)) else ""


def _description(writer: Writer, nodes: Sequence[tree.Inline]) -> str:
    if not nodes or not isinstance(first := nodes[0], tree.Text):
        return ""
    rest = replace(first, text=first.text.removeprefix(_joint(first)))
    return tag("span", _joint(first), "rw-tile-joint") + writer.inlines((rest, *nodes[1:]))
