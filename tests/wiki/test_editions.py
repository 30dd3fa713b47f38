"""An edition in a real DokuWiki: it gets nothing that is left out, and a pull takes none of that away."""

import json

import pytest

from proposal_books import patch, proposal
from secret_book import BOOK, KAMPF, leaks


def in_wiki(live):
    data = live.wiki.page_file("start").parents[1]
    return leaks(*(data / name for name in ("pages", "media", "attic", "meta")), live.root / "wiki-sync")


def own_files(live):
    return {name: content for name, content in live.files().items() if not name.startswith("wiki-sync/")}


@pytest.fixture
def players(live, write_book):
    write_book(BOOK)
    live("sync", "--edition", "spieler")
    return live


def test_the_state_remembers_the_edition(players, run):
    before = own_files(players)
    assert "Der Drache hat 70 LP" in players.page("start")
    players.change("rules/kampf.md", "Zyxw pariert immer", "Zyxw pariert immer gut")
    for command in (["push", "--prune", "--restore"], ["pull", "--prune"], ["sync", "--prune"]):
        assert ": nothing." in players(*command)
    assert "no differences" in players("diff")
    assert "gets the edition `spieler`, not `alles`" in players("push", "--edition", "alles", code=1)
    assert (in_wiki(players), own_files(players).keys()) == ({}, before.keys())

    (state,) = (players.root / "wiki-sync").iterdir()
    assert [*json.loads(state.read_bytes()).items()][:2] == [("version", 2), ("edition", "spieler")]
    state.rename(state.with_name("umgezogen.json"))
    assert "another gets only the edition `spieler`" in players("push", code=1)
    assert in_wiki(players) == {}


def test_edits_around_boxes_leave_them_alone(players):
    players.edit("kampf", "trifft oft.((Meistens.))", "trifft selten.")
    players.edit("kampf", "Sie dauert lange.\n\n", "")
    players.edit("kampf", "Ducken", "Tief ducken")
    players.edit("start", "kennen", "mögen")
    players.edit("vorschlaege:vorschlag_1", "Anders als", "Besser als")
    players("sync", "--prune")
    edited = KAMPF.replace("oft.[^beide]", "selten.").replace("Sie dauert lange.\n\n", "")
    assert players.file("rules/kampf.md") == edited.replace("Ducken", "Tief ducken")
    assert players.file("rules/index.md") == BOOK["rules/index.md"].replace("kennen", "mögen")
    assert players.file("proposals/01-bonus.md") == BOOK["proposals/01-bonus.md"].replace("Anders", "Besser")
    assert in_wiki(players) == {}


def test_what_would_cost_a_box_is_a_conflict_and_the_report_keeps_the_secret(players):
    players.edit("kampf", "  * Schild hoch\n  * Ducken\n  * Fliehen\n", "")
    players.save("monster:ork", "")
    players.save("feind-zyxw", "====== Mein Feind ======")
    output = players("sync", "--prune", code=1)
    assert all(f"error[{code}]" in output for code in ("wiki-conflict", "wiki-not-pruned", "wiki-in-the-way"))
    assert "Zyxw duckt sich nie." in players.file("rules/kampf.md")
    assert all(players.file(name) == BOOK[name] for name in ("rules/monster/ork.md", "rules/feind-zyxw.md"))
    assert "Konflikt" in players.page("pruefbericht")
    assert "zyxw" not in players.page("pruefbericht").lower()


def test_the_report_tells_of_an_error_in_a_box_without_its_words(players):
    players.change("rules/kampf.md", "    ja", "    nein")
    players.change("rules/kampf.md", "Zyxw pariert immer.", "Zyxw pariert [7]{= bonus} Mal, [Zyxw](zyxw-fehlt.md).")
    players.change("proposals/12-finte.md", "[5]{= zyxw_a}", "[6]{= zyxw_a} [Zyxw](zyxw-weg.md)")
    players.change("rules/index.md", "[]{= zyxw_drache}", "[]{= zyxw_drache(1)}")
    players("sync", code=1)
    assert "den das Wiki nicht zeigt" in players.page("pruefbericht")
    assert in_wiki(players) == {}


def test_a_proposal_from_the_wiki_and_its_adoption_leave_the_boxes_alone(players):
    coauthor = players.coauthor()
    coauthor.edit("kampf", "Sie dauert lange.", "Sie dauert kurz.", "Vorschlag: Flinke Parade")
    players.edit("kampf", "===== Rast =====", "===== Pause =====")
    players("sync")
    assert "Sie dauert kurz" in players.page("vorschlaege:vorschlag_13")
    players.edit("vorschlaege", "Flinke Parade]] | offen", "Flinke Parade]] | übernommen")
    players("sync")
    assert players.file("rules/kampf.md") == KAMPF.replace("lange", "kurz").replace("## Rast", "## Pause")
    assert in_wiki(players) == {}


def test_the_boxes_of_a_proposal_outlast_its_rewording_and_come_with_its_adoption(players):
    players.edit("vorschlaege:vorschlag_12", "Einer wacht.", "Zwei wachen.")
    players.edit("vorschlaege:vorschlag_12", "Sie täuscht.", "Sie trügt.")
    players("sync")
    reworded = BOOK["proposals/12-finte.md"].replace("Einer wacht", "Zwei wachen").replace("täuscht", "trügt")
    assert players.file("proposals/12-finte.md") == reworded
    players.edit("vorschlaege", "Die Finte]] | offen", "Die Finte]] | übernommen")
    players("sync")
    assert all("Zyxw schleicht" in players.file(f"rules/{name}.md") for name in ("kampf", "finte"))
    assert "Zwei wachen." in players.page("kampf")
    assert in_wiki(players) == {}


def test_a_pasted_rule_text_brings_its_box(live, write_book):
    text = "Wer rastet, stellt eine Wache auf, die bis zum Morgen nicht schläft."
    change = proposal(patch("do: end", f"{text}\n\n!!! spielleitung\n    Zyxw"))
    config = "plugins: [{regelwerk: {editions: {spieler: {without: spielleitung}}}}]"
    write_book({"mkdocs.yml": config, "rules/kampf.md": "# Kampf\n\nEin Schlag.\n", "proposals/1-a.md": change})
    live("sync", "--edition", "spieler")
    live.edit("kampf", "Ein Schlag.", f"Ein Schlag.\n\n{text}")
    live("sync")
    assert (live.file("rules/kampf.md").count(text), "Zyxw" in live.file("rules/kampf.md")) == (1, True)
    assert "status: übernommen" in live.file("proposals/1-a.md")
    assert in_wiki(live) == {}


def test_a_note_and_the_introduction_keep_their_boxes(live, write_book):
    notes = "".join(f"- 24.12.2026: {word}\n\n    !!! spielleitung\n        Zyxw\n\n" for word in ("Eins", "Zwei"))
    introduction = "# Ideen\n\nVorn.\n\n!!! spielleitung\n    Zyxw\n\nHinten.\n"
    files = {"proposals/1-a.md": proposal("Grund.\n\n## Notizen\n\n" + notes), "proposals/index.md": introduction}
    write_book({"mkdocs.yml": BOOK["mkdocs.yml"].replace("runde", "#"), "rules/index.md": "# Start\n", **files})
    live("sync", "--edition", "spieler")
    live.edit("vorschlaege:vorschlag_1", "Eins\n  * 24.12.2026: Zwei", "Drei")
    live.edit("vorschlaege", "Vorn.\n\nHinten.", "Ganz anders.")
    assert "holds text that the wiki does not show" in live("sync")
    assert [live.file(name).count("Zyxw") for name in files] == [2, 1]
    assert "Drei" in live.page("vorschlaege:vorschlag_1")
    assert in_wiki(live) == {}


def test_a_wiki_that_had_the_whole_book_is_pruned(live, write_book):
    write_book(BOOK)
    live("push")
    before = own_files(live)
    assert "It has had the whole book before" in live("sync", "--edition", "spieler", "--prune")
    data = live.wiki.page_file("start").parents[1]
    assert (leaks(data / "pages", data / "media"), own_files(live)) == ({}, before)


def test_house_rules_go_to_the_wiki_and_never_into_the_pages(live, write_book):
    write_book(BOOK)
    live("sync", "--edition", "runde")
    assert "Siehe dort und da." in live.page("kampf")
    assert "✎ //Hausregel//" in live.page("kampf")
    assert "Mehr Bonus]] | Hausregel |" in live.page("vorschlaege")
    live.edit("vorschlaege", "Anmerkung]] | offen | |", "Anmerkung]] | offen | Ida |")
    live.edit("kampf", "Sie dauert lange", "Sie dauert ewig")
    live("sync")
    assert live.file("rules/kampf.md") == KAMPF.replace("lange", "ewig")
    assert live.file("proposals/01-bonus.md") == BOOK["proposals/01-bonus.md"]
    assert "Siehe dort und da." in live.page("kampf")
    assert "Into the book: nothing. Into the wiki: nothing." in live("sync")

    live.edit("finte", "täuscht", "trügt")
    live.edit("kampf", "dort und da", "hier")
    output = live("sync", code=1)
    assert "a house rule brings this page" in output
    assert "wiki-conflict" in output
    assert not (live.root / "rules/finte.md").exists()
    assert in_wiki(live) == {}


def test_an_edit_that_takes_a_house_rules_place_is_kept_and_told(live, write_book):
    config = "plugins: [{regelwerk: {editions: {runde: {with: 1}}}}]"
    change = proposal(patch("paragraph: Ein Schlag | do: after", "Oder zwei."))
    write_book(
        {"mkdocs.yml": config, "rules/kampf.md": "# Kampf\n\nEin Schlag trifft oft.\n", "proposals/1-a.md": change}
    )
    live("sync", "--edition", "runde")
    live.edit("kampf", "Ein Schlag", "Ein Hieb")
    assert "patch-no-place" in live("sync", code=1)
    assert "Ein Hieb trifft" in live.file("rules/kampf.md")
