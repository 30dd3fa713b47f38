"""What a kind of block has to do. Its module ends in `KIND = …()`, which fails the type check if a duty is missing.

A check loads the kind of every block that it meets, so a kind imports in `run` and `show` what only these need.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol, cast

from regelwerk.book.definitions import Block, Definer, Definition
from regelwerk.document.fences import Fence, loaded

if TYPE_CHECKING:
    from regelwerk.blocks.changes import Change
    from regelwerk.blocks.outcomes import Outcome
    from regelwerk.blocks.run import Run
    from regelwerk.blocks.shown import Origin, Shown, View
    from regelwerk.book.book import Book
    from regelwerk.book.page import Page
    from regelwerk.book.tables.patterns import Pattern
    from regelwerk.document import tree
    from regelwerk.document.data import Data
    from regelwerk.document.diagnostics import Diagnostic
    from regelwerk.document.source import Source
    from regelwerk.expression.values import Value


class NamedPages(NamedTuple):
    table: str
    patterns: Sequence[tuple[Data, Pattern]]
    rows: Mapping[str, Data]
    """The keys of single rows, with where they are typed."""


class Kind(Fence, Definer, Protocol):
    """It reads itself as a `Fence` and defines names as a `Definer`. These two stand in the layers that ask them."""

    noun: str
    """What readers call it, marked with `N_`."""
    is_exported: bool = True
    """Whether the wiki and print show it."""
    has_parts: bool = False
    """Whether it asks `Run.parts`."""
    reads_scenes: bool = False
    """Whether its formulas see the scenes of its page. A kind that is `readable` must not."""
    readable: Literal["", "by name", "also from below"] = ""
    """How claims reach the `names` of its result: through its `name:`, and perhaps as the scene above them."""

    def faults(self, book: Book, definitions: Sequence[Definition]) -> Iterable[Diagnostic]:
        """What is wrong with a page's definitions of this kind, beyond clashes and unknown names in `formulas`."""
        return ()

    def texts(self, node: tree.Executable, page: Page, language: str) -> Iterable[Source]:
        """The Markdown inside it, whose links count like those of the page."""
        return ()

    def files(self, body: Source) -> Iterable[Data]:
        """The paths that it names. A move mends them."""
        return ()

    def named_pages(self, body: Source, home: str) -> NamedPages:
        """`home` is the name of its own page. A move mends these too."""
        return NamedPages("", (), {})

    def runs(self, text: str) -> bool:
        """If not, `run` is not asked."""
        return True

    @abstractmethod
    def run(self, run: Run) -> Iterator[Outcome]:
        """Never raises: an error is an outcome. `show` and `compare_outcomes` get what it puts into `result`."""

    def names(self, result: Any) -> Mapping[str, Value]:
        return {}

    def ranges(self, result: Any) -> Mapping[str, Value] | None:
        """Its `names` as estimates, where they were found by chance. A claim may state anything within these."""
        return None

    @abstractmethod
    def show(self, view: View) -> Shown | None:
        """None, or a BookError, has the block shown as typed."""

    @abstractmethod
    def origin(self, view: View) -> Origin | None:
        """Where the cells of the table that it shows are typed, so that an edit in the wiki can be carried there."""

    @abstractmethod
    def compare_outcomes(self, page: str, old: Outcome, new: Outcome, language: str) -> Iterable[Change]:
        """Of one example, without and with a proposal."""

    @abstractmethod
    def compare_definitions(self, old: Definition, new: Definition, language: str) -> Iterable[Change]:
        """Of one name, beyond the change of its `text`."""


class DefinesNothing:
    defines = False

    def define(self, block: Block) -> Iterator[Definition]:
        return iter(())

    def compare_definitions(self, old: Definition, new: Definition, language: str) -> Iterable[Change]:
        return ()


class RunsNothing:
    def runs(self, text: str) -> bool:
        return False

    def run(self, run: Run) -> Iterator[Outcome]:
        return iter(())

    def compare_outcomes(self, page: str, old: Outcome, new: Outcome, language: str) -> Iterable[Change]:
        return ()


class TakesNoCells:
    """An edit of its cells in the wiki is a conflict."""

    def origin(self, view: View) -> Origin | None:
        return None


def kind_of(label: str) -> Kind:
    return cast(Kind, loaded(label))
