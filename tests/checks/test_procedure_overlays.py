"""Proposals that add, change, remove or reorder the clauses of procedures."""

import json

import pytest

from proposal_books import patch, proposal, substitution
from random_procedures import GROUND, procedure, scene
from regelwerk.checks.proposals.clashes import clashes_of
from regelwerk.checks.report import check_book

PLUS, TWICE = "after wucht:\n    schaden += 1", "after wucht:\n    schaden = schaden × 2"
LUCKY = "after wucht if bonus > 0"


def blow(damage):
    return scene(f"{{who: Ada, does: schlag, target: Ben, expect: {{schaden: {damage}}}}}")


def adding(*blocks, do="end"):
    return patch(f"section: Eins | do: {do}", "\n\n".join(blocks))


def replacing(*clauses):
    return patch("section: Eins | block: procedure | do: replace", procedure(*clauses) if clauses else "")


def book_of(clauses, scenes, *changes):
    files = {"rules/grund.md": GROUND, "rules/kampf.md": f"## Eins\n\nText.\n\n{procedure(*clauses)}\n"}
    files["rules/welt.md"] = "".join(f"## Szene {number}\n\n{one}\n\n" for number, one in enumerate(scenes))
    return files | {f"proposals/{number}.md": proposal(one) for number, one in enumerate(changes, 1)}


def said(book):
    return [(one.severity, one.code, one.location.marked) for one in check_book(book).diagnostics]


@pytest.mark.parametrize(
    ("change", "damage"),
    [
        (adding(procedure(PLUS)), 7),
        (adding(procedure(PLUS), do="start"), 8),
        (substitution("× 2", "× 3"), 9),
        (replacing(TWICE), 4),
        (replacing(), 2),
        (replacing(TWICE, PLUS), 5),
    ],
    ids=["add", "add in front", "change", "remove", "remove all", "reorder"],
)
def test_scenes_on_other_pages_play_the_clauses_in_their_new_order(write_book, run, change, damage):
    root = write_book(book_of([PLUS, TWICE], [blow(6)], change))
    for options in ((), (), ("--with", 1)):
        assert f"The rules give {damage} for" in run(root, "check", *options).output


def test_reordering_the_pages_own_clauses_is_noticed_through_the_cache(write_book, run):
    assert run(write_book(book_of([PLUS, TWICE], [blow(6)])), "check").exit_code == 0
    assert "The rules give 5 for" in run(write_book(book_of([TWICE, PLUS], [blow(6)])), "check").output


def test_a_new_heading_that_moves_another_proposals_clause_is_a_clash(make_book):
    """Both overlays have the same clauses, in another order."""
    heading = patch("section: Eins | paragraph: Text | do: after | level: 2", "## Zwei")
    files = book_of([PLUS], [], heading, adding(procedure(TWICE), blow(6)))
    assert said(make_book(files)) == [("warning", "proposal-clash", "6")]


def test_a_fault_in_a_line_that_a_patch_puts_into_a_clause_needs_no_scene(make_book):
    book = make_book(book_of([PLUS], [], substitution("+= 1", "+= fehlt")))
    assert said(book) == [("error", "name-unknown", "fehlt")]


@pytest.mark.parametrize(
    ("clause", "old", "new", "code"),
    [
        ("after hieb:\n    who.lp −= 0", "name: hieb", "name: stich", "procedure-unknown-move"),
        ("move drohen:\n    do hieb", "name: hieb", "name: stich", "procedure-unknown-move"),
        ("move rasten:\n    who.lp += sum(w.kraft for w in t)", "Kraft", "Kraut", "procedure-unknown-field"),
        ("move rasten:\n    who.lp += b(1)", "b(x) = x", "b(x, y) = x", "formula-wrong-arguments"),
    ],
)
class TestWhatAClauseNeedsOfTheBook:
    def test_a_proposal_that_takes_it_away_breaks_the_clause(self, make_book, clause, old, new, code):
        book = make_book(book_of([clause], [], substitution(old, new, "page: grund.md")))
        assert [one[:2] for one in said(book)] == [("warning", code)]

    def test_or_clashes_with_the_proposal_that_adds_it(self, make_book, clause, old, new, code):
        book = make_book(book_of([PLUS], [], substitution(old, new, "page: grund.md"), adding(procedure(clause))))
        assert [one[:2] for one in said(book)] == [("warning", "proposal-clash")]

    def test_an_edit_that_takes_it_away_fails_the_scenes_that_had_passed(self, write_book, run, clause, old, new, code):
        assert run(root := write_book(book_of([clause], [blow(2)])), "check").exit_code == 0
        write_book({"rules/grund.md": GROUND.replace(old, new)})
        assert json.loads(run(root, "check", "--format", "json").stdout)["examples"] == {"passed": 0, "failed": 1}


def test_a_new_card_for_a_move_replays_its_scenes(make_book):
    card = adding("```action\nname: schlag\nArt: Aktion\nVZ: 1\n```")
    book = make_book(book_of(["after wucht if has(card):\n    schaden = 9"], [blow(2)], card))
    assert said(book) == [("warning", "scene-failed", "2")]


def test_a_reordering_clashes_with_a_scene_that_another_proposal_brings(make_book):
    book = make_book(book_of([PLUS, TWICE], [], replacing(TWICE, PLUS), patch("page: welt.md | do: end", blow(6))))
    assert [one.proposals for one in clashes_of(book)] == [("1", "2")]


def test_two_additions_clash_only_if_an_example_notices(make_book):
    caps = [adding(procedure(f"after wucht if bonus > 0:\n    {one}")) for one in ("schaden += 1", "schaden += 2")]
    assert said(make_book(book_of([PLUS], [blow(3)], *caps))) == []
    caps = [
        adding(procedure(f"{one}:\n    {two}")) for one, two in (("before schlag", "bonus = 1"), (LUCKY, "schaden = 9"))
    ]
    assert said(make_book(book_of([PLUS], [blow(3)], *caps))) == [("warning", "proposal-clash", "3")]


def test_the_clauses_of_another_game_replay_nothing(make_book, runs):
    files = book_of([PLUS], [blow(3)], bringing(1), patch("page: spiel/regeln.md | do: end", procedure("state k = 0")))
    files |= {"mkdocs.yml": "plugins: [regelwerk: {games: [spiel]}]", "rules/spiel/regeln.md": procedure("state j = 0")}
    assert said(make_book(files)) == []
    assert [*filter(None, runs.applied)] == [("1",)]


def test_an_edit_to_one_proposal_replays_only_what_holds_it(write_book, run, runs):
    files = book_of([PLUS], [blow(3)], *map(bringing, range(1, 13)))
    assert run(root := write_book(files), "check").exit_code == 0
    write_book({"proposals/5.md": files["proposals/5.md"].replace("+= 1", "+= 2")})
    runs.applied.clear()
    assert run(root, "check").exit_code == 0
    assert runs.applied == [("5",), tuple(map(str, range(1, 13)))]


BROUGHT = procedure("figure wunden = 0", "state runde = 1", "move rasten(lange = false):\n    do ruhe", "part ruhe:")
NEEDING = [
    procedure("after rasten:\n    who.lp += 1"),
    procedure("after ruhe:\n    who.lp += 1"),
    procedure("after schlag:\n    target.wunden += 1"),
    procedure("after schlag:\n    who.lp += runde"),
    scene("{who: Ada, does: rasten}"),
    scene("{who: Ada, does: hieb}").replace("[Ada, Ben]", "{Ada: {wunden: 1}}"),
]


@pytest.mark.parametrize("block", NEEDING, ids=["move", "part", "field", "state", "step", "figure"])
def test_a_page_is_told_which_proposal_brings_a_move_part_or_field(make_book, block):
    [found] = check_book(make_book(book_of([PLUS], [block, blow(3)], adding(BROUGHT)))).diagnostics
    assert found.hint.startswith("Proposal 1 would bring it: try `--with 1`")


@pytest.mark.parametrize("block", [*NEEDING, scene("{who: Ada, does: hieb, expect: {runde: 1}}")], ids=range(7))
def test_a_proposal_is_told_which_one_to_require(make_book, block):
    broken = adding(procedure("state k = 0", "move kaputt("))  # it hides all other faults, and cures none
    report = check_book(make_book(book_of([PLUS], [blow(3)], broken, adding(BROUGHT), adding(block))))
    [found] = (one for one in report.diagnostics if one.location.path == "proposals/3.md")
    assert (found.code, found.hint) == ("proposal-missing-requirement", "Write `requires: [2]` in the header.")


def bringing(number):
    clauses = f"figure mut{number} = 0", f"after schlag:\n    who.mut{number} += 1"
    return adding(procedure(*clauses))


@pytest.mark.parametrize(
    ("others", "clashing", "allowed"),
    [
        ([], [], 0),
        ([adding(procedure("after schlag:\n    who.lp = fehlt"))], [], 0),
        ([adding(procedure("after hieb:\n    who.lp −= 1"))], [], 1),
        ([adding(procedure("figure mut8 = 1"))], [("8", "9")], 0),
        (
            [adding(procedure(one)) for one in ("state k = 0\nbefore hieb:\n    k += 1", "state k = 0")],
            [("9", "10")],
            0,
        ),
        (
            [
                adding(procedure("before hieb:\n    who.lp += 1\nafter hieb:\n    who.lp −= 1")),
                adding(procedure("instead hieb:\n    who.lp = 19")),
            ],
            [("9", "10")],
            1,
        ),
    ],
    ids=[
        "all sound",
        "a broken clause",
        "a broken scene",
        "one field twice",
        "one state twice",
        "a scene fails with two",
    ],
)
def test_pairs_that_only_add_clauses_are_not_played_one_by_one(make_book, runs, others, clashing, allowed):
    """Of eight sound proposals, no pair plays more than the scenes that have failed."""
    scenes = [blow(3), blow(3), scene("{who: Ada, does: hieb, expect: {lp: 19}}")]
    book = make_book(book_of([PLUS], scenes, *map(bringing, range(1, 9)), *others))
    assert [one.proposals for one in clashes_of(book)] == clashing
    sound_pairs = [applied for applied in runs.applied if len(applied) == 2 and max(map(int, applied)) <= 8]
    assert len(sound_pairs) == allowed * 28


def test_a_new_field_changes_no_value_of_a_scene(write_book, run):
    page = "# A\n\n```procedure\nfigure lp = 3\nfigure taten = []\nmove tun:\n    who.taten += [this]\n```\n\n"
    page += "```scene\nfigures: [Ida, Ork]\nsteps: [{who: Ida, does: tun}]\n```\n"

    def impact(lines):
        patch = f"````patch\npage: a.md\ndo: end\n---\n```procedure\n{lines}\n```\n````\n"
        root = write_book({"rules/a.md": page, "proposals/1-a.md": f"---\ntitle: Mut\nstatus: offen\n---\n\n{patch}"})
        return run(root, "proposal", "impact", "1").output

    assert "Step 1" not in impact("figure mut = 1\nafter tun:\n    let wagnis = who.mut")
    [changed] = [line for line in impact("after tun:\n    figures[2].lp = 1").splitlines() if "Step 1" in line]
    assert changed.split()[-5:] == ["Ork,", "Lp", "3", "→", "1"]
