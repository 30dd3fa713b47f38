"""The checks of the rules as they stand, and of what an overlay changes about them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from regelwerk.blocks.texts import texts_in_blocks
from regelwerk.book.book import Book
from regelwerk.book.conflicts import conflicts
from regelwerk.book.links import pages_by_id
from regelwerk.book.page import Page
from regelwerk.book.passages import Passage
from regelwerk.checks.definitions import check_definitions
from regelwerk.checks.links import check_links
from regelwerk.checks.publication import published_media
from regelwerk.checks.results import verdicts_of
from regelwerk.checks.touched_passages import meets_limit, touched_passages
from regelwerk.document import tree
from regelwerk.document.diagnostics import Diagnostic, error
from regelwerk.document.fences import fence_of
from regelwerk.document.ids import clean_id, media_id
from regelwerk.document.source import Location
from regelwerk.document.walk import find
from regelwerk.messages import _


def check_markdown(book: Book, page: Page) -> Iterator[Diagnostic]:
    yield from page.outline.problems
    for _source, reading in texts_in_blocks(page, book.settings.language):
        yield from reading.problems


def check_placement(book: Book, page: Page) -> Iterator[Diagnostic]:
    """Patches belong in proposals, and a heading's anchor must not depend on a rule's value."""
    for node in find(page.document, tree.Executable) if page.outline.executable else ():
        if fence_of(node.kind).is_patch:
            message, hint = (
                _("A patch has no effect in a page of the rules."),
                _("Move it to a file in `{folder}/`.", folder=book.settings.proposals),
            )
            yield error("patch-misplaced", page.source.locate(node.span), message, hint)
    for heading in find(page.document, tree.Heading) if page.outline.executable else ():
        for claim in find(heading, tree.Claim):
            if not claim.children:
                message = _("A claim in a heading needs its text, since links use the heading's words.")
                yield error(
                    "claim-in-heading",
                    page.source.locate(claim.span),
                    message,
                    _("Write the value between `[` and `]`."),
                )


def check_examples(book: Book, page: Page) -> Iterator[Diagnostic]:
    for verdict in verdicts_of(book, page):
        yield from verdict.diagnostics


PAGE_CHECKS: tuple[Callable[[Book, Page], Iterable[Diagnostic]], ...] = (
    check_markdown,
    check_links,
    check_definitions,
    check_placement,
    check_examples,
)
"""Each is also given single passages, and must then find what it finds there on the whole page."""


def check_page(book: Book, page: Page) -> list[Diagnostic]:
    return book.derived(_findings, page)


def check_ids(book: Book) -> Iterator[Diagnostic]:
    for page_id, (first, *others) in book.derived(pages_by_id).items():
        for page in others:
            message = _(
                "`{first}` and `{second}` are both the wiki page `{id}`.",
                first=first.path,
                second=page.path,
                id=page_id,
            )
            yield error("page-duplicate-id", page.source.locate(0), message, _("Rename one of them, or merge them."))
        if not clean_id(first.name.rpartition("/")[2].rpartition(".")[0], first.naming):
            message = _("Nothing is left of this file's name in a wiki id.")
            yield error("page-without-id", Location(first.path), message, _("Give it a name with letters or digits."))
    media = defaultdict(list)
    for name in published_media(book) if book.settings.is_plain_folder and _share_an_id(book) else sorted(book.media):
        media[media_id(name, book.settings.wiki.naming)].append(book.settings.path_of(name))
    for file_id, (first_path, *paths) in media.items():
        for path in paths:
            message = _(
                "`{first}` and `{second}` are both the wiki file `{id}`.", first=first_path, second=path, id=file_id
            )
            yield error("media-duplicate-id", Location(path), message, _("Rename one of them."))


def _share_an_id(book: Book) -> bool:
    return len({media_id(name, book.settings.wiki.naming) for name in book.media}) < len(book.media)


def check_rules(book: Book) -> list[Diagnostic]:
    return [
        *book.problems,
        *(found for page in book.standing.pages.values() for found in page.front_matter_problems),
        *check_ids(book),
        *conflicts(book),
        *(found for page in book.pages.values() for found in check_page(book, page)),
    ]


def new_findings(book: Book, overlay: Book) -> list[Diagnostic]:
    """What is wrong with an overlay and was not wrong with the book. Only the passages that it touches are read."""
    found: list[Diagnostic] = []
    for page, passages, before in touched_passages(overlay):
        known, after = book.derived(_known, page.name), [*_findings_in(overlay, page, passages)]
        if not known.issuperset(one.key for one in after):
            found += _added(known, (one for passage in before for one in check_links(book, passage)), after)
    if len(overlay.pages) > len(book.pages):
        found += sorted(set(check_ids(overlay)) - set(check_ids(book)))
    return list(dict.fromkeys(found))


def _findings_in(overlay: Book, page: Page, passages: Sequence[Passage]) -> Iterator[Diagnostic]:
    """Rules that meet a limit are worked out in the order of the whole page, where each builds on those above it."""
    for check in PAGE_CHECKS:
        if check is check_examples:
            yield from (found for one in verdicts_of(overlay, page, passages) for found in one.diagnostics)
            continue
        found = [one for passage in passages for one in check(overlay, passage)]
        if check is check_definitions and (meets_limit(found) or overlay.standing.derived(_meets_limit, page.name)):
            found = [*check(overlay, page)]
        yield from found


def _known(book: Book, name: str) -> set[tuple[Location, str]]:
    return {one.key for one in check_page(book, book.pages[name])} if name in book.pages else set()


def _meets_limit(book: Book, name: str) -> bool:
    return name in book.pages and meets_limit(check_page(book, book.pages[name]))


def _added(
    known: set[tuple[Location, str]], old_links: Iterable[Diagnostic], after: list[Diagnostic]
) -> Iterator[Diagnostic]:
    """A broken link that a patch merely carries over from the text that it replaces is not new."""
    left = {one.key for one in after}
    gone = Counter((one.code, one.missing) for one in old_links if one.key not in left)
    for one in (one for one in after if one.key not in known):
        if gone[one.code, one.missing]:
            gone[one.code, one.missing] -= 1
        else:
            yield one


def _findings(book: Book, page: Page) -> list[Diagnostic]:
    return [found for check in PAGE_CHECKS for found in check(book, page)]
