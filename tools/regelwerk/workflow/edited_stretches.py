"""Where two versions of a page differ, block by block."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from regelwerk.book.page import Page
from regelwerk.document import tree
from regelwerk.document.differences import matches, overlap
from regelwerk.document.source import Span
from regelwerk.proposals.parts import words_of

_SAME_BLOCK = 0.5
"""The share of words that a block must keep to count as edited, and not as replaced."""
_LOOK_AHEAD = 12


@dataclass(frozen=True, slots=True)
class Stretch:
    """These blocks of the old page became those of the new one. The spans start behind the block above."""

    old: range
    new: range
    old_span: Span
    new_span: Span


def stretches(old: Page, new: Page) -> Iterator[Stretch]:
    """Between them, the two texts are the same."""
    was, now = _edges(old), _edges(new)
    kept = matches(_texts(old, was[1:-1]), _texts(new, now[1:-1]))
    for (i, k), (j, m) in pairwise([(-1, -1), *kept.items(), (len(was) - 2, len(now) - 2)]):
        spans = Span(was[i + 1].end, was[j + 1].start), Span(now[k + 1].end, now[m + 1].start)
        if _texts(old, spans[:1]) != _texts(new, spans[1:]):
            yield Stretch(range(i + 1, j), range(k + 1, m), *spans)


def parts_of(old: Page, new: Page, whole: Stretch) -> list[Stretch]:
    """Each edited block by itself, and what lies between those; of that, each removed section by itself."""
    was, now = old.document.children, new.document.children
    cuts = [(whole.old.start, whole.new.start)]
    for i, k in (*_edited_blocks(was, now, whole), (whole.old.stop, whole.new.stop)):
        level = 6
        for at in range(cuts[-1][0], i):
            if isinstance(block := was[at], tree.Heading) and block.level <= level:
                level = block.level
                cuts += [(at, k)] * (at > cuts[-1][0])
        cuts += [(i, k), (i + 1, k + 1)]
    cuts = list(dict.fromkeys(cuts[:-1]))
    old_ends = [was[i - 1].span.end if i > whole.old.start else whole.old_span.start for i, _ in cuts[:-1]]
    new_ends = [now[k - 1].span.end if k > whole.new.start else whole.new_span.start for _, k in cuts[:-1]]
    spans = (pairwise([*old_ends, whole.old_span.end]), pairwise([*new_ends, whole.new_span.end]))
    return [
        Stretch(range(i, j), range(k, m), Span(*before), Span(*after))
        for ((i, k), (j, m)), before, after in zip(pairwise(cuts), *spans, strict=True)
    ] or [whole]


def with_unsayable_edits(old: Page, new: Page) -> str:
    """The old text with those edits that change no rule, or lie where no patch reaches.

    These are blanks and line breaks alone, the front matter, and the link definitions above or below all text.
    """
    text, edited = old.source.text, new.source.text
    was, now = old.document.children, new.document.children
    if not was:
        head = edited[: _edges(new)[1].start]
        return head.removesuffix("\n") if head.endswith("\n\n") and now else head
    changes = []
    if now:
        first, last = _edges(old)[1].start, was[-1].span.end
        head, tail = edited[: _edges(new)[1].start], edited[now[-1].span.end :]
        changes += [(Span(0, first), head), (Span(last, len(text)), tail)]
        if tail.strip() and not text[last:].strip():  # a patch can bring the first definitions along with its text
            changes[-1] = (changes[-1][0], tail[len(tail.rstrip()) :])
        for whole in stretches(old, new):
            for part in parts_of(old, new, whole):
                if _is_only_layout(old, new, part := _within(part, old, new)):
                    changes.append((part.old_span, edited[slice(*part.new_span)]))
    for span, replacement in sorted(changes, reverse=True):
        text = text[: span.start] + replacement + text[span.end :]
    return text


def _within(part: Stretch, old: Page, new: Page) -> Stretch:
    """Without what stands above the first block and below the last."""

    def cut(span: Span, page: Page) -> Span:
        first, last = _edges(page)[1].start, _edges(page)[-2].end
        return Span(min(max(span.start, first), last), max(min(span.end, last), first))

    return replace(part, old_span=cut(part.old_span, old), new_span=cut(part.new_span, new))


def _is_only_layout(old: Page, new: Page, part: Stretch) -> bool:
    before, after = old.source.text[slice(*part.old_span)], new.source.text[slice(*part.new_span)]
    was, now = (page.document.children[at.start : at.stop] for page, at in ((old, part.old), (new, part.new)))
    return before != after and before.split() == after.split() and [*map(_shape, was)] == [*map(_shape, now)]


def _shape(node: tree.Node) -> object:
    """All but the running text."""
    if isinstance(node, tree.Text | tree.SoftBreak):
        return None
    children = [shape for child in getattr(node, "children", ()) if (shape := _shape(child)) is not None]
    return type(node), getattr(node, "text", ""), children


def _edited_blocks(was: Sequence[tree.Block], now: Sequence[tree.Block], whole: Stretch) -> Iterator[tuple[int, int]]:
    start = whole.new.start
    for i in whole.old:
        scores = {k: _likeness(was[i], now[k]) for k in range(start, min(start + _LOOK_AHEAD, whole.new.stop))}
        if scores and scores[k := max(scores, key=scores.__getitem__)] >= _SAME_BLOCK:
            yield i, k
            start = k + 1


def _likeness(one: tree.Block, other: tree.Block) -> float:
    if type(one) is not type(other):
        return 0
    share = overlap(Counter(words_of(one)[1:]), Counter(words_of(other)[1:]))
    if isinstance(one, tree.Heading) and isinstance(other, tree.Heading):
        return share if one.level == other.level else 0
    return share


def _edges(page: Page) -> list[Span]:
    return page.derived(_block_edges)


def _block_edges(page: Page) -> list[Span]:
    """The blocks from the start of their lines, between the start and the end of the text."""
    text = page.source.text
    spans = [Span(text.rfind("\n", 0, one.span.start) + 1, one.span.end) for one in page.document.children]
    return [Span(0, 0), *spans, Span(len(text), len(text))]


def _texts(page: Page, spans: Sequence[Span]) -> list[str]:
    return [page.source.text[start:end] for start, end in spans]
