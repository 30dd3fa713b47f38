"""Two proposals that edit the same text, or of which one takes away the other's place."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from regelwerk.book.book import Book
from regelwerk.book.passages import root_of
from regelwerk.document import tree
from regelwerk.document.diagnostics import Diagnostic, error
from regelwerk.document.ids import clean_id
from regelwerk.document.source import Location, Span
from regelwerk.messages import _
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.drift import patches_checksum
from regelwerk.proposals.model import Patch, Proposal, Status, in_order
from regelwerk.proposals.operations import occurrences
from regelwerk.proposals.parts import body_blocks
from regelwerk.proposals.places import candidates, is_meant, known_as, loose_title, title_of
from regelwerk.proposals.steps import Step, apply

_Ranges = list[tuple[str, Span]]
_STRETCH = 128
"""Ranges are sorted into stretches of so many characters, and compared only if they share one."""


@dataclass(frozen=True, slots=True)
class Clash:
    proposals: tuple[str, str]
    same_text: bool
    """Or else something fails only when both apply."""
    diagnostic: Diagnostic
    """An error; it is shown as a warning while they are not both applied."""

    @property
    def location(self) -> Location:
        return self.diagnostic.location


@dataclass(frozen=True, slots=True)
class _Reach:
    """What one patch removes and what it is placed by, as ranges of files."""

    proposal: Proposal
    step: Step
    removes: _Ranges
    rests_on: _Ranges
    blocks: tuple[tree.Block, ...]
    """Those that it brings or replaces."""
    titles: frozenset[str]
    """Of the headings among them."""


def text_clashes(book: Book, proposals: Sequence[Proposal]) -> list[Clash]:
    """Among these proposals, which are not in the book. Only patches that come near each other are tried together."""
    catalog = catalog_of(book)
    by_page: dict[str, list[_Reach]] = defaultdict(list)
    for proposal in in_order(proposals):
        for step in apply(book, catalog.brings(proposal)).steps:
            if step.patch.proposal == proposal.id and not step.stood:
                by_page[step.patch.place.page].append(_reach(proposal, step))
    found: dict[tuple[str, str], Clash] = {}
    for one, other in (pair for reaches in by_page.values() for pair in _neighbours(reaches)):
        ids = (one.proposal.id, other.proposal.id)
        is_open = ids not in found and _are_near(one, other) and not catalog.are_related(one.proposal, other.proposal)
        if is_open and (reason := _collision(book, one, other)):
            message = reason + "\n" + _("The other patch: {place}", place=one.step.patch.location)
            hint = _("Reject one, or let one require the other and rework its patch to fit the other's text.")
            found[ids] = Clash(ids, True, error("proposal-clash", _place(other.step.patch), message, hint))
    return list(found.values())


def overtakers(book: Book, proposal: Proposal) -> Iterator[tuple[Proposal, bool]]:
    """Those adopted in spite of a clash with this one, not reworked since; and whether it was over the same text."""
    for adopted in book.derived(_overtaking):
        for entry in adopted.record.overtakes if adopted.record and adopted.id not in proposal.requires else ():
            if entry.proposal == proposal.id and entry.checksum == patches_checksum(proposal):
                yield adopted, entry.same_text


def overtaken_texts(book: Book, proposal: Proposal) -> Iterator[Clash]:
    for adopted, same_text in overtakers(book, proposal):
        if same_text:
            pages = {patch.place.page for patch in adopted.patches}
            patch = next((one for one in proposal.patches if one.place.page in pages), proposal.patches[0])
            message = _(
                "Proposal {id} edits text that proposal {other} has changed since.", id=proposal.id, other=adopted.id
            )
            hint = _(
                "Rework this patch or reject it. If it is to overwrite that change, add {other} to `requires`.",
                other=adopted.id,
            )
            yield Clash((adopted.id, proposal.id), True, error("proposal-clash", _place(patch), message, hint))


def _overtaking(book: Book) -> list[Proposal]:
    adopted = (one for one in catalog_of(book).by_id.values() if one.status is Status.ADOPTED)
    return [one for one in adopted if one.record and one.record.overtakes]


def _reach(proposal: Proposal, step: Step) -> _Reach:
    source, patch, target = step.before.source, step.patch, step.target
    removes = [origin for change in step.replacements for origin in source.origins(change.span)]
    edges = (*target.blocks[:1], *target.blocks[-1:]) if target.kind in ("page", "section") else target.blocks
    blocks = (*body_blocks(patch.body), *(target.blocks if patch.do == "replace" else ()))
    titles = frozenset(loose_title(title_of(block)) for block in blocks if isinstance(block, tree.Heading))
    return _Reach(
        proposal, step, removes, [one for block in edges for one in source.origins(block.span)], blocks, titles
    )


def _neighbours(reaches: Sequence[_Reach]) -> list[tuple[_Reach, _Reach]]:
    """The pairs of one page's patches that may be near each other, found without comparing all with all."""
    bringing: dict[object, list[int]] = defaultdict(list)
    changes = []
    for number, reach in enumerate(reaches):
        step = reach.step
        for thing in (*_stretches(reach.removes), *reach.titles, *[None] * (step.patch.do == "create")):
            bringing[thing].append(number)
        changed = root_of(step.before, Span(step.replacements[0].span.start, step.replacements[-1].span.end))
        changes.append((number, *changed, _letters(f"{step.patch.body.text} {known_as(reach.blocks)}")))
    pairs: set[tuple[int, int]] = set()
    for number, reach in enumerate(reaches):
        titles = (loose_title(title.strip()) for title in reach.step.patch.place.section.split(">"))
        things = (*_stretches(reach.removes + reach.rests_on), *titles, None)  # None: the page itself
        near = [other for thing in things for other in bringing.get(thing, ())]
        for words in _looked_for(reach.step.patch):
            first, last = _searched(reach.step)
            near += [other for other, start, end, text in changes if start <= last and first <= end and words in text]
        pairs.update((min(number, other), max(number, other)) for other in near if other != number)
    return [(reaches[one], reaches[other]) for one, other in sorted(pairs)]


def _stretches(ranges: _Ranges) -> set[tuple[str, int]]:
    return {(path, at) for path, span in ranges for at in range(span.start // _STRETCH, span.end // _STRETCH + 1)}


def _looked_for(patch: Patch) -> set[str]:
    """A text must hold one of these to be taken for the patch's place. A block's number fits any."""
    labels = [*filter(None, [patch.until]), *(patch.place.block or ())[1:]]
    spellings = (("",) if one.isdigit() or one.lower() == "true" else (one, clean_id(one)) for one in labels)
    return set(map(_letters, (*filter(None, [patch.old]), *(one for both in spellings for one in both))))


def _searched(step: Step) -> Span:
    """The text of the unpatched page in which the patch looks for its place."""
    start, end = step.target.section or Span(0, len(step.before.source.text))
    return root_of(step.before, Span(start, max(end, step.target.span.end)))


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())


def _are_near(one: _Reach, other: _Reach) -> bool:
    return one.step.patch.do == "create" or _may_disturb(one, other) or _may_disturb(other, one)


def _may_disturb(one: _Reach, other: _Reach) -> bool:
    """It removes from the other's place, or brings or removes something by which the other is placed."""
    patch = other.step.patch
    if _overlap(one.removes, other.removes + other.rests_on) or _overlap(other.removes, one.rests_on):
        return True
    if one.titles and not one.titles.isdisjoint(loose_title(step.strip()) for step in patch.place.section.split(">")):
        return True
    if patch.old and occurrences(body := one.step.patch.body, patch.old, Span(0, len(body.text))):
        return True
    if patch.until and any(is_meant([block], patch.until) for block in one.blocks):
        return True
    kind, wanted = patch.place.block or (None, "")
    return kind is not None and any(wanted.isdigit() or is_meant(run, wanted) for run in candidates(one.blocks, kind))


def _collision(book: Book, one: _Reach, other: _Reach) -> str:
    named = {"first": one.proposal.id, "second": other.proposal.id, "page": one.step.patch.place.page}
    if _overlap(one.removes, other.removes):
        return _("Proposals {first} and {second} both edit the same text on `{page}`.", **named)
    catalog = catalog_of(book)
    first, second = catalog.brings(one.proposal), catalog.brings(other.proposal)
    orders = [apply(book, list(dict.fromkeys(order))) for order in (first + second, second + first)]
    if any(reach.step.patch in overlay.unplaced for overlay in orders for reach in (one, other)):
        return _(
            "Proposals {first} and {second} do not fit together on `{page}`: "
            "after one of them, the other cannot find its place.",
            **named,
        )
    steps = [step for overlay in orders for step in overlay.steps]
    if any(_overwrites(step, one, other) or _overwrites(step, other, one) for step in steps):
        return _(
            "Proposals {first} and {second} do not fit together on `{page}`: one replaces text that the other adds.",
            **named,
        )
    return ""


def _overwrites(step: Step, one: _Reach, other: _Reach) -> bool:
    removed = [origin for change in step.replacements for origin in step.before.source.origins(change.span)]
    body = other.step.patch.body
    return step.patch is one.step.patch and _overlap(removed, body.origins(Span(0, len(body.text))))


def _overlap(one: _Ranges, other: _Ranges) -> bool:
    return any(path == also and a.start < b.end and b.start < a.end for path, a in one for also, b in other)


def _place(patch: Patch) -> Location:
    return patch.location_of("old", "paragraph", "table", "list", "block", "section", "part", "page")
