"""The page, game or heading that someone means on the command line."""

from __future__ import annotations

import unicodedata

from regelwerk.book.book import Book
from regelwerk.book.links import ToPage, anchors_of, resolve
from regelwerk.book.outline import Section
from regelwerk.book.page import Page
from regelwerk.document.diagnostics import refusal, suggestion
from regelwerk.document.ids import anchor_of, clean_id
from regelwerk.document.source import Location
from regelwerk.messages import _, one_of


def name_in_rules(book: Book, typed: str) -> str:
    """`./rules/kampf.md` gives `kampf.md`."""
    path = unicodedata.normalize("NFC", typed).replace("\\", "/").removeprefix("./")
    return path if path in book.pages else path.removeprefix(book.settings.rules + "/")


def pages_named(book: Book, typed: str) -> list[Page]:
    """By its path, with or without the ending; by its wiki id; or by the end of its path."""
    name = name_in_rules(book, typed).rstrip("/")
    if page := next((book.pages[one] for one in (name, f"{name}.md", f"{name}/index.md") if one in book.pages), None):
        return [page]
    wiki_id = clean_id(name.removesuffix(".md").replace("/", ":"), book.settings.wiki.naming)
    pages = book.pages.values()
    return [one for one in pages if one.id == wiki_id] or [one for one in pages if one.id.endswith(f":{wiki_id}")]


def page_named(book: Book, typed: str) -> Page:
    pages, at = pages_named(book, typed), Location(book.settings.rules)
    if not pages:
        raise refusal("page-missing", at, _("There is no page `{name}`.", name=typed), suggestion(typed, book.pages))
    if pages[1:]:
        names = one_of(f"`{page.name}`" for page in pages[:8])
        hint = _("Write {names}.", names=names)
        raise refusal("page-ambiguous", at, _("`{typed}` fits several pages.", typed=typed), hint)
    return pages[0]


def game_named(book: Book, typed: str) -> str:
    """By its folder, or by one of its pages. A page outside all games gives the empty text."""
    if (folder := name_in_rules(book, typed).strip("/")) in book.settings.games:
        return folder
    if not pages_named(book, typed):
        hint = suggestion(typed, [*book.settings.games, *book.pages])
        raise refusal("page-missing", Location("--page"), _("There is no page `{name}`.", name=typed), hint)
    return book.game_of(page_named(book, typed).name)


def section_named(book: Book, page: Page, anchor: str) -> Section:
    """By its anchor in any spelling, or by its title."""
    found = resolve(book, page, f"#{anchor}")
    section = next(
        (one for one in page.outline.sections if isinstance(found, ToPage) and one.anchor == found.section), None
    )
    if section is None:
        hint = suggestion(
            anchor_of(anchor, page.naming), page.derived(anchors_of), _("Leave out the part from `#` on.")
        )
        raise refusal(
            "link-missing-anchor",
            Location(page.path),
            _("`{name}` has no heading `#{anchor}`.", name=page.name, anchor=anchor),
            hint,
        )
    return section
