"""Each folder here is a book as a release stored it. Never edit one: a later release must still open it whole."""

import shutil
from pathlib import Path

import pytest

from regelwerk.book.folder import Folder
from regelwerk.wiki.sync.state import read_state


@pytest.fixture(params=["0.1"])
def stored(request, tmp_path):
    return shutil.copytree(Path(__file__).with_name(request.param), tmp_path / "buch")


def test_it_checks_clean(stored, run):
    assert run(stored, "check").output.endswith("3 proposals. No errors.\n")


def test_an_adopted_proposal_can_be_reopened(stored, run):
    assert run(stored, "proposal", "reopen", "2").exit_code == 0
    assert "**Treffer.** Ein Treffer kostet" in (stored / "rules/kampf.md").read_text("utf-8")


def test_a_pending_proposal_still_notices_drift(stored, run):
    page = stored / "rules/proben.md"
    page.write_text(page.read_text("utf-8").replace("addiere", "rechne"), "utf-8")
    assert "proposal-drifted" in run(stored, "check").output


def test_the_sync_state_is_read(stored):
    state = read_state(Folder(stored), "wiki-sync/wiki.example.org.json")
    assert state.pages == {"glossar": "====== Glossar ======\n\nGröße\n"}
    assert list(state.media) == ["karte.png"]
    assert state.encoded() == (stored / state.path).read_bytes()


def test_the_sync_state_keeps_what_the_report_must_remember():
    root = Path(__file__).with_name("0.2")
    state = read_state(Folder(root), "wiki-sync/wiki.example.org+bericht.json")
    assert (state.report, state.adopting) == ("bericht:pruefbericht", ["1"])
    conflict, wrong = state.causes.values()
    assert conflict.reason == "This text was changed in the book and in the wiki."
    assert wrong.edits == (("bericht:kampf", "mitautor", "Säbel schärfer", "2026-12-25", 1798198670, 1798198669),)
    assert state.encoded() == (root / state.path).read_bytes()


def test_the_sync_state_keeps_its_edition():
    root = Path(__file__).with_name("edition-state")
    state = read_state(Folder(root), "wiki-sync/wiki.example.org.json")
    assert (state.edition, [*state.pages]) == ("spieler", ["kampf"])
    assert state.encoded() == (root / state.path).read_bytes()


def test_the_bundled_book_that_names_resolvers_checks_clean(run):
    result = run(Path(__file__).with_name("bundled-0.1"), "check", "--no-cache")
    assert result.output.endswith("Checked 32 pages, 69 links, 383 examples and 12 proposals. No errors.\n")
