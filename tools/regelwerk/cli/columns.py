"""Rows, paragraphs and diffs for the terminal."""

from __future__ import annotations

import shutil
import sys
import textwrap
from collections.abc import Iterator, Sequence

import click

from regelwerk.cli import terminal

_ALIGNED_UP_TO = 64
_WIDTH = 110
_SHORT_VALUE = 10
"""In `old → new`, a longer old value gets a line of its own."""


def one_line(text: str) -> str:
    return terminal.printable(" ".join(text.split()))


def heading(text: str) -> str:
    return click.style(one_line(text), bold=True)


def aligned(rows: Sequence[Sequence[str]], indent: int = 0, wrap: bool = False) -> list[str]:
    """Empty columns are left out. An overlong cell pushes only its own row; with `wrap`, a last one is wrapped."""
    columns = [column for column in zip(*([*map(one_line, row)] for row in rows), strict=True) if any(column)]
    widths = [
        max((terminal.width(cell) for cell in column if len(cell) <= _ALIGNED_UP_TO), default=0) for column in columns
    ]
    lines = []
    for *cells, last in zip(*columns, strict=True):
        padded = (cell + " " * (width - terminal.width(cell)) for cell, width in zip(cells, widths, strict=False))
        lead = " " * indent + "".join(f"{cell}  " for cell in padded)
        if wrap and len(lead + last) > _width() and len(lead) < _width() // 2:
            old, arrow, new = last.partition(" → ")
            parts = [old, arrow + new] if len(old) > _SHORT_VALUE else [last]
            first, *rest = (line for part in parts for line in wrapped(part, len(lead)))
            lines += [lead + first.lstrip(), *rest]
        else:
            lines.append((lead + last).rstrip())
    return lines


def fits(lines: Sequence[str]) -> bool:
    return all(terminal.width(line) <= _width() for line in lines)


def wrapped(text: str, indent: int) -> list[str]:
    lines = textwrap.wrap(one_line(text), _width() - indent, break_on_hyphens=False, break_long_words=False)
    return [" " * indent + line for line in lines]


def coloured_diff(lines: Iterator[str]) -> Iterator[str]:
    for line in map(terminal.printable, lines):
        if line.startswith(("--- a/", "+++ b/", "--- /dev/null", "+++ /dev/null")):
            yield click.style(line, bold=True)
        elif colour := {"+": "green", "-": "red", "@": "cyan"}.get(line[:1]):
            yield click.style(line, fg=colour)
        else:
            yield line


def _width() -> int:
    return max(60, min(shutil.get_terminal_size().columns, _WIDTH)) if sys.stdout.isatty() else _WIDTH
