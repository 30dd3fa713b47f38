"""Noticing that a book's files have changed.

Paths are looked at by name, again and again. A watch that the system keeps is lost with the folder that it was set on.
"""

from __future__ import annotations

import os
import posixpath
import re
import shutil
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from stat import S_ISDIR

from mkdocs.livereload import LiveReloadServer

from regelwerk.book.book import Book
from regelwerk.book.folder import is_leftover
from regelwerk.book.page import Page
from regelwerk.book.plain_folder import CONFIG_FILES, is_foreign
from regelwerk.checks import baseline
from regelwerk.proposals.catalog import catalog_of

_PAUSE = 0.2
"""In seconds. Files must rest that long before a build starts."""
_PAUSE_PER_LOOK = 10
"""So a large book takes a tenth of a core at most."""
_FILE_LINE = re.compile(r"""\bfile: *["']?([^"'\n#,}]*\w)""")
_READ_BY_PLUGINS = (".pages", ".yml", ".yaml")


@dataclass(frozen=True, slots=True)
class _Stamp:
    touched: int = field(compare=False)
    """Also by a move, and for a folder by a deletion in it."""
    state: tuple[int, ...] = ()


_Stamps = dict[Path, _Stamp]


def _sources(book: Book) -> list[str]:
    """What this book was read from, and what it would be read from if that were there."""
    settings = book.settings
    names = [settings.rules, settings.proposals, "rules", baseline.FILE, *CONFIG_FILES]
    data = (name for page in (*book.pages.values(), *book.proposal_pages.values()) for name in _data_files(book, page))
    read = (name for name in book.folder.asked_for if not settings.in_rules(name))
    return [*dict.fromkeys([*names, *read, *data])]


def _data_files(book: Book, page: Page) -> Iterator[str]:
    """By their `file:` lines, so that those of broken tables and of patches count too."""
    if page.outline.executable:
        folders = [posixpath.dirname(page.path), book.settings.rules]
        if proposal := catalog_of(book).on_page(page):
            patches = (patch for one in proposal.with_items for patch in one.patches)
            folders += (posixpath.dirname(book.settings.path_of(patch.place.page)) for patch in patches)
        for typed, folder in product(_FILE_LINE.findall(page.source.text), folders):
            name = posixpath.normpath(posixpath.join(folder, typed.lstrip("/")))
            if not name.startswith("../") and not book.settings.in_rules(name):
                yield name


class Watcher:
    """Has a server build anew. Its only public way to ask for that is to change a file that it watches: the bell."""

    def __init__(self, server: LiveReloadServer) -> None:
        self._server, self._root = server, Path()
        self._seen: dict[Path, _Stamps] = {}
        self._lock, self._stop = threading.Lock(), threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._bell = Path(tempfile.mkdtemp(prefix="regelwerk-"), "bell")
        server.watch(str(self._bell.parent))

    def follow(self, book: Book, read_at: int, further: Iterable[str] = ()) -> None:
        """What was touched after `read_at`, a `time_ns`, counts as changed."""
        self._root = book.folder.root
        self._follow([self._root / name for name in (*_sources(book), *further)], read_at)
        if not self._thread.is_alive():
            self._thread.start()

    def follow_everything(self, read_at: int) -> None:
        """For a book that cannot be read, and so does not tell which file would mend it."""
        self._follow([*self._seen, self._root], read_at)

    def close(self) -> None:
        self._stop.set()
        with self._lock:
            shutil.rmtree(self._bell.parent, ignore_errors=True)

    def _follow(self, paths: Iterable[Path], read_at: int) -> None:
        with self._lock:
            self._seen = {
                path: self._seen[path]
                if path in self._seen
                else {name: stamp for name, stamp in self._stamps(path).items() if stamp.touched < read_at}
                for path in paths
            }

    def _run(self) -> None:
        pause, earlier = _PAUSE, dict[Path, _Stamps]()
        while not self._stop.wait(pause):
            with self._lock:
                start, now = time.thread_time(), {path: self._stamps(path) for path in self._seen}
                pause = max(_PAUSE, (time.thread_time() - start) * _PAUSE_PER_LOOK)
                if now != self._seen and now == earlier and self._server.observer.is_alive():
                    with suppress(OSError), self._bell.open("ab") as bell:
                        bell.write(b".")
                        self._seen = now
            earlier = now

    def _stamps(self, top: Path) -> _Stamps:
        """A log of the preview itself is left out, or each build would ask for the next."""
        found: _Stamps = {}
        pending, entered, own_output = [top], set(), _own_output()
        while pending:
            with suppress(OSError, ValueError):  # gone meanwhile, or unreadable, which the build reports
                status = (path := pending.pop()).stat()
                if not S_ISDIR(status.st_mode):
                    if not any(os.path.samestat(status, one) for one in own_output):
                        state = status.st_mtime_ns, status.st_size, status.st_ino, status.st_mode
                        found[path] = _Stamp(status.st_ctime_ns, state)
                elif (real := path.resolve()) not in entered and real.is_relative_to(self._root):
                    entered.add(real)
                    if top != self._root or real == top or not is_foreign(real):
                        pending += (one for one in sorted(path.iterdir()) if _counts(one.name))
                        found[path] = _Stamp(status.st_ctime_ns)
        return found


def _counts(name: str) -> bool:
    if name.startswith(".") and not name.startswith(".#"):  # other plugins read some hidden files
        return name == ".icons" or name.endswith(_READ_BY_PLUGINS)
    return not is_leftover(name) and not name.endswith(".log")


def _own_output() -> list[os.stat_result]:
    with suppress(OSError):
        return [os.fstat(1), os.fstat(2)]
    return []
