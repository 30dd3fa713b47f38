"""The examples whose values differ between two books."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from regelwerk.blocks.changes import Change, MeasureShift, OddsShift, ValueChange, value_changes
from regelwerk.blocks.kind import kind_of
from regelwerk.blocks.outcomes import CLAIM, Outcome
from regelwerk.book.book import Book
from regelwerk.book.left_out import leaves_out
from regelwerk.checks.proposals.impact_text import redefinitions
from regelwerk.checks.results import results_of
from regelwerk.checks.touched_passages import touched_pages


def changed_outcomes(before: Book, after: Book) -> Iterator[Change]:
    for name, old, new in _paired(before, after):
        if new.kind == CLAIM:
            yield from value_changes(name, old, new)
        else:
            yield from kind_of(new.kind).compare_outcomes(name, old, new, after.settings.language)


def changed_values(before: Book, after: Book) -> Iterator[ValueChange]:
    return (one for one in after.derived(_changes_since, before) if isinstance(one, ValueChange))


def shifted_odds(before: Book, after: Book, pages: Sequence[str]) -> Iterator[OddsShift]:
    changes = (*after.derived(_changes_since, before), *redefinitions(before, after, pages))
    return (one for one in changes if isinstance(one, OddsShift))


def shifted_measures(before: Book, after: Book, pages: Sequence[str]) -> Iterator[MeasureShift]:
    """Without those of other games whose runs stay as they are."""
    games = set(map(after.game_of, pages))
    shifts = (one for one in after.derived(_changes_since, before) if isinstance(one, MeasureShift))
    return (one for one in shifts if not one.is_identical or after.game_of(one.page) in games)


def new_examples(before: Book, after: Book, pages: Sequence[str]) -> int:
    kept = {id(new) for _, _, new in _paired(before, after)}
    outcomes = (one for name in pages for one in _outcomes(after, name))
    return sum(one.is_test and id(one) not in kept for one in outcomes)


def removed_examples(before: Book, after: Book, pages: Sequence[str]) -> Iterator[tuple[str, Outcome]]:
    """Each with its page. One that moves to another page stays, and a table's rows are told as its cells."""
    paired = {id(one) for _, old, new in _paired(before, after) for one in (old, new)}
    news = (one for name in pages for one in _outcomes(after, name))
    moved = {(one.kind, one.subject) for one in news if id(one) not in paired and one.subject != one.kind}
    for name in filter(before.pages.__contains__, pages):
        for one in _outcomes(before, name):
            is_of_table = one.kind != CLAIM and kind_of(one.kind).has_parts
            if id(one) not in paired and (one.kind, one.subject) not in moved and not is_of_table:
                yield name, one


def _outcomes(book: Book, name: str) -> list[Outcome]:
    return [one for one in results_of(book, book.pages[name]).outcomes if not leaves_out(book, one.location)]


def _changes_since(after: Book, before: Book) -> list[Change]:
    return [*changed_outcomes(before, after)]


def _paired(before: Book, after: Book) -> Iterator[tuple[str, Outcome, Outcome]]:
    """The same example in both books: typed at the same place, or else retyped with the same formula or title."""
    for name in sorted({page.name for book in (before, after) for page in touched_pages(book)} & {*before.pages}):
        olds, news = (_outcomes(book, name) for book in (before, after))
        by_place = {(one.location, one.kind, one.which): one for one in olds}
        places = {(one.location, one.kind, one.which) for one in news}
        retyped = defaultdict(list)
        for place, old in by_place.items():
            if place not in places:
                retyped[old.kind, old.subject].append(old)
        for new in news:
            if same := by_place.get((new.location, new.kind, new.which)):
                yield name, same, new
            elif alike := retyped[new.kind, new.subject]:
                yield name, alike.pop(0), new
