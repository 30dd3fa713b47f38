"""What an author is told about a wrong procedure or step, and where."""

import pytest

BASE = "figure lp = 10\nstate runde = 1\npart dauer:\nmove schlag(target, bonus = 0):\n    target.lp −= bonus\n"
RULES = "```rules\nmalus = 2\ndoppelt(x) = 2 × x\n```\n"


@pytest.mark.parametrize(
    ("lines", "code", "said"),
    [
        ("figur ap = 1", "procedure-syntax", "Did you mean `figure`?"),
        ("let x = 1", "procedure-syntax", "Indent it below a `move`"),
        ("figure ap", "procedure-syntax", "`figure ap = 0`"),
        ("move tun", "procedure-syntax", "no `:` at its end"),
        (
            "move tun:\n    if true\n        let x = 1\n        if x:\n            x = 2",
            "procedure-syntax",
            "no `:` at",
        ),
        ("move tun:\n    lp −= 1", "name-unknown", "`who.lp`"),
        ("move tun:\n    neu = 1", "name-unknown", "`let neu = …`"),
        ("move tun:\n    rund = 1", "name-unknown", "Did you mean `runde`?"),
        ("move tun: let x = 1", "procedure-syntax", "a line of its own"),
        ("move card:", "procedure-syntax", "`move any card:`"),
        ("move tun(a, a):", "procedure-syntax", "stands twice"),
        ("move tun:\n    who.lp − 1", "procedure-syntax", "does nothing"),
        ("move tun:\n    if true:", "procedure-syntax", "Indent the lines below"),
        ("move tun:\n    else:\n        do dauer", "procedure-syntax", "follows no `if`"),
        ("move tun:\n    do dauer\n  do dauer", "procedure-syntax", "indented differently"),
        ("move tun:\n    needs who.lp > 0", "procedure-syntax", "needs steht: who.lp > 0"),
        ('move tun:\n    say "{who"', "procedure-syntax", "no partner"),
        ("move tun:\n    figures[1] = 2", "procedure-syntax", "Only a name or a figure's field"),
        ("move tun:\n    once true:\n        needs x: true", "procedure-syntax", "cannot refuse"),
        ("move tun:\n    let x = 1 +", "formula-syntax", "ends after"),
        ("move tun:\n    who.lpp −= 1", "procedure-unknown-field", "Did you mean `lp`?"),
        ("move tun:\n    let x = who.mut", "procedure-unknown-field", "`figure mut = 0`"),
        ("after schlag:\n    let x = target.lpp", "procedure-unknown-field", "Did you mean `lp`?"),
        ("after schlag:\n    let x = target.mut", "procedure-unknown-field", "no field `mut`"),
        ("move tun:\n    let x = [f.mut for f in figures]", "procedure-unknown-field", "no field `mut`"),
        ("move tun:\n    let x = [s.bonuss for s in steps]", "procedure-unknown-field", "Did you mean `bonus`?"),
        ("move tun:\n    let x = bonus", "name-unknown", "Nothing is called `bonus`"),
        ("move tun:\n    rund += 1", "name-unknown", "Did you mean `runde`?"),
        ('move tun:\n    say "{mallus}"', "name-unknown", "Did you mean `malus`?"),
        ("move tun:\n    let x = doppelt(1, 2)", "formula-wrong-arguments", "doppelt(x)"),
        ("move tun:\n    malus = 1", "procedure-fixed-name", "cannot be changed"),
        ("after schlaf:", "procedure-unknown-move", "Did you mean `schlag`?"),
        ("move tun:\n    do daur", "procedure-unknown-move", "Did you mean `dauer`?"),
        ("move tun:\n    do schlag", "formula-wrong-arguments", "needs `target`"),
        ("move tun:\n    do schlag(who, 1, 2)", "formula-wrong-arguments", "takes 2 values"),
        ("move tun:\n    do schlag(who, bonu = 1)", "formula-wrong-arguments", "Did you mean `bonus`?"),
        ("move tun:\n    do schlag(who, target = who)", "formula-wrong-arguments", "given twice"),
        ("move tun:\n    do who.dauer", "formula-wrong-arguments", "is a part"),
        ("move schlag:", "name-duplicate", "`before`, `after` or `instead`"),
        ("figure lp = 3", "name-duplicate", "defined twice"),
        ("move tun(runde):", "name-duplicate", "a field of the scene"),
        ("before schlag(bonus = 1):", "name-duplicate", "another default"),
        ("move tun:\n    let steps = 1", "name-unusable", "fixed meaning"),
        ("figure a = a + 1", "formula-circular", "circle"),
        ("move tun:\n" + "".join(f"{' ' * n}if true:\n" for n in range(1, 12)).rstrip(), "limit-nesting", "10 levels"),
    ],
)
def test_check_finds_it_without_running_anything(findings, lines, code, said):
    ((found, line, text),) = findings(BASE + lines, rest=RULES)
    assert (found, said in text) == (code, True), text
    assert line in [one.strip() for one in lines.split("\n")]


@pytest.mark.parametrize(
    ("lines", "code", "said"),
    [
        ("let x = 1 / (runde − 1)", "formula-division-by-zero", "divides by zero"),
        ("let x = doppelt(who)", "formula-wrong-kind", "in `doppelt(A)`"),
        ("let x = mit + 1", "formula-wrong-kind", "ask `has(…)`"),
        ("needs x: runde", "formula-wrong-kind", "true or false"),
        ("let x = W6", "procedure-dice", "`roll wurf = 2W6`"),
        ("do mit.tun", "formula-wrong-kind", "a figure"),
        ("mit.lp = 1", "formula-wrong-kind", "a figure"),
        ("let x = who\n    x.bonus = 1", "formula-unknown-field", "`A` has no field `bonus`"),
        ("do tun", "limit-recursion", "100 levels"),
        ("for a in 1..900:\n        for b in 1..900:\n            runde += 1", "limit-steps", "steps"),
        ("for a in 1..900:\n        once false:\n            runde += 1", "limit-pending", "500"),
        ('bar "x" for who from 1 to 2 as "Sprung"', "formula-wrong-kind", "`reaction`"),
    ],
)
def test_an_error_at_run_time_names_the_line_and_the_step(findings, lines, code, said):
    procedure = f"{BASE}move tun(mit = none):\n    {lines}"
    ((found, line, text),) = findings(procedure, "figures: [A]\nsteps:\n  - {who: A, does: tun}", RULES)
    assert (found, said in text) == (code, True), text
    assert line in [*(one.strip() for one in lines.split("\n")), "doppelt(x) = 2 × x"]
    assert f"in the step at rules/index.md:{procedure.count(chr(10)) + 8}." in text


@pytest.mark.parametrize(
    ("step", "code", "said"),
    [
        ("{who: A, does: schlaf}", "procedure-unknown-move", "Did you mean `schlag`?"),
        ("{who: A, does: dauer}", "procedure-unknown-move", "no move `dauer`"),
        ("{who: A}", "scene-missing-key", "`schlag`"),
        ("{who: Ana, does: schlag, target: A}", "scene-impossible", "Did you mean `Anna`?"),
        ("{does: schlag, target: Ana}", "scene-impossible", "Did you mean `Anna`?"),
        ("{does: schlag}", "scene-missing-key", "`target` is needed"),
        ("{does: schlag, target: A, bonu: 1}", "yaml-unknown-key", "Did you mean `bonus`?"),
        ("{does: schlag, target: A, bonus: viel}", "yaml-wrong-value", "takes a number"),
        ("{does: schlag, target: A, expect: {bonuss: 1}}", "scene-unknown-value", "Did you mean `bonus`?"),
        ("{does: schlag, target: A, expect: {lp: {A: 1}}}", "scene-failed", "give 10 for step 1: lp.A"),
        ("{does: schlag, target: A, expect: refused}", "scene-failed", "allowed"),
        ("{does: tun}", "scene-missing-key", "how `2W6` falls"),
        ("{does: tun, wurf: 13}", "scene-impossible", "from 2 to 12"),
        ("{does: tun, wurf: [7, 1], expect: refused}", "scene-impossible", "cannot show 7"),
        ("{does: tun, wurf: [1]}", "scene-impossible", "1 throw is missing"),
        ("{does: tun, wurf: [1, 2, 3]}", "scene-impossible", "left over"),
        ("{does: tun, wurf: 2}", "scene-illegal-step", "`hoch` (rules/index.md:10)"),
        ("{does: tun, wurf: 2, expect: {refused: tief}}", "scene-failed", "refused by hoch"),
        ("{does: tun, wurf: 12, expect: refused}", "scene-impossible", "Zwölf gibt es nicht."),
        ("{does: tun, wurf: 5, wurf_2: 5}", "scene-unused-key", "`wurf_2` has no effect"),
        ("{does: tun, wurf: 5, mit: {egal: 1}}", "scene-unused-key", "`egal` has no effect"),
        ("{does: tun, wurf: 5, mit: Annna}", "scene-near-name", "Did you mean `Anna`?"),
    ],
)
def test_a_wrong_step_is_reported_at_the_step(findings, step, code, said):
    move = "move tun(mit = none):\n    roll wurf = 2W6\n\n    needs hoch: wurf > 2\n"
    move += '    if wurf == 12:\n        impossible "Zwölf gibt es nicht."'
    ((found, line, text),) = findings(BASE + move, f"figures: [A, Anna]\nsteps:\n  - {step}")
    assert (found, line, said in text) == (code, f"- {step}", True), text


@pytest.mark.parametrize(
    ("figures", "code", "said"),
    [
        ("{A: 12}", "yaml-wrong-value", "`A: {lp: 12}`"),
        ("{A: {lpp: 1}}", "procedure-unknown-field", "Did you mean `lp`?"),
        ("{A: = 1}", "formula-wrong-kind", "no row of a table"),
        ("[A, a]", "scene-impossible", "listed twice"),
        ("[A]", "scene-missing-key", "`A.ini` is thrown"),
    ],
)
def test_wrong_figures(findings, figures, code, said):
    ((found, _line, text),) = findings(
        BASE + "figure ini = W6", f"figures: {figures}\nsteps: [{{does: schlag, target: A}}]"
    )
    assert (found, said in text) == (code, True), text


def test_a_fault_in_a_procedure_is_reported_once_however_many_scenes_it_stops(findings):
    scene = "figures: [A]\nsteps: [{does: schlag, target: A}]"
    found = findings(BASE + "after schlag:\n    runde += mallus", scene, f"```scene\n{scene}\n```\n\n[1]{{= runde}}\n")
    assert [code for code, _, _ in found] == ["name-unknown"]


def test_a_fence_in_which_no_line_is_a_procedure_stays_code(findings):
    ((code, _line, text),) = findings("1. Würfle.\n2. Ziehe ab.")
    assert (code, "only shown" in text) == ("markdown-fence-label", True)


def test_a_key_of_an_addition_that_does_not_run_has_no_effect(findings):
    additions = "after schlag(gift = 0, leise = false) if bonus > 0 or leise:\n    target.lp −= gift"
    steps = ("bonus: 1, gift: 1", "leise: false", "gift: 2")
    scene = "figures: [A]\nsteps:\n" + "".join(f"  - {{does: schlag, target: A, {keys}}}\n" for keys in steps)
    ((code, line, text),) = findings(BASE + additions, scene)
    assert (code, "gift: 2" in line, "`gift` has no effect" in text) == ("scene-unused-key", True, True)


def test_a_failed_scene_names_its_move_before_the_fields(write_book, run):
    fields = "".join(f"figure feld_{n} = 0\n" for n in range(12))
    page = f"```procedure\n{fields}move tun:\n```\n\n```scene\nsteps: [{{does: tun, expect: refused}}]\n```\n"
    assert "rules used: move tun" in run(write_book({"rules/a.md": page}), "test").output
