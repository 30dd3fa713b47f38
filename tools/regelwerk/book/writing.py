"""Changing an author's files: by source range, and all of them or none.

A change first stores every file's old and new bytes in a journal, then renames the new ones into place. Whoever finds
a journal, after a failure or a crash, puts the old bytes back.
"""

from __future__ import annotations

import hashlib
import json
import os
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from regelwerk.book import encoding
from regelwerk.book.folder import STATE_FOLDER, Folder
from regelwerk.document.diagnostics import BookError, refusal
from regelwerk.document.source import Location, Source, Span

LOCK_SECONDS = 30
_JOURNAL = f"{STATE_FOLDER}/journal"

Changes = Mapping[str, bytes | None]
"""The new bytes of each file, by its path in the book. None deletes it."""


@dataclass(frozen=True, slots=True)
class Edit:
    file: Source
    """A file as it was read; `Source.origin` finds it for a span of a joined text."""
    span: Span
    text: str


def edited(folder: Folder, edits: Iterable[Edit]) -> dict[str, bytes]:
    """The files' new bytes. Refuses if one of them is no longer what was read."""
    by_file: dict[str, list[Edit]] = defaultdict(list)
    for one in edits:
        by_file[one.file.path].append(one)
    changes = {}
    for path, its_edits in by_file.items():
        content = folder.read_bytes(path)
        if encoding.decode(path, content).text != its_edits[0].file.text:
            raise saved_meanwhile(path)
        changes[path] = encoding.edit(path, content, ((one.span, one.text) for one in its_edits))
    return changes


def saved_meanwhile(path: str) -> BookError:
    message = "This file was saved while the command ran. Nothing was changed."
    return refusal("file-changed-meanwhile", Location(path), message, "Run the command again.")


def state_folder(folder: Folder) -> Path:
    """The folder for the cache, the lock and the journal. It keeps itself out of git."""
    state = folder.path(STATE_FOLDER)
    state.mkdir(exist_ok=True)
    if not os.path.lexists(ignore := state / ".gitignore"):
        ignore.write_text("*\n")
    return state


@contextmanager
def locked(folder: Folder) -> Iterator[None]:
    """Keep other commands from changing the book. Read it inside, and what was read still holds when committing."""
    from filelock import FileLock, Timeout

    try:
        state_folder(folder)
        lock = FileLock(folder.path(f"{STATE_FOLDER}/lock"), timeout=LOCK_SECONDS, is_singleton=True)
        lock.acquire()
    except Timeout:
        message = "Another regelwerk command is changing this book."
        raise refusal("book-locked", Location("."), message, "Wait for it to end, then try again.") from None
    except OSError as problem:
        raise _not_written(".", problem) from None
    try:
        _roll_back(folder)
        yield
    finally:
        lock.release()


def recover(folder: Folder) -> None:
    """Wait for a change that is under way, or undo one that was cut off."""
    if (folder.root / _JOURNAL).exists():
        with locked(folder):
            pass


def commit(folder: Folder, changes: Changes) -> None:
    with locked(folder):
        journal, name = folder.path(_JOURNAL), "."
        try:
            targets = {name: folder.path(name).resolve() for name in changes}
            _write_journal(journal, targets, changes)
            for number, (name, target) in enumerate(targets.items()):
                if changes[name] is None:
                    target.unlink(missing_ok=True)
                else:
                    target.parent.mkdir(parents=True, exist_ok=True)
                    (journal / f"{number}.new").replace(target)
            (journal / "files.json").unlink()  # from here on the change has happened
        except OSError as problem:
            with suppress(OSError):  # else the journal stays, and the next command finishes undoing
                _roll_back(folder)
            raise _not_written(name, problem) from None
        except KeyboardInterrupt:
            _roll_back(folder)
            raise
        shutil.rmtree(journal, ignore_errors=True)


def _write_journal(journal: Path, targets: Mapping[str, Path], changes: Changes) -> None:
    journal.mkdir()
    for number, (name, target) in enumerate(targets.items()):
        if target.exists():
            _write(journal / f"{number}.old", target.read_bytes(), like=target)
        if (content := changes[name]) is not None:
            _write(journal / f"{number}.new", content, like=target)
    files = [[name, target.exists(), _digest(changes[name])] for name, target in targets.items()]
    listing = {"version": 1, "files": files}
    _write(journal / "files.tmp", json.dumps(listing).encode())
    (journal / "files.tmp").replace(journal / "files.json")


def _roll_back(folder: Folder) -> None:
    """Only renames, so it works on a full disk. A file that was edited since the crash is left as it is."""
    journal = folder.path(_JOURNAL)
    if not journal.exists():
        return
    if (listing := journal / "files.json").exists():
        for number, (name, existed, digest) in enumerate(json.loads(listing.read_bytes())["files"]):
            target, old = folder.path(name).resolve(), journal / f"{number}.old"
            if _digest(target.read_bytes() if target.is_file() else None) != digest:
                continue
            if old.exists():
                old.replace(target)
            elif not existed:
                target.unlink(missing_ok=True)
        listing.unlink()
    shutil.rmtree(journal)


def _write(path: Path, content: bytes, like: Path | None = None) -> None:
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    if like and like.exists():
        shutil.copymode(like, path)


def _digest(content: bytes | None) -> str | None:
    return None if content is None else hashlib.sha256(content).hexdigest()


def _not_written(name: str, problem: OSError) -> BookError:
    message = f"The change could not be written: {problem.strerror or problem}. No file was changed."
    return refusal("file-not-written", Location(name), message, "Check the free space and your rights, then try again.")
