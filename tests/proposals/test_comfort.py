"""What passes only because nothing checks it is said to be unchecked."""

import json

import pytest

PAGE = """# Kampf

## Parade

Eine Parade dauert [8 IP]{= vz_parade}. Nach acht IP darfst du wieder handeln, denn 8 IP sind schnell vorbei.
Mit 1W8 oder 18 IP hat das nichts zu tun.

```rules
vz_parade = 8
```

## Waffen

Der Dolch macht II Schaden, das Beil 3.

```table
name: waffen
```

| Waffe | Schaden |
|---|---|
| Dolch | 2 |
| Beil | 3 |
| Stock | 2 |

## Rast

Eine Rast dauert 8 Stunden.
"""


@pytest.fixture
def impact(write_book, run):
    def of(*changes, style="text"):
        patches = (
            f"````patch\npage: index.md\ndo: substitute\nold: '{old}'\nnew: '{new}'\n---\n````\n"
            for old, new in changes
        )
        proposal = "---\ntitle: Anders\nstatus: offen\n---\n\n" + "\n".join(patches)
        root = write_book({"rules/index.md": PAGE, "proposals/1-anders.md": proposal})
        return " ".join(run(root, "proposal", "impact", "1", "--format", style).stdout.split())

    return of


def test_prose_that_changes_above_unchanged_rules(impact):
    said = impact(("wieder handeln", "zweimal handeln"))
    assert "leaves the rules in “Parade” as they are" in said and "breaks nothing" not in said


def test_prose_that_changes_where_no_rule_runs(impact):
    said = impact(("8 Stunden", "6 Stunden"))
    assert "no example can tell" in said and "breaks nothing" not in said


@pytest.mark.parametrize(
    ("changes", "columns"),
    [
        ([("vz_parade = 8", "vz_parade = 6"), ("[8 IP]", "[6 IP]")], [(5, 46), (5, 85)]),
        ([("| Dolch | 2 |", "| Dolch | 4 |")], [(14, 17)]),
        ([("| Beil | 3 |", "| Beil | 5 |"), ("das Beil 3", "das Beil 5")], []),
    ],
)
def test_unmarked_mentions_of_an_old_value_in_its_section(impact, changes, columns):
    found = json.loads(impact(*changes, style="json"))["mentions"]
    assert [(one["line"], one["column"]) for one in found] == columns
    assert ("It breaks nothing" in impact(*changes)) == (not columns)


PLAYED = """```rules
vz_je_wunde = 1
```

Jede Wunde kostet [1]{= vz_je_wunde}.

```procedure
figure ini = 0
move hieb:
    who.ini += 8
```

```scene
figures: [A]
steps: [{who: A, does: hieb, expect: {ini: 9}}]
```
"""


def test_a_number_that_only_a_claim_repeats_is_not_covered(write_book, run):
    said = run(write_book({"rules/index.md": PLAYED}), "test", "--coverage").stdout
    assert "Examples only repeat `vz_je_wunde`" in said
    assert "until a procedure uses it" in said
    used = run(write_book({"rules/index.md": PLAYED.replace("+= 8", "+= 8 + vz_je_wunde")}), "test", "--coverage")
    assert "coverage-unused" not in used.stdout and used.exit_code == 0
