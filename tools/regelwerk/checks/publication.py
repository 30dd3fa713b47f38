"""What of a book its readers get. The site and the wiki both ask here."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from regelwerk.blocks.texts import references_of
from regelwerk.book.book import Book
from regelwerk.book.conflicts import is_conflict_copy
from regelwerk.book.left_out import hidden_boxes, leaves_out
from regelwerk.book.links import Destination, Missing, MissingAnchor, ToMedia, ToPage, resolve
from regelwerk.book.page import Page
from regelwerk.checks.editions import audience_of, whole_of
from regelwerk.document.diagnostics import Diagnostic, warning
from regelwerk.document.source import Location, Source
from regelwerk.expression.values import name_key
from regelwerk.messages import Message, _, translated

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
    return is_published(book, place.path) and not leaves_out(book, place)


def names_a_secret(book: Book, message: str) -> bool:
    """Whether it quotes the name of a rule or page that readers do not get."""
    quoted = translated(message, book.settings.language).split("`")[1::2]
    words = {name_key(word) for code in quoted for word in (code, *re.findall(r"\w+", code))}
    return bool(book.settings.exclusions) and not words.isdisjoint(book.derived(secret_names))


def secret_names(book: Book) -> set[str]:
    """By their keys."""
    from regelwerk.book.names import definitions

    pages = (page for page in book.pages.values() if book.settings.excludes(page.path))
    files = {name_key(name) for page in pages for name in (page.name, page.path)}
    return files | {one.key for one in definitions(book) if not is_shown(book, one.location)}


def shown_findings(book: Book, findings: Iterable[Diagnostic]) -> list[Diagnostic]:
    """In an edition, each has only its first line: the rest and the hint may draw on the whole book."""
    shown = [one for one in findings if is_shown(book, one.location)]
    return [_discreet(book, one) for one in shown] if book.whole else shown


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
        if is_wanted and not is_file_kept_back(book, name) and not is_conflict_copy(name):
            media[name] = book.folder.path(path)
    return media


def is_file_kept_back(book: Book, name: str) -> bool:
    """It is excluded, or only what the edition leaves out uses it."""
    return book.settings.excludes(book.settings.path_of(name)) or name in book.derived(_only_for_left_out)


def is_left_out_by_edition(book: Book, destination: Destination) -> bool:
    """A link there becomes text without a warning, since the whole book needs it."""
    return book.whole is not None and is_kept_back(book, destination)


def is_kept_back(book: Book, destination: Destination) -> bool:
    match destination:
        case ToPage(page):
            return not is_published(book, page.path)
        case MissingAnchor(page):
            return not is_published(book, page.path) or bool(hidden_boxes(page))
        case ToMedia(name):
            return book.settings.excludes(book.settings.path_of(name))
        case Missing(path) if book.whole:  # `for_readers` has dropped the proposals that are kept back
            return book.settings.excludes(path) or any(path == one.path for one in book.whole.proposal_pages.values())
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
        if book.whole and is_published(book.whole, path):
            if not (pages and all(map(settings.excludes, pages))) and not audience_of(proposal.page):
                found.append(_not_in_edition(book, proposal.page))
        elif not pages or not all(map(settings.excludes, pages)):
            message = _("This proposal is not published, since it, or one that it requires, changes an excluded page.")
            hint = _(
                "Move the patches for excluded pages into a proposal of their own, which this one does not require."
            )
            found.append(warning("proposal-excluded", Location(path), message, hint))
    return found


def _told_by(book: Book, proposal: Page) -> Diagnostic | None:
    from regelwerk.checks.secrets import secrets_of

    return secrets_of(book).told_by(proposal)


def _not_in_edition(book: Book, proposal: Page) -> Diagnostic:
    message = _("The edition leaves this proposal out, since it needs a page or a proposal that is left out.")
    hint = _("If that is meant, give its header an `audience`. If not, move that part into a proposal of its own.")
    return _told_by(book, proposal) or warning("proposal-excluded", Location(proposal.path), message, hint)


def _discreet(book: Book, found: Diagnostic) -> Diagnostic:
    line = Message(lambda language: translated(found.message, language).partition("\n")[0])
    message, hint = (
        _("There is an error here.") if names_a_secret(book, line) else line,
        _("`regelwerk check` says more."),
    )
    return replace(found, location=replace(found.location, line_text=""), message=message, hint=hint)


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
        if (
            settings.excludes(page.path)
            or any(settings.excludes(settings.path_of(name)) for name in names)
            or (settings.edition and (audience_of(page) & settings.edition.kinds or _told_by(book, page)))
        ):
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


def _only_for_left_out(book: Book) -> frozenset[str]:
    if book.whole is None or not book.media:
        return frozenset()
    from regelwerk.checks.secrets import only_for_left_out

    whole = whole_of(book)
    return only_for_left_out(book, _texts(for_readers(book)), [*_texts(whole), *whole.standing.pages.values()])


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
