"""Output for people: the same words on a colour terminal, in a pipe, and on a console without UTF-8."""

from __future__ import annotations

import codecs
import io
import os
import re
import sys
import time
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import click

from regelwerk.document.diagnostics import Diagnostic
from regelwerk.messages import N_, _

_SEVERITIES = {"error": (N_("error"), "red"), "warning": (N_("warning"), "yellow")}
_LINE_WIDTH = 110
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_SPELLINGS = dict(zip("−–—×÷„“”‚‘’│─█·", '---*/"""\'\'\'|-#.', strict=True)) | {
    "→": "->", "…": "...", "≤": "<=", "≥": ">=", "≠": "!=", "≈": "~", "±": "+/-", "½": "1/2", "¼": "1/4", "¾": "3/4",
    "ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue", "ß": "ss",
}  # fmt: skip


def prepare_streams() -> None:
    codecs.register_error("respell", _respell)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="respell")


def echo(text: str = "", *, err: bool = False) -> None:
    """Print a line. Styles from `click.style` show only on a terminal, and never with NO_COLOR."""
    stream = sys.stderr if err else sys.stdout
    click.echo(text, file=stream, color=False if os.environ.get("NO_COLOR") else None)


def echo_json(value: object) -> None:
    """JSON stays exact on every console, by escapes where the encoding is not UTF-8."""
    import json

    is_utf8 = codecs.lookup(sys.stdout.encoding or "ascii").name == "utf-8"
    click.echo(json.dumps(value, indent=2, ensure_ascii=not is_utf8), file=sys.stdout)


def printable(text: str) -> str:
    """An author's text, without the characters that would steer the terminal."""
    return _CONTROL.sub("?", text)


def show_diagnostics(diagnostics: Iterable[Diagnostic], *, err: bool = False) -> None:
    if text := "\n".join(describe(found) + "\n" for found in diagnostics):
        echo(text, err=err)


def describe(found: Diagnostic) -> str:
    (severity, colour), place = _SEVERITIES[found.severity], found.location
    first, *details = printable(found.message).split("\n")
    label = click.style(_(severity) + f"[{found.code}]", fg=colour, bold=True)
    lines = [f"{click.style(printable(str(place)), bold=True)}: {label}: {first}"]
    if place.line_text.strip():
        shown, column = _window(place.line_text, place.column - 1 - place.left_out)
        marks = "^" * max(1, width(shown[column : column + place.length]))
        gutter = f"{place.line:>5}"
        lines.append(f"{gutter} | {printable(shown)}")
        lines.append(f"{' ' * len(gutter)} | {' ' * width(shown[:column])}{click.style(marks, fg=colour)}")
    lines += [f"      {detail}" for detail in details]
    if found.hint:
        lines.append("      " + click.style(_("hint:"), fg="cyan") + " " + printable(found.hint))
    return "\n".join(lines)


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yields a function to call with the work done and its total. It shows on a terminal, once the work drags on."""
    due = time.monotonic() + 0.4
    shown = 0

    def advance(done: int, total: int) -> None:
        nonlocal due, shown
        if time.monotonic() >= due and sys.stderr.isatty():
            line = _("{label}: {done:,} of {total:,}", label=label, done=done, total=total) if total else label + " ..."
            click.echo(f"\r{line:<{shown}}", file=sys.stderr, nl=False)
            due, shown = time.monotonic() + 0.1, len(line)

    try:
        yield advance
    finally:
        if shown:
            click.echo("\r" + " " * shown + "\r", file=sys.stderr, nl=False)


def _window(line: str, column: int) -> tuple[str, int]:
    """The part of a long line around a column, and that column in it."""
    start = max(0, min(column - _LINE_WIDTH // 3, len(line) - _LINE_WIDTH))
    lead, tail = "... " if start else "", " ..." if start + _LINE_WIDTH < len(line) else ""
    return lead + line[start : start + _LINE_WIDTH].replace("\t", " ") + tail, column - start + len(lead)


def width(text: str) -> int:
    """The columns that the text takes on this console."""
    if text.isascii():
        return len(text)
    encoding = sys.stdout.encoding or "utf-8"
    if sys.stdout.errors == "respell":
        text = text.encode(encoding, "respell").decode(encoding)
    return sum(2 if unicodedata.east_asian_width(char) == "W" else not unicodedata.combining(char) for char in text)


def _respell(problem: UnicodeError) -> tuple[str, int]:
    if not isinstance(problem, UnicodeEncodeError):
        raise problem
    char = problem.object[problem.start]
    bare = unicodedata.normalize("NFKD", char).replace("⁄", "/").encode("ascii", "ignore").decode()
    return _SPELLINGS.get(char, bare or "?"), problem.start + 1
