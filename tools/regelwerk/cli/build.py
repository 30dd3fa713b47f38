"""`build` and `serve`."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from regelwerk.book.book import Book
from regelwerk.book.files.loader import load_book
from regelwerk.book.files.output import clear_up, refuse_inside_book, replacing
from regelwerk.book.plain_folder import written_in
from regelwerk.checks.report import Report, check_book
from regelwerk.cli import counts, terminal
from regelwerk.cli.export import what_is_left_out
from regelwerk.cli.findings import show_report, verdict, what_was_checked
from regelwerk.cli.options import book_root, edition_option, in_edition, open_book, with_applied, with_option
from regelwerk.document.diagnostics import Diagnostic, errors_in
from regelwerk.messages import _, joined, sentences

if TYPE_CHECKING:
    from regelwerk.site.engines.build import Engine

_FOLDERS = ("site", "dokuwiki")
_PDF = "book.pdf"


@click.command()
@click.option("--out", type=click.Path(path_type=Path), metavar="DIR", help="Default: `build` in the book's folder.")
@click.option("--engine", type=click.Choice(["mkdocs", "zensical"]), default="mkdocs", help="What makes the site.")
@click.option("--keep-going", is_flag=True, help="Write the site and the wiki pages even if the book has errors.")
@click.option("--pdf", is_flag=True, help="Also write the printed book, DIR/book.pdf.")
@with_option
@edition_option
def build(
    out: Path | None, engine: Engine, keep_going: bool, pdf: bool, with_ids: tuple[str, ...], edition: str | None
) -> None:
    """Check the book, then write DIR/site and DIR/dokuwiki."""
    from regelwerk.pdf.engine import refuse_without_typst
    from regelwerk.pdf.volume import write_pdf
    from regelwerk.site.engines.build import build_site
    from regelwerk.site.engines.config import read_config
    from regelwerk.wiki.export import export_book, write_export

    if pdf:
        refuse_without_typst()
    book = in_edition(with_applied(load_book(book_root(), uses_cache=True), with_ids), edition)
    config, out = read_config(book), out or book.folder.path("build")
    refuse_inside_book(book, out, _FOLDERS)
    clear_up(out)  # also if the book's errors stop this build
    with terminal.progress(_("Reading pages")) as advance:
        export = export_book(book, advance)  # first, since it parses every page and so spares the check that work
    report = check_book(book)
    show_report(report, "", root=book.folder.root)
    if not report.ok and not keep_going:
        terminal.echo(sentences(what_was_checked(book, report), verdict(report)))
        terminal.echo(_("Nothing was written. Mend the errors, or build all the same with `--keep-going`."))
        raise click.exceptions.Exit(1)
    has_old_pdf = not pdf and _PDF in written_in(out) and (out / _PDF).is_file()
    with replacing(out, _FOLDERS, [_PDF] * pdf) as fresh:
        write_export(export, fresh / "dokuwiki")
        with terminal.progress(_("Writing the site")) as advance:
            warnings = build_site(book, config, fresh / "site", engine, progress=advance)
        if pdf:
            with terminal.progress(_("Setting the PDF")) as advance:
                warnings += write_pdf(book, fresh / _PDF, advance)
        elif has_old_pdf and edition is not None:
            (out / _PDF).unlink()
    report = _with_further(report, [*export.diagnostics, *warnings])
    terminal.echo(sentences(what_was_checked(book, report), verdict(report)))
    terminal.echo(_("Site:       {folder}  (`regelwerk serve` shows it)", folder=_shown(out / "site")))
    sizes = joined(", ", [counts.pages(len(export.files)), counts.media_files(len(export.media))])
    terminal.echo(_("Wiki pages: {folder}  ({amounts})", folder=_shown(out / "dokuwiki"), amounts=sizes))
    if pdf:
        terminal.echo(_("PDF:        {file}", file=_shown(out / _PDF)))
    elif has_old_pdf and edition is not None:
        terminal.echo(_("The PDF of an earlier build is deleted, since it may hold what this edition leaves out."))
    elif has_old_pdf:
        terminal.echo(_("PDF:        {file}  (from an earlier build; `--pdf` renews it)", file=_shown(out / _PDF)))
    if left_out := what_is_left_out(book):
        terminal.echo(left_out)
    if not report.ok:
        raise click.exceptions.Exit(1)


@click.command()
@click.option("--host", default="127.0.0.1", help="Default: 127.0.0.1, so only this computer sees the preview.")
@click.option("--port", type=click.IntRange(1, 65535), default=8000, metavar="PORT", help="Default: 8000.")
@with_option
@edition_option
def serve(host: str, port: int, with_ids: tuple[str, ...], edition: str | None) -> None:
    """Show the site, and reload it whenever a rule, data file or proposal changes."""
    from regelwerk.site.engines.build import build_site
    from regelwerk.site.engines.config import read_config
    from regelwerk.site.engines.server import serve_site

    def rebuild(out: Path, url: str) -> tuple[Book, list[str]]:
        book = in_edition(with_applied(_with_drafts(open_book()), with_ids), edition)
        config, report = read_config(book), check_book(book)
        config.values["site_url"] = url
        errors = errors_in(report.diagnostics)
        with terminal.progress(_("Writing the site")) as advance:
            warnings = build_site(book, config, out, shown_errors=errors, progress=advance)
        report = replace(report, diagnostics=(*report.diagnostics, *warnings))
        show_report(report, what_was_checked(book, report))
        return book, [config.overrides] if config.overrides else []

    serve_site(
        rebuild,
        host,
        port,
        on_failure=lambda problem: terminal.show_diagnostics(problem.diagnostics, err=True),
        on_ready=lambda url: terminal.echo(
            _("The site is at {url} and follows your changes. Ctrl+C ends it.", url=url)
        ),
    )


def _with_drafts(book: Book) -> Book:
    exclusions = tuple(one for one in book.settings.exclusions if one.key != "draft_docs")
    return replace(book, settings=replace(book.settings, exclusions=exclusions))


def _with_further(report: Report, found: list[Diagnostic]) -> Report:
    """Show what only writing brought to light, and count it."""
    known = {one.key for one in report.diagnostics}
    further = sorted({one for one in found if one.key not in known})
    terminal.show_diagnostics(further)
    return replace(report, diagnostics=(*report.diagnostics, *further))


def _shown(path: Path) -> str:
    is_near = path.resolve().is_relative_to(Path.cwd().resolve())
    return terminal.printable(os.path.relpath(path) if is_near else str(path))
