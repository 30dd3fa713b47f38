"""Numbers in prose that nothing guards, and that a proposal may have outdated."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from regelwerk.blocks.changes import CellChange, ValueChange
from regelwerk.blocks.outcomes import CLAIM
from regelwerk.book.book import Book
from regelwerk.book.names import page_definitions
from regelwerk.book.page import Page
from regelwerk.checks.proposals.impact_text import RuleChange
from regelwerk.document import tree
from regelwerk.document.fences import takes_table
from regelwerk.document.source import Location, Span
from regelwerk.document.walk import find
from regelwerk.expression.spelling.stated_numbers import figures_in

_TOKEN = re.compile(r"\d[\d.,/]*\s?%|[\w½⅓⅔¼¾]+(?:[.,/]\d+)*")
_ARTICLE = re.compile(r"(?i)ein(?:e[mnrs]?)?|an?|one")
"""Far more often no number."""
_CONTEXT = 30


@dataclass(frozen=True, slots=True)
class Mention:
    page: str
    location: Location
    text: str
    """The number, among the words around it."""
    name: str
    """Of the rule, table or card that changes."""
    old: str
    new: str


def unmarked_mentions(
    after: Book, rules: Sequence[RuleChange], cells: Sequence[CellChange], values: Sequence[ValueChange]
) -> Iterator[Mention]:
    """Of an old value, in the section where it is defined, or in the section or box where a claim stated it."""
    found: dict[Location, Mention] = {}
    stated = {one.subject for one in values} - {one.name for one in rules}
    for page, place, name, old, new in _changes(after, rules, cells, values):
        language, text = after.settings.language, page.source.text
        if not (gone := _numbers(old, language) - _numbers(new, language)):
            continue
        for words in _prose(tree.Document(_section_at(page, place, is_example=name in stated))):
            for token in _TOKEN.finditer(text, *words):
                if not _ARTICLE.fullmatch(token[0]) and gone & _numbers(token[0], language):
                    location = page.source.locate(Span(*token.span()))
                    found.setdefault(location, Mention(page.name, location, _around(token, words), name, old, new))
    return iter(found.values())


def _changes(
    after: Book, rules: Sequence[RuleChange], cells: Sequence[CellChange], values: Sequence[ValueChange]
) -> Iterator[tuple[Page, int, str, str, str]]:
    """Each with its offset in the page, its name, and its old and new text."""
    for rule in (one for one in rules if one.old and one.new):
        page = after.pages[rule.page]
        start = next(one.span.start for one in page_definitions(after, page) if one.location == rule.location)
        texts = [
            (cell.old or "", cell.new or "") for cell in cells if (cell.page, cell.table) == (rule.page, rule.name)
        ]
        whole = (rule.old or "").partition(" = ")[2], (rule.new or "").partition(" = ")[2]
        yield from ((page, start, rule.name, old, new) for old, new in texts or [whole] * rule.is_formula)
    for value in values:
        page = after.pages[value.page]
        for claim in find(page.document, tree.Claim) if value.kind == CLAIM else ():
            if claim.formula == value.subject:
                yield page, claim.span.start, value.subject, value.old, value.new


def _numbers(text: str, language: str) -> set[Fraction]:
    """Without their signs, since prose says „3 less“."""
    return {
        abs(one.value) for token in _TOKEN.findall(text) for one in figures_in(token, language, ordinals=False) or ()
    }


def _section_at(page: Page, offset: int, is_example: bool) -> tuple[tree.Block, ...]:
    starts = [0, *(section.start for section in page.outline.sections), len(page.source.text)]
    place = bisect_right(starts, offset)
    blocks = tuple(one for one in page.document.children if starts[place - 1] <= one.span.start < starts[place])
    boxes = (one for one in blocks if isinstance(one, tree.Admonition) and one.span.start <= offset < one.span.end)
    return (is_example and tuple(boxes)) or blocks


def _prose(parent: tree.Node) -> Iterator[Span]:
    """The stretches of paragraphs, headings and cells between their claims and the targets of their links."""
    children = getattr(parent, "children", ())
    for above, node in zip((None, *children), children, strict=False):
        if isinstance(node, tree.Paragraph | tree.Heading | tree.Cell):
            cuts = [one.span for one in find(node, tree.Claim)] + [one.target_span for one in find(node, tree.Link)]
            ends = [node.span.start, *(end for cut in sorted(cuts) if cut.start > 0 for end in cut), node.span.end]
            yield from map(Span, ends[::2], ends[1::2])
        elif not (isinstance(node, tree.Table) and takes_table(above)):
            yield from _prose(node)


def _around(token: re.Match[str], node: Span) -> str:
    before, after = token.string[node.start : token.start()], token.string[token.end() : node.end]
    before = "… " + before[-_CONTEXT:].partition(" ")[2] if len(before) > _CONTEXT else before
    after = after[:_CONTEXT].rpartition(" ")[0] + " …" if len(after) > _CONTEXT else after
    return " ".join((before + token[0] + after).split())
