"""The options that commands share, and the book that they name."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import partial
from pathlib import Path

import click

from regelwerk.book.book import Book
from regelwerk.book.files.cache import prepare_outlines
from regelwerk.book.files.changes import recover
from regelwerk.book.files.loader import find_root, load_book
from regelwerk.book.folder import Folder
from regelwerk.book.settings import read_settings
from regelwerk.checks.edition_doubts import checked_edition
from regelwerk.checks.editions import edition_of
from regelwerk.checks.proofreading.survey import gather_facts
from regelwerk.cli import terminal
from regelwerk.document.diagnostics import BookError
from regelwerk.messages import _


def split_ids(_context: click.Context, _parameter: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...]:
    """`4,5` and `4 5` name the same proposals."""
    return tuple(word for value in values for word in re.findall(r"[^,\s]+", value))


def complete_ids(context: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
    from regelwerk.proposals.catalog import catalog_of

    with suppress(BookError), context.scope(cleanup=False):
        return [number for number in catalog_of(load_book(book_root())).by_id if number.startswith(typed)]
    return []


def complete_editions(context: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
    with suppress(BookError), context.scope(cleanup=False):
        return [one.name for one in read_settings(Folder(book_root())).editions if one.name.startswith(typed)]
    return []


with_option = click.option(
    "--with",
    "with_ids",
    multiple=True,
    callback=split_ids,
    shell_complete=complete_ids,
    metavar="IDS",
    help="Apply pending proposals in memory: `4,5` (and what they require) or `all`.",
)
edition_option = click.option(
    "--edition",
    shell_complete=complete_editions,
    metavar="NAME",
    help="Only what this edition shows. mkdocs.yml names the editions.",
)
no_cache_option = click.option("--no-cache", is_flag=True, help="Read every page anew.")


def book_root() -> Path:
    """The folder that `-C` names, or else the book around the working directory."""
    named: Path | None = click.get_current_context().find_root().params.get("book")
    return named or find_root(Path.cwd())


def report_interruption() -> None:
    """Opening the book would undo a change that was cut off as well, but could tell nobody."""
    with suppress(BookError):  # the command meets the same refusal, and reports it in its own format
        terminal.show_diagnostics(recover(Folder(book_root())), err=True)


def open_book(with_ids: tuple[str, ...] = (), *, use_cache: bool = True, tries_proposals: bool = False) -> Book:
    book = load_book(book_root(), uses_cache=use_cache)
    with terminal.progress(_("Reading pages")) as advance:
        meanwhile = partial(_place_proposals, book) if tries_proposals and book.proposal_pages else None
        prepare_outlines(book, gather=gather_facts, use_cache=use_cache, progress=advance, meanwhile=meanwhile)
    return with_applied(book, with_ids)


def with_applied(book: Book, with_ids: tuple[str, ...]) -> Book:
    if not with_ids:
        return book
    from regelwerk.proposals.overlay import with_proposals

    return with_proposals(book, with_ids)


def in_edition(book: Book, name: str | None) -> Book:
    """For `--edition`. The book may have proposals applied."""
    return book if name is None else edition_of(book, checked_edition(book, name))


def _place_proposals(book: Book) -> None:
    from regelwerk.checks.proposals.trials import prepare_trials

    prepare_trials(book)
