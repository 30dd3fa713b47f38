"""A proposal's impact as text, as Markdown for a pull request, and as JSON."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import fields
from itertools import groupby
from typing import Any

from regelwerk.checks.proposals.impact import Impact
from regelwerk.cli import terminal
from regelwerk.cli.columns import aligned, fits, heading, one_line, wrapped
from regelwerk.cli.proposal_words import ids_as_json
from regelwerk.document import nodes, tree
from regelwerk.markdown.writer import write_blocks
from regelwerk.messages import _, all_of, ngettext, pgettext
from regelwerk.presentation.impact import Group, groups, summary, verdict
from regelwerk.proposals.model import Proposal
from regelwerk.workflow.decisions import label


def as_text(impact: Impact, asked: Sequence[Proposal]) -> str:
    lines = [heading(_title(asked)), *(line for sentence in _sentences(impact, asked) for line in wrapped(sentence, 0))]
    for group in groups(impact):
        lines += ["", heading(group.title)]
        for file, rows in groupby(_rows(impact, group), key=lambda row: row[0]):
            lines += [f"  {one_line(file)}", *_laid_out([row[1:] for row in rows])]
    return "\n".join(lines)


def as_markdown(impact: Impact, asked: Sequence[Proposal]) -> str:
    blocks: list[tree.Block] = [tree.Heading(2, nodes.inlines(one_line(_title(asked))))]
    blocks.append(nodes.bullets(_sentences(impact, asked)))
    for group in groups(impact):
        file = _("File") if group.effects[0].place else _("Page")
        header = (file, _("Line"), _("Change"), *group.labels, _("Old → new"), _("Text"))
        columns = (column for column in zip(header, *_rows(impact, group), strict=True) if any(column[1:]))
        head, *body = ([*map(one_line, row)] for row in zip(*columns, strict=True))
        blocks += [tree.Heading(3, nodes.inlines(group.title)), nodes.table(head, body)]
    return terminal.printable(write_blocks(blocks)).rstrip("\n")


def as_json(impact: Impact) -> dict[str, object]:
    changes = ("sections", "rules", "cells", "values", "odds", "measures", "mentions")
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
    values = {field.name: getattr(change, field.name) for field in fields(change) if field.repr}
    place = values.pop("location", None)
    return values | ({"path": place.path, "line": place.line, "column": place.column} if place else {})


def _title(asked: Sequence[Proposal]) -> str:
    ids = all_of(one.id for one in asked)
    return label(asked[0]) if len(asked) == 1 else ngettext("Proposal {ids}", "Proposals {ids}", len(asked), ids=ids)


def _sentences(impact: Impact, asked: Sequence[Proposal]) -> list[str]:
    return [*summary(impact, asked), *([verdict(impact)] if impact.proposals else ())]


def _rows(impact: Impact, group: Group) -> Iterator[tuple[str, ...]]:
    """The file, the line, the change, the names, the values and the remark."""
    for one in group.effects:
        file = one.place.path if one.place else impact.after.settings.path_of(one.page)
        line = _("line {line}", line=one.place.line) if one.place and one.place.line else ""
        for change, *names in _formulas(one.change, *one.formulas) if one.formulas else [(one.change, *one.names)]:
            yield file, line, change, *names, _arrow(*one.values) if one.values else "", one.remark


def _laid_out(rows: Sequence[tuple[str, ...]]) -> list[str]:
    """In columns if these fit, or else with the values on a line of their own."""
    if fits(lines := aligned(rows, indent=4, wrap=True)):
        return lines
    stacked = []
    for line, change, *names, values, remark in rows:
        stacked.append((line, change, " › ".join(filter(None, names))))
        stacked += [("", "", " – ".join(filter(None, (values, remark))))] if values or remark else []
    return aligned(stacked, indent=4, wrap=True)


def _formulas(change: str, before: str, after: str) -> list[tuple[str, str]]:
    (old_head, _sign, old), (new_head, _sign, new) = before.partition(" = "), after.partition(" = ")
    if old_head == new_head and len(old + new) < 60:
        return [(change, f"{new_head} = {_arrow(old, new)}")]
    return [(pgettext("impact", "was"), before), (pgettext("impact", "becomes"), after)]


def _arrow(old: str | None, new: str | None) -> str:
    return " → ".join(side or _("(none)") for side in (old, new))
