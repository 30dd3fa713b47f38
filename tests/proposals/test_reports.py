"""`impact`, `diff`, `show`, `status` and `uses`."""

import json

import pytest

from proposal_books import FASTER, FINTE, patch, proposal, substitution

DICE = """\
# Würfel

```rules
ziel = 5
```

```odds
title: Erfolg
parameter: n
label: Würfel
values: [1, 2]
series:
  Treffer: chance(count((n)W6 >= ziel) >= 1)
```

```table
name: zone
roll: W6
```

| Wurf | Zone |
|---|---|
| 1–2 | Kopf |
| 3–6 | Rumpf |

```example
>>> ziel + bonus
6
```

Das Ziel ist []{= ziel}.
"""
WIDE = proposal(
    substitution("ziel = 5", "ziel = 4", "page: würfel.md"),
    patch("page: würfel.md | table: zone | do: replace", "| Wurf | Zone |\n|---|---|\n| 1 | Kopf |\n| 2–6 | Rumpf |"),
    substitution("Kette | 2", "Kette | 3").replace("Kette\n", "Kette | "),
    patch("section: Parade | do: replace", "# Abwehr\n\nSie dauert [4]{= ziel}."),
    title="Leichter | *treffen*",
)


def as_json(run, root, *command):
    return json.loads(run(root, *command, "--format", "json").stdout)


def pick(entries, *keys):
    return [tuple(entry[key] for key in keys) for entry in entries]


@pytest.fixture
def wide(book_with):
    return book_with(WIDE, proposal(FASTER), proposal(FINTE, header="requires: [1]"), files={"rules/würfel.md": DICE})


def test_impact_as_json(wide, run):
    found = as_json(run, wide, "proposal", "impact", 1)
    assert pick(found["sections"], "title", "change") == [
        ("Würfel", "changed"),
        ("Abwehr", "added"),
        ("Ausweichen", "changed"),
        ("Parade", "removed"),
    ]
    assert pick(found["rules"], "name", "old", "new")[0] == ("ziel", "ziel = 5", "ziel = 4")
    assert pick(found["cells"], "table", "row", "column", "old", "new")[-1] == (
        "Ausweichen",
        "Kette",
        "Abzug",
        "2",
        "3",
    )
    assert pick(found["values"], "path", "line", "old", "new", "fails") == [
        ("rules/würfel.md", 28, "6", "5", True),
        ("rules/würfel.md", 31, "5", "4", False),
    ]
    assert [
        " ".join(one).replace("\u00a0", " ").replace("\u202f", " ") for one in pick(found["odds"], "case", "old", "new")
    ] == [
        "Würfel 1 33,3 % 50,0 %",
        "Würfel 2 55,6 % 75,0 %",
        "Kopf 33,3 % 16,7 %",
        "Rumpf 66,7 % 83,3 %",
    ]
    assert pick(found["links"], "path", "line") == [("rules/index.md", 3)]
    assert (found["problems"], found["new_examples"], found["needed_by"]) == ([], 1, [3])
    assert pick(found["clashes"], "proposals", "same_text") == [([1, 2], True)]


def test_impact_as_text_and_markdown(wide, run):
    text = run(wide, "proposal", "impact", 1).output
    assert "It cannot be accepted yet: 2 places below would be wrong." in text
    assert "line 28 Würfel Ziel + Bonus 6 → 5 the text would be wrong line 31" in " ".join(text.split())
    markdown = run(wide, "proposal", "impact", 1, "--format", "markdown").output
    assert "\\*treffen\\*" in markdown.partition("\n")[0]
    assert "| rules/kampf.md | Ausweichen | Kette | Abzug | 2 → 3 |" in " ".join(markdown.split())


def test_impact_comes_on_top_of_what_is_required(wide, run):
    found = as_json(run, wide, "proposal", "impact", 3)
    assert (found["needs"], pick(found["sections"], "title", "change"), found["values"], found["links"]) == (
        [1],
        [("Finte", "added")],
        [],
        [],
    )


def test_a_mended_example_shows_both_values(book_with, run):
    mend = patch("section: Attacke | paragraph: Dauer | do: replace", "Nun [9 IP]{= attacke_vz}.")
    root = book_with(proposal(substitution("attacke_vz = 8", "attacke_vz = 9"), mend))
    assert pick(as_json(run, root, "proposal", "impact", 1)["values"], "line", "old", "new", "fails") == [
        (12, "8", "9", False)
    ]


def test_a_link_that_would_lead_elsewhere(book_with, run):
    root = book_with(proposal(patch("section: Aktionen | do: end", "# Parade")))
    assert pick(as_json(run, root, "proposal", "impact", 1)["links"], "path", "code") == [
        ("rules/index.md", "link-diverted")
    ]


def test_impact_and_diff_of_a_proposal_without_a_place(book_with, run):
    root = book_with(proposal(patch("section: Stoß | do: end", "x")))
    for command, name in (("impact", "“Stoß”"), ("diff", "`Stoß`")):
        result = run(root, "proposal", command, 1)
        assert (result.exit_code, f"has no section {name}" in result.output) == (1, True)


def test_diff_and_show(book_with, run):
    root = book_with(proposal("Weil es dauert.\n", FASTER, FINTE))
    diff = run(root, "proposal", "diff", 1).stdout
    assert diff.startswith("--- a/rules/kampf.md\n+++ b/rules/kampf.md\n@@")
    assert "+### Finte\n" in diff
    shown = run(root, "proposal", "show", 1).stdout
    assert all(
        part in shown
        for part in ("ready to decide", "Weil es dauert.", "replaces the paragraph “Dauer”", "│ ### Finte")
    )
    german = run(root, "--language", "de", "proposal", "show", 1).stdout
    assert all(part in german for part in ("bereit zur Entscheidung", "Wo. Kampf", "ersetzt den Absatz „Dauer“"))


@pytest.mark.parametrize(
    ("new", "said"),
    [
        ("**Beil** im [Kampf](kampf.md)", "“Dolch im Kampf” becomes “Beil im Kampf”"),
        ("**Dolch** im [Kampf](index.md)", "“**Dolch** im [Kampf](kampf.md)” becomes “**Dolch** im [Kampf](index.md)”"),
    ],
)
def test_a_substitution_is_quoted_with_its_markup_only_if_nothing_else_changes(write_book, run, new, said):
    old = "**Dolch** im [Kampf](kampf.md)"
    change = proposal(substitution(old, new, "page: index.md"))
    root = write_book({"rules/index.md": f"# A\n\n{old}\n", "rules/kampf.md": "# K\n", "proposals/01-a.md": change})
    assert said in " ".join(run(root, "proposal", "show", 1).stdout.split())


@pytest.fixture
def meeting(book_with):
    def adding(number):
        return patch("page: index.md | do: end", f"Satz {number}.")

    return book_with(
        proposal(
            '!!! frage "Zu stark?"\n    Am Tisch prüfen.\n', FINTE, title="Finte", header="owner: Jürgen Groß, Anna"
        ),
        proposal(adding(2), title="Halten", header="requires: [1, 3]"),
        proposal(adding(3), title="Fenster", header="requires: [2]"),
        proposal("## Notizen\n\nNein.", title="Alt", status="verworfen"),
        proposal(adding(5), title="Folge", header="requires: [4]"),
        proposal(
            patch("item: 1 | do: end", "x"), title="Anhang", header="requires: 1 | items: [{title: Klein, owner: Bert}]"
        ),
    )


def test_status_as_a_table(meeting, run):
    assert run(meeting, "status").stdout.splitlines()[:6] == [
        "Id   Title    Status     Owner              Depends on",
        "1    Finte    offen      Jürgen Groß, Anna",
        "2    Halten   offen      –                  needs 1; together with 3",
        "3    Fenster  offen      –                  needs 1; together with 2",
        "4    Alt      verworfen  –",
        "5    Folge    offen      –                  blocked by 4 (rejected)",
    ]


def test_status_as_json_has_numbers_and_nested_items(meeting, run):
    found = as_json(run, meeting, "status", "--with", "1")["proposals"]
    assert pick(found[:2], "id", "title", "status", "requires", "applied") == [
        (1, "Finte", "offen", [], True),
        (2, "Halten", "offen", [1, 3], False),
    ]
    assert pick(found[5]["items"], "id", "owner") == [("6.1", "Bert")]


@pytest.mark.parametrize(
    ("options", "ids"),
    [
        (["--status", "Verworfen"], [4]),
        (["--owner", "juergen"], [1]),
        (["--owner", "Bert"], [6]),
        (["--owner", "", "--status", "offen,geändert"], [2, 3, 5, 6]),
        (["--page", "rules/kampf.md"], [1, 6]),
        (["--page", "welt"], []),
    ],
)
def test_status_filters(meeting, run, options, ids):
    assert [one["id"] for one in as_json(run, meeting, "status", *options)["proposals"]] == ids


def test_the_agenda(meeting, run):
    agenda = as_json(run, meeting, "status", "--agenda")["agenda"]
    assert [agenda[key] for key in ("ready", "together", "waiting", "blocked")] == [[1], [[2, 3]], ["6.1"], [5]]
    text = run(meeting, "status", "--agenda").stdout
    assert "2 and 3 require each other" in text
    assert "Zu stark? (proposals/01-vorschlag.md:7)\n      Am Tisch prüfen." in text


def test_uses_of_a_name(book_with, run):
    root = book_with(
        proposal(substitution("bonus = 1", "bonus = 0")), proposal(patch("do: end", "```rules\nmehr = summe\n```"))
    )
    assert pick(as_json(run, root, "uses", "Bonus")["uses"], "kind", "subject", "proposal") == [
        ("rule", "summe = bonus + malus", None),
        ("claim", "summe <= 3 = ja", None),
        ("patch", "Änderung (changes it)", 1),
        ("rule", "mehr = summe  (through summe)", 2),
    ]
    assert "Did you mean `bonus`?" in run(root, "uses", "bonsu").output


def test_uses_of_a_section(book_with, run):
    root = book_with(proposal("[P](../rules/kampf.md#parade)\n", FASTER), proposal(FINTE))
    found = as_json(run, root, "uses", "kampf.md#reaktionen")["uses"]
    assert pick(found, "kind", "path") == [
        ("link", "rules/index.md"),
        *((kind, "proposals/01-vorschlag.md") for kind in ("link", "patch")),
    ]
    assert "rules/welt/größe.md:3 link ../kampf.md" in " ".join(run(root, "uses", "kampf.md").output.split())


def test_status_says_what_a_proposal_would_break(wide, run):
    assert "would break 1 example and 1 link; clashes with 2" in run(wide, "status").stdout
