"""A value that differs from the rules, in the words in which the wiki shows its example."""

from __future__ import annotations

import re
from typing import NamedTuple

from regelwerk.blocks.kind import kind_of
from regelwerk.blocks.outcomes import CLAIM
from regelwerk.blocks.shown import TypedAnswers
from regelwerk.document import tree
from regelwerk.document.source import NOWHERE, Source
from regelwerk.document.walk import find, plain_text, rewrite, walk
from regelwerk.markdown.reader import read_inline_markdown
from regelwerk.messages import _, joined
from regelwerk.presentation.blocks import Presenter
from regelwerk.presentation.plain_pages import is_left_out, plain_blocks
from regelwerk.wiki.report.faults import Fault
from regelwerk.wiki.report.words import Words

_HERE = "\ud801"
_AROUND = 70


class WrongValue(NamedTuple):
    example: str
    says: str
    should_say: str
    is_typed_in_wiki: bool
    """Whether co-authors can retype it."""


def wrong_value(words: Words, fault: Fault) -> WrongValue:
    assert fault.wrong and fault.outcome
    wrong, page, offset = fault.wrong, fault.page, fault.offset
    is_claim, retyped = fault.outcome.kind == CLAIM, wrong.mend.text.strip() if wrong.mend else ""
    if is_claim and retyped:
        retyped = plain_text(read_inline_markdown(Source("", retyped)).document.children)
    should_say = retyped if retyped and fault.outcome.failure.is_about_formula else wrong.actual
    if offset is None:
        return WrongValue(_("A row of a table"), wrong.expected, should_say, True)
    around = [one for one in walk(page.document) if offset in range(*getattr(one, "span", NOWHERE))]
    if any(map(is_left_out, around)):
        return WrongValue(_("A test that the wiki does not show"), wrong.expected, should_say, False)
    if not (block := next((one for one in around if isinstance(one, tree.Executable)), None)):
        return WrongValue(_sentence(words, fault, around), wrong.expected, should_say, True)
    name, is_typed = _in_block(words, fault, block)
    return WrongValue(name, wrong.expected, should_say, is_typed or is_claim)


def _sentence(words: Words, fault: Fault, around: list[tree.Node]) -> str:
    """The words around a claim, or its row of a table."""
    assert fault.wrong
    claim = next((one for one in around if isinstance(one, tree.Claim)), None)
    holder = next((one for one in around if isinstance(one, tree.Row | tree.Paragraph | tree.Heading)), None)
    if not (claim and holder):
        return words.quoted(plain_text([holder]) if holder else fault.wrong.expected)
    marked = rewrite(holder, lambda node: [tree.Text(_HERE)] if node is claim else None)
    cells = marked.children if isinstance(marked, tree.Row) else (marked,)
    shown = plain_blocks(words.book, fault.page, [tree.Paragraph(cell.children) for cell in cells])
    before, _here, after = " | ".join(filter(None, (plain_text([one]) for one in shown))).partition(_HERE)
    before, after = re.split(r"(?<=[^\W\d]{3}[.!?]) ", before)[-1], re.split(r"(?<=[.!?]) (?=[A-ZÄÖÜ])", after)[0]
    if len(before) > _AROUND:
        before = "… " + before[-_AROUND:].partition(" ")[2]
    if len(after) > _AROUND:
        after = after[:_AROUND].rpartition(" ")[0] + " …"
    return _("“{title}”", title=before + words.strong(fault.wrong.expected) + after)


def _in_block(words: Words, fault: Fault, block: tree.Executable) -> tuple[str, bool]:
    assert fault.wrong and fault.outcome
    presenter, detail = Presenter(words.book, fault.page), fault.wrong.subject
    if fault.page.name not in words.book.pages:  # in a proposal, it may stand deep inside a patch
        is_formula = fault.outcome.failure.is_about_formula
        return (words.quoted(fault.wrong.expected) if is_formula else detail), is_formula
    shown, origin = presenter.shown(block), presenter.origin(block)
    if isinstance(origin, TypedAnswers):
        places = [origin.source.locate(span) for span in origin.answers]
        rows = next(find(tree.Document(shown.blocks), tree.Table)).children[1:]
        for place, row in zip(places, rows, strict=True):
            if place == fault.wrong.location:
                return ": ".join(filter(None, (plain_text([cell]) for cell in row.children[:-1]))), True
    name = words.quoted(shown.title) if shown.title else _(kind_of(block.kind).noun)
    return joined(": ", [name] if fault.outcome.failure.is_about_formula else [name, detail]), False
