"""`init`."""

from __future__ import annotations

import shlex
from pathlib import Path

import click

from regelwerk.book.files.loader import load_book
from regelwerk.book.new_book import SYNC_WORKFLOW, add_sync_workflow, installed_from, start_book
from regelwerk.cli import terminal
from regelwerk.messages import _


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--wiki-sync", is_flag=True, help="Only add the workflow that syncs with a wiki, to a book that exists.")
@click.pass_context
def init(context: click.Context, folder: Path, wiki_sync: bool) -> None:
    """Start a small working book, with workflows that check it, publish it and sync it with a wiki."""
    folder = (context.find_root().params["book"] or Path()) / folder
    origin = installed_from()
    if wiki_sync and any(folder.glob("*")):
        written = add_sync_workflow(load_book(folder).folder.root, origin)
        terminal.echo(_("Added to the book in {folder}:", folder=folder) + "".join(f"\n  {name}" for name in written))
    else:
        written = start_book(folder, origin)
        terminal.echo(_("Started a book in {folder}:", folder=folder) + "".join(f"\n  {name}" for name in written))
        terminal.echo("\n" + _("Next:") + f"\n  cd {shlex.quote(str(folder))}\n  regelwerk serve")
        if ".gitignore" not in written:
            terminal.echo("\n" + _("Your .gitignore is left as it is. Add `/build/` and `/site/` to it."))
    offer = _(
        "GitHub can sync the book with a DokuWiki twice an hour. The first lines of {file} say how to switch that on.",
        file=SYNC_WORKFLOW,
    )
    terminal.echo("\n" + offer)
    if origin is None or "requirements.txt" not in written:
        terminal.echo("\n" + _("Before you use the workflow on GitHub, put regelwerk's git URL into requirements.txt."))
