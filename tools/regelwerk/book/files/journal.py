"""The record of a change under way, from which a change that was cut off is undone.

For the file at position N of `files.json`, `N.old` holds its bytes before the change, and `N.new` the new ones until
they are renamed into place.
"""

from __future__ import annotations

import hashlib
import json
import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path, PurePosixPath

from regelwerk.book.folder import STATE_FOLDER, Folder
from regelwerk.document.diagnostics import Diagnostic, warning
from regelwerk.document.source import Location
from regelwerk.messages import N_, _, joined

JOURNAL = f"{STATE_FOLDER}/journal"
RESCUED = "regelwerk-rescued"
"""Keeps old texts that could not be put back. It is in plain sight, since the state folder may be deleted at will."""

_RESCUED_HINT = N_("Compare the two, take what the book still needs, then delete the old text.")


@dataclass(frozen=True, slots=True)
class Entry:
    name: str
    target: Path
    old: bytes | None
    new: bytes | None
    """None stands for no file."""


def content_of(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None


def write_journal(journal: Path, entries: Sequence[Entry]) -> None:
    journal.mkdir()
    for number, entry in enumerate(entries):
        for ending, content in (("old", entry.old), ("new", entry.new)):
            if content is not None:
                _write(journal / f"{number}.{ending}", content, like=entry.target)
    listing = {"version": 1, "files": [[one.name, one.old is not None, _digest(one.new)] for one in entries]}
    _write(journal / "files.tmp", json.dumps(listing).encode())
    (journal / "files.tmp").replace(journal / "files.json")


def settle(folder: Folder, reached: int | None = None) -> list[Diagnostic]:
    """Undo the change in the journal, of which only the first `reached` files can have been touched, and say so.

    A file that was edited since stays as it is, and its old text is rescued. If the change was complete by then, the
    author has built on it, and it stays as a whole. This only renames, so it works on a full disk.
    """
    journal, notices = folder.path(JOURNAL), []
    if not journal.exists():
        return []
    if (listing := journal / "files.json").exists():
        files = [
            _Found(name, folder.path(name).resolve(), journal / f"{number}.old", existed, digest)
            for number, (name, existed, digest) in enumerate(json.loads(listing.read_bytes())["files"])
        ]
        written = [one for one in files[:reached] if one.is_as_written()]
        edited = [one for one in files[:reached] if one.was_edited()]
        stays = bool(edited) and len(written) + len(edited) == len(files)
        for one in () if stays else written:
            one.put_back()
        notices = [_interrupted([one.name for one in files], stays), *(_rescue(folder, one) for one in edited)]
        listing.unlink()
    shutil.rmtree(journal)
    return notices


def rescued_files(folder: Folder) -> list[Diagnostic]:
    """A reminder for each, until the author deletes it."""
    message = _("This is the text that a file of the book had before a command was cut off.")
    names = [name for name, _ in folder.files(RESCUED, [])]
    return [warning("file-rescued", Location(name), message, _(_RESCUED_HINT)) for name in names]


@dataclass(frozen=True, slots=True)
class _Found:
    """A file of the journal, as it is found after a failure."""

    name: str
    target: Path
    old: Path
    existed: bool
    digest: str | None

    def is_as_written(self) -> bool:
        return not self.old.with_suffix(".new").exists() and _digest(self._now()) == self.digest

    def was_edited(self) -> bool:
        """Since the change reached it. One that is put back or rescued already has no `old` any more."""
        if self.old.with_suffix(".new").exists() or self.existed != self.old.exists():
            return False
        return not self.is_as_written() and self._now() != content_of(self.old)

    def put_back(self) -> None:
        if self.old.exists():
            self.target.parent.mkdir(parents=True, exist_ok=True)
            self.old.replace(self.target)
        elif not self.existed:
            self.target.unlink(missing_ok=True)

    def _now(self) -> bytes | None:
        return self.target.read_bytes() if self.target.is_file() else None


def _interrupted(names: Sequence[str], stays: bool) -> Diagnostic:
    if stays:
        message = _("A command was cut off just after it had changed these files. Its change stays:")
        hint = _("Run `regelwerk check`.")
    else:
        message = _("A command was cut off while it changed these files. Its change is undone:")
        hint = _("Run that command again.")
    return warning("file-change-interrupted", Location("."), joined("\n", [message, *names]), hint)


def _rescue(folder: Folder, file: _Found) -> Diagnostic:
    if not file.existed:
        message = _("The command that was cut off made this file. It was edited since, so it stays as it is.")
        return warning("file-change-interrupted", Location(file.name), message, _("Delete it if you do not want it."))
    usual = PurePosixPath(RESCUED, folder.path(file.name).relative_to(folder.root).as_posix())
    names = (str(usual.with_stem(f"{usual.stem}-{number}") if number > 1 else usual) for number in count(1))
    kept = next(name for name in names if not os.path.lexists(folder.path(name)))
    folder.path(kept).parent.mkdir(parents=True, exist_ok=True)
    file.old.replace(folder.path(kept))
    message = _(
        "This file was edited after the command was cut off, so it stays as it is. Its old text is in `{kept}`.",
        kept=kept,
    )
    return warning("file-change-interrupted", Location(file.name), message, _(_RESCUED_HINT))


def _write(path: Path, content: bytes, like: Path | None = None) -> None:
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    if like and like.exists():
        if hasattr(os, "chown"):
            with suppress(OSError):  # only root may give a file away, but anyone may keep a group that they are in
                os.chown(path, -1, like.stat().st_gid)
                os.chown(path, like.stat().st_uid, -1)
        shutil.copymode(like, path)


def _digest(content: bytes | None) -> str | None:
    return None if content is None else hashlib.sha256(content).hexdigest()
