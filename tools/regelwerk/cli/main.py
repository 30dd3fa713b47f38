"""The `regelwerk` command. A subcommand's module is imported only when it runs."""

from __future__ import annotations

import gc
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from regelwerk.cli import terminal
from regelwerk.document.diagnostics import BookError

_COMMANDS = {
    "init": "init:init",
    "check": "check:check",
    "test": "check:test",
    "build": "build:build",
    "serve": "build:serve",
    "eval": "evaluate:evaluate",
    "odds": "dice:odds",
    "roll": "dice:roll",
    "status": "status:status",
    "proposal": "proposal:proposal",
    "uses": "uses:uses",
    "move": "move:move",
    "export": "export:export",
    "import": "importing:import_pages",
    "wiki": "wiki:wiki",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module, _, function = _COMMANDS[cmd_name].partition(":")
        command: click.Command = getattr(import_module(f"regelwerk.cli.{module}"), function)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in _COMMANDS and not args[0].startswith("-") and not ctx.resilient_parsing:
            from regelwerk.document.diagnostics import nearest

            close = nearest(args[0], _COMMANDS)
            ctx.fail(f"There is no command `{args[0]}`." + (f" Did you mean `{close}`?" if close else ""))
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BookError as problem:
            terminal.show_diagnostics(problem.diagnostics, err=True)
            ctx.exit(1)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.option(
    "-C",
    "book",
    type=click.Path(path_type=Path),
    metavar="BOOK",
    help="The book's folder. Default: the one you are in.",
)
@click.version_option(package_name="regelwerk", message="regelwerk %(version)s")
@click.pass_context
def cli(context: click.Context, book: Path | None) -> None:
    """Keep a game's rulebook like code: check it, try proposals, publish a site and DokuWiki pages."""
    from regelwerk.cli.options import report_interruption

    if context.invoked_subcommand != "init":
        report_interruption()


def main() -> None:
    terminal.prepare_streams()
    gc.set_threshold(100_000, 50, 100)  # trees have no cycles, and looking for them took a quarter of an export's time
    try:
        cli(prog_name="regelwerk")
    except OSError as problem:
        where = f"{problem.filename}: " if problem.filename else ""
        sys.exit(f"error: {where}{problem.strerror or problem}\n  Check the path, your rights and the free space.")
    except Exception as problem:
        if os.environ.get("REGELWERK_DEBUG"):
            raise
        sys.exit(
            f"error: regelwerk itself failed ({type(problem).__name__}: {problem}).\n"
            "  This is a fault in the program, not in your book. Please report it, with what REGELWERK_DEBUG=1 prints."
        )
