"""A page of the rules, with the markers of pending proposals and the pages that link to it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from html import escape

from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.checks.links import linking_pages
from regelwerk.document.data import Data
from regelwerk.document.diagnostics import BookError, warning
from regelwerk.document.source import Location
from regelwerk.document.yaml_reader import read_yaml
from regelwerk.messages import _, ngettext
from regelwerk.presentation.contents import title_of
from regelwerk.presentation.proposals import house_rules, pending_changes
from regelwerk.proposals.model import Proposal
from regelwerk.site.html.blocks import Writer
from regelwerk.site.html.tags import UNSEARCHED, link, tag
from regelwerk.site.html.tiles import tiles_of
from regelwerk.site.plain_values import plain_value
from regelwerk.site.stage import Stage
from regelwerk.site.staged_page import Draft

MAX_SEARCHED_SECTIONS = 2_000
"""Material's search takes quadratic time in the headings and footnotes of one page."""
_OPEN_BACKLINKS = 12
_META_TYPES = {"search": dict, "hide": list, "tags": list, "template": str, "icon": str, "status": str}
"""The theme fails on other values, which front matter for another generator may hold."""
_TEXTS = ("title", "subtitle", "description", "author", "tags")
"""These are text, also where they look like a number or like `No`."""


def rule_page(stage: Stage, page: Page) -> Draft:
    here = stage.addresses.pages[page.name]
    writer = Writer(stage, stage.book, page, here)
    parts = _with_markers(writer, draft_page(writer), pending_changes, _marker)
    parts = _with_markers(writer, parts, house_rules, _house_marker)
    parts = [*writer.finished([*parts, writer.footnote_list()]), _backlinks(stage, page, here)]
    parts = [_trial_banner(stage, page), *titled(page, parts)]
    if not (searched := len(page.outline.sections) + len(writer.footnotes) <= MAX_SEARCHED_SECTIONS):
        message = _(
            "This page has more than {limit:,} headings and footnotes, so the search leaves it out.",
            limit=MAX_SEARCHED_SECTIONS,
        )
        writer.problems.append(
            warning("limit-sections", Location(page.path), message, _("Split it into several pages."))
        )
    return Draft(title_of(page), parts, page.derived(meta_of), page.path, searched, writer.problems)


def draft_page(writer: Writer) -> list[str]:
    """On a start page, a list of the pages below it is shown as tiles."""
    blocks = writer.page.document.children
    if not writer.here.endswith("index.md"):
        return writer.draft(blocks)
    parts, done = [], 0
    for at, block in enumerate(blocks):
        if tiles := tiles_of(writer, block):
            parts += [*writer.draft(blocks[done:at]), tiles]
            done = at + 1
    return parts + writer.draft(blocks[done:])


def meta_of(page: Page) -> dict[str, object]:
    """The front matter, for the theme and for plugins. If it is no YAML mapping, they get none."""
    if page.document.front_matter is not None:
        with suppress(BookError):
            entries = read_yaml(page.source.excerpt(*page.document.front_matter)).entries()
            meta = {key: _as_typed(one) if key in _TEXTS else plain_value(one) for key, one in entries.items()}
            return {key: value for key, value in meta.items() if isinstance(value, _META_TYPES.get(key, object))}
    return {}


def _as_typed(data: Data) -> object:
    if isinstance(data.value, tuple):
        return [_as_typed(one) for one in data.value]
    return data.value if isinstance(data.value, str) and not data.is_empty else plain_value(data)


def titled(page: Page, parts: list[str]) -> list[str]:
    """The theme puts the title above a page without `<h1>`. Where a lower heading says the same, it stays unseen."""
    sections = page.outline.sections
    if not sections or any(one.level == 1 for one in sections):
        return parts
    repeats = sections[0].title == title_of(page) and any(part.startswith("<h") for part in parts[:1])
    return [tag("h1", escape(title_of(page)), "rw-unseen" if repeats else ""), *parts]


def _trial_banner(stage: Stage, page: Page) -> str:
    """With `--with`, a changed page must not pass for the standing rules."""
    book = stage.book
    if book.base is None or book.base.pages.get(page.name) is page:
        return ""
    wholes = {one.partition(".")[0] for one in book.applied}
    words = ngettext("with proposal {ids}", "with proposals {ids}", len(wholes), ids=", ".join(book.applied))
    said = tag("span", [tag("strong", stage.say(_("Preview"))), stage.say(words)])
    return tag("div", said, "rw-banner", role="note", **UNSEARCHED)


def _with_markers(
    writer: Writer,
    parts: list[str],
    changes: Callable[[Book], dict[str, dict[str, list[Proposal]]]],
    marker: Callable[[Writer, Sequence[Proposal]], str],
) -> list[str]:
    waiting = dict(writer.book.derived(changes).get(writer.page.name, {}))
    if not waiting:
        return parts
    marked = []
    for part in parts:
        anchor = part.partition('"')[2].partition('"')[0] if part.startswith("<h") else None
        marked += [part, marker(writer, waiting.pop(anchor, ()) if anchor else ())]
    above = list(dict.fromkeys(proposal for proposals in waiting.values() for proposal in proposals))
    marked.insert(1 if parts and parts[0].startswith("<h1") else 0, marker(writer, above))
    return marked


def _marker(writer: Writer, proposals: Sequence[Proposal]) -> str:
    stage = writer.stage
    links = [
        tag(
            "a",
            [
                tag("span", stage.say(_("Proposal {id}", id=one.id)), "rw-marker-id"),
                tag("span", escape(one.title), "rw-marker-title"),
            ],
            href=stage.addresses.to_proposal(writer.here, one),
            title=stage.say(_("“{title}” would change something here.", title=one.title)),
        )
        for one in proposals
    ]
    return writer.slot(tag("div", links, "rw-marker", **UNSEARCHED)) if links else ""


def _house_marker(writer: Writer, proposals: Sequence[Proposal]) -> str:
    """One that the edition keeps back is marked without its name."""
    stage = writer.stage
    word = tag("span", stage.say(_("House rule")), "rw-marker-id")
    links = [
        tag(
            "a",
            [word, tag("span", escape(one.title), "rw-marker-title")],
            href=stage.addresses.to_proposal(writer.here, one),
        )
        if one.page.name in stage.addresses.proposals
        else tag("a", word)
        for one in proposals
    ]
    return writer.slot(tag("div", dict.fromkeys(links), "rw-marker rw-house-rule", **UNSEARCHED)) if links else ""


def _backlinks(stage: Stage, page: Page, here: str) -> str:
    book = stage.book
    names = book.derived(linking_pages).get(page.name, set()) - {page.name}
    titles = sorted((book.pages[name].title, name) for name in names if name in stage.addresses.pages)
    if not titles:
        return ""
    items = [
        tag("li", link(stage.addresses.to_page(here, name), _told_apart(book, page, name))) for _title, name in titles
    ]
    label = stage.say(_("Pages that link here"))
    if len(items) > _OPEN_BACKLINKS:
        content = [tag("details", [tag("summary", f"{label} ({len(items)})"), tag("ul", items)], "rw-fold")]
    else:
        content = [tag("p", label), tag("ul", items)]
    return tag("nav", content, "rw-backlinks", aria_label=label, **UNSEARCHED)


def _told_apart(book: Book, here: Page, name: str) -> str:
    """A page of another game is named with that game."""
    game, title = book.game_of(name), book.pages[name].title
    start = book.pages.get(f"{game}/index.md")
    if start is None or start.name == name or book.settings.excludes(start.path):
        return title
    return f"{start.title}: {title}" if game != book.game_of(here.name) else title
