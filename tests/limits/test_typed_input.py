"""Files as keyboards, word processors and spreadsheets leave them: the clean file's result, or the cause by name."""

import codecs
import unicodedata

import pytest

from regelwerk.document.source import Source
from regelwerk.document.yaml_reader import read_yaml

NBSP = "\u00a0"
PAGE = """# Kampf

## Rüstung & Größe

Die Parade dauert [4 IP]{= grundzeit}.

```rules
grundzeit = 4
zeit(eg) = max(1, grundzeit - eg)
```

```example
>>> rest = zeit(1)
>>> rest *
... 2
6
```
"""
PROPOSAL = """---
title: Größer
status: offen  # Runde 3
owner: ""
---

```patch
page: kampf.md
section: Rüstung & Größe
do: after
paragraph: "Die Parade"
---
Höchstens [5]{= grundzeit + 1} IP.
```
"""
ROWS = "- Waffe: Großschwert\n  Länge: 1,5\n  Schwer: ja\n- {Waffe: Dolch, Länge: 0.25, Schwer: nein}\n"


def table(name):
    claims = "[1,5]{= t[großschwert].länge} [ja]{= t[großschwert].schwer} [¼]{= t[dolch].länge}"
    return f"```table\nname: t\nfile: {name}\n```\n\n{claims}"


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        (">>> rest = ", f"{NBSP}>>>{NBSP}rest{NBSP}={NBSP}"),
        ("\n6", f"\n{NBSP}6{NBSP}"),
        ("...", "…"),
        ("grundzeit = 4", f"grundzeit{NBSP}=\t4{NBSP}"),
        ("grundzeit = 4", "grund\u00adzeit = 4"),
        ("\nzeit(eg)", "\n\u200bzeit(eg)"),
        (" - eg", "\u202f–\u202feg"),
        ("```rules", f"```rules{NBSP}"),
        ("4 IP]{= ", f"4{NBSP}IP]{{={NBSP}"),
    ],
)
def test_a_page(write_book, run, clean, typed):
    assert clean in PAGE
    result = run(write_book({"rules/kampf.md": PAGE.replace(clean, typed).encode()}), "check")
    assert result.stdout.endswith("2 examples. No errors.\n"), result.stdout


@pytest.mark.parametrize("line", ["##{}Größe", "!!!{}note", "Text\n-{}Hieb"])
def test_a_mark_that_a_no_break_space_undoes(findings, line):
    assert [one["code"] for one in findings({"rules/a.md": line.format(NBSP)})] == ["markdown-no-break-space"]


def test_a_no_break_space_may_hold_a_number_together(findings):
    assert findings({"rules/a.md": f"1.{NBSP}Mai\n-{NBSP}II\n-{NBSP}2"}) == []


SAVED = {
    "word": lambda text: text.replace('""', "„“").replace(": ", f":{NBSP}", 6).encode(),
    "curly": lambda text: text.replace('"Die Parade"', "„Die Parade“").replace("do: after", "do: “after”").encode(),
    "notepad": lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
    "windows-1252": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "utf-16": lambda text: text.encode("utf-16"),
    "mac": lambda text: unicodedata.normalize("NFD", text).encode(),
    "blanks": lambda text: text.replace("\n", " \n").rstrip().encode(),
    "no-break blanks": lambda text: text.replace("\n", f"{NBSP}\n", 5).encode(),
    "tabs": lambda text: text.replace(": ", ":\t").encode(),
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_a_proposal_is_accepted(write_book, run, save):
    root = write_book({"rules/kampf.md": PAGE, "proposals/07-größer.md": save(PROPOSAL)})
    accepted = run(root, "proposal", "accept", "7")
    assert accepted.exit_code == 0, accepted.output
    assert "IP]{= grundzeit}.\n\nHöchstens [5]{= grundzeit + 1} IP." in (root / "rules/kampf.md").read_text("utf-8")
    assert '"owner": ""' in run(root, "status", "--format", "json").stdout
    assert run(root, "check").stdout.endswith("3 examples and 1 proposal. No errors.\n")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("w.yml", ROWS.replace("  ", NBSP * 2).replace("- ", f"-{NBSP}")),
        ("w.yml", ROWS.replace("Länge: 1", f"Länge:{NBSP}1").replace(", ", f",{NBSP}")),
        ("w.yml", ROWS.replace("Großschwert", "Groß\u00adschwert\u200b")),
        ("w.csv", "sep=;\nWaffe;Länge;Schwer\nGroßschwert;1,50 €;WAHR\nDolch;25%;FALSCH\n"),
        ("w.csv", f'"Waffe", "Länge", "Schwer"\nGroßschwert{NBSP}, 1.5, TRUE\n\n,,\nDolch, .25, FALSE'),
        ("w.csv", "Waffe;;Länge;Schwer\nGroßschwert;;1 1/2;Ja\nDolch;;1/4;Nein\n\x1a"),
    ],
)
def test_rows(findings, name, text):
    assert findings({"rules/a.md": table(name), f"rules/{name}": text}) == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("- [Waffe, Länge]\n- [„Axt, groß“]", "curly"),
        ("- Waffe: „Axt: groß“", "curly"),
        ('- Waffe: "Axt“\n  Länge: 1', "curly"),
        (f"- {{Waffe:{NBSP}Axt}}", "ordinary space"),
        ("– Waffe: Axt\n– Waffe: Säbel", "plain `-`"),
        ("- Waffe:\n    • Axt\n    • Säbel", "plain `-`"),
        ("- Waffe: Axt\n\tLänge: 1", "tabs"),
        ("```yaml\n- Waffe: Axt\n```", "backticks"),
    ],
)
def test_yaml_that_cannot_be_read_names_the_cause(findings, text, cause):
    [found] = findings({"rules/a.md": table("w.yml"), "rules/w.yml": text})
    assert found["code"] == "yaml-syntax"
    assert cause in found["hint"]


def test_text_keeps_its_no_break_spaces_and_quotes():
    text = f'a: |-\n  {NBSP}Maß:{NBSP}1\nb: "{NBSP}ä"\nc: „Halt!“\nd: -{NBSP}II\ne:\n  – 2\nf: [„a“, “b”]'
    *texts, pair = read_yaml(Source("a.yml", text)).entries().values()
    assert [one.text() for one in texts] == [f"{NBSP}Maß:{NBSP}1", f"{NBSP}ä", "„Halt!“", f"-{NBSP}II", "– 2"]
    assert len(pair.items()) == 2


def test_settings_indented_with_no_break_spaces(make_book):
    config = "plugins:\n  - regelwerk:\n      language: „en“\n".replace(" ", NBSP)
    assert make_book({"mkdocs.yml": config, "rules/a.md": "ä"}).settings.language == "en"


@pytest.mark.parametrize(
    ("rows", "codes"),
    [
        ('Axt,1.5,"1,200"', ["table-ambiguous-number"]),
        ("Axt,1.5,1\nSäbel,1.125,2", ["table-ambiguous-number"]),
        ('Axt,"1,5",1.200\nSäbel,"1,125",2', []),
        ("01. Mrz,1,1\n4,1,1", ["table-date-key"]),
        ("3-Jan,1,1\n4-20,1,1", ["table-date-key"]),
        ("01. Mai,1,1\n03. Okt,1,1", []),
    ],
)
def test_what_a_spreadsheet_may_have_meant_otherwise(findings, rows, codes):
    files = {"rules/a.md": "```table\nname: t\nfile: w.csv\n```", "rules/w.csv": f"Ding,Maß,Preis\n{rows}"}
    assert [one["code"] for one in findings(files)] == codes


CARD = "```action\nname: zielen\nArt: Aktion\nVZ: 4\nProbe: {}\n```"


@pytest.mark.parametrize(
    ("name", "text", "codes"),
    [
        ("rules/a.md", CARD.format("siehe Regel #3 oben"), ["yaml-ambiguous-comment"]),
        ("rules/a.md", CARD.format('"siehe Regel #3" #4'), []),
        ("rules/a.md", CARD.format("Größe  # 3. Runde"), []),
        ("proposals/1-a.md", "---\ntitle: Größer\nrequires: #2\n---", ["yaml-ambiguous-comment"]),
        ("rules/a.md", "[1] {= 2} und [3]{ = 2}", ["markdown-broken-claim"] * 2),
        ("rules/a.md", "´´´example\n>>> 1\n2\n´´´", ["markdown-fence-label"]),
        ("rules/a.md", "```Beispiel\n>>> 1\n2\n```", ["markdown-fence-label"]),
        ("rules/größe.md.txt", "# Größe", ["page-file-name"]),
        ("mkdocs.yml", "plugins:\n  - regelwerk:\n    language: en", ["settings-wrong-value"]),
        ("mkdocs.yml", "plugins:\n  - Regelwerk:\n      language: en", ["settings-wrong-value"]),
        ("mkdocs.yml", "regelwerk:\n  language: en", ["settings-wrong-value"]),
        ("mkdocs.yml", "plugins:\n  search: {}\n  regelwerk: {}\nextra:\n  farbe: #123456", []),
    ],
)
def test_what_would_be_passed_over_in_silence(findings, name, text, codes):
    assert [one["code"] for one in findings({"rules/index.md": "ä", name: text})] == codes
