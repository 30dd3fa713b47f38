"""What a proposal changes and what it relies on, to tell without trying which others it can interact with."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count

from regelwerk.blocks.texts import references_of
from regelwerk.book.book import Book
from regelwerk.book.definitions import CARD, RULE, Definition
from regelwerk.book.links import MissingAnchor, ToPage, resolve
from regelwerk.book.names import gathering_passages, page_definitions
from regelwerk.book.page import Page
from regelwerk.book.passages import Passage, PatchedPage, by_passage, differences
from regelwerk.checks.example_nodes import scenes_in
from regelwerk.checks.proposals.trials import is_in_patches, prose_verdicts
from regelwerk.checks.results import Verdict, verdicts_of
from regelwerk.checks.touched_passages import touched_passages
from regelwerk.document.ids import anchor_of
from regelwerk.document.source import Location
from regelwerk.proposals.model import Proposal
from regelwerk.proposals.overlay import own_overlay

Thing = tuple[str, str]
"""`("name", key)`, `("page", id)`, `("scenes", page)`, `("headings", page)`, or a page's name and an anchor."""
_FORMS = ("forms", "")
"""All about definitions but the formulas of rules. Procedures are checked against these as a whole."""


@dataclass(frozen=True, slots=True)
class Footprint:
    adds: set[Thing] = field(default_factory=set)
    """Or changes."""
    removes: set[Thing] = field(default_factory=set)
    reads: set[Thing] = field(default_factory=set)
    """All that its own text relies on, and all that the examples rely on which it affects."""
    examples: set[Location] = field(default_factory=set)
    """Where those stand, and its own."""

    @property
    def writes(self) -> set[Thing]:
        return self.adds | self.removes


def footprint_of(book: Book, proposal: Proposal) -> Footprint:
    return book.derived(_footprint, proposal)


def _footprint(book: Book, proposal: Proposal) -> Footprint:
    overlay, found = own_overlay(book, proposal), Footprint()
    steps = [step for step in overlay.steps if step.patch.proposal == proposal.id and not step.stood]
    for step in steps:
        page = step.after
        assert isinstance(page, PatchedPage)
        before, after = _offers(book, page.removed), _offers(book, page.added)
        found.adds.update(thing for thing, _ in after - before)
        found.removes.update(thing for thing, _ in before - after)
        found.adds.update([("page", page.id)] if step.patch.do == "create" else [])
        found.reads.update(_mentioned(book, page.added, proposal))
    found.adds.update(_gathered(overlay.book, {step.after.name for step in steps}))
    if _FORMS in found.writes and _has_shared_keys(overlay.book):
        found.reads.add(_FORMS)
    changed = differences(overlay.book)
    passages = (one for name in {step.after.name for step in steps} for one in changed[name].added)
    for linking in (*passages, proposal.page):
        found.reads.update(_linked(overlay.book, linking, proposal))
    writes = found.writes
    for verdict in _verdicts(book, overlay.book, proposal) if steps and not overlay.unplaced else ():
        needed, is_own = _needed(verdict), any(one.source is proposal.page.source for one in verdict.example.typed)
        if is_own or not needed.isdisjoint(writes):
            found.reads.update(needed)
            found.examples.add(verdict.example.location)
    return found


def _gathered(overlay: Book, pages: set[str]) -> Iterator[Thing]:
    """The tables whose rows differ on these pages."""
    for passage in gathering_passages(overlay):
        for old, new in zip(*(page_definitions(one, passage) for one in (overlay.standing, overlay)), strict=True):
            rows = (row for one in (old, new) for row in getattr(one.body, "rows", ()))
            if old.gathered != new.gathered and any(row.page.name in pages for row in rows):
                yield "name", new.key


def _offers(book: Book, passages: Sequence[Passage]) -> Counter[tuple[Thing, object]]:
    """Each thing in these passages, with what tells whether it has changed."""
    offers: Counter[tuple[Thing, object]] = Counter()
    shared = count()
    for passage in passages:
        name, outline = passage.name, passage.outline
        offers.update(((name, anchor_of(one.title, passage.naming)), one.title) for one in outline.sections)
        offers.update(((name, one.own_id), "") for one in outline.sections if one.own_id)
        offers.update(((name, anchor), "") for anchor, _ in outline.anchors)
        offers.update((("headings", name), one.title) for one in outline.sections)
        for one in _definitions(book, passage):
            place = next(shared) if one.is_shared else 0  # their order matters
            offers[("name", one.key), (one.sort, one.wording, place)] += 1
            offers[_FORMS, one.text.partition("=")[0] if one.sort is RULE and one.body else (one.key, one.wording)] += 1
    if scenes := tuple(scene.text for passage in passages for scene in scenes_in(passage)):
        offers[("scenes", passages[0].name), scenes] = 1
    return offers


def _definitions(book: Book, passage: Passage) -> Sequence[Definition]:
    return page_definitions(book, passage) if passage.outline.executable else ()


def _has_shared_keys(overlay: Book) -> bool:
    from regelwerk.checks.meanings import shared_keys

    return bool(shared_keys(overlay))


def _mentioned(book: Book, passages: Sequence[Passage], proposal: Proposal) -> Iterator[Thing]:
    """A card may take its name from the heading above it, and a new heading may move a clause past others."""
    for passage in passages:
        for one in _definitions(book, passage):
            if any(piece.source is proposal.page.source for piece in one.typed):
                yield from (("name", key) for key in one.mentions)
                has_own_heading = is_in_patches(passage.source.locate(passage.span.start), proposal)
                if one.is_shared or (one.sort is CARD and not has_own_heading):
                    yield "headings", passage.name


def _linked(overlay: Book, page: Page, proposal: Proposal) -> Iterator[Thing]:
    """An anchor that ends in a number may be that of a repeated heading, and so rest on its namesakes."""
    for source, reference in references_of(overlay, page):
        if "#" in reference.target and source.locate(reference.span).path == proposal.page.path:
            destination = resolve(overlay, page, reference.target)
            if isinstance(destination, ToPage | MissingAnchor):
                target, anchor = destination.page, destination.anchor
                yield target.name, anchor
                if anchor[-1:].isdigit() and not any(anchor in one for one in by_passage(target, _plain_anchors)):
                    stem = anchor.rstrip("0123456789")
                    yield from ((target.name, anchor[:end]) for end in range(len(stem), len(anchor)))


def _plain_anchors(passage: Passage) -> set[str]:
    return {anchor_of(one.title, passage.naming) for one in passage.outline.sections}


def _verdicts(book: Book, overlay: Book, proposal: Proposal) -> Iterator[Verdict]:
    """With and without the proposal, since an example no longer uses what was taken from it."""
    for page, passages, before in touched_passages(overlay):
        yield from verdicts_of(overlay, page, passages)
        yield from verdicts_of(book, book.pages[page.name], before) if before else ()
    yield from prose_verdicts(overlay, proposal.page)


def _needed(verdict: Verdict) -> set[Thing]:
    needed, example = {("name", key) for key in verdict.reads}, verdict.example
    return needed | {("scenes", example.passage.name)} if example.reads_scenes else needed
