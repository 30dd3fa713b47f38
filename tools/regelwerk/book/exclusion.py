"""`exclude_docs` and `draft_docs` of mkdocs.yml: files that belong to the book and are checked, but not published."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cache

from regelwerk.document.data import Data
from regelwerk.document.diagnostics import Diagnostic, warning
from regelwerk.document.source import Location
from regelwerk.messages import _

EXCLUDING_KEYS = ("exclude_docs", "draft_docs")

_JUST_IN_CASE = re.compile(r"[!#].*|/?\.\S*|\S*[*?\[]\S*")
"""An exception, a comment, a hidden file or a wildcard may well match nothing."""


@dataclass(frozen=True, slots=True)
class Exclusion:
    key: str
    patterns: tuple[str, ...]
    """As in a .gitignore, for names inside the rules folder."""
    location: Location

    def covers(self, name: str) -> bool:
        return _matcher(self.patterns)(name)

    def doubts(self, names: Collection[str]) -> Iterator[Diagnostic]:
        """A slip in a pattern would publish what it was meant to keep back."""
        for pattern in filter(str.strip, self.patterns):
            is_harmless = _is_valid(pattern) and _JUST_IN_CASE.fullmatch(pattern)
            if not is_harmless and not any(map(_matcher((pattern,)), names)):
                message = _(
                    "`{pattern}` under `{key}` matches no file, so it keeps nothing from being published.",
                    pattern=pattern,
                    key=self.key,
                )
                hint = _(
                    "Write `{key}: |`, and below it one name a line, as seen from inside the rules folder.",
                    key=self.key,
                )
                yield warning("settings-excludes-nothing", self.location, message, hint)


def read_exclusions(config: Mapping[str, Data]) -> tuple[Exclusion, ...]:
    given = {key: config[key] for key in EXCLUDING_KEYS if key in config}
    return tuple(Exclusion(key, tuple(_lines(data)), data.location) for key, data in given.items())


def _lines(data: Data) -> list[str]:
    """MkDocs takes only a text. What a list names is kept back all the same."""
    if isinstance(data.value, dict):
        return [f"{key}:" for key in data.value]
    entries = data.value if isinstance(data.value, tuple) else (data,)
    if data.tag == "!ENV":
        names = [str(one.value) for one in entries[:-1] or entries]
        if (value := next((os.environ[name] for name in names if name in os.environ), None)) is not None:
            return value.splitlines()
        return _lines(entries[-1]) if len(entries) > 1 else []
    if isinstance(data.value, tuple):
        return [line for one in entries for line in _lines(one)]
    return [] if data.is_empty else data.value.splitlines()


@cache
def _matcher(patterns: tuple[str, ...]) -> Callable[[str], bool]:
    from pathspec import GitIgnoreSpec

    return cache(GitIgnoreSpec.from_lines(filter(_is_valid, patterns)).match_file)


def _is_valid(pattern: str) -> bool:
    from pathspec import GitIgnoreSpec

    try:
        GitIgnoreSpec.from_lines([pattern])
    except (ValueError, re.error):
        return False
    return True
