"""Rows, paragraphs and diffs for the terminal."""

from __future__ import annotations

import shutil
import sys
import textwrap
from collections.abc import Iterator, Sequence

import click

from regelwerk.cli import terminal

_ALIGNED_UP_TO = 64


def one_line(text: str) -> str:
    return terminal.printable(" ".join(text.split()))


def heading(text: str) -> str:
    return click.style(one_line(text), bold=True)


def aligned(rows: Sequence[Sequence[str]], indent: int = 0) -> list[str]:
    """Empty columns are left out. An overlong cell pushes only its own row."""
    columns = [column for column in zip(*([*map(one_line, row)] for row in rows), strict=True) if any(column)]
    widths = [max((len(cell) for cell in column if len(cell) <= _ALIGNED_UP_TO), default=0) for column in columns]
    return [
        " " * indent + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
        for row in zip(*columns, strict=True)
    ]


def wrapped(text: str, indent: int) -> list[str]:
    width = min(shutil.get_terminal_size().columns, 100) if sys.stdout.isatty() else 100
    lead = " " * indent
    return textwrap.wrap(
        one_line(text),
        max(width, 40),
        initial_indent=lead,
        subsequent_indent=lead,
        break_on_hyphens=False,
        break_long_words=False,
    )


def coloured_diff(lines: Iterator[str]) -> Iterator[str]:
    for line in map(terminal.printable, lines):
        if line.startswith(("--- a/", "+++ b/", "--- /dev/null", "+++ /dev/null")):
            yield click.style(line, bold=True)
        elif colour := {"+": "green", "-": "red", "@": "cyan"}.get(line[:1]):
            yield click.style(line, fg=colour)
        else:
            yield line
