"""A rule text without a place. Co-authors can reword it, and say more exactly where it goes."""

from __future__ import annotations

from collections.abc import Iterator

from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.document import nodes, tree
from regelwerk.document.source import Source
from regelwerk.messages import N_, _
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.model import Unplaced
from regelwerk.proposals.parts import body_blocks
from regelwerk.wiki.addresses import proposal_address
from regelwerk.wiki.review.pieces import Excerpt, Piece, fixed, words
from regelwerk.workflow.directions.readings import page_meant

ADVICE = N_(
    "Edit the line above so that it names one page and one spot on it, such as: Combat, after the section “Parry”. "
    "Until then, this text cannot be adopted."
)
_TEXT_LEVEL = 4


def unplaced_pieces(book: Book, text: Unplaced) -> Iterator[Piece]:
    own = proposal_address(book, catalog_of(book).by_id[text.proposal]).replace(":", "/") + ".md"
    name = page_meant(book, text.where, text.name) or own
    source = Source.joined(book.settings.path_of(name), [text.body.piece(0, len(text.body.text))])
    page = Page(name, source, book.settings.wiki.naming)
    excerpt = Excerpt(book, page, page.document.children, _TEXT_LEVEL, unplaced=text)
    title = _("Rule text “{name}”, without a place", name=text.name) if text.name else _("Rule text without a place")
    where = [node for block in body_blocks(Source("", text.where)) for node in getattr(block, "children", ())]
    line = tree.Paragraph((nodes.strong(words(book, _("Where."))), *words(book, " "), *where))
    yield fixed(tree.Paragraph((nodes.strong(words(book, title)),)))
    yield Piece(excerpt.written((tree.Quote((line,)),)), "direction", (excerpt,))
    yield fixed(tree.Paragraph((tree.Styled("emphasis", words(book, _(ADVICE))),)))
    yield Piece(excerpt.markup, "text", (excerpt,))
    yield fixed(tree.HorizontalRule())
