"""Output folders when their command is killed, fails, or has company."""

import itertools
import os
import signal
import subprocess
import sys
import time

import pytest

from regelwerk.book.files.output import clear_up, replacing
from regelwerk.book.plain_folder import OUTPUT_MARKER
from regelwerk.document.diagnostics import BookError

NAMES = ("site", "dokuwiki")


def write(out, state):
    with replacing(out, NAMES) as new:
        for name, file in itertools.product(NAMES, "ab"):
            (new / name / file).write_text(state)


def states(out):
    return [file.read_text() for name in NAMES for file in (out / name).glob("*")]


def killed_at(step, action):
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL
    steps = itertools.count(1)

    def watch(event, _):
        if event in ("os.rename", "os.remove", "os.mkdir", "os.rmdir", "open") and next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    try:
        sys.addaudithook(watch)
        action()
    finally:
        os._exit(0)


def test_a_kill_at_each_step_leaves_one_state_and_is_cleared_up(tmp_path):
    ends = set()
    for step in itertools.count(1):
        write(out := tmp_path / str(step), "alt")
        if not killed_at(step, lambda out=out: write(out, "neu")):
            break
        assert len(set(states(out))) <= 1, step
        killed_at(1 + step % 7, lambda out=out: clear_up(out))
        assert len(set(states(out))) <= 1, step
        clear_up(out)
        assert states(out) in (["alt"] * 4, ["neu"] * 4), step
        assert {path.name for path in out.iterdir()} == {OUTPUT_MARKER, *NAMES}, step
        ends.update(states(out))
    assert ends == {"alt", "neu"}


@pytest.mark.parametrize("failing", range(1, 6))
def test_a_failure_at_each_rename_keeps_the_old_output(tmp_path, monkeypatch, failing):
    write(tmp_path, "alt")
    renames, rename = itertools.count(1), os.rename
    monkeypatch.setattr(os, "rename", lambda old, new: rename(old, "" if next(renames) == failing else new))
    with pytest.raises(BookError, match="previous output is unchanged"):
        write(tmp_path, "neu")
    assert states(tmp_path) == ["alt"] * 4
    assert {path.name for path in tmp_path.iterdir()} == {OUTPUT_MARKER, *NAMES}


def test_clearing_up_spares_a_running_command_and_the_authors_folders(tmp_path):
    (tmp_path / ".regelwerk-notizen1").mkdir()
    (tmp_path / ".regelwerk-notizen1/meins.txt").touch()
    with replacing(tmp_path, NAMES) as new:
        (new / "site/a").write_text("zuletzt")
        write(tmp_path, "dazwischen")
    assert states(tmp_path) == ["zuletzt"]
    assert (tmp_path / ".regelwerk-notizen1/meins.txt").exists()


def test_the_next_build_clears_up_even_if_errors_stop_it(write_book, run, tmp_path):
    root = write_book({"rules/a.md": "# A"})
    (temporary := tmp_path / "tmp").mkdir()
    command = [sys.executable, "-m", "regelwerk", "-C", root, "build"]
    with subprocess.Popen(command, env={**os.environ, "TMPDIR": str(temporary)}) as build:
        while not any(root.glob("build/.regelwerk-*/new/regelwerk-*")):
            assert build.poll() is None
            time.sleep(0.005)
        build.kill()
    write_book({"rules/a.md": "[weg](fehlt.md)"})
    assert run(root, "build").exit_code == 1
    assert [*(root / "build").iterdir(), *temporary.iterdir()] == []


@pytest.mark.parametrize("folder", ["rules", "rules/aus", "proposals"])
def test_an_export_may_not_lie_in_the_book(write_book, run, folder):
    root = write_book({"rules/a.md": "A"})
    result = run(root, "export", "--out", root / folder)
    assert (result.exit_code, "output-inside-book" in result.output) == (1, True)
    assert [path.name for path in root.rglob("*.txt")] == []


def test_workers_end_with_a_killed_command():
    program = """if True:
        import os, time
        from regelwerk.book import parallel
        list(parallel._in_workers(lambda page: time.sleep(60), [None] * 40, 16, lambda: os.kill(os.getpid(), 9)))
    """
    # The pipe closes only when the last worker has ended.
    ended = subprocess.run([sys.executable, "-c", program], stdout=subprocess.PIPE, timeout=30, check=False)
    assert ended.returncode == -signal.SIGKILL
