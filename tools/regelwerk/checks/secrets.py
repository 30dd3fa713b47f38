"""What would tell of the parts that an edition leaves out: proposals and files."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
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
from regelwerk.document.source import Location, Source, Span
from regelwerk.document.walk import find, plain_text, rewrite, walk
from regelwerk.messages import _
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.history import replaced_text
from regelwerk.proposals.model import Patch, Proposal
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
        """Where a proposal changes or quotes what is left out, or brings it alone."""
        hint = _("If that is meant, give its header an `audience`. If not, move that part into a proposal of its own.")
        if place := next(self._touching(page), None):
            message = _("This is about a part that the edition leaves out, so the whole proposal is left out.")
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
                if is_aimed_there or self._brings_only_secrets(one) or self._stands_only_there(one.until):
                    yield one.location
            for text in proposal.unplaced:
                if self._is_left_out(text.body) or any(map(self._stands_only_there, (text.where, text.old))):
                    yield text.location
            if proposal.record and any(self._has_changed(one, proposal) for one in proposal.record.changes):
                yield Location(page.path)

    def _has_changed(self, change: Change, proposal: Proposal) -> bool:
        if (page := self.on_disk.pages.get(change.page)) and (trace := trace_of(page.source.text, change)):
            (start, end), text = trace.span, page.source.text
            brought = {box for one in proposal.patches for box in _box_words(self._read(one.body))}
            touched = (box for box in hidden_boxes(self._read(page.source)) if box.start < end and start < box.end)
            if any(_spaced([text[slice(*box)]]) not in brought for box in touched):
                return True
        return self._is_left_out(Source("", replaced_text(change), dialect=self.book.settings.dialect))

    def _changes(self, step: Step) -> bool:
        before, after = self._read(step.before.source), self._read(step.after.source)
        is_placed_there = bool(step.patch.place.block) and in_hidden_box(before, step.target.span)
        expected = Counter(_boxes(before))
        added = Counter(_boxes(after)) - expected
        has_own_boxes_only = not expected - Counter(_boxes(after)) and (
            sorted(_spaced([one]) for one in added.elements()) == _box_words(self._read(step.patch.body))
        )
        return is_placed_there or not has_own_boxes_only or bool(audience_of(after) & self.kinds)

    def _brings_only_secrets(self, patch: Patch) -> bool:
        """Or has them in a `substitute`, which is quoted as typed. Any other text can be shown without its boxes."""
        text = self._read(patch.body)
        shown = rewrite(text.document, lambda node: () if tree.is_hidden(node) else None)
        has_more = patch.do != "substitute" and (plain_text(shown.children) or any(find(shown, tree.Executable)))
        return bool(audience_of(text) & self.kinds or (hidden_boxes(text) and not has_more))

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
        runs: set[tuple[str, ...]] = set()
        for page in self.with_house_rules.pages.values():
            if leaves_out_file(self.book, page.path):
                runs.update(_prose_runs(page))
            elif hidden_boxes(shown := self.book.pages[page.name]):
                runs.update(_prose_runs(page, hidden_in=shown))
        for patch in (one for proposal in catalog_of(self.on_disk).by_id.values() for one in proposal.patches):
            if hidden_boxes(shown := self._read(patch.body)):
                whole = Page("", patch.body, shown.naming)
                runs |= {*_prose_runs(whole, hidden_in=shown)} - {*_prose_runs(shown)}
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
    named = _file_names([config, *map(_shown_text, shown)]) - _file_names(map(posixpath.basename, linked))
    ever_named = _file_names(page.source.text for page in whole) - _file_names(map(posixpath.basename, ever_linked))
    unlinked = {name: _FILE_NAME.findall(name.lower())[-1:] for name in book.media - linked}
    return frozenset(
        name
        for name, last in unlinked.items()
        if (name in ever_linked or ever_named.intersection(last)) and not named.intersection(last)
    )


def _words_of(proposal: Page) -> str:
    blocks = (
        line
        for node in find(proposal.document, tree.Executable)
        for line, start in zip(node.text.split("\n"), node.line_offsets, strict=False)
        if not (node.hidden or in_hidden_box(proposal, Span(last := start + len(line) - 1, last)))
    )
    front = proposal.source.text[slice(*proposal.document.front_matter or (0, 0))]
    prose = (plain_text([node]) for node in proposal.document.children if not is_record(node))
    return _spaced([front, *prose, *blocks])


def _shown_text(page: Page) -> str:
    """The record of an adoption quotes the page around each change."""
    text = without_secrets(page)
    for record in filter(is_record, page.document.children) if "adopted" in text else ():
        text = text.replace(page.source.text[slice(*record.span)], "")
    return text


def _linked(book: Book, pages: Iterable[Page]) -> set[str]:
    found = (resolve(book, page, one.target) for page in pages for _, one in references_of(book, page))
    return {destination.name for destination in found if isinstance(destination, ToMedia)}


def _file_names(texts: Iterable[str]) -> set[str]:
    return {name.rstrip(".") for text in texts for name in _FILE_NAME.findall(unquote(text).lower()) if "." in name}


def _read_without(book: Book, source: Source, kinds: frozenset[str]) -> Page:
    return Page("", source.read_without(kinds) if mentions(source, kinds) else source, book.settings.wiki.naming)


def _boxes(page: Page) -> list[str]:
    return [page.source.text[slice(*span)] for span in hidden_boxes(page)]


def _box_words(page: Page) -> list[str]:
    """The same wherever a patch puts its boxes, however it indents them and shifts their headings."""
    return sorted(_spaced([one]) for one in _boxes(page))


def _prose_runs(page: Page, hidden_in: Page | None = None) -> Iterator[tuple[str, ...]]:
    for block in walk(page.document):
        if isinstance(block, tree.Paragraph | tree.Row) and (not hidden_in or in_hidden_box(hidden_in, block.span)):
            yield from _runs(_spaced([plain_text([block])]))


def _spaced(texts: Iterable[str]) -> str:
    return " ".join(["", *(word for text in texts for word in re.findall(r"[^\W_]+", text.lower())), ""])


def _runs(spaced: str) -> Iterator[tuple[str, ...]]:
    words = spaced.split()
    return zip(*(words[at:] for at in range(_QUOTED_WORDS)), strict=False)
