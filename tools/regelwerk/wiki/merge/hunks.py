"""Which blocks of a Markdown page the edits in the wiki concern, and what those blocks should show."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from regelwerk.blocks.kind import kind_of
from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.document import tree
from regelwerk.document.fences import takes_table
from regelwerk.document.source import Span
from regelwerk.document.walk import find, walk
from regelwerk.markdown.writer import write_block
from regelwerk.presentation.plain_pages import is_left_out
from regelwerk.wiki.markup import export_blocks
from regelwerk.wiki.merge.three_way import edits, meetings, merged, part
from regelwerk.wiki.merge.translation import Part, Translation, looks
from regelwerk.wiki.xml_text import transmittable

_LINE_OF_ITS_OWN = re.compile(r"[|^>]|(?: {2,}|\t+)[*-]")
_WORDING = re.compile(r"^(?:title:|#).*", re.MULTILINE)
"""Of a block that defines nothing, only a caption or the label of a question can be edited in the wiki."""
_LEFT_OUT = "<!--box-->"


@dataclass
class Unit:
    """The least Markdown that gives whole parts of the wiki page: mostly one block for one part."""

    blocks: list[tree.Block]
    parts: list[Part]
    binding: tree.Block | None = None
    """The block that makes it a rule table."""

    @property
    def span(self) -> Span:
        return Span(self.blocks[0].span.start, self.blocks[-1].span.end)

    @property
    def start(self) -> int:
        return (self.binding or self.blocks[0]).span.start

    @property
    def is_executable(self) -> bool:
        return bool(self.binding) or any(node for block in self.blocks for node in find(block, tree.Executable))


@dataclass
class Hunk:
    first: int
    stop: int
    """The units from `first` up to this one are to show `wanted`. If there are none, it is added before `first`."""
    wanted: list[Part] = field(default_factory=list)
    collides: bool = False
    """The book has changed them too."""

    @property
    def indexes(self) -> range:
        return range(self.first, self.stop)


def unseen(blocks: Iterable[tree.Block]) -> list[str]:
    """What these blocks hold beyond what the wiki shows of them, claims apart."""
    found = []
    for node in (node for block in blocks for node in walk(block)):
        match node:
            case tree.Executable() | tree.Table() if is_left_out(node):
                found.append(write_block(node))
            case tree.Executable(kind, text):
                found.append(f"{kind} {'' if kind_of(kind).defines else _WORDING.sub('', text)}")
            case tree.Admonition(hidden=True):
                found.append(_LEFT_OUT)
            case tree.Admonition(kind):
                found.append(kind)
            case tree.Heading(id=name) | tree.Anchor(name) if name:
                found.append(name)
            case tree.Raw("html", text) | tree.RawBlock("html", text):
                found += re.findall(r"<!--[^>]*>|<[^<>]*>", text)
    return sorted(found)


def has_own_matter(blocks: Sequence[tree.Block]) -> bool:
    """Whether they hold what no revision in the wiki brings back: rules, examples, claims, comments, hidden boxes."""
    nodes = (node for block in blocks for node in walk(block))
    return any(isinstance(node, tree.Executable | tree.Claim) for node in nodes) or has_comment(blocks)


def has_comment(blocks: Sequence[tree.Block]) -> bool:
    """A box that an edition leaves out counts as one."""
    return any(one.startswith("<!--") for one in unseen(blocks))


def units_of(book: Book, page: Page, translation: Translation) -> list[Unit]:
    written = export_blocks(book, page, page.document.children, absolute=translation.home is not None)
    blocks = page.document.children
    block_starts = [block.span.start for block in blocks]
    markup_starts = [0, *accumulate(len(markup) + 2 for _, markup in written.blocks)]
    sources: list[tuple[int, int]] = []
    for shown, _ in written.blocks:  # a caption comes before its table, so the order is not always the page's
        first = max(bisect_right(block_starts, shown.span.start) - 1, sources[-1][0] if sources else 0)
        sources.append((first, max(first, bisect_right(block_starts, shown.span.end - 1) - 1)))
    units: list[Unit] = []
    done = 0
    for one in translation.parts(transmittable(written.text) + "\n"):
        low, high = (
            min(bisect_right(markup_starts, at), len(sources)) - 1 for at in (one.span.start, one.span.end - 1)
        )
        first, last = sources[low][0], sources[high][1]
        if first >= done:
            above = blocks[first - 1] if first > done else None
            is_bound = isinstance(above, tree.Executable) and takes_table(above) and not above.hidden
            units.append(Unit([], [], above if is_bound else None))
            done = first
        units[-1].blocks += blocks[done : last + 1]
        units[-1].parts.append(one)
        done = max(done, last + 1)
    return units


def hunks_of(units: Sequence[Unit], base: str | None, theirs: str, translation: Translation) -> list[Hunk]:
    """Without a base, nothing tells who changed what, so every difference collides."""
    ours = [one for unit in units for one in unit.parts]
    starts = [0, *accumulate(len(unit.parts) for unit in units)]
    hunks: list[Hunk] = []
    done = 0
    for stretch, wanted, collides in _wishes(ours, base, theirs, translation):
        first = bisect_right(starts, stretch.start) - 1
        stop = bisect_right(starts, stretch.stop - 1) if stretch else first + (starts[first] < stretch.start)
        if not hunks or first >= hunks[-1].stop:
            if hunks:
                hunks[-1].wanted += ours[done : starts[hunks[-1].stop]]
            hunks.append(Hunk(first, stop))
            done = starts[first]
        hunks[-1].wanted += [*ours[done : stretch.start], *wanted]
        hunks[-1].stop, hunks[-1].collides = max(stop, hunks[-1].stop), collides or hunks[-1].collides
        done = stretch.stop
    if hunks:
        hunks[-1].wanted += ours[done : starts[hunks[-1].stop]]
    return hunks


def _wishes(
    ours: list[Part], base: str | None, theirs: str, translation: Translation
) -> Iterator[tuple[range, list[Part], bool]]:
    new = translation.parts(theirs)
    if base is None:
        for change in edits(looks(ours), looks(new)):
            yield change.old, part(new, change.new), True
        return
    old = translation.parts(base)
    for meeting in meetings(looks(old), looks(ours), looks(new)):
        was, mine, other = part(old, meeting.base), part(ours, meeting.ours), part(new, meeting.theirs)
        if looks(other) in (looks(was), looks(mine)):
            continue
        if looks(mine) == looks(was):
            yield meeting.ours, other, False
        elif both := _merged_lines(was, mine, other, translation):
            yield meeting.ours, both, False
        else:
            yield meeting.ours, other, True


def _shifts_columns(*headers: Sequence[tree.Block]) -> bool:
    """Once one side has added, removed or moved a column, the other side's rows no longer fit."""
    was, *others = ([cell.children for block in blocks for cell in find(block, tree.Cell)] for blocks in headers)
    return any(
        len(cells) != len(was) or any(new != old and new in was for old, new in zip(was, cells, strict=True))
        for cells in others
    )


def _merged_lines(was: list[Part], mine: list[Part], other: list[Part], translation: Translation) -> list[Part] | None:
    """Different rows of one table, or items of one list, may be edited on both sides."""
    if not len(was) == len(mine) == len(other) == 1:
        return None
    sides = [side[0].text.strip("\n").split("\n") for side in (was, mine, other)]
    if not all(_LINE_OF_ITS_OWN.match(line) for lines in sides for line in lines):
        return None
    if all(lines[0].startswith("^") for lines in sides) and _shifts_columns(
        *(translation.blocks(one[0]) for one in sides)
    ):
        return None
    keys = {line: "".join(looks(translation.parts(line))) + ":" * line.count(":::") for side in sides for line in side}
    texts = {key: line for line, key in keys.items()}
    result = merged(*([keys[line] for line in lines] for lines in sides))
    return translation.parts("\n".join(texts[key] for key in result)) if result else None
