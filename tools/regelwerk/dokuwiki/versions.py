"""A version of DokuWiki is known by its year. That of 2026 has a new parser."""

from __future__ import annotations

import re

UNKNOWN = 0
"""Such a wiki is read as that of 2022, and gets only markup that every version shows alike."""


def year_of(version: str) -> int:
    """`Release 2026-07-14b "Mort"` gives 2026."""
    found = re.search(r"(?<![0-9])20[0-9]{2}(?![0-9])", version)
    return int(found[0]) if found else UNKNOWN


def is_read_alike(one: int, other: int) -> bool:
    return all(trait(one) == trait(other) for trait in (knows_html, hides_tilde, has_new_parser))


def knows_html(year: int) -> bool:
    """Later, `<html>` and `<php>` need a plugin."""
    return year < 2023


def hides_tilde(year: int) -> bool:
    """Whether `[[~kind]]` shows as „kind“."""
    return year >= 2025


def has_new_parser(year: int) -> bool:
    return year >= 2026
