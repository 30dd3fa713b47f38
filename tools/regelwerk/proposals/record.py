"""The `adopted` block that `accept` appends to a proposal: all that `reopen` needs to undo it."""

from __future__ import annotations

import datetime
import hashlib
from collections.abc import Iterator
from dataclasses import dataclass

from regelwerk.document import tree
from regelwerk.document.data import Data
from regelwerk.document.source import NOWHERE, Source, Span
from regelwerk.document.yaml_reader import read_yaml
from regelwerk.document.yaml_writer import quoted, yaml_lines, yaml_text
from regelwerk.messages import _

_LABEL = "adopted"
_VERSION = 2


@dataclass(frozen=True, slots=True)
class Change:
    """One range of a page that was written."""

    page: str
    line: int = 1
    above: str = ""
    """The characters just before it, and in `below` those just after it."""
    wrote: str = ""
    """How it starts. `length` and `checksum` are those of all of it."""
    below: str = ""
    length: int = 0
    checksum: str = ""
    replaced: str = ""
    verbatim: bool = False
    """`replaced` has other line ends or another form of umlauts than new text would get, and keeps them."""
    created: bool = False
    repeated: bool = False
    """The same text stood elsewhere on the page too."""
    step: int = 0
    """Higher than that of every change made to the page before. Version 1 has none."""


@dataclass(frozen=True, slots=True)
class Overtaken:
    """A pending proposal that clashed with this one when it was adopted."""

    proposal: str
    checksum: str
    """Of that one's patches: once they are reworked, the entry no longer counts."""
    same_text: bool


@dataclass(frozen=True, slots=True)
class Record:
    date: datetime.date
    changes: tuple[Change, ...]
    """In the order in which they were made. Text that was pasted in by hand has none."""
    overtakes: tuple[Overtaken, ...] = ()
    item: int | None = None
    span: Span = NOWHERE


def checksum(text: str, digits: int = 12) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:digits]


def is_record(block: tree.Block) -> bool:
    return isinstance(block, tree.CodeBlock) and block.language == _LABEL


def read_record(block: tree.Block, file: Source) -> Record:
    start = file.text.find("\n", *block.span) + 1 or block.span.end
    data = read_yaml(file.excerpt(start, max(start, file.text.rfind("\n", *block.span) + 1)))
    if (version := data.entries().get("version")) and version.integer(1) > _VERSION:
        raise version.refusal(
            "proposal-record-version", _("A newer regelwerk wrote this block."), _("Update regelwerk.")
        )
    fields = data.fields(("version", "date", "changes"), ("item", "overtakes"))
    return Record(
        date=fields["date"].date(),
        changes=tuple(map(_read_change, fields["changes"].items())),
        overtakes=tuple(map(_read_overtaken, fields["overtakes"].items())) if "overtakes" in fields else (),
        item=fields["item"].integer(1) if "item" in fields else None,
        span=block.span,
    )


def write_record(record: Record) -> str:
    lines = [
        f"```{_LABEL}",
        "# Written by `regelwerk proposal accept`, so that `reopen` can undo it.",
        f"version: {_VERSION}",
        *([f"item: {record.item}"] if record.item else []),
        f"date: {record.date.isoformat()}",
        "changes:" if record.changes else "changes: []",
        *(line for change in record.changes for line in _change_lines(change)),
        *(["overtakes:"] if record.overtakes else []),
        *(
            f'  - {{proposal: "{one.proposal}", checksum: "{one.checksum}", same_text: {str(one.same_text).lower()}}}'
            for one in record.overtakes
        ),
        "```",
    ]
    return "\n".join(lines)


def _read_change(entry: Data) -> Change:
    texts, flags = ("page", "above", "wrote", "below", "checksum"), ("verbatim", "created", "repeated")
    fields = entry.fields((*texts, "line", "length"), ("replaced", "step", *flags))
    page, above, wrote, below, digest = (fields[key].text() for key in texts)
    verbatim, created, repeated = (key in fields and fields[key].flag() for key in flags)
    line, length = fields["line"].integer(1), fields["length"].integer(0)
    replaced = fields["replaced"].text() if "replaced" in fields else ""
    step = fields["step"].integer(1) if "step" in fields else 0
    return Change(page, line, above, wrote, below, length, digest, replaced, verbatim, created, repeated, step)


def _read_overtaken(entry: Data) -> Overtaken:
    fields = entry.fields(("proposal", "checksum", "same_text"))
    return Overtaken(fields["proposal"].text(), fields["checksum"].text(), fields["same_text"].flag())


def _change_lines(change: Change) -> Iterator[str]:
    yield f"  - page: {yaml_text(change.page)}"
    if change.step:
        yield f"    step: {change.step}"
    yield f"    line: {change.line}"
    yield f"    above: {quoted(change.above)}"
    yield f"    wrote: {quoted(change.wrote)}"
    yield f"    below: {quoted(change.below)}"
    yield f"    length: {change.length}"
    yield f'    checksum: "{change.checksum}"'
    if change.created:
        yield "    created: true"
    if change.repeated:
        yield "    repeated: true"
    if change.verbatim:
        yield "    verbatim: true"
    if change.replaced:
        yield f"    replaced: {yaml_lines(change.replaced, indent=4)}"
