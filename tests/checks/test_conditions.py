"""`must` and `except`, and how they follow edits and proposals."""

import json
import random

import pytest

from regelwerk.blocks.table.row_tests import RowTest

BLOCK = """
# Bestiarium

## Regeln

```rules
grundwert = 10
```

```table
name: monster
pages: bestiarium/*.md
must:
  lebenskraft: lk == kör + hä + grundwert
{}```
"""


def monster(name, kör, lk):
    return f"# {name}\n\nEin Tier.\n\n| KÖR | {kör} |\n|---|---|\n| HÄ | 2 |\n\n**LK:** {lk}\n"


def proposal(number, page, old, new):
    patch = f"```patch\npage: {page}\ndo: substitute\nold: '{old}'\nnew: '{new}'\n```\n"
    return {f"proposals/{number:02}-neu.md": f"---\ntitle: Neu\nstatus: open\nowner: Gruppe\n---\n# Neu\n\n{patch}"}


@pytest.fixture
def bestiary(write_book):
    def write(more="", wolf="17", **files):
        pages = {
            "rules/daten.md": BLOCK.format(more),
            "rules/bestiarium/wolf.md": monster("Wolf", 5, wolf),
            "rules/bestiarium/baer.md": monster("Bär", 9, 21),
            "rules/bestiarium/geist.md": "# Geist\n\n**LK** 3\n",
        }
        return write_book(pages | files)

    return write


@pytest.fixture
def findings(run):
    def check(root, *arguments):
        report = json.loads(run(root, *(arguments or ["check"]), "--format", "json").stdout)
        return [(one["code"], f"{one['path']}:{one['line']}:{one['column']}") for one in report["diagnostics"]]

    return check


def test_each_row_is_an_example_and_one_without_the_field_is_counted(bestiary, run):
    said = "Ran 2 examples: 2 passed, 0 failed. Skipped 1 where a row lacks a field. No errors.\n"
    root = bestiary()
    assert run(root, "test").output == said
    for _cold_and_cached in range(2):
        counted = json.loads(run(root, "check", "--format", "json").stdout)["examples"]
        assert counted == {"passed": 2, "failed": 0, "skipped": 1}


def test_a_failure_stands_at_the_field_with_both_values(bestiary, run):
    result = run(bestiary(wolf="30 (zäh)"), "check")
    assert result.exit_code == 1
    assert (
        "wolf.md:9:9: error[must-failed]: Wolf has 30 (zäh) in `LK`, but `kör + hä + grundwert` gives 17."
    ) in result.output


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("30", "17"),
        ("3 (3W6 + 3)", "17 (3W6 + 3)"),
        ("*30* Punkte", "*17* Punkte"),
        ("[30](baer.md)", "[17](baer.md)"),
        ("+3", "+17"),
    ],
)
def test_update_mends_the_value_and_keeps_the_rest(bestiary, run, old, new):
    root = bestiary(wolf=old)
    assert run(root, "test", "--update").exit_code == 0
    assert (root / "rules/bestiarium/wolf.md").read_text() == monster("Wolf", 5, new)


def test_update_mends_brackets_and_front_matter_and_keeps_line_ends(write_book, run):
    block = "```table\nname: m\npages: m/\nmust: [floor((st - 10) / 2) == bracket(st), stufe == st / 2]\n```"
    page = '---\r\nstufe: "1"\r\n---\r\n# A\r\n\r\n| ST | GE |\r\n|---|---|\r\n| 1 (+1) | 3 |\r\n'
    root = write_book({"rules/daten.md": block, "rules/m/a.md": page.encode()})
    assert run(root, "test", "--update").exit_code == 0
    assert (root / "rules/m/a.md").read_bytes().decode() == page.replace("+1", "−5").replace('"1"', '"½"')


ROWS = {
    "page": (
        "",
        "\n| Waffe | Preis | Last |\n|---|---|---|\n| Axt | 8 GM (alt) | 2 |\n| Dolch | 3 | 1 |\n| Faust | – | 0 |",
        "",
    ),
    "rows": ("rows:\n- [Waffe, Preis, Last]\n- [Axt, 8 GM (alt), 2]\n- [Dolch, 3, 1]\n- [Faust, –, 0]\n", "", ""),
    "file": ("file: w.csv\n", "", "Waffe;Preis;Last\nAxt;8 GM (alt);2\nDolch;3;1\nFaust;;0\n"),
}


@pytest.mark.parametrize(("entry", "below", "file"), ROWS.values(), ids=ROWS)
def test_every_rule_table_takes_conditions(write_book, run, entry, below, file):
    page = f"```table\nname: waffe\nmust: preis == 3 × last\n{entry}```\n{below}\n"
    root = write_book({"rules/a.md": page, "rules/w.csv": file})
    assert "1 passed, 1 failed. Skipped 1" in run(root, "test").output
    assert run(root, "test", "--update").exit_code == 0
    assert [(root / "rules" / name).read_text() for name in ("a.md", "w.csv")] == [
        one.replace("8 GM", "6 GM") for one in (page, file)
    ]


def test_a_column_may_have_the_name_of_a_table(write_book, run):
    sizes = "```table\nname: größe\nrows: [[Größe, Würfel], [klein, 1W6], [groß, 1W10]]\n```\n"
    block = (
        "```table\nname: m\nmust: lp == größe[größe].würfel\nrows: [[M, Größe, LP], [A, klein, W6], [B, groß, W8]]\n```"
    )
    assert (
        "B has W8 in `LP`, but `größe[größe].würfel` gives 1W10."
        in run(write_book({"rules/a.md": sizes + block}), "test").output
    )


def test_another_condition_shows_its_values_and_mends_nothing(bestiary, run):
    root = bestiary("  zäh: lk >= 3 × kör\n")
    output = run(root, "test", "--update").output
    assert (
        "baer.md:9:9: error[must-failed]: Bär breaks the condition `zäh`. Here, `lk` is 21 and `3 × kör` is 27."
        in output
    )
    assert "updated" not in output


def test_a_field_of_the_wrong_kind_costs_only_its_row(bestiary, run, findings):
    root = bestiary(**{"rules/bestiarium/wolf.md": monster("Wolf", "viel", 17)})
    assert findings(root) == [("formula-wrong-kind", "rules/bestiarium/wolf.md:5:9")]
    assert "1 passed, 1 failed" in run(root, "test").output


def test_a_text_where_a_number_should_equal_is_not_overwritten(bestiary, run):
    root = bestiary(wolf="siehe Bär")
    assert "wolf.md:9:9: error" in run(root, "test", "--update").output
    assert "siehe Bär" in (root / "rules/bestiarium/wolf.md").read_text()


@pytest.mark.parametrize(
    ("more", "wolf", "expected"),
    [
        ("except:\n  wolf: Er soll zäh sein.\n", "30", []),
        ("except:\n  Wolf: {lebenskraft: Er soll zäh sein.}\n", "viel", []),
        ("except:\n  wolf: Er soll zäh sein.\n", "17", [("must-needless-excuse", "rules/daten.md:15:3")]),
        ("except:\n  wolff: Zäh.\n", "17", [("must-wrong-excuse", "rules/daten.md:15:3")]),
        ("except:\n  wolf: {lk: Zäh.}\n", "17", [("must-wrong-excuse", "rules/daten.md:15:10")]),
        ("except:\n  wolf:\n", "17", [("must-wrong-excuse", "rules/daten.md:15:3")]),
        ("except: [wolf]\n", "17", [("must-wrong-excuse", "rules/daten.md:14:9")]),
        ("  b: lk < 25\nexcept:\n  wolf: {b: Zäh.}\n", "30", [("must-failed", "rules/bestiarium/wolf.md:9:9")]),
        ("  b: bracket(lk) == 1\n", "17", [("must-checks-nothing", "rules/daten.md:14:6")]),
        ("  b: lk + 1\n", "17", [("formula-wrong-kind", "rules/daten.md:14:6")]),
        ("  b: not has(kör) or kör > 1\n  c: lk >\n", "17", [("formula-syntax", "rules/daten.md:15:9")]),
    ],
)
def test_excuses_and_slips(bestiary, findings, more, wolf, expected):
    assert findings(bestiary(more, wolf)) == expected


def test_an_unknown_field_is_one_error_with_the_nearest_name(bestiary, run):
    output = run(bestiary("  b: körr > 0\n"), "check").output
    assert "daten.md:14:6: error[name-unknown]: No page of `monster` has a field `körr`." in output
    assert "Did you mean `koer`?" in output
    assert "1 error." in output


def test_cached_verdicts_follow_an_edit_a_new_page_and_a_deleted_one(bestiary, write_book, findings):
    root = bestiary(**{"rules/zahl.md": "Es gibt [3]{= len(monster)}."})
    assert findings(root) == findings(root) == []
    write_book({"rules/bestiarium/wolf.md": monster("Wolf", 6, 17)})
    assert findings(root) == [("must-failed", "rules/bestiarium/wolf.md:9:9")]
    write_book({"rules/bestiarium/wolf.md": monster("Wolf", 6, 18)})
    assert findings(root) == []
    write_book({"rules/bestiarium/aal.md": monster("Aal", 1, 1)})
    assert [code for code, _ in findings(root)] == ["must-failed", "claim-failed"]
    (root / "rules/bestiarium/aal.md").unlink()
    assert findings(root) == []
    (root / "rules/bestiarium/geist.md").unlink()
    assert [code for code, _ in findings(root)] == ["claim-failed"]


def test_a_patch_to_a_page_is_held_to_the_conditions_also_from_the_cache(bestiary, write_book, run, findings):
    root = bestiary(**proposal(1, "bestiarium/wolf.md", "| KÖR | 5", "| KÖR | 6"))
    assert findings(root, "check", "--with", "1") == [("must-failed", "rules/bestiarium/wolf.md:9:9")]
    assert run(root, "proposal", "accept", "1").exit_code == 1
    root = bestiary(**proposal(1, "bestiarium/wolf.md", "Ein Tier", "Ein Raubtier"))
    assert findings(root) == []
    write_book(proposal(1, "daten.md", "grundwert = 10", "grundwert = 10 + 0 × len(monster)"))
    assert findings(root) == findings(root) == []
    write_book(proposal(1, "daten.md", "grundwert = 10", "grundwert = 7 + monster[geist].lk"))
    assert findings(root) == []
    write_book({"rules/bestiarium/geist.md": "# Geist\n\n**LK** 4\n"})
    assert findings(root) == findings(root, "check", "--no-cache") != []


def test_impact_names_the_monster_and_the_field(bestiary, run):
    root = bestiary(**proposal(1, "bestiarium/wolf.md", "| KÖR | 5", "| KÖR | 6"))
    impact = json.loads(run(root, "proposal", "impact", "1", "--format", "json").stdout)
    assert [
        (one["page"], one["table"], one["row"], one["column"], one["old"], one["new"]) for one in impact["cells"]
    ] == [("bestiarium/wolf.md", "monster", "Wolf", "KÖR", "5", "6")]


def test_impact_lists_the_rows_that_a_formula_puts_out_of_date(bestiary, run):
    root = bestiary("  auch: lk == 12 + kör\n", **proposal(1, "daten.md", "hä + grundwert", "2 × hä + grundwert"))
    impact = json.loads(run(root, "proposal", "impact", "1", "--format", "json").stdout)
    assert [(one["subject"], one["old"], one["new"], one["fails"]) for one in impact["values"]] == [
        ("Bär: lebenskraft", "21", "23", True),
        ("Wolf: lebenskraft", "17", "19", True),
    ]
    assert impact["problems"] == []


def test_two_proposals_clash_where_only_both_together_break_a_condition(bestiary, run):
    files = proposal(1, "bestiarium/geist.md", "3", "9") | proposal(2, "daten.md", "lk < 30", "lk != 9")
    assert "clashes with 2" in run(bestiary("  klein: lk < 30\n", **files), "proposal", "impact", "1").output


def test_fields_lists_what_was_found_and_what_is_odd(bestiary, run):
    more = {f"rules/bestiarium/tier{n}.md": monster("Tier", 1, 13) for n in range(6)}
    more["rules/bestiarium/aal.md"] = monster("Aal", 1, 13).replace("KÖR", "KÖRR") + "\n**LK** 7\n"
    root = bestiary(wolf="viel", **more)
    (table,) = json.loads(run(root, "fields", "--format", "json").stdout)["tables"]
    assert {one["name"]: one["rows"] for one in table["fields"]} == {
        "key": 10,
        "title": 10,
        "lk": 10,
        "hae": 9,
        "koer": 8,
        "koerr": 1,
    }
    assert table["conditions"] == [{"name": "lebenskraft", "passed": 7, "failed": 1, "skipped": 2, "excused": 0}]
    assert [(one["row"], one["field"], one["what"]) for one in table["odd"]] == [
        ("aal", "koer", "missing"),
        ("aal", "lk", "repeated"),
        ("geist", "hae", "missing"),
        ("geist", "koer", "missing"),
        ("wolf", "lk", "kind"),
    ]
    assert "rules/bestiarium/aal.md:5: has no `KÖR`, but `KÖRR`" in run(root, "fields", "monster").output
    assert "Did you mean `monster`?" in run(root, "fields", "monstr").output
    (root / "rules/daten.md").unlink()
    assert "bestiarium  10 pages  " in run(root, "fields").output
    assert run(root, "fields", "rules/bestiarium").output.startswith("rules/bestiarium: 10 pages")


def test_a_proposal_that_outdates_an_overview_is_told_so_also_from_the_cache(write_book, findings, run):
    rows = "".join(f"| [{name}]({name}.md) | {lk} |\n" for name, lk in (("a", 17), ("b", 21), ("c", 3)))
    pages = {f"rules/{name}.md": monster(name, 1, lk) for name, lk in (("a", 17), ("b", 21), ("c", 3))}
    root = write_book(pages | proposal(1, "a.md", "17", "18") | {"rules/liste.md": "Kommt noch."})
    assert findings(root) == []
    write_book({"rules/liste.md": f"| Monster | LK |\n|---|---|\n{rows}"})
    assert len(found := findings(root)) == 1
    assert findings(root, "check", "--no-cache") == found
    assert findings(root, "check", "--with", "1") == [("proof-overview", "rules/liste.md:3:15")]
    assert "1 cell of an overview would be out of date." in run(root, "proposal", "impact", "1").output


def test_an_edit_to_one_row_leaves_the_others_untried(bestiary, write_book, run, monkeypatch):
    root, tried, verdict = bestiary(wolf="30"), [], RowTest.verdict
    run(root, "check")
    monkeypatch.setattr(RowTest, "verdict", lambda test, row: tried.append(row) or verdict(test, row))
    write_book({"rules/bestiarium/baer.md": monster("Bär", 8, 20)})
    run(root, "check")
    assert tried == [0, 2]


def test_random_edits_give_the_same_report_with_and_without_the_cache(bestiary, write_book, run):
    chance = random.Random(16)
    conditions = [
        "",
        "  b: lk <= max(m.lk for m in monster if has(m.kör)) - 1 or lk < 20\n",
        "  c: hä < grundwert - 7\n",
    ]
    conditions += ["except:\n  wolf: Zäh.\n", '  d: not has(kör) or title != "Aal"\n']
    root = bestiary(**proposal(1, "bestiarium/geist.md", "3", "30"))
    for _ in range(40):
        name, kör = chance.choice(["wolf", "baer", "aal"]), chance.choice([5, 9, "V", "S", "–"])
        if chance.random() < 0.7:
            write_book({f"rules/bestiarium/{name}.md": monster(name.title(), kör, chance.choice([17, 21]))})
        else:
            block = BLOCK.format(chance.choice(conditions))
            write_book({"rules/daten.md": block.replace("= 10", chance.choice(["= 10", "= 10", "= 6"]))})
        assert run(root, "check").output == run(root, "check", "--no-cache").output
