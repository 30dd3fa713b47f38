"""What the procedures allow and forbid, beyond the book's own examples."""

import re
from pathlib import Path

import pytest

from regelwerk.checks.results import results_of
from regelwerk.document.source import Source
from regelwerk.proposals.overlay import with_proposals

SCENES = {
    re.search("title: (.*)", text)[1]: re.sub("title: .*", "", text)
    for text in Path(__file__).with_name("scenes.yaml").read_text("utf-8").split("\n---\n")
}
GLOSSARY = "spielregeln/glossar.md"
DUEL = "figures: {Söldner: {ini: 9}, Brakk: {ini: 12}}\nsteps:\n"
ATTACK = "  - {who: Söldner, does: attacke, target: Brakk, vz: 8}\n"


def for_procedures(classic):
    """The same scene, as the classic resolvers' page says to rewrite it."""
    text = re.sub(r"(?m)^figures: .*", lambda line: re.sub(r": ([-−]?\d+)", r": {ini: \1}", line[0]), classic)
    return text.replace("event:", "does:")


def assert_passes(run):
    assert (run.stopped_by, run.warnings) == (None, [])
    assert run.comparisons
    assert [(one.subject, one.expected, one.actual) for one in run.comparisons if not one.holds] == []


@pytest.mark.parametrize("title", SCENES)
def test_a_scene_of_the_classic_resolver(complete, play, title):
    text = for_procedures(SCENES[title])
    if title == "a first strike gives no opportunity, before the call or after it":
        text = text.replace("ini_des_erstschlags", "ist_auslöser")
    assert_passes(play(complete, text))


def test_aim_is_remembered_for_one_shot_and_only_once_it_is_complete(complete, play):
    scene = """
        figures: {Silja: {ini: 0}, Ghul: {ini: 90}}
        steps:
          - {who: Silja, does: zielen, vz: 8}
          - {who: Silja, does: schuss, vz: 4, expect: {modifier: 0}}
          - {who: Silja, does: zielen, expect: {done: true}}
          - {who: Silja, does: attacke, vz: 4, expect: {modifier: 0}}
          - {who: Silja, does: bereithalten, holds: schuss}
          - {who: Silja, does: schuss, vz: 4, trigger: {}, aimed: true, expect: {modifier: 1}}
          - {who: Silja, does: zielen, vz: 4}
          - {who: Silja, does: schuss, vz: 4, expect: {modifier: 1}}
          - {who: Silja, does: schuss, vz: 4, expect: {modifier: 0}}
    """
    assert_passes(play(complete, scene))


def test_a_half_loaded_crossbow_neither_shoots_nor_is_held_ready(complete, play):
    scene = """
        figures: {Silja: {ini: 0}, Ghul: {ini: 90}}
        steps:
          - {who: Silja, does: laden, vz: 10}
          - {who: Silja, does: bereithalten, holds: schuss, weapon: Armbrust, expect: {refused: bereithalten}}
          - {who: Silja, does: bereithalten, holds: schuss, expect: {refused: bereithalten}}
          - {who: Silja, does: schuss, vz: 4, expect: {refused: geladen}}
          - {who: Silja, does: bereithalten, holds: schuss, weapon: Wurfwaffe}
          - {who: Silja, does: schuss, vz: 4, trigger: {}}
          - {who: Silja, does: laden, expect: {done: true}}
          - {who: Silja, does: bereithalten, holds: schuss, weapon: Armbrust, expect: {holding: true}}
    """
    assert_passes(play(complete, scene))


@pytest.mark.parametrize(("ids", "vz"), [(["8"], 2), (["8", "10"], 3)])
def test_the_general_floor_comes_before_that_of_orienting(standing, play, ids, vz):
    scene = f"figures: [Silja]\nsteps: [{{who: Silja, does: orientieren, eg: IV, expect: {{vz: {vz}}}}}]"
    assert_passes(play(with_proposals(standing, ids), scene))


def test_without_proposal_10_an_action_without_vz_can_be_repeated_for_ever(standing, play):
    assert_passes(play(standing, DUEL + "  - {who: Söldner, does: ruf, expect: {ini: 9}}\n" * 200))


@pytest.mark.parametrize(
    ("step", "code", "said"),
    [
        ("who: Brak, does: parade, vz: 8", "scene-impossible", "`Brakk`"),
        ("does: parade, vz: 8", "scene-impossible", "`who`"),
        ("who: Brakk, does: attacke, target: Söldnerin, vz: 8", "scene-impossible", "`Söldner`"),
        ("who: Brakk, does: attacke, target: brakk, vz: 8", "scene-impossible", "das eigene Ziel"),
        ("who: Brakk, does: parde, vz: 8", "procedure-unknown-move", "`parade`"),
        ("who: Söldner, does: attacke, vz: -8", "scene-impossible", "ganze Zahlen ab 0"),
        ("who: Söldner, does: attacke, vz: 7.5", "scene-impossible", "ganze Zahlen ab 0"),
        ("who: Söldner, does: attacke, vz: 8, faster: -1", "scene-impossible", "ganze Zahlen ab 0"),
        ("who: Brakk, does: attacke, vz: 8, feint: -1", "scene-impossible", "Würfel"),
        ("who: Söldner, does: attacke, vz: 8, sight: düster", "yaml-wrong-value", "düster"),
        ("who: Söldner, does: bewegen, passes: [Brakk, Jörg]", "scene-impossible", "keiner Figur"),
        ("who: Söldner, does: orientieren, eg: I, mg: II", "scene-impossible", "zugleich"),
        ("who: Söldner, does: orientieren, eg: II, success: false", "scene-impossible", "zugleich"),
        ("who: Brakk, does: ausweichen, vz: 4", "scene-impossible", "VZ 6, nicht 4"),
        ("who: Brakk, does: parade", "scene-impossible", "`vz: 8`"),
        ("who: Brakk, does: rückzug_decken", "scene-impossible", "`ally`"),
        ("who: Söldner, does: bewegen, retreat: yes, full_speed: true", "scene-impossible", "maximale Bewegung"),
    ],
)
def test_impossible_input_is_an_error_at_its_step_even_if_a_refusal_is_expected(complete, play, step, code, said):
    (problem,) = play(complete, f"{DUEL}{ATTACK}  - {{{step}, expect: refused}}\n").stopped_by.diagnostics
    assert (problem.code, problem.location.line) == (code, 4)
    assert said in f"{problem.message} {problem.hint}"


@pytest.mark.parametrize(
    "head", ["surprised: [Jörg]", "unaware: Brakk\nsurprised: Brakk", "unaware: Brakk", "attackers: [Brakk, Brakk]"]
)
def test_impossible_roles(complete, play, head):
    (problem,) = play(
        complete, f"{head}\nfigures: [Brakk]\nsteps: [{{who: Brakk, does: bewegen}}]"
    ).stopped_by.diagnostics
    assert problem.code == "scene-impossible"


@pytest.mark.parametrize("keys", ["does: bewegen, holds: attacke", "does: bewegen, consent: false"])
def test_a_key_of_another_action_is_reported(complete, play, keys):
    (warning,) = play(complete, f"{DUEL}  - {{who: Söldner, {keys}}}").warnings
    assert warning.code == "scene-unused-key"


def with_block(book, label, text):
    """On a page that no proposal changes."""
    source = book.pages[GLOSSARY].source
    book = book.with_pages({GLOSSARY: Source(source.path, f"{source.text}\n```{label}\n{text}\n```\n")})
    return results_of(book, book.pages[GLOSSARY]).outcomes[-1]


@pytest.mark.parametrize(
    ("step", "proposal"),
    [
        ("does: bewegen, field: Tür", "1"),
        ("does: attacke, vz: 8, expect: {position: 3}", "2"),
        ("does: gelegenheitsangriff, vz: 8", "3"),
        ("does: bewegen, retreat: true", "3"),
        ("does: bereithalten", "4"),
        ("does: gives_up", "4"),
        ("does: attacke, vz: 8, behind: true", "6"),
        ("does: wounded", "7"),
        ("does: joins", "8"),
        ("does: bewegen, with: ruf", "10"),
        ("does: rückzug_decken, ally: Brakk, vz: 6, consent: false", "11"),
        ("does: attacke, vz: 8, feint: 1", "12.1"),
    ],
)
def test_the_standing_rules_know_nothing_of_a_proposal_but_name_it(standing, step, proposal):
    (problem,) = with_block(standing, "scene", f"{DUEL}  - {{who: Söldner, {step}}}").errors
    assert f"--with {proposal}`" in problem.hint
