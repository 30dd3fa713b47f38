"""Headings that were renamed in the wiki. What points at them follows, as after `regelwerk move`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from regelwerk.book.page import Page
from regelwerk.document import tree
from regelwerk.document.differences import differences
from regelwerk.document.walk import plain_text
from regelwerk.messages import _
from regelwerk.wiki.merge.three_way import edits, is_edit
from regelwerk.workflow.draft import Draft
from regelwerk.workflow.moves import retitle


class Renamed(NamedTuple):
    number: int
    """Among the headings of the page as it is now."""
    old: str
    """As it was typed."""
    title: str


def follow_headings(draft: Draft, before: Page) -> list[str]:
    """The draft has the page as the wiki's edits left it, and keeps its headings as they are typed there.

    Returns the new titles.
    """
    found = [*_renamed(before, draft.book.pages[before.name])]
    typed = [_retype(draft, before.name, one.number, one.old) for one in found]
    for one, text in zip(found, typed, strict=True):
        sequel = Draft(draft.book)
        page = sequel.book.pages[before.name]
        start = _headings(page)[one.number].span.start
        retitle(sequel, page, next(each for each in page.outline.sections if each.start == start), one.title)
        draft.take(sequel)
        _retype(draft, before.name, one.number, text)
    return [_("“{title}”", title=one.title) for one in found]


def _retype(draft: Draft, name: str, number: int, text: str) -> str:
    """Returns what stood there."""
    page = draft.book.pages[name]
    span = _headings(page)[number].text_span
    draft.replace(page.path, [(span, text)])
    return page.source.text[slice(*span)]


def _renamed(before: Page, after: Page) -> Iterator[Renamed]:
    """A heading with a new title counts as the old one if the text below it is still much the same."""
    old, new = _headings(before), _headings(after)
    old_titles, new_titles = ([plain_text(one.children) for one in side] for side in (old, new))
    if old_titles == new_titles:
        return
    old_texts, new_texts = _texts(before), _texts(after)
    for removed, added in differences(old_titles, new_titles):
        pairs = [*zip(removed, added, strict=True)] if len(removed) == len(added) else []
        if not pairs:  # headings have come or gone as well
            was, now = ([texts[at] for at in side] for texts, side in ((old_texts, removed), (new_texts, added)))
            changes = [one for one in edits(was, now) if len(one.old) == len(one.new) == 1]
            same = [
                (i, now.index(text)) for i, text in enumerate(was) if text and now.count(text) == was.count(text) == 1
            ]
            pairs = [(removed[i], added[k]) for i, k in {*same, *((one.old[0], one.new[0]) for one in changes)}]
        for i, k in sorted(pairs):
            is_moved = new_titles.count(old_titles[i]) >= old_titles.count(old_titles[i])
            if new_titles[k] and not is_moved and (old_texts[i] == new_texts[k] or is_edit(old_texts[i], new_texts[k])):
                yield Renamed(k, before.source.text[slice(*old[i].text_span)], new_titles[k])


def _headings(page: Page) -> list[tree.Heading]:
    return [block for block in page.document.children if isinstance(block, tree.Heading)]


def _texts(page: Page) -> list[str]:
    """What stands below each heading, up to the next."""
    found, text = _headings(page), page.source.text
    ends = [*(one.span.start for one in found[1:]), len(text)]
    return [text[one.span.end : end].strip() for one, end in zip(found, ends, strict=False)]
