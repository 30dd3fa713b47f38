"""The languages that a book's generated text can have."""

from __future__ import annotations

from typing import TypeVar

T = TypeVar("T")

FLAGS = dict.fromkeys(("ja", "wahr", "yes", "true"), True) | dict.fromkeys(("nein", "falsch", "no", "false"), False)
"""In YAML and in cells, these words are read in either language."""


def in_language(language: str, german: T, english: T) -> T:
    return english if language == "en" else german
