"""A direction either has one reading, and that is the right one, or it gets no place."""

import pytest

from proposal_books import PAGES, patch, proposal
from regelwerk.document.yaml_writer import quoted
from regelwerk.proposals.catalog import catalog_of
from regelwerk.workflow.directions.readings import readings_of

MAGIE = """\
# Magie

## Zauber

Erster Absatz.

Dafür gilt:

- eins

**Beispiel „Funke“:** Es knistert.

Und es raucht.

## Kosten

Billig.

## Kosten

Teuer.

## Reaktionen

Gegenzauber.
"""
TEXT, SECTION = "Neuer Text.", "### Neu\n\nText."
SURE = {
    "Kampf, nach „Parade“.": (SECTION, "section: Parade | do: after"),
    "Hinter den Abschnitt Parade.": (SECTION, "section: Parade | do: after"),
    "[Parade](/kampf.md#parade), ganz unten": (TEXT, "section: Parade | do: end"),
    "Vor [Ausweichen](/kampf.md#ausweichen) einfügen.": (SECTION, "section: Ausweichen | do: before"),
    "`kampf.md`: at the top of the *Parade* section": (TEXT, "section: Parade | do: start"),
    "Kampf, direkt unter der Überschrift »Parade«": (TEXT, "section: Parade | do: start"),
    "Kampf, neuer Unterabschnitt von „Parade“": (SECTION, "section: Parade | do: end"),
    "Kampf, Parade, nach dem 1. Absatz": (TEXT, "section: Parade | paragraph: Dauer. | do: after"),
    "Kampf, statt des Absatzes „Sie gelingt …“": (
        TEXT,
        "section: Parade | paragraph: Sie gelingt nur mit | do: replace",
    ),
    "Auf der Seite Kampf den Abschnitt „Parade“ komplett ersetzen.": (TEXT, "section: Parade | do: replace"),
    "Kampf, unter der Tabelle bei „Ausweichen“": (TEXT, "section: Ausweichen | table: Rüstung Abzug | do: after"),
    "Kampf, ans Ende der Seite": (SECTION, "do: end"),
    "Magie, nach dem zweiten Abschnitt „Kosten“": (SECTION, "section: Kosten | occurrence: 2 | do: after"),
    "Magie, nach dem Beispiel, vor dem ersten Abschnitt Kosten": (
        TEXT,
        "section: Zauber | paragraph: Und es raucht. | do: after",
    ),
    "Magie: ersetzt „Zauber“ bis zum Beispiel.": (TEXT, "section: Zauber | do: replace | until: Beispiel „Funke“:"),
    "Kampf, nach „Parade“. Auf Magie einen Verweis setzen.": (SECTION, "section: Parade | do: after"),
    "Kampf, unter „Parade“ als letzter Absatz": (TEXT, "section: Parade | do: end"),
    "Kampf, „Aktionen“, neuer Punkt in der Liste": ("- Finte", "section: Aktionen | list: Attacke Rückzug | do: end"),
    'Magie, after the paragraph beginning "Erster"': (TEXT, "section: Zauber | paragraph: Erster Absatz. | do: after"),
    "Neue Seite [Handel](/handel.md)": (SECTION, "do: create"),
    "Nach Vorschlag 1.": (TEXT, "part: 1 | do: after"),
    "Kampf, im Abschnitt „Parade“, „6 IP“ wird zu „4 IP“": (
        "",
        "section: Parade | do: substitute | old: 6 IP | new: 4 IP",
    ),
}
UNSURE = [
    "",
    "Kampf",
    "Kampf, Abschnitt „Parade“",
    "Kampf, unter „Parade“",
    "Kampf, nach „Finte“",
    "Am Anfang von „Reaktionen“",
    "Kampf, am Ende von „Reaktionen“",
    "Magie, nach „Kosten“",
    "Magie, nach dem Beispiel „Funke“",
    "Magie, nach dem Absatz „Dafür gilt“",
    "Kampf, nach dem Absatz „Dauer“",
    "Kampf, nach „Attacke“, vor „Ausweichen“",
    "Kampf, nach „Parade“ oder nach „Attacke“",
    "Kampf, nach „Parade“ und nach „Attacke“",
    "Kampf, nach „Parade“ und „Attacke“",
    "Kampf und Magie, am Ende",
    "Kampf, nicht nach „Parade“",
    "Kampf, vielleicht nach „Parade“",
    "Kampf, nach „Parade“?",
    "Kampf, zwei Absätze nach „Parade“",
    "Kampf, nach dem Kasten in „Parade“",
    "Kampf, nach dem Absatz über die Parade",
    "Kampf, ersetzt die Hälfte von „Parade“",
    "Kampf, ersetzt den zweiten Satz in „Parade“",
    "Kampf, ersetzt in „Parade“ die Dauer",
    "Kampf, ersetzt „Ausweichen“ bis auf die Tabelle",
    "Kampf, ersetzt „Ausweichen“. Die Tabelle bleibt.",
    "Kampf, ersetzt „Parade“ und „Ausweichen“",
    "Kampf, ersetzt „Parade“, „Ausweichen“",
    "Kampf, ersetzt die Überschrift „Parade“",
    "Kampf, „Parade“ streichen",
    "Seite Handel, nach „Parade“",
    "Handel, nach „Parade“",
    "[Handel](/handel.md), nach „Parade“",
    "Kampf, Teil B nach „Parade“",
    "Nach Vorschlag 9.",
    "Kampf, wie nach „Parade“",
    "Kampf, ergänzt „Parade“",
    "Kampf, Paradeabschnitt, am Ende",
]


def read(make_book, where, text):
    files = {
        "rules/magie.md": MAGIE,
        "proposals/01-a.md": proposal(patch("section: Attacke | do: end", "Ein Zusatz zur Attacke."), title="Wucht"),
        "proposals/02-b.md": proposal(f"````patch\nwhere: {quoted(where)}\n---\n{text}\n````\n"),
    }
    book = make_book(PAGES | files)
    return readings_of(book, catalog_of(book).get("2").unplaced[0])


@pytest.mark.parametrize("where", SURE)
def test_one_reading_is_found(make_book, where):
    text, expected = SURE[where]
    found = read(make_book, where, text)
    places = [
        " | ".join(f"{key}: {value}" for key, value in one.items() if key not in ("page", "level"))
        for one in found.places
    ]
    assert (found.is_sure, places) == (True, [expected])


@pytest.mark.parametrize("where", ["Kampf, Abschnitt „Parade“", "Kampf, überarbeitet „Parade“"])
def test_a_section_that_is_only_named_may_be_replaced_or_added_to(make_book, where):
    assert not read(make_book, where, SECTION).is_sure


@pytest.mark.parametrize(("after", "level"), [("Ausweichen", "2"), ("Parade", None)])
def test_a_heading_keeps_its_level_where_it_takes_over_no_other(make_book, after, level):
    assert read(make_book, f"Kampf, nach „{after}“", "## Neu").places[0].get("level") == level


@pytest.mark.parametrize("where", UNSURE)
def test_any_doubt_leaves_the_place_open(make_book, where):
    assert not read(make_book, where, TEXT).is_sure
