from itertools import product
from pathlib import Path

import pytest

from regelwerk.book.files.loader import load_book
from regelwerk.book.scope import scope_for
from regelwerk.checks.results import results_of
from regelwerk.document.source import Source
from regelwerk.proposals.catalog import catalog_of

PROJECT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def book():
    return load_book(PROJECT)


def failures(book, name, old, new):
    page = book.pages[name]
    assert old in page.source.text
    changed = book.with_pages({name: Source(page.path, page.source.text.replace(old, new))})
    return [found for outcome in results_of(changed, changed.pages[name]).outcomes for found in outcome.diagnostics]


def test_every_patch_that_replaces_text_knows_what_it_replaces(book):
    patches = [patch for proposal in catalog_of(book).pending for patch in proposal.patches]
    replacing = [patch for patch in patches if patch.fields["do"].text() == "replace"]
    assert replacing
    assert [patch.fields["do"].location for patch in replacing if patch.seen is None] == []


def test_a_claim_catches_faints_52(book):
    [found] = failures(book, "faint/konflikte.md", "[54 Konfliktpunkte]", "[52 Konfliktpunkte]")
    assert found.code == "claim-failed"
    assert found.message.startswith("The rules give 54 for")
    assert found.location.line_text[found.location.column - 1 :].startswith("52 Konfliktpunkte")


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("[2, 4, 6, 3, 1, 6], [1, 6]", "[2, 4, 7, 3, 1, 6], [1, 6]", "cannot show 7"),
        ("[1, 6], [1]", "[1, 6]", "missing"),
    ],
)
def test_impossible_throws_in_a_claim_are_reported_at_it(book, old, new, said):
    [found] = failures(book, "sturm/mindestwurf.md", old, new)
    assert said in found.message
    assert new in found.location.line_text


def test_sturms_odds_table_agrees_with_counting(book):
    """Two throws a die decide every MW up to 12."""
    [odds] = (one.result for one in results_of(book, book.pages["sturm/mindestwurf.md"]).outcomes if one.kind == "odds")
    totals = [first + second if first == 6 else first for first, second in product(range(1, 7), repeat=2)]
    for series in odds.series:
        misses = sum(total < int(series.label.removeprefix("MW ")) for total in totals)
        assert [(1 - chance) * 36 ** int(dice) for dice, chance in zip(odds.values, series.values, strict=True)] == [
            misses ** int(dice) for dice in odds.values
        ]


def test_sturms_ladder_agrees_with_walking_it(book):
    ladder = [mw for mw in range(2, 60) if mw % 6 != 1]
    scope = scope_for(book, "sturm/index.md")
    for (rung, mw), shift in product(enumerate(ladder[:30]), range(-8, 9)):
        assert scope.evaluate(Source("", f"mw_mit_modifikator({mw}, {shift})")) == ladder[max(0, rung + shift)]


@pytest.mark.parametrize("game", ["faint", "sturm", "umgekehrte_initiative"])
def test_a_games_start_page_leads_to_all_its_pages(book, game):
    start = book.pages[f"{game}/index.md"].source.text
    assert f"({game}/index.md)" in book.pages["index.md"].source.text
    assert "fremde Regeln" in start
    others = {name.partition("/")[2] for name in book.pages if name.startswith(f"{game}/")} - {"index.md"}
    assert {name for name in others if f"({name})" in start} == others
