"""The wiki's list of proposals, where co-authors set status and owner."""

from __future__ import annotations

from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.document import nodes, tree
from regelwerk.messages import N_, _, translated
from regelwerk.presentation.words import status_word
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.model import Proposal, Status
from regelwerk.wiki.review.pieces import Excerpt, Piece, fixed, heading, proposal_link, words

STATUS_COLUMN, OWNER_COLUMN = 2, 3
TABLE_TITLE = N_("Overview")
"""The introduction ends at this heading."""


def overview_pieces(book: Book) -> list[Piece]:
    language = book.settings.language
    head = [words(book, one) for one in (_("No."), _("Proposal"), _("Status"), _("Owner"), _("Requires"))]
    rows: list[tuple[nodes.Content, ...]] = [
        (
            one.id,
            (proposal_link(book, one, one.title),),
            shown_status(book, one),
            one.owner,
            ", ".join(one.requires),
        )
        for one in catalog_of(book).by_id.values()
    ]
    above, below = instructions(language)
    return [
        *_introduction(book),
        heading(book, 2, _(TABLE_TITLE)),
        fixed(above),
        fixed(nodes.table(head, rows)),
        heading(book, 2, _("How to propose something")),
        fixed(below),
    ]


def shown_status(book: Book, proposal: Proposal) -> str:
    language, is_house_rule = book.settings.language, book.whole and proposal.id in book.whole.applied
    return translated(_("House rule"), language) if is_house_rule else status_word(proposal.status, language)


def instructions(language: str) -> tuple[tree.Block, tree.Block]:
    """Above the table, and below it."""
    lead = _(
        "Each proposal has a page with its reasons, its rule text, its impact and your notes. Set its status and its "
        "owner in this table. The statuses are: {statuses}.",
        statuses=", ".join(status_word(status, language) for status in Status),
    )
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
    first, *rest = (nodes.inlines(translated(one, language)) for one in (lead, *ways))
    return tree.Paragraph(first), nodes.bullets(rest)


def introduction_of(book: Book) -> Page | None:
    """The file that the site shows above its board."""
    return book.proposal_pages.get("index.md") or book.proposal_pages.get("README.md")


def has_title(page: Page) -> bool:
    return any(isinstance(block, tree.Heading) and block.level == 1 for block in page.document.children[:1])


def _introduction(book: Book) -> list[Piece]:
    title = heading(book, 1, _("Rule proposals"))
    if (page := introduction_of(book)) is None:
        return [title]
    excerpt = Excerpt(book, page, page.document.children)
    return [title] * (not has_title(page)) + [Piece(excerpt.markup, "text", (excerpt,))]
