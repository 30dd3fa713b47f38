"""A check that does again only what an edit can have changed.

An example that has passed is not run while the names that it read mean the same (`checks/memory.py`). And the proposals
are not even placed while nothing that they rest on has changed.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from regelwerk.blocks.texts import references_of
from regelwerk.book.book import Book
from regelwerk.book.files import cache_files
from regelwerk.book.links import MissingAnchor, ToPage, resolve
from regelwerk.book.page import Page
from regelwerk.book.page_addresses import own_addresses
from regelwerk.book.passages import PatchedPage, by_passage, keeps_targets
from regelwerk.book.wiki_links import page_of, possible_wiki_links
from regelwerk.checks.example_nodes import examples_in
from regelwerk.checks.memory import PASSES_FILE, digest, memory_of
from regelwerk.checks.proofreading.patches import checks_that_ask_the_book, what_they_learn_from
from regelwerk.checks.report import (
    Report,
    all_findings,
    get_head_start,
    proposals_report,
    rules_report,
    without_accepted,
)
from regelwerk.document.diagnostics import BookError
from regelwerk.document.dialect import PLAIN

_PROPOSALS = "proposals.json"


class _Basis(NamedTuple):
    """What the findings on the proposals rest on, beside their own files and the names of all files."""

    paths: list[str]
    """The pages and data files whose whole text counts."""
    linked: list[str] | None
    """The names of the pages whose headings count. None for all pages, and their links too."""
    games: list[str] | None
    """Those whose pages with executable blocks count. None for all."""
    proofread: list[str]
    """The proofreading checks that judge something in a patch by the rest of the book."""
    places_count: bool
    """Whether it matters on which lines those blocks stand, as it does for a finding that names them."""


def check_with_cache(book: Book) -> Report:
    memory = memory_of(book)
    memory.earlier = earlier = cache_files.load(book, PASSES_FILE)
    if not book.proposal_pages or book.applied:
        report = all_findings(book)
    elif known := _known(book):
        report = rules_report(book) + known
        memory.keep_earlier()
    else:
        get_head_start(book)
        report = rules_report(book) + _remembered(book, proposals_report(book))
    if memory.passes != earlier and _has_only_own_resolvers(book):
        cache_files.store(book, PASSES_FILE, memory.passes)
    return without_accepted(book, report)


def _known(book: Book) -> Report | None:
    known = cache_files.load(book, _PROPOSALS)
    if not known or known["state"] != _state(book, _Basis(*known["basis"])):
        return None
    return Report(tuple(map(cache_files.decode_diagnostic, known["diagnostics"])), known["passed"], known["failed"])


def _remembered(book: Book, report: Report) -> Report:
    """Not if a link is broken, since its hint reads the page that it points at."""
    if not any(found.code.startswith("link-") for found in report.diagnostics) and _has_only_own_resolvers(book):
        basis, found = _basis(book, report), [*map(cache_files.encode_diagnostic, report.diagnostics)]
        entry: dict[str, Any] = {"basis": basis, "state": _state(book, basis), "diagnostics": found}
        cache_files.store(book, _PROPOSALS, entry | {"passed": report.passed, "failed": report.failed})
    return report


def _basis(book: Book, report: Report) -> _Basis:
    """A finding's hint may draw on the whole book, and any page may link to a heading that a patch takes away."""
    from regelwerk.proposals.catalog import catalog_of
    from regelwerk.proposals.overlay import own_overlay

    catalog = catalog_of(book)
    steps = (step for one in catalog.triable for step in own_overlay(book, one).steps)
    patched = {step.after for step in steps if isinstance(step.after, PatchedPage)}
    texts = [*book.proposal_pages.values(), *(passage for page in patched for passage in page.added)]
    paths = {book.settings.path_of(name) for name in catalog.patches_by_page} | book.data_asked_for
    paths |= {found.location.path for found in report.diagnostics}
    paths |= {to.path for text in texts for link in possible_wiki_links(text) if (to := page_of(book, text, link))}
    proofread = checks_that_ask_the_book([text for page in patched for text in (*page.added, *page.removed)])
    if report.diagnostics or not all(keeps_targets(page.removed, page.added) for page in patched):
        return _Basis(sorted(paths), None, None, proofread, bool(report.diagnostics))
    games = {book.game_of(name) for name in catalog.patches_by_page}
    seeing = None if "" in games else ["", *sorted(games)]
    return _Basis(sorted(paths), sorted({*_linked(book, texts)}), seeing, proofread, False)


def _linked(book: Book, texts: Iterable[Page]) -> Iterator[str]:
    destinations = (resolve(book, text, one.target) for text in texts for _, one in references_of(book, text))
    return (one.page.name for one in destinations if isinstance(one, ToPage | MissingAnchor))


def _state(book: Book, basis: _Basis) -> str:
    linked, pages = set(book.pages if basis.linked is None else basis.linked), []
    for name, page in book.pages.items():
        outline = page.outline
        is_run = outline.executable and (basis.games is None or book.game_of(name) in basis.games)
        pages.append(
            (
                name,
                name in linked and ([section[:-1] for section in outline.sections], outline.anchors),
                basis.linked is None and [reference[:2] for reference in outline.references],
                [(link.target, link.section) for link in page.derived(possible_wiki_links)],
                book.settings.dialect is not PLAIN and page.derived(own_addresses),
                is_run
                and (page.derived(cache_files.page_digest) if basis.places_count else _without_prose(book, page)),
            )
        )
    proposals = [page.derived(cache_files.page_digest) for page in book.proposal_pages.values()]
    habits = what_they_learn_from(book, basis.proofread)
    return digest((pages, proposals, habits, sorted(book.media), [*_digests(book, basis.paths)]))


def _without_prose(book: Book, page: Page) -> object:
    from regelwerk.book.names import page_definitions

    examples = [(one.label, one.text) for found in by_passage(page, examples_in) for one in found]
    return examples, [(one.name, one.wording) for one in page_definitions(book, page)]


def _digests(book: Book, paths: Iterable[str]) -> Iterator[str]:
    pages = {page.path: page.source for page in book.pages.values()}
    for path in paths:
        try:
            yield cache_files.digest(pages.get(path) or book.read_data(path))
        except BookError as problem:
            yield problem.diagnostics[0].code


def _has_only_own_resolvers(book: Book) -> bool:
    """The cache cannot tell when those of other packages have changed."""
    pages = [*book.proposal_pages.values(), *(page for page in book.pages.values() if page.outline.executable)]
    if not any("resolver" in page.source.text.lower() for page in pages):
        return True
    from importlib.metadata import entry_points

    return all(point.module.startswith("regelwerk.") for point in entry_points(group="regelwerk.resolvers"))
