"""Each tool's way to write a box, as an admonition."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace

from regelwerk.document import tree
from regelwerk.document.source import Span
from regelwerk.document.walk import joined

_CALLOUT = re.compile(r"\[!([\w-]+)(?:\|[^\]]*)?\]([+-]?)[ \t]*")
_NEXT_LINE = re.compile(r"\n[ \t>]*")
_MARKERS = {"": "!!!", "-": "???", "+": "???+"}
_KINDS = {
    **dict.fromkeys(("summary", "tldr"), "abstract"),
    **dict.fromkeys(("hint", "tipp"), "tip"),
    **dict.fromkeys(("check", "done"), "success"),
    **dict.fromkeys(("question", "help", "faq"), "info question"),
    **dict.fromkeys(("attention", "warnung", "achtung"), "warning"),
    **dict.fromkeys(("fail", "missing"), "failure"),
    **dict.fromkeys(("notice", "hinweis"), "note"),
    **{kind: kind for kind in ("note", "abstract", "info", "tip", "success", "warning", "failure", "danger", "bug")},
    **{kind: kind for kind in ("example", "beispiel", "quote")},
    "important": "tip important",
    "caution": "danger caution",
    "error": "danger",
    "cite": "quote",
}
_UNNAMED = re.compile(r"\w*box|sidebar|aside|kasten|highlight|callout|alert|admonition")


def box_of(classes: Iterable[str], title: str, blocks: Iterable[tree.Block], span: Span) -> tree.Admonition | None:
    """None unless one of the classes is that of a box. The others only lay out the page."""
    words = [word for name in classes for word in name.split("-")]
    kind = next((_KINDS[word] for word in words if word in _KINDS), "")
    if not kind and not any(map(_UNNAMED.fullmatch, words)):
        return None
    shown = (tree.Text(title),) if title else None if kind else ()
    return tree.Admonition(kind or "note", shown, tuple(blocks), span=span)


def callout(quote: tree.Quote, text: str) -> tree.Admonition | None:
    """`> [!warning] Gift`, with the title on the first line."""
    match quote.children:
        case (tree.Paragraph((tree.Text(words), *rest)) as first, *others) if head := _CALLOUT.match(words):
            if text.startswith("\\", first.span.start):
                return None
            nodes = joined([tree.Text(words[head.end() :]), *rest])
        case _:
            return None
    end = next((at for at, one in enumerate(nodes) if isinstance(one, tree.SoftBreak | tree.LineBreak)), len(nodes))
    if nodes[end + 1 :] and (line := _NEXT_LINE.search(text, *first.span)):
        others.insert(0, replace(first, children=nodes[end + 1 :], span=Span(line.end(), first.span.end)))
    kind = _KINDS.get(head[1].lower(), head[1].lower())
    return tree.Admonition(kind, nodes[:end] or None, tuple(others), _MARKERS[head[2]], quote.span)
