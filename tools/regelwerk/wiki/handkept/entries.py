"""The proposals on a page: its sections, each with its row of the overview."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from regelwerk.document import nodes, tree
from regelwerk.document.grid import EMPTY_CELL, grid_of
from regelwerk.document.ids import anchor_of
from regelwerk.document.walk import find, plain_text
from regelwerk.proposals.patch_writer import section_end
from regelwerk.wiki.handkept.fields import Field, fields_of
from regelwerk.wiki.handkept.labels import exported_number, numbered, role_of, status_of
from regelwerk.workflow.directions.tokens import key_of


@dataclass(eq=False)
class Entry:
    number: str
    """Empty until it gets one. An item's is like `12.3`."""
    title: str
    start: int
    """In the wiki's text."""
    anchor: str = ""
    cells: list[Field] = field(default_factory=list)
    """Of its row."""
    links: list[str] = field(default_factory=list)
    """Where its number and title lead from that row."""
    blocks: Sequence[tree.Block] = ()
    group: str = ""
    """The heading above it, where that is a status, as in „Abgelehnt“."""
    is_exported: bool = False
    """Whether our own export wrote it, so that its directions say no more than their patches will."""


def entries_of(blocks: Sequence[tree.Block]) -> tuple[list[Entry], list[tree.Block]]:
    """And the blocks that belong to none of them."""
    tables = {at: rows for at in range(len(blocks)) if (rows := [*_rows(blocks[at])])}
    headings = [at for at, block in enumerate(blocks) if isinstance(block, tree.Heading)]
    rows = [row for found in tables.values() for row in found]
    listed = _with_rows(blocks, headings, rows)
    starts = _proposal_headings(blocks, headings, listed, tables)
    entries, used = [], set[int]()
    for at, following in zip(starts, [*starts[1:], len(blocks)], strict=False):
        number, title = numbered(text := _title(blocks[at]))
        entry = listed.get(at) or Entry(number, title, 0)
        if key_of(entry.title) != key_of(text) and (title != text or not number):
            if entry.title and key_of(entry.title) not in key_of(text):
                entry.cells.append(Field("", (), tree.Paragraph(nodes.inlines(entry.title))))
            entry.number, entry.title = entry.number or number, title
        span = range(at, min(section_end(blocks, at), following))
        entry.start, entry.anchor, entry.blocks = blocks[at].span.start, anchor_of(text), blocks[at + 1 : span.stop]
        above = (_title(blocks[one]) for one in reversed(headings) if one < at < section_end(blocks, one))
        entry.group = next((one for one in above if status_of(one)[0]), "")
        entry.is_exported = bool(exported_number(text) and entry.links)
        entries.append(entry)
        used.update(span)
    own_tables = {id(row) for at in used & tables.keys() for row in tables[at]}
    entries += [row for row in rows if row not in entries and id(row) not in own_tables]
    return entries, [block for at, block in enumerate(blocks) if at not in used and at not in tables]


def _title(block: tree.Block) -> str:
    return plain_text([block])


def _rows(table: tree.Block) -> Iterator[Entry]:
    """Of an overview, which has a column for the proposals, and one for their status or owner."""
    if not isinstance(table, tree.Table) or not table.children:
        return
    if len({cell.header for cell in table.children[0].children}) > 1:  # one proposal's own facts
        return
    labels = [plain_text([cell]) for cell in table.children[0].children]
    roles = [*map(role_of, labels)]
    if "name" in map(key_of, labels) and roles.count("title") > 1:
        roles[[*map(key_of, labels)].index("name")] = "owner"
    if "status" not in roles and not ({"owner", "author"} & {*roles} and "title" in roles):
        return
    if "title" not in roles and "" in roles:
        roles[roles.index("")] = "title"
    if not {"title", "number"} & {*roles}:
        return
    for row, places in zip(table.children[1:], grid_of(table)[1:], strict=True):
        entry = Entry("", "", row.span.start)
        cells = [
            one if isinstance(one, tree.Cell) else one.cell if one.side == "above" else EMPTY_CELL for one in places
        ]
        for at, cell in enumerate(cells):
            role, label, text = *((roles[at], labels[at]) if at < len(roles) else ("", "")), plain_text([cell])
            if role == "number" and (number := numbered(text + " ")[0]) and not entry.number:
                entry.number = number
            elif role == "title" and not entry.title:
                entry.title = text
            elif cell.children:
                lead = (nodes.strong(f"{label}:"), tree.Text(" ")) if label else ()
                role = "" if role in ("number", "title", "old", "text") else role
                entry.cells.append(Field(role, cell.children, tree.Paragraph((*lead, *cell.children), row.span)))
                continue
            entry.links += (link.target for link in find(cell, tree.Link))
        if not entry.number:
            entry.number, entry.title = numbered(entry.title)
        if entry.title or entry.cells:
            yield entry


def _with_rows(blocks: Sequence[tree.Block], headings: Sequence[int], rows: Sequence[Entry]) -> dict[int, Entry]:
    """Each row's heading: by its link, or else its title, or else its number."""
    texts = {at: _title(blocks[at]) for at in headings}
    anchors, titles, numbers = (dict[str, list[int]]() for _ in range(3))
    for at, text in texts.items():
        anchors.setdefault("#" + anchor_of(text), []).append(at)
        titles.setdefault(key_of(numbered(text)[1]), []).append(at)
        numbers.setdefault(numbered(text)[0] or "-", []).append(at)
    found: dict[int, Entry] = {}
    for way in range(3):
        for row in (row for row in rows if row not in found.values()):
            linked = [at for link in row.links for at in anchors.get("#" + link.partition("#")[2], ())]
            fitting = (linked, titles.get(key_of(row.title), []), numbers.get(row.number, []))[way]
            if free := [at for at in fitting if at not in found]:
                found[free[0]] = row
    return found


def _proposal_headings(
    blocks: Sequence[tree.Block], headings: Sequence[int], listed: dict[int, Entry], tables: dict[int, list[Entry]]
) -> list[int]:
    """Those of the overview, and all beside them that look like a proposal."""

    def level(at: int) -> int:
        return getattr(blocks[at], "level", 0)

    def signs(at: int, end: int) -> set[str]:
        found = fields_of(blocks[at + 1 : end])
        return {"code" if isinstance(one.block, tree.CodeBlock) else one.role for one in found} & {
            "code",
            "where",
            "status",
            "notes",
        }

    def is_part(at: int) -> bool:
        return role_of(_title(blocks[at])) not in ("", "title") or key_of(_title(blocks[at])).startswith(
            ("teil_", "part_")
        )

    named = [at for at in headings if not is_part(at)]
    own = {at: signs(at, end) for at, end in zip(named, [*named[1:], len(blocks)], strict=False)}
    likely = (
        [*listed] or [at for at in named if own[at] - {"code", "notes"}] or [at for at in named if "code" in own[at]]
    )
    if not likely:
        return []
    usual = Counter(map(level, likely)).most_common(1)[0][0]
    starts: list[int] = []
    for at in headings:
        number, end = numbered(_title(blocks[at]))[0], section_end(blocks, at)
        is_inside = bool(starts) and at < section_end(blocks, starts[-1])
        holds_others = any(at < one < end for one in (*likely, *tables))
        looks_so = at in own and (at in likely or (level(at) == usual and (number or signs(at, end))))
        if at in listed or (
            looks_so
            and not is_inside
            and (not holds_others or level(at) >= usual)
            and not any(at < one < end for one in tables)
        ):
            starts.append(at)
    return starts
