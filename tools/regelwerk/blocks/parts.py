"""For a block of many like tests, such as a table's conditions: the parts that a check need not run again."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Protocol


class Parts(Protocol):
    def known(self, setting: object) -> Mapping[str, int]:
        """What was noted for the parts that passed in this setting, while all names that they read meant the same."""

    def note(self, passed: Mapping[str, int], apart_from: str) -> None:
        """Each under a digest of all that it took from the definition with the key `apart_from`."""
