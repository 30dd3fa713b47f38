"""The edits of a proposal's own page, and of the page with the markup to paste."""

from __future__ import annotations

import re
from itertools import takewhile

from regelwerk.messages import _
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.model import NOTES_HEADINGS
from regelwerk.wiki.handkept.ties import tie_together
from regelwerk.wiki.merge.proposals.notes import NotesMerge, notes_in
from regelwerk.wiki.merge.proposals.piece_edits import PieceEdits
from regelwerk.wiki.merge.proposals.review_merge import ReviewMerge
from regelwerk.wiki.merge.three_way import edits, part
from regelwerk.wiki.merge.translation import Part, looks, text_of
from regelwerk.wiki.review.markup_page import markup_pieces
from regelwerk.wiki.review.proposal_page import ProposalPage
from regelwerk.workflow.placement import place_sure_ones

_NOTES = re.compile(rf" ?=====+ *(?:{'|'.join(NOTES_HEADINGS.values())}) *=+")


class OwnPageMerge(ReviewMerge):
    def run(self, number: str, base_text: str | None, text: str) -> None:
        base, theirs = self.parts(base_text, text, self.page_id)
        if (whole := self.proposal(number)) is None:
            for new in (change.new for change in edits(looks(base), looks(theirs)) if change.new):
                self.leave(
                    number, "", text_of(part(theirs, new)), _("The book has no proposal {number}.", number=number)
                )
            return
        (base, old_notes), (theirs, new_notes) = self._split(base), self._split(theirs)
        pieces = [*takewhile(lambda one: not _NOTES.match(one.markup), ProposalPage(self.book, whole).pieces())]
        found = PieceEdits(pieces, self.translation)
        found.by_position(None if base_text is None else base, theirs)
        self.reword(whole, found.edited, self.book)
        if any(piece.role == "direction" for piece, _text in found.edited):
            ids = [one.id for one in whole.with_items]
            place_sure_ones(self.draft, ids)
            tie_together(self.draft, ids)
        for old, fresh in found.strays:
            self.leave(
                number, old, fresh, _("Only the title, the reasons, the new rule text and the notes can be edited.")
            )
        if new_notes is not None:  # else the whole section is gone, which is no edit of its notes
            self._notes(number, old_notes or [], new_notes)

    def _split(self, parts: list[Part]) -> tuple[list[Part], list[Part] | None]:
        at = next((at for at in reversed(range(len(parts))) if _NOTES.match(parts[at].text)), None)
        return (parts, None) if at is None else (parts[:at], parts[at + 1 :])

    def _notes(self, number: str, base: list[Part], theirs: list[Part]) -> None:
        if (whole := self.proposal(number)) is None:
            return
        invitation = ProposalPage(self.book, whole).invitation.markup
        invitation = base[0].text if base and re.fullmatch("//[^/]*//", base[0].text) else invitation
        sides: list[list[Part]] = [[], []]
        for notes, parts in zip(sides, (base, theirs), strict=True):
            for one in parts:
                text = one.text.replace(invitation, "").strip() if invitation in one.text else one.text
                notes += (found := notes_in(text, self.translation)) or []
                if found is None and one.look not in looks(base):
                    self.leave(number, "", one.text, _("A note is a paragraph, a list item or a quote."))
        merge = NotesMerge(self.book, self.name, whole, self.history)
        merge.carry(whole, whole.notes, *sides)
        self.take_notes(merge)


class MarkupMerge(ReviewMerge):
    def run(self, base_text: str | None, text: str) -> None:
        base, theirs = self.parts(base_text, text, self.page_id)
        book = self.book
        found = PieceEdits(markup_pieces(book), self.translation)
        found.by_position(None if base_text is None else base, theirs)
        owners = {id(piece): patch.proposal for piece, _text in found.edited if (patch := piece.excerpts[0].patch)}
        for whole in catalog_of(book).proposals:
            ids = {one.id for one in whole.with_items}
            if edited := [(piece, new) for piece, new in found.edited if owners[id(piece)] in ids]:
                self.reword(whole, edited, book)
        for old, new in found.strays:
            self.leave("", old, new, _("Only the text in the code blocks can be edited there."))
