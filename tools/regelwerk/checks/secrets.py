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
from regelwerk.book.left_out import hidden_boxes, in_hidden_box, leaves_out_file
from regelwerk.book.links import ToMedia, resolve
from regelwerk.book.page import Page
from regelwerk.checks.editions import audience_of, mentions
from regelwerk.document import tree
from regelwerk.document.source import Source
from regelwerk.document.walk import find, plain_text, walk
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.history import replaced_text
from regelwerk.proposals.model import Patch, Proposal
from regelwerk.proposals.overlay import own_overlay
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

    def are_told_by(self, page: Page) -> bool:
        """Whether a proposal is meant for others, or changes, brings or quotes what is left out."""
        if audience_of(page) & self.kinds or self._quotes(page):
            return True
        whole = catalog_of(self.on_disk).on_page(self.on_disk.proposal_pages[page.name])
        if whole is None or whole.id in catalog_of(self.on_disk).broken:  # nothing tells where its patches go
            patches = (node.text for node in find(page.document, tree.Executable))
            places = (found[1] for text in patches for found in re.finditer(r"(?m)^\w+ *:(.*)", text))
            return self._has_box(page.source) or any(map(self._stands_only_there, places))
        return any(map(self._touches, whole.with_items))

    def _touches(self, proposal: Proposal) -> bool:
        steps = {step.patch: step for step in own_overlay(self.on_disk, proposal).steps if not step.stood}
        if any(
            self._changes(steps[one]) if one in steps else self._may_mean(one) or self._is_for_others(one.body)
            for one in proposal.patches
        ):
            return True
        for change in proposal.record.changes if proposal.record else ():
            if page := self.on_disk.pages.get(change.page):
                trace, boxes = trace_of(page.source.text, change), hidden_boxes(self._read(page.source))
                if trace and any(box.start < trace.span.end and trace.span.start < box.end for box in boxes):
                    return True
            if self._has_box(Source("", replaced_text(change), dialect=self.book.settings.dialect)):
                return True
        texts = [(one.body, (one.where, one.old)) for one in proposal.unplaced]
        return any(self._has_box(body) or any(map(self._stands_only_there, said)) for body, said in texts) or any(
            self._has_box(one.body) or self._stands_only_there(one.until) for one in proposal.patches
        )

    def _changes(self, step: Step) -> bool:
        before, after = self._read(step.before.source), self._read(step.after.source)
        is_placed_there = bool(step.patch.place.block) and in_hidden_box(before, step.target.span)
        return is_placed_there or _boxes(before) != _boxes(after) or bool(audience_of(after) & self.kinds)

    def _may_mean(self, patch: Patch) -> bool:
        """For one that is adopted, or has lost its place."""
        said = patch.old, patch.body.text, patch.place.section, (patch.place.block or ("", ""))[1]
        return any(map(self._stands_only_there, said))

    def _is_for_others(self, text: Source) -> bool:
        return bool(audience_of(self._read(text)) & self.kinds)

    def _has_box(self, text: Source) -> bool:
        return bool(hidden_boxes(self._read(text)))

    def _read(self, source: Source) -> Page:
        return self.book.derived(_read_without, source, self.kinds)

    def _stands_only_there(self, text: str) -> bool:
        words = _spaced([text])
        return len(words.strip()) > 2 and words in self._hidden_words and words not in self._shown_words

    def _quotes(self, page: Page) -> bool:
        patches = [node.text for node in find(page.document, tree.Executable) if not node.hidden]
        front = page.source.text[slice(*page.document.front_matter or (0, 0))]
        prose = (plain_text([node]) for node in page.document.children if not isinstance(node, tree.CodeBlock))
        return not self._telling_runs.isdisjoint(_runs(_spaced([front, *prose, *patches])))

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
        return _spaced(map(_around_boxes, self._shown_pages))


def only_for_left_out(book: Book, shown: Iterable[Page], whole: Iterable[Page]) -> frozenset[str]:
    """The files that the `whole` texts use, and the `shown` ones do not.

    Data files, front matter and raw wiki markup name theirs without a link, so a bare name counts too.
    """
    assert book.whole
    shown, whole = [*shown], [*whole]
    linked, ever_linked = _linked(book, shown), _linked(book.whole, whole)
    config = book.folder.read(book.settings.config_file).text if book.settings.config_file else ""
    named = _file_names([config, *map(_around_boxes, shown)]) - _file_names(map(posixpath.basename, linked))
    ever_named = _file_names(page.source.text for page in whole) - _file_names(map(posixpath.basename, ever_linked))
    unlinked = {name: _FILE_NAME.findall(name.lower())[-1:] for name in book.media - linked}
    return frozenset(
        name
        for name, last in unlinked.items()
        if (name in ever_linked or ever_named.intersection(last)) and not named.intersection(last)
    )


def _linked(book: Book, pages: Iterable[Page]) -> set[str]:
    found = (resolve(book, page, one.target) for page in pages for _, one in references_of(book, page))
    return {destination.name for destination in found if isinstance(destination, ToMedia)}


def _file_names(texts: Iterable[str]) -> set[str]:
    return {name.rstrip(".") for text in texts for name in _FILE_NAME.findall(unquote(text).lower()) if "." in name}


def _read_without(book: Book, source: Source, kinds: frozenset[str]) -> Page:
    return Page("", source.read_without(kinds) if mentions(source, kinds) else source, book.settings.wiki.naming)


def _boxes(page: Page) -> list[str]:
    return [page.source.text[slice(*span)] for span in hidden_boxes(page)]


def _around_boxes(page: Page) -> str:
    """Without the definitions of link targets, which may serve only a box."""
    edges = [0, *(edge for span in hidden_boxes(page) for edge in span), len(page.source.text)]
    text = "\n".join(page.source.text[edges[at] : edges[at + 1]] for at in range(0, len(edges), 2))
    return re.sub(r"(?m)^ {0,3}\[[^^\]\n][^\]\n]*\]:.*|<!--(?s:.*?)(?:-->|\Z)", "", text)


def _spaced(texts: Iterable[str]) -> str:
    return " ".join(["", *(word for text in texts for word in re.findall(r"[^\W_]+", text.lower())), ""])


def _runs(spaced: str) -> Iterator[tuple[str, ...]]:
    words = spaced.split()
    return zip(*(words[at:] for at in range(_QUOTED_WORDS)), strict=False)
