"""The tree to Markdown as a person would type it. Links and images must have their targets as URLs or paths."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from regelwerk.document import tree
from regelwerk.markdown.front_matter import find_front_matter
from regelwerk.markdown.inline_writer import write_inlines
from regelwerk.markdown.table_writer import write_table


def write_markdown(document: tree.Document) -> str:
    """A whole page, without front matter."""
    text = write_blocks(document.children)
    text += "\n" * bool(text)
    if find_front_matter(text)[0] is None:
        return text
    return "***" + text[3:] if text.startswith("---") else text.replace(":", "\\:", 1)


def write_blocks(blocks: Iterable[tree.Block]) -> str:
    """Without a final line end."""
    return "\n\n".join(text for _, text in _each(blocks))


def write_block(block: tree.Block) -> str:
    match block:
        case tree.Paragraph(children):
            return write_inlines(children)
        case tree.Heading(level, children, own_id):
            title = re.sub(r"(?<![^ ])#(?=#*\Z)", r"\\#", write_inlines(children, one_line=True))
            return " ".join(filter(None, ("#" * level, title, own_id and f"{{#{own_id}}}")))
        case tree.List():
            return _list(block, other_marks=False)
        case tree.Quote(children):
            return "\n".join(f"> {line}" if line else ">" for line in write_blocks(children).split("\n"))
        case tree.Admonition(kind, title_nodes, children, marker):
            title = "" if title_nodes is None else f'"{write_inlines(title_nodes, one_line=True)}"'
            head = " ".join(filter(None, (marker, "" if marker.startswith("=") else kind, title)))
            return _hanging(head + "\n" * 2 * bool(children), write_blocks(children), 4, indent_first=True)
        case tree.Table():
            return write_table(block)
        case tree.CodeBlock(text, language, options):
            return _fence(f"{language or ('code' if options else '')} {options}".strip(), text)
        case tree.Executable(kind, text):
            return _fence(kind + " hidden" * block.hidden, text)
        case tree.FootnoteDefinition(label, children):
            if children and not isinstance(children[0], tree.Paragraph):
                return _hanging(f"[^{label}]:\n", write_blocks(children), 4, indent_first=True)
            return _hanging(f"[^{label}]: ", write_blocks(children), 4)
        case tree.HorizontalRule():
            return "---"
        case tree.RawBlock(format, text):
            return text if format == "html" and "\n\n" not in text else _fence(f"{{={format}}}", text)


def _each(blocks: Iterable[tree.Block]) -> list[tuple[tree.Block, str]]:
    """Two lists in a row get different marks, or they would read as one."""
    written: list[tuple[tree.Block, str]] = []
    other_marks = False
    for block in blocks:
        if isinstance(block, tree.List):
            before = written[-1][0] if written else None
            other_marks = isinstance(before, tree.List) and before.ordered == block.ordered and not other_marks
            written.append((block, _list(block, other_marks)))
        elif text := write_block(block):
            written.append((block, text))
    return written


def _list(items: tree.List, other_marks: bool) -> str:
    lines = []
    for number, item in enumerate(items.children, items.start):
        mark = f"{number}{')' if other_marks else '.'} " if items.ordered else "* " if other_marks else "- "
        blocks = _each(item.children)
        if number == items.start and items.level:
            first = blocks.pop(0)[1] + " " if blocks and isinstance(blocks[0][0], tree.Paragraph) else ""
            blocks.insert(0, (tree.Paragraph(()), f"{first}{{level={items.level}}}"))
        if blocks and isinstance(blocks[0][0], tree.List | tree.HorizontalRule):
            lines.append(_hanging(mark.rstrip() + "\n", _item(blocks, items.tight), len(mark), indent_first=True))
        else:
            lines.append(_hanging(mark, _item(blocks, items.tight), len(mark)))
    return ("\n" if items.tight else "\n\n").join(lines)


def _item(blocks: Sequence[tuple[tree.Block, str]], tight: bool) -> str:
    parts = []
    for index, (block, text) in enumerate(blocks):
        interrupts = isinstance(block, tree.List) and re.match(r"(?:[-*]|1[.)]) ", text)
        parts += ["" if index == 0 else "\n" if tight and interrupts else "\n\n", text]
    return "".join(parts)


def _hanging(head: str, body: str, indent: int, indent_first: bool = False) -> str:
    if not body:
        return head.rstrip()
    lines = body.split("\n")
    indented = [" " * indent + line if line else "" for line in lines]
    return head + "\n".join(indented if indent_first else lines[:1] + indented[1:])


def _fence(label: str, text: str) -> str:
    mark = "~" if "`" in label else "`"
    fence = mark * max([3, *(len(run) + 1 for run in re.findall(rf"^[ \t]*({mark}+)", text, re.MULTILINE))])
    return f"{fence}{label}\n{text}\n{fence}" if text else f"{fence}{label}\n{fence}"
