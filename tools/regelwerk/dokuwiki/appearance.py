"""How each part of a wiki text looks, as a string. Two spellings that the wiki shows alike give the same one."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from regelwerk.document import tree
from regelwerk.document.grid import is_blank
from regelwerk.document.ids import Naming, anchor_of, clean_id, resolve_id
from regelwerk.document.source import NOWHERE, Source, Span
from regelwerk.dokuwiki import targets
from regelwerk.dokuwiki.inline_reader import InlineReader
from regelwerk.dokuwiki.lexer import Token
from regelwerk.dokuwiki.reader import BLOCKS, Reader
from regelwerk.dokuwiki.table_writer import head_size, is_unseen, layout

OPENING_QUOTE, CLOSING_QUOTE = "\0„", "\0“"
_BLANKS = re.compile("[\t\n][ \t\n]*| [ \t\n]+")


def appearance(
    text: str, here: str, exists: Callable[[str], bool], naming: Naming, version: int
) -> list[tuple[Span, str]]:
    """`here` is the page's id, and `exists` tells whether the wiki has a page."""
    reader = Reader(Source("", text), version)
    reader.inlines = _WithTypography(text, reader.inlines.footnote)
    blocks = [
        (span, tokens[0].kind if tokens and isinstance(block, tree.RawBlock) else "", block)
        for span, tokens in reader.parts(tags=False)
        for block in reader.part(span, tokens)
    ]
    view = _View(here, exists, naming, version, {note.label: note for note in reader.notes.values()})
    return [(span, kind * (kind in BLOCKS) + _BLANKS.sub(" ", view.of(block))) for span, kind, block in blocks]


class _WithTypography(InlineReader):
    def simple(self, token: Token) -> Iterable[tree.Inline]:
        if token.kind in ("acronym", "times"):
            return [tree.Text(f"\0{token.text.replace('X', 'x')}\0")]
        if token.kind in ("opening_quote", "quote_mark"):
            opens = token.kind == "opening_quote" or not self.open_quotes
            self.open_quotes += 1 if opens else -1
            return [tree.Text(OPENING_QUOTE if opens else CLOSING_QUOTE)]
        return super().simple(token)


@dataclass
class _View:
    here: str
    exists: Callable[[str], bool]
    naming: Naming
    version: int
    notes: dict[str, tree.FootnoteDefinition]

    def of_all(self, nodes: Iterable[tree.Node], tag: object = "") -> str:
        return f"\1{tag}\2{''.join(map(self.of, nodes))}\3"

    def of(self, node: tree.Node) -> str:
        match node:
            case tree.Text(text):
                return text
            case tree.SoftBreak():
                return " "
            case tree.Code(text):
                return self.of_all([tree.Text(text)], "monospace")
            case tree.Styled(style, children):
                return self.of_all(children, style)
            case tree.Link(target, children):
                label = children or [tree.Text(targets.default_label(target, self.here, self.naming, self.version))]
                return self.of_all(label, self.destination(target))
            case tree.Image():
                return self.image(node)
            case tree.FootnoteReference(label):
                return self.of_all(self.notes[label].children, "note")
            case tree.Raw(_, text) if is_unseen(text):
                return "\1unseen"
            case tree.Raw(_, text) | tree.RawBlock(_, text):
                return f"\1raw {text.encode().hex()}"
            case tree.CodeBlock(text, language, options):
                return f"\1code {language} {options} {text.encode().hex()}"
            case tree.Table():
                rows = layout(node)
                shape = (head_size(row[1] for row in rows), max(len(row[0]) for row in rows), node.widths)
                return self.of_all(node.children, shape)
            case tree.Row(cells):
                last = max((index for index, cell in enumerate(cells) if not is_blank(cell)), default=-1)
                return self.of_all(cells[: last + 1], "row")
            case tree.Cell(children, header, align, colspan, rowspan):
                return self.of_all(children, (header, align or "left", colspan, rowspan))
            case tree.List():
                return self.of_all(node.children, (node.ordered, node.level))
            case tree.Heading(level, children):
                return self.of_all(children, level)
            case tree.Quote(children):  # here a new paragraph is two breaks
                return self.of_all(children, "quote").replace("\3\1Paragraph\2", self.of(tree.LineBreak()) * 2)
        return self.of_all(getattr(node, "children", ()), type(node).__name__)

    def destination(self, target: str) -> str:
        match targets.link_kind(target):
            case "section":
                return "#" + anchor_of(target[1:], self.naming)
            case "page":
                name, _, query = target.partition("?")
                name, _, section = name.partition("#")
                section = clean_id(section, self.naming)
                page = resolve_id(name, self.here, self.exists, self.naming)
                return (
                    page + (f"?{query}" if query else "") + (f"#{anchor_of(section, self.naming)}" if section else "")
                )
        return target

    def image(self, image: tree.Image) -> str:
        source, _, fragment = image.target.partition("#")
        if not targets.is_external_media(source):
            source = resolve_id(source, self.here, lambda _: False, self.naming)
        if image.linking == "linkonly":
            image = replace(image, width=None, height=None, align="", alt=image.alt or source.rpartition(":")[2])
        return (
            f"\1{replace(image, target=f'{source}#{fragment}', alt='', span=NOWHERE, target_span=NOWHERE)}{image.alt}\3"
        )
