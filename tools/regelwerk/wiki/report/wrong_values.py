"""A value that differs from the rules, in the words in which the wiki shows its example."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from regelwerk.blocks.kind import kind_of
from regelwerk.blocks.outcomes import CLAIM, Outcome
from regelwerk.blocks.shown import TypedAnswers
from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.document import tree
from regelwerk.document.source import NOWHERE, Source
from regelwerk.document.walk import find, plain_text, rewrite, walk
from regelwerk.markdown.reader import read_inline_markdown
from regelwerk.messages import _, all_of, joined, translated
from regelwerk.play.comparison import Comparison
from regelwerk.presentation.blocks import Presenter
from regelwerk.presentation.plain_pages import is_left_out, plain_blocks
from regelwerk.wiki.report.faults import Fault, offset_in, pages_by_path
from regelwerk.wiki.report.words import Words

_HERE = "\ud801"
_AROUND = 70
_LISTED_SECTIONS = 3


class WrongValue(NamedTuple):
    example: str
    says: str
    should_say: str
    is_typed_in_wiki: bool
    """Whether co-authors can retype it."""


def wrong_value(words: Words, fault: Fault) -> WrongValue:
    assert fault.wrong and fault.outcome and fault.ran_in
    wrong, outcome, book = fault.wrong, fault.outcome, fault.ran_in
    is_claim, retyped = outcome.kind == CLAIM, wrong.mend.text.strip() if wrong.mend else ""
    if is_claim and retyped:
        retyped = plain_text(read_inline_markdown(Source("", retyped)).document.children)
    values = wrong.expected, retyped if retyped and outcome.failure.is_about_formula else wrong.actual
    page = pages_by_path(book).get(outcome.page)
    if page is None or (offset := offset_in(page, wrong.location)) is None:
        return WrongValue(words.quoted(wrong.expected), *values, True)
    around = _around(page, offset)
    if any(map(is_left_out, around)):
        return WrongValue(_("A test that the wiki does not show"), *values, False)
    if not (block := next((one for one in around if isinstance(one, tree.Executable)), None)):
        return WrongValue(_sentence(words, book, page, wrong, around), *values, True)
    presenter = Presenter(book, page)
    if question := _question(presenter, block, wrong):
        return WrongValue(question, *values, True)
    title = presenter.shown(block).title
    step = "" if outcome.failure.is_about_formula else translated(wrong.subject, book.settings.language)
    parts = title and words.quoted(title), re.sub(r"(?<=\w)\.(?=\w)", " – ", step).replace("_", " ")
    return WrongValue(joined(", ", filter(None, parts)) or _(kind_of(block.kind).noun), *values, is_claim)


def rules_used(words: Words, outcome: Outcome, own_place: str) -> str:
    """The other sections in which the wiki shows rules that the example reads."""
    places = {}
    for rule in dict.fromkeys(use.definition for use in outcome.uses):
        page = words.book.pages.get(rule.page)
        offset = offset_in(page, rule.location) if page and words.shows(page) else None
        if page and offset is not None and not any(map(is_left_out, _around(page, offset))):
            place = words.place(page, offset)
            places[words(place)] = place
    places.pop(words(own_place), None)
    listed = [*places.values()][:_LISTED_SECTIONS]
    return _("It uses the rules in {sections}.", sections=all_of(listed)) if listed else ""


def _around(page: Page, offset: int) -> list[tree.Node]:
    """The nodes that hold an offset, from wide to narrow."""
    blocks = (one for one in page.document.children if offset in range(*one.span))
    return [one for block in blocks for one in walk(block) if offset in range(*getattr(one, "span", NOWHERE))]


def _sentence(words: Words, book: Book, page: Page, wrong: Comparison, around: Sequence[tree.Node]) -> str:
    """The words around a claim, or its row of a table."""
    claim = next((one for one in around if isinstance(one, tree.Claim)), None)
    holder = next((one for one in around if isinstance(one, tree.Row | tree.Paragraph | tree.Heading)), None)
    if not (claim and holder):
        return words.quoted(plain_text([holder]) if holder else wrong.expected)
    marked = rewrite(holder, lambda node: [tree.Text(_HERE)] if node is claim else None)
    cells = marked.children if isinstance(marked, tree.Row) else (marked,)
    shown = plain_blocks(book, page, [tree.Paragraph(cell.children) for cell in cells])
    before, _here, after = " · ".join(filter(None, (plain_text([one]) for one in shown))).partition(_HERE)
    before, after = re.split(r"(?<=[^\W\d]{3}[.!?]) ", before)[-1], re.split(r"(?<=[.!?]) (?=[A-ZÄÖÜ])", after)[0]
    if len(before) > _AROUND:
        before = "… " + before[-_AROUND:].partition(" ")[2]
    if len(after) > _AROUND:
        after = after[:_AROUND].rpartition(" ")[0] + " …"
    return _("“{title}”", title=before + words.strong(wrong.expected) + after)


def _question(presenter: Presenter, block: tree.Executable, wrong: Comparison) -> str:
    """The row that has the wrong answer, without it."""
    if not isinstance(origin := presenter.origin(block), TypedAnswers):
        return ""
    rows = [*find(tree.Document(presenter.shown(block).blocks), tree.Row)][1:]
    for span, row in zip(origin.answers, rows, strict=False):
        if origin.source.locate(span) == wrong.location:
            return ": ".join(filter(None, (plain_text([cell]) for cell in row.children[:-1])))
    return ""
