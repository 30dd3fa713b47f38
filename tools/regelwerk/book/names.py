"""The names that pages define, and which of them a page can see."""

from __future__ import annotations

import posixpath
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from itertools import chain, zip_longest
from typing import NamedTuple, cast

from regelwerk.book.book import Book
from regelwerk.book.definitions import Block, Definer, Definition
from regelwerk.book.page import Page
from regelwerk.book.passages import Passage, PatchedPage, by_passage, differences, passages_of, shift_of
from regelwerk.document import tree
from regelwerk.document.diagnostics import Diagnostic, error
from regelwerk.document.fences import loaded
from regelwerk.document.source import Location, Piece, Source
from regelwerk.messages import _

_CONTAINERS = (tree.List, tree.Item, tree.Quote, tree.Admonition, tree.FootnoteDefinition)
_found: ContextVar[set[str] | None] = ContextVar("found", default=None)


class Change(NamedTuple):
    """A definition that an overlay has so many times more, or less, than the book on disk."""

    definition: Definition
    typed: tuple[Piece, ...]
    times: int


def page_definitions(book: Book, page: Page) -> tuple[Definition, ...]:
    if not isinstance(page, PatchedPage):
        return tuple(definition for definition in read_definitions(book, page) if definition.name)
    return tuple(
        replace(_whole(book, definition), span=definition.span.moved(shift_of(page, index)))
        for index, found in enumerate(by_passage(page, _reader(book, page)))
        for definition in found
        if definition.name
    )


def definitions(book: Book) -> tuple[Definition, ...]:
    """Those of all pages, in the order of the book."""
    return book.derived(_all_definitions)


def namesakes(book: Book, game: str, key: str) -> tuple[Definition, ...]:
    """What a name means on a page of that game: one definition, none, or several that clash."""
    by_name = book.derived(_by_name)
    found = by_name.get((game, key)) or by_name.get(("", key), ())
    if found and (keys := _found.get()) is not None:
        keys.add(key)
    return found


@contextmanager
def noting_found() -> Iterator[set[str]]:
    """Collect the keys of the names that are found, also of those that are only asked whether they exist."""
    keys: set[str] = set()
    token = _found.set(keys)
    try:
        yield keys
    finally:
        _found.reset(token)


def changed_names(book: Book) -> Mapping[str, frozenset[Change]]:
    """The keys that mean something else in an overlay, or stand elsewhere, with the bare words of such tables."""
    return book.derived(_changed_names)


def clash(first: Definition, second: Definition) -> Diagnostic:
    message = _(
        "`{name}` is defined twice: here, and as the {noun} at {place}.",
        name=second.name,
        noun=_(first.sort.noun),
        place=first.location,
    )
    hint = _("Rename one, or remove it. If they belong to different games, list their folders under `games`.")
    return error("name-duplicate", second.location, message, hint)


def _all_definitions(book: Book) -> tuple[Definition, ...]:
    if book.base and not changed_names(book):
        return definitions(book.base)
    return tuple(
        [definition for page in book.pages.values() for definition in read_definitions(book, page) if definition.name]
    )


def _by_name(book: Book) -> Mapping[tuple[str, str], tuple[Definition, ...]]:
    if book.base is None:
        found = defaultdict(list)
        for definition in definitions(book):
            found[definition.game, definition.key].append(definition)
        return {name: tuple(same) for name, same in found.items()}
    by_name = dict(book.base.derived(_by_name))
    for key, changes in changed_names(book).items():
        for game in {one.definition.game for one in changes}:
            counts = Counter(by_name.get((game, key), ()))
            own = [one for one in changes if (one.definition.game, one.definition.key) == (game, key)]
            added = [one.definition for one in own for __ in range(one.times)]
            counts.subtract(one.definition for one in own for __ in range(-one.times))
            if len(same := [*counts.elements(), *added]) > 1:  # only then does their order count
                same = [one for one in definitions(book) if (one.game, one.key) == (game, key)]
            by_name[game, key] = tuple(same)
    return by_name


def _changed_names(book: Book) -> dict[str, frozenset[Change]]:
    counts: Counter[tuple[Definition, tuple[Piece, ...]]] = Counter()
    base, gone = book.standing, {one for removed, __ in differences(book).values() for one in removed}
    for removed, added in differences(book).values():
        counts.subtract(_placed(one) for passage in removed for one in page_definitions(base, passage))
        counts.update(_placed(one) for passage in added for one in page_definitions(book, passage))
    for passage in gathering_passages(book) if book.base else ():
        pairs = () if passage in gone else zip(*(page_definitions(one, passage) for one in (base, book)), strict=True)
        for old, new in pairs:
            if old is not new:
                counts.subtract([_placed(old)])
                counts.update([_placed(new)])
    changed = defaultdict(set)
    for change in (Change(*entry, times) for entry, times in counts.items() if times):
        for key in (change.definition.key, *change.definition.words):
            changed[key].add(change)
    return {key: frozenset(changes) for key, changes in changed.items()}


def _placed(definition: Definition) -> tuple[Definition, tuple[Piece, ...]]:
    return definition, definition.typed + definition.gathered_from


def gathering_passages(book: Book) -> list[Passage]:
    """Those on disk with a definition that an edit to another page may change."""
    return book.standing.derived(_gathering_passages)


def _gathering_passages(book: Book) -> list[Passage]:
    pages = dict.fromkeys(book.pages[one.page] for one in definitions(book) if one.gathers)
    passages = (one for page in pages for one in passages_of(page))
    return [one for one in passages if any(definition.gathers for definition in read_definitions(book, one))]


def read_definitions(book: Book, page: Page) -> tuple[Definition, ...]:
    """Also those that lack a name."""
    if not isinstance(page, PatchedPage) and not page.outline.executable:
        return ()
    return tuple([_whole(book, one) for one in chain.from_iterable(by_passage(page, _reader(book, page)))])


def _whole(book: Book, definition: Definition) -> Definition:
    return book.derived(_completed, definition, definition.typed) if definition.gathers else definition


def _completed(book: Book, definition: Definition, _typed: object) -> Definition:
    return cast(Definer, loaded(definition.label)).completed(book, definition)


def _reader(book: Book, page: Page) -> _Reader:
    return _Reader(book.settings.language, book.game_of(page.name), book.settings.rules, book.read_data)


@dataclass(frozen=True, slots=True)
class _Reader:
    """Reads one passage. A book and its overlays make equal readers, so a passage that they share is read once."""

    language: str
    game: str
    rules_folder: str
    read_data: Callable[[str, Location], Source] = field(compare=False)

    def __call__(self, page: Passage) -> tuple[Definition, ...]:
        def read_file(path: str, asked_at: Location) -> Source:
            folder = "" if path.startswith("/") else posixpath.dirname(page.name)
            full = posixpath.join(self.rules_folder, folder, path.replace("\\", "/").lstrip("/"))
            return self.read_data(posixpath.normpath(full), asked_at)

        return tuple(
            definition
            for node, below in _executable_blocks(page.document)
            for definition in _definer(node).define(Block(node, below, page, self.game, self.language, read_file))
        )


def _definer(node: tree.Executable) -> Definer:
    return cast(Definer, loaded(node.kind))


def _executable_blocks(parent: tree.Node) -> Iterator[tuple[tree.Executable, tree.Node | None]]:
    """Each with the block that follows it."""
    children = getattr(parent, "children", ())
    for node, below in zip_longest(children, children[1:]):
        if isinstance(node, tree.Executable):
            yield node, below
        elif isinstance(node, _CONTAINERS):
            yield from _executable_blocks(node)
