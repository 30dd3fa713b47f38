"""The `regelwerk` command. A subcommand's module is imported only when it runs."""

from __future__ import annotations

import atexit
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from regelwerk.cli import terminal
from regelwerk.cli.help_texts import click_translated, in_terminal_language
from regelwerk.document.diagnostics import BookError, nearest
from regelwerk.messages import LANGUAGES, _, sentences, speaking, terminal_language
from regelwerk.messages.system_errors import reason_of

_COMMANDS = {
    "init": "init:init",
    "check": "check:check",
    "test": "check:test",
    "build": "build:build",
    "serve": "build:serve",
    "eval": "evaluate:evaluate",
    "odds": "dice:odds",
    "roll": "dice:roll",
    "fields": "fields:fields",
    "playtest": "playtest:playtest",
    "status": "status:status",
    "proposal": "proposal:proposal",
    "uses": "uses:uses",
    "move": "move:move",
    "errata": "errata:errata",
    "export": "export:export",
    "import": "wiki_import:import_pages",
    "wiki": "wiki:wiki",
}


def _asked_language(arguments: Sequence[str]) -> str:
    """Read ahead of click, which may have to complain in that language before it has got to the option."""
    language, words = terminal_language(), iter(arguments)
    for word in words:
        option, has_value, value = word.partition("=")
        if not option.startswith("-"):
            break
        if option in ("-C", "--language") and not has_value:
            value = next(words, "")
        if option == "--language" and value in LANGUAGES:
            language = value
    return language


class _Commands(click.Group):
    def main(self, args: Sequence[str] | None = None, *further: Any, **options: Any) -> Any:
        with speaking(_asked_language(sys.argv[1:] if args is None else args)), click_translated():
            return click.Group.main(in_terminal_language(self), args, *further, **options)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module, _, function = _COMMANDS[cmd_name].partition(":")
        command: click.Command = getattr(import_module(f"regelwerk.cli.{module}"), function)
        return in_terminal_language(command)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in _COMMANDS and not args[0].startswith("-") and not ctx.resilient_parsing:
            close = nearest(args[0], _COMMANDS)
            hint = _("Did you mean `{name}`?", name=close) if close else ""
            ctx.fail(sentences(_("There is no command `{name}`.", name=args[0]), hint))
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
@click.option(
    "--language",
    type=click.Choice(LANGUAGES),
    expose_value=False,
    help="The language of the messages. Default: REGELWERK_LANGUAGE, or else the system's.",
)
@click.version_option(package_name="regelwerk", message="regelwerk %(version)s")
@click.pass_context
def cli(context: click.Context, book: Path | None) -> None:
    """Keep a game's rulebook like code: check it, try proposals, publish a site and DokuWiki pages."""
    from regelwerk.book.parallel import progress_display
    from regelwerk.cli.options import report_interruption

    progress_display.set(terminal.progress)
    if context.invoked_subcommand != "init":
        report_interruption()


def main() -> None:
    terminal.prepare_streams()
    atexit.register(gc.freeze)  # taking the book apart piece by piece would add a tenth to a check's time
    gc.set_threshold(400_000, 50, 100)  # trees have no cycles, and looking for them took a quarter of an export's time
    with speaking(_asked_language(sys.argv[1:])):
        try:
            cli(prog_name="regelwerk")
        except OSError as problem:
            where = f"{problem.filename}: " if problem.filename else ""
            _give_up(where + reason_of(problem), _("Check the path, your rights and the free space."))
        except Exception as problem:
            if os.environ.get("REGELWERK_DEBUG"):
                raise
            hint = _(
                "This is a fault in the program, not in your book. "
                "Please report it, with what REGELWERK_DEBUG=1 prints."
            )
            fault = f"{type(problem).__name__}: {problem}"
            _give_up(_("regelwerk itself failed ({problem}).", problem=fault), hint)


def _give_up(message: str, hint: str) -> None:
    sys.exit(_("error: {message}\n  {hint}", message=message, hint=hint))
