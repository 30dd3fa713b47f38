"""The errata as a page in the book's language."""

from __future__ import annotations

import datetime
import posixpath
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from urllib.parse import quote

from babel.dates import format_date

from regelwerk.book.errata_mark import MARK
from regelwerk.book.page import Page
from regelwerk.checks.editions import whole_of
from regelwerk.document import nodes, tree
from regelwerk.messages import _, all_of, ngettext, pgettext, translated
from regelwerk.presentation.errata.changes import Chapter, Entry, Version
from regelwerk.presentation.errata.chapter_names import ChapterNames
from regelwerk.presentation.errata.marks import Inlines, bold, is_reworded, marked, replaced, struck
from regelwerk.presentation.errata.pieces import Piece, Section
from regelwerk.presentation.errata.quotations import Quoter
from regelwerk.presentation.errata.secrets import GAP, Secrets
from regelwerk.presentation.errata.tables import Cell, merged
from regelwerk.proposals.model import Proposal, in_order

_LONGEST_NEW_PAGE = 400
_LONGEST_REMOVED = 60
_HINT = 8
"""These three are in words."""


@dataclass(frozen=True)
class ErrataPage:
    old: Version
    new: Version
    chapters: Sequence[Chapter]
    causes: Mapping[Entry, list[Proposal]]
    adopted: Sequence[Proposal]
    home: str
    """The name that the page has in the book. Without one it has no links."""

    def document(self, since: datetime.date, tag: str) -> tree.Document:
        day = format_date(since, "long", locale=self.new.book.settings.language)
        since_what = _("Changes since {version}", version=tag) if tag else _("Changes since {day}", day=day)
        title = tree.Heading(1, self._said(since_what))
        if body := [*self._chapters(), *self._moves(), *self._proposals()]:
            lead = _("This page lists what has changed since the version of {day}.", day=day)
        else:
            lead = _("Nothing has changed since the version of {day}.", day=day)
        old, new = (translated(one, self._language) for one in (_("Old wording"), _("new wording")))
        legend = (
            *self._said(" " + _("This is how it shows:") + " "),
            *struck(old),
            tree.Text(", "),
            *bold(new),
            tree.Text("."),
        )
        has_marks = any(entry.what == "changed" for chapter in self.chapters for entry in chapter.entries)
        intro = tree.Paragraph((*self._said(lead), *(legend if has_marks else ())))
        return tree.Document((title, tree.RawBlock("html", MARK), intro, *body))

    @property
    def told(self) -> set[object]:
        """All that it reports, to compare with another edition's errata."""
        pieces = (piece for chapter in self.chapters for entry in chapter.entries for piece in (*entry.old, *entry.new))
        pages = (page.name for chapter in self.chapters for page in (chapter.old, chapter.new) if page)
        return {*(piece.key for piece in pieces), *pages, *(one.id for one in self.adopted)}

    def _chapters(self) -> Iterator[tree.Block]:
        kept = sorted((one for one in self.chapters if one.new), key=lambda one: self._names.rank(one.new))
        for chapter in kept:
            if chapter.new and (blocks := [*self._chapter(chapter, chapter.new)]):
                yield tree.Heading(2, nodes.inlines(self._names.of(chapter.new)))
                yield from blocks
        if removed := [*self._removed_pages()]:
            yield tree.Heading(2, self._said(_("Removed pages")))
            yield nodes.bullets(removed)

    def _chapter(self, chapter: Chapter, page: Page) -> Iterator[tree.Block]:
        if not chapter.old:
            yield from self._new_page(chapter, page)
            return
        by_section: dict[tuple[str, ...], list[Entry]] = {(): []}
        for entry in chapter.entries:
            is_gone = entry.what == "moved away" or (entry.what == "removed" and entry.is_whole)
            by_section.setdefault(() if is_gone else entry.trail, []).append(entry)
        for trail, entries in by_section.items():
            if blocks := [block for entry in entries for block in self._entry(entry)]:
                yield from [tree.Heading(3, nodes.inlines(" › ".join(trail)))] if any(trail) else ()
                yield from blocks

    def _new_page(self, chapter: Chapter, page: Page) -> Iterator[tree.Block]:
        """A long one is for reading in the book."""
        added = [entry for entry in chapter.entries if entry.is_whole]
        pieces = [piece for entry in added for piece in entry.new]
        if sum(piece.words.total() for piece in pieces) <= _LONGEST_NEW_PAGE:
            yield self._line(_("New page"), "", (), added)
            yield from self._quoter.quoted(pieces)
        else:
            titles = ", ".join(dict.fromkeys(one.trail[0] for one in self.new.sections(page) if one.trail))
            about = _("Its sections: {titles}.", titles=titles) if titles else ""
            link = self._link(page, translated(_("Read it in the book."), self._language))
            yield self._line(_("New page"), "", (*self._said(about + " " * bool(about)), *link), added)
            yield from self._quoter.quoted(
                [piece for piece in pieces if piece.top is pieces[0].top and piece.kind == "sentence"]
            )
        yield from self._chapter(Chapter(page, page, [one for one in chapter.entries if not one.is_whole]), page)

    def _removed_pages(self) -> Iterator[Inlines]:
        for chapter in self.chapters:
            if chapter.old and not chapter.new and not self._is_secret(self.old.pieces(chapter.old)):
                name = self._secrets.without_words(self._old_names.of(chapter.old))
                homes = dict.fromkeys(self._names.of(one.other.page) for one in chapter.entries if one.other)
                where = _("(parts now stand in {places})", places=all_of(map(_in_quotes, homes))) if homes else ""
                yield (tree.Text(name), *self._said(" " * bool(where) + where), *self._behind(chapter.entries))

    def _moves(self) -> Iterator[tree.Block]:
        lines = []
        for old, new in ((one.old, one.new) for one in self.chapters if one.old and one.new):
            if (was := self._secrets.without_words(self._old_names.of(old))) != (now := self._names.of(new)):
                lines.append((self._names.rank(new), (tree.Text(f"{was} → "), *self._link(new, now))))
        if lines:
            yield tree.Heading(2, self._said(_("Pages with a new name or place")))
            yield nodes.bullets(line for __, line in sorted(lines, key=lambda one: one[0]))

    def _proposals(self) -> Iterator[tree.Block]:
        """One whose changes readers do not see is not named."""
        behind = {one for causes in self.causes.values() for one in causes}
        hides = bool(self.new.book.settings.exclusions)
        if named := in_order(
            one for one in self.adopted if one in behind or not (hides and any(each.patches for each in one.with_items))
        ):
            yield tree.Heading(2, self._said(_("The proposals behind these changes")))
            yield nodes.bullets(self._said(self._proposal(one)) for one in named)

    def _proposal(self, proposal: Proposal) -> str:
        line = _("Proposal {id}: {title}", id=proposal.id, title=proposal.title)
        if proposal.id in whole_of(self.new.book).applied:
            return line + " " + _("(a house rule)")
        day = format_date(proposal.record.date, "long", locale=self._language) if proposal.record else ""
        return line + " " + _("(adopted on {day})", day=day) if day else line

    def _entry(self, entry: Entry) -> Iterator[tree.Block]:
        label = (entry.new or entry.old)[0].label if entry.new or entry.old else ""
        match entry.what:
            case "added" if entry.is_whole:
                yield self._line(_("New section"), "", (), [entry])
                yield from self._quoter.quoted(entry.new[1:])
            case "added":
                is_amid = entry.after and entry.after.leaf is entry.new[0].leaf
                where = (
                    _("New after {text}", text=_in_quotes(_end(entry.after.text))) if entry.after and is_amid else ""
                )
                what = _("In its place") if entry.is_instead else where or pgettext("errata", "New")
                yield self._line(what, label, (), [entry])
                yield from self._quoter.quoted(entry.new)
            case "changed":
                yield from self._changed(entry, label)
            case "removed":
                yield from self._removed(entry)
            case "reordered":
                yield self._line(pgettext("errata", "Moved"), label, self._said(self._reordered(entry)), [entry])
            case "moved here" if entry.other:
                place = self._secrets.without_words(_place(self._old_names, entry.other))
                text = _("This stood in {place}.", place=_in_quotes(place))
                yield self._line(pgettext("errata", "Moved"), "", self._said(text), [entry])
            case "moved away" if entry.other:
                title, place = self._secrets.without_words(entry.trail[-1]), _place(self._names, entry.other)
                text = _("{title} now stands in {place}.", title=_in_quotes(title), place=_in_quotes(place))
                yield self._line(pgettext("errata", "Moved"), "", self._said(text), [entry])

    def _reordered(self, entry: Entry) -> str:
        text, was = _in_quotes(_start(entry.new)), entry.old[0].section
        if was and was != entry.new[0].section:
            return _("{text} stood under {title}.", text=text, title=_in_quotes(self._secrets.without_words(was)))
        if was != entry.new[0].section:
            return _("{text} stood at the top of the page.", text=text)
        if entry.after and entry.after.kind != "heading":
            return _("{text} now follows {before}.", text=text, before=_in_quotes(_start([entry.after])))
        return _("{text} now stands first.", text=text)

    def _changed(self, entry: Entry, label: str) -> Iterator[tree.Block]:
        old, new, veil = entry.old[0], entry.new[0], self._secrets.without_words
        if new.kind == "grid":
            yield self._line(_("Changed table"), label, (), [entry])
            yield from self._table(old, new)
        elif new.kind == "picture":
            yield self._line(_("Changed picture"), label, nodes.inlines(new.text), [entry])
        elif new.kind == "heading":
            yield self._line(_("Changed heading"), "", replaced(veil(old.text), new.text), [entry])
        elif is_reworded(old.text, new.text):
            was = GAP if self._secrets.holds(old.text) else veil(old.text)
            yield self._line(
                pgettext("errata", "Changed"), label, (*struck(was), tree.LineBreak(), *bold(new.text)), [entry]
            )
        else:
            yield self._line(pgettext("errata", "Changed"), label, marked(old.text, new.text, veil), [entry])

    def _table(self, old: Piece, new: Piece) -> Iterator[tree.Block]:
        head, rows = merged(old, new)
        gone = {
            at for at, cell in enumerate(head) if cell.new is None and self._secrets.holds(_column(old, cell.old or ""))
        }
        head, *rows = (
            [Cell(GAP, None) if at in gone else cell for at, cell in enumerate(row)] for row in (head, *rows)
        )
        for row in rows:
            if all(cell.new is None for cell in row) and self._secrets.holds(_row(old, row[0].old)):
                row[:] = [Cell(GAP, None)] * len(row)
        table = nodes.table([*map(self._cell, head)], ([*map(self._cell, row)] for row in rows))
        yield table if any(cell.old or cell.new for cell in head) else tree.Table(table.children[1:])

    def _cell(self, cell: Cell) -> Inlines:
        old, new = cell.old or "", cell.new or ""
        if not cell.differs:
            return nodes.inlines(new)
        if is_reworded(old, new):
            return replaced(self._secrets.without_words(old), new)
        return marked(old, new, self._secrets.without_words)

    def _removed(self, entry: Entry) -> Iterator[tree.Block]:
        removed = pgettext("errata", "Removed")
        pieces = [one for one in entry.old if not self._secrets.holds(one.text)]
        if not pieces or self._is_secret(entry.old):
            yield self._line(removed, "", self._said(_("A passage that this edition no longer shows.")), [entry])
        elif entry.is_whole and entry.trail:
            titles = " › ".join(GAP if self._secrets.holds(one) else one for one in entry.trail[-1:])
            path = self._secrets.without_words(" › ".join((*entry.trail[:-1], titles)))
            yield self._line(_("Removed section"), "", struck(path), [entry])
        else:
            captions = {one for one, below in pairwise(pieces) if below.label == one.text.rstrip(":") != one.label}
            told = (one for one in pieces if one not in captions)
            for (__, label, is_table), run in groupby(told, lambda one: (id(one.top), one.label, one.kind == "grid")):
                leaves = (" ".join(map(_summary, same)) for __, same in groupby(run, lambda one: id(one.leaf)))
                text = self._secrets.without_words(_cut(" · ".join(leaves), _LONGEST_REMOVED))
                label = "" if self._secrets.holds(label) else self._secrets.without_words(label)
                yield self._line(_("Removed table") if is_table else removed, label, struck(text), [entry])

    def _is_secret(self, pieces: Sequence[Piece]) -> bool:
        return 2 * sum(self._secrets.holds(one.text) for one in pieces) > len(pieces)

    def _line(self, what: str, label: str, text: Inlines, entries: Sequence[Entry]) -> tree.Paragraph:
        lead = translated(what, self._language) + (f" ({label})" if label else "")
        if text:
            return tree.Paragraph((_italic(lead + ":"), tree.Text(" "), *text, *self._behind(entries)))
        return tree.Paragraph((_italic(lead), *self._behind(entries)))

    def _behind(self, entries: Iterable[Entry]) -> Inlines:
        ids = [one.id for one in in_order({one for entry in entries for one in self.causes.get(entry, ())})]
        named = ngettext("(proposal {ids})", "(proposals {ids})", len(ids), ids=all_of(ids)) if ids else ""
        return (tree.Text(" "), _italic(translated(named, self._language))) if ids else ()

    def _link(self, page: Page, text: str) -> Inlines:
        if not self.home:
            return nodes.inlines(text)
        return (
            tree.Link(quote(posixpath.relpath(page.name, posixpath.dirname(self.home) or ".")), nodes.inlines(text)),
        )

    def _said(self, message: str) -> Inlines:
        return nodes.inlines(translated(message, self._language))

    @property
    def _language(self) -> str:
        return self.new.book.settings.language

    @cached_property
    def _quoter(self) -> Quoter:
        return Quoter(piece for one in self.chapters if one.new and one.entries for piece in self.new.pieces(one.new))

    @cached_property
    def _secrets(self) -> Secrets:
        return Secrets(self.old, self.new)

    @cached_property
    def _names(self) -> ChapterNames:
        return ChapterNames(self.new.book)

    @cached_property
    def _old_names(self) -> ChapterNames:
        return ChapterNames(self.old.book)


def _place(names: ChapterNames, section: Section) -> str:
    return " › ".join((names.of(section.page), *section.trail))


def _summary(piece: Piece) -> str:
    """A table is known by its head."""
    if piece.kind != "grid":
        return piece.text
    return ", ".join(filter(None, piece.head if any(piece.head) else (row[0] for row in piece.rows)))


def _row(table: Piece, first: str | None) -> str:
    return next((" ".join(filter(None, row)) for row in table.rows if first in row), "")


def _column(table: Piece, head: str) -> str:
    return " ".join(filter(None, (row[table.head.index(head)] for row in (table.head, *table.rows))))


def _italic(text: str) -> tree.Inline:
    return tree.Styled("emphasis", nodes.inlines(text))


def _in_quotes(text: str) -> str:
    return _("“{text}”", text=text)


def _cut(text: str, most: int) -> str:
    words = text.split()
    return text if len(words) <= most else " ".join([*words[: most - _HINT], "…", *words[-_HINT:]])


def _start(pieces: Sequence[Piece]) -> str:
    words = " ".join(piece.text for piece in pieces).split()
    return " ".join(words[:_HINT] + ["…"] * (len(words) > _HINT))


def _end(text: str) -> str:
    words = text.split()
    return " ".join(["…"] * (len(words) > _HINT) + words[-_HINT:])
