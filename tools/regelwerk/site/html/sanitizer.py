"""An author's HTML, without anything that could run code or ask another host."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from html import escape, unescape

import nh3

from regelwerk.site.html.tags import TAG, VOID_TAGS, attributes_in, opening

MAX_OPEN_TAGS = 500
"""Sanitising takes quadratic time in the number of tags that are open at once."""

_TAGS = nh3.ALLOWED_TAGS - {"area", "map"} | {"big", "font", "input", "label", "path", "section", "svg", "tfoot"}
_ATTRIBUTES = {
    "*": {
        *("align", "aria-hidden", "aria-label", "class", "dir", "hidden", "id", "lang", "role", "style", "tabindex"),
        *("title", "data-label", "data-rw-slot", "data-tabs", "data-search-exclude"),
    },
    "a": {"href", "name", "target"},
    "col": {"span", "width"},
    "details": {"open"},
    "font": {"color"},
    "img": {"alt", "height", "src", "width"},
    "input": {"checked", "disabled", "name"},
    "label": {"for"},
    "li": {"value"},
    "ol": {"reversed", "start", "type"},
    "path": {"d"},
    "svg": {"viewBox"},
    "td": {"colspan", "rowspan", "width"},
    "th": {"colspan", "rowspan", "scope", "width"},
}
_STYLES = """
    background-color border border-collapse border-radius clear color float font-size font-style font-variant
    font-weight height margin margin-bottom margin-left margin-right margin-top max-width min-width padding
    text-align text-decoration vertical-align white-space width"""
_ANY_TAG = re.compile(r"<(/?)([a-z][a-z0-9-]*)")
_NEEDING_NO_END = VOID_TAGS | {"dd", "dt", "li", "p", "td", "th", "tr"}
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_REMOVED = re.compile(
    r"<(script|style|iframe|object|embed|video|audio|form|link|meta|base)\b|<[a-z][^<>]*?\s(on[a-z]+)\s*=", re.I
)


def sanitized(html: str) -> list[str]:
    """The top-level headings and what stands between them, with every tag closed. `linking` judges targets."""
    return [part for part in _top_level(_cleaner().clean(html)) if part.strip()]


def is_too_deep(html: str) -> bool:
    opened: Counter[str] = Counter()
    depth = 0
    for closes, name in _ANY_TAG.findall(html.lower()):
        if name not in _NEEDING_NO_END and (opened[name] or not closes):
            opened[name] += -1 if closes else 1
            depth += -1 if closes else 1
            if depth > MAX_OPEN_TAGS:
                return True
    return False


def removed_from(html: str) -> str | None:
    """The first element or attribute that an author would miss."""
    found = _REMOVED.search(html)
    return None if found is None else f"<{found[1].lower()}>" if found[1] else found[2].lower()


def is_free_id(name: str) -> bool:
    """The theme finds its settings and switches under ids such as `__config`."""
    return not name.startswith("__")


@cache
def _cleaner() -> nh3.Cleaner:
    return nh3.Cleaner(
        tags=_TAGS,
        attributes=_ATTRIBUTES,
        attribute_filter=_filtered,
        tag_attribute_values={"input": {"type": {"checkbox", "radio"}}},
        filter_style_properties=set(_STYLES.split()),
        url_schemes=nh3.ALLOWED_URL_SCHEMES | {"data"},
        link_rel=None,
    )


def _filtered(_element: str, attribute: str, value: str) -> str | None:
    if attribute == "class":  # the theme would fetch the Mermaid library for it
        return " ".join(name for name in value.split() if name != "mermaid")
    return None if attribute in ("id", "name") and not is_free_id(value) else value


def _top_level(html: str) -> Iterator[str]:
    """Writes each tag anew, so that no `<` or `"` is left in a text or value. Only headings start and end a part."""
    part: list[str] = []
    depth = done = 0
    for found in TAG.finditer(html):
        closes, name, attributes = found.groups()
        part.append(escape(unescape(html[done : found.start()])))
        done = found.end()
        if not depth and name in _HEADINGS:
            yield "".join(part)
            part.clear()
        part.append(found[0] if closes else opening(name, attributes_in(attributes)))
        depth += -1 if closes else name not in VOID_TAGS
        if not depth and name in _HEADINGS:
            yield "".join(part)
            part.clear()
    yield "".join(part) + escape(unescape(html[done:]))
