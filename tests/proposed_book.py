"""A small book with a proposal and an appendix, for the tests of proposals in the wiki."""

import datetime
import html
import re

KAMPF, FINTE, ANHANG = "rules/regeln/kampf.md", "proposals/01-finte.md", "proposals/02-anhang.md"
OVERVIEW, MARKUP, ONE, TWO = "vorschlaege", "vorschlaege:markup", "vorschlaege:vorschlag_1", "vorschlaege:vorschlag_2"
TODAY = datetime.date.today().strftime("%d.%m.%Y")
BOOK = {
    KAMPF: "# Kampf\n\n## Aktionen\n\n### Hieb\n\nEr trifft.\n\n## Rückzug\n\nEr läuft.\n",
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


def words(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", "", markup)).split())


def code_blocks(shown):
    return [html.unescape(code) for code in re.findall(r"<pre[^>]*>(.*?)</pre>", shown, re.DOTALL)]
