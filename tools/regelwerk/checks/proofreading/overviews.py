"""A hand-kept table whose rows link to pages, and a cell in it that says something else than its page.

No markup tells which field a column repeats. It is the one with which most of its cells agree.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from regelwerk.book.book import Book
from regelwerk.book.fields.model import Field, in_brackets
from regelwerk.book.fields.store import fields_of
from regelwerk.book.links import ToPage, resolve
from regelwerk.book.page import Page
from regelwerk.checks.proofreading.check import Check, Fact, Finding
from regelwerk.checks.proofreading.likeness import agree, is_short_for, words_of
from regelwerk.checks.proofreading.shown import HIDDEN, Shown
from regelwerk.document import tree
from regelwerk.document.diagnostics import warning
from regelwerk.document.source import Span
from regelwerk.document.walk import find
from regelwerk.messages import _

_SAMPLE = 12
_LONGEST_VALUE = 60

_Source = tuple[str, bool]
"""A field's label, and whether its brackets are meant."""


class _Row(NamedTuple):
    cells: Sequence[tuple[str, int, int]]
    page: Page
    values: dict[_Source, list[Field]]


def _gather(shown: Shown) -> Iterator[Fact]:
    """For each row: the headers, its link, and its cells with their places. The cell with the link comes first."""
    for table in shown.tables:
        rows, header = table.node.children, table.texts[0] if table.texts else []
        if len(header) < 2 or not re.search(r"\]|href", shown.source.text[slice(*table.node.span)]):
            continue
        links = [[next(find(cell, tree.Link), None) for cell in row.children] for row in rows]
        targets = [{one.target for row in links[1:] for one in row[at : at + 1] if one} for at in range(len(header))]
        at = max(range(len(header)), key=lambda place: len(targets[place]))
        order = [at, *(place for place in range(len(header)) if place != at)]
        for row, texts, own in zip(rows[1:], table.texts[1:], links[1:], strict=True):
            is_plain = len(texts) == len(header) and all(cell.colspan == cell.rowspan == 1 for cell in row.children)
            if is_plain and (link := own[at]):
                spans = [cell.span if cell.span.end else row.span for cell in row.children]
                cells = [[texts[place].replace(HIDDEN, " ").strip(), *spans[place]] for place in order]
                if not any(True for cell in row.children for __ in find(cell, tree.Claim)):
                    yield *row.span, [header[place] for place in order], link.target, cells


def _judge(book: Book, page: Page, facts: Sequence[Fact]) -> Iterator[Finding]:
    """Tables with the same headers are one overview, cut into groups."""
    tables: dict[tuple[str, ...], list[_Row]] = defaultdict(list)
    for __, __, header, target, cells in facts:
        to = resolve(book, page, target)
        if isinstance(to, ToPage) and to.page.name != page.name and not to.is_proposal:
            tables[tuple(header)].append(_Row(cells, to.page, to.page.derived(_values, to.section)))
    for header, rows in tables.items():
        rows = _without_variants(rows)
        for place in range(1, len(header)):
            filled = [row for row in rows if row.cells[place][0]]
            for row, field in _disagreeing(header[place], place, filled, book.settings.language):
                yield _finding(page, row, place, field)


def _linked_pages(book: Book, page: Page, facts: Sequence[Fact]) -> Iterator[Page]:
    destinations = (resolve(book, page, fact[3]) for fact in facts)
    return (one.page for one in destinations if isinstance(one, ToPage))


def _values(page: Page, anchor: str) -> dict[_Source, list[Field]]:
    """A link to a section means the fields in there, as on a page with several creatures."""
    sections, span = page.outline.sections, Span(0, len(page.source.text))
    own = next((one for one in sections if one.anchor == anchor), None)
    if own and (own is not sections[0] or any(one.level <= own.level for one in sections[1:])):
        ends = (one.start for one in sections if one.start > own.start and one.level <= own.level)
        span = Span(own.start, next(ends, span.end))
    found = defaultdict(list)
    for field in fields_of(page):
        if field.text and span.start <= field.start <= span.end:
            label = " ".join(words_of(field.label))
            found[label, False].append(field)
            if inside := in_brackets(field.text):
                found[label, True].append(field._replace(text=field.text[slice(*inside)]))
    return dict(found)


def _without_variants(rows: Sequence[_Row]) -> list[_Row]:
    """Where a wolf and a dire wolf link to one page, that page speaks at most for the one with its title."""
    names = defaultdict(set)
    for row in rows:
        names[id(row.values)].add(words_of(row.cells[0][0]))
    return [
        row for row in rows if len(names[id(row.values)]) == 1 or words_of(row.cells[0][0]) == words_of(row.page.title)
    ]


def _disagreeing(header: str, place: int, rows: Sequence[_Row], language: str) -> list[tuple[_Row, Field]]:
    def agreement(row: _Row, source: _Source) -> bool | None:
        found = [agree(row.cells[place][0], one, language) for one in row.values.get(source, ())]
        return True if any(found) else None if None in found or not found else False

    votes = Counter(one for row in rows[:: len(rows) // _SAMPLE + 1] for one in row.values if agreement(row, one))
    name = " ".join(words_of(header))
    named = {one: None for row in rows for one in row.values if _is_called(one, row, header)}
    likely = sorted(votes, key=lambda one: (-votes[one], not is_short_for(name, one[0])))[:3]
    best: tuple[bool, int, list[tuple[_Row, Field]]] = (False, 0, [])
    for source in [*named, *(one for one in likely if not named or one[0] in (label for label, __ in named))]:
        found = [(row, agreement(row, source)) for row in rows]
        same = [row.values[source][0].text for row, is_same in found if is_same]
        unlike = [(row, row.values[source][0], one) for row, one in found if not one and source in row.values]
        others = _without_habits([*_sure(unlike, place, set(same))], place, same)
        is_like_header = is_short_for(name, source[0]) or is_short_for(source[0], name)
        if _is_repeated(same, len(others), source in named, is_like_header) and (is_like_header, len(same)) > best[:2]:
            best = is_like_header, len(same), others
    return best[2]


def _is_called(source: _Source, row: _Row, header: str) -> bool:
    """`Lebenspunkte (LP)` is also called by either half."""
    names = (label := row.values[source][0].label), *label.rstrip(")").split("(")
    return not source[1] and words_of(header) in map(words_of, names)


def _sure(
    unlike: Sequence[tuple[_Row, Field, bool | None]], place: int, same: set[str]
) -> Iterator[tuple[_Row, Field]]:
    """`Berührung` and `10 m` cannot be compared, but differ if other rows repeat each as it stands."""
    for row, field, agreement in unlike:
        cell, value = row.cells[place][0], field.text
        is_one_a_word = any(map(str.isdigit, cell)) != any(map(str.isdigit, value))
        if agreement is False or (is_one_a_word and cell in same and value in same):
            yield row, field


def _is_repeated(same: Sequence[str], others: int, has_its_name: bool, is_like_header: bool) -> bool:
    """The less a header says, the more the cells must: a defence may well equal the agility of most monsters."""
    count, share, distinct = len(same), len(same) / max(1, len(same) + others), len(set(same))
    if has_its_name:
        return count >= 2 and share > 0.6
    if is_like_header:
        return count >= 3 and share >= 0.75 and distinct >= 2
    return count >= 6 and share >= 0.85 and distinct >= 4


def _without_habits(others: list[tuple[_Row, Field]], place: int, same: Sequence[str]) -> list[tuple[_Row, Field]]:
    """`sofort` for each `Augenblicklich` is the overview's own word for it."""
    pairs, agreeing = Counter((row.cells[place][0], field.text) for row, field in others), set(same)

    def is_habit(cell: str, value: str) -> bool:
        is_amount = all(re.fullmatch(r"[\W\d]+", one) for one in (cell, value))
        return pairs[cell, value] > 1 and value not in agreeing and not is_amount

    return [(row, field) for row, field in others if not is_habit(row.cells[place][0], field.text)]


def _finding(page: Page, row: _Row, place: int, field: Field) -> Finding:
    text, start, end = row.cells[place]
    message = _(
        "This overview gives `{stated}` for {name}, but its page has `{value}` in `{label}` ({place}).",
        stated=text[:_LONGEST_VALUE],
        name=row.cells[0][0],
        value=field.text[:_LONGEST_VALUE],
        label=field.label,
        place=row.page.source.locate(field.start).file_and_line,
    )
    hint = _("Mend one of the two. A `list` block would make this overview from the pages.")
    return Finding(warning("proof-overview", page.source.locate(Span(start, end)), message, hint))


OVERVIEWS = Check("overviews", _gather, _judge, lambda book, _facts: book, reads_fields=_linked_pages)
