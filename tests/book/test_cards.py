"""Cards with rows of their own, and tables that serve as cards."""

from fractions import Fraction

import pytest

from regelwerk.book.scope import scope_for
from regelwerk.checks.report import check_book
from regelwerk.document.source import Source
from regelwerk.wiki.markup import export_page

RULES = "# Kampf\n\n```rules\nweite = 4\n```\n\n"
IN_YAML = """```action
name: stoß
Schaden: 1W6 + 1
Größe & Gewicht: 2,5 kg
Art: Reaktion – VZ 6
Weite: "[4 m]{= weite}"
Laut: ja
Merkmale: [spitz, 3]
Notiz:
```
"""
ROWS = (
    "| Schaden | 1W6 + 1 |\n| Größe & Gewicht | 2,5 kg |\n| Weite | [4 m]{= weite} |\n| **Laut:** | ja |\n| Notiz | |\n"
)
ART, TRAITS = "| Art | Reaktion – VZ 6 |\n", "| Merkmale | spitz |\n| | 3 |\n"
NAMED = "```action\nname: stoß\n```\n\n"
CARDS = {
    "yaml": IN_YAML,
    "row headers": f"{NAMED}| {{row-headers}} | |\n|---|---|\n{ART}{ROWS}{TRAITS}",
    "empty header": f"{NAMED}| | |\n|---|---|\n{ART}{ROWS}{TRAITS}",
    "named by its heading": f"## Stoß\n\n```action\n```\n\n{ART}|---|---|\n{ROWS}{TRAITS}",
}


def findings(book):
    return [(one.code, one.location.line_text, one.hint) for one in check_book(book).diagnostics]


@pytest.mark.parametrize("card", CARDS.values(), ids=CARDS)
def test_formulas_read_the_rows(make_book, card):
    book = make_book({"rules/a.md": RULES + card})
    assert findings(book) == []
    values = {
        "mean(stoß.schaden)": Fraction(9, 2),
        "stoß.größe_gewicht": Fraction(5, 2),
        "stoß.vz + stoß.weite": 10,
        "stoß.laut and has(stoß.Kind) and not has(stoß.notiz)": True,
        "stoß.merkmale": ("spitz", 3),
    }
    assert {text: scope_for(book, "a.md").evaluate(Source("", text)) for text in values} == values
    assert export_page(book, book.pages["a.md"]).text.count("1W6 + 1") == 1


@pytest.mark.parametrize("card", CARDS.values(), ids=CARDS)
def test_a_procedure_rolls_a_row(make_book, card):
    procedure = "```procedure\nmove any card:\n    roll wucht = card.schaden\n```\n\n"
    scene = "```scene\nsteps:\n  - {does: stoß, wucht: 6, expect: {wucht: 7}}\n  - {does: stoß, wucht: [7]}\n```\n\n"
    [(code, line, _hint)] = findings(make_book({"rules/a.md": RULES + procedure + scene + card}))
    assert (code, line) == ("scene-impossible", "  - {does: stoß, wucht: [7]}")


def test_a_row_of_its_own_follows_the_row_that_it_was_typed_after(make_book):
    book = make_book({"rules/a.md": "```action\nname: a\nRang: 1\nProbe: Mut\nZiel: du\nArt: Zauber\nKosten: 2\n```\n"})
    labels = [line.split()[1] for line in export_page(book, book.pages["a.md"]).text.splitlines() if line[:1] == "^"]
    assert labels == ["Rang", "Art", "Kosten", "Probe", "Ziel"]


@pytest.mark.parametrize(
    ("key", "meant"), [("Porbe", "Probe"), ("ZV", "VZ"), ("Titel", "title"), ("Requirments", "Requirements")]
)
def test_a_slip_is_an_error_unless_it_is_quoted(make_book, key, meant):
    [(code, _line, hint)] = findings(make_book({"rules/a.md": f"```action\nname: a\nArt: Aktion\n{key}: 3\n```\n"}))
    assert (code, hint.split("`")[1]) == ("yaml-unknown-key", meant)
    assert findings(make_book({"rules/a.md": f'```action\nname: a\nArt: Aktion\n"{key}": 3\n```\n'})) == []


@pytest.mark.parametrize(
    ("card", "code", "line"),
    [
        (f"{NAMED}{ART}|---|---|\n| Porbe | Mut |\n", "action-doubtful-label", "| Porbe | Mut |"),
        (f"{NAMED}{ART}|---|---|\n| Kind | action |\n", "yaml-duplicate-key", "| Kind | action |"),
        (f"{NAMED}Keine Tabelle.\n", "yaml-missing-key", "name: stoß"),
        ("```action\nname: a\nGröße: 1\ngroesse: 2\n```\n", "yaml-duplicate-key", "groesse: 2"),
        ('```action\nname: a\nWeite: "[]{= wiete}"\n```\n', "name-unknown", 'Weite: "[]{= wiete}"'),
    ],
)
def test_what_is_wrong_is_reported_at_its_row(make_book, card, code, line):
    assert {found[:2] for found in findings(make_book({"rules/a.md": RULES + card}))} == {(code, line)}


def test_a_proposal_that_edits_the_table_changes_the_card(write_book, run):
    patch = '````patch\npage: a.md\ndo: substitute\nold: "1W6 + 1"\nnew: 2W6\n````\n'
    page = RULES + CARDS["row headers"] + "\nIm Mittel [4,5]{= mean(stoß.schaden)}.\n"
    root = write_book({"rules/a.md": page, "proposals/1-a.md": f"---\ntitle: Mehr\nstatus: offen\n---\n\n{patch}"})
    assert "The rules give 7" in run(root, "check").output
