"""An overlay is checked only where it can differ. The oracle parses every page anew and runs every example.

`REGELWERK_TEST_SEEDS=200` tries more books.
"""

import os
import random
from dataclasses import replace
from itertools import combinations

import pytest

from random_books import random_book
from random_procedures import random_procedure_book
from regelwerk.book.files.loader import load_book
from regelwerk.book.page import Page
from regelwerk.checks.pages import check_page, new_findings
from regelwerk.checks.proposals import clashes
from regelwerk.checks.proposals.trials import trial_of
from regelwerk.checks.report import check_book
from regelwerk.checks.results import results_of
from regelwerk.proposals import collisions
from regelwerk.proposals import steps as applying
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.steps import apply

SEEDS = range(int(os.environ.get("REGELWERK_TEST_SEEDS", "12")))
pytestmark = pytest.mark.parametrize("write_files", [random_book, random_procedure_book])


def read_anew(overlay):
    pages = {name: Page(name, page.source, page.naming) for name, page in overlay.pages.items()}
    return replace(overlay, pages=pages, base=None)


def naive_findings(book, whole):
    for name, page in whole.pages.items():
        before, after = check_page(book, book.pages[name]) if name in book.pages else [], check_page(whole, page)
        known, left = {one.key for one in before}, {one.key for one in after}
        carried = [one.message for one in before if one.key not in left and one.code.startswith("link-")]
        for one in (one for one in after if one.key not in known):
            if one.message in carried:
                carried.remove(one.message)
            else:
                yield one


def exactly(findings):
    return sorted({(one, one.location.length, one.location.line_text) for one in findings})


def all_pairs(book, proposals):
    complete = [one for one in proposals if trial_of(book, one).is_complete]
    return [pair for pair in combinations(complete, 2) if not catalog_of(book).are_related(*pair)]


def values(book, page):
    results = results_of(book, page)
    outcomes = [
        (one.location, one.value, [found.key for found in one.diagnostics], [use.definition for use in one.uses])
        for one in results.outcomes
    ]
    return outcomes, [*results.by_block], [one.result is None for one in results.outcomes]


@pytest.mark.parametrize("seed", SEEDS)
def test_findings_and_values_are_those_of_a_full_run(make_book, write_files, seed):
    rng = random.Random(seed)
    catalog = catalog_of(book := make_book(write_files(rng)))
    for chosen in (*([one] for one in catalog.proposals), rng.sample(catalog.proposals, 2), catalog.proposals):
        whole = read_anew(overlay := apply(book, catalog.closure(chosen)).book)
        assert exactly(new_findings(book, overlay)) == exactly(naive_findings(book, whole))
        for name, page in overlay.pages.items():
            assert values(overlay, page) == values(whole, whole.pages[name])


@pytest.mark.parametrize("seed", SEEDS[::4])
def test_trying_all_at_once_finds_each_clash_that_no_third_proposal_mends(write_book, monkeypatch, write_files, seed):
    root = write_book(write_files(random.Random(seed), proposals=7))
    monkeypatch.setattr(clashes, "_TRIED_ONE_BY_ONE", 0)
    found = {one.diagnostic.key for one in clashes.clashes_of(load_book(root))}
    monkeypatch.setattr(clashes, "_TRIED_ONE_BY_ONE", 100)
    every = {one.diagnostic.key for one in clashes.clashes_of(load_book(root))}
    assert every == found


@pytest.mark.parametrize("seed", SEEDS)
def test_places_and_clashes_are_those_of_trying_all_with_all(write_book, monkeypatch, write_files, seed):
    root = write_book(write_files(random.Random(seed)))
    monkeypatch.setattr(clashes, "_TRIED_ONE_BY_ONE", 100)
    report = check_book(load_book(root))
    monkeypatch.setattr("regelwerk.book.passages._reparsed", lambda *_: None)
    monkeypatch.setattr("regelwerk.checks.memory.Memory.run", lambda *_: None)
    monkeypatch.setattr(collisions, "_neighbours", lambda reaches: combinations(reaches, 2))
    monkeypatch.setattr(applying, "_maybe_present", lambda book, page: catalog_of(book).patches_by_page[page.name])
    monkeypatch.setattr(clashes, "_interacting", all_pairs)
    naive = check_book(load_book(root))
    assert [one.key for one in report.diagnostics] == [one.key for one in naive.diagnostics]
    assert (report.passed, report.failed) == (naive.passed, naive.failed)
