"""A patch as before and after, with the changed words marked."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count, groupby, pairwise
from typing import Any

from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.document import nodes, tree
from regelwerk.document.differences import differences, is_rewritten
from regelwerk.document.source import Source
from regelwerk.document.walk import N, children_of, is_ordinary_text, joined, plain_text
from regelwerk.dokuwiki.lexer import tokens_of
from regelwerk.messages import _
from regelwerk.presentation.patch_places import place_in_words
from regelwerk.presentation.proposals import book_before, changed_blocks, rule_text, step_of
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.model import Patch
from regelwerk.proposals.overlay import own_overlay
from regelwerk.wiki.review.pieces import Excerpt, Piece, fixed, heading, words

_SIDE_LEVEL = 3
"""The lowest at which a stock wiki offers to edit a section alone."""
_WORD = re.compile(r"\w+|[^\w\s]")


def place_of(book: Book, patch: Patch, lead: str = "") -> Piece:
    whole = catalog_of(book).by_id[patch.proposal]
    place = (nodes.strong(words(book, _("Where."))), *words(book, " " + lead), *place_in_words(book, patch))
    return Piece(Excerpt(book, whole.page, ()).written((tree.Paragraph(place),)))


def sides_of(book: Book, patch: Patch) -> list[tuple[Excerpt, Excerpt]]:
    """Each stretch of the page that readers would see changed, without the patch and with it."""
    return book.derived(_sides, patch)


def plain_text_of(book: Book, patch: Patch) -> Excerpt:
    """The patch's text alone."""
    overlay, page = rule_text(book, patch)
    page = _with_rows_as_table(page)
    return Excerpt(overlay, page, page.document.children, patch=patch)


def change_pieces(book: Book, patch: Patch) -> Iterator[Piece]:
    if (step := step_of(book, patch)) is None or step.stood:
        text = replace(plain_text_of(book, patch), top=_SIDE_LEVEL + 1)
        if text.markup:
            yield heading(book, _SIDE_LEVEL, _("Rule text"))
            yield Piece(text.markup, "text", (text,))
        return
    for before, after in sides_of(book, patch):
        old, new = _marked(before, after)
        if old and (old != before.markup or new == after.markup):  # else the underlines tell all
            yield heading(book, _SIDE_LEVEL, _("Before") if new else _("Removed"))
            yield Piece(old, "fixed", (before,))
        if new:
            yield heading(book, _SIDE_LEVEL, _("After") if old else _("New"))
            yield Piece(new, "text" if new == after.markup else "underlined text", (after,))
    if not sides_of(book, patch):
        yield fixed(tree.Paragraph(words(book, _("This changes a block that readers do not see."))))


def without_underlines(markup: str) -> str:
    tokens, cuts = tokens_of(markup), []
    for token in tokens:
        tokens += token.children
        if token.kind == "underline" and markup.endswith("__", token.start + 2, token.end):
            cuts += [token.start, token.end - 2]
    edges = [-2, *sorted(cuts), len(markup)]
    return "".join(markup[start + 2 : end] for start, end in pairwise(edges))


def _sides(book: Book, patch: Patch) -> list[tuple[Excerpt, Excerpt]]:
    if (step := step_of(book, patch)) is None or step.stood:
        return []
    overlay, level = own_overlay(book, catalog_of(book).by_id[patch.proposal]).book, _SIDE_LEVEL + 1
    sides = (
        (Excerpt(book_before(book, patch), step.before, old, level), Excerpt(overlay, step.after, new, level, patch))
        for removed, added in changed_blocks(step.before, step.after)
        for old, new in [(step.before.document.children[removed], step.after.document.children[added])]
    )
    return [(before, after) for before, after in sides if before.markup != after.markup]


def _marked(before: Excerpt, after: Excerpt) -> tuple[str, str]:
    """Old words are struck out and new ones underlined, unless the text has underlines of its own."""
    old, new = ([*_words(side.shown)] for side in (before, after))
    changes = differences(old, new)
    gone, added = ({at for change in changes for at in change[side]} for side in (0, 1))
    for one, other in pairwise(changes):
        between = old[one.old.stop : other.old.start]
        if len(between) < 3 and len("".join(between)) < 6 and all(map(str.isalpha, between)):  # such as a lone „der“
            gone.update(range(one.old.stop, other.old.start))
            added.update(range(one.new.stop, other.new.start))
    if not (old and new) or is_rewritten(len(gone) + len(added), len(old) + len(new)):
        return before.markup, after.markup
    struck = before.written(_styled(tree.Document(before.shown), gone, "strike", count()).children)
    underlined = after.written(_styled(tree.Document(after.shown), added, "underline", count()).children)
    return struck, underlined if without_underlines(underlined) == after.markup else after.markup


def _may_be_styled(node: tree.Node) -> bool:
    """In the wiki, headings and the labels of links are plain text."""
    return bool(children_of(node)) and not isinstance(node, tree.Heading | tree.Link)


def _words(found: Iterable[tree.Node]) -> Iterator[str]:
    """A link counts as one."""
    for node in found:
        if isinstance(node, tree.Text) and is_ordinary_text(node):
            yield from _WORD.findall(node.text)
        elif isinstance(node, tree.Link):
            yield f"{plain_text(node.children)} {node.target}"
        elif _may_be_styled(node):
            yield from _words(joined(getattr(node, "children", ())))


def _styled(node: N, chosen: set[int], style: tree.Style, numbers: Iterator[int]) -> N:
    """The words are numbered in the order of `_words`."""
    if not _may_be_styled(node):
        return node
    children: list[tree.Node] = []
    for child in joined(getattr(node, "children", ())):
        if isinstance(child, tree.Link):
            children.append(tree.Styled(style, (child,)) if next(numbers) in chosen else child)
            continue
        if not (isinstance(child, tree.Text) and is_ordinary_text(child)):
            children.append(_styled(child, chosen, style, numbers))
            continue
        done = 0
        for is_chosen, run in groupby(_WORD.finditer(child.text), lambda _word: next(numbers) in chosen):
            if is_chosen and (found := [*run]):
                start, end = found[0].start(), found[-1].end()
                marked = tree.Styled(style, nodes.inlines(child.text[start:end]))
                children += [*nodes.inlines(child.text[done:start]), marked]
                done = end
        children += nodes.inlines(child.text[done:])
    changed: dict[str, Any] = {"children": tuple(children)}
    return replace(node, **changed)


def _with_rows_as_table(page: Page) -> Page:
    """Rows that a patch adds to a table come without a header, and Markdown would take them for a paragraph."""
    source, blocks = page.source, page.document.children
    if any(isinstance(block, tree.Table) for block in blocks) or not re.fullmatch(r"(?:\|.*\n?)++\s*", source.text):
        return page
    header = Source(source.path, "| |\n|-|\n")
    pieces = (one.piece(0, len(one.text)) for one in (header, source))
    return Page(page.name, Source.joined(source.path, pieces), page.naming)
