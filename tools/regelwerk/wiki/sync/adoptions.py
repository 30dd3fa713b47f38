"""Completing the adoptions that co-authors have asked for in the wiki.

Only these are written unattended. A proposal that is merely `übernommen` in the book may be history, whose text the
group has since reworded or removed.
"""

from __future__ import annotations

import datetime
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field

from regelwerk.book.book import Book
from regelwerk.book.conflicts import conflicts_on
from regelwerk.document.diagnostics import BookError, Diagnostic
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.model import Proposal, Status, id_order
from regelwerk.proposals.presence import unwritten
from regelwerk.workflow.adoption import accept
from regelwerk.workflow.draft import Draft


def asked_for(before: Book, after: Book, earlier: Collection[str]) -> list[str]:
    """The ids that wait after a pull: the earlier ones, and those that it has set to adopted."""
    old = catalog_of(before).by_id
    return waiting(after, {*earlier, *(number for number, one in old.items() if one.status is not Status.ADOPTED)})


def waiting(book: Book, ids: Collection[str]) -> list[str]:
    """Those among them that are set to adopted and not in the rules. A whole proposal stands for its items."""
    known = catalog_of(book).by_id
    found = {
        number
        for number in ids
        if (proposal := known.get(number)) and proposal.status is Status.ADOPTED
        if any(one.status.is_pending or unwritten(book, one) for one in proposal.with_items)
    }
    return sorted((one for one in found if not (known[one].is_item and known[one].number in found)), key=id_order)


@dataclass
class Adoptions:
    book: Book
    """As the adoptions so far have left it."""
    write: Callable[[Draft], Book]
    said: list[str] = field(default_factory=list)
    warnings: list[Diagnostic] = field(default_factory=list)
    refusals: dict[str, list[Diagnostic]] = field(default_factory=dict)

    def run(self, ids: Collection[str]) -> None:
        """All together if that works, since they may need each other. Otherwise as many as can be."""
        while (left := waiting(self.book, ids)) and (done := next(filter(self._accepted, self._groups(left)), None)):
            ids = [one for one in left if one not in done]
        self.refusals = {number: self.refusals[number] for number in left}

    def _groups(self, left: list[str]) -> Iterator[list[str]]:
        """Each is tried alone last, so that its refusal is its own."""
        yield from [left] if len(left) > 1 else ()
        for number in left:
            if 1 < len(group := self._with_required(number, left)) < len(left):
                yield group
            yield [number]

    def _with_required(self, number: str, left: list[str]) -> list[str]:
        catalog, group = catalog_of(self.book), [number]
        for member in group:
            needed = (one for own in catalog.by_id[member].with_items for one in catalog.needs(own))
            group += dict.fromkeys(one.id for one in needed if one.id in left and one.id not in group)
        return group

    def _accepted(self, ids: list[str]) -> bool:
        try:
            if unsettled := [found for number in ids for found in self._conflicts(catalog_of(self.book).by_id[number])]:
                raise BookError(*unsettled)
            draft = accept(self.book, ids, datetime.date.today())
        except BookError as problem:
            self.refusals[ids[0]] = [*problem.diagnostics]
            return False
        self.book = self.write(draft)
        self.said += draft.said
        self.warnings += draft.warnings
        return True

    def _conflicts(self, proposal: Proposal) -> list[Diagnostic]:
        """A patch could land between the marks, and be deleted with them."""
        names = {patch.place.page for one in proposal.with_items for patch in one.patches}
        pages = [proposal.page, *(self.book.pages[name] for name in sorted(names) if name in self.book.pages)]
        return [found for page in pages for found in conflicts_on(page)]
