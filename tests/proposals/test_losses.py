"""No command drops, skips or overwrites something without a word."""

import datetime
import os

import pytest

from proposal_books import FASTER, FINTE, KAMPF, findings, patch, proposal, snapshot
from regelwerk.book.files.loader import load_book
from regelwerk.document.diagnostics import BookError
from regelwerk.workflow.adoption import accept

PAGE, FIRST = "rules/kampf.md", "proposals/01-vorschlag.md"
REJECTED = proposal(FASTER, "## Notizen\n\nNein.", status="verworfen")


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.parametrize("opening", ["```", "<!-- später"])
@pytest.mark.parametrize("command", [("accept", 1), ("note", 1, "Hallo"), ("reject", 1, "--note", "Nein")])
def test_nothing_is_written_into_an_open_fence_or_comment(book_with, run, opening, command):
    root = book_with(proposal(FASTER, f"{opening}\noffen\n"))
    before, result = snapshot(root), run(root, "proposal", *command)
    assert (result.exit_code, snapshot(root)) == (1, before)
    assert f"{FIRST}:15:1: error[proposal-not-editable]" in result.output


def test_revise_shows_the_edit_that_it_counts_as_seen(book_with, run):
    root = book_with(proposal(patch("section: Parade | do: replace", "Neu.")))
    assert "warning" not in run(root, "proposal", "revise", 1, "--note", "Erst").output
    edit(root / PAGE, "in der Hand", "in der Faust")
    output = run(root, "proposal", "revise", 1, "--note", "Tippfehler").output
    assert ("proposal-drifted" in output, "in der Faust" in output, findings(run, root)) == (True, True, [])


def test_accept_all_names_what_it_leaves_out(book_with, run):
    root = book_with(REJECTED, proposal(FINTE, header="requires: [1]"), proposal(patch("do: end", "x")))
    for _ in range(2):
        assert "requires a rejected proposal: 2." in run(root, "proposal", "accept", "all").output


def test_a_note_is_kept_though_the_proposal_is_adopted_already(book_with, run):
    root = book_with(proposal(FASTER), proposal(FINTE))
    run(root, "proposal", "accept", 1)
    run(root, "proposal", "accept", 1, "--note", "Einstimmig")
    run(root, "proposal", "accept", 1, 2, "--note", "Bestätigt")
    assert all(note in (root / FIRST).read_text() for note in ("Einstimmig", "Bestätigt"))


def test_a_patch_that_was_added_after_adoption_is_named(book_with, run):
    root = book_with(proposal(FASTER))
    run(root, "proposal", "accept", 1)
    edit(root / FIRST, "```adopted", f"{FINTE}\n```adopted")
    output = run(root, "proposal", "accept", 1).output
    assert (output.count("warning"), f"{FIRST}:15:1: warning[proposal-never-applied]" in output) == (1, True)


@pytest.mark.parametrize("is_kept", [False, True])
def test_a_definition_that_goes_with_a_section_is_shown(book_with, run, is_kept):
    use, definition = "[Start][s]", "[S]: index.md"
    page = KAMPF.replace("Sie gelingt", f"{definition}\n\nSie gelingt").replace("Einführung", use)
    text = patch("section: Parade | do: replace", f"Neu.\n\n{definition * is_kept}")
    output = run(book_with(proposal(text), files={PAGE: page}), "proposal", "accept", 1).output
    assert (f"{PAGE}:3:" in output and definition in output) != is_kept


def test_reject_names_the_items_that_stay(book_with, run):
    patches = patch("item: 1 | do: start", "Anfang."), patch("item: 2 | do: end", "Ende.")
    root = book_with(proposal(*patches, header="items: [{title: a}, {title: b}]"))
    run(root, "proposal", "accept", "1.1")
    assert "which stays in the rules: 1.1." in run(root, "proposal", "reject", 1, "--note", "Nein").output


def test_assign_names_the_old_owners_and_keeps_comments(book_with, run):
    root = book_with(proposal(FASTER, header='owner: |   - Anna  # bis Mai |   - "Ben #2"  # danach'))
    assert "it was with Anna, Ben #2." in run(root, "proposal", "assign", 1, "Cleo").output
    assert "\nowner: Cleo  # bis Mai  # danach\n" in (root / FIRST).read_text()


def test_new_says_that_a_section_wins_over_an_anchor(book_with, run):
    root = book_with(files={"rules/s.md": "# S\n\n## A\n\n## A\n\n## B\n\nText.\n"})
    assert "`#a1` is not used" in run(root, "proposal", "new", "X", "--page", "s.md#a1", "--section", "B").output
    assert "section: B\ndo: replace" in (root / "proposals/01-x.md").read_text()


def test_a_save_that_keeps_size_and_time_is_not_overwritten(book_with):
    root = book_with(proposal(FASTER))
    draft, was = accept(load_book(root), ["1"], datetime.date(2026, 12, 24)), (root / PAGE).stat()
    edit(root / PAGE, "Hand", "Hose")
    os.utime(root / PAGE, ns=(was.st_atime_ns, was.st_mtime_ns))  # as on a file system with a coarse clock
    with pytest.raises(BookError, match="saved while the command ran"):
        draft.write()
    assert "Hose" in (root / PAGE).read_text()
