"""`pages:` tables: which pages are rows, and what formulas read of them."""

import pytest

from regelwerk.book.scope import scope_for
from regelwerk.checks.report import check_book
from regelwerk.document.diagnostics import BookError
from regelwerk.document.source import Location, Source
from regelwerk.expression.spelling.notation import format_value

BLOCK = "# Bestiarium\n\n```table\nname: monster\npages: {}\n```\n"
WOLF = """
    ---
    gruppe: Tiere
    orte: [Wald, Berg]
    ---
    # Alter Wolf

    **Lebenskraft** 7 (2W6)
    **Bewaffnung:** Biss (WB+1), Klaue (WB −2)

    | KÖR | 5 | AGI | 7 |
    |---|---|---|---|
    | ST | 2 | BE | 1 |
    """
RATTE = "gruppe: Ungeziefer\norte: Keller\n\n# Ratte\n\n- Lebenskraft: 2\n- Bewaffnung: –\n"


@pytest.fixture
def bestiary(make_book):
    def make(pattern="bestiarium/*.md", **more):
        pages = {"bestiarium/alter-wolf.md": WOLF, "bestiarium/ratte.md": RATTE, "bestiarium/index.md": "# Alle\n"}
        pages |= {"daten.md": BLOCK.format(pattern), **more}
        return make_book({f"rules/{name}": text for name, text in pages.items()})

    return make


def said(book, formula):
    return format_value(scope_for(book).evaluate(Source("", formula)), "de")


def keys(book):
    return [row.label for row in scope_for(book).table("monster", at=Location("")).rows]


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("monster[alter_wolf].title", "Alter Wolf"),
        ('monster["Alter Wolf"].lebenskraft + monster[ratte].lebenskraft', "9"),
        ("monster[alter_wolf].kör × monster[alter_wolf].be", "5"),
        ("[m.key for m in monster if has(m.agi)]", "alter_wolf"),
        ("mean(bracket(monster[alter_wolf].lebenskraft))", "7"),
        ('bracket(monster[alter_wolf]["Bewaffnung"])', "WB+1"),
        ("[has(bracket(m.lebenskraft)) for m in monster]", "ja, nein"),
        ('[sum(numbers(m.bewaffnung, "wb")) for m in monster]', "−1, 0"),
        ("numbers(monster[alter_wolf].lebenskraft)", "7, 2, 6"),
        ('numbers("3-5 Wölfe, 1W6-2 und 1W10 + 1,5")', "3; 5; 1; 6; −2; 1; 10; 1,5"),
        ('numbers("WB 1W6, SWB 3, WB: 12", "WB")', "12"),
        ("has(monster[ratte].bewaffnung)", "nein"),
        ('[m.title for m in monster if "Keller" in m.orte]', "Ratte"),
    ],
)
def test_formulas_read_the_pages(bestiary, formula, value):
    assert said(bestiary(), formula) == value


def test_a_row_knows_its_page_and_the_block_passes(bestiary):
    book = bestiary()
    rows = scope_for(book).table("monster", at=Location("")).rows
    assert [row.page.name for row in rows] == ["bestiarium/alter-wolf.md", "bestiarium/ratte.md"]
    assert check_book(book).diagnostics == ()


def test_an_unknown_field_gets_the_nearest_name(bestiary):
    with pytest.raises(BookError, match="Did you mean `lebenskraft`"):
        said(bestiary(), "monster[ratte].lebenskarft")


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("bestiarium/", ["alter_wolf", "ratte"]),
        ("/bestiarium/r*.md", ["ratte"]),
        ("bestiarium/**/*.md", ["alter_wolf", "bestiarium_ratte", "baer", "riesen_ratte"]),
        ("bestiarium/*/*/index.md", ["baer"]),
        ('[bestiarium/*.md, "!bestiarium/ratte.md"]', ["alter_wolf"]),
        ("[bestiarium/ratte.md, bestiarium/index.md]", ["bestiarium", "ratte"]),
    ],
)
def test_patterns(bestiary, pattern, expected):
    more = {"bestiarium/riesen/ratte.md": RATTE, "bestiarium/riesen/bär/index.md": "# Bär\n"}
    assert keys(bestiary(pattern, **more)) == expected


def test_a_pattern_that_finds_nothing_offers_the_nearest_folder(bestiary):
    (found,) = check_book(bestiary("bestarium/*.md")).diagnostics
    assert (found.code, str(found.location)) == ("table-no-pages", "rules/daten.md:5:8")
    assert found.hint == "Did you mean `/bestiarium/*.md`?"


@pytest.mark.parametrize(
    ("pattern", "old", "new", "mended"),
    [
        ("bestiarium/*.md", "daten.md", "anhang/daten.md", "../bestiarium/*.md"),
        ("bestiarium/", "daten.md", "bestiarium/daten.md", '"*"'),
        ("/bestiarium/*.md", "daten.md", "anhang/daten.md", "/bestiarium/*.md"),
        (
            "[bestiarium/a*.md, bestiarium/ratte.md]",
            "bestiarium/ratte.md",
            "keller/",
            "[bestiarium/a*.md, keller/ratte.md]",
        ),
        (
            '[bestiarium/, "!bestiarium/ratte.md"]',
            "bestiarium/ratte.md",
            "bestiarium/maus.md",
            '[bestiarium/, "!bestiarium/maus.md"]',
        ),
    ],
)
def test_move_mends_patterns(bestiary, run, pattern, old, new, mended):
    root = bestiary(pattern).folder.root
    result = run(root, "move", old, new)
    assert (result.exit_code, "warning" in result.output) == (0, False)
    assert next(root.rglob("daten.md")).read_text() == BLOCK.format(mended)


def test_move_mends_a_rows_key_in_excuses_and_formulas(bestiary, run):
    text = BLOCK.format("bestiarium/\nmust: lebenskraft > 5\nexcept:\n  ratte: Klein.")
    text += '\nSie hat [2]{= monster[ratte].lebenskraft} oder [2]{= monster["Ratte"].lebenskraft}, die ratte.\n'
    root = bestiary(**{"daten.md": text}).folder.root
    assert run(root, "move", "bestiarium/ratte.md", "bestiarium/graue-ratte.md").exit_code == 0
    mended = text.replace("[ratte", "[graue_ratte").replace('"Ratte', '"graue_ratte').replace("ratte:", "graue_ratte:")
    assert (root / "rules/daten.md").read_text() == mended


def test_move_says_that_a_page_leaves_its_table(bestiary, run):
    result = run(bestiary().folder.root, "move", "bestiarium/ratte.md", "keller/")
    assert result.exit_code == 0
    assert "warning[move-changes-rows]: Under its new name, this page is no longer a row of `monster`." in result.output
