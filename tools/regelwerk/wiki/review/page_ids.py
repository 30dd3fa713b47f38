"""The ids of the wiki pages that show proposals."""

from __future__ import annotations

from regelwerk.book.book import Book
from regelwerk.book.wiki_links import MARKUP_PAGE, proposal_in_id, shows_proposals
from regelwerk.wiki.addresses import proposals_page_id


def markup_page_id(book: Book) -> str:
    return f"{proposals_page_id(book)}:{MARKUP_PAGE}"


def proposal_of(book: Book, wiki_id: str) -> str | None:
    return proposal_in_id(proposals_page_id(book), wiki_id)


def is_review_page(book: Book, wiki_id: str) -> bool:
    return shows_proposals(proposals_page_id(book), wiki_id)
