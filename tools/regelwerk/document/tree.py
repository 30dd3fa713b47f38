"""The one tree that Markdown, DokuWiki, the checks and the site all share.

Spans are offsets into the text that was read, and never count in comparisons. A block's span runs from its first
character to the end of its last line. Plain text, breaks and styles carry none.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, TypeVar, dataclass_transform

from regelwerk.document.source import NOWHERE, Piece, Source, Span

Style = Literal["strong", "emphasis", "underline", "strike", "sub", "sup", "monospace"]
Alignment = Literal["", "left", "center", "right"]
Addressing = Literal["url", "wiki"]
"""How a target is spelt: as a relative path or URL, or as DokuWiki has it between its brackets."""
_T = TypeVar("_T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def _node(kind: type[_T]) -> type[_T]:
    """Frozen for the type check only: guarding each field at run time costs a tenth of reading a page."""
    return dataclass(slots=True, unsafe_hash=True)(kind)


@_node
class Text:
    text: str
    literal: bool = False
    """Typed as `\\"` or as an entity, to keep it from the wiki's typography. It stands beside ordinary text."""


@_node
class Code:
    text: str


@_node
class Styled:
    style: Style
    children: tuple[Inline, ...]


@_node
class SoftBreak:
    """A line end in the source that readers see as a space."""


@_node
class LineBreak:
    pass


@_node
class Link:
    target: str
    """As typed, percent signs included."""
    children: tuple[Inline, ...]
    title: str = ""
    addressing: Addressing = "url"
    span: Span = field(default=NOWHERE, compare=False)
    target_span: Span = field(default=NOWHERE, compare=False)
    """Where the target stands; for a reference link, in its definition."""
    attributes: tuple[tuple[str, str], ...] = ()
    """From braces after it, as in `{ .md-button }`. Only the site uses them."""


@_node
class Image:
    target: str
    alt: str = ""
    title: str = ""
    addressing: Addressing = "url"
    width: int | None = None
    height: int | None = None
    align: Alignment = ""
    linking: str = ""
    """What a click does in DokuWiki: `nolink`, `direct`, `linkonly`, or empty for its default."""
    span: Span = field(default=NOWHERE, compare=False)
    target_span: Span = field(default=NOWHERE, compare=False)
    attributes: tuple[tuple[str, str], ...] = ()
    """What else stands in its braces: `wiki` holds further options for DokuWiki, all others are HTML attributes."""


@_node
class FootnoteReference:
    label: str
    span: Span = field(default=NOWHERE, compare=False)


@_node
class Claim:
    """`[2 IP]{= reaktionszeit(II)}`: readers see the children, or the value where there are none."""

    children: tuple[Inline, ...]
    formula: str
    span: Span = field(default=NOWHERE, compare=False)
    text_span: Span = field(default=NOWHERE, compare=False)
    formula_span: Span = field(default=NOWHERE, compare=False)


@_node
class Anchor:
    """A link target that is no heading: `{#id}` after a paragraph, or `<a id="…">`."""

    id: str
    span: Span = field(default=NOWHERE, compare=False)


@_node
class Raw:
    """Markup for one output only: `html` or `dokuwiki`."""

    format: str
    text: str
    span: Span = field(default=NOWHERE, compare=False)


Inline = Text | Code | Styled | SoftBreak | LineBreak | Link | Image | FootnoteReference | Claim | Anchor | Raw


@_node
class Heading:
    level: int
    children: tuple[Inline, ...]
    id: str = ""
    """The author's own `{#id}`. It is a second name: the anchor always comes from the text."""
    span: Span = field(default=NOWHERE, compare=False)
    text_span: Span = field(default=NOWHERE, compare=False)


@_node
class Paragraph:
    children: tuple[Inline, ...]
    span: Span = field(default=NOWHERE, compare=False)


@_node
class Item:
    children: tuple[Block, ...]
    span: Span = field(default=NOWHERE, compare=False)


@_node
class List:
    children: tuple[Item, ...]
    ordered: bool = False
    start: int = 1
    tight: bool = field(default=True, compare=False)
    span: Span = field(default=NOWHERE, compare=False)
    level: int = 0
    """How far the wiki indents it, where that is more than its nesting says."""


@_node
class Quote:
    children: tuple[Block, ...]
    span: Span = field(default=NOWHERE, compare=False)


@_node
class Admonition:
    kind: str
    """The words after `!!!`, lower case: `note`, `auslegung`."""
    title: tuple[Inline, ...] | None
    """None where the author gave none and the kind's own name is shown."""
    children: tuple[Block, ...]
    marker: str = "!!!"
    """`???` folds, `???+` folds and starts open."""
    span: Span = field(default=NOWHERE, compare=False)
    hidden: bool = False
    """An edition leaves it out. It has lost its kind, its title and all but the blocks that run."""


@_node
class Cell:
    children: tuple[Inline, ...]
    header: bool = False
    align: Alignment = ""
    colspan: int = 1
    rowspan: int = 1
    """As in HTML, the places that a spanning cell covers hold no cells of their own."""
    span: Span = field(default=NOWHERE, compare=False)


@_node
class Row:
    children: tuple[Cell, ...]
    span: Span = field(default=NOWHERE, compare=False)
    head: bool | None = None
    """Whether the wiki counts it to the table's head, where its cells suggest otherwise."""


@_node
class Table:
    """Rows may differ in length, and the first need not be a header."""

    children: tuple[Row, ...]
    span: Span = field(default=NOWHERE, compare=False)
    widths: str = ""
    """For the wiki's tablewidth plugin: what stands between the pipes of a first line such as `|< 100% 20% >|`."""
    hidden: bool = False
    """It belongs to a hidden block above it."""


@_node
class CodeBlock:
    text: str
    language: str = ""
    options: str = ""
    """What follows the language on the fence's first line."""
    span: Span = field(default=NOWHERE, compare=False)


@_node
class Executable:
    """A fence whose label is one of `blocks.KINDS`."""

    kind: str
    text: str
    span: Span = field(default=NOWHERE, compare=False)
    line_offsets: tuple[int, ...] = field(default=(), compare=False)
    """Where each line of the text starts; inside a list or quote they are not adjacent."""
    hidden: bool = False
    """It runs, and is shown nowhere."""

    def body(self, source: Source) -> Source:
        """The text between the fences, with positions that lead back into the page."""
        return _body(source, self.text, self.line_offsets, self.span.start)


@lru_cache(maxsize=512)
def _body(source: Source, text: str, line_offsets: tuple[int, ...], start: int) -> Source:
    """The same object each time, so that what is read from it can be kept."""
    pieces = [Piece(line + "\n", source, offset) for line, offset in zip(text.split("\n"), line_offsets, strict=False)]
    return Source.joined(source.path, pieces or [Piece("", source, start)])


@_node
class FootnoteDefinition:
    label: str
    children: tuple[Block, ...]
    span: Span = field(default=NOWHERE, compare=False)


@_node
class HorizontalRule:
    span: Span = field(default=NOWHERE, compare=False)


@_node
class RawBlock:
    format: str
    text: str
    span: Span = field(default=NOWHERE, compare=False)


Block = (
    Heading
    | Paragraph
    | List
    | Quote
    | Admonition
    | Table
    | CodeBlock
    | Executable
    | FootnoteDefinition
    | HorizontalRule
    | RawBlock
)


@_node
class Document:
    children: tuple[Block, ...]
    front_matter: Span | None = field(default=None, compare=False)
    """The YAML between the `---` lines, or MkDocs' bare `key: value` lines."""


Node = Document | Block | Item | Row | Cell | Inline


def is_hidden(node: Node) -> bool:
    return isinstance(node, Executable | Table | Admonition) and node.hidden
