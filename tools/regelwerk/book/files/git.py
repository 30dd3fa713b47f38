"""What git knows of a book's files. It is only asked, and never changes anything."""

from __future__ import annotations

import subprocess
import unicodedata

from regelwerk.book.folder import Folder
from regelwerk.document.diagnostics import BookError, refusal
from regelwerk.document.source import Location
from regelwerk.messages import _


class GitError(Exception):
    """With the first line of what git said."""


def uncommitted(folder: Folder, top: str) -> dict[str, bytes | None]:
    """The files below a folder of the book that differ from the last commit, each as it is there, if it is."""
    if not _git(folder, "ls-tree", "HEAD", "--", "."):
        raise _without_commit("")
    changes = _names(_git(folder, "diff", "--name-status", "--no-renames", "--relative", "-z", "HEAD", "--", top))
    found: dict[str, bytes | None] = dict.fromkeys(
        _names(_git(folder, "ls-files", "-oz", "--exclude-standard", "--", top))
    )
    for status, path in zip(changes[::2], changes[1::2], strict=True):
        # With the filters, line ends are those that a checkout gives.
        found[path] = None if status == "A" else _git(folder, "cat-file", "--filters", f"HEAD:./{path}")
    return {unicodedata.normalize("NFC", path): found[path] for path in sorted(found)}


def staged(folder: Folder, top: str) -> list[str]:
    return _names(_git(folder, "diff", "--cached", "--name-only", "--relative", "-z", "--", top))


def _names(output: bytes) -> list[str]:
    return output.decode(errors="replace").split("\0")[:-1]


def run_git(folder: Folder, *arguments: str, given: bytes = b"") -> bytes:
    """Raises OSError where git is not installed."""
    command = ["git", "--no-optional-locks", "--literal-pathspecs", "-c", "core.fsmonitor=false", *arguments]
    done = subprocess.run(command, cwd=folder.root, capture_output=True, check=False, input=given)
    if done.returncode:
        raise GitError(done.stderr.decode(errors="replace").strip().partition("\n")[0])
    return done.stdout


def _git(folder: Folder, *arguments: str) -> bytes:
    try:
        return run_git(folder, *arguments)
    except OSError:
        message = _("This needs git, to tell your edits from the rules as they stand, and git is not installed.")
        hint = _("Install it, or draft the proposal with `--page`.")
        raise refusal("git-missing", Location("."), message, hint) from None
    except GitError as problem:
        raise _without_commit(str(problem)) from None


def _without_commit(reason: str) -> BookError:
    message = _("Git has no commit of this book, so your edits cannot be told from the rules as they stand.")
    hint = _("Commit the rules before you edit them, or draft the proposal with `--page`.")
    return refusal("git-missing", Location("."), message + (f"\ngit: {reason}" if reason else ""), hint)
