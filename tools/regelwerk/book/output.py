"""Output folders: replaced whole or not at all, and never emptied unless regelwerk made them."""

from __future__ import annotations

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from regelwerk.document.diagnostics import refusal
from regelwerk.document.source import Location

MARKER = ".regelwerk-output"
"""Lists the subfolders that regelwerk wrote, one a line."""


@contextmanager
def replacing(out: Path, names: Sequence[str]) -> Iterator[Path]:
    """Yield an empty folder in which to make the subfolders `names`. On success they replace those of `out`."""
    try:
        ours = _refuse_foreign(out, names)
        out.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".regelwerk-", dir=out) as scratch:
            new, old = Path(scratch, "new"), Path(scratch, "old")
            old.mkdir()
            for name in names:
                (new / name).mkdir(parents=True)
            yield new
            Path(scratch, MARKER).write_text("".join(f"{name}\n" for name in sorted({*ours, *names})))
            Path(scratch, MARKER).replace(out / MARKER)
            _swap(out, new, old, names)
    except OSError as problem:
        message = f"The output could not be written: {problem.strerror or problem}. The previous output is unchanged."
        hint = "Check the free space and your rights, or choose another folder with `--out`."
        raise refusal("output-not-written", Location(str(out)), message, hint) from None


def _refuse_foreign(out: Path, names: Sequence[str]) -> list[str]:
    ours = (out / MARKER).read_text(errors="replace").split() if (out / MARKER).is_file() else []
    for name in names:
        path = out / name
        if name not in ours and path.exists() and (path.is_file() or any(path.iterdir())):
            message = "This folder holds files that regelwerk did not write, so it is left alone."
            hint = "Choose another folder with `--out`, or move this one away."
            raise refusal("output-foreign-folder", Location(str(path)), message, hint)
    return ours


def _swap(out: Path, new: Path, old: Path, names: Sequence[str]) -> None:
    placed = []
    try:
        for name in names:
            if (out / name).exists():
                (out / name).rename(old / name)
            (new / name).rename(out / name)
            placed.append(name)
    except BaseException:
        for name in names:
            with suppress(OSError):
                if name in placed:
                    shutil.rmtree(out / name)
                (old / name).rename(out / name)
        raise
