"""A proposal's own page: its reasons, each patch as before and after, its impact and its notes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from regelwerk.book.book import Book
from regelwerk.checks.proposals.board import needed_by
from regelwerk.checks.proposals.process import open_texts
from regelwerk.document import nodes, tree
from regelwerk.document.ids import anchor_of
from regelwerk.document.walk import find, plain_text, rewrite
from regelwerk.messages import _, translated
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.model import NOTES_HEADINGS, Patch, Proposal
from regelwerk.proposals.overlay import own_overlay
from regelwerk.wiki.addresses import proposal_heading, proposals_page_id
from regelwerk.wiki.review.changes import change_pieces, place_of
from regelwerk.wiki.review.impact import impact_blocks
from regelwerk.wiki.review.markup_page import offered
from regelwerk.wiki.review.overview import shown_status
from regelwerk.wiki.review.page_ids import markup_page_id
from regelwerk.wiki.review.pieces import Excerpt, Piece, fixed, heading, link, proposal_link, separated, words
from regelwerk.wiki.review.unplaced import unplaced_pieces

NO_CONTENTS = "~~NOTOC~~"
"""The wiki's own table of contents would be a column of „Vorher“ and „Nachher“."""


@dataclass(frozen=True)
class ProposalPage:
    book: Book
    whole: Proposal
    with_excluded: Book | None = None
    """The book that `book` is the published part of. Without it the impact is left out, which takes long."""

    def pieces(self) -> Iterator[Piece]:
        book, whole = self.book, self.whole
        yield heading(book, 1, proposal_heading(book, whole.id, whole.title)[0])._replace(role="title")
        yield Piece(NO_CONTENTS)
        yield fixed(self._facts(whole), tree.Paragraph(self._ways()))
        texts = self._texts()
        yield from self._own_text(texts[whole.id])
        for item in whole.items:
            yield heading(book, 2, proposal_heading(book, item.id, item.title)[0])
            yield fixed(self._facts(item))
            for at, (patch, run) in enumerate(groupby(texts[item.id], self._patch_of)):
                yield from [fixed(tree.HorizontalRule())] if at and not patch else ()
                yield from self._patch(patch) if patch else self._prose([*run])
        if self._has_impact:
            yield heading(book, 2, _("Impact"))
            yield fixed(*impact_blocks(book, self.with_excluded, whole)) if self.with_excluded else Piece("")
        yield heading(book, 2, NOTES_HEADINGS[book.settings.language])
        yield self.invitation
        notes = [tree.List(tuple(tree.Item(note.blocks) for note in whole.notes))] if whole.notes else []
        excerpt = Excerpt(self._overlay, whole.page, notes)
        yield Piece(excerpt.markup, "notes", (excerpt,))

    @cached_property
    def _patches(self) -> dict[int, Patch]:
        return {patch.node.span.start: patch for one in self.whole.with_items for patch in one.patches}

    @cached_property
    def _overlay(self) -> Book:
        return own_overlay(self.book, self.whole).book

    @property
    def _has_impact(self) -> bool:
        return any(one.status.is_pending and one.patches for one in self.whole.with_items)

    def _facts(self, one: Proposal) -> tree.Block:
        book, by_id = self.book, catalog_of(self.book).by_id
        inherited = self.whole.requires if one.is_item else ()
        related = {
            _("Requires"): [number for number in one.requires if number not in inherited],
            _("Needed by"): needed_by(book, [one]) if one.status.is_pending else (),
        }
        facts = {_("Status"): nodes.inlines(shown_status(book, one))}
        facts[_("Owner")] = nodes.inlines(one.owner)
        for label, ids in related.items():
            facts[label] = separated(", ", (proposal_link(book, by_id[number]) for number in ids if number in by_id))
        lines = [
            (nodes.strong(words(book, label + ":")), tree.Text(" "), *value) for label, value in facts.items() if value
        ]
        return tree.Quote((tree.Paragraph(tuple(node for line in lines for node in (tree.LineBreak(), *line))[1:]),))

    def _ways(self) -> tuple[tree.Inline, ...]:
        book, language, whole = self.book, self.book.settings.language, self.whole
        sections = [translated(_("Impact"), language)] * self._has_impact + [NOTES_HEADINGS[language]]
        ways = [link(book, "#" + anchor_of(title, book.settings.wiki.naming), title) for title in sections]
        if any(offered(book, patch) for patch in self._patches.values()):
            anchor = proposal_heading(book, whole.id, whole.title)[1]
            ways.append(link(book, f"{markup_page_id(book)}#{anchor}", _("Markup to paste")))
        return separated(" · ", [*ways, link(book, proposals_page_id(book), _("Change status or owner"))])

    @property
    def invitation(self) -> Piece:
        text = _("Add your note below; it gets the date and your name.")
        if self._has_impact or any(map(open_texts, self.whole.with_items)):
            text = _(
                "Add your note below; it gets the date and your name. You can also reword the title, the reasons and "
                "the new rule text on this page."
            )
        return fixed(tree.Paragraph((tree.Styled("emphasis", words(self.book, text)),)))

    def _own_text(self, blocks: list[tree.Block]) -> Iterator[Piece]:
        runs = [(patch, [*run]) for patch, run in groupby(blocks, self._patch_of)]
        for at, (patch, run) in enumerate(runs if runs and not runs[0][0] else [(None, []), *runs]):
            if patch:
                yield heading(self.book, 2, self._title_of(patch))
                yield from self._patch(patch)
            elif (prose := [*self._prose(run)]) and (not at or any(one.markup for one in prose)):
                yield heading(self.book, 2, _("Remarks") if at else _("Reasons"))
                yield from prose

    def _title_of(self, patch: Patch) -> str:
        if len(patches := self.whole.patches) == 1 and not patch.name:
            return _("Change")
        number = patches.index(patch) + 1
        return _("Change {number}", number=number) + ("" if patch.name in ("", str(number)) else f" – {patch.name}")

    def _patch(self, patch: Patch) -> Iterator[Piece]:
        yield place_of(self.book, patch)
        yield from change_pieces(self.book, patch)

    def _prose(self, blocks: list[tree.Block]) -> Iterator[Piece]:
        """Blocks that are no neighbours in the file, such as those around its notes, are pieces of their own."""
        page = self.whole.page
        places = {block.span.start: at for at, block in enumerate(page.document.children)}
        unplaced = {text.node.span.start: text for one in self.whole.with_items for text in open_texts(one)}
        runs = groupby(
            enumerate(blocks), lambda entry: (places[entry[1].span.start] - entry[0], unplaced.get(entry[1].span.start))
        )
        for text, run in [(key[1], [block for _at, block in run]) for key, run in runs] or [(None, [])]:
            if text:
                yield from unplaced_pieces(self._overlay, text)
                continue
            excerpt = Excerpt(self._overlay, page, run, top=3)
            yield Piece(excerpt.markup, "text", (excerpt,))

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
        return self._patches.get(node.span.start) if isinstance(node, tree.Executable) else None
