import pytest
from playwright.sync_api import sync_playwright

from figure_samples import AWKWARD, HUNDRED, TWELVE, proposal_files
from regelwerk.book.files.loader import load_book
from regelwerk.proposals.catalog import catalog_of


@pytest.fixture(scope="module")
def browser(chromium_path):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path, args=["--disable-quic"])


@pytest.fixture(scope="session")
def catalogs(tmp_path_factory):
    books = {
        "twelve": proposal_files(TWELVE, {6: "Überraschung & Hinterhalt", 4: "Bereithalten " * 9}),
        "hundred": proposal_files(HUNDRED),
        "awkward": proposal_files({1: [2], 2: [1]}, {1: AWKWARD}),
    }
    found = {}
    for name, files in books.items():
        root = tmp_path_factory.mktemp("vorschläge")
        for path, text in files.items():
            (root / path).parent.mkdir(exist_ok=True)
            (root / path).write_text(text, "utf-8")
        found[name] = catalog_of(load_book(root))
    return found
