"""What the merges of the overview, of a proposal's page and of the markup page share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from regelwerk.book.book import Book
from regelwerk.checks.publication import for_readers
from regelwerk.document.diagnostics import Diagnostic, warning
from regelwerk.document.source import Location
from regelwerk.messages import _, sentences
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.model import Proposal
from regelwerk.wiki.merge.leftovers import Leftover, without_leftovers
from regelwerk.wiki.merge.proposals.notes import NotesMerge
from regelwerk.wiki.merge.proposals.rewording import Rewording
from regelwerk.wiki.merge.translation import Part, Translation
from regelwerk.wiki.merge.view import View
from regelwerk.wiki.page_edits import PageEdit
from regelwerk.wiki.review.pieces import Piece
from regelwerk.workflow.draft import Draft


@dataclass
class ReviewMerge:
    draft: Draft
    """It takes the edits of the proposals' files."""
    page_id: str
    name: str
    """As a page of the rules would be called."""
    history: Callable[[], Sequence[PageEdit]]
    leftovers: list[Leftover]
    """Those of all pages, as they are after the merge."""
    view: View = field(default_factory=View)
    warnings: list[Diagnostic] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.translation = Translation(self.draft.book, self.name)

    @property
    def book(self) -> Book:
        return for_readers(self.view.of(self.draft.book))

    def proposal(self, number: str) -> Proposal | None:
        """As it is now: each edit of its file gives a new one."""
        return catalog_of(self.book).by_id.get(number)

    def parts(self, base: str | None, theirs: str, home: str) -> tuple[list[Part], list[Part]]:
        """Without the leftovers that the page shows. Those that were deleted there are forgotten."""
        own = [one for one in self.leftovers if one.page == home]
        old, new = self.translation.parts(base or ""), self.translation.parts(theirs)
        old, new, deleted = without_leftovers(old, new, own, self.translation)
        self.leftovers = [one for one in self.leftovers if one not in deleted]
        return old, new

    def reword(self, whole: Proposal, edited: Sequence[tuple[Piece, str]], book: Book) -> None:
        """`book` is the one that the pieces show."""
        rewording = Rewording(book, self.name, whole)
        if edits := rewording.edits(edited):
            self.draft.edit(edits)
        self.warnings += rewording.warnings
        for old, new, reason in rewording.refused:
            self.leave(whole.id, *self._differing(old, new), _(reason))

    def take_notes(self, notes: NotesMerge) -> None:
        if edits := [*notes.edits()]:
            self.draft.edit(edits)
        self.warnings += notes.warnings

    def keep(self, leftover: Leftover) -> None:
        self.leftovers += [leftover] if leftover.text and leftover not in self.leftovers else []

    def leave(self, number: str, old: str, new: str, reason: str) -> None:
        self.keep(Leftover("", new, self.page_id))
        proposal = self.proposal(number)
        place = Location(proposal.page.path if proposal else self.book.settings.proposals)
        message = _(
            "An edit of the wiki page `{id}` was not taken over: “{text}”", id=self.page_id, text=_short(new or old)
        )
        hint = (
            _("The next push shows it at the top of that page. Put what should hold into the notes.")
            if new
            else _("The next push brings the deleted text back.")
        )
        self.warnings.append(warning("wiki-not-taken", place, sentences(message, reason), hint))

    def _differing(self, old: str, new: str) -> tuple[str, str]:
        was, now = ([one.text for one in self.translation.parts(text)] for text in (old, new))
        return "\n\n".join(one for one in was if one not in now), "\n\n".join(one for one in now if one not in was)


def _short(text: str) -> str:
    words = " ".join(text.split())
    return words if len(words) <= 80 else words[:79] + "…"
