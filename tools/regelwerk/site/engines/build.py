"""The site of a book, written to a folder."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from regelwerk.book.book import Book
from regelwerk.book.parallel import Progress
from regelwerk.document.diagnostics import Diagnostic
from regelwerk.site.engines.config import Config
from regelwerk.site.staged_site import Wishes, stage_site

Engine = Literal["mkdocs", "zensical"]


def build_site(
    book: Book,
    config: Config,
    out: Path,
    engine: Engine = "mkdocs",
    *,
    shown_errors: Sequence[Diagnostic] = (),
    progress: Progress = lambda done, total: None,
) -> list[Diagnostic]:
    """Gives the warnings. Errors of the book do not stop it; `shown_errors` are shown at the top of each page.

    The engine keeps its scratch files beside `out`, so that they go with that folder if the process is killed.
    """
    directory_urls = config.values.get("use_directory_urls") is not False
    wishes = Wishes(config.values.get("nav"), config.plugins, config.extensions, directory_urls)
    site = stage_site(book, wishes, shown_errors, lambda done, _: progress(0, 0))
    if engine == "zensical":
        from regelwerk.site.engines.zensical_engine import build_with_zensical

        found = build_with_zensical(site, config, out)
    else:
        from regelwerk.site.engines.mkdocs_engine import build_with_mkdocs

        found = build_with_mkdocs(site, config, out, progress)
    return [*config.warnings, *site.warnings, *found]
