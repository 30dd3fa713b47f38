"""The proposals behind the words that differ: those that typed them, or that changed the rules which give them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.checks.proposals.adoptable import Adoptable
from regelwerk.checks.touched_passages import touched_passages
from regelwerk.document import tree
from regelwerk.document.differences import matches
from regelwerk.document.source import Location
from regelwerk.document.walk import plain_text, walk
from regelwerk.presentation.blocks import Presenter
from regelwerk.presentation.proposals import book_before
from regelwerk.proposals.authorship import WORD, Authorship, authorship
from regelwerk.proposals.model import Proposal, id_order
from regelwerk.proposals.overlay import own_overlay
from regelwerk.proposals.steps import Step
from regelwerk.site.review.marks.elements import NO_CELL, Cell, Origin, Token

_Word = tuple[Cell, str]


class Causes:
    def __init__(self, chosen: Adoptable) -> None:
        self._chosen, self._preview = chosen, chosen.overlay.book
        steps: dict[str, list[Step]] = defaultdict(list)
        for step in (one for one in chosen.overlay.steps if not one.stood):
            steps[step.after.name].append(step)
        self._authorships = {name: authorship(own) for name, own in steps.items()}
        self._typists: dict[Origin, dict[Token, set[str]]] = {}
        self._shifts: dict[tuple[str, Location], dict[str, set[_Word]]] = {}

    def of(self, name: str, words: Sequence[Token]) -> tuple[str, ...]:
        """For one mark on this page. Where its words do not tell, all count that have a part in their blocks."""
        by_origin: dict[Origin, list[Token]] = defaultdict(list)
        for word in words:
            if word.origin:
                by_origin[word.origin].append(word)
        sure: set[str] = set()
        possible: set[str] = set()
        for origin, own in by_origin.items():
            typists = self._in_source(name, origin)
            is_whole = typists and len(own) >= len(origin.words)
            shifts = self._shifted(name, origin.computed_at) if origin.computed_at and not is_whole else {}
            possible |= typists | shifts.keys()
            if is_whole or (len(typists) == 1 and not shifts):
                sure |= typists
            elif typists:
                sure.update(*(self._by_word(name, origin).get(word, ()) for word in own))
            sure |= _telling(shifts, own)
        return tuple(sorted(sure or possible or self._from_afar(name, by_origin, words), key=id_order))

    def editors(self, name: str) -> set[str]:
        return set(self._authorships[name].words) if name in self._authorships else set()

    def _source(self, name: str, origin: Origin) -> tuple[str, Sequence[str]]:
        """Its text, and the author of each character."""
        found: Authorship | None = self._authorships.get(name)
        if found is None:
            return "", ()
        book, authors = (self._preview, found.added) if origin.is_new else (self._preview.standing, found.removed)
        return book.pages[name].source.text[slice(*origin.span)], authors[slice(*origin.span)]

    def _in_source(self, name: str, origin: Origin) -> set[str]:
        return {author for sign, author in zip(*self._source(name, origin), strict=True) if author and sign.strip()}

    def _by_word(self, name: str, origin: Origin) -> dict[Token, set[str]]:
        if origin not in self._typists:
            text, authors = self._source(name, origin)
            typed = [*WORD.finditer(text)]
            pairs = matches([one.word for one in origin.words], [one[0] for one in typed]).items()
            self._typists[origin] = {origin.words[at]: {*authors[slice(*typed[to].span())]} - {""} for at, to in pairs}
        return self._typists[origin]

    def _shifted(self, name: str, place: Location) -> dict[str, set[_Word]]:
        """By id, the words that the proposal alone takes from this block or claim, or brings to it."""
        if (name, place) not in self._shifts:
            self._shifts[name, place] = found = {}
            for proposal in self._touching.get((name, place), ()):
                base = self._preview.standing
                books = book_before(base, proposal.patches[0]), own_overlay(base, proposal).book
                old, new = (book.derived(_words_at, name, place) for book in books)
                if old is not None and new is not None and old != new:
                    found[proposal.id] = {*(Counter(old) - Counter(new)), *(Counter(new) - Counter(old))}
        return self._shifts[name, place]

    @cached_property
    def _touching(self) -> dict[tuple[str, Location], list[Proposal]]:
        """By page and place, those that may change what a block or claim shows."""
        found = defaultdict(list)
        for proposal in (one for one in self._chosen.proposals if one.patches):
            for page, passages, _before in touched_passages(own_overlay(self._preview.standing, proposal).book):
                for place in (one for passage in passages for one in passage.derived(_computed)):
                    found[page.name, place].append(proposal)
        return found

    def _from_afar(self, name: str, origins: Collection[Origin], words: Sequence[Token]) -> set[str]:
        """For text that was only moved or split, that another page lends, or that changes only with several."""
        if retyping := {author for origin in origins for author in self._source(name, origin)[1] if author}:
            return retyping
        places = (origin.computed_at for origin in origins if origin.computed_at)
        if touching := {one.id for place in places for one in self._touching.get((name, place), ())}:
            return touching
        edited: dict[str, set[str]] = defaultdict(set)
        for number, own in (pair for one in self._authorships.values() for pair in one.words.items()):
            edited[number] |= own
        shares = {number: len(own & {one.word for one in words}) for number, own in edited.items()}
        most = max(shares.values(), default=0)
        return {number for number, share in shares.items() if share == most}


def shown_words(book: Book, page: Page) -> list[list[_Word] | None]:
    """Of all on the page that the rules decide."""
    return [book.derived(_words_at, page.name, place) for place in page.derived(_computed)]


def _telling(shifts: dict[str, set[_Word]], words: Sequence[Token]) -> set[str]:
    """A claim may stand in a cell, and does not know it."""
    sought = {(cell, one.word) for one in words for cell in (one.cell, NO_CELL)}
    return {number for number, own in shifts.items() if own & sought}


def _words_at(book: Book, name: str, place: Location) -> list[_Word] | None:
    node = book.pages[name].derived(_computed).get(place) if name in book.pages else None
    if node is None:
        return None
    presenter = book.derived(_presenter, name)
    if isinstance(node, tree.Claim):
        return [(NO_CELL, word) for word in WORD.findall(plain_text(presenter.claim(node)))]
    parts = presenter.shown(node).with_parts()
    return [word for part in parts for block in (tree.Text(part.title), *part.blocks) for word in _words_in(block)]


def _words_in(node: tree.Node) -> Iterator[_Word]:
    if not isinstance(node, tree.Table):
        yield from ((NO_CELL, word) for word in WORD.findall(plain_text([node])))
        return
    for row in node.children:
        words = [(at, word) for at, cell in enumerate(row.children, 1) for word in WORD.findall(plain_text([cell]))]
        yield from (((words[0][1], at), word) for at, word in words)


def _presenter(book: Book, name: str) -> Presenter:
    return Presenter(book, book.pages[name])


def _computed(page: Page) -> dict[Location, tree.Executable | tree.Claim]:
    return {
        page.source.locate(node.span): node
        for node in (walk(page.document) if page.outline.executable else ())
        if (isinstance(node, tree.Executable) and not node.hidden)
        or (isinstance(node, tree.Claim) and not node.children)
    }
