"""Outlines for all pages at once: from the cache where a page's path and text are known, else parsed on all cores."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from regelwerk.book.book import Book
from regelwerk.book.fields.store import packed_fields
from regelwerk.book.files import cache_files
from regelwerk.book.outline import Outline, Reference, Section
from regelwerk.book.page import Page
from regelwerk.book.parallel import Progress, map_pages

_FILE = "outlines.json"


def prepare_outlines(
    book: Book,
    *,
    gather: Callable[[Page], Any] | None = None,
    use_cache: bool = True,
    progress: Progress | None = None,
    meanwhile: Callable[[], None] | None = None,
) -> None:
    """Proposals are left out: whoever reads one needs its whole tree.

    `gather` reads what the layers above want from each tree, as JSON. Afterwards `page.derived(gather)` has it.
    """
    pages = list(book.pages.values())
    gathered = gather.__name__ if gather else ""
    keys = [cache_files.digest(page.source) + gathered if use_cache else page.path for page in pages]
    known = cache_files.load(book, _FILE) if use_cache else {}
    missing = [(key, page) for key, page in zip(keys, pages, strict=True) if key not in known]
    parsed = map_pages(partial(_entry, gather), [page for _, page in missing], progress, meanwhile)
    known.update(zip((key for key, _ in missing), parsed, strict=True))
    for key, page in zip(keys, pages, strict=True):
        facts, fields, *outline, front_matter = known[key]
        page.outline, page.front_matter_problems = _decode(outline), [*map(cache_files.decode_diagnostic, front_matter)]
        page.keep(packed_fields, fields)
        if gather:
            page.keep(gather, facts)
    if use_cache and missing:
        cache_files.store(book, _FILE, {key: known[key] for key in keys})


def _entry(gather: Callable[[Page], Any] | None, page: Page) -> list[Any]:
    return [gather(page) if gather else None, packed_fields(page), *_encoded_outline(page)]


def _encoded_outline(page: Page) -> list[Any]:
    outline = page.outline
    sections, references = [[*one] for one in outline.sections], [[*one] for one in outline.references]
    problems = ([*map(cache_files.encode_diagnostic, one)] for one in (outline.problems, page.front_matter_problems))
    return [sections, outline.anchors, references, outline.executable, *problems]


def _decode(entry: Sequence[Any]) -> Outline:
    sections, anchors, references, executable, problems = entry
    return Outline(
        tuple(map(Section._make, sections)),
        tuple(map(tuple, anchors)),
        tuple(map(Reference._make, references)),
        executable,
        tuple(map(cache_files.decode_diagnostic, problems)),
    )
