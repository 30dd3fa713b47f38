"""`init`."""

from __future__ import annotations

import shlex
from pathlib import Path

import click

from regelwerk.book.starting import installed_from, start_book
from regelwerk.cli import terminal


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.pass_context
def init(context: click.Context, folder: Path) -> None:
    """Start a small working book, with a workflow that checks and publishes it."""
    folder = (context.find_root().params["book"] or Path()) / folder
    origin = installed_from()
    written = start_book(folder, origin)
    listed = "".join(f"\n  {name}" for name in written)
    terminal.echo(f"Started a book in {folder}:{listed}\n\nNext:\n  cd {shlex.quote(str(folder))}\n  regelwerk serve")
    if ".gitignore" not in written:
        terminal.echo("\nYour .gitignore is left as it is. Add `/build/` and `/site/` to it.")
    if origin is None:
        terminal.echo("\nBefore you use the workflow on GitHub, put regelwerk's git URL into requirements.txt.")
