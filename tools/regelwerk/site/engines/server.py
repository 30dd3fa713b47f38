"""The live preview: MkDocs' reloading server around our own builds."""

from __future__ import annotations

import os
import shutil
import signal
import tempfile
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from mkdocs.livereload import LiveReloadServer

from regelwerk.book.book import Book
from regelwerk.book.folder import unreadable
from regelwerk.document.diagnostics import BookError, refusal
from regelwerk.document.source import Location
from regelwerk.messages import _
from regelwerk.messages.system_errors import reason_of
from regelwerk.site.engines.watcher import Watcher
from regelwerk.site.errors import error_page

Build = Callable[[Path, str], tuple[Book, list[str]]]
"""Builds into a folder, for the server's URL. Gives the book, and the further paths in it that the site is made of."""


def serve_site(
    build: Build, host: str, port: int, on_failure: Callable[[BookError], None], on_ready: Callable[[str], None]
) -> None:
    """Runs until it is interrupted. Only a failure of the first build ends it."""
    with tempfile.TemporaryDirectory(prefix="regelwerk-") as scratch:
        served, fresh, started_in = Path(scratch, "served"), Path(scratch, "fresh"), Path.cwd()
        language = ""  # of the last book that could be built

        def rebuild() -> None:
            nonlocal language
            with suppress(OSError):  # git may have deleted this folder and made it anew
                os.chdir(started_in)
            shutil.rmtree(fresh, ignore_errors=True)
            read_at = time.time_ns()
            try:
                book, further = build(fresh, server.url)
            except Exception:
                if served.exists():
                    watcher.follow_everything(read_at)
                raise
            language = book.settings.language
            watcher.follow(book, read_at, further)
            shutil.rmtree(served, ignore_errors=True)
            fresh.rename(served)

        def explain(problem: BookError) -> None:
            on_failure(problem)
            for page in served.rglob("*.html"):
                page.write_text(error_page(problem.diagnostics, language), "utf-8")

        def rebuild_or_explain() -> None:
            try:
                rebuild()
            except BookError as problem:
                explain(problem)
            except OSError as problem:  # a file went away while the site was being built
                name = str(problem.filename or started_in)
                explain(unreadable(Location(name), name, problem))

        server = _Server(rebuild_or_explain, host, port, str(served), polling_interval=0.1)
        server.on_ready = on_ready
        watcher = Watcher(server)
        try:
            signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the scratch folders are deleted
            rebuild()
            server.serve()  # type: ignore[no-untyped-call]
        except KeyboardInterrupt:
            pass
        finally:
            server.shutdown()
            watcher.close()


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

    def serve_request(self, environ: dict[str, Any], start_response: Callable[..., object]) -> Iterable[bytes]:
        """The page for a missing address reloads like any other, so a tab finds its page again when that is back."""
        heads: list[tuple[str, object]] = []
        body = super().serve_request(environ, lambda *head: heads.append(head))
        status = heads[0][0]
        if status.startswith("404"):
            body = super().serve_request({**environ, "PATH_INFO": "/404.html"}, lambda *head: heads.append(head))
        start_response(status, heads[-1][1])
        return body
