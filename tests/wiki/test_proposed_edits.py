"""Co-authors propose, adopt and rename on the rule pages, through the wiki's edit form."""

import pytest

from proposed_book import ANHANG, BOOK, FINTE, KAMPF, MARKUP, OVERVIEW, code_blocks
from regelwerk.wiki.merge.proposals.proposed_edits import parted, proposed_title
from regelwerk.wiki.page_edits import PageEdit

PAGE = "regeln:kampf"


def settled(live, run):
    output = live("pull")
    live("push")
    files = live.files()
    assert "no differences" in live("diff") and ": nothing." in live("pull") and live.files() == files
    assert run(live.root, "check").output.endswith("No errors.\n"), run(live.root, "check").output
    return output


def accepted(live, run, number):
    assert run(live.root, "proposal", "accept", number).exit_code == 0
    return live.file(KAMPF)


@pytest.mark.parametrize(
    ("summary", "title"),
    [
        ("Vorschlag: Mehr  Wucht", "Mehr Wucht"),
        ("proposal:Größer", "Größer"),
        ("[Hieb] Vorschlag: Wucht", "Wucht"),
        ("Vorschlag: Wucht [Hieb] ", "Wucht"),
        ("[Hieb] Vorschlag:", "Hieb"),
        ("Vorschlag:", ""),
        ("Vorschlag 3 eingearbeitet", None),
        ("Kein Vorschlag: nur Kommas", None),
    ],
)
def test_summaries(summary, title):
    assert proposed_title(summary) == title


@pytest.mark.parametrize(
    ("steps", "standing", "proposed"),
    [
        ([("a B c", "Vorschlag: X"), ("a B c d", "")], "a b c d", ["a B c d"]),
        ([("a b c\n\nn m", "Vorschlag: X"), ("a b c\n\nn m o", "")], "a b c", ["a b c\n\nn m o"]),
        ([("A b c", "Vorschlag: X"), ("A b C", "Vorschlag: Y")], "a b c", ["A b c", "a b C"]),
        ([("A b c", "Vorschlag: X"), ("A b C", "Vorschlag: x")], "a b c", ["A b C"]),
        ([("A b c", "Vorschlag: X"), ("Z b c", "Vorschlag: Y")], "a b c", ["A b c", "Z b c"]),
        ([("A b c", "Vorschlag: X"), ("a b c d", "zurück")], "a b c d", ["A b c d"]),
    ],
)
def test_the_history_is_parted(steps, standing, proposed):
    texts = ["a b c", *(text for text, _ in steps)]
    found = parted([PageEdit(old, new, "", summary) for old, (new, summary) in zip(texts, steps, strict=False)])
    assert (found.standing, [one.text for one in found.proposed]) == (standing, proposed)


def test_a_proposed_edit_between_ordinary_ones(synced, run):
    synced.change(KAMPF, "Er trifft.", "Er trifft in [2]{= 1 + 1} IP sein Ziel.")
    synced("push")
    before = synced.file(KAMPF)
    synced.coauthor("gast").edit(PAGE, "Er läuft.", "Er läuft. Schnell.", "Ergänzt")
    synced.coauthor().edit(PAGE, "IP sein Ziel.", "IP zwei Ziele.", "Vorschlag: Rundumschlag")
    synced.coauthor("gast").edit(PAGE, "Er trifft", "Der Hieb trifft", "Klarer")
    assert "proposed by mitautor" in settled(synced, run)
    standing = before.replace("läuft.", "läuft. Schnell.").replace("Er trifft", "Der Hieb trifft")
    assert synced.file(KAMPF) == standing and "Der Hieb trifft in 2 IP sein Ziel." in synced.page(PAGE)
    assert "title: Rundumschlag\nstatus: offen\nowner: mitautor\n" in synced.file("proposals/03-rundumschlag.md")
    assert "3\u00a0Rundumschlag]]" in synced.page(PAGE) and "Rundumschlag]] | offen | mitautor" in synced.page(OVERVIEW)
    assert accepted(synced, run, "3") == standing.replace("sein Ziel", "zwei Ziele")


def test_one_title_on_a_new_page_and_an_old_one_over_two_pulls(synced, run):
    synced.coauthor().save("regeln:magie", "====== Magie ======\n\nFeuer brennt.", "Vorschlag: Magie")
    synced("pull")
    synced.coauthor().edit(PAGE, "Er trifft.", "Er trifft. Siehe [[magie|Magie]].", "Vorschlag: Magie")
    settled(synced, run)
    assert synced.page("regeln:magie") is None and "Siehe" not in synced.page(PAGE)
    assert "[Magie](magie.md)" in accepted(synced, run, "3")
    assert synced.file("rules/regeln/magie.md") == "# Magie\n\nFeuer brennt.\n"


def test_a_page_deleted_as_a_proposal_comes_back(synced, run):
    synced.coauthor().save(PAGE, "", "Vorschlag: Kein Kampf")
    synced("pull", "--prune")
    synced("push")
    assert synced.file(KAMPF) == BOOK[KAMPF] and "Er trifft." in synced.page(PAGE)
    assert "do: replace" in synced.file("proposals/03-kein-kampf.md")


def test_a_proposed_edit_of_a_result_is_kept_in_words(synced, run):
    odds = "```odds\nparameter: n\nvalues: 1..2\nseries:\n  Treffer: chance(W4 <= n)\n```"
    synced.change(KAMPF, "Er trifft.", f"Er trifft.\n\n{odds}")
    synced("push")
    synced.coauthor().edit(PAGE, "25", "99", "Vorschlag: Öfter")
    assert "wiki-not-taken" in settled(synced, run)
    assert "99" in synced.file("proposals/03-oefter.md") and "99" not in synced.page(PAGE)


def test_the_history_of_a_wiki_that_is_fetched_proposes_nothing(live):
    (live.root / "rules").mkdir()
    live.coauthor().save("magie", "Feuer brennt.", "Vorschlag: Magie")
    live("pull")
    assert live.file("rules/magie.md") == "Feuer brennt.\n"


def offered(live):
    return code_blocks(live.wiki.render({MARKUP: live.page(MARKUP)})[MARKUP])


FINTE_TEXT = "### Finte\n\nSie dauert [2]{= 1 + 1} IP und hilft beim [Rückzug](#rueckzug). `</code>`"


@pytest.mark.parametrize("sets_status", ["no", "with it", "before"])
def test_pasting_the_offered_text_adopts_the_proposal(synced, run, sets_status):
    if sets_status != "no":
        synced.edit(OVERVIEW, "Öl]] | offen", "Öl]] | übernommen")
    if sets_status == "before":
        synced("pull")
    synced.coauthor().edit(PAGE, "Er trifft.", f"Er trifft gut.\n\n{offered(synced)[0]}")
    assert "warning" not in settled(synced, run)
    assert synced.file(KAMPF) == BOOK[KAMPF].replace("Er trifft.", f"Er trifft gut.\n\n{FINTE_TEXT}")
    assert "Öl]] | übernommen" in synced.page(OVERVIEW) and "Finte & Öl" not in synced.page(PAGE)
    assert run(synced.root, "proposal", "reopen", "1").exit_code == 0 and "Finte" not in synced.file(KAMPF)


def test_a_paste_that_is_touched_up_or_stands_elsewhere_keeps_its_claims(synced, run):
    synced.edit(PAGE, "Er trifft.", "Er trifft.\n\n" + offered(synced)[0].replace("hilft", "hilft oft"))
    synced.edit(PAGE, "Er läuft.", "Er flieht.")
    settled(synced, run)
    assert FINTE_TEXT.replace("hilft", "hilft oft") in synced.file(KAMPF)
    assert "status: übernommen" in synced.file(FINTE) and "status: übernommen" in synced.file(ANHANG)


def test_a_paste_at_another_place_stands_there_once(synced, run):
    synced.edit(PAGE, "Er läuft.", f"Er läuft.\n\n{offered(synced)[0]}")
    settled(synced, run)
    assert synced.file(KAMPF) == f"{BOOK[KAMPF]}\n{FINTE_TEXT}\n"


def test_another_edit_of_the_same_words_adopts_nothing(synced):
    synced.edit(PAGE, "Er läuft.", "Er rennt.")
    synced("pull")
    assert "übernommen" not in synced.file(ANHANG)


def test_a_paste_that_cannot_be_adopted_says_why(synced):
    synced.change(FINTE, 'owner: ""', "requires: [2]")
    synced("push")
    synced.edit(PAGE, "Er trifft.", f"Er trifft.\n\n{offered(synced)[0]}")
    output = synced("pull")
    assert "wiki-paste-not-adopted" in output and "proposal accept 1 2" in output
    assert "Sie dauert 2 IP" in synced.file(KAMPF) and "status: offen" in synced.file(FINTE)


def test_patches_and_links_follow_renamed_headings(synced, run):
    (synced.root / "rules/index.md").write_text("# Start\n\n[Flucht](regeln/kampf.md#rueckzug)\n", "utf-8")
    synced("push")
    text = synced.page(PAGE).replace("= Hieb =", "= Schlag =").replace("= Rückzug =", "= Die Flucht =")
    synced.coauthor().save(PAGE, text.replace("===== Aktionen", "===== Vorab =====\n\nNeu.\n\n===== Aktionen"))
    assert "follows the new heading" in settled(synced, run)
    assert "section: Aktionen > Schlag" in synced.file(FINTE) and "(#die_flucht)" in synced.file(FINTE)
    assert "section: Die Flucht" in synced.file(ANHANG) and "#die_flucht" in synced.page("start")
    assert "### Schlag\n\nEr trifft.\n\n### Finte" in accepted(synced, run, "all")


def test_a_section_that_gives_way_to_another_is_not_followed(synced):
    text = synced.page(PAGE).replace("= Hieb =", "= Zauber =").replace("Er trifft.", "Feuer brennt.")
    synced.save(PAGE, text)
    synced("pull")
    assert "Aktionen > Hieb" in synced.file(FINTE)


def test_rewording_what_a_proposal_would_delete_adopts_nothing(synced, write_book):
    patch = "```patch\npage: regeln/kampf.md\nparagraph: Er trifft\ndo: replace\n---\n```\n"
    write_book({"proposals/03-weg.md": f"---\ntitle: Weg\n---\n\n{patch}"})
    synced("push")
    synced.edit(PAGE, "Er trifft.", "Sie siegt.")
    synced("pull")
    assert "Sie siegt." in synced.file(KAMPF) and "übernommen" not in synced.file("proposals/03-weg.md")


def test_a_proposal_far_back_in_the_history_is_found_and_an_earlier_life_is_not(synced):
    synced.wiki.configure(recent=2)
    author = synced.coauthor()
    for text, summary in (("Alt.", "Vorschlag: Alt"), ("", ""), ("Neu.", "")):
        author.save("magie", text, summary)
    author.edit(PAGE, "Er trifft.", "Er spaltet.", "Vorschlag: Schärfer")
    for old, new in (("läuft.", "läuft 1."), ("läuft 1.", "läuft 2."), ("läuft 2.", "läuft 3.")):
        author.edit(PAGE, old, new)
    synced("pull")
    assert synced.file(KAMPF) == BOOK[KAMPF].replace("läuft", "läuft 3") and synced.file("rules/magie.md") == "Neu.\n"
    assert [name for name in synced.files() if name.startswith("proposals/0") and name > ANHANG] == [
        "proposals/03-schaerfer.md"
    ]


def test_in_one_sync_a_wrong_value_is_proposed_shown_and_blamed(synced):
    synced.change(KAMPF, "Er trifft.", "Er trifft in [2]{= 1 + 1} IP.")
    synced("sync")
    synced.coauthor().edit(PAGE, "in 2 IP", "in 3 IP", "Vorschlag: Langsamer")
    synced("sync", code=1)
    assert "in 2 IP" in synced.page(PAGE) and "in __3__ IP" in synced.page("vorschlaege:vorschlag_3")
    assert "Langsamer" in synced.page("pruefbericht") and "mitautor" in synced.page("pruefbericht")
