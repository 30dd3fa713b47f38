"""`proposal` and its subcommands."""

from __future__ import annotations

import datetime
import unicodedata
from collections.abc import Callable, Mapping
from typing import get_args

import click

from regelwerk.checks.proposals.impact import compare, impact_of
from regelwerk.cli import proposal_impact, proposal_place, terminal
from regelwerk.cli.book_changes import change_book, dry_run_option
from regelwerk.cli.columns import coloured_diff
from regelwerk.cli.options import complete_ids, open_book, split_ids, with_option
from regelwerk.cli.proposal_show import shown
from regelwerk.document.diagnostics import BookError
from regelwerk.messages import _, all_of
from regelwerk.proposals.model import Operation
from regelwerk.workflow import adoption as accepting
from regelwerk.workflow import decisions as deciding
from regelwerk.workflow import new_proposal as drafting
from regelwerk.workflow import reversal as reopening
from regelwerk.workflow.draft import unified_diff
from regelwerk.workflow.proposal_from_edits import proposal_from_edits


def _text(_context: click.Context, _parameter: click.Parameter, value: str | None) -> str:
    """As files hold it: composed, and without control characters."""
    text = (value or "").encode(errors="replace").decode()
    return terminal.printable(" ".join(unicodedata.normalize("NFC", text).split()))


def _some_text(context: click.Context, parameter: click.Parameter, value: str | None) -> str:
    if not (text := _text(context, parameter, value)):
        raise click.BadParameter(_("It is empty."))
    return text


def _some_ids(context: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...]:
    if not (ids := split_ids(context, parameter, values)):
        raise click.BadParameter(_("Name a proposal by its number."))
    return ids


ids_argument = click.argument(
    "ids", metavar="ID...", nargs=-1, required=True, callback=_some_ids, shell_complete=complete_ids
)
note_option = click.option("--note", metavar="TEXT", callback=_text, help="Add this to its notes.")
_OPERATIONS = click.Choice([one for one in get_args(Operation) if one != "substitute"])


def place_options(command: Callable[..., None]) -> Callable[..., None]:
    options = (
        click.option(
            "--page", default="", metavar="PAGE", help="The page to change, such as `kampf.md` or `kampf.md#parade`."
        ),
        click.option("--section", metavar="HEADING", help="Its section, such as `Reaktionen > Parade`."),
        click.option(
            "--occurrence", type=click.IntRange(1), metavar="N", help="Which one, if the heading is repeated."
        ),
        click.option("--paragraph", metavar="WORDS", help="Only the paragraph that starts like this."),
        click.option("--table", metavar="NAME", help="Only this table, by its name or first words."),
    )
    for option in reversed(options):
        command = option(command)
    return command


def _given(place: Mapping[str, str | int | None]) -> dict[str, str]:
    keys = ("section", "occurrence", "paragraph", "table", "until")
    return {key: str(place[key]) for key in keys if place.get(key) is not None}


@click.group()
def proposal() -> None:
    """Draft, weigh and decide on proposals. An ID is `9`, or `12.3` for an item."""


@proposal.command()
@click.argument("title", callback=_some_text)
@place_options
@click.option("--do", type=_OPERATIONS, default="replace", help="Default: replace, prefilled with today's text.")
@click.option("--owner", callback=_text, metavar="NAME", help="Who looks after it.")
@click.option("--requires", multiple=True, callback=split_ids, metavar="IDS", help="The proposals that it builds on.")
@click.option("--from-edits", is_flag=True, help="Make its patches of your uncommitted edits, and put the pages back.")
def new(
    title: str,
    page: str,
    do: Operation,
    owner: str,
    requires: tuple[str, ...],
    from_edits: bool,
    **place: str | int | None,
) -> None:
    """Draft a proposal under the next free number."""
    keys = _given(place)
    if from_edits and (page or keys or do != "replace"):
        raise click.UsageError(_("`--from-edits` finds the places itself, so it takes no options for them."))
    if not page and (keys or do != "replace"):
        raise click.UsageError(_("Say with `--page` which page is meant."))
    plan, request = (
        proposal_from_edits if from_edits else drafting.new_proposal,
        drafting.Request(title, owner, requires, page, keys, do),
    )
    change_book(lambda book: plan(book, request))


@proposal.command()
@click.argument("proposal_id", metavar="ID", shell_complete=complete_ids)
@click.option("--text", "name", default="", metavar="NAME", help="Which of its texts, by its name or number.")
@click.option("--choose", type=click.IntRange(1), metavar="N", help="Take this candidate without asking.")
@place_options
@click.option("--until", metavar="WORDS", help="With `replace`: the heading or first words of what is to stay.")
@click.option("--do", type=_OPERATIONS, help="What to do at that place.")
def place(
    proposal_id: str, name: str, choose: int | None, page: str, do: Operation | None, **where: str | int | None
) -> None:
    """Give a rule text the place that it lacks. Without `--page`, it lists candidates and asks."""
    keys = _given(where)
    if not page and (keys or do):
        raise click.UsageError(_("Say with `--page` which page is meant."))
    if not page:
        proposal_place.place_by_choice(proposal_id, name, choose)
        return
    if choose or not do:
        raise click.UsageError(_("`--page` goes with `--do`, such as `--do after`, and not with `--choose`."))
    request = drafting.Request("", page=page, place=keys, do=do)
    proposal_place.place_by_options(proposal_id, name, lambda book: drafting.place_keys(book, request))


@proposal.command()
@ids_argument
@with_option
def show(ids: tuple[str, ...], with_ids: tuple[str, ...]) -> None:
    """Print a proposal: its state, reasons, rule text and notes."""
    book = open_book(with_ids)
    terminal.echo("\n\n\n".join(shown(book, one) for one in deciding.named(book, ids)))


@proposal.command()
@ids_argument
@with_option
def diff(ids: tuple[str, ...], with_ids: tuple[str, ...]) -> None:
    """Show what it would change in the pages, as a unified diff."""
    book = open_book(with_ids)
    compared = compare(book, deciding.named(book, ids))
    if compared.obstacles:
        raise BookError(*compared.obstacles)
    if compared.required:
        required = all_of(one.id for one in compared.required)
        terminal.echo(_("Against the rules with {ids} applied.", ids=required), err=True)
    for name in compared.pages:
        old, page = compared.before.pages.get(name), compared.overlay.book.pages[name]
        terminal.echo(
            "\n".join(coloured_diff(unified_diff(page.path, old.source.text if old else None, page.source.text)))
        )
    if not compared.pages:
        terminal.echo(_("It changes no page.") if compared.proposals else _("It is adopted already."), err=True)


@proposal.command()
@ids_argument
@click.option(
    "--format",
    "style",
    type=click.Choice(["text", "json", "markdown"]),
    default="text",
    help="`markdown` suits a pull request.",
)
@with_option
def impact(ids: tuple[str, ...], style: str, with_ids: tuple[str, ...]) -> None:
    """Show what would change: rules, tables, examples, odds, links."""
    book = open_book(with_ids)
    asked = deciding.named(book, ids)
    found = impact_of(book, asked)
    if style == "json":
        terminal.echo_json(proposal_impact.as_json(found))
    else:
        terminal.echo((proposal_impact.as_text if style == "text" else proposal_impact.as_markdown)(found, asked))
    if not found.is_complete:
        raise click.exceptions.Exit(1)


@proposal.command()
@ids_argument
@note_option
@click.option("--by-hand", is_flag=True, help="You have written its text into the pages yourself: only record that.")
@dry_run_option
def accept(ids: tuple[str, ...], note: str, by_hand: bool, dry_run: bool) -> None:
    """Write it into the rules, and set its status to `übernommen`."""
    change_book(lambda book: accepting.accept(book, ids, datetime.date.today(), note, by_hand), dry_run)


@proposal.command()
@ids_argument
@click.option("--note", metavar="TEXT", required=True, callback=_some_text, help="Why.")
def reject(ids: tuple[str, ...], note: str) -> None:
    """Set its status to `verworfen`."""
    change_book(lambda book: deciding.reject(book, ids, note, datetime.date.today()))


@proposal.command()
@ids_argument
@click.option("--note", metavar="TEXT", required=True, callback=_some_text, help="What was changed.")
def revise(ids: tuple[str, ...], note: str) -> None:
    """After reworking it, set its status to `geändert`."""
    change_book(lambda book: deciding.revise(book, ids, note, datetime.date.today()))


@proposal.command()
@ids_argument
@note_option
@click.option("--by-hand", is_flag=True, help="You take its text out of the pages yourself: only set the status.")
@dry_run_option
def reopen(ids: tuple[str, ...], note: str, by_hand: bool, dry_run: bool) -> None:
    """Set it back to `offen`, and take its text out of the rules."""
    change_book(lambda book: reopening.reopen(book, ids, datetime.date.today(), note, by_hand), dry_run)


@proposal.command()
@ids_argument
@click.argument("owner", callback=_text)
def assign(ids: tuple[str, ...], owner: str) -> None:
    """Name who looks after it; `""` for nobody."""
    change_book(lambda book: deciding.assign(book, ids, owner))


@proposal.command()
@ids_argument
@click.argument("text", callback=_some_text)
def note(ids: tuple[str, ...], text: str) -> None:
    """Add a dated line to its notes."""
    change_book(lambda book: deciding.annotate(book, ids, text, datetime.date.today()))
