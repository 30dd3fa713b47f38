import re
import shutil
from pathlib import Path

import pytest

from printed_book import Printed, words_in
from regelwerk.book.files.loader import load_book
from regelwerk.document import tree
from regelwerk.document.walk import find, plain_text
from regelwerk.pdf.volume import write_pdf
from regelwerk.presentation.plain_pages import plain_blocks

PROJECT = Path(__file__).parents[2]
NO_PROSE = r"(?ms)^ *```.*?^ *```|\]\([^)]*\)|\{[=#][^}]*\}|^ *[!?]{3}\+? \w+|<!--.*?-->"


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    root = tmp_path_factory.mktemp("buch")
    shutil.copytree(PROJECT / "rules", root / "rules")
    shutil.copy(PROJECT / "mkdocs.yml", root)
    for page in root.rglob("*.md"):
        page.write_bytes(re.sub(rb"(?m)^runs: \d+$", b"runs: 10", page.read_bytes()))
    return load_book(root)


@pytest.fixture(scope="module")
def pdf(book):
    return Printed(book.folder.root / "book.pdf", write_pdf(book, book.folder.root / "book.pdf"))


def test_no_word_of_the_source_is_missing(book, pdf):
    prose = words_in(" ".join(re.sub(NO_PROSE, " ", page.source.text) for page in book.pages.values()))
    assert prose.total() > 5_000
    assert prose - words_in(pdf.text) == {}


def test_it_shows_all_that_the_wiki_does(book, pdf):
    """Except the descriptions of drawings, and the label of the row that a card has in its head."""
    blocks = [block for page in book.pages.values() for block in plain_blocks(book, page, page.document.children)]
    drawings = words_in(" ".join(one.alt for block in blocks for one in find(block, tree.Image)))
    assert set(words_in(plain_text(blocks)) - drawings - words_in(pdf.text)) == {"art"}


def test_nothing_is_amiss_and_drawings_are_vectors_with_text(pdf):
    assert (pdf.warnings, pdf.images) == ([], [])
    assert "(1) Gegner umstoßen" in pdf.text


def test_procedures_are_left_out(book, pdf):
    assert any("needs " in page.source.text for page in book.pages.values())
    assert "needs " not in pdf.text


def test_words_are_hyphenated_and_stay_within_the_margins(pdf):
    assert "".join(pdf.raw_pages).count("\xad\n") > 50
    assert [box for box in pdf.boxes if box[2] < 48 or box[4] > 549] == []
