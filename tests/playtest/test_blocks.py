"""A playtest in a book: claims, holes, the cache, impact and the command."""

import json
import re

import pytest

from regelwerk.checks.report import check_book
from regelwerk.play.playtest import shelf, trials

RULES = """# Würfeln

```rules
ziel = 8
```

```procedure
figure punkte = 0
figure matt = false
state würfe = 0

move wirf(bonus = 0):
    needs wach: not who.matt
    roll wurf = 2W6
    würfe += 1
    if wurf + bonus >= ziel:
        who.punkte += 1
```
"""
BLOCK = """
```playtest
name: probe
title: Zwei Würfe
figures: [Jörg]
tactics:
  - {who: Jörg, does: wirf}
until: würfe == 2
measures:
  beide: Jörg.punkte == 2
  punkte: Jörg.punkte
runs: 4000
```
"""
FAIR = "always: {fair: Jörg.punkte <= würfe}\nruns:"
PAGE = RULES + BLOCK  # beide: 25/144 = 17,36 %; punkte: 5/6


def proposal(old, new):
    patch = f"page: index.md\ndo: substitute\nold: '{old}'\nnew: '{new}'"
    return f"---\ntitle: Anders\nstatus: offen\n---\n\n````patch\n{patch}\n---\n````\n"


@pytest.fixture
def findings(make_book):
    return lambda page: check_book(make_book({"rules/index.md": page})).diagnostics


@pytest.fixture
def plays(monkeypatch):
    """Grows by one for each playtest that is really played."""
    played, tallies = [], trials._Trial.tallies
    monkeypatch.setattr(trials._Trial, "tallies", lambda *given: (played.append(1), tallies(*given))[1])
    return played


@pytest.mark.parametrize(
    ("claim", "holds"),
    [
        ("[17 %]{= probe.beide}", True),
        ("[17,36 %]{= probe.beide}", True),
        ("[25/144]{= probe.beide}", True),
        ("[83 %]{= 1 − probe.beide}", True),
        ("[0,83]{= probe.punkte}", True),
        ("[ja]{= probe.beide > 25/144}", True),
        ("[nein]{= probe.beide > 25/144}", True),
        ("[]{= probe.beide}", True),
        ("[21 %]{= probe.beide}", False),
        ("[14 %]{= probe.beide}", False),
        ("[0,9]{= probe.punkte − 0,1}", False),
        ("[ja]{= probe.beide > 25 %}", False),
        ("[vielleicht]{= probe.beide > 25/144}", False),
    ],
)
def test_a_claim_holds_if_the_interval_allows_it(findings, claim, holds):
    assert [one.code for one in findings(f"{PAGE}\n{claim}\n")] == ([] if holds else ["claim-failed"])


def test_a_claim_fails_when_the_rules_move_the_value_and_update_mends_it(write_book, run):
    root = write_book({"rules/index.md": PAGE.replace("ziel = 8", "ziel = 7") + "\n[17 %]{= probe.beide}\n"})
    assert "claim-failed" in run(root, "check").stdout
    assert run(root, "test", "--update").exit_code == 0
    assert re.search(r"\[3[345] %\]", (root / "rules/index.md").read_text("utf-8"))


def test_claims_read_a_sweep_by_its_values(findings):
    block = BLOCK.replace("does: wirf", "does: wirf, bonus: = b").replace("runs:", "sweep: {b: [−3, 0, 3]}\nruns:")
    claims = "[1 %]{= probe.beide[−3]} [69 %]{= probe.beide[3]} [3]{= len(probe.läufe)} [17 %]{= probe.runs[2].beide}"
    assert findings(f"{RULES}{block}\n{claims}\n") == ()


@pytest.mark.parametrize(
    ("addition", "change", "code", "steps", "said"),
    [
        ("after wirf if wurf == 2:\n    who.matt = true", ("== 2\n", "== 9\n"), "playtest-stuck", 2, "by `wach`"),
        ("after wirf:\n    würfe = 0", ("", ""), "playtest-endless", 3, "not ended after 2,000 steps"),
        ("after wirf if wurf == 12:\n    who.punkte += 5", ("runs:", FAIR), "playtest-broken", 1, "`fair`"),
        ("after wirf:\n    let x = 1 / (wurf − 3)", ("", ""), "formula-division-by-zero", 1, "in the playtest at"),
    ],
)
def test_a_hole_comes_with_a_short_scene_that_shows_it(findings, addition, change, code, steps, said):
    rules = f"{RULES}\n```procedure\n{addition}\n```\n"
    (found,) = findings(rules + BLOCK.replace(*change, 1))
    scene = found.message[found.message.index("```scene") :]
    assert (found.code, scene.count("does: wirf"), said in found.message) == (code, steps, True), found.message
    assert [one.code for one in findings(f"{rules}\n{scene}\n")] == [code] * code.startswith("formula")


def test_a_scene_of_a_hole_holds_what_was_thrown_at_the_start(findings):
    rules = RULES.replace(
        "figure punkte = 0", "figure punkte = W6\nmove start(mehr = 0):\n    roll los = 2W4\n    würfe = los + mehr"
    )
    block = BLOCK.replace("[Jörg]", "{Jörg: {matt: = W2 == 1}}\nmehr: 1").replace("würfe == 2", "würfe >= 9")
    (found,) = findings(rules + block)
    assert re.search(r"Jörg: \{punkte: \d, matt: true\}\nmehr: 1\nlos: \[\d, \d\]", found.message), found.message


@pytest.mark.parametrize(
    ("old", "new", "code", "said"),
    [
        ("does: wirf", "does: wirff", "procedure-unknown-move", "Did you mean `wirf`?"),
        ("does: wirf", "does: wirf, bonu: 1", "yaml-unknown-key", "Did you mean `bonus`?"),
        ("does: wirf", "does: wirf, wurf: 7", "scene-unused-key", "throws `wurf` itself"),
        ("does: wirf", "does: wirf, if: würfee > 9", "name-unknown", "Did you mean `würfe`?"),
        ("who: Jörg", "who: Jorg", "scene-impossible", "Did you mean `Jörg`?"),
        ("who: Jörg", "who: = 3", "formula-wrong-kind", "a figure"),
        ("until: würfe == 2", "until: würfe", "formula-wrong-kind", "true or false"),
        ("until: würfe == 2\n", "", "yaml-missing-key", "`until`"),
        ("punkte: Jörg.punkte\n", "punkte: Jörg\n", "formula-wrong-kind", "a number, or true or false"),
        ("punkte: Jörg.punkte\n", "punkte: Jörg.pkt\n", "formula-unknown-field", "no field `pkt`"),
        ("punkte: Jörg.punkte\n", "punkte: 10^13\n", "limit-playtest", "A measure is at most"),
        ("punkte: Jörg.punkte\n", "Beide: 1\n", "name-duplicate", "`Beide` is taken"),
        ("runs: 4000", "runs: 3", "yaml-wrong-value", "10 or more"),
        ("runs: 4000", "runs: 2000001", "limit-playtest", "runs: 2000000"),
        ("runs: 4000", "sweep: {a: 1..40, b: 1..40}", "limit-playtest", "1,600 cases"),
    ],
)
def test_a_wrong_playtest(findings, old, new, code, said):
    (found,) = findings(RULES + BLOCK.replace(old, new))
    assert (found.code, said in f"{found.message} {found.hint}") == (code, True), found


def test_too_much_work_is_refused_after_a_few_runs(findings):
    (found,) = findings(RULES + BLOCK.replace("würfe == 2", "würfe == 500").replace("4000", "1000000"))
    assert (found.code, "would take about" in found.message) == ("limit-playtest", True)


def test_a_fence_without_a_line_of_a_playtest_stays_code(findings):
    assert [(one.code, one.severity) for one in findings("```playtest\nAm Freitag um acht.\n```\n")] == [
        ("markdown-fence-label", "warning")
    ]


def test_only_an_edit_to_what_it_reads_plays_it_again(write_book, run, plays):
    root = write_book({"rules/index.md": PAGE})
    page = root / "rules/index.md"
    for old, new, count in [
        ("", "", 1),
        ("# Würfeln\n", "# Würfeln\n\nEin Satz.\n", 1),
        ("ziel = 8", "anderes = 1\nziel = 8", 1),
        ("Zwei Würfe", "Doppelt", 1),
        ("ziel = 8", "ziel = 7 + anderes", 2),
        ("anderes = 1", "anderes = 2", 3),
        ("punkte += 1", "punkte += 2", 4),
        ("runs: 4000", "runs: 100", 5),
    ]:
        page.write_text(page.read_text("utf-8").replace(old, new, 1), "utf-8")
        shelf._in_process.clear()
        assert [run(root, *command).exit_code for command in (["check"], ["playtest"], ["export"])] == [0, 0, 0]
        assert len(plays) == count, new


def test_impact_shows_each_measure_before_and_after(write_book, run):
    files = {
        "proposals/1-a.md": proposal("ziel = 8", "ziel = 7"),
        "proposals/2-b.md": proposal("ziel = 8", "ziel = 7,5"),
    }
    root = write_book({"rules/index.md": PAGE, **files})
    moved, same = (run(root, "proposal", "impact", number).stdout for number in "12")
    assert re.search(r"[Bb]eide.* 1[678],\d.% → 3[345],\d.%.*\+1[678],\d percentage points", moved), moved
    assert re.search(r"[Pp]unkte.* 0,8\d+ → 1,1\d+", moved) and "no clear difference" not in moved
    assert same.count("no clear difference") == 2


def test_the_command(write_book, run):
    root = write_book({"rules/index.md": PAGE, "proposals/1-a.md": proposal("ziel = 8", "ziel = 7")})

    def measured(*options):
        (found,) = json.loads(run(root, "playtest", "probe", "--format", "json", *options).stdout)["playtests"]
        return found["name"], found["runs"], found["measures"]["beide"]

    name, runs, both = measured("--runs", "900")
    assert (name, runs) == ("probe", 900) and both["low"] < min(25 / 144, both["value"]) < 25 / 144 + 0.03
    assert measured("--runs", "900") == (name, runs, both) != measured("--runs", "900", "--seed", "2")
    assert measured("--with", "1")[2]["low"] < 49 / 144 < measured("--with", "1")[2]["high"]
    assert re.search(r"beide +1[678],\d.% +\(1\d,\d–1\d,\d.%\) +█{5,6}·{24,25}", run(root, "playtest").stdout)
    unknown = run(root, "playtest", "prob")
    assert (unknown.exit_code, "Did you mean `probe`?" in unknown.stdout) == (1, True)
