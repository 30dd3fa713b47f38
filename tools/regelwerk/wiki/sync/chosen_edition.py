"""The edition that a wiki gets. One forgotten option must not send it the whole book."""

from __future__ import annotations

from contextlib import suppress

from regelwerk.book.book import Book
from regelwerk.document.diagnostics import BookError, Diagnostic, refusal, warning
from regelwerk.document.source import Location
from regelwerk.messages import _
from regelwerk.wiki.sync.state import State, other_states, read_state


def edition_for(book: Book, state: State, asked: str | None) -> str | None:
    if state.edition and asked is not None and asked != state.edition:
        message = _("This wiki gets the edition `{name}`, not `{asked}`.", name=state.edition, asked=asked)
        hint = _("Leave `--edition` out. If this wiki should get another one, change `edition` in this file.")
        raise refusal("wiki-other-edition", Location(state.path), message, hint)
    if state.edition or asked is not None:
        return state.edition or asked
    for path in other_states(book.folder, state.path) if book.settings.editions else ():
        if name := _edition_in(book, path):
            message = _(
                "This is the first contact with this wiki, and another gets only the edition `{name}`.", name=name
            )
            hint = _(
                "Say with `--edition` what this one gets. For the whole book, name an edition such as `alles: {{}}`."
            )
            raise refusal("wiki-other-edition", Location(path), message, hint)
    return None


def narrowing(state: State, name: str) -> list[Diagnostic]:
    """For a wiki that has had the whole book."""
    if state.edition or not state.pages:
        return []
    message = _("From now on this wiki gets the edition `{name}`. It has had the whole book before.", name=name)
    hint = _("`--prune` deletes the pages and files that are left out. Old revisions stay readable in the wiki.")
    return [warning("wiki-other-edition", Location(state.path), message, hint)]


def _edition_in(book: Book, path: str) -> str:
    with suppress(BookError):
        return read_state(book.folder, path).edition
    return ""
