"""The book that an edition shows. Whatever publishes takes it like any other book, and asks `publication`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache

from regelwerk.book.book import Book
from regelwerk.book.editions import Edition
from regelwerk.book.exclusion import Exclusion
from regelwerk.book.fields.store import packed_fields
from regelwerk.book.page import Page
from regelwerk.book.settings import Settings
from regelwerk.document import tree
from regelwerk.document.diagnostics import BookError, refusal, suggestion
from regelwerk.document.dialect import PLAIN
from regelwerk.document.source import Location, Source
from regelwerk.document.yaml_reader import read_yaml
from regelwerk.messages import _

_AUDIENCE = re.compile(r"""^[ \t]*["']?audience["']? *:(.*(?:\n[ \t-].*)*)""", re.MULTILINE | re.IGNORECASE)


def edition_named(settings: Settings, name: str) -> Edition:
    for edition in settings.editions:
        if edition.name == name:
            return edition
    otherwise = _("Name it in mkdocs.yml, under `editions:` below `regelwerk`.")
    hint = suggestion(name, (one.name for one in settings.editions), otherwise)
    message = _("There is no edition `{name}`.", name=name)
    raise refusal("edition-unknown", Location(settings.config_file or "mkdocs.yml"), message, hint)


def edition_of(book: Book, edition: Edition) -> Book:
    """What the edition shows of a book, which may have proposals applied on trial.

    Its house rules stand in the pages and count as adopted, the boxes that it leaves out are hidden in every tree, and
    the pages that it leaves out are excluded. All rules still run. `check_book` checks the whole book in its place.
    """
    house = _with_proposals(book.standing, house_rule_ids(book, edition))
    tried = _with_proposals(house, book.applied)
    versions = (*book.standing.pages.values(), *house.pages.values(), *tried.pages.values())
    reader = _Rereader(edition.kinds)
    names = {page.name for page in versions if audience_of(page) & edition.kinds}
    names.update(page.name for page in house.pages.values() if _has_only_boxes(reader.page(page)))
    patterns = tuple("/" + re.sub(r"[\\*?\[\]]", r"\\\g<0>", name) for name in sorted(names))
    exclusions = (*book.settings.exclusions, edition.by_path, Exclusion("", patterns, Location(".")))
    settings = replace(book.settings, exclusions=exclusions, edition=edition)
    pages, proposal_pages = reader.pages(house.pages), reader.pages(book.proposal_pages)
    shown = replace(house, settings=settings, pages=pages, proposal_pages=proposal_pages, whole=house)
    shown = replace(shown, applied=(), base=None, uses_cache=False)
    on_trial = tuple(one for one in tried.applied if one not in house.applied)
    return replace(shown, pages=reader.pages(tried.pages), applied=on_trial, base=shown) if on_trial else shown


def whole_of(book: Book) -> Book:
    """With all that its edition leaves out, and with the house rules as applied proposals."""
    return book.derived(_whole_of) if book.whole else book


def house_rule_ids(book: Book, edition: Edition) -> list[str]:
    from regelwerk.proposals.catalog import catalog_of

    return [catalog_of(book).get(*one).id for one in edition.house_rules]


def audience_of(page: Page) -> frozenset[str]:
    """The words after `audience:`. Front matter with a fault elsewhere still keeps its page back."""
    return page.derived(_audience)


def mentions(source: Source, words: Iterable[str]) -> bool:
    """Found without parsing. A callout of a known kind may go by another word."""
    text = source.text.lower()
    return any(word in text for word in (*words, *(() if source.dialect is PLAIN else ("[!", ":::", "class="))))


def _whole_of(book: Book) -> Book:
    assert book.whole
    return _with_proposals(book.whole, book.applied)


def _with_proposals(book: Book, ids: Iterable[str]) -> Book:
    if not (ids := [*ids]):
        return book
    from regelwerk.proposals.overlay import with_proposals

    return with_proposals(book, ids)


def _has_only_boxes(page: Page) -> bool:
    """All that would remain of it is its file's name. Few pages start with a box, so few are parsed for this."""
    if not (page.source.without and re.match(r"\s*[!?>]", page.source.text)):
        return False
    blocks = page.document.children
    return bool(blocks) and all(isinstance(one, tree.Admonition) and one.hidden for one in blocks)


def _audience(page: Page) -> frozenset[str]:
    text = page.source.text
    if "audience" not in text.lower():
        return frozenset()
    from regelwerk.markdown.front_matter import find_front_matter

    span, __ = find_front_matter(text)
    top = text[slice(*span)] if span else re.split(r"\n#|\n\s*\n", text.lstrip(), maxsplit=1)[0]
    said = [found[1].partition("#")[0] if "\n" not in found[1] else found[1] for found in _AUDIENCE.finditer(top)]
    with suppress(BookError):
        if span and (given := read_yaml(page.source.excerpt(*span)).entries().get("audience")):
            said += (one.text() for one in given.one_or_more())
    return frozenset(word for one in said for word in re.findall(r"\w[\w-]*", one.lower()))


class _Rereader:
    """A page that cannot hold such a box stays the same object, and so is parsed once for book and edition."""

    def __init__(self, kinds: frozenset[str]) -> None:
        self.kinds = kinds
        self.page, self.source = cache(self._page), cache(self._source)

    def pages(self, pages: Mapping[str, Page]) -> dict[str, Page]:
        return {name: self.page(page) for name, page in pages.items()}

    def _page(self, page: Page) -> Page:
        if not mentions(page.source, self.kinds):
            return page
        result = Page(page.name, self.source(page.source), page.naming)
        result.keep(packed_fields, page.derived(packed_fields))  # formulas may read a field in such a box
        return result

    def _source(self, source: Source) -> Source:
        return source.read_without(self.kinds)
