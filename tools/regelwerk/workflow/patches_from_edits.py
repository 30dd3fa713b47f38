"""The patches that turn a page into an edited version of it. Each is tried before it is chosen."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.document import tree
from regelwerk.document.diagnostics import BookError, refusal
from regelwerk.document.source import Location, Source, Span
from regelwerk.messages import _
from regelwerk.proposals.drift import seen_value
from regelwerk.proposals.patch_writer import Keys, WrittenPatch, headings_above, section_end, section_keys
from regelwerk.proposals.reader import next_number
from regelwerk.proposals.steps import apply_patches
from regelwerk.workflow.edited_stretches import Stretch, parts_of, stretches, with_unsayable_edits
from regelwerk.workflow.patch_wordings import BlockEdit, Wording, substitutions, wordings

_MANY_STRETCHES = 100
"""A page with more has been written anew."""


@dataclass(frozen=True, slots=True)
class PagePatches:
    patches: tuple[WrittenPatch, ...]
    rest: str | None
    """The old text with the edits that no patch can say, mostly none. Applied to it, the patches give the new text.

    None for a new page, which is given apart from blank lines at its start and end.
    """


def patches_from_edits(book: Book, name: str, new_text: str) -> PagePatches:
    """From the page as the book has it, if it does, to this text. Raises `edit-not-a-patch` if no patches do that."""
    if (old := book.pages.get(name)) is None:
        return _new_page(book, name, new_text)
    new = _with_text(old, new_text)
    rest = _with_text(old, with_unsayable_edits(old, new))
    start, found = _Progress(book, rest, ()), list(stretches(rest, new))
    done = start if len(found) <= _MANY_STRETCHES else None
    for stretch in found:
        done = done and (done.through(rest, new, parts_of(rest, new, stretch)) or done.through(rest, new, [stretch]))
    if not (done := done or start.rewritten(new)):
        message = _("No patch can say how this page was edited.")
        hint = _("Undo the edits at its very start and end, or write the patch with `regelwerk proposal new --page`.")
        raise refusal("edit-not-a-patch", Location(old.path), message, hint)
    return PagePatches(done.patches, rest.source.text)


@dataclass(frozen=True, slots=True)
class _Progress:
    book: Book
    page: Page
    """With the patches applied."""
    patches: tuple[WrittenPatch, ...]

    def through(self, old: Page, new: Page, parts: Iterable[Stretch]) -> _Progress | None:
        """All above these stretches is done already."""
        done: _Progress | None = self
        for part in parts:
            done = done and done._said(old, new, part)
        return done

    def rewritten(self, new: Page) -> _Progress | None:
        blocks, text = new.document.children, new.source.text
        bodies = [text[blocks[0].span.start : blocks[-1].span.end] if blocks else ""]
        bodies += [text[blocks[1].span.start : blocks[-1].span.end]] if len(blocks) > 1 else []
        levels = [{}, *({"level": str(one.level)} for one in blocks[:2] if isinstance(one, tree.Heading))]
        whole = [WrittenPatch({"do": "replace", **level}, body) for body in bodies for level in levels]
        return self._first_to_give(text, ([one] for one in whole)) or self._substituted(
            text, [({}, _extent(self.page))]
        )

    def _said(self, old: Page, new: Page, part: Stretch) -> _Progress | None:
        was, now = old.source.text, new.source.text
        goal = now[: part.new_span.end] + was[part.old_span.end :]
        if goal == self.page.source.text:
            return self
        edit = BlockEdit(
            new.document.children[: part.new.start] + old.document.children[part.old.start :],
            range(part.new.start, part.new.start + len(part.old)),
            new.document.children[part.new.start : part.new.stop],
            was[slice(*part.old_span)].strip("\n"),
            now[slice(*part.new_span)].strip("\n"),
        )
        nearly: list[_Progress] = []
        for done in self._tried(wordings(edit)):
            if done.page.source.text == goal:
                return done
            nearly += [done] * (done.page.source.text.split() == goal.split())
        # A readable patch and one that mends the blank lines beside it are better than all of it in `new`.
        attempts = (one._substituted(goal, one._places(part.new.start)) for one in (*nearly[:1], self))
        return next(filter(None, attempts), None)

    def _places(self, index: int) -> list[tuple[Keys, Span]]:
        """The sections around this block from the inside out, and the page."""
        blocks = self.page.document.children
        sections = ((at, section_end(blocks, at) - 1) for at in headings_above(blocks, index) if at)
        found = [
            (section_keys(blocks, at), Span(blocks[at].span.start, blocks[last].span.end)) for at, last in sections
        ]
        return [*found, ({}, _extent(self.page))]

    def _substituted(self, goal: str, places: Sequence[tuple[Keys, Span]]) -> _Progress | None:
        return self._first_to_give(goal, ([one] for one in substitutions(self.page.source.text, goal, places)))

    def _first_to_give(self, goal: str, options: Iterable[Wording]) -> _Progress | None:
        return next((done for done in self._tried(options) if done.page.source.text == goal), None)

    def _tried(self, options: Iterable[Wording]) -> Iterator[_Progress]:
        for wording in options:
            done = self
            with suppress(BookError):
                for patch in wording:
                    done = done._with(patch)
                yield done

    def _with(self, written: WrittenPatch) -> _Progress:
        """Raises a BookError if the patch is invalid or finds no place."""
        written = replace(written, keys={"page": self.page.name, **written.keys})
        book = replace(self.book, pages={self.page.name: self.page}, base=self.book.standing)
        overlay = apply_patches(book, (), [written.read(next_number(self.book))])
        if not overlay.steps:
            raise BookError(*(one for found in overlay.unplaced.values() for one in found))
        step = overlay.steps[0]
        if step.target.kind == "block" or step.patch.do == "replace":  # new text beside a section does not rest on it
            written = written.with_keys(seen=seen_value(step.before, step.target))
        return _Progress(self.book, step.after, (*self.patches, written))


def _new_page(book: Book, name: str, text: str) -> PagePatches:
    if not text.strip():
        path = book.blank_page(name).path
        raise refusal("edit-not-a-patch", Location(path), _("This new page is empty."), _("Write it, or remove it."))
    return PagePatches((WrittenPatch({"page": name, "do": "create"}, text.rstrip().lstrip("\n")),), None)


def _with_text(page: Page, text: str) -> Page:
    source = Source(page.path, text, dialect=page.source.dialect)
    return page if text == page.source.text else Page(page.name, source, page.naming)


def _extent(page: Page) -> Span:
    blocks = page.document.children
    return Span(blocks[0].span.start, blocks[-1].span.end) if blocks else Span(0, 0)
