import datetime
import html
import re
from pathlib import Path

import pytest

from regelwerk.book.files.loader import load_book
from regelwerk.book.folder import Folder
from regelwerk.messages import speaking
from regelwerk.wiki.export import export_book
from regelwerk.wiki.proposals_page import proposals_page
from regelwerk.wiki.sync.state import read_state

FINTE, ANHANG = "proposals/01-finte.md", "proposals/02-anhang.md"
BOOK = {
    "rules/regeln/kampf.md": "# Kampf\n\n## Aktionen\n\n### Hieb\n\nEr trifft.\n\n## Rückzug\n\nEr läuft.\n",
    FINTE: """
        ---
        title: Finte & Öl
        status: offen  # Runde 3
        owner: ""
        ---

        Eine Finte täuscht[^1], siehe [Anhang](02-anhang.md).

        ````patch
        page: regeln/kampf.md
        section: Aktionen > Hieb
        do: after
        ---
        # Finte

        Sie dauert [2]{= 1 + 1} IP und hilft beim [Rückzug](#rueckzug). `</code>`
        ````

        [^1]: Meistens.

        ## Notizen

        - 01.12.2026: Erste Fassung.
        - 02.12.2026: Zweite Fassung.
        """,
    ANHANG: """
        ---
        title: Anhang
        items:
          - {id: 1, title: Läufer, status: offen}
        ---

        Kleinigkeiten.

        ## Nr. 1

        Ein Wort genügt.

        ```patch
        item: 1
        page: regeln/kampf.md
        section: Rückzug
        do: substitute
        old: läuft
        new: flieht
        ```
        """,
}
PAGE, COPY = "vorschlaege", "rules/vorschlaege.wiki-conflict.txt"
TODAY = datetime.date.today().strftime("%d.%m.%Y")


@pytest.fixture
def synced(live, write_book):
    write_book(BOOK)
    live("push")
    return live


def words(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", "", markup)).split())


def code_blocks(shown):
    return [html.unescape(code) for code in re.findall(r"<pre[^>]*>(.*?)</pre>", shown, re.DOTALL)]


def test_the_page_as_the_wiki_shows_it(make_book, make_wiki):
    wiki = make_wiki()
    pages = export_book(make_book(BOOK)).pages
    wiki.store(pages)
    shown = wiki.render(pages)[PAGE]
    text = words(shown)
    assert "Nr. Vorschlag Status Zuständig Setzt voraus 1 Finte & Öl offen 2 Anhang offen 2.1 Läufer offen" in text
    assert "Wo. Kampf: nach dem Abschnitt „Aktionen › Hieb“." in text and "Meistens." in text
    assert "Notizen. 01.12.2026: Erste Fassung." in text and "Vorschlag 2.1 – Läufer Ein Wort genügt. Wo." in text
    assert "wikilink2" not in shown
    assert {*re.findall(r'href="(?:[^"]*vorschlaege)?#(vorschlag_[^"]*)"', shown)} == {
        *re.findall(r'id="(vorschlag_[^"]*)"', shown)
    }
    pasted = wiki.render({"ganz:anderswo": code_blocks(shown)[0]})["ganz:anderswo"]
    assert re.search("<h3[^>]*>Finte</h3>", pasted) and "regeln:kampf#rueckzug" in pasted
    assert "Sie dauert 2 IP und hilft beim Rückzug. </code>" in words(pasted)


def test_the_bundled_proposals_show_their_rule_text_unchanged(bundled_copy, make_wiki):
    book, wiki = load_book(bundled_copy), make_wiki()
    pages = export_book(book).pages
    wiki.store(pages)
    shown = wiki.render({PAGE: pages[PAGE]})[PAGE]
    assert code_blocks(shown) == re.findall(r"<code>\n(.*?)\n</code>", pages[PAGE], re.DOTALL)
    assert shown.count("<strong>Wo.</strong>") == sum(
        page.source.text.count("```patch") for page in book.proposal_pages.values()
    )
    assert "wikilink2" not in shown


def test_rows_for_a_table_are_shown_as_rows(make_book):
    patch = "````patch\npage: a.md\nsection: Maße\ntable: Ding\ndo: end\n---\n| Öl | *2* |\n````\n"
    files = {
        "rules/a.md": "# Maße\n\n| Ding | Zahl |\n|-|-|\n| Seil | 1 |\n",
        FINTE: f"---\ntitle: Öl\nstatus: offen\n---\n\n{patch}",
    }
    assert "<code>\n| Öl | //2// |\n</code>" in proposals_page(make_book(files))


def test_an_english_book_and_one_without_proposals(make_book):
    assert proposals_page(make_book({"rules/a.md": "# A"})) == ""
    text = export_book(make_book(BOOK | {"mkdocs.yml": "plugins: [{regelwerk: {language: en}}]"})).pages["proposals"]
    assert all(word in text for word in ("^ Owner ^", "| open |", "**Where.**", "**Notes.**", "Proposal 2.1"))


def test_status_owner_and_notes_come_back(synced, run):
    finte, anhang = synced.file(FINTE), synced.file(ANHANG)
    synced.edit(PAGE, "Öl]] | offen | ", "Öl]] |  **Verworfen**  | Jörg: allein ")
    synced.edit(PAGE, "Läufer]] | offen", "Läufer]] | geaendert")
    synced.edit(PAGE, "  * 01.12.2026: Erste Fassung.\n", "")
    synced.edit(PAGE, "Zweite Fassung.", "Dritte Fassung.\n  * Zu //stark// im [[regeln:kampf|Kampf]].\n    * Sehr.")
    synced.wiki.store({PAGE: synced.page(PAGE).rstrip() + " 3.12.2026: Lieber „rennt“."})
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
    synced.edit(PAGE, "Zweite Fassung.", "Zweite Fassung.\n\nVon dort.")
    synced("push", code=1)
    synced("pull")
    synced("push")
    assert f"  * 03.12.2026: Von hier.\n  * {TODAY}: Von dort.\n" in synced.page(PAGE)


def test_adopted_in_the_wiki_names_the_command_that_completes_it(synced, run):
    synced.edit(PAGE, "Öl]] | offen", "Öl]] | übernommen")
    assert "regelwerk proposal accept 1" in synced("pull")
    assert "status: übernommen  # Runde 3" in synced.file(FINTE)
    assert "proposal-never-applied" in run(synced.root, "check").output
    assert run(synced.root, "proposal", "accept", "1").exit_code == 0
    synced("push")
    assert "Sie dauert 2 IP" in synced.page("regeln:kampf")

    synced.edit(PAGE, "Öl]] | übernommen", "Öl]] | offen")
    assert "regelwerk proposal reopen 1" in synced("pull")
    assert FINTE in run(synced.root, "check").output
    assert run(synced.root, "proposal", "reopen", "1", "--note", "Doch nicht.").exit_code == 0
    assert "Finte" not in synced.file("rules/regeln/kampf.md")


def test_an_appendix_adopted_in_the_wiki_is_noticed_too(synced, run):
    synced.edit(PAGE, "Anhang]] | offen", "Anhang]] | übernommen")
    assert "regelwerk proposal accept 2" in synced("pull")
    assert run(synced.root, "proposal", "accept", "2").exit_code == 0
    assert "flieht" in synced.file("rules/regeln/kampf.md")


@pytest.mark.parametrize(
    ("old", "new", "kept"),
    [
        ("Öl]] | offen", "Öl]] | erledigt", "status: erledigt"),
        ("Sie dauert 2", "Sie dauert 7", "Sie dauert 7"),
        ("Kleinigkeiten.", "", "Kleinigkeiten."),
        ("| 2 | [[", "| 3 | Neue Idee | offen | | |\n| 2 | [[", "Neue Idee"),
        ("Zweite Fassung.", "Zweite Fassung.\n\n| Öl | 3 |", "| Öl | 3 |"),
        ("Vorschlag 1 – Finte & Öl", "Täuschung", "Täuschung"),
    ],
)
def test_other_edits_are_neither_overwritten_nor_dropped(synced, run, old, new, kept):
    files = synced.file(FINTE), synced.file(ANHANG)
    synced.edit(PAGE, old, new)
    edited = synced.page(PAGE)
    synced("pull", code=1)
    assert kept in synced.file(COPY) and COPY in run(synced.root, "check").output
    synced("push", code=1)
    assert synced.page(PAGE) == edited and (synced.file(FINTE), synced.file(ANHANG)) == files
    (synced.root / COPY).unlink()
    synced("push")
    assert "no differences" in synced("diff") and ": nothing." in synced("pull")
    assert new.split("\n")[0] in synced.page(PAGE) and kept.removeprefix("status: ") in synced.page(PAGE)
    assert ("Nicht übernommen." in synced.page(PAGE)) == bool(new)


def leave(live, text):
    live.edit(PAGE, "Kleinigkeiten.\n\n**", f"Kleinigkeiten.\n\n{text}\n\n**")
    live("pull", code=1)
    (live.root / COPY).unlink()
    live("push")


def test_what_was_not_taken_over_stays_until_it_is_deleted_in_the_wiki(synced):
    leave(synced, "===== Idee: Öl =====\n\n<code>brennt</code>")
    leave(synced, "Größere Würfel!")
    synced.change(FINTE, "täuscht", "trügt")
    synced("push")
    shown = synced.wiki.render({PAGE: synced.page(PAGE)})[PAGE]
    assert [code.strip() for code in code_blocks(shown)[:2]] == [
        "Bei Vorschlag 2:\n\n===== Idee: Öl =====\n\n<code>brennt</code>",
        "Bei Vorschlag 2:\n\nGrößere Würfel!",
    ]
    synced.save(PAGE, re.sub(r"(?s)\*\*Nicht übernommen.*?</file>", "", synced.page(PAGE)))
    synced("pull")
    synced("push")
    assert "Idee" not in synced.page(PAGE) and "Größere Würfel!" in synced.page(PAGE)


def test_the_summary_follows_the_terminal_and_the_file_of_leftovers_the_book(synced):
    synced.edit(PAGE, "Kleinigkeiten.\n\n**", "Kleinigkeiten.\n\nGrößere Würfel!\n\n**")
    assert synced("pull", code=1).endswith(": 1 conflict. 1 error.\n")
    assert f"\nVorschlag 2, {ANHANG}:\n\n<<<<<<< book\n" in synced.file(COPY)
    with speaking("de"), pytest.MonkeyPatch.context() as patch:
        patch.setenv("REGELWERK_LANGUAGE", "de")
        said = synced("push", code=1)
    assert "vorschlaege  (wird erst gesendet, wenn der Konflikt gelöst ist)" in said
    assert said.endswith(f"An {synced.url} gesendet: 1 Konflikt. 1 Fehler.\n")


def test_what_the_book_takes_over_is_not_shown_twice(synced):
    leave(synced, "Größere Würfel!")
    synced.change(ANHANG, "Kleinigkeiten.", "Kleinigkeiten.\n\nGrößere Würfel!")
    synced("push")
    synced.change(ANHANG, "Größere", "Kleinere")
    synced("push")
    assert "Größere" not in synced.page(PAGE) and "Nicht übernommen" not in synced.page(PAGE)


def test_the_groups_own_page_of_that_name_is_not_erased(live, write_book):
    write_book(BOOK)
    live.save(PAGE, "====== Unsere Ideen ======\n\nMehr Drachen.")
    live("pull", code=1)
    (live.root / COPY).unlink()
    live("push")
    assert "Mehr Drachen." in live.page(PAGE)


def test_the_state_keeps_leftovers_as_it_was_frozen():
    folder, path = Folder(Path(__file__).parents[1] / "releases/0.2"), "wiki-sync/wiki.example.org.json"
    state = read_state(folder, path)
    assert state.leftovers == [("2", "Größere Würfel!\n\nBitte.")] and state.encoded() == folder.read_bytes(path)


def test_two_people_may_write_the_same_note(synced):
    for count in (1, 2, 3):
        synced.edit(PAGE, "Zweite Fassung.", "Zweite Fassung.\n  * Dafür.")
        synced("pull")
        assert synced.file(FINTE).count("Dafür.") == count
        if count == 2:
            synced("push")
    synced("push")
    synced.save(PAGE, synced.page(PAGE).replace(f"  * {TODAY}: Dafür.\n", "", 1))
    synced("pull")
    assert synced.file(FINTE).count("Dafür.") == 2


def test_a_note_that_moves_or_that_the_book_has_already_is_not_doubled(synced):
    first, second = "  * 01.12.2026: Erste Fassung.\n", "  * 02.12.2026: Zweite Fassung.\n"
    synced.change(FINTE, "Zweite Fassung.", "Zweite Fassung.\n- 03.12.2026: Dafür.")
    before = synced.file(FINTE)
    synced.edit(PAGE, first + second, second + first + "  * Dafür.\n")
    synced("pull")
    assert synced.file(FINTE) == before


def test_an_edited_note_says_that_it_lost_its_claim(synced):
    synced.change(FINTE, "Erste Fassung.", "Es sind [2]{= 1 + 1} IP.")
    synced("push")
    synced.edit(PAGE, "Es sind 2 IP.", "Es sind nur 2 IP.")
    assert "wiki-claim-removed" in synced("pull")


def test_a_status_changed_on_both_sides_is_a_conflict(synced):
    synced.change(FINTE, "status: offen", "status: geändert")
    synced.edit(PAGE, "Öl]] | offen", "Öl]] | verworfen")
    synced("pull", code=1)
    assert "status: geändert" in synced.file(FINTE) and "status: verworfen" in synced.file(COPY)


def test_a_quoted_reply_under_the_notes_is_a_note(synced):
    synced.edit(PAGE, "Zweite Fassung.", "Zweite Fassung.\n\n> Dagegen!\n> Zu übel.")
    synced("pull")
    assert re.search(rf"Zweite Fassung.\n- {TODAY}: Dagegen!\S*\s*Zu übel.\n", synced.file(FINTE))
    synced("push")
    assert synced.page(PAGE).count("Dagegen!") == 1 and "no differences" in synced("diff")
