"""What the proposals already say of a page that the group kept by hand, and that they were imported from."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from regelwerk.book.book import Book
from regelwerk.document import tree
from regelwerk.document.source import Source
from regelwerk.document.walk import find, plain_text
from regelwerk.dokuwiki.reader import read_wiki
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.parts import body_blocks
from regelwerk.wiki.handkept.fields import fields_of
from regelwerk.wiki.handkept.labels import numbered, part_named
from regelwerk.wiki.merge.translation import Part

_Pair = tuple[str, str]


def not_imported(book: Book, parts: Sequence[Part]) -> list[Part]:
    """Those with words that no proposal has in that order. All of them, if no heading names a proposal."""
    version, proposals = book.settings.wiki.version, catalog_of(book).by_id.values()
    blocks = [read_wiki(Source("", one.text + "\n"), version).document.children for one in parts]
    titles = {one.title for one in proposals}
    headings = (block for own in blocks for block in own if isinstance(block, tree.Heading))
    if titles.isdisjoint(numbered(plain_text([one]))[1] for one in headings):
        return [*parts]
    texts = [text.body for one in proposals for text in one.patches] + [
        text.body for one in proposals for text in one.unplaced
    ]
    known = _pairs(block for page in book.proposal_pages.values() for block in page.document.children)
    known |= _pairs(block for text in texts for block in body_blocks(text))
    return [one for one, own in zip(parts, blocks, strict=True) if not _pairs(_matter(own, version)) <= known]


def _matter(blocks: Sequence[tree.Block], version: int) -> Iterator[tree.Block]:
    """Without headings, labels and places, which an import turns into keys."""
    for field in fields_of(blocks):
        block, words = field.block, plain_text([field.block])
        if isinstance(block, tree.CodeBlock):
            yield from read_wiki(Source("", block.text + "\n"), version).document.children
        elif field.role == "notes":
            yield tree.Paragraph(field.value)
        elif not (field.role == "where" or isinstance(block, tree.Heading) or part_named(words)[0]):
            yield block


def _pairs(blocks: Iterable[tree.Block]) -> set[_Pair]:
    """Of neighbouring words."""
    kinds = (tree.Paragraph, tree.Cell, tree.Heading)
    texts = (plain_text([node]) for block in blocks for kind in kinds for node in find(block, kind))
    words = (re.findall(r"\w+", text) for text in texts)
    return {pair for own in words for pair in (*pairwise(own), *((word, "") for word in own))}
