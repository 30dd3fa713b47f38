"""Links in raw DokuWiki markup lead somewhere. They only warn, since the wiki may hold pages that the book lacks."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from regelwerk.book.book import Book
from regelwerk.book.links import pages_by_id
from regelwerk.book.page import Page
from regelwerk.book.passages import Passage
from regelwerk.book.wiki_links import (
    WikiLink,
    id_in_book,
    is_live,
    is_report_name,
    page_of,
    possible_wiki_links,
    proposals_page_name,
    shows_proposals,
)
from regelwerk.document.diagnostics import Diagnostic, warning
from regelwerk.document.ids import anchor_of, clean_id, media_id
from regelwerk.document.vocabulary import Vocabulary
from regelwerk.messages import _

_OTHER_ANCHORS = re.compile(r"\{\{(?:page|section)>|<(?:wrap|WRAP|span|div)\b[^<>#]{0,200}#")
"""Plugins give a page anchors that are none of its own headings."""


def check_wiki_links(book: Book, page: Page) -> Iterator[Diagnostic]:
    for link in page.derived(possible_wiki_links):
        if (inside := id_in_book(book, page.name, link)) is not None:
            problems = (found for found in _problems(book, page, link, inside) if is_live(page, link))
            yield from (replace(found, missing=f"{inside}#{link.section}") for found in problems)


def _problems(book: Book, here: Page, link: WikiLink, inside: str) -> Iterator[Diagnostic]:
    place = here.source.locate(link.span)
    if link.is_media:
        if inside not in book.derived(_media_ids):
            hint = _hint(book, book.derived(_media_vocabulary).nearest(inside))
            yield warning(
                "link-missing-file", place, _("The book has no file with the wiki id `{id}`.", id=inside), hint
            )
    elif not (page := page_of(book, here, link) if link.target else _whole(book, here)):
        if not shows_proposals(proposals_page_name(book), inside) and not is_report_name(inside):
            hint = _hint(book, book.derived(_page_vocabulary).nearest(inside))
            yield warning(
                "link-missing-page", place, _("The book has no page with the wiki id `{id}`.", id=inside), hint
            )
    elif link.section and not _has_section(page, link.section):
        anchors = Vocabulary(section.anchor for section in page.outline.sections)
        hint = anchors.suggestion(anchor_of(link.section, page.naming), _("Or remove the part from `#` on."))
        yield warning(
            "link-missing-anchor",
            place,
            _("`{page}` has no heading `#{anchor}`.", page=page.name, anchor=link.section),
            hint,
        )


def _whole(book: Book, page: Page) -> Page:
    return book.pages[page.name] if isinstance(page, Passage) else page


def _has_section(page: Page, section: str) -> bool:
    text, wanted = page.source.text, anchor_of(clean_id(section, page.naming), page.naming)
    if wanted == "top" or any(one.anchor == wanted for one in page.outline.sections):
        return True
    raw_anchors = (anchor_of(title.strip("= \t"), page.naming) for title in re.findall(r"(?m)^[ \t]*==.*", text))
    return bool(_OTHER_ANCHORS.search(text)) or wanted in raw_anchors


def _hint(book: Book, close: str | None) -> str:
    wiki_id = f"{book.settings.wiki.namespace}:{close}"
    return _("Did you mean `{name}`?", name=wiki_id) if close else _("Create it, or mend the link.")


def _media_ids(book: Book) -> frozenset[str]:
    return frozenset(media_id(name, book.settings.wiki.naming) for name in book.media)


def _media_vocabulary(book: Book) -> Vocabulary:
    return Vocabulary(sorted(book.derived(_media_ids)))


def _page_vocabulary(book: Book) -> Vocabulary:
    return Vocabulary(book.derived(pages_by_id))
