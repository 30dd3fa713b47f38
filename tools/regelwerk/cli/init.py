"""`init`."""

from __future__ import annotations

import shlex
from pathlib import Path

import click

from regelwerk.book.new_book import installed_from, start_book
from regelwerk.cli import terminal
from regelwerk.messages import _


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.pass_context
def init(context: click.Context, folder: Path) -> None:
    """Start a small working book, with a workflow that checks and publishes it."""
    folder = (context.find_root().params["book"] or Path()) / folder
    origin = installed_from()
    written = start_book(folder, origin)
    terminal.echo(_("Started a book in {folder}:", folder=folder) + "".join(f"\n  {name}" for name in written))
    terminal.echo("\n" + _("Next:") + f"\n  cd {shlex.quote(str(folder))}\n  regelwerk serve")
    if ".gitignore" not in written:
        terminal.echo("\n" + _("Your .gitignore is left as it is. Add `/build/` and `/site/` to it."))
    if origin is None:
        terminal.echo("\n" + _("Before you use the workflow on GitHub, put regelwerk's git URL into requirements.txt."))
