"""How the steps of a scene are told, and which rules a failed one names."""

from regelwerk.figures.narration import narrate

DUEL = """
    figure lp = 10
    figure hieb = none

    move schlag(ziel = none):
        needs steht: who.lp > 0 else "{who} liegt am Boden."
        if not has(ziel):
            ziel = first(f for f in figures if f != who)
        ziel.lp −= 10
        ziel.hieb = this

    move abfangen:
        needs getroffen: has(who.hieb)
        who.lp += 10
        who.hieb = none
"""
STEPS = """
    figures: [Ida, Ork]
    steps:
      - {who: Ork, does: schlag}
      - {who: Ida, does: schlag, ziel: Ork, expect: refused}
      - {who: Ida, does: abfangen}
"""


def test_a_game_that_explains_nothing_is_told_by_its_keys_and_conditions(played):
    assert narrate(played(DUEL, STEPS), "de") == [
        "Beginn. Figuren: Ida, Ork.",
        "Schritt 1 von 3. Ork: Schlag → Ida.\nErfüllte Bedingungen: Steht.\nIda: Lp 10 → 0.",
        "Schritt 2 von 3. Ida: Schlag → Ork.\nNicht erlaubt: Ida liegt am Boden.",
        "Schritt 3 von 3. Ida: Abfangen.\n"
        "Das hängt von Schritt 1 ab (Ork: Schlag → Ida). Erfüllte Bedingungen: Getroffen.\nIda: Lp 0 → 10.",
    ]


def test_a_game_says_what_a_step_answers_and_why_it_may(played):
    explained = """
    before abfangen:
        answers who.hieb
        why "{who} darf sofort reagieren"
    """
    assert narrate(played(DUEL + explained, STEPS), "de")[3].splitlines()[1] == (
        "Als Antwort auf Schritt 1 (Ork: Schlag → Ida). Ida darf sofort reagieren."
    )


def test_a_choice_that_was_refused_leaves_no_reason_behind(played):
    procedure = """
    move suchen:
        choose f in figures:
            why "{f} ist da."
            needs anderer: f != who
    """
    play = played(procedure, "figures: [Ida, Ork]\nsteps: [{who: Ida, does: suchen}]")
    assert narrate(play, "de")[1] == "Schritt 1 von 1. Ida: Suchen.\nOrk ist da."


def test_on_a_timeline_the_figure_that_acts_is_told_first(played):
    procedure = """
    figure zeit = 0
    timeline Zeit: who.zeit
    move stoß(wen):
        bar "taumelt" for wen from wen.zeit to wen.zeit + 1 as "wait"
        bar "Stoß" for who from who.zeit to who.zeit + 4
        who.zeit += 4
    """
    play = played(procedure, "figures: {Ida: {zeit: 3}, Ork: {}}\nsteps: [{who: Ork, does: stoß, wen: Ida}]")
    assert narrate(play, "de")[1].splitlines() == [
        "Schritt 1 von 1. Ork: Stoß → Ida.",
        "Stand davor: Ork 0, Ida 3.",
        "Von 0 bis 4. Ida: taumelt von 3 bis 4. Ork: Zeit 0 → 4. Zeit: Ork 4.",
    ]


def test_only_a_step_can_be_answered(findings):
    ((code, line, text),) = findings("move tun:\n    answers who", "figures: [Ida]\nsteps: [{who: Ida, does: tun}]")
    assert (code, line) == ("formula-wrong-kind", "answers who")
    assert "needs an earlier step" in text


def test_a_failed_scene_names_all_its_rules_once_and_the_nearest_first(findings):
    others = "".join(f"before tun:\n    let nebensache_{n} = {n}\n" for n in range(12))
    procedure = f"figure lp = 9\n{others}move tun:\n    do treffen\npart treffen:\n    who.lp −= wucht(2)"
    steps = "figures: [Ida]\nsteps:\n" + "  - {who: Ida, does: tun, expect: {lp: 9}}\n" * 2
    first, second = (text for _code, _line, text in findings(procedure, steps, "```rules\nwucht(n) = n + 1\n```"))
    assert [line.split(" (")[0].strip() for line in first.splitlines()[1:3]] == ["rules used: part treffen", "wucht"]
    assert (first.count("before tun"), "figure lp" in first, "more" in first) == (12, True, False)
    assert "rules used" not in second
