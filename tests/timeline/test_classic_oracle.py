"""Random fights give the same values, refusals, rows and bars in the classic resolver and in the procedures.

The differences, which the classic resolvers' page lists too:

1. Aiming gives its bonus to the next shot. The classic resolver is told `aimed` there, and the procedures are not.
2. A weapon that is half loaded can neither shoot nor be held ready. The fights have no such step.
3. Once initiative is called, first strikes are forgotten. A reaction to one is refused by another rule.
4. A value such as `progress` or `holding` exists only with its proposal. Only with proposal 1 does a figure act that
   was pushed in a tie, so the other fights have no such step.
5. Beginning to wait has no `success`, since nothing is rolled.
6. Where the classic resolver asks for a rule that the book lacks, the procedures go on without it.
7. In a tie, a figure that was pushed takes its place in the order of declarations from before the push.
"""

import json
import os
from collections import Counter

import pytest

from classic_fights import Fight
from regelwerk.proposals.overlay import with_proposals

FIGHTS = int(os.environ.get("FIGHTS", "12"))
REACTIONS = ("parade", "abwehr", "ausweichen", "gelegenheitsangriff")
SETS = {"": 1, "1": 1, "4": 2, "6,8": 1, "7,11": 1, "10,12": 1, "all": 4}
"""With their shares of the fights."""


def as_scene(fight):
    scene = dict(fight.scene)
    advantages = {name: {"advantage": grade} for name, grade in scene.pop("advantage", {}).items()}
    scene["figures"] = {name: {"ini": ini} | advantages.get(name, {}) for name, ini in scene["figures"].items()}
    scene["steps"] = [
        {"does" if key == "event" else key: value for key, value in step.items()} | {"expect": "refused"}
        for step, _outcome, _markers in fight.played
    ]
    return json.dumps(scene, ensure_ascii=False)


def assert_same_turn(step, old, new, applied):
    absent = {"progress": "7", "holding": "4", "cancels": "4", "first_strike": "6", "disoriented": "8"}
    skipped = {key for key, proposal in absent.items() if proposal not in applied}
    skipped |= {"success"} if step.get("does") == "bereithalten" else set()
    values = {key: value for key, value in old.values.items() if value is not None and key not in skipped}
    assert {key: new.values.get(key) for key in values} == values
    assert words(new.cells) == words(old.cells)
    assert set(new.bars) == set(old.bars) or values["vz"] < 0


def words(cells):
    """The remarks may come in another order, and the procedures do not mention a modifier of 0."""
    return {
        (heading, part)
        for heading, cell in cells.items()
        for part in cell.replace("\u00a0", " ").split("; ")
        if part not in ("", "Probe ± 0")
    }


def compare(fight, run, seen):
    for (step, old, markers), new, refusal in zip(fight.played, run.steps, run.comparisons, strict=True):
        if isinstance(old, str):
            assert new.turn is None, step
            is_to_first_strike = "unaware" in fight.scene and step.get("does", "").startswith(REACTIONS)
            assert refusal.actual == f"refused by {old}" or (is_to_first_strike and seen["called"]), step
            seen[old] += 1
        else:
            assert new.turn, (step, new.refusal)
            assert_same_turn(step, old, new.turn, fight.applied)
            assert new.markers == markers
            seen[step.get("does") or step["event"]] += 1
            seen["called"] = not new.turn.values.get("unaware")


@pytest.mark.parametrize("ids", SETS)
def test_old_and_new_agree(released, standing, play, ids):
    old, new = (with_proposals(book, ids.split(",") if ids else []) for book in (released, standing))
    seen = Counter()
    for seed in range(FIGHTS * SETS[ids]):
        fight = Fight(old, seed)
        for _ in range(20):
            fight.play(fight.step())
        run = play(new, scene := as_scene(fight))
        print(seed, scene)
        assert (run.stopped_by, run.warnings) == (None, [])
        compare(fight, run, seen)
    assert len(seen) >= (40 if ids == "all" else 15), seen
