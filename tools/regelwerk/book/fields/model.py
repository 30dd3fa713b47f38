"""A label with its value, and the brackets in that value."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

_TRAILING_BRACKETS = re.compile(r"(.*[^\s(+\-−–×*/÷])\s*\(", re.DOTALL)


class Field(NamedTuple):
    label: str
    text: str
    """Its value as readers see it."""
    start: int
    end: int
    """Where the value is typed in the page."""
    entries: list[str] | None = None
    """Where the value is a list."""
    claim: tuple[str, str, int, int] | None = None
    """The text and the formula of its first claim, and where that formula is typed."""


@lru_cache(maxsize=4096)
def before_brackets(text: str) -> str:
    """`7` of `7 (2d6)`. Brackets that start the text or follow an operator belong to the value."""
    found = _TRAILING_BRACKETS.fullmatch(text, 0, text.find("(") + 1)
    return found[1] if found else text


@lru_cache(maxsize=4096)
def in_brackets(text: str) -> tuple[int, int] | None:
    """Where `2d6` stands in `7 (2d6)`."""
    if before_brackets(text) == text:
        return None
    depth, start = 0, text.index("(") + 1
    for mark in re.finditer(r"[()]", text):
        if not (depth := depth + (1 if mark[0] == "(" else -1)):
            inside = text[start : mark.start()]
            return start + len(inside) - len(inside.lstrip()), start + len(inside.rstrip())
    return None
