"""`status`: the overview of the proposals, and the next meeting's agenda."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

import click

from regelwerk.book.book import Book
from regelwerk.checks.proposals.agenda import Agenda, Group, agenda_of
from regelwerk.checks.proposals.board import Entry, board_of, entries_matching
from regelwerk.cli import terminal
from regelwerk.cli.columns import aligned, heading, one_line, wrapped
from regelwerk.cli.options import open_book, split_ids, with_option
from regelwerk.cli.proposal_words import id_as_json, ids_as_json, obstacles_in_words
from regelwerk.cli.terminal import listed
from regelwerk.proposals.model import Status
from regelwerk.proposals.questions import Question
from regelwerk.proposals.reading import parse_status


def _statuses(context: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> set[Status]:
    found = {word: parse_status(word) for word in split_ids(context, parameter, values)}
    if unknown := [word for word, one in found.items() if one is None]:
        raise click.BadParameter(f"`{one_line(unknown[0])}` is no status. Use {', '.join(Status)}.")
    return {one for one in found.values() if one}


@click.command()
@click.option(
    "--status",
    "statuses",
    multiple=True,
    callback=_statuses,
    metavar="STATUS",
    help="Only these, such as `offen,geändert`.",
)
@click.option("--owner", metavar="NAME", help='Only this person\'s; `""` for those without an owner.')
@click.option("--page", metavar="PAGE", help="Only those that change this page, or a page in this folder.")
@click.option(
    "--agenda", is_flag=True, help="The next meeting's list: what is ready, what is blocked, the open questions."
)
@click.option("--format", "style", type=click.Choice(["text", "json"]), default="text", help="How to print it.")
@with_option
def status(
    statuses: set[Status], owner: str | None, page: str | None, agenda: bool, style: str, with_ids: tuple[str, ...]
) -> None:
    """List the proposals with status, owner and what blocks them."""
    book = open_book(with_ids)
    board = board_of(book)
    entries = entries_matching(book, statuses, owner, page)
    if style == "json":
        extra = {"agenda": _agenda_as_json(agenda_of(board, entries))} if agenda else {}
        problems = [one.as_json() for one in board.problems]
        terminal.echo_json(
            {"proposals": [_as_json(book, entry) for entry in entries], **extra, "diagnostics": problems}
        )
    else:
        lines = _agenda(agenda_of(board, entries)) if agenda else _table(book, entries)
        empty = (
            "No proposal fits."
            if board.entries
            else "There are no proposals. `regelwerk proposal new TITLE` drafts one."
        )
        terminal.echo("\n".join(lines).strip("\n") if entries else empty)
        terminal.show_diagnostics(board.problems, err=True)
    if board.problems:
        raise click.exceptions.Exit(1)


def _table(book: Book, entries: Sequence[Entry]) -> list[str]:
    rows = [("Id", "Title", "Status", "Owner", "Depends on")]
    for entry in (one for whole in entries for one in whole.with_items):
        proposal, applied = entry.proposal, " (applied)" * (entry.proposal.id in book.applied)
        rows.append(
            (proposal.id, proposal.title, proposal.status + applied, entry.owner or "–", obstacles_in_words(entry))
        )
    header, *lines = aligned(rows)
    counts = {one: sum(entry.proposal.status is one for entry in entries) for one in Status}
    summary = ", ".join(f"{count} {word}" for word, count in counts.items() if count)
    if items := Counter(item.proposal.status for entry in entries for item in entry.items):
        summary += "; their items: " + ", ".join(f"{items[word]} {word}" for word in Status if items[word])
    faulty = " `regelwerk check` shows what is wrong." * any(entry.faults for entry in entries)
    return [
        click.style(header, bold=True),
        *lines,
        "",
        f"{terminal.counted(len(entries), 'proposal')}: {summary}.{faulty}",
    ]


def _agenda(agenda: Agenda) -> Iterator[str]:
    def row(entry: Entry, remark: str) -> tuple[str, str, str, str]:
        return entry.proposal.id, entry.proposal.title, entry.owner and f"({entry.owner})", remark

    together = [
        line
        for group in agenda.together
        for line in (
            f"  {listed([one.proposal.id for one in group.entries])} {_why_together(group)}",
            *aligned([row(one, "") for one in group.entries], indent=4),
        )
    ]
    parts = {
        "Ready to decide": aligned(
            [row(one, f"opens the way for {listed(one.needed_by)}" if one.needed_by else "") for one in agenda.ready], 2
        ),
        "To decide together": together,
        "Then, in this order": aligned([row(one, obstacles_in_words(one)) for one in agenda.waiting], 2),
        "Blocked": aligned([row(one, _why_blocked(one)) for one in agenda.blocked], 2),
        "Open questions": [line for question in agenda.questions for line in _question(question)],
    }
    for title, lines in parts.items():
        yield from ("", heading(title), *lines) if lines else ()
    if not any(parts.values()):
        yield "Nothing is left to decide."


def _why_together(group: Group) -> str:
    if clash := group.clash:
        how = "they edit the same text" if clash.same_text else "something fails only with both"
        return f"clash: {how} ({clash.location.file_and_line})"
    return "require each other" + (f", and need {', '.join(group.waits_for)} first" if group.waits_for else "")


def _why_blocked(entry: Entry) -> str:
    if not entry.faults:
        return obstacles_in_words(entry)
    fault = entry.faults[0]
    headline = fault.message.partition("\n")[0]
    return f"{obstacles_in_words(entry)}: {headline} ({fault.location})"


def _question(question: Question) -> list[str]:
    place = question.location.file_and_line
    return [f"  {question.proposal}  {one_line(f'{question.title} ({place})')}", *wrapped(question.text, 6)]


def _as_json(book: Book, entry: Entry) -> dict[str, object]:
    proposal = entry.proposal
    return {
        "id": id_as_json(proposal.id),
        "title": proposal.title,
        "status": proposal.status.value,
        "owner": entry.owner,
        "path": proposal.page.path,
        "pages": entry.pages,
        "state": entry.state,
        "applied": proposal.id in book.applied,
        "requires": ids_as_json(proposal.requires),
        **{
            key: ids_as_json(getattr(entry, key))
            for key in ("waits_for", "together", "blocked_by", "needed_by", "clashes")
        },
        "errors": [one.as_json() for one in entry.faults],
        "questions": [*map(_question_as_json, entry.questions)],
        "notes": [
            {"date": note.date and note.date.isoformat(), "text": note.text}
            for note in proposal.notes
            if proposal.is_item or not note.item
        ],
        **({} if proposal.is_item else {"items": [_as_json(book, item) for item in entry.items]}),
    }


def _question_as_json(question: Question) -> dict[str, object]:
    place = {"path": question.location.path, "line": question.location.line}
    return {"proposal": id_as_json(question.proposal), "title": question.title, "text": question.text, **place}


def _agenda_as_json(agenda: Agenda) -> dict[str, object]:
    def ids(entries: Sequence[Entry]) -> list[int | str]:
        return ids_as_json(one.proposal.id for one in entries)

    return {
        "ready": ids(agenda.ready),
        "together": [ids(group.entries) for group in agenda.together],
        "waiting": ids(agenda.waiting),
        "blocked": ids(agenda.blocked),
        "questions": [*map(_question_as_json, agenda.questions)],
    }
