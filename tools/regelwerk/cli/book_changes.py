"""What the commands that change a book share."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import nullcontext

import click

from regelwerk.book.book import Book
from regelwerk.book.files.changes import locked
from regelwerk.book.files.loader import load_book
from regelwerk.cli import terminal
from regelwerk.cli.columns import coloured_diff, one_line
from regelwerk.cli.options import book_root, open_book
from regelwerk.messages import _
from regelwerk.workflow.draft import Draft

dry_run_option = click.option("--dry-run", is_flag=True, help="Show what would change, and write nothing.")


def change_book(plan: Callable[[Book], Draft], dry_run: bool = False) -> None:
    """The book is read under the lock, so two commands at once run one after the other."""
    folder = load_book(book_root()).folder  # first, so that no lock file is left where there is no book
    with nullcontext() if dry_run else locked(folder):
        draft = plan(open_book())
        if not dry_run:
            draft.write()
    for line in coloured_diff(draft.diff()) if dry_run else ():
        terminal.echo(line)
    terminal.show_diagnostics(dict.fromkeys(draft.warnings), err=True)
    if dry_run:
        terminal.echo("\n" + _("This was a dry run: nothing was written. Without `--dry-run`:"))
    for line in draft.said:
        terminal.echo(one_line(line))
