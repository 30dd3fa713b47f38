"""`export`."""

from __future__ import annotations

from pathlib import Path

import click

from regelwerk.book.book import Book
from regelwerk.book.files.loader import load_book
from regelwerk.book.files.output import refuse_inside_book, replacing
from regelwerk.book.left_out import hidden_boxes
from regelwerk.checks.publication import for_readers, is_file_kept_back, published_pages
from regelwerk.checks.report import Report, check_book
from regelwerk.cli import counts, terminal
from regelwerk.cli.findings import format_option, report_or_exit
from regelwerk.cli.options import book_root, edition_option, in_edition, with_applied, with_option
from regelwerk.messages import _, all_of, ngettext, sentences
from regelwerk.wiki.export import Export, export_book, write_export


@click.command()
@click.option(
    "--out",
    type=click.Path(path_type=Path, file_okay=False),
    metavar="DIR",
    help="Where to write `pages` and `media`. Default: build/dokuwiki in the book.",
)
@format_option
@click.option("--no-cache", is_flag=True, expose_value=False, help="Accepted as elsewhere; export reads every page.")
@with_option
@edition_option
def export(out: Path | None, style: str, with_ids: tuple[str, ...], edition: str | None) -> None:
    """Write the book as DokuWiki pages and media.

    Broken links and failing examples are reported, and the pages are written all the same.
    """

    def run() -> tuple[Report, str]:
        book = in_edition(with_applied(load_book(book_root(), uses_cache=True), with_ids), edition)
        with terminal.progress(_("Converting pages")) as advance:
            exported = export_book(book, advance)
        report = check_book(book) + Report(tuple(exported.diagnostics), 0, 0)
        target = _write(book, exported, out)
        written = all_of([counts.pages(len(exported.files)), counts.media_files(len(exported.media))])
        summary = _("Wrote {amounts} to {folder}.", amounts=written, folder=terminal.printable(str(target)))
        return report, sentences(summary, what_is_left_out(book))

    report_or_exit(run, style, book_root())


def what_is_left_out(book: Book) -> str:
    """Empty if nothing is."""
    numbers = {
        counts.pages: len(book.pages) - len(published_pages(book)),
        _boxes: sum(len(hidden_boxes(page)) for page in published_pages(book)),
        counts.media_files: sum(is_file_kept_back(book, name) for name in book.media),
        counts.proposals: len(book.proposal_pages) - len(for_readers(book).proposal_pages),
    }
    parts = [amount(number) for amount, number in numbers.items() if number]
    return _("Left out, as mkdocs.yml asks: {amounts}.", amounts=all_of(parts)) if parts else ""


def _boxes(count: int) -> str:
    return ngettext("{count:,} box or footnote", "{count:,} boxes and footnotes", count)


def _write(book: Book, exported: Export, out: Path | None) -> Path:
    usual = book_root() / "build" / "dokuwiki"
    if out and out.resolve() != usual.resolve():
        refuse_inside_book(book, out, ("pages", "media"))
        with replacing(out, ("pages", "media")) as folder:
            write_export(exported, folder)
    else:  # replaced as a whole, as `build` does it
        refuse_inside_book(book, usual.parent, (usual.name,))
        with replacing(usual.parent, (usual.name,)) as folder:
            write_export(exported, folder / usual.name)
    return out or usual
