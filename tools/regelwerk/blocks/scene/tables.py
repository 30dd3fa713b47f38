"""A played scene or a sweep as a table."""

from __future__ import annotations

from regelwerk.document import nodes, tree
from regelwerk.expression.spelling.notation import format_value
from regelwerk.messages import _, translated
from regelwerk.play.record import Play
from regelwerk.play.sweep import Sweep


def play_table(play: Play, language: str) -> tree.Table:
    """One row a step, after the header."""
    headings = _merged_headings([list(step.turn.cells) for step in play.steps if step.turn])
    rows = [nodes.row([translated(_("No."), language), *headings], headers=len(headings) + 1)]
    for number, step in enumerate(play.steps, 1):
        if step.turn:
            rows.append(nodes.row([str(number), *(step.turn.cells.get(heading, "") for heading in headings)]))
        else:
            words = (
                nodes.strong(translated(_("Not allowed:"), language)),
                tree.Text(f" {step.refusal}"),
            )
            rows.append(
                tree.Row((tree.Cell(nodes.inlines(str(number))), tree.Cell(words, colspan=max(1, len(headings)))))
            )
    return tree.Table(tuple(rows))


def sweep_table(sweep: Sweep, language: str, abbreviations: frozenset[str]) -> tree.Table:
    """The first parameter runs down, the second across."""
    (first, down), *second = sweep.labels.items()
    if second:
        across = [f"{_label(second[0][0], abbreviations)} {format_value(value, language)}" for value in second[0][1]]
    else:
        across = [translated(_("Result"), language)]
    refused = translated(_("not allowed"), language)
    cells = [refused if result is None else format_value(result, language) for result in sweep.results]
    body = (
        [format_value(value, language), *cells[at * len(across) : (at + 1) * len(across)]]
        for at, value in enumerate(down)
    )
    return nodes.table([_label(first, abbreviations), *across], body, row_headers=True)


def _label(name: str, abbreviations: frozenset[str]) -> str:
    label = " ".join(word.upper() if word.upper() in abbreviations else word for word in name.split("_"))
    return label[:1].upper() + label[1:]


def _merged_headings(rows: list[list[str]]) -> list[str]:
    """All headings; one that only a later step has goes after its left neighbour."""
    merged: list[str] = []
    for headings in rows:
        for index, heading in enumerate(headings):
            if heading not in merged:
                merged.insert(merged.index(headings[index - 1]) + 1 if index else 0, heading)
    return merged
