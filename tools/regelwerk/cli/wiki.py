"""`wiki push`, `pull` and `diff`."""

from __future__ import annotations

import os
import sys
from collections import Counter
from collections.abc import Callable
from functools import cache, partial

import click

from regelwerk.book.files.loader import load_book
from regelwerk.cli import terminal
from regelwerk.cli.options import book_root, open_book, with_option
from regelwerk.cli.terminal import echo, printable
from regelwerk.document.diagnostics import errors_in, has_errors, refusal
from regelwerk.document.source import Location
from regelwerk.messages import N_, _, ngettext, sentences
from regelwerk.wiki.sync.comparison import Changed
from regelwerk.wiki.sync.diff import diff_lines, differing
from regelwerk.wiki.sync.outcome import Action, Outcome
from regelwerk.wiki.sync.session import BookHasErrors, Phase, Session
from regelwerk.wiki.transport.connection import Address, Credentials

_LISTED_WAITING = 20
_ACTIONS = {
    Action.CREATED: (N_("created"), "green"),
    Action.UPDATED: (N_("updated"), "green"),
    Action.MOVED: (N_("moved"), "green"),
    Action.DELETED: (N_("deleted"), "yellow"),
    Action.CONFLICT: (N_("conflict"), "red"),
    Action.WAITING: (N_("waiting"), "cyan"),
}
_PHASES = {Phase.COMPARING: N_("Comparing"), Phase.SENDING: N_("Sending"), Phase.MERGING: N_("Merging")}
_CHANGES = {
    Changed.IN_BOOK: N_("{count:,} changed in the book"),
    Changed.IN_WIKI: N_("{count:,} changed in the wiki"),
    Changed.IN_BOTH: N_("{count:,} changed in both"),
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
    session = _session(timeout, dry_run)
    try:
        outcome = session.push(summary, prune=prune, restore=restore, keep_going=keep_going)
    except BookHasErrors as problem:
        terminal.show_diagnostics(errors := problem.diagnostics, err=True)
        echo(
            ngettext(
                "Nothing was sent: the book has {count:,} error. `--keep-going` pushes all the same.",
                "Nothing was sent: the book has {count:,} errors. `--keep-going` pushes all the same.",
                len(errors),
            )
        )
        raise click.exceptions.Exit(1) from None
    counts = _counts(outcome)
    if dry_run:
        _report(outcome, _("Would push to {address}: {counts}.", address=session.address, counts=counts))
    else:
        _report(outcome, _("Pushed to {address}: {counts}.", address=session.address, counts=counts))


@wiki.command()
@click.option("--prune", is_flag=True, help="Also delete in the book what was deleted in the wiki.")
@_wiki_options
def pull(prune: bool, dry_run: bool, timeout: float) -> None:
    """Merge what changed in the wiki into the book. A conflict keeps both texts."""
    session = _session(timeout, dry_run)
    outcome = session.pull(prune=prune)
    counts, is_news = _counts(outcome), any(step.action is not Action.WAITING for step in outcome.steps)
    if dry_run:
        _report(outcome, _("Would pull from {address}: {counts}.", address=session.address, counts=counts))
    else:
        advice = _("`regelwerk check` shows whether the examples still hold.") if is_news else ""
        _report(outcome, _("Pulled from {address}: {counts}.", address=session.address, counts=counts), advice)


@wiki.command()
@with_option
@_wiki_options
def diff(with_ids: tuple[str, ...], dry_run: bool, timeout: float) -> None:
    """Show what changed on each side since the last sync, as wiki markup. It changes nothing."""
    book, session = open_book(with_ids), _session(timeout, dry_run)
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


def _session(timeout: float, dry_run: bool) -> Session:
    book = load_book(book_root(), uses_cache=True)
    if not (url := os.environ.get("REGELWERK_WIKI_URL") or book.settings.wiki.url):
        hint = _("Set REGELWERK_WIKI_URL, or `url` under `wiki:` in the settings of the plugin `regelwerk`.")
        raise refusal("wiki-address", Location(book.settings.config_file or "."), _("No wiki is named."), hint)
    progress, warn = lambda phase: terminal.progress(_(_PHASES[phase])), partial(terminal.show_diagnostics, err=True)
    return Session(book.folder, Address.parse(url), timeout, dry_run, open_book, cache(_credentials), progress, warn)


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


def _counts(outcome: Outcome) -> str:
    counts = Counter(step.action for step in outcome.steps)
    wordings = {
        Action.CREATED: _("{count:,} created", count=counts[Action.CREATED]),
        Action.UPDATED: _("{count:,} updated", count=counts[Action.UPDATED]),
        Action.MOVED: _("{count:,} moved", count=counts[Action.MOVED]),
        Action.DELETED: _("{count:,} deleted", count=counts[Action.DELETED]),
        Action.CONFLICT: ngettext("{count:,} conflict", "{count:,} conflicts", counts[Action.CONFLICT]),
    }
    return ", ".join(text for action, text in wordings.items() if counts[action]) or _("nothing")


def _report(outcome: Outcome, summary: str, advice: str = "") -> None:
    waiting = [step for step in outcome.steps if step.action is Action.WAITING]
    done = [step for step in outcome.steps if step.action is not Action.WAITING]
    width = 1 + max(len(_(word)) for word, _colour in _ACTIONS.values())
    for step in (*done, *waiting[:_LISTED_WAITING]):
        word, colour = _ACTIONS[step.action]
        echo(
            click.style(_(word).ljust(width), fg=colour) + printable(step.name + (step.remark and f"  ({step.remark})"))
        )
    if len(waiting) > _LISTED_WAITING:
        echo(" " * width + _("and {count:,} more: `wiki diff` lists them", count=len(waiting) - _LISTED_WAITING))
    if outcome.steps:
        echo()
    terminal.show_diagnostics(outcome.diagnostics, err=True)
    errors = len(errors_in(outcome.diagnostics))
    failure = click.style(ngettext("{count:,} error.", "{count:,} errors.", errors), fg="red", bold=True)
    echo(sentences(summary, failure if errors else advice))
    if errors:
        raise click.exceptions.Exit(1)
