import re
from pathlib import Path

import pytest

from proposed_book import ANHANG, BOOK, FINTE, ONE, OVERVIEW, TODAY, TWO, code_blocks
from regelwerk.book.folder import Folder
from regelwerk.messages import speaking
from regelwerk.wiki.merge.leftovers import Leftover
from regelwerk.wiki.sync.state import read_state

COPY = "rules/vorschlaege.wiki-conflict.txt"


def test_status_owner_and_notes_come_back(synced, run):
    finte, anhang = synced.file(FINTE), synced.file(ANHANG)
    synced.edit(OVERVIEW, "Öl]] | offen | ", "Öl]] |  **Verworfen**  | Jörg: allein ")
    synced.edit(OVERVIEW, "Läufer]] | offen", "Läufer]] | geaendert")
    synced.edit(ONE, "  * 01.12.2026: Erste Fassung.\n", "")
    synced.edit(ONE, "Zweite Fassung.", "Dritte Fassung.\n  * Zu //stark// im [[regeln:kampf|Kampf]].\n    * Sehr.")
    synced.wiki.store({TWO: synced.page(TWO) + "3.12.2026, Nr. 1: Lieber „rennt“."})
    synced("pull")
    assert synced.file(FINTE) == finte.replace("offen", "verworfen").replace('""', '"Jörg: allein"').replace(
        "- 01.12.2026: Erste Fassung.\n- 02.12.2026: Zweite Fassung.",
        f"- 02.12.2026: Dritte Fassung.\n- {TODAY}: Zu *stark* im [Kampf](../rules/regeln/kampf.md).\n\n  - Sehr.",
    )
    note = "\n## Notizen\n\n- 03.12.2026, Nr. 1: Lieber „rennt“.\n"
    assert synced.file(ANHANG) == anhang.replace("offen", "geändert") + note
    assert run(synced.root, "check").exit_code == 0
    before = synced.file(FINTE), synced.file(ANHANG)
    synced("pull")
    synced("push")
    assert (synced.file(FINTE), synced.file(ANHANG)) == before and "no differences" in synced("diff")


def test_notes_from_both_sides_are_both_kept(synced):
    synced.change(FINTE, "Zweite Fassung.", "Zweite Fassung.\n- 03.12.2026: Von hier.")
    synced.edit(ONE, "Zweite Fassung.", "Zweite Fassung.\n\nVon dort.")
    synced("push", code=1)
    synced("pull")
    synced("push")
    assert f"  * 03.12.2026: Von hier.\n  * {TODAY}: Von dort.\n" in synced.page(ONE)


def test_adopted_in_the_wiki_names_the_command_that_completes_it(synced, run):
    synced.edit(OVERVIEW, "Öl]] | offen", "Öl]] | übernommen")
    assert "regelwerk proposal accept 1" in synced("pull")
    assert "status: übernommen  # Runde 3" in synced.file(FINTE)
    assert "proposal-never-applied" in run(synced.root, "check").output
    assert run(synced.root, "proposal", "accept", "1").exit_code == 0
    synced("push")
    assert "Sie dauert 2 IP" in synced.page("regeln:kampf")

    synced.edit(OVERVIEW, "Öl]] | übernommen", "Öl]] | offen")
    assert "regelwerk proposal reopen 1" in synced("pull")
    assert FINTE in run(synced.root, "check").output
    assert run(synced.root, "proposal", "reopen", "1", "--note", "Doch nicht.").exit_code == 0
    assert "Finte" not in synced.file("rules/regeln/kampf.md")


def test_an_appendix_adopted_in_the_wiki_is_noticed_too(synced, run):
    synced.edit(OVERVIEW, "Anhang]] | offen", "Anhang]] | übernommen")
    assert "regelwerk proposal accept 2" in synced("pull")
    assert run(synced.root, "proposal", "accept", "2").exit_code == 0
    assert "flieht" in synced.file("rules/regeln/kampf.md")


@pytest.mark.parametrize(
    ("old", "new", "kept"),
    [
        ("Öl]] | offen", "Öl]] | erledigt", "status: erledigt"),
        ("Jeder Vorschlag hat", "Jeder Einfall hat", "Jeder Einfall hat"),
        ("===== Übersicht =====", "", "Übersicht"),
        ("| 2 | [[", "| 3 | Neue Idee | offen | | |\n| 2 | [[", "Neue Idee"),
        ("Finte & Öl]]", "Täuschung]]", "Täuschung"),
    ],
)
def test_other_edits_are_neither_overwritten_nor_dropped(synced, run, old, new, kept):
    files = synced.file(FINTE), synced.file(ANHANG)
    synced.edit(OVERVIEW, old, new)
    edited = synced.page(OVERVIEW)
    synced("pull", code=1)
    assert kept in synced.file(COPY) and COPY in run(synced.root, "check").output
    synced("push", code=1)
    assert synced.page(OVERVIEW) == edited and (synced.file(FINTE), synced.file(ANHANG)) == files
    (synced.root / COPY).unlink()
    synced("push")
    assert "no differences" in synced("diff") and ": nothing." in synced("pull")
    assert new.split("\n")[0] in synced.page(OVERVIEW) and kept.removeprefix("status: ") in synced.page(OVERVIEW)
    assert ("Nicht übernommen." in synced.page(OVERVIEW)) == bool(new)


def leave(live, text):
    live.edit(OVERVIEW, "===== So schlägst", f"{text}\n\n===== So schlägst")
    live("pull", code=1)
    (live.root / COPY).unlink()
    live("push")


def test_what_was_not_taken_over_stays_until_it_is_deleted_in_the_wiki(synced):
    leave(synced, "Idee: Öl\n\n<code>brennt</code>")
    leave(synced, "Größere Würfel!")
    synced.change(FINTE, "title: Finte", "title: Trug")
    synced("push")
    shown = synced.wiki.render({OVERVIEW: synced.page(OVERVIEW)})[OVERVIEW]
    assert [code.strip() for code in code_blocks(shown)[:2]] == [
        "Idee: Öl\n\n<code>brennt</code>",
        "Größere Würfel!",
    ]
    synced.save(OVERVIEW, re.sub(r"(?s)\*\*Nicht übernommen.*?</file>", "", synced.page(OVERVIEW)))
    synced("pull")
    synced("push")
    assert "Idee" not in synced.page(OVERVIEW) and "Größere Würfel!" in synced.page(OVERVIEW)


def test_the_summary_follows_the_terminal_and_the_file_of_leftovers_the_book(synced):
    synced.edit(OVERVIEW, "Anhang]] | offen", "Anhang]] | erledigt")
    assert synced("pull", code=1).endswith(": 1 conflict. 1 error.\n")
    assert f"\nVorschlag 2, {ANHANG}:\n\n<<<<<<< book\n" in synced.file(COPY)
    with speaking("de"), pytest.MonkeyPatch.context() as patch:
        patch.setenv("REGELWERK_LANGUAGE", "de")
        said = synced("push", code=1)
    assert "vorschlaege  (wird erst gesendet, wenn der Konflikt gelöst ist)" in said
    assert said.endswith(f"An {synced.url} gesendet: 1 Konflikt. 1 Fehler.\n")


def test_what_the_book_takes_over_is_not_shown_twice(synced):
    synced.edit(TWO, "~~NOTOC~~", "~~NOTOC~~\n\nGrößere Würfel!")
    synced("pull")
    synced("push")
    assert "Nicht übernommen" in synced.page(TWO)
    synced.change(ANHANG, "Kleinigkeiten.", "Kleinigkeiten.\n\nGrößere Würfel!")
    synced("push")
    synced.change(ANHANG, "Größere", "Kleinere")
    synced("push")
    assert "Größere" not in synced.page(TWO) and "Nicht übernommen" not in synced.page(TWO)


def test_the_groups_own_page_of_that_name_is_not_erased(live, write_book):
    write_book(BOOK)
    live.save(OVERVIEW, "====== Unsere Ideen ======\n\nMehr Drachen.")
    live("pull", code=1)
    (live.root / COPY).unlink()
    live("push")
    assert "Mehr Drachen." in live.page(OVERVIEW)


def test_the_state_keeps_leftovers_as_it_was_frozen():
    folder, path = Folder(Path(__file__).parents[1] / "releases/0.2"), "wiki-sync/wiki.example.org.json"
    state = read_state(folder, path)
    assert state.leftovers == [Leftover("2", "Größere Würfel!\n\nBitte."), Leftover("", "Zu stark!", ONE)]
    assert state.encoded() == folder.read_bytes(path)


def test_two_people_may_write_the_same_note(synced):
    for count in (1, 2, 3):
        synced.edit(ONE, "Zweite Fassung.", "Zweite Fassung.\n  * Dafür.")
        synced("pull")
        assert synced.file(FINTE).count("Dafür.") == count
        if count == 2:
            synced("push")
    synced("push")
    synced.save(ONE, synced.page(ONE).replace(f"  * {TODAY}: Dafür.\n", "", 1))
    synced("pull")
    assert synced.file(FINTE).count("Dafür.") == 2


def test_a_note_that_moves_or_that_the_book_has_already_is_not_doubled(synced):
    first, second = "  * 01.12.2026: Erste Fassung.\n", "  * 02.12.2026: Zweite Fassung.\n"
    synced.change(FINTE, "Zweite Fassung.", "Zweite Fassung.\n- 03.12.2026: Dafür.")
    before = synced.file(FINTE)
    synced.edit(ONE, first + second, second + first + "  * Dafür.\n")
    synced("pull")
    assert synced.file(FINTE) == before


def test_an_edited_note_says_that_it_lost_its_claim(synced):
    synced.change(FINTE, "Erste Fassung.", "Es sind [2]{= 1 + 1} IP.")
    synced("push")
    synced.edit(ONE, "Es sind 2 IP.", "Es sind nur 2 IP.")
    assert "wiki-claim-removed" in synced("pull")


def test_a_status_changed_on_both_sides_is_a_conflict(synced):
    synced.change(FINTE, "status: offen", "status: geändert")
    synced.edit(OVERVIEW, "Öl]] | offen", "Öl]] | verworfen")
    synced("pull", code=1)
    assert "status: geändert" in synced.file(FINTE) and "status: verworfen" in synced.file(COPY)


def test_a_quoted_reply_under_the_notes_is_a_note(synced):
    synced.edit(ONE, "Zweite Fassung.", "Zweite Fassung.\n\n> Dagegen!\n> Zu übel.")
    synced("pull")
    assert re.search(rf"Zweite Fassung.\n- {TODAY}: Dagegen!\S*\s*Zu übel.\n", synced.file(FINTE))
    synced("push")
    assert synced.page(ONE).count("Dagegen!") == 1 and "no differences" in synced("diff")


SECTION = """
===== 3. Sturmlauf =====

Wer rennt, trifft härter.

**Wo.** Kampf, nach dem Abschnitt „Hieb“.

<code>
==== Sturmlauf ====

Er gibt **+2** Schaden.
</code>

**Notizen.** Zu stark?
"""


@pytest.mark.parametrize(
    ("row", "owner"), [("", "gast"), ("| 3 | [[#3. Sturmlauf|Sturmlauf]] | offen | Anke |\n", "Anke")]
)
def test_a_new_section_becomes_a_proposal(synced, run, row, owner):
    synced.coauthor("gast").save(OVERVIEW, synced.page(OVERVIEW).replace("| 2 | [[", f"{row}| 2 | [[") + SECTION)
    assert "created  proposals/03-sturmlauf.md" in synced("pull")
    synced("push")
    assert f"Sturmlauf]] | offen | {owner} |" in synced.page(OVERVIEW) and "härter" not in synced.page(OVERVIEW)
    assert all(text in synced.page("vorschlaege:vorschlag_3") for text in ("härter", "Er gibt **+2**", "Zu stark?"))
    assert run(synced.root, "proposal", "accept", "3").exit_code == 0
    assert "Er trifft.\n\n### Sturmlauf\n\nEr gibt **+2** Schaden." in synced.file("rules/regeln/kampf.md")


def test_a_section_without_a_place_or_rule_text_is_a_proposal_too(synced):
    vague = SECTION.replace("Kampf, nach dem Abschnitt „Hieb“", "Irgendwo")
    synced.save(
        OVERVIEW, synced.page(OVERVIEW) + vague + "\n==== Drachen ====\n\nMehr.\n\n===== Orks =====\n\nWeniger.\n"
    )
    assert "proposal-unplaced" in synced("pull")
    synced("push")
    assert all(text in synced.page("vorschlaege:vorschlag_3") for text in ("Er gibt **+2**", "Irgendwo", "Mehr."))
    assert "Weniger." in synced.page("vorschlaege:vorschlag_4")


def test_a_page_that_was_imported_gives_way_but_for_what_is_new_on_it(live, run):
    table = "^ Nr. ^ Idee ^ Status ^ Wer ^\n| 3 | Sturmlauf | offen | |\n"
    pages = {
        "regeln:kampf": "====== Kampf ======\n\n==== Hieb ====\n\nEr trifft.\n",
        OVERVIEW: f"====== Ideen ======\n\nHier sammeln wir.\n\n{table}{SECTION}",
    }
    live.wiki.store(pages)
    assert run(live.root, "import", live.wiki.data / "pages", "--proposals", OVERVIEW).exit_code == 0
    live.edit(OVERVIEW, "trifft härter", "trifft weicher")
    live("sync")
    assert code_blocks(live.wiki.render({OVERVIEW: live.page(OVERVIEW)})[OVERVIEW]) == ["Wer rennt, trifft weicher."]


README = "proposals/README.md"
INTRODUCTION = """Wir spielen [2]{= 1 + 1} Runden [Kampf](../rules/regeln/kampf.md).

## Übersicht

| Nr. | Abend | Wetter | Ort |
|---|---|---|---|
| 1 | Montag | Regen | Hof |

Bis dann.

<!-- bleibt -->
"""


@pytest.mark.parametrize("title", ["", "# Unsere Ideen\n\n"])
def test_the_introduction_stands_above_the_table_and_takes_edits(synced, write_book, title):
    write_book({README: title + INTRODUCTION})
    synced("push")
    assert synced.page(OVERVIEW).startswith(f"====== {'Unsere Ideen' if title else 'Regelvorschläge'} ======\n\nWir sp")
    text = synced.page(OVERVIEW).replace("Wir spielen", "Wir testen").replace("| Hof", "| Keller")
    text = text.replace("Bis dann.", "Bis dann.\n\nBringt //Würfel// mit.").replace(
        "Öl]] | offen |", "Öl]] | offen | Ida"
    )
    synced.coauthor().save(OVERVIEW, text)
    synced("sync")
    edited = INTRODUCTION.replace("spielen", "testen").replace("Hof", "Keller")
    assert synced.file(README) == title + edited.replace("Bis dann.", "Bis dann.\n\nBringt *Würfel* mit.")
    assert "owner: Ida" in synced.file(FINTE) and "Nicht übernommen" not in synced.page(OVERVIEW)


def test_an_introduction_that_both_sides_changed_is_kept_in_the_wiki(synced, write_book):
    write_book({README: "Montags.\n"})
    synced("push")
    write_book({README: "Dienstags.\n"})
    synced.edit(OVERVIEW, "Montags", "Freitags")
    synced("sync")
    assert synced.file(README) == "Dienstags.\n" and "Freitags" in synced.page(OVERVIEW)
