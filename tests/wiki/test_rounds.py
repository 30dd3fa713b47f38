"""`wiki sync` as a process that runs unattended, and the workflow that starts it."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
import yaml
from filelock import FileLock

from regelwerk.book.files import changes
from regelwerk.book.folder import Folder
from regelwerk.cli import wiki_rounds
from regelwerk.wiki.transport.remote import Remote

BOOK = {f"rules/{name}.md": f"# {name}\n\nGröße.\n" for name in ("axt", "bogen", "dolch")}


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@contextmanager
def running(live, log):
    command = [sys.executable, "-m", "regelwerk", "-C", live.root, "wiki", "sync", "--every", "0.3"]
    with log.open("w") as output:
        process = subprocess.Popen(command, env=os.environ | live.environment, stdout=output, stderr=output)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def test_it_outlasts_a_wiki_that_is_down_and_ends_on_sigterm(live, write_book, tmp_path):
    write_book(BOOK)
    live.wiki.stop()
    with running(live, log := tmp_path / "log") as process:
        until(lambda: "wiki-unreachable" in log.read_text())
        live.wiki.start()
        until(lambda: live.page("pruefbericht"))
        live.coauthor().edit("axt", "Größe", "Schärfe")
        until(lambda: "Schärfe" in live.file("rules/axt.md"))
        process.terminate()
        assert process.wait(60) == 0
    shown = log.read_text()
    assert shown.endswith("Stopped.\n") and shown.count("wiki-unreachable") == 1 and shown.count("Synced with") == 2
    assert "no differences" in live("diff")


def pausing(monkeypatch, *between):
    """Each pause between two rounds does one of these, and the one after them is interrupted."""
    steps = iter([*between, lambda: signal.raise_signal(signal.SIGINT)])
    clock = type("Clock", (), {"sleep": lambda _seconds: next(steps)(), "strftime": time.strftime})
    monkeypatch.setattr(wiki_rounds, "time", clock)


def test_it_outlasts_a_locked_book(live, write_book, monkeypatch):
    state = changes.state_folder(Folder(write_book(BOOK)))
    (lock := FileLock(state / "lock")).acquire()
    monkeypatch.setattr(changes, "LOCK_SECONDS", 0.05)
    pausing(monkeypatch, lock.release)
    assert "book-locked" in live("sync", "--every", "60") and live.page("dolch")


def test_a_login_that_never_worked_ends_it(live, write_book, monkeypatch):
    write_book(BOOK)
    pausing(monkeypatch)
    assert "wiki-login" in live("sync", "--every", "60", code=1, PASSWORD="falsch")


def signalled_in(monkeypatch, method, *numbers):
    original, left = getattr(Remote, method), [*numbers]

    def signalled(*arguments):
        if left:
            signal.raise_signal(left.pop())
        return original(*arguments)

    monkeypatch.setattr(Remote, method, signalled)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_round_that_has_begun_to_write_is_finished(live, write_book, monkeypatch, number):
    write_book(BOOK)
    signalled_in(monkeypatch, "save_page", number)
    assert live("sync", "--every", "600").endswith("Stopped.\n")
    assert live.page("pruefbericht") and "no differences" in live("diff")


def test_a_round_that_has_only_read_is_dropped(live, write_book, monkeypatch):
    write_book(BOOK)
    signalled_in(monkeypatch, "pages", signal.SIGTERM)
    assert live("sync", "--every", "600").endswith("Stopped.\n")
    assert not live.page("axt") and live.files().keys() == BOOK.keys()


def test_a_second_signal_stops_at_once_and_what_was_sent_is_recorded(live, write_book, monkeypatch):
    write_book(BOOK)
    signalled_in(monkeypatch, "save_page", signal.SIGINT, signal.SIGINT)
    live("sync", "--every", "600")
    assert live.page("axt") and not live.page("bogen")
    live.change("rules/axt.md", "Größe", "Länge")
    assert "3 created, 1 updated" in live("sync")


def test_the_workflow_commits_the_state_past_a_push_that_came_between(live, run, tmp_path):
    def git(folder, *arguments):
        who = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
        return subprocess.run(
            ["git", "-C", folder, *who, *arguments], check=True, capture_output=True, text=True
        ).stdout

    author, origin, workflow = tmp_path / "autorin", tmp_path / "origin", ".github/workflows/wiki-sync.yml"
    run(tmp_path, "init", author)
    (author / workflow).unlink()
    assert workflow in run(tmp_path, "init", "--wiki-sync", author).output
    assert "book-exists" in run(tmp_path, "init", "--wiki-sync", author).output
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Anfang"], ["clone", "--bare", ".", origin]):
        git(author, *arguments)
    git(tmp_path, "clone", origin, live.root)
    live("sync")
    git(author, "commit", "--allow-empty", "-m", "Dazwischen")
    git(author, "push", origin, "HEAD")
    steps = yaml.safe_load(live.file(workflow))["jobs"]["sync"]["steps"]
    (script,) = [step["run"] for step in steps if step.get("id") == "commit"]
    for _twice in range(2):
        environment = os.environ | {"GITHUB_OUTPUT": str(tmp_path / "output")}
        subprocess.run(["bash", "-ec", script], cwd=live.root, env=environment, check=True, capture_output=True)
    assert git(origin, "log", "--format=%s") == "Sync with the wiki\nDazwischen\nAnfang\n"
    assert git(origin, "show", "--name-only", "--format=").startswith("wiki-sync/")
    assert (tmp_path / "output").read_text() == "pushed=true\n"
