"""Rule text that was offered by a proposal, and pasted into its page in the wiki."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from regelwerk.book.book import Book
from regelwerk.checks.publication import for_readers
from regelwerk.document.differences import overlap
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.model import Proposal, Status
from regelwerk.proposals.presence import unwritten
from regelwerk.wiki.merge.texts import merged_text
from regelwerk.wiki.merge.three_way import edits, is_edit, part
from regelwerk.wiki.merge.translation import Translation, looks
from regelwerk.wiki.review.changes import sides_of
from regelwerk.workflow.decisions import set_statuses
from regelwerk.workflow.draft import Draft

_NEARLY_ALIKE = 0.85
_LINE_OF_ITS_OWN = re.compile(r"[|^>]|(?: {2,}|\t+)[*-]")


@dataclass(frozen=True)
class EditedPage:
    """A wiki page that has changed since the last sync."""

    translation: Translation
    base: str
    theirs: str

    def shows(self, old: str, new: str) -> tuple[int, int]:
        """How much of this change was made on the page, and how large it is, in characters."""
        was, now = self._units(old), self._units(new)
        added, removed = (
            {look: text for look, text in one.items() if look not in other} for one, other in ((now, was), (was, now))
        )
        if not added:
            gone = [text for look, text in removed.items() if look in self._gone]
            gone = [text for text in gone if not any(is_edit(text, one) for one in self._fresh.values())]
            return sum(map(len, gone)), sum(map(len, removed.values()))
        found = (text for look, text in added.items() if look in self._fresh or self._has_nearly(text, removed))
        return sum(map(len, found)), sum(map(len, added.values()))

    def base_with_pastes(self, before: str, after: str) -> str:
        """The base as if the last sync had brought what was pasted. The texts are the book's, around the adoption.

        What the merge then finds is where the pasted text differs from the offered one, in its words or its place.
        """
        pasted = self._partly(before.strip("\n"), after.strip("\n"), "\n\n")
        spelt = self.translation.in_spelling_of(self.base, before) if self.base and before else before
        return (
            merged_text(
                spelt, self.base, self.translation.in_spelling_of(spelt, pasted + "\n") if spelt else pasted
            ).text
            + "\n"
        )

    def _partly(self, before: str, after: str, separator: str) -> str:
        old, new = (text.split(separator) if text else [] for text in (before, after))
        result: list[str] = []
        done = 0
        for change in edits(old, new):
            was, now = part(old, change.old), part(new, change.new)
            result += old[done : change.old.start]
            done = change.old.stop
            if separator != "\n" and len(was) == len(now) == 1 and _LINE_OF_ITS_OWN.match(was[0]):
                result.append(self._partly(was[0], now[0], "\n"))
            elif not was:
                result += (text for text in now if self._is_made("", text))
            else:
                result += now if self._is_made(separator.join(was), separator.join(now)) else was
        return separator.join([*result, *old[done:]])

    def _is_made(self, old: str, new: str) -> bool:
        made, size = self.shows(old, new)
        return 2 * made >= size

    @cached_property
    def _fresh(self) -> dict[str, str]:
        return self._beyond(self.theirs, self.base)

    @cached_property
    def _gone(self) -> dict[str, str]:
        return self._beyond(self.base, self.theirs)

    def _beyond(self, text: str, other: str) -> dict[str, str]:
        own = [*self._each_unit(text)]
        more = Counter(look for look, _text in own) - Counter(look for look, _text in self._each_unit(other))
        return {look: unit for look, unit in own if look in more}

    def _has_nearly(self, text: str, replaced: Mapping[str, str]) -> bool:
        """Whether it was pasted and touched up. Another edit of the text that it replaces is nothing of the kind."""
        words = _words(text)
        if any(overlap(words, _words(old)) >= _NEARLY_ALIKE / 2 for old in replaced.values()):
            return False
        return any(overlap(words, _words(one)) >= _NEARLY_ALIKE for one in self._fresh.values())

    def _units(self, text: str) -> dict[str, str]:
        return dict(self._each_unit(text))

    def _each_unit(self, text: str) -> Iterator[tuple[str, str]]:
        """Each block, row and item, after its look. The level of a heading does not count."""
        for one in self.translation.parts(text + "\n"):
            if one.text.startswith("=="):
                yield one.text.strip("= "), one.text
            elif _LINE_OF_ITS_OWN.match(one.text):
                yield from (("".join(looks(self.translation.parts(line))), line) for line in one.text.split("\n"))
            else:
                yield one.look, one.text


def pasted_proposals(book: Book, pages: Mapping[str, EditedPage]) -> list[Proposal]:
    """The proposals and items of which these pages, by name, now show more than half. Of equal ones, the first.

    A deletion alone pastes nothing: its text may have been rewritten, or moved to another page.
    """
    book = _as_pending(for_readers(book))
    found: dict[tuple[tuple[str, str], ...], Proposal] = {}
    for one in catalog_of(book).pending:
        if any(patch.place.page in pages for patch in one.patches):
            sides = [(patch.place.page, old, new) for patch in one.patches for old, new in sides_of(book, patch)]
            amounts = [
                pages.get(name, EditedPage(Translation(book, name), "", "")).shows(old.markup, new.markup)
                for name, old, new in sides
            ]
            is_pasted = any(
                made and new.markup for (made, _size), (_name, _old, new) in zip(amounts, sides, strict=True)
            )
            if is_pasted and 2 * sum(made for made, _size in amounts) > sum(size for _made, size in amounts):
                found.setdefault(tuple((name, new.markup or old.markup) for name, old, new in sides), one)
    return [*found.values()]


def _as_pending(book: Book) -> Book:
    """The group sets the status and pastes the text, in either order."""
    waiting: Sequence[Proposal] = [one for one in catalog_of(book).by_id.values() if unwritten(book, one)]
    draft = Draft(book)
    if waiting:
        set_statuses(draft, dict.fromkeys((one.id for one in waiting), Status.OPEN))
    return draft.book


def _words(text: str) -> Counter[str]:
    return Counter(re.findall(r"\w+", text))
