"""Carrying an edited cell back to where it is typed: into `rows:`, a data file or an action's card."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

from regelwerk.blocks.shown import Origin, TypedCells, TypedRows
from regelwerk.book.files.changes import Edit
from regelwerk.document import tree
from regelwerk.document.data import Data
from regelwerk.document.diagnostics import BookError
from regelwerk.document.source import Source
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
        return _card_edits(presenter, origin, old, new)
    except BookError:
        return None


def _card_edits(presenter: Presenter, origin: TypedCells, old: tree.Table, new: tree.Table) -> list[Edit] | None:
    """None unless only cells were edited, and each of them is typed at one place."""
    if _shape(old) != _shape(new):
        return None
    uses, found = Counter(cell.span for row in origin.rows for cell in row), []
    for row, (old_row, new_row) in enumerate(zip(old.children, new.children, strict=True)):
        for column, (one, other) in enumerate(zip(old_row.children, new_row.children, strict=True)):
            if one.children == other.children:
                continue
            cells = origin.rows[row]
            if not 0 < column <= len(cells) or uses[(entry := cells[column - 1]).span] > 1:
                return None
            text = in_yaml(_card_text(presenter, entry, one, other), entry.source.text, entry.span)
            found.append(mending(entry.source, entry.span, text))
    return [edit for edit in found if edit] if all(found) else None


def _shape(table: tree.Table) -> list[list[tree.Cell]]:
    """Blanks that only pad a cell also align it in the wiki, so alignment does not count."""
    return [[replace(cell, children=(), align="") for cell in row.children] for row in table.children]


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
