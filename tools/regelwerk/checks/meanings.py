"""What a name means to the examples of one game, and which names mean something else in an overlay."""

from __future__ import annotations

from collections.abc import Hashable, Mapping

from regelwerk.blocks.kind import kind_of
from regelwerk.book.book import Book
from regelwerk.book.names import changed_names, definitions, namesakes


def changes_for(book: Book, game: str) -> Mapping[str, Hashable]:
    """By key. Two overlays with equal changes to a name give it the same meaning, at the same places."""
    return book.derived(_changes_for, game)


def meaning_of(book: Book, game: str, key: str) -> object:
    """Without places, so that it outlasts an edit around its definitions.

    A rule of the whole book sees that book's name even where a game has its own.
    """
    games, words = _games_seen(book, game, key), book.derived(_words)
    found = [[(one.game, one.name, one.text, one.wording) for one in namesakes(book, seen, key)] for seen in games]
    return found, [(seen, key) in words for seen in games], _assembled(book, game, key)


def shared_keys(book: Book) -> set[str]:
    """Those of the book on disk and of the overlay."""
    if book.base is None:
        return {one.key for one in definitions(book) if one.is_shared}
    changed = (one.definition for changes in changed_names(book).values() for one in changes)
    return book.base.derived(shared_keys) | {one.key for one in changed if one.is_shared}


def _changes_for(book: Book, game: str) -> dict[str, Hashable]:
    found: dict[str, Hashable] = {}
    for key, changes in changed_names(book).items():
        games = {*_games_seen(book, game, key), *_games_seen(book.standing, game, key)}
        if seen := frozenset(one for one in changes if one.definition.game in games):
            found[key] = seen
    for key in shared_keys(book) if found else ():
        assembled = _assembled(book, game, key)
        if key in found or assembled != _assembled(book.standing, game, key):
            order = tuple(one.location for one in namesakes(book, game, key))
            found[key] = frozenset([(found.get(key), order, assembled)])  # a set works out its hash only once
    return found


def _games_seen(book: Book, game: str, key: str) -> tuple[str, ...]:
    """No rule can mention a shared key, so a game's own procedures hide the book's altogether."""
    found = namesakes(book, game, key)
    return (game,) if found and found[0].is_shared and found[0].game else (game, "")


def _assembled(book: Book, game: str, key: str) -> Hashable:
    found = namesakes(book, game, key)
    return kind_of(found[0].label).assembled(book, game) if found and found[0].is_shared else None


def _words(book: Book) -> set[tuple[str, str]]:
    return {(one.game, word) for one in definitions(book) for word in one.words}
