"""The pages are the rules: an edit changes what the scenes do."""

import pytest

from regelwerk.proposals.overlay import with_proposals

ATTACK = "{who: Söldner, does: attacke, target: Brakk, vz: 8}"

EDITS = {
    "the VZ of a dodge": (
        ("aktionen_reaktionen", "Art: Reaktion\nVZ: 6", "Art: Reaktion\nVZ: 4"),
        (12, ATTACK, "{who: Brakk, does: ausweichen}"),
        (18, 16),
    ),
    "the length of a section": (
        ("07", "abschnitt = 6", "abschnitt = 5"),
        (1, "{who: Brakk, does: laden, vz: 20}"),
        (7, 6),
    ),
    "the floor of a defence": (
        ("10", "mindest_vz(gruppe) = 3", "mindest_vz(gruppe) = 2"),
        (12, ATTACK, "{who: Brakk, does: parade, vz: 4, faster: 2}"),
        ("refused", 14),
    ),
    "the floor of half the VZ": (
        ("10", "ceil(vz ÷ 2)", "ceil(vz × ¾)"),
        (12, ATTACK, "{who: Brakk, does: parade, vz: 8, faster: 4}"),
        (16, "refused"),
    ),
    "the reaction condition": (
        ("initiative", "ini <= ende", "ini < ende"),
        (17, ATTACK, "{who: Brakk, does: parade, vz: 8}"),
        (25, "refused"),
    ),
    "how often one may react": (
        ("initiative", "reaktionen_je_handlung = 1", "reaktionen_je_handlung = 2"),
        (10, ATTACK, "{who: Brakk, does: ausweichen}", "{who: Brakk, does: ausweichen}"),
        ("refused", 22),
    ),
    "what is never split": (
        ("07", '["Angriff", "Verteidigung", "Bewegung"]', '["Verteidigung"]'),
        (1, "{who: Brakk, does: attacke, vz: 8}"),
        (9, 7),
    ),
    "an action's group": (
        ("aktionen_reaktionen", "| Zaubern | Zauber |", "| Zaubern | Angriff |"),
        (1, "{who: Brakk, does: zaubern, vz: 20}"),
        (7, 21),
    ),
    "what provokes": (
        ("03", '["Ausweichen", "Rückzug decken"]', '["Bewegen"]'),
        (12, "{who: Söldner, does: bewegen}", "{who: Brakk, does: gelegenheitsangriff, vz: 8}"),
        (20, "refused"),
    ),
}


def brakk_after(play, book, ini, *steps):
    run = play(book, f"figures: {{Söldner: {{ini: 9}}, Brakk: {{ini: {ini}}}}}\nsteps: [{', '.join(steps)}]")
    if run.stopped_by:
        assert run.stopped_by.diagnostics[0].code == "scene-illegal-step"
        return "refused"
    return run.state["ini"]["Brakk"]


@pytest.mark.parametrize("name", EDITS)
def test_an_edit_changes_the_outcome(complete, edited, play, name):
    edit, scene, outcomes = EDITS[name]
    changed = with_proposals(edited(*edit), [edit[0] if edit[0].isdigit() else "7"])
    assert (brakk_after(play, complete, *scene), brakk_after(play, changed, *scene)) == outcomes


def test_sections_without_length_are_an_error(edited, play):
    book = with_proposals(edited("07", "abschnitt = 6", "abschnitt = 0"), ["7"])
    (problem,) = play(book, "figures: [Brakk]\nsteps: [{who: Brakk, does: laden, vz: 20}]").stopped_by.diagnostics
    assert (problem.code, problem.message) == ("scene-impossible", "Abschnitte von 0 VZ enden nie.")
