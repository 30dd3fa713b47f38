"""All checks of a book, in one run."""

from __future__ import annotations

from dataclasses import dataclass, replace

from regelwerk.blocks.outcomes import Outcome
from regelwerk.book.book import Book
from regelwerk.checks.baseline import sifted
from regelwerk.checks.edition_doubts import check_editions
from regelwerk.checks.editions import whole_of
from regelwerk.checks.excuses import without_excused
from regelwerk.checks.pages import check_rules
from regelwerk.checks.proofreading.survey import proofread
from regelwerk.checks.results import results_of, verdicts_of
from regelwerk.document.diagnostics import Diagnostic, has_errors

_NOT_ABOUT_EXAMPLES = (
    "link-",
    "page-",
    "media-",
    "wiki-",
    "proof-",
    "excuse-",
    "edition-",
    "markdown-footnote",
    "markdown-broken-link",
    "markdown-broken-table",
    "markdown-comment",
    "markdown-unknown",
    "book-pages",
    "markdown-extra",
    "markdown-front-matter",
    "settings-excludes-nothing",
)


@dataclass(frozen=True, slots=True)
class Report:
    diagnostics: tuple[Diagnostic, ...]
    """Each finding once, in the order of files and lines."""
    passed: int
    failed: int
    skipped: int = 0
    """How often a table's row lacked a field that a condition needs."""
    known: int = 0
    """The findings that are left out because the baseline has them."""
    mended: int = 0
    """Those of the baseline that are gone."""

    def __add__(self, other: Report) -> Report:
        found = tuple(sorted({*self.diagnostics, *other.diagnostics}))
        return Report(found, self.passed + other.passed, self.failed + other.failed, self.skipped + other.skipped)

    @property
    def ok(self) -> bool:
        return not has_errors(self.diagnostics)

    def as_json(self) -> dict[str, object]:
        skipped = {"skipped": self.skipped} if self.skipped else {}
        return {
            "diagnostics": [found.as_json() for found in self.diagnostics],
            "examples": {"passed": self.passed, "failed": self.failed, **skipped},
        }


def check_book(book: Book) -> Report:
    book = whole_of(book)
    return without_accepted(book, all_findings(book))


def get_head_start(book: Book) -> None:
    """Before a check that needs only findings. A command that shows the examples' results would run them again."""
    if book.proposal_pages and not book.applied:
        from regelwerk.checks.proposals.head_start import try_on_two_cores

        try_on_two_cores(book)


def without_accepted(book: Book, report: Report) -> Report:
    """Without what is excused, or recorded in the baseline."""
    new, known, mended = sifted(book, without_excused(book, report.diagnostics))
    return replace(report, diagnostics=tuple(sorted(new)), known=known, mended=mended)


def all_findings(book: Book) -> Report:
    return rules_report(book) + proposals_report(book)


def rules_report(book: Book) -> Report:
    verdicts = [verdict for page in book.pages.values() for verdict in verdicts_of(book, page)]
    passed, failed = sum(len(one.passed) for one in verdicts), sum(len(one.failed) for one in verdicts)
    found = {*check_rules(book), *(one.diagnostic for one in proofread(book)), *check_editions(book)}
    return Report(tuple(sorted(found)), passed, failed, sum(one.skipped for one in verdicts))


def proposals_report(book: Book) -> Report:
    if not book.proposal_pages:
        return Report((), 0, 0)
    from regelwerk.checks.proposals.pending import check_proposals, proposal_tests

    found, tests = set(check_proposals(book)), [*proposal_tests(book)]
    return Report(tuple(sorted(found)), sum(tests), len(tests) - sum(tests))


def all_outcomes(book: Book) -> list[Outcome]:
    """The examples of the rules as they stand, and of each pending proposal on its own overlay."""
    return _rule_outcomes(book) + _proposal_outcomes(book)


def _rule_outcomes(book: Book) -> list[Outcome]:
    return [outcome for page in book.pages.values() for outcome in results_of(book, page).outcomes]


def _proposal_outcomes(book: Book) -> list[Outcome]:
    if not book.proposal_pages:
        return []
    from regelwerk.checks.proposals.pending import proposal_outcomes

    return [*proposal_outcomes(book)]


def example_findings(book: Book, outcomes: list[Outcome]) -> list[Diagnostic]:
    """The failures of these examples, and the faults that keep others from running at all."""
    failures = [found for outcome in outcomes for found in outcome.diagnostics]
    found = without_accepted(book, all_findings(book) + Report(tuple(failures), 0, 0)).diagnostics
    return [one for one in found if one in failures or not one.code.startswith(_NOT_ABOUT_EXAMPLES)]


def report_of(diagnostics: list[Diagnostic], outcomes: list[Outcome]) -> Report:
    tests = [outcome for outcome in outcomes if outcome.is_test]
    passed = sum(outcome.passed for outcome in tests)
    skipped = sum(outcome.left_out == "skipped" for outcome in outcomes)
    return Report(tuple(sorted(set(diagnostics))), passed, len(tests) - passed, skipped)
