"""The checks of the rules as they stand, and of what an overlay changes about them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator

from regelwerk.book.book import Book
from regelwerk.book.conflicts import conflicts
from regelwerk.book.links import anchors_of, pages_by_id
from regelwerk.book.page import Page
from regelwerk.checks.cards import all_card_texts
from regelwerk.checks.links import check_links, linking_pages
from regelwerk.checks.results import changed_pages, is_affected, results_of
from regelwerk.document import tree
from regelwerk.document.diagnostics import Diagnostic, error
from regelwerk.document.ids import clean_id, media_id
from regelwerk.document.source import Location
from regelwerk.document.walk import find


def check_markdown(book: Book, page: Page) -> Iterator[Diagnostic]:
    yield from page.outline.problems
    for _, reading in all_card_texts(page, book.settings.language):
        yield from reading.problems


def check_definitions(book: Book, page: Page) -> Iterable[Diagnostic]:
    if not page.outline.executable:
        return ()
    from regelwerk.book.actions import Action
    from regelwerk.book.names import page_definitions, page_problems

    cards = (one.body for one in page_definitions(book, page) if isinstance(one.body, Action))
    return [*page_problems(book, page), *(doubt for card in cards for doubt in card.doubts)]


def check_placement(book: Book, page: Page) -> Iterator[Diagnostic]:
    """Patches belong in proposals, and a heading's anchor must not depend on a rule's value."""
    for node in find(page.document, tree.Executable) if page.outline.executable else ():
        if node.kind == "patch":
            message, hint = (
                "A patch has no effect in a page of the rules.",
                f"Move it to a file in `{book.settings.proposals}/`.",
            )
            yield error("patch-misplaced", page.source.locate(node.span), message, hint)
    for heading in find(page.document, tree.Heading) if page.outline.executable else ():
        for claim in find(heading, tree.Claim):
            if not claim.children:
                message = "A claim in a heading needs its text, since links use the heading's words."
                yield error(
                    "claim-in-heading", page.source.locate(claim.span), message, "Write the value between `[` and `]`."
                )


def check_examples(book: Book, page: Page) -> Iterator[Diagnostic]:
    for outcome in results_of(book, page).outcomes:
        yield from outcome.diagnostics


PAGE_CHECKS: tuple[Callable[[Book, Page], Iterable[Diagnostic]], ...] = (
    check_markdown,
    check_links,
    check_definitions,
    check_placement,
    check_examples,
)


def check_page(book: Book, page: Page) -> list[Diagnostic]:
    return book.derived(_findings, page)


def check_ids(book: Book) -> Iterator[Diagnostic]:
    for page_id, (first, *others) in book.derived(pages_by_id).items():
        for page in others:
            message = f"`{first.path}` and `{page.path}` are both the wiki page `{page_id}`."
            yield error("page-duplicate-id", page.source.locate(0), message, "Rename one of them, or merge them.")
        if not clean_id(first.name.rpartition("/")[2].rpartition(".")[0], first.naming):
            message = "Nothing is left of this file's name in a wiki id."
            yield error("page-without-id", Location(first.path), message, "Give it a name with letters or digits.")
    media = defaultdict(list)
    for name in sorted(book.media):
        media[media_id(name, book.settings.wiki.naming)].append(f"{book.settings.rules}/{name}")
    for file_id, (first_path, *paths) in media.items():
        for path in paths:
            message = f"`{first_path}` and `{path}` are both the wiki file `{file_id}`."
            yield error("media-duplicate-id", Location(path), message, "Rename one of them.")


def check_rules(book: Book) -> list[Diagnostic]:
    return [
        *book.problems,
        *check_ids(book),
        *conflicts(book),
        *(found for page in book.pages.values() for found in check_page(book, page)),
    ]


def touched_pages(overlay: Book) -> list[Page]:
    """The pages whose findings may differ from those of the book on disk."""
    base, changed = overlay.standing, overlay.derived(changed_pages)
    names = {page.name for page in changed}
    for page in changed:
        before = base.pages.get(page.name)
        if before and not before.derived(anchors_of).keys() <= page.derived(anchors_of).keys():
            names |= base.derived(linking_pages).get(page.name, set())
    names.update(page.name for page in base.derived(_executable_pages) if is_affected(overlay, page))
    return [overlay.pages[name] for name in sorted(names)]


def new_findings(book: Book, overlay: Book) -> list[Diagnostic]:
    """What is wrong with an overlay and was not wrong with the book. Only the pages that it touches are looked at."""
    found: list[Diagnostic] = []
    for page in touched_pages(overlay):
        before = check_page(book, book.pages[page.name]) if page.name in book.pages else []
        found += _added(before, check_page(overlay, page))
    if len(overlay.pages) > len(book.pages):
        found += sorted(set(check_ids(overlay)) - set(check_ids(book)))
    return list(dict.fromkeys(found))


def _added(before: list[Diagnostic], after: list[Diagnostic]) -> Iterator[Diagnostic]:
    """A broken link that a patch merely carries over from the text that it replaces is not new."""
    known, left = {one.key for one in before}, {one.key for one in after}
    gone = Counter(one.message for one in before if one.key not in left and one.code.startswith("link-"))
    for one in (one for one in after if one.key not in known):
        if gone[one.message]:
            gone[one.message] -= 1
        else:
            yield one


def _executable_pages(book: Book) -> list[Page]:
    return [page for page in book.pages.values() if page.outline.executable]


def _findings(book: Book, page: Page) -> list[Diagnostic]:
    return [found for check in PAGE_CHECKS for found in check(book, page)]
