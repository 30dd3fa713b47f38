"""A scene's table. Each cell carries its heading, so that figures.css can set a row as lines on a phone."""

from __future__ import annotations

from regelwerk.document import tree
from regelwerk.document.walk import plain_text
from regelwerk.figures.narration import lead_headings
from regelwerk.site.html.inlines import InlineWriter
from regelwerk.site.html.tags import tag


def step_table(writer: InlineWriter, table: tree.Table) -> str:
    head, *steps = table.children
    headings, leads = [plain_text(cell.children) for cell in head.children], lead_headings(writer.stage.language)

    def cell(node: tree.Cell, heading: str) -> str:
        content = writer.inlines(node.children)
        if node.colspan > 1 or any(isinstance(one, tree.Styled) for one in node.children):  # a refusal
            return tag("td", content, "rw-lead", colspan=node.colspan if node.colspan > 1 else None)
        return tag("td", content, "rw-lead") if heading in leads else tag("td", content, data_label=heading)

    top = tag("tr", [tag("th", writer.inlines(one.children)) for one in head.children])
    rows = [tag("tr", map(cell, row.children, [*headings, ""])) for row in steps]
    return tag("div", tag("table", [tag("thead", top), tag("tbody", rows)], "rw-cells"), "rw-table rw-step-table")
