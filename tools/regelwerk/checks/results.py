"""The results of a page's examples. Each is run once for each meaning of the names that it reads."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from regelwerk.blocks.outcomes import Outcome, PageResults
from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.book.passages import Passage, PatchedPage, by_passage, passages_of, shift_of
from regelwerk.checks.example_nodes import MAX_NAMED_SCENES, Example, Ran, Surroundings, examples_in, scenes_in
from regelwerk.checks.memory import Reads, digest, memory_of
from regelwerk.checks.part_memory import PartMemory
from regelwerk.document import tree
from regelwerk.document.diagnostics import Diagnostic
from regelwerk.document.source import Location


@dataclass(frozen=True, slots=True)
class Verdict:
    """As much of an example's result as a check needs."""

    example: Example
    reads: Reads
    """The keys of the names on which it depends, also through scenes."""
    passed: tuple[Location, ...]
    """Where its tests that hold stand. In the rules' own files, the line may be left out."""
    skipped: int = 0
    """How many of a table's rows lack what a condition needs."""
    failed: tuple[Outcome, ...] = ()
    warnings: tuple[Diagnostic, ...] = ()
    """Of the tests that hold."""

    @property
    def diagnostics(self) -> list[Diagnostic]:
        return [*(found for outcome in self.failed for found in outcome.diagnostics), *self.warnings]


def results_of(book: Book, page: Page) -> PageResults:
    """For a proposal's page, pass that proposal's overlay: its prose sees the names of its first patch's page."""
    if not _may_have_examples(page):
        return PageResults()
    if book.base and book.base.pages.get(page.name) is page and not _is_affected(book, page):
        standing = results_of(book.base, page)
        if not any(outcome.errors for outcome in standing.outcomes):  # their hints may name what is applied
            return standing
    return book.derived(_PageRun, page).results


def verdicts_of(book: Book, page: Page, passages: Iterable[Passage] | None = None) -> list[Verdict]:
    """Of the examples in these passages, or on the whole page. None is run that is known to pass."""
    if not _may_have_examples(page):
        return []
    return book.derived(_PageRun, page).verdicts(passages_of(page) if passages is None else passages)


def _is_affected(book: Book, page: Page) -> bool:
    """Whether an overlay has changed any name that the page can see."""
    return page.outline.executable and not book.derived(_changed_games).isdisjoint(("", book.game_of(page.name)))


def scope_page(book: Book, page: Page) -> str | None:
    if book.proposal_pages.get(page.name) is not page:
        return page.name
    from regelwerk.proposals.catalog import catalog_of

    proposal = catalog_of(book).on_page(page)
    return next((patch.place.page for one in proposal.with_items for patch in one.patches), None) if proposal else None


def _changed_games(book: Book) -> set[str]:
    from regelwerk.book.names import changed_names

    return {one.definition.game for changes in changed_names(book).values() for one in changes}


def _may_have_examples(page: Page) -> bool:
    return isinstance(page, PatchedPage) or page.outline.executable


class _Setting(NamedTuple):
    """What an example sees of its page."""

    above: Example | None = None
    mentioned: tuple[Example, ...] = ()
    is_beyond_limit: bool = False
    """For a scene: whether those above it have used up the names."""

    @property
    def scenes(self) -> tuple[Example, ...]:
        return (self.above, *self.mentioned) if self.above else self.mentioned


class _PageRun:
    """Scenes run before all else, since a claim may name one that stands below it."""

    def __init__(self, book: Book, page: Page) -> None:
        self.book, self.page, self.memory = book, page, memory_of(book)
        self.scope_page = scope_page(book, page)
        self.game = book.game_of(self.scope_page or "")
        self.scenes = tuple(chain.from_iterable(by_passage(page, scenes_in)))
        self.runs: dict[Example, Ran] = {}
        self.known: dict[Example, Verdict] = {}
        self.out_of_steps: Location | None = None

    @cached_property
    def results(self) -> PageResults:
        passages = passages_of(self.page)
        self.runs, self.out_of_steps = {}, None
        for scene in self.scenes:
            self.run(scene, self.setting_of_scene(scene))
        outcomes: list[Outcome] = []
        by_block = {}
        for index, example, setting in self.examples(range(len(passages))):
            ran, span = self.run(example, setting), example.node.span.moved(shift_of(self.page, index))
            outcomes += (own := tuple(map(self.without_early_mends, ran.outcomes)))
            if isinstance(example.node, tree.Executable):
                by_block[span] = own
        return PageResults(tuple(outcomes), by_block)

    def verdicts(self, passages: Iterable[Passage]) -> list[Verdict]:
        every = passages_of(self.page)
        examples = [*self.examples(range(len(every)) if passages is every else map(every.index, passages))]
        found = [self.verdict(example, setting) for _, example, setting in examples if example.runs]
        if self.out_of_steps and "results" not in vars(self):  # which example gets the blame depends on their order
            self.known, _ = {}, self.results
            return self.verdicts(every[index] for index in dict.fromkeys(index for index, _, _ in examples))
        return found

    def examples(self, indexes: Iterable[int]) -> Iterator[tuple[int, Example, _Setting]]:
        examples, scenes = by_passage(self.page, examples_in), by_passage(self.page, scenes_in)
        above, following = None, 0
        for index in indexes:
            if index != following:
                earlier = (one for own in reversed(scenes[:index]) for one in reversed(own))
                above = next((one for one in earlier if one.is_read_from_below), None)
            following = index + 1
            for example in examples[index]:
                if example.is_scene:
                    above = example if example.is_read_from_below else above
                    yield index, example, self.setting_of_scene(example)
                elif not (self.scenes and example.reads_scenes):
                    yield index, example, _Setting()
                else:
                    numbers = {number for word in example.words for number in self.scenes_by_key.get(word, ())}
                    yield index, example, _Setting(above, tuple(self.scenes[number] for number in sorted(numbers)))

    def setting_of_scene(self, scene: Example) -> _Setting:
        return _Setting(is_beyond_limit=scene in self.beyond_limit)

    @cached_property
    def named(self) -> Sequence[Example]:
        return [scene for scene in self.scenes if scene.name]

    @cached_property
    def beyond_limit(self) -> set[Example]:
        return set(self.named[MAX_NAMED_SCENES:]) if len(self.scenes) > MAX_NAMED_SCENES else set()

    @cached_property
    def scenes_by_key(self) -> dict[str, list[int]]:
        by_key: dict[str, list[int]] = {}
        for number, scene in enumerate(self.scenes):
            for key in scene.keys:
                by_key.setdefault(key, []).append(number)
        return by_key

    @cached_property
    def all_scenes(self) -> Hashable:
        return frozenset(scene.identity for scene in self.scenes)

    def verdict(self, example: Example, setting: _Setting) -> Verdict:
        if example not in self.known:
            self.known[example] = self.judged(example, setting)
        return self.known[example]

    def judged(self, example: Example, setting: _Setting) -> Verdict:
        lasting = "" if self.memory.earlier is None or self.out_of_steps else self.lasting_key(example, setting)
        if lasting and (passed := self.memory.passed(self.book, self.game, lasting)):
            if example.has_parts:
                self.memory.keep_earlier(self.key_of_parts(example))
            return Verdict(example, *passed)
        if example.has_parts and example not in self.runs and not self.out_of_steps:
            ran = self.run_in_parts(example)
        else:
            ran = self.run(example, setting)
        reads = self.reads(ran, setting)
        tests = tuple(one.location for one in ran.outcomes if one.is_test and one.passed)
        failed = tuple(self.without_early_mends(one) for one in ran.outcomes if not one.passed)
        warnings = tuple(found for one in ran.outcomes if one.passed for found in one.warnings)
        skipped = sum(one.left_out == "skipped" for one in ran.outcomes)
        if lasting and not failed and not warnings and not ran.out_of_steps:
            places = (Location(one.path) if self.is_in_rules(one) else one for one in tests)
            self.memory.keep_pass(self.book, self.game, lasting, reads, places, skipped)
        return Verdict(example, reads, tests, skipped, failed, warnings)

    def run(self, example: Example, setting: _Setting) -> Ran:
        if example not in self.runs:
            kept = self.memory.run(self.book, self.game, self.key(example, setting), self.all_scenes)
            self.runs[example] = ran = kept or self.run_anew(example, setting)
            self.out_of_steps = self.out_of_steps or ran.out_of_steps
        return self.runs[example]

    def run_anew(self, example: Example, setting: _Setting) -> Ran:
        if not example.runs:
            return Ran(example, (), frozenset(), None)
        from regelwerk.checks.examples import run_example  # a book without examples never needs the evaluator

        seen = (one for one in self.named if example.reads_scenes and one not in self.beyond_limit)
        named = [self.played(one) for one in seen if one.is_read_from_below or one in setting.mentioned]
        above = self.played(setting.above) if setting.above else None
        around = Surroundings(named, above, [*map(self.played, setting.mentioned)], setting.is_beyond_limit)
        ran = run_example(self.book, example, self.scope_page, around, self.out_of_steps)
        key, reads = self.key(example, setting), self.reads(ran, setting)
        self.memory.keep_run(self.book, self.game, key, self.all_scenes, reads, ran)
        return ran

    def run_in_parts(self, example: Example) -> Ran:
        """Its outcomes are good for a verdict only, so it is not kept as a run."""
        from regelwerk.checks.examples import run_example

        parts = PartMemory(self.book, self.game, self.key_of_parts(example))
        ran = run_example(self.book, example, self.scope_page, Surroundings((), None, (), False), None, parts)
        ran = replace(ran, found=ran.found | parts.reads)
        self.out_of_steps = ran.out_of_steps
        parts.keep(ran.reads)
        return ran

    def played(self, scene: Example) -> Ran:
        return self.run(scene, self.setting_of_scene(scene))

    def reads(self, ran: Ran, setting: _Setting) -> Reads:
        return ran.reads.union(*(self.played(scene).reads for scene in setting.scenes))

    def key(self, example: Example, setting: _Setting) -> Hashable:
        scenes = tuple((one.identity, one in self.beyond_limit) for one in setting.scenes)
        seen = scenes, setting.above is None, setting.is_beyond_limit, self.out_of_steps
        return self.page.path, self.game, example.identity, seen

    def lasting_key(self, example: Example, setting: _Setting) -> str:
        """It outlasts edits around the example. Only positions in proposals count, as they tell whose test it is."""
        pieces = [(piece.text, piece.source.locate(piece.offset)) for piece in example.typed]
        typed = [(text, "" if self.is_in_rules(place) else place.file_and_line) for text, place in pieces]
        scenes = [(one.text, one in self.beyond_limit) for one in setting.scenes]
        seen = scenes, setting.above is None, setting.is_beyond_limit
        return digest((self.page.path, self.game, example.label, example.text, typed, seen))

    def key_of_parts(self, example: Example) -> str:
        return digest((self.page.path, self.game, example.label, example.text))

    def is_in_rules(self, location: Location) -> bool:
        return location.path == self.page.path and self.page.name in self.book.pages

    def without_early_mends(self, outcome: Outcome) -> Outcome:
        """What a pending proposal would change must not be written into the pages of the rules."""
        if outcome.passed or not self.book.applied or not self.book.settings.in_rules(outcome.location.path):
            return outcome
        return replace(outcome, comparisons=tuple(replace(one, mend=None) for one in outcome.comparisons))
