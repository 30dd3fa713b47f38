"""Building a staged site with MkDocs, in this process."""

from __future__ import annotations

import logging
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from jinja2 import TemplateNotFound
from mkdocs.commands.build import build
from mkdocs.config.base import LegacyConfig
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import BasePlugin

from regelwerk.book.parallel import Progress
from regelwerk.document.diagnostics import BookError, Diagnostic, error, errors_in, refusal, warning
from regelwerk.document.source import Location
from regelwerk.messages import _, joined
from regelwerk.site.engines.config import Config
from regelwerk.site.engines.mkdocs_events import StagedSitePlugin
from regelwerk.site.engines.sandbox import confine_templates
from regelwerk.site.staged_site import Site
from regelwerk.site.theme import copy_overrides

_SETTLED = "Excluding '"
"""How MkDocs starts its warning about README.md beside index.md, which the staged tree keeps apart."""


def build_with_mkdocs(site: Site, given: Config, out: Path, progress: Progress) -> list[Diagnostic]:
    """Gives MkDocs' warnings."""
    os.environ.setdefault("NO_MKDOCS_2_WARNING", "1")
    place = Location(site.book.settings.config_file or "mkdocs.yml")
    with tempfile.TemporaryDirectory(prefix="regelwerk-", dir=out.resolve().parent) as scratch, _logged(place) as found:
        overrides = Path(scratch, "overrides")
        has_templates = copy_overrides(site.book, given.overrides, overrides)
        config = _config(site, given, overrides, out, place)
        if has_templates:
            confine_templates(config.theme)
        config.plugins["regelwerk"] = staged = StagedSitePlugin()
        config.plugins["regelwerk-progress"] = _ProgressPlugin(progress, len(site.pages))
        staged.site = site
        config.plugins.on_startup(command="build", dirty=False)
        try:
            build(config)
        except TemplateNotFound as problem:
            hint = _("Look for its name in mkdocs.yml, in the overrides, and in the front matter of the pages.")
            raise refusal(
                "site-engine", place, _("The theme has no icon or template `{name}`.", name=problem.name), hint
            ) from None
        except OSError:
            raise
        except (Exception, SystemExit) as problem:  # other people's plugins and templates may raise anything
            raise _failure(place, problem, found) from None
        finally:
            config.plugins.on_shutdown()
    return found


def _config(site: Site, given: Config, overrides: Path, out: Path, place: Location) -> MkDocsConfig:
    book = site.book
    config = MkDocsConfig(config_file_path=str(book.folder.root / place.path))
    pages = book.folder.path(book.settings.rules)
    if book.settings.is_plain_folder:  # MkDocs refuses a folder that holds its settings or its output
        (pages := overrides.with_name("pages")).mkdir()
    own = {
        "site_name": str(given.values.get("site_name") or site.title),
        "docs_dir": str(pages),
        "site_dir": str(out.resolve()),
        "theme": {"name": "material", **given.values.get("theme", {}), "custom_dir": str(overrides)},
        "plugins": given.plugins,
        "markdown_extensions": [{"toc": given.extensions.get("toc", {})}],
    }
    config.load_dict(given.values | own)
    failures, doubts = config.validate()
    for key, doubt in doubts:
        logging.getLogger("mkdocs").warning(f"`{key}`: {doubt}")
    if failures:
        key, problem = failures[0]
        hint = _("Mend this setting, or install what it names.")
        raise refusal(
            "site-config",
            given.places.get(key, place),
            _("MkDocs refuses `{key}`: {problem}", key=key, problem=problem),
            hint,
        )
    return config


def _failure(place: Location, problem: BaseException, found: list[Diagnostic]) -> BookError:
    if os.environ.get("REGELWERK_DEBUG"):
        raise problem
    said = [one.message for one in errors_in(found)] or [str(problem)]
    message = joined("\n", [_("MkDocs could not build the site ({kind}).", kind=type(problem).__name__), *said])
    return refusal("site-engine", place, message, _("Check the theme, its overrides and the plugins."))


@contextmanager
def _logged(place: Location) -> Iterator[list[Diagnostic]]:
    found: list[Diagnostic] = []

    class Collector(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            finding = error if record.levelno >= logging.ERROR else warning
            said = record.getMessage()
            if record.name != "mkdocs.livereload" and not said.startswith(_SETTLED):
                found.append(finding("site-engine", place, said, _("Look at what mkdocs.yml says about it.")))

    logger, collector = logging.getLogger("mkdocs"), Collector(logging.WARNING)
    propagates, logger.propagate = logger.propagate, False
    logger.addHandler(collector)
    try:
        yield found
    finally:
        logger.removeHandler(collector)
        logger.propagate = propagates


class _ProgressPlugin(BasePlugin[LegacyConfig]):  # type: ignore[no-untyped-call]
    def __init__(self, advance: Progress, total: int) -> None:
        self.advance, self.total, self.done = advance, total, 0

    def on_post_page(self, output: str, /, **_others: Any) -> None:
        self.done += 1
        self.advance(self.done, self.total)
