"""`wiki sync`, `push`, `pull` and `diff`."""

from __future__ import annotations

import os
import sys
from collections import Counter
from collections.abc import Callable
from functools import cache, partial

import click

from regelwerk.book.files.loader import load_book
from regelwerk.cli import terminal
from regelwerk.cli.options import book_root, edition_option, open_book, with_option
from regelwerk.cli.terminal import echo, printable
from regelwerk.cli.wiki_rounds import run_every, run_once
from regelwerk.cli.wiki_steps import counted, error_count, show_steps
from regelwerk.document.diagnostics import errors_in, has_errors, refusal
from regelwerk.document.source import Location
from regelwerk.messages import N_, _, ngettext, sentences
from regelwerk.wiki.sync.comparison import Changed
from regelwerk.wiki.sync.diff import diff_lines, differing
from regelwerk.wiki.sync.outcome import Action, Outcome
from regelwerk.wiki.sync.round import Round
from regelwerk.wiki.sync.session import Phase, Session
from regelwerk.wiki.transport.connection import Address, Credentials

_SECONDS = click.FloatRange(0, 86400, min_open=True)
_PHASES = {Phase.COMPARING: N_("Comparing"), Phase.SENDING: N_("Sending"), Phase.MERGING: N_("Merging")}
_CHANGES = {
    Changed.IN_BOOK: N_("{count:,} changed in the book"),
    Changed.IN_WIKI: N_("{count:,} changed in the wiki"),
    Changed.IN_BOTH: N_("{count:,} changed in both"),
}
_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def _wiki_options(command: Callable[..., None]) -> Callable[..., None]:
    timeout = click.option(
        "--timeout", type=_SECONDS, default=60, metavar="SECONDS", help="For each call. Default: 60."
    )
    return click.option("--dry-run", is_flag=True, help="Change nothing; only say what would happen.")(
        timeout(edition_option(command))
    )


@click.group()
def wiki() -> None:
    """Keep the book and a live DokuWiki in step.

    The address comes from REGELWERK_WIKI_URL or the setting `wiki: url`. The login comes from REGELWERK_WIKI_USER and
    REGELWERK_WIKI_PASSWORD, from REGELWERK_WIKI_TOKEN, or from a prompt.
    """


@wiki.command()
@click.option("--every", type=_SECONDS, metavar="SECONDS", help="Repeat it after this pause, until it is stopped.")
@click.option("-m", "--summary", metavar="TEXT", help="The edit summary for the wiki's history.")
@click.option("--prune", is_flag=True, help="Also delete on each side what was deleted on the other.")
@_wiki_options
def sync(
    every: float | None, summary: str | None, prune: bool, dry_run: bool, timeout: float, edition: str | None
) -> None:
    """Pull, adopt what the wiki has set to adopted, check, push, and write a report for the co-authors."""
    session = _session(timeout, dry_run, edition)
    session.credentials(session.address)  # a missing password is asked for or refused before the first round
    make_round = partial(Round, session, summary, prune)
    if every is None:
        run_once(make_round)
    else:
        run_every(every, make_round)


@wiki.command()
@click.option("-m", "--summary", metavar="TEXT", help="The edit summary for the wiki's history.")
@click.option("--prune", is_flag=True, help="Also delete in the wiki what was deleted in the book.")
@click.option("--restore", is_flag=True, help="Also send again what was deleted in the wiki.")
@click.option("--keep-going", is_flag=True, help="Also send the pages that errors touch.")
@_wiki_options
def push(
    summary: str | None,
    prune: bool,
    restore: bool,
    keep_going: bool,
    dry_run: bool,
    timeout: float,
    edition: str | None,
) -> None:
    """Send what changed in the book. Edits made in the wiki are never overwritten."""
    session = _session(timeout, dry_run, edition)
    outcome, errors = session.push(summary, prune=prune, restore=restore, keep_going=keep_going)
    counts, actions = counted(outcome), {step.action for step in outcome.steps}
    if errors and actions <= {Action.HELD_BACK, Action.WAITING, Action.CONFLICT}:
        show_steps(outcome.steps)
        terminal.show_diagnostics([*errors, *outcome.diagnostics], err=True)
        echo(
            ngettext(
                "Nothing was sent: the book has {count:,} error. `--keep-going` pushes all the same.",
                "Nothing was sent: the book has {count:,} errors. `--keep-going` pushes all the same.",
                len(errors),
            )
        )
        raise click.exceptions.Exit(1)
    outcome.diagnostics[:0] = errors
    if dry_run:
        _report(outcome, _("Would push to {address}: {counts}.", address=session.address, counts=counts))
    else:
        _report(outcome, _("Pushed to {address}: {counts}.", address=session.address, counts=counts))


@wiki.command()
@click.option("--prune", is_flag=True, help="Also delete in the book what was deleted in the wiki.")
@_wiki_options
def pull(prune: bool, dry_run: bool, timeout: float, edition: str | None) -> None:
    """Merge what changed in the wiki into the book. A conflict keeps both texts."""
    session = _session(timeout, dry_run, edition)
    outcome = session.pull(prune=prune)
    counts, is_news = counted(outcome), any(step.action is not Action.WAITING for step in outcome.steps)
    if dry_run:
        _report(outcome, _("Would pull from {address}: {counts}.", address=session.address, counts=counts))
    else:
        advice = _("`regelwerk check` shows whether the examples still hold.") if is_news else ""
        _report(outcome, _("Pulled from {address}: {counts}.", address=session.address, counts=counts), advice)


@wiki.command()
@with_option
@_wiki_options
def diff(with_ids: tuple[str, ...], dry_run: bool, timeout: float, edition: str | None) -> None:
    """Show what changed on each side since the last sync, as wiki markup. It changes nothing."""
    book, session = open_book(with_ids), _session(timeout, dry_run, edition)
    with session.compared(book) as comparison:
        found = differing(book, comparison.entries)
    for entry in found:
        if unsettled := comparison.unsettled(entry):
            terminal.show_diagnostics(unsettled)
            continue
        title, *lines = map(printable, diff_lines(book, entry))
        echo(click.style(title, bold=True))
        echo("".join(click.style(line, fg=_DIFF_COLOURS.get(line[:1])) + "\n" for line in lines))
    terminal.show_diagnostics(comparison.outcome.diagnostics, err=True)
    counts = ", ".join(_(_CHANGES[how], count=n) for how, n in Counter(entry.changed for entry in found).items())
    echo(_("Compared with {address}: {counts}.", address=session.address, counts=counts or _("no differences")))
    if has_errors(comparison.outcome.diagnostics):
        raise click.exceptions.Exit(1)


def _session(timeout: float, dry_run: bool, edition: str | None) -> Session:
    book = load_book(book_root(), uses_cache=True)
    if not (url := os.environ.get("REGELWERK_WIKI_URL") or book.settings.wiki.url):
        hint = _("Set REGELWERK_WIKI_URL, or `url` under `wiki:` in the settings of the plugin `regelwerk`.")
        raise refusal("wiki-address", Location(book.settings.config_file or "."), _("No wiki is named."), hint)
    progress, warn = lambda phase: terminal.progress(_(_PHASES[phase])), partial(terminal.show_diagnostics, err=True)
    return Session(
        book.folder, Address.parse(url), timeout, dry_run, open_book, cache(_credentials), progress, warn, edition
    )


def _credentials(address: Address) -> Credentials:
    """The warning comes before the prompt, and before any connection."""
    user, password, token = (os.environ.get(f"REGELWERK_WIKI_{name}", "") for name in ("USER", "PASSWORD", "TOKEN"))
    may_ask = sys.stdin.isatty()
    if (user or token or may_ask) and (exposure := address.exposure()):
        terminal.show_diagnostics([exposure], err=True)
    if may_ask and not (user or token):
        user = click.prompt(_("Your name at {address}", address=address), default="", show_default=False, err=True)
    if user and not (password or token):
        if not may_ask:
            hint = _("Set REGELWERK_WIKI_PASSWORD, or run the command in a terminal to be asked.")
            raise refusal("wiki-login", address.location, _("There is no password for `{user}`.", user=user), hint)
        password = click.prompt(
            _("Password of {user} at {address}", user=user, address=address), hide_input=True, err=True
        )
    return Credentials(user, password, token)


def _report(outcome: Outcome, summary: str, advice: str = "") -> None:
    show_steps(outcome.steps)
    terminal.show_diagnostics(outcome.diagnostics, err=True)
    errors = len(errors_in(outcome.diagnostics))
    echo(sentences(summary, error_count(errors) or advice))
    if errors:
        raise click.exceptions.Exit(1)
