"""The Initiative pages and their proposals."""

import os
from itertools import combinations
from pathlib import Path
from random import Random

import pytest

from regelwerk.checks.coverage import check_coverage
from regelwerk.checks.pages import check_rules
from regelwerk.checks.report import all_outcomes, check_book
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.overlay import with_proposals
from regelwerk.proposals.steps import apply

INITIATIVE = "spielregeln/kampf_bewegung/initiative.md"
REQUIRES = {2: [1], 3: [1, 2], 4: [1, 2, 5, 6], 5: [2, 4, 6], 7: [1, 2], 9: [1, 10], 11: [3]}


def findings(book):
    return [(one.severity, one.code, Path(one.location.path).name[:2]) for one in check_book(book).diagnostics]


def test_the_game_is_clean_as_it_stands_and_with_everything(standing, complete):
    assert findings(standing) == findings(complete) == []


def test_every_rule_row_and_card_is_used(standing):
    assert list(check_coverage(standing, all_outcomes(standing))) == []


def test_all_proposals_are_open_and_unowned_and_need_what_they_should(standing):
    catalog = catalog_of(standing)
    assert {one.id: [*map(int, one.requires)] for one in catalog.proposals} == {
        str(number): REQUIRES.get(number, []) for number in range(1, 13)
    }
    assert [item.id for item in catalog.get("12").items] == ["12.1", "12.2", "12.3"]
    assert {(one.status, one.owner) for one in catalog.by_id.values()} == {("offen", "")}


def test_the_proposals_use_every_operation(standing):
    patches = [patch for one in catalog_of(standing).by_id.values() for patch in one.patches]
    assert {patch.do for patch in patches} == {"before", "after", "start", "end", "replace", "substitute"}
    keys = {key for patch in patches for key in patch.fields}
    assert keys >= {"section", "occurrence", "paragraph", "table", "list", "part", "until", "count", "item"}


def test_the_initiative_page_reads_in_order(complete):
    text = complete.pages[INITIATIVE].source.text
    landmarks = [
        "\n### Überraschung & Hinterhalt\n",
        "\n## Verzögerung\n\n**Initiativpunkte.**",
        '!!! example "Reaktion"',
        "**Vor und Nach.**",
        "**Dauer einer Handlung.**",
        "\n### Bewegung im Zeitstrahl\n",
        "\n### Lange Handlungen\n",
        "\n## Verwendung eines Initiative-Bretts\n",
    ]
    assert sorted(landmarks, key=text.index) == landmarks


@pytest.mark.parametrize("seed", range(3))
def test_any_order_gives_the_same_pages_and_is_clean_on_the_way(standing, complete, seed):
    catalog, book = catalog_of(standing), standing
    wanted = [one for one in catalog.pending if one.patches]
    Random(seed).shuffle(wanted)
    for count, proposal in enumerate(wanted):
        overlay = apply(book, catalog.closure([proposal]))
        book = overlay.book
        assert not overlay.unplaced
        if count % 3 == seed:  # checking after every step would take three times as long
            assert check_rules(book) == []
    assert {name: page.source.text for name, page in book.pages.items()} == {
        name: page.source.text for name, page in complete.pages.items()
    }


def allowed_subsets():
    """Of the proposals that bring a mechanism."""
    ids = ["1", "2", "3", "4", "5", "6", "7", "8", "10", "11", "12.1", "12.2"]
    subsets = (set(chosen) for size in range(len(ids) + 1) for chosen in combinations(ids, size))
    return [sorted(one) for one in subsets if all({*map(str, REQUIRES.get(float(id_), []))} <= one for id_ in one)]


@pytest.mark.parametrize("ids", Random(0).sample(allowed_subsets(), int(os.environ.get("SUBSETS", "3"))), ids=",".join)
def test_any_allowed_subset_is_clean(standing, ids):
    """`SUBSETS=352` tries them all."""
    assert check_rules(with_proposals(standing, ids)) == []


def test_a_link_to_bold_text_is_caught(edited):
    book = edited("02", "### Bewegung im Zeitstrahl\n\n", "**Bewegung im Zeitstrahl.** ")
    (found,) = (one for one in check_rules(with_proposals(book, ["5"])) if "05-" in one.location.path)
    assert (found.severity, found.code) == ("error", "link-missing-anchor")
    assert "#bewegung_im_zeitstrahl" in found.location.line_text


def test_claiming_the_floor_of_two_outright_clashes_with_the_general_floor(edited):
    book = edited("08", "{vz_vor_den_grenzen: 2}", "{vz: 2}", only=(8, 10))
    (clash,) = check_book(book).diagnostics
    assert clash.severity == "warning"
    assert "8 and 10" in clash.message
    assert check_rules(with_proposals(book, ["8"])) == []
    (failure,) = check_rules(with_proposals(book, ["8", "10"]))
    assert "give 3" in failure.message


def test_a_tie_from_gap_four_upward_is_caught(edited):
    book = edited("09", "beim Abstand [4]{=", "beim Abstand [4, 5 und 6]{=", only=(1, 9, 10))
    assert findings(book) == [("error", "claim-failed", "09")]
