import pytest

from proposal_books import findings

BOX = "!!! spielleitung\n    Geheim.\n"


@pytest.fixture
def book(write_book):
    def make(edition, page=""):
        config = f"plugins:\n  - regelwerk:\n      editions:\n        spieler: {edition}\n"
        pages = {"rules/a.md": f"# A\n\n{BOX}\n{page}\n", "rules/welt/abenteuer/b.md": "# B\n"}
        return write_book({"mkdocs.yml": config, **pages})

    return make


@pytest.mark.parametrize(("name", "hint"), [("spiler", "Did you mean `spieler`?"), ("", "Use one of `spieler`")])
def test_an_unknown_edition_is_refused(book, run, name, hint):
    root = book("{without: spielleitung}")
    result = run(root, "export", "--edition", name)
    assert (result.exit_code, hint in result.output, (root / "build").exists()) == (1, True, False)


@pytest.mark.parametrize(
    ("edition", "page", "code", "said"),
    [
        ("{without: [spieleitung]}", "", "edition-matches-nothing", "Did you mean `spielleitung`?"),
        ("{without: [abenteuer]}", "", "edition-matches-nothing", "Did you mean `welt/abenteuer/`?"),
        ("{without: [rules/welt/]}", "", "edition-matches-nothing", "Did you mean `welt/`?"),
        ("{with: [7]}", "", "proposal-unknown", "mkdocs.yml:4"),
        ("{without: [spielleitung]}", "!!! spielleitung\nGeheim.", "edition-would-show", "not inside this box"),
        ("{without: [spielleitung]}", "!!! spielleitung\n\nGeheim.", "edition-would-show", "not inside this box"),
        ("{without: [spielleitung]}", '!!! spielleitung "T"\n  Geheim.', "edition-would-show", "not inside this box"),
        ("{without: [spielleitung]}", "!!! spielleitung: T\n    Geheim.", "edition-would-show", "not read as a box"),
        ("{without: [spielleitung]}", "> Text\n> [!spielleitung]\n> G", "edition-would-show", "not read as a box"),
        ("{without: [spielleitung]}", "1. !!! spielleitung\n   Geheim.", "edition-would-show", "not inside this box"),
        ("{without: [spielleitung]}", "1) !!! spielleitung: T\n       G", "edition-would-show", "not read as a box"),
        ("{without: [spielleitung]}", "Wort\n:   !!! spielleitung: T", "edition-would-show", "not read as a box"),
        ("{without: [spielleitung]}", "A[^1]\n\n[^1]: !!! spielleitung: T", "edition-would-show", "not read as a box"),
        ("{without: [spielleitung]}", "::: spielleitung\nGeheim.\n:::", "edition-would-show", "not read as a box"),
        ("{without: [spielleitung]}", '<div class="x spielleitung">G</div>', "edition-would-show", "not read as a box"),
    ],
)
def test_a_sure_slip_stops_the_edition_and_is_a_warning_for_the_book(book, run, edition, page, code, said):
    root = book(edition, page)
    result = run(root, "export", "--edition", "spieler")
    assert (result.exit_code, (root / "build").exists()) == (1, False)
    assert f"error[{code}]" in result.output
    assert said in result.output
    assert ("warning", code) in findings(run, root)


@pytest.mark.parametrize(
    ("edition", "page", "code"),
    [
        ("{without: [geheim]}", "", "edition-matches-nothing"),
        ("{without: [karten/]}", "", "edition-matches-nothing"),
        ("{without: [spielleitung]}", "!!! spielleiter\n    Geheim.", "edition-would-show"),
    ],
)
def test_a_possible_slip_is_a_warning(book, run, edition, page, code):
    result = run(book(edition, page), "export", "--edition", "spieler")
    assert (result.exit_code, f"warning[{code}]" in result.output) == (0, True)


def test_what_is_sound_gets_no_finding(book, run):
    page = '!!! spielleitung "Nur ein Titel"\n\nOffen: `!!! spielleitung`.\n\n```text\n!!! spielleitung\n```'
    page += "\n\n- > [!spielleitung] Nur ein Titel\n- Offen"
    assert findings(run, book("{without: [spielleitung, welt/*/b, ./welt/abenteuer]}", page)) == []


def test_a_box_that_starts_a_numbered_item_is_a_box_of_its_kind(book, run):
    assert findings(run, book("{without: [geheim]}", "1. Offen\n2. !!! geheim\n       Verborgen.\n3. Offen")) == []


def test_moving_a_page_out_of_a_folder_that_is_left_out_is_told(book, run):
    result = run(book("{without: [welt/]}"), "move", "welt/abenteuer/b.md", "b.md")
    assert "The edition `spieler` left this page out by its path" in result.output
