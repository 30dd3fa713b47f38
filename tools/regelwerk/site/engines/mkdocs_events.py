"""Handing a staged site to MkDocs. Its pages stay in memory, so other plugins still see the author's own folder."""

from __future__ import annotations

import logging
import posixpath
import re
from html import unescape
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from mkdocs.config.base import LegacyConfig
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page
from mkdocs.theme import Theme

from regelwerk.book.book import Book
from regelwerk.document.yaml_reader import read_yaml
from regelwerk.messages import _
from regelwerk.site.engines.config import TEXT_KEYS
from regelwerk.site.search import BOOK_SCRIPT, book_script, spell_out_umlauts
from regelwerk.site.staged_page import StagedPage, inert
from regelwerk.site.staged_site import Site
from regelwerk.site.template_words import template_words
from regelwerk.site.theme import (
    SCRIPTS,
    STYLES,
    escaped_once,
    footer_of,
    own_overrides,
    theme_settings,
    toc_settings,
)

_log = logging.getLogger("mkdocs.plugins.regelwerk")
_FINISHED_HTML = re.compile(r'^<div class="rw-text">.*', re.MULTILINE)
_SEARCH_INDEX = "search/search_index.json"
_STAND_IN = "<div data-rw-held></div>"
_ID = re.compile(r' (?:id|name)="([^"]*)"')
_LOCAL_TARGET = re.compile(r'(<(?:a|img|video|audio)\b[^>]*? (?:href|src)=")([^"#:/][^"#:]*)(?=["#])')


class StagedSitePlugin(BasePlugin[LegacyConfig]):  # type: ignore[no-untyped-call]
    site: Site

    @event_priority(100)
    def on_config(self, config: MkDocsConfig) -> None:
        language = self.site.book.settings.language
        _set_theme(config, self.site)
        _set_search(config)
        config.update({key: inert(unescape(config[key])) for key in TEXT_KEYS if config[key]})
        config.copyright = footer_of(config.copyright, self.site.book)
        config.nav = self.site.nav
        config.extra["regelwerk"] = template_words(language)
        config.extra_css = [*STYLES, *config.extra_css]
        config.extra_javascript = [*SCRIPTS, *config.extra_javascript]
        config.mdx_configs["toc"] = toc_settings(config.mdx_configs.get("toc", {}), language)
        config.markdown_extensions = list(dict.fromkeys([*config.markdown_extensions, "attr_list"]))

    @event_priority(100)
    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        """Only what the book holds is published: MkDocs' own list may have leftovers, and links that lead outside."""
        others = [file for file in files if file.src_dir != config.docs_dir]
        others.append(File.generated(config, BOOK_SCRIPT, content=book_script(self.site, _SEARCH_INDEX)))
        pages = [_StagedFile(name, page, self.site, config) for name, page in self.site.pages.items()]
        media = [File(name, config.docs_dir, config.site_dir, config.use_directory_urls) for name in self.site.media]
        for file in media:
            file.abs_src_path, file.inclusion = str(self.site.media[file.src_uri]), InclusionLevel.INCLUDED
        taken = {page.dest_uri: page.src_uri for page in pages}
        for file in (file for file in media if file.dest_uri in taken):
            _log.warning(
                _(
                    "`{file}` is not on the site: the page `{page}` has its address.",
                    file=file.src_uri,
                    page=taken[file.dest_uri],
                )
            )
        return Files([*others, *pages, *(file for file in media if not file.is_documentation_page())])

    @event_priority(-100)
    def on_page_markdown(self, markdown: str, /, *, page: Page, **_: Any) -> str:
        """Markdown would parse the finished HTML twice, only to hand it on. So it is held back meanwhile."""
        return page.file.hold_back(markdown) if isinstance(page.file, _StagedFile) else markdown

    @event_priority(100)
    def on_page_content(self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        """MkDocs turns file names into URLs only in Markdown links, so it is done here for those in HTML."""
        if not isinstance(page.file, _StagedFile):
            return html
        folder, html = posixpath.dirname(page.file.src_uri), page.file.put_back(html)
        page.present_anchor_ids = set(_ID.findall(html))  # MkDocs noted them before Markdown's escapes were undone

        def with_url(found: re.Match[str]) -> str:
            file = files.src_uris.get(posixpath.normpath(posixpath.join(folder, unquote(found[2]))))
            return found[1] + file.url_relative_to(page.file) if file else found[0]

        return _LOCAL_TARGET.sub(with_url, html)

    def on_post_page(self, output: str, /, **_: Any) -> str:
        return escaped_once(output)

    def on_post_template(self, output_content: str, /, **_: Any) -> str:
        return escaped_once(output_content)

    @event_priority(-100)
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        if "search" in config.plugins and (index := Path(config.site_dir, _SEARCH_INDEX)).is_file():
            spell_out_umlauts(index)


class _StagedFile(File):
    def __init__(self, name: str, page: StagedPage, site: Site, config: MkDocsConfig) -> None:
        super().__init__(name, config.docs_dir, config.site_dir, config.use_directory_urls)
        self.content_string = page.text
        self.inclusion = InclusionLevel.NOT_IN_NAV if name in site.unlisted else InclusionLevel.UNDEFINED
        if name.startswith("templates/"):  # MkDocs would keep this folder back
            self.inclusion = InclusionLevel.INCLUDED
        if page.source:
            self.abs_src_path = str(site.book.folder.path(page.source))
            self.edit_uri = posixpath.relpath(page.source, site.book.settings.rules)
        else:
            self.generated_by, self.edit_uri = "regelwerk", None
        self._held: list[str] = []

    def hold_back(self, markdown: str) -> str:
        self._held = _FINISHED_HTML.findall(markdown)
        return _FINISHED_HTML.sub(_STAND_IN, markdown)

    def put_back(self, html: str) -> str:
        held = iter(self._held)
        return re.sub(_STAND_IN, lambda _: next(held, ""), html)


def _set_theme(config: MkDocsConfig, site: Site) -> None:
    book = site.book
    if config.theme.name == "mkdocs" and not _names_a_theme(book):
        config.theme = Theme("material")
    config.theme.update(theme_settings(config.theme, book.settings.language))
    config.theme.dirs.insert(bool(config.theme.custom_dir), str(own_overrides()))


def _names_a_theme(book: Book) -> bool:
    keys = read_yaml(book.folder.read(book.settings.config_file)).entries() if book.settings.config_file else {}
    return "theme" in keys or "INHERIT" in keys


def _set_search(config: MkDocsConfig) -> None:
    """MkDocs drops the search as soon as a site lists any plugin, which nobody who adds `regelwerk` means."""
    if config.theme.name != "material":
        return
    from material.plugins.search.plugin import SearchPlugin  # type: ignore[import-untyped]

    if (plain := config.plugins.pop("search", None)) is not None:  # chosen before the theme was
        for methods in config.plugins.events.values():
            methods[:] = [method for method in methods if getattr(method, "__self__", None) is not plain]
    if "material/search" not in config.plugins:
        search = SearchPlugin()
        search.load_config({})
        config.plugins["material/search"] = search
