"""A page without executable blocks and claims: what the wiki shows."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from regelwerk.blocks.kind import kind_of
from regelwerk.blocks.shown import Shown
from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.document import nodes, tree
from regelwerk.document.source import Span
from regelwerk.document.walk import find, rewrite
from regelwerk.presentation.blocks import Presenter
from regelwerk.presentation.embeds import embeds_a_secret

_FOLDER = "regelwerk-figures"
_GENERATED = re.compile(rf"/?{_FOLDER}/[0-9a-f]{{16}}\.svg")
_WIDTH = 420
"""A wiki shows one picture on all screens. This one stays readable when a phone scales it down."""


@dataclass(frozen=True, slots=True)
class _Picture:
    content: bytes
    alt: str

    @property
    def name(self) -> str:
        """Named after its content: the same wherever the scene stands, and never the name of an author's file."""
        return f"{_FOLDER}/{hashlib.sha256(self.content).hexdigest()[:16]}.svg"


def plain_blocks(book: Book, page: Page, blocks: Iterable[tree.Block]) -> tuple[tree.Block, ...]:
    """Each generated block has the span of the executable block that it stands for."""
    if not (page.outline.executable or page.source.without or book.whole):
        return tuple(blocks)
    presenter = Presenter(book, page)

    def plain(node: tree.Node) -> Iterable[tree.Node] | None:
        if is_left_out(node) or embeds_a_secret(book, page, node):
            return ()
        if isinstance(node, tree.Executable):
            return _blocks(presenter.shown(node), book.settings.language, node.span)
        return presenter.claim(node) if isinstance(node, tree.Claim) else None

    return rewrite(tree.Document(tuple(blocks)), plain).children


def is_left_out(node: tree.Node) -> bool:
    return tree.is_hidden(node) or (isinstance(node, tree.Executable) and not kind_of(node.kind).is_exported)


def generated_media(book: Book, page: Page, among: Iterable[tree.Block] | None = None) -> dict[str, bytes]:
    """The pictures that `plain_blocks` refers to, by their names in the rules folder."""
    if not page.outline.executable:
        return {}
    presenter = Presenter(book, page)
    document = page.document if among is None else tree.Document(tuple(among))
    blocks = (node for node in find(document, tree.Executable) if not is_left_out(node))
    pictures = (_picture(one, book.settings.language) for node in blocks for one in presenter.shown(node).with_parts())
    return {picture.name: picture.content for picture in pictures if picture}


def is_generated(name: str) -> bool:
    """Whether a name in the rules folder is one that `generated_media` gives."""
    return bool(_GENERATED.fullmatch(name))


def _picture(shown: Shown, language: str) -> _Picture | None:
    if not (shown.picture and shown.picture.is_exported and shown.picture.draw):
        return None
    drawing = shown.picture.draw(_WIDTH)
    return _Picture(drawing.standalone(language), drawing.title)


def _blocks(shown: Shown, language: str, span: Span) -> tuple[tree.Block, ...]:
    above = [*nodes.caption(shown.title)]
    if picture := _picture(shown, language):
        image = tree.Image(f"/{picture.name}", picture.alt, linking="direct", span=span, target_span=span)
        above.append(tree.Paragraph((image,)))
    parts = (block for part in shown.parts for block in _blocks(part, language, span))
    return tuple(replace(one, span=span) for one in (*above, *shown.blocks, *parts))
