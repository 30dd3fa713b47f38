"""Changing an author's files: by source range, and all of them or none.

A change first stores every file's old and new bytes in a journal, then renames the new ones into place. Whoever finds
a journal, after a failure or a crash, puts the old bytes back.
"""

from __future__ import annotations

import os
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from regelwerk.book import encoding
from regelwerk.book.files.journal import JOURNAL, Entry, content_of, settle, write_journal
from regelwerk.book.folder import STATE_FOLDER, Folder
from regelwerk.document.diagnostics import BookError, Diagnostic, refusal
from regelwerk.document.source import Location, Source, Span
from regelwerk.messages import _
from regelwerk.messages.system_errors import reason_of

LOCK_SECONDS = 30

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
    message = _("This file was saved while the command ran. Nothing was changed.")
    return refusal("file-changed-meanwhile", Location(path), message, _("Run the command again."))


def state_folder(folder: Folder) -> Path:
    """The folder for the cache, the lock and the journal. It keeps itself out of git."""
    state = folder.path(STATE_FOLDER)
    state.mkdir(exist_ok=True)
    if not os.path.lexists(ignore := state / ".gitignore"):
        ignore.write_text("*\n")
    return state


@contextmanager
def locked(folder: Folder) -> Iterator[list[Diagnostic]]:
    """Keep other commands from changing the book. Read it inside, and what was read still holds when committing.

    Yields what there is to say about a change that was cut off.
    """
    from filelock import FileLock, Timeout

    try:
        state_folder(folder)
        lock = FileLock(folder.path(f"{STATE_FOLDER}/lock"), timeout=LOCK_SECONDS, is_singleton=True)
        lock.acquire()
    except Timeout:
        message = _("Another regelwerk command is changing this book.")
        raise refusal("book-locked", Location("."), message, _("Wait for it to end, then try again.")) from None
    except OSError as problem:
        raise _not_written(".", problem) from None
    try:
        yield settle(folder)
    finally:
        lock.release()


def recover(folder: Folder) -> list[Diagnostic]:
    """Wait for a change that is under way, or undo one that was cut off and say so."""
    if not (folder.root / JOURNAL).exists():
        return []
    with locked(folder) as notices:
        return notices


def commit(folder: Folder, changes: Changes) -> None:
    """Refuses if one of the files is read-only, or was saved since `folder` listed it: editors know no lock."""
    with locked(folder):
        journal, name, reached = folder.path(JOURNAL), ".", 0
        try:
            entries = []
            for name, content in changes.items():
                entries.append(_entry(folder, name, content))
            write_journal(journal, entries)
            for number, entry in enumerate(entries):
                name = entry.name
                if content_of(entry.target) not in (entry.old, entry.new):
                    raise saved_meanwhile(name)
                reached = number + 1
                if entry.new is None:
                    entry.target.unlink(missing_ok=True)
                else:
                    entry.target.parent.mkdir(parents=True, exist_ok=True)
                    (journal / f"{number}.new").replace(entry.target)
            (journal / "files.json").unlink()  # from here on the change has happened
        except (OSError, BookError, KeyboardInterrupt) as problem:
            with suppress(OSError):  # else the journal stays, and the next command finishes undoing
                settle(folder, reached)
            if isinstance(problem, OSError):
                raise _not_written(name, problem) from None
            raise
        folder.forget_listings()
        shutil.rmtree(journal, ignore_errors=True)


def _entry(folder: Folder, name: str, new: bytes | None) -> Entry:
    path = folder.path(name)
    old = content_of(path)
    if folder.changed_since_listed(name):
        raise saved_meanwhile(name)
    # A rename would replace a read-only file without asking, and root may write to any.
    if old is not None and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        message = _("This file is read-only, and the command would change it. Nothing was changed.")
        raise refusal("file-read-only", Location(name), message, _("Allow writing to it, then run the command again."))
    if new is None and path.is_symlink():
        message = _("This is a symbolic link, and the command would move or delete it. Nothing was changed.")
        raise refusal("file-not-written", Location(name), message, _("Move or delete the link by hand."))
    return Entry(name, path.resolve(), old, new)


def _not_written(name: str, problem: OSError) -> BookError:
    reason = reason_of(problem)
    message = _("The change could not be written: {reason}. No file was changed.", reason=reason)
    return refusal(
        "file-not-written", Location(name), message, _("Check the free space and your rights, then try again.")
    )
