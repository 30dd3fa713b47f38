"""What the classic resolver allows and forbids on the released rules, beyond that book's own examples."""

import re
import textwrap
from pathlib import Path

import pytest

from regelwerk.blocks.scene.tables import play_table
from regelwerk.checks.report import check_book
from regelwerk.checks.results import results_of
from regelwerk.document.source import Source
from regelwerk.document.walk import plain_text
from regelwerk.play.record import Bar
from regelwerk.proposals.overlay import with_proposals

SCENES = {
    re.search("title: (.*)", text)[1]: re.sub("title: .*", "", text)
    for text in Path(__file__).with_name("scenes.yaml").read_text("utf-8").split("\n---\n")
}
DUEL = "figures: {Söldner: 9, Brakk: 12}\nsteps:\n"
ATTACK = "  - {who: Söldner, does: attacke, target: Brakk, vz: 8}\n"


@pytest.fixture(scope="module")
def standing(released):
    return released


@pytest.fixture(scope="module")
def complete(released):
    return with_proposals(released, ["all"])


@pytest.fixture
def play(play):
    """The scene is given from its second line on."""
    return lambda book, text: play(book, "resolver: timeline\n" + textwrap.dedent(text).lstrip("\n"))


def with_scene(book, page, text):
    source = book.pages[page].source
    book = book.with_pages({page: Source(source.path, f"{source.text}\n```scene\nresolver: timeline\n{text}\n```\n")})
    return results_of(book, book.pages[page]).outcomes[-1]


@pytest.mark.parametrize("title", SCENES)
def test_scene(complete, play, title):
    run = play(complete, SCENES[title])
    assert run.stopped_by is None
    assert run.comparisons
    assert [(one.subject, one.expected, one.actual) for one in run.comparisons if not one.holds] == []


def test_a_scene_runs_on_every_page_of_the_game(complete):
    for page in complete.pages:
        outcome = with_scene(complete, page, SCENES["the scene of the manual"])
        assert (outcome.passed, len(outcome.comparisons)) == (True, 4)


@pytest.mark.parametrize(
    ("steps", "proposal"),
    [
        ([*["Söldner, does: attacke, vz: 3"] * 2, "Brakk, does: attacke, vz: 3", "Brakk, does: ausweichen"], "1"),
        (["Söldner, does: bewegen, meters: 6", "Brakk, does: attacke, vz: 8, expect: {position: 3}"], "2"),
        (["Söldner, does: bewegen", "Brakk, does: gelegenheitsangriff, vz: 8"], "3"),
        (["Söldner, does: bewegen, retreat: true"], "3"),
        (["Söldner, does: bereithalten"], "4"),
        (["Söldner, event: gives_up"], "4"),
        (["Söldner, does: attacke, vz: 8, behind: true"], "6"),
        (["Söldner, does: laden, vz: 20, expect: {progress: 6}"], "7"),
        (["Söldner, does: laden, vz: 2", "Söldner, does: laden"], "7"),
        (["Söldner, event: wounded"], "7"),
        (["Söldner, event: joins"], "8"),
        (["Söldner, does: orientieren, mg: I"], "8"),
        (["Söldner, does: attacke, vz: 8, faster: 1, success: false"], "10"),
        (["Söldner, does: bewegen, with: ruf"], "10"),
        (["Söldner, does: gegner_umstoßen, vz: 6, success: false"], "11"),
        (["Söldner, does: rückzug_decken, ally: Brakk, vz: 6, consent: false"], "11"),
        (["Söldner, does: attacke, vz: 8, feint: 1"], "12.1"),
        (["Brakk, does: parade_für_verbündete, ally: Söldner, vz: 8"], "12.2"),
    ],
)
def test_a_missing_rule_names_its_proposal(standing, steps, proposal):
    text = DUEL + "".join(f"  - {{who: {step}}}\n" for step in steps)
    (problem,) = with_scene(standing, "spielregeln/glossar.md", text).errors
    assert f"--with {proposal}`" in problem.hint


@pytest.mark.parametrize(
    ("step", "code", "at"),
    [
        ("who: Brak, does: parade, vz: 8", "scene-impossible", "Brak"),
        ("who: Brakk, does: attacke, target: Söldnerin, vz: 8", "scene-impossible", "Söldnerin"),
        ("who: Brakk, does: attacke, target: brakk, vz: 8", "scene-impossible", "brakk"),
        ("who: Brakk, does: parde, vz: 8", "name-unknown", "parde"),
        ("who: Brakk, does: abschnitt", "name-wrong-kind", "abschnitt"),
        ("who: Söldner, does: attacke, vz: -8", "yaml-wrong-value", "-8"),
        ("who: Söldner, does: attacke, vz: 7.5", "yaml-wrong-value", "7.5"),
        ("who: Söldner, does: attacke, vz: 8, faster: -1", "yaml-wrong-value", "-1"),
        ("who: Söldner, does: attacke, vz: 8, success: vielleicht", "yaml-wrong-value", "vielleicht"),
        ("who: Söldner, does: attacke, vz: 8, sight: düster", "yaml-wrong-value", "düster"),
        ("who: Söldner, does: bewegen, passes: [Brakk, Jörg]", "scene-impossible", "Jörg"),
        ("who: Söldner, does: orientieren, eg: I, mg: II", "scene-impossible", "II"),
        ("who: Söldner, does: orientieren, eg: II, success: false", "scene-impossible", "II"),
        ("who: Söldner, does: orientieren, eg: -2", "scene-impossible", "-2"),
        ("who: Brakk, does: ausweichen, vz: 4", "scene-impossible", "4"),
        ("who: Brakk, does: parade", "scene-missing-key", "{who"),
        ("who: Brakk, does: bereithalten, faster: 2", "scene-unused-key", "2"),
        ("who: Söldner, does: bewegen, retreat: yes, full_speed: true", "scene-impossible", "true"),
        ("who: Brakk, event: stirbt", "yaml-wrong-value", "stirbt"),
    ],
)
def test_impossible_input_is_an_error_at_its_place_even_if_a_refusal_is_expected(complete, play, step, code, at):
    (problem,) = play(complete, f"{DUEL}{ATTACK}  - {{{step}, expect: refused}}\n").stopped_by.diagnostics
    place = problem.location
    assert (problem.code, place.line) == (code, 5)
    assert place.line_text[place.column - 1 :].startswith(at)


@pytest.mark.parametrize(
    "head",
    [
        "figures: {}",
        "figures: {Brakk: früh}",
        "figures: [Brakk]",
        "figures: {Brakk: 1, brakk: 2}",
        "surprised: [Jörg]\nfigures: {Brakk: 1}",
        "unaware: Brakk\nsurprised: Brakk\nfigures: {Brakk: 1}",
        "unaware: Brakk\nfigures: {Brakk: 1}",
        "advantage: {Jörg: 1}\nfigures: {Brakk: 1}",
    ],
)
def test_impossible_figures(complete, play, head):
    (problem,) = play(complete, f"{head}\nsteps: [{{who: Brakk, does: bewegen}}]").stopped_by.diagnostics
    assert problem.location.line == 2
    assert problem.code != "scene-resolver-failed"


def test_an_illegal_step_names_the_rule_and_its_place(complete, play):
    (problem,) = play(complete, DUEL + "  - {who: Brakk, does: bewegen}").stopped_by.diagnostics
    assert "`ist_am_zug` (rules/spielregeln/kampf_bewegung/initiative.md:" in problem.message
    assert "Söldner acts first, at 9" in problem.message


def test_a_weapon_without_a_surcharge_can_be_left_out(complete, play):
    (problem,) = play(complete, DUEL + "  - {who: Söldner, does: bereithalten, weapon: Speer}").stopped_by.diagnostics
    assert problem.code == "table-no-row"
    assert problem.hint.startswith("Leave `weapon` out")


def test_a_reaction_to_an_earlier_action_says_whose(complete, play):
    run = play(complete, SCENES["a reaction passes over later actions that it cannot answer"])
    assert run.steps[4].turn.cells["Anmerkung"] == "gegen Ghul"


def test_the_table_and_the_picture(complete, play):
    run = play(
        complete,
        """
        figures: {Brakk: -2, Ghul: 3}
        steps:
          - {who: Brakk, does: laden, vz: 20}
          - {who: Ghul, does: attacke, vz: 8}
          - {who: Brakk, does: ausweichen, faster: 1}
        """,
    )
    rows = [[plain_text(cell.children) for cell in row.children] for row in play_table(run, "de").children]
    assert [" | ".join(row).replace("\u00a0", " ").strip(" |") for row in rows] == [
        "Nr. | Figur | Handlung | Beginn | VZ | Neuer INI | Anmerkung",
        "1 | Brakk | Schusswaffe laden 6/20 | −2 | 6 | 4",
        "2 | Ghul | Attacke → Brakk | 3 | 8 | 11",
        "3 | Brakk | Ausweichen | 4 | 5 statt 6 | 9 | Schusswaffe laden bleibt bei 6/20; 1 gelber Würfel; Probe − I",
    ]
    assert [bar for step in run.steps for bar in step.turn.bars] == [
        Bar("Brakk", -2, 4, "section", "Schusswaffe laden 6/20"),
        Bar("Ghul", 3, 11, "action", "Attacke"),
        Bar("Brakk", 4, 9, "reaction", "Ausweichen"),
    ]
    assert (run.start, run.steps[-1].markers) == ({"Brakk": -2, "Ghul": 3}, {"Brakk": 9, "Ghul": 11})


MANUAL = (Path(__file__).parents[2] / "docs/resolvers.md").read_text("utf-8").partition("\n## timeline\n")[2]


@pytest.mark.parametrize("language", ["de", "en"])
def test_the_smallest_book_of_the_manual_runs(make_book, language):
    page = re.search(r"````markdown[^\n]*\n(.*?)````", MANUAL, re.DOTALL)[1]
    settings = f"site_name: Duell\nplugins:\n  - regelwerk:\n      language: {language}\n"
    report = check_book(make_book({"rules/duell.md": page, "mkdocs.yml": settings}))
    assert (report.diagnostics, report.passed) == ((), 1)


def test_the_manual_lists_every_key_and_every_name_that_the_resolver_asks_for():
    from regelwerk.resolvers.classic import timeline

    code = "".join(path.read_text("utf-8") for path in Path(timeline.__file__).parent.glob("*.py"))
    asked = re.findall(r'(?:rules|scope|location\))\.(?:has|need|flag|integer|number|row)\(\s*"(\w+)"', code)
    assert len(set(asked)) > 40
    names = {*asked, *timeline.Timeline.step_keys, *timeline.Timeline.scene_keys}
    assert [name for name in sorted(names) if not re.search(rf"`{name}\b", MANUAL)] == []
