"""A page without executable blocks and claims: what the wiki shows."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass

from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.document import tree
from regelwerk.document.source import Span
from regelwerk.document.walk import find, rewrite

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
    if not page.outline.executable:
        return tuple(blocks)
    from regelwerk.presentation.blocks import Presenter  # a book without examples never needs the evaluator

    presenter = Presenter(book, page)

    def plain(node: tree.Node) -> Iterable[tree.Node] | None:
        if is_left_out(node):
            return ()
        if isinstance(node, tree.Executable):
            return _illustrated(presenter.block(node), _picture(book, page, node.span), node.span)
        return presenter.claim(node) if isinstance(node, tree.Claim) else None

    return rewrite(tree.Document(tuple(blocks)), plain).children


def is_left_out(node: tree.Node) -> bool:
    return tree.is_hidden(node) or (isinstance(node, tree.Executable) and node.kind == "procedure")


def generated_media(book: Book, page: Page) -> dict[str, bytes]:
    """The pictures that `plain_blocks` refers to, by their names in the rules folder."""
    if not page.outline.executable:
        return {}
    shown = (node.span for node in find(page.document, tree.Executable) if not node.hidden)
    pictures = (_picture(book, page, span) for span in shown)
    return {picture.name: picture.content for picture in pictures if picture}


def is_generated(name: str) -> bool:
    """Whether a name in the rules folder is one that `generated_media` gives."""
    return bool(_GENERATED.fullmatch(name))


def _picture(book: Book, page: Page, span: Span) -> _Picture | None:
    from regelwerk.checks.results import results_of
    from regelwerk.figures.timeline import draw_timeline, has_timeline
    from regelwerk.play.record import Play

    scene = results_of(book, page).scenes.get(span)
    if scene is None or not isinstance(scene.result, Play) or not has_timeline(scene.result):
        return None
    drawing = draw_timeline(scene.result, scene.title, book.settings.language, _WIDTH)
    return _Picture(drawing.standalone(book.settings.language), drawing.title)


def _illustrated(blocks: tuple[tree.Block, ...], picture: _Picture | None, span: Span) -> tuple[tree.Block, ...]:
    """The picture goes between a scene's caption and its table."""
    if picture is None:
        return blocks
    image = tree.Image(f"/{picture.name}", picture.alt, linking="direct", span=span, target_span=span)
    return (*blocks[:-1], tree.Paragraph((image,), span=span), blocks[-1])
