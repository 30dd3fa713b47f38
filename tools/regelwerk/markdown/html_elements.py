"""HTML, and the Markdown nodes between its tags, as a tree of elements. It forgives what browsers forgive."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from html import unescape
from html.parser import HTMLParser

from regelwerk.document import tree
from regelwerk.document.source import NOWHERE, Span

MAX_DEPTH = 40
"""Elements nested deeper count as standing side by side. Their text is kept."""

HEADINGS = frozenset(f"h{level}" for level in range(1, 7))
ROW_GROUPS = frozenset(("thead", "tbody", "tfoot"))
CELLS = frozenset(("td", "th"))
WRAPPERS = frozenset(
    re.split(" ", "address article aside body center div figcaption figure footer header html main nav section")
)
BLOCKS = HEADINGS | ROW_GROUPS | CELLS | WRAPPERS
BLOCKS |= frozenset(re.split(" ", "blockquote caption dd details dl dt hr li ol p pre summary table tr ul"))
_EMPTY = frozenset(re.split(" ", "area base br col embed hr img input link meta param source track wbr"))
_OTHERS = frozenset(
    re.split(
        " ",
        "a abbr acronym audio b bdi bdo big button canvas cite code colgroup data del dfn em fieldset font form head i "
        "iframe ins kbd label legend map mark math meter nobr noscript object optgroup option output picture progress "
        "q rp rt ruby s samp script select small span strike strong style sub sup svg template textarea time title tt "
        "u var video",
    )
)
_KNOWN = BLOCKS | _EMPTY | _OTHERS
_END_OPTIONAL = ROW_GROUPS | CELLS | {"p", "li", "dd", "dt", "tr", "colgroup"}
_ENDS: dict[str, tuple[frozenset[str], frozenset[str]]] = {
    **dict.fromkeys(CELLS, (CELLS, frozenset(("tr", "table")))),
    **dict.fromkeys(ROW_GROUPS, (ROW_GROUPS | CELLS | {"tr", "caption", "colgroup"}, frozenset(("table",)))),
    **dict.fromkeys(("dd", "dt"), (frozenset(("dd", "dt")), CELLS | {"dl"})),
    "tr": (CELLS | {"tr", "caption", "colgroup"}, frozenset(("table",))),
    "li": (frozenset(("li",)), CELLS | {"ul", "ol"}),
    "a": (frozenset(("a",)), BLOCKS),
}
"""For a start tag: the open elements that it ends, and those that shield what lies outside them."""
_ATTRIBUTE = re.compile(r"""([^\s=/<>"']+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]*)))?""")


@dataclass(slots=True)
class Element:
    tag: str
    attributes: dict[str, str]
    span: Span
    inner: Span
    target_span: Span
    """Where the value of `href` or `src` stands."""
    children: list[Content] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Unknown:
    """Something in angle brackets that is no HTML, such as `<Name>`."""

    text: str
    span: Span


@dataclass(frozen=True, slots=True)
class Characters:
    text: str
    span: Span
    """Without the blanks around them; nowhere if there is nothing else."""


Content = Element | Unknown | Characters | tree.Inline | tree.Block


class Elements:
    """Takes HTML and finished nodes in reading order."""

    def __init__(self) -> None:
        self.root = Element("", {}, Span(0, 0), Span(0, 0), Span(0, 0))
        self.open = [self.root]
        self.exact = True
        """False once something was guessed or left out: a missing or stray tag, a comment."""

    def add(self, content: Content) -> None:
        self.open[-1].children.append(content)

    def add_html(self, text: str, place: Callable[[int], int]) -> None:
        """`place` gives the offset in the source for one in the text."""
        parser = _Parser(self, text, place)
        parser.feed(text)
        # `close` would search the rest again for each unfinished tag in it, in quadratic time.
        if rest := parser.rawdata:
            self.exact &= "<" not in rest
            self.add(Characters(unescape(rest), parser.span_of_text(len(text) - len(rest), len(text))))

    def is_open(self, *tags: str) -> bool:
        return any(element.tag in tags for element in self.open)

    def finish(self, end: int) -> list[Content]:
        self._close(1, Span(end, end), by_tag=False)
        return self.root.children

    def start(self, element: Element) -> None:
        here = Span(element.span.start, element.span.start)
        if element.tag in BLOCKS and (depth := self._find({"p"} | HEADINGS, BLOCKS)):
            self._close(depth, here, by_tag=False)
        while element.tag in _ENDS and (depth := self._find(*_ENDS[element.tag])):
            self._close(depth, here, by_tag=False)
        self.add(element)
        if len(self.open) > MAX_DEPTH:
            self.exact = False
        elif element.tag not in _EMPTY:
            self.open.append(element)

    def end(self, tag: str, span: Span) -> None:
        shields = {"table"} if tag in ROW_GROUPS | CELLS | {"tr", "table"} else CELLS | {"table"}
        if depth := self._find(HEADINGS if tag in HEADINGS else CELLS if tag in CELLS else {tag}, shields):
            self._close(depth, span, by_tag=True)
        elif tag == "br":
            self.add(Element(tag, {}, span, span, span))
        elif tag not in _EMPTY:
            self.exact = False

    def _find(self, tags: frozenset[str] | set[str], shields: frozenset[str] | set[str]) -> int:
        for depth in range(len(self.open) - 1, 0, -1):
            if self.open[depth].tag in tags:
                return depth
            if self.open[depth].tag in shields:
                break
        return 0

    def _close(self, depth: int, at: Span, by_tag: bool) -> None:
        while len(self.open) > depth:
            element = self.open.pop()
            is_named = by_tag and len(self.open) == depth
            self.exact &= is_named or element.tag in _END_OPTIONAL
            element.inner = Span(element.inner.start, max(at.start, element.inner.start))
            element.span = Span(element.span.start, at.end if is_named else element.inner.end)


class _Parser(HTMLParser):
    def __init__(self, elements: Elements, text: str, place: Callable[[int], int]) -> None:
        super().__init__()
        self.elements, self.text, self.place = elements, text, place
        self.line_starts = [0, *(found.end() for found in re.finditer("\n", text))]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        typed, start = self.get_starttag_text() or "", self._offset()
        span = self._span(start, start + len(typed))
        if not self._is_html(tag):
            self.elements.add(Unknown(typed, span))
            return
        target = span
        for found in _ATTRIBUTE.finditer(typed, len(tag) + 1) if tag in ("a", "img") else ():
            if found[1].lower() in ("href", "src") and (group := found.lastindex or 0) > 1:
                target = self._span(start + found.start(group), start + found.end(group))
                break
        attributes = {name: value or "" for name, value in reversed(attrs)}
        self.elements.start(Element(tag, attributes, span, Span(span.end, span.end), target))

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_starttag(tag, attrs)
        if tag not in _EMPTY and self._is_html(tag):
            end = self._offset() + len(self.get_starttag_text() or "")
            self.elements.end(tag, self._span(end, end))

    def handle_endtag(self, tag: str) -> None:
        start = self._offset()
        end = self.text.find(">", start) + 1
        if self._is_html(tag):
            self.elements.end(tag, self._span(start, end))
        else:
            self.elements.add(Unknown(self.text[start:end], self._span(start, end)))

    def handle_data(self, data: str) -> None:
        start = self._offset()
        end = self.text.find("<", start + 1)
        self.elements.add(Characters(data, self.span_of_text(start, len(self.text) if end < 0 else end)))

    def span_of_text(self, start: int, end: int) -> Span:
        typed = self.text[start:end]
        return self._span(end - len(typed.lstrip()), start + len(typed.rstrip())) if typed.strip() else NOWHERE

    def handle_comment(self, data: str) -> None:
        self.elements.exact = False

    def handle_decl(self, decl: str) -> None:
        self.elements.exact = False

    def handle_pi(self, data: str) -> None:
        self.elements.exact = False

    def parse_marked_section(self, i: int, report: int = 1) -> int:
        """The library's own raises an AssertionError for `<![x`."""
        self.elements.exact = False
        end = self.rawdata.find(">", i)
        return end + 1 if end >= 0 else -1

    def _is_html(self, tag: str) -> bool:
        return tag in _KNOWN or self.elements.is_open("svg", "math")

    def _offset(self) -> int:
        line, column = self.getpos()
        return self.line_starts[line - 1] + column

    def _span(self, start: int, end: int) -> Span:
        return Span(self.place(start), self.place(end))


def elements_in(contents: list[Content]) -> Iterator[Element]:
    for content in contents:
        if isinstance(content, Element):
            yield content
            yield from elements_in(content.children)
