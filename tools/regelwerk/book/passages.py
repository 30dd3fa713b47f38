"""A page as a row of passages, each from one heading to the next, so that a patch costs no more than what it touches.

A passage is itself a page, with the same name, and its findings have the positions that they have on the whole page.
A patched page shares all passages but those around the change with the page before, and all that is derived from them.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import fields, replace
from functools import cached_property
from itertools import accumulate, chain, pairwise
from typing import Any, NamedTuple, Self, TypeVar, TypeVarTuple, cast

from regelwerk.book.book import Book
from regelwerk.book.links import anchors_of, other_spellings
from regelwerk.book.outline import Outline, joined_outline
from regelwerk.book.page import Page
from regelwerk.document import tree
from regelwerk.document.diagnostics import BookError, Diagnostic
from regelwerk.document.source import NOWHERE, Source, Span

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

_FOLLOWED_STEPS = 20
"""Results are built on those of the page before, through at most so many patches in one go."""
_TABLE_TAG = re.compile(r"</?table\b", re.IGNORECASE)
_REACHES_FAR = re.compile(rf"\]:|\[\^|{_TABLE_TAG.pattern}", re.IGNORECASE)
"""Markup whose reading depends on other passages, or changes theirs: link definitions, footnotes and HTML tables."""
_DEFINED_LABEL = re.compile(r"\[(?:\\.|[^\[\]\\]){1,999}\](?=:)", re.DOTALL)


class Passage(Page):
    def __init__(
        self,
        page: Page,
        source: Source,
        span: Span,
        blocks: tuple[tree.Block, ...],
        problems: tuple[Diagnostic, ...],
        root: Span,
    ) -> None:
        super().__init__(page.name, source, page.naming)
        self.span = span
        """In its source, which is all the text that was parsed with it."""
        self.root = root
        """The text of the unpatched page that it is, or has come from."""
        self._reading = tree.Document(blocks), problems


class PatchedPage(Page):
    """Only its `document` parses the whole text again."""

    def __init__(self, before: Page, source: Source, changed: Span) -> None:
        """`changed` covers all that differs, in the text of `before`."""
        super().__init__(before.name, source, before.naming)
        self.before = before
        self.depth: int = before.depth + 1 if isinstance(before, PatchedPage) else 1
        old, (first, last) = passages_of(before), _around(before, changed)
        if (new := _reparsed(self, first, last)) is None:
            first, last = 0, len(old)
            new = _split(self, source, len(source.text), *self._reading, Span(0, old[-1].root.end))
            self.labels = _labels_in(source.text)
        else:
            self.labels = _labels(before)
        self.replaced, self.removed, self.added = slice(first, last), old[first:last], new
        self.passages = old[:first] + new + old[last:]
        is_same = targets_in(self.removed) == targets_in(new) and not any(one.outline.anchors for one in new)
        self.with_same_targets: Page = getattr(before, "with_same_targets", before) if is_same else self
        self.had_problems: bool = any(one._reading[1] for one in new) or (
            before.had_problems if isinstance(before, PatchedPage) else bool(before._reading[1])
        )

    @cached_property
    def outline(self) -> Outline:
        if self.had_problems:  # passages do not tell which of them are left
            return super().outline
        shifts = (start - one.span.start for start, one in zip(starts_of(self), self.passages, strict=False))
        return joined_outline([one.outline for one in self.passages], shifts, self.naming)

    def derived(self, compute: Callable[[Self, *Arguments], T], *arguments: *Arguments) -> T:
        """Following a link into the page must not cost a walk through all its headings."""
        asked: Any = compute
        if asked in (anchors_of, other_spellings) and self.with_same_targets is not self:
            return cast(T, self.with_same_targets.derived(asked))
        return (
            cast(T, super().derived(_joined_anchors)) if asked is anchors_of else super().derived(compute, *arguments)
        )


class Difference(NamedTuple):
    removed: tuple[Passage, ...]
    added: tuple[Passage, ...]


def passages_of(page: Page) -> tuple[Passage, ...]:
    if isinstance(page, PatchedPage):
        return page.passages
    return (page,) if isinstance(page, Passage) else page.derived(_own_passages)


def by_passage(page: Page, compute: Callable[[Passage, *Arguments], T], *arguments: *Arguments) -> list[T]:
    """`compute(passage, *arguments)` for each passage, each worked out once."""
    if (key := (by_passage, compute, arguments)) in page._derived:
        return cast(list[T], page._derived[key])
    if isinstance(page, PatchedPage) and (page.depth <= _FOLLOWED_STEPS or key in page.before._derived):
        results = by_passage(page.before, compute, *arguments).copy()
        results[page.replaced] = [one.derived(compute, *arguments) for one in page.added]
    else:
        results = [one.derived(compute, *arguments) for one in passages_of(page)]
    page._derived[key] = results
    return results


def starts_of(page: Page) -> list[int]:
    """Where each passage starts in the page's text, and where the last one ends."""
    return page.derived(_starts)


def index_at(page: Page, offset: int) -> int:
    """That of the passage which holds the offset."""
    return min(bisect_right(starts_of(page), offset), len(passages_of(page))) - 1


def shift_of(page: Page, index: int) -> int:
    """What turns an offset in that passage's source into one in the page's."""
    return starts_of(page)[index] - passages_of(page)[index].span.start


def blocks_from(page: Page, first: int) -> Iterator[tree.Block]:
    """The blocks from that passage on, with the spans that they have in the page."""
    for index, passage in enumerate(passages_of(page)[first:], first):
        shift = shift_of(page, index)
        yield from (_moved(block, shift) if shift else block for block in passage.document.children)


def root_of(page: Page, span: Span) -> Span:
    """The text of the unpatched page from which the passages at this span have come."""
    passages = passages_of(page)
    return Span(passages[index_at(page, span.start)].root.start, passages[index_at(page, span.end)].root.end)


def targets_in(pages: Iterable[Page]) -> list[tuple[str | None, str]]:
    """What links can lead to: each heading's title and own id, and each other anchor."""
    targets: list[tuple[str | None, str]] = []
    for page in pages:
        targets += ((one.title, one.own_id) for one in page.outline.sections)
        targets += ((None, name) for name, _ in page.outline.anchors)
    return targets


def keeps_targets(removed: Iterable[Page], added: Iterable[Page]) -> bool:
    """Whether all that links could lead to is still there, in the same order."""
    left = iter(targets_in(added))
    return all(target in left for target in targets_in(removed))


def changed_pages(book: Book) -> list[Page]:
    """The pages of an overlay that differ from the book on disk."""
    before = book.standing.pages
    return [page for name, page in book.pages.items() if before.get(name) is not page]


def differences(book: Book) -> dict[str, Difference]:
    """Between an overlay's pages and those on disk, by name."""
    return book.derived(_differences)


def _differences(book: Book) -> dict[str, Difference]:
    found = {}
    for page in book.derived(changed_pages):
        before = book.standing.pages.get(page.name)
        if isinstance(page, PatchedPage) and page.before is before:
            found[page.name] = Difference(page.removed, page.added)
        else:
            old, new = passages_of(before) if before else (), passages_of(page)
            kept = set(old).intersection(new)
            found[page.name] = Difference(*(tuple([one for one in side if one not in kept]) for side in (old, new)))
    return found


def _joined_anchors(page: Page) -> dict[str, tuple[str, str]]:
    """As `anchors_of` gives them. Only where a heading is repeated do they depend on other passages."""
    others, own_ids, headings = ([*chain.from_iterable(kind)] for kind in zip(*by_passage(page, _anchors), strict=True))
    return dict(others + own_ids + headings) if len(dict(headings)) == len(headings) else anchors_of(page)


def _anchors(passage: Passage) -> tuple[list[tuple[str, tuple[str, str]]], ...]:
    outline = passage.outline
    return (
        [(name, (name, section)) for name, section in outline.anchors],
        [(one.own_id, (one.anchor, one.anchor)) for one in outline.sections if one.own_id],
        [(one.anchor, (one.anchor, one.anchor)) for one in outline.sections],
    )


def _own_passages(page: Page) -> tuple[Passage, ...]:
    return _split(page, page.source, len(page.source.text), *page._reading, None)


def _split(
    page: Page, source: Source, end: int, document: tree.Document, problems: tuple[Diagnostic, ...], root: Span | None
) -> tuple[Passage, ...]:
    """The first passage carries the problems. So patched text that has some stays in one piece, and they go with it."""
    text, blocks = source.text, document.children
    tags = [tag.start() for tag in _TABLE_TAG.finditer(text)] or [-1]
    cuts = [
        (index, start)
        for index, block in enumerate(() if problems and root else blocks)
        if isinstance(block, tree.Heading)
        and (start := block.span.start)
        and text[start - 1] == "\n"
        and text[start] != "<"
        and not tags[0] <= start <= tags[-1]
    ]
    return tuple(
        Passage(page, source, span := Span(start, stop), blocks[first:last], () if start else problems, root or span)
        for (first, start), (last, stop) in pairwise([(0, 0), *cuts, (len(blocks), end)])
    )


def _around(page: Page, changed: Span) -> tuple[int, int]:
    """The passages that a change touches. One that reaches a heading's lines may make it part of the text above."""
    starts, passages = starts_of(page), passages_of(page)
    first = index_at(page, changed.start)
    if first and changed.start < passages[first].document.children[0].span.end + shift_of(page, first):
        first -= 1
    return first, max(first + 1, bisect_left(starts, changed.end + 1, hi=len(passages)))


def _reparsed(page: PatchedPage, first: int, last: int) -> tuple[Passage, ...] | None:
    """What takes the place of these passages. None unless it is sure to read there as it does alone.

    It is parsed together with the next heading, which comes out as one only if nothing was left open.
    """
    from regelwerk.markdown.front_matter import find_front_matter
    from regelwerk.markdown.reader import read_markdown

    before, text = page.before, page.source.text
    old, starts = passages_of(before), starts_of(before)
    start, end = starts[first], starts[last] + len(text) - len(before.source.text)
    following = old[last].document.children[0].span.end - old[last].span.start if last < len(old) else 0
    source = page.source.excerpt(start, end + following)
    both = f"{before.source.text[start : starts[last]]}\n{source.text}"
    if _REACHES_FAR.search(both) or find_front_matter(text) != find_front_matter(before.source.text):
        return None
    if page.source.dialect.reaches_far(before.source.text + source.text):
        return None
    if (labels := _labels(before)) and any(map(_folded(both).__contains__, labels)):
        return None
    try:
        reading = read_markdown(source, front_matter=not first)
        blocks, problems = reading.document.children, reading.problems
        if first and not _is_heading_at(blocks[:1], 0):
            return None
        if following and not _is_heading_at(blocks[-1:], end - start):
            return None
        if following and problems:
            problems = read_markdown(page.source.excerpt(start, end), front_matter=not first).problems
    except BookError:
        return None
    root = Span(old[first].root.start, old[last - 1].root.end)
    return _split(page, source, end - start, tree.Document(blocks[:-1] if following else blocks), problems, root)


def _is_heading_at(blocks: Sequence[tree.Block], offset: int) -> bool:
    return any(isinstance(block, tree.Heading) and block.span.start == offset for block in blocks)


def _labels(page: Page) -> frozenset[str]:
    """Those that the page may define for reference links."""
    return page.labels if isinstance(page, PatchedPage) else page.derived(_own_labels)


def _own_labels(page: Page) -> frozenset[str]:
    return _labels_in(page.source.text)


def _labels_in(text: str) -> frozenset[str]:
    return frozenset(map(_folded, _DEFINED_LABEL.findall(text) if "]:" in text else ()))


def _folded(text: str) -> str:
    return re.sub(r"[\s>]+", "", text).lower().upper()


def _starts(page: Page) -> list[int]:
    return [*accumulate(by_passage(page, _length), initial=0)]


def _length(passage: Passage) -> int:
    return passage.span.end - passage.span.start


def _moved(node: Any, shift: int) -> Any:
    changes: dict[str, object] = {}
    for field in fields(node):
        value = getattr(node, field.name)
        if isinstance(value, Span):
            changes[field.name] = value if value is NOWHERE else value.moved(shift)
        elif field.name == "line_offsets":
            changes[field.name] = tuple(offset + shift for offset in value)
        elif field.name in ("children", "title") and isinstance(value, tuple):
            changes[field.name] = tuple(_moved(child, shift) for child in value)
    return replace(node, **changes) if changes else node
