"""`proposal place`: the list of candidates, and the question which it is."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import click

from regelwerk.book.book import Book
from regelwerk.book.files.changes import saved_meanwhile
from regelwerk.cli import terminal
from regelwerk.cli.book_changes import change_book
from regelwerk.cli.columns import one_line
from regelwerk.cli.options import open_book
from regelwerk.cli.proposal_show import unplaced_text
from regelwerk.document.walk import plain_text
from regelwerk.messages import _, terminal_language
from regelwerk.presentation.patch_places import place_in_words
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.model import Patch, Unplaced
from regelwerk.proposals.patch_writer import Keys
from regelwerk.workflow.draft import Draft
from regelwerk.workflow.placement import candidates_for, place, unplaced_of

_SHOWN_LINES = 8


def place_by_options(typed: str, name: str, keys_in: Callable[[Book], Keys]) -> None:
    _write(_only(unplaced_of(open_book(), typed, name)), keys_in)


def place_by_choice(typed: str, name: str, choice: int | None) -> None:
    texts = unplaced_of(open_book(), typed, name)
    for asked in [_only(texts)] if choice else texts:
        book = open_book()  # the text before it may have got a place since
        found = candidates_for(book, text := _again(book, asked))
        if not choice:
            terminal.echo(unplaced_text(text, _SHOWN_LINES) + "\n")
            for number, (_keys, patch) in enumerate(found, 1):
                terminal.echo(f"{number:>3}  {_in_words(book, patch)}")
        if choice and choice > len(found):
            raise click.UsageError(_("There is no candidate {number}.", number=choice))
        if chosen := choice or _asked(len(found)):
            _write(text, lambda _book, keys=found[chosen - 1][0]: keys)  # type: ignore[misc]
        else:
            terminal.echo(_("It stays without a place. `--page`, `--section` and `--do` can give it any other.") + "\n")


def _asked(count: int) -> int:
    if not count:
        return 0
    try:
        question = _("Which place is it? (0 for none of these)")
        return int(click.prompt("\n" + question, type=click.IntRange(0, count), default=0, show_default=False))
    except click.Abort:
        terminal.echo("\n" + _("Nothing was chosen. `--choose N` takes a candidate without asking."), err=True)
        raise click.exceptions.Exit(1) from None


def _only(texts: Sequence[Unplaced]) -> Unplaced:
    if len(texts) > 1:
        names = ", ".join(one.name or str(number) for number, one in enumerate(texts, 1))
        raise click.UsageError(_("Several texts have no place. Say which with `--text`: {names}.", names=names))
    return texts[0]


def _again(book: Book, text: Unplaced) -> Unplaced:
    """The same text in the book as it is read anew."""
    found = (one for one in catalog_of(book).get(text.proposal).unplaced if one.node.text == text.node.text)
    if (same := next(found, None)) is None:
        raise saved_meanwhile(text.location.path)
    return same


def _write(text: Unplaced, keys_in: Callable[[Book], Keys]) -> None:
    def plan(book: Book) -> Draft:
        draft = Draft(book)
        patch = place(draft, book, _again(book, text), keys_in(book)).patch
        draft.said += [
            _("Placed: {place}", place=_in_words(book, patch)),
            _("`regelwerk proposal diff {id}` shows it there.", id=text.proposal),
        ]
        return draft

    change_book(plan)


def _in_words(book: Book, patch: Patch) -> str:
    return one_line(plain_text(place_in_words(book, patch, terminal_language())))
