"""The rules, tables and actions that pages define, and which of them a page can see."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Literal

from regelwerk.book.actions import Action, action_on
from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.book.tables.grid import page_grid
from regelwerk.book.tables.model import RuleTable
from regelwerk.book.tables.reader import read_table
from regelwerk.document import tree
from regelwerk.document.diagnostics import BookError, Diagnostic, error
from regelwerk.document.source import Location, Source, Span
from regelwerk.expression import syntax
from regelwerk.expression.parser import parse_formula, parse_rules
from regelwerk.expression.values import name_key

Kind = Literal["rule", "table", "action"]
_CONTAINERS = (tree.List, tree.Item, tree.Quote, tree.Admonition, tree.FootnoteDefinition)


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
    body: syntax.Rule | RuleTable | Action | None = field(compare=False, repr=False)
    """None if it could not be read."""
    span: Span = field(compare=False, repr=False)
    """Where its block stands in the page."""
    problems: tuple[Diagnostic, ...] = field(default=(), compare=False, repr=False)
    """What is wrong with it in itself, whatever the rest of the book says."""

    @property
    def key(self) -> str:
        return name_key(self.name)

    def formulas(self) -> Iterator[syntax.Formula]:
        return _formulas(self.body)


def page_definitions(book: Book, page: Page) -> tuple[Definition, ...]:
    return tuple(definition for definition in _read(book, page) if definition.name)


def definitions(book: Book) -> tuple[Definition, ...]:
    """Those of all pages, in the order of the book."""
    return book.derived(_all_definitions)


def namesakes(book: Book, game: str, key: str) -> tuple[Definition, ...]:
    """What a name means on a page of that game: one definition, none, or several that clash."""
    by_name = book.derived(_by_name)
    return by_name.get((game, key)) or by_name.get(("", key), ())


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
    for definition in named:
        first = namesakes(book, definition.game, definition.key)[:1]
        problems.extend(clash(other, definition) for other in first if other is not definition)
    return list(dict.fromkeys(problems + scope_for(book, page.name).problems_of(named)))


def _all_definitions(book: Book) -> tuple[Definition, ...]:
    return tuple(definition for page in book.pages.values() for definition in page_definitions(book, page))


def _by_name(book: Book) -> Mapping[tuple[str, str], tuple[Definition, ...]]:
    found = defaultdict(list)
    for definition in definitions(book):
        found[definition.game, definition.key].append(definition)
    return {name: tuple(same) for name, same in found.items()}


def _read(book: Book, page: Page) -> tuple[Definition, ...]:
    if not page.outline.executable:
        return ()
    return page.derived(_Reader(book.settings.language, book.game_of(page.name), book.settings.rules, book.read_data))


@dataclass(frozen=True, slots=True)
class _Reader:
    """Reads one page. A book and its overlays make equal readers, so a page that they share is read once."""

    language: str
    game: str
    rules_folder: str
    read_data: Callable[[str, Location], Source] = field(compare=False)

    def __call__(self, page: Page) -> tuple[Definition, ...]:
        found: list[Definition] = []
        for block, below in _executable_blocks(page.document):
            if block.kind == "rules":
                found.extend(
                    self.rule(rule, block, page) for rule in parse_rules(block.body(page.source), self.language)
                )
            elif block.kind in ("table", "action"):
                found.append(self.table_or_action(block, below, page))
        return tuple(found)

    def rule(self, rule: syntax.Rule, block: tree.Executable, page: Page) -> Definition:
        name, location = rule.name.spelling if rule.name else "", rule.source.locate((rule.name or rule).span)
        if rule.formula is None:
            text = " ".join(rule.source.text[rule.span.start : rule.span.end].split())
            return Definition("rule", name, self.game, page.name, location, text, (), None, block.span, rule.problems)
        parameters = ", ".join(parameter.spelling for parameter in rule.parameters)
        text = f"{name}({parameters}) = {rule.formula.text}" if parameters else f"{name} = {rule.formula.text}"
        mentions = syntax.names_in(rule.formula, (parameter.key for parameter in rule.parameters))
        return Definition("rule", name, self.game, page.name, location, text, mentions, rule, block.span)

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


def _formulas(body: syntax.Rule | RuleTable | Action | None) -> Iterator[syntax.Formula]:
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
