"""The list of proofreading checks, and running them on a book."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from regelwerk.book.book import Book
from regelwerk.book.errata_mark import is_errata
from regelwerk.book.page import Page
from regelwerk.checks.proofreading.chapters import CHAPTERS
from regelwerk.checks.proofreading.check import Check, Fact, FactsByPage, Finding
from regelwerk.checks.proofreading.dice_values import DICE_VALUES
from regelwerk.checks.proofreading.lost_stars import LOST_STARS
from regelwerk.checks.proofreading.misspelt_dice import MISSPELT_DICE
from regelwerk.checks.proofreading.overviews import OVERVIEWS
from regelwerk.checks.proofreading.roll_tables import ROLL_TABLES
from regelwerk.checks.proofreading.series import SERIES
from regelwerk.checks.proofreading.shown import Shown
from regelwerk.checks.proofreading.sums import SUMS
from regelwerk.checks.proofreading.usual_values import USUAL_VALUES

CHECKS = (ROLL_TABLES, SERIES, DICE_VALUES, SUMS, USUAL_VALUES, MISSPELT_DICE, LOST_STARS, CHAPTERS, OVERVIEWS)


def gather_facts(page: Page) -> dict[str, list[Fact]]:
    """By the name of the check. `prepare_outlines` takes this along, while it has the page's tree."""
    if is_errata(page.source.text):
        return {}
    shown = Shown(page.document, page.source)
    return {check.name: facts for check in CHECKS if (facts := [*check.gather(shown)])}


def proofread(book: Book) -> list[Finding]:
    return book.derived(_findings)


def findings_on(page: Page, judged_by: Book, checks: Iterable[Check] = CHECKS) -> Iterator[Finding]:
    """The page need not be one of that book's, and may be a single passage."""
    for check in checks:
        if facts := facts_to_judge(page, check):
            yield from check.judge(judged_by.derived(_learnt, check), page, facts)


def facts_to_judge(page: Page, check: Check) -> list[Fact]:
    return [fact for fact in page.derived(gather_facts).get(check.name, ()) if fact[1]]


def facts_of(book: Book, check: Check) -> FactsByPage:
    return {page: facts[check.name] for page, facts in book.derived(_all_facts) if check.name in facts}


def _all_facts(book: Book) -> list[tuple[Page, dict[str, list[Fact]]]]:
    return [(page, facts) for page in book.pages.values() if (facts := page.derived(gather_facts))]


def _learnt(book: Book, check: Check) -> Any:
    return check.learn(book, facts_of(book, check)) if check.learn else None


def _findings(book: Book) -> list[Finding]:
    found: list[Finding] = []
    for check in CHECKS:
        for page, facts in facts_of(book, check).items():
            if placed := [fact for fact in facts if fact[1]]:
                found += check.judge(book.derived(_learnt, check), page, placed)
    return found
