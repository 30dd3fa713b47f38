"""The part of another page that `![[Waffen#Dolch]]` shows."""

from __future__ import annotations

from regelwerk.book.book import Book
from regelwerk.book.links import ToPage, resolve
from regelwerk.book.page import Page
from regelwerk.checks.publication import is_kept_back
from regelwerk.document import tree
from regelwerk.document.dialect import EMBEDDED
from regelwerk.document.walk import find
from regelwerk.proposals.places import section_blocks


def embedded(book: Book, here: Page, link: tree.Link) -> tuple[Page, tuple[tree.Block, ...]] | None:
    """None where it stays a link."""
    to = resolve(book, here, link.target)
    if not isinstance(to, ToPage) or to.is_proposal or is_kept_back(book, to):
        return None
    blocks = to.page.document.children
    if not to.anchor:
        return to.page, blocks
    start = next((one.start for one in to.page.outline.sections if one.anchor == to.anchor), None)
    for at, block in enumerate(blocks):
        if isinstance(block, tree.Heading) and block.span.start == start:
            return to.page, section_blocks(blocks, block)
        if (anchor := tree.Anchor(to.anchor)) in find(block, tree.Anchor):
            return to.page, (blocks[at - 1] if at and block == tree.Paragraph((anchor,)) else _holder(block, anchor),)
    return None


def embeds_a_secret(book: Book, here: Page, node: tree.Node) -> bool:
    """Such a line goes with the part that an edition leaves out, since all that would remain is that part's name."""
    match node:
        case tree.Paragraph((tree.Link() as link,)) if book.whole and link.attributes == EMBEDDED:
            return is_kept_back(book, resolve(book, here, link.target))
    return False


def _holder(block: tree.Block, anchor: tree.Anchor) -> tree.Block:
    """Of a list, only the item."""
    items = [item for item in find(block, tree.Item) if anchor in find(item, tree.Anchor)]
    return tree.List((items[-1],)) if items else block
