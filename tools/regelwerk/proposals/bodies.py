"""A patch's text, fitted to its place. Positions still lead back into the proposal."""

from __future__ import annotations

import re
from collections.abc import Iterable

from regelwerk.document import tree
from regelwerk.document.diagnostics import refusal
from regelwerk.document.source import Piece, Source, Span
from regelwerk.messages import _
from regelwerk.proposals.model import Patch
from regelwerk.proposals.parts import body_blocks

_COLUMN_RULER = re.compile(r"^[ \t>]*+[-+][-+=: ]++$", re.MULTILINE)
_MARKER = re.compile(r"[-+*]|\d+[.)]")


def shifted(patch: Patch, level: int) -> Source:
    """The text with its highest heading at this level, and the others as far below it as they were."""
    headings = [block for block in body_blocks(patch.body) if isinstance(block, tree.Heading)]
    shift = level - min((heading.level for heading in headings), default=level)
    changes = []
    for heading in headings if shift else ():
        if heading.level + shift > 6:
            message = _(
                "At its place this heading would have level {level}, but there are only six.",
                level=heading.level + shift,
            )
            raise refusal("patch-invalid", patch.body.locate(heading.span), message, _("Make it a bold line instead."))
        changes.append((Span(heading.span.start, heading.text_span.start), "#" * (heading.level + shift) + " "))
        if (underline := patch.body.text.rfind("\n", *heading.span)) >= 0:
            changes.append((Span(underline, heading.span.end), ""))
    return _changed(patch.body, changes)


def indented(body: Source, prefix: str) -> Source:
    if not prefix:
        return body
    ends = re.finditer(r"\n(?=(\n)?)", body.text)
    return _changed(body, ((Span(end.end(), end.end()), prefix.rstrip() if end[1] else prefix) for end in ends))


def as_entries(patch: Patch, block: tree.Block, page_text: str) -> Source:
    """The text as further items of this list, rows of this table, words of this paragraph or lines of this fence."""
    body, blocks = patch.body, body_blocks(patch.body)
    match block, blocks:
        case tree.List(), [tree.List() as new] if new.ordered == block.ordered:
            mark = _last_of_marker(page_text, block.span.start)
            return _changed(
                body, ((Span(at := _marker_end(body.text, item.span.start) - 1, at + 1), mark) for item in new.children)
            )
        case tree.Table(), _ if body.dialect.pandoc and _COLUMN_RULER.search(page_text, *block.span):
            message = _("This table's columns are laid out with blanks, so a patch cannot add rows to it.")
            raise refusal("patch-invalid", body.locate(0), message, _("Give the whole table, with `do: replace`."))
        case tree.Table(), [tree.Table() as new] if len(new.children) > 1:
            return body.excerpt(new.children[1].span.start, len(body.text))
        case tree.Table(), [tree.Paragraph()] if all("|" in line for line in body.text.split("\n")):
            return body
        case tree.Executable(kind), [tree.Executable() as new] if new.kind == kind:
            return new.body(body).excerpt(0, len(new.text))
        case tree.Executable(kind), [tree.CodeBlock(text, label)] if label.lower() == kind:  # such as indented lines
            return body.excerpt(start := body.text.index("\n", blocks[0].span.start) + 1, start + len(text))
        case (tree.Paragraph(), [tree.Paragraph()]) | (tree.Executable(), _):
            return body
        case tree.List(), _:
            message = _(
                "`do: {do}` adds to this block, so the text must be items of the same kind of list.", do=patch.do
            )
        case tree.Table(), _:
            message = _("`do: {do}` adds to this block, so the text must be table rows.", do=patch.do)
        case _:
            message = _("`do: {do}` adds to this block, so the text must be words of one paragraph.", do=patch.do)
    raise refusal("patch-invalid", body.locate(0), message, _("Change the text, or use `do: before` or `do: after`."))


def telling_line(patch: Patch) -> str:
    """A piece of the text that stays as it is, however the text is fitted to its place."""
    lines = (line.lstrip(" \t#=*+.)-0123456789").rstrip() for line in reversed(patch.body.text.split("\n")))
    return next((line for line in lines if not line.startswith(("```", "~~~")) and re.search(r"\w", line)), "")


def _marker_end(text: str, offset: int) -> int:
    marker = _MARKER.match(text, offset)
    return marker.end() if marker else offset + 1


def _last_of_marker(text: str, offset: int) -> str:
    """Another bullet or delimiter would start a new list."""
    return text[_marker_end(text, offset) - 1]


def _changed(body: Source, changes: Iterable[tuple[Span, str]]) -> Source:
    pieces, done = [], 0
    for span, text in changes:
        pieces += [body.piece(done, span.start), Piece(text, body, span.start)]
        done = span.end
    return Source.joined(body.path, [*pieces, body.piece(done, len(body.text))])
