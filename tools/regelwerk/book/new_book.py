"""A new book, from the files in `starter/`."""

from __future__ import annotations

import json
import os
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import urlsplit

from regelwerk.book.files.changes import commit
from regelwerk.book.folder import Folder
from regelwerk.book.settings import CONFIG_FILES
from regelwerk.document.diagnostics import refusal
from regelwerk.document.source import Location
from regelwerk.messages import _

SYNC_WORKFLOW = ".github/workflows/wiki-sync.yml"
_STARTER = Path(__file__).with_name("starter")


def start_book(root: Path, origin: str | None) -> list[str]:
    """Write the files and return their paths. `origin` is where the book's CI gets regelwerk from."""
    files = {
        path.relative_to(_STARTER).as_posix().replace("dot_", "."): path.read_bytes()
        for path in sorted(_STARTER.rglob("*"))
        if path.is_file()
    }
    files["requirements.txt"] = _requirements(origin)
    if os.path.lexists(root / ".gitignore"):
        del files[".gitignore"]
    taken = [name for name in dict.fromkeys([*files, *CONFIG_FILES]) if os.path.lexists(root / name)]
    if taken := taken or [f"{name}/" for name in ("rules", "proposals") if any((root / name).rglob("*.md"))]:
        names = ", ".join(f"`{name}`" for name in taken)
        message = _("This folder already has {names}. Nothing was written.", names=names)
        hint = _("Name a new folder. One that has `rules/*.md` is a book already: run `regelwerk check` in it.")
        raise refusal("book-exists", Location(str(root)), message, hint)
    root.mkdir(parents=True, exist_ok=True)
    commit(Folder(root), files)
    return sorted(files)


def add_sync_workflow(root: Path, origin: str | None) -> list[str]:
    """To a book that exists. Returns the paths that were written."""
    if os.path.lexists(root / SYNC_WORKFLOW):
        message = _("This folder already has {names}. Nothing was written.", names="`" + SYNC_WORKFLOW + "`")
        raise refusal("book-exists", Location(str(root)), message, _("Delete that file to get a fresh one."))
    files = {SYNC_WORKFLOW: (_STARTER / SYNC_WORKFLOW.replace(".", "dot_", 1)).read_bytes()}
    if not os.path.lexists(root / "requirements.txt"):
        files["requirements.txt"] = _requirements(origin)
    commit(Folder(root), files)
    return sorted(files)


def _requirements(origin: str | None) -> bytes:
    requirement = f"regelwerk @ {origin}" if origin else "# regelwerk @ git+https://HOST/OWNER/regelwerk.git"
    return f"# Where the workflow installs regelwerk from.\n{requirement}\n".encode()


def installed_from() -> str | None:
    """The web address of this installation's source, pinned to its commit, or None for a local one."""
    record = json.loads(distribution("regelwerk").read_text("direct_url.json") or "{}")
    url = urlsplit(record.get("url", ""))
    if url.scheme not in ("http", "https", "ssh"):
        return None
    address = url.geturl() if url.scheme == "ssh" else url._replace(netloc=url.netloc.rpartition("@")[2]).geturl()
    vcs = record.get("vcs_info")
    return f"{vcs['vcs']}+{address}@{vcs['commit_id']}" if vcs else address
