"""A wiki's `data/pages` and `data/media` folders to the files of a book."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from regelwerk.book.book import Book
from regelwerk.book.encoding import decode
from regelwerk.book.folder import Folder, read_found, unreadable
from regelwerk.book.page import PAGE_ENDINGS, Page
from regelwerk.book.parallel import Progress, map_pages
from regelwerk.document import ids, tree
from regelwerk.document.diagnostics import Diagnostic, collecting, has_errors, refusal, suggestion, warning
from regelwerk.document.source import Location, Source
from regelwerk.dokuwiki.typography import SMILEYS
from regelwerk.messages import _
from regelwerk.presentation.plain_pages import is_generated
from regelwerk.wiki.addresses import TEMPLATES, media_name, new_page_name, page_name, prefixed, wiki_page_id
from regelwerk.wiki.file_names import decoded, file_name, own_file_note, usual_file
from regelwerk.wiki.handkept.page import ImportedProposals, import_proposals, looks_handkept, with_moved_links
from regelwerk.wiki.page_import import import_page
from regelwerk.wiki.report.identity import is_report
from regelwerk.wiki.review.marks import without_marks

MAX_MEDIA_BYTES = 1_000_000_000

_RAW_KIND = re.compile(r"</?([\w-]+)|\{\{\s*([\w-]+)\s*>|~~([A-Z]+)")


@dataclass
class FolderImport:
    files: dict[str, bytes] = field(default_factory=dict)
    """By their paths in the book."""
    pages: int = 0
    characters: int = 0
    raw_characters: int = 0
    raw_kinds: Counter[str] = field(default_factory=Counter)
    diagnostics: list[Diagnostic] = field(default_factory=list)
    """An error stands for a file that could not be read."""
    media: int = 0
    proposals: ImportedProposals | None = None
    handkept: list[str] = field(default_factory=list)
    """The ids of the pages that look like lists of proposals, and were imported as rules."""


def import_folder(
    book: Book, pages: Path, media: Path | None, progress: Progress | None = None, proposals_id: str | None = None
) -> FolderImport:
    """Only reads. With a namespace in the settings, the folders may be the wiki's own or that namespace's."""
    if (pages / "pages").is_dir() and any((pages / name).is_dir() for name in ("attic", "meta", "media_attic")):
        message, hint = (
            _("This is the wiki's whole `data` folder."),
            _("Name `{folder}` instead.", folder=pages / "pages"),
        )
        raise refusal("import-no-pages", Location(str(pages)), message, hint)
    result = FolderImport()
    if media:
        _add_media(book, _within_namespace(book, media), result)
    media_files = list(result.files)
    found = _wiki_pages(book, _within_namespace(book, pages), result.diagnostics)
    if not found and not has_errors(result.diagnostics):
        message = _("There are no wiki pages in this folder.")
        raise refusal("import-no-pages", Location(str(pages)), message, _("Name the wiki's `data/pages` folder."))
    sources = {name: source for name, (_file, source) in found.items()}
    proposals_page = None if proposals_id is None else _page_with_id(book, proposals_id, sources)
    future = replace(
        book.with_pages({name: Source(book.settings.path_of(name), "") for name in found}),
        media=book.media | {book.settings.name_of(path) for path in result.files},
    )
    originals = [Page(name, source, book.settings.wiki.naming) for name, (_file, source) in found.items()]
    for page, (markdown, raw, warnings) in zip(
        originals, map_pages(partial(_convert, future), originals, progress), strict=True
    ):
        file = found[page.name][0]
        note = "" if file == usual_file(book, page.name) else own_file_note(file)
        result.files[book.settings.path_of(page.name)] = (note + markdown).encode()
        result.pages += 1
        result.characters += len(page.source.text)
        result.raw_characters += sum(length for _kind, length in raw)
        result.raw_kinds.update(kind for kind, _length in raw if kind)
        result.diagnostics += warnings
    if proposals_page:
        _take_proposals(future, proposals_page, sources, result)
    else:
        result.handkept = [wiki_page_id(book, name) for name, source in sources.items() if looks_handkept(name, source)]
    texts = b"".join(content for path, content in result.files.items() if path.endswith(PAGE_ENDINGS))
    for path in media_files:  # a wiki keeps the pictures of all scenes that were ever exported to it
        if is_generated(name := book.settings.name_of(path)) and name.encode() not in texts:
            del result.files[path]
    result.media = len(result.files.keys() & media_files)
    return result


def _page_with_id(book: Book, typed: str, names: Collection[str]) -> str:
    """With or without the book's namespace, and also as the file's path."""
    ids_there = {wiki_page_id(book, name): name for name in names}
    wanted = ids.clean_id(typed.removesuffix(".txt").replace("/", ":"), book.settings.wiki.naming)
    ending = [name for wiki_id, name in ids_there.items() if wiki_id.endswith(f":{wanted}")]
    if name := ids_there.get(wanted) or ids_there.get(prefixed(book, wanted)) or (len(ending) == 1 and ending[0]):
        return name
    hint = suggestion(wanted, ids_there, _("Give its id, as in the wiki's address bar."))
    raise refusal("import-no-proposals", Location("--proposals"), _("There is no page `{name}`.", name=typed), hint)


def _take_proposals(future: Book, name: str, sources: Mapping[str, Source], result: FolderImport) -> None:
    settings = future.settings
    paths = {one: settings.path_of(one) for one in sources}
    pages = {one: Page(one, decode(path, result.files[path]), settings.wiki.naming) for one, path in paths.items()}
    result.proposals = found = import_proposals(
        replace(future, pages={**future.pages, **pages}, base=None), name, sources
    )
    gone = {one: path for one, path in paths.items() if path in found.moved}
    for path in gone.values():
        del result.files[path]
    result.files |= found.files
    for path in (*(path for one, path in paths.items() if one not in gone), *found.files):
        result.files[path] = with_moved_links(future, path, result.files[path].decode(), found.moved).encode()
    result.pages -= len(gone)
    result.diagnostics = list(dict.fromkeys([*result.diagnostics, *found.warnings]))


def _convert(book: Book, original: Page) -> tuple[str, list[tuple[str, int]], tuple[Diagnostic, ...]]:
    imported = import_page(book, original.name, original.source)
    return imported.markdown, [(_kind(raw), len(raw.text)) for raw in imported.raw], imported.warnings


def _kind(raw: tree.Raw | tree.RawBlock) -> str:
    """What the summary calls it. A closing tag is not counted again."""
    if isinstance(raw, tree.RawBlock):
        return _("whole blocks")
    if raw.text.startswith("\n"):  # a part of the `<WRAP>` around it
        return ""
    if not (found := _RAW_KIND.match(raw.text)):
        return _("smileys") if raw.text in SMILEYS else _("other markup")
    if found[1]:
        return "" if raw.text.startswith("</") else f"<{found[1]}>"
    return f"{{{{{found[2]}>…}}}}" if found[2] else f"~~{found[3]}~~"


def _within_namespace(book: Book, top: Path) -> Path:
    below = top / file_name(book.settings.wiki.namespace)
    return below if below.is_dir() else top


def _files(top: Path, problems: list[Diagnostic]) -> Iterator[tuple[str, Path, Location]]:
    for name, path in Folder(top).files(".", problems):
        if not name.endswith("_dummy"):  # DokuWiki ships these to keep its empty folders
            yield name, path, Location((top / name).as_posix())


def _wiki_pages(book: Book, top: Path, problems: list[Diagnostic]) -> dict[str, tuple[str, Source]]:
    """By its name in the book, each page's file below the wiki's `pages/`, and its text."""
    pages: dict[str, tuple[str, Source]] = {}
    prefix = file_name(prefixed(book, ""))
    for file, path, place in _files(top, problems):
        if not file.endswith(".txt"):
            message, hint = (
                _("This is no wiki page, so it is left out."),
                _("Media come from the folder after `--media`."),
            )
            problems.append(warning("import-other-file", place, message, hint))
            continue
        with collecting(problems):
            name = _page_name(book, file, place, problems)
            if name in pages:
                message = _("This file and `{other}` would both become `{name}`.", other=pages[name][0], name=name)
                raise refusal("page-duplicate-id", place, message, _("Rename or remove one of them, and import again."))
            if is_report(book, wiki_page_id(book, name), (source := read_found(place.path, path)).text):
                message = _("This is the check report, so it is left out.")
                problems.append(
                    warning("import-other-file", place, message, _("`regelwerk wiki sync` writes it anew."))
                )
                continue
            pages[name] = prefix + file, Source(source.path, without_marks(source.text))
    return pages


def _page_name(book: Book, file: str, place: Location, problems: list[Diagnostic]) -> str:
    naming = book.settings.wiki.naming
    steps = [re.sub(r"\A\.|[/\\:\x00-\x1f]", "_", decoded(step)) or "_" for step in file[:-4].split("/")]
    name, typed = new_page_name(steps, naming), ":".join(steps)
    if steps[-1] in TEMPLATES:
        return name
    if (clean := ids.clean_id(typed, naming)) == typed:
        return page_name(book, prefixed(book, clean)) or name
    message = _(
        "With these settings the wiki's id for this page is `{clean}`, so links do not lead to this file.", clean=clean
    )
    keeps_accents = ids.clean_id(typed, replace(naming, deaccent=0)) == typed
    hint = (
        _("If your wiki keeps umlauts in its ids, set `wiki: deaccent: 0` and import again.")
        if keeps_accents
        else _("The export keeps the file's name. Remove `wiki_file` from the page to get the usual one.")
    )
    problems.append(warning("import-unusual-name", place, message, hint))
    return name


def _add_media(book: Book, top: Path, result: FolderImport) -> None:
    files = list(_files(top, result.diagnostics))
    if sum(path.stat().st_size for _file, path, _place in files if path.is_file()) > MAX_MEDIA_BYTES:
        message = _("The media are larger than {size:,} MB in all.", size=MAX_MEDIA_BYTES // 1_000_000)
        hint = _(
            "Copy what is in this folder into `{rules}/` yourself, and import without `--media`.",
            rules=book.settings.rules,
        )
        raise refusal("limit-media-size", Location(str(top)), message, hint)
    for file, path, place in files:
        inside = ids.media_id(decoded(file), book.settings.wiki.naming)
        name = media_name(book, prefixed(book, inside))
        target = book.settings.path_of(name or "")
        with collecting(result.diagnostics):
            if not name or name.endswith(PAGE_ENDINGS) or target in result.files:
                message = _(
                    "This file cannot keep its name in the book: it would be a page, or another file has its id."
                )
                raise refusal("import-media-name", place, message, _("Rename it, and import again."))
            try:
                if not path.is_file():
                    raise OSError(0, _("it is no ordinary file"))
                result.files[target] = path.read_bytes()
            except OSError as problem:
                raise unreadable(place, file, problem) from None
