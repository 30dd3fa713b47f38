"""Which proposal needs which.

Proposals stand one below the other, each after those it needs. Every proposal that is needed has a rail at the left,
which gathers the lines of all that need it. Unlike a layered graph, this keeps its width however many there are.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

from regelwerk.figures import svg
from regelwerk.figures.lettering import width_of, wrapped
from regelwerk.figures.svg import Markup
from regelwerk.messages import _, translated
from regelwerk.presentation.words import status_word
from regelwerk.proposals.catalog import Catalog
from regelwerk.proposals.model import Proposal, Status, id_order

Needs = Mapping[str, list[str]]

_STATUS_COLOURS = {
    Status.OPEN: svg.HUES[0],
    Status.REVISED: svg.HUES[6],
    Status.ADOPTED: svg.HUES[2],
    Status.REJECTED: svg.HUES[1],
}
_CARD_GAP, _GROUP_GAP, _PADDING, _STRIPE = 5, 18, 8, 4
_RAIL_GAP, _ARROW_ROOM, _RAILS_SHARE = 14, 20, 0.4
_PORT = 6
"""Lines leave a card this far above its middle, and arrive as far below."""


@dataclass(frozen=True, slots=True)
class _Card:
    shapes: Markup
    top: float
    bottom: float

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2


def needs_in(catalog: Catalog) -> dict[str, list[str]]:
    """By id: all proposals, and those items that need or are needed."""
    needs = {
        number: sorted({other for other in one.requires if other in catalog.by_id and other != number}, key=id_order)
        for number, one in catalog.by_id.items()
    }
    needed = {other for others in needs.values() for other in others}
    return {
        number: others
        for number, others in needs.items()
        if others or number in needed or not catalog.by_id[number].is_item
    }


def draw_dependencies(catalog: Catalog, href: Callable[[Proposal], str], language: str, width: float) -> svg.Drawing:
    needs = needs_in(catalog)
    groups = _groups(needs)
    needed_by = _needed_by(needs)
    columns = _columns([number for group in groups for number in group], needed_by)
    count = max(columns.values(), default=0) + 1
    gap = min(_RAIL_GAP, width * _RAILS_SHARE / count)
    left = 2 + (count - 1) * gap + _ARROW_ROOM

    cards: dict[str, _Card] = {}
    top = 2.0
    for group in groups:
        for proposal in (catalog.by_id[number] for number in group):
            facts = _facts(proposal, needs[proposal.id], language)
            cards[proposal.id] = _card(proposal, facts, href(proposal), left, width - 2, top)
            top = cards[proposal.id].bottom + _CARD_GAP
        top += _GROUP_GAP
    lines = (
        svg.coloured(hue, _lines(cards, number, needed_by[number], left - _ARROW_ROOM - columns[number] * gap, left))
        for hue, number in enumerate(number for number in cards if number in columns)
    )
    title = translated(_("Which proposal needs which"), language)
    description = translated(_("An arrow leads from each proposal to those that it needs."), language)
    caption = wrapped(description, width - left - 2, svg.SMALL_FONT_SIZE)
    top -= _GROUP_GAP - 2
    shapes = svg.joined([lines, (card.shapes for card in cards.values()), svg.note_lines(left, top, caption)])
    return svg.Drawing(width, top + len(caption) * svg.LINE_HEIGHT + 2, title, description, shapes, has_links=True)


def _needed_by(needs: Needs) -> dict[str, list[str]]:
    needed_by: dict[str, list[str]] = {number: [] for number in needs}
    for number, others in needs.items():
        for other in others:
            needed_by[other].append(number)
    return needed_by


def _groups(needs: Needs) -> list[list[str]]:
    """Proposals that hang together, needed ones first. The last group holds those that stand alone."""
    needed_by = _needed_by(needs)
    neighbours = {number: needs[number] + needed_by[number] for number in needs}
    seen: set[str] = set()
    groups = [sorted(_reached([number], neighbours, seen), key=id_order) for number in needs if neighbours[number]]
    alone = [number for number in needs if not neighbours[number]]
    return [_in_order(group, needs) for group in (*groups, alone) if group]


def _in_order(group: list[str], needs: Needs) -> list[str]:
    """Two that need each other stand together, the lower number first, below what either of them needs."""
    mutual = {number: [other for other in needs[number] if number in needs[other]] for number in group}
    follows = {
        number: sorted(
            {one for partner in (number, *mutual[number]) for one in needs[partner]}
            - {other for other in mutual[number] if id_order(other) > id_order(number)},
            key=id_order,
        )
        for number in group
    }
    return list(_reached(group, follows, set()))


def _reached(starts: Iterable[str], edges: Needs, seen: set[str]) -> Iterator[str]:
    """Depth first, each after all that it leads to. No recursion, since a chain may be long."""
    trail: list[tuple[str | None, Iterator[str]]] = [(None, iter(starts))]
    while trail:
        if (following := next((one for one in trail[-1][1] if one not in seen), None)) is not None:
            seen.add(following)
            trail.append((following, iter(edges[following])))
        elif (finished := trail.pop()[0]) is not None:
            yield finished


def _columns(order: list[str], needed_by: Needs) -> dict[str, int]:
    """Short rails lie nearest to the cards, so that few lines cross."""
    row = {number: index for index, number in enumerate(order)}
    ports = {
        number: [2 * row[number] + 1, *(2 * row[other] for other in others)]
        for number, others in needed_by.items()
        if others
    }
    taken: list[int] = []
    columns = {}
    for number in sorted(ports, key=lambda number: max(ports[number]) - min(ports[number])):
        stretch = (2 << max(ports[number])) - (1 << min(ports[number]))  # one bit for each port that it passes
        columns[number] = next((column for column, bits in enumerate(taken) if not bits & stretch), len(taken))
        taken += [0] * (columns[number] == len(taken))
        taken[columns[number]] |= stretch
    return columns


def _facts(proposal: Proposal, needs: list[str], language: str) -> str:
    status = status_word(proposal.status, language)
    return translated(_("needs {ids}", ids=", ".join(needs)), language) + f" · {status}" if needs else status


def _card(proposal: Proposal, facts: str, href: str, left: float, right: float, top: float) -> _Card:
    title_left = left + _STRIPE + _PADDING + max(width_of("00", bold=True), width_of(proposal.id, bold=True)) + 6
    room = right - _PADDING - title_left
    title, remarks = wrapped(proposal.title, room) or [""], wrapped(facts, room, svg.SMALL_FONT_SIZE)
    if width_of(proposal.title) + 2 * _PADDING + width_of(facts, svg.SMALL_FONT_SIZE) <= room:
        lines, written = 1, svg.note_lines(right - _PADDING, top + _PADDING, remarks, "end")
    else:
        lines = len(title) + len(remarks)
        written = svg.note_lines(title_left, top + _PADDING + len(title) * svg.LINE_HEIGHT, remarks)
    height = lines * svg.LINE_HEIGHT + 2 * _PADDING
    status, colour = f"rw-status-{proposal.status.english}", _STATUS_COLOURS[proposal.status]
    struck = "line-through" if proposal.status is Status.REJECTED else None
    link = svg.link(
        href,
        svg.solid("M", left, top, "H", right, "v", height, "H", left, class_="rw-box", fill_opacity=0.08),
        svg.solid("M", left, top, "h", _STRIPE, "v", height, "H", left, class_=status, color=colour),
        svg.text_lines(left + _STRIPE + _PADDING, top + _PADDING, [proposal.id], font_weight="bold"),
        svg.text_lines(title_left, top + _PADDING, title, text_decoration=struck),
        written,
        aria_label=f"{proposal.id} {proposal.title}, {facts}",
        data_proposal=proposal.id,
    )
    return _Card(link, top, top + height)


def _lines(cards: Mapping[str, _Card], needed: str, others: list[str], rail: float, left: float) -> Iterator[Markup]:
    """A whole line for each, so that the site can pick out one. Its bends tell a junction from a crossing."""
    end = cards[needed].middle + _PORT
    for other in others:
        start = cards[other].middle - _PORT
        bend = 7 if end > start else -7
        leaving = ("M", left, start, "H", rail + 7, "q", -7, 0, -7, bend)
        arriving = ("V", end - bend, "q", 0, bend, 7, bend, "H", left - 7)
        line, head = svg.stroke(*leaving, *arriving, stroke_width=1.6), svg.solid("M", left - 1, end, "l-8-4v8")
        yield svg.element("g", line, head, class_="rw-need", data_from=other, data_to=needed)
