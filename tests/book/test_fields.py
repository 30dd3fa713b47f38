"""Every way of writing a field, and what is none."""

import pytest

from regelwerk.book.fields.model import before_brackets, in_brackets
from regelwerk.book.fields.store import fields_of
from regelwerk.book.page import Page
from regelwerk.document.ids import Naming
from regelwerk.document.source import Source


def table(*rows):
    return "\n".join([f"|{rows[0]}|", "|" + "---|" * (rows[0].count("|") + 1), *(f"|{row}|" for row in rows[1:])])


def html(*rows):
    return "<table>\n" + "".join(f"<tr><th>{label}</th><td>{value}</td></tr>\n" for label, value in rows) + "</table>"


WAYS = {
    "front matter": ('---\nstufe: 3\nart: "Tier: groß"\nwerte: {kör: 5}\n---', "stufe=3; art=Tier: groß; kör=5"),
    "front matter without dashes": ("level: 3\nname: Wolf: alt\n\n# Wolf", "level=3; name=Wolf: alt"),
    "bold labels": ("**Armor Class** 15 (leather)  \n**Range:** 150 feet", "Armor Class=15 (leather); Range=150 feet"),
    "colon after the bold": ("__Größe__: klein<br>***Biss.*** 1W6", "Größe=klein; Biss=1W6"),
    "all bold": ("**LK: 15**", "LK=15"),
    "several in a line": ("**MU** 12 **KL** 11, **LeP** 30 | **AsP** –", "MU=12; KL=11; LeP=30; AsP=–"),
    "several with colons": ("**Ziel:** ein Wesen **Dauer:** sofort", "Ziel=ein Wesen; Dauer=sofort"),
    "a bold word in the value": ("**Biss** macht **schweren** Schaden", "Biss=macht schweren Schaden"),
    "a sentence below": ("**LK** 15\nDer Wolf ist zäh.", "LK=15"),
    "in a quote and a box": ("> **LK** 15\n\n!!! note\n    **Abwehr** 7", "LK=15; Abwehr=7"),
    "list items": ("- Zugang\n    - Heiler: 16\n    - **Magier** 4\n- Preis:12 GM", "Heiler=16; Magier=4; Preis=12 GM"),
    "a linked label": ("- [Heiler](heiler.md): *16*", "Heiler=16"),
    "an outdated value": ("**LK** ~~12~~ 14[^1]\n\n[^1]: Neu.", "LK=14"),
    "header above one row": (table("STR|DEX|Größe", "8 (−1)|14 (+2)|klein"), "STR=8 (−1); DEX=14 (+2); Größe=klein"),
    "with a corner": (table(" |MU|KL", "Wert|12|11"), "MU=12; KL=11"),
    "two such pairs of rows": (table("MU|KL", "12|11", "FF|GE", "9|14"), "MU=12; KL=11; FF=9; GE=14"),
    "side by side": (table("KÖR|5|AGI|7", "ST|2|BE|–"), "KÖR=5; AGI=7; ST=2; BE=–"),
    "only a header": (table("KÖR:|5|AGI:|7"), "KÖR=5; AGI=7"),
    "below an empty header": (table(" | | | ", "KÖR|5|AGI|7", "ST|2|BE|1"), "KÖR=5; AGI=7; ST=2; BE=1"),
    "below a title": (table("Wolf| | | ", "KÖR|5|AGI|7"), "KÖR=5; AGI=7"),
    "with a gap": (table("KÖR|5| |AGI|7", "ST|2| |BE|1"), "KÖR=5; AGI=7; ST=2; BE=1"),
    "with a half row": (table("KÖR|5|AGI|7", "ST|2| | "), "KÖR=5; AGI=7; ST=2"),
    "texts side by side": (
        table("Art|Tier|Ort|Wald", "LK|15|Abwehr|7", "INI|8|GH|2"),
        "Art=Tier; Ort=Wald; LK=15; Abwehr=7; INI=8; GH=2",
    ),
    "label and value": (table("Attribut|Wert", "LP|35"), "LP=35"),
    "bold labels in a table": (table("Art|Tier", "**Ort**|Wald"), "Art=Tier; Ort=Wald"),
    "HTML": (html(("Gr&ouml;ße", "2 m"), ("Art", "Tier")), "Größe=2 m; Art=Tier"),
    "labels in cells": (table("KÖR: 5|AGI: 7", "**ST** 2|BE: 1"), "KÖR=5; AGI=7; ST=2; BE=1"),
    "plain lines": ("Lebenspunkte (LP): 22\nRüstung: 0, Schild: 4", "Lebenspunkte (LP)=22; Rüstung=0; Schild=4"),
    "a line of values": ("MU 12 KL 11 INI 12+1W6", "MU=12; KL=11; INI=12+1W6"),
    "values in front": ("6 HP, 1 Armor, 16 STR, club (d10)", "HP=6; Armor=1; STR=16"),
    "a sentence": ("Der Wolf ist **zäh** und jagt um 12:30 bei https://wald.example.", ""),
    "a list of things": (table("Waffe|AT|Art|TP", "Biss|12|nah|1W6", "Klaue|10|nah|1W4"), ""),
    "a roll table": (table("W6|Beute", "1–3|Fell", "4–6|Zahn"), ""),
    "code": ("```\n**LK** 15\n```", ""),
}


def fields_in(text):
    return fields_of(Page("a.md", Source("rules/a.md", text + "\n"), Naming()))


@pytest.mark.parametrize(("text", "expected"), WAYS.values(), ids=WAYS)
def test_a_field_is_found_where_it_is_typed(text, expected):
    found = fields_in(text)
    assert "; ".join(f"{one.label}={one.text}" for one in found) == expected
    assert all(text[one.start : one.end].replace("**", "") == one.text for one in found)


@pytest.mark.parametrize(
    "text",
    [
        "---\norte: [Wald, Berg]\n---",
        "---\norte:\n  - Wald\n  - Berg\n---",
        "orte: Wald\n      Berg\n\n# Wolf",
        "- orte:\n    - Wald\n    - Berg",
    ],
)
def test_lists(text):
    assert [(one.label, one.entries) for one in fields_in(text)] == [("orte", ["Wald", "Berg"])]


def test_a_value_runs_on_where_its_line_was_wrapped():
    assert fields_in("**Sinne** Dunkelsicht und\nguter Geruch")[0].text == "Dunkelsicht und guter Geruch"


def test_marked_labels_come_before_plain_ones():
    assert [one.text for one in fields_in("LK: steht unten\n\n**LK** 15")] == ["15", "steht unten"]


@pytest.mark.parametrize(
    ("text", "front", "inside"),
    [
        ("7 (2d6)", "7", "2d6"),
        ("15( Fell (dicht) ), 11 liegend", "15", "Fell (dicht)"),
        ("(2W6 + 1) × 10", "(2W6 + 1) × 10", None),
        ("2 × (1W6 + 1)", "2 × (1W6 + 1)", None),
        ("7 (offen", "7", None),
    ],
)
def test_brackets(text, front, inside):
    place = in_brackets(text)
    assert (before_brackets(text), place and text[slice(*place)]) == (front, inside)
