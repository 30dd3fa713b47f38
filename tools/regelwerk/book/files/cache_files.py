"""The files of the cache: JSON behind a checksum, which also covers the settings and the code that wrote them.

A file that is damaged, stale or cannot be written only means that its work is done again.
"""

from __future__ import annotations

import hashlib
import json
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from regelwerk.book.book import Book
from regelwerk.book.files.changes import state_folder
from regelwerk.book.folder import STATE_FOLDER
from regelwerk.book.page import Page
from regelwerk.document.diagnostics import BookError, Diagnostic
from regelwerk.document.source import Location, Source
from regelwerk.messages import from_wordings, wordings

_LIBRARIES = ("markdown_it", "mdit_py_plugins", "yaml", "icepool")


def load(book: Book, name: str) -> dict[str, Any]:
    with suppress(OSError, BookError):
        checksum, _, content = book.folder.path(f"{STATE_FOLDER}/{name}").read_bytes().partition(b"\n")
        if checksum == _checksum(book, content):
            return dict(json.loads(content))
    return {}


def store(book: Book, name: str, entries: dict[str, Any]) -> None:
    content = json.dumps(entries, separators=(",", ":")).encode()
    with suppress(OSError, BookError):
        draft = state_folder(book.folder) / f"{name}.{os.getpid()}.tmp"
        try:
            with draft.open("xb") as file:
                file.write(_checksum(book, content) + b"\n" + content)
            draft.replace(draft.with_name(name))
        finally:
            draft.unlink(missing_ok=True)


def digest(source: Source) -> str:
    return hashlib.sha256(f"{source.path}\0{source.text}".encode()).hexdigest()[:32]


def page_digest(page: Page) -> str:
    return digest(page.source)


def encode_diagnostic(found: Diagnostic) -> list[Any]:
    place = found.location
    where = [place.path, place.line, place.column, place.length, place.line_text, place.left_out]
    return [where, found.severity, found.code, wordings(found.message), wordings(found.hint)]


def decode_diagnostic(entry: list[Any]) -> Diagnostic:
    where, severity, code, message, hint = entry
    return Diagnostic(Location(*where), severity, code, from_wordings(message), from_wordings(hint))


@cache
def _code_version() -> str:
    files = [*_code_in(str(Path(__file__).parents[2]))]
    files += [(one.origin, Path(one.origin).stat()) for one in map(find_spec, _LIBRARIES) if one and one.origin]
    return repr(sorted((path, status.st_size, status.st_mtime_ns) for path, status in files))


def _code_in(folder: str) -> Iterator[tuple[str, os.stat_result]]:
    for entry in os.scandir(folder):
        if entry.name.endswith((".py", ".po")):
            yield entry.path, entry.stat()
        elif entry.name != "__pycache__" and entry.is_dir():
            yield from _code_in(entry.path)


def _checksum(book: Book, content: bytes) -> bytes:
    return hashlib.sha256(f"{_code_version()} {sys.version} {book.settings}".encode() + content).hexdigest().encode()
