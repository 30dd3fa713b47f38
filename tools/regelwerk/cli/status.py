"""`status`: the overview of the proposals, and the next meeting's agenda."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

import click

from regelwerk.book.book import Book
from regelwerk.checks.proposals.agenda import Agenda, Group, agenda_of
from regelwerk.checks.proposals.board import Entry, board_of, entries_matching
from regelwerk.cli import counts, terminal
from regelwerk.cli.columns import aligned, heading, one_line, wrapped
from regelwerk.cli.options import open_book, split_ids, with_option
from regelwerk.cli.proposal_words import id_as_json, ids_as_json, obstacles_in_words
from regelwerk.messages import _, all_of, sentences
from regelwerk.proposals.model import Status
from regelwerk.proposals.questions import Question
from regelwerk.proposals.reader import parse_status


def _statuses(context: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> set[Status]:
    found = {word: parse_status(word) for word in split_ids(context, parameter, values)}
    if unknown := [word for word, one in found.items() if one is None]:
        raise click.BadParameter(
            _("`{word}` is no status. Use {statuses}.", word=one_line(unknown[0]), statuses=", ".join(Status))
        )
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
            _("No proposal fits.")
            if board.entries
            else _("There are no proposals. `regelwerk proposal new TITLE` drafts one.")
        )
        terminal.echo("\n".join(lines).strip("\n") if entries else empty)
        terminal.show_diagnostics(board.problems, err=True)
    if board.problems:
        raise click.exceptions.Exit(1)


def _table(book: Book, entries: Sequence[Entry]) -> list[str]:
    rows = [(_("Id"), _("Title"), _("Status"), _("Owner"), _("Depends on"))]
    for entry in (one for whole in entries for one in whole.with_items):
        proposal = entry.proposal
        word = _("{status} (applied)", status=proposal.status) if proposal.id in book.applied else proposal.status
        rows.append((proposal.id, proposal.title, word, entry.owner or "–", obstacles_in_words(entry)))
    header, *lines = aligned(rows)
    amount, tally = counts.proposals(len(entries)), _tally(entries)
    if items := _tally([item for entry in entries for item in entry.items]):
        summary = _("{amount}: {tally}; their items: {items}.", amount=amount, tally=tally, items=items)
    else:
        summary = _("{amount}: {tally}.", amount=amount, tally=tally)
    advice = _("`regelwerk check` shows what is wrong.") if any(entry.faults for entry in entries) else ""
    return [click.style(header, bold=True), *lines, "", sentences(summary, advice)]


def _tally(entries: Sequence[Entry]) -> str:
    numbers = Counter(entry.proposal.status for entry in entries)
    return ", ".join(f"{numbers[one]} {one}" for one in Status if numbers[one])


def _agenda(agenda: Agenda) -> Iterator[str]:
    def row(entry: Entry, remark: str) -> tuple[str, str, str, str]:
        return entry.proposal.id, entry.proposal.title, entry.owner and f"({entry.owner})", remark

    together = [
        line
        for group in agenda.together
        for line in (
            "  " + _why_together(group),
            *aligned([row(one, "") for one in group.entries], indent=4),
        )
    ]
    parts = {
        _("Ready to decide"): aligned(
            [
                row(one, _("opens the way for {ids}", ids=all_of(one.needed_by)) if one.needed_by else "")
                for one in agenda.ready
            ],
            2,
        ),
        _("To decide together"): together,
        _("Then, in this order"): aligned([row(one, obstacles_in_words(one)) for one in agenda.waiting], 2),
        _("Blocked"): aligned([row(one, _why_blocked(one)) for one in agenda.blocked], 2),
        _("Open questions"): [line for question in agenda.questions for line in _question(question)],
    }
    for title, lines in parts.items():
        yield from ("", heading(title), *lines) if lines else ()
    if not any(parts.values()):
        yield _("Nothing is left to decide.")


def _why_together(group: Group) -> str:
    ids = all_of(one.proposal.id for one in group.entries)
    if clash := group.clash:
        place = clash.location.file_and_line
        if clash.same_text:
            return _("{ids} clash: they edit the same text ({place})", ids=ids, place=place)
        return _("{ids} clash: something fails only with both ({place})", ids=ids, place=place)
    if group.waits_for:
        return _("{ids} require each other, and need {others} first", ids=ids, others=all_of(group.waits_for))
    return _("{ids} require each other", ids=ids)


def _why_blocked(entry: Entry) -> str:
    if not entry.faults:
        return obstacles_in_words(entry)
    fault = entry.faults[0]
    headline = fault.message.partition("\n")[0]
    return obstacles_in_words(entry) + f": {headline} ({fault.location})"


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
