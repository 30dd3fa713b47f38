"""The book's folder on disk. Every read goes through here, so nothing outside it is ever read."""

from __future__ import annotations

import os
import posixpath
import stat
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path

from regelwerk.book.encoding import decode
from regelwerk.document.diagnostics import BookError, Diagnostic, collecting, refusal
from regelwerk.document.source import Location, Source
from regelwerk.messages import _
from regelwerk.messages.system_errors import reason_of

MAX_TEXT_BYTES = 5_000_000
STATE_FOLDER = ".regelwerk"

_LEFTOVER_ENDINGS = ("~", ".bak", ".swp", ".tmp", ".orig", ".rej")
_LEFTOVER_NAMES = ("thumbs.db", "desktop.ini", "__macosx")

Skips = Callable[[str, Path], bool]
"""Whether a subfolder is passed over, by its name in the book and on disk."""
_Stamp = tuple[int, int] | None
"""When a file was last saved, and its size. None for no file."""


class Folder:
    """Paths are relative to the book, with forward slashes and composed umlauts, however the disk spells them."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self._listings: dict[str, dict[str, _Stamp]] = {}
        self._skipped: set[str] = set()
        self.asked_for: set[str] = set()
        """The files that were read by name, or would have been if they were there."""

    def path(self, name: str, asked_at: Location | None = None) -> Path:
        """Where a file is or would be. Refuses a name that leads out of the book, also by a symbolic link."""
        path = self.root
        try:
            for part in posixpath.normpath(name).split("/"):
                path = path / (part if part.isascii() else _as_on_disk(path, part))
            inside = not name.startswith("/") and path.resolve().is_relative_to(self.root)
        except (OSError, ValueError, RuntimeError):
            inside = False
        if not inside:
            hint = _("Copy the file into the book's folder, and name it from there.")
            raise refusal(
                "file-outside-book", asked_at or Location(name), _("`{name}` leads out of the book.", name=name), hint
            )
        return path

    def read_bytes(self, name: str, asked_at: Location | None = None) -> bytes:
        """The bytes of a text file."""
        path = self.path(name, asked_at)
        self.asked_for.add(name)
        return _read(path, name, asked_at)

    def read(self, name: str, asked_at: Location | None = None) -> Source:
        return decode(name, self.read_bytes(name, asked_at))

    def files(self, name: str, problems: list[Diagnostic], skips: Skips | None = None) -> list[tuple[str, Path]]:
        """All files below a folder, in order, without hidden files and editors' leftovers."""
        prefix, found = "" if name == "." else name + "/", []
        with collecting(problems):
            if (top := self.path(name)).is_dir():
                found = list(self._files(top, prefix, (top.resolve(),), problems, skips))
            self._listings.setdefault(prefix, {file: _stamp(path) for file, path in found})
        return found

    def changed_since_listed(self, name: str) -> bool:
        """Whether a file was saved, made or deleted since `files` first looked where it lies."""
        name, now = posixpath.normpath(name), _stamp(self.path(name))
        for prefix, stamps in () if name.startswith(tuple(self._skipped)) else self._listings.items():
            if name in stamps:
                return stamps[name] != now
            if name.startswith(prefix) and not any(map(is_leftover, name.removeprefix(prefix).split("/"))):
                return now is not None and now not in stamps.values()  # a disk may ignore the case of names
        return False

    def forget_listings(self) -> None:
        self._listings.clear()

    def _files(
        self, folder: Path, prefix: str, above: tuple[Path, ...], problems: list[Diagnostic], skips: Skips | None
    ) -> Iterator[tuple[str, Path]]:
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as problem:
            raise unreadable(Location(prefix), prefix, problem) from None
        for entry in entries:
            if is_leftover(entry.name):
                continue
            name = prefix + unicodedata.normalize("NFC", entry.name)
            if skips and entry.is_dir() and skips(name, Path(entry.path)):
                self._skipped.add(name + "/")
                continue
            with collecting(problems):
                _refuse_undecodable_name(name)
                path = self.path(name) if entry.is_symlink() else Path(entry.path)
                if not entry.is_dir():
                    yield name, path
                elif (real := path.resolve()) not in above:
                    yield from self._files(path, name + "/", (*above, real), problems, skips)


def read_found(name: str, path: Path) -> Source:
    """The text of a file that `Folder.files` gave."""
    return decode(name, _read(path, name, None))


def unreadable(place: Location, name: str, problem: OSError) -> BookError:
    if isinstance(problem, FileNotFoundError):
        return refusal(
            "file-missing", place, _("There is no file `{name}`.", name=name), _("Check its name and folder.")
        )
    message = _("`{name}` cannot be read: {reason}.", name=name, reason=reason_of(problem))
    return refusal("file-unreadable", place, message, _("Check that it is a file, and that you may read it."))


def _read(path: Path, name: str, asked_at: Location | None) -> bytes:
    try:
        if (status := path.stat()).st_size > MAX_TEXT_BYTES:
            message = _("`{name}` is larger than {limit} MB.", name=name, limit=MAX_TEXT_BYTES // 1000000)
            raise refusal("limit-file-size", asked_at or Location(name), message, _("Split it into several files."))
        if not stat.S_ISREG(status.st_mode):
            raise OSError(0, _("it is no ordinary file"))
        return path.read_bytes()
    except OSError as problem:
        raise unreadable(asked_at or Location(name), name, problem) from None


def _stamp(path: Path) -> _Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def _as_on_disk(folder: Path, name: str) -> str:
    decomposed = unicodedata.normalize("NFD", name)
    return decomposed if not os.path.lexists(folder / name) and os.path.lexists(folder / decomposed) else name


def is_leftover(name: str) -> bool:
    return name.startswith((".", "#", "~$")) or name.endswith(_LEFTOVER_ENDINGS) or name.lower() in _LEFTOVER_NAMES


def _refuse_undecodable_name(name: str) -> None:
    if not name.isascii() and (shown := name.encode("utf-8", "replace").decode()) != name:
        raise refusal(
            "file-encoding", Location(shown), _("This file's name is not valid UTF-8."), _("Rename the file.")
        )
