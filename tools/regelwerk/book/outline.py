"""What the rest of the book needs to know about a page. It is small, so it is what gets cached."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from regelwerk.document import tree
from regelwerk.document.diagnostics import Diagnostic
from regelwerk.document.dialect import BY_NAME, WIKILINK
from regelwerk.document.ids import Naming, unique_anchors
from regelwerk.document.source import Source, Span
from regelwerk.document.walk import plain_text, walk


class Section(NamedTuple):
    level: int
    title: str
    anchor: str
    own_id: str
    start: int


class Reference(NamedTuple):
    """A link or image, with the span of its target."""

    target: str
    is_image: bool
    start: int
    end: int

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


@dataclass(frozen=True, slots=True)
class Outline:
    sections: tuple[Section, ...] = ()
    anchors: tuple[tuple[str, str], ...] = ()
    """Each link target that is no heading, with the anchor of the section that holds it."""
    references: tuple[Reference, ...] = ()
    executable: bool = False
    """Whether the page has an executable block or a claim. Checking parses no other page twice."""
    problems: tuple[Diagnostic, ...] = ()


def outline_of(
    document: tree.Document, source: Source, naming: Naming, problems: tuple[Diagnostic, ...] = ()
) -> Outline:
    headings: list[tree.Heading] = []
    anchors: list[tuple[str, int]] = []
    references = [*_in_front_matter(document, source)]
    executable = False
    for node in nodes_of(document, source):
        if type(node) is tree.Text or type(node) is tree.Cell:
            continue
        match node:
            case tree.Heading():
                headings.append(node)
            case tree.Link(addressing="url") | tree.Image(addressing="url"):
                references.append(Reference(node.target, isinstance(node, tree.Image), *node.target_span))
            case tree.Anchor(name):
                anchors.append((name, len(headings)))
            case tree.Executable() | tree.Claim():
                executable = True
    titles = [plain_text(heading.children) for heading in headings]
    names = unique_anchors(titles, naming)
    sections = tuple(
        Section(heading.level, title, anchor, heading.id, heading.span.start)
        for heading, title, anchor in zip(headings, titles, names, strict=True)
    )
    placed = tuple((name, names[count - 1] if count else "") for name, count in anchors)
    return Outline(sections, placed, tuple(references), executable, problems)


def _in_front_matter(document: tree.Document, source: Source) -> Iterator[Reference]:
    """Obsidian's properties may be links."""
    if document.front_matter and source.dialect.wikilinks:
        for found in re.compile(WIKILINK).finditer(source.text, *document.front_matter):
            typed = found["name"] + (found["part"] or "")
            yield Reference(BY_NAME + typed, False, found.start("name"), found.start("name") + len(typed))


def joined_outline(outlines: Sequence[Outline], shifts: Iterable[int], naming: Naming) -> Outline:
    """That of a page whose consecutive pieces have these outlines and no problems, and whose offsets are so shifted."""
    names = unique_anchors([one.title for outline in outlines for one in outline.sections], naming)
    sections: list[Section] = []
    anchors: list[tuple[str, str]] = []
    references: list[Reference] = []
    for outline, shift in zip(outlines, shifts, strict=True):
        if outline.anchors:
            above = len(sections)
            renamed = {one.anchor: names[index] for index, one in enumerate(outline.sections, above)}
            anchors += [(name, renamed.get(at, names[above - 1] if above else "")) for name, at in outline.anchors]
        for one in outline.sections:
            name = names[len(sections)]
            is_same = not shift and name == one.anchor
            sections.append(one if is_same else Section(one.level, one.title, name, one.own_id, one.start + shift))
        for link in outline.references:
            references.append(link._replace(start=link.start + shift, end=link.end + shift) if shift else link)
    return Outline(tuple(sections), tuple(anchors), tuple(references), any(one.executable for one in outlines))


def nodes_of(document: tree.Document, source: Source) -> Iterator[tree.Node]:
    """All nodes, and the links, images and anchors inside HTML that stayed raw."""
    left_out = Span(0, 0)
    for node in walk(document):
        if source.without:  # a rule table in a hidden box has cells, and nothing may follow their links
            left_out = node.span if type(node) is tree.Admonition and node.hidden else left_out
            if type(node) is not tree.Executable and getattr(node, "span", left_out).start in range(*left_out):
                continue
        yield node
        if type(node) is tree.Raw or type(node) is tree.RawBlock:
            from regelwerk.markdown.html import references_in

            yield from references_in(node, source)
