"""Bringing the wiki's edits of a page into its Markdown.

Each hunk has drafts, the most careful first: the edited words retyped in the author's text, then the wiki's text
converted anew, then a conflict that holds both. A draft stands if the page with it shows what the wiki shows, and
still holds what the wiki never saw.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple, TypeVar

from regelwerk.book.book import Book
from regelwerk.book.conflicts import BOOK_MARK, marked
from regelwerk.book.files.changes import Edit
from regelwerk.book.left_out import hidden_boxes
from regelwerk.book.links import resolve
from regelwerk.book.page import Page
from regelwerk.checks.publication import is_kept_back
from regelwerk.document import tree
from regelwerk.document.diagnostics import Diagnostic, error, warning
from regelwerk.document.source import Location, Source, Span
from regelwerk.document.walk import find, walk
from regelwerk.messages import N_, _
from regelwerk.presentation.blocks import Presenter
from regelwerk.presentation.plain_pages import is_left_out
from regelwerk.wiki.merge.cells import cell_edits
from regelwerk.wiki.merge.claims import Unclaimed
from regelwerk.wiki.merge.hunks import Hunk, Unit, has_comment, hunks_of, units_of, unseen
from regelwerk.wiki.merge.splices import line_edits, spliced, with_blocks
from regelwerk.wiki.merge.three_way import is_edit
from regelwerk.wiki.merge.translation import Part, Translation, looks, text_of
from regelwerk.wiki.merge.word_edits import retyped

Placed = TypeVar("Placed", tree.Block, Unit)
_JOINED_PARTS = 10
_BOTH = N_("This text was changed in the book and in the wiki.")
_UNKNOWN = N_("The book and the wiki differ here, and no earlier sync tells which is newer.")
_GENERATED = N_("The wiki's edit cannot be carried back: that text is generated from rules or examples.")
_UNSEEN = N_("The wiki's edit cannot be carried back without losing a box, an anchor or HTML that stands here.")
_SETTLE = N_("Both texts stand in the file. Keep what should hold, delete the three marks, then push.")
_SETTLE_RULES = N_(
    "Both texts stand in the file, but only the first holds rules and examples. Make the wiki's edit there if it "
    "should hold, delete the second text and the three marks, then push."
)


class Merged(NamedTuple):
    edits: list[Edit]
    """Of the page, and of the data files that its tables come from."""
    diagnostics: list[Diagnostic]
    text: str


class _Draft(NamedTuple):
    span: Span
    text: str
    shows: list[str] | None = None
    """The looks that it must have, if that is in doubt."""
    holds: list[str] | None = None
    """What it must still hold, if that is in doubt."""
    on_trial: str | None = None
    """The text to judge it by, since the edit itself may change the values that claims print."""
    conflict: tuple[str, str] | None = None
    """Its reason, and how to settle it."""
    elsewhere: tuple[Edit, ...] = ()


@dataclass(eq=False)
class PageMerge:
    book: Book
    page: Page
    base: str | None
    theirs: str
    sent: set[int] = field(default_factory=set)
    """The units that go to another page."""
    pastes: dict[Part, tuple[int, str]] = field(default_factory=dict)
    """The blocks from other pages, by their first part in the wiki: their number of parts, and their Markdown."""
    shown_as: str | None = None
    """For a proposal's file: what the wiki page that shows it would be called in the rules folder."""

    def __post_init__(self) -> None:
        self.text = self.page.source.text
        self.translation = Translation(self.book, self.shown_as or self.page.name, self.page if self.shown_as else None)
        self.presenter = Presenter(self.book, self.page)
        self.units = units_of(self.book, self.page, self.translation)
        self.hunks = hunks_of(self.units, self.base, self.theirs, self.translation)

    def run(self, earlier: Sequence[Edit] = ()) -> Merged:
        """`earlier` are the edits of data files that other pages have asked for."""
        self.data_edits, self.moved = [*earlier], {*self.sent}
        hunks = self._joined(
            [piece for hunk in self.hunks for one in self._parted(hunk) for piece in self._around(one)]
        )
        gone = self._gone(hunks)
        added = {at: self._added(one, gone) for at, one in enumerate(hunks) if not (one.indexes or one.collides)}
        choices = [
            iter([added[index]]) if index in added else self._drafts(hunk, _UNKNOWN if self.base is None else _BOTH)
            for index, hunk in enumerate(hunks)
        ]
        drafts = [next(choice) for choice in choices]
        while failed := self._failing(drafts):
            for index in failed:
                drafts[index] = next(choices[index])
        text = _without_unused_footnotes(self._page_with(self._applied(drafts)[0]), self.page)
        result = self._page_with(text)
        marks = re.finditer(f"^{BOOK_MARK}$", text, re.MULTILINE)
        places = (result.source.locate(Span(*mark.span())) for mark in marks)
        conflicts = (draft.conflict for draft in drafts if draft.conflict)
        found = [
            error("wiki-conflict", place, *map(_, conflict)) for place, conflict in zip(places, conflicts, strict=False)
        ]
        edits = [*line_edits(self.page.source, text), *(edit for draft in drafts for edit in draft.elsewhere)]
        sent = {id(block) for index in self.sent for block in self.units[index].blocks}
        before = [block for block in self.page.document.children if id(block) not in sent]
        return Merged(edits, [*found, *lost_claims(before, result.document.children, Location(result.path))], text)

    def remainder(self) -> tuple[Page, str]:
        """The page without the units that were sent, and its wiki text."""
        staying = (one.text for at, unit in enumerate(self.units) if at not in self.sent for one in unit.parts)
        return self._page_with(self._without(Span(0, len(self.text)), sorted(self.sent))), "\n\n".join(staying)

    def extent(self, unit: Unit) -> Span:
        return Span(self._line_start(unit.start), unit.span.end)

    def _parted(self, hunk: Hunk) -> list[Hunk]:
        """Where a block leaves or enters the page, the old text is not edited into the new one."""
        if not (self._has_transfer(hunk) and hunk.wanted and hunk.indexes):
            return [hunk]
        return [Hunk(hunk.first, hunk.stop), Hunk(hunk.stop, hunk.stop, hunk.wanted)]

    def _around(self, hunk: Hunk) -> Iterator[Hunk]:
        """A block that the wiki leaves out stays above the text that followed it, whose claims may read it."""
        first, wanted = hunk.first, hunk.wanted
        for index in () if hunk.collides or self._has_transfer(hunk) else hunk.indexes[1:]:
            gap = Span(self.units[index - 1].span.end, self.units[index].start)
            if any(map(is_left_out, _within(self.page.document.children, gap))):
                above, below = self.units[first:index], self.units[index].parts[0].text
                even = sum(len(unit.parts) for unit in above)
                nearby = sorted(range(len(wanted)), key=lambda at: abs(at - even))[:_JOINED_PARTS]
                if (cut := next((at for at in nearby if is_edit(below, wanted[at].text)), None)) is not None:
                    yield Hunk(first, index, wanted[:cut])
                    first, wanted = index, wanted[cut:]
        yield Hunk(first, hunk.stop, wanted, hunk.collides)

    def _has_transfer(self, hunk: Hunk) -> bool:
        return not (self.sent.isdisjoint(hunk.indexes) and self.pastes.keys().isdisjoint(hunk.wanted))

    def _joined(self, hunks: list[Hunk]) -> list[Hunk]:
        """A paragraph that was split or joined keeps its claims only if its pieces are compared together."""
        result: list[Hunk] = []
        for hunk in hunks:
            last = result[-1] if result else None
            if last and _may_be_one_edit(last, hunk) and self._is_prose(last, hunk):
                result[-1] = Hunk(last.first, hunk.stop, last.wanted + hunk.wanted)
            else:
                result.append(hunk)
        return result

    def _is_prose(self, *hunks: Hunk) -> bool:
        units = self.units[hunks[0].first : hunks[-1].stop]
        blocks = [block for unit in units for block in unit.blocks]
        if units and any(
            map(is_left_out, _within(self.page.document.children, Span(units[0].start, units[-1].span.end)))
        ):
            return False
        is_paragraphs = all(isinstance(block, tree.Paragraph) for block in blocks) and not unseen(blocks)
        is_free = not any(hunk.collides or self._has_transfer(hunk) for hunk in hunks)
        return is_paragraphs and is_free and all(one.is_paragraph for hunk in hunks for one in hunk.wanted)

    def _gone(self, hunks: list[Hunk]) -> dict[str, list[int]]:
        """The units that the wiki deleted, by the look of their first part."""
        gone: dict[str, list[int]] = defaultdict(list)
        for hunk in reversed(hunks):
            for index in reversed(hunk.indexes) if not (hunk.wanted or hunk.collides) else ():
                gone[self.units[index].parts[0].look] += [] if index in self.sent else [index]
        return gone

    def _added(self, hunk: Hunk, gone: dict[str, list[int]]) -> _Draft:
        """What was deleted elsewhere and is added here has moved, and brings its Markdown along."""
        texts: list[str] = []
        fresh = position = 0
        while position < len(hunk.wanted):
            unit = self.units[indexes[-1]] if (indexes := gone[hunk.wanted[position].look]) else None
            paste = self.pastes.get(hunk.wanted[position])
            if not paste and unit and looks(hunk.wanted[position : position + len(unit.parts)]) == looks(unit.parts):
                self.moved.add(indexes.pop())
                paste = len(unit.parts), self.text[slice(*self.extent(unit))]
            if paste:
                texts += [self._markdown(hunk.wanted[fresh:position]), paste[1]]
                fresh = position = position + paste[0]
            else:
                position += 1
        return self._insertion(hunk, "\n\n".join(filter(None, (*texts, self._markdown(hunk.wanted[fresh:])))))

    def _insertion(self, hunk: Hunk, text: str) -> _Draft:
        if hunk.first:
            at = self.units[hunk.first - 1].span.end
        else:
            at = self._line_start(self.units[0].start) if self.units else len(self.text.rstrip("\n"))
        return _Draft(Span(at, at), text)

    def _drafts(self, hunk: Hunk, collision: str) -> Iterator[_Draft]:
        units, theirs = self.units[hunk.first : hunk.stop], self._markdown(hunk.wanted)
        if not units:
            yield self._insertion(hunk, marked("", theirs))._replace(conflict=(collision, _SETTLE))
            return
        whole = Span(self._line_start(units[0].start), units[-1].span.end)
        if not hunk.collides:
            yield from self._edited(units, hunk.wanted, theirs) if hunk.wanted else self._deleted(hunk, whole)
        kept = self._without(whole, (index for index in hunk.indexes if index in self.moved)).strip("\n")
        is_executable = any(unit.is_executable for unit in units)
        reason = collision if hunk.collides else _GENERATED if is_executable else _UNSEEN
        blocks = _within(self.page.document.children, whole)
        theirs = Unclaimed.of(self.text, whole, blocks, self.presenter.claim).reclaimed(theirs)
        yield _Draft(whole, marked(kept, theirs), conflict=(reason, _SETTLE_RULES if is_executable else _SETTLE))

    def _deleted(self, hunk: Hunk, whole: Span) -> Iterator[_Draft]:
        """Rules, examples and comments are not deleted from the wiki, which shows at most what they give."""
        staying = (self.units[index] for index in hunk.indexes if index not in self.moved)
        if not any(unit.is_executable or has_comment(unit.blocks) for unit in staying):
            yield _Draft(whole, self._without(whole, hunk.indexes).strip("\n"))

    def _edited(self, units: list[Unit], wanted: list[Part], theirs: str) -> Iterator[_Draft]:
        span = Span(self._line_start(units[0].span.start), units[-1].span.end)
        blocks = _within(self.page.document.children, span)
        shown = text_of(one for unit in units for one in unit.parts)
        yield from self._in_cells(span, blocks, shown, wanted)
        plain, holds = Unclaimed.of(self.text, span, blocks, self.presenter.claim), self._holds(self.page, blocks)
        if units[0].binding and not wanted[0].text.lstrip("\n").startswith(("|", "^")):
            return
        if (guess := retyped(plain.text, self.translation.markdown(shown), theirs)) is not None:
            yield _Draft(span, plain.reclaimed(guess), looks(wanted), holds, plain.reclaimed(guess, frozen=True))
        if not any(node for block in blocks if not is_left_out(block) for node in find(block, tree.Executable)):
            between = (self.text[one.span.end : other.span.start].strip("\n") for one, other in pairwise(units))
            yield _Draft(span, "\n\n".join([plain.reclaimed(theirs), *filter(str.strip, between)]), None, holds)

    def _holds(self, page: Page, blocks: Sequence[tree.Block]) -> list[str]:
        """In an edition, also each word of its hidden boxes, and the links of which the wiki has only the text."""
        found = unseen(blocks)
        for node in (node for block in blocks for node in walk(block)) if self.book.whole else ():
            if isinstance(node, tree.Admonition) and node.hidden:
                found.append(page.source.text[slice(*node.span)])
            elif isinstance(node, tree.Link | tree.Image):
                found += [node.target] * is_kept_back(self.book, resolve(self.book, page, node.target))
        return sorted(found)

    def _in_cells(self, span: Span, blocks: Sequence[tree.Block], shown: str, wanted: list[Part]) -> Iterator[_Draft]:
        every = (node for block in blocks for node in find(block, tree.Executable))
        origins = [origin for node in every if not is_left_out(node) and (origin := self.presenter.origin(node))]
        if len(origins) != 1:
            return
        after = self.translation.blocks(text_of(wanted))
        edits = cell_edits(self.presenter, origins[0], self.translation.blocks(shown), after) or ()
        own = sorted((edit.span, edit.text) for edit in edits if edit.file is self.page.source)
        others = [edit for edit in edits if edit.file is not self.page.source]
        known = {(one.file.path, one.span, one.text) for one in self.data_edits}
        fresh = tuple(one for one in others if (one.file.path, one.span, one.text) not in known)
        if edits and not _clash(self.data_edits, fresh):
            self.data_edits += fresh
            yield _Draft(span, spliced(self.text, span, own), elsewhere=fresh)

    def _failing(self, drafts: list[_Draft]) -> list[int]:
        if all(draft.holds is None for draft in drafts):
            return []
        text, spans = self._applied([draft._replace(text=draft.on_trial or draft.text) for draft in drafts])
        page = self._page_with(text)
        units: list[Unit] = []
        if any(draft.shows for draft in drafts):
            if self.shown_as:
                book = replace(self.book, proposal_pages={**self.book.proposal_pages, page.name: page})
            else:
                book = self.book.with_pages({page.name: page.source})
                page = book.pages[page.name]
            units = units_of(book, page, self.translation)
        return [
            index
            for index, (draft, span) in enumerate(zip(drafts, spans, strict=True))
            if (draft.holds is not None and self._holds(page, _within(page.document.children, span)) != draft.holds)
            or (draft.shows and looks(one for unit in _within(units, span) for one in unit.parts) != draft.shows)
        ]

    def _applied(self, drafts: list[_Draft]) -> tuple[str, list[Span]]:
        text, spans = with_blocks(self.text, [(draft.span, draft.text) for draft in drafts])
        notes = [note for label, note in self.translation.new_footnotes.items() if f"[^{label}]" in text]
        return ("\n\n".join([text.rstrip("\n"), *notes]) + "\n" if notes else text), spans

    def _without(self, whole: Span, indexes: Iterable[int]) -> str:
        spans = (self.extent(self.units[index]) for index in indexes)
        gaps = [(Span(start - whole.start, end - whole.start), "") for start, end in spans]
        return with_blocks(self.text[slice(*whole)], gaps)[0]

    def _markdown(self, parts: Sequence[Part]) -> str:
        return self.translation.markdown(text_of(parts)) if parts else ""

    def _page_with(self, text: str) -> Page:
        source = Source(self.page.path, text, dialect=self.page.source.dialect)
        return Page(self.page.name, source.read_without(self.page.source.without), self.page.naming)

    def _line_start(self, offset: int) -> int:
        return self.text.rfind("\n", 0, offset) + 1


def _clash(earlier: Sequence[Edit], fresh: Sequence[Edit]) -> bool:
    """Whether two tables that show one data file were edited at the same place."""
    spans = sorted(one.span for one in (*earlier, *fresh) if fresh and one.file.path == fresh[0].file.path)
    return any(one.end > other.start or one == other for one, other in pairwise(spans))


def _may_be_one_edit(one: Hunk, other: Hunk) -> bool:
    is_uneven = any(len(hunk.wanted) != len(hunk.indexes) for hunk in (one, other))
    return one.stop == other.first and is_uneven and max(len(one.wanted), len(one.indexes)) < _JOINED_PARTS


def _within(placed: Sequence[Placed], span: Span) -> Sequence[Placed]:
    first, stop = (bisect_left(placed, offset, key=lambda one: one.span.start) for offset in span)
    return placed[first:stop]


def _without_unused_footnotes(page: Page, before: Page) -> str:
    used_before, used = ({one.label for one in find(each.document, tree.FootnoteReference)} for each in (before, page))
    notes = (block for block in page.document.children if isinstance(block, tree.FootnoteDefinition))
    hidden = " ".join(page.source.text[slice(*span)] for span in hidden_boxes(page))
    unused = {label for label in used_before - used if f"[^{label}]" not in hidden}
    return with_blocks(page.source.text, [(note.span, "") for note in notes if note.label in unused])[0]


def lost_claims(before: Sequence[tree.Block], after: Sequence[tree.Block], place: Location) -> Iterator[Diagnostic]:
    old, new = (
        Counter(claim.formula.strip() for block in blocks for claim in find(block, tree.Claim))
        for blocks in (before, after)
    )
    for formula in old - new:
        message = _("The edit in the wiki took away the words of the claim `{{= {formula}}}`.", formula=formula)
        hint = _("If the new text still states that value, make it a claim again.")
        yield warning("wiki-claim-removed", place, message, hint)
