"""The links that come from the wiki, spelt as the author's page spells them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

from regelwerk.book.anchors import as_tool_spells
from regelwerk.book.book import Book
from regelwerk.book.links import ToMedia, ToPage, resolve
from regelwerk.book.page import Page
from regelwerk.book.page_addresses import vault_of
from regelwerk.document import tree
from regelwerk.document.dialect import BY_NAME
from regelwerk.document.walk import plain_text, walk

_Goal = tuple[str, str]
"""A file's path, and the section that the wiki knows."""


@dataclass
class Spellings:
    book: Book
    page: Page

    def respelt(self, node: tree.Node) -> list[tree.Node] | None:
        if isinstance(node, tree.Paragraph) and self.book.settings.dialect.breaks:
            nodes = (tree.SoftBreak() if isinstance(one, tree.LineBreak) else one for one in node.children)
            return [replace(node, children=tuple(nodes))]
        if not isinstance(node, tree.Link | tree.Image) or not (goal := self._goal(node)):
            return None
        typed = self._typed.get((goal, plain_text([node]))) or self._typed.get((goal, None))
        target = typed.target if typed else self._fresh(node, goal)
        if target.startswith(BY_NAME) and not _fits_a_wikilink(node):
            return None
        if isinstance(node, tree.Link) and isinstance(typed, tree.Link) and typed.children == node.children:
            return [typed]
        return [replace(node, target=target)]

    @cached_property
    def _typed(self) -> dict[tuple[_Goal, str | None], tree.Link | tree.Image]:
        links = [node for node in walk(self.page.document) if isinstance(node, tree.Link | tree.Image)]
        placed = [(goal, link) for link in reversed(links) if (goal := self._goal(link))]
        return {(goal, label): link for goal, link in placed for label in (plain_text([link]), None)}

    @cached_property
    def _prefers_wikilinks(self) -> bool:
        dialect, typed = self.book.settings.dialect, [one.target.startswith(BY_NAME) for one in self._typed.values()]
        return dialect.wikilinks and (any(typed) or (dialect.obsidian and not typed))

    def _fresh(self, node: tree.Link | tree.Image, goal: _Goal) -> str:
        (path, anchor), by_name = goal, self._prefers_wikilinks
        written, _, fragment = node.target.partition("#")
        if anchor and (page := self.book.pages.get(self.book.settings.name_of(path))):
            sections = page.outline.sections
            index = [one.anchor for one in sections].index(anchor)
            titles = [one.title for one in sections]
            fragment = as_tool_spells(self.book.settings.dialect, titles, index, by_name) or fragment
        if by_name:
            written = BY_NAME + (written and self.book.derived(vault_of).shortest_name(self.page.path, path))
        return written + (fragment and f"#{fragment}")

    def _goal(self, node: tree.Link | tree.Image) -> _Goal | None:
        match resolve(self.book, self.page, node.target):
            case ToPage(page, _, section) if section != "top" and "?do=" not in node.target:
                return page.path, section
            case ToMedia(name):
                return self.book.settings.path_of(name), ""
        return None


def _fits_a_wikilink(node: tree.Link | tree.Image) -> bool:
    if isinstance(node, tree.Image):
        is_plain = not (node.align or node.linking or node.attributes or node.title)
    else:
        is_plain = all(isinstance(one, tree.Text) for one in node.children)
    return is_plain and not {*"[]|"} & {*plain_text([node])}
