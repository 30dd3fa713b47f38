"""A second core tries the proposals from the other end, and tells this process which examples have passed.

Nothing waits for it, and it reports no findings: what it has not found to pass is run here, as it would be without it.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial

from regelwerk.book.book import Book
from regelwerk.book.parallel import working_ahead
from regelwerk.book.passages import differences
from regelwerk.checks.memory import Passes, memory_of
from regelwerk.checks.proposals.trials import prose_verdicts, trial_of
from regelwerk.checks.results import verdicts_of
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.model import Proposal
from regelwerk.proposals.steps import apply

_WORTH_FORKING = 200_000  # characters on pages with examples, times the proposals that bring blocks


def try_on_two_cores(book: Book) -> None:
    triable = catalog_of(book).triable
    with_blocks = [*filter(_brings_blocks, triable)]
    size = sum(len(page.source.text) for page in book.pages.values() if page.outline.executable)
    if size * len(with_blocks) < _WORTH_FORKING:
        return
    together = [one for one in triable if one.patches]  # the search for clashes comes last, and starts with all
    with working_ahead(partial(_passes, book), [together, *([one] for one in reversed(with_blocks))]) as arrived:
        for page in book.pages.values():
            verdicts_of(book, page)
        for proposal in triable:
            _learn(book, arrived())
            trial_of(book, proposal)
        _learn(book, arrived())


def _brings_blocks(proposal: Proposal) -> bool:
    return any("```" in patch.body.text for patch in proposal.patches)


def _passes(book: Book, proposals: Sequence[Proposal]) -> Passes:
    memory = memory_of(book)
    memory.earlier, memory.passes = memory.earlier or {}, {}
    overlay = apply(book, catalog_of(book).closure(proposals)).book
    games = {book.game_of(name) for name in differences(overlay)}
    for page in (one for one in overlay.pages.values() if book.game_of(one.name) in games):
        verdicts_of(overlay, page)
    for proposal in proposals:
        prose_verdicts(overlay, proposal.page)
    return memory.passes


def _learn(book: Book, found: Iterable[Passes]) -> None:
    """Into a copy, since the cache compares what it has loaded with what was needed."""
    memory = memory_of(book)
    for passes in found:
        memory.earlier = known = dict(memory.earlier or {})
        for example, by_reads in passes.items():
            old = known.get(example, {})
            known[example] = old | {reads: old.get(reads, {}) | new for reads, new in by_reads.items()}
