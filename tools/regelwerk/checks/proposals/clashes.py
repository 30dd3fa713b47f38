"""Clashes between proposals: the same text edited twice, or something that fails only when both apply."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from regelwerk.book.book import Book
from regelwerk.book.passages import by_passage
from regelwerk.checks.definitions import check_definitions
from regelwerk.checks.example_nodes import Example, examples_in
from regelwerk.checks.pages import check_page, new_findings
from regelwerk.checks.proposals.footprints import Thing, footprint_of
from regelwerk.checks.proposals.trials import Trial, prose_findings, prose_verdicts, trial_of
from regelwerk.checks.results import verdicts_of
from regelwerk.checks.touched_passages import touched_passages, touched_verdicts
from regelwerk.document.diagnostics import Diagnostic, errors_in
from regelwerk.document.source import Location
from regelwerk.messages import _
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.collisions import Clash, overtaken_texts, overtakers, text_clashes
from regelwerk.proposals.model import Proposal, id_order
from regelwerk.proposals.steps import apply

_TRIED_ONE_BY_ONE = 12
_Pair = tuple[Proposal, Proposal]


def clashes_of(book: Book) -> tuple[Clash, ...]:
    """Between two pending proposals, and between a pending one and one that was adopted in spite of it."""
    return book.standing.derived(_all_clashes)


def joint_failures(book: Book, proposals: Sequence[Proposal], apart: Sequence[Clash] = ()) -> list[Clash]:
    """What fails with two of these, but with neither alone. Pairs that already clash, `apart`, are not tried."""
    catalog = catalog_of(book)
    blamed: dict[tuple[Location, str], list[set[Proposal]]] = defaultdict(list)
    suspected = _suspected(book, _interacting(book, proposals), {clash.proposals[1] for clash in apart})
    pairs = [(catalog.closure(pair), pair) for pair in suspected]
    found = []
    for closure, (one, other) in sorted(pairs, key=lambda entry: len(entry[0])):
        ids = {member.id for member in closure}
        for failure in (
            () if any(ids >= {*clash.proposals} for clash in apart) else _failures(book, closure, one, other)
        ):
            # Those who require a clashing pair inherit its clash; it is named once, for the smallest set.
            if not any(earlier <= {*closure} for earlier in blamed[failure.key]):
                blamed[failure.key].append({*closure})
                lead = _(
                    "Proposals {first} and {second} clash: this holds with either, but not with both.",
                    first=one.id,
                    second=other.id,
                )
                hint = _(
                    "Reword it so that it holds either way, let one require the other and mend it there, or reject one."
                )
                found.append(Clash((one.id, other.id), False, _as_clash(failure, lead, hint)))
    return found


def _all_clashes(book: Book) -> tuple[Clash, ...]:
    pending = catalog_of(book).triable
    with_patches = [one for one in pending if one.patches]
    over_text = text_clashes(book, with_patches)
    overtaken = (clash for proposal in pending for clash in _overtaken(book, proposal))
    return (*over_text, *joint_failures(book, with_patches, over_text), *overtaken)


def _overtaken(book: Book, proposal: Proposal) -> Iterator[Clash]:
    over_text = [*overtaken_texts(book, proposal)]
    yield from over_text
    for adopted, _same_text in () if over_text else overtakers(book, proposal):
        lead = _("Proposal {id} no longer fits since proposal {other} was adopted.", id=proposal.id, other=adopted.id)
        hint = _("Rework proposal {id}, or reject it.", id=proposal.id)
        for fault in errors_in(trial_of(book, proposal).faults):
            yield Clash((adopted.id, proposal.id), False, _as_clash(fault, lead, hint))


def _interacting(book: Book, proposals: Sequence[Proposal]) -> list[_Pair]:
    """The pairs in which one changes something that the other relies on, or changes too."""
    footprints = {one: footprint_of(book, one) for one in proposals if trial_of(book, one).is_complete}
    writers: dict[Thing, list[Proposal]] = defaultdict(list)
    for proposal, footprint in footprints.items():
        for thing in footprint.writes:
            writers[thing].append(proposal)
    catalog, rank = catalog_of(book), {one: id_order(one.id) for one in footprints}
    pairs = {
        (one, other) if rank[one] < rank[other] else (other, one)
        for one, footprint in footprints.items()
        for thing in footprint.reads | {thing for thing in footprint.writes if thing[0] in ("name", "page")}
        for other in writers.get(thing, ())
    }
    unrelated = (pair for pair in pairs if not catalog.are_related(*pair))
    return sorted(unrelated, key=lambda pair: (rank[pair[0]], rank[pair[1]]))


def _suspected(book: Book, pairs: list[_Pair], left_out: set[str]) -> list[_Pair]:
    """Many pairs are first tried all at once, and then only those that have a part in what failed.

    So a clash that a third proposal mends may go unnamed. `--with` and `accept` still stop at its failure.
    """
    if len(pairs) <= _TRIED_ONE_BY_ONE:
        return pairs
    catalog = catalog_of(book)
    members = {one for pair in pairs for one in pair if left_out.isdisjoint(each.id for each in catalog.brings(one))}
    closure = catalog.closure(members)
    if (together := apply(book, closure)).unplaced:
        return pairs
    broken = {found.location.path for found in errors_in(_definition_findings(together.book))}
    if spoilers := {one.id for one in closure if one.page.path in broken} - left_out:
        return _suspected(book, pairs, left_out | spoilers)  # one broken clause would fail every scene of its game
    prose = (verdict for one in members for verdict in prose_verdicts(together.book, one.page))
    failed = [one for one in (*touched_verdicts(together.book), *prose) if one.failed]
    of_examples = {found.location for one in failed for found in one.diagnostics}
    paths = {found.location.path for found in _failures(book, closure, *members) if found.location not in of_examples}
    if not paths <= {one.page.path for one in members}:
        return pairs
    examples = {one.example.location: one.example for one in failed}
    at_fault = {piece.source.path for one in failed for piece in one.example.typed}

    def is_suspect(one: Proposal, other: Proposal) -> bool:
        if paths & (files := {one.page.path, other.page.path}) or not {one, other} <= members:
            return True
        shared = examples.keys() & footprint_of(book, one).examples & footprint_of(book, other).examples
        return bool(shared or at_fault & files) and _fails_at(book, (one, other), examples)

    return [pair for pair in pairs if is_suspect(*pair)]


def _definition_findings(overlay: Book) -> Iterator[Diagnostic]:
    passages = (one for touched in touched_passages(overlay) for one in touched.passages)
    return (found for one in passages for found in check_definitions(overlay, one))


def _fails_at(book: Book, pair: _Pair, examples: Mapping[Location, Example]) -> bool:
    """Whether the pair fails in a new way in the passages of these examples. No other example is run."""
    closure = catalog_of(book).closure(pair)
    overlay, known = apply(book, closure).book, {*_found_alone(book, closure)}
    verdicts = [verdict for one in pair for verdict in prose_verdicts(overlay, one.page)]
    for name in {one.passage.name for one in examples.values()} & overlay.pages.keys():
        page = overlay.pages[name]
        own = (one for found in by_passage(page, examples_in) for one in found if one.location in examples)
        verdicts += verdicts_of(overlay, page, dict.fromkeys(one.passage for one in own))
        known |= {one.key for one in check_page(book, book.pages[name])} if name in book.pages else set()
    return any(found.key not in known for one in verdicts for found in errors_in(one.diagnostics))


def _found_alone(book: Book, closure: Sequence[Proposal]) -> dict[tuple[Location, str], tuple[Trial, Diagnostic]]:
    trials = [trial_of(book, one) for one in closure]
    return {found.key: (trial, found) for trial in trials for found in (*trial.faults, *trial.breaks)}


def _failures(book: Book, closure: Sequence[Proposal], *pair: Proposal) -> list[Diagnostic]:
    overlay = apply(book, closure)
    if overlay.unplaced:
        return []
    alone = _found_alone(book, closure)
    prose = (found for one in pair if not one.is_item for found in prose_findings(overlay.book, one.page))
    together = dict.fromkeys((*new_findings(book, overlay.book), *prose))
    if not (new := [one for one in errors_in(together) if one.key not in alone]):
        return []
    # What one of them breaks alone is still the same fault where the other has only typed that text anew.
    left = {one.key for one in together}
    retyped = Counter(_statement(trial.overlay.book, one) for trial, one in alone.values() if one.key not in left)
    failures = []
    for one in new:
        if retyped[statement := _statement(overlay.book, one)]:
            retyped[statement] -= 1
        else:
            failures.append(one)
    return failures


def _statement(overlay: Book, found: Diagnostic) -> tuple[str, ...]:
    """What a finding is about, wherever that stands: what an example asks and expects, or else the marked text."""
    return found.code, *overlay.derived(_expectations).get(found.location, [found.location.marked])


def _expectations(overlay: Book) -> dict[Location, list[str]]:
    return {
        one.location: ["".join(text.split()) for text in (outcome.subject, one.subject, one.expected)]
        for verdict in touched_verdicts(overlay)
        for outcome in verdict.failed
        for one in outcome.comparisons
    }


def _as_clash(failure: Diagnostic, lead: str, hint: str) -> Diagnostic:
    return replace(failure, code="proposal-clash", message=lead + "\n" + failure.message, hint=hint)
