"""A check that remembers what it found about the proposals, for as long as nothing that they rest on changes.

They rest on their own files, on every page's headings and links, on the whole text of the pages that they patch or
that have executable blocks, and on the data files that those read.
"""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from typing import Any

from regelwerk.book import cache_files
from regelwerk.book.book import Book
from regelwerk.book.wiki_links import possible_wiki_links
from regelwerk.checks.report import Report, check_book, proposals_report, rules_report
from regelwerk.document.diagnostics import BookError

_FILE = "proposals.json"


def check_with_cache(book: Book) -> Report:
    if not book.proposal_pages or book.applied:
        return check_book(book)
    shape, known = _shape(book), cache_files.load(book, _FILE)
    if known and known["shape"] == shape and known["texts"] == _digests(book, known["texts"]):
        found = tuple(map(cache_files.decode_diagnostic, known["diagnostics"]))
        return rules_report(book) + Report(found, known["passed"], known["failed"])
    rules, proposals = rules_report(book), proposals_report(book)
    if _may_be_remembered(proposals):
        cache_files.store(book, _FILE, _entry(book, shape, proposals))
    return rules + proposals


def _shape(book: Book) -> str:
    pages = [
        (
            name,
            [section[:-1] for section in page.outline.sections],
            page.outline.anchors,
            [reference[:2] for reference in page.outline.references],
            [(link.target, link.section) for link in page.derived(possible_wiki_links)],
            page.outline.executable and cache_files.digest(page.source),
        )
        for name, page in book.pages.items()
    ]
    proposals = [cache_files.digest(page.source) for page in book.proposal_pages.values()]
    return hashlib.sha256(repr((pages, proposals, sorted(book.media))).encode()).hexdigest()


def _entry(book: Book, shape: str, report: Report) -> dict[str, Any]:
    from regelwerk.proposals.catalog import catalog_of

    paths = {f"{book.settings.rules}/{name}" for name in catalog_of(book).patches_by_page}
    paths |= {found.location.path for found in report.diagnostics} | book.data_asked_for
    return {
        "shape": shape,
        "texts": _digests(book, paths),
        "diagnostics": [*map(cache_files.encode_diagnostic, report.diagnostics)],
        "passed": report.passed,
        "failed": report.failed,
    }


def _digests(book: Book, paths: Iterable[str]) -> dict[str, str]:
    pages = {page.path: page.source for page in book.pages.values()}
    digests = {}
    for path in paths:
        try:
            digests[path] = cache_files.digest(pages.get(path) or book.read_data(path))
        except BookError as problem:
            digests[path] = str(problem)
    return digests


def _may_be_remembered(report: Report) -> bool:
    """The hint for a broken link reads the page that it points at, and other packages' resolvers may have changed."""
    if any(found.code.startswith("link-") for found in report.diagnostics):
        return False
    from importlib.metadata import entry_points

    return all(point.module.startswith("regelwerk.") for point in entry_points(group="regelwerk.resolvers"))
