"""Each page's example results, worked out once. An overlay reruns only the pages that it can affect."""

from __future__ import annotations

import re

from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.checks.outcomes import PageResults


def results_of(book: Book, page: Page) -> PageResults:
    """For a proposal's page, pass that proposal's overlay: its prose sees the names of its first patch's page."""
    return book.derived(_results, page) if page.outline.executable else PageResults()


def changed_pages(book: Book) -> list[Page]:
    """The pages of an overlay that differ from the book on disk."""
    before = book.standing.pages
    return [page for name, page in book.pages.items() if before.get(name) is not page]


def is_affected(book: Book, page: Page) -> bool:
    """Whether a page that an overlay left alone can see a name that the overlay added, changed or removed."""
    games = ("", book.game_of(page.name))
    changed = {key for game, key in book.derived(_changed_names) if game in games}
    if not changed or not book.base or not page.outline.executable:
        return False
    outcomes = results_of(book.base, page).outcomes
    used = {use.definition.key for outcome in outcomes for use in outcome.uses}
    used.update(key for outcome in outcomes for key in outcome.missed)  # a resolver may ask whether a rule exists
    return not all(outcome.passed for outcome in outcomes) or not changed.isdisjoint(used | _named(book.base, page))


def _results(book: Book, page: Page) -> PageResults:
    if book.base and book.base.pages.get(page.name) is page and not is_affected(book, page):
        return results_of(book.base, page)
    from regelwerk.checks.examples import run_page  # a book without examples never needs the evaluator

    return run_page(book, page, scope_page(book, page))


def _changed_names(book: Book) -> set[tuple[str, str]]:
    """By game and key. A changed table also changes which bare words are keys."""
    base, changed = book.standing, book.derived(changed_pages)
    pairs = [(book, page) for page in changed] + [
        (base, base.pages[page.name]) for page in changed if page.name in base.pages
    ]
    if not any(page.outline.executable for _, page in pairs):
        return set()
    from regelwerk.book.names import page_definitions

    sides: dict[Book, set[tuple[str, str, str, str, object]]] = {book: set(), base: set()}
    for holder, page in pairs:
        sides[holder].update(
            (one.game, one.key, one.kind, one.text, one.location) for one in page_definitions(holder, page)
        )
    different = sides[book] ^ sides[base]
    return {
        (game, name)
        for game, key, kind, text, _ in different
        for name in (key, *(_keys(text) if kind == "table" else ()))
    }


def _named(book: Book, page: Page) -> set[str]:
    """The names that the page defines, and those in its definitions, whether or not an example reaches them."""
    from regelwerk.book.names import page_definitions

    return {key for one in page_definitions(book, page) for key in (one.key, *one.mentions)}


def _keys(text: str) -> set[str]:
    from regelwerk.expression.values import name_key

    return set(map(name_key, set(re.findall(r"\w+", text))))


def scope_page(book: Book, page: Page) -> str | None:
    if book.proposal_pages.get(page.name) is not page:
        return page.name
    from regelwerk.proposals.catalog import catalog_of

    proposal = catalog_of(book).on_page(page)
    return next((patch.place.page for one in proposal.with_items for patch in one.patches), None) if proposal else None
