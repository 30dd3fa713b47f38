"""The braces that say what plain Markdown cannot: after an image or link, in a cell, in a list's first item."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from regelwerk.document import tree
from regelwerk.document.source import Span

LEFT_CONTINUED, ABOVE_CONTINUED = "<<", "^^"
"""A cell that holds only this is part of its neighbour."""

RAW_LINE_END = "⏎"
"""Stands for a line end in raw markup between backticks."""

CELL_WORDS = ("header", "plain", "left", "center", "right", "row-headers", "head-row", "body-row")
_WIDTHS = re.compile(r'widths="(<[\w%. -]+>|[\w%. -]+)"')
_CELL_WORD = f"(?:{'|'.join(CELL_WORDS)}|{_WIDTHS.pattern})"
CELL_MARKS = re.compile(rf"(?<!\\)\{{({_CELL_WORD}(?: +{_CELL_WORD})*+)\}}\Z")

_ATTRIBUTE = re.compile(r"""\.([\w-]+)|([\w-]+)=(?:"([^"\n]*)"|'([^'\n]*)'|([^\s"'{}]+))""")
IMAGE_ATTRIBUTES = re.compile(rf"\{{:?((?: *(?:{_ATTRIBUTE.pattern})(?=[ }}]))++) *\}}")
_LINKINGS = {"none": "nolink", "direct": "direct", "only": "linkonly"}
_LEVEL = re.compile(r"\{level=([1-9][0-9]?)\}\Z")


def attributes_in(written: str) -> tuple[tuple[str, str], ...]:
    found = _ATTRIBUTE.finditer(written)
    return tuple((one[2] or "class", one[1] or one[3] or one[4] or one[5] or "") for one in found)


def with_attributes(image: tree.Image, written: str, end: int) -> tree.Image:
    fields: dict[str, Any] = {}
    others = []
    for key, value in attributes_in(written):
        if key in ("width", "height") and (pixels := re.fullmatch(r"([0-9]{1,9})(?:px)?", value)):
            fields[key] = int(pixels[1])
        elif key == "align" and value in ("left", "center", "right"):
            fields[key] = value
        elif key == "link" and value in _LINKINGS:
            fields["linking"] = _LINKINGS[value]
        else:
            others.append((key, value))
    return replace(image, **fields, attributes=tuple(others), span=Span(image.span.start, end))


def image_attributes(image: tree.Image) -> str:
    link = next((word for word, linking in _LINKINGS.items() if linking == image.linking), "")
    own = (("width", image.width), ("height", image.height), ("align", image.align), ("link", link))
    return braces(image.attributes, [f"{key}={value}" for key, value in own if value])


def braces(attributes: Iterable[tuple[str, str]], first: Iterable[str] = ()) -> str:
    words = [*first, *(f"{key}='{value}'" if '"' in value else f'{key}="{value}"' for key, value in attributes)]
    return "{" + " ".join(words) + "}" if words else ""


def widths_in(marks: str) -> str:
    """As the wiki has them, between `<` and `>`."""
    found = _WIDTHS.search(marks)
    return "" if not found else found[1] if found[1].startswith("<") else f"< {found[1]} >"


def widths_mark(widths: str) -> str:
    return f'widths="{widths[2:-2] if re.fullmatch("< .+ >", widths) else widths}"'


def with_level(items: tree.List, text: str) -> tree.List:
    """Take `{level=2}` off the end of the first paragraph."""
    item = items.children[0]
    if not item.children or not isinstance(first := item.children[0], tree.Paragraph) or not first.children:
        return items
    last = first.children[-1]
    if not isinstance(last, tree.Text) or not (level := _LEVEL.search(last.text[-12:])):
        return items
    if text[first.span.start : first.span.end].rstrip().endswith("\\" + level[0]):
        return items
    rest = last.text.removesuffix(level[0]).rstrip(" ")
    content = first.children[:-1] + ((tree.Text(rest),) if rest else ())
    blocks = ((replace(first, children=content),) if content else ()) + item.children[1:]
    return replace(items, children=(replace(item, children=blocks), *items.children[1:]), level=int(level[1]))
