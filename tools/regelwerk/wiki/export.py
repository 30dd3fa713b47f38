"""A book to the pages and media of a DokuWiki."""

from __future__ import annotations

import re
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from regelwerk.book.book import Book
from regelwerk.book.fields.store import may_ask_for_fields, packed_fields
from regelwerk.book.outline import Outline
from regelwerk.book.page import Page
from regelwerk.book.parallel import Progress, map_pages
from regelwerk.checks.proofreading.survey import gather_facts
from regelwerk.checks.publication import (
    for_readers,
    published_media,
    published_pages,
    withheld_proposals,
)
from regelwerk.document.diagnostics import Diagnostic, error
from regelwerk.document.dialect import PLAIN
from regelwerk.document.source import Location
from regelwerk.messages import _
from regelwerk.presentation.plain_pages import generated_media, plain_blocks
from regelwerk.wiki.addresses import (
    ToWiki,
    is_template,
    section_in_wiki,
    wiki_media_id,
    wiki_page_id,
)
from regelwerk.wiki.file_names import file_name, page_file
from regelwerk.wiki.markup import write_blocks

_LATER = "\ud800"
"""Stands around the number of a link whose anchor is not known yet. No text can hold a lone surrogate."""
_DEFERRED = re.compile(f"#{_LATER}([0-9]+){_LATER}")


@dataclass(frozen=True, slots=True)
class Export:
    pages: Mapping[str, str]
    """The markup of each page by its id, with those of the proposals, and without templates and excluded pages."""
    media: Mapping[str, Path | bytes]
    """By id: a file of the book, or a picture that was drawn for it."""
    files: Mapping[str, str]
    """The markup of each file below `pages/`."""
    diagnostics: tuple[Diagnostic, ...]
    """What the wiki cannot show as it stands. Broken links are the business of the checks."""


def export_book(book: Book, progress: Progress | None = None) -> Export:
    """Each page is parsed once, on all cores.

    Its outline, facts and fields are kept, so that checking the book parses nothing again.
    """
    pages = published_pages(book)
    along = (gather_facts, packed_fields) if any(map(may_ask_for_fields, pages)) else (gather_facts,)
    results = map_pages(partial(_outline_and_draft, book, along), pages, progress)
    for page, (outline, _early, gathered) in zip(pages, results, strict=True):
        page.outline = outline
        for gather, found in zip(along, gathered, strict=True):
            page.keep(gather, found)
    texts: dict[str, str] = {}
    files: dict[str, str] = {}
    found = withheld_proposals(book)
    for page, (_outline, early, _gathered) in zip(pages, results, strict=True):
        draft = early or _draft(book, page)
        files[page_file(book, page)] = text = draft.finished(book, page)
        found += draft.warnings
        if not is_template(page.name):
            texts[wiki_page_id(book, page.name)] = text
    media: dict[str, Path | bytes] = {**published_media(book)}
    for page in pages:
        media |= generated_media(book, page)
    if for_readers(book).proposal_pages or (book.whole and book.whole.applied):
        from regelwerk.wiki.review.pages import marked_pages, review_of  # slow to load, and often needless

        review = review_of(book)
        if taken := sorted(review.pages.keys() & texts.keys()):
            message = _(
                "The proposals page is left out, since a page of the rules has its id `{page_id}`.", page_id=taken[0]
            )
            hint = _("Give it another one with the setting `wiki: proposals_page`.")
            found.append(error("export-proposals-page", Location(book.settings.config_file or "."), message, hint))
        else:
            for page, text in marked_pages(book, texts):
                texts[wiki_page_id(book, page.name)] = files[page_file(book, page)] = text
            texts |= review.pages
            files |= {file_name(page_id) + ".txt": text for page_id, text in review.pages.items()}
            media |= review.media
    by_id = {media_id: content for name, content in media.items() if (media_id := wiki_media_id(book, name))}
    return Export(texts, by_id, files, tuple(sorted(set(found))))


def write_export(export: Export, folder: Path) -> None:
    """Fill `folder/pages` and `folder/media`, which are laid out like a wiki's `data` folder."""
    contents: dict[Path, Path | bytes] = {folder / "pages" / name: text.encode() for name, text in export.files.items()}
    contents |= {folder / "media" / file_name(media_id): content for media_id, content in export.media.items()}
    for parent in {folder / "pages", folder / "media", *(path.parent for path in contents)}:
        parent.mkdir(parents=True, exist_ok=True)
    for path, content in contents.items():
        if isinstance(content, Path):
            shutil.copyfile(content, path)
        else:
            path.write_bytes(content)


class _Draft(NamedTuple):
    """A page's markup, written before the headings of other pages were known."""

    text: str
    targets: list[str]
    warnings: list[Diagnostic]

    def finished(self, book: Book, page: Page) -> str:
        return _DEFERRED.sub(lambda found: section_in_wiki(book, page, self.targets[int(found[1])]), self.text)


def _outline_and_draft(
    book: Book, along: Sequence[Callable[[Page], object]], page: Page
) -> tuple[Outline, _Draft | None, list[object]]:
    """A page with formulas has to wait, since they may use the names of any other page."""
    return page.outline, None if page.outline.executable else _draft(book, page), [*map(page.derived, along)]


def _draft(book: Book, page: Page) -> _Draft:
    targets: list[str] = []

    def later(_book: Book, _page: Page, target: str) -> str:
        targets.append(target)
        return f"#{_LATER}{len(targets) - 1}{_LATER}"

    blocks = plain_blocks(book, page, page.document.children)
    html = page.outline.executable or "<" in page.source.text or "{=html}" in page.source.text
    html = html or page.source.dialect is not PLAIN
    written = write_blocks(ToWiki(book, page, section=later), blocks, page.source, html=html)
    return _Draft(written.text + "\n" * bool(written.blocks), targets, written.warnings)
