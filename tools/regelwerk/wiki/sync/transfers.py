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
from regelwerk.wiki.sync.differences import is_edit
from regelwerk.wiki.sync.hunks import Hunk, Unit, has_own_matter, unseen
from regelwerk.wiki.sync.page_merge import PageMerge, Paste
from regelwerk.wiki.sync.splicing import spliced
from regelwerk.wiki.sync.translation import Part, looks
from regelwerk.workflow.moving import links_from_elsewhere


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
            for number in (number for hunk in _exchanges(source) for number in range(hunk.first, hunk.stop)):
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
                    target.pastes[parts[0]] = Paste(len(parts), _markdown(cut, target, parts))
                position += len(cut.unit.parts) if cut else 1

    def _cut_at(self, wanted: Sequence[Part], position: int) -> _Cut | None:
        for cut in (*self.cuts.get(wanted[position].look, []), *self.cuts.get(wanted[position].text, [])):
            parts = wanted[position : position + len(cut.unit.parts)]
            is_same = len(parts) == len(cut.unit.parts) and all(
                one.look == other.look or one.text == other.text
                for one, other in zip(parts, cut.unit.parts, strict=True)
            )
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
    source, unit = cut.source, cut.unit
    links = source.book.derived(links_from_elsewhere, source.page, target.page.path)
    changes = dict(links)
    old_notes = (note for block in unit.blocks for note in find(block, tree.FootnoteReference))
    converted = target.translation.blocks("\n\n".join(one.text for one in parts))
    new_notes = (note for block in converted for note in find(block, tree.FootnoteReference))
    changes.update((old.span, f"[^{new.label}]") for old, new in zip(old_notes, new_notes, strict=False))
    for node in (node for block in unit.blocks for node in walk(block)):
        if isinstance(node, tree.Link | tree.Image) and not _holds(
            node.span, node.target_span
        ):  # its label stays behind
            changes = {span: text for span, text in changes.items() if not _holds(node.span, span)}
            changes[node.span] = write_inlines([replace(node, target=links.get(node.target_span, node.target))])
    whole = source.extent(unit)
    return spliced(source.text, whole, sorted(one for one in changes.items() if _holds(whole, one[0])))


def _holds(outer: Span, inner: Span) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end
