"""The `editions` setting: versions of the book that leave something out, or that apply proposals as house rules."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import NamedTuple

from regelwerk.book.exclusion import Exclusion
from regelwerk.document.data import Data
from regelwerk.document.source import Location
from regelwerk.messages import _


class Named(NamedTuple):
    text: str
    location: Location


@dataclass(frozen=True, slots=True)
class Edition:
    name: str
    words: tuple[Named, ...] = ()
    """In lower case. Each leaves out the boxes of that kind, and the pages for that audience."""
    paths: tuple[Named, ...] = ()
    """As seen from the rules folder."""
    house_rules: tuple[Named, ...] = ()
    """The ids of proposals."""

    @property
    def kinds(self) -> frozenset[str]:
        return frozenset(one.text for one in self.words)

    @property
    def by_path(self) -> Exclusion:
        return Exclusion("", tuple(one for path in self.paths for one in patterns_for(path.text)), Location("."))


def read_editions(entry: Data) -> tuple[Edition, ...]:
    return tuple(_edition(name, one) for name, one in entry.entries().items())


def patterns_for(path: str) -> tuple[str, ...]:
    """As in a .gitignore. Only `*` is a wildcard, and a page's ending may be left off.

    A name with a wildcard and no folder counts in every folder.
    """
    pattern = "/" + re.sub(r"[?\[\]]", r"\\\g<0>", path.replace("\\", "/").removeprefix("./").lstrip("/"))
    pattern = "/**" + pattern if "*" in path and not re.search(r"[/\\].", path) else pattern
    return (pattern,) if pattern.endswith("/") else (pattern, pattern + ".md")


def _edition(name: str, entry: Data) -> Edition:
    given = entry.fields(optional=("without", "with"))
    without, ids = (given[key].one_or_more(decimals=False) if key in given else () for key in ("without", "with"))
    words, paths = [], []
    for one in without:
        text = (one.tag + one.text()).strip()
        if re.fullmatch(r"[\w-]+", text):
            words.append(Named(text.lower(), one.location))
        elif re.search(r"[/\\.*]", text) and not text.startswith("!"):
            paths.append(Named(text, one.location))
        else:
            message = _("`{text}` is neither one word nor a path.", text=text)
            hint = _("Write a list such as `without: [spielleitung, abenteuer/, anhang/geheim.md]`.")
            raise one.refusal("settings-wrong-value", message, hint)
    numbers = (Named(word, one.location) for one in ids for word in re.findall(r"[^,\s]+", one.text()))
    return Edition(name, tuple(words), tuple(paths), tuple(numbers))
