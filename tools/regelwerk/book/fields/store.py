"""A page's fields, found once and kept with its outline."""

from __future__ import annotations

import json

from regelwerk.book.fields.model import Field
from regelwerk.book.page import Page
from regelwerk.document.source import holds


def fields_of(page: Page) -> list[Field]:
    """Those that count first, since a label may stand more than once."""
    return page.derived(_unpacked)


def may_ask_for_fields(page: Page) -> bool:
    """By a `pages:` table, or by a table with links. If no page may, fields are not looked for in advance."""
    text = page.source.text
    rows = "\n".join([line for line in text.split("\n") if "|" in line]) if "|" in text else ""
    has_fence = holds(text, "```") or holds(text, "~~~")
    return "](" in rows or "[[" in rows or (holds(text, "<td") and "href" in text) or (has_fence and "pages:" in text)


def packed_fields(page: Page) -> str:
    """As the cache keeps them with the outline. Most commands never unpack most pages."""
    from regelwerk.book.fields.finder import find_fields

    found = find_fields(page.document, page.source)
    rows = [one if one.claim or one.entries is not None else one[:4] for one in found]
    return json.dumps(rows, separators=(",", ":"), ensure_ascii=False)


def _unpacked(page: Page) -> list[Field]:
    return [Field(*one) for one in json.loads(page.derived(packed_fields))]
