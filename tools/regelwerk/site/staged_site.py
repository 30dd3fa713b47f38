"""From a book to the staged tree."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.book.parallel import Progress, map_pages
from regelwerk.checks.links import linking_pages
from regelwerk.checks.publication import published_media, shown_findings
from regelwerk.document.diagnostics import Diagnostic
from regelwerk.messages import _, translated
from regelwerk.presentation.proposals import house_rules, pending_changes
from regelwerk.site.addresses import Addresses
from regelwerk.site.errors import error_notice
from regelwerk.site.extensions import own_syntax
from regelwerk.site.navigation import Contents, Nav, names_in, own_nav
from regelwerk.site.rule_pages import rule_page
from regelwerk.site.stage import Stage
from regelwerk.site.staged_page import Draft, StagedPage, inert

_NAV_PLUGINS = ("awesome-nav", "awesome-pages", "literate-nav")


@dataclass(frozen=True)
class Wishes:
    """What a site's mkdocs.yml says about its pages."""

    nav: Nav | None = None
    plugins: Collection[str] = ()
    extensions: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    directory_urls: bool = True


@dataclass(frozen=True)
class Site:
    book: Book
    title: str
    pages: Mapping[str, StagedPage]
    """By staged name."""
    media: Mapping[str, Path]
    """By staged name."""
    nav: Nav | None
    """None where a plugin makes it."""
    unlisted: frozenset[str]
    """The pages that are not meant to be in the navigation."""
    folders: Mapping[str, str]
    """The title of each folder, by which a search hit says where it lies."""
    proposals_folder: str

    @property
    def warnings(self) -> list[Diagnostic]:
        return sorted({found for page in self.pages.values() for found in page.warnings})


def stage_site(
    book: Book,
    wishes: Wishes,
    shown_errors: Sequence[Diagnostic] = (),
    progress: Progress | None = None,
) -> Site:
    shown_errors = shown_findings(book, shown_errors)
    # At one place they stand in the order of their wording, which must not be the terminal's.
    shown_errors.sort(key=lambda found: (found.key, translated(found.message, book.settings.language)))
    addresses = Addresses(book, wishes.directory_urls)
    book = addresses.book
    stage = Stage(book, addresses, own_syntax(wishes.extensions))
    review: dict[str, Draft] = {}
    if book.proposal_pages:
        from regelwerk.site.review.pages import review_pages  # a book without proposals never needs the workflow

        review = review_pages(stage)
    pages = _rule_pages(stage, shown_errors, progress)
    contents = Contents(stage, {name: page.title for name, page in pages.items()})
    title = book.settings.title or (pages["index.md"].title if "index.md" in pages else stage.say(_("Rulebook")))
    media = {addresses.media[name]: path for name, path in published_media(book).items()}
    has_start = "index.md" in pages or "index.html" in media
    drafts = review if has_start else {"index.md": contents.start_page(title), **review}
    pages |= {
        name: draft.staged(error_notice(shown_errors, draft.source, stage.language)) for name, draft in drafts.items()
    }
    unlisted = frozenset(stage.addresses.previews.values())
    folders = {folder: contents.title(folder) for folder in contents.entries if folder}
    folders |= {addresses.proposals_folder: review[addresses.board].title} if review else {}
    if not wishes.nav and any(name in wishes.plugins for name in _NAV_PLUGINS):
        return Site(book, title, pages, media, None, unlisted, folders, addresses.proposals_folder)
    nav = own_nav(stage, wishes.nav) if wishes.nav else contents.nav()
    if not has_start or (nav[:1] == ["index.md"] and not wishes.nav and pages["index.md"].title == title):
        nav = [{stage.say(_("Home")): "index.md"}, *(entry for entry in nav if entry != "index.md")]
    if review and stage.addresses.board not in (listed := names_in(nav)):
        board = review[stage.addresses.board]
        nav.append({inert(board.title): [name for name in review if name not in unlisted and name not in listed]})
    return Site(
        book, title, pages, media, nav, unlisted | (review.keys() - names_in(nav)), folders, addresses.proposals_folder
    )


def _rule_pages(stage: Stage, shown_errors: Sequence[Diagnostic], progress: Progress | None) -> dict[str, StagedPage]:
    def work(page: Page) -> StagedPage:
        return rule_page(stage, page).staged(error_notice(shown_errors, page.path, stage.language))

    book, names = stage.book, stage.addresses.pages
    for shared in (linking_pages, pending_changes, house_rules):
        book.derived(shared)  # before the work is spread over processes
    return dict(zip(names.values(), map_pages(work, [book.pages[name] for name in names], progress), strict=True))
