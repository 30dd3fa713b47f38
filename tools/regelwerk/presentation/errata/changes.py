"""The entries of the errata: what was added, changed, removed and moved between two versions."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby, pairwise
from typing import Literal

from regelwerk.book.book import Book
from regelwerk.book.errata_mark import is_errata
from regelwerk.book.page import Page
from regelwerk.checks.publication import published_pages
from regelwerk.document.differences import differences, overlap
from regelwerk.presentation.contents import title_of
from regelwerk.presentation.errata.pairing import Pairing
from regelwerk.presentation.errata.pieces import Checksums, Piece, Section, hidden_pieces, sections_of
from regelwerk.presentation.errata.tables import merged


@dataclass(frozen=True, eq=False)
class Version:
    book: Book
    checksums: Checksums = field(default_factory=dict)
    _sections: dict[Page, list[Section]] = field(default_factory=dict, init=False)

    @cached_property
    def pages(self) -> list[Page]:
        return [
            page for page in published_pages(self.book) if page.source.text.strip() and not is_errata(page.source.text)
        ]

    def sections(self, page: Page) -> list[Section]:
        if page not in self._sections:
            self._sections[page] = sections_of(self.book, page, self.checksums)
        return self._sections[page]

    def pieces(self, page: Page) -> list[Piece]:
        return [piece for section in self.sections(page) for piece in section.pieces]


@dataclass(frozen=True, eq=False)
class Entry:
    what: Literal["added", "changed", "removed", "reordered", "moved here", "moved away"]
    trail: tuple[str, ...]
    """Its section. Empty for the top of the page."""
    old: tuple[Piece, ...] = ()
    new: tuple[Piece, ...] = ()
    is_whole: bool = False
    """It concerns a section with its heading, and any that follow."""
    other: Section | None = None
    """The other end of a move."""
    after: Piece | None = None
    """What it follows."""
    is_instead: bool = False
    """It stands where the entry before it was removed."""


@dataclass(frozen=True, eq=False)
class Chapter:
    old: Page | None
    new: Page | None
    entries: list[Entry]


def compare(old: Version, new: Version) -> list[Chapter]:
    """Also the pages that have only moved or have another title."""
    pages = _paired_pages(old, new)
    same_media = all(old.checksums.get(path) == checksum for path, checksum in new.checksums.items())
    pairs: list[tuple[Page | None, Page | None]] = [
        *((was, now) for now, was in pages.was.items() if not _is_same(was, now, same_media)),
        *((None, now) for now in pages.news),
        *((was, None) for was in pages.olds),
    ]
    within = {
        (was, now): _paired_sections(old.sections(was) if was else [], new.sections(now) if now else [])
        for was, now in pairs
    }
    moves = Pairing(
        (one for sections in within.values() for one in sections.olds if len(one.pieces) > 1),
        (one for sections in within.values() for one in sections.news if len(one.pieces) > 1),
    )
    moves.by_likeness(0.8, _phrases, bonus=lambda was, now: 0.25 * (_name(was) == _name(now)))
    moved = moves.was | {was: now for now, was in moves.was.items()}
    chapters = [
        Chapter(
            was, now, [*_entries(old.sections(was) if was else [], new.sections(now) if now else [], sections, moved)]
        )
        for (was, now), sections in within.items()
    ]
    if any(entry.what == "removed" for chapter in chapters for entry in chapter.entries):
        hidden = {one.key for page in new.pages if page.outline.executable for one in hidden_pieces(new.book, page)}
        chapters = [replace(one, entries=[*_unless_hidden(one.entries, hidden)]) for one in chapters]
    known = {chapter.new for chapter in chapters}
    chapters += (Chapter(was, now, []) for now, was in pages.was.items() if now not in known and was.name != now.name)
    return [one for one in chapters if one.entries or not (one.old and one.new) or _has_moved(one.old, one.new)]


def compare_page(olds: list[Section], news: list[Section]) -> list[Entry]:
    return [*_entries(olds, news, _paired_sections(olds, news), {})]


def _unless_hidden(entries: Iterable[Entry], hidden: set[object]) -> Iterator[Entry]:
    """A formula that is only no longer shown still holds."""
    for entry in entries:
        if entry.what != "removed" or entry.is_whole:
            yield entry
        elif gone := tuple(piece for piece in entry.old if piece.key not in hidden):
            yield replace(entry, old=gone)


def _has_moved(old: Page, new: Page) -> bool:
    return old.name != new.name or title_of(old) != title_of(new)


def _paired_pages(old: Version, new: Version) -> Pairing[Page]:
    """A file's name says little where chapters are numbered anew."""
    pages = Pairing(old.pages, new.pages)
    pages.by_key(lambda page: (page.name, page.source.text))
    pages.by_key(lambda page: page.source.text)
    pages.by_key(lambda page: (page.name, title_of(page)))
    pages.by_likeness(
        0.65,
        lambda page: _pairs_of_words(piece.text for piece in old.pieces(page)),
        lambda page: _pairs_of_words(piece.text for piece in new.pieces(page)),
        bonus=lambda was, now: 0.5 * (title_of(was) == title_of(now)) + 0.4 * (was.name == now.name) - 0.2,
    )
    titles = Counter(title_of(page) for page in (*pages.olds, *pages.news))
    pages.by_key(lambda page: (title_of(page), _file(page)) if titles[title_of(page)] == 2 else None)
    pages.by_key(lambda page: page.name)
    return pages


def _file(page: Page) -> str:
    return page.name.rpartition("/")[2]


def _is_same(was: Page, now: Page, same_media: bool) -> bool:
    """Most pages need not be parsed for this."""
    if was.source.text != now.source.text or was.source.without != now.source.without or now.outline.executable:
        return False
    return same_media or not any(one.is_image for one in now.outline.references)


def _pairs_of_words(texts: Iterable[str]) -> Counter[str]:
    """Long texts on the same subject share most single words."""
    return Counter(f"{one} {other}" for text in texts for one, other in pairwise(["", *text.lower().split()]))


def _phrases(section: Section) -> Counter[str]:
    return _pairs_of_words(piece.text for piece in section.pieces if piece.kind != "heading")


def _name(section: Section) -> str:
    return section.title or title_of(section.page)


def _paired_sections(olds: list[Section], news: list[Section]) -> Pairing[Section]:
    sections = Pairing(olds, news)
    sections.by_key(lambda one: None if one.trail else ())
    sections.by_key(lambda one: (one.trail, *(piece.key for piece in one.pieces)))
    repeated = {
        title for side in (olds, news) for title, count in Counter(one.trail for one in side).items() if count > 1
    }
    sections.by_key(lambda one: None if one.trail in repeated else one.trail)
    sections.by_likeness(0.6, _phrases, bonus=lambda was, now: 0.4 * (was.title == now.title))
    sections.by_key(lambda one: one.trail)
    titles = Counter(one.title for one in (*olds, *news))
    sections.by_key(lambda one: one.title if titles[one.title] == 2 else None)
    parents = {(was.trail[:-1], now.trail[:-1]) for now, was in sections.was.items()}
    by_trail = {one.trail: one for one in (*sections.olds, *sections.news)}
    for was, now in ((by_trail.get(above), by_trail.get(now_above)) for above, now_above in sorted(parents)):
        if was and now and was in sections.olds and now in sections.news:  # a heading over the same sections
            sections.pair(was, now)
    return sections


def _entries(
    olds: list[Section], news: list[Section], sections: Pairing[Section], moved: dict[Section, Section]
) -> Iterator[Entry]:
    """In the order of the new page. What is gone stands where it stood."""
    became = {was: now for now, was in sections.was.items()}
    old_runs, new_runs = _runs(olds, became, moved), _runs(news, sections.was, moved)
    gone: dict[Section | None, list[Section]] = defaultdict(list)
    last = None
    for section in old_runs:
        if section in became:
            last = became[section]
        else:
            gone[last].append(section)
    found = [*_gone(gone[None], moved)]
    for section, pieces in new_runs.items():
        if was := sections.was.get(section):
            found += _within(section.trail, old_runs[was], pieces)
        elif was := moved.get(section):
            found.append(Entry("moved here", section.trail, other=was))
            found += _within(section.trail, _body(was), _body(section))
        elif pieces:
            found.append(Entry("added", section.trail, new=tuple(pieces), is_whole=True))
        found += _gone(gone[section], moved)
    yield from _with_subsections(_with_moves(found))


def _body(section: Section) -> list[Piece]:
    return section.pieces[bool(section.trail) :]


def _runs(
    side: list[Section], partners: dict[Section, Section], moved: dict[Section, Section]
) -> dict[Section, list[Piece]]:
    """A heading that was only put into a section, or taken out, leaves the text below it in that section."""
    runs: dict[Section, list[Piece]] = {}
    last = None
    for section in side:
        if section in partners:
            last = section
        elif last and section not in moved and (body := _body(section)):
            there = {piece.key for piece in partners[last].pieces} - {piece.key for piece in last.pieces}
            if 2 * sum(piece.key in there for piece in body) >= len(body):
                runs[last] += section.pieces
                continue
        runs[section] = [*section.pieces]
    return runs


def _gone(sections: list[Section], moved: dict[Section, Section]) -> Iterator[Entry]:
    for one in sections:
        if one in moved:
            yield Entry("moved away", one.trail, other=moved[one])
        elif one.pieces:
            yield Entry("removed", one.trail, old=tuple(one.pieces), is_whole=True)


def _with_moves(entries: list[Entry]) -> list[Entry]:
    """Text that went from one section of the page to another."""
    parts = [one for one in entries if not one.is_whole]
    moves = Pairing((one for one in parts if one.what == "removed"), (one for one in parts if one.what == "added"))
    moves.by_key(lambda one: tuple(piece.key for piece in one.old or one.new))
    left = {*moves.was.values()}
    return [
        replace(one, what="reordered", old=moves.was[one].old) if one in moves.was else one
        for one in entries
        if one not in left
    ]


def _with_subsections(entries: list[Entry]) -> list[Entry]:
    joined: list[Entry] = []
    for entry in entries:
        last = joined[-1] if joined else None
        is_alike = last and last.is_whole and entry.is_whole and last.what == entry.what
        if last and is_alike and entry.trail[: len(last.trail)] == last.trail and len(entry.trail) > len(last.trail):
            joined[-1] = Entry(last.what, last.trail, last.old + entry.old, last.new + entry.new, is_whole=True)
        else:
            joined.append(entry)
    return joined


def _within(trail: tuple[str, ...], olds: Sequence[Piece], news: Sequence[Piece]) -> Iterator[Entry]:
    pieces, hunks = _paired_pieces(olds, news)
    preceding = dict(zip(news[1:], news, strict=False))
    for gone, come in hunks:
        if removed := tuple(one for one in gone if one in pieces.olds):
            yield Entry("removed", trail, old=removed)
        for what, group in groupby(come, lambda one: _what(pieces.was.get(one), one)):
            run = tuple(group)
            if what == "changed":
                yield from (Entry(what, trail, (pieces.was[one],), (one,)) for one in run)
            elif what:
                was = tuple(pieces.was[one] for one in run if one in pieces.was)
                yield Entry(
                    what, trail, was, run, after=preceding.get(run[0]), is_instead=bool(removed) and run[0] is come[0]
                )


def _read(pieces: Iterable[Piece]) -> list[object]:
    """The same however its sentences are spread over lines, paragraphs and items."""
    return [part for one in pieces for part in (one.text.split() if one.kind in ("sentence", "code") else [one.key])]


def _what(old: Piece | None, new: Piece) -> Literal["added", "changed", "reordered", ""]:
    if old is None:
        return "added"
    if old.key == new.key:
        return "reordered"
    return "" if new.kind == "grid" and not merged(old, new).differs else "changed"


def _paired_pieces(
    olds: Sequence[Piece], news: Sequence[Piece]
) -> tuple[Pairing[Piece], list[tuple[list[Piece], list[Piece]]]]:
    """With the stretches that differ."""
    changes = differences([one.key for one in olds], [one.key for one in news])
    hunks = [([olds[at] for at in one.old], [news[at] for at in one.new]) for one in changes]
    hunks = [(gone, come) for gone, come in hunks if _read(gone) != _read(come)]
    hunk_of = {piece: at for at, (gone, come) in enumerate(hunks) for piece in (*gone, *come)}
    pieces = Pairing((one for gone, __ in hunks for one in gone), (one for __, come in hunks for one in come))

    def bonus(old: Piece, new: Piece) -> float:
        if old.kind != new.kind:
            return -1
        as_table = 0 if new.kind != "grid" else 0.2 if _is_like_table(old, new) else -0.25
        return 0.2 * (hunk_of[old] == hunk_of[new]) + as_table

    pieces.by_key(lambda one: one.key)
    pieces.by_likeness(0.65, lambda one: one.words, bonus=bonus)
    for gone, come in hunks:
        gone, come = [one for one in gone if one in pieces.olds], [one for one in come if one in pieces.news]
        for old, new in zip(gone, come, strict=True) if len(gone) == len(come) else ():
            is_near = len(gone) == 1 or overlap(old.words, new.words) >= 0.3
            if old.kind == new.kind and (_is_like_table(old, new) if new.kind == "grid" else is_near):
                pieces.pair(old, new)
    return pieces, hunks


def _is_like_table(old: Piece, new: Piece) -> bool:
    heads, labels = (
        [Counter(filter(None, side)) for side in sides]
        for sides in ((old.head, new.head), ([row[0] for row in old.rows], [row[0] for row in new.rows]))
    )
    return old.label == new.label and max(overlap(*heads), overlap(*labels)) >= 0.5
