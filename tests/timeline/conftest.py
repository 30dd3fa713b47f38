import shutil
import textwrap
from pathlib import Path

import pytest

from regelwerk.blocks.scene.players import read_scene
from regelwerk.book.files.loader import load_book
from regelwerk.book.scope import scope_for
from regelwerk.document.source import Source
from regelwerk.proposals.overlay import with_proposals

PROJECT = Path(__file__).parents[2]
RELEASED = PROJECT / "tests/releases/bundled-0.1"


def copy_game(root, book=PROJECT):
    shutil.copytree(book / "rules/spielregeln", root / "rules/spielregeln")
    shutil.copytree(book / "proposals", root / "proposals")
    (root / "mkdocs.yml").write_text("site_name: Initiative\nplugins:\n  - regelwerk:\n      games: [spielregeln]\n")
    return root


@pytest.fixture(scope="session")
def standing(tmp_path_factory):
    """The Initiative pages as they stand, without the other games."""
    return load_book(copy_game(tmp_path_factory.mktemp("initiative")))


@pytest.fixture(scope="session")
def complete(standing):
    return with_proposals(standing, ["all"])


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    """The last Initiative pages whose scenes name the classic resolver."""
    return load_book(copy_game(tmp_path_factory.mktemp("released"), RELEASED))


@pytest.fixture
def game_folder(tmp_path):
    return copy_game(tmp_path)


@pytest.fixture
def edited(game_folder):
    """Load the game with a text replaced in the file whose name starts so. `only` keeps just those proposals."""

    def edit(name, old, new, only=None):
        for path in game_folder.glob("proposals/*.md"):
            if only and int(path.name[:2]) not in only:
                path.unlink()
        (path,) = game_folder.rglob(f"{name}*.md")
        text = path.read_text("utf-8")
        assert text.count(old) == 1
        path.write_text(text.replace(old, new), "utf-8")
        return load_book(game_folder)

    return edit


@pytest.fixture(scope="session")
def play():
    def play_scene(book, text):
        source = Source("szene.md", textwrap.dedent(text).lstrip("\n"))
        return read_scene(source, scope_for(book, "spielregeln/index.md"))[1]({})

    return play_scene
