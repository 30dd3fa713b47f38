"""The book as git has it at an earlier revision. The work tree and the repository are only read."""

from __future__ import annotations

import datetime
import mimetypes
import os
import posixpath
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from regelwerk.book.book import Book
from regelwerk.book.files.git import GitError, run_git
from regelwerk.book.files.loader import load_book
from regelwerk.book.folder import MAX_TEXT_BYTES, STATE_FOLDER, Folder
from regelwerk.book.plain_folder import CONFIG_FILES
from regelwerk.document.diagnostics import BookError, Diagnostic, nearest, refusal
from regelwerk.document.source import Location
from regelwerk.messages import _, sentences

_WITH_FOLDER = re.compile(r"((?:[^:{}]|\{[^{}]*\})+):(.*)")
_NO_TEXT = ("image/", "audio/", "video/", "font/", "application/pdf", "application/zip")
_LINK_MODE = "120000"
_NAMED_TAGS = 5


@dataclass(frozen=True, slots=True)
class Revision:
    typed: str
    commit: str
    date: datetime.date
    tag: str
    """Empty if the commit has none."""
    folder: str
    """Where the book lay, as seen from the top of the repository."""

    def found_in(self, found: Diagnostic) -> Diagnostic:
        """The finding, with a place that cannot be taken for one in today's files."""
        return replace(found, location=replace(found.location, path=f"{self.typed}:{found.location.path}"))


class _File(NamedTuple):
    mode: str
    blob: str
    size: int


def find_revision(folder: Folder, typed: str) -> Revision:
    """`typed` is what git takes for a commit, or a date. `:FOLDER` may follow."""
    try:
        prefix = os.fsdecode(run_git(folder, "rev-parse", "--show-prefix")).rstrip("\n")
    except OSError:
        message = _("This needs git, which keeps the earlier versions of a book, and git is not installed.")
        raise refusal("git-missing", Location("."), message, _("Install it.")) from None
    except GitError as problem:
        message = _("Git does not keep this book, so there is no earlier version to compare it with.")
        hint = _("Run `git init`, and commit the book each time you hand it out. Then name that commit here.")
        raise refusal("git-missing", Location("."), message + f"\ngit: {problem}", hint) from None
    name, prefix = (given[1], given[2]) if (given := _WITH_FOLDER.fullmatch(typed)) else (typed, prefix)
    commit = _answer(folder, "rev-parse", "--verify", "-q", "--end-of-options", name + "^{commit}")
    if not commit and re.fullmatch(r"\d{4}-\d\d-\d\d", name):
        with suppress(ValueError):
            day = f"--before={datetime.date.fromisoformat(name)} 23:59:59"
            commit = _answer(folder, "rev-list", "-1", "--first-parent", day, "HEAD")
    if not re.fullmatch("[0-9a-f]+", commit):
        raise _unknown(folder, name)
    date = datetime.date.fromisoformat(_answer(folder, "rev-list", "-1", "--format=%cs", commit).split()[-1])
    tags = _answer(folder, "tag", "--points-at", commit).split()
    tag = name if name in tags else next(iter(tags), "")
    return Revision(name, commit, date, tag, posixpath.normpath(f"/{prefix}").strip("/"))


@contextmanager
def book_at(folder: Folder, revision: Revision) -> Iterator[tuple[Book, Mapping[str, str]]]:
    """The book, for as long as the context lasts, and git's checksum of each of its files. Pictures are left empty."""
    try:
        files = _files(folder, f"{revision.commit}:{revision.folder}")
    except GitError:
        raise _no_book(folder, revision) from None
    with tempfile.TemporaryDirectory(prefix="regelwerk-") as scratch:
        _write(Path(scratch), files, _contents(folder, revision, files))
        try:
            book = load_book(Path(scratch))
        except BookError as problem:
            if problem.diagnostics[0].code == "book-missing":
                raise _no_book(folder, revision) from None
            hint = _("The book cannot be read as it was then. Name a revision in which this is mended.")
            raise BookError(*(replace(revision.found_in(one), hint=hint) for one in problem.diagnostics)) from None
        if not book.pages or (revision.folder == "" and _is_only_around(book, files)):
            raise _no_book(folder, revision)
        yield book, {normalize("NFC", name): file.blob for name, file in files.items()}


def checksums(folder: Folder, paths: Iterable[str]) -> dict[str, str]:
    """Those that git would give today's pictures and other media."""
    on_disk = {path: folder.path(path) for path in paths if not _is_text(path) and "\n" not in path}
    readable = {path: one for path, one in on_disk.items() if one.is_file() and os.access(one, os.R_OK)}
    lines = b"".join(os.fsencode(one) + b"\n" for one in readable.values())
    with suppress(GitError):
        return dict(
            zip(readable, run_git(folder, "hash-object", "--stdin-paths", given=lines).decode().split(), strict=True)
        )
    return {}


def _answer(folder: Folder, *arguments: str) -> str:
    with suppress(GitError, ValueError):
        return run_git(folder, *arguments).decode(errors="replace").strip()
    return ""


def _files(folder: Folder, tree: str) -> dict[str, _File]:
    files = {}
    for line in os.fsdecode(run_git(folder, "ls-tree", "-rlz", "--full-tree", tree)).split("\0")[:-1]:
        about, __, name = line.partition("\t")
        mode, kind, blob, size = about.split()
        if kind == "blob" and not {"", "..", ".git", STATE_FOLDER} & {*re.split(r"[/\\]", name)}:
            files[name] = _File(mode, blob, int(size) if size.isdigit() else 0)
    return files


def _is_text(name: str) -> bool:
    return not (mimetypes.guess_type(name)[0] or "").startswith(_NO_TEXT)


def _contents(folder: Folder, revision: Revision, files: Mapping[str, _File]) -> dict[str, bytes]:
    """By checksum."""
    wanted = {one.blob for name, one in files.items() if _is_text(name) and one.size <= MAX_TEXT_BYTES}
    try:
        output = run_git(folder, "cat-file", "--batch", given="".join(one + "\n" for one in wanted).encode())
        contents, at = {}, 0
        while at < len(output):
            start = output.index(b"\n", at) + 1
            blob, __, size = output[at:start].decode().split()
            contents[blob], at = output[start : start + int(size)], start + int(size) + 1
    except (GitError, ValueError):
        message = _("Git lacks some files of `{revision}`.", revision=revision.typed)
        raise refusal("git-revision", Location("."), message, _("Clone the repository anew, in full.")) from None
    return contents


def _write(top: Path, files: Mapping[str, _File], contents: Mapping[str, bytes]) -> None:
    """Symbolic links come last, so that nothing is written through one."""
    for name, file in sorted(files.items(), key=lambda entry: entry[1].mode == _LINK_MODE):
        if not (path := top / name).parent.resolve().is_relative_to(top.resolve()) or os.path.lexists(path):
            continue
        path.parent.mkdir(parents=True, exist_ok=True)
        if file.mode == _LINK_MODE and file.blob in contents:
            path.symlink_to(os.fsdecode(contents[file.blob]))
            continue
        with path.open("wb") as out:
            out.write(contents.get(file.blob, b""))
            if _is_text(name) and file.size > MAX_TEXT_BYTES:  # so that it is refused as it would be on disk
                out.truncate(MAX_TEXT_BYTES + 1)


def _is_only_around(book: Book, files: Iterable[str]) -> bool:
    """A repository with a README is no book yet, though it reads as a plain folder."""
    is_bare = book.settings.is_plain_folder and not book.settings.config_file
    return is_bare and (
        any(posixpath.basename(name) in CONFIG_FILES for name in files) or {*book.pages} == {"README.md"}
    )


def _unknown(folder: Folder, name: str) -> BookError:
    tags = _answer(folder, "tag", "--sort=-creatordate").split()
    if not _answer(folder, "rev-parse", "--verify", "-q", "HEAD"):
        hint = _("Nothing is committed yet. Commit the book each time you hand it out.")
    elif _answer(folder, "rev-parse", "--is-shallow-repository") == "true":
        hint = _("This copy lacks the older commits. `git fetch --unshallow --tags` gets them.")
    elif close := nearest(name, tags):
        hint = _("Did you mean `{name}`?", name=close)
    else:
        newest = ", ".join(f"`{tag}`" for tag in tags[:_NAMED_TAGS])
        hint = sentences(
            _("Name a tag, a commit from `git log --oneline`, or a day as 2026-03-31."),
            newest and _("The newest tags: {tags}.", tags=newest),
        )
    return refusal(
        "git-revision", Location("."), _("Git has no version `{revision}` of this book.", revision=name), hint
    )


def _no_book(folder: Folder, revision: Revision) -> BookError:
    names = _files(folder, revision.commit)
    homes = [posixpath.dirname(name) for name in names if posixpath.basename(name) in CONFIG_FILES]
    homes += (found[1] for name in names if (found := re.fullmatch(r"(?:(.*?)/)??rules/.*\.md", name)))
    message = _(
        "At `{revision}` there was no book in the folder `{folder}`.",
        revision=revision.typed,
        folder=revision.folder or ".",
    )
    hint = _("Name a later revision.")
    if others := [home or "." for home in homes if (home or "") != revision.folder]:
        hint = _(
            "If it has moved since, say where it was: `--since {revision}:{folder}`.",
            revision=revision.typed,
            folder=others[0],
        )
    return refusal("git-revision", Location("."), message, hint)
