"""Edits to a proposal's header and notes. They touch only the value, so comments and key order stay."""

from __future__ import annotations

import datetime
import re
from collections.abc import Mapping, Sequence
from itertools import takewhile

from regelwerk.book.files.changes import Edit
from regelwerk.book.settings import Language
from regelwerk.document import tree
from regelwerk.document.data import Data
from regelwerk.document.source import Span
from regelwerk.proposals.model import NOTES_HEADINGS, Patch, Proposal
from regelwerk.proposals.record import Record, is_record, write_record

_NOTE_LEADS = {"de": ("%d.%m.%Y", "Nr."), "en": ("%Y-%m-%d", "No.")}
"""A note's date, and the word before an item's number. Both are read back."""


def set_fields(proposal: Proposal, values: Mapping[str, str]) -> list[Edit]:
    """Set keys of a proposal or item, adding those that it lacks. The values are YAML already."""
    header = proposal.header
    edits = []
    for key, value in values.items():
        if key in proposal.fields:
            edits.append(_edit(proposal, *_new_value(proposal.fields[key], value)))
    if missing := [f"{key}: {value}" for key, value in values.items() if key not in proposal.fields]:
        end = len(header.source.text[: max(entry.span.end for entry in proposal.fields.values())].rstrip())
        if header.style == "flow":
            edits.append(_edit(proposal, Span(end, end), "".join(f", {entry}" for entry in missing)))
        else:
            end = header.source.text.index("\n", end)
            indent = " " * (header.location.column - 1)
            edits.append(_edit(proposal, Span(end, end), "".join(f"\n{indent}{entry}" for entry in missing)))
    return edits


def set_requires(proposal: Proposal, ids: Sequence[str]) -> list[Edit]:
    listed = ", ".join(f'"{one}"' if "." in one else one for one in ids)
    return set_fields(proposal, {"requires": f"[{listed}]"}) if tuple(ids) != proposal.requires else []


def note_line(proposal: Proposal, markdown: str, day: datetime.date, language: Language) -> str:
    """`24.12.2026: Text`, or `24.12.2026, Nr. 2: Text` for an item."""
    date, number = _NOTE_LEADS[language]
    item = f", {number} {proposal.id.partition('.')[2]}" if proposal.is_item else ""
    return f"{day:{date}}{item}: {' '.join(markdown.split())}"


def add_notes(whole: Proposal, lines: Sequence[str], language: Language) -> Edit:
    """Append list items under the notes of a proposal (not of an item), with the heading if there is none."""
    file = whole.page.source
    last = whole.notes[-1].blocks[-1].span.end if whole.notes else None
    holder = next(
        (block for block in whole.page.document.children if last and block.span.start <= last <= block.span.end), None
    )
    in_list = isinstance(holder, tree.List) and not holder.ordered
    bullet = file.text[holder.span.start] if holder and in_list else "-"
    items = "".join(f"\n{bullet} {line}" for line in lines)
    if anchor := holder or whole.notes_heading:
        return Edit(file, Span(anchor.span.end, anchor.span.end), items if in_list else f"\n{items}")
    records = takewhile(is_record, reversed(whole.page.document.children))
    end = len(file.text[: min((block.span.start for block in records), default=None)].rstrip("\n"))
    return Edit(file, Span(end, end), f"\n\n## {NOTES_HEADINGS[language]}\n{items}")


def set_patch_field(whole: Proposal, patch: Patch, key: str, value: str) -> Edit:
    """Set a key of a patch. One that it lacks goes in front of `do`. The value is YAML already."""
    head, file = patch.fields["do"].source, whole.page.source

    def in_file(offset: int) -> int:
        place = head.locate(offset)
        return file.line_starts[place.line - 1] + place.column - 1

    if key in patch.fields:
        span, text = _new_value(patch.fields[key], value)
        return Edit(file, Span(*map(in_file, span)), text)
    start = in_file(head.text.lower().rfind("do", 0, patch.fields["do"].span.start))
    lead = file.text[file.text.rfind("\n", 0, start) + 1 : start]
    return Edit(file, Span(start, start), f"{key}: {value}" + (", " if lead.strip(" \t>") else f"\n{lead}"))


def set_record(proposal: Proposal, record: Record | None) -> list[Edit]:
    """Append, rewrite or remove the `adopted` block of a proposal or item."""
    file, old = proposal.page.source, proposal.record
    if old and record:
        return [Edit(file, old.span, write_record(record))]
    if old:
        return [Edit(file, Span(len(file.text[: old.span.start].rstrip("\n")), old.span.end), "")]
    end = len(file.text.rstrip("\n"))
    return [Edit(file, Span(end, end), f"\n\n{write_record(record)}")] if record else []


def _new_value(old: Data, value: str) -> tuple[Span, str]:
    text, (start, end) = old.source.text, old.span
    end = start + len(text[start:end].rstrip())
    if isinstance(old.value, tuple) and old.style != "flow" and text[:start].rstrip().endswith(":"):
        start = len(text[:start].rstrip())  # a list on the lines below its key
    if isinstance(old.value, tuple):  # the comments between its entries stay
        edges = [start, *(edge for entry in old.value for edge in entry.span), end]
        between = "\n".join(text[one:other] for one, other in zip(edges[::2], edges[1::2], strict=True))
        if comments := re.findall("#.*", between):
            value = "  ".join([value, *comments])
    return Span(start, end), f" {value}" if text[start - 1] == ":" else value


def _edit(proposal: Proposal, span: Span, text: str) -> Edit:
    start = (proposal.page.document.front_matter or span).start
    return Edit(proposal.page.source, Span(start + span.start, start + span.end), text)
