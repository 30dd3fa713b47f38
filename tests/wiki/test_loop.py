"""`wiki sync` and its report, with co-authors who use the edit form of a real DokuWiki."""

import html
import json
import re

import pytest

KAMPF = """
    # Kampf

    ## Waffen

    ```table
    name: waffe
    ```

    | Waffe | Wucht |
    |---|---|
    | Dolch | 2 |
    | Säbel | 4 |

    Schluss für heute.
    """
DUELL = """
    # Duell

    ## Größe zählt

    Ida holt aus. Zwei Hiebe mit dem Säbel kosten [8 LP]{= 2 × waffe[säbel].wucht}.

    ```example
    # Dolch und Schwung
    >>> waffe[dolch].wucht + 1
    3
    ```
    """
BOOK = {"rules/index.md": "# Übersicht\n\nWillkommen.\n", "rules/kampf.md": KAMPF, "rules/duell.md": DUELL}
WELL = "Alles in Ordnung."


def proposal(title, old, new, page="kampf.md", more=""):
    patch = f"```patch\npage: {page}\ndo: substitute\nold: '{old}'\nnew: '{new}'\n```\n"
    return f'---\ntitle: {title}\nstatus: offen\nowner: ""\n{more}---\n\nDarum.\n\n{patch}'


@pytest.fixture
def synced(live, write_book):
    write_book(BOOK)
    live("sync")
    return live


def shown(live, page_id="pruefbericht"):
    (page,) = live.wiki.render({page_id: live.page(page_id)}).values()
    return page


def rows(live):
    """The text of each row and of each point, as the wiki shows it."""
    pieces = [re.split("<h2|<hr", one)[0] for one in re.split(r'<tr class|<li class="level1', shown(live))[1:]]
    return [
        " ".join(html.unescape(re.sub(r"^[^>]*>|<[^>]*>", "", one.replace("<td", " <td"))).split()) for one in pieces
    ]


def row(live, word):
    (found,) = [one for one in rows(live) if word in one]
    return found


def everything(live):
    revisions = {path: path.read_bytes() for path in live.wiki.data.rglob("*.changes")}
    return revisions, {path: path.stat().st_mtime_ns for path in map(live.root.joinpath, live.files())}


def writes_nothing(live, code=0):
    before = everything(live)
    live("sync", code=code)
    return everything(live) == before


def set_status(live, user, title, old, new):
    (line,) = re.findall(rf"(?m)^\|.*{title}.* {old} .*", live.page("vorschlaege"))
    live.coauthor(user).edit("vorschlaege", line, line.replace(old, new))


def test_all_is_well_and_a_second_sync_writes_nothing(synced):
    assert WELL in synced.page("pruefbericht") and writes_nothing(synced)
    assert ": nothing." in synced("pull") and ": nothing." in synced("push", "--prune")
    assert "no differences" in synced("diff")
    (state,) = (synced.root / "wiki-sync").iterdir()
    state.unlink()
    synced("sync")
    assert {name for name in synced.files() if name.startswith("rules/")} == set(BOOK)


def test_the_report_names_the_example_the_right_value_and_the_edit(synced, run):
    anna, ben = synced.coauthor("mitautor"), synced.coauthor("gast")
    anna.edit("kampf", "| 4 |", "| 5 |", "Säbel **schärfer** [[x]] </code> {{y}}")
    ben.edit("kampf", "| 2 |", "| 3 |")
    synced.coauthor("autorin").edit("kampf", "heute", "morgen")
    synced.change("rules/index.md", "Willkommen", "Hallo")
    synced.change("rules/duell.md", "# Duell\n", "# Duell\n\nWer zielt, trifft.\n")
    assert "claim-failed" in synced("sync", code=1)
    assert "Hallo" in synced.page("start") and "zielt" not in synced.page("duell")
    claim, example = row(synced, "Hiebe"), row(synced, "Schwung")
    assert claim.startswith("Duell › Größe zählt „Zwei Hiebe mit dem Säbel kosten 8 LP.“")
    assert "Kampf › Waffen. 8 LP 10 LP mitautor am " in claim
    assert claim.endswith("(„Säbel **schärfer** [[x]] </code> {{y}}“)")
    assert re.search(r" 3 4 gast am [\d.]+$", example)
    assert "id=duell#groesse_zaehlt" in shown(synced) and "wikilink2" not in shown(synced)
    assert not re.search(r"\.md|rules/|regelwerk \w+ --|autorin", synced.page("pruefbericht"))
    difference = html.unescape(re.search(r'href="/doku.php\?(id=kampf&amp;do=diff[^"]*)', shown(synced))[1])
    with anna.opener.open(f"{anna.url}?{difference}") as reply:
        added = re.findall(r'class="diff-addedline">(.*)', reply.read().decode())
    assert len(added) == 1 and "Säbel" in added[0]
    assert writes_nothing(synced, code=1)

    ben.edit("duell", "8 LP", "9 LP")
    synced("sync", code=1)
    assert re.search("9 LP 10 LP mitautor am .* gast am", row(synced, "Hiebe")) and row(synced, "Schwung") == example
    anna.edit("duell", "9 LP", "10 LP")
    anna.edit("duell", "| 3 |", "| 4 |")
    synced("sync")
    assert WELL in synced.page("pruefbericht") and "zielt" in synced.page("duell")
    assert run(synced.root, "check").exit_code == 0
    assert "causes" not in json.loads(next((synced.root / "wiki-sync").iterdir()).read_text("utf-8"))


def test_the_blame_outlasts_a_pull_by_hand_and_a_move(live, write_book, run):
    table = "# Kampf\n\n```table\nname: waffe\nfile: waffen.csv\n```\n"
    write_book(BOOK | {"rules/kampf.md": table, "rules/waffen.csv": "Waffe,Wucht\nDolch,2\nSäbel,4\n"})
    live("push")
    live.coauthor().edit("kampf", "4", "5")
    live.coauthor("gast").edit("kampf", "Kampf", "Gefecht")
    live("pull")
    (live.root / "rules/duell.md").rename(live.root / "rules/zweikampf.md")
    live.change("rules/waffen.csv", "Dolch,2", "Dolch,1")
    live("sync", "--prune", code=1)
    assert re.search(r"10 LP mitautor am [\d.]+$", row(live, "Hiebe"))
    assert " 3 2 eine Änderung im Buch" in row(live, "Schwung")
    assert live.page("duell") and not live.page("zweikampf")


def test_a_push_holds_back_what_an_error_touches(synced, write_book):
    write_book({"rules/preise.md": "# Preise\n\nEr kostet []{= 10 × waffe[säbel].wucht} Taler.\n"})
    write_book({"rules/dolch.md": "# Dolch\n\nWucht []{= waffe[dolch].wucht}.\n\nSpitz.\n"})
    synced("push")
    synced.change("rules/kampf.md", "| 4 |", "| 5 |")
    synced.change("rules/dolch.md", "Spitz", "Stumpf")
    assert "1 updated, 2 held back. 1 error." in synced("push", code=1)
    assert "| 4 |" in synced.page("kampf") and "40 Taler" in synced.page("preise") and "Stumpf" in synced.page("dolch")
    assert "Nothing was sent" in synced("push", code=1)
    synced("push", "--keep-going")
    synced.change("rules/kampf.md", "heute", "immer")
    synced("push", code=1)
    assert "immer" in synced.page("kampf") and "50 Taler" in synced.page("preise")


def test_what_the_wiki_adopts_is_written_if_accept_allows_it(synced, write_book, run):
    write_book(
        {
            "proposals/01-morgen.md": proposal("Länger", "für heute", "für morgen"),
            "proposals/02-saebel.md": proposal("Schärfer", "Säbel | 4", "Säbel | 5"),
            "proposals/03-hallo.md": proposal("Höflicher", "Willkommen", "Grüß Gott", "index.md", "requires: [4]\n"),
            "proposals/04-titel.md": proposal("Grundlage", "Ida holt aus", "Ida zielt gut", "duell.md"),
        }
    )
    synced("sync")
    for title in ("Länger", "Schärfer"):
        set_status(synced, "mitautor", title, "offen", "übernommen")
    set_status(synced, "gast", "Höflicher", "offen", "übernommen")
    before = everything(synced)
    assert "Proposal 1 (Länger) is adopted" in synced("sync", "--dry-run", code=1) and everything(synced) == before
    assert "Proposal 1 (Länger) is adopted" in synced("sync", code=1)
    assert "für morgen" in synced.page("kampf") and "| 4 |" in synced.page("kampf")
    assert re.search("Duell › Größe zählt.*kosten 8 LP.* 10.* von mitautor", row(synced, "Vorschlag 2"))
    assert re.search(r"baut auf Vorschlag 4 \(Grundlage\).* von gast", row(synced, "Vorschlag 3"))
    assert writes_nothing(synced, code=1)
    set_status(synced, "gast", "Grundlage", "offen", "übernommen")
    set_status(synced, "gast", "Schärfer", "übernommen", "offen")
    synced("sync")
    assert "Grüß Gott" in synced.page("start") and WELL in synced.page("pruefbericht")
    assert run(synced.root, "proposal", "reopen", "1").exit_code == 0


def test_a_status_from_the_book_is_not_acted_on(synced, write_book):
    write_book({"proposals/01-alt.md": proposal("Alt", "für heute", "für morgen").replace("offen", "übernommen")})
    synced.coauthor().edit("start", "Willkommen", "Hallo")
    assert "proposal-never-applied" in synced("sync", code=1) and "für heute" in synced.file("rules/kampf.md")
    assert "nicht in den Regeln" in row(synced, "Vorschlag 1")


def test_a_slip_on_the_proposals_page_holds_nothing_up(synced, write_book):
    write_book({"proposals/01-morgen.md": proposal("Länger", "für heute", "für morgen")})
    synced("sync")
    set_status(synced, "gast", "Länger", "offen", "vielleicht")
    synced("sync")
    assert "„vielleicht“" in (point := row(synced, "kein Status")) and "[[" not in point
    assert "von gast" in point and "vielleicht" in synced.page("vorschlaege")
    assert writes_nothing(synced)
    set_status(synced, "mitautor", "Länger", "offen", "verworfen")
    synced("sync", code=1)
    assert re.search("Keine Notiz.* von mitautor", row(synced, "„verworfen“"))


def test_conflicts_deletions_dead_links_and_locks_are_told(synced, write_book):
    write_book({"rules/alt.md": "# Älteres\n\nText.\n", "rules/tor.md": "# Tor\n\nZu.\n"})
    synced("sync")
    anna = synced.coauthor()
    anna.edit("kampf", "heute", "morgen")
    synced.coauthor("gast").edit("kampf", "Waffen", "Klingen")
    anna.save("alt", "")
    anna.edit("start", "Willkommen", "Siehe [[magie|die Zauber]]")
    anna.open_editor("tor")
    synced.change("rules/kampf.md", "heute", "immer")
    synced.change("rules/tor.md", "Zu", "Auf")
    synced("sync", code=1)
    conflict = row(synced, "Konflikt")
    assert re.search("Kampf › Klingen.*Buch und im Wiki.*„Schluss für morgen.“.* von mitautor", conflict)
    assert "gast" not in conflict and "gelöscht" in row(synced, "Älteres") and "gesperrt" in row(synced, "Tor")
    assert "von mitautor" in row(synced, "„die Zauber“")
    assert writes_nothing(synced, code=1)
    synced.settle("rules/kampf.md")
    synced("sync", code=1)
    assert "Konflikt" not in synced.page("pruefbericht")


def test_a_page_of_that_name_stays_the_groups(live, write_book):
    write_book(BOOK)
    live.coauthor().save("pruefbericht", "Unser Testabend.")
    live("sync")
    assert live.page("pruefbericht") == "Unser Testabend." and "Testabend" in live.file("rules/pruefbericht.md")
    live.coauthor().save("pruefbericht_2", "Gekritzel")
    live("sync")
    assert WELL in live.page("pruefbericht_2") and "rules/pruefbericht_2.md" not in live.files()
    write_book({"rules/pruefbericht_2.md": "Zweiter Abend.\n"})
    live("sync")
    assert live.page("pruefbericht_2") == "Zweiter Abend.\n" and WELL in live.page("pruefbericht_3")
    assert writes_nothing(live)


def test_an_english_book_keeps_its_secrets(live, write_book):
    config = "exclude_docs: sl/\ntheme: {language: en}\nplugins:\n  - regelwerk: {wiki: {namespace: r}}\n"
    secret = "# Mörder\n\nGift: [4]{= waffe[säbel].wucht}\n\n```rules\ngiftdosis(x) = x\n```\n"
    hidden = proposal("Gärtner", "Gift:", "Gas:", "sl/moerder.md").replace("offen", "verworfen")
    write_book(BOOK | {"mkdocs.yml": config, "rules/sl/moerder.md": secret, "proposals/01-g.md": hidden})
    write_book({"rules/trank.md": "# Trank\n\n[1]{= giftdosis(1, 2)} und [1]{= giftdosi(1)}\n"})
    live("sync", code=1)
    live.coauthor().edit("r:kampf", "| 4 |", "| 5 |")
    live.run(live.root, "--language", "de", "wiki", "sync", env=live.environment)
    text = live.page("r:check_report")
    assert "Examples that are wrong" in text and "mitautor on" in text and "does not show has an error" in text
    assert not re.search("(?i)m(ö|oe)rder|giftdosis|gärtner|sl[:/]", text)
    assert writes_nothing(live, code=1)


def test_a_proposal_that_an_edit_has_made_wrong(synced, write_book):
    patch = "page: kampf.md\ndo: end\n---\nDrei Stiche kosten [6 LP]{= 3 × waffe[dolch].wucht}."
    write_book({"proposals/01-stich.md": f"---\ntitle: Stich\nstatus: offen\n---\n\n```patch\n{patch}\n```\n"})
    synced("sync")
    synced.coauthor().edit("kampf", "| 2 |", "| 3 |")
    synced("sync", code=1)
    assert re.search(r"Vorschlag 1 \(Stich\) „Drei Stiche kosten 6 LP.“.* 6 LP 9 LP mitautor", row(synced, "Stiche"))
    set_status(synced, "gast", "Stich", "offen", "übernommen")
    synced("sync", code=1)
    assert re.search("„Drei Stiche kosten 6 LP.“.*ergäben 9", row(synced, "Stiche"))


def test_the_report_is_no_page_of_the_book(synced, run, tmp_path):
    synced.coauthor().edit("start", "Willkommen", "Siehe [[pruefbericht|den Bericht]]")
    synced("sync")
    assert WELL in synced.page("pruefbericht") and run(synced.root, "check").output.endswith("No errors.\n")
    (second := tmp_path / "zweites").mkdir()
    assert "check report" in run(second, "import", synced.wiki.data / "pages").output
    assert {path.name for path in second.glob("rules/*")} == {"index.md", "kampf.md", "duell.md"}


def test_the_report_leaves_out_what_the_baseline_has(synced, run):
    synced.change("rules/index.md", "Willkommen", "[Uraltes](fehlt.md)")
    run(synced.root, "check", "--baseline")
    synced.coauthor().edit("kampf", "| 4 |", "| 5 |")
    synced("sync", code=1)
    assert "10 LP" in synced.page("pruefbericht") and "Uraltes" not in synced.page("pruefbericht")


def test_a_group_proposes_and_adopts_without_a_terminal(synced):
    synced.coauthor().edit("kampf", "| 4 |", "| 6 |", "Vorschlag: Schwerer Säbel")
    synced.coauthor("gast").edit("kampf", "| 2 |", "| 3 |")
    synced("sync", code=1)
    assert re.search(r" 3 4 gast am [\d.]+$", row(synced, "Schwung")) and "mitautor" not in shown(synced)
    assert "| 4 |" in synced.page("kampf") and writes_nothing(synced, code=1)
    synced.coauthor("gast").edit("duell", "| 3 |", "| 4 |")
    synced.coauthor().edit("start", "Willkommen", "Hallo", "Vorschlag: Gruß")
    synced("sync")
    set_status(synced, "gast", "Gruß", "offen", "übernommen")
    synced("sync")
    assert "Hallo" in synced.page("start") and WELL in synced.page("pruefbericht") and writes_nothing(synced)


def test_a_book_that_cannot_be_read_is_told(synced, write_book):
    write_book({"rules/axt.md": b"\0\0"})
    assert "file-encoding" in synced("sync", code=1) and WELL not in synced.page("pruefbericht")
    (synced.root / "rules/axt.md").unlink()
    synced("sync")
    assert WELL in synced.page("pruefbericht")
