"""Finding the old book in git, and saying why where it is not found."""

import pytest

PAGE = {"rules/größe.md": "# Größe\n\nEs sind 3 Meter."}
EDIT = {"rules/größe.md": ("3", "4")}
TOLD = "~~3~~ **4** Meter"


def refusal(history, since="v1", *options):
    result = history.run("errata", "--since", since, *options)
    assert (result.exit_code, result.stdout) == (1, "")
    return result.stderr


def test_the_repository_and_the_work_tree_stay_as_they_are(history):
    history.printed({**PAGE, ".gitignore": ".regelwerk"})
    history.edit(EDIT)

    def files():
        paths = (path for path in history.root.rglob("*") if path.is_file() and ".regelwerk" not in path.parts)
        return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in paths}

    before = files()
    assert TOLD in history.errata({})
    assert files() == before


@pytest.mark.parametrize("since", ["HEAD", "2026-03-01", "2027-01-01", "v1:."])
def test_other_ways_to_name_the_version(history, since):
    history.printed(PAGE)
    history.edit(EDIT)
    assert TOLD in history.run("errata", "--since", since).stdout


def test_a_book_in_a_subfolder_and_one_that_has_moved(history, run):
    top = history.root.parent
    history.printed(PAGE, top=top)
    assert TOLD in history.errata(EDIT)
    moved = history.root.rename(top / "neu")
    assert "`--since v1:buch`" in run(moved, "errata", "--since", "v1").stderr
    assert TOLD in run(moved, "errata", "--since", "v1:buch").stdout


def test_a_revision_from_before_the_book(history):
    history.printed({"README.md": "# Bald"})
    history.edit(PAGE)
    assert "there was no book" in refusal(history)


@pytest.mark.parametrize(
    ("since", "hint"),
    [
        ("v1.", "Did you mean `v1`?"),
        *((one, "tags: `v1`") for one in ("gestern", "--all", "", "2020-01-01", "2026-13-45")),
    ],
)
def test_an_unknown_revision(history, since, hint):
    history.printed(PAGE)
    assert hint in refusal(history, since)


def test_without_git_or_commits(history, monkeypatch):
    history.edit(PAGE)
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(history.root.parent))
    assert "git init" in refusal(history)
    history.git("init")
    assert "Nothing is committed yet" in refusal(history)
    monkeypatch.setenv("PATH", "")
    assert "git is not installed" in refusal(history)


def test_a_shallow_clone(history, run, tmp_path):
    history.printed(PAGE)
    history.git("commit", "--allow-empty", "-m", "später")
    history.git("clone", "--depth=1", history.root.as_uri(), str(tmp_path / "flach"))
    assert "--unshallow" in run(tmp_path / "flach", "errata", "--since", "v1").stderr


def test_faults_of_the_old_book_are_placed_in_its_revision(history):
    history.printed({**PAGE, "mkdocs.yml": "plugins: [{regelwerk: {gmaes: []}}]"})
    history.edit({"mkdocs.yml": None})
    assert "v1:mkdocs.yml:1" in refusal(history)


def test_a_broken_block_is_warned_of(history):
    history.printed({"rules/a.md": "# A\n\n```rules\nx = (1\n```"})
    history.edit({"rules/a.md": ("(1", "1")})
    assert "v1:rules/a.md:3:1: warning[errata-broken-block]" in history.run("errata", "--since", "v1").stderr


def test_an_old_link_out_of_the_book_is_not_followed(history, tmp_path):
    (tmp_path / "privat.md").write_text("# Zyxw")
    history.edit(PAGE)
    (history.root / "rules/a.md").symlink_to(tmp_path / "privat.md")
    history.printed({})
    assert history.lines({"rules/a.md": None}) == []


def test_an_unreadable_page_is_not_told_as_removed(history):
    history.printed(PAGE)
    history.edit({"rules/größe.md": b"x" * 5_000_001})
    assert "limit-file-size" in refusal(history)


def test_an_authors_file_is_not_overwritten(history):
    history.printed(PAGE)
    assert "errata-overwrite" in refusal(history, "v1", "--out", history.root / "rules/größe.md")
    assert "3 Meter" in (history.root / "rules/größe.md").read_text("utf-8")
