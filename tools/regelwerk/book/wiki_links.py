"""The links in markup labelled `{=dokuwiki}`, and where in the book each leads."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from regelwerk.book.book import Book
from regelwerk.book.links import pages_by_id
from regelwerk.book.page import Page
from regelwerk.book.passages import Passage
from regelwerk.book.settings import PROPOSALS_ADDRESS
from regelwerk.document import ids, tree
from regelwerk.document.source import Span
from regelwerk.document.walk import walk

REPORT_NAMES = {"de": "pruefbericht", "en": "check_report"}
"""Of the page that `wiki sync` writes. Links point there, so these are no matter of translation."""

SECTION_WORDS, MARKUP_PAGE = {"de": "Vorschlag", "en": "Proposal"}, "markup"
"""A pull finds its way among the proposals by these, so they are part of the format and no messages."""

_LINK = re.compile(
    r"(?P<opening>\[\[|\{\{(?:(?:page|section)>)?) *+(?P<id>[^\[\]{}|>#?&@\\\n]{0,300}+)"
    r"(?:#(?P<section>[^\[\]{}|?&\\\n]{0,300}+))?(?=\]\]|\}\}|\\?\||&|\?(?![^\]|]{0,300}?\bdo=))"
)
"""It leaves out interwiki links, other plugins' macros, addresses, placeholders such as `@ID@`, and actions."""


@dataclass(frozen=True, slots=True)
class WikiLink:
    target: str
    section: str
    is_media: bool
    span: Span
    """Of the target and its section."""


def possible_wiki_links(page: Page) -> list[WikiLink]:
    """All that is spelt like one, found without parsing the page. `is_live` tells which of them are."""
    start, end = page.span if isinstance(page, Passage) else (0, len(page.source.text))
    if page.source.text.find("{", start, end) < 0 or page.source.text.find("{=dokuwiki}", start, end) < 0:
        return []
    return [
        WikiLink(
            found["id"].rstrip(),
            (found["section"] or "").rstrip(),
            found["opening"] == "{{",
            Span(found.start("id"), found.start() + len(found[0].rstrip())),
        )
        for found in _LINK.finditer(page.source.text, start, end)
        if "://" not in found["id"] and ("." in found["id"] if found["opening"] == "{{" else any(found.groups()[1:]))
    ]


def is_live(page: Page, link: WikiLink) -> bool:
    """Whether it stands in raw markup, and there not in code, `%%` or a plugin's own language."""
    return link.span.start in page.derived(_live_offsets)


def _live_offsets(page: Page) -> set[int]:
    text, offsets = page.source.text, set[int]()
    for node in walk(page.document):
        if isinstance(node, tree.Raw | tree.RawBlock) and node.format == "dokuwiki":
            # The node's text lacks the indent of a list, so its links are paired with the page's by their order.
            start = _code_start(text, node.span.start) if isinstance(node, tree.Raw) else node.span.start
            typed = _LINK.finditer(text, start, node.span.end)
            offsets.update(one.start("id") for one, live in zip(typed, _liveness(node.text), strict=False) if live)
    return offsets


def _code_start(text: str, label: int) -> int:
    """An inline piece has the span of the `{=dokuwiki}` that follows it."""
    end = label
    while text[end - 1] == "`":
        end -= 1
    return text.rfind(text[end:label], 0, end)


def _liveness(markup: str) -> Iterator[bool]:
    from regelwerk.dokuwiki.lexer import tokens_of
    from regelwerk.dokuwiki.plugins import verbatim_ranges

    tokens, live = tokens_of(markup), bytearray(len(markup) + 1)
    for token in tokens:
        tokens += token.children
        if token.kind in ("link", "media"):
            live[token.start : token.end] = b"\1" * (token.end - token.start)
    for start, end in verbatim_ranges(markup):
        live[start:end] = bytes(end - start)
    return (bool(live[found.start()]) for found in _LINK.finditer(markup))


def id_in_book(book: Book, here: str, link: WikiLink) -> str | None:
    """The id, without the book's namespace, that the link leads to from the page with that name. None if outside."""
    wiki = book.settings.wiki
    prefix = f"{wiki.namespace}:" if wiki.namespace else ""

    def exists(wiki_id: str) -> bool:
        return not link.is_media and wiki_id.removeprefix(prefix) in book.derived(pages_by_id)

    found = ids.resolve_id(link.target, prefix + ids.page_id(here, wiki.naming), exists, wiki.naming)
    return found.removeprefix(prefix) if found.startswith(prefix) else None


def proposals_page_name(book: Book) -> str:
    """The id, without the book's namespace, of the page that the export writes for the proposals."""
    return book.settings.wiki.proposals_page or PROPOSALS_ADDRESS[book.settings.language]


def is_report_name(inside: str) -> bool:
    """For an id without the book's namespace. The report gets a number where its name is taken."""
    return re.sub(r"_[0-9]+$", "", inside) in REPORT_NAMES.values()


def proposal_in_id(overview: str, wiki_id: str) -> str | None:
    """The number of the proposal whose page has this id, whether or not the book has it."""
    words = "|".join(SECTION_WORDS.values()).lower()
    found = re.fullmatch(rf"{re.escape(overview)}:(?:{words})_([0-9]{{1,9}})", wiki_id)
    return found[1] if found else None


def shows_proposals(overview: str, wiki_id: str) -> bool:
    return wiki_id in (overview, f"{overview}:{MARKUP_PAGE}") or proposal_in_id(overview, wiki_id) is not None


def page_of(book: Book, here: Page, link: WikiLink) -> Page | None:
    inside = None if link.is_media else id_in_book(book, here.name, link)
    return next(iter(book.derived(pages_by_id).get(inside or "", ())), None)
