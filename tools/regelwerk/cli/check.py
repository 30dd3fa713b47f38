"""`check` and `test`."""

from __future__ import annotations

import sys
from contextlib import nullcontext, redirect_stdout

import click

from regelwerk.book.book import Book
from regelwerk.checks.report import Report, all_outcomes, check_book, example_findings, get_head_start, report_of
from regelwerk.cli import terminal
from regelwerk.cli.findings import format_option, report_or_exit, what_was_checked, what_was_skipped
from regelwerk.cli.options import book_root, no_cache_option, open_book, with_option
from regelwerk.messages import _, ngettext, sentences
from regelwerk.workflow.incremental_check import check_with_cache
from regelwerk.workflow.sound_links import keeping_sound_links

_UPDATE_ROUNDS = 5
"""A mended table cell can change further values, so updating repeats until nothing moves."""


@click.command()
@click.option("--all", "shows_all", is_flag=True, help="Show every finding on its own, however many there are.")
@click.option("--strict", is_flag=True, help="Let warnings fail too.")
@click.option("--fix", is_flag=True, help="First apply the mends that have one sure answer.")
@click.option("--baseline", is_flag=True, help="Record today's findings. Later runs report only new ones.")
@click.option("--dry-run", is_flag=True, help="Show what would change, and write nothing.")
@format_option
@no_cache_option
@with_option
def check(
    shows_all: bool,
    strict: bool,
    fix: bool,
    baseline: bool,
    dry_run: bool,
    style: str,
    no_cache: bool,
    with_ids: tuple[str, ...],
) -> None:
    """Check links, anchors, tables, numbers, proposals and examples."""
    if dry_run and not (fix or baseline):
        raise click.UsageError(_("`--dry-run` goes with `--fix` or `--baseline`."))
    if fix or baseline:
        if with_ids:
            raise click.UsageError(_("`--fix` and `--baseline` work on the book as it stands. Leave out `--with`."))
        _change(fix, baseline, dry_run, to_stderr=style != "text")
        if dry_run:
            return

    def run() -> tuple[Report, str]:
        book = open_book(with_ids, use_cache=not no_cache, tries_proposals=True)
        if no_cache:
            get_head_start(book)
            report = check_book(book)
        else:
            with keeping_sound_links(book):
                report = check_with_cache(book)
        return report, sentences(what_was_checked(book, report), what_was_skipped(report))

    report_or_exit(run, style, book_root(), shows_all=shows_all, is_strict=strict)


def _change(fix: bool, baseline: bool, dry_run: bool, to_stderr: bool) -> None:
    from regelwerk.cli.book_changes import change_book
    from regelwerk.workflow.fixes import fixed, with_baseline

    with redirect_stdout(sys.stderr) if to_stderr else nullcontext():
        for plan in [fixed] * fix + [with_baseline] * baseline:
            change_book(plan, dry_run)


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

    report_or_exit(run, style, book_root(), shows_all=True)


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
