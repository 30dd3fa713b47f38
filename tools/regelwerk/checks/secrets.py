"""What would tell of the parts that an edition leaves out: proposals and files."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import unquote

from regelwerk.blocks.texts import references_of
from regelwerk.book.book import Book
from regelwerk.book.left_out import hidden_boxes, in_hidden_box, leaves_out_file, without_secrets
from regelwerk.book.links import ToMedia, resolve
from regelwerk.book.page import Page
from regelwerk.checks.editions import audience_of, mentions
from regelwerk.document import tree
from regelwerk.document.diagnostics import Diagnostic, warning
from regelwerk.document.source import Location, Source
from regelwerk.document.walk import find, plain_text, walk
from regelwerk.messages import _
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.history import replaced_text
from regelwerk.proposals.model import Patch
from regelwerk.proposals.overlay import own_overlay
from regelwerk.proposals.record import Change, is_record
from regelwerk.proposals.steps import Step
from regelwerk.proposals.traces import trace_of

_QUOTED_WORDS = 6
_FILE_NAME = re.compile(r"(?<![\w.%+-])[\w.%+-]+")


def secrets_of(book: Book) -> Secrets:
    """For an edition."""
    return book.standing.derived(Secrets)


@dataclass
class Secrets:
    book: Book

    def __post_init__(self) -> None:
        assert self.book.whole and self.book.settings.edition
        self.with_house_rules = self.book.whole
        self.on_disk, self.kinds = self.book.whole.standing, self.book.settings.edition.kinds

    def told_by(self, page: Page) -> Diagnostic | None:
        """Where a proposal changes, brings or quotes what is left out."""
        hint = _("If that is meant, give its header an `audience`. If not, move that part into a proposal of its own.")
        if place := next(self._touching(page), None):
            message = _("This changes or brings a part that the edition leaves out, so the whole proposal is left out.")
            return warning("proposal-excluded", place, message, hint)
        if run := next((one for one in _runs(_words_of(page)) if one in self._telling_runs), None):
            message = _(
                "The words “{words}” stand only in a part that the edition leaves out, so the proposal is left out.",
                words=" ".join(run),
            )
            return warning("proposal-excluded", Location(page.path), message, hint)
        return None

    def _touching(self, page: Page) -> Iterator[Location]:
        catalog = catalog_of(self.on_disk)
        whole = catalog.on_page(self.on_disk.proposal_pages[page.name])
        if whole is None or whole.id in catalog.broken:  # a patch that cannot be read is shown as typed
            for node in find(page.document, tree.Executable):
                places = re.findall(r"(?m)^\w+ *:(.*)", node.text)
                if any(word in node.text.lower() for word in self.kinds) or any(map(self._stands_only_there, places)):
                    yield page.source.locate(node.span)
        for proposal in whole.with_items if whole else ():
            steps = {step.patch: step for step in own_overlay(self.on_disk, proposal).steps if not step.stood}
            for one in proposal.patches:
                is_aimed_there = self._changes(steps[one]) if one in steps else self._may_mean(one)
                if is_aimed_there or self._is_left_out(one.body) or self._stands_only_there(one.until):
                    yield one.location
            for text in proposal.unplaced:
                if self._is_left_out(text.body) or any(map(self._stands_only_there, (text.where, text.old))):
                    yield text.location
            if proposal.record and any(map(self._has_changed, proposal.record.changes)):
                yield Location(page.path)

    def _has_changed(self, change: Change) -> bool:
        if (page := self.on_disk.pages.get(change.page)) and (trace := trace_of(page.source.text, change)):
            start, end = trace.span
            if any(box.start < end and start < box.end for box in hidden_boxes(self._read(page.source))):
                return True
        return self._is_left_out(Source("", replaced_text(change), dialect=self.book.settings.dialect))

    def _changes(self, step: Step) -> bool:
        before, after = self._read(step.before.source), self._read(step.after.source)
        is_placed_there = bool(step.patch.place.block) and in_hidden_box(before, step.target.span)
        return is_placed_there or _boxes(before) != _boxes(after) or bool(audience_of(after) & self.kinds)

    def _may_mean(self, patch: Patch) -> bool:
        """For one that is adopted, or has lost its place."""
        said = patch.old, patch.body.text, patch.place.section, (patch.place.block or ("", ""))[1]
        return any(map(self._stands_only_there, said))

    def _is_left_out(self, text: Source) -> bool:
        """In whole or in part."""
        return bool(audience_of(page := self._read(text)) & self.kinds or hidden_boxes(page))

    def _read(self, source: Source) -> Page:
        return self.book.derived(_read_without, source, self.kinds)

    def _stands_only_there(self, text: str) -> bool:
        words = _spaced([text])
        return len(words.strip()) > 2 and words in self._hidden_words and words not in self._shown_words

    @cached_property
    def _telling_runs(self) -> set[tuple[str, ...]]:
        """Of prose alone, since scenes and formulas are much alike everywhere."""
        prose = (
            plain_text([block])
            for page in self.with_house_rules.pages.values()
            if leaves_out_file(self.book, page.path) or hidden_boxes(self.book.pages[page.name])
            for block in walk(page.document)
            if isinstance(block, tree.Paragraph | tree.Row)
            if leaves_out_file(self.book, page.path) or in_hidden_box(self.book.pages[page.name], block.span)
        )
        runs = {run for text in prose for run in _runs(_spaced([text]))}
        if runs:
            runs.difference_update(_runs(self._shown_words))
            runs.difference_update(_runs(_spaced(plain_text(page.document.children) for page in self._shown_pages)))
        return runs

    @cached_property
    def _shown_pages(self) -> list[Page]:
        return [page for page in self.book.pages.values() if not self.book.settings.excludes(page.path)]

    @cached_property
    def _hidden_words(self) -> str:
        pages = [page for page in self.book.pages.values() if leaves_out_file(self.book, page.path)]
        return _spaced(
            [*(page.source.text for page in pages), *(one for at in self._shown_pages for one in _boxes(at))]
        )

    @cached_property
    def _shown_words(self) -> str:
        return _spaced(map(without_secrets, self._shown_pages))


def only_for_left_out(book: Book, shown: Iterable[Page], whole: Iterable[Page]) -> frozenset[str]:
    """The files that the `whole` texts use, and the `shown` ones do not.

    Data files, front matter and raw wiki markup name theirs without a link, so a bare name counts too.
    """
    assert book.whole
    shown, whole = [*shown], [*whole]
    linked, ever_linked = _linked(book, shown), _linked(book.whole, whole)
    config = book.folder.read(book.settings.config_file).text if book.settings.config_file else ""
    named = _file_names([config, *map(without_secrets, shown)]) - _file_names(map(posixpath.basename, linked))
    ever_named = _file_names(page.source.text for page in whole) - _file_names(map(posixpath.basename, ever_linked))
    unlinked = {name: _FILE_NAME.findall(name.lower())[-1:] for name in book.media - linked}
    return frozenset(
        name
        for name, last in unlinked.items()
        if (name in ever_linked or ever_named.intersection(last)) and not named.intersection(last)
    )


def _words_of(proposal: Page) -> str:
    blocks = [node.text for node in find(proposal.document, tree.Executable) if not node.hidden]
    front = proposal.source.text[slice(*proposal.document.front_matter or (0, 0))]
    prose = (plain_text([node]) for node in proposal.document.children if not is_record(node))
    return _spaced([front, *prose, *blocks])


def _linked(book: Book, pages: Iterable[Page]) -> set[str]:
    found = (resolve(book, page, one.target) for page in pages for _, one in references_of(book, page))
    return {destination.name for destination in found if isinstance(destination, ToMedia)}


def _file_names(texts: Iterable[str]) -> set[str]:
    return {name.rstrip(".") for text in texts for name in _FILE_NAME.findall(unquote(text).lower()) if "." in name}


def _read_without(book: Book, source: Source, kinds: frozenset[str]) -> Page:
    return Page("", source.read_without(kinds) if mentions(source, kinds) else source, book.settings.wiki.naming)


def _boxes(page: Page) -> list[str]:
    return [page.source.text[slice(*span)] for span in hidden_boxes(page)]


def _spaced(texts: Iterable[str]) -> str:
    return " ".join(["", *(word for text in texts for word in re.findall(r"[^\W_]+", text.lower())), ""])


def _runs(spaced: str) -> Iterator[tuple[str, ...]]:
    words = spaced.split()
    return zip(*(words[at:] for at in range(_QUOTED_WORDS)), strict=False)
