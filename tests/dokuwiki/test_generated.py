"""Generated pages, judged by real DokuWiki in one batch."""

import random

import pytest

from messy_wiki import Author
from random_trees import Gardener, expected_outline
from real_wiki import DOKUWIKI_HOME, YEAR
from regelwerk.book.files.changes import commit
from regelwerk.book.files.loader import load_book
from regelwerk.document.source import Source
from regelwerk.dokuwiki.writer import Writer
from regelwerk.wiki.export import export_book
from regelwerk.wiki.folder_import import import_folder
from wiki_html import exact, outline


def assert_round_trip(make_wiki, pages, root):
    wiki, other = (make_wiki(plugin={"include": {"showfooter": 0}}) for _ in range(2))  # it would show the time
    root.mkdir()
    (root / "mkdocs.yml").write_text(f"plugins: [{{regelwerk: {{wiki: {{version: {YEAR}}}}}}}]")
    wiki.store(pages)
    book = load_book(root, may_be_empty=True)
    imported = import_folder(book, wiki.data / "pages", None)
    commit(book.folder, imported.files)
    exported = export_book(load_book(root)).pages
    other.store(exported)  # the include plugin finds its anchors by their positions in the stored page
    before, after = wiki.render(pages), other.render({page_id: exported[page_id] for page_id in pages})
    for page_id, text in pages.items():
        assert exact(after[page_id]) == exact(before[page_id]), text
    return imported


@pytest.mark.parametrize("sloppiness", [0, 0.02])
def test_messy_pages_survive_the_round_trip(sloppiness, make_wiki, tmp_path):
    author = Author(random.Random(7), sloppiness)
    names = ["start", "magie", "regeln:kampf", "regeln:start", *(f"regeln:seite{number}" for number in range(120))]
    imported = assert_round_trip(make_wiki, {name: author.page() for name in names}, tmp_path / "buch")
    assert imported.raw_kinds["whole blocks"] < len(names) / 5  # of about ten blocks a page


def test_the_german_pages_that_come_with_dokuwiki_survive(make_wiki, tmp_path):
    pages = {path.stem: path.read_text("utf-8") for path in (DOKUWIKI_HOME / "inc/lang/de").glob("*.txt")}
    imported = assert_round_trip(make_wiki, pages, tmp_path / "buch")
    assert imported.pages > 20
    assert imported.raw_characters == 0


def test_generated_trees_keep_their_text_structure_and_targets(wiki):
    gardener = Gardener(random.Random(3))
    documents = {f"baum{number}": gardener.document() for number in range(400)}
    markup = {name: Writer(Source(name, ""), document).page() for name, document in documents.items()}
    for name, html in wiki.render(markup).items():
        assert outline(html) == expected_outline(documents[name]), markup[name]
