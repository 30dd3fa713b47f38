"""From a folder on disk to a book."""

from __future__ import annotations

from pathlib import Path

from regelwerk.book.book import Book
from regelwerk.book.dialects import with_dialect
from regelwerk.book.files.changes import recover
from regelwerk.book.files.journal import rescued_files
from regelwerk.book.folder import Folder, read_found
from regelwerk.book.page import PAGE_ENDINGS, Page
from regelwerk.book.plain_folder import TOOL_MARKERS, UNREAD_PAGE_ENDINGS, pages_left_out, skipper
from regelwerk.book.settings import CONFIG_FILES, Settings, read_settings
from regelwerk.document.diagnostics import BookError, Diagnostic, collecting, refusal, warning
from regelwerk.document.ids import media_id
from regelwerk.document.source import Location, Source
from regelwerk.messages import _

_NEARLY_PAGES = (".md.txt", ".mdown", ".mkd", ".mkdn")
"""Notepad adds its own ending. The others are pages to MkDocs, and so no files of the site."""


def find_root(start: Path) -> Path:
    """The book that holds this folder, so that commands work from anywhere inside it."""
    start = start.resolve()
    for folder in (start, *start.parents):
        if any((folder / name).is_file() for name in CONFIG_FILES):
            return folder
        came_from = start.relative_to(folder).parts[:1]
        if came_from in ((), ("rules",), ("proposals",)) and (folder / "rules").is_dir() and not _holds_pages(folder):
            return folder
    marked = (one for one in (start, *start.parents) if any((one / name).exists() for name in TOOL_MARKERS))
    return next((one for one in marked if one != Path.home().resolve()), start)


def _holds_pages(folder: Path) -> bool:
    """A rules folder may have a chapter called `rules`, and is still no book of its own."""
    return folder.name == "rules" and any(page.name != "README.md" for page in folder.glob("*.md"))


def load_book(
    root: Path,
    *,
    config_file: str | None = None,
    may_be_empty: bool = False,
    may_be_plain: bool = True,
    uses_cache: bool = False,
) -> Book:
    """Read all files. No page is parsed yet; `prepare_outlines` does that for all of them at once."""
    folder = Folder(root)
    if folder.root.is_dir():
        recover(folder)
    settings = read_settings(folder, config_file, may_be_plain)
    if not may_be_empty and not folder.path(settings.rules).is_dir():
        message = _("There is no book here: the folder `{rules}` is missing.", rules=settings.rules)
        hint = _("Go to your book's folder or name it with `-C`. `regelwerk init DIR` starts a new book.")
        raise refusal("book-missing", Location(str(root)), message, hint)
    problems = [*settings.warnings, *rescued_files(folder)]
    pages, media = _read_folder(folder, settings, settings.rules, problems)
    proposal_pages, others = _read_folder(folder, settings, settings.proposals, problems)
    if not settings.config_file and not settings.is_plain_folder and not may_be_empty:
        problems += pages_left_out(folder, len(pages))
    for exclusion in settings.exclusions:
        inside = (settings.name_of(page.path) for page in proposal_pages.values())
        problems += exclusion.doubts([*pages, *media, *(name for name in inside if not name.startswith("../"))])
    for name in media:
        if name.lower().endswith(_NEARLY_PAGES):
            place = Location(settings.path_of(name))
            hint = _("Take `.txt` off its name.") if name.lower().endswith(".txt") else _("End its name with `.md`.")
            problems.append(warning("page-file-name", place, _("This file is not read as a page."), hint))
        elif name.lower().endswith(UNREAD_PAGE_ENDINGS):
            hint = _("If it holds no program code, end its name with `.md`.")
            place = Location(settings.path_of(name))
            problems.append(warning("page-file-name", place, _("This file is not read as a page."), hint))
    for name in others:
        if name[:1].isdigit() and name.endswith((".txt", ".yml", ".yaml")):
            message = _("This file is not read as a proposal.")
            problems.append(
                warning(
                    "proposal-file-name",
                    Location(f"{settings.proposals}/{name}"),
                    message,
                    _("End its name with `.md`."),
                )
            )
    media += _beside_proposals(settings, others, media, problems)
    settings = with_dialect(folder, settings, [*pages.values(), *proposal_pages.values()], media, problems)
    return Book(folder, settings, pages, frozenset(media), proposal_pages, tuple(problems), uses_cache=uses_cache)


def _beside_proposals(settings: Settings, files: list[str], media: list[str], problems: list[Diagnostic]) -> list[str]:
    """The names of those files among the proposals that have a wiki id of their own."""
    by_id = {media_id(name, settings.wiki.naming): name for name in media} if files else {}
    names = []
    for path in (f"{settings.proposals}/{file}" for file in files):
        name = settings.name_of(path)
        if (first := by_id.setdefault(media_id(name, settings.wiki.naming), name)) == name:
            names.append(name)
        else:
            message = _(
                "No page can show this file, since `{first}` has the same name in the wiki.",
                first=settings.path_of(first),
            )
            problems.append(warning("media-duplicate-id", Location(path), message, _("Rename one of them.")))
    return names


def _read_folder(
    folder: Folder, settings: Settings, top: str, problems: list[Diagnostic]
) -> tuple[dict[str, Page], list[str]]:
    pages: dict[str, Page] = {}
    others = []
    for path, on_disk in folder.files(top, problems, skipper(problems) if top == "." else None):
        name = path.removeprefix(top + "/")
        if top == settings.rules and path.startswith(settings.proposals + "/"):
            continue
        if not name.lower().endswith(PAGE_ENDINGS):
            others.append(name)
            continue
        with collecting(problems):
            if name in pages:
                message = _("Two files have this name, one with composed and one with decomposed umlauts.")
                raise refusal("page-duplicate-id", Location(path), message, _("Merge them, or rename one."))
            try:
                source = read_found(path, on_disk)
            except BookError as problem:
                problems.extend(problem.diagnostics)
                source = Source(path, "")  # it stays a page, so that links to it raise no second alarm
            pages[name] = Page(name, source, settings.wiki.naming)
    return pages, others
