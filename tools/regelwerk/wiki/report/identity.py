"""How the report is told from a page of the group's that has the same name."""

from __future__ import annotations

from regelwerk.book.book import Book
from regelwerk.book.wiki_links import is_report_name
from regelwerk.wiki.addresses import prefixed

SIGNATURES = {
    "de": "//Diese Seite schreibt regelwerk beim Abgleich mit dem Buch. Was du hier einträgst, wird überschrieben.//",
    "en": "//regelwerk writes this page when it syncs with the rulebook. What you type here is overwritten.//",
}
"""The report is known by these, so they are part of its format and no messages."""


def is_report(book: Book, wiki_id: str, text: str) -> bool:
    is_named_so = wiki_id.startswith(prefix := prefixed(book, "")) and is_report_name(wiki_id.removeprefix(prefix))
    return is_named_so and any(one in text for one in SIGNATURES.values())
