"""A link after a move, spelt as it was: a wikilink stays one, and so do Liquid, `.html` and a path from the top."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from urllib.parse import unquote

from regelwerk.book.book import Book
from regelwerk.book.links import MissingAnchor, ToMedia, ToPage, relative_target, resolve
from regelwerk.book.page import PAGE_ENDINGS, Page
from regelwerk.book.page_addresses import vault_of
from regelwerk.document.dialect import BY_NAME, PLAIN
from regelwerk.document.source import Source
from regelwerk.workflow.link_edits import Link

_PARTS = re.compile(
    r"""(?P<head>(?:\{\{[^{}"']*\}\})*(?:\{%-? *(?P<tag>link|post_url) +|\{\{-? *["'])?)"""
    r"""(?P<path>(?(tag)[^%]*?(?= *-?%\})|(?:[^#?"']|["'](?! *\\?\|))*))(?P<tail>.*)""",
    re.DOTALL,
)


def respelt(here: str, moved: Mapping[str, str], link: Link) -> str | None:
    """For a link that comes to stand at the path `here`. None for an ordinary one, which becomes a relative path."""
    settings, is_foreign = link.book.settings, link.target.startswith((BY_NAME, "{"))
    if link.is_data or (settings.dialect is PLAIN and link.target.startswith(("/", ".", "#"))):
        return None
    if (there := _path(link.book, link.here, link.target)) is None:
        return link.target if is_foreign else None
    if settings.dialect is PLAIN and not _starts_at_top(link, there):
        return None
    after, goal = link.book.derived(_after, tuple(moved.items())), moved.get(there, there)
    page = _page_at(link.book, link.here, here)
    spellings = (
        _by_name(after, here, goal, link) if link.target.startswith(BY_NAME) else _by_path(here, there, goal, link)
    )
    return next((one for one in (link.target, *spellings) if _path(after, page, one) == goal), None)


def _by_name(after: Book, here: str, goal: str, link: Link) -> Iterator[str]:
    name, mark, part = link.target.removeprefix(BY_NAME).partition("#")
    ending = ".md" if name.endswith(".md") else ""
    if name.startswith(("./", "../")):
        path = posixpath.relpath(f"/{goal}", f"/{posixpath.dirname(here)}").removesuffix(".md")
        yield f"{BY_NAME}{'' if path.startswith('../') else './'}{path}{ending}{mark}{part}"
    elif "/" in name:
        yield f"{BY_NAME}{after.settings.name_of(goal).removesuffix('.md')}{ending}{mark}{part}"
    yield f"{BY_NAME}{after.derived(vault_of).shortest_name(here, goal)}{ending}{mark}{part}"


def _by_path(here: str, there: str, goal: str, link: Link) -> Iterator[str]:
    settings, parts = link.book.settings, _PARTS.fullmatch(link.target)
    if not parts or not (typed := parts["path"]):
        return
    top = posixpath.join(settings.dialect.site_folder or settings.rules, "_posts" * (parts["tag"] == "post_url"), "x")
    if parts["head"] or typed.startswith("/") or _starts_at_top(link, there):
        base = dict(settings.dialect.variables).get("baseurl", "").rstrip("/")
        paths = [
            (f"{base}/" if typed.startswith(f"{base}/") else "/" * typed.startswith("/")) + relative_target(top, goal)
        ]
    else:  # or from the page's address, which is a folder of its own
        paths = [relative_target(here, goal), relative_target(here.rpartition(".")[0] + "/x", goal)]
        paths = [posixpath.basename(paths[0]), *paths] if "/" not in typed else paths
    for path in paths:
        yield parts["head"] + (unquote(path) if parts["tag"] else _with_ending(path, typed)) + parts["tail"]


def _with_ending(path: str, typed: str) -> str:
    if typed.lower().endswith(PAGE_ENDINGS) or not path.lower().endswith(PAGE_ENDINGS):
        return path
    stem = path.rpartition(".")[0]
    if typed.endswith(".html"):
        return f"{stem}.html"
    folder = re.sub(r"(?<![^/])(?:index|README)\Z", "", stem)
    return (folder or "./") if folder != stem else stem + "/" * typed.endswith("/")


def _starts_at_top(link: Link, there: str) -> bool:
    written = unquote(link.target.partition("#")[0])
    is_relative = posixpath.normpath(posixpath.join(posixpath.dirname(link.here.path), written)) == there
    return not is_relative and link.book.settings.path_of(written) == there


def _path(book: Book, here: Page, target: str) -> str | None:
    """Without the fragment, so that no page is parsed for it."""
    match resolve(book, here, re.sub(r"""#[^"']*""", "", target)):
        case ToPage(page) | MissingAnchor(page):
            return page.path
        case ToMedia(name):
            return book.settings.path_of(name)
    return None


def _after(book: Book, moves: tuple[tuple[str, str], ...]) -> Book:
    moved = dict(moves)
    pages = (_page_at(book, page, moved.get(page.path, page.path)) for page in book.pages.values())
    return replace(book, pages={page.name: page for page in pages})


def _page_at(book: Book, page: Page, path: str) -> Page:
    if path == page.path:
        return page
    return Page(book.settings.name_of(path), Source(path, page.source.text, dialect=page.source.dialect), page.naming)
