"""What is written into the site or the wiki follows the book, whatever the terminal speaks."""

import pytest

from regelwerk.book.files.cache import prepare_outlines
from regelwerk.book.files.loader import load_book
from regelwerk.checks.report import check_book
from regelwerk.document.diagnostics import errors_in
from regelwerk.messages import speaking
from regelwerk.site.errors import error_page
from regelwerk.site.staged_site import Wishes, stage_site
from regelwerk.wiki.export import export_book

RULES = """\
# Kampf

```rules
ziel = 5
doppelt(n) = 2 × n
```

```example
>>> doppelt(ziel)
10
>>> doppelt(1)
3
```

Das Ziel ist [6]{= ziel}, nicht [7]{= zeil}. Siehe [Öl](öl.md), ![Karte](karte.png) und [Parade](#parade).

```odds
title: Erfolg
parameter: n
values: [1, 2]
series:
  Treffer: chance(count((n)W6 >= ziel) >= 1)
```

```table
name: [
```

!!! Offene Frage
    Gilt das?

## Parade

Sie hält.
"""
SCENE = """\
# Szene

```procedure
move zahlt(wer):
    wer.gold -= ziel
```

```scene
figures: {Anna: {gold: 9}}
steps:
  - {who: Anna, does: zahlt}
  - {who: Anna, does: tanzt}
```
"""


def proposal(place, text="", header=""):
    body = text and f"---\n{text}\n"
    return f"---\ntitle: Größer\nstatus: offen\n{header}---\n\n````patch\npage: kampf.md\n{place}\n{body}````\n"


BOOK = {
    "rules/kampf.md": RULES,
    "rules/szene.md": SCENE,
    "proposals/01-ziel.md": proposal("do: substitute\nold: ziel = 5\nnew: ziel = 4"),
    "proposals/02-ziel.md": proposal("do: substitute\nold: ziel = 5\nnew: ziel = 3"),
    "proposals/03-abwehr.md": proposal(
        "section: Parade\ndo: replace", "# Abwehr\n\nSie dauert [9]{= ziel} und [1]{= dauer}.", "requires: [1]\n"
    ),
    "proposals/04-nirgends.md": proposal("section: Fehlt\ndo: after", "Text"),
    "proposals/05-kaputt.md": "---\ntitle: Kaputt\nstatus: erledigt\n---\n",
}


def written(root, terminal):
    with speaking(terminal):
        prepare_outlines(book := load_book(root))
        errors = errors_in(check_book(book).diagnostics)
        site = stage_site(book, Wishes(), errors)
        export = export_book(book)
        pages = {name: page.text for name, page in site.pages.items()}
        each_error = "\n".join(error_page([one], book.settings.language) for one in errors)
        return {**pages, **export.files, **export.media, "errors": each_error}


@pytest.mark.parametrize(
    ("language", "folder", "phrases"),
    [
        ("de", "vorschlaege", ["Das Buch hat", "Den Namen <code>dauer", "Links, die nicht mehr stimmen würden"]),
        ("en", "proposals", ["The book has", "Nothing is called <code>dauer", "Links that would break"]),
    ],
)
def test_a_faulty_book_is_written_alike_from_both_terminals(write_book, language, folder, phrases):
    root = write_book({**BOOK, "mkdocs.yml": f"theme: {{name: material, language: {language}}}"})
    other = written(root, "en" if language == "de" else "de")
    assert other == written(root, language)
    assert [one for one in phrases if one not in other[f"{folder}/03-abwehr.md"]] == []
