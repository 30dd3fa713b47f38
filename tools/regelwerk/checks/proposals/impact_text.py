"""The sections, rules, table cells and links that differ between two books."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from regelwerk.blocks.changes import CellChange, Cells, Change, by_row_and_column, cell_changes
from regelwerk.blocks.kind import kind_of
from regelwerk.blocks.texts import references_of
from regelwerk.book.book import Book
from regelwerk.book.definitions import RULE, Definition
from regelwerk.book.fields.store import fields_of
from regelwerk.book.left_out import in_hidden_box, leaves_out
from regelwerk.book.links import ToPage, resolve
from regelwerk.book.names import definitions, gathering_passages, page_definitions
from regelwerk.book.outline import Section
from regelwerk.book.page import Page
from regelwerk.book.tables.model import RuleTable
from regelwerk.checks.links import linking_pages
from regelwerk.document import tree
from regelwerk.document.diagnostics import Diagnostic, warning
from regelwerk.document.source import Location
from regelwerk.document.walk import find, plain_text
from regelwerk.messages import _


@dataclass(frozen=True, slots=True)
class SectionChange:
    page: str
    title: str
    """Empty for the text above the first heading."""
    anchor: str
    change: Literal["added", "changed", "removed"]
    keeps_its_rules: bool = False
    """It has rules that run, and only the words around them change."""
    old_title: str = field(default="", repr=False)
    """If it is renamed. One whose heading is typed anew is both removed and added, and each has this."""


@dataclass(frozen=True, slots=True)
class RuleChange:
    kind: str
    name: str
    page: str
    location: Location
    old: str | None
    new: str | None
    noun: str = field(repr=False)

    @property
    def is_formula(self) -> bool:
        return self.kind == RULE.word

    @property
    def change(self) -> Literal["added", "changed", "removed"]:
        return "added" if self.old is None else "removed" if self.new is None else "changed"


def changed_sections(old_book: Book, new_book: Book, name: str) -> Iterator[SectionChange]:
    before, after = old_book.pages.get(name), new_book.pages[name]
    old = _sections(before) if before else []
    new = _sections(after)
    partners = _partners(before, after) if before else {}
    texts, kept = dict(old), set(partners.values())
    gone = {_below_heading(before, one): one for one, __ in old if before and one.level and one not in kept}
    renamed = set()
    for section, text in new:
        if section not in partners:
            was = gone.pop(body, None) if gone and (body := _below_heading(after, section)) else None
            renamed.add(was)
            yield SectionChange(after.name, section.title, section.anchor, "added", old_title=was.title if was else "")
        elif texts[partners[section]] != text:
            rules = _rules_in(new_book, after, section)
            keeps = bool(rules and before) and rules == _rules_in(old_book, old_book.pages[name], partners[section])
            title = partners[section].title * (partners[section].title != section.title)
            yield SectionChange(after.name, section.title, section.anchor, "changed", keeps, title)
    for section, __ in old:
        if section not in kept:
            title = section.title * (section in renamed)
            yield SectionChange(after.name, section.title, section.anchor, "removed", old_title=title)


def _below_heading(page: Page, section: Section) -> str:
    return page.source.text[section.start : _end_of(page, section)].partition("\n")[2].strip()


def _end_of(page: Page, section: Section) -> int:
    sections = page.outline.sections
    at = bisect_right(sections, section.start, key=lambda one: one.start)
    return sections[at].start if at < len(sections) else len(page.source.text)


def _rules_in(book: Book, page: Page, section: Section) -> list[str]:
    end = _end_of(page, section)
    return [one.text for one in page_definitions(book, page) if section.start <= one.span.start < end]


def changed_rules(before: Book, after: Book, pages: Sequence[str]) -> Iterator[RuleChange]:
    for old, new in _paired_definitions(before, after, pages):
        was, now = (one.text if one else None for one in (old, new))
        if (one := new or old) and was != now:
            yield RuleChange(one.sort.word, one.name, one.page, one.location, was, now, one.sort.noun)


def changed_cells(before: Book, after: Book, pages: Sequence[str]) -> Iterator[CellChange]:
    """Of the tables that both books have."""
    yield from (one for one in redefinitions(before, after, pages) if isinstance(one, CellChange))
    for name in filter(before.pages.__contains__, pages):
        olds, partners = _ordinary_tables(before, before.pages[name]), _partners(before.pages[name], after.pages[name])
        for (section, header, number), cells in _ordinary_tables(after, after.pages[name]).items():
            if section in partners and (old_cells := olds.get((partners[section], header, number))):
                yield from cell_changes(name, section.title, old_cells, cells)


def redefinitions(before: Book, after: Book, pages: Sequence[str]) -> Iterator[Change]:
    gathering = [one.name for one in gathering_passages(after) if one.name not in pages]
    for old, new in _paired_definitions(before, after, [*pages, *dict.fromkeys(gathering)]):
        if old and new and old is not new and old.label == new.label:
            yield from kind_of(new.label).compare_definitions(old, new, after.settings.language)


def _paired_definitions(
    before: Book, after: Book, pages: Sequence[str]
) -> list[tuple[Definition | None, Definition | None]]:
    """Of those that share a key, the unchanged ones are left out, and the others are paired by their names."""
    olds, news = (
        [
            one
            for name in filter(book.pages.__contains__, pages)
            for one in page_definitions(book, book.pages[name])
            if not leaves_out(book, one.location)
        ]
        for book in (before, after)
    )
    kept = Counter((one.game, one.text) for one in olds) & Counter((one.game, one.text) for one in news)
    old, new = _keyed(olds, kept.copy()), _keyed(news, kept)
    return [(old.get(key), new.get(key)) for key in new | old]


def _keyed(definitions: Sequence[Definition], kept: Counter[tuple[str, str]]) -> dict[object, Definition]:
    found: dict[object, Definition] = {}
    seen: Counter[tuple[str, str]] = Counter()
    for one in definitions:
        if not one.is_shared:
            found[one.game, one.key] = one
        elif kept[one.game, one.text]:
            kept[one.game, one.text] -= 1
        else:
            seen[one.game, one.name] += 1
            found[one.game, one.name, seen[one.game, one.name]] = one
    return found


def diverted_links(before: Book, after: Book, pages: Sequence[str]) -> Iterator[Diagnostic]:
    """Links that still work, but now lead to another heading of the same name, since repeated ones are numbered."""
    for name in filter(before.pages.__contains__, pages):
        partners = _partners(before.pages[name], after.pages[name])
        renumbered = {old.anchor: new.anchor for new, old in partners.items() if old.anchor != new.anchor}
        for linking in sorted(before.derived(linking_pages).get(name, ())) if renumbered else ():
            page = after.pages[linking]
            known = {source.locate(one.start) for source, one in references_of(before, before.pages[linking])}
            for source, reference in references_of(after, page):
                to, place = resolve(after, page, reference.target), source.locate(reference.span)
                if isinstance(to, ToPage) and to.page.name == name and to.anchor in renumbered and place in known:
                    message = _(
                        "This link would lead to another heading: the one it means becomes `#{anchor}`.",
                        anchor=renumbered[to.anchor],
                    )
                    yield warning(
                        "link-diverted", place, message, _("Mend it with a patch, or choose another heading.")
                    )


def _sections(page: Page) -> list[tuple[Section, list[str]]]:
    """Each with the words of its own text, which ends at the next heading."""
    blocks, text = page.document.children, page.source.text
    sections = [*page.outline.sections]
    if blocks and not isinstance(blocks[0], tree.Heading):
        sections.insert(0, Section(0, "", "", "", blocks[0].span.start))
    ends = pairwise([*(section.start for section in sections), len(text)])
    return [(section, text[start:end].split()) for section, (start, end) in zip(sections, ends, strict=True)]


def _partners(before: Page, after: Page) -> dict[Section, Section]:
    """For each section that was there before, what it was: the same heading, or else one retyped with its title."""
    old = {before.source.locate(section.start): section for section, __ in _sections(before) if section.level}
    new = [section for section, __ in _sections(after)]
    partners = {one: old[place] for one in new if one.level and (place := after.source.locate(one.start)) in old}
    kept, left = set(partners.values()), defaultdict[str, deque[Section]](deque)
    for section, __ in _sections(before):
        if section not in kept:
            left[section.title].append(section)
    for section in new:
        if section not in partners and left[section.title]:
            partners[section] = left[section.title].popleft()
    return partners


def _field_starts(book: Book, page: Page) -> Iterator[int]:
    """Of those that count in a `pages:` table. Their changes are told as that table's."""
    for table in (one.body for one in definitions(book) if one.gathers and isinstance(one.body, RuleTable)):
        for row in (one for one in table.rows if one.page is page):
            places = (table.column(one.label) for one in fields_of(page))
            yield from (row.cells[place].written.span.start for place in places if place is not None)


def _ordinary_tables(book: Book, page: Page) -> dict[tuple[Section, str, int], Cells]:
    """By section, first header and number among those alike."""
    bodies = (one.body for one in page_definitions(book, page))
    rule_rows = {body.rows[0].location.file_and_line for body in bodies if isinstance(body, RuleTable) and body.rows}
    sections, fields = [section for section, __ in _sections(page)], [*_field_starts(book, page)]
    tables: dict[tuple[Section, str, int], Cells] = {}
    seen: Counter[tuple[Section, str]] = Counter()
    for table in (one for one in find(page.document, tree.Table) if not in_hidden_box(page, one.span)):
        header, *rows = ([plain_text(cell.children) for cell in row.children] or [""] for row in table.children)
        first = page.source.locate(table.children[-len(rows)].span)
        if first.file_and_line not in rule_rows and not any(table.span.start <= at < table.span.end for at in fields):
            key = sections[bisect_right(sections, table.span.start, key=lambda one: one.start) - 1], header[0]
            seen[key] += 1
            tables[*key, seen[key]] = by_row_and_column(header[1:], [(row[0], row[1:]) for row in rows])
    return tables
