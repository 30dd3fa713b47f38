"""Whether a patch's text stands on its page already, and whether an adopted one ever got there."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import repeat
from operator import contains
from typing import Literal

from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.book.passages import Passage, by_passage
from regelwerk.document import tree
from regelwerk.document.diagnostics import BookError
from regelwerk.document.differences import differences, matches
from regelwerk.document.source import Span
from regelwerk.proposals.bodies import as_entries
from regelwerk.proposals.catalog import Catalog, catalog_of
from regelwerk.proposals.drift import seen_at
from regelwerk.proposals.model import Patch, Proposal, Status
from regelwerk.proposals.operations import occurrences, replacements
from regelwerk.proposals.parts import Words, body_blocks, body_words, find_part, page_words, resembles, words_of
from regelwerk.proposals.places import Target, find_target

Presence = Literal["present", "doubtful", "absent"]

_DISTINCT_SUBSTITUTE = 8
_NEARLY_ALL = 0.9


def stands(catalog: Catalog, page: Page, patch: Patch, target: Target | None) -> bool:
    """Whether the page holds the patch's very text where it belongs. `target` is None if its place is gone."""
    if patch.do == "create":
        return page.source.text.split() == patch.body.text.split()
    if patch.do == "substitute":
        return _is_substituted(page, patch, target)
    if patch.deletes:
        return False
    if target and target.kind == "block" and patch.do in ("start", "end"):
        return _holds_entries(page, patch, target.blocks[-1])
    if not (runs := _runs(page, body_words(patch.body))):
        return False
    if target is None:
        return patch.do == "replace" and not _has_twin(catalog, patch)
    if patch.do == "replace":
        return _is_replaced(page, patch, target, runs)
    return any(_is_at_place(catalog, page, patch, target, run) for run in runs)


def unwritten(book: Book, proposal: Proposal) -> dict[Patch, Presence]:
    """The patches of an adopted proposal whose text may never have reached the pages.

    Without a record from `accept`, only the pages can tell, and their text may have been edited since.
    """
    if proposal.status is not Status.ADOPTED or proposal.record:
        return {}
    found = {patch: _presence(book, patch) for patch in proposal.patches}
    return {patch: presence for patch, presence in found.items() if presence != "present"}


def with_unwritten(book: Book, proposals: Iterable[Proposal]) -> list[Proposal]:
    """These and all that they require, required ones first, as far as their text is not in the rules."""
    found: dict[Proposal, None] = {}
    seen: set[Proposal] = set()

    def visit(proposal: Proposal) -> None:
        is_missing = proposal.status is not Status.ADOPTED or "absent" in unwritten(book, proposal).values()
        if is_missing and proposal not in seen:
            seen.add(proposal)
            for required in catalog_of(book).needs(proposal):
                visit(required)
            found[proposal] = None

    for one in proposals:
        visit(one)
    return list(found)


def _presence(book: Book, patch: Patch) -> Presence:
    catalog, page, target = catalog_of(book), book.pages.get(patch.place.page), None
    if page is None:
        return "absent"
    with suppress(BookError):
        target = find_target(page, patch, catalog.part(patch))
    if patch.do == "create" or stands(catalog, page, patch, target):
        return "present"
    if patch.deletes:
        return "absent" if target else "present"
    if patch.do == "substitute":
        return "absent" if occurrences(page.source, patch.old, (target or _whole(page)).span) else "present"
    if target and target.kind == "block" and patch.do in ("start", "end"):
        return "present" if _holds_edited_entries(page, patch, target.blocks[-1]) else "absent"
    if not (part := find_part(page, patch)):
        return "absent"
    if target is None:
        return "present"
    if patch.do == "replace":
        return _edited_or_old(page, patch, target, part)
    run = Span(part[0].span.start, part[-1].span.end)
    return "present" if _is_at_place(catalog, page, patch, target, run) else "absent"


def _edited_or_old(page: Page, patch: Patch, target: Target, part: Sequence[tree.Block]) -> Presence:
    """The place holds something like the patch's text: that text edited, or the old one that it was made from."""
    if patch.seen == seen_at(page, target):
        return "absent"
    if part[0].span.start < target.span.start or part[-1].span.end > target.span.end:
        return "present"
    wanted, there = _flat(body_words(patch.body)), _flat([*map(words_of, target.blocks)])
    lost = [wanted[at] for change in differences(wanted, there) for at in change.old]
    is_near = len(lost) <= (1 - _NEARLY_ALL) * len(wanted) and not any(re.search(r"\d|^[IVX]+$", one) for one in lost)
    return "doubtful" if is_near else "absent"


def _is_substituted(page: Page, patch: Patch, target: Target | None) -> bool:
    """A bare `6` on the page proves nothing, so a short new text counts only where it holds the old one."""
    span, new = (target or _whole(page)).span, patch.body.text
    is_distinct = patch.old in new or len(new) >= _DISTINCT_SUBSTITUTE
    if not is_distinct or len(found := occurrences(page.source, new, span)) < patch.count:
        return False
    old = occurrences(page.source, patch.old, span)
    return all(any(around.start <= one.start and one.end <= around.end for around in found) for one in old)


def _is_replaced(page: Page, patch: Patch, target: Target, runs: Sequence[Span]) -> bool:
    """Markup counts here, since a patch may do no more than mend a link."""
    change = replacements(page.source, patch, target, ())[0]
    old = page.source.text[change.span.start : change.span.end]
    start = change.span.end - len(old.lstrip())
    reaches_beyond = (
        run.start <= start and run.end >= change.span.end and run != (start, change.span.end) for run in runs
    )
    return old.split() == change.text.text.split() or any(reaches_beyond)


def _is_at_place(catalog: Catalog, page: Page, patch: Patch, target: Target, run: Span) -> bool:
    """A whole section counts anywhere on the page. Other text, such as a pointer, may well stand in several."""
    words, has_twin = body_words(patch.body), _has_twin(catalog, patch)
    if not has_twin and len(words) > 1 and any(one[0] == "Heading" for one in words):
        return True
    offset = replacements(page.source, patch, target, ())[0].span.start
    between = Span(run.end, offset) if run.end <= offset else Span(offset, max(offset, run.start))
    passed = [block for block in page.document.children if between.start <= block.span.start < between.end]
    return not passed if has_twin else not any(isinstance(block, tree.Heading) for block in passed)


def _has_twin(catalog: Catalog, patch: Patch) -> bool:
    others = catalog.patches_by_page.get(patch.place.page, ())
    return any(one.body.text == patch.body.text and one.place != patch.place for one in others)


def _runs(page: Page, wanted: tuple[Words, ...]) -> list[Span]:
    """Each run of blocks with exactly these words, also inside a quote or an admonition."""
    there = by_passage(page, _all_words)
    if not all(any(map(contains, there, repeat(one))) for one in wanted):
        return []
    runs = []
    for blocks, words in _block_lists(page):
        for start in range(len(words) if wanted else 0):
            if words[start] == wanted[0] and words[start : start + len(wanted)] == wanted:
                runs.append(Span(blocks[start].span.start, blocks[start + len(wanted) - 1].span.end))
    return runs


def _all_words(passage: Passage) -> set[Words]:
    return {one for _, words in _block_lists(passage) for one in words}


def _block_lists(page: Page) -> Iterator[tuple[Sequence[tree.Block], tuple[Words, ...]]]:
    yield page.document.children, page.derived(page_words)
    for block in page.document.children:
        if isinstance(block, tree.Quote | tree.Admonition):
            yield block.children, tuple(map(words_of, block.children))


def _holds_entries(page: Page, patch: Patch, block: tree.Block) -> bool:
    new, there = _entries(as_entries(patch, block, page.source.text).text), _entries_of(page, block)
    if isinstance(block, tree.Paragraph):
        new_words, words = " ".join(_flat(new)), " ".join(_flat(there))
        return len(_flat(new)) > 2 and f" {new_words} " in f" {words} "
    return bool(new) and any(there[at : at + len(new)] == new for at in range(len(there)))


def _holds_edited_entries(page: Page, patch: Patch, block: tree.Block) -> bool:
    if isinstance(block, tree.Paragraph):
        wanted = _flat([*map(words_of, body_blocks(patch.body))])
        return resembles(("", *wanted), ("", *(wanted[at] for at in matches(wanted, words_of(block)[1:]))))
    there = _entries_of(page, block)
    found = [any(resembles(new, old) for old in there) for new in _entries(patch.body.text)]
    return 2 * sum(found) >= len(found)


def _entries_of(page: Page, block: tree.Block) -> list[Words]:
    return _entries(page.source.text[block.span.start : block.span.end])


def _entries(text: str) -> list[Words]:
    """The words of each line, without a list's numbers."""
    lines = (re.findall(r"\w+", re.sub(r"^[\s>]*\d+[.)] ", "", line)) for line in text.split("\n"))
    return [("", *words) for words in lines if words]


def _flat(blocks: Sequence[Words]) -> list[str]:
    return [word for words in blocks for word in words[1:]]


def _whole(page: Page) -> Target:
    return Target("page", page.document.children, 0)
