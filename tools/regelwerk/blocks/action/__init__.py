"""`action`: the card of an action or a reaction."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from regelwerk.blocks.action.reader import action_on
from regelwerk.blocks.action.rows import HEAD, is_new_label
from regelwerk.blocks.changes import (
    Cells,
    Change,
    cell_changes,
)
from regelwerk.blocks.kind import Kind
from regelwerk.blocks.named_definitions import Read, named_definition
from regelwerk.blocks.outcomes import Outcome
from regelwerk.blocks.shown import Origin, Shown, TypedCells, View
from regelwerk.blocks.texts import texts_of
from regelwerk.book.actions import Action
from regelwerk.book.definitions import CARD, Block, Definition
from regelwerk.book.page import Page
from regelwerk.document import nodes, tree
from regelwerk.document.diagnostics import BookError
from regelwerk.document.ids import clean_id
from regelwerk.document.source import Source, Span
from regelwerk.document.walk import find, plain_text
from regelwerk.document.yaml_reader import read_yaml
from regelwerk.expression.syntax import Formula
from regelwerk.markdown.reader import read_inline_markdown
from regelwerk.messages import N_, _, pgettext, translated

if TYPE_CHECKING:
    from regelwerk.blocks.run import Run


class Card(Kind):
    noun = N_("Action card")
    telltale = None
    is_table = reads_scenes = True
    needs_header = False

    def takes_table(self, text: str) -> bool:
        if not re.search("(?m)^(?:Art|Kind):", text):  # most cards need not be read for this
            with suppress(BookError):
                return all(clean_id(key) in HEAD for key in read_yaml(Source("", text)).entries())
        return False

    def define(self, block: Block) -> Iterator[Definition]:
        below = block.below if isinstance(block.below, tree.Table) and self.takes_table(block.node.text) else None

        def read() -> Read:
            card = action_on(block.page, block.node, block.language, below)
            text = "\n".join(f"{row.label}: {' | '.join(one.text().strip() for one in row.cells)}" for row in card.rows)
            values = (card.vz_formula, *(value for row in card.rows for value in row.values))
            return Read(card.name, text, card, [one for one in values if isinstance(one, Formula)], card.doubts)

        typed = block.page.source.typed(Span(block.node.span.start, (below or block.node).span.end))
        yield named_definition(block, CARD, typed, read)

    def texts(self, node: tree.Executable, page: Page, language: str) -> Iterable[Source]:
        with suppress(BookError):  # a broken card is reported as a definition, and a table is the page's own text
            return [cell.excerpt() for row in action_on(page, node, language).rows for cell in row.cells]
        return ()

    def run(self, run: Run) -> Iterator[Outcome]:
        for source, reading in texts_of(run.page, run.block, run.language):
            yield from (run.claim(claim, source) for claim in find(reading.document, tree.Claim))

    def show(self, view: View) -> Shown:
        """Nothing, where its table stands below it."""
        if self.takes_table(view.node.text) and any(one.body for one in view.definitions):
            return Shown(())
        card = action_on(view.page, view.node, view.language)
        width = max(len(row.cells) for row in card.rows)
        rows = []
        for row in card.rows:
            *first, last = (tree.Cell(view.inlines(cell.excerpt())) for cell in row.cells)
            header = tree.Cell(nodes.inlines(row.label), header=True)
            rows.append(tree.Row((header, *first, replace(last, colspan=width - len(first)))))
        word = _("Reaction") if card.kind == "reaction" else pgettext("kind of card", "Action")
        badge = (card.kind, translated(word, view.language)) if card.kind else ("action", "")
        return Shown(
            (tree.Table(tuple(rows)),), "card", card.title or card.name.replace("_", " ").capitalize(), badge=badge
        )

    def origin(self, view: View) -> Origin:
        rows = action_on(view.page, view.node, view.language).rows
        own = [row.label for row in rows if row.values]
        return TypedCells([row.cells for row in rows], [row.typed_label for row in rows], own, is_new_label)

    def compare_outcomes(self, page: str, old: Outcome, new: Outcome, language: str) -> Iterable[Change]:
        """All of them are claims."""
        return ()

    def compare_definitions(self, old: Definition, new: Definition, language: str) -> Iterable[Change]:
        return cell_changes(new.page, new.name, _cells(old.body), _cells(new.body))


def _cells(card: object) -> Cells:
    rows = card.rows if isinstance(card, Action) else ()
    return {(row.label, ""): " | ".join(_plain(one.text()) for one in row.cells) for row in rows}


def _plain(markdown: str) -> str:
    return plain_text(read_inline_markdown(Source("", markdown)).document.children)


KIND = Card()
