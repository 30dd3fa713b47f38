"""One Markdown file of a book. It is parsed when first needed, and only once."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, Self, TypeVar, TypeVarTuple, cast

from regelwerk.book.outline import Outline, outline_of
from regelwerk.document import ids, tree
from regelwerk.document.diagnostics import BookError, Diagnostic
from regelwerk.document.source import Source

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")
PAGE_ENDINGS = (".md", ".markdown")


class Page:
    def __init__(self, name: str, source: Source, naming: ids.Naming) -> None:
        self.name = name
        """The path inside the rules folder (or the proposals folder): `kampf/parade.md`."""
        self.source = source
        self.naming = naming
        self._derived: dict[object, Any] = {}

    def __repr__(self) -> str:
        return f"Page({self.path!r})"

    @property
    def path(self) -> str:
        """The path inside the book: `rules/kampf/parade.md`."""
        return self.source.path

    @cached_property
    def id(self) -> str:
        return ids.page_id(self.name, self.naming)

    @property
    def document(self) -> tree.Document:
        return self._reading[0]

    @cached_property
    def outline(self) -> Outline:
        document, problems = self._reading
        return outline_of(document, self.source, self.naming, problems)

    @cached_property
    def front_matter_problems(self) -> Sequence[Diagnostic]:
        """They are no part of the outline, since a proposal's front matter has stricter rules."""
        from regelwerk.markdown.front_matter import front_matter_problems

        return front_matter_problems(self.source)

    @property
    def title(self) -> str:
        """The first heading, or else the name of the file or its folder. In a vault, the name is the title."""
        sections = self.outline.sections
        if sections and (
            not self.source.dialect.breaks or (sections[0].level == 1 and all(one.level > 1 for one in sections[1:]))
        ):
            return sections[0].title
        folder, stem = posixpath.split(self.name.rpartition(".")[0])
        return (posixpath.basename(folder) or stem) if stem == "index" else stem

    def derived(self, compute: Callable[[Self, *Arguments], T], *arguments: *Arguments) -> T:
        """`compute(self, *arguments)`, worked out once. Overlays share their unchanged pages, and so these results."""
        if (key := (compute, arguments)) not in self._derived:
            self._derived[key] = compute(self, *arguments)
        return cast(T, self._derived[key])

    def keep(self, compute: Callable[[Self], T], result: T) -> None:
        """What `derived(compute)` gives, where a worker or the cache has it."""
        self._derived[compute, ()] = result

    def forget_tree(self) -> None:
        """Free the tree's memory; it is parsed again if needed."""
        self.__dict__.pop("_reading", None)

    @cached_property
    def _reading(self) -> tuple[tree.Document, tuple[Diagnostic, ...]]:
        from regelwerk.markdown.reader import read_markdown  # a check from the cache never needs the parser

        try:
            reading = read_markdown(self.source)
        except BookError as problem:
            return tree.Document(()), problem.diagnostics
        return reading.document, reading.problems
