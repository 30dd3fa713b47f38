"""All pages on which proposals are reviewed."""

from __future__ import annotations

from regelwerk.proposals.catalog import catalog_of
from regelwerk.site.html.blocks import Writer
from regelwerk.site.review.board import board_page
from regelwerk.site.review.preview import Preview
from regelwerk.site.review.proposal_pages import proposal_page
from regelwerk.site.rule_pages import titled
from regelwerk.site.stage import Stage
from regelwerk.site.staged_page import Draft


def review_pages(stage: Stage) -> dict[str, Draft]:
    """By staged name, in reading order. It tells the stage's addresses about the preview, so it comes first."""
    book, addresses = stage.book, stage.addresses
    preview = Preview(stage)
    drafts = {addresses.board: board_page(stage, preview)}
    for proposal in catalog_of(book).proposals:
        drafts[addresses.proposals[proposal.page.name]] = proposal_page(stage, proposal, preview)
    for name, staged in addresses.proposals.items():
        if staged not in drafts:  # it cannot be read as a proposal, but links may lead to it
            page = book.proposal_pages[name]
            writer = Writer(stage, book, page, staged)
            parts = writer.finished([*writer.draft(page.document.children), writer.footnote_list()])
            drafts[staged] = Draft(page.title, titled(page, parts), source=page.path)
    return drafts | preview.drafts()
