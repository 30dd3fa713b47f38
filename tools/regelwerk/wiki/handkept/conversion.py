"""The blocks and rule texts of a hand-kept page as a proposal's Markdown."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from regelwerk.book.book import Book
from regelwerk.book.links import External, relative_target, resolve
from regelwerk.document import tree
from regelwerk.document.diagnostics import Diagnostic
from regelwerk.document.source import Source
from regelwerk.document.walk import find, rewrite
from regelwerk.markdown.writer import write_blocks
from regelwerk.wiki.page_import import import_page

_MARKDOWN_HEADING = re.compile(r"<(code|file)\b.*?</\1>|^(#{1,6}) +([^\n]+?)[ #]*$", re.MULTILINE | re.DOTALL)


@dataclass
class WikiPage:
    book: Book
    name: str
    """What it would be called in the rules folder."""
    source: Source
    warnings: list[Diagnostic] = field(default_factory=list)

    @cached_property
    def _document(self) -> tree.Document:
        imported = import_page(self.book, self.name, self.source)
        self.warnings += imported.warnings
        return _from_root(self.book, self.name, imported.document, own_anchors=True)

    @property
    def blocks(self) -> list[tree.Block]:
        """Their links start at the rules folder."""
        return [one for one in self._document.children if not isinstance(one, tree.FootnoteDefinition)]

    def footnotes(self, blocks: Iterable[tree.Block]) -> list[tree.Block]:
        used = {one.label for one in find(tree.Document(tuple(blocks)), tree.FootnoteReference)}
        return [note for note in find(self._document, tree.FootnoteDefinition) if note.label in used]

    def rule_text(self, code: tree.CodeBlock, page: str | None, label: str = "") -> str:
        """Its links are read as on the page that it is meant for. `label` sets its footnotes apart from that page's."""
        text = _MARKDOWN_HEADING.sub(_as_wiki_heading, code.text)
        imported = import_page(self.book, page or self.name, Source(self.source.path, text + "\n"))
        self.warnings += (replace(one, location=self.source.locate(code.span)) for one in imported.warnings)

        def relabelled(node: tree.Node) -> Iterable[tree.Node] | None:
            if isinstance(node, tree.FootnoteReference | tree.FootnoteDefinition):
                return [replace(node, label=f"{label}-{node.label}")]
            return None

        document = _from_root(self.book, page or self.name, imported.document, own_anchors=False)
        return write_blocks(rewrite(document, relabelled).children)


def prose(book: Book, blocks: Sequence[tree.Block]) -> str:
    """With links that start at the proposals folder."""
    here = f"{book.settings.proposals}/x.md"

    def spelt(node: tree.Node) -> Iterable[tree.Node] | None:
        if not isinstance(node, tree.Link | tree.Image) or not re.match(r"/(?!/)", node.target):
            return None
        return [replace(node, target=relative_target(here, book.settings.rules) + node.target)]

    return write_blocks(rewrite(tree.Document(tuple(blocks)), spelt).children)


def _from_root(book: Book, name: str, document: tree.Document, own_anchors: bool) -> tree.Document:
    page = book.blank_page(name)

    def spelt(node: tree.Node) -> Iterable[tree.Node] | None:
        if not isinstance(node, tree.Link | tree.Image) or isinstance(resolve(book, page, node.target), External):
            return None
        path, mark, anchor = node.target.partition("#")
        if not path and not own_anchors:
            return None
        path = posixpath.normpath(posixpath.join("/", posixpath.dirname(name), path or posixpath.basename(name)))
        return [replace(node, target=path + mark + anchor)]

    return rewrite(document, spelt)


def _as_wiki_heading(found: re.Match[str]) -> str:
    """People who draft elsewhere leave Markdown's headings in their rule texts."""
    if not found[2]:
        return found[0]
    marks = "=" * max(2, 7 - len(found[2]))
    return f"{marks} {found[3]} {marks}"
