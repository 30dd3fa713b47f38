"""All pages on which proposals are reviewed."""

from __future__ import annotations

from regelwerk.proposals.catalog import catalog_of
from regelwerk.site.html.blocks import Writer
from regelwerk.site.review.board import board_page
from regelwerk.site.review.preview import affected_pages, preview_list, preview_overlay, preview_page, previewed_names
from regelwerk.site.review.proposal_pages import proposal_page
from regelwerk.site.rule_pages import titled
from regelwerk.site.stage import Stage
from regelwerk.site.staged_page import Draft


def review_pages(stage: Stage) -> dict[str, Draft]:
    """By staged name, in reading order. It tells the stage's addresses about the preview, so it comes first."""
    book, addresses = stage.book, stage.addresses
    overlay = preview_overlay(book)
    affected = [page for page in affected_pages(overlay.book) if not addresses.is_hidden(page.name)]
    names = [name for name in previewed_names(overlay.book, affected) if not addresses.is_hidden(name)]
    addresses.add_preview(overlay.book, names)

    drafts = {addresses.board: board_page(stage)}
    for proposal in catalog_of(book).proposals:
        drafts[addresses.proposals[proposal.page.name]] = proposal_page(stage, proposal)
    for name, staged in addresses.proposals.items():
        if staged not in drafts:  # it cannot be read as a proposal, but links may lead to it
            page = book.proposal_pages[name]
            writer = Writer(stage, book, page, staged)
            parts = writer.finished([*writer.draft(page.document.children), writer.footnote_list()])
            drafts[staged] = Draft(page.title, titled(page, parts), source=page.path)
    if affected:
        drafts[addresses.preview_list] = preview_list(stage, overlay, affected)
    return drafts | {addresses.previews[name]: preview_page(stage, overlay.book.pages[name]) for name in names}
