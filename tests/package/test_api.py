from fractions import Fraction

import pytest

import regelwerk
from regelwerk.book import new_book as starting


@pytest.fixture
def book(run, tmp_path):
    assert run(tmp_path, "init", "neu").exit_code == 0
    return regelwerk.load(tmp_path / "neu")


def test_the_public_names():
    assert [getattr(regelwerk, name).__name__ for name in regelwerk.__all__] == [
        "Book",
        "BookError",
        "Diagnostic",
        "Report",
        "load",
    ]


def test_a_new_book_is_clean(book):
    report = book.check()
    assert (report.ok, report.diagnostics, report.passed, report.failed) == (True, (), 15, 0)
    assert book.evaluate("chance(gelingt(2W6, 2))") == Fraction(7, 12)


@pytest.mark.parametrize("ids", [[1], ["1"], "all"])
def test_a_proposal_gives_another_book(book, ids):
    assert book.with_proposals(ids).evaluate("wuchtbonus") == 2
    assert "## Wuchtschlag" in book.with_proposals(ids).text("kampf.md")
    with pytest.raises(regelwerk.BookError, match="wuchtbonus"):
        book.evaluate("wuchtbonus")


def test_init_overwrites_nothing(write_book, run):
    root = write_book({"rules/index.md": "meins"})
    assert run(root, "init", ".").exit_code == 1
    assert [path.read_text() for path in root.rglob("*") if path.is_file()] == ["meins"]


@pytest.mark.parametrize(
    ("record", "origin"),
    [
        (
            '{"url": "https://ich:geheim@example.org/r.git", "vcs_info": {"vcs": "git", "commit_id": "abc"}}',
            "git+https://example.org/r.git@abc",
        ),
        ('{"url": "file:///irgendwo", "dir_info": {}}', None),
    ],
)
def test_the_workflow_installs_from_where_this_copy_came(tmp_path, monkeypatch, record, origin):
    (tmp_path / "regelwerk-9.dist-info").mkdir()
    (tmp_path / "regelwerk-9.dist-info/METADATA").write_text("Name: regelwerk\nVersion: 9\n")
    (tmp_path / "regelwerk-9.dist-info/direct_url.json").write_text(record)
    monkeypatch.syspath_prepend(tmp_path)
    assert starting.installed_from() == origin
