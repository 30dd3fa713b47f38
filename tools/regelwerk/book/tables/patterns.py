"""Which pages the patterns of a `pages:` table mean."""

from __future__ import annotations

import posixpath
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from regelwerk.document.source import Location

_WILDCARD = re.compile(r"[*?]")
_OVERVIEWS = ("index", "readme")


class Pattern(NamedTuple):
    typed: str
    path: str
    """As seen from the rules folder."""
    leaves_out: bool
    location: Location

    @property
    def folder(self) -> str:
        """All that it finds lies in here."""
        return _WILDCARD.split(self.path)[0].rpartition("/")[0]

    def finds(self, name: str) -> bool:
        *folders, file = self.path.split("/")
        return _fits((*folders, "**", "*") if file == "**" else (*folders, file), tuple(name.split("/")))

    def passes_over(self, name: str, home: str) -> bool:
        """A wildcard means the things themselves: not the page with the block, nor the overview of their folder."""
        folder, file = posixpath.split(name)
        is_overview = folder == self.folder and file.rpartition(".")[0].lower() in _OVERVIEWS
        return bool(_WILDCARD.search(self.path)) and (name == home or is_overview)


def pattern_on(home: str, typed: str, location: Location) -> Pattern:
    """`home` is the name of the page with the block."""
    path = unicodedata.normalize("NFC", typed).removeprefix("!").strip().replace("\\", "/")
    folder = "" if path.startswith("/") else posixpath.dirname(home)
    full = posixpath.normpath(posixpath.join(folder, (path + "*" * path.endswith("/")).lstrip("/")))
    return Pattern(typed, full, typed.startswith("!"), location)


def pages_found(patterns: Iterable[Pattern], names: Iterable[str], home: str) -> list[str]:
    """In the order of `names`. The last pattern that finds a page decides."""
    taken = dict.fromkeys(names, False)
    for pattern in patterns:
        folder = pattern.folder
        for name in taken:
            if name.startswith(folder) and pattern.finds(name):
                taken[name] = not pattern.leaves_out and (taken[name] or not pattern.passes_over(name, home))
    return [name for name, is_taken in taken.items() if is_taken]


def _fits(parts: tuple[str, ...], steps: tuple[str, ...]) -> bool:
    reached = {0}
    for part in parts:
        if part == "**":
            reached = set(range(min(reached), len(steps)))
        else:
            reached = {at + 1 for at in reached if at < len(steps) and _matcher(part).match(steps[at])}
        if not reached:
            return False
    return len(steps) in reached


@lru_cache(maxsize=256)
def _matcher(part: str) -> re.Pattern[str]:
    from fnmatch import translate

    return re.compile(translate(part.replace("[", "[[]")))
