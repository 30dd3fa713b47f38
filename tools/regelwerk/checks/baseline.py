"""The findings that a book had when it took up regelwerk, so that it can mend them later.

A finding is known by its file, its code and the text that it marks, and never by its line.
"""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from regelwerk.book.book import Book
from regelwerk.checks.excuses import can_be_excused
from regelwerk.document.diagnostics import BookError, Diagnostic, refusal
from regelwerk.document.source import Location
from regelwerk.messages import _

FILE = "regelwerk-baseline.json"
_VERSION = 1


class _Mark(NamedTuple):
    path: str
    code: str
    text: str


class Sifted(NamedTuple):
    new: list[Diagnostic]
    known: int
    mended: int
    """Recorded, and not found any more."""


def baseline_text(findings: Iterable[Diagnostic]) -> str:
    """One finding a line, in an order that edits do not change, so that it merges well."""
    marks = Counter(_mark(one) for one in findings if can_be_excused(one))
    lines = (
        json.dumps({**mark._asdict(), "count": count}, ensure_ascii=False) for mark, count in sorted(marks.items())
    )
    entries = ",".join(f"\n    {line}" for line in lines)
    return f'{{\n  "version": {_VERSION},\n  "findings": [{entries}\n  ]\n}}\n'


def sifted(book: Book, findings: Sequence[Diagnostic]) -> Sifted:
    """Those of a page that was moved are known in any file."""
    if not (book.folder.root / FILE).exists():
        return Sifted([*findings], 0, 0)
    try:
        recorded = _read(book)
    except BookError as problem:
        return Sifted([*findings, *problem.diagnostics], 0, 0)
    gone = {path for path in {mark.path for mark in recorded} if not (book.folder.root / path).exists()}
    left: Counter[_Mark] = Counter()
    for mark, count in recorded.items():
        left[mark._replace(path="") if mark.path in gone else mark] += count
    new = []
    for found in findings:
        marks = (mark := _mark(found), mark._replace(path="")) if can_be_excused(found) else ()
        if known := next((one for one in marks if left[one]), None):
            left[known] -= 1
        else:
            new.append(found)
    return Sifted(new, len(findings) - len(new), left.total())


def _mark(found: Diagnostic) -> _Mark:
    place = found.location
    text = found.missing or (place.marked if place.length > 1 else place.line_text)
    return _Mark(place.path, found.code, " ".join(text.split())[:200])


def _read(book: Book) -> Counter[_Mark]:
    source, hint = book.read_data(FILE), _("Restore it, or record the findings anew with `regelwerk check --baseline`.")
    try:
        content = json.loads(source.text)
        if content["version"] > _VERSION:
            message = _("A later release of regelwerk wrote this file.")
            raise refusal("baseline-unreadable", Location(FILE), message, _("Update regelwerk."))
        marks: Counter[_Mark] = Counter()
        for entry in content["findings"]:
            marks[_Mark(*(entry[key] + "" for key in _Mark._fields))] += int(entry["count"])
    except (ValueError, LookupError, TypeError, RecursionError, OverflowError) as problem:
        place = source.locate(problem.pos) if isinstance(problem, json.JSONDecodeError) else Location(FILE)
        raise refusal("baseline-unreadable", place, _("This is no list of recorded findings."), hint) from None
    return marks
