"""What the site makes of DokuWiki markup that stayed raw. The result is sanitised like an author's HTML."""

from __future__ import annotations

import re
from html import escape

from regelwerk.book.book import Book
from regelwerk.book.includes import Includes, only_includes
from regelwerk.book.links import pages_by_id, relative_target
from regelwerk.book.page import Page
from regelwerk.presentation.wiki_tags import FOLD, FOLDING_TAGS, ONLY_TAGS, VIDEO, WIKI_TAG, video_link
from regelwerk.site.html.tags import opening, tag

_BOXES = ("WRAP", "block", "div", "box", "note", "callout", "panel", "alert")
_SPANS = ("wrap", "inline", "span", "hi")


def wiki_html(markup: str, book: Book, page: Page) -> str | None:
    """The tags of common plugins get their look, and an included page or a video a link. None for all else."""
    if markup.strip() and ONLY_TAGS.fullmatch(markup):
        return "".join(_tag(bool(found[1]), found[2], found[3].strip()) for found in WIKI_TAG.finditer(markup))
    if fold := FOLD.fullmatch(markup):
        return _tag(fold[1] is None, "hidden", (fold[1] or "").strip())
    if video := VIDEO.fullmatch(markup):
        address, words = video_link(video)
        return tag("a", escape(words), href=address)
    if calls := only_includes(markup):
        includes = Includes(page, book.settings, book.derived(pages_by_id))
        return " ".join(include_link(call, page, one) for call in calls for one in includes.named(call, page))
    return None


def include_link(call: re.Match[str], here: Page, page: Page) -> str:
    return tag("a", escape(f"→ {page.title}"), href=relative_target(here.path, page.path, call["section"] or ""))


def _tag(closes: bool, name: str, options: str) -> str:
    if name in _BOXES or name in _SPANS:
        element = "div" if name in _BOXES else "span"
        return f"</{element}>" if closes else _box(element, name, options)
    if name in ("color", "fc"):
        colour, _, ground = options.partition("/")
        style = ";".join(f"{key}:{value}" for key, value in (("color", colour), ("background-color", ground)) if value)
        return "</span>" if closes else opening("span", {"style": style})
    if name in FOLDING_TAGS:
        return "</details>" if closes else "<details>" + tag("summary", escape(options.strip('|"') or "…"))
    return "<br>" if name.lower() == "br" else ""


def _box(element: str, name: str, options: str) -> str:
    """`<WRAP right box 300px>`, `<WRAP clear/>`, `<box 50% blue|Title>`."""
    words, _, title = options.removesuffix("/").partition("|")
    css = " ".join(f"rw-wrap-{word}" for word in (name.lower(), *words.split()) if word.isalpha())
    width = re.search(r"(?<!\S)[0-9]{1,4}(?:px|%|r?em)(?!\S)", words)
    start = opening(element, {"class": css, "style": width and f"width:{width[0]}"})
    caption = tag("p", tag("strong", escape(title))) if title else ""
    return start + caption + (f"</{element}>" if options.endswith("/") else "")
