"""What an edition leaves out is in no byte of its output."""

import pytest

from built_site import BuiltSite, text, with_class
from proposal_books import patch, proposal, substitution
from regelwerk.book.files.loader import load_book
from regelwerk.checks.report import check_book
from regelwerk.cli.options import in_edition
from regelwerk.site.staged_site import Wishes, stage_site
from secret_book import BOOK, CONFIG, KAMPF, leaks

NAV = "nav: [index.md, kampf.md, {Zyxw: [abenteuer/zyxw.md]}, {Mehr: [{Zyxw: feind-zyxw.md}, glossar.md]}]\n"


def built(run, root, *options):
    result = run(root, "build", *options)
    assert result.exit_code == 0, result.output
    return BuiltSite(root, root / "build/site", result.output)


@pytest.mark.parametrize(
    ("options", "more"),
    [((), NAV), (("--engine", "zensical"), ""), (("--with", "1,4,6,10"), "")],
)
def test_the_planted_word_is_in_no_file_of_a_build(write_book, run, options, more):
    if "zensical" in options:
        pytest.importorskip("zensical")
    root = write_book({**BOOK, "mkdocs.yml": CONFIG + more})
    site = built(run, root, "--edition", "spieler", *options)
    assert leaks(root / "build") == {}
    start = text(site.article(""))
    assert "Siehe den Plan, den Feind, die Falle und den Kampf." in start
    assert [text(one) for one in site.article("").find(".//p").iter("a") if one.get("href")] == ["den Kampf"]
    assert "Der Drache hat 70 LP, der Ork 9 Münzen." in start
    assert "Meistens" in text(site.article("kampf/"))
    assert "Feuer" in text(site.article("monster/"))
    assert "Kampf" not in text(site.article("monster/ork/"))
    assert (site.folder / "offen.png").exists()
    shown = {url.split("/")[1] for url in site.pages if url.startswith("vorschlaege/") and url[12:13].isdigit()}
    assert shown == {"01-bonus", "10-kommentar", "12-finte"}


def test_nothing_stays_of_an_earlier_build_of_the_whole_book(write_book, run):
    root = write_book(BOOK)
    built(run, root, "--pdf")
    assert {"site/kampf/index.html", "site/zyxw-zelle.png", "dokuwiki/pages/kampf.txt"} <= leaks(root / "build").keys()
    output = built(run, root, "--edition", "spieler").output
    assert leaks(root / "build") == {}
    assert not (root / "build/book.pdf").exists()
    assert "3 pages, 7 boxes and footnotes, 9 media files and 9 proposals" in output
    assert output.count("proposal-excluded") == 6
    assert "The words “lauert hinter der dritten säule im” stand only in a part" in output
    assert "proposals/03-kasten.md:6:1: warning[proposal-excluded]: This is about a part" in output
    assert "link-excluded" not in output


def test_house_rules_are_rules_and_say_so(write_book, run):
    root = write_book(BOOK)
    site = built(run, root, "--edition", "runde")
    assert leaks(root / "build") == {}
    fight = site.article("kampf/")
    assert "Siehe dort und da." in text(fight)
    assert [text(one) for one in with_class(fight, "rw-house-rule")] == [
        *["Hausregel Mehr Bonus"] * 2,
        "Hausregel Die Finte",
    ]
    assert [text(one) for one in with_class(site.article("monster/wolf/"), "rw-house-rule")] == ["Hausregel Mehr Bonus"]
    assert "Sie täuscht." in text(site.article("finte/"))
    assert not any(with_class(site.article(url), "rw-banner") for url in ("kampf/", "finte/"))
    assert "als Hausregel" in text(site.article("vorschlaege/"))
    assert "✎ //Hausregel// [[" in (root / "build/dokuwiki/pages/finte.txt").read_text()


def test_house_rules_are_checked_together(write_book, run):
    changes = {
        f"proposals/{at}-a.md": proposal(substitution(f"{one} = 1", f"{one} = 2")) for at, one in enumerate("ab", 1)
    }
    page = "# K\n\n```rules\na = 1\n```\n\n```rules\nb = 1\n```\n\n[ja]{= a + b < 4}\n"
    config = "plugins: [{regelwerk: {editions: {runde: {with: [1,2]}}}}]"
    root = write_book({"mkdocs.yml": config, "rules/kampf.md": page, **changes})
    assert run(root, "check").exit_code == 0
    assert "claim-failed" in run(root, "build", "--edition", "runde").output


def test_an_adopted_change_of_a_box_is_left_out(write_book, run):
    root = write_book({**BOOK, "proposals/13-weg.md": proposal(patch("page: monster/ork.md | do: end", "Grün."))})
    assert run(root, "proposal", "accept", "2", "3", "4", "6", "10", "12", "13").exit_code == 0
    assert run(root, "export", "--edition", "spieler").exit_code == 0
    assert leaks(root / "build") == {}
    assert len([*(root / "build/dokuwiki/pages").rglob("vorschlag_1[23]*")]) == 2


BOX = "!!! spielleitung\n    Zyxw schleicht bei Nacht um das ganze Lager herum."


@pytest.mark.parametrize("status", ["offen", "accept"])
@pytest.mark.parametrize(
    ("parts", "is_shown"),
    [
        ([patch("do: end", f"Neu.\n\n{BOX}")], True),
        ([patch("list: Ducken | do: end", "- Neu.\n\n    > [!spielleitung]\n    > Zyxw")], True),
        ([patch("do: end", f"Neu.\n\n{BOX}"), "Denn Zyxw schleicht bei Nacht um das Lager."], False),
        ([patch("do: end", "Neu."), patch("do: start", BOX)], False),
        (
            [patch("do: end", "!!! spielleitung\n    ```table\n    name: t\n    ```\n\n    |A|\n    |-|\n    |B|")],
            False,
        ),
        ([patch("section: Rast | do: replace", f"Neu.\n\n{BOX}")], False),
        ([substitution("Ein Schlag.", r"Neu.\n\n!!! spielleitung\n    Zyxw")], False),
    ],
)
def test_a_proposal_is_shown_without_the_boxes_that_come_with_its_text(write_book, run, parts, is_shown, status):
    files = {
        "mkdocs.yml": "plugins: [{regelwerk: {editions: {spieler: {without: spielleitung}}}}]",
        "rules/kampf.md": "# Kampf\n\nEin Schlag.\n\n- Ducken\n\n## Rast\n\n!!! spielleitung\n    Zyxw\n\nSie heilt.\n",
        "proposals/1-a.md": proposal(*parts),
    }
    root = write_book(files)
    assert status != "accept" or run(root, "proposal", "accept", "1").exit_code == 0
    assert run(root, "export", "--edition", "spieler").exit_code == 0
    assert leaks(root / "build") == {}
    pages = (root / "build/dokuwiki/pages").rglob("vorschlag_1.txt")
    assert ["Neu." in one.read_text() for one in pages] == [True] * is_shown


def test_faulty_text_that_is_shown_as_typed_lacks_the_boxes(write_book):
    files = {
        "proposals/13-a.md": proposal(patch("do: ende", "!!! spielleitung\n    Zyxw")),
        "rules/tief.md": "# Tief\n\n" + "<div>\n\n" * 600 + "Offen\n\n!!! spielleitung\n    Zyxw\n",
    }
    site = stage_site(in_edition(load_book(write_book(BOOK | files)), "spieler"), Wishes())
    assert "limit-nesting" in {one.code for one in site.warnings}
    assert "zyxw" not in str(site.pages).lower()


def test_the_errors_in_a_live_preview_tell_nothing(write_book):
    wrong = KAMPF.replace("    ja", "    nein").replace(
        "heilt.", "heilt [1]{= zyxw_wut}, []{= zyxv_wut}, [x](#zyxv_falle)."
    )
    book = in_edition(load_book(write_book({**BOOK, "rules/kampf.md": wrong})), "spieler")
    errors = [one for one in check_book(book).diagnostics if one.severity == "error"]
    pages = str(stage_site(book, Wishes(), errors).pages)
    assert "claim-failed" in pages
    assert "zyxw" not in pages.lower()


@pytest.mark.parametrize("status", ["offen", "verworfen", "accept"])
@pytest.mark.parametrize(
    ("page", "old", "new"),
    [
        ("Offen. <!-- Zyxw eins -->", "Zyxw eins", "Zyxw zwei"),
        ("<!--\nZyxw eins\n\nmehr\n-->", "Zyxw eins", "Zyxw zwei"),
        ("Offen. <!-- Zyxw eins -->", "Offen. <!-- Zyxw", "Zu. <!-- Zyxw"),
        ("Offen. <!-- Zyxw eins -->", "Offen. <!-- Zyxw eins -->", "Zu. <!-- Zyxw zwei -->"),
        ("Offen. %% Zyxw eins %%", "Zyxw eins", "Zyxw zwei"),
        ("{% comment %}\nZyxw eins\n{% endcomment %}", "Zyxw eins", "Zyxw zwei"),
        ("```rules hidden\na = 1 # Zyxw eins\n```", "Zyxw eins", "Zyxw zwei"),
    ],
)
def test_a_substitute_publishes_no_words_that_readers_never_see(write_book, run, page, old, new, status):
    change = substitution(old, new), "## Notizen\n\n- 24.12.2026: So.\n"
    files = {
        "mkdocs.yml": "plugins: [{regelwerk: {dialect: [obsidian, jekyll]}}]",
        "rules/kampf.md": f"# Kampf\n\nText.\n\n{page}\n",
        "proposals/1-a.md": proposal(*change, status=status.replace("accept", "offen")),
    }
    root = write_book(files)
    assert status != "accept" or run(root, "proposal", "accept", "1").exit_code == 0
    assert run(root, "export").exit_code == 0
    assert leaks(root / "build") == {}
    assert "zyxw" not in str(stage_site(load_book(root), Wishes()).pages).lower()


@pytest.mark.parametrize(
    ("without", "name", "page"),
    [
        ("*-sl.md", "orte/hafen/zyxw-sl.md", "# Zyxw"),
        ("*-sl.md", "zyxw-sl.md", "# Zyxw"),
        ("sl-*/", "orte/sl-zyxw/a.md", "# Zyxw"),
        ("spielleitung", "zyxw.md", "!!! spielleitung\n    # Zyxw\n\n> [!spielleitung]\n> Zyxw[^1]\n\n[^1]: Zyxw\n"),
    ],
)
def test_a_page_goes_by_a_wildcard_in_any_folder_and_with_its_last_word(write_book, without, name, page):
    config = f"plugins: [{{regelwerk: {{editions: {{spieler: {{without: ['{without}']}}}}}}}}]"
    files = {"mkdocs.yml": config, "rules/orte/index.md": "!!! spielleitung\n    A\n\nOffen.", f"rules/{name}": page}
    pages = str(stage_site(in_edition(load_book(write_book(files)), "spieler"), Wishes()).pages)
    assert "Offen." in pages
    assert "zyxw" not in pages.lower()
