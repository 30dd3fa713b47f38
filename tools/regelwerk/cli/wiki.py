"""`wiki push`, `pull` and `diff`."""

from __future__ import annotations

import os
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

import click

from regelwerk.book.book import Book
from regelwerk.book.loading import load_book
from regelwerk.book.writing import commit, locked
from regelwerk.cli import terminal
from regelwerk.cli.options import book_root, open_book, with_option
from regelwerk.cli.terminal import counted, echo, printable
from regelwerk.document.diagnostics import BookError, refusal
from regelwerk.document.language import in_language
from regelwerk.document.source import Location

if TYPE_CHECKING:
    from regelwerk.wiki.sync.connection import Address, Credentials
    from regelwerk.wiki.sync.standing import Comparison, Outcome, Standing

_LISTED_WAITING = 20
_COLOURS = {
    "created": "green",
    "updated": "green",
    "moved": "green",
    "deleted": "yellow",
    "conflict": "red",
    "waiting": "cyan",
}
_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def _wiki_options(command: Callable[..., None]) -> Callable[..., None]:
    seconds = click.FloatRange(0, 86400, min_open=True)
    timeout = click.option("--timeout", type=seconds, default=60, metavar="SECONDS", help="For each call. Default: 60.")
    return click.option("--dry-run", is_flag=True, help="Change nothing; only say what would happen.")(timeout(command))


@click.group()
def wiki() -> None:
    """Keep the book and a live DokuWiki in step.

    The address comes from REGELWERK_WIKI_URL or the setting `wiki: url`. The login comes from REGELWERK_WIKI_USER and
    REGELWERK_WIKI_PASSWORD, from REGELWERK_WIKI_TOKEN, or from a prompt.
    """


@wiki.command()
@click.option("-m", "--summary", metavar="TEXT", help="The edit summary for the wiki's history.")
@click.option("--prune", is_flag=True, help="Also delete in the wiki what was deleted in the book.")
@click.option("--restore", is_flag=True, help="Also send again what was deleted in the wiki.")
@click.option("--keep-going", is_flag=True, help="Push even if the book has errors.")
@_wiki_options
def push(summary: str | None, prune: bool, restore: bool, keep_going: bool, dry_run: bool, timeout: float) -> None:
    """Send what changed in the book. Edits made in the wiki are never overwritten."""
    from regelwerk.wiki.sync.push import Push, stopping_errors

    with _locked_book() as book:
        address = _address(book)
        if not keep_going and (errors := stopping_errors(book)):
            terminal.show_diagnostics(errors, err=True)
            echo(f"Nothing was sent: the book has {counted(len(errors), 'error')}. `--keep-going` pushes all the same.")
            raise click.exceptions.Exit(1)
        summary = summary or in_language(book.settings.language, "Aus dem Regelbuch", "From the rulebook")
        with _syncing(book, address, timeout) as (comparison, standings, outcome):
            try:
                with terminal.progress("Sending") as advance:
                    Push(comparison, summary, prune, restore, dry_run).run(standings, outcome, advance)
            except BookError as problem:
                outcome.diagnostics += problem.diagnostics
            finally:
                if not dry_run:
                    _commit(comparison, {})
    _report(outcome, lambda standing: standing.id, f"{'Would push' if dry_run else 'Pushed'} to {address}")


@wiki.command()
@click.option("--prune", is_flag=True, help="Also delete in the book what was deleted in the wiki.")
@_wiki_options
def pull(prune: bool, dry_run: bool, timeout: float) -> None:
    """Merge what changed in the wiki into the book. A conflict keeps both texts."""
    from regelwerk.wiki.sync.pull import Pull

    with _locked_book() as book, _syncing(book, address := _address(book), timeout) as (comparison, standings, outcome):
        with terminal.progress("Merging") as advance:
            changes = Pull(comparison, prune).run(standings, outcome, advance)
        if not dry_run:
            _commit(comparison, changes)
    advice = (
        "`regelwerk check` shows whether the examples still hold." if changes and outcome.ok and not dry_run else ""
    )
    _report(
        outcome, lambda standing: standing.place.path, f"{'Would pull' if dry_run else 'Pulled'} from {address}", advice
    )


@wiki.command()
@with_option
@_wiki_options
def diff(with_ids: tuple[str, ...], dry_run: bool, timeout: float) -> None:
    """Show what changed on each side since the last sync, as wiki markup. It changes nothing."""
    from regelwerk.wiki.sync.diff import diff_lines, differing

    book = open_book(with_ids)
    with _syncing(book, address := _address(book), timeout) as (comparison, standings, outcome):
        found = differing(book, standings)
    for standing in found:
        if unsettled := comparison.unsettled(standing):
            terminal.show_diagnostics(unsettled)
            continue
        title, *lines = map(printable, diff_lines(book, standing))
        echo(click.style(title, bold=True))
        echo("".join(click.style(line, fg=_DIFF_COLOURS.get(line[:1])) + "\n" for line in lines))
    terminal.show_diagnostics(outcome.diagnostics, err=True)
    counts = Counter(standing.changed.value for standing in found)
    echo(f"Compared with {address}: {', '.join(f'{n:,} {how}' for how, n in counts.items()) or 'no differences'}.")
    if not outcome.ok:
        raise click.exceptions.Exit(1)


@contextmanager
def _locked_book() -> Iterator[Book]:
    with locked(load_book(book_root()).folder):
        yield open_book()


@contextmanager
def _syncing(book: Book, address: Address, timeout: float) -> Iterator[tuple[Comparison, list[Standing], Outcome]]:
    from regelwerk.wiki.sync.connection import Connection
    from regelwerk.wiki.sync.remote import Remote
    from regelwerk.wiki.sync.standing import Comparison, Outcome
    from regelwerk.wiki.sync.state import other_wikis, read_state, state_path

    state = read_state(book.folder, state_path(address, book.settings.wiki.namespace))
    terminal.show_diagnostics(other_wikis(book.folder, state.path), err=True)
    with closing(Connection(address, _credentials(address), timeout)) as connection:
        connection.log_in()
        comparison, outcome = Comparison(book, Remote(connection), state), Outcome()
        with terminal.progress("Comparing") as advance:
            standings = comparison.standings(outcome.diagnostics, advance)
        yield comparison, standings, outcome


def _address(book: Book) -> Address:
    from regelwerk.wiki.sync.connection import Address

    if not (url := os.environ.get("REGELWERK_WIKI_URL") or book.settings.wiki.url):
        hint = "Set REGELWERK_WIKI_URL, or `url` under `wiki:` in the settings of the plugin `regelwerk`."
        raise refusal("wiki-address", Location(book.settings.config_file or "."), "No wiki is named.", hint)
    return Address.parse(url)


def _credentials(address: Address) -> Credentials:
    """The warning comes before the prompt, and before any connection."""
    from regelwerk.wiki.sync.connection import Credentials

    user, password, token = (os.environ.get(f"REGELWERK_WIKI_{name}", "") for name in ("USER", "PASSWORD", "TOKEN"))
    may_ask = sys.stdin.isatty()
    if (user or token or may_ask) and (exposure := address.exposure()):
        terminal.show_diagnostics([exposure], err=True)
    if may_ask and not (user or token):
        user = click.prompt(f"Your name at {address}", default="", show_default=False, err=True)
    if user and not (password or token):
        if not may_ask:
            hint = "Set REGELWERK_WIKI_PASSWORD, or run the command in a terminal to be asked."
            raise refusal("wiki-login", address.location, f"There is no password for `{user}`.", hint)
        password = click.prompt(f"Password of {user} at {address}", hide_input=True, err=True)
    return Credentials(user, password, token)


def _commit(comparison: Comparison, changes: dict[str, bytes | None]) -> None:
    state = comparison.state
    if changes := changes | ({state.path: state.encoded()} if state.has_changed else {}):
        commit(comparison.book.folder, changes)


def _report(outcome: Outcome, name_of: Callable[[Standing], str], lead: str, advice: str = "") -> None:
    waiting = [step for step in outcome.steps if step.verb == "waiting"]
    done = [step for step in outcome.steps if step.verb != "waiting"]
    for step in (*done, *waiting[:_LISTED_WAITING]):
        remark = f"  ({step.remark})" if step.remark else ""
        echo(f"{click.style(f'{step.verb:<9}', fg=_COLOURS[step.verb])}{printable(name_of(step.standing) + remark)}")
    if len(waiting) > _LISTED_WAITING:
        echo(f"{'':<9}and {len(waiting) - _LISTED_WAITING:,} more: `wiki diff` lists them")
    if outcome.steps:
        echo()
    terminal.show_diagnostics(outcome.diagnostics, err=True)
    counts = Counter(step.verb for step in done)
    parts = [f"{counts[verb]:,} {verb}" for verb in ("created", "updated", "moved", "deleted") if counts[verb]]
    parts += [counted(counts["conflict"], "conflict")] if counts["conflict"] else []
    errors = sum(found.severity == "error" for found in outcome.diagnostics)
    verdict = click.style(f" {counted(errors, 'error')}.", fg="red", bold=True) if errors else ""
    echo(f"{lead}: {', '.join(parts) or 'nothing'}.{verdict} {advice}".rstrip())
    if errors:
        raise click.exceptions.Exit(1)
