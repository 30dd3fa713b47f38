"""Five rules that the game lacks, each as a proposal in `proposals/` beside this file."""

import re
from pathlib import Path

import pytest

from regelwerk.book.files.loader import load_book
from regelwerk.checks.pages import check_rules
from regelwerk.proposals.overlay import with_proposals

PROPOSALS = sorted(Path(__file__).with_name("proposals").glob("*.md"))


@pytest.fixture
def book_with(game_folder):
    def load(texts):
        for name, text in texts.items():
            (game_folder / "proposals" / name).write_text(text, "utf-8")
        return load_book(game_folder)

    return load


@pytest.mark.parametrize("path", PROPOSALS, ids=lambda path: path.stem)
def test_each_passes_its_scene_and_fails_it_without_its_last_addition(book_with, path):
    text, number = path.read_text("utf-8"), path.name[:2]
    assert check_rules(with_proposals(book_with({path.name: text}), [number])) == []
    last = re.findall(r"^after .*\n(?:    .*\n)+", text, re.MULTILINE)[-1]
    found = check_rules(with_proposals(book_with({path.name: text.replace(last, "")}), [number]))
    assert {Path(one.location.path).name for one in found} == {path.name}


def test_they_work_beside_all_others(book_with):
    """Dearer second reactions change the duels of proposal 9, and nothing else fails."""
    assert len(PROPOSALS) == 5
    book = book_with({path.name: path.read_text("utf-8") for path in PROPOSALS})
    found = check_rules(with_proposals(book, ["all"]))
    assert {Path(one.location.path).name[:2] for one in found} == {"09"}
    assert {one.code for one in found} <= {"scene-failed", "claim-failed", "scene-illegal-step"}
