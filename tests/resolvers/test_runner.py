"""What all resolvers share, shown with FAINT's."""

from dataclasses import replace

import pytest

from regelwerk.play.opening import MAX_FIGURES
from regelwerk.play.script import MAX_REFUSALS, MAX_STEPS

START = "figures: [Jörg, Änne]\nsteps:\n"
CHECK = "  - {who: Jörg, does: probe, roll: 3}\n"


def test_a_refused_step_changes_nothing(play):
    """The check has been tallied by the time that the pot is refused."""
    steps = "  - {who: Jörg, does: ereignis}\n", "  - {who: Jörg, does: probe, roll: 3, pot: 1, expect: refused}\n"
    with_refusal, without = play("faint", START + "".join(steps) + CHECK), play("faint", START + steps[0] + CHECK)
    assert not with_refusal.diagnostics
    assert with_refusal.result.state == without.result.state
    assert with_refusal.result.steps[1].refusal == "Jörg ist KL und darf nicht in den Topf greifen."


def test_an_illegal_step_names_its_rule_and_where_that_stands(play, bundled):
    played = play("faint", START + CHECK + "  - {who: Änne, does: ereignis}")
    page = bundled.pages["faint/aktionspunkte.md"]
    line = page.source.locate(page.source.text.index("vortritt_beim_erzählen(")).line
    assert (played.only.code, played.only.location.line) == ("scene-illegal-step", 5)
    assert played.only.message == (
        f"This step breaks the rule `vortritt_beim_erzählen` ({page.path}:{line}).\n"
        "With 12 AP, it is not yet Änne's turn to tell an event."
    )
    assert "`expect: refused`" in played.only.hint


@pytest.mark.parametrize(
    ("step", "code", "blamed", "said"),
    [
        ("does: probe, roll: 3, expcet: {cost: 1}", "yaml-unknown-key", "expcet", "Did you mean `expect`?"),
        ("does: probe, roll: 3, linked: ja", "scene-unused-key", "ja", "`linked` has no effect on this step."),
        ("does: probe", "scene-missing-key", "{who: Jörg, does: probe}", "`roll` is needed here."),
        ("does: porbe", "yaml-wrong-value", "porbe", "Did you mean `probe`?"),
        ("does: probe, roll: drei", "yaml-wrong-value", "drei", "Expected a whole number"),
        ("does: probe, roll: 3, expect: {cots: 1}", "scene-unknown-value", "cots", "Did you mean `cost`?"),
        ("does: probe, roll: 3, expect: {ap: {Jürg: 1}}", "scene-unknown-value", "Jürg", "Did you mean `Jörg`?"),
        ("does: probe, roll: 3, expect: gut", "yaml-wrong-value", "gut", "Write `expect: refused`"),
        (
            "does: probe, roll: 3, expect: {cost: 2}",
            "scene-failed",
            "2",
            "give 1 for step 1: cost, but the text says 2",
        ),
        ("does: probe, roll: 3, expect: {ap: {Jörg: 2}}", "scene-failed", "2", "give 11 for step 1: ap.Jörg"),
        ("does: probe, roll: 3, expect: {success: 0}", "scene-failed", "0", "give nein for step 1: success"),
        ("does: probe, roll: 3, expect: refused", "scene-failed", "refused", "give allowed for step 1"),
        ("does: probe, roll: 13, expect: refused", "scene-impossible", "13", "`probenwürfel` is W12"),
        ("does: probe, roll: = zielwret", "name-unknown", "zielwret", "Did you mean `zielwert`?"),
        ("does: probe, roll: = 1 ÷ 2", "yaml-wrong-value", "= 1 ÷ 2", "found `1/2`"),
        ("does: probe, roll: 3, expect: {cost: = 1 + 1}", "scene-failed", "= 1 + 1", "the text says 2"),
    ],
)
def test_a_faulty_step_is_reported_at_its_value(play, step, code, blamed, said):
    played = play("faint", f"{START}  - {{who: Jörg, {step}}}")
    assert (played.only.code, played.only.location.line, played.blamed) == (code, 4, blamed)
    assert said in f"{played.only.message} {played.only.hint}"


@pytest.mark.parametrize(
    ("resolver", "scene", "code", "said"),
    [
        ("fiant", START + CHECK, "scene-unknown-resolver", "Did you mean `faint`?"),
        ("faint", "figuren: [Jörg]\nsteps:\n" + CHECK, "yaml-unknown-key", "Did you mean `figures`?"),
        ("faint", "steps:\n" + CHECK, "scene-missing-key", "`figures` is needed"),
        ("faint", START, "scene-missing-key", "has no steps"),
        ("faint", START + "  - Jörg würfelt", "yaml-wrong-value", "Expected `key: value` entries"),
        ("faint", "show: pot\n" + START + CHECK, "scene-unused-key", "belongs to a scene with `sweep`"),
        ("faint", "figures: [Jörg, JOERG]\nsteps:\n" + CHECK, "scene-impossible", "listed twice"),
        ("faint", START + CHECK * (MAX_STEPS + 1), "limit-scene", "at most 200 steps"),
        ("faint", START + "  - {expect: refused}\n" * (MAX_REFUSALS + 1), "limit-scene", "at most 25 refused"),
        ("faint", f"figures: = 0..{MAX_FIGURES}\nsteps:\n" + CHECK, "limit-scene", "at most 50 figures"),
    ],
)
def test_a_faulty_scene_is_reported(play, resolver, scene, code, said):
    found = play(resolver, scene).only
    assert found.code == code
    assert said in f"{found.message} {found.hint}"


def test_a_refusal_by_another_rule_fails(play):
    found = play("faint", START + CHECK + "  - {who: Änne, does: ereignis, expect: {refused: obergrenze}}").only
    assert "give refused by vortritt_beim_erzählen for step 2, but the text says refused by obergrenze" in found.message


def test_every_unused_key_and_every_wrong_value_is_reported(play):
    unused = play("faint", START + "  - {who: Jörg, does: passen, roll: 3, boost: 1}").diagnostics
    assert [found.message.split()[0] for found in unused] == ["`roll`", "`boost`"]
    wrong = play("faint", START + "  - {who: Jörg, does: probe, roll: 3, expect: {cost: 9}}\n" * 2).diagnostics
    assert [found.location.line for found in wrong] == [4, 5]


def test_values_may_be_formulas_and_names_are_spelt_freely(play):
    scene = """
        figures: {Jörg: = ap_zu_beginn × 2}
        steps:
          - {who: joerg, does: Probe, roll: = zielwert − 1, boost: = I, expect: {ap: {JÖRG: = 24 − 3}, success: ja}}
        """
    played = play("faint", scene)
    assert not played.diagnostics
    assert len(played.result.comparisons) == 2


def test_claims_read_the_state_and_each_step_as_it_was(play):
    claims = "[9]{= ap.Jörg} [11]{= schritt[1].ap.Jörg} [2]{= step[-1].cost} [9]{= szene.ap.Jörg} [12]{= abend.pot}"
    played = play("faint", "name: abend\n" + START + CHECK * 2, claims)
    assert [outcome.passed for outcome in played.results.outcomes] == [True] * 6


def test_a_missing_rule_is_reported_at_the_step(play):
    played = play("faint", START + CHECK, edit=("\nerfolg(ergebnis)", "\nglück(ergebnis)"))
    assert (played.only.code, played.only.location.line) == ("name-unknown", 4)
    assert "`erfolg`" in played.only.message


def test_rows_and_refusals_follow_the_books_language(play, bundled):
    english = replace(bundled, settings=replace(bundled.settings, language="en"))
    steps = play("faint", START + CHECK + "  - {who: Änne, does: ereignis, expect: refused}", book=english).result.steps
    assert steps[0].turn.cells == {
        "Who": "Jörg",
        "Action": "check",
        "Result": "roll 3 makes 3: failure; costs 1 AP",
        "Afterwards": "Jörg 11 AP",
    }
    assert steps[1].refusal == "With 12 AP, it is not yet Änne's turn to tell an event."


def test_update_rewrites_expected_values_but_no_formula(bundled, write_book, run):
    pages = {f"rules/{name}": page.source.text for name, page in bundled.pages.items() if name.startswith("faint/")}
    root = write_book(pages)
    page = root / "rules/faint/szene.md"
    text = (
        "# Szene\n\n```scene\nresolver: faint\n" + START + "  - {who: Jörg, does: probe, roll: 3, expect: {%s}}\n```\n"
    )
    page.write_text(text % "cost: 4, success: true, ap: {Jörg: 8}, pot: = 1", "utf-8")
    assert run(root, "test", "--update").exit_code == 1
    assert page.read_text("utf-8") == text % "cost: 1, success: false, ap: {Jörg: 11}, pot: = 1"
