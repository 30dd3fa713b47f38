import subprocess

import pytest

from proposal_books import FASTER, KAMPF, PAGES, findings, proposal, snapshot

TABLE = "# Waffen\n\n```table\nname: waffen\nfile: ../daten/waffen.csv\n```\n\n![Zwei Klingen](../bilder/klingen.png)\n"
CSV = "Waffe,Schaden\nDolch,2\n"


def git(root, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    return subprocess.run(["git", *identity, *arguments], cwd=root, check=True, capture_output=True, text=True).stdout


@pytest.fixture
def committed(write_book):
    def commit(files):
        root = write_book(files)
        git(root.parent, "init", "-q")  # the book need not be the top of its repository
        git(root, "add", "-A")
        git(root, "commit", "-qm", "Regeln")
        return root

    return commit


def rules(root):
    return {path: content for path, content in snapshot(root).items() if path.startswith("rules/")}


def propose(run, root):
    return run(root, "proposal", "new", "Flinker", "--from-edits", "--owner", "Wirt")


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_edits_leave_the_pages_and_return_with_accept(committed, write_book, run, line_end):
    root = committed(PAGES | {"rules/kampf.md": KAMPF.replace("\n", line_end).encode()})
    before = rules(root)
    write_book(
        {
            "rules/kampf.md": (KAMPF.replace("6 IP", "4 IP") + "\n### Finte\n\nTäuscht.\n")
            .replace("\n", line_end)
            .encode(),
            "rules/welt/größe.md": "# Größe\n\nSiehe [Waffen](waffen.md).\n",
            "rules/welt/waffen.md": TABLE,
            "rules/daten/waffen.csv": CSV,
            "rules/bilder/klingen.png": b"\x89PNG\0" * 1_100_000,
        }
    )
    edited = rules(root)
    assert "Drafted proposals/01-flinker.md with 4 patches." in propose(run, root).output
    assert (rules(root), findings(run, root)) == (before, [])
    accepted = run(root, "proposal", "accept", "1")
    assert (accepted.stderr, rules(root), findings(run, root)) == ("", edited, [])


def test_a_changed_file_goes_along_under_a_new_name(committed, write_book, run):
    files = {"rules/welt/waffen.md": TABLE, "rules/daten/waffen.csv": CSV, "rules/bilder/klingen.png": b"alt"}
    root = committed(files)
    before = rules(root)
    write_book({"rules/daten/waffen.csv": CSV.replace("2", "3"), "rules/bilder/klingen.png": b"neu"})
    propose(run, root)
    assert (rules(root), findings(run, root)) == (before, [])
    assert "2 → 3" in run(root, "proposal", "impact", "1").output
    run(root, "proposal", "accept", "1")
    assert (root / "rules/welt/waffen.md").read_text() == TABLE.replace(".csv", "-1.csv").replace(".png", "-1.png")
    assert ((root / "rules/bilder/klingen-1.png").read_bytes(), findings(run, root)) == (b"neu", [])


def test_what_is_no_patch_stays_with_a_warning(committed, write_book, run):
    root, rest = committed(PAGES), "---\ntags: [kampf]\n---\n\n" + KAMPF
    write_book({"rules/kampf.md": rest.replace("6 IP", "4 IP"), "rules/skizze.png": b"x"})
    git(root, "add", "-A")
    output = propose(run, root).output
    assert (output.count("warning[edit-left-over]"), "git restore --staged" in output) == (3, True)
    assert ((root / "rules/kampf.md").read_text("utf-8"), (root / "rules/skizze.png").exists()) == (rest, True)


def test_a_last_line_end_that_an_editor_added_does_not_stay(committed, write_book, run):
    root = committed(PAGES | {"rules/kampf.md": KAMPF.rstrip()})
    write_book({"rules/kampf.md": KAMPF.replace("6 IP", "4 IP")})
    assert (propose(run, root).stderr, git(root, "status", "--short", "rules")) == ("", "")


def refused(run, root):
    before, result = snapshot(root), propose(run, root)
    assert (result.exit_code, snapshot(root)) == (1, before)
    return result.output


def test_without_a_commit(write_book, run, monkeypatch):
    root = write_book(PAGES)
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(root.parent))
    assert "Git has no commit of this book" in refused(run, root)
    git(root, "init", "-q")
    assert "Git has no commit of this book" in refused(run, root)
    monkeypatch.setenv("PATH", "")
    assert "git is not installed" in refused(run, root)


def test_without_edits(committed, write_book, run):
    root = committed(PAGES)
    assert "error[edit-none]" in refused(run, root)
    write_book({"rules/kampf.md": KAMPF.replace("nur mit", "nur\nmit")})
    assert "error[edit-none]" in refused(run, root)


def test_a_renamed_page_is_refused(committed, run):
    root = committed(PAGES)
    (root / "rules/kampf.md").rename(root / "rules/streit.md")
    assert "rules/kampf.md: error[edit-not-a-patch]" in refused(run, root)


def test_what_accept_wrote_is_not_taken_for_an_edit(committed, run):
    root = committed(PAGES | {"proposals/01-a.md": proposal(FASTER)})
    run(root, "proposal", "accept", "1")
    assert "accepted or reopened since the last commit" in refused(run, root)
