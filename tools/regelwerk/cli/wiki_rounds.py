"""The rounds of `wiki sync`, and what the terminal says of them."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from contextlib import suppress

import click

from regelwerk.cli import terminal
from regelwerk.cli.columns import one_line
from regelwerk.cli.stop_signals import stoppable
from regelwerk.cli.terminal import echo
from regelwerk.cli.wiki_steps import counted, error_count, show_steps
from regelwerk.document.diagnostics import Diagnostic, errors_in, has_errors
from regelwerk.messages import _, sentences
from regelwerk.wiki.sync.outcome import Action
from regelwerk.wiki.sync.round import Round

MakeRound = Callable[[Callable[[], None]], Round]
"""Takes what to call before the first write."""


def run_once(make_round: MakeRound) -> None:
    with stoppable(_say_finishing) as stop:
        (one := make_round(stop.put_off)).run()
        _show(one)
    if has_errors(_diagnostics(one)):
        raise click.exceptions.Exit(1)


def run_every(seconds: float, make_round: MakeRound) -> None:
    """A round with the same to say as the one before it says nothing.

    Only a login that has never worked ends the loop: waiting mends no password, and the wiki may lock the account.
    """
    last, has_worked = None, False
    with stoppable(_say_finishing) as stop, suppress(KeyboardInterrupt):
        echo(_("Syncing every {seconds:g} s. Ctrl+C stops it.", seconds=seconds))
        while True:
            (one := make_round(stop.put_off)).run()
            news = [(found.key, found.message) for found in _diagnostics(one)], one.pushed.steps, one.pulled.steps
            if _has_written(one) or (news != last and (last is None or any(news) or last[0])):
                echo("\n" + click.style(time.strftime("%Y-%m-%d %H:%M:%S"), bold=True))
                _show(one)
            last, has_worked = news, has_worked or not one.failure
            if not has_worked and any(found.code == "wiki-login" for found in one.failure):
                raise click.exceptions.Exit(1)
            stop.allow()
            time.sleep(seconds)
    echo(_("Stopped."))


def _has_written(one: Round) -> bool:
    written = (Action.CREATED, Action.UPDATED, Action.MOVED, Action.DELETED)
    steps = (*one.pulled.steps, *one.pushed.steps)
    return not one.session.dry_run and bool(one.adopted or any(step.action in written for step in steps))


def _diagnostics(one: Round) -> list[Diagnostic]:
    """A conflict is met by the pull, the check and the push, and told once."""
    every = (*one.pulled.diagnostics, *one.findings, *one.pushed.diagnostics, *one.failure)
    first: dict[object, Diagnostic] = {}
    for found in every:
        first.setdefault(found.key if found.code == "wiki-conflict" else found, found)
    return [*first.values()]


def _show(one: Round) -> None:
    session, found = one.session, _diagnostics(one)
    show_steps([step for step in one.pulled.steps if step.action is not Action.WAITING])
    if one.adopted:
        echo("\n".join(map(one_line, one.adopted)) + "\n")
    show_steps(one.pushed.steps)
    terminal.show_diagnostics(found, err=True)
    values = {"address": session.address, "pulled": counted(one.pulled), "pushed": counted(one.pushed)}
    if one.failure:
        summary = _("The sync with {address} broke off. The next one does the rest.", address=session.address)
    elif session.dry_run:
        summary = _("Would sync with {address}. Into the book: {pulled}. Into the wiki: {pushed}.", **values)
    else:
        summary = _("Synced with {address}. Into the book: {pulled}. Into the wiki: {pushed}.", **values)
    is_told = one.report and not session.dry_run and (found or one.report in (step.name for step in one.pushed.steps))
    echo(sentences(summary, error_count(len(errors_in(found)))))
    if is_told:
        url = f"{session.address}doku.php?id={one.report}"
        echo(_("The report for co-authors: {url}", url=url))


def _say_finishing() -> None:
    """Past the streams' buffers, which the signal may have interrupted."""
    os.write(2, ("\n" + _("Finishing this round first. Ctrl+C stops it at once.") + "\n").encode())
