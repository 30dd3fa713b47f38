"""Writing SVG in which authors' text stays text.

A drawing carries its colours as attributes, so it needs no style sheet in the wiki. Text inherits `fill`, shapes use
`currentColor`, and figures.css overrides both by class. There are no ids, so any number of drawings fit in one page.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass

FONT_SIZE = 13
SMALL_FONT_SIZE = 12
LINE_HEIGHT = 16
INK, MUTED, PAPER = "#1f2328", "#59636e", "#ffffff"
HUES = ("#1b62b5", "#c2410c", "#14804a", "#8a3ffc", "#b4236c", "#0b7a85", "#8a6a00", "#59636e")

_NOT_IN_XML = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
_MARKUP = re.compile(r"""[&<>"'{}]""")  # braces too: the site's pages may pass through a template engine

Content = str | Iterable["Content"]


class Markup(str):
    """Finished SVG. Any other string is text, and is escaped."""

    def __add__(self, other: str) -> Markup:
        return joined([self, other])


@dataclass(frozen=True, slots=True)
class Drawing:
    width: float
    height: float
    title: str
    description: str
    shapes: Markup
    has_links: bool = False

    def inline(self, **attributes: str | None) -> Markup:
        return element(
            "svg",
            element("title", self.title),
            element("desc", self.description),
            self.shapes,
            **attributes,
            role="group" if self.has_links else "img",
            viewBox=f"0 0 {_number(self.width)} {_number(self.height)}",
            width=self.width,
            height=self.height,
            font_family="Helvetica, Arial, sans-serif",
            font_size=FONT_SIZE,
            fill=INK,
            color=MUTED,
        )

    def standalone(self, language: str) -> bytes:
        """On its own sheet of paper, since nothing tells what a wiki's template puts behind it."""
        sheet = element("rect", width=self.width, height=self.height, rx=4, fill=PAPER)
        whole = Drawing(self.width, self.height, self.title, self.description, sheet + self.shapes)
        return f"{whole.inline(xmlns='http://www.w3.org/2000/svg', lang=language)}\n".encode()


def element(name: str, /, *content: Content, **attributes: str | float | None) -> Markup:
    """`class_` gives `class` and `font_size` gives `font-size`. Attributes that are None are left out."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{_escaped(value) if isinstance(value, str) else _number(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return Markup(f"<{name}{written}>{joined(content)}</{name}>")


def joined(content: Content) -> Markup:
    if isinstance(content, str):
        return content if isinstance(content, Markup) else Markup(_escaped(content))
    return Markup("".join(map(joined, content)))


def link(address: str, *content: Content, **attributes: str) -> Markup:
    """Not a plain `href`: Material's instant navigation assigns to each of those, which SVG refuses."""
    target = {"xmlns:xlink": "http://www.w3.org/1999/xlink", "xlink:href": address}
    return element("a", content, role="link", **target, **attributes)


def coloured(hue: int, *content: Content, **attributes: str | float | None) -> Markup:
    return element("g", content, class_=f"rw-hue-{hue % len(HUES)}", color=HUES[hue % len(HUES)], **attributes)


def path(*commands: str | float) -> str:
    return " ".join(one if isinstance(one, str) else _number(one) for one in commands)


def stroke(*commands: str | float, **attributes: str | float | None) -> Markup:
    return element("path", d=path(*commands), fill="none", stroke="currentColor", **attributes)


def solid(*commands: str | float, **attributes: str | float | None) -> Markup:
    return element("path", d=path(*commands, "Z"), fill="currentColor", **attributes)


def text(x: float, baseline: float, *content: Content, **attributes: str | float | None) -> Markup:
    return element("text", content, x=x, y=baseline, **attributes)


def note(x: float, baseline: float, words: str, anchor: str | None = None) -> Markup:
    """Small and quiet text."""
    return text(x, baseline, words, class_="rw-note", fill=MUTED, font_size=SMALL_FONT_SIZE, text_anchor=anchor)


def text_lines(x: float, top: float, lines: Iterable[str], **attributes: str | float | None) -> Markup:
    return joined(text(x, baseline(top, index), line, **attributes) for index, line in enumerate(lines))


def note_lines(x: float, top: float, lines: Iterable[str], anchor: str | None = None) -> Markup:
    return joined(note(x, baseline(top, index), line, anchor) for index, line in enumerate(lines))


def baseline(top: float, line: int = 0) -> float:
    return top + line * LINE_HEIGHT + 12


def _escaped(words: str) -> str:
    return _MARKUP.sub(lambda found: f"&#{ord(found[0])};", _NOT_IN_XML.sub(" ", words))


def _number(value: float) -> str:
    return f"{round(value, 2) + 0:.2f}".rstrip("0").rstrip(".")
