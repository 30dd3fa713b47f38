"""Edits to a proposal's header and notes. They touch only the value, so comments and key order stay."""

from __future__ import annotations

import datetime
import json
import re
from collections.abc import Mapping, Sequence

from regelwerk.book.settings import Language
from regelwerk.book.writing import Edit
from regelwerk.document import tree
from regelwerk.document.source import Span
from regelwerk.proposals.model import Proposal


def yaml_text(text: str) -> str:
    """The text as a YAML value, quoted only where it must be."""
    plain = re.fullmatch(r"\w(?:[\w .'&()/-]*[\w.)])?", text) and text.lower() not in (
        "null",
        "no",
        "yes",
        "true",
        "false",
    )
    return text if plain else json.dumps(text, ensure_ascii=False)


def set_fields(proposal: Proposal, values: Mapping[str, str]) -> list[Edit]:
    """Set keys of a proposal or item, adding those that it lacks. The values are YAML already."""
    header = proposal.header
    edits = []
    for key, value in values.items():
        if key in proposal.fields:
            span = proposal.fields[key].span
            span = Span(span.start, span.start + len(header.source.text[span.start : span.end].rstrip()))
            text = value if header.source.text[span.start - 1] != ":" else f" {value}"
            edits.append(_edit(proposal, span, text))
    if missing := [f"{key}: {value}" for key, value in values.items() if key not in proposal.fields]:
        end = len(header.source.text[: max(entry.span.end for entry in proposal.fields.values())].rstrip())
        if header.style == "flow":
            edits.append(_edit(proposal, Span(end, end), "".join(f", {entry}" for entry in missing)))
        else:
            end = header.source.text.index("\n", end)
            indent = " " * (header.location.column - 1)
            edits.append(_edit(proposal, Span(end, end), "".join(f"\n{indent}{entry}" for entry in missing)))
    return edits


def note_line(proposal: Proposal, markdown: str, day: datetime.date, language: Language) -> str:
    """`24.12.2026: Text`, or `24.12.2026, Nr. 2: Text` for an item."""
    item = f", {'Nr.' if language == 'de' else 'No.'} {proposal.id.partition('.')[2]}" if proposal.is_item else ""
    return f"{day.strftime('%d.%m.%Y') if language == 'de' else day.isoformat()}{item}: {' '.join(markdown.split())}"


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
    end = len(file.text.rstrip("\n"))
    return Edit(file, Span(end, end), f"\n\n## {'Notizen' if language == 'de' else 'Notes'}\n{items}")


def _edit(proposal: Proposal, span: Span, text: str) -> Edit:
    start = (proposal.page.document.front_matter or span).start
    return Edit(proposal.page.source, Span(start + span.start, start + span.end), text)
