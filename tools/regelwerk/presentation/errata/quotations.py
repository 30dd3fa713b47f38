"""New text, quoted with the lists, tables and emphasis that it has on its page."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from regelwerk.document import nodes, tree
from regelwerk.presentation.errata.pieces import Piece


class Quoter:
    def __init__(self, every: Iterable[Piece]) -> None:
        """`every` are all pieces of the pages that are quoted from."""
        pieces = [*every]
        self._in_top, self._in_leaf = Counter(id(one.top) for one in pieces), Counter(id(one.leaf) for one in pieces)

    def quoted(self, pieces: Sequence[Piece]) -> Iterator[tree.Block]:
        """Lists, tables and code stand outside the quotation, since the wiki cannot set them inside one."""
        for is_text, run in groupby(_unquoted(self._blocks(pieces)), lambda one: isinstance(one, tree.Paragraph)):
            blocks = tuple(run)
            yield from [tree.Quote(blocks)] if is_text else blocks

    def _blocks(self, pieces: Sequence[Piece]) -> Iterator[tree.Block]:
        for same in ([*run] for __, run in groupby(pieces, lambda one: id(one.top))):
            if len(same) == self._in_top[id(same[0].top)]:
                yield same[0].top
            else:
                yield from (self._leaf([*run]) for __, run in groupby(same, lambda one: id(one.leaf)))

    def _leaf(self, pieces: Sequence[Piece]) -> tree.Block:
        first, texts = pieces[0], [one.text for one in pieces]
        if len(pieces) < self._in_leaf[id(first.leaf)] and first.kind == "code":
            return tree.CodeBlock("\n".join(texts))
        if len(pieces) < self._in_leaf[id(first.leaf)]:
            return tree.Paragraph(nodes.inlines(" ".join(texts)))
        if first.bullet and isinstance(first.leaf, tree.Paragraph):
            return tree.List((tree.Item((first.leaf,)),), first.bullet != "-", int(first.bullet[:-1] or 1))
        return first.leaf


def _unquoted(blocks: Iterable[tree.Block]) -> Iterator[tree.Block]:
    for block in blocks:
        yield from _unquoted(block.children) if isinstance(block, tree.Quote) else [block]
