"""The wiki's page of proposals: an overview, then each proposal with its places, its rule text and its notes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.document import nodes, tree
from regelwerk.document.source import Source
from regelwerk.document.walk import find, plain_text, rewrite
from regelwerk.dokuwiki.code_blocks import write_code
from regelwerk.dokuwiki.writer import Writer
from regelwerk.messages import _, translated
from regelwerk.presentation.patch_places import place_in_words
from regelwerk.presentation.plain_pages import generated_media, plain_blocks
from regelwerk.presentation.proposals import rule_text
from regelwerk.presentation.words import status_word
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.model import Note, Patch, Proposal, Status
from regelwerk.proposals.overlay import own_overlay
from regelwerk.wiki.addresses import NOTES_WORDS, ToWiki, proposal_heading
from regelwerk.wiki.markup import export_blocks, write_blocks

STATUS_COLUMN, OWNER_COLUMN = 2, 3
_PROPOSAL_LEVEL = 2


def proposals_page(book: Book) -> str:
    """Empty for a book without proposals."""
    book = book.standing
    if not (proposals := catalog_of(book).proposals):
        return ""
    language = book.settings.language
    statuses = ", ".join(status_word(status, language) for status in Status)
    introduction = _(
        "You can change the status and the owner in the overview here, and the notes below each proposal. "
        "The statuses are: {statuses}. All else comes from the rulebook; put your wishes about it into the notes.",
        statuses=statuses,
    )
    head = _markup(
        tree.Heading(1, nodes.inlines(translated(_("Rule proposals"), language))),
        tree.Paragraph(nodes.inlines(translated(introduction, language))),
        tree.Heading(2, nodes.inlines(translated(_("Overview"), language))),
        _overview(book),
    )
    sections = (markup for proposal in proposals for markup in _Sections(book, proposal).markups())
    return "\n\n".join(filter(None, (head, *sections))) + "\n"


def proposals_media(book: Book) -> dict[str, bytes]:
    """The pictures of the scenes on that page, by their names in the rules folder."""
    book = book.standing
    media: dict[str, bytes] = {}
    for proposal in catalog_of(book).proposals:
        media |= generated_media(own_overlay(book, proposal).book, proposal.page)
        for patch in (patch for one in proposal.with_items for patch in one.patches):
            media |= generated_media(*rule_text(book, patch))
    return media


def _markup(*blocks: tree.Block) -> str:
    return Writer(Source("", ""), tree.Document(blocks)).blocks(blocks)


def _overview(book: Book) -> tree.Table:
    language = book.settings.language
    head = [translated(one, language) for one in (_("No."), _("Proposal"), _("Status"), _("Owner"), _("Requires"))]
    rows: list[tuple[nodes.Content, ...]] = [
        (
            one.id,
            (
                tree.Link(
                    f"#{proposal_heading(book, one.id, one.title)[1]}", nodes.inlines(one.title), addressing="wiki"
                ),
            ),
            status_word(one.status, language),
            one.owner,
            ", ".join(one.requires),
        )
        for one in catalog_of(book).by_id.values()
    ]
    return nodes.table(head, rows)


@dataclass(frozen=True)
class _Sections:
    """Those of one proposal and its items."""

    book: Book
    whole: Proposal

    @cached_property
    def patches(self) -> dict[int, Patch]:
        return {patch.node.span.start: patch for one in self.whole.with_items for patch in one.patches}

    @cached_property
    def overlay(self) -> Book:
        return own_overlay(self.book, self.whole).book

    def markups(self) -> Iterator[str]:
        texts = self._texts()
        for one in self.whole.with_items:
            level = _PROPOSAL_LEVEL + one.is_item
            yield _markup(tree.Heading(level, nodes.inlines(proposal_heading(self.book, one.id, one.title)[0])))
            for patch, run in groupby(_below(level, texts[one.id]), self._patch_of):
                yield from self._patch(patch) if patch else [self._prose(run)]
            yield _markup(*nodes.caption(NOTES_WORDS[self.book.settings.language] + "."))
            notes = tuple(tree.Item(note.blocks) for note in shown_notes(self.whole, one))
            yield self._prose([tree.List(notes)]) if notes else ""

    def _texts(self) -> dict[str, list[tree.Block]]:
        """A section whose patches all belong to one item is that item's text, and the item's title replaces its own."""
        texts: dict[str, list[tree.Block]] = {one.id: [] for one in self.whole.with_items}
        sections: list[list[tree.Block]] = [[]]
        for block in self._unnested():
            if isinstance(block, tree.Heading):
                sections.append([])
            sections[-1].append(block)
        for section in filter(None, sections):
            owners = {patch.proposal for block in section if (patch := self._patch_of(block))}
            if len(owners) == 1 and self.whole.id not in owners and isinstance(section[0], tree.Heading):
                texts[owners.pop()] += section[1:]
                continue
            for block in section:
                texts[patch.proposal if (patch := self._patch_of(block)) else self.whole.id].append(block)
        return texts

    def _unnested(self) -> Iterator[tree.Block]:
        """A patch inside a list or box comes after it."""
        for block in self.whole.text:
            if isinstance(block, tree.Heading) and plain_text(block.children) == self.whole.title:
                continue
            if not self._patch_of(block):
                yield rewrite(block, lambda node: () if self._patch_of(node) else None)
            yield from filter(self._patch_of, find(block, tree.Executable))

    def _patch_of(self, node: tree.Node) -> Patch | None:
        return self.patches.get(node.span.start) if isinstance(node, tree.Executable) else None

    def _patch(self, patch: Patch) -> Iterator[str]:
        language = self.book.settings.language
        label = translated(_("Where."), language)
        part = translated(_("Part {name}", name=patch.name), language) + " – " if patch.name else ""
        place = (nodes.strong(label), tree.Text(f" {part}"), *place_in_words(self.book, patch))
        yield self._prose([tree.Paragraph(place)])
        book, page = rule_text(self.book, patch)
        page = _with_rows_as_table(page)
        if text := export_blocks(book, page, page.document.children, absolute=True).text:
            yield write_code(tree.CodeBlock(text), may_indent=True)

    def _prose(self, blocks: Iterable[tree.Block]) -> str:
        page = self.whole.page
        own = [block for block in blocks if not isinstance(block, tree.FootnoteDefinition)]
        labels = {reference.label for block in own for reference in find(block, tree.FootnoteReference)}
        notes = (
            [note for note in find(page.document, tree.FootnoteDefinition) if note.label in labels] if labels else []
        )
        address = ToWiki(self.overlay, page, absolute=True)
        return write_blocks(address, plain_blocks(self.overlay, page, [*own, *notes]), page.source).text


def _with_rows_as_table(page: Page) -> Page:
    """Rows that a patch adds to a table come without a header, and Markdown would take them for a paragraph."""
    source, blocks = page.source, page.document.children
    if any(isinstance(block, tree.Table) for block in blocks) or not re.fullmatch(r"(?:\|.*\n?)++\s*", source.text):
        return page
    header = Source(source.path, "| |\n|-|\n")
    pieces = (one.piece(0, len(one.text)) for one in (header, source))
    return Page(page.name, Source.joined(source.path, pieces), page.naming)


def shown_notes(whole: Proposal, one: Proposal) -> list[Note]:
    """A note about an item stands under that item, and all others under the whole proposal."""
    items = {item.id for item in whole.items}
    return list(one.notes) if one.is_item else [note for note in whole.notes if note.item not in items]


def _below(level: int, blocks: Sequence[tree.Block]) -> list[tree.Block]:
    top = min((block.level for block in blocks if isinstance(block, tree.Heading)), default=0)
    return [
        replace(block, level=block.level - top + level + 1) if isinstance(block, tree.Heading) else block
        for block in blocks
    ]
