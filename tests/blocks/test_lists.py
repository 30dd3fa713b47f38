"""`list` and `units` blocks, footnote marks, and rows as figures."""

import pytest

from regelwerk.checks.report import check_book

SPELLS = {
    "zorn": ("Zorn", "2 GM", "- Heiler: 10\n- Schulen: x"),
    "aeste": ("Äste", "5 SM", "- Heiler: 2"),
    "apfel": ("Apfel *rot*", "1 GM 5 SM", "- Heiler: 2"),
    "abend": ("Abend", "30 KM", ""),
    "oel": ("Öl", "1 GM", "- Heiler: 2"),
}
PAGES = {
    f"rules/zauber/{key}.md": f"# {title}\n\n**Preis** {price}\n\n{more}\n"
    for key, (title, price, more) in SPELLS.items()
}
UNITS = "```units\n1 GM = 10 SM\n1 SM = 10 KM\n```\n\n"
TABLE = "# Zauber\n\n```table\nname: zauber\npages: zauber/*.md\n```\n\n"
PRICES = "```table\nname: ware\n```\n\n| Ware | Preis |\n|---|---|\n| Kette¹ | 2 GM |\n| Seil* | 5 SM |\n\n"


@pytest.fixture
def exported(write_book, run):
    def export(block, **files):
        root = write_book(
            {**PAGES, "rules/index.md": f"{TABLE}```list\nof: zauber\n{block}\n```\n", "rules/geld.md": UNITS, **files}
        )
        result = run(root, "export")
        assert "No errors." in result.stdout, result.stdout
        (page,) = (root / "build").rglob("start.txt")
        return [" ".join(line.split()) for line in page.read_text("utf-8").splitlines()[1:] if line.strip()]

    return export


def titles(lines):
    return [line.partition("|")[2].partition("]]")[0] if line.startswith("*") else line for line in lines]


@pytest.fixture
def findings(make_book):
    return lambda page: [one.code for one in check_book(make_book({**PAGES, "rules/index.md": page})).diagnostics]


def test_pages_are_linked_in_the_order_of_a_german_dictionary(exported):
    assert titles(exported("")) == ["Abend", "Apfel rot", "Äste", "Öl", "Zorn"]


def test_a_list_is_sorted_by_worth_and_names_no_excluded_page(exported):
    settings = {"mkdocs.yml": "site_name: Buch\nexclude_docs: zauber/oel.md\n"}
    assert titles(exported("sort: −preis", **settings)) == ["Zorn", "Apfel rot", "Äste", "Abend"]


def test_groups_and_columns(exported):
    lines = exported("where: has(heiler)\ngroup: heiler\ncolumns: {Zauber: title, Preis: preis, In SM: preis ÷ 10}")
    assert [line for line in lines if line.startswith("**")] == ["**Heiler 2**", "**Heiler 10**"]
    assert lines[1] == "^ Zauber ^ Preis ^ In SM ^"
    assert lines[2].endswith("apfel|Apfel rot]] | 1 GM 5 SM | 15 |")


@pytest.mark.parametrize(
    ("block", "codes"),
    [
        ("of: zaubr", ["name-unknown"]),
        ("of: zauber\nsort: preiss", ["name-unknown"]),
        ("of: zauber\nwhere: heiler", ["formula-wrong-kind"]),
        ("of: zauber\nwhere: heiler > 99", ["list-empty"]),
        ("of: zauber\nsort: preis", ["table-mixed-units"]),
        ("of: zauber\ncolums: [title]", ["yaml-unknown-key"]),
        ("Milch\nBrot", ["markdown-fence-label"]),
    ],
)
def test_a_wrong_list(findings, block, codes):
    assert findings(f"{TABLE}```list\n{block}\n```\n") == codes


@pytest.mark.parametrize(
    ("claim", "holds"),
    [
        ("[ja]{= ware[Kette].preis > ware[Seil].preis}", True),
        ('[5 SM]{= ware["Seil*"].preis}', True),
        ("[20 SM]{= ware[Kette].preis}", True),
        ("[2 gm]{= ware[Kette].preis}", True),
        ("[2,5 GM]{= sum(w.preis for w in ware)}", True),
        ("[2 GM und 5 SM]{= sum(w.preis for w in ware)}", True),
        ("[2 SM]{= ware[Kette].preis}", False),
        ("[200 GM]{= ware[Kette].preis}", False),
        ("[2 GM 2 SM]{= ware[Kette].preis}", False),
    ],
)
def test_amounts_are_compared_by_their_worth(findings, claim, holds):
    assert findings(f"{UNITS}{PRICES}{claim}\n") == ([] if holds else ["claim-failed"])


def test_units_that_nothing_links(findings):
    assert findings(PRICES + "[2]{= ware[Kette].preis}\n") == ["table-mixed-units"]
    assert findings(PRICES.replace("2 GM", "1 Meile").replace("5 SM", "5 Meilen")) == []
    assert findings("```units\n1 GM = 10 SM\n1 GM = 12 SM\n1 Tag\n```\n") == ["units-wrong-line"] * 2


def test_a_mark_that_tells_two_rows_apart_stays(findings):
    assert findings(PRICES.replace("Seil*", "Kette").replace("SM", "GM") + '[2]{= ware["Kette¹"].preis}\n') == []


def test_update_keeps_the_unit_and_the_cache_follows_the_rate(write_book, run):
    page = UNITS + PRICES.replace("name: ware", "name: ware\nmust: preis == 300") + "[1 GM]{= ware[Seil].preis}\n"
    root = write_book({"rules/index.md": page})
    run(root, "test", "--update")
    text = (root / "rules/index.md").read_text("utf-8")
    assert ("| 3 GM |" in text, "| 30 SM |" in text, "[3 GM]" in text, run(root, "check").exit_code) == (
        True,
        True,
        True,
        0,
    )
    (root / "rules/index.md").write_text(text.replace("1 GM = 10 SM", "1 GM = 12 SM"), "utf-8")
    assert run(root, "check").exit_code == 1


FIGHT = """```procedure
figure heiler = 0
figure lp = 0
move heile(target):
    roll wurf = W2
    target.lp += who.heiler + wurf
```

```scene
name: eins
sweep: {z: "[z for z in zauber if has(z.heiler)]"}
figures: {A: = z, B: {}}
steps: [{who: A, does: heile, target: B, wurf: 1}]
show: B.lp
expect: z.heiler + 1
```

```playtest
name: alle
sweep: {z: zauber}
figures: {A: = z, B: {}}
tactics: [{who: A, does: heile, target: B}]
until: B.lp > 0
measures: {lp: B.lp}
runs: 100
```

[11,5]{= alle.lp["Zorn"]}, [1,5]{= alle.lp["Abend"]} und [10]{= max(l.z.heiler for l in eins.läufe)}
"""


def test_a_sweep_runs_over_the_rows_of_a_table(write_book, run):
    root = write_book({**PAGES, "rules/index.md": TABLE + FIGHT})
    assert "No errors." in (said := run(root, "export").stdout), said
    (page,) = (root / "build").rglob("start.txt")
    assert page.read_text("utf-8").count("^ Zorn ") == 2
