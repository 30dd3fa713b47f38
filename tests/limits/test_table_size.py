"""A table past the limit is refused by counting, before any of its cells is read."""

import pytest

from regelwerk.checks.report import check_book
from regelwerk.document import rule_tables, yaml_reader
from regelwerk.markdown import reader

BLOCK = "```table\nname: t\n{}```\n\n"
LIMIT = 40


def forms(cells):
    """The cells that count: in a page all, in YAML those below the header."""
    keys = [f"k{number}" for number in range(cells // 2)]
    lists = "- [Name, Wert]\n" + "".join(f"- [{key}, 1]\n" for key in keys)
    mappings = "".join(f"- Name: {key}\n  Wert: 1\n" for key in keys)
    domain = ", ".join(keys)
    html = "".join(f"<tr><td>{key}</td><td>1</td></tr>\n" for key in keys)
    return [
        {"rules/t.md": BLOCK.format("") + "| Name | Wert |\n|-|-|\n" + "".join(f"| {key} | 1 |\n" for key in keys[1:])},
        {"rules/t.md": BLOCK.format("") + f"<table>\n{html}</table>\n"},
        *({"rules/t.md": BLOCK.format(f"domain: {{Name: [{domain}]}}\nrows:\n{rows}")} for rows in (lists, mappings)),
        *({"rules/t.md": BLOCK.format("file: w.yml\n"), "rules/w.yml": rows} for rows in (lists, mappings)),
    ]


@pytest.fixture(autouse=True)
def small_limit(monkeypatch):
    monkeypatch.setattr(rule_tables, "MAX_TABLE_CELLS", LIMIT)


@pytest.mark.parametrize("files", forms(LIMIT))
def test_at_the_limit(make_book, files):
    assert check_book(make_book(files)).diagnostics == ()


@pytest.mark.parametrize("files", forms(LIMIT + 2))
def test_past_the_limit(make_book, monkeypatch, files):
    compose = yaml_reader._Composer.document

    def unless_rows(composer):
        assert "k9" not in composer.source.text
        return compose(composer)

    monkeypatch.setattr(yaml_reader._Composer, "document", unless_rows)
    monkeypatch.setattr(reader, "read_table", None)
    monkeypatch.setattr(reader._Builder, "html", None)
    assert [one.code for one in check_book(make_book(files)).diagnostics] == ["limit-table-size"]


def test_a_table_without_a_block_has_no_limit(make_book):
    assert check_book(make_book({"rules/t.md": "| a |\n|-|\n" + "| 1 |\n" * 2 * LIMIT})).diagnostics == ()
