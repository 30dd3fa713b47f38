"""`errata`."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import click

from regelwerk.book.book import Book
from regelwerk.book.errata_mark import is_errata
from regelwerk.book.files.revision import book_at, checksums, find_revision
from regelwerk.book.page import PAGE_ENDINGS
from regelwerk.checks.editions import edition_of
from regelwerk.checks.publication import is_published
from regelwerk.cli import terminal
from regelwerk.cli.options import edition_option, in_edition, open_book
from regelwerk.document.diagnostics import BookError, Diagnostic, errors_in, refusal, warning
from regelwerk.document.source import Location
from regelwerk.markdown.writer import write_markdown
from regelwerk.messages import _
from regelwerk.presentation.errata.page import ErrataPage
from regelwerk.presentation.errata.versions import broken_blocks, errata_of


@click.command()
@click.option(
    "--since",
    required=True,
    metavar="REV",
    help="The version that readers have: a git tag, a commit, or a day such as 2026-03-31.",
)
@click.option(
    "--out",
    type=click.Path(path_type=Path, dir_okay=False),
    metavar="FILE",
    help="Write the page to this file, such as rules/errata.md. Default: print it.",
)
@edition_option
def errata(since: str, out: Path | None, edition: str | None) -> None:
    """List for readers what has changed since an earlier version."""
    whole = open_book()
    book, path = in_edition(whole, edition), _path_in(whole, out)
    if out:
        _refuse_to_overwrite(out)
    if unread := _unread_pages(book):
        raise BookError(*unread)
    revision = find_revision(book.folder, since)
    home, media = book.settings.in_rules(path), checksums(book.folder, map(book.settings.path_of, book.media))
    with book_at(book.folder, revision) as (then, old_media):
        try:
            page = errata_of(then, book, (old_media, media), home)
        except BookError as problem:  # the house rules of that time
            raise BookError(*map(revision.found_in, problem.diagnostics)) from None
        text = write_markdown(page.document(revision.date, revision.tag))
        doubts = [*(one.as_warning() for one in _unread_pages(page.old.book)), *broken_blocks(page.old)]
        doubts = [*map(revision.found_in, doubts), *broken_blocks(page.new)]
        if home or not (out or edition):  # what is printed may be meant for the book too
            doubts += _leaks(whole, page, path, lambda other: errata_of(then, other, (old_media, media), home))
    terminal.show_diagnostics(doubts, err=True)
    if not out:
        _print(text)
        return
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_bytes(text.encode())
    terminal.echo(_("Wrote the errata to {file}.", file=terminal.printable(str(out))))


def _path_in(book: Book, out: Path | None) -> str:
    """Empty unless it is a page inside the book's folder."""
    is_page = out and out.name.lower().endswith(PAGE_ENDINGS) and out.resolve().is_relative_to(book.folder.root)
    return out.resolve().relative_to(book.folder.root).as_posix() if out and is_page else ""


def _refuse_to_overwrite(out: Path) -> None:
    if out.is_file() and (text := out.read_text("utf-8", "replace")).strip() and not is_errata(text):
        message = _("This file holds a text that `errata` did not write.")
        raise refusal("errata-overwrite", Location(str(out)), message, _("Name another file, or delete this one."))


def _unread_pages(book: Book) -> list[Diagnostic]:
    """All their text would count as removed, or as new."""
    paths = {page.path for page in book.pages.values() if not page.source.text and is_published(book, page.path)}
    return [one for one in errors_in(book.problems) if one.location.path in paths]


def _leaks(whole: Book, page: ErrataPage, path: str, errata_for: Callable[[Book], ErrataPage]) -> Iterator[Diagnostic]:
    """A page in the book goes into every edition."""
    for edition in whole.settings.editions:
        if edition != page.new.book.settings.edition and (edition.words or edition.paths):
            other = edition_of(whole, edition)
            if is_published(other, path) and page.told - errata_for(other).told:
                message = _("This page tells of changes that the edition `{name}` leaves out.", name=edition.name)
                hint = _(
                    "Write it with `--edition {name}`, or list it under that edition's `without`.", name=edition.name
                )
                yield warning("errata-tells-left-out", Location(path or "."), message, hint)


def _print(text: str) -> None:
    """A file that it is sent to gets UTF-8, whatever the console's encoding."""
    if sys.stdout.isatty():
        terminal.echo("\n".join(map(terminal.printable, text.rstrip("\n").split("\n"))))
    else:
        click.echo(text.encode(), nl=False)
