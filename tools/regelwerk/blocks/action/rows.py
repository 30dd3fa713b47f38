"""A card's rows, from its YAML or from the table below it: the usual ones, and those of its own."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from regelwerk.book.actions import LABELS, ActionRow, Worth
from regelwerk.book.tables.columns import read_column
from regelwerk.book.tables.grid import Written
from regelwerk.book.tables.model import Plain
from regelwerk.document import tree
from regelwerk.document.data import Data
from regelwerk.document.diagnostics import BookError, Diagnostic, collecting, error, nearest, warning
from regelwerk.document.grid import grid_of
from regelwerk.document.ids import clean_id
from regelwerk.document.rule_tables import check_size
from regelwerk.document.source import Source
from regelwerk.document.walk import find, plain_text
from regelwerk.expression.values import name_key
from regelwerk.markdown.reader import read_inline_markdown
from regelwerk.messages import _

HEAD = ("name", "title")
Entry = tuple[Data, Data]
"""A label, and its cell or list of cells."""

_IN_TABLE = "table"
"""The `style` of what was read from a table."""
_USUAL = {clean_id(label): german for german, english in LABELS.items() for label in (german, english)}


def read_rows(
    typed: Sequence[Entry], below: Sequence[Entry], head: Collection[str], language: str
) -> dict[str, ActionRow]:
    """The usual rows come in their own order, each followed by the card's own rows that were typed after it."""
    given = {*head, *(_key(label.text()) for label, _value in typed)}
    problems = [
        error("yaml-unknown-key", label.location, _("Unknown key `{key}`.", key=label.value), _hint_for_key(meant))
        for label, _value in typed
        if not label.style and (meant := _meant(label.text(), given))
    ]
    rows: dict[str, tuple[int, ActionRow]] = {}
    place = -1
    for label, value in (*typed, *below):
        with collecting(problems):
            row = _row(label, value, language)
            if first := rows.get(name_key(row.key)):
                message = _("The card has a row `{label}` already.", label=first[1].label)
                raise label.refusal("yaml-duplicate-key", message, _("Keep one of them."))
            place = list(LABELS).index(row.key) if row.key in LABELS else place
            rows[name_key(row.key)] = place, row
    if problems:
        raise BookError(*problems)
    return {row.key: row for _place, row in sorted(rows.values(), key=lambda one: one[0])}


def doubtful_labels(below: Sequence[Entry]) -> Iterator[Diagnostic]:
    given = {*HEAD, *(_key(label.text()) for label, _value in below)}
    for label, _value in below:
        if meant := _meant(label.text(), given):
            message = _("`{label}` counts as a row of this card's own.", label=label.value)
            yield warning("action-doubtful-label", label.location, message, _("Did you mean `{name}`?", name=meant))


def is_new_label(label: str, others: Collection[str]) -> bool:
    """Whether a card with these rows would take one more of that name."""
    given = set(map(_key, others))
    is_taken = name_key(_key(label)) in (*HEAD, *map(name_key, given))
    return bool(clean_id(label)) and not is_taken and not _meant(label, given)


def _key(label: str) -> str:
    return _USUAL.get(clean_id(label), label)


def _meant(label: str, given: Collection[str]) -> str | None:
    """The key that the card lacks, and of which this label looks like a slip."""
    if clean_id(label) in (*_USUAL, *HEAD):
        return None
    lacking = [one for one in (*HEAD, *LABELS, *LABELS.values()) if _key(one) not in given]
    shuffled = (one for one in lacking if sorted(one.lower()) == sorted(label.lower()))
    return next(shuffled, None) or nearest(label, lacking, 0.8)


def _hint_for_key(meant: str) -> str:
    return _("Did you mean `{name}`? For a row of your own, put the key in double quotes.", name=meant)


def _row(label: Data, value: Data, language: str) -> ActionRow:
    if (key := _key(label.text())) in LABELS:
        cells = _cells(value, key == "Möglichkeiten" or value.style == _IN_TABLE)
        return ActionRow(key, LABELS[key] if language == "en" else key, label, cells)
    cells = _cells(value, may_be_several=True)
    return ActionRow(key, key, label, cells, tuple(_worth(cell, language, len(cells) == 1) for cell in cells))


def _cells(entry: Data, may_be_several: bool) -> tuple[Data, ...]:
    if entry.value == ():
        return (replace(entry, value="" if may_be_several else "[]"),)
    if isinstance(entry.value, tuple) and entry.style == "flow" and not may_be_several:  # Probe: [Stärke + Kraftakt]
        return (replace(entry, value=entry.source.text[entry.span.start : entry.span.end]),)
    cells = entry.items(decimals=False) if may_be_several and isinstance(entry.value, tuple) else (entry,)
    for cell in cells:
        if not isinstance(cell.value, str):
            hint = _("Put it in double quotes: YAML reads `[`, `{{` and `: ` as structure.")
            raise cell.refusal("yaml-wrong-value", _("Expected the text of one cell here."), hint)
    return cells


def _worth(cell: Data, language: str, is_alone: bool) -> Worth:
    source = cell.excerpt()
    paragraph = read_inline_markdown(source).document.children[0]
    claim = next(find(paragraph, tree.Claim), None)
    [value] = read_column([Written(plain_text((paragraph,)).strip(), source, paragraph.span, claim)], language)
    if isinstance(value.value, Plain):
        return value.value
    return value.formula if is_alone else value.text


def table_entries(table: tree.Table, source: Source) -> list[Entry]:
    """A row without a label goes on with the one above it. One that is only a title holds nothing."""
    from regelwerk.markdown.inline_writer import write_inlines

    def typed(text: str, cell: tree.Cell, row: tree.Row) -> Data:
        return Data(text, source, cell.span if cell.span.end else row.span, _IN_TABLE)

    check_size(
        sum(one.colspan * one.rowspan for row in table.children for one in row.children), source.locate(table.span)
    )
    found: list[tuple[Data, list[Data]]] = []
    for row, line in zip(table.children, grid_of(table), strict=True):
        if not (cells := [one for one in line[1:] if isinstance(one, tree.Cell)]):
            continue
        if isinstance(line[0], tree.Cell) and (label := plain_text(line[0].children).strip().removesuffix(":")):
            found.append((typed(label, line[0], row), []))
        for cell in (one for one in cells if one.children and found):
            found[-1][1].append(typed(write_inlines(cell.children, one_line=True), cell, row))
    return [(label, replace(label, value=tuple(cells))) for label, cells in found]
