"""A change happens whole or not at all: on a full disk, in a crash, and with two commands at once."""

import errno
import itertools
import os
import shutil
import signal
import subprocess
import sys

import pytest

from proposal_books import FASTER, FINTE, findings, patch, proposal, snapshot
from regelwerk.book.files.loader import load_book
from regelwerk.document.diagnostics import BookError
from regelwerk.workflow import moves

_WRITES = ("os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.chmod", "fsync")
_FINISHED = 99


def full_disk():
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def kill():
    os.kill(os.getpid(), signal.SIGKILL)


def interrupt():
    raise KeyboardInterrupt


def with_fault(action, fault, at):
    """Run the action in a process of its own, whose `at`th write meets the fault. Gives its exit code."""
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    writes, code = itertools.count(1), 70

    def watch(event, arguments):
        is_write = event in _WRITES or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR))
        if is_write and next(writes) == at:
            fault()

    try:
        sys.dont_write_bytecode = True
        os.fsync = lambda _: sys.audit("fsync")
        sys.addaudithook(watch)
        code = action()
        code = _FINISHED if next(writes) <= at else code
    finally:
        os._exit(code)


@pytest.mark.parametrize("fault", [full_disk, kill, interrupt])
@pytest.mark.parametrize(
    "command", [("proposal", "accept", 1), ("move", "index.md", "anfang/index.md")], ids=lambda one: one[0]
)
def test_a_fault_at_each_write(book_with, run, tmp_path, command, fault):
    original = book_with(proposal(FASTER, patch("page: neu/stoß.md | do: create", "# Stoß"), "[S](../rules/index.md)"))
    done = shutil.copytree(original, tmp_path / "done")
    run(done, *command)
    before, after, ends = snapshot(original), snapshot(done), []
    for at in itertools.count(1):
        root = shutil.copytree(original, tmp_path / str(at))
        if (code := with_fault(lambda root=root: run(root, *command).exit_code, fault, at)) == _FINISHED:
            break
        assert code in ((-signal.SIGKILL,) if fault is kill else (0, 1)), at
        if fault is kill:
            with_fault(lambda root=root: load_book(root) and 0, kill, 1 + at % 6)  # and again, while recovering
            load_book(root)
        assert snapshot(root) in (before, after), at
        assert fault is not full_disk or snapshot(root) == (before if code else after), at
        ends.append(snapshot(root) == after)
    assert ends.count(False) > 10
    assert True in ends


def test_commands_at_once_run_one_after_the_other(book_with, run):
    root = book_with(proposal(FINTE), proposal(FASTER))
    calls = (["accept", "1"], ["accept", "2"], ["accept", "1"], ["note", "1", "Später"])
    command = [sys.executable, "-m", "regelwerk", "-C", root, "proposal"]
    processes = [subprocess.Popen([*command, *call], stdout=subprocess.DEVNULL) for call in calls]
    assert [process.wait() for process in processes] == [0] * 4
    page = (root / "rules/kampf.md").read_text()
    assert (page.count("### Finte"), page.count("4 IP"), findings(run, root)) == (1, 1, [])
    assert "Später" in (root / "proposals/01-vorschlag.md").read_text()


def test_a_file_saved_meanwhile_is_not_overwritten(book_with):
    root = book_with()
    draft = moves.move(load_book(root), "kampf.md", "gefecht.md")
    (root / "rules/index.md").write_text("# Eben gespeichert\n")
    before = snapshot(root)
    with pytest.raises(BookError, match="saved while the command ran"):
        draft.write()
    assert snapshot(root) == before
