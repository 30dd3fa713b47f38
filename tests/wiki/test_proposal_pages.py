"""The pages that show proposals, and the marks on rule pages, as the wiki renders them."""

import re

import pytest

from proposed_book import BOOK, FINTE, KAMPF, MARKUP, ONE, OVERVIEW, TWO, code_blocks, words
from regelwerk.book.files.loader import load_book
from regelwerk.wiki.export import export_book
from regelwerk.wiki.review.marks import without_marks

RULES = """# Kampf

```rules
dauer = 3
```

## Hieb

Der Hieb dauert [3 IP]{= dauer} und trifft fast immer sein Ziel.

## Lauf

Zwei Hiebe dauern []{= 2 * dauer} IP.
"""
SLOWER = """---
title: Langsamer
---

```patch
page: kampf.md
do: substitute
old: dauer = 3
new: dauer = 4
```

```patch
page: kampf.md
section: Hieb
do: substitute
old: "[3 IP]"
new: "[4 IP]"
```
"""
GAME = """# Duell

```rules
ziel = 5
```

```procedure
figure treffer = 0
figure züge = 0
timeline Züge: who.züge

move schlag:
    roll wurf = W6
    who.züge += 1
    if wurf >= ziel:
        who.treffer += 1
```
"""
PLAYTEST = """
```playtest
title: Ein Schlag
figures: {Mira: {}}
tactics: [{who: Mira, does: schlag}]
until: Mira.züge == 1
measures: {trifft: Mira.treffer > 0}
runs: 200
```
"""


def rendered(make_wiki, pages):
    wiki = make_wiki()
    wiki.store(pages)
    return wiki, wiki.render(pages)


def test_the_pages_as_the_wiki_shows_them(make_book, make_wiki):
    wiki, shown = rendered(make_wiki, export_book(make_book(BOOK)).pages)
    assert "Status Zuständig Setzt voraus 1 Finte & Öl offen 2 Anhang offen 2.1 Läufer offen" in words(shown[OVERVIEW])
    text = words(shown[ONE])
    assert "Begründung Eine Finte täuscht" in text and "Meistens." in text and "01.12.2026: Erste Fassung." in text
    assert "Wo. Kampf: nach dem Abschnitt „Aktionen › Hieb“. Neu Finte Sie dauert 2 IP" in text
    assert "Kampf › Finte: neu" in text and not code_blocks(shown[ONE])
    assert "Er <del>läuft</del>." in shown[TWO] and 'Er <em class="u">flieht</em>.' in shown[TWO]
    for page_id, html in shown.items():
        assert "wikilink2" not in html
        for target, anchor in re.findall(r'href="(?:/doku.php\?id=([^"#]*))?#(?!fn)([^"]*)"', html):
            assert f'id="{anchor}"' in shown[target or page_id]
    finte, substitution = code_blocks(shown[MARKUP])
    pasted = wiki.render({"ganz:anderswo": finte})["ganz:anderswo"]
    assert re.search("<h3[^>]*>Finte</h3>", pasted) and "regeln:kampf#rueckzug" in pasted
    assert "Sie dauert 2 IP und hilft beim Rückzug. </code>" in words(pasted) and substitution == "Er flieht."


def test_the_impact_names_the_values_that_move(make_book):
    page = export_book(make_book({"rules/kampf.md": RULES, FINTE: SLOWER})).pages[ONE]
    assert "Der Hieb dauert <del>3</del> IP" in page and "Der Hieb dauert __4__ IP" in page
    assert "<del>Dauer = 3</del> → **Dauer = 4**" in page and "<del>6</del> → **8**" in page


def test_the_impact_has_the_measures_of_playtests(make_book):
    easier = "---\ntitle: Leichter\n---\n\n```patch\npage: a.md\ndo: substitute\nold: ziel = 5\nnew: ziel = 2\n```\n"
    page = export_book(make_book({"rules/a.md": GAME + PLAYTEST, FINTE: easier})).pages[ONE]
    assert re.search(r"=== Probespiele ===\n\n.* › Ein Schlag › .*<del>.*</del> → \*\*.*Prozentpunkte", page), page


def test_pictures_display_and_are_exported(make_book, make_wiki):
    scene = "\n```scene\nfigures: {Ida: {}}\nsteps: [{who: Ida, does: schlag, wurf: 6}]\n```\n"
    patch = f"````patch\npage: a.md\ndo: end\n---\n![Skizze](skizze.png)\n{scene}````\n"
    files = {"rules/a.md": GAME, "rules/skizze.png": "png", FINTE: f"---\ntitle: Bild\n---\n\n{patch}"}
    export = export_book(make_book(files))
    sources = re.findall(r'<img src="[^"]*media=([^"&]*)', rendered(make_wiki, export.pages)[1][ONE])
    assert len(sources) == 2 and set(sources) <= export.media.keys()


def test_rows_for_a_table_are_offered_and_shown_in_their_table(make_book):
    patch = "````patch\npage: a.md\nsection: Maße\ntable: Ding\ndo: end\n---\n| Öl | *2* |\n````\n"
    files = {"rules/a.md": "# Maße\n\n| Ding | Zahl |\n|-|-|\n| Seil | 1 |\n", FINTE: f"---\ntitle: Öl\n---\n\n{patch}"}
    pages = export_book(make_book(files)).pages
    assert "<code>\n^ Ding ^ Zahl ^\n| Seil | 1 |\n| Öl | //2// |\n</code>" in pages[MARKUP]
    assert "| Seil | 1 |\n| __Öl__ | //__2__// |" in pages[ONE]


def test_an_english_book_and_one_without_proposals(make_book):
    assert [*export_book(make_book({"rules/a.md": "# A"})).pages] == ["a"]
    pages = export_book(make_book(BOOK | {"mkdocs.yml": "plugins: [{regelwerk: {language: en}}]"})).pages
    assert "^ Owner ^" in pages["proposals"] and "Change proposed:" in pages["regeln:kampf"]
    assert all(
        word in pages["proposals:proposal_2"] for word in ("**Where.**", "== Notes ==", "Proposal 2.1", "Before")
    )


def test_a_title_stays_text_in_a_mark(make_book, make_wiki):
    title = 'title: "**a** [[b]] <del> ]] | %%"'
    plain = export_book(make_book({KAMPF: BOOK[KAMPF]})).pages["regeln:kampf"]
    pages = export_book(make_book(BOOK | {FINTE: BOOK[FINTE].replace("title: Finte & Öl", title)})).pages
    shown = rendered(make_wiki, pages)[1]["regeln:kampf"]
    assert "<strong>" not in shown and "<del>" not in shown and without_marks(pages["regeln:kampf"]) == plain


MARK = "> ✎ //Änderung vorgeschlagen:// [[vorschlaege:vorschlag_1|1\u00a0Finte & Öl]]"


def test_marks_come_and_go_with_their_proposal_and_are_no_edits(synced, run):
    assert f"==== Hieb ====\n\n{MARK}\n\nEr trifft." in synced.page("regeln:kampf")
    assert "no differences" in synced("diff")
    synced.coauthor().edit("regeln:kampf", "Er trifft.", "Er trifft gut.")
    assert run(synced.root, "proposal", "reject", "1", "--note", "Nein.").exit_code == 0
    assert "`wiki pull` fetches it" in synced("push")
    synced("pull")
    assert synced.file(KAMPF) == BOOK[KAMPF].replace("trifft", "trifft gut")
    assert f"-{MARK}" in synced("diff")
    synced("push")
    assert "==== Hieb ====\n\nEr trifft gut." in synced.page("regeln:kampf") and "Läufer" in synced.page("regeln:kampf")
    files = synced.files()
    assert ": nothing." in synced("pull") and ": nothing." in synced("push") and synced.files() == files


@pytest.mark.parametrize(
    ("new", "added"),
    [
        ("", ""),
        (f"{MARK} Neu hier.", "Neu hier.\n\n"),
        (f"{MARK}\nNeu hier.", "Neu hier.\n\n"),
        (f"Neu hier.\n{MARK}", "Neu hier.\n\n"),
    ],
)
def test_an_edit_at_a_mark_brings_only_its_own_words(synced, new, added):
    synced.edit("regeln:kampf", MARK, new)
    synced("pull")
    synced("push")
    assert synced.file(KAMPF) == BOOK[KAMPF].replace("Er trifft.", f"{added}Er trifft.")
    assert synced.page("regeln:kampf").count(MARK) == 1


def test_a_deleted_page_of_a_proposal_returns_and_a_stray_one_stays_out_of_the_rules(synced):
    page = synced.page(ONE)
    synced.save(ONE, "")
    synced.save("vorschlaege:vorschlag_7", "Mehr Drachen.")
    assert "wiki-not-taken" in synced("pull")
    synced("push")
    assert synced.page(ONE) == page and "Mehr Drachen." in synced.page(OVERVIEW)
    assert not (synced.root / "rules/vorschlaege").exists()


def test_the_kept_pages_follow_rules_and_data_files(write_book):
    table = "```table\nname: waffen\nfile: waffen.csv\n```\n"
    patch = '```patch\npage: a.md\ndo: end\n---\nDer Dolch macht []{= waffen["Dolch"].schaden * mal}.\n```\n'
    root = write_book({FINTE: f"---\ntitle: Dolch\n---\n\n{patch}"})
    for factor, damage in ((1, 3), (1, 3), (1, 4), (2, 4)):
        rules = f"# A\n\n```rules\nmal = {factor}\n```\n\n{table}"
        write_book({"rules/a.md": rules, "rules/waffen.csv": f"Name,Schaden\nDolch,{damage}\n"})
        assert f"Der Dolch macht {factor * damage}." in export_book(load_book(root, uses_cache=True)).pages[ONE]
