"""Writing HTML. All of the site's HTML has one form, `<name key="value">`, so that patterns can find its tags."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from html import escape, unescape

TAG = re.compile(r'<(/?)([a-zA-Z][\w-]*)((?: [\w:-]+="[^"]*")*)>')
VOID_TAGS = frozenset(("br", "col", "hr", "img", "input", "wbr"))
UNSEARCHED = {"data_search_exclude": "true"}
"""For an element that holds no other of its name: Material's search resumes at the first such end tag."""
_ATTRIBUTE = re.compile(r' ([\w:-]+)="([^"]*)"')
TAG_LISTING = re.compile(r"<!-- material/tags (?:\{[\w ,:\[\]/]*\} )?-->")
"""Where Material's tags plugin puts its list. It must stand alone, as it was typed."""


def tag(name: str, content: str | Iterable[str] = "", /, css: str = "", **attributes: object) -> str:
    """The content is HTML; attributes are text. Those that are None or False are left out."""
    named = {"class": css or None, **{key.replace("_", "-"): value for key, value in attributes.items()}}
    if name in VOID_TAGS:
        return opening(name, named)
    return f"{opening(name, named)}{content if isinstance(content, str) else ' '.join(filter(None, content))}</{name}>"


def opening(name: str, attributes: Mapping[str, object]) -> str:
    listed = "".join(
        f' {key}="{"" if value is True else escape(str(value))}"'
        for key, value in attributes.items()
        if value is not None and value is not False
    )
    return f"<{name}{listed}>"


def attributes_in(written: str) -> dict[str, str]:
    return {key: unescape(value) for key, value in _ATTRIBUTE.findall(written)}


def text_of(html: str) -> str:
    return unescape(TAG.sub("", html))


def link(href: str | None, text: str, css: str = "") -> str:
    return tag("span" if href is None else "a", escape(text), css, href=href)


def heading(level: int, anchor: str, text: str) -> str:
    return tag(f"h{level}", escape(text), id=anchor)
