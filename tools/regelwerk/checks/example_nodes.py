"""The claims and blocks that can be run, each on its own."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from regelwerk.blocks.kind import kind_of
from regelwerk.blocks.outcomes import CLAIM, Outcome
from regelwerk.book.passages import Passage
from regelwerk.document import tree
from regelwerk.document.diagnostics import BookError, Diagnostic
from regelwerk.document.source import Location, Piece
from regelwerk.document.walk import plain_text, walk

if TYPE_CHECKING:
    from regelwerk.document.data import Data

MAX_NAMED_SCENES = 100


@dataclass(frozen=True, eq=False)
class Example:
    """A claim, or an executable block of any kind."""

    passage: Passage
    node: tree.Claim | tree.Executable

    @property
    def label(self) -> str:
        return self.node.kind if isinstance(self.node, tree.Executable) else CLAIM

    @cached_property
    def runs(self) -> bool:
        return isinstance(self.node, tree.Claim) or kind_of(self.label).runs(self.node.text)

    @property
    def reads_scenes(self) -> bool:
        return isinstance(self.node, tree.Claim) or kind_of(self.label).reads_scenes

    @property
    def has_parts(self) -> bool:
        return isinstance(self.node, tree.Executable) and kind_of(self.label).has_parts

    @property
    def is_scene(self) -> bool:
        """Here, a scene is any block whose result others on the page can read."""
        return isinstance(self.node, tree.Executable) and bool(kind_of(self.label).readable)

    @property
    def is_read_from_below(self) -> bool:
        return self.is_scene and kind_of(self.label).readable == "also from below"

    @cached_property
    def text(self) -> str:
        """All that it says. A block may take its name from the heading above it."""
        node = self.node
        if isinstance(node, tree.Claim):
            return f"{plain_text(node.children)}\n{node.formula}"
        above = [one.title for one in self.passage.outline.sections if one.start < node.span.start][-1:]
        has_heading = kind_of(node.kind).defines and any(re.match(r"[^(]*\w", title) for title in above)
        return f"#\n{node.text}" if has_heading else node.text

    @cached_property
    def typed(self) -> tuple[Piece, ...]:
        return self.passage.source.typed(self.node.span)

    @cached_property
    def identity(self) -> tuple[object, ...]:
        """The same in all versions of a page where the example was not edited."""
        return self.label, self.text, self.typed

    @cached_property
    def location(self) -> Location:
        return self.passage.source.locate(self.node.span)

    @cached_property
    def words(self) -> set[str]:
        from regelwerk.expression.values import name_key

        return set(map(name_key, re.findall(r"\w+", self.text)))

    @cached_property
    def name_entry(self) -> Data | None:
        from regelwerk.document.yaml_reader import read_yaml

        if isinstance(self.node, tree.Executable) and "name" in self.text.lower():
            with suppress(BookError):
                entries = read_yaml(self.node.body(self.passage.source)).entries()
                return next((one for key, one in entries.items() if key.lower() == "name" and one.text()), None)
        return None

    @cached_property
    def name(self) -> str:
        """That by which other examples on the page read this scene."""
        return self.name_entry.text().strip() if self.name_entry else ""

    @cached_property
    def keys(self) -> set[str]:
        """The words that may be meant for this scene, even if it is broken."""
        from regelwerk.expression.values import name_key
        from regelwerk.proposals.places import defined_names

        names = [self.name, *defined_names(self.node)] if isinstance(self.node, tree.Executable) else []
        return set(map(name_key, filter(None, names)))


@dataclass(frozen=True)
class Ran:
    example: Example
    outcomes: tuple[Outcome, ...]
    found: frozenset[str]
    """The keys of the names that it found in the book, used or not."""
    out_of_steps: Location | None
    """The first example on the page that took too many steps, up to this one."""

    @property
    def errors(self) -> tuple[Diagnostic, ...]:
        return self.outcomes[0].errors

    @cached_property
    def reads(self) -> frozenset[str]:
        """With those that it missed, since a resolver may ask whether a rule exists."""
        used = (use.definition.key for outcome in self.outcomes for use in outcome.uses)
        return self.found.union(used, *(outcome.missed for outcome in self.outcomes))


class Surroundings(NamedTuple):
    """The scenes of an example's page."""

    named: Sequence[Ran]
    above: Ran | None
    mentioned: Sequence[Ran]
    """Those that its words may mean."""
    has_no_name_left: bool


def examples_in(passage: Passage) -> tuple[Example, ...]:
    nodes = walk(passage.document) if passage.outline.executable else ()
    return tuple(Example(passage, node) for node in nodes if isinstance(node, tree.Executable | tree.Claim))


def scenes_in(passage: Passage) -> tuple[Example, ...]:
    return tuple(one for one in passage.derived(examples_in) if one.is_scene)
