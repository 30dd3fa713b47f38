"""Co-authors edit a proposal on its wiki page."""

import pytest

from proposed_book import ANHANG, BOOK, FINTE, KAMPF, MARKUP, ONE, OVERVIEW, TODAY, TWO


def settled(live):
    output = live("pull")
    live("push")
    assert "no differences" in live("diff")
    return output


def test_title_reasons_rule_text_and_a_note_in_one_edit(synced, run):
    before, text = synced.file(FINTE), synced.page(ONE)
    for old, new in {
        "Finte & Öl": "Finte",
        "täuscht": "trügt",
        "Sie dauert 2 IP und": "Sie dauert nur 2 IP und",
        "=== Finte ===": "=== Trug ===",
        "Zweite Fassung.": "Zweite Fassung.\n  * Dafür.",
    }.items():
        text = text.replace(old, new)
    synced.coauthor().save(ONE, text)
    settled(synced)
    assert synced.file(FINTE) == (
        before.replace("Finte & Öl", "Finte")
        .replace("täuscht", "trügt")
        .replace("dauert [2]", "dauert nur [2]")
        .replace("# Finte", "# Trug")
        .replace("Zweite Fassung.", f"Zweite Fassung.\n- {TODAY}: Dafür. (mitautor)")
    )
    assert run(synced.root, "check").exit_code == 0


@pytest.mark.parametrize(
    ("page", "old", "new", "file", "was", "now"),
    [
        (MARKUP, "hilft beim", "nützt beim", FINTE, "hilft beim", "nützt beim"),
        (MARKUP, "Er flieht.", "Er rennt.", ANHANG, "new: flieht", "new: rennt"),
        (TWO, "__flieht__", "__rennt__ davon", ANHANG, "new: flieht", "new: rennt davon"),
        (TWO, "Ein Wort genügt.", "Ein Wort genügt.\n\nOder //zwei//.", ANHANG, "genügt.", "genügt.\n\nOder *zwei*."),
        (
            ONE,
            "\n\n===== Ausw",
            "\n\n=== Preis ===\n\nKeiner.\n\n===== Ausw",
            FINTE,
            "`\n````",
            "`\n\n# Preis\n\nKeiner.\n````",
        ),
        (TWO, "Kleinigkeiten.", "Kleinigkeiten((Fast.)).", ANHANG, "Kleinigkeiten.", "Kleinigkeiten[^1]."),
    ],
)
def test_only_the_edited_words_change(synced, page, old, new, file, was, now):
    before = synced.file(file)
    synced.edit(page, old, new)
    assert "warning" not in settled(synced)
    assert synced.file(file).replace("\n[^1]: Fast.\n", "") == before.replace(was, now)


def test_a_new_value_keeps_its_claim_and_is_checked(synced, run):
    synced.edit(ONE, "dauert 2 IP", "dauert 7 IP")
    synced("pull")
    assert "[7]{= 1 + 1}" in synced.file(FINTE) and "claim-failed" in run(synced.root, "check").output


def test_a_claim_in_the_reasons_stays(synced):
    synced.change(FINTE, "Eine Finte täuscht", "Eine Finte täuscht []{= 3 * 2} Gegner")
    synced("push")
    before = synced.file(FINTE)
    synced.edit(ONE, "6 Gegner", "6 müde Gegner")
    settled(synced)
    assert synced.file(FINTE) == before.replace("Gegner", "müde Gegner")


def test_an_edit_beside_the_substituted_words_widens_the_patch(synced, run):
    synced.edit(TWO, "Er __flieht__.", "Sie __flieht__.\n\nWeit.")
    settled(synced)
    assert run(synced.root, "proposal", "accept", "2.1").exit_code == 0
    assert synced.file(KAMPF) == BOOK[KAMPF].replace("Er läuft.", "Sie flieht.\n\nWeit.")


def test_a_second_edit_before_the_push_and_one_in_the_book_are_merged(synced):
    synced.edit(ONE, "hilft", "nützt")
    synced("pull")
    synced.edit(ONE, "nützt beim", "nützt oft beim")
    synced.change(FINTE, "Sie dauert", "Die Finte dauert")
    settled(synced)
    assert "Die Finte dauert [2]{= 1 + 1} IP und nützt oft beim" in synced.file(FINTE)


def test_reasons_can_be_written_where_there_are_none(synced):
    synced.change(ANHANG, "Kleinigkeiten.\n\n", "")
    synced("push")
    synced.edit(TWO, "===== Begründung =====", "===== Begründung =====\n\nWeil.")
    settled(synced)
    assert "---\n\nWeil.\n\n## Nr. 1" in synced.file(ANHANG)


@pytest.mark.parametrize(
    ("page", "old", "new"),
    [
        (TWO, "<del>läuft</del>", "geht"),
        (ONE, "**Status:** offen", "**Status:** verworfen"),
        (ONE, "Zweite Fassung.", "Zweite Fassung.\n\n| Öl | 3 |"),
        (ONE, "===== Auswirkungen", "===== Meine Meinung =====\n\nZu stark.\n\n===== Auswirkungen"),
        (MARKUP, "Hier steht der", "Hier liegt der"),
    ],
)
def test_any_other_edit_stays_on_its_page_until_it_is_deleted_there(synced, page, old, new):
    files, text = (synced.file(FINTE), synced.file(ANHANG)), synced.page(page)
    synced.edit(page, old, new)
    assert "wiki-not-taken" in settled(synced)
    assert (synced.file(FINTE), synced.file(ANHANG)) == files
    kept = synced.page(page).partition("**Nicht übernommen.**")[2].partition("</code>")[0]
    assert max(set(new.split("\n")) - set(old.split("\n")), key=len) in kept
    synced.save(page, text)
    settled(synced)
    assert synced.page(page) == text


def test_the_text_of_an_adopted_proposal_is_edited_on_the_rule_page(synced, run):
    run(synced.root, "proposal", "accept", "1")
    synced("push")
    synced.edit(ONE, "hilft", "nützt")
    assert "edited on the rule page" in settled(synced) and "nützt" not in synced.file(FINTE)


def test_each_note_carries_the_one_who_wrote_it(synced):
    synced.coauthor("gast").edit(
        ONE, "Zweite Fassung.", "Zweite Fassung.\n  * Viel zu strak für Anfänger.\n  * Gast: Nein."
    )
    synced.coauthor().edit(ONE, "strak für Anfänger.", "stark für Anfänger.\n  * Dafür.")
    settled(synced)
    notes = ("Viel zu stark für Anfänger. (gast)", "Dafür. (mitautor)", "Gast: Nein.")
    assert synced.file(FINTE).endswith("".join(f"- {TODAY}: {note}\n" for note in notes))


VAGUE = """
===== Sprint =====

Wir sind zu langsam.

**Wo.** Irgendwo beim Laufen.

<code>
==== Sprint ====

Er läuft doppelt so weit wie beim [[regeln:kampf#hieb|Hieb]].
</code>

Das wäre alles.
"""
SPRINT, THREE = "proposals/03-sprint.md", "vorschlaege:vorschlag_3"


def test_a_text_without_a_place_is_reworded_placed_and_adopted_from_the_wiki(synced):
    coauthor = synced.coauthor()
    coauthor.save(OVERVIEW, synced.page(OVERVIEW) + VAGUE)
    settled(synced)
    before = synced.file(SPRINT)
    coauthor.edit(THREE, "Er läuft doppelt", "Er rennt im [[regeln:kampf|Kampf]] doppelt")
    coauthor.edit(THREE, "> **Wo.** Irgendwo beim Laufen.", "> **Wo.** Vielleicht hinten.")
    assert "wiki-not-taken" not in settled(synced)
    before = before.replace("Er läuft", "Er rennt im [Kampf](/regeln/kampf.md)")
    assert synced.file(SPRINT) == before.replace('"Irgendwo beim Laufen', '"Vielleicht hinten')
    coauthor.edit(THREE, "Vielleicht hinten.", "[[regeln:kampf]], nach dem Abschnitt „Rückzug“.")
    coauthor.edit(OVERVIEW, "Sprint]] | offen", "Sprint]] | übernommen")
    synced("sync")
    assert "Er läuft.\n\n### Sprint\n\nEr rennt im [Kampf](kampf.md) doppelt" in synced.file(KAMPF)
    assert "Das wäre alles." in synced.page(THREE)
