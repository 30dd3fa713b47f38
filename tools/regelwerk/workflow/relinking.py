"""Finding every link in a book's files, wherever it was typed, and rewriting its target."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.book.writing import Edit
from regelwerk.checks.links import references_of
from regelwerk.document import tree
from regelwerk.document.diagnostics import BookError
from regelwerk.document.source import Source, Span
from regelwerk.document.walk import find, walk
from regelwerk.document.yaml_reader import read_yaml
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.editing import set_record
from regelwerk.proposals.model import Patch
from regelwerk.proposals.overlay import own_overlay
from regelwerk.proposals.record import Change
from regelwerk.proposals.traces import CONTEXT, describe, find_change
from regelwerk.workflow.draft import Draft
from regelwerk.workflow.wiki_relinking import wiki_link_edits

_DEFINITION = re.compile(r"^[ \t>]*\[(?!\^)[^\]\n]+\]:\s*(?:<([^>\n]*)>|(\S+))", re.MULTILINE)
_BARE_LINK = re.compile(r"\]\(([^)\s\"']+)")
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


def update_records(
    draft: Draft, edits: Sequence[Edit], retarget: Retarget, also: Callable[[Page, Span, Source], Sequence[Edit]]
) -> None:
    """Keep `reopen` working: what `accept` wrote has changed with the page, and what it replaced has links too.

    `also` gives further edits to a replaced text, from the page and the range that now stands in its place.
    """
    before, updates = draft.original, []
    for proposal in catalog_of(draft.book).by_id.values():
        if record := proposal.record:
            changes = []
            for change in record.changes:
                if page := before.pages.get(change.page):
                    old, span = Source(page.path, change.replaced), find_change(page.source.text, change)
                    its_edits = [*_in_text(before, page, Page(page.name, old, page.naming), retarget)]
                    its_edits += also(page, span, old) if span else ()
                    change = replace(change, replaced=_applied(change.replaced, its_edits))
                    change = _followed(draft, change, span, [one for one in edits if one.file is page.source])
                changes.append(change)
            if (*changes,) != record.changes:
                updates += set_record(proposal, replace(record, changes=(*changes,)))
    draft.edit(updates)


def _followed(draft: Draft, change: Change, span: Span | None, edits: Sequence[Edit]) -> Change:
    old_path = draft.original.pages[change.page].path
    path = draft.moved.get(old_path, old_path)
    name = path[len(draft.original.settings.rules) + 1 :]
    if not span or not any(
        span.start - CONTEXT < one.span.end and one.span.start < span.end + CONTEXT for one in edits
    ):
        return replace(change, page=name)
    start, end = (
        offset + sum(len(one.text) - one.span.end + one.span.start for one in edits if one.span.end <= offset)
        for offset in span
    )
    now = describe(name, draft.text(path), Span(start, end))
    return replace(now, replaced=change.replaced, verbatim=change.verbatim, created=change.created)


def _applied(text: str, edits: Sequence[Edit]) -> str:
    for edit in sorted(set(edits), key=lambda one: one.span, reverse=True):
        text = text[: edit.span.start] + edit.text + text[edit.span.end :]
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
            if node.kind == "table" and (file := read_yaml(node.body(text.source)).entries().get("file")):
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
    # Inside quoted or folded YAML a position may fall short of the place, but never beyond it.
    if (offset := file.text.find(typed, offset)) >= 0 and not file.text.startswith(typed, traced[1].start):
        offset = file.text.find(f"]({typed}", max(0, traced[1].start - 2)) + 2
    if offset >= traced[1].start:
        yield Edit(file, Span(offset, offset + len(typed)), new)
