"""The staged site for plain `mkdocs build` and `mkdocs serve`, which read mkdocs.yml themselves."""

from __future__ import annotations

import logging
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError

from regelwerk.book.book import Book
from regelwerk.book.exclusion import EXCLUDING_KEYS, Exclusion
from regelwerk.book.files.cache import prepare_outlines
from regelwerk.book.files.loader import load_book
from regelwerk.checks.proofreading.survey import gather_facts
from regelwerk.checks.report import check_book
from regelwerk.document.diagnostics import BookError, Diagnostic, errors_in, refusal
from regelwerk.document.source import Location
from regelwerk.messages import _
from regelwerk.site.extensions import has_no_effect
from regelwerk.site.staged_site import Site, Wishes, stage_site

_log = logging.getLogger("mkdocs.plugins.regelwerk")


def site_for(config: MkDocsConfig, *, serving: bool, last: Site | None) -> Site:
    """The book's errors are MkDocs' warnings, so they fail `--strict`; its warnings are only information."""
    try:
        book = _book(config, serving)
        found = check_book(book).diagnostics
    except BookError as problem:
        if not serving or last is None:
            raise PluginError("\n".join(map(_described, problem.diagnostics))) from None
        book, found = last.book, problem.diagnostics
    site = stage_site(book, _wishes(config), errors_in(found) if serving else ())
    _report([*found, *site.warnings])
    for name in filter(has_no_effect, config.markdown_extensions):
        _log.info(_("The extension `{name}` has no effect on the book's pages: its syntax shows as typed.", name=name))
    return site


def _book(config: MkDocsConfig, serving: bool) -> Book:
    file = Path(config.config_file_path)
    book = load_book(file.parent, config_file=file.name if file.is_file() else None)
    if book.folder.path(book.settings.rules).resolve() != Path(config.docs_dir).resolve():
        message = _(
            "MkDocs reads the pages in `{docs_dir}`, regelwerk those in `{rules}`.",
            docs_dir=config.docs_dir,
            rules=book.settings.rules,
        )
        raise refusal("site-config", Location(file.name), message, _("Name the folder in this file, as `docs_dir`."))
    prepare_outlines(book, gather=gather_facts)
    # MkDocs may have read them from a file outside the book, or have got them from another plugin.
    specs = {key: config[key] for key in EXCLUDING_KEYS if config[key] and not (serving and key == "draft_docs")}
    exclusions = (
        Exclusion(key, tuple(one.pattern for one in spec.patterns), Location(file.name)) for key, spec in specs.items()
    )
    return replace(book, settings=replace(book.settings, exclusions=tuple(exclusions)))


def _wishes(config: MkDocsConfig) -> Wishes:
    extensions = {
        name: config.mdx_configs.get(name, {}) for name in config.markdown_extensions if isinstance(name, str)
    }
    return Wishes(config.nav, list(config.plugins), extensions, config.use_directory_urls)


def _report(diagnostics: Iterable[Diagnostic]) -> None:
    for found in diagnostics:
        _log.log(logging.WARNING if found.severity == "error" else logging.INFO, _described(found))


def _described(found: Diagnostic) -> str:
    severity = _("error") if found.severity == "error" else _("warning")
    return f"{found.location}: {severity}[{found.code}]: {found.message}\n{found.hint}"
