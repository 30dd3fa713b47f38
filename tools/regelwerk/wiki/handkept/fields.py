"""Labelled lines such as „**Wo.** …“, however they are typed: as lines, list items, table rows or headings."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from regelwerk.document import tree
from regelwerk.document.walk import find, plain_text
from regelwerk.wiki.handkept.labels import role_of

Inlines = tuple[tree.Inline, ...]

_BREAKS = (tree.SoftBreak, tree.LineBreak)
_NOT_IN_LINES = ("number", "title")


class Field(NamedTuple):
    role: str
    """Empty for a block without a known label."""
    value: Inlines
    block: tree.Block
    """All of it, label included."""


def fields_of(blocks: Sequence[tree.Block]) -> Iterator[Field]:
    for block in blocks:
        if isinstance(block, tree.Paragraph):
            yield from _lines(block)
        elif isinstance(block, tree.Heading):
            role = role_of(plain_text(block.children))
            yield Field("" if role in _NOT_IN_LINES else role, (), block)
        elif isinstance(block, tree.List | tree.Quote) and _holds_fields(block):
            inner = (
                block.children
                if isinstance(block, tree.Quote)
                else [one for item in block.children for one in item.children]
            )
            yield from fields_of(inner)
        elif isinstance(block, tree.Table) and _is_form(block):
            for label, value in (row.children for row in block.children):
                lead = tree.Styled("strong", (tree.Text(plain_text(label.children).rstrip(":") + ":"),))
                yield from _lines(tree.Paragraph((lead, tree.Text(" "), *value.children), block.span))
        else:
            yield Field("", (), block)


def labelled(line: Inlines) -> tuple[str, Inlines]:
    """A label is styled or ends in a colon. „Wo.“ counts without either."""
    first, rest = line[0] if line else None, line[1:]
    if isinstance(first, tree.Styled):
        label = plain_text([first])
        goes_on = plain_text(rest)[:1] not in ("", ":", ".", "–", "-") and label[-1:] not in ":.?"
        if not (role := role_of(label)) and len(line) == 1:  # label and value are both bold
            return labelled(first.children)
        role = "" if goes_on and role not in ("where", "notes") else role
    elif isinstance(first, tree.Text) and (
        found := re.match(r"([^:.?]{1,30}):|(Wo|Where|Notizen|Notes)[.?]", first.text)
    ):
        role, rest = role_of(found[1] or found[2]), (tree.Text(first.text[found.end() :]), *rest)
    else:
        role = ""
    return ("", ()) if not role or role in _NOT_IN_LINES else (role, _stripped(rest))


def _lines(paragraph: tree.Paragraph) -> Iterator[Field]:
    """Each labelled line starts a field."""
    nodes = paragraph.children
    breaks = [at for at, node in enumerate(nodes) if isinstance(node, _BREAKS)]
    starts, role = [0], labelled(nodes[: breaks[0]] if breaks else nodes)[0]
    for at, end in zip(breaks, [*breaks[1:], len(nodes)], strict=False):
        found = labelled(nodes[at + 1 : end])[0]
        if found or role in ("status", "owner", "author", "date", "requires"):
            starts.append(at + 1)
            role = found
    for start, end in zip(starts, [*starts[1:], len(nodes)], strict=True):
        if line := _stripped(nodes[start:end], ""):
            yield Field(*labelled(line), replace(paragraph, children=line))


def _stripped(nodes: Inlines, signs: str = ":.–- ") -> Inlines:
    kept = list(nodes)
    while kept and isinstance(kept[-1], _BREAKS):
        kept.pop()
    while kept and (
        isinstance(kept[0], _BREAKS) or (isinstance(kept[0], tree.Text) and not kept[0].text.strip(signs + " "))
    ):
        del kept[0]
    if kept and isinstance(kept[0], tree.Text):
        kept[0] = replace(kept[0], text=kept[0].text.lstrip(signs + " "))
    return tuple(kept)


def _holds_fields(block: tree.List | tree.Quote) -> bool:
    roles = {one.role for paragraph in find(block, tree.Paragraph) for one in _lines(paragraph)}
    return bool(roles & {"where", "status", "owner"}) or any(find(block, tree.CodeBlock))


def _is_form(table: tree.Table) -> bool:
    roles = {role_of(plain_text(row.children[:1])) for row in table.children}
    return all(len(row.children) == 2 for row in table.children) and bool(roles & {"where", "status", "owner"})
