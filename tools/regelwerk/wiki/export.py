"""A book to the pages and media of a DokuWiki."""

from __future__ import annotations

import re
import shutil
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from regelwerk.book.book import Book
from regelwerk.book.links import resolve
from regelwerk.book.outline import Outline
from regelwerk.book.page import Page
from regelwerk.book.parallel import Progress, map_pages
from regelwerk.checks.publishing import (
    excluded_link,
    for_readers,
    is_kept_back,
    published_media,
    published_pages,
    withheld_proposals,
)
from regelwerk.document import tree
from regelwerk.document.diagnostics import Diagnostic, error
from regelwerk.document.source import Location, Source
from regelwerk.document.walk import rewrite
from regelwerk.dokuwiki.writer import Writer
from regelwerk.markdown.html import lift_all
from regelwerk.presentation.plain import generated_media, plain_blocks
from regelwerk.presentation.words import admonition_title
from regelwerk.wiki.addresses import ToWiki, is_template, section_in_wiki, wiki_media_id, wiki_page_id
from regelwerk.wiki.file_names import file_name, page_file

_LATER = "\ud800"
"""Stands around the number of a link whose anchor is not known yet. No text can hold a lone surrogate."""
_DEFERRED = re.compile(f"#{_LATER}([0-9]+){_LATER}")


@dataclass(frozen=True, slots=True)
class Export:
    pages: Mapping[str, str]
    """The markup of each page by its id, with the proposals page, and without templates and excluded pages."""
    media: Mapping[str, Path | bytes]
    """By id: a file of the book, or a picture that was drawn for it."""
    files: Mapping[str, str]
    """The markup of each file below `pages/`."""
    diagnostics: tuple[Diagnostic, ...]
    """What the wiki cannot show as it stands. Broken links are the business of the checks."""


class Written(NamedTuple):
    blocks: list[tuple[tree.Block, str]]
    """Each block as the wiki gets it, with its markup. It has the span of the Markdown that it came from."""
    warnings: list[Diagnostic]

    @property
    def text(self) -> str:
        """Without a final line end."""
        return "\n\n".join(markup for _, markup in self.blocks)


def export_page(book: Book, page: Page) -> Written:
    return export_blocks(book, page, page.document.children)


def export_blocks(book: Book, page: Page, blocks: Iterable[tree.Block], *, absolute: bool = False) -> Written:
    """Any blocks, as if they stood on `page`.

    Footnotes must be among them. With `absolute`, links work from every page of the wiki.
    """
    return write_blocks(ToWiki(book, page, absolute), plain_blocks(book, page, blocks), page.source)


def write_blocks(address: ToWiki, blocks: tuple[tree.Block, ...], source: Source, *, html: bool = True) -> Written:
    """Blocks that hold nothing executable."""
    document, settings = tree.Document(blocks), address.book.settings
    document, warnings = lift_all(document, source) if html else (document, ())
    found = [*warnings]
    if settings.exclusions:
        document = _without_excluded_links(address, document, source, found)
    title_of = partial(admonition_title, language=settings.language)
    writer = Writer(source, document, address, title_of, settings.wiki.naming, found)
    written = [(block, markup) for block in document.children if (markup := writer.block(block))]
    return Written(written, writer.warnings)


def _without_excluded_links(
    address: ToWiki, document: tree.Document, source: Source, found: list[Diagnostic]
) -> tree.Document:
    """Even a page's name or the anchor of one of its headings may give something away."""

    def unlinked(node: tree.Node) -> Iterable[tree.Node] | None:
        if not isinstance(node, tree.Link | tree.Image) or node.addressing != "url":
            return None
        if not is_kept_back(address.book, resolve(address.book, address.page, node.target)):
            return None
        found.append(excluded_link(source.locate(node.target_span)))
        return node.children if isinstance(node, tree.Link) else [tree.Text(node.alt)]

    return document if address.book.settings.excludes(address.page.path) else rewrite(document, unlinked)


def export_book(book: Book, progress: Progress | None = None) -> Export:
    """Each page is parsed once, on all cores. Its outline is kept, so that checking the book parses nothing again."""
    pages = published_pages(book)
    results = map_pages(partial(_outline_and_draft, book), pages, progress)
    for page, (outline, _) in zip(pages, results, strict=True):
        page.outline = outline
    texts: dict[str, str] = {}
    files: dict[str, str] = {}
    found = withheld_proposals(book)
    for page, (_, early) in zip(pages, results, strict=True):
        draft = early or _draft(book, page)
        files[page_file(book, page)] = text = draft.finished(book, page)
        found += draft.warnings
        if not is_template(page.name):
            texts[wiki_page_id(book, page.name)] = text
    if (public := for_readers(book)).proposal_pages:
        _add_proposals(public, texts, files, found)
    return Export(texts, _media(book), files, tuple(sorted(set(found))))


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


def _outline_and_draft(book: Book, page: Page) -> tuple[Outline, _Draft | None]:
    """A page with formulas has to wait, since they may use the names of any other page."""
    return page.outline, None if page.outline.executable else _draft(book, page)


def _draft(book: Book, page: Page) -> _Draft:
    targets: list[str] = []

    def later(_book: Book, _page: Page, target: str) -> str:
        targets.append(target)
        return f"#{_LATER}{len(targets) - 1}{_LATER}"

    blocks = plain_blocks(book, page, page.document.children)
    html = page.outline.executable or "<" in page.source.text or "{=html}" in page.source.text
    written = write_blocks(ToWiki(book, page, section=later), blocks, page.source, html=html)
    return _Draft(written.text + "\n" * bool(written.blocks), targets, written.warnings)


def _add_proposals(book: Book, texts: dict[str, str], files: dict[str, str], found: list[Diagnostic]) -> None:
    from regelwerk.wiki.proposals_page import proposals_page, proposals_page_id  # it writes with this module

    page_id = proposals_page_id(book)
    if not (text := proposals_page(book)):
        return
    if page_id in texts:
        message = f"The proposals page is left out, since a page of the rules has its id `{page_id}`."
        hint = "Give it another one with the setting `wiki: proposals_page`."
        found.append(error("export-proposals-page", Location(book.settings.config_file or "."), message, hint))
    else:
        texts[page_id] = files[file_name(page_id) + ".txt"] = text


def _media(book: Book) -> dict[str, Path | bytes]:
    media: dict[str, Path | bytes] = {**published_media(book)}
    for page in published_pages(book):
        media |= generated_media(book, page) if page.outline.executable else {}
    if (public := for_readers(book)).proposal_pages:
        from regelwerk.wiki.proposals_page import proposals_media

        media |= proposals_media(public)
    return {media_id: content for name, content in media.items() if (media_id := wiki_media_id(book, name))}
