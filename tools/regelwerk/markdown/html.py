"""Raw HTML in Markdown, lifted into ordinary nodes.

The reader lifts what the tree can hold without loss, so that it is checked like Markdown. An output that has no HTML
lifts the rest as well.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, TypeVar

from regelwerk.document import tree
from regelwerk.document.diagnostics import Diagnostic, warning
from regelwerk.document.source import Source, Span
from regelwerk.document.walk import joined, walk
from regelwerk.markdown.html_elements import MAX_DEPTH, Characters, Elements, elements_in
from regelwerk.markdown.html_nodes import STYLES, Conversion
from regelwerk.messages import _

N = TypeVar("N", bound=tree.Node)
_INLINE_TAG = re.compile(rf"<(/?)({'|'.join([*STYLES, 'a', 'br', 'img'])})(?=[\s/>])[^\0]*>", re.IGNORECASE)
_TABLE_TAG = re.compile(r"<(/?)table\b", re.IGNORECASE)


def lift_inlines(nodes: tuple[tree.Inline, ...]) -> tuple[tree.Inline, ...]:
    """Lift the tags among these siblings that pair up. Without any, the same tuple comes back."""
    if not any(type(node) is tree.Raw for node in nodes):
        return nodes
    result: list[tree.Inline] = []
    opened: list[tuple[str, int]] = []
    for node in nodes:
        result.append(node)
        if not (isinstance(node, tree.Raw) and node.format == "html" and (tag := _INLINE_TAG.fullmatch(node.text))):
            continue
        name, start = tag[2].lower(), len(result) - 1
        if name not in ("br", "img") and not node.text.endswith("/>"):
            if not tag[1]:
                opened.append((name, start))
                if len(opened) > MAX_DEPTH:
                    return nodes
                continue
            if not opened or opened[-1][0] != name:
                continue
            start = opened.pop()[1]
        result[start:] = _lifted_pair(result[start:])
    return joined(result)


def lift_blocks(blocks: tuple[tree.Block, ...], source: Source) -> tuple[tree.Block, ...]:
    """Lift the HTML blocks among these siblings that lose nothing by it. Without any, the same tuple comes back."""
    if not any(type(block) is tree.RawBlock for block in blocks):
        return blocks
    result: list[tree.Block] = []
    for run in _runs(blocks, source):
        if _is_html(run[0]) and source.text.startswith("<", run[0].span.start):  # not a fence labelled {=html}
            elements, conversion = _read_blocks(run, source), Conversion()
            contents = elements.finish(run[-1].span.end)
            lifted = conversion.blocks(contents)
            has_bare_text = any(isinstance(one, Characters) and one.text.strip() for one in contents)
            share_line = any("\n" not in source.text[a.span.end : b.span.start] for a, b in pairwise(lifted))
            if elements.exact and conversion.exact and lifted and not (has_bare_text or share_line):
                whole = Span(run[0].span.start, run[-1].span.end)
                run = [replace(lifted[0], span=whole)] if len(lifted) == 1 else lifted
        result.extend(run)
    return tuple(result)


def lift_all(document: tree.Document, source: Source) -> tuple[tree.Document, tuple[Diagnostic, ...]]:
    """The document without any HTML, and a warning for each kind of thing that has no other form."""
    if not any(map(_is_html, walk(document))):
        return document, ()
    conversion = Conversion()
    lifted = _without_html(document, source, conversion)
    hint = _("Write it in Markdown, or leave it if the wiki can do without.")
    return lifted, tuple(
        warning("export-html", source.locate(span), message, hint) for message, span in conversion.losses.items()
    )


def references_in(raw: tree.Raw | tree.RawBlock, source: Source | None = None) -> Iterator[tree.Inline]:
    """The links, images and anchors in HTML that stayed raw. In a list or quote, exact positions need the source."""
    if raw.format == "html" and re.search("href|src|id|name", raw.text, re.IGNORECASE):
        elements = Elements()
        elements.add_html(raw.text, _placing(raw, source))
        for element in elements_in(elements.root.children):
            bare = replace(element, tag=element.tag if element.tag in ("a", "img") else "span", children=[])
            yield from (node for node in Conversion().inline(bare) if not isinstance(node, tree.Text))


def _lifted_pair(nodes: Sequence[tree.Inline]) -> Sequence[tree.Inline]:
    elements, conversion = Elements(), Conversion()
    for index, node in enumerate(nodes):
        if isinstance(node, tree.Raw) and index in (0, len(nodes) - 1):
            elements.add_html(node.text, _placing(node, None))
        else:
            elements.add(node)
    lifted = conversion.inlines(elements.finish(0))
    return lifted if elements.exact and conversion.exact and lifted else nodes


def _runs(blocks: Sequence[tree.Block], source: Source) -> Iterator[Sequence[tree.Block]]:
    """Each block alone, except that a table with blank lines in it is one run."""
    start = depth = 0
    for index, block in enumerate(blocks):
        if depth or _is_html(block):
            depth += sum(-1 if tag[1] else 1 for tag in _TABLE_TAG.finditer(source.text, *block.span))
        if depth <= 0:
            yield blocks[start : index + 1]
            start, depth = index + 1, 0
    yield from ([block] for block in blocks[start:])


def _read_blocks(blocks: Iterable[tree.Block], source: Source) -> Elements:
    elements = Elements()
    for block in blocks:
        in_table = elements.is_open("table")
        match block:
            case tree.RawBlock("html", text):
                elements.add_html(text + "\n", _placing(block, source))
            case tree.CodeBlock(text) if in_table and not source.text.startswith(("```", "~~~"), block.span.start):
                elements.add_html(text + "\n", _placing(block, source))  # rows that are indented after a blank line
            case tree.Paragraph() if in_table:
                _read_inlines(block.children, elements)
                elements.add(tree.SoftBreak())
                elements.exact = False
            case tree.Heading() if in_table and not elements.is_open("td", "th"):
                elements.end("table", Span(block.span.start, block.span.start))  # its end tag was forgotten
                elements.add(block)
            case _:
                elements.add(block)
    return elements


def _read_inlines(nodes: Iterable[tree.Inline], elements: Elements) -> None:
    for node in nodes:
        if isinstance(node, tree.Raw) and node.format == "html":
            elements.add_html(node.text, _placing(node, None))
        else:
            elements.add(node)


def _without_html(node: N, source: Source, conversion: Conversion) -> N:
    """Blocks are lifted from the outside in, since a paragraph may hold the end tags of the table around it."""
    if not any(map(_is_html, walk(node))):
        return node
    changes: dict[str, Any] = {}
    for name in ("title", "children") if isinstance(node, tree.Admonition) and node.title else ("children",):
        children = getattr(node, name)
        if any(isinstance(child, tree.RawBlock) and _is_html(child) for child in children):
            children = conversion.blocks(_read_blocks(children, source).finish(children[-1].span.end))
        elif any(map(_is_html, children)):
            elements = Elements()
            _read_inlines(children, elements)
            contents = elements.finish(0)
            is_line = isinstance(node, tree.Paragraph | tree.Heading | tree.Cell)
            children = conversion.line(contents) if is_line else conversion.inlines(contents)
        children = (_without_html(child, source, conversion) for child in children)
        changes[name] = tuple(child for child in children if child != tree.Paragraph(()))
    return replace(node, **changes)


def _is_html(node: tree.Node) -> bool:
    return isinstance(node, tree.Raw | tree.RawBlock) and node.format == "html"


def _placing(node: tree.Raw | tree.RawBlock | tree.CodeBlock, source: Source | None) -> Callable[[int], int]:
    """From offsets in a node's text to those in the source, where a list or quote puts marks before each line."""
    start, end = node.span
    lines = node.text.split("\n")
    typed = source.text[start:end].split("\n") if source else []
    if len(typed) != len(lines):
        indent = len(node.text) - len(node.text.lstrip(" "))
        return lambda offset: max(start, min(start + offset - indent, end))
    starts, shifts, in_text, in_source = [], [], 0, start
    for line, typed_line in zip(lines, typed, strict=True):
        starts.append(in_text)
        in_text, in_source = in_text + len(line) + 1, in_source + len(typed_line) + 1
        shifts.append(in_source - in_text)
    return lambda offset: max(start, min(offset + shifts[bisect_right(starts, offset) - 1], end))
