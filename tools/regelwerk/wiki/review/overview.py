"""The wiki's list of proposals, where co-authors set status and owner."""

from __future__ import annotations

from regelwerk.book.book import Book
from regelwerk.document import nodes, tree
from regelwerk.messages import _
from regelwerk.presentation.words import status_word
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.model import Status
from regelwerk.wiki.review.pieces import Piece, fixed, heading, proposal_link, words

STATUS_COLUMN, OWNER_COLUMN = 2, 3


def overview_pieces(book: Book) -> list[Piece]:
    language = book.settings.language
    introduction = _(
        "Each proposal has a page with its reasons, its rule text, its impact and your notes. Set its status and its "
        "owner in this table. The statuses are: {statuses}.",
        statuses=", ".join(status_word(status, language) for status in Status),
    )
    head = [words(book, one) for one in (_("No."), _("Proposal"), _("Status"), _("Owner"), _("Requires"))]
    rows: list[tuple[nodes.Content, ...]] = [
        (
            one.id,
            (proposal_link(book, one, one.title),),
            status_word(one.status, language),
            one.owner,
            ", ".join(one.requires),
        )
        for one in catalog_of(book).by_id.values()
    ]
    ways = (
        _(
            "Edit the rule page as it should read, and start the summary of your edit with “Proposal:” and a title. "
            "The edit becomes a proposal, and the page goes back to the standing rule."
        ),
        _(
            "Or add a section at the end of this page: a heading, your reasons, a line that starts with “Where.” and "
            "names the page and the place, and the rule text in a code block."
        ),
    )
    return [
        heading(book, 1, _("Rule proposals")),
        fixed(tree.Paragraph(words(book, introduction))),
        heading(book, 2, _("Overview")),
        fixed(nodes.table(head, rows)),
        heading(book, 2, _("How to propose something")),
        fixed(nodes.bullets(words(book, way) for way in ways)),
    ]
