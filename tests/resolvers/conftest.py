import textwrap
from pathlib import Path

import pytest

from regelwerk.book.files.loader import load_book
from regelwerk.checks.results import results_of
from regelwerk.document.source import Source

RELEASED = Path(__file__).parents[1] / "releases/bundled-0.1"
FOLDERS = {"faint": "faint", "sturm": "sturm", "reversed": "umgekehrte_initiative"}


class Played:
    """A page with one scene, whose first line is line 2."""

    def __init__(self, book, name):
        self.book, self.page = book, book.pages[name]
        self.results = results_of(book, self.page)
        self.diagnostics = [found for outcome in self.results.outcomes for found in outcome.diagnostics]

    @property
    def result(self):
        [scene] = (one.result for one in self.results.outcomes if one.kind == "scene")
        return scene.result

    @property
    def only(self):
        [found] = self.diagnostics
        return found

    @property
    def blamed(self):
        """The text that the only diagnostic underlines."""
        place = self.only.location
        assert place.path == "szene.md"
        return place.line_text[place.column - 1 :][: place.length]


@pytest.fixture(scope="session")
def bundled():
    """The last bundled book whose scenes name a resolver."""
    return load_book(RELEASED)


@pytest.fixture(scope="session")
def play(bundled):
    """Play a scene on a bundled game's rules. `edit` replaces a text in that game's pages first."""

    def play_scene(resolver, scene, below="", edit=None, book=bundled):
        folder = FOLDERS.get(resolver, "faint")
        text = f"```scene\n{textwrap.dedent(scene).strip()}\nresolver: {resolver}\n```\n\n{below}\n"
        sources = {f"{folder}/szene.md": Source("szene.md", text)}
        if edit:
            [page] = [
                page for name, page in book.pages.items() if name.startswith(folder) and edit[0] in page.source.text
            ]
            sources[page.name] = Source(page.path, page.source.text.replace(*edit))
        return Played(book.with_pages(sources), f"{folder}/szene.md")

    return play_scene
