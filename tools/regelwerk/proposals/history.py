"""What `accept` has done to one page, as layers that are lifted off it one by one, the newest first.

A record describes its page as it was right after the change. So each is looked for with all later ones lifted off, and
whatever alters the page beneath a layer has to restate that layer's record.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from regelwerk.book import encoding
from regelwerk.book.files.changes import Edit
from regelwerk.document.source import Span
from regelwerk.proposals.catalog import Catalog
from regelwerk.proposals.header_edits import set_record
from regelwerk.proposals.model import Proposal, id_order
from regelwerk.proposals.record import Change
from regelwerk.proposals.traces import Fit, Trace, described, trace_of


class Entry(NamedTuple):
    """One change in a proposal's record."""

    proposal: Proposal
    position: int
    change: Change


@dataclass(frozen=True, slots=True)
class Layer:
    """At `start`, `new` took the place of `old`."""

    entry: Entry
    start: int
    old: str
    new: str
    fit: Fit
    is_guess: bool
    """It may belong a little further up or down, or be another text with the same words."""

    @property
    def span(self) -> Span:
        return Span(self.start, self.start + len(self.new))

    @property
    def growth(self) -> int:
        return len(self.new) - len(self.old)

    def lifted_off(self, text: str) -> str:
        return text[: self.start] + self.old + text[self.span.end :]

    def gap_to(self, later: Layer) -> int:
        """The characters between this and what the next layer replaced. Below 0, the two overlap."""
        return max(self.start - later.start - len(later.old), later.start - self.span.end)


def entries_by_page(catalog: Catalog) -> dict[str, list[Entry]]:
    pages: dict[str, list[Entry]] = defaultdict(list)
    for proposal in catalog.by_id.values():
        for position, change in enumerate(proposal.record.changes if proposal.record else ()):
            pages[change.page].append(Entry(proposal, position, change))
    return pages


def layers_of(text: str, entries: Iterable[Entry]) -> list[Layer]:
    """The newest first. A change whose text was edited by hand is not among them."""
    steps: dict[int, list[Entry]] = defaultdict(list)
    for entry in entries:
        steps[entry.change.step].append(entry)
    layers = []
    for step in sorted(steps, reverse=True):
        for layer in _unordered(text, steps[step], look_ahead=True):
            layers.append(layer)
            text = layer.lifted_off(text)
    return layers


def with_texts(text: str, layers: Iterable[Layer]) -> Iterator[tuple[Layer, str]]:
    """Each layer, with the page as it was when that layer was the newest."""
    for layer in layers:
        yield layer, text
        text = layer.lifted_off(text)


def swapped(earlier: Layer, later: Layer) -> tuple[Layer, Layer] | None:
    """The same two, as if `earlier` had come after `later`. None if one rests on the other."""
    gap, is_above = earlier.gap_to(later), later.start + len(later.old) <= earlier.start
    if gap < 0 or earlier.entry.change.created:
        return None
    if gap == 0 and not earlier.new and (not later.old or (is_above and _rank(later) > _rank(earlier))):
        return None  # no telling on which side the deleted text belongs, or what held it is gone
    if is_above:
        return replace(earlier, start=earlier.start + later.growth), later
    return earlier, replace(later, start=later.start - earlier.growth)


def restated(layer: Layer, old_text: str, new_text: str, span: Span) -> Change:
    """The layer's change, for a page on which it wrote `span`. Its record is left alone as long as it serves."""
    change = layer.entry.change
    was, now = described(change, old_text, layer.span), described(change, new_text, span)
    found = trace_of(new_text, change)
    serves = found and found.span == span and replace(was, line=now.line) == now
    return change if serves or (layer.is_guess and not layer.new) else now  # a guess must not become a certainty


def record_edits(catalog: Catalog, changes: Mapping[Entry, Change]) -> Iterator[Edit]:
    """Put these changes in the place of those entries."""
    new = {(entry.proposal.id, entry.position): change for entry, change in changes.items() if change != entry.change}
    for proposal in map(catalog.get, {number for number, _ in new}):
        if record := proposal.record:
            kept = tuple(new.get((proposal.id, at), change) for at, change in enumerate(record.changes))
            yield from set_record(proposal, replace(record, changes=kept))


def replaced_text(change: Change) -> str:
    """As a page's text has it, whatever its line ends and umlauts were in the file."""
    return encoding.decode(change.page, change.replaced.encode()).text if change.verbatim else change.replaced


def _unordered(text: str, entries: Sequence[Entry], look_ahead: bool) -> list[Layer]:
    """Changes without a step, or with the same from two branches. The newest is one whose surroundings are intact."""
    layers, left = [], list(entries)
    while left:
        lasts = {entry.proposal: entry for entry in left}
        found = {
            one: _layer(text, entry, trace) for one, entry in lasts.items() if (trace := trace_of(text, entry.change))
        }
        newest = max(found.values(), key=lambda layer: _likelihood(text, layer), default=None)
        hidden = [entry for one, entry in lasts.items() if one not in found]
        if newest is None or (newest.fit < Fit.BOTH_SIDES and any(_hides_intact(text, one, left) for one in hidden)):
            left.remove(next((one for one in hidden if _hides_intact(text, one, left)), hidden[0]))
            continue
        if look_ahead and len(found) > 1 and (spoilt := _spoilt_by(newest, text, left) & found.keys()):
            rivals = [newest, *(layer for one, layer in found.items() if one in spoilt)]
            newest = max(rivals, key=lambda layer: _intact_after(layer, text, left))
        layers.append(newest)
        left.remove(newest.entry)
        text = newest.lifted_off(text)
    return layers


def _layer(text: str, entry: Entry, trace: Trace) -> Layer:
    change, (start, end) = entry.change, trace.span
    is_guess = trace.fit < Fit.BOTH_SIDES and start == end
    is_guess |= not change.step and (trace.by_line or trace.fit is Fit.ITSELF)
    return Layer(entry, start, replaced_text(change), text[start:end], trace.fit, is_guess)


def _likelihood(text: str, layer: Layer) -> tuple[object, ...]:
    """Of being the newest. Among those in their recorded line, the lowest comes first: lifting it shifts no other."""
    proposal, is_in_line = layer.entry.proposal, text.count("\n", 0, layer.start) + 1 == layer.entry.change.line
    date = proposal.record and proposal.record.date
    return layer.fit, is_in_line, is_in_line * layer.start, date, id_order(proposal.id)


def _is_intact(text: str, entry: Entry) -> bool:
    trace = trace_of(text, entry.change)
    return trace is not None and trace.fit is Fit.BOTH_SIDES


def _hides_intact(text: str, lost: Entry, left: Sequence[Entry]) -> bool:
    """Whether an earlier change of its proposal could be lifted, were this one given up."""
    return any(one.proposal is lost.proposal and _is_intact(text, one) for one in left)


def _spoilt_by(layer: Layer, text: str, left: Sequence[Entry]) -> set[Proposal]:
    without = layer.lifted_off(text)
    others = (one for one in left if one.proposal is not layer.entry.proposal)
    return {one.proposal for one in others if not _is_intact(without, one) and _is_intact(text, one)}


def _intact_after(layer: Layer, text: str, left: Sequence[Entry]) -> int:
    rest = _unordered(layer.lifted_off(text), [one for one in left if one != layer.entry], look_ahead=False)
    return sum(one.fit is Fit.BOTH_SIDES for one in (layer, *rest))


def _rank(layer: Layer) -> int:
    """The largest unit that starts in what it replaced: 0 for words, then lines, blocks, and sections by level."""
    lead = re.search(r"\n*\Z", layer.entry.change.above)
    text = (lead[0] if lead else "") + layer.old
    levels = [len(marks) for marks in re.findall(r"(?m)^(#{1,6}) ", text)]
    return 9 - min(levels) if levels else 2 if "\n\n" in text else int("\n" in text)
