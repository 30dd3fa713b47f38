"""Each number in the bundled `rules` blocks is raised and lowered in turn, and some example must notice.

One file at a time: `pytest tests/games/test_mutation.py -k sichtfenster`.
"""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import pytest

from regelwerk.book.book import Book
from regelwerk.book.definitions import Definition
from regelwerk.book.files.loader import load_book
from regelwerk.book.names import definitions, page_definitions
from regelwerk.checks.report import all_outcomes
from regelwerk.checks.results import results_of
from regelwerk.document.source import Piece, Source
from regelwerk.expression.syntax import Rule
from regelwerk.expression.syntax.lexer import number_of, tokenize
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.overlay import own_overlay

PROJECT = Path(__file__).parents[2]
FILES = [
    path.relative_to(PROJECT).as_posix()
    for folder in ("rules", "proposals")
    for path in sorted((PROJECT / folder).rglob("*.md"))
    if re.search(r"(```|~~~) *rules", path.read_text("utf-8"))
]


@dataclass(frozen=True)
class Stage:
    """The book as it stands or with one proposal, and the pages whose examples run on it."""

    book: Book
    pages: tuple


@dataclass(frozen=True)
class Site:
    """A number in a rule, as one stage sees it. A proposal's rule is also in the stages of those that require it."""

    stage: Stage
    rule: Definition
    offset: int


class Mutator:
    def __init__(self, book):
        self.passing = {outcome.location for outcome in all_outcomes(book) if outcome.passed}
        self.sites = defaultdict(list)
        for stage in stages(book):
            for rule in (one for page in stage.book.pages.values() for one in page_definitions(stage.book, page)):
                for location, token, offset in numbers_in(rule, stage.book):
                    self.sites[location, token.text, changes(token)].append(Site(stage, rule, offset))

    def mutants(self, path):
        return [(at, old, new) for at, old, news in self.sites if at.path == path for new in news]

    def unnoticed(self, path):
        return [
            f"{location}: {old} → {new} in `{location.line_text.strip()}`"
            for (location, old, news), sites in self.sites.items()
            if location.path == path
            for new in news
            if not any(self.notices(site, old, new) for site in sites)
        ]

    def notices(self, site, old, new):
        book, name = site.stage.book, site.rule.page
        users = [page for page in site.stage.pages if self.uses(book, page, site.rule)]
        if not users:
            return False
        source, end = book.pages[name].source, site.offset + len(old)
        assert source.text[site.offset : end] == old
        pieces = [source.piece(0, site.offset), Piece(new, source, site.offset), source.piece(end, len(source.text))]
        mutant = book.with_pages({name: Source.joined(source.path, pieces)})
        assert all(one.body for one in definitions(mutant) if one.key == site.rule.key), f"`{new}` cannot be read"
        return any(
            outcome.location in self.passing and not outcome.passed
            for page in sorted(users, key=lambda page: page is not book.pages[name])
            for outcome in results_of(mutant, mutant.pages[name] if page is book.pages[name] else page).outcomes
        )

    def uses(self, book, page, rule):
        return any(
            use.definition.location == rule.location
            for outcome in results_of(book, page).outcomes
            if outcome.location in self.passing
            for use in outcome.uses
        )


def stages(book):
    yield Stage(book, tuple(book.pages.values()))
    for proposal in catalog_of(book).pending:
        overlay = own_overlay(book, proposal).book
        patched = [page for name, page in overlay.pages.items() if book.pages.get(name) is not page]
        yield Stage(overlay, (*patched, proposal.page))


def numbers_in(rule, book):
    """Each with its place in the author's file, and its offset in the page."""
    if not isinstance(rule.body, Rule):
        return
    source, page = rule.body.source, book.pages[rule.page].source
    for token in tokenize(source, rule.body.span, book.settings.language):
        if token.kind in ("number", "dice"):
            location = source.locate(token.span)
            candidates = re.compile(re.escape(token.text)).finditer(page.text, *rule.span)
            yield location, token, next(one.start() for one in candidates if page.locate(one.start()) == location)


def changes(token):
    if token.kind == "number":
        number = number_of(token)
        step = 1 if number == int(number) else number / 2
        return f"({number + step})", f"({number - step})"
    count, sides, explodes = re.fullmatch(r"(\d*)[WwDd](\d+)(!?)", token.text).groups()
    counts = [int(count) + 1, int(count) - 1] if count else []
    return (
        *(f"{other}W{sides}{explodes}" for other in counts),
        *(f"{count}W{int(sides) + step}{explodes}" for step in (1, -1)),
    )


@pytest.fixture(scope="module")
def bundled():
    return Mutator(load_book(PROJECT))


@pytest.mark.parametrize("path", FILES)
def test_every_number_is_noticed(bundled, path):
    assert not (unnoticed := bundled.unnoticed(path)), "No example notices:\n" + "\n".join(unnoticed)


def test_all_games_and_the_proposals_are_mutated(bundled):
    folders = {Path(path).parent.name for path in FILES if bundled.mutants(path)}
    assert {"faint", "sturm", "umgekehrte_initiative", "proposals"} <= folders


def test_the_mutator_finds_numbers_that_nothing_holds(make_book):
    book = make_book(
        {
            "rules/kampf.md": """
                # Kampf

                ```rules
                größe(stufe) = max(1, stufe + II)  # seit Runde 3
                schaden = 2W6
                ```

                Stufe 3 hat Größe [5]{= größe(3)}, und ein Hieb macht mindestens []{= schaden}.
                """,
            "proposals/01-finte.md": """
                ---
                title: Finte
                status: offen
                ---

                Sie kostet [4]{= finte}.

                ````patch
                page: kampf.md
                do: end
                ---
                ```rules
                finte = 4
                täuschung = ½
                ```
                ````
                """,
        }
    )
    mutator = Mutator(book)
    found = [
        line.split(" in ")[0]
        for path in ("rules/kampf.md", "proposals/01-finte.md")
        for line in mutator.unnoticed(path)
    ]
    assert found == [
        *(f"rules/kampf.md:4:20: 1 → ({new})" for new in (2, 0)),
        *(f"rules/kampf.md:5:11: 2W6 → {new}" for new in ("3W6", "1W6", "2W7", "2W5")),
        *(f"proposals/01-finte.md:14:13: ½ → ({new})" for new in ("3/4", "1/4")),
    ]
