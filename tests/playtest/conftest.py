import textwrap

import pytest

from regelwerk.book.scope import scope_for
from regelwerk.document.source import Source
from regelwerk.play.playtest import shelf
from regelwerk.play.playtest.trials import play_playtest


@pytest.fixture(autouse=True)
def nothing_kept(monkeypatch):
    monkeypatch.setattr(shelf, "_in_process", {})


@pytest.fixture
def playtest(make_book):
    """A function that plays a playtest on these procedures, for a number of runs and a seed."""

    def prepare(procedure, block, rest=""):
        page = f"```procedure\n{textwrap.dedent(procedure).strip()}\n```\n\n{textwrap.dedent(rest)}"
        book = make_book({"rules/index.md": page.encode()})
        source = Source("rules/index.md", textwrap.dedent(block).strip())
        return lambda runs=None, seed=1: play_playtest(source, scope_for(book, "index.md"), runs, seed)

    return prepare
