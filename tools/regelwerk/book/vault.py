"""Finding a file by its name, as Obsidian does."""

from __future__ import annotations

import posixpath
from collections import defaultdict
from collections.abc import Iterable


class Vault:
    def __init__(self, paths: Iterable[str], top: str) -> None:
        self._top = top
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in sorted(paths, key=lambda path: (len(path), path)):
            self._by_name[posixpath.basename(path).lower()].append(path)

    def find(self, here: str, name: str) -> str | None:
        """Whatever its case. The whole path comes first, then one below the page's folder, then the shortest."""
        return self._find(here.lower(), f"{name.lower()}.md") or self._find(here.lower(), name.lower())

    def shortest_name(self, here: str, path: str) -> str:
        """What Obsidian would write: the file's name if no other has it, and else its path."""
        name, is_alone = posixpath.basename(path), len(self._by_name.get(posixpath.basename(path).lower(), ())) == 1
        whole = path.removeprefix(self._top + "/")
        return (name if is_alone else whole if self.find(here, whole) == path else path).removesuffix(".md")

    def _find(self, here: str, name: str) -> str | None:
        paths, folder = self._by_name.get(posixpath.basename(name), []), posixpath.dirname(here)
        is_relative = name.startswith(("./", "../"))
        whole = posixpath.normpath(f"{folder or '.' if is_relative else self._top.lower()}/{name}")
        found = [path for path in paths if path.lower() == whole]
        if not found and not is_relative:
            found = [path for path in paths if f"/{path.lower()}".endswith(f"/{name.lstrip('/')}")]
        return next((path for path in found if path.lower().startswith(folder + "/")), found[0] if found else None)
