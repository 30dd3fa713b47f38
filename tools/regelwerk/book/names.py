"""The rules, tables and actions that pages define, and which of them a page can see."""

from __future__ import annotations

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from itertools import chain, zip_longest
from typing import TYPE_CHECKING, Literal, NamedTuple

from regelwerk.book.actions import Action, action_on
from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.book.passages import Passage, PatchedPage, by_passage, differences, shift_of
from regelwerk.book.tables.grid import page_grid
from regelwerk.book.tables.model import RuleTable
from regelwerk.book.tables.reader import read_table
from regelwerk.document import tree
from regelwerk.document.diagnostics import BookError, Diagnostic, error
from regelwerk.document.source import Location, Piece, Source, Span
from regelwerk.expression import syntax
from regelwerk.expression.syntax.parser import parse_formula, parse_rules
from regelwerk.expression.values import name_key

if TYPE_CHECKING:
    from regelwerk.play.program import Written

Kind = Literal["rule", "table", "action", "procedure"]
PROCEDURES = "<procedures>"
"""The key that all clauses of procedures share, since any of them may add to any move."""
_CONTAINERS = (tree.List, tree.Item, tree.Quote, tree.Admonition, tree.FootnoteDefinition)
_found: ContextVar[set[str] | None] = ContextVar("found", default=None)


@dataclass(frozen=True, slots=True)
class Definition:
    kind: Kind
    name: str
    game: str
    """The folder among `games` that it belongs to; empty for the book as a whole."""
    page: str
    location: Location
    text: str = field(repr=False)
    """Its content on one line (a rule) or several, for telling whether it has changed."""
    mentions: tuple[str, ...] = field(compare=False)
    """The keys of the names that its formulas use."""
    body: syntax.Rule | RuleTable | Action | Written | None = field(compare=False, repr=False)
    """None if it could not be read."""
    span: Span = field(compare=False, repr=False)
    """Where its block stands in the page. On a patched page, this holds only for those from `page_definitions`."""
    problems: tuple[Diagnostic, ...] = field(default=(), compare=False, repr=False)
    """What is wrong with it in itself, whatever the rest of the book says."""
    typed: tuple[Piece, ...] = field(default=(), compare=False, repr=False)
    """All that it was read from, a data file included."""

    @property
    def key(self) -> str:
        return PROCEDURES if self.kind == "procedure" else name_key(self.name)

    @property
    def wording(self) -> str:
        """If this is the same, it means the same, wherever it stands."""
        return "".join(piece.text for piece in self.typed)

    @property
    def words(self) -> set[str]:
        """The keys of the bare words that mean one of its rows."""
        return set(map(name_key, self.body.words)) if isinstance(self.body, RuleTable) else set()

    def formulas(self) -> Iterator[syntax.Formula]:
        return _formulas(self.body)


class Change(NamedTuple):
    """A definition that an overlay has so many times more, or less, than the book on disk."""

    definition: Definition
    typed: tuple[Piece, ...]
    times: int


def page_definitions(book: Book, page: Page) -> tuple[Definition, ...]:
    if not isinstance(page, PatchedPage):
        return tuple(definition for definition in _read(book, page) if definition.name)
    return tuple(
        replace(definition, span=definition.span.moved(shift_of(page, index)))
        for index, found in enumerate(by_passage(page, _reader(book, page)))
        for definition in found
        if definition.name
    )


def definitions(book: Book) -> tuple[Definition, ...]:
    """Those of all pages, in the order of the book."""
    return book.derived(_all_definitions)


def namesakes(book: Book, game: str, key: str) -> tuple[Definition, ...]:
    """What a name means on a page of that game: one definition, none, or several that clash."""
    by_name = book.derived(_by_name)
    found = by_name.get((game, key)) or by_name.get(("", key), ())
    if found and (keys := _found.get()) is not None:
        keys.add(key)
    return found


@contextmanager
def noting_found() -> Iterator[set[str]]:
    """Collect the keys of the names that are found, also of those that are only asked whether they exist."""
    keys: set[str] = set()
    token = _found.set(keys)
    try:
        yield keys
    finally:
        _found.reset(token)


def changed_names(book: Book) -> Mapping[str, frozenset[Change]]:
    """The keys that mean something else in an overlay, or stand elsewhere, with the bare words of such tables."""
    return book.derived(_changed_names)


def clash(first: Definition, second: Definition) -> Diagnostic:
    message = f"`{second.name}` is defined twice: here, and as a {first.kind} at {first.location}."
    hint = "Rename one, or remove it. If they belong to different games, list their folders under `games`."
    return error("name-duplicate", second.location, message.replace("a action", "an action"), hint)


def page_problems(book: Book, page: Page) -> list[Diagnostic]:
    """All that is wrong with the page's rules, tables and cards, whether or not an example uses them."""
    found = _read(book, page)
    if not found:
        return []
    from regelwerk.book.scope import scope_for  # a scope is built on this module

    problems = [problem for definition in found for problem in definition.problems]
    named = page_definitions(book, page)
    if any(one.key == PROCEDURES for one in named):
        from regelwerk.play.procedures import faults_among

        problems += faults_among(book, named)
        named = tuple(one for one in named if one.key != PROCEDURES)
    for definition in named:
        first, *others = namesakes(book, definition.game, definition.key) or (definition,)
        if first != definition or definition in others:
            problems.append(clash(first, definition))
    return list(dict.fromkeys(problems + scope_for(book, page.name).problems_of(named)))


def _all_definitions(book: Book) -> tuple[Definition, ...]:
    if book.base and not changed_names(book):
        return definitions(book.base)
    return tuple([definition for page in book.pages.values() for definition in _read(book, page) if definition.name])


def _by_name(book: Book) -> Mapping[tuple[str, str], tuple[Definition, ...]]:
    if book.base is None:
        found = defaultdict(list)
        for definition in definitions(book):
            found[definition.game, definition.key].append(definition)
        return {name: tuple(same) for name, same in found.items()}
    by_name = dict(book.base.derived(_by_name))
    for key, changes in changed_names(book).items():
        for game in {one.definition.game for one in changes}:
            counts = Counter(by_name.get((game, key), ()))
            own = [one for one in changes if (one.definition.game, one.definition.key) == (game, key)]
            added = [one.definition for one in own for _ in range(one.times)]
            counts.subtract(one.definition for one in own for _ in range(-one.times))
            if len(same := [*counts.elements(), *added]) > 1:  # only then does their order count
                same = [one for one in definitions(book) if (one.game, one.key) == (game, key)]
            by_name[game, key] = tuple(same)
    return by_name


def _changed_names(book: Book) -> dict[str, frozenset[Change]]:
    counts: Counter[tuple[Definition, tuple[Piece, ...]]] = Counter()
    for removed, added in differences(book).values():
        counts.subtract((one, one.typed) for passage in removed for one in page_definitions(book, passage))
        counts.update((one, one.typed) for passage in added for one in page_definitions(book, passage))
    changed = defaultdict(set)
    for change in (Change(*entry, times) for entry, times in counts.items() if times):
        for key in (change.definition.key, *change.definition.words):
            changed[key].add(change)
    return {key: frozenset(changes) for key, changes in changed.items()}


def _read(book: Book, page: Page) -> tuple[Definition, ...]:
    if not isinstance(page, PatchedPage) and not page.outline.executable:
        return ()
    return tuple(chain.from_iterable(by_passage(page, _reader(book, page))))


def _reader(book: Book, page: Page) -> _Reader:
    return _Reader(book.settings.language, book.game_of(page.name), book.settings.rules, book.read_data)


@dataclass(frozen=True, slots=True)
class _Reader:
    """Reads one passage. A book and its overlays make equal readers, so a passage that they share is read once."""

    language: str
    game: str
    rules_folder: str
    read_data: Callable[[str, Location], Source] = field(compare=False)

    def __call__(self, page: Passage) -> tuple[Definition, ...]:
        found: list[Definition] = []
        for block, below in _executable_blocks(page.document):
            if block.kind == "rules":
                rules = parse_rules(block.body(page.source), self.language)
                found += [replace(self.rule(one, block, page), typed=one.source.typed(one.span)) for one in rules]
            elif block.kind == "procedure":
                found += self.clauses(block, page)
            elif block.kind in ("table", "action"):
                last = below if block.kind == "table" and isinstance(below, tree.Table) else block
                typed = [*page.source.typed(Span(block.span.start, last.span.end))]
                definition = self.noting_files(typed).table_or_action(block, below, page)
                found.append(replace(definition, typed=tuple(typed)))
        return tuple(found)

    def noting_files(self, typed: list[Piece]) -> _Reader:
        def read_data(path: str, asked_at: Location) -> Source:
            source = self.read_data(path, asked_at)
            typed.append(Piece(source.text, source, 0))
            return source

        return replace(self, read_data=read_data)

    def rule(self, rule: syntax.Rule, block: tree.Executable, page: Page) -> Definition:
        name, location = rule.name.spelling if rule.name else "", rule.source.locate((rule.name or rule).span)
        if rule.formula is None:
            text = " ".join(rule.source.text[rule.span.start : rule.span.end].split())
            return Definition("rule", name, self.game, page.name, location, text, (), None, block.span, rule.problems)
        parameters = ", ".join(parameter.spelling for parameter in rule.parameters)
        text = f"{name}({parameters}) = {rule.formula.text}" if parameters else f"{name} = {rule.formula.text}"
        mentions = syntax.names_in(rule.formula, (parameter.key for parameter in rule.parameters))
        return Definition("rule", name, self.game, page.name, location, text, mentions, rule, block.span)

    def clauses(self, block: tree.Executable, page: Page) -> Iterator[Definition]:
        from regelwerk.play.parser import parse_procedure
        from regelwerk.play.program import Written

        source = block.body(page.source)
        clauses, problems = parse_procedure(source, self.language)
        for written in (Written(clause, source) for clause in clauses):
            clause, typed = written.clause, source.typed(written.clause.span)
            name = f"{clause.word} {', '.join(name.spelling for name in clause.names)}"
            text = source.text[clause.span.start : clause.span.end]
            mentions = tuple(sorted({*clause.read, *(key for key, _count in clause.calls)}))
            place = self.game, page.name, written.location
            yield Definition("procedure", name, *place, text, mentions, written, block.span, (), typed)
        if problems:
            place, typed = (self.game, page.name, problems[0].location), page.source.typed(block.span)
            yield Definition("procedure", "procedure", *place, source.text, (), None, block.span, problems, typed)

    def table_or_action(self, block: tree.Executable, below: tree.Node | None, page: Page) -> Definition:
        source = block.body(page.source)
        kind: Kind = "table" if block.kind == "table" else "action"
        written = re.search(r"(?im)^[ {]*name *: *[\"']?([^\s\"',}#]*)", source.text)
        name, location = written[1] if written else "", source.locate(Span(*written.span(1)) if written else 0)
        body: RuleTable | Action | None
        try:
            body, problems = (
                self.table(source, below, page) if kind == "table" else (action_on(page, block, self.language), [])
            )
            name, text = body.name, _text_of(body)
            problems.extend(_unusable_name(name, location))
        except BookError as problem:
            body, problems, text = None, list(problem.diagnostics), source.text
        mentions = tuple({key: None for formula in _formulas(body) for key in syntax.names_in(formula)})
        return Definition(kind, name, self.game, page.name, location, text, mentions, body, block.span, tuple(problems))

    def table(self, source: Source, below: tree.Node | None, page: Page) -> tuple[RuleTable, list[Diagnostic]]:
        def read_file(path: str, asked_at: Location) -> Source:
            folder = "" if path.startswith("/") else posixpath.dirname(page.name)
            full = posixpath.join(self.rules_folder, folder, path.replace("\\", "/").lstrip("/"))
            return self.read_data(posixpath.normpath(full), asked_at)

        grid = page_grid(below, page.source) if isinstance(below, tree.Table) else None
        return read_table(source, grid, read_file, self.language)


def _executable_blocks(parent: tree.Node) -> Iterator[tuple[tree.Executable, tree.Node | None]]:
    """Each with the block that follows it."""
    children = getattr(parent, "children", ())
    for node, below in zip_longest(children, children[1:]):
        if isinstance(node, tree.Executable):
            yield node, below
        elif isinstance(node, _CONTAINERS):
            yield from _executable_blocks(node)


def _formulas(body: object) -> Iterator[syntax.Formula]:
    match body:
        case syntax.Rule(formula=syntax.Formula() as formula) | Action(vz_formula=syntax.Formula() as formula):
            yield formula
        case RuleTable():
            yield from (cell.formula for row in body.rows for cell in row.cells if cell.formula)


def _text_of(body: RuleTable | Action) -> str:
    if isinstance(body, Action):
        return "\n".join(f"{row.label}: {' | '.join(cell.text().strip() for cell in row.cells)}" for row in body.rows)
    rows = ([cell.formula.text if cell.formula else cell.text for cell in row.cells] for row in body.rows)
    return "\n".join([*([f"roll: {body.roll}"] if body.roll else []), *map(" | ".join, [body.columns, *rows])])


def _unusable_name(name: str, location: Location) -> Iterator[Diagnostic]:
    try:
        is_name = isinstance(parse_formula(Source("", re.sub(r"(?<=\w)[- ](?=\w)", "_", name))).root, syntax.Name)
    except BookError:
        is_name = False
    if not is_name:
        hint = (
            "Use letters, digits and `_`, starting with a letter. Dice such as `W6` and grades such as `II` are taken."
        )
        yield error("name-unusable", location, f"No formula could use `{name}` as a name.", hint)
