import pytest

from proposal_books import patch, proposal, substitution
from regelwerk.checks.editions import edition_named, edition_of
from regelwerk.checks.publication import is_shown, published_pages
from regelwerk.checks.report import check_book
from regelwerk.document.source import Location
from regelwerk.document.walk import plain_text
from regelwerk.presentation.plain_pages import plain_blocks
from regelwerk.proposals.overlay import with_proposals

CONFIG = "plugins:\n  - regelwerk:\n      editions:\n        spieler: {without: [Spielleitung, abenteuer/], with: %s}\n"
KAMPF = """
    # Kampf

    Der Drache hat []{= drache} LP.

    !!! spielleitung "Zyxw"
        ```rules
        drache = 70
        ```

        Zyxw[^1] hat [1]{= drache}.

    [^1]: Zyxw.
    """


@pytest.fixture
def edition(make_book):
    def make(files, house_rules=(), tried=()):
        book = make_book({"mkdocs.yml": CONFIG % list(house_rules), "rules/kampf.md": KAMPF, **files})
        return edition_of(with_proposals(book, tried) if tried else book, edition_named(book.settings, "spieler"))

    return make


def words(book, name="kampf.md"):
    page = book.pages[name]
    return plain_text(plain_blocks(book, page, page.document.children))


def test_a_box_is_left_out_and_its_rules_run(edition):
    book = edition({"rules/abenteuer/a.md": "# A"})
    assert words(book) == "Kampf Der Drache hat 70 LP."
    assert [line for line in range(1, 13) if is_shown(book, Location("rules/kampf.md", line))] == [1, 2, 3, 4, 11]
    assert [one.code for one in check_book(book).diagnostics] == ["claim-failed"]


@pytest.mark.parametrize(
    "box",
    [
        "!!! spielleitung\n    Zyxw",
        '???+ Spielleitung "Zyxw"\n    Zyxw',
        "!!! warning spielleitung\n    Zyxw",
        "> [!spielleitung] Zyxw\n> Zyxw",
        "> [!SPIELLEITUNG]-\n> Zyxw",
        "-\n  !!! spielleitung\n      Zyxw",
        "> > [!spielleitung]\n> > Zyxw",
    ],
)
def test_each_way_to_write_a_box(edition, box):
    assert words(edition({"rules/a.md": f"# A\n\n{box}\n\nOffen\n"}), "a.md").split() == ["A", "Offen"]


@pytest.mark.parametrize(
    "top",
    [
        "---\naudience: spielleitung\n---\n",
        "---\naudience: [Autoren, Spielleitung]\n---\n",
        "---\naudience:\n  - spielleitung\n---\n",
        "---\naudience: spielleitung\ntitle: [\n---\n",
        "---\naudience: spielleitung\n\n",
        "audience: spielleitung\n\n",
    ],
)
def test_pages_are_left_out_by_audience_and_path(edition, top):
    others = {"rules/abenteuer/a.md": "# A", "rules/b/abenteuer/c.md": "---\naudience: alle # spielleitung\n---\n# C"}
    book = edition({"rules/a [1].md": top + "# A\n", **others})
    assert [page.name for page in published_pages(book)] == ["b/abenteuer/c.md", "kampf.md"]


def test_house_rules_stand_in_the_pages_and_others_are_tried_on_top(edition):
    files = {
        "proposals/1-a.md": proposal(substitution("drache = 70", "drache = 80")),
        "proposals/2-b.md": proposal(patch("page: b.md | do: create", "# B\n\n!!! spielleitung\n    Zyxw")),
    }
    book = edition(files, house_rules=[1], tried=["2"])
    assert (words(book), words(book, "b.md")) == ("Kampf Der Drache hat 80 LP.", "B")
    assert (book.applied, book.standing.applied, [*book.standing.pages]) == (("2",), (), ["kampf.md"])
    assert "80 LP" in words(book.standing)
