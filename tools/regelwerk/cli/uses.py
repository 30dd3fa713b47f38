"""`uses`."""

from __future__ import annotations

from collections.abc import Sequence

import click

from regelwerk.blocks.kind import kind_of
from regelwerk.book.typed_names import game_named
from regelwerk.checks.uses import Dependent, uses_of
from regelwerk.cli import terminal
from regelwerk.cli.columns import aligned, heading, one_line
from regelwerk.cli.options import open_book, with_option
from regelwerk.cli.proposal_words import id_as_json
from regelwerk.messages import N_, _, terminal_language

_GROUPS = {
    "definition": N_("Rules built on it"),
    "outcome": N_("Examples that use it"),
    "link": N_("Links to it"),
    "patch": N_("Pending proposals that touch it"),
}
_NOUNS = (N_("claim"), N_("link"), N_("patch"))
"""Beside those that definitions and blocks bring along."""


@click.command()
@click.argument("subject", metavar="NAME|PAGE#ANCHOR")
@click.option("--page", metavar="PAGE", help="Take the name as this page, or this game, sees it.")
@click.option("--format", "style", type=click.Choice(["text", "json"]), default="text", help="How to print the list.")
@with_option
def uses(subject: str, page: str | None, style: str, with_ids: tuple[str, ...]) -> None:
    """List what depends on a rule, table, action, page or section."""
    book = open_book(with_ids)
    game = None if page is None else game_named(book, page)
    found = uses_of(book, subject, game)
    if style == "json":
        defined, dependents = ([*map(_as_json, group)] for group in (found.defined, found.dependents))
        terminal.echo_json({"subject": found.subject, "defined": defined, "uses": dependents})
        return
    terminal.echo(heading(found.subject))
    _show_group(_("Defined"), found.defined)
    for role, title in _GROUPS.items():
        _show_group(_(title), [one for one in found.dependents if one.role == role])
    if not found.dependents:
        terminal.echo(one_line(_("Nothing depends on {subject}.", subject=found.subject)))


def _show_group(title: str, found: Sequence[Dependent]) -> None:
    if found:
        rows = [(one.location.file_and_line, _noun(one), one.subject) for one in found]
        terminal.echo("\n".join(["", heading(f"{title} ({len(found)})"), *aligned(rows, indent=2)]))


def _noun(one: Dependent) -> str:
    """In English, the word in the JSON serves."""
    if terminal_language() == "en":
        return one.kind
    is_block = one.role == "outcome" and one.kind not in _NOUNS
    return _(kind_of(one.kind).noun if is_block else one.kind)


def _as_json(one: Dependent) -> dict[str, object]:
    place = one.location
    where = {"path": place.path, "line": place.line, "column": place.column}
    return {
        "kind": one.kind,
        "subject": one.subject,
        **where,
        "proposal": id_as_json(one.proposal) if one.proposal else None,
    }
