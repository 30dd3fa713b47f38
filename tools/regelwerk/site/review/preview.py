"""The rules as they would be with all pending proposals."""

from __future__ import annotations

from html import escape
from itertools import groupby

from regelwerk.blocks.texts import references_of
from regelwerk.book.book import Book
from regelwerk.book.links import MissingAnchor, ToPage, resolve
from regelwerk.book.page import Page
from regelwerk.book.passages import changed_pages
from regelwerk.checks.proposals.impact_values import changed_outcomes
from regelwerk.checks.results import results_of
from regelwerk.checks.touched_passages import touched_pages
from regelwerk.document import tree
from regelwerk.messages import _, ngettext
from regelwerk.presentation.contents import title_of
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.model import Proposal
from regelwerk.proposals.steps import Overlay, apply
from regelwerk.site.addresses import relative
from regelwerk.site.html.blocks import Writer
from regelwerk.site.html.tags import heading, link, tag
from regelwerk.site.html.tiles import tile
from regelwerk.site.rule_pages import draft_page, titled
from regelwerk.site.stage import Stage
from regelwerk.site.staged_page import Draft

MAX_UNCHANGED_PAGES = 100
"""So many pages that the affected ones lead to are copied into the preview. Links to further ones leave it."""


def preview_overlay(book: Book) -> Overlay:
    base, catalog = book.standing, catalog_of(book)
    return apply(base, catalog.closure(catalog.triable))


def affected_pages(preview: Book) -> list[Page]:
    """Those whose text changes, and those whose values do."""
    base, changed = preview.standing, preview.derived(changed_pages)
    others = (page for page in touched_pages(preview) if page not in changed)
    shifted = {one.page for one in changed_outcomes(base, preview)}
    return [*changed, *(one for one in others if one.name in shifted or _values(preview, one) != _values(base, one))]


def previewed_names(preview: Book, affected: list[Page]) -> list[str]:
    names = dict.fromkeys(page.name for page in affected)
    waiting = list(affected)
    for page in waiting:
        for _source, reference in references_of(preview, page):
            found = resolve(preview, page, reference.target)
            if not isinstance(found, ToPage | MissingAnchor) or found.is_proposal or found.page.name in names:
                continue
            if len(names) < len(affected) + MAX_UNCHANGED_PAGES:
                names[found.page.name] = None
                waiting.append(found.page)
    return list(names)


def preview_page(stage: Stage, page: Page) -> Draft:
    here = stage.addresses.previews[page.name]
    writer = Writer(stage, stage.addresses.preview, page, here)
    parts = draft_page(writer) if stage.book.pages.get(page.name) is page else _with_changes_marked(writer)
    parts = titled(page, writer.finished([*parts, writer.footnote_list()]))
    title = stage.say(_("Preview: {title}", title=title_of(page)))
    return Draft(title, [_banner(stage, page, here), *parts], {"hide": ["navigation", "footer"]}, searched=False)


def preview_list(stage: Stage, overlay: Overlay, affected: list[Page]) -> Draft:
    here, say, by_id = stage.addresses.preview_list, stage.say, catalog_of(stage.book).by_id
    tiles = []
    for page in affected:
        ids = dict.fromkeys(step.patch.proposal for step in overlay.steps if step.after.name == page.name)
        why = ngettext("Proposal {ids}", "Proposals {ids}", len(ids), ids=", ".join(ids)) if ids else _("other values")
        tiles.append(tile(link(relative(here, stage.addresses.previews[page.name]), page.title), escape(say(why))))
    intro = say(_("This is how the rules read if all pending proposals are adopted. None of it applies yet."))
    left_out = [by_id[number] for number in dict.fromkeys(patch.proposal for patch in overlay.unplaced)]
    title = say(_("Preview"))
    parts = [heading(1, "rw-preview", title), tag("p", intro), tag("ul", tiles, "rw-tiles"), _missing(stage, left_out)]
    return Draft(title, parts, {"hide": ["toc"]}, searched=False)


def _missing(stage: Stage, proposals: list[Proposal]) -> str:
    here = stage.addresses.preview_list
    links = [link(stage.addresses.to_proposal(here, one), f"{one.id}. {one.title}") for one in proposals]
    words = stage.say(_("Not fully included, since their place is gone beside the others:"))
    return tag("p", [words, ", ".join(links)]) if links else ""


def _values(book: Book, page: Page) -> object:
    return [(outcome.value, outcome.passed) for outcome in results_of(book, page).outcomes]


def _banner(stage: Stage, page: Page, here: str) -> str:
    say, addresses = stage.say, stage.addresses
    standing = addresses.pages.get(page.name)
    words = say(_("with all pending proposals"))
    links = [
        link(relative(here, standing), say(_("Current rules"))) if standing else "",
        link(relative(here, addresses.preview_list), say(_("All pages of the preview"))),
    ]
    said = tag("span", [tag("strong", say(_("Preview"))), words])
    return tag("div", [said, tag("span", links, "rw-banner-links")], "rw-banner", role="note")


def _with_changes_marked(writer: Writer) -> list[str]:
    """Headings stay outside the mark, so that they remain in the table of contents."""
    parts = []
    for is_new, run in groupby(writer.page.document.children, lambda block: _is_new(writer.page, block)):
        drafted = writer.draft(list(run))
        parts += [tag("div", drafted, "rw-proposed")] if is_new and any(drafted) else drafted
    return parts


def _is_new(page: Page, block: tree.Block) -> bool:
    origin = page.source.origin(block.span)
    return not isinstance(block, tree.Heading) and (origin is None or origin[0].path != page.path)
