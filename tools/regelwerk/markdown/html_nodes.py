"""HTML elements to the nearest nodes of the tree, with a record of what they could not hold."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, groupby
from typing import cast

from regelwerk.document import tree
from regelwerk.document.source import NOWHERE, Span
from regelwerk.document.walk import is_ordinary_text, joined, plain_text
from regelwerk.markdown.html_elements import (
    BLOCKS,
    CELLS,
    HEADINGS,
    ROW_GROUPS,
    WRAPPERS,
    Characters,
    Content,
    Element,
    Unknown,
)
from regelwerk.messages import _

MAX_CELL_SPAN = 1000
MAX_PLACES_PER_CELL = 50

STYLES: dict[str, tree.Style] = {
    "b": "strong",
    "strong": "strong",
    "i": "emphasis",
    "em": "emphasis",
    "u": "underline",
    "del": "strike",
    "s": "strike",
    "strike": "strike",
    "sub": "sub",
    "sup": "sup",
    "code": "monospace",
    "tt": "monospace",
}
_NEAR_STYLES: dict[str, tree.Style] = {
    "cite": "emphasis",
    "dfn": "emphasis",
    "var": "emphasis",
    "ins": "underline",
    "mark": "strong",
    "kbd": "monospace",
    "samp": "monospace",
}
_NO_TEXT = frozenset(("script", "style", "head", "template", "meta", "link", "colgroup", "col", "wbr"))
_EMBEDS = frozenset(("iframe", "video", "audio", "source", "embed", "object"))
_HELD = {
    "a": ("href", "title", "id", "name"),
    "img": ("src", "alt", "title", "width", "height", "align"),
    "ol": ("start",),
    "table": ("border", "cellpadding", "cellspacing"),  # each output draws its tables its own way
    **dict.fromkeys(CELLS, ("colspan", "rowspan", "align", "style", "scope")),
    **dict.fromkeys(HEADINGS, ("id",)),
}
_ALIGNMENTS: dict[str, tree.Alignment] = {"left": "left", "center": "center", "right": "right"}
_BLANKS = re.compile(r"[ \t\n\r\f]+")


@dataclass
class Conversion:
    exact: bool = True
    """Whether the nodes say all that the HTML said."""
    losses: dict[str, Span] = field(default_factory=dict)
    """What a reader would miss, in words, with the first place where it happens."""

    def blocks(self, contents: Iterable[Content]) -> tuple[tree.Block, ...]:
        blocks: list[tree.Block] = []
        for is_block, run in groupby(contents, _is_block):
            if is_block:
                blocks.extend(block for content in run for block in self._block(content))
            elif children := self.line(parts := list(run)):
                spans = [span for part in parts if (span := getattr(part, "span", NOWHERE)) != NOWHERE]
                blocks.append(tree.Paragraph(children, Span(spans[0].start, spans[-1].end) if spans else NOWHERE))
        return tuple(blocks)

    def line(self, contents: Iterable[Content]) -> tuple[tree.Inline, ...]:
        """The content of a paragraph, heading or cell, without the blanks that a browser would not show."""
        nodes = list(self.inlines(contents))
        for index, node in enumerate(nodes):
            if is_ordinary_text(node):
                text = _BLANKS.sub(" ", node.text)
                if index == 0 or isinstance(nodes[index - 1], tree.LineBreak):
                    text = text.lstrip(" ")
                if index == len(nodes) - 1 or isinstance(nodes[index + 1], tree.LineBreak):
                    text = text.rstrip(" ")
                nodes[index] = tree.Text(text)
        kept = [node for node in nodes if node != tree.Text("")]
        shown = [index for index, node in enumerate(kept) if not isinstance(node, tree.SoftBreak)]
        return tuple(kept[shown[0] : shown[-1] + 1]) if shown else ()

    def inlines(self, contents: Iterable[Content]) -> tuple[tree.Inline, ...]:
        """Blocks, where none can stand, become lines."""
        parts: list[Iterable[tree.Inline]] = []
        for is_block, run in groupby(contents, _is_block):
            if is_block:
                parts.extend(line for content in run for block in self._block(content) for line in self._lines(block))
            else:
                parts.append(joined(node for content in run for node in self.inline(content)))
        if len(parts) == 1:
            return tuple(parts[0])
        lines = [part for part in parts if not all(map(_is_blank, part))]
        return joined(node for number, line in enumerate(lines) for node in (*[tree.LineBreak()][:number], *line))

    def inline(self, content: Content) -> tuple[tree.Inline, ...]:
        match content:
            case Characters(text):
                return (tree.Text(_BLANKS.sub(" ", text)),)
            case Unknown(text, span):
                self._lose(
                    _("The wiki has no HTML: `{text}` is no HTML tag, so it is shown as text.", text=text[:40]), span
                )
                return (tree.Text(text),)
            case Element():
                return self._inline_element(content)
        return (cast(tree.Inline, content),)

    def _inline_element(self, element: Element) -> tuple[tree.Inline, ...]:
        tag, given = element.tag, element.attributes
        if tag in _NO_TEXT:
            self.exact = False
            return ()
        anchors, children = self._note_attributes(element), self.inlines(element.children)
        match tag:
            case "br":
                return (*anchors, tree.LineBreak())
            case "img":
                return (*anchors, self._image(element))
            case "a" if "href" in given:
                target, title = given["href"].strip(), given.get("title", "")
                return (*anchors, tree.Link(target, children, title, "url", element.span, element.target_span))
            case "code" if children and all(isinstance(node, tree.Text) for node in children):
                return (*anchors, tree.Code("".join(_verbatim(children))))
        if style := STYLES.get(tag) or _NEAR_STYLES.get(tag):
            self.exact &= tag in STYLES
            return (*anchors, tree.Styled(style, children)) if children else anchors
        if tag in _EMBEDS and (target := given.get("src") or given.get("data", "")):
            self._lose(_("The wiki has no HTML: `<{tag}>` becomes a link.", tag=tag), element.span)
            return (tree.Link(target, (tree.Text(given.get("title") or target),), span=element.span), *children)
        if tag not in ("a", "span"):
            self._lose(_("The wiki has no HTML: `<{tag}>` is left out; the text in it is kept.", tag=tag), element.span)
        self.exact &= tag == "a"
        return (*anchors, *children)

    def _image(self, element: Element) -> tree.Inline:
        given = element.attributes
        align = _ALIGNMENTS.get(given.get("align", "").lower(), "")
        if not given.get("src") or ("align" in given and not align):
            self.exact = False
        if not given.get("src"):
            return tree.Text(given.get("alt", ""))
        return tree.Image(
            given["src"].strip(),
            given.get("alt", ""),
            given.get("title", ""),
            width=self._number(element, "width"),
            height=self._number(element, "height"),
            align=align,
            span=element.span,
            target_span=element.target_span,
        )

    def _block(self, element: Content) -> tuple[tree.Block, ...]:
        if not isinstance(element, Element):
            return (cast(tree.Block, element),)
        tag, span = element.tag, element.span
        if tag not in BLOCKS:  # a style or link around blocks
            parts = (
                replace(part, children=[replace(element, children=part.children)])
                if isinstance(part, Element) and part.tag in HEADINGS | {"p"}
                else part
                for part in element.children
            )
            self.exact = False
            return self.blocks(parts)
        anchors = self._note_attributes(element)
        if tag in HEADINGS:
            own_id = element.attributes.get("id", "")
            return (tree.Heading(int(tag[1]), self.line(element.children), own_id, span, element.inner),)
        self.exact &= not anchors
        return (*([tree.Paragraph(anchors, span)] if anchors else ()), *self._container(element))

    def _container(self, element: Element) -> tuple[tree.Block, ...]:
        tag, span, children = element.tag, element.span, element.children
        match tag:
            case "p":
                return tuple(
                    replace(block, span=span) if isinstance(block, tree.Paragraph) else block
                    for block in self.blocks(children)
                )
            case "hr":
                return (tree.HorizontalRule(span),)
            case "blockquote":
                return (tree.Quote(self.blocks(children), span),)
            case "ul" | "ol":
                return self._list(element)
            case "table":
                return self._table(element)
        self.exact = False
        match tag:
            case "pre":
                return (tree.CodeBlock("".join(_verbatim(children)).strip("\n"), span=span),)
            case "summary" | "caption" | "dt" if title := self.line(children):
                return (tree.Paragraph((tree.Styled("strong", title),), span),)
            case "tr" | "thead" | "tbody" | "tfoot":
                return self._table(replace(element, children=[element]))
        return self.blocks(children)

    def _list(self, element: Element) -> tuple[tree.Block, ...]:
        items: list[tuple[list[Content], Span]] = []
        for child in element.children:
            if isinstance(child, Element) and child.tag == "li":
                items.append(([*self._note_attributes(child), *child.children], child.span))
            elif items and (not _is_blank(child) or isinstance(child, Characters)):
                items[-1][0].append(child)
                self.exact &= _is_blank(child)
            elif not _is_blank(child):
                items.append(([child], element.span))
                self.exact = False
        children = tuple(tree.Item(self.blocks(contents), span) for contents, span in items)
        start = self._number(element, "start")
        ordered = element.tag == "ol"
        return (tree.List(children, ordered, 1 if start is None else start, span=element.span),) if items else ()

    def _table(self, element: Element) -> tuple[tree.Block, ...]:
        """As in a browser, whatever stands in no cell comes before the table."""
        stray: list[Content] = []
        rows = tuple(row for row in self._rows(element, stray) if row.children)
        if _places(rows) > MAX_CELL_SPAN + MAX_PLACES_PER_CELL * sum(len(row.children) for row in rows):
            self._lose(
                _("The wiki has no HTML: cells that span so many rows and columns count as one each."), element.span
            )
            rows = tuple(
                replace(row, children=tuple(replace(cell, colspan=1, rowspan=1) for cell in row.children))
                for row in rows
            )
        before = self.blocks(stray)
        self.exact &= not before and bool(rows)
        return (*before, tree.Table(rows, element.span)) if rows else before

    def _rows(self, parent: Element, stray: list[Content]) -> Iterator[tree.Row]:
        cells: list[tree.Cell] = []
        for child in parent.children:
            if not isinstance(child, Element) or child.tag not in CELLS | ROW_GROUPS | {"tr"}:
                stray.append(child)
            elif child.tag in CELLS:
                cells.append(self._cell(child))
            else:
                self.exact &= not self._note_attributes(child)
                yield tree.Row(tuple(cells), parent.span)
                yield from self._rows(child, stray)
                cells = []
        yield tree.Row(tuple(cells), parent.span)

    def _cell(self, element: Element) -> tree.Cell:
        style = element.attributes.get("style", "").lower()
        styled = re.search(r"text-align: *(left|center|right)", style)
        if (style.replace(styled[0], "") if styled else style).strip("; "):
            self._lose(_("The wiki has no HTML: the `style` of a cell is left out."), element.span)
        return tree.Cell(
            self.line([*self._note_attributes(element), *element.children]),
            header=element.tag == "th",
            align=_ALIGNMENTS.get(styled[1] if styled else element.attributes.get("align", "").lower(), ""),
            colspan=min(self._number(element, "colspan") or 1, MAX_CELL_SPAN),
            rowspan=min(self._number(element, "rowspan") or 1, MAX_CELL_SPAN),
            span=element.inner,
        )

    def _lines(self, block: tree.Block) -> Iterator[tuple[tree.Inline, ...]]:
        self.exact = False
        match block:
            case tree.Paragraph():
                yield block.children
            case tree.Executable(hidden=True) | tree.Table(hidden=True):
                pass
            case tree.Heading():
                yield (tree.Styled("strong", block.children),)
            case tree.List():
                for number, item in enumerate(block.children, block.start):
                    yield (tree.Text(f"{number}. " if block.ordered else "• "), *self.line(item.children))
            case tree.Table():
                self._lose(
                    _("The wiki has no HTML: a table inside a cell or a line becomes lines of text."), block.span
                )
                for row in block.children:
                    yield joined([node for cell in row.children for node in (tree.Text(" | "), *cell.children)][1:])
            case tree.CodeBlock(text) | tree.Executable(_, text):
                yield from ((tree.Code(line),) for line in text.split("\n") if line.strip())
            case tree.RawBlock(markup, text):
                yield (tree.Raw(markup, text, block.span),)
            case tree.Quote() | tree.FootnoteDefinition():
                yield self.line(block.children)
            case tree.Admonition():
                yield from (block.title or (), self.line(block.children))

    def _note_attributes(self, element: Element) -> tuple[tree.Anchor, ...]:
        """Record those that no node holds, and give the element's names as anchors."""
        given = element.attributes
        for name in given.keys() - {"id", *_HELD.get(element.tag, ())}:
            self.exact = False
            if name in ("style", "color", "bgcolor", "align") and not (element.tag in WRAPPERS and name == "align"):
                self._lose(
                    _("The wiki has no HTML: the `{name}` of `<{tag}>` is left out.", name=name, tag=element.tag),
                    element.span,
                )
        names = dict.fromkeys((given.get("id"), given.get("name") if element.tag == "a" else None))
        return tuple(tree.Anchor(name, element.span) for name in names if name)

    def _number(self, element: Element, name: str) -> int | None:
        digits = re.fullmatch(r"\s*([0-9]{1,6})(?:px)?\s*", element.attributes.get(name, ""))
        self.exact &= bool(digits) or name not in element.attributes
        return int(digits[1]) if digits else None

    def _lose(self, message: str, span: Span) -> None:
        self.exact = False
        self.losses.setdefault(message, span)


def _is_block(content: Content) -> bool:
    if not isinstance(content, Element):
        return isinstance(content, tree.Block)
    if content.tag in BLOCKS:
        return True
    return content.tag not in _NO_TEXT | _EMBEDS | {"a"} and any(map(_is_block, content.children))


def _is_blank(content: Content) -> bool:
    if isinstance(content, tree.Text | Characters):
        return not content.text.strip(" \t\n\r\f")
    return isinstance(content, tree.SoftBreak)


def _verbatim(contents: Iterable[Content]) -> Iterator[str]:
    for content in contents:
        match content:
            case Characters(text) | Unknown(text) | tree.Text(text):
                yield text
            case Element(tag="br") | tree.SoftBreak() | tree.LineBreak():
                yield "\n"
            case Element():
                yield from _verbatim(content.children) if content.tag not in _NO_TEXT else ()
            case _:
                yield plain_text([content])


def _places(rows: Sequence[tree.Row]) -> int:
    """About how large the table is once its spans are laid out, and the rows beside them filled up."""
    places = 0
    for number, row in enumerate(rows):
        for cell, end in zip(row.children, accumulate(cell.colspan for cell in row.children), strict=True):
            places += cell.colspan + end * (min(cell.rowspan, len(rows) - number) - 1)
    return places
