import sys

import pytest

from printed_book import Printed, png
from proposal_books import FASTER, PAGES, patch, proposal

LICENCE = "copyright: '&copy; <a href=\"x\">Wir</a>'\nplugins:\n- regelwerk:\n    %s: CC BY <4.0> {{{{ 7 }}}}\n"


def test_a_preview_says_so_on_each_page(write_book, run):
    root = write_book({**PAGES, "proposals/1-a.md": proposal(FASTER)})
    result = run(root, "build", "--pdf", "--with", "1")
    pdf = Printed(root / "build/book.pdf")
    assert result.exit_code == 0 and "book.pdf" in result.stdout
    assert "dauert 4 IP" in pdf.text and "dauert 6 IP" not in pdf.text
    assert all("Vorschau mit Vorschlag 1" in one for one in (pdf.pages[0], *pdf.feet[2:]))
    assert sorted(path.name for path in (root / "build").glob("[!.]*")) == ["book.pdf", "dokuwiki", "site"]
    assert "earlier build" in run(root, "build").stdout
    run(root, "build", "--pdf")
    assert "dauert 6 IP" in Printed(pdf.path).text and "vorschau" not in Printed(pdf.path).everything


@pytest.mark.parametrize(("key", "engine"), [("licence", "mkdocs"), ("license", "zensical")])
def test_the_licence_is_in_the_imprint_and_the_footer(write_book, run, key, engine):
    root = write_book({"mkdocs.yml": LICENCE % key, "rules/index.md": "# A\n\n🎲"})
    result = run(root, "build", "--pdf", "--engine", engine)
    assert result.exit_code == 0 and "rules/index.md:3:1: warning[pdf-glyph]" in result.stdout
    assert "© Wir CC BY <4.0> {{{{ 7 }}}}" in Printed(root / "build/book.pdf").pages[1]
    assert "Wir</a><br>CC BY &lt;4.0&gt; &#123;" in (root / "build/site/index.html").read_text("utf-8")


def test_without_typst_it_says_what_to_install(write_book, run, monkeypatch):
    monkeypatch.setitem(sys.modules, "typst", None)
    root = write_book(PAGES)
    result = run(root, "build", "--pdf")
    assert result.exit_code == 1 and "pip install 'regelwerk[pdf]'" in result.output
    assert not (root / "build").exists()
    assert run(root, "build").exit_code == 0


def test_a_pdf_that_it_did_not_write_is_left_alone(write_book, run):
    root = write_book({**PAGES, "build/book.pdf": b"meins"})
    assert "did not write this file" in run(root, "build", "--pdf").output
    assert (root / "build/book.pdf").read_bytes() == b"meins"


@pytest.mark.parametrize("setting", ["paper: A3", "columns: 3", "fonts: fehlt.ttf", "fonts: ../a.ttf", "papier: A4"])
def test_a_wrong_setting_is_refused_at_its_line(write_book, run, setting):
    root = write_book({**PAGES, "mkdocs.yml": f"plugins:\n- regelwerk:\n    pdf:\n      {setting}\n"})
    result = run(root, "build", "--pdf")
    assert result.exit_code == 1 and result.output.startswith("mkdocs.yml:4:")


SECRETS = {
    "mkdocs.yml": """
        nav: [index.md, Zyxwnav: [abenteuer/zyxwdatei.md], Zyxwtitel: sl.md]
        plugins:
          - regelwerk:
              editions:
                spieler: {without: [spielleitung, abenteuer/], with: [1, 2]}
        """,
    "rules/index.md": """
        # Start

        Der Drache hat []{= drache} LP. Siehe [dort](abenteuer/zyxwdatei.md#zyxwkapitel), [unten](#zyxwabschnitt)
        und ![eine Karte](abenteuer/zyxwbild.png). ![](offen.png)

        !!! spielleitung "Zyxwkasten"
            ## Zyxwabschnitt

            Zyxwtext[^1] 🎲 ![Zyxwalt](geheim.png) [a](https://example.org/zyxwadresse)

            ```rules
            drache = 70
            zyxwregel = 1
            ```

        [^1]: Zyxwfussnote.

        ```table
        name: wesen
        pages: wesen/*.md
        ```

        ```list
        of: wesen
        ```

        ![[sl]]

        ![[zyxwdatei]]

        ```{=dokuwiki}
        {{page>sl}}
        ```

        ## Rasten

        Eine Stunde.
        """,
    "rules/glossar.md": "| A | B |\n|---|---|\n| LP | Leben |\n\n"
    "!!! spielleitung\n    | A | B |\n    |---|---|\n    | Zyxwwort | C |",
    "rules/sl.md": "---\naudience: spielleitung\n---\n# Zyxwseite\n\nZyxwinhalt",
    "rules/wesen/wolf.md": "# Wolf",
    "rules/wesen/zyxwwesen.md": "---\naudience: spielleitung\n---\n# Zyxwzeile",
    "rules/abenteuer/zyxwdatei.md": "# Zyxwkapitel",
    "rules/abenteuer/zyxwbild.png": png(3, 3),
    "rules/geheim.png": png(4, 4),
    "rules/offen.png": png(5, 5),
    "proposals/1-a.md": proposal(patch("page: index.md | section: Rasten | do: end", "Mit Tee."), title="Teestunde"),
    "proposals/2-b.md": proposal(
        patch("page: sl.md | do: end", "Zyxwflicken"),
        patch("page: wesen/wolf.md | do: end", "Heult."),
        title="Zyxwregel",
    ),
}


def test_what_an_edition_leaves_out_is_in_no_byte(write_book, run):
    root = write_book(SECRETS)
    assert run(root, "build", "--pdf", "--out", root / "ganz").exit_code == 0
    assert run(root, "build", "--pdf", "--edition", "spieler").exit_code == 0
    whole, edition = Printed(root / "ganz/book.pdf"), Printed(root / "build/book.pdf")
    planted = "nav titel kapitel kasten abschnitt text alt adresse regel fussnote wort seite inhalt zeile"
    assert [word for word in planted.split() if f"zyxw{word}" not in whole.everything] == []
    assert "zyxw" not in edition.everything
    assert (sorted(whole.images), edition.images) == ([(3, 3), (4, 4), (5, 5)], [(5, 5)])
    assert "hat 70 LP. Siehe dort, unten und eine Karte." in edition.text
    assert "Ausgabe: spieler" in edition.pages[0]
    assert "Rasten Hausregel: Teestunde Eine Stunde. Mit Tee." in edition.text and "Tee" not in whole.text
    assert "Wolf Hausregel Heult." in edition.text
    assert "vorschau" not in edition.everything
