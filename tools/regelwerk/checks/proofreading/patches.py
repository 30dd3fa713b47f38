"""Proofreading what an overlay changes, at the cost of the passages that it brings."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from regelwerk.book.book import Book
from regelwerk.book.fields.store import fields_of, packed_fields
from regelwerk.book.page import Page
from regelwerk.book.passages import differences
from regelwerk.checks.proofreading.check import Check
from regelwerk.checks.proofreading.survey import CHECKS, facts_of, facts_to_judge, findings_on
from regelwerk.document.diagnostics import Diagnostic


def new_mistakes(overlay: Book) -> Iterator[Diagnostic]:
    """The new passages are judged by the book on disk. Only if that finds something is the overlay asked as a whole."""
    base = overlay.standing
    for name, (removed, added) in differences(overlay).items():
        checks = [check for check in CHECKS if any(facts_to_judge(passage, check) for passage in added)]
        if checks and _beyond(_found(added, base, checks), _found(removed, base, checks)):
            before = [base.pages[name]] if name in base.pages else []
            yield from _beyond(_found([overlay.pages[name]], overlay, checks), _found(before, base, checks))
    yield from outdated_overviews(overlay)


def outdated_overviews(overlay: Book) -> Iterator[Diagnostic]:
    """The mistakes that it brings into other pages, by changing the fields that these repeat."""
    base = overlay.standing
    for check, page, read in base.derived(_judged_by_fields):
        if any(name in read and _said(base.pages[name]) != _said(overlay.pages[name]) for name in differences(overlay)):
            yield from _beyond(_found([overlay.pages[page.name]], overlay, [check]), _found([page], base, [check]))


def _judged_by_fields(book: Book) -> list[tuple[Check, Page, set[str]]]:
    """Each page with the names of those by whose fields it is judged."""
    return [
        (check, page, {one.name for one in check.reads_fields(book, page, facts)} & book.pages.keys())
        for check in CHECKS
        if check.reads_fields
        for page, facts in facts_of(book, check).items()
    ]


def _said(page: Page) -> list[tuple[str, str]]:
    return [(one.label, one.text) for one in fields_of(page)]


def _found(pages: Iterable[Page], judged_by: Book, checks: Sequence[Check]) -> list[Diagnostic]:
    return [one.diagnostic for page in pages for one in findings_on(page, judged_by, checks)]


def _beyond(after: Sequence[Diagnostic], before: Sequence[Diagnostic]) -> list[Diagnostic]:
    """A mistake that a patch merely carries over from the text that it replaces is not new."""
    old, left = {one.key for one in before}, {one.key for one in after}
    gone = Counter(one.message for one in before if one.key not in left)
    new = []
    for one in (one for one in after if one.key not in old):
        gone[one.message] -= 1
        new += [one] * (gone[one.message] < 0)
    return new


def checks_that_ask_the_book(passages: Sequence[Page]) -> list[str]:
    """The names of those whose findings on these passages depend on other pages."""
    return [check.name for check in CHECKS if check.learn and any(facts_to_judge(one, check) for one in passages)]


def what_they_learn_from(book: Book, names: Sequence[str]) -> list[object]:
    """Without positions, so that an edit to other text leaves it the same."""
    checks = [check for check in CHECKS if check.name in names]
    found: list[object] = [
        (page.name, [[*fact[2:]] for fact in facts])
        for check in checks
        for page, facts in facts_of(book, check).items()
    ]
    for check, page, read in book.derived(_judged_by_fields):
        found.append((facts_to_judge(page, check), [_said(book.pages[name]) for name in sorted(read)]))
    if any(check.reads_fields for check in checks):  # a patch may link to any page
        found += (page.derived(packed_fields) for page in book.pages.values())
    if any(check.reads_headings for check in checks):
        found += ([section[:2] for section in page.outline.sections] for page in book.pages.values())
    return found
