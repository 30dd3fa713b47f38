"""Reading a text without the boxes that an edition leaves out.

Each stays as a hidden box of the same span, and holds nothing but its blocks that run. So nothing that walks the tree
can show its words, and an edit by source range still finds all text in its place.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from regelwerk.document import tree
from regelwerk.document.fences import fence_of, takes_table
from regelwerk.document.source import Source
from regelwerk.document.walk import find, rewrite, walk

_CALLOUT = re.compile(r">[\s>]*\[!([\w-]+)")


def kinds_of(node: tree.Node, text: str) -> set[str]:
    """A callout also counts by its word as typed, and in a book that shows callouts as quotes."""
    if not isinstance(node, tree.Admonition | tree.Quote):
        return set()
    typed = {head[1].lower()} if (head := _CALLOUT.match(text, *node.span)) else set()
    return typed | set(node.kind.split()) if isinstance(node, tree.Admonition) else typed


def without_boxes(document: tree.Document, source: Source) -> tree.Document:
    """The footnotes go too that only these boxes refer to."""

    def box(node: tree.Node) -> Iterable[tree.Node] | None:
        if isinstance(node, tree.Admonition | tree.Quote) and kinds_of(node, source.text) & source.without:
            return [_hidden(node)]
        return None

    if (shown := rewrite(document, box)) is document:
        return document
    defined = {note.label for note in find(document, tree.FootnoteDefinition)}
    while True:
        left = {note.label for note in find(shown, tree.FootnoteDefinition)}
        gone = (defined - left) | (_labels(document) - _labels(shown))
        if (fewer := _without_notes(shown, gone)) is shown:
            return shown
        shown = fewer


def _labels(document: tree.Document) -> set[str]:
    return {one.label for one in find(document, tree.FootnoteReference)}


def _without_notes(document: tree.Document, labels: set[str]) -> tree.Document:
    def note(node: tree.Node) -> Iterable[tree.Node] | None:
        if isinstance(node, tree.FootnoteDefinition) and node.label in labels:
            return [_hidden(node)]
        return () if isinstance(node, tree.FootnoteReference) and node.label in labels else None

    return rewrite(document, note)


def _hidden(node: tree.Admonition | tree.Quote | tree.FootnoteDefinition) -> tree.Admonition:
    running = (block for parent in walk(node) for block in _running(getattr(parent, "children", ())))
    return tree.Admonition("", (), tuple(sorted(running, key=lambda one: one.span)), span=node.span, hidden=True)


def _running(blocks: Sequence[tree.Node]) -> Iterator[tree.Block]:
    for at, block in enumerate(blocks):
        is_rule_table = isinstance(block, tree.Table) and at and takes_table(blocks[at - 1])
        if isinstance(block, tree.Executable | tree.Table) and (is_rule_table or _runs(block)):
            yield replace(block, hidden=True)


def _runs(block: tree.Block) -> bool:
    return isinstance(block, tree.Executable) and not fence_of(block.kind).is_patch
