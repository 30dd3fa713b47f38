"""Blocks that were cut from one wiki page and pasted into another.

The wiki has only what rules and claims give, so their Markdown must follow. Plain text is simply converted anew.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from regelwerk.document import tree
from regelwerk.document.source import Span
from regelwerk.document.walk import find, walk
from regelwerk.markdown.inline_writer import write_inlines
from regelwerk.wiki.merge.hunks import Hunk, Unit, has_own_matter, unseen
from regelwerk.wiki.merge.page import PageMerge
from regelwerk.wiki.merge.splices import spliced
from regelwerk.wiki.merge.three_way import is_edit
from regelwerk.wiki.merge.translation import Part, looks, text_of
from regelwerk.workflow.moves import links_from_elsewhere


class _Cut(NamedTuple):
    source: PageMerge
    number: int

    @property
    def unit(self) -> Unit:
        return self.source.units[self.number]


class Transfers:
    def __init__(self, sources: Sequence[PageMerge]) -> None:
        self.cuts: dict[str, list[_Cut]] = defaultdict(list)
        """By the look of their first part, and by its text: in another namespace the same links look different."""
        for source in sources:
            staying = {one.look for hunk in source.hunks for one in hunk.wanted}
            for number in (number for hunk in _exchanges(source) for number in hunk.indexes):
                unit = source.units[number]
                is_more = has_own_matter(unit.blocks) or unit.binding or unseen(unit.blocks)
                if is_more and not staying.issuperset(looks(unit.parts)):
                    for key in (unit.parts[0].look, unit.parts[0].text):
                        self.cuts[key].append(_Cut(source, number))

    def paste_into(self, target: PageMerge) -> None:
        """Tell both merges of each block that has come to this page."""
        for hunk in _exchanges(target):
            position = 0
            while position < len(hunk.wanted):
                if cut := self._cut_at(hunk.wanted, position):
                    parts = hunk.wanted[position : position + len(cut.unit.parts)]
                    cut.source.sent.add(cut.number)
                    target.pastes[parts[0]] = len(parts), _markdown(cut, target, parts)
                position += len(cut.unit.parts) if cut else 1

    def _cut_at(self, wanted: Sequence[Part], position: int) -> _Cut | None:
        for cut in (*self.cuts.get(wanted[position].look, []), *self.cuts.get(wanted[position].text, [])):
            parts = wanted[position : position + len(cut.unit.parts)]
            is_same = looks(parts) == looks(cut.unit.parts) or text_of(parts) == text_of(cut.unit.parts)
            if is_same and cut.number not in cut.source.sent:
                return cut
        return None


def _exchanges(merge: PageMerge) -> Iterator[Hunk]:
    """The hunks in which blocks come or go. One that is merely edited may come to equal another by chance."""
    for hunk in merge.hunks:
        old = [one.text for unit in merge.units[hunk.first : hunk.stop] for one in unit.parts]
        new = [one.text for one in hunk.wanted]
        if not hunk.collides and not (len(old) == len(new) and all(map(is_edit, old, new))):
            yield hunk


def _markdown(cut: _Cut, target: PageMerge, parts: Sequence[Part]) -> str:
    """With links and footnotes that work on the other page."""
    source, blocks = cut.source, tree.Document(tuple(cut.unit.blocks))
    links = source.book.derived(links_from_elsewhere, source.page, target.page.path)
    changes, converted = dict(links), tree.Document(target.translation.blocks(text_of(parts)))
    old_notes, new_notes = (find(one, tree.FootnoteReference) for one in (blocks, converted))
    changes.update((old.span, f"[^{new.label}]") for old, new in zip(old_notes, new_notes, strict=False))
    for node in walk(blocks):  # the definition of a link's label stays behind
        if isinstance(node, tree.Link | tree.Image) and not _holds(node.span, node.target_span):
            changes = {span: text for span, text in changes.items() if not _holds(node.span, span)}
            changes[node.span] = write_inlines([replace(node, target=links.get(node.target_span, node.target))])
    whole = source.extent(cut.unit)
    return spliced(source.text, whole, sorted(one for one in changes.items() if _holds(whole, one[0])))


def _holds(outer: Span, inner: Span) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end
