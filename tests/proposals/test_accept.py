"""`accept` and `reopen`."""

import shutil
import unicodedata

import pytest

from proposal_books import FASTER, FINTE, KAMPF, findings, patch, proposal, snapshot, substitution

PAGE = "rules/kampf.md"
SLOWER = substitution("attacke_vz = 8", "attacke_vz = 9")


def edit(root, old, new, path=PAGE):
    text = (root / path).read_text()
    assert old in text
    (root / path).write_text(text.replace(old, new))


def refused(run, root, *command):
    before, result = snapshot(root), run(root, "proposal", *command)
    assert (result.exit_code, snapshot(root)) == (1, before)
    return result.output


SAVED_AS = {
    "CRLF and BOM": lambda text: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode(),
    "mixed line ends": lambda text: text.replace("IP.\n", "IP.\r\n").encode(),
    "decomposed": lambda text: unicodedata.normalize("NFD", text).encode(),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "trailing blanks": lambda text: text.replace("Hand.\n", "Hand. \t\n").rstrip("\n").encode(),
}


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_other_bytes_stay_and_reopen_restores_all(book_with, run, save):
    text = KAMPF.replace("Sie gelingt", "Sie glückt")
    root = book_with(
        files={PAGE: save(text), "proposals/1.md": save(proposal(patch("section: Parade | do: replace", "Neu.")))}
    )
    before = snapshot(root)
    assert run(root, "proposal", "accept", 1).exit_code == 0
    start, end = text.index("**Dauer.** Die Parade"), text.index("\n\n### Ausweichen")
    assert (root / PAGE).read_bytes() == save(text[:start] + "Neu." + text[end:])
    shutil.rmtree(root / ".regelwerk")
    assert run(root, "proposal", "reopen", 1).exit_code == 0
    assert snapshot(root) == before


def test_a_dry_run_shows_the_diff_and_writes_nothing(book_with, run):
    root = book_with(proposal(FASTER))
    before, output = snapshot(root), run(root, "proposal", "accept", 1, "--dry-run").output
    assert "-**Dauer.** Die Parade dauert 6 IP.\n+**Dauer.** Die Parade dauert 4 IP.\n" in output
    assert snapshot(root) == before


def test_accepting_twice_is_harmless(book_with, run):
    root = book_with(proposal(FINTE))
    run(root, "proposal", "accept", 1, 1)
    before, result = snapshot(root), run(root, "proposal", "accept", 1)
    assert (result.exit_code, "adopted already" in result.output, snapshot(root)) == (0, True, before)


def test_proposals_that_require_each_other_go_in_one_call(book_with, run):
    one = patch("do: end", "# Halten\n\nSiehe [Fenster](#fenster).")
    other = patch("do: end", "# Fenster\n\nSiehe [Halten](#halten).")
    root = book_with(proposal(one, header="requires: [2]"), proposal(other, header="requires: [1]"))
    assert "regelwerk proposal accept 1 2" in refused(run, root, "accept", 2)
    assert run(root, "proposal", "accept", "2,1").exit_code == 0
    assert findings(run, root) == []
    assert "regelwerk proposal reopen 1 2" in refused(run, root, "reopen", 1)
    assert run(root, "proposal", "reopen", 1, 2).exit_code == 0
    assert (root / PAGE).read_text() == KAMPF


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (proposal(patch("section: Stoß | do: end", "x")), "has no section `Stoß`"),
        (proposal(SLOWER), "The rules give 9 for `attacke_vz`"),
        (
            proposal(patch("section: Parade | do: replace", "# Abwehr")),
            "rules/index.md:3:16: error[link-missing-anchor]",
        ),
        (proposal(patch("do: end", "[2]{= 1}")), "claim-failed"),
        (proposal(FASTER, "## Notizen\n\nNein.", status="verworfen"), "proposal reopen 1"),
        (proposal(FASTER, header="requires: [9]"), "no proposal `9`"),
    ],
)
def test_refusals_change_nothing(book_with, run, text, said):
    assert said in refused(run, book_with(text), "accept", 1)


def test_a_proposal_can_mend_the_example_that_it_changes(book_with, run):
    root = book_with(proposal(SLOWER, substitution("[8 IP]", "[9 IP]")))
    assert (run(root, "proposal", "accept", 1).exit_code, findings(run, root)) == (0, [])


def test_errors_from_before_do_not_block(book_with, run):
    root = book_with(proposal(FINTE), proposal(patch("section: Nirgends | do: end", "x")))
    edit(root, "Sie gelingt", "[Tot](tot.md) [3]{= bonus} gelingt")
    assert run(root, "proposal", "accept", 1).exit_code == 0
    assert run(root, "proposal", "reopen", 1).exit_code == 0


def test_a_new_page_comes_and_goes(book_with, run):
    root = book_with(proposal(patch("page: neu/stöße.md | do: create", "# Stöße")))
    before = snapshot(root)
    run(root, "proposal", "accept", 1)
    assert (root / "rules/neu/stöße.md").read_text() == "# Stöße\n"
    run(root, "proposal", "reopen", 1)
    assert snapshot(root) == before


def test_a_page_behind_a_symlink_out_of_the_book_is_not_written(book_with, run, tmp_path):
    root = book_with(proposal(patch("page: draußen/neu.md | do: create", "# Neu")))
    (tmp_path / "fremd").mkdir()
    (root / "rules/draußen").symlink_to(tmp_path / "fremd")
    assert "file-outside-book" in refused(run, root, "accept", 1)
    assert not any((tmp_path / "fremd").iterdir())


def test_a_part_is_found_after_its_proposal_is_adopted_and_rewritten(book_with, run):
    root = book_with(proposal(FINTE), proposal(patch("part: 1 A | do: after", "# Stoß"), header="requires: [1]"))
    run(root, "proposal", "accept", 1)
    edit(root, "Die Finte täuscht den Gegner.", "Ganz anders.\n\nUnd länger.")
    assert run(root, "proposal", "accept", 2).exit_code == 0
    assert "Und länger.\n\n### Stoß\n\n## Reaktionen" in (root / PAGE).read_text()


def test_a_status_set_by_hand_is_completed(book_with, run):
    root = book_with(
        proposal(FINTE, FASTER, status="Übernommen"), proposal(patch("do: end", "x"), header="requires: [1]")
    )
    edit(root, "## Reaktionen", "### Finte\n\nDie Finte täuscht den armen Gegner.\n\n## Reaktionen")
    assert findings(run, root) == [("error", "proposal-never-applied")]
    assert "regelwerk proposal accept 1 2" in refused(run, root, "accept", 2)
    assert run(root, "proposal", "accept", 1).exit_code == 0
    page = (root / PAGE).read_text()
    assert (page.count("### Finte"), "dauert 4 IP" in page, findings(run, root)) == (1, True, [])


def test_pasted_text_is_reported_and_not_doubled(book_with, run):
    root = book_with(proposal(FINTE))
    edit(root, "## Reaktionen", "### Finte\n\nDie Finte täuscht\nden Gegner.\n\n## Reaktionen")
    page = (root / PAGE).read_text()
    assert findings(run, root) == [("warning", "proposal-already-applied")]
    assert "already stood on kampf.md" in run(root, "proposal", "accept", 1).output
    assert ((root / PAGE).read_text(), findings(run, root)) == (page, [])
    assert "--by-hand" in refused(run, root, "reopen", 1)


def test_pasted_text_may_be_overwritten_by_a_later_proposal(book_with, run):
    root = book_with(proposal(FASTER, status="übernommen"), proposal(substitution("4 IP", "3 IP")))
    edit(root, "dauert 6 IP", "dauert 4 IP")
    assert (run(root, "proposal", "accept", 2).exit_code, findings(run, root)) == (0, [])


def test_by_hand_touches_no_page(book_with, run):
    root = book_with(proposal(FINTE, status="übernommen"))
    for command in ("accept", "reopen"):
        assert run(root, "proposal", command, 1, "--by-hand").exit_code == 0
        assert ((root / PAGE).read_text(), findings(run, root)) == (KAMPF, [])


@pytest.mark.parametrize("text", [FASTER, FINTE, substitution("6", "4"), patch("paragraph: Sie | do: replace", "")])
def test_reopen_keeps_edits_elsewhere(book_with, run, text):
    root = book_with(proposal(text))
    run(root, "proposal", "accept", 1)
    edit(root, "Einführung", "4 Zeilen mehr.\n\nEinführung")
    edit(root, "### Ausweichen", "### Zur Seite")
    assert run(root, "proposal", "reopen", 1).exit_code == 0
    expected = KAMPF.replace("Einführung", "4 Zeilen mehr.\n\nEinführung").replace("### Ausweichen", "### Zur Seite")
    assert (root / PAGE).read_text() == expected


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        (FINTE, "täuscht", "narrt"),
        (FINTE, "Gegner.", "Gegner. Noch ein Satz."),
        (FINTE, "Gegner.", "Gegner.\nNoch eine Zeile."),
        (substitution("6", "2"), "2 IP", "5 IP"),
        (substitution("6", "2"), "2 IP", "25 IP"),
    ],
)
def test_reopen_never_loses_a_later_edit(book_with, run, text, old, new):
    root = book_with(proposal(text))
    run(root, "proposal", "accept", 1)
    edit(root, old, new)
    assert findings(run, root) == []
    assert "proposal-edited-since" in refused(run, root, "reopen", 1)


def test_reopen_points_out_text_that_loses_its_heading(book_with, run):
    root = book_with(proposal(FINTE))
    run(root, "proposal", "accept", 1)
    edit(root, "Gegner.", "Gegner.\n\nNoch ein Absatz.")
    assert "added below „Finte“" in run(root, "proposal", "reopen", 1).output
    assert "Noch ein Absatz." in (root / PAGE).read_text()


def test_reopen_refuses_to_leave_errors(book_with, run):
    root = book_with(proposal(FINTE))
    run(root, "proposal", "accept", 1)
    edit(root, "#parade", "#finte", "rules/index.md")
    assert "link-missing-anchor" in refused(run, root, "reopen", 1)


def test_reopen_undoes_changes_to_changes_in_the_right_order(book_with, run):
    root = book_with(proposal(substitution("täuscht", "narrt"), header="requires: [2]"), proposal(FINTE))
    before = snapshot(root)
    run(root, "proposal", "accept", "all")
    assert run(root, "proposal", "reopen", 1, 2).exit_code == 0
    assert snapshot(root) == before


def test_an_adopted_proposal_cannot_just_be_rejected(book_with, run):
    root = book_with(proposal(FINTE))
    run(root, "proposal", "accept", 1)
    assert "proposal reopen 1" in refused(run, root, "reject", 1, "--note", "Doch nicht")


def test_a_record_from_a_later_version_is_not_guessed_at(book_with, run):
    root = book_with(proposal(FINTE))
    run(root, "proposal", "accept", 1)
    edit(root, "version: 2", "version: 3\nnew: key", "proposals/01-vorschlag.md")
    assert "Update regelwerk" in refused(run, root, "reopen", 1)


def test_a_record_of_version_1_can_be_undone(book_with, run):
    record = """
```adopted
version: 1
date: 2026-12-24
changes:
  - page: kampf.md
    line: 25
    above: ".** Die Parade dauert "
    wrote: "6"
    below: " IP.\\n\\nSie gelingt nur mit eine"
    length: 1
    checksum: "e7f6c011776e"
    replaced: "7"
```
"""
    root = book_with(proposal(substitution("7", "6"), record, status="übernommen"))
    assert run(root, "proposal", "reopen", 1).exit_code == 0
    assert (root / PAGE).read_text() == KAMPF.replace("6 IP", "7 IP")
