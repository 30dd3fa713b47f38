import shutil

import pytest

from printed_book import Printed
from regelwerk.pdf.volume import write_pdf


@pytest.fixture(scope="session", autouse=True)
def poppler():
    if not shutil.which("pdftotext"):
        pytest.skip("poppler is missing: apt-get install poppler-utils")


@pytest.fixture
def printed(make_book, tmp_path):
    """Takes files, or the text of the only page, and the book's settings as YAML."""

    def print_book(files, settings=""):
        files = {"rules/a.md": files} if isinstance(files, str) else files
        book = make_book({"mkdocs.yml": f"site_name: Buch\nplugins:\n  - regelwerk: {{{settings}}}\n", **files})
        return Printed(tmp_path / "book.pdf", write_pdf(book, tmp_path / "book.pdf"))

    return print_book
