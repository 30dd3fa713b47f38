"""A heading's anchor as other tools spell it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from urllib.parse import quote

from regelwerk.book.page import Page
from regelwerk.document import ids
from regelwerk.document.dialect import Dialect


def pandoc_slug(title: str) -> str:
    words = re.sub(r"[^\w\s.-]", "", re.sub("-{2,3}", "", title.lower())).split()
    return re.sub(r"\A[\W\d_]+", "", "-".join(words)) or "section"


def kramdown_slug(title: str) -> str:
    """Of kramdown's own parser. Jekyll's default spells it as GitHub does."""
    return re.sub(r"\A[^a-zA-Z]+|[^a-zA-Z0-9 -]", "", title).replace(" ", "-").lower() or "section"


def words_in(title: str) -> str:
    """Obsidian names a heading by its words, and leaves out most signs."""
    return " ".join(re.findall(r"[^\W_]+", title.casefold()))


def rare_spellings(page: Page) -> dict[str, tuple[str, str]]:
    sections = page.outline.sections
    spellings: dict[str, tuple[str, str]] = {}
    for slug in (pandoc_slug, kramdown_slug):
        for name, section in zip(ids.numbered((slug(one.title) for one in sections), "-"), sections, strict=True):
            spellings.setdefault(name, (section.anchor, section.anchor))
    return spellings


def anchor_by_words(page: Page, fragment: str) -> str | None:
    """`Waffen#Dolch` is the heading Dolch that follows the heading Waffen."""
    remaining, found = iter(page.derived(_words)), None
    for step in filter(None, map(words_in, fragment.split("#"))):
        if (found := next((anchor for words, anchor in remaining if words == step), None)) is None:
            break
    return found


def as_tool_spells(dialect: Dialect, titles: Sequence[str], index: int, by_name: bool) -> str | None:
    """The fragment for a link to one of these headings, which must work in the book's own tool too."""
    if by_name or (dialect.obsidian and not dialect.jekyll):
        words = " ".join(re.sub(r"[#|^\[\]:\\]|%%", " ", titles[index]).split())
        if words_in(words) in map(words_in, titles[:index]):  # only the first of a name can be reached by it
            return None
        return words if by_name else re.sub(r"[ ()%]", lambda found: quote(found[0]), words)
    slug = pandoc_slug if dialect.pandoc else ids.github_slug if dialect.jekyll or dialect.github else None
    return ids.numbered(map(slug, titles), "-")[index] if slug else None


def _words(page: Page) -> list[tuple[str, str]]:
    return [(words_in(one.title), one.anchor) for one in page.outline.sections]
