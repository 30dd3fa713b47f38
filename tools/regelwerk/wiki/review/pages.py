"""All the wiki pages that show proposals, and their pictures."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from regelwerk.book.book import Book
from regelwerk.book.files import cache_files
from regelwerk.book.page import Page
from regelwerk.checks.publication import for_readers
from regelwerk.document.diagnostics import BookError
from regelwerk.presentation.proposals import house_rules, pending_changes
from regelwerk.proposals.catalog import catalog_of
from regelwerk.wiki.addresses import proposal_address, proposals_page_id, wiki_page_id
from regelwerk.wiki.review.marks import with_marks
from regelwerk.wiki.review.markup_page import markup_pieces
from regelwerk.wiki.review.overview import overview_pieces
from regelwerk.wiki.review.page_ids import markup_page_id
from regelwerk.wiki.review.pieces import page_text
from regelwerk.wiki.review.proposal_page import ProposalPage

_CACHE_FILE = "wiki-proposals.json"


class Review(NamedTuple):
    pages: dict[str, str]
    """By id."""
    media: dict[str, bytes]
    """By their names in the rules folder."""


def review_of(whole: Book) -> Review:
    """Empty for a book without published proposals.

    Their impacts take long, and `wiki sync --every` asks each time, so the result is kept until a file changes.
    """
    book = whole.standing
    if not book.uses_cache:
        return _review(whole)
    kept = cache_files.load(book, _CACHE_FILE)
    if kept and kept["basis"] == _basis(book, kept["data"]):
        return Review(kept["pages"], {name: text.encode() for name, text in kept["media"].items()})
    review, data = _review(whole), sorted(book.data_asked_for)
    media = {name: content.decode() for name, content in review.media.items()}
    cache_files.store(
        book, _CACHE_FILE, {"basis": _basis(book, data), "data": data, "pages": review.pages, "media": media}
    )
    return review


def _basis(book: Book, data: Iterable[str]) -> list[str]:
    sources = [page.source for page in (*book.pages.values(), *book.proposal_pages.values())]
    for path in data:
        with suppress(BookError):
            sources.append(book.read_data(path))
    return [*map(cache_files.digest, sources), *sorted(book.media)]


def _review(whole: Book) -> Review:
    book = for_readers(whole).standing
    if not (proposals := catalog_of(book).proposals):
        return Review({}, {})
    pages = {proposals_page_id(book): overview_pieces(book), markup_page_id(book): markup_pieces(book)}
    pages |= {proposal_address(book, one): [*ProposalPage(book, one, whole).pieces()] for one in proposals}
    excerpts = (excerpt for pieces in pages.values() for piece in pieces for excerpt in piece.excerpts)
    media = {name: content for excerpt in excerpts for name, content in excerpt.media.items()}
    return Review({page_id: page_text(pieces) for page_id, pieces in pages.items() if pieces}, media)


def marked_pages(whole: Book, texts: Mapping[str, str]) -> Iterator[tuple[Page, str]]:
    """The rule pages with a house rule or a proposed change, each with the marks in its text. `texts` are by id."""
    book = for_readers(whole)
    pending, applied = book.derived(pending_changes), book.derived(house_rules)
    for name in pending | applied:
        if text := texts.get(wiki_page_id(book, name)):
            text = with_marks(book, text, pending[name]) if name in pending else text
            yield book.pages[name], with_marks(book, text, applied[name], apply=True) if name in applied else text
