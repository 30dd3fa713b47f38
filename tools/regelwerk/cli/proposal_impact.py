"""A proposal's impact as text, as Markdown for a pull request, and as JSON."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from itertools import groupby
from typing import Any

from regelwerk.checks.proposals.impact import Impact
from regelwerk.checks.proposals.impact_text import RuleChange
from regelwerk.cli import terminal
from regelwerk.cli.columns import aligned, heading, one_line, wrapped
from regelwerk.cli.proposal_words import ids_as_json
from regelwerk.cli.terminal import counted, listed
from regelwerk.document import tree
from regelwerk.document.diagnostics import Diagnostic, errors_in
from regelwerk.document.source import Location
from regelwerk.markdown.writer import write_blocks
from regelwerk.proposals.model import Proposal
from regelwerk.workflow.deciding import label


@dataclass(frozen=True, slots=True)
class _Part:
    title: str
    header: tuple[str, ...]
    rows: list[tuple[str, ...]]
    """The first cell names the file, and is printed once for all its rows."""


def as_text(impact: Impact, asked: Sequence[Proposal]) -> str:
    lines = [heading(_title(asked)), *(line for sentence in _summary(impact, asked) for line in wrapped(sentence, 0))]
    for part in _parts(impact):
        lines += ["", heading(part.title)]
        for file, rows in groupby(part.rows, key=lambda row: row[0]):
            lines += [f"  {one_line(file)}", *aligned([row[1:] for row in rows], indent=4, wrap=True)]
    return "\n".join(lines)


def as_markdown(impact: Impact, asked: Sequence[Proposal]) -> str:
    def words(text: str) -> tuple[tree.Inline, ...]:
        return (tree.Text(one_line(text)),) if text.strip() else ()

    blocks: list[tree.Block] = [tree.Heading(2, words(_title(asked)))]
    blocks.append(tree.List(tuple(tree.Item((tree.Paragraph(words(one)),)) for one in _summary(impact, asked))))
    for part in _parts(impact):
        used = [at for at in range(len(part.header)) if any(row[at] for row in part.rows)]
        rows = (
            tree.Row(tuple(tree.Cell(words(row[at]), header=row is part.header) for at in used))
            for row in (part.header, *part.rows)
        )
        blocks += [tree.Heading(3, words(part.title)), tree.Table(tuple(rows))]
    return terminal.printable(write_blocks(blocks)).rstrip("\n")


def as_json(impact: Impact) -> dict[str, object]:
    changes = ("sections", "rules", "cells", "values", "odds")
    return {
        "proposals": ids_as_json(impact.proposals),
        **{key: [*map(_flat, getattr(impact, key))] for key in changes},
        "new_examples": impact.examples,
        "links": [one.as_json() for one in impact.links],
        "problems": [one.as_json() for one in impact.problems],
        **{key: ids_as_json(getattr(impact, key)) for key in ("needs", "needed_by", "blocked_by")},
        "clashes": [
            {
                "proposals": ids_as_json(one.proposals),
                "same_text": one.same_text,
                **one.diagnostic.as_warning().as_json(),
            }
            for one in impact.clashes
        ],
    }


def _flat(change: Any) -> dict[str, object]:
    values = {field.name: getattr(change, field.name) for field in fields(change)}
    place = values.pop("location", None)
    return values | ({"path": place.path, "line": place.line, "column": place.column} if place else {})


def _title(asked: Sequence[Proposal]) -> str:
    return label(asked[0]) if len(asked) == 1 else f"Proposals {listed([one.id for one in asked])}"


def _summary(impact: Impact, asked: Sequence[Proposal]) -> Iterator[str]:
    if not impact.proposals:
        yield "It is adopted already, so it changes nothing more."
        return
    numbers = {one.number for one in asked}
    if partners := [one for one in impact.proposals if one.partition(".")[0] not in numbers]:
        yield f"Shown together with {listed(partners)}, since they require each other."
    if impact.needs:
        yield f"Needs {listed(impact.needs)} first. What is shown here comes on top of that."
    if impact.needed_by:
        yield f"Rejecting it would block {listed(impact.needed_by)}."
    if impact.is_complete:
        moved = counted(len(impact.values), "value changes", "values change") if impact.values else "No value changes"
        odds = f", and {counted(len(impact.odds), 'figure')} in the odds" if impact.odds else ""
        yield f"{moved} in today's examples{odds}." + (
            f" It brings {counted(impact.examples, 'new example')}." if impact.examples else ""
        )
    yield _verdict(impact)


def _verdict(impact: Impact) -> str:
    if impact.blocked_by:
        return f"It cannot be accepted: it requires {listed(impact.blocked_by)}, which the group has rejected."
    if not impact.is_complete:
        return "It cannot be applied as it stands, so what is shown here is not all."
    errors = sum(one.fails for one in impact.values) + len(errors_in(impact.links + impact.problems))
    if errors:
        mend = f"Mend {'that' if errors == 1 else 'them'} in the proposal."
        return f"It cannot be accepted yet: {counted(errors, 'place')} below would be wrong. {mend}"
    rivals = [*dict.fromkeys(one for clash in impact.clashes for one in clash.proposals if one not in impact.proposals)]
    return "It breaks nothing" + (f", but clashes with {listed(rivals)}." if rivals else ".")


def _parts(impact: Impact) -> list[_Part]:
    def path(page: str) -> str:
        return f"{impact.after.settings.rules}/{page}"

    parts = [
        _Part(
            "Sections",
            ("Page", "Change", "Section"),
            [(path(one.page), one.change, one.title or "(top of the page)") for one in impact.sections],
        ),
        _Part(
            "Rules", ("Page", "Change", "Rule"), [(path(one.page), *row) for one in impact.rules for row in _rule(one)]
        ),
        _Part(
            "Table cells",
            ("Page", "Table", "Row", "Column", "Old → new"),
            [(path(one.page), one.table, one.row, one.column, _arrow(one.old, one.new)) for one in impact.cells],
        ),
        _Part(
            "Examples whose values change",
            ("File", "Line", "Example", "Old → new", "Text"),
            [
                (*_place(one.location), one.subject, _arrow(one.old, one.new), "the text would be wrong" * one.fails)
                for one in impact.values
            ],
        ),
        _Part(
            "Odds that shift",
            ("File", "Line", "Odds", "Case", "Old → new"),
            [
                (
                    *_place(one.location),
                    ", ".join(filter(None, (one.title, one.series))),
                    one.case,
                    _arrow(one.old, one.new),
                )
                for one in impact.odds
            ],
        ),
        _findings("Links that would break", impact.links),
        _findings("Problems", impact.problems),
        _findings("Clashes", [one.diagnostic for one in impact.clashes]),
    ]
    return [part for part in parts if part.rows]


def _rule(change: RuleChange) -> list[tuple[str, str]]:
    if change.kind == "rule" and change.old and change.new:
        (old_head, _, old), (new_head, _, new) = change.old.partition(" = "), change.new.partition(" = ")
        if old_head == new_head and len(old + new) < 60:
            return [("changed", f"{new_head} = {_arrow(old, new)}")]
        return [("was", change.old), ("becomes", change.new)]
    shown = (change.new or change.old or "") if change.kind == "rule" else f"{change.kind} {change.name}"
    return [(change.change, shown)]


def _findings(title: str, found: Sequence[Diagnostic]) -> _Part:
    rows: list[tuple[str, ...]] = [(*_place(one.location), one.message.partition("\nrules used:")[0]) for one in found]
    return _Part(title, ("File", "Line", "What"), rows)


def _place(location: Location) -> tuple[str, str]:
    return location.path, f"line {location.line}" if location.line else ""


def _arrow(old: str | None, new: str | None) -> str:
    return f"{old or '(none)'} → {new or '(none)'}"
