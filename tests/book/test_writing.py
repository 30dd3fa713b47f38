"""What an author does while a command writes, or after one was killed, is never lost."""

import itertools
import json
import os
import shutil
import signal

import pytest

from proposal_books import FASTER, KAMPF, PAGES, findings, proposal, snapshot
from regelwerk.book.files.changes import commit
from regelwerk.book.files.loader import load_book
from regelwerk.document.diagnostics import BookError

LINE = "\nEben ergänzt.\n"
ACCEPT, MOVE = ("proposal", "accept", 1), ("move", "kampf.md", "gefecht.md")


@pytest.fixture
def root(write_book):
    return write_book({**PAGES, "proposals/01-a.md": proposal(FASTER)})


def append(path):
    with path.open("a") as file:
        file.write(LINE)


def killed(action, should_die):
    """Run the action in a process that dies at the first rename or deletion of a path for which `should_die` holds."""
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL

    def dying(function):
        def call(path, *others, **options):
            if should_die(str(path)):
                os.kill(os.getpid(), signal.SIGKILL)
            return function(path, *others, **options)

        return call

    try:
        os.replace, os.unlink = dying(os.replace), dying(os.unlink)
        action()
    finally:
        os._exit(0)


@pytest.mark.parametrize("command", [("check",), ("status",), ("eval", "1 + 1"), ("proposal", "note", 1, "Gut")])
def test_an_edit_after_a_killed_accept_is_reported_by_any_command_and_the_old_text_kept(root, run, command):
    assert killed(lambda: run(root, *ACCEPT), lambda path: path.endswith("files.json"))
    append(root / "rules/kampf.md")
    result = run(root, *command)
    assert result.exit_code == 0
    assert "Its change stays" in result.stderr
    assert "Its old text is in `regelwerk-rescued/rules/kampf.md`" in result.stderr
    assert (root / "regelwerk-rescued/rules/kampf.md").read_text() == KAMPF
    assert (root / "rules/kampf.md").read_text() == KAMPF.replace("6 IP", "4 IP") + LINE
    assert "status: übernommen" in (root / "proposals/01-a.md").read_text()
    assert findings(run, root) == [("warning", "file-rescued")]
    shutil.rmtree(root / "regelwerk-rescued")
    assert findings(run, root) == []


def test_a_killed_change_is_undone_with_a_notice_that_leaves_json_whole(root, run):
    before = snapshot(root)
    assert killed(lambda: run(root, *ACCEPT), lambda path: path.endswith("files.json"))
    result = run(root, "check", "--format", "json")
    assert json.loads(result.stdout)["diagnostics"] == []
    assert "Its change is undone:\n      rules/kampf.md" in result.stderr
    assert snapshot(root) == before
    assert run(root, "check").stderr == ""


@pytest.mark.parametrize("command", [ACCEPT, MOVE], ids=["accept", "move"])
def test_wherever_a_change_is_killed_and_whichever_file_is_edited_both_texts_survive(root, run, tmp_path, command):
    before, rescues = snapshot(root), 0
    for at in itertools.count(1):
        cut, steps = shutil.copytree(root, tmp_path / str(at)), itertools.count(1)
        if not killed(lambda: run(cut, *command), lambda path: next(steps) == at):  # noqa: B023
            break
        for name in snapshot(cut) if (cut / ".regelwerk/journal/files.json").exists() else ():
            edited = shutil.copytree(cut, tmp_path / f"{at}-{name.replace('/', '-')}")
            append(edited / name)
            saved = (edited / name).read_bytes()
            load_book(edited)
            after = snapshot(edited)
            assert after[name] == saved, (at, name)
            if name in before and saved != before[name] + LINE.encode():
                rescues += 1
                assert after[f"regelwerk-rescued/{name}"] == before[name], (at, name)
    assert rescues >= 3


def test_a_rescued_text_is_not_overwritten_by_the_next(root):
    for text in (b"Eins", b"Zwei"):
        change = {"rules/kampf.md": text}
        assert killed(lambda: commit(load_book(root).folder, change), lambda path: path.endswith("files.json"))  # noqa: B023
        append(root / "rules/kampf.md")
        load_book(root)
    assert snapshot(root / "regelwerk-rescued") == {
        "rules/kampf.md": KAMPF.encode(),
        "rules/kampf-2.md": b"Eins" + LINE.encode(),
    }


@pytest.mark.parametrize(
    ("command", "name"),
    [
        (ACCEPT, "rules/kampf.md"),
        (ACCEPT, "proposals/01-a.md"),
        (MOVE, "rules/kampf.md"),
        (MOVE, "rules/gefecht.md"),
        (MOVE, "rules/index.md"),
    ],
)
def test_a_file_saved_while_the_journal_is_written_stays(root, run, monkeypatch, command, name):
    expected = snapshot(root)
    expected[name] = expected.get(name, b"") + LINE.encode()
    monkeypatch.setattr(os, "fsync", lambda _: (root / name).write_bytes(expected[name]))
    result = run(root, *command)
    assert (result.exit_code, f"{name}: error[file-changed-meanwhile]" in result.output) == (1, True)
    assert snapshot(root) == expected


@pytest.mark.parametrize(
    ("name", "new"), [("rules/index.md", None), ("rules/karte.png", b"neu"), ("rules/neu.md", b"neu")]
)
def test_a_file_saved_since_the_book_was_read_is_neither_deleted_nor_replaced(root, name, new):
    """As during a long `wiki pull`."""
    (root / "rules/karte.png").write_bytes(b"alt")
    book = load_book(root)
    append(root / name)
    before = snapshot(root)
    with pytest.raises(BookError, match="saved while the command ran"):
        commit(book.folder, {"rules/kampf.md": b"", name: new})
    assert snapshot(root) == before


@pytest.mark.parametrize("command", [ACCEPT, MOVE, ("test", "--update")], ids=lambda one: one[0])
def test_a_read_only_page_is_refused_even_for_root(root, run, command):
    page = root / "rules/kampf.md"
    page.write_text(KAMPF.replace("[8 IP]", "[9 IP]") if command[0] == "test" else KAMPF)
    page.chmod(0o444)
    before = snapshot(root)
    result = run(root, *command)
    assert (result.exit_code, "rules/kampf.md: error[file-read-only]" in result.output) == (1, True)
    assert snapshot(root) == before


def test_a_changed_page_keeps_its_mode_and_owner(root, run):
    page = root / "rules/kampf.md"
    page.chmod(0o640)
    if os.geteuid() == 0:
        os.chown(page, 1234, 1234)
    before = page.stat()
    assert run(root, *ACCEPT).exit_code == 0
    after = page.stat()
    assert (after.st_mode, after.st_uid, after.st_gid) == (before.st_mode, before.st_uid, before.st_gid)


def test_deleting_a_symbolic_link_never_deletes_the_page_behind_it(root):
    (root / "rules/verweis.md").symlink_to("kampf.md")
    with pytest.raises(BookError, match="symbolic link"):
        commit(load_book(root).folder, {"rules/verweis.md": None})
    assert (root / "rules/kampf.md").read_text() == KAMPF


@pytest.mark.parametrize("name", ["mkdocs.yaml", "rules/magie.md", "proposals/01-finte.md"])
def test_init_adds_nothing_to_a_book(write_book, run, name):
    root = write_book({name: "site_name: Meins"})
    result = run(root, "init", ".")
    assert (result.exit_code, "book-exists" in result.output, list(snapshot(root))) == (1, True, [name])


def test_init_says_that_it_left_the_gitignore_alone(write_book, run):
    root = write_book({".gitignore": "meins"})
    assert "Add `/build/`" in run(root, "init", ".").output
    assert (root / ".gitignore").read_text() == "meins"
