"""The braces in which kramdown and pandoc give a block or a span its id and classes."""

from __future__ import annotations

import re
from dataclasses import replace

from regelwerk.document import tree
from regelwerk.document.source import Span
from regelwerk.markdown.dialects.masks import Mark, unseen

_PART = re.compile(r"""([\w-]++)=(?:"([^"]*)"|'([^']*)'|([^\s}]*))|([.#]?)([\w:-][\w:.-]*+)""")


def attribute_mark(span: Span, written: str) -> Mark:
    """An anchor if it names an id, and else unseen."""
    name = title = ""
    classes: list[str] = []
    for key, *values, sign, word in _PART.findall(written):
        if sign == "#" or key == "id":
            name = word or "".join(values)
        elif key in ("title", "name"):
            title = "".join(values)
        elif key in ("", "class"):
            classes += (word or "".join(values)).replace(".", " ").lower().split()
    mark = unseen(span, as_block=True)
    if name:
        anchor = tree.Anchor(name, span)
        mark = Mark(span, (anchor,), tree.Paragraph((anchor,), span))
    return replace(mark, classes=tuple(classes), title=title)
