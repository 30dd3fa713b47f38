"""Finding the edits in the wiki that led to a pull's new faults, by replaying them one after another."""

from __future__ import annotations

import datetime
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from regelwerk.book.book import Book
from regelwerk.book.files.changes import Edit, edited
from regelwerk.document.diagnostics import BookError
from regelwerk.proposals.catalog import catalog_of
from regelwerk.wiki.addresses import proposal_target, proposals_page_id
from regelwerk.wiki.merge.leftovers import Leftover
from regelwerk.wiki.merge.page import PageMerge
from regelwerk.wiki.merge.proposals.proposed_edits import proposed_title
from regelwerk.wiki.report.causes import Cause, Causes, Key, WikiEdit, key_of, lasting
from regelwerk.wiki.report.faults import Fault, faults_of, pages_by_path
from regelwerk.wiki.sync.comparison import Comparison, Entry
from regelwerk.wiki.sync.unwritten_book import with_changes
from regelwerk.wiki.transport.history import Revision

MAX_REPLAYED_EDITS = 50


class _Step(NamedTuple):
    entry: Entry
    revision: Revision
    before: str

    @property
    def edit(self) -> WikiEdit:
        time, previous, author, summary, _text = self.revision
        return WikiEdit(self.entry.id, author, summary, datetime.date.fromtimestamp(time).isoformat(), time, previous)


@dataclass
class Blame:
    comparison: Comparison
    after: Book

    def causes(self) -> Causes:
        """Those that the state should keep from now on."""
        book, state, earlier = self.comparison.book, self.comparison.state, self.comparison.state_as_read
        faults = faults_of(self.after)
        moved = pages_by_path(book).keys() - pages_by_path(self.after).keys()
        paths = {one.page.path for one in faults}
        old = [*map(key_of, faults_of(book, paths | moved))] if faults else []
        known = lasting(dict.fromkeys(old, Cause(())), self.after, faults)
        found = lasting(state.causes, self.after, [*faults, *state.leftovers])
        if new := [one for one in faults if key_of(one) not in known]:
            replayed = self._replayed(old, {one.page.path for one in new})
            reasons = {one.key: one.message for one in self.comparison.outcome.diagnostics}
            for fault in new:
                edits = replayed.get(key_of(fault)) or tuple(step.edit for step in self._suspects(fault))
                found[key_of(fault)] = Cause(edits, reasons.get(fault.found.key, "") if fault.is_conflict else "")
        for leftover in (one for one in state.leftovers if one not in earlier.leftovers):
            found[key_of(leftover)] = Cause(tuple(step.edit for step in self._writers(leftover)))
        return found

    @cached_property
    def _steps(self) -> list[_Step]:
        """All edits that the pull has brought, oldest first."""
        steps: list[_Step] = []
        for entry in self.comparison.entries:
            if entry.is_page and entry.theirs and entry.is_changed_in_wiki and not self.comparison.unsettled(entry):
                revisions = self.comparison.revisions(entry)
                texts = [entry.base or "", *(one.text for one in revisions)]
                steps += (_Step(entry, *pair) for pair in zip(revisions, texts, strict=False))
        return sorted(steps, key=lambda step: step.revision.time)

    def _replayed(self, old: Sequence[Key], paths: set[str]) -> dict[Key, tuple[WikiEdit, ...]]:
        """An edit that turns one wrong value into another shares the blame with those before it."""
        book, causes = self.comparison.book, self.comparison.state.causes
        steps = [
            one
            for one in self._steps
            if not one.entry.is_proposals_page and one.entry.name in self.comparison.whole.pages
        ]
        whole, view = self.comparison.whole, self.comparison.view
        blamed = {key: causes[key].edits if key in causes else () for key in old}
        merged: dict[Entry, list[Edit]] = {}
        for step in steps if len(steps) <= MAX_REPLAYED_EDITS else ():
            with suppress(BookError):  # a text that cannot be merged has no part in what came after it
                entry = step.entry
                others = [edit for one, edits in merged.items() if one is not entry for edit in edits]
                shown = view.for_merging(whole, entry.name)
                merge = PageMerge(shown, shown.pages[entry.name], entry.base, step.revision.text)
                merged[entry] = merge.run(others).edits
                then = view.of(with_changes(whole, edited(book.folder, [*others, *merged[entry]])))
                keys = [*map(key_of, faults_of(then, paths))]
                gone = {key[:2]: edits for key, edits in blamed.items() if key not in keys}
                blamed = {key: blamed.get(key, (*gone.get(key[:2], ()), step.edit)) for key in keys}
        return blamed

    def _suspects(self, fault: Fault) -> Iterator[_Step]:
        """Where replaying cannot tell: the edits of its page, and of those whose rules it reads."""
        book = self.after
        if fault.status_of:
            row = re.compile(rf"^\| *{fault.status_of.number}(?:\.\d+)? *\|.*", re.MULTILINE)
            overview = [one for one in self._steps if one.entry.id == proposals_page_id(book)]
            its_own = re.compile(rf"^\| *{re.escape(fault.status_of.id)} *\|.*", re.MULTILINE)
            changed = [
                [one for one in overview if it.findall(one.before) != it.findall(one.revision.text)]
                for it in (its_own, row)
            ]
            if setters := changed[0] or changed[1]:
                yield setters[-1]
                return
        names = {use.definition.page for use in fault.outcome.uses} if fault.outcome else set()
        own = catalog_of(book).on_page(fault.page)
        own_id = proposal_target(book, fault.page) if own else ""
        for step in self._steps:
            entry, title = step.entry, proposed_title(step.revision.summary)
            is_near = entry.place.path == fault.page.path or entry.name in names or entry.id == own_id
            if title is not None and not entry.is_proposals_page:  # that edit has changed no rule
                is_near = own is not None and title.casefold() == own.title.casefold()
            if is_near or len(self._steps) == 1:
                yield step

    def _writers(self, leftover: Leftover) -> Iterator[_Step]:
        lines = [line for line in leftover.text.split("\n") if line.strip()]
        for step in (one for one in self._steps if one.entry.is_proposals_page):
            if any(line in step.revision.text and line not in step.before for line in lines):
                yield step
