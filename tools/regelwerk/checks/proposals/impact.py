"""What adopting proposals would change: the difference between two books."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from regelwerk.blocks.changes import CellChange, MeasureShift, OddsShift, ValueChange
from regelwerk.blocks.outcomes import Outcome
from regelwerk.book.book import Book
from regelwerk.checks.pages import new_findings
from regelwerk.checks.proofreading.patches import outdated_overviews
from regelwerk.checks.proposals.board import needed_by, outermost
from regelwerk.checks.proposals.clashes import clashes_of
from regelwerk.checks.proposals.impact_text import (
    RuleChange,
    SectionChange,
    changed_cells,
    changed_rules,
    changed_sections,
    diverted_links,
)
from regelwerk.checks.proposals.impact_values import (
    changed_values,
    new_examples,
    removed_examples,
    shifted_measures,
    shifted_odds,
)
from regelwerk.checks.proposals.mentions import Mention, unmarked_mentions
from regelwerk.document.diagnostics import Diagnostic
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.collisions import Clash
from regelwerk.proposals.model import Proposal, id_order
from regelwerk.proposals.overlay import obstacles
from regelwerk.proposals.steps import Overlay, apply


@dataclass(frozen=True, slots=True)
class BookPair:
    """Two books that differ by some proposals. What those require is in both."""

    proposals: tuple[Proposal, ...]
    required: tuple[Proposal, ...]
    before: Book
    overlay: Overlay
    obstacles: tuple[Diagnostic, ...]

    @property
    def pages(self) -> list[str]:
        steps = (step for step in self.overlay.steps if any(step.patch in one.patches for one in self.proposals))
        return list(dict.fromkeys(step.after.name for step in steps if not step.stood))


@dataclass(frozen=True, slots=True)
class Impact:
    proposals: tuple[str, ...]
    """Those asked for, with their items and those that can only be adopted together with them."""
    is_complete: bool
    """Whether all could be applied. If not, `problems` says why."""
    before: Book
    after: Book
    sections: tuple[SectionChange, ...]
    rules: tuple[RuleChange, ...]
    cells: tuple[CellChange, ...]
    values: tuple[ValueChange, ...]
    odds: tuple[OddsShift, ...]
    measures: tuple[MeasureShift, ...]
    mentions: tuple[Mention, ...]
    examples: int
    """How many examples they bring."""
    removed_examples: tuple[tuple[str, Outcome], ...]
    """Each with its page."""
    links: tuple[Diagnostic, ...]
    problems: tuple[Diagnostic, ...]
    """The new findings that are neither links nor among `values`."""
    needs: tuple[str, ...]
    needed_by: tuple[str, ...]
    blocked_by: tuple[str, ...]
    clashes: tuple[Clash, ...]


def compare(book: Book, proposals: Sequence[Proposal]) -> BookPair:
    """On an overlay, what that holds counts as given too."""
    base, catalog = book.standing, catalog_of(book)
    asked = [one for one in catalog.closure(proposals) if one in proposals or catalog.by_id[one.number] in proposals]
    closure = catalog.closure([*(catalog.by_id[number] for number in book.applied), *proposals])
    own = [one for one in closure if any(each in catalog.brings(one) for each in asked)]
    required = [one for one in closure if one not in own]
    overlay = apply(base, closure)
    unreadable = [found for one in closure for found in catalog.broken.get(one.number, ())]
    problems = tuple(dict.fromkeys((*unreadable, *obstacles(base, closure, overlay))))
    return BookPair(tuple(own), tuple(required), apply(base, required).book, overlay, problems)


def impact_of(book: Book, proposals: Sequence[Proposal]) -> Impact:
    return book.derived(_impact, tuple(proposals))


def _impact(book: Book, proposals: Sequence[Proposal]) -> Impact:
    base, compared = book.standing, compare(book, proposals)
    before, after, pages = compared.before, compared.overlay.book, compared.pages
    given = {one.key for one in (*new_findings(base, before), *outdated_overviews(before))}
    found = [one for one in (*new_findings(base, after), *outdated_overviews(after)) if one.key not in given]
    values = tuple(changed_values(before, after))
    rules, cells = tuple(changed_rules(before, after, pages)), tuple(changed_cells(before, after, pages))
    failing = {(one.location.path, one.location.line) for one in values if one.fails}
    others = (one for one in found if not one.code.startswith("link-"))
    ids = {one.id for one in compared.proposals}
    needs = [one for one in compared.required if any(one in catalog_of(base).brings(own) for own in compared.proposals)]
    return Impact(
        proposals=tuple(sorted(ids, key=id_order)),
        is_complete=not compared.obstacles,
        before=before,
        after=after,
        sections=tuple(one for name in pages for one in changed_sections(before, after, name)),
        rules=rules,
        cells=cells,
        mentions=tuple(unmarked_mentions(after, rules, cells, values)),
        values=values,
        odds=tuple(shifted_odds(before, after, pages)),
        measures=tuple(shifted_measures(before, after, pages)),
        examples=new_examples(before, after, pages),
        removed_examples=tuple(removed_examples(before, after, pages)),
        links=(*(one for one in found if one.code.startswith("link-")), *diverted_links(before, after, pages)),
        problems=compared.obstacles
        or tuple(one for one in others if (one.location.path, one.location.line) not in failing),
        needs=outermost([one for one in needs if one.status.is_pending]),
        needed_by=needed_by(base, compared.proposals),
        blocked_by=outermost([one for one in needs if not one.status.is_pending]),
        clashes=tuple(clash for clash in clashes_of(base) if ids & {*clash.proposals}),
    )
