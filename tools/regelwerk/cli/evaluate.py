"""`eval`, and the formula and page that it shares with `odds` and `roll`."""

from __future__ import annotations

import re
import sys
import unicodedata
from collections.abc import Callable
from fractions import Fraction

import click

from regelwerk.book.book import Book
from regelwerk.book.folder import Folder
from regelwerk.book.scope import Scope, scope_for, scope_knowing
from regelwerk.book.settings import CONFIG_FILES, Settings
from regelwerk.book.typed_names import game_named
from regelwerk.cli import terminal
from regelwerk.cli.bar_chart import error_bound, show_distribution
from regelwerk.cli.options import book_root, open_book, with_option
from regelwerk.document.diagnostics import BookError
from regelwerk.document.source import Source
from regelwerk.expression.meanings import UnknownName
from regelwerk.expression.spelling.notation import format_decimal, format_value
from regelwerk.expression.values import Distribution, Estimate, Value
from regelwerk.messages import _


def formula_command(name: str, metavar: str) -> Callable[[Callable[..., None]], click.Command]:
    """A command that takes `words`, `page` and `with_ids`. A formula may start with a minus sign."""

    def decorate(function: Callable[..., None]) -> click.Command:
        words = click.argument("words", nargs=-1, required=True, metavar=metavar)
        page = click.option("--page", metavar="PAGE", help="Use the names that this page, or this game, sees.")
        return click.command(name, context_settings={"ignore_unknown_options": True})(
            words(page(with_option(function)))
        )

    return decorate


@formula_command("eval", "EXPR")
def evaluate(words: tuple[str, ...], page: str | None, with_ids: tuple[str, ...]) -> None:
    """Work out a formula, such as "reaktionszeit(II)"."""
    source = formula_source(words)
    scope = open_scope(source, page, with_ids)
    try:
        show_value(scope.evaluate(source), scope.language)
    except UnknownName as problem:
        from regelwerk.blocks.bringers import naming_proposals

        raise BookError(*naming_proposals(scope.book, problem.diagnostics, problem.name)) from None
    terminal.show_diagnostics(scope.warnings, err=True)


def formula_source(words: tuple[str, ...]) -> Source:
    for word in words:
        if re.match("--[a-z]", word):
            raise click.NoSuchOption(word, ctx=click.get_current_context())
    return Source("<formula>", unicodedata.normalize("NFC", " ".join(words)))


def open_scope(formula: Source, page: str | None, with_ids: tuple[str, ...]) -> Scope:
    """Outside a book there are no names, but numbers and dice still work."""
    root = book_root()
    is_named = click.get_current_context().find_root().params.get("book")
    if not (is_named or page or with_ids or any((root / name).exists() for name in ("rules", *CONFIG_FILES))):
        return scope_for(Book(Folder(root), Settings(), {}))
    book = open_book(with_ids)
    return Scope(book, game_named(book, page)) if page else scope_knowing(book, formula.text)


def show_value(value: Value, language: str) -> None:
    if isinstance(value, Distribution):
        show_distribution(value, language)
        return
    text = terminal.printable(format_value(value, language))
    if isinstance(value, Fraction) and "/" in text and sys.stdout.isatty():
        text += click.style(f"  ≈ {format_decimal(value, language, 4)}", dim=True)
    terminal.echo(text)
    if isinstance(value, Estimate):
        terminal.echo(
            _(
                "Exploding dice were cut off. Before rounding, this is off by at most {bound}.",
                bound=error_bound(value.error),
            )
        )
