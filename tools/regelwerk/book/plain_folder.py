"""A folder of Markdown that was not laid out for regelwerk: whether this is one, and what in it is not read."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from urllib.parse import unquote

from regelwerk.book.folder import Folder, is_leftover
from regelwerk.book.page import PAGE_ENDINGS
from regelwerk.document.diagnostics import BookError, Diagnostic, warning
from regelwerk.document.source import Location
from regelwerk.messages import _

CONFIG_FILES = ("mkdocs.yml", "mkdocs.yaml")
OUTPUT_MARKER = ".regelwerk-output"
"""Lists the subfolders that regelwerk wrote, one a line."""
TOOL_MARKERS = (".obsidian", "_config.yml", "_config.yaml", "_quarto.yml")
"""They lie at the top of a vault or site."""
UNREAD_PAGE_ENDINGS = (".mdx", ".qmd", ".rmd")

_MADE_BY_TOOLS = frozenset(
    ("node_modules", "__pycache__", "_site", "_book", "_includes", "_layouts", "regelwerk-rescued", "wiki-sync")
)
_ABOUT_THE_PROJECT = re.compile(r"(?:readme|licen[cs]e|changelog|contributing|code_of_conduct)\b", re.IGNORECASE)
_TARGET = re.compile(r"\]\(<?((?:\.\./|/)[^)#?>\s]+)")


def lies_as_it_is(folder: Folder, has_config: bool) -> bool:
    """Whether the whole folder is the book. `rules/` is one of its chapters only if it links to the others."""
    if folder.root in (Path.home().resolve(), folder.root.parent):
        return False
    if (folder.root / "rules").is_dir():
        return not has_config and _links_out_of_rules(folder)
    return any(not (has_config and _ABOUT_THE_PROJECT.match(name)) for name in _pages_beside_rules(folder.root))


def is_foreign(path: Path) -> bool:
    """For a subfolder: what tools installed or wrote there, or a book of its own."""
    if path.name in _MADE_BY_TOOLS or path.parts[-2:] == ("vendor", "bundle") or path.name in written_in(path.parent):
        return True
    return _holds(path, "pyvenv.cfg", *CONFIG_FILES)


def skipper(problems: list[Diagnostic]) -> Callable[[str, Path], bool]:
    def skips(name: str, path: Path) -> bool:
        if _holds(path, *CONFIG_FILES):
            message, hint = _("This folder is a book of its own, and is not read."), _("Run the command inside it.")
            problems.append(warning("book-pages-not-read", Location(name), message, hint))
        return is_foreign(path)

    return skips


def written_in(out: Path) -> list[str]:
    marker = out / OUTPUT_MARKER
    return marker.read_text(errors="replace").split() if _holds(out, OUTPUT_MARKER) else []


def pages_left_out(folder: Folder, read: int) -> Iterator[Diagnostic]:
    """For a folder without settings, of which only `rules/` with so many pages was read."""
    beside = (name for name in _pages_beside_rules(folder.root) if not _ABOUT_THE_PROJECT.match(name))
    if len(names := [*islice(beside, read + 1)]) > read:
        message = _("Only `rules/` is read, though most pages lie outside it, as this one does.")
        hint = _("Write `docs_dir: .` into a file mkdocs.yml to read them all, or `docs_dir: rules` to leave it so.")
        yield warning("book-pages-not-read", Location(names[0]), message, hint)


def _holds(folder: Path, *names: str) -> bool:
    """A folder that may not be entered holds nothing here. Whoever lists it says so."""
    return any(os.path.lexists(folder / name) for name in names)


def _pages_beside_rules(root: Path) -> Iterator[str]:
    for parent, folders, files in os.walk(root):
        here = Path(parent)
        if "sitemap.xml.gz" in files and here != root:  # a site that MkDocs built has a folder for each page
            folders.clear()
        own = ("rules", "proposals") if here == root else ()
        folders[:] = sorted(one for one in folders if not (one in own or is_leftover(one) or is_foreign(here / one)))
        for file in sorted(files):
            if file.lower().endswith(PAGE_ENDINGS + UNREAD_PAGE_ENDINGS) and not is_leftover(file):
                yield (here / file).relative_to(root).as_posix()


def _links_out_of_rules(folder: Folder) -> bool:
    """Such a link is an error in a book that is only `rules/`, so no sound one is mistaken for a plain folder."""
    beside = {_address(name) for name in _pages_beside_rules(folder.root) if not _ABOUT_THE_PROJECT.match(name)}
    names = [name for name, _path in folder.files("rules", []) if name.lower().endswith(PAGE_ENDINGS)] if beside else []
    inside = {_address(name.removeprefix("rules/")) for name in names}
    for name in names:
        with suppress(BookError):
            text = re.sub(r"(?s)(`+).*?\1|<!--.*?-->", "", folder.read(name).text)
            for target in _TARGET.findall(text):
                address = _address(posixpath.join(posixpath.dirname(name), unquote(target)).lstrip("/"))
                is_from_top = target.startswith("/rules/") and address.removeprefix("rules/") in inside
                if (address in beside or is_from_top) and address not in inside:
                    return True
    return False


def _address(path: str) -> str:
    return re.sub(r"(?:(?:^|/)index)?\.(?:md|markdown|html)$", "", posixpath.normpath(path))
