"""Outlines for all pages at once: from the cache where a page's path and text are known, else parsed on all cores."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from regelwerk.book.book import Book
from regelwerk.book.fields.store import may_ask_for_fields, packed_fields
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
    keys = [page.derived(cache_files.page_digest) + gathered if use_cache else page.path for page in pages]
    known = cache_files.load(book, _FILE) if use_cache else {}
    keyed = [*zip(keys, pages, strict=True)]
    asks = {key: known[key][0] if key in known else may_ask_for_fields(page) for key, page in keyed}
    with_fields = any(asks.values())
    missing = [(key, page) for key, page in keyed if key not in known or (with_fields and known[key][2] is None)]
    parsed = map_pages(partial(_entry, gather, with_fields), [page for _, page in missing], progress, meanwhile)
    known.update((key, [asks[key], *entry]) for (key, _), entry in zip(missing, parsed, strict=True))
    for key, page in keyed:
        _asks, facts, fields, *outline, front_matter = known[key]
        page.outline, page.front_matter_problems = _decode(outline), [*map(cache_files.decode_diagnostic, front_matter)]
        if fields is not None:
            page.keep(packed_fields, fields)
        if gather:
            page.keep(gather, facts)
    if use_cache and missing:
        cache_files.store(book, _FILE, {key: known[key] for key in keys})


def _entry(gather: Callable[[Page], Any] | None, with_fields: bool, page: Page) -> list[Any]:
    return [gather(page) if gather else None, packed_fields(page) if with_fields else None, *_encoded_outline(page)]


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
