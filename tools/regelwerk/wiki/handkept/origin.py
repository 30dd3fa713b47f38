"""The file with the rest of an imported proposals page. It tells a first pull that the book has all of that page."""

from __future__ import annotations

from regelwerk.book.book import Book
from regelwerk.proposals.record import checksum

REST = "README.md"


def origin_line(wiki_text: str) -> str:
    return f"<!-- imported: v1 {checksum(' '.join(wiki_text.split()))} -->"


def was_imported(book: Book, wiki_text: str) -> bool:
    return REST in book.proposal_pages and origin_line(wiki_text) in book.proposal_pages[REST].source.text
