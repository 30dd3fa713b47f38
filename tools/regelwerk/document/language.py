"""The languages that a book's generated text can have."""

from __future__ import annotations

from typing import TypeVar

T = TypeVar("T")


def in_language(language: str, german: T, english: T) -> T:
    return english if language == "en" else german
