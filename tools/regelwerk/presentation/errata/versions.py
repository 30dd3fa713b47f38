"""From two books to their errata."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.checks.editions import edition_of, whole_of
from regelwerk.document import tree
from regelwerk.document.diagnostics import Diagnostic, warning
from regelwerk.document.walk import find
from regelwerk.messages import _
from regelwerk.presentation.errata.causes import adopted_since, causes_of
from regelwerk.presentation.errata.changes import Version, compare
from regelwerk.presentation.errata.page import ErrataPage
from regelwerk.presentation.errata.pieces import Checksums
from regelwerk.presentation.plain_pages import plain_blocks


def errata_of(then: Book, now: Book, checksums: tuple[Checksums, Checksums], home: str = "") -> ErrataPage:
    """`now` may be an edition. `then` is the whole book."""
    _share_outlines(then, whole_of(now).standing)
    old, new = Version(_shown_like(then, now), checksums[0]), Version(now, checksums[1])
    chapters = compare(old, new)
    return ErrataPage(old, new, chapters, causes_of(old, new, chapters), adopted_since(old.book, now), home)


def broken_blocks(version: Version) -> Iterator[Diagnostic]:
    """Those that readers get as typed, so that their values cannot be compared."""
    for page in (one for one in version.pages if one.outline.executable):
        for block in find(page.document, tree.Executable):
            if plain_blocks(version.book, page, [block]) == (tree.CodeBlock(block.text),):
                message = _("This block has an error, so it is compared as typed.")
                hint = _("Read what the errata say about it, and correct that by hand.")
                yield warning("errata-broken-block", page.source.locate(block.span.start), message, hint)


def _share_outlines(then: Book, now: Book) -> None:
    """Today's come from the cache, and spare parsing the old pages that are the same."""
    for name, page in then.pages.items():
        same = now.pages.get(name)
        if same and _reading(same) == _reading(page):
            page.outline = same.outline


def _reading(page: Page) -> object:
    return page.path, page.source.text, page.source.dialect, page.naming


def _shown_like(then: Book, now: Book) -> Book:
    """Without what was left out then, and without what is left out now. Its house rules are those of its time."""
    exclusions = (*then.settings.exclusions, *now.settings.exclusions)
    then = replace(then, settings=replace(then.settings, exclusions=exclusions, language=now.settings.language))
    if not (edition := now.settings.edition):
        return then
    earlier = next(
        (one for one in then.settings.editions if one.name == edition.name), replace(edition, house_rules=())
    )
    return edition_of(then, replace(earlier, words=(*earlier.words, *edition.words)))
