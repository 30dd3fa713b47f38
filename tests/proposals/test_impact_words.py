"""Impact in a co-author's words, alike in the terminal, on the site and in the wiki."""

import json
import re

import pytest

from built_site import parse, text, with_class
from proposal_books import patch, proposal, substitution
from regelwerk.book.files.loader import load_book
from regelwerk.site.staged_site import Wishes, stage_site
from regelwerk.wiki.review.pages import review_of

KAMPF = """\
# Kampf

```rules
ziel = 7
wucht(stärke) = stärke + 9 − ziel
```

```procedure
figure lp = 10

move schlag(opfer):
    let schaden = wucht(1)
    opfer.lp −= schaden
```

## Treffer

Es wird gewürfelt, z. B. mit 2W6. Ein Schlag trifft in [58 %]{= chance(2W6 >= ziel)} der Fälle. Das ist **oft**.
Er kostet [zwei Punkte]{= wucht(0)}, und geht in [etwa 0 %]{= ziel / 10000} schief. Oft sind es <!-- geheim --> 7 Augen.

| Kämpfer | Wucht |
|---|---|
| Riese | []{= wucht(5)} |

```example
# Ein Bauer
>>> wucht(2)
4
>>> wucht(ziel)
9
```

!!! example "Ida schlägt zu"
    ```scene
    name: duell
    figures: [Ida, Ork]
    steps:
      - {who: Ida, does: schlag, opfer: Ork, expect: {lp: {Ork: 7}}}
    ```

    Dem Ork bleiben []{= duell.lp.Ork} LP.

```scene
title: Zwei Schläge
figures: [Ida, Ork]
steps:
  - {who: Ork, does: schlag, opfer: Ida}
  - {who: Ida, does: schlag, opfer: Ork}
```

```playtest
title: Ein Schlag
runs: 100
figures: [Ida, Ork]
tactics: [{who: Ida, does: schlag, opfer: Ork}]
until: Ork.lp < 10
measures: {übrige_lp: Ork.lp}
```

## Flucht

!!! example "Brakk flieht"
    Er läuft [14]{= 2 × 7} Schritte. Dann noch [3]{= 1 + 2}.
"""
LEICHTER = proposal(
    substitution("ziel = 7", "ziel = 6"),
    patch("section: Flucht | do: replace", "# Flucht\n\nSie gelingt ab [9]{= ziel}, oder [1]{= zeil}."),
    title="Leichter",
)
EXPECTED = [
    ("Treffer", "„Ein Schlag trifft in 58 % der Fälle.“", "58 % → 72 %", "der Text wäre dann falsch"),
    ("„Er kostet zwei Punkte, und geht in etwa 0 % schief.“", "zwei Punkte → drei Punkte"),
    ("„Er kostet zwei Punkte, und geht in etwa 0 % schief.“", "der Text stimmt weiterhin"),
    ("Riese, Wucht", "7 → 8"),
    ("Ein Bauer", "4 → 5"),
    ("Ida schlägt zu", "Schritt 1 (Ida), Ork: LP", "7 → 6"),
    ("Ida schlägt zu", "„Dem Ork bleiben 7 LP.“", "7 → 6"),
    ("Zwei Schläge", "Schritt 2 (Ida), Ork: LP", "7 → 6"),
    ("Ein Schlag", "Übrige LP", "7 → 6"),
    ("Zwei Schläge", "Schritt 2 (Ida), Schaden", "3 → 4"),
    ("Brakk flieht",),
    ("Flucht", "„Sie gelingt ab 9, oder 1.“", "die Regeln ergeben 6, nicht 9"),
    ("Flucht", "„zeil“"),
    ("„Oft sind es 7 Augen.“",),
]


@pytest.fixture
def root(write_book):
    glossary = "# Glossar\n\n| Kürzel | Bedeutung |\n|---|---|\n| LP | Lebenspunkte |\n"
    return write_book({"rules/kampf.md": KAMPF, "rules/glossar.md": glossary, "proposals/01-leichter.md": LEICHTER})


def in_terminal(root, run):
    said = run(root, "--language", "de", "proposal", "impact", 1).stdout
    return re.sub(r"\n {6,}", " ", said).splitlines()


def on_site(root, _run):
    page = stage_site(load_book(root), Wishes(), []).pages["vorschlaege/01-leichter.md"].text
    (impact,) = with_class(parse(page), "rw-impact")
    return [text(one) for one in impact.iter() if one.tag in ("p", "li", "summary")]


def in_wiki(root, _run):
    page = review_of(load_book(root)).pages["vorschlaege:vorschlag_1"].partition("= Auswirkungen =")[2]
    return re.sub(r"\[\[[^|]*\||\]\]|</?del>|\*\*|//|%%", "", page.partition("= Notizen")[0]).splitlines()


@pytest.mark.parametrize("shown", [in_terminal, on_site, in_wiki])
def test_examples_are_named_and_their_values_spelt_as_in_the_text(root, run, shown):
    lines = [" ".join(line.split()) for line in shown(root, run)]
    whole = "\n".join(lines)
    assert [parts for parts in EXPECTED if not any(all(one in line for one in parts) for line in lines)] == [], whole
    assert "1 Beispiel entfällt." in whole and "kann noch nicht" in whole
    assert not re.search(r"`|''|\w\.(?!md)[A-Za-z]\w|7/12|geheim|\b(?:step|the)\b", whole), whole


def test_json_keeps_formulas_keys_and_exact_values(root, run):
    values = json.loads(run(root, "proposal", "impact", 1, "--format", "json").stdout)["values"]
    assert [*values[0]] == ["kind", "page", "subject", "old", "new", "fails", "path", "line", "column"]
    found = [(one["subject"], one["old"], one["new"]) for one in values]
    assert {("chance(2W6 >= ziel)", "7/12", "13/18"), ("duell, step 1: lp.Ork", "7", "6")} <= {*found}


def test_an_example_that_moves_to_another_page_is_not_removed(book_with, run):
    moved = patch("page: index.md | do: end", "Die Summe bleibt [ja]{= summe <= 3} erträglich.")
    gone = patch('section: Ausweichen | paragraph: "Die Summe" | do: replace', "Mehr nicht.")
    root = book_with(proposal(gone, moved), proposal(gone))
    assert ["It removes 1 example." in run(root, "proposal", "impact", one).stdout for one in (1, 2)] == [False, True]


def test_the_bundled_book_names_no_key_and_no_playtest_of_another_game(bundled_copy, run):
    said = run(bundled_copy, "--language", "de", "proposal", "impact", 11).stdout
    values = re.sub(r"\n {6,}", " ", said.partition("deren Werte")[2]).replace("›", "")
    lines = [" ".join(line.split()[2:]) for line in values.splitlines() if "→" in line]
    assert lines == [
        "Ein Stoß „Der Söldner rückt von INI 12 auf 18 vor.“ 18 → 15",
        "Ein Stoß Schritt 1 (Brakk), Söldner: INI 18 → 15",
        "Brakk und Silja gegen einen Söldner Schritt 8 (Brakk), Anmerkung (nichts) → Probe − II",
    ]
    assert "Ablauf in „Rückzug decken“" in said and "Heli" not in said
    assert "Playtests" not in run(bundled_copy, "proposal", "impact", 3).stdout


def test_a_folded_example_that_changes_is_shown_open(write_book):
    page = '# A\n\n??? example "Lauf"\n    Er läuft weit.\n'
    root = write_book({"rules/a.md": page, "proposals/01-a.md": proposal(substitution("weit", "kurz", "page: a.md"))})
    shown = parse(stage_site(load_book(root), Wishes(), []).pages["vorschlaege/01-a.md"].text)
    assert ["open" in side.find(".//details").attrib for side in with_class(shown, "rw-side")] == [True, True]


@pytest.mark.parametrize(
    ("old", "new", "change"), [("## Treffer", "## Hiebe", "renamed"), ("Treffer", "Hiebe", "changed")]
)
def test_a_renamed_section_is_one_change(write_book, run, old, new, change):
    page = "# Kampf\n\n## Treffer\n\nEs wird gewürfelt.\n"
    root = write_book({"rules/kampf.md": page, "proposals/01-a.md": proposal(substitution(old, new))})
    (line,) = [one for one in run(root, "proposal", "impact", 1).output.splitlines() if re.search("Treffer|Hiebe", one)]
    assert "Hiebe" in line and change in line and "until now “Treffer”" in line
