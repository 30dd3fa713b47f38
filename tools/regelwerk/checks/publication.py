"""What of a book its readers get. The site and the wiki both ask here."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from regelwerk.blocks.texts import references_of
from regelwerk.book.book import Book
from regelwerk.book.conflicts import is_conflict_copy
from regelwerk.book.links import Destination, MissingAnchor, ToMedia, ToPage, resolve
from regelwerk.book.page import Page
from regelwerk.document import tree
from regelwerk.document.diagnostics import Diagnostic, warning
from regelwerk.document.source import Location, Source, Span
from regelwerk.document.walk import find
from regelwerk.messages import _

_FOR_THE_THEME = (".css", ".js", ".png", ".jpg", ".svg", ".ico")
_PAGE_LINE = re.compile(r"""\bpage: *["']?(?:\./|/)?([^"'\n#,}]*\w)""")


def is_published(book: Book, path: str) -> bool:
    """For any file, by its path in the book."""
    settings = book.settings
    if not settings.exclusions:
        return True
    is_proposal = path.startswith(settings.proposals + "/")
    return not settings.excludes(path) and not (is_proposal and path in book.standing.derived(_withheld))


def is_shown(book: Book, place: Location) -> bool:
    """Whether readers get that line: its file is published, and it stands in no box that the edition leaves out."""
    if not is_published(book, place.path):
        return False
    return not (book.whole and any(place.line in lines for lines in book.derived(_hidden_lines).get(place.path, ())))


def hidden_boxes(page: Page) -> list[Span]:
    """Those that an edition leaves out of its page."""
    return page.derived(_hidden_boxes) if page.source.without else []


def published_pages(book: Book) -> list[Page]:
    return [page for page in book.pages.values() if not book.settings.excludes(page.path)]


def for_readers(book: Book) -> Book:
    """The book without the proposals that are kept back. Excluded pages stay, since formulas may use their names."""
    return book.derived(_for_readers) if book.settings.exclusions and book.proposal_pages else book


def published_media(book: Book) -> dict[str, Path]:
    """By name. A file among the proposals or in a plain folder is published only if something published uses it."""
    settings, media = book.settings, {}
    for name in sorted(book.media):
        path = settings.path_of(name)
        needs_a_use = settings.is_plain_folder or path.startswith(settings.proposals + "/")
        is_wanted = not needs_a_use or name in for_readers(book).derived(_used_media)
        if is_wanted and not settings.excludes(path) and not is_conflict_copy(name):
            media[name] = book.folder.path(path)
    return media


def is_kept_back(book: Book, destination: Destination) -> bool:
    match destination:
        case ToPage(page):
            return not is_published(book, page.path)
        case MissingAnchor(page):
            return not is_published(book, page.path) or bool(hidden_boxes(page))
        case ToMedia(name):
            return book.settings.excludes(book.settings.path_of(name))
    return False


def excluded_link(place: Location) -> Diagnostic:
    message = _("This leads to a file that is not published, so readers get only its text.")
    hint = _("Remove the link, or change `exclude_docs` or `draft_docs` in mkdocs.yml.")
    return warning("link-excluded", place, message, hint)


def withheld_proposals(book: Book) -> list[Diagnostic]:
    """The pending ones that readers would expect to see, since they do not only change excluded pages."""
    if for_readers(book) is book:
        return []
    from regelwerk.proposals.catalog import catalog_of

    settings, found = book.settings, []
    for proposal in catalog_of(book).proposals:
        path, pending = proposal.page.path, [one for one in proposal.with_items if one.status.is_pending]
        if not pending or is_published(book, path) or settings.excludes(path):
            continue
        pages = [settings.path_of(patch.place.page) for one in pending for patch in one.patches]
        if not pages or not all(map(settings.excludes, pages)):
            message = _("This proposal is not published, since it, or one that it requires, changes an excluded page.")
            hint = _(
                "Move the patches for excluded pages into a proposal of their own, which this one does not require."
            )
            found.append(warning("proposal-excluded", Location(path), message, hint))
    return found


def _hidden_boxes(page: Page) -> list[Span]:
    return [box.span for box in find(page.document, tree.Admonition) if box.hidden]


def _hidden_lines(book: Book) -> dict[str, list[range]]:
    """By the file in which they are typed."""
    lines = defaultdict(list)
    for page in (*book.pages.values(), *book.proposal_pages.values()):
        for text, file, offset in (piece for span in hidden_boxes(page) for piece in page.source.typed(span)):
            lines[file.path].append(range(file.locate(offset).line, file.locate(offset + len(text) - 1).line + 1))
    return lines


def _for_readers(book: Book) -> Book:
    kept = {name: page for name, page in book.proposal_pages.items() if is_published(book, page.path)}
    if len(kept) == len(book.proposal_pages):
        return book
    if book.base is None:
        return replace(book, proposal_pages=kept)
    return replace(book, proposal_pages=kept, base=for_readers(book.base))


def _withheld(book: Book) -> frozenset[str]:
    """The paths of the proposals that change an excluded page, and of those that build on them.

    They go as a whole: title, reasons and notes tell what the page holds as surely as the patch does.
    """
    from regelwerk.proposals.catalog import catalog_of

    catalog, settings, paths = catalog_of(book), book.settings, set()
    for page in book.proposal_pages.values():
        whole = catalog.on_page(page)
        names = [patch.place.page for one in (whole.with_items if whole else ()) for patch in one.patches]
        if whole is None or whole.id in catalog.broken:  # a patch that cannot be read still names its page
            names += (name + ending for name in _PAGE_LINE.findall(page.source.text) for ending in ("", ".md"))
        if settings.excludes(page.path) or any(settings.excludes(settings.path_of(name)) for name in names):
            paths.add(page.path)
    needs = [
        (one.page.path, catalog.by_id[number].page.path)
        for one in catalog.by_id.values()
        for number in (*one.requires, *(patch.place.part[0] for patch in one.patches if patch.place.part))
        if number in catalog.by_id
    ]
    while further := {path for path, needed in needs if needed in paths} - paths:
        paths |= further
    return frozenset(paths)


def _used_media(book: Book) -> frozenset[str]:
    """mkdocs.yml names styles, scripts and logos."""
    config = book.folder.read(book.settings.config_file).text if book.settings.config_file else ""
    named = {name for name in book.media if name.lower().endswith(_FOR_THE_THEME) and name in config}
    return _linked_media(book) | named


def _linked_media(book: Book) -> frozenset[str]:
    found = (resolve(book, page, one.target) for page in _texts(book) for _, one in references_of(book, page))
    return frozenset(destination.name for destination in found if isinstance(destination, ToMedia))


def _texts(book: Book) -> Iterator[Page]:
    """All that is published, with the text of each patch as a page of its own."""
    from regelwerk.proposals.catalog import catalog_of

    yield from (*published_pages(book), *book.proposal_pages.values())
    for name, patches in catalog_of(book).patches_by_page.items():
        for body in (patch.body for patch in patches):
            source = Source.joined(book.settings.path_of(name), [body.piece(0, len(body.text))])
            yield Page(name, source, book.settings.wiki.naming)
