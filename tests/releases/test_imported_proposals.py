"""A book as the import of a hand-kept proposals page stored it."""

import shutil
from pathlib import Path

import pytest

from proposal_books import findings
from regelwerk.book.files.loader import load_book
from regelwerk.wiki.handkept.origin import was_imported


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(Path(__file__).parent / "0.2/handkept", tmp_path / "buch")


def test_a_text_without_a_place_can_still_get_one(stored, run):
    assert findings(run, stored) == [("warning", "proposal-unplaced")]
    run(stored, "proposal", "place", "7", "--choose", "1")
    run(stored, "proposal", "accept", "7")
    assert (stored / "rules/rules/boarding.md").read_text("utf-8").endswith("\n\nA kraken eats one hand a round.\n")


def test_the_imported_page_is_still_known(stored):
    book, text = load_book(stored), (stored / "ideas.txt").read_text("utf-8")
    assert (was_imported(book, text), was_imported(book, text + "More.")) == (True, False)
