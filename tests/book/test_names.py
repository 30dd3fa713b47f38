from fractions import Fraction as F

import pytest

from regelwerk.blocks.action.reader import read_action
from regelwerk.blocks.odds import evaluate_odds
from regelwerk.book.names import definitions, page_definitions
from regelwerk.book.scope import scope_for
from regelwerk.checks.definitions import check_definitions
from regelwerk.document.diagnostics import BookError
from regelwerk.document.source import Location, Source
from regelwerk.expression.meanings import UnknownName

HERE = Location("rules/szene.md", 3, 1)
KAMPF = """
```rules
grundzeit = 4
reaktionszeit(eg) = max(1, grundzeit − eg)
fenster(meter, gang) = meter × gangart[gang].ip_je_meter
darf(ini, ende) = ini <= ende
ungenutzt = 1
```

!!! note

    ```table
    name: gangart
    ```

    | Gangart | IP je Meter |
    |---|---|
    | gehen | 3 |
    | rennen | ½ |

```action
name: gehen
Art: Aktion
VZ: "[]{= grundzeit + 2} (beide)"
```
"""


def rules(text):
    return f"```rules\n{text}\n```\n"


def problems(book):
    found = (problem for page in book.pages.values() for problem in check_definitions(book, page))
    return [(str(problem.location), problem.code) for problem in dict.fromkeys(found)]


def formula(text):
    return Source("formel", text)


@pytest.fixture
def book(make_book):
    return make_book({"rules/kampf.md": KAMPF})


def test_definitions(book):
    assert not problems(book)
    assert [(one.sort.word, one.name) for one in definitions(book)][-3:] == [
        *[("rule", "ungenutzt"), ("table", "gangart"), ("action", "gehen")]
    ]
    fenster = scope_for(book).definition("Fenster")
    assert (str(fenster.location), fenster.mentions) == ("rules/kampf.md:4:1", ("gangart",))
    assert fenster.text == "fenster(meter, gang) = meter × gangart[gang].ip_je_meter"


def test_a_resolver_asks_for_values_of_a_kind(book):
    scope = scope_for(book, "kampf.md")
    assert scope.integer("reaktionszeit", 2, at=HERE) == 2
    assert scope.number("fenster", 1, "rennen", at=HERE) == F(1, 2)
    assert scope.flag("darf", 3, 3, at=HERE) is True
    assert scope.action("Gehen", at=HERE).vz == 6
    assert scope.row("gangart", "rennen", at=HERE).cells[1].value == F(1, 2)
    with pytest.raises(BookError, match=r"kampf.md:4:1: `fenster` gives `½`, but rules/szene.md:3:1 needs a whole"):
        scope.integer("fenster", 1, "rennen", at=HERE)
    with pytest.raises(BookError, match=r"szene.md:3:1: `darf` takes 2 arguments"):
        scope.flag("darf", 1, at=HERE)
    with pytest.raises(BookError, match="`gangart` is no action"):
        scope.action("gangart", at=HERE)
    with pytest.raises(UnknownName, match="Did you mean `gehen`") as raised:
        scope.action("gehn", at=HERE)
    assert raised.value.name == "gehn"
    assert not scope.has("Stoßen")
    assert {"gehn", "stossen"} <= scope.missed


def test_uses_hold_only_what_was_really_read(book):
    scope = scope_for(book)
    assert scope.evaluate(formula("fenster(2, gehen) + reaktionszeit(II) if true else ungenutzt")) == 8
    assert [(use.definition.name, use.row) for use in scope.uses] == [
        *[("fenster", None), ("gangart", None), ("gangart", 0), ("reaktionszeit", None), ("grundzeit", None)]
    ]
    again = scope_for(book)
    again.evaluate(formula("gehen.vz"))
    assert [use.definition.name for use in again.uses] == ["gehen", "grundzeit"]


def test_each_game_has_its_own_names_and_the_books(make_book):
    book = make_book(
        {
            "mkdocs.yml": "site_name: x\nplugins:\n  - regelwerk:\n      games: [nord, süd]\n",
            "rules/index.md": rules("grenze = 1\ndoppelt = 2 × grenze"),
            "rules/nord/a.md": rules("grenze = 10\nnur_hier = 3"),
            "rules/süd/a.md": rules("grenze = 20"),
        }
    )
    assert not problems(book)
    values = [scope_for(book, name).evaluate(formula("[grenze, doppelt]")) for name in book.pages]
    assert values == [(1, 2), (10, 2), (20, 2)]
    with pytest.raises(UnknownName, match="only on the pages in `nord/`"):
        scope_for(book, "süd/a.md").evaluate(formula("nur_hier"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a = (1\nb = a + 1\nc(x) = b + a", [("2:5", "formula-syntax")]),
        ("f(x) = x + fehlt\ng = f(1)", [("2:12", "name-unknown")]),
        (
            "f(x) = x\ng(y) = f(y, 1) + floor(1, 2)",
            [("3:8", "formula-wrong-arguments"), ("3:18", "formula-wrong-arguments")],
        ),
        ("a = b\nb = c\nc = a\nd = b", [("2:5", "formula-circular")]),
        ("a = 1 / 0\nb = a", [("2:5", "formula-division-by-zero")]),
        ("größe = 1\ngroesse = 2\nb = größe", [("3:1", "name-duplicate")]),
        (
            "f(x) = gangart[gehn].ip_je_meter + gangart[x].ip",
            [("2:16", "name-unknown"), ("2:47", "table-unknown-column")],
        ),
        ("f(x) = fenster(x, rennen) + sum(k for k in 1..x)\nwurf = 100W6!", []),
        ("f(x) = gangart(x)", [("2:8", "formula-wrong-kind")]),
    ],
)
def test_each_fault_is_one_error_at_its_place(make_book, text, expected):
    book = make_book({"rules/a.md": rules(text), "rules/kampf.md": KAMPF})
    assert problems(book) == [(f"rules/a.md:{place}", code) for place, code in expected]


def test_a_name_defined_twice_names_both_places(make_book):
    book = make_book({"rules/a.md": rules("gehen = 1"), "rules/kampf.md": KAMPF})
    (found,) = check_definitions(book, book.pages["kampf.md"])
    assert (found.location.line, found.message) == (
        21,
        "`gehen` is defined twice: here, and as the rule at rules/a.md:2:1.",
    )


def test_an_overlay_reads_only_its_own_pages_anew(make_book):
    book = make_book({"rules/a.md": rules("a = b"), "rules/b.md": rules("b = 1")})
    overlay = book.with_pages({"b.md": Source("rules/b.md", rules("b = 2"))})
    assert [scope_for(one).evaluate(formula("a")) for one in (book, overlay)] == [1, 2]
    assert page_definitions(book, book.pages["a.md"])[0] is page_definitions(overlay, overlay.pages["a.md"])[0]


@pytest.mark.parametrize(
    ("card", "kind", "vz"),
    [
        ("Art: Reaktion\nVZ: 6", "reaction", 6),
        ("art: Freie Aktion\nvz: 6 (beide)", "action", 6),
        ("Art: Aktion\nVZ: 0 für die Ansage, dann die der Handlung", "action", 0),
        ("Art: Aktion – VZ 12", "action", 12),
        ("Kind: reaction\nDelay: '**4**'", "reaction", 4),
        *[(f"Art: Aktion\nVZ: {text}", "action", None) for text in ("Waffe", "2W6", "4 + Waffe", "2–4", "1,5", "")],
    ],
)
def test_card(card, kind, vz):
    action = read_action(formula(f"name: stoßen\n{card}\n"))
    assert (action.kind, action.vz) == (kind, vz)


def test_rows_of_a_card_come_in_its_order():
    card = "name: a\nerfolg & glueck: gut\nMöglichkeiten: [eins, zwei]\nArt: Aktion\nProbe:\n"
    rows = [(row.label, [cell.text() for cell in row.cells]) for row in read_action(formula(card)).rows]
    assert rows == [
        ("Art", ["Aktion"]),
        ("Probe", [""]),
        ("Möglichkeiten", ["eins", "zwei"]),
        ("Erfolg & Glück", ["gut"]),
    ]


@pytest.mark.parametrize(
    ("card", "code"),
    [
        ("name: a\nArt: Zauber", "action-wrong-kind"),
        ("name: a\nVZ: 3", "yaml-missing-key"),
        ("name: a\nArt: Aktion\nProbe: {Mut: Kraft}", "yaml-wrong-value"),
        ("name: a\nArt: Aktion\nVorausetzungen: x", "yaml-unknown-key"),
        ("name: W6\nArt: Aktion", "name-unusable"),
    ],
)
def test_bad_card(make_book, card, code):
    book = make_book({"rules/a.md": f"```action\n{card}\n```\n\n{rules('b = a.vz' if 'name: a' in card else '')}"})
    assert [found for _, found in problems(book)] == [code]


@pytest.mark.parametrize("values", ["1..2", "1–2", "[1, 2]"])
def test_odds_block(book, values):
    block = f"title: Würfe\nparameter: n\nvalues: {values}\nseries:\n  MW 5: chance(count((n)W6 >= 5) >= 1)\n"
    odds = evaluate_odds(scope_for(book), formula(block))
    assert (odds.title, odds.values, odds.series[0].values) == ("Würfe", (1, 2), (F(1, 3), F(5, 9)))
    assert odds.text(F(5, 9), "de") == "55,6\u00a0%"


def test_odds_over_words_as_numbers(book):
    odds = evaluate_odds(
        scope_for(book), formula("parameter: gang\nvalues: [gehen, rennen]\nseries: {IP: 'fenster(1, gang)'}")
    )
    assert [odds.text(value, "de") for value in odds.series[0].values] == ["3", "0,50"]


@pytest.mark.parametrize(
    ("rest", "said"),
    [
        ("values: 1..2\nseries: {a: (n)W6}", "gives a roll"),
        ("values: 3\nseries: {a: n}", "no list"),
        ("values: 1..2\nseries:", "empty"),
        ("values: 1..2000\nseries: {a: n}", "1,000 cells"),
    ],
)
def test_bad_odds_block(book, rest, said):
    with pytest.raises(BookError, match=said):
        evaluate_odds(scope_for(book), formula(f"parameter: n\n{rest}"))
