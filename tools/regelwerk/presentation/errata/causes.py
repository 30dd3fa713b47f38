"""The proposals behind the entries.

Each proposal gives two versions of its own, without and with it. It is behind each entry that shares a change with
those, and so also behind a value on another page that follows from its rules.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from regelwerk.book.book import Book
from regelwerk.checks.publication import is_published
from regelwerk.checks.touched_passages import touched_pages
from regelwerk.document.source import Source
from regelwerk.presentation.errata.changes import Chapter, Entry, Version, compare_page
from regelwerk.presentation.errata.tables import merged
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.history import entries_by_page, layers_of, with_texts
from regelwerk.proposals.model import Proposal, Status, in_order
from regelwerk.proposals.steps import apply

_Texts = dict[str, tuple[str, str]]
"""By page, its text before and after."""


def adopted_since(old: Book, new: Book) -> list[Proposal]:
    """With an edition's new house rules, and only those that readers may know of."""
    known = {one.id for one in _in_force(old)}
    return in_order(one for one in _in_force(new) if one.id not in known and is_published(new, one.page.path))


def causes_of(old: Version, new: Version, chapters: Sequence[Chapter]) -> dict[Entry, list[Proposal]]:
    causes: dict[Entry, list[Proposal]] = defaultdict(list)
    if not (proposals := adopted_since(old.book, new.book)):
        return causes
    recorded = _recorded(new.book)
    by_old = {one.old.name: one for one in chapters if one.old}
    by_new = {one.new.name: one for one in chapters if one.new}
    marks = {entry: {*_marks(entry)} for chapter in chapters for entry in chapter.entries}
    for proposal in proposals:
        texts, count = recorded.get(proposal.id, ({}, 0))
        trials = [(new, by_new, _with_texts(new.book, texts, 0), _with_texts(new.book, texts, 1))] if texts else []
        if not proposal.record or not count or count < len(proposal.record.changes):  # typed in or edited by hand
            given = [one for one in _required(new.book, proposal) if one in proposals]
            trials.append((old, by_old | by_new, apply(old.book, given).book, apply(old.book, [*given, proposal]).book))
        found: set[Entry] = set()
        for version, by_name, before, after in trials:
            for name, own in _changes(Version(before, version.checksums), Version(after, version.checksums), by_name):
                found.update(entry for entry in by_name[name].entries if marks[entry] & own)
        for entry in found:
            causes[entry].append(proposal)
    return causes


def _in_force(book: Book) -> list[Proposal]:
    return [one for one in catalog_of(book).by_id.values() if one.status is Status.ADOPTED]


def _required(book: Book, proposal: Proposal) -> list[Proposal]:
    """At any depth, the farthest first."""
    found = [proposal]
    for one in found:
        found += (needed for needed in catalog_of(book).needs(one) if needed not in found)
    return found[:0:-1]


def _recorded(book: Book) -> dict[str, tuple[_Texts, int]]:
    """By proposal, what `accept` did to the pages, and how many of its changes are still found in them."""
    found: dict[str, tuple[_Texts, int]] = {}
    for name, entries in entries_by_page(catalog_of(book)).items():
        text = book.pages[name].source.text if name in book.pages else ""
        for layer, after in with_texts(text, layers_of(text, entries) if text else ()):
            texts, count = found.get(layer.entry.proposal.id, ({}, 0))
            texts[name] = layer.lifted_off(after), texts[name][1] if name in texts else after
            found[layer.entry.proposal.id] = texts, count + 1
    return found


def _with_texts(book: Book, texts: _Texts, side: int) -> Book:
    kinds = book.settings.edition.kinds if book.settings.edition else frozenset[str]()
    sources = {
        name: Source(book.pages[name].path, both[side], dialect=book.settings.dialect).read_without(kinds)
        for name, both in texts.items()
        if both[side] != book.pages[name].source.text
    }
    return book.with_pages(sources) if sources else book


def _changes(before: Version, after: Version, wanted: Mapping[str, Chapter]) -> Iterable[tuple[str, set[object]]]:
    names = {page.name for one in (before, after) if one.book.base for page in touched_pages(one.book)}
    for name in names & wanted.keys():
        olds, news = (one.sections(one.book.pages[name]) if name in one.book.pages else [] for one in (before, after))
        yield name, {mark for entry in compare_page(olds, news) for mark in _marks(entry)}


def _marks(entry: Entry) -> Iterator[object]:
    """What it takes away and what it brings. Either is enough, since a later change may have followed."""
    if entry.what == "changed" and entry.new[0].kind == "grid":
        head, rows = merged(entry.old[0], entry.new[0])
        for row in (head, *rows):
            for cell, column in zip(row, head, strict=True):
                if cell.differs:
                    yield from ((side, row[0][side], column[side], cell[side]) for side in (0, 1) if cell[side])
    for side, pieces in enumerate((entry.old, entry.new)):
        yield from ((side, piece.section, piece.key) for piece in pieces)
