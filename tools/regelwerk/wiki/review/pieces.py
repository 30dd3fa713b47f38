"""What the pages of proposals are made of. A piece knows where its text is typed, so that edits find their way back."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.document import nodes, tree
from regelwerk.document.source import Source, Span
from regelwerk.document.walk import find
from regelwerk.dokuwiki.writer import Writer
from regelwerk.messages import translated
from regelwerk.presentation.plain_pages import generated_media, plain_blocks
from regelwerk.proposals.model import Patch, Proposal, Unplaced
from regelwerk.wiki.addresses import ToWiki, proposal_address
from regelwerk.wiki.markup import write_blocks


@dataclass(frozen=True, eq=False)
class Excerpt:
    """Neighbouring blocks of a proposal's file, or of a page as a patch leaves it."""

    book: Book
    page: Page
    blocks: Sequence[tree.Block]
    top: int = 0
    """The level at which its highest heading is shown, if not its own."""
    patch: Patch | None = None
    unplaced: Unplaced | None = None

    @property
    def span(self) -> Span:
        return Span(self.blocks[0].span.start, self.blocks[-1].span.end) if self.blocks else Span(0, 0)

    @cached_property
    def shift(self) -> int:
        levels = [block.level for block in self.blocks if isinstance(block, tree.Heading)]
        return self.top - min(levels) if levels and self.top else 0

    @cached_property
    def shown(self) -> tuple[tree.Block, ...]:
        own = [
            replace(block, level=block.level + self.shift) if isinstance(block, tree.Heading) else block
            for block in self.blocks
            if not isinstance(block, tree.FootnoteDefinition)
        ]
        labels = {reference.label for block in own for reference in find(block, tree.FootnoteReference)}
        notes = find(self.page.document, tree.FootnoteDefinition) if labels else ()
        return plain_blocks(self.book, self.page, [*own, *(note for note in notes if note.label in labels)])

    @cached_property
    def markup(self) -> str:
        return self.written(self.shown)

    @property
    def media(self) -> dict[str, bytes]:
        return generated_media(self.book, self.page, self.blocks)

    def written(self, blocks: tuple[tree.Block, ...]) -> str:
        """With links that work from every page."""
        return write_blocks(ToWiki(self.book, self.page, absolute=True), blocks, self.page.source).text


class Piece(NamedTuple):
    markup: str
    role: Literal["fixed", "title", "text", "underlined text", "code", "direction", "notes"] = "fixed"
    """What an edit of it means. A fixed piece is worked out from the book, and takes none."""
    excerpts: tuple[Excerpt, ...] = ()
    """What it shows or, as code, what pasting it would give."""


def page_text(pieces: Iterable[Piece]) -> str:
    return "\n\n".join(piece.markup for piece in pieces if piece.markup) + "\n"


def fixed(*blocks: tree.Block) -> Piece:
    return Piece(Writer(Source("", ""), tree.Document(blocks)).blocks(blocks))


def words(book: Book, message: str) -> tuple[tree.Inline, ...]:
    return nodes.inlines(translated(message, book.settings.language))


def heading(book: Book, level: int, title: str) -> Piece:
    return fixed(tree.Heading(level, words(book, title)))


def link(book: Book, target: str, label: str) -> tree.Link:
    """The target is a whole id, or an anchor."""
    is_top_level = ":" not in target and not target.startswith("#")
    return tree.Link(":" * is_top_level + target, words(book, label), addressing="wiki")


def proposal_link(book: Book, proposal: Proposal, label: str = "") -> tree.Link:
    return link(book, proposal_address(book, proposal), label or f"{proposal.id}\u00a0{proposal.title}")


def separated(separator: str, parts: Iterable[tree.Inline]) -> tuple[tree.Inline, ...]:
    return tuple(node for part in parts for node in (tree.Text(separator), part))[1:]
