"""Carrying an edited cell back to where it is typed: into `rows:`, a data file or an action's card."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from regelwerk.book.names import page_definitions
from regelwerk.book.table_grid import Written
from regelwerk.book.tables import RuleTable
from regelwerk.book.writing import Edit
from regelwerk.document import tree
from regelwerk.document.data import Data
from regelwerk.document.diagnostics import BookError
from regelwerk.document.source import Source, Span
from regelwerk.document.walk import plain_text
from regelwerk.markdown.reader import read_inline_markdown
from regelwerk.markdown.writer import write_inlines
from regelwerk.presentation.blocks import Presenter
from regelwerk.wiki.claims import Unclaimed
from regelwerk.wiki.retyping import retyped

_BARE_IN_YAML = re.compile(r"(?:[\w+−±½¼¾(]|-\d)(?:[\w +−–±½¼¾×÷().%/-]*[\w½¼¾().%+])?")
_BARE_ON_A_LINE = re.compile(r"[\w+−±„(](?!.*(?:: | #|:$))[^\t\n]*")
_Changed = tuple[int, int, tree.Cell, tree.Cell]


def cell_edits(
    presenter: Presenter, node: tree.Executable, before: Sequence[tree.Block], after: Sequence[tree.Block]
) -> list[Edit] | None:
    """None unless only cells were edited, and each of them is typed at one place."""
    if not (before and after and before[:-1] == after[:-1]):
        return None
    old, new = before[-1], after[-1]
    if not (isinstance(old, tree.Table) and isinstance(new, tree.Table)):
        return None
    if _shape(old) != _shape(new) or old.widths != new.widths:
        return None
    changed = [
        (row, column, one, other)
        for row, (old_row, new_row) in enumerate(zip(old.children, new.children, strict=True))
        for column, (one, other) in enumerate(zip(old_row.children, new_row.children, strict=True))
        if one.children != other.children
    ]
    try:
        found = list(
            _in_card(presenter, node, changed) if node.kind == "action" else _in_rows(presenter, node, changed)
        )
    except BookError:
        return None
    return [edit for edit in found if edit] if found and all(found) else None


def _shape(table: tree.Table) -> list[list[tree.Cell]]:
    """Blanks that only pad a cell also align it in the wiki, so alignment does not count."""
    return [[replace(cell, children=(), align="") for cell in row.children] for row in table.children]


def _in_rows(presenter: Presenter, node: tree.Executable, changed: list[_Changed]) -> Iterator[Edit | None]:
    bodies = (one.body for one in page_definitions(presenter.book, presenter.page) if one.span == node.span)
    if not isinstance(table := next(bodies, None), RuleTable):
        return
    uses = Counter(cell.written.span for row in table.rows for cell in row.cells)
    for row, column, _, cell in changed:
        written, text = table.rows[row - 1].cells[column].written, _plain(cell)
        if row == 0 or text is None or uses[written.span] > 1 or not _is_typed(written):
            yield None
        else:
            spell = _in_csv if written.source.path.lower().endswith((".csv", ".tsv")) else _in_yaml
            yield _edit(written.source, written.span, spell(text, written.source.text, written.span))


def _in_card(presenter: Presenter, node: tree.Executable, changed: list[_Changed]) -> Iterator[Edit | None]:
    action, _ = presenter.card(node)
    uses = Counter(cell.span for row in action.rows for cell in row.cells)
    for row, column, old, new in changed:
        cells = action.rows[row].cells
        if not 0 < column <= len(cells) or uses[(entry := cells[column - 1]).span] > 1:
            yield None
        else:
            yield _edit(
                entry.source,
                entry.span,
                _in_yaml(_card_text(presenter, entry, old, new), entry.source.text, entry.span),
            )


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


def _plain(cell: tree.Cell) -> str | None:
    """Such cells hold plain text, which may be bold as a whole."""
    match cell.children:
        case [tree.Styled("strong", children)] if all(isinstance(node, tree.Text) for node in children):
            return f"**{plain_text(children)}**"
    return plain_text(cell.children) if all(isinstance(node, tree.Text) for node in cell.children) else None


def _is_typed(written: Written) -> bool:
    """A cell that its row leaves out has the place of the whole row."""
    return bool(written.text) or not written.source.text[slice(*written.span)].strip("\"' ")


def _in_csv(text: str, file: str, span: Span) -> str:
    has_other_separator = file[span.end : span.end + 1] in (";", "\t") or file[span.start - 1 : span.start] in (
        ";",
        "\t",
    )
    if re.search('[";\t]' if has_other_separator else '[",;\t]', text) or file.startswith('"', span.start):
        return '"' + text.replace('"', '""') + '"'
    return text


def _in_yaml(text: str, file: str, span: Span) -> str:
    typed = file[slice(*span)]
    is_alone = re.fullmatch(r"[^\[{]*: *", file[file.rfind("\n", 0, span.start) + 1 : span.start])
    is_alone = is_alone if re.match(r" *(?:#|\n|\Z)", file[span.end : span.end + 80]) or typed.endswith("\n") else None
    is_bare = (_BARE_ON_A_LINE if is_alone else _BARE_IN_YAML).fullmatch(text) and not typed.startswith(('"', "'"))
    before = " " if file[span.start - 1 : span.start] == ":" else ""
    return before + (text if is_bare else json.dumps(text, ensure_ascii=False)) + typed[len(typed.rstrip()) :]


def _edit(source: Source, span: Span, text: str) -> Edit | None:
    origin = source.origin(span)
    return Edit(*origin, text) if origin else None
