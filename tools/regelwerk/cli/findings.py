"""A check's findings as text, JSON or GitHub annotations."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from pathlib import Path

import click

from regelwerk.book.book import Book
from regelwerk.checks.report import Report
from regelwerk.cli import counts, terminal
from regelwerk.cli.digest import digest
from regelwerk.document.diagnostics import BookError, Diagnostic, errors_in
from regelwerk.messages import _, all_of, joined, ngettext, sentences

format_option = click.option(
    "--format",
    "style",
    type=click.Choice(["text", "json", "github"]),
    default="text",
    help="How to print the findings.",
)


def report_or_exit(
    make: Callable[[], tuple[Report, str]], style: str, root: Path, *, shows_all: bool = False, is_strict: bool = False
) -> None:
    """Print what `make` gives, or why the book could not even be opened, in the same format. Exits 1 on errors."""
    try:
        report, summary = make()
    except BookError as problem:
        report, summary = Report(problem.diagnostics, 0, 0), ""
    show_report(report, summary, style, root, shows_all)
    if not report.ok or (is_strict and report.diagnostics):
        raise click.exceptions.Exit(1)


def show_report(
    report: Report, summary: str, style: str = "text", root: Path = Path(), shows_all: bool = False
) -> None:
    if style == "json":
        terminal.echo_json(report.as_json())
        return
    if style == "github":
        for found in report.diagnostics:
            terminal.echo(_annotation(found, root))
    else:
        for paragraph in digest(report.diagnostics, root, shows_all):
            terminal.echo(paragraph + "\n")
    if summary:
        terminal.echo(sentences(summary, *_about_baseline(report), verdict(report)))


def _about_baseline(report: Report) -> Iterator[str]:
    if report.known:
        yield ngettext(
            "{count:,} recorded finding is left out.", "{count:,} recorded findings are left out.", report.known
        )
    if report.mended:
        yield ngettext(
            "{count:,} recorded finding is mended; `check --baseline` strikes it off.",
            "{count:,} recorded findings are mended; `check --baseline` strikes them off.",
            report.mended,
        )


def what_was_checked(book: Book, report: Report) -> str:
    links = sum(len(page.outline.references) for page in book.pages.values())
    parts = [counts.pages(len(book.pages)), counts.links(links), counts.examples(report.passed + report.failed)]
    if book.proposal_pages:
        parts.append(counts.proposals(sum(name.rpartition("/")[2][:1].isdigit() for name in book.proposal_pages)))
    if not book.applied:
        return _("Checked {amounts}.", amounts=all_of(parts))
    return ngettext(
        "Checked {amounts}, with {ids} applied.",
        "Checked {amounts}, with {ids} applied.",
        len(book.applied),
        amounts=all_of(parts),
        ids=", ".join(book.applied),
    )


def what_was_skipped(report: Report) -> str:
    if not report.skipped:
        return ""
    return ngettext(
        "Skipped {count:,} where a row lacks a field.", "Skipped {count:,} where rows lack a field.", report.skipped
    )


def verdict(report: Report) -> str:
    errors = len(errors_in(report.diagnostics))
    warnings = len(report.diagnostics) - errors
    parts = [counts.errors(errors) if errors else _("No errors"), counts.warnings(warnings) if warnings else ""]
    text = joined(", ", filter(None, parts)) + "."
    return click.style(text, fg="red" if errors else "yellow" if warnings else "green", bold=True)


def _annotation(found: Diagnostic, root: Path) -> str:
    """GitHub wants paths from the repository's root, and reads `%`, line ends, `:` and `,` as its own syntax."""
    place = found.location
    file, workspace = root.resolve() / place.path, Path(os.environ.get("GITHUB_WORKSPACE") or Path.cwd()).resolve()
    properties = {"file": file.relative_to(workspace).as_posix() if file.is_relative_to(workspace) else place.path}
    if place.line:
        properties |= {"line": str(place.line), "col": str(place.column), "endColumn": str(place.column + place.length)}
    properties["title"] = found.code
    head = ",".join(
        f"{key}={_escaped(value).replace(':', '%3A').replace(',', '%2C')}" for key, value in properties.items()
    )
    text = _escaped(f"{found.message}\n{found.hint}")
    return f"::{found.severity} {head}::{text}"


def _escaped(text: str) -> str:
    return terminal.printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))
