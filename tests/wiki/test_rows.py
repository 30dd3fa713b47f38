"""Rows and headers that are edited in the wiki, for tables that come from `rows:` or a file."""

import textwrap

import pytest

from regelwerk.book.files.changes import edited
from regelwerk.wiki.markup import export_page
from regelwerk.wiki.merge.page import PageMerge

HEAD, AXE, DAGGER = "^ Waffe ^ Größe ^\n", "| Äxte | 3 |\n", "| Dolch | 1 |\n"
SABRE = "| Säbel | 2 |\n"
TABLES = {
    "row at the end": [HEAD, AXE, DAGGER, SABRE],
    "row at the start": [HEAD, SABRE, AXE, DAGGER],
    "two rows and a cell": [HEAD, "| Äxte | 4 |\n", SABRE, "| Öl; heiß | 1,5 |\n", DAGGER],
    "row with an empty cell": [HEAD, AXE, "| Netz | |\n", DAGGER],
    "first row deleted": [HEAD, DAGGER],
    "last row deleted": [HEAD, AXE],
    "row replaced": [HEAD, AXE, SABRE],
    "sorted": [HEAD, DAGGER, AXE],
    "header": ["^ Waffe ^ Länge in m ^\n", AXE, DAGGER],
}
BLOCK = "```table\nname: waffe\n{}\n```\n"
FLOW = "- {Waffe: Äxte, Größe: 3}\n- {Waffe: Dolch, Größe: 1}  # spitz"
SOURCES = {
    "csv": ("w.csv", "Waffen\r\nWaffe;Größe\r\nÄxte;3\r\nDolch;1\r\n"),
    "csv without a last line end": ("w.csv", "Waffe,Größe\nÄxte,3\nDolch,1"),
    "yaml": ("w.yaml", "- Waffe: Äxte\n  Größe: 3\n- Waffe: Dolch\n  Größe: 1\n"),
    "mappings": ("a.md", BLOCK.format("rows:\n" + FLOW)),
    "lists": ("a.md", BLOCK.format("rows:\n  - [Waffe, Größe]\n  - [Äxte, 3]\n  - [Dolch, 1]")),
}


def pulled(make_book, source, rows):
    name, text = SOURCES[source]
    book = make_book({"rules/a.md": BLOCK.format(f"file: {name}"), f"rules/{name}": text.encode()})
    merged = PageMerge(book, book.pages["a.md"], HEAD + AXE + DAGGER, "".join(rows)).run()
    assert merged.diagnostics == []
    return edited(book.folder, merged.edits)


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize("rows", TABLES.values(), ids=TABLES)
def test_the_book_then_shows_the_table_of_the_wiki(make_book, source, rows):
    changes = pulled(make_book, source, rows)
    assert list(changes) == [f"rules/{SOURCES[source][0]}"]
    book = make_book(changes)
    assert export_page(book, book.pages["a.md"]).text + "\n" == "".join(rows)


@pytest.mark.parametrize(
    ("source", "table", "old", "new"),
    [
        ("csv", "row at the end", "Dolch;1\r\n", "Dolch;1\r\nSäbel;2\r\n"),
        ("yaml", "row at the start", "- Waffe: Äxte", "- Waffe: Säbel\n  Größe: 2\n- Waffe: Äxte"),
        ("mappings", "row at the end", "# spitz", "# spitz\n- {Waffe: Säbel, Größe: 2}"),
        ("mappings", "sorted", FLOW, "\n".join(reversed(FLOW.split("\n")))),
        ("mappings", "header", "Größe", "Länge in m"),
    ],
)
def test_a_row_is_typed_like_its_neighbours(make_book, source, table, old, new):
    name, text = SOURCES[source]
    assert pulled(make_book, source, TABLES[table]) == {f"rules/{name}": text.replace(old, new).encode()}


@pytest.mark.parametrize(("other", "codes"), [(AXE, []), ("| Äxte | 3 |\n| Dolch | 9 |\n", ["wiki-conflict"])])
def test_two_pages_that_show_one_file(make_book, other, codes):
    page = BLOCK.format("file: w.csv")
    book = make_book(
        {"rules/a.md": page, "rules/b.md": page.replace("waffe", "ware"), "rules/w.csv": SOURCES["csv"][1]}
    )
    first = PageMerge(book, book.pages["a.md"], HEAD + AXE + DAGGER, HEAD + AXE).run()
    second = PageMerge(book, book.pages["b.md"], HEAD + AXE + DAGGER, HEAD + other).run(first.edits)
    assert [found.code for found in second.diagnostics] == codes
    assert edited(book.folder, first.edits + second.edits)["rules/w.csv"].endswith("Äxte;3\r\n".encode())


@pytest.mark.parametrize("source", ["csv", "mappings"])
def test_a_table_in_a_box(make_book, source):
    name, text = SOURCES[source]
    block = text if name == "a.md" else BLOCK.format(f"file: {name}")
    page = "!!! note\n" + textwrap.indent(f"Davor.\n\n{block}\nDanach.\n", "    ")
    book = make_book({f"rules/{name}": text.encode(), "rules/a.md": page})
    base = export_page(book, book.pages["a.md"]).text + "\n"
    theirs = base.replace(AXE, "| Äxte | 4 |\n" + SABRE)
    book = make_book(edited(book.folder, PageMerge(book, book.pages["a.md"], base, theirs).run().edits))
    assert base != theirs == export_page(book, book.pages["a.md"]).text + "\n"
