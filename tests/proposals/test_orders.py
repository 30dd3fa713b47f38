"""The pages do not depend on the order of acceptance."""

import datetime
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proposal_books import KAMPF, findings, patch, proposal, snapshot
from regelwerk.book.files.loader import load_book
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.overlay import with_proposals
from regelwerk.proposals.steps import apply
from regelwerk.workflow.adoption import accept
from regelwerk.workflow.reversal import reopen

ELEVEN = [str(number) for number in range(1, 12)]
DAY = datetime.date(2026, 12, 24)
PLACES = [
    *(
        f"section: {section} | do: {do}"
        for section in ("Parade", "Reaktionen > Parade")
        for do in ("start", "end", "after", "before")
    ),
    *(f"paragraph: Sie | do: {do}" for do in ("before", "after")),
    "section: Ausweichen | do: end",
    "section: Reaktionen | do: end",
    "do: end",
]


def texts(book):
    return {name: page.source.text for name, page in book.pages.items()}


@pytest.fixture(scope="module")
def bundled():
    return load_book(Path(__file__).parents[2])


def test_the_bundled_proposals_are_accepted_and_reopened(bundled_copy, run):
    before, expected = snapshot(bundled_copy), texts(with_proposals(load_book(bundled_copy), ELEVEN))
    assert run(bundled_copy, "proposal", "accept", *ELEVEN).exit_code == 0
    assert texts(load_book(bundled_copy)) == expected
    assert findings(run, bundled_copy) == []
    assert run(bundled_copy, "proposal", "reopen", *ELEVEN).exit_code == 0
    assert snapshot(bundled_copy) == before


@settings(max_examples=10)
@given(order=st.permutations([*ELEVEN, "12.1", "12.2", "12.3"]))
def test_every_allowed_order_of_the_bundled_proposals_gives_the_same_pages(bundled, order):
    """Each goes in with what it still requires, as one call of `accept` does."""
    book, catalog = bundled, catalog_of(bundled)
    for number in order:
        overlay = apply(book, catalog.brings(catalog.get(number)))
        assert not overlay.unplaced
        book = overlay.book
    assert texts(book) == texts(with_proposals(bundled, ["all"]))


@settings(max_examples=20)
@given(data=st.data(), places=st.lists(st.tuples(st.sampled_from(PLACES), st.booleans()), min_size=2, max_size=4))
def test_every_order_of_accepting_and_reopening_neighbours(tmp_path_factory, data, places):
    root = tmp_path_factory.mktemp("buch")
    for folder in ("rules", "proposals"):
        (root / folder).mkdir()
    (root / "rules/kampf.md").write_text(KAMPF)
    ids = [str(number) for number in range(1, len(places) + 1)]
    for number, (place, has_heading) in zip(ids, places, strict=True):
        is_own_section = has_heading and "paragraph" not in place and "start" not in place
        text = f"# Titel {number}\n\n" * is_own_section + f"Größe {number}."
        (root / f"proposals/{number}.md").write_text(proposal(patch(place, text)))
    before, expected = snapshot(root), texts(with_proposals(load_book(root), ids))
    assert sorted(re.findall(r"Größe (\d)", expected["kampf.md"])) == ids
    for number in data.draw(st.permutations(ids)):
        accept(load_book(root), [number], DAY).write()
    assert texts(load_book(root)) == expected
    for number in data.draw(st.permutations(ids)):
        reopen(load_book(root), [number], DAY).write()
    assert snapshot(root) == before
