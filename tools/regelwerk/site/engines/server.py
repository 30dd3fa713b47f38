"""The live preview: MkDocs' reloading server around our own builds."""

from __future__ import annotations

import posixpath
import re
import shutil
import signal
import tempfile
from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path

from mkdocs.livereload import LiveReloadServer
from watchdog.events import FileSystemEvent, FileSystemEventHandler

from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.document.diagnostics import BookError, refusal
from regelwerk.document.source import Location
from regelwerk.messages import _
from regelwerk.messages.system_errors import reason_of
from regelwerk.proposals.catalog import catalog_of
from regelwerk.site.errors import error_page

_FILE_LINE = re.compile(r"""\bfile: *["']?([^"'\n#,}]*\w)""")

Build = Callable[[Path, str], tuple[list[Path], str]]
"""Builds into a folder, for the server's URL. Gives the paths to watch, and the book's language."""


def sources_of(book: Book) -> list[Path]:
    """The folders of rules and proposals, mkdocs.yml, and the data files elsewhere in the book."""
    settings = book.settings
    names = [settings.rules, settings.proposals, settings.config_file or "mkdocs.yml"]
    data = (name for page in (*book.pages.values(), *book.proposal_pages.values()) for name in _data_files(book, page))
    return [book.folder.root / name for name in dict.fromkeys([*names, *data])]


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


def watch(server: LiveReloadServer, paths: list[Path], watched: set[tuple[Path, Path]]) -> None:
    """A path that does not exist yet is waited for, in the nearest folder that does."""
    for path in paths:
        steps = [path, *path.parents]
        at = next(at for at, step in enumerate(steps) if step.exists())
        if (path, steps[at]) in watched:
            continue
        watched.add((path, steps[at]))
        if at == 0:
            server.watch(str(path))
        else:
            server.observer.schedule(_Arrival(server, steps[at - 1]), str(steps[at]))


class _Arrival(FileSystemEventHandler):
    def __init__(self, server: LiveReloadServer, path: Path) -> None:
        self.server, self.path = server, str(path)

    def on_any_event(self, event: FileSystemEvent) -> None:
        if self.path in (event.src_path, event.dest_path):
            with self.server._rebuild_cond:  # the server has no public way to ask for a build
                self.server._want_rebuild = True
                self.server._rebuild_cond.notify_all()


def serve_site(
    build: Build, host: str, port: int, on_failure: Callable[[BookError], None], on_ready: Callable[[str], None]
) -> None:
    """Runs until it is interrupted. Only a failure of the first build ends it."""
    with tempfile.TemporaryDirectory(prefix="regelwerk-") as scratch:
        served, fresh = Path(scratch, "served"), Path(scratch, "fresh")
        watched: set[tuple[Path, Path]] = set()
        language = ""  # of the last book that could be built

        def rebuild() -> None:
            nonlocal language
            shutil.rmtree(fresh, ignore_errors=True)
            paths, language = build(fresh, server.url)
            watch(server, paths, watched)
            shutil.rmtree(served, ignore_errors=True)
            fresh.rename(served)

        def rebuild_or_explain() -> None:
            try:
                rebuild()
            except BookError as problem:
                on_failure(problem)
                for page in served.rglob("*.html"):
                    page.write_text(error_page(problem.diagnostics, language), "utf-8")

        server = _Server(rebuild_or_explain, host, port, str(served))
        server.on_ready = on_ready
        server.error_handler = lambda code: page.read_bytes() if (page := served / f"{code}.html").is_file() else None
        try:
            signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the scratch folder is deleted
            rebuild()
            server.serve()  # type: ignore[no-untyped-call]
        except KeyboardInterrupt:
            pass
        finally:
            server.shutdown()


class _Server(LiveReloadServer):
    on_ready: Callable[[str], None]

    def server_bind(self) -> None:
        try:
            super().server_bind()
        except OSError as problem:
            message = _("The preview cannot listen there: {reason}.", reason=reason_of(problem))
            raise refusal("serve-address", Location(self.url), message, _("Choose another `--port`.")) from None

    def server_activate(self) -> None:
        super().server_activate()
        self.on_ready(self.url)
