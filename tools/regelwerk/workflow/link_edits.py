"""Finding every link in a book's files, wherever it was typed, and rewriting its target."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from regelwerk.blocks.kind import kind_of
from regelwerk.blocks.texts import references_of
from regelwerk.book import encoding
from regelwerk.book.book import Book
from regelwerk.book.files.changes import Edit
from regelwerk.book.page import Page
from regelwerk.document import tree
from regelwerk.document.diagnostics import BookError
from regelwerk.document.dialect import BY_NAME, WIKILINK
from regelwerk.document.source import Source, Span
from regelwerk.document.walk import find, walk
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.history import (
    Entry,
    Layer,
    entries_by_page,
    layers_of,
    record_edits,
    replaced_text,
    restated,
    with_texts,
)
from regelwerk.proposals.model import Patch
from regelwerk.proposals.overlay import own_overlay
from regelwerk.proposals.record import Change
from regelwerk.workflow.draft import Draft
from regelwerk.workflow.wiki_link_edits import wiki_link_edits

_LIQUID = r"\{[{%][^{}\n]*+\}\}?"
_DEFINITION = re.compile(rf"^[ \t>]*\[(?!\^)[^\]\n]+\]:\s*(?:<([^>\n]*)>|((?:{_LIQUID}|\S)+))", re.MULTILINE)
_BARE_LINK = re.compile(rf"\]\(((?:{_LIQUID}|[^)\s\"'])+)")
_HOLDS_TEXT = tree.Paragraph | tree.CodeBlock | tree.Executable | tree.RawBlock


@dataclass(frozen=True, slots=True)
class Link:
    target: str
    book: Book
    """The book in which it is followed: for a proposal's link, that proposal's overlay."""
    here: Page
    is_data: bool = False
    """The `file:` of a table, which is a plain path."""


Retarget = Callable[[Link], str]
Also = Callable[[Page, Sequence[str], Source], Sequence[Edit]]
"""Further edits to a replaced text, from its page and what is being written into the text that took its place."""
_Edits = set[tuple[Span, str]]


def relinked(book: Book, retarget: Retarget) -> set[Edit]:
    """The edits to pages, proposals' prose and patches."""
    edits = {edit for page in book.pages.values() for edit in _in_text(book, page, page, retarget)}
    catalog = catalog_of(book)
    for page in book.proposal_pages.values():
        whole = catalog.on_page(page)
        edits.update(_in_text(own_overlay(book, whole).book if whole else book, page, page, retarget))
    for proposal in catalog.by_id.values():
        for patch in proposal.patches:
            edits.update(_in_patch(own_overlay(book, proposal).book, patch, retarget))
    return edits


def update_records(draft: Draft, edits: Sequence[Edit], retarget: Retarget, also: Also) -> None:
    """Keep `reopen` working: what `accept` wrote has changed with the page, and what it replaced has links too."""
    book = draft.original
    changes: dict[Entry, Change] = {}
    for name, entries in entries_by_page(catalog_of(book)).items():
        if page := book.pages.get(name):
            new_name = book.settings.name_of(draft.moved.get(page.path, page.path))
            on_page = {(one.span, one.text) for one in edits if one.file is page.source}
            followed = _followed(page, entries, on_page, partial(_in_replaced, book, page, retarget, also))
            changes |= {entry: replace(change, page=new_name) for entry, change in followed}
    draft.edit(record_edits(catalog_of(draft.book), changes))


def _followed(
    page: Page, entries: Sequence[Entry], edits: _Edits, in_replaced: Callable[[str, _Edits], _Edits]
) -> Iterator[tuple[Entry, Change]]:
    """The edits are carried down through the page's layers, as if they had been made before all of them."""
    layers = layers_of(page.source.text, entries)
    for layer, text in with_texts(page.source.text, layers):
        if _cuts_an_edit(layer, edits) or (
            _is_in_a_link(layer, text) and in_replaced(_widened(layer, text).old, set())
        ):
            layer = _widened(layer, text)
        above = {one for one in edits if one[0].end <= layer.start}
        below = {one for one in edits - above if one[0].start >= layer.span.end}
        inside = edits - above - below
        start = layer.start + _growth(above)
        change = restated(layer, text, _applied(text, edits), Span(start, start + len(layer.new) + _growth(inside)))
        in_old = in_replaced(layer.old, inside)
        if layer.old != replaced_text(change):
            change = replace(change, replaced=layer.old, verbatim=False)
        yield layer.entry, _with_replaced(change, in_old)
        edits = above | _shifted(in_old, layer.start) | _shifted(below, -layer.growth)
    for entry in set(entries) - {layer.entry for layer in layers}:
        yield entry, _with_replaced(entry.change, in_replaced(replaced_text(entry.change), set()))


def _in_replaced(book: Book, page: Page, retarget: Retarget, also: Also, replaced: str, inside: _Edits) -> _Edits:
    old = Source(page.path, replaced, dialect=page.source.dialect)
    links = _in_text(book, page, Page(page.name, old, page.naming), retarget) if replaced else ()
    return {(one.span, one.text) for one in (*links, *also(page, [text for _, text in inside], old))}


def _cuts_an_edit(layer: Layer, edits: _Edits) -> bool:
    return any(span.start < edge < span.end or span == layer.span for span, _ in edits for edge in layer.span)


def _is_in_a_link(layer: Layer, text: str) -> bool:
    return text.rfind("](", 0, layer.start) > max(text.rfind(end, 0, layer.start) for end in ")\n")


def _widened(layer: Layer, text: str) -> Layer:
    """A change to a piece of a link or title that is rewritten counts as one to its whole line."""
    start, end = layer.span
    first, last = text.rfind("\n", 0, start) + 1, (text + "\n").index("\n", end)
    return replace(layer, start=first, old=text[first:start] + layer.old + text[end:last], new=text[first:last])


def _with_replaced(change: Change, edits: _Edits) -> Change:
    saved = encoding.edit(change.page, change.replaced.encode(), edits).decode() if edits else change.replaced
    return replace(change, replaced=saved)


def _growth(edits: _Edits) -> int:
    return sum(len(text) - span.end + span.start for span, text in edits)


def _shifted(edits: _Edits, by: int) -> _Edits:
    return {(Span(span.start + by, span.end + by), text) for span, text in edits}


def _applied(text: str, edits: _Edits) -> str:
    for span, new in sorted(edits, reverse=True):
        text = text[: span.start] + new + text[span.end :]
    return text


def _in_patch(book: Book, patch: Patch, retarget: Retarget) -> Iterator[Edit]:
    name = patch.place.page
    here = book.pages.get(name) or book.blank_page(name)
    if patch.do != "substitute":
        yield from _in_text(book, here, Page(name, patch.body, here.naming), retarget)
        return
    for value in (patch.fields["old"], patch.fields["new"]):  # they may hold just a piece of a link
        for found in _BARE_LINK.finditer(value.source.text, *value.span):
            yield from _retargeted(value.source, found.start(1), Link(found[1], book, here), retarget)
        for found in (
            re.compile(WIKILINK).finditer(value.source.text, *value.span) if book.settings.dialect.wikilinks else ()
        ):
            typed = found["name"] + (found["part"] or "")
            link = Link(BY_NAME + typed, book, here)
            yield from _retargeted(value.source, found.start("name"), link, retarget, len(typed))


def _in_text(book: Book, here: Page, text: Page, retarget: Retarget) -> Iterator[Edit]:
    """`text` is `here` itself, or a text that belongs on it."""
    for source, reference in references_of(book, text):
        link = Link(reference.target, book, here)
        yield from _retargeted(source, reference.start, link, retarget, reference.end - reference.start)
    yield from wiki_link_edits(book, here, text, lambda target: retarget(Link(target, book, here)))
    for found in _definitions(text):
        group = found.lastindex or 0
        yield from _retargeted(text.source, found.start(group), Link(found[group], book, here), retarget)
    for node in find(text.document, tree.Executable) if text.outline.executable else ():
        with suppress(BookError):  # a broken block is the check's to report
            for file in kind_of(node.kind).files(node.body(text.source)):
                yield from _retargeted(file.excerpt(), 0, Link(file.text(), book, here, is_data=True), retarget)


def _definitions(page: Page) -> list[re.Match[str]]:
    """The tree has only those `[label]: target` lines that a link uses."""
    if not (found := [*_DEFINITION.finditer(page.source.text)]):
        return []
    texts = [node.span for node in walk(page.document) if isinstance(node, _HOLDS_TEXT)]
    return [one for one in found if not any(start < one.end() <= end for start, end in texts)]


def _retargeted(source: Source, start: int, link: Link, retarget: Retarget, length: int = 0) -> Iterator[Edit]:
    if not link.target or (new := retarget(link)) == link.target or not (traced := source.origin(Span(start, start))):
        return
    file, (offset, _) = traced
    typed = source.text[start : start + (length or len(link.target))]
    if link.target.startswith(BY_NAME):  # pandoc's `[Kampf]` has no `#`
        new = new.removeprefix(BY_NAME).removeprefix("" if typed.startswith("#") else "#")
    # Inside quoted or folded YAML a position may fall short of the place, but never beyond it.
    if (offset := file.text.find(typed, offset)) >= 0 and not file.text.startswith(typed, traced[1].start):
        offset = file.text.find(f"]({typed}", max(0, traced[1].start - 2)) + 2
    if offset >= traced[1].start:
        yield Edit(file, Span(offset, offset + len(typed)), new)
