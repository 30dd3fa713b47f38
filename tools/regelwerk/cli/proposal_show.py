"""A proposal for reading in the terminal."""

from __future__ import annotations

import datetime
import textwrap
from collections.abc import Iterator

import click

from regelwerk.book.book import Book
from regelwerk.checks.proposals.board import board_of
from regelwerk.cli import terminal
from regelwerk.cli.columns import aligned, heading, one_line, wrapped
from regelwerk.cli.proposal_words import obstacles_in_words
from regelwerk.document.source import Source
from regelwerk.document.walk import plain_text
from regelwerk.messages import _, all_of, terminal_language
from regelwerk.presentation.patch_places import place_in_words
from regelwerk.presentation.proposals import rule_text
from regelwerk.proposals.model import Patch, Proposal, Unplaced
from regelwerk.proposals.parts import body_blocks
from regelwerk.workflow.decisions import label


def shown(book: Book, proposal: Proposal) -> str:
    parts = [_facts(book, proposal), *_text(book, proposal)]
    if proposal.notes:
        notes = (line for note in proposal.notes for line in wrapped(plain_text(note.blocks), 2))
        parts.append("\n".join([heading(_("Notes")), *notes]))
    return "\n\n".join(parts)


def _facts(book: Book, proposal: Proposal) -> str:
    entry, record = board_of(book).by_id[proposal.id], proposal.record
    facts = [
        (_("Status"), _dated(proposal.status, record.date) if record else proposal.status),
        (_("Owner"), entry.owner or "–"),
        (_("File"), proposal.page.path),
        (_("Requires"), all_of(proposal.requires)),
        (_("Needed by"), all_of(entry.needed_by)),
        (_("State"), obstacles_in_words(entry) or (_("ready to decide") if entry.state == "ready" else "")),
        *((item.id, f"{item.title} ({item.status})") for item in proposal.items),
    ]
    return "\n".join([heading(label(proposal)), *aligned([fact for fact in facts if fact[1]], indent=2)])


def _dated(status: str, date: datetime.date) -> str:
    return _("{status} on {year}-{month:02}-{day:02}", status=status, year=date.year, month=date.month, day=date.day)


def _text(book: Book, proposal: Proposal) -> Iterator[str]:
    """Its prose as typed, with each patch as its place in words and its text."""
    patches = {patch.node.span: patch for one in proposal.with_items for patch in one.patches}
    unplaced = {text.node.span: text for one in proposal.with_items for text in one.unplaced}
    for span in [block.span for block in proposal.text] or [*patches, *unplaced]:
        if span in patches:
            yield _patch(book, patches[span])
        elif span in unplaced:
            yield unplaced_text(unplaced[span])
        else:
            yield terminal.printable(proposal.page.source.text[span.start : span.end])


def _patch(book: Book, patch: Patch) -> str:
    lead = click.style(_("Where."), bold=True)
    place = f"{lead} {one_line(plain_text(place_in_words(book, patch, terminal_language())))}"
    if patch.do == "substitute" or patch.deletes:
        return place
    return f"{place}\n\n{_with_bar(rule_text(book, patch)[1].source.text)}"


def unplaced_text(text: Unplaced, most_lines: int | None = None) -> str:
    lines = text.body.text.split("\n")
    body = "\n".join([*lines[:most_lines], *["…"] * (len(lines[:most_lines]) < len(lines))])
    lead = click.style(
        _("Text “{name}” has no place yet.", name=text.name) if text.name else _("No place yet."), bold=True
    )
    where = one_line(plain_text(body_blocks(Source("", text.where))))
    return f"{lead} {where}".rstrip() + (f"\n\n{_with_bar(body)}" if body else "")


def _with_bar(text: str) -> str:
    return textwrap.indent(terminal.printable(text), "  │ ", lambda _: True)
