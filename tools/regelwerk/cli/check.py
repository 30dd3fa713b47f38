"""`check` and `test`."""

from __future__ import annotations

import click

from regelwerk.book.book import Book
from regelwerk.checks.report import Report, all_outcomes, check_book, example_findings, report_of
from regelwerk.cli import terminal
from regelwerk.cli.findings import format_option, report_or_exit, what_was_checked, what_was_skipped
from regelwerk.cli.options import book_root, no_cache_option, open_book, with_option
from regelwerk.messages import _, ngettext, sentences
from regelwerk.workflow.incremental_check import check_with_cache

_UPDATE_ROUNDS = 5
"""A mended table cell can change further values, so updating repeats until nothing moves."""


@click.command()
@format_option
@no_cache_option
@with_option
def check(style: str, no_cache: bool, with_ids: tuple[str, ...]) -> None:
    """Check links, anchors, tables, proposals and examples."""

    def run() -> tuple[Report, str]:
        book = open_book(with_ids, use_cache=not no_cache, tries_proposals=True)
        report = check_book(book) if no_cache else check_with_cache(book)
        return report, sentences(what_was_checked(book, report), what_was_skipped(report))

    report_or_exit(run, style, book_root())


@click.command()
@click.option("--update", is_flag=True, help="Rewrite expected values and claims to what the rules give.")
@click.option("--coverage", is_flag=True, help="List the rules, table rows and actions that no example uses.")
@format_option
@no_cache_option
@with_option
def test(update: bool, coverage: bool, style: str, no_cache: bool, with_ids: tuple[str, ...]) -> None:
    """Run the examples, claims and scenes."""

    def run() -> tuple[Report, str]:
        book = open_book(with_ids, use_cache=not no_cache)
        for _round in range(_UPDATE_ROUNDS if update else 0):
            if not _update(book, to_stderr=style != "text"):
                break
            book = open_book(with_ids, use_cache=not no_cache)
        return _test(book, coverage)

    report_or_exit(run, style, book_root())


def _test(book: Book, coverage: bool) -> tuple[Report, str]:
    outcomes = all_outcomes(book)
    found, covered = example_findings(book, outcomes), ""
    if coverage:
        from regelwerk.checks.coverage import check_coverage

        unused = set(check_coverage(book, outcomes))
        found += unused
        covered = (
            _("Not used by any example: {number:,}.", number=len(unused))
            if unused
            else _("Every rule, table row and action is used.")
        )
    report = report_of(found, outcomes)
    ran = ngettext(
        "Ran {count:,} example: {passed:,} passed, {failed:,} failed.",
        "Ran {count:,} examples: {passed:,} passed, {failed:,} failed.",
        report.passed + report.failed,
        passed=report.passed,
        failed=report.failed,
    )
    return report, sentences(ran, what_was_skipped(report), covered)


def _update(book: Book, to_stderr: bool) -> bool:
    """Whether anything was rewritten."""
    from regelwerk.workflow.value_updates import update_examples

    updated = update_examples(book)
    for one in updated:
        old, new = one.expected or _("(nothing)"), one.mend.text.strip() if one.mend else ""
        line = _("{place}: updated {old} → {new}", place=one.location, old=old, new=new)
        terminal.echo(terminal.printable(line), err=to_stderr)
    return bool(updated)
