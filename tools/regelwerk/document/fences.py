"""How the lower layers reach a kind of block: by its label, and only when a page has one.

The kinds are built on those layers, so they are loaded like plugins and never imported.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple, Protocol, cast

from regelwerk.document import tree
from regelwerk.document.source import Location

_PACKAGE = "regelwerk.blocks"


class Telltale(NamedTuple):
    pattern: str
    """Finds a line of this kind."""
    sample: str


class Fence(Protocol):
    """What reading a page asks of a kind."""

    telltale: Telltale | None
    """For a label that older books may use for code. Without such a line, the fence stays code."""
    is_patch: bool = False
    is_table: bool = False
    """Whether a patch finds it with `table:`."""
    needs_header: bool = True
    """Whether the first row of the table that it takes names the columns."""

    def takes_table(self, text: str) -> bool:
        """Whether the table below the block belongs to it."""
        return False

    def declares(self, text: str) -> Iterable[str]:
        """What it names under a shared key, for the hint that a proposal would bring it."""
        return ()

    def check_size(self, text: str, place: Location) -> None:
        """Refuses what is too large to be read at all."""
        return


def labels() -> Mapping[str, tuple[str, ...]]:
    return cast(Mapping[str, tuple[str, ...]], import_module(_PACKAGE).KINDS)


@cache
def loaded(label: str) -> Any:
    return import_module(f"{_PACKAGE}.{label}").KIND


def fence_of(label: str) -> Fence:
    return cast(Fence, loaded(label))


def takes_table(block: tree.Node | None) -> bool:
    return isinstance(block, tree.Executable) and fence_of(block.kind).takes_table(block.text)
