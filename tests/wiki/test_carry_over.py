"""A wiki and a sync state as version 0.1 left them, with every proposal on one page."""

import shutil
from pathlib import Path

import pytest

from proposed_book import ANHANG, FINTE, MARKUP, ONE, OVERVIEW, TODAY, TWO

FROZEN = Path(__file__).parents[1] / "releases/wiki-0.1"


@pytest.fixture
def old(live):
    shutil.copytree(FROZEN / "book", live.root, dirs_exist_ok=True)
    shutil.copytree(FROZEN / "pages", live.wiki.data / "pages", dirs_exist_ok=True)
    state = live.root / "wiki-sync/wiki.example.org.json"
    state.rename(state.with_name(f"127.0.0.1_{live.wiki.port}.json"))
    return live


def test_an_untouched_wiki_gets_the_new_pages(old):
    before = old.files()
    assert ": nothing." in old("pull") and old.files() == before
    old("push")
    assert "Erste Fassung." in old.page(ONE) and "Läufer" in old.page(TWO) and "Sie dauert 2 IP" in old.page(MARKUP)
    assert "Erste Fassung." not in old.page(OVERVIEW) and f"[[{ONE}|die Finte]]" in old.page("start")
    assert "no differences" in old("diff")


@pytest.mark.parametrize("pushes_first", [False, True])
def test_edits_that_were_not_pulled_yet_arrive(old, pushes_first):
    finte, anhang, text = old.file(FINTE), old.file(ANHANG), old.page(OVERVIEW)
    for was, now in {
        "Öl]] | offen | ": "Öl]] | geändert | Anke ",
        "täuscht": "trügt",
        "hilft beim": "nützt beim",
        "Zweite Fassung.": "Zweite Fassung.\n  * Dafür.",
    }.items():
        text = text.replace(was, now)
    old.coauthor().save(OVERVIEW, text.rstrip() + " Lieber „rennt“.")
    old.edit("start", "Willkommen.", "Willkommen! [[vorschlaege#vorschlag_2_anhang|Mehr]]")
    if pushes_first:
        old("push", code=1)
        old.coauthor("gast").edit(ONE, "Zweite Fassung.", "Zweite Fassung.\n  * Dagegen.")
    old("pull")
    old("push")
    notes = f"- {TODAY}: Dafür. (mitautor)\n" + f"- {TODAY}: Dagegen. (gast)\n" * pushes_first
    finte = finte.replace("offen", "geändert").replace('""', "Anke").replace("täuscht", "trügt")
    assert old.file(FINTE) == finte.replace("hilft", "nützt") + notes
    assert old.file(ANHANG) == f"{anhang}\n## Notizen\n\n- {TODAY}, Nr. 1: Lieber „rennt“. (mitautor)\n"
    assert "[Mehr](../proposals/02-anhang.md)" in old.file("rules/index.md") and "no differences" in old("diff")


@pytest.mark.parametrize(
    ("was", "now"),
    [
        ("nach dem Abschnitt", "vor dem Abschnitt"),
        ("\nflieht\n", "\nrennt\n"),
        ("Vorschlag 1 – Finte & Öl", "Täuschung"),
    ],
)
def test_what_no_proposal_takes_stays_in_the_wiki(old, was, now):
    files = old.file(FINTE), old.file(ANHANG)
    old.edit(OVERVIEW, was, now)
    old("pull", code=1)
    (old.root / "rules/vorschlaege.wiki-conflict.txt").unlink()
    old("push")
    assert now.strip() in old.page(OVERVIEW) and (old.file(FINTE), old.file(ANHANG)) == files


def test_a_new_section_between_the_old_ones_becomes_a_proposal(old):
    finte = old.file(FINTE)
    old.edit(OVERVIEW, "===== Vorschlag 2", "===== Orks =====\n\nWeniger.\n\n**Notizen.**\n\n===== Vorschlag 2")
    old("pull")
    assert "Weniger." in old.file("proposals/03-orks.md") and old.file(FINTE) == finte


def test_an_edit_of_a_rule_text_arrives_though_the_rest_of_it_reads_otherwise_by_now(old):
    old.change(FINTE, "# Finte", "# Trug")
    finte = old.file(FINTE)
    old.edit(OVERVIEW, "hilft beim", "nützt beim")
    old("pull")
    assert old.file(FINTE) == finte.replace("hilft", "nützt")
