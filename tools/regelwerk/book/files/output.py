"""Output folders: replaced whole or not at all, and never emptied unless regelwerk made them.

They are made in `new`, inside a scratch folder beside them. Renaming that to `ready` decides that they count: whoever
finds a scratch folder whose process has died puts what is ready in place, and deletes the rest.
"""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from regelwerk.book.book import Book
from regelwerk.book.plain_folder import OUTPUT_MARKER, written_in
from regelwerk.document.diagnostics import refusal
from regelwerk.document.source import Location
from regelwerk.messages import _
from regelwerk.messages.system_errors import reason_of

_SCRATCH = ".regelwerk-"
_IN_SCRATCH = frozenset(("lock", "new", "ready", "old", OUTPUT_MARKER))


def refuse_inside_book(book: Book, out: Path, names: Sequence[str]) -> None:
    """A plain folder may hold its output, since reading it passes over what the marker lists."""
    for name in (book.settings.rules, book.settings.proposals)[book.settings.is_plain_folder :]:
        folder = book.folder.path(name).resolve()
        if any((out / one).resolve().is_relative_to(folder) for one in (".", *names)):
            message = _("The output would lie in `{name}/`, and be read as part of the book.", name=name)
            raise refusal("output-inside-book", Location(str(out)), message, _("Choose another folder with `--out`."))


@contextmanager
def replacing(out: Path, folders: Sequence[str], files: Sequence[str] = ()) -> Iterator[Path]:
    """Yield a folder in which to fill these folders and write these files. On success they replace those of `out`."""
    names = (*folders, *files)
    try:
        clear_up(out)
        _refuse_foreign(out, names)
        out.mkdir(parents=True, exist_ok=True)
        with _scratch_in(out) as scratch:
            for name in folders:
                (scratch / "new" / name).mkdir(parents=True)
            yield scratch / "new"
            (scratch / OUTPUT_MARKER).write_text("".join(f"{name}\n" for name in sorted({*written_in(out), *names})))
            (scratch / OUTPUT_MARKER).replace(out / OUTPUT_MARKER)
            try:
                (scratch / "new").rename(scratch / "ready")
                _put_in_place(scratch, out)
            except BaseException:
                _take_back(scratch, out, names)
                raise
    except OSError as problem:
        reason = reason_of(problem)
        message = _("The output could not be written: {reason}. The previous output is unchanged.", reason=reason)
        hint = _("Check the free space and your rights, or choose another folder with `--out`.")
        raise refusal("output-not-written", Location(str(out)), message, hint) from None


def clear_up(out: Path) -> None:
    """After commands that were killed."""
    for scratch in out.glob(_SCRATCH + "?" * 8):
        with suppress(Timeout, FileNotFoundError):  # its command still runs, or has just ended
            if scratch.is_symlink() or not scratch.is_dir() or {one.name for one in scratch.iterdir()} - _IN_SCRATCH:
                continue
            with FileLock(scratch / "lock", timeout=0):
                if (scratch / "ready").is_dir():
                    _put_in_place(scratch, out)
            shutil.rmtree(scratch, ignore_errors=True)


@contextmanager
def _scratch_in(out: Path) -> Iterator[Path]:
    scratch = Path(tempfile.mkdtemp(prefix=_SCRATCH, dir=out))
    try:
        with FileLock(scratch / "lock"):
            yield scratch
    finally:
        if not any(scratch.glob("ready/*")):  # else even taking back failed, and the next command finishes
            shutil.rmtree(scratch, ignore_errors=True)


def _refuse_foreign(out: Path, names: Sequence[str]) -> None:
    for name in names:
        path = out / name
        if name not in written_in(out) and path.exists() and (path.is_file() or any(path.iterdir())):
            message = _("This folder holds files that regelwerk did not write, so it is left alone.")
            if path.is_file():
                message = _("regelwerk did not write this file, so it is left alone.")
            hint = _("Choose another folder with `--out`, or move this one away.")
            raise refusal("output-foreign-folder", Location(str(path)), message, hint)


def _put_in_place(scratch: Path, out: Path) -> None:
    """All old folders leave before the first new one arrives, so that the two never stand side by side."""
    names = sorted(path.name for path in (scratch / "ready").iterdir())
    (scratch / "old").mkdir(exist_ok=True)
    for name in names:
        if os.path.lexists(out / name):
            shutil.rmtree(scratch / "old" / name, ignore_errors=True)
            (out / name).rename(scratch / "old" / name)
    for name in names:
        (scratch / "ready" / name).rename(out / name)


def _take_back(scratch: Path, out: Path, names: Sequence[str]) -> None:
    if not (scratch / "ready").exists():
        return
    for name in names:
        if not (scratch / "ready" / name).exists():
            (out / name).rename(scratch / "ready" / name)
    for name in names:
        if os.path.lexists(scratch / "old" / name):
            (scratch / "old" / name).rename(out / name)
    (scratch / "ready").rename(scratch / "new")
