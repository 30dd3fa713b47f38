"""Proposals that add, change, remove or reorder the clauses of procedures."""

import pytest

from proposal_books import patch, proposal, substitution
from random_procedures import GROUND, procedure, scene
from regelwerk.checks.proposals.clashes import clashes_of
from regelwerk.checks.report import check_book

PLUS, TWICE = "after wucht:\n    schaden += 1", "after wucht:\n    schaden = schaden × 2"
CARD = "```action\nname: stich\nArt: Aktion\nVZ: 1\n```"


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


def codes(book):
    return [one.code for one in check_book(book).diagnostics]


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
