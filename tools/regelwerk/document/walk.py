"""Reading and rebuilding trees."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any, TypeGuard, TypeVar, cast

from regelwerk.document import tree

N = TypeVar("N", bound=tree.Node)


def children_of(node: tree.Node) -> tuple[tree.Node, ...]:
    if type(node) is tree.Admonition and node.title:
        return node.title + node.children
    return getattr(node, "children", ())


def walk(node: tree.Node) -> Iterator[tree.Node]:
    """The node and all below it, in reading order."""
    pending = [node]
    while pending:
        current = pending.pop()
        yield current
        if type(current) is not tree.Text:
            pending.extend(reversed(children_of(current)))


def find(node: tree.Node, kind: type[N]) -> Iterator[N]:
    return (found for found in walk(node) if isinstance(found, kind))


def plain_text(nodes: Iterable[tree.Node]) -> str:
    """What a reader sees, without markup. Blocks and cells are set apart by a space."""
    return "".join(map(_text_of, nodes)).strip()


def _text_of(node: tree.Node) -> str:
    match node:
        case tree.Text(text) | tree.Code(text):
            return text
        case tree.SoftBreak() | tree.LineBreak():
            return " "
        case tree.Image():
            return node.alt
        case tree.CodeBlock(text):
            return text + " "
        case tree.Styled() | tree.Link() | tree.Claim():
            return "".join(map(_text_of, node.children))
        case tree.Admonition():
            return f"{plain_text(node.title or ())} {plain_text(node.children)} "
    below = children_of(node)
    return plain_text(below) + " " if below else ""


def rewrite(node: N, change: Callable[[tree.Node], Iterable[tree.Node] | None]) -> N:
    """Rebuild the tree from the leaves up. `change` returns what takes a node's place, or None to keep it."""
    changes: dict[str, Any] = {}
    for name in ("title", "children") if type(node) is tree.Admonition else ("children",):
        old = getattr(node, name, None) or ()
        new: list[tree.Node] = []
        for child in old:
            child = rewrite(child, change)
            replacement = change(child)
            new.extend((child,) if replacement is None else replacement)
        if len(new) != len(old) or any(a is not b for a, b in zip(new, old, strict=True)):
            changes[name] = tuple(new)
    return replace(node, **changes) if changes else node


def joined(nodes: Iterable[tree.Inline]) -> tuple[tree.Inline, ...]:
    """The nodes with neighbouring texts as one."""
    result: list[tree.Inline] = []
    for is_text, run in groupby(nodes, is_ordinary_text):
        if not is_text:
            result.extend(run)
        elif text := "".join(cast(tree.Text, node).text for node in run):
            result.append(tree.Text(text))
    return tuple(result)


def is_ordinary_text(node: tree.Inline) -> TypeGuard[tree.Text]:
    return isinstance(node, tree.Text) and not node.literal
