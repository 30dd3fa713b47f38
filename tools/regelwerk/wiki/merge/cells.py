"""Carrying an edited cell back to where it is typed: into `rows:`, a data file, an action's card or an example."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

from regelwerk.blocks.shown import Origin, TypedAnswers, TypedCells, TypedRows
from regelwerk.book.files.changes import Edit
from regelwerk.document import tree
from regelwerk.document.data import Data
from regelwerk.document.diagnostics import BookError
from regelwerk.document.source import Source, Span
from regelwerk.document.walk import plain_text
from regelwerk.document.yaml_writer import yaml_value
from regelwerk.markdown.inline_writer import write_inlines
from regelwerk.markdown.reader import read_inline_markdown
from regelwerk.play.comparison import mending
from regelwerk.presentation.blocks import Presenter
from regelwerk.wiki.merge.claims import Unclaimed
from regelwerk.wiki.merge.data_spelling import in_yaml
from regelwerk.wiki.merge.rows import row_edits
from regelwerk.wiki.merge.word_edits import retyped


def cell_edits(
    presenter: Presenter, origin: Origin, before: Sequence[tree.Block], after: Sequence[tree.Block]
) -> list[Edit] | None:
    """None if the edit has no place there. The table may stand among other blocks, as in a box."""
    if len(tables := [at for at, block in enumerate(before) if isinstance(block, tree.Table)]) != 1:
        return None
    if [at for at, (one, other) in enumerate(zip_longest(before, after)) if one != other] != tables:
        return None
    old, new = before[tables[0]], after[tables[0]] if len(after) == len(before) else None
    if not (isinstance(old, tree.Table) and isinstance(new, tree.Table) and old.widths == new.widths):
        return None
    try:
        if isinstance(origin, TypedRows):
            return row_edits(origin, old, new)
        if isinstance(origin, TypedAnswers):
            return _answer_edits(origin, old, new)
        return _card_edits(presenter, origin, old, new)
    except BookError:
        return None


def _answer_edits(origin: TypedAnswers, old: tree.Table, new: tree.Table) -> list[Edit] | None:
    """None unless only answers were retyped, each as a text that the block reads as one."""
    was, now = ([[cell.children for cell in row.children] for row in table.children] for table in (old, new))
    if was[0] != now[0] or [row[:-1] for row in was] != [row[:-1] for row in now]:
        return None
    found = []
    for span, (*_, one), (*_, other) in zip(origin.answers, was[1:], now[1:], strict=True):
        if one != other:
            text = plain_text(other)
            is_answer = text and not text.startswith(("#", ">>>", "...", "…", "```", "~~~"))
            is_plain = all(isinstance(node, tree.Text) for node in other)
            found.append(
                mending(origin.source, span, text) if span.start < span.end and is_answer and is_plain else None
            )
    return [edit for edit in found if edit] if all(found) else None


def _card_edits(presenter: Presenter, origin: TypedCells, old: tree.Table, new: tree.Table) -> list[Edit] | None:
    """None unless cells were edited that are typed at one place, and rows of one cell were added or else removed."""
    was, now = ({plain_text(row.children[:1]): row for row in table.children} for table in (old, new))
    gone, kept = was.keys() - now.keys(), [label for label in now if label in was]
    if (len(was), len(now)) != (len(origin.rows), len(new.children)) or kept != [one for one in was if one in now]:
        return None
    if gone and (len(kept) < len(now) or not gone <= set(origin.removable) or not kept):
        return None
    if any(_shape(was[label]) != _shape(now[label]) for label in kept):
        return None
    typed = dict(zip(was, zip(origin.keys, origin.rows, strict=True), strict=True))
    uses = Counter(cell.span for row in origin.rows for cell in row)
    found = [_removal(*typed[label]) for label in gone]
    for label in kept:
        for entry, one, other in zip(typed[label][1], was[label].children[1:], now[label].children[1:], strict=False):
            if one.children != other.children:
                text = in_yaml(_card_text(presenter, entry, one, other), entry.source.text, entry.span)
                found.append(mending(entry.source, entry.span, text) if uses[entry.span] == 1 else None)
    above, added = "", defaultdict[str, list[str]](list)
    for label, row in now.items():
        cells = [write_inlines(cell.children, one_line=True) for cell in row.children[1:] if cell.children]
        if label in was:
            above = label
        elif above and len(cells) <= 1 and origin.may_add(label, now.keys() - {label}):
            added[above].append(" ".join([f"{yaml_value(label)}:", *(yaml_value(one, alone=True) for one in cells)]))
        else:
            return None
    found += [_addition(*typed[label], lines) for label, lines in added.items()]
    return [edit for edit in found if edit] if all(found) else None


def _removal(key: Data, cells: Sequence[Data]) -> Edit | None:
    """Of the whole lines of an entry. There are none inside `{…}`, nor for an alias."""
    end = max(key.span.end, len(key.source.text[: cells[-1].span.end].rstrip()))
    first, last = key.source.origin(key.span), key.source.origin(Span(end - 1, end))
    is_flow = re.search(r"(?m)^\{", key.source.text)
    if not first or not last or first[0] is not last[0] or is_flow or cells[-1].span.end < key.span.start:
        return None
    text = first[0].text
    return Edit(first[0], Span(text.rfind("\n", 0, first[1].start) + 1, text.find("\n", last[1].end) + 1), "")


def _addition(key: Data, cells: Sequence[Data], lines: Sequence[str]) -> Edit | None:
    """Below this entry, and indented like it."""
    if not (entry := _removal(key, cells)):
        return None
    above = entry.file.text[entry.span.start : entry.span.end]
    indent = above[: len(above) - len(above.lstrip(" \t>"))]
    return Edit(entry.file, Span(entry.span.end, entry.span.end), "".join(f"{indent}{line}\n" for line in lines))


def _shape(row: tree.Row) -> list[tree.Cell]:
    """With its label. Blanks that only pad a cell also align it in the wiki, so alignment does not count."""
    return [replace(cell, children=() if at else cell.children, align="") for at, cell in enumerate(row.children)]


def _card_text(presenter: Presenter, entry: Data, old: tree.Cell, new: tree.Cell) -> str:
    source = entry.excerpt()
    blocks = read_inline_markdown(source).document.children
    plain = Unclaimed.of(source.text, blocks[0].span, blocks, lambda claim: presenter.claim(claim, source))
    before, after = (write_inlines(cell.children, one_line=True) for cell in (old, new))
    guess = retyped(plain.text, before, after)
    return plain.reclaimed(guess if guess is not None and _respelt(guess) == after else after)


def _respelt(markdown: str) -> str:
    paragraph = read_inline_markdown(Source("", markdown)).document.children[0]
    return write_inlines(paragraph.children, one_line=True) if isinstance(paragraph, tree.Paragraph) else ""
