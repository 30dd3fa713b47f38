"""A patch's rule text, as readers see it."""

from __future__ import annotations

from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.document import tree
from regelwerk.document.diagnostics import BookError
from regelwerk.document.source import Source
from regelwerk.proposals.bodies import shifted
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.model import Patch
from regelwerk.proposals.overlay import own_overlay
from regelwerk.proposals.parts import find_part
from regelwerk.proposals.steps import Step


def step_of(book: Book, patch: Patch) -> Step | None:
    """How the patch changes its page on its proposal's own overlay. None once it is adopted, or if it has no place."""
    base = book.standing
    overlay = own_overlay(base, catalog_of(base).by_id[patch.proposal])
    return next((step for step in overlay.steps if step.patch is patch), None)


def rule_text(book: Book, patch: Patch) -> tuple[Book, Page]:
    """The patch's text with the heading levels of its place, as a page of its own, and the book to present it in.

    The page has the target page's name and path, so its links and names resolve as they will there.
    """
    base = book.standing
    overlay = own_overlay(base, catalog_of(base).by_id[patch.proposal]).book
    level = step.level if (step := step_of(base, patch)) else _adopted_level(base, patch)
    try:
        body = patch.body if level is None or patch.do == "substitute" else shifted(patch, level)
    except BookError:
        body = patch.body
    source = Source.joined(base.settings.path_of(patch.place.page), [body.piece(0, len(body.text))])
    return overlay, Page(patch.place.page, source, base.settings.wiki.naming)


def _adopted_level(book: Book, patch: Patch) -> int | None:
    blocks = find_part(book.pages[patch.place.page], patch) if patch.place.page in book.pages else ()
    return min((block.level for block in blocks if isinstance(block, tree.Heading)), default=None)
