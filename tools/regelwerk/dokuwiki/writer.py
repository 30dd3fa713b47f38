"""The tree to DokuWiki markup that shows the same on every version since 2022, unless the version is known."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from regelwerk.document import tree
from regelwerk.document.diagnostics import Diagnostic, error, warning
from regelwerk.document.ids import DEFAULT_NAMING, Naming
from regelwerk.document.source import Source, Span
from regelwerk.document.walk import plain_text, walk
from regelwerk.dokuwiki import versions
from regelwerk.dokuwiki.code_blocks import write_code
from regelwerk.dokuwiki.inline_writer import Addressing, Place, write_inlines
from regelwerk.dokuwiki.table_writer import write_table
from regelwerk.messages import _

MAX_FOOTNOTE_TEXT = 5_000_000
"""Characters on one page. The wiki repeats a footnote's text wherever it is used."""

_DEEPEST_HEADING = 5
_ANYWHERE = Place()
_IN_PARAGRAPH = Place(soft_break="\n", line_break="\\\\\n")
_QUOTABLE = (tree.List, tree.Table, tree.CodeBlock, tree.HorizontalRule)
"""What a quote holds since 2026, beside text."""
_FLOWING = (tree.Paragraph, tree.List, tree.Quote, tree.Admonition, tree.CodeBlock, tree.Executable, tree.RawBlock)


@dataclass(frozen=True, slots=True)
class _Apart:
    """A block that the wiki cannot hold inside a list or quote. It interrupts them."""

    markup: str


def _as_typed(node: tree.Link | tree.Image) -> tree.Link | tree.Image:
    return replace(node, addressing="wiki")


def _own_title(box: tree.Admonition) -> Sequence[tree.Inline]:
    return (tree.Text(box.kind.capitalize()),) if box.title is None else box.title


@dataclass
class Writer:
    """Writes the blocks of one page. `warnings` collects what the wiki cannot show as it stands."""

    source: Source
    document: tree.Document
    """Where the texts of footnotes are found."""
    address: Addressing = _as_typed
    title_of: Callable[[tree.Admonition], Sequence[tree.Inline]] = _own_title
    naming: Naming = DEFAULT_NAMING
    warnings: list[Diagnostic] = field(default_factory=list)
    version: int = versions.UNKNOWN
    _footnote_text: int = 0
    _notes: tuple[dict[str, tree.FootnoteDefinition], set[str]] | None = None

    def page(self) -> str:
        markup = self.blocks(self.document.children)
        return markup + "\n" if markup else ""

    def blocks(self, blocks: Iterable[tree.Block]) -> str:
        return "\n\n".join(filter(None, map(self.block, blocks)))

    def block(self, block: tree.Block, place: Place = _ANYWHERE) -> str:
        """Without a final line end. A footnote's definition gives nothing, since it stands where it is used."""
        match block:
            case tree.Paragraph(children):
                return write_inlines(children, self, place if place.in_note else _IN_PARAGRAPH).removesuffix("\n")
            case tree.Heading():
                return self._heading(block, place)
            case tree.Table():
                in_cell = replace(place, in_cell=True)
                return write_table(block, lambda content: write_inlines(content, self, in_cell))
            case tree.List():
                return _lines(self._list(block, 1, place))
            case tree.Quote() | tree.Admonition():
                return _lines(self._quote(block, ">", place))
            case tree.CodeBlock():
                return write_code(block, may_indent=not place.in_note)
            case tree.HorizontalRule():
                return "----"
            case tree.RawBlock("dokuwiki", text):
                return text
            case tree.Executable(_, text) | tree.RawBlock(_, text):
                return write_code(tree.CodeBlock(text), may_indent=not place.in_note)
            case tree.FootnoteDefinition(label, children):
                return "" if label in self._footnotes()[1] else self.blocks(children)

    def inlines(self, nodes: Sequence[tree.Inline], *, in_cell: bool = False) -> str:
        """On one line."""
        return write_inlines(nodes, self, Place(in_cell=in_cell))

    def cannot_show(self, span: Span, message: str, hint: str) -> None:
        self.warnings.append(warning("export-nearest-form", self.source.locate(span), message, hint))

    def footnote(self, reference: tree.FootnoteReference, place: Place) -> Sequence[tree.Inline]:
        note = self._footnotes()[0].get(reference.label)
        if note is not None and self._footnote_text <= MAX_FOOTNOTE_TEXT:
            self._footnote_text += note.span.end - note.span.start
            if self._footnote_text > MAX_FOOTNOTE_TEXT:
                message = _(
                    "With this one, the page's footnotes pass {limit:,} characters in the wiki.",
                    limit=MAX_FOOTNOTE_TEXT,
                )
                hint = _("Shorten the footnote, or use it less often.")
                self.warnings.append(error("limit-footnotes", self.source.locate(reference.span), message, hint))
        if note is None or self._footnote_text > MAX_FOOTNOTE_TEXT:
            return [tree.Text(f"[^{reference.label}]")]
        if place.in_note:
            message = _("The wiki has no footnotes inside footnotes. This one stands in brackets there.")
            self.cannot_show(reference.span, message, _("Work it into the other footnote's text."))
            return [tree.Text(f" ({plain_text(note.children)})")]
        written, in_line = "", True
        for block in note.children:
            was_in_line, in_line = in_line, isinstance(block, tree.Paragraph | tree.Heading)
            line_ends = "\n" * ((not was_in_line) + (not in_line))
            written += (line_ends or "\\\\ " * bool(written)) + self.block(block, Place(in_note=True))
        ending = "\n" if not in_line else " " if written.endswith((")", "-", "=")) else ""
        return [tree.Raw("dokuwiki", f"(({written}{ending}))")]

    def _footnotes(self) -> tuple[dict[str, tree.FootnoteDefinition], set[str]]:
        """The definitions by label, and the labels that the page's own text refers to."""
        if self._notes is None:
            nodes = list(walk(self.document))
            notes = [node for node in nodes if isinstance(node, tree.FootnoteDefinition)]
            used = {node.label for node in nodes if isinstance(node, tree.FootnoteReference)}
            self._notes = {note.label: note for note in reversed(notes)}, used
        return self._notes

    def _heading(self, heading: tree.Heading, place: Place) -> str:
        if place.in_note:
            return write_inlines([tree.Styled("strong", heading.children)], self, place)
        if heading.level > _DEEPEST_HEADING:
            message = _(
                "The wiki has {deepest_heading} levels of headings. This one is shown on the last of them.",
                deepest_heading=_DEEPEST_HEADING,
            )
            self.cannot_show(heading.span, message, _("Use a higher level, or a bold first word."))
        marks = "=" * (7 - min(heading.level, _DEEPEST_HEADING))
        markup = f"{marks} {plain_text(heading.children).replace(chr(10), ' ')} {marks}"
        if rest := [*_unfit_for_heading(heading.children)]:
            message = _("A heading in the wiki is plain text. Its links, images and footnotes stand below it there.")
            self.cannot_show(heading.span, message, _("Move them into the text."))
            spaced = [part for node in rest for part in (node, tree.Text(" "))]
            markup += "\n\n" + self.block(tree.Paragraph(tuple(spaced)))
        return markup

    def _list(self, items: tree.List, level: int, place: Place) -> Iterator[str | _Apart]:
        level = max(level, items.level)
        numbers_as_text = items.ordered and (items.start != 1 or _is_interrupted(items))
        if numbers_as_text:
            message = _(
                "A list in the wiki always counts from 1, without a break. This one has its numbers as text there."
            )
            self.cannot_show(
                items.span, message, _("Start it at 1 and keep tables and headings out of it, or leave it.")
            )
        for number, item in enumerate(items.children, items.start):
            bullet = "  " * level + ("- " if items.ordered and not numbers_as_text else "* ")
            first = bullet + (f"{number}. " if numbers_as_text else "")
            yield from self._item(item, first, level, place)

    def _item(self, item: tree.Item, bullet: str, level: int, place: Place) -> list[str | _Apart]:
        """An item is one line. What follows a list inside it can only go on in that list's last line."""
        lines: list[str | _Apart] = [bullet]
        after_text = False
        for block in self._unboxed(item.children):
            if isinstance(block, tree.List):
                lines += self._list(block, level + 1, place)
                after_text = True
            elif not isinstance(block, _FLOWING) or isinstance(lines[-1], _Apart):
                lines.append(_Apart(self.block(block, place)))
            elif isinstance(block, tree.Paragraph):
                if len(lines) > 1:
                    message = _("In the wiki this text stands in the last item of the list above it.")
                    self.cannot_show(block.span, message, _("Put it before that list, or make it an item of its own."))
                lines[-1] += "\\\\ " * after_text + write_inlines(block.children, self, place)
                after_text = True
            else:
                code = write_code(block, may_indent=False) if isinstance(block, tree.CodeBlock) else self.block(block)
                lines[-1] += " " * after_text + code
                after_text = False
        return lines

    def _unboxed(self, blocks: Iterable[tree.Block]) -> Iterator[tree.Block]:
        for block in blocks:
            if isinstance(block, tree.Quote):
                message = _("The wiki has no quotes inside lists. This one is plain text there.")
                self.cannot_show(block.span, message, _("Move it out of the list, or leave it."))
            if isinstance(block, tree.Quote | tree.Admonition):
                yield from self._unboxed(self._content(block))
            elif not isinstance(block, tree.FootnoteDefinition):
                yield block
            elif block.label not in self._footnotes()[1]:
                yield from self._unboxed(block.children)

    def _content(self, box: tree.Quote | tree.Admonition) -> Sequence[tree.Block]:
        if isinstance(box, tree.Admonition) and (title := tuple(self.title_of(box))):
            return [tree.Paragraph((tree.Styled("strong", title),), box.span), *box.children]
        return box.children

    def _quote(self, box: tree.Quote | tree.Admonition, marks: str, place: Place) -> Iterator[str | _Apart]:
        content, after_text = self._content(box), False
        holds_blocks = versions.has_new_parser(self.version) and isinstance(box, tree.Quote) and not place.in_note
        if not content:
            yield marks
        for index, block in enumerate(content):
            if isinstance(block, tree.Paragraph):
                if after_text and not (index == 1 and len(content) > len(box.children)):  # none below a title
                    yield marks
                yield f"{marks} " + write_inlines(block.children, self, replace(place, line_break=f"\n{marks} "))
            elif isinstance(block, tree.Quote | tree.Admonition):
                yield from self._quote(block, marks + ">", place)
            elif holds_blocks and isinstance(block, _QUOTABLE):
                lines = [""] * after_text + self.block(block, place).split("\n")
                yield "\n".join(f"{marks} {line}" if line else marks for line in lines)
                after_text = True
                continue
            elif markup := self.block(block, place):
                if isinstance(box, tree.Quote):
                    message = _("A quote in the wiki holds only text. This block stands outside of it there.")
                    self.cannot_show(block.span, message, _("Move it out of the quote, or leave it."))
                yield _Apart(markup)
            after_text = isinstance(block, tree.Paragraph)


def _lines(lines: Iterable[str | _Apart]) -> str:
    parts, joint = [], ""
    for line in lines:
        if isinstance(line, _Apart):
            parts += ["\n\n" if joint else "", line.markup]
            joint = "\n\n"
        else:
            parts += [joint, re.sub(r"(?<!\\\\) \Z", "", line)]
            joint = "\n"
    return "".join(parts)


def _is_interrupted(items: tree.List) -> bool:
    inside = (node for item in items.children[:-1] for node in walk(item))
    return any(isinstance(node, tree.Table | tree.Heading | tree.HorizontalRule) for node in inside)


def _unfit_for_heading(nodes: Iterable[tree.Inline]) -> Iterator[tree.Inline]:
    for node in nodes:
        if isinstance(node, tree.Link | tree.Image | tree.FootnoteReference | tree.Raw):
            yield node
        elif isinstance(node, tree.Styled | tree.Claim):
            yield from _unfit_for_heading(node.children)
