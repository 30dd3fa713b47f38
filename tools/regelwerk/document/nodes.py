"""Short ways to make the nodes of generated text."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from regelwerk.document import tree

Content = str | tuple[tree.Inline, ...]


def inlines(content: Content) -> tuple[tree.Inline, ...]:
    return content if isinstance(content, tuple) else (tree.Text(content),) if content else ()


def strong(content: Content) -> tree.Styled:
    return tree.Styled("strong", inlines(content))


def caption(title: str) -> tuple[tree.Block, ...]:
    return (tree.Paragraph((strong(title),)),) if title else ()


def row(cells: Iterable[Content], *, headers: int = 0) -> tree.Row:
    """The first `headers` cells are header cells."""
    return tree.Row(tuple(tree.Cell(inlines(cell), header=index < headers) for index, cell in enumerate(cells)))


def table(head: Sequence[Content], body: Iterable[Iterable[Content]], *, row_headers: bool = False) -> tree.Table:
    return tree.Table((row(head, headers=len(head)), *(row(cells, headers=row_headers) for cells in body)))


def bullets(items: Iterable[Content]) -> tree.List:
    return tree.List(tuple(tree.Item((tree.Paragraph(inlines(item)),)) for item in items))
