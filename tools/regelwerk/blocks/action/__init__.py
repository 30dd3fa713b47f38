"""`action`: the card of an action or a reaction."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from regelwerk.blocks.action.reader import action_on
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
from regelwerk.document.source import Source
from regelwerk.document.walk import find, plain_text
from regelwerk.markdown.reader import read_inline_markdown
from regelwerk.messages import N_, _, pgettext, translated

if TYPE_CHECKING:
    from regelwerk.blocks.run import Run


class Card(Kind):
    noun = N_("Action card")
    telltale = None
    is_table = reads_scenes = True

    def define(self, block: Block) -> Iterator[Definition]:
        def read() -> Read:
            card = action_on(block.page, block.node, block.language)
            text = "\n".join(f"{row.label}: {' | '.join(one.text().strip() for one in row.cells)}" for row in card.rows)
            return Read(card.name, text, card, [card.vz_formula] if card.vz_formula else [], card.doubts)

        yield named_definition(block, CARD, block.page.source.typed(block.node.span), read)

    def texts(self, node: tree.Executable, page: Page, language: str) -> Iterable[Source]:
        with suppress(BookError):  # a broken card is reported as a definition
            return [cell.excerpt() for row in action_on(page, node, language).rows for cell in row.cells]
        return ()

    def run(self, run: Run) -> Iterator[Outcome]:
        for source, reading in texts_of(run.page, run.block, run.language):
            yield from (run.claim(claim, source) for claim in find(reading.document, tree.Claim))

    def show(self, view: View) -> Shown:
        card = action_on(view.page, view.node, view.language)
        width = max(len(row.cells) for row in card.rows)
        rows = []
        for row in card.rows:
            *first, last = (tree.Cell(view.inlines(cell.excerpt())) for cell in row.cells)
            header = tree.Cell(nodes.inlines(row.label), header=True)
            rows.append(tree.Row((header, *first, replace(last, colspan=width - len(first)))))
        word = _("Reaction") if card.kind == "reaction" else pgettext("kind of card", "Action")
        badge = card.kind, translated(word, view.language)
        return Shown(
            (tree.Table(tuple(rows)),), "card", card.title or card.name.replace("_", " ").capitalize(), badge=badge
        )

    def origin(self, view: View) -> Origin:
        return TypedCells([row.cells for row in action_on(view.page, view.node, view.language).rows])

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
