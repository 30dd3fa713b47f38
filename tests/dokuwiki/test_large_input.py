"""These would run for minutes, or overflow the stack, if a parser or writer were not linear and bounded."""

import pytest

from regelwerk.document import tree
from regelwerk.document.source import Source
from regelwerk.document.walk import find
from regelwerk.dokuwiki.reader import read_wiki
from regelwerk.wiki.export import export_book
from regelwerk.wiki.page_import import import_page


@pytest.mark.parametrize("bit", ["[", "{{", "<code ", "= ", "<m ", "www.a,", "a@", "<WRAP "])
def test_a_long_line_of_openers_stays_text(bit):
    text = "ä " + bit * (100_000 // len(bit)) + "!"
    (paragraph,) = read_wiki(Source("a.txt", text)).document.children
    assert paragraph.span == (0, len(text))


@pytest.mark.parametrize("bit", ["**a ", "((", "//a [[", "a == ", "__a %% "])
def test_the_search_for_closers_of_2026_is_linear(bit):
    text = "> ä " + bit * (100_000 // len(bit)) + "!"
    (quote,) = read_wiki(Source("a.txt", text), 2026).document.children
    assert quote.span == (0, len(text))


@pytest.mark.parametrize("text", ["**//" * 25_000, ">" * 100_000, "".join("  " * n + "* ä\n" for n in range(1, 300))])
def test_what_is_nested_too_deeply_stays_raw(text):
    reading = read_wiki(Source("a.txt", text))
    assert [type(block) for block in reading.document.children] == [tree.RawBlock]
    assert reading.problems[0].code == "import-raw-block"


@pytest.mark.parametrize("bit", ["[", "//"])
def test_a_long_line_is_exported_in_one_wrapper(bit, make_book):
    text = bit * 100_000
    assert export_book(make_book({"rules/a.md": text})).pages["a"] == f"%%{text}%%\n"


def test_a_label_may_end_in_many_brackets(make_book):
    label = "ä" + "\\]" * 50_000
    assert export_book(make_book({"rules/a.md": f"[{label}](a.md)"})).pages["a"] == f"[[a|ä{']' * 50_000}]]\n"


def test_a_long_table_is_imported(make_book):
    text = "^ Wurf ^ Maß ^\n| 0 | ä |\n" + "| 1 | ::: |\n" * 10_000
    imported = import_page(make_book({"rules/a.md": ""}), "a.md", Source("a.txt", text))
    assert max(cell.rowspan for cell in find(imported.document, tree.Cell)) == 10_001


def test_a_footnote_is_not_repeated_without_end(make_book):
    export = export_book(make_book({"rules/a.md": "a[^1] " * 2000 + "\n\n[^1]: " + "ö" * 100_000}))
    assert [found.code for found in export.diagnostics] == ["limit-footnotes"]
    assert len(export.pages["a"]) < 5_100_000
