"""A page's finished HTML as a tree, in which each word knows the block that it came from."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from html import escape, unescape
from itertools import groupby

from regelwerk.document.source import Location, Span
from regelwerk.proposals.authorship import WORD
from regelwerk.site.html.tags import VOID_TAGS, attributes_in, opening

Cell = tuple[str, int]
"""The first word of its row, and its place in that row, from 1."""
NO_CELL: Cell = ("", 0)
HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))
SIGN = "rw-origin"
"""`<rw-origin n="3">` says whose words follow. It is no part of the tree."""

_BLOCKS = HEADINGS | {
    *("article", "aside", "blockquote", "caption", "center", "colgroup", "dd", "details", "div", "dl", "dt"),
    *("figcaption", "figure", "footer", "header", "hr", "li", "nav", "ol", "p", "pre", "section", "summary"),
    *("table", "tbody", "td", "tfoot", "th", "thead", "tr", "ul", "!--"),
}
_DEEPEST = 80
"""Tags below this depth stay in the text, so that no recursion runs out."""
_STYLES = frozenset(("a", "b", "code", "em", "i", "s", "strong", "sub", "sup", "u"))
_ATOMS = frozenset(("audio", "br", "img", "video"))
_UNCOMPARED = frozenset(("rw-figure", "rw-verdict", "rw-back"))
_MARKUP = re.compile(r"<(!--).*?-->|<(svg)\b.*?</svg>|<(/?)([a-zA-Z][\w-]*)([^>]*)>", re.DOTALL)
_WORD_OR_SPACE = re.compile(rf"\s+|{WORD.pattern}")


@dataclass(eq=False)
class Origin:
    """A block or a claim, on the standing page or on that of the preview."""

    is_new: bool
    span: Span
    computed_at: Location | None = None
    """Where it was typed, if the rules decide what it shows."""
    texts: list[Text] = field(default_factory=list)

    @cached_property
    def words(self) -> list[Token]:
        return [token for text in self.texts for token in text.tokens if token.word]


@dataclass(frozen=True, eq=False, slots=True)
class Token:
    html: str
    word: str = ""
    """Empty for spaces and tags."""
    origin: Origin | None = None
    """None for tags."""
    cell: Cell = NO_CELL


@dataclass(eq=False)
class Text:
    html: str
    origin: Origin
    cell: Cell

    @property
    def key(self) -> str:
        return self.html

    @cached_property
    def tokens(self) -> list[Token]:
        found = _WORD_OR_SPACE.findall(unescape(self.html))
        return [Token(escape(one), one.strip(), self.origin, self.cell) for one in found]


@dataclass(eq=False)
class Element:
    name: str
    """Empty for a run of text between blocks."""
    start: str
    origin: Origin
    children: list[Element | Text] = field(default_factory=list)
    end: str = ""

    @cached_property
    def attributes(self) -> dict[str, str]:
        return attributes_in(self.start.partition(">")[0])

    @cached_property
    def css(self) -> str:
        """Its first class."""
        return self.attributes.get("class", "").partition(" ")[0] if " class=" in self.start else ""

    @property
    def html(self) -> str:
        return self.start + "".join([child.html for child in self.children]) + self.end

    @property
    def is_atom(self) -> bool:
        """It counts as one word. A footnote is the same under any number."""
        return self.name in _ATOMS or self.css == "footnote-ref"

    @cached_property
    def as_word(self) -> Token:
        return Token(self.html, self.key, self.origin)

    @cached_property
    def style(self) -> str:
        """What it does to the words in it, as far as that is a change of the text."""
        return f"<{self.name} {self.attributes.get('href', '')}>" if self.name in _STYLES else ""

    @cached_property
    def key(self) -> str:
        """Equal for what reads alike, and empty for what is not compared."""
        if self.css in _UNCOMPARED or self.name in ("!--", "svg"):
            return ""
        if self.is_atom:
            return f"<{self.name} {self.attributes.get('src', '')}>"
        content = "".join([child.key for child in self.children])
        if self.name and self.name not in _BLOCKS:
            return f"{self.style}{content}</>" if self.style and content else content
        content = " ".join(content.split())
        return f"<{self.name}>{content}</>" if content or self.name in ("hr", "td", "th") else ""

    @property
    def has_blocks(self) -> bool:
        return any(map(_is_block, self.children))

    @cached_property
    def blocks(self) -> list[Element]:
        """Its children, with each run of text as one."""
        found: list[Element] = []
        for is_block, run in groupby(self.children, _is_block):
            nodes = list(run)
            found += [one for one in nodes if isinstance(one, Element)] if is_block else [self._run(nodes)]
        return found

    def _run(self, nodes: list[Element | Text]) -> Element:
        return Element("", "", self.origin, nodes)

    def styled_tokens(self, style: str = "") -> Iterator[tuple[Token, str]]:
        """All between its tags."""
        for child in self.children:
            if isinstance(child, Text):
                yield from ((token, style) for token in child.tokens)
            elif not child.key:
                yield Token(child.html), style
            elif child.is_atom:
                yield child.as_word, style
            else:
                yield Token(child.start), style
                yield from child.styled_tokens(style + child.style)
                yield Token(child.end), style

    @cached_property
    def words(self) -> list[Token]:
        return [token for token, _style in self.styled_tokens() if token.word]

    @cached_property
    def vocabulary(self) -> Counter[str]:
        return Counter(token.word for token in self.words if token.word[0].isalnum())

    def below(self, *names: str) -> Iterator[Element]:
        """The outermost elements of these names."""
        for child in self.children:
            if isinstance(child, Element):
                yield from (child,) if child.name in names else child.below(*names)

    def start_with(self, css: str = "", **attributes: object) -> str:
        classes = " ".join(filter(None, (self.attributes.get("class"), css)))
        return opening(self.name, {**self.attributes, "class": classes or None, **attributes})


def parse(html: str, origins: Sequence[Origin]) -> Element:
    """The first origin is the whole page. Every tag is closed, as the writer and the sanitiser see to that."""
    origin, done, (label, column) = origins[0], 0, NO_CELL
    path, surplus = [Element("", "", origin)], 0

    def add_text(text: str) -> None:
        nonlocal label
        if column and not label:
            label = "".join(WORD.findall(unescape(text))[:1])
        if text:
            path[-1].children.append(node := Text(text, origin, (label, column)))
            if text.strip() and all(one.css not in _UNCOMPARED for one in path[-2:]):
                origin.texts.append(node)

    for found in _MARKUP.finditer(html):
        add_text(html[done : found.start()])
        done, (comment, picture, closes, name, attributes) = found.end(), found.groups()
        opens = bool(name) and name not in VOID_TAGS and not attributes.endswith("/")
        if name == "tr":
            label, column = NO_CELL
        column += name in ("td", "th") and not closes
        if name == SIGN:
            origin = origins[int(attributes_in(attributes)["n"])]
        elif surplus or (len(path) > _DEEPEST and not closes):
            path[-1].children.append(Element("", found[0], origin))
            surplus += -1 if closes else opens
        elif closes and len(path) > 1:
            path.pop().end = found[0]
        else:
            path[-1].children.append(element := Element(comment or picture or name, found[0], origin))
            if opens:
                path.append(element)
    add_text(html[done:])
    return path[0]


def _is_block(node: Element | Text) -> bool:
    return isinstance(node, Element) and node.name in _BLOCKS
