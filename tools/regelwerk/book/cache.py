"""Outlines for all pages at once: from the cache where a page's text is known, else parsed on all cores.

An entry is keyed by everything that its outline depends on: the page's path and text, the naming settings, and the
code that reads Markdown. The file is JSON behind a checksum. If it is damaged or cannot be written, pages are parsed.
"""

from __future__ import annotations

import hashlib
import json
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from regelwerk.book.book import Book
from regelwerk.book.folder import STATE_FOLDER
from regelwerk.book.outline import Outline, Reference, Section
from regelwerk.book.page import Page
from regelwerk.book.parallel import map_pages
from regelwerk.book.writing import state_folder
from regelwerk.document.diagnostics import BookError, Diagnostic
from regelwerk.document.source import Location

_FILE = f"{STATE_FOLDER}/outlines.json"

Progress = Callable[[int, int], None]
"""Called with the pages done and their total."""


def prepare_outlines(book: Book, *, use_cache: bool = True, progress: Progress | None = None) -> None:
    pages = [*book.pages.values(), *book.proposal_pages.values()]
    keys = [_key(page) for page in pages] if use_cache else [page.path for page in pages]
    known = _load(book) if use_cache else {}
    missing = [(key, page) for key, page in zip(keys, pages, strict=True) if key not in known]
    parsed = map_pages(_encoded_outline, [page for _, page in missing], progress)
    known.update(zip((key for key, _ in missing), parsed, strict=True))
    for key, page in zip(keys, pages, strict=True):
        page.outline = _decode(known[key])
    if use_cache and missing:
        _store(book, {key: known[key] for key in keys})


def _encoded_outline(page: Page) -> list[Any]:
    outline = page.outline
    problems = [
        [one.severity, one.code, one.message, one.hint, *(getattr(one.location, name) for name in Location.__slots__)]
        for one in outline.problems
    ]
    sections, references = [[*one] for one in outline.sections], [[*one] for one in outline.references]
    return [sections, outline.anchors, references, outline.executable, problems]


def _decode(entry: Sequence[Any]) -> Outline:
    sections, anchors, references, executable, problems = entry
    return Outline(
        tuple(map(Section._make, sections)),
        tuple(map(tuple, anchors)),
        tuple(map(Reference._make, references)),
        executable,
        tuple(Diagnostic(Location(*one[4:]), *one[:4]) for one in problems),
    )


def _key(page: Page) -> str:
    return hashlib.sha256(f"{page.path}\0{page.source.text}".encode()).hexdigest()[:32]


@cache
def _code_version() -> str:
    package = Path(__file__).parents[1]
    files = [*package.glob("document/*.*"), *package.glob("markdown/*.py"), *package.glob("book/*.py")]
    for library in ("markdown_it", "mdit_py_plugins"):
        if (spec := find_spec(library)) and spec.origin:
            files.append(Path(spec.origin))  # holds the library's version
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(files))).hexdigest()


def _checksum(book: Book, content: bytes) -> bytes:
    setting = f"{_code_version()} {sys.version} {book.settings.wiki.naming}"
    return hashlib.sha256(setting.encode() + content).hexdigest().encode()


def _load(book: Book) -> dict[str, Any]:
    with suppress(OSError, BookError):
        checksum, _, content = book.folder.path(_FILE).read_bytes().partition(b"\n")
        if checksum == _checksum(book, content):
            return dict(json.loads(content))
    return {}


def _store(book: Book, entries: dict[str, Any]) -> None:
    content = json.dumps(entries, separators=(",", ":")).encode()
    with suppress(OSError, BookError):
        draft = state_folder(book.folder) / f"outlines.{os.getpid()}.tmp"
        try:
            with draft.open("xb") as file:
                file.write(_checksum(book, content) + b"\n" + content)
            draft.replace(book.folder.root / _FILE)
        finally:
            draft.unlink(missing_ok=True)
