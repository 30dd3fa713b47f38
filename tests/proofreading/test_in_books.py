"""Proofreading as part of `check`: with the cache, with proposals, and on input that is meant to be slow."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from regelwerk.book import page
from regelwerk.book.files.changes import edited
from regelwerk.book.files.loader import load_book
from regelwerk.checks.proofreading.shown import DASHES
from regelwerk.checks.proofreading.survey import proofread
from regelwerk.document.source import Source
from regelwerk.expression.syntax.numerals import MINUS_SIGNS

WEATHER = "# Wetter\n\n| W6 | Himmel |\n|---|---|\n| 1–3 | klar |\n| 4–6 | trüb |\n\n## Wind\n\nEr weht.\n"


def proposal(place, text):
    return f"---\ntitle: Neu\nstatus: offen\n---\n\n````patch\npage: wetter.md\n{place}\n---\n{text}\n````\n"


@pytest.fixture
def checked(run):
    def check(root, *options):
        result = run(root, "check", "--format", "json", *options)
        assert result.exit_code == 0, result.output
        return [(one["path"], one["line"], one["code"]) for one in json.loads(result.stdout)["diagnostics"]]

    return check


def test_findings_are_warnings_of_check_and_not_of_test(write_book, run, checked):
    root = write_book({"rules/wetter.md": WEATHER.replace("4–6", "5–6")})
    assert checked(root) == [("rules/wetter.md", 6, "proof-roll-gap")]
    assert "proof-" not in run(root, "test").output


def test_a_page_from_the_cache_is_not_parsed_and_is_judged_anew(write_book, checked, monkeypatch):
    root = write_book({"rules/ork.md": "Kraft 5 (−2), 85 (10W10+3), siehe Kapitel 2\n", "rules/rest.md": "Leer.\n"})
    assert [code for _, _, code in checked(root)] == ["proof-dice-average", "proof-missing-chapter"]
    write_book({"rules/rest.md": "# Kapitel 2\n\n" + "Kraft 5 (−3)\n\n" * 30})
    parsed, outline_of = [], page.outline_of
    monkeypatch.setattr(page, "outline_of", lambda *given: parsed.append(given[1].path) or outline_of(*given))
    warm = checked(root)
    assert [code for _, _, code in warm] == ["proof-unusual-value", "proof-dice-average"]
    assert parsed == ["rules/rest.md"]
    assert warm == checked(root, "--no-cache")


def test_each_game_has_its_own_habits(write_book, checked):
    config = "site_name: Zwei\nplugins:\n  - regelwerk:\n      games: [eins, zwei]\n"
    pages = {"rules/eins/a.md": "Kraft 5 (−3)\n\n" * 30, "rules/zwei/a.md": "Kraft 5 (−2)\n"}
    assert checked(write_book({"mkdocs.yml": config, **pages})) == []


@pytest.mark.parametrize("options", [(), ("--with", "1")])
def test_a_mistake_in_a_patch_is_shown_in_its_proposal(write_book, checked, options):
    files = {"rules/wetter.md": WEATHER, "proposals/1-neu.md": proposal("do: end", "Sturm: 2-16 (2W6) Schaden.")}
    assert checked(write_book(files), *options) == [("proposals/1-neu.md", 10, "proof-dice-range")]


def test_a_patch_is_not_blamed_for_the_mistakes_around_it(write_book, checked):
    files = {"rules/wetter.md": WEATHER + "\n1 + 1 = 3\n", "proposals/1-neu.md": proposal("do: end", "2 + 2 = 4")}
    assert checked(write_book(files)) == [("rules/wetter.md", 12, "proof-sum")]


def test_a_patch_may_bring_the_chapter_that_it_names(write_book, checked):
    text = "Siehe Kapitel 2.\n\n## Kapitel 2: Sturm"
    assert checked(write_book({"rules/wetter.md": WEATHER, "proposals/1-neu.md": proposal("do: end", text)})) == []


@pytest.mark.parametrize(
    ("text", "before", "after"),
    [
        ("Kraft 5 (−2)", "Kraft 5 (−2)\n\n" * 30, "Kraft 5 (−3)\n\n" * 30),
        ("Siehe Kapitel 2.", "# Kapitel 2\n", "# Kapitel 3\n"),
    ],
)
def test_a_patch_is_judged_anew_when_another_page_changes(write_book, checked, text, before, after):
    root = write_book(
        {"rules/wetter.md": WEATHER, "rules/z.md": before, "proposals/1-neu.md": proposal("do: end", text)}
    )
    assert checked(root) == []
    write_book({"rules/z.md": after})
    assert [path for path, _, _ in checked(root)] == ["proposals/1-neu.md"]


def test_the_mends_can_be_written_and_leave_no_finding(write_book):
    root = write_book({"rules/a.md": b"# Kapitel 2: Gold\r\n\r\nld6 Beutel zu 3W6*10 und 5W6*10, Kapitel 1: Gold.\r\n"})
    book = load_book(root)
    (content,) = edited(book.folder, [mend for _, mend in proofread(book)]).values()
    assert content == b"# Kapitel 2: Gold\r\n\r\n1d6 Beutel zu 3W6\\*10 und 5W6\\*10, Kapitel 2: Gold.\r\n"
    assert proofread(load_book(write_book({"rules/a.md": content}))) == []


def test_the_bundled_book_has_no_finding():
    assert proofread(load_book(Path(__file__).parents[2])) == []


def test_dashes_are_those_of_formulas():
    assert DASHES == MINUS_SIGNS


KEYS = "0 00 1 2 3 6 7+ 6- 1-3 9-0 3-1 -1 ≤2 >4 2,12 1.000 11 66 999999999 W6 d% 0d6 2W6 W66 d6-9 Stufe IV – x **W4**"
WORDS = "5 0 12 1,5 ½ ( ) (−3) (+1) (2W6) 1d6 l * *a* _ + − / x = : see chapter Kapitel Anhang A IV „Ab“"
WORDS += " \\ &amp; <b> [a](b)"


@pytest.fixture(scope="module")
def empty_book(tmp_path_factory):
    return load_book(tmp_path_factory.mktemp("leer"), may_be_empty=True)


@given(
    st.lists(st.lists(st.sampled_from(KEYS.split()), min_size=3, max_size=3), min_size=2, max_size=9),
    st.lists(st.tuples(st.sampled_from(WORDS.split()), st.sampled_from(["", " "])), max_size=30),
)
def test_any_table_and_any_text_can_be_proofread(empty_book, rows, words):
    header, *body = ("| " + " | ".join(row) + " |" for row in rows)
    text = "\n".join([header, "|-|-|-|", *body, "", "".join(map("".join, words))])
    for found, _ in proofread(empty_book.with_pages({"a.md": Source("rules/a.md", text)})):
        assert 1 <= found.location.line <= text.count("\n") + 1
