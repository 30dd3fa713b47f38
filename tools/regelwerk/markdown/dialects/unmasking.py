"""The tree of a masked text, with each mask as the nodes that it stands for."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from regelwerk.document import tree
from regelwerk.document.diagnostics import Diagnostic, warning
from regelwerk.document.source import Span
from regelwerk.document.walk import joined
from regelwerk.markdown.dialects.boxes import box_of, callout
from regelwerk.markdown.dialects.masks import MASK, UNSEEN, Mark, Masked, is_unseen
from regelwerk.markdown.dialects.obsidian import with_size
from regelwerk.markdown.dialects.paragraphs import with_neighbours
from regelwerk.markdown.html import lift_inlines
from regelwerk.markdown.parser import MAX_DEPTH
from regelwerk.messages import _

_VERBATIM_FIELDS = ("text", "target", "title", "formula", "label", "id", "language", "options")


@dataclass
class Unmasking:
    masked: Masked
    problems: list[Diagnostic] = field(default_factory=list)

    def blocks(self, blocks: Sequence[tree.Block]) -> tuple[tree.Block, ...]:
        result: list[tree.Block] = []
        opened: list[tuple[Mark, int]] = []
        waiting: Mark | None = None
        for block in blocks:
            mark = self._mark_of(block)
            if mark is None or (line := mark.block) is None:
                result += self._block(block)
                if waiting and self._touch(waiting.span, block.span):
                    result[-2:] = _styled(waiting, result[-1], result[-2]) or result[-2:]
            elif mark.role == "closes" and opened:
                opening, start = opened.pop()
                result[start:] = _enclosed(opening, result[start + 1 :], mark)
            elif mark.role == "styles" and result and self._touch(result[-1].span, mark.span):
                result[-1:] = _styled(mark, result[-1], line) or (result[-1], line)
                mark = None
            else:
                opened += [(mark, len(result))] if mark.role == "opens" and len(opened) < MAX_DEPTH else []
                result.append(line)
            waiting = mark if mark and mark.role == "styles" else None
        return with_neighbours(result, self.masked)

    def _touch(self, above: Span, below: Span) -> bool:
        return self.masked.text.count("\n", above.end, below.start) == 1

    def _mark_of(self, block: tree.Block) -> Mark | None:
        match block:
            case tree.Paragraph((tree.Text(text),)):
                return self.masked.only_mark(text)
        return None

    def _block(self, block: tree.Block) -> Iterator[tree.Block]:
        dialect = self.masked.dialect
        match block:
            case tree.Paragraph():
                yield self._paragraph(block)
            case tree.Heading():
                yield self._heading(block)
            case tree.Table():
                yield self._table(block)
            case tree.List(items):
                yield replace(block, children=tuple(replace(one, children=self.blocks(one.children)) for one in items))
            case tree.Quote() if (dialect.github or dialect.obsidian) and (box := callout(block, self.masked.text)):
                yield from self._block(box)
            case tree.Admonition(title=title, children=children):
                yield replace(block, title=title and self.inlines(title), children=self.blocks(children))
            case tree.Quote(children) | tree.FootnoteDefinition(children=children):
                yield replace(self._verbatim(block), children=self.blocks(children))
            case tree.RawBlock("html", text):
                yield replace(block, text=self.masked.html_text(text))
            case tree.RawBlock(format) if dialect.pandoc and format != "dokuwiki":
                yield tree.RawBlock("html", UNSEEN, block.span)
            case _:
                yield self._verbatim(block)

    def _paragraph(self, paragraph: tree.Paragraph) -> tree.Block:
        self._check_comments(paragraph.span)
        nodes = self.inlines(paragraph.children, self.masked.dialect.breaks)
        if any(map(is_unseen, nodes)) and all(is_unseen(one) or _is_blank(one) for one in nodes):
            return tree.RawBlock("html", UNSEEN, paragraph.span)
        return replace(paragraph, children=nodes)

    def _heading(self, heading: tree.Heading) -> tree.Heading:
        """What stands unseen behind its words is no part of them, and stays when they are replaced."""
        self._check_comments(heading.span)
        nodes, own_id, end = [*self.inlines(heading.children)], heading.id, heading.text_span.end
        kept: list[tree.Inline] = []
        while nodes and (is_unseen(last := nodes[-1]) or isinstance(last, tree.Anchor) or _is_blank(last)):
            end = getattr(nodes.pop(), "span", Span(end, end)).start
            if isinstance(last, tree.Anchor) and not own_id:
                own_id = last.id
            elif not _is_blank(last):
                kept.insert(0, last)
        if nodes and isinstance(last := nodes[-1], tree.Text):
            nodes[-1] = replace(last, text=last.text.rstrip())
        start = heading.text_span.start
        words = Span(start, start + len(self.masked.text[start:end].rstrip()))
        return replace(heading, children=(*nodes, *kept), id=self.masked.typed_text(own_id), text_span=words)

    def _table(self, table: tree.Table) -> tree.Table:
        """A line between the rows that holds only a comment or a tag goes into the cell before it."""
        self._check_comments(table.span)
        rows: list[tree.Row] = []
        for row in table.children:
            cells = tuple(replace(cell, children=self.inlines(cell.children)) for cell in row.children)
            is_mark = (mark := self.masked.only_mark(self.masked.text[slice(*row.span)])) and mark.block
            if is_mark and cells and rows and (above := rows[-1].children):
                last = replace(above[-1], children=above[-1].children + cells[0].children)
                rows[-1] = replace(rows[-1], children=(*above[:-1], last))
            else:
                rows.append(replace(row, children=cells))
        return replace(table, children=tuple(rows))

    def inlines(self, nodes: Sequence[tree.Inline], breaks: bool = False) -> tuple[tree.Inline, ...]:
        return lift_inlines(joined(one for node in nodes for one in self._inline(node, breaks)))

    def _inline(self, node: tree.Inline, breaks: bool) -> Iterator[tree.Inline]:
        match node:
            case tree.Text(text, literal=False):
                done = 0
                for mask in MASK.finditer(text):
                    mark = self.masked.mark_of(mask)
                    yield from (tree.Text(text[done : mask.start()]), *(mark.nodes if mark else ()))
                    done = mask.end()
                yield tree.Text(text[done:]) if done else node
            case tree.SoftBreak() if breaks:
                yield tree.LineBreak()
            case tree.Styled() | tree.Link() | tree.Claim():
                yield replace(self._verbatim(node), children=self.inlines(node.children, breaks))
            case tree.Image():
                image = replace(self._verbatim(node), alt=" ".join(self.masked.html_text(node.alt).split()))
                yield with_size(image) if self.masked.dialect.obsidian and "|" in image.alt else image
            case tree.Raw("html", text):
                yield replace(node, text=self.masked.html_text(text))
            case _:
                yield self._verbatim(node)

    def _verbatim(self, node: Any) -> Any:
        values = ((name, getattr(node, name, None)) for name in _VERBATIM_FIELDS)
        changes: dict[str, object] = {
            name: self.masked.typed_text(value) for name, value in values if value and MASK.search(value)
        }
        if getattr(node, "attributes", ()):
            changes["attributes"] = tuple((key, self.masked.typed_text(value)) for key, value in node.attributes)
        return replace(node, **changes) if changes else node

    def _check_comments(self, span: Span) -> None:
        """A comment that was not recognised would be published."""
        text = self.masked.text[slice(*span)]
        if self.masked.dialect.obsidian and "%%" in text:
            for found in (one for one in re.finditer(r"(`+)[^`]+\1|\\.|%%", text) if one[0] == "%%"):
                message = _("This `%%` neither starts nor ends a comment, so readers see the text around it.")
                place = self.masked.locate(Span(*found.span()).moved(span.start))
                hint = _("Close the comment with a second `%%`, or write `\\%\\%`.")
                self.problems.append(warning("markdown-comment-shown", place, message, hint))


def _is_blank(node: tree.Inline) -> bool:
    return isinstance(node, tree.SoftBreak | tree.LineBreak) or (isinstance(node, tree.Text) and not node.text.strip())


def _enclosed(opening: Mark, blocks: list[tree.Block], closing: Mark) -> list[tree.Block]:
    """A div, or captured text."""
    anchors = [opening.block] if isinstance(opening.block, tree.Paragraph) else []
    span = Span(opening.span.start, closing.span.end)
    box = box_of(opening.classes + closing.classes, opening.title or closing.title, anchors + blocks, span)
    return [box] if box else [one for one in (opening.block, *blocks, closing.block) if one]


def _styled(mark: Mark, block: tree.Block, line: tree.Block) -> list[tree.Block] | None:
    """What kramdown's attribute list, which is `line`, makes of the block beside it."""
    span = Span(min(mark.span.start, block.span.start), max(mark.span.end, block.span.end))
    if "toc" in mark.classes and isinstance(block, tree.List):
        return [tree.RawBlock("html", UNSEEN, span)]
    if isinstance(block, tree.Heading) and isinstance(anchor := mark.nodes[0], tree.Anchor) and not block.id:
        pair: list[tree.Block] = [replace(block, id=anchor.id), tree.RawBlock("html", UNSEEN, line.span)]
        return sorted(pair, key=lambda one: one.span)
    if isinstance(block, tree.Paragraph | tree.Quote) and is_unseen(line):
        box = box_of(mark.classes, mark.title, block.children if isinstance(block, tree.Quote) else [block], span)
        return [box] if box else None
    return None
