"""What a reader can copy into a wiki by hand: a patch's text, or a whole proposal, with the pictures that it needs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from regelwerk.book.book import Book
from regelwerk.book.links import ToMedia, resolve
from regelwerk.checks.publication import is_kept_back
from regelwerk.document import tree
from regelwerk.document.walk import walk
from regelwerk.proposals.model import Patch, Proposal
from regelwerk.wiki.addresses import proposal_heading, wiki_media_id
from regelwerk.wiki.review.markup_page import offer_pieces, offered
from regelwerk.wiki.review.pieces import Excerpt, Piece, heading, page_text
from regelwerk.wiki.review.proposal_page import ProposalPage


class Upload(NamedTuple):
    wiki_id: str
    name: str
    """In the rules folder."""
    drawn: bytes | None
    """The content of a picture that is no file of the book."""


class Copy(NamedTuple):
    markup: str
    uploads: list[Upload]


def patch_copies(book: Book, patch: Patch) -> list[Copy]:
    """One for each passage that readers would see changed."""
    return [Copy(text.markup, _uploads(book, [text])) for text in offered(book, patch)]


def proposal_copy(book: Book, whole: Proposal) -> Copy:
    pieces = [*_Section(book, whole).pieces()]
    return Copy(page_text(pieces).rstrip("\n"), _uploads(book, (one for piece in pieces for one in piece.excerpts)))


class _Section(ProposalPage):
    """As on a page of proposals that is kept by hand: the reasons, and each place with its text in a code block."""

    def pieces(self) -> Iterator[Piece]:
        texts = self._texts()
        for one in self.whole.with_items:
            yield heading(self.book, 2 + one.is_item, proposal_heading(self.book, one.id, one.title)[0])
            for patch, run in groupby(texts[one.id], self._patch_of):
                yield from offer_pieces(self.book, patch) if patch else self._prose([*run])


def _uploads(book: Book, excerpts: Iterable[Excerpt]) -> list[Upload]:
    files: dict[str, bytes | None] = {}
    for excerpt in excerpts:
        nodes = (node for node in walk(tree.Document(excerpt.shown)) if isinstance(node, tree.Image | tree.Link))
        targets = (resolve(excerpt.book, excerpt.page, node.target) for node in nodes)
        files |= {one.name: None for one in targets if isinstance(one, ToMedia) and not is_kept_back(book, one)}
        files |= excerpt.media
    return [Upload(wiki_media_id(book, name), name, drawn) for name, drawn in files.items()]
