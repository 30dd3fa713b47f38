"""The pages whose links all held at the last check. They hold until the page changes, or a file, heading or anchor."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager

from regelwerk.book.book import Book
from regelwerk.book.files import cache_files
from regelwerk.checks.links import sound_pages
from regelwerk.document.dialect import PLAIN
from regelwerk.document.source import holds

_FILE = "links.json"


@contextmanager
def keeping_sound_links(book: Book) -> Iterator[None]:
    """Not in other tools' dialects, whose links also go by front matter and by a page's words."""
    if book.applied or book.settings.dialect != PLAIN:
        yield
        return
    stored, targets, sound = cache_files.load(book, _FILE), _targets(book), book.derived(sound_pages)
    digests = {page: page.derived(cache_files.page_digest) for page in book.pages.values()}
    known = set(stored.get(targets, ()))
    sound.update(page for page, digest in digests.items() if digest in known)
    yield
    if (now := {digest for page, digest in digests.items() if page in sound}) != known:
        cache_files.store(book, _FILE, {targets: sorted(now)})


def _targets(book: Book) -> str:
    """Raw wiki markup may bring anchors too."""
    parts = sorted(book.media)
    parts += [page.derived(cache_files.page_digest) for page in book.proposal_pages.values()]
    for name, page in book.pages.items():
        outline = page.outline
        parts += [name, page.derived(cache_files.page_digest) if holds(page.source.text, "{=dokuwiki}") else ""]
        parts += [f"{one.level} {one.title}\n{one.anchor}\n{one.own_id}" for one in outline.sections]
        parts += map("\n".join, outline.anchors)
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()
