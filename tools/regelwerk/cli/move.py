"""`move`."""

from __future__ import annotations

import click

from regelwerk.cli.book_changes import change_book, dry_run_option
from regelwerk.workflow import moves


@click.command()
@click.argument("old")
@click.argument("new")
@dry_run_option
def move(old: str, new: str, dry_run: bool) -> None:
    """Rename a page or heading, and mend all that points at it.

    \b
    regelwerk move kampf.md nahkampf/regeln.md
    regelwerk move kampf.md#parade "Abwehr"
    """
    change_book(lambda book: moves.move(book, old, new), dry_run)
