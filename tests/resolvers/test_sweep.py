import pytest

BOOSTED = "figures: {Jörg: 12}\nsteps:\n  - {who: Jörg, does: probe, roll: = wurf, boost: = größe}\n"
NARRATED = "figures: {Jörg: = vorrat, Änne: 5}\nsteps:\n  - {who: Jörg, does: ereignis}\nshow: ap.Jörg\n"


def test_the_last_parameter_changes_fastest(play):
    played = play(
        "faint",
        "sweep: {wurf: [1, 10], größe: 0..2}\nshow: schritt[1].result\nexpect: wurf + größe\n" + BOOSTED,
        "[2]{= min(l.größe for l in läufe if l.ergebnis >= zielwert)}",
    )
    assert not played.diagnostics
    assert played.result.results == (1, 2, 3, 10, 11, 12)
    assert len(played.result.comparisons) == 6


@pytest.mark.parametrize("values", ["3..5", "3-5", "3–5", "3 bis 5", "[3, 4, 5]", "[III, IV, V]", "= 3..zielwert − 7"])
def test_spellings_of_a_parameter(play, values):
    assert play("faint", f"sweep: {{vorrat: {values}}}\n{NARRATED}").result.results == (4, 5, 6)


def test_a_parameter_may_be_a_word(play):
    scene = """
        sweep: {stufe: [leicht, schwer]}
        figures: {Jörg: 1, Änne: 10}
        steps: [{who: Jörg, does: konflikt, level: = stufe}]
        show: points
        """
    assert play("faint", scene).result.results == (5, 20)


def test_a_wrong_cell_is_named_by_its_values(play):
    found = play("faint", "sweep: {vorrat: 3..5}\nexpect: min(5, vorrat + 1)\n" + NARRATED).only
    assert found.message.startswith("The rules give 6 for vorrat = 5, but the text says 5.")


def test_yes_is_not_one(play):
    scene = "sweep: {wurf: [12], größe: [0]}\nshow: schritt[1].success\nexpect: 1\n" + BOOSTED
    assert play("faint", scene).only.code == "scene-failed"


def test_a_forbidden_run_is_a_gap_that_expect_must_foresee(play):
    scene = "sweep: {vorrat: 5..6}\n" + NARRATED
    played = play("faint", scene, "[1]{= len(läufe)}")
    assert (played.result.results, played.diagnostics) == ((6, None), [])
    assert "give refused for vorrat = 6" in play("faint", scene + "expect: vorrat + 1").only.message
    assert not play("faint", scene + """expect: '"refused" if vorrat > 5 else 6'""").diagnostics


@pytest.mark.parametrize(
    ("scene", "code", "said"),
    [
        ("sweep: {vorrat: 6..8}\n" + NARRATED, "scene-illegal-step", "With 6 AP"),
        ("sweep: {wurf: 11..13, größe: [0]}\nshow: pot\n" + BOOSTED, "scene-impossible", "for wurf = 13, größe = 0."),
        ("sweep: {wurf: [1], größe: [0]}\n" + BOOSTED, "scene-missing-key", "needs `show`"),
        ("sweep: {wurf: [1], größe: [0]}\nshow: pto\n" + BOOSTED, "name-unknown", "`pto`"),
        ("sweep: {a: [1], b: [1], c: [1]}\n" + NARRATED, "yaml-wrong-value", "one or two parameters"),
        ("sweep: {vorrat: 4}\n" + NARRATED, "yaml-wrong-value", "a list of values"),
        ("sweep: {vorrat: []}\n" + NARRATED, "yaml-wrong-value", "a list of values"),
        ("sweep: {vorrat: 1..40, b: 1..40}\n" + NARRATED, "limit-sweep", "1,600 runs"),
        ("sweep: {a: 1..1000}\nshow: pot\nsteps:\n" + "  - {does: abend}\n" * 6, "limit-sweep", "6,000 steps"),
        ("sweep: {a: 1..1000}\nshow: pot\nsteps:\n" + "  - {expect: refused}\n" * 2, "limit-sweep", "6,000 steps"),
    ],
)
def test_faults(play, scene, code, said):
    found = play("faint", scene).only
    assert found.code == code
    assert said in found.message
