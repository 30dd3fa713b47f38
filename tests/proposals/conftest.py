import pytest

from proposal_books import PAGES


@pytest.fixture
def book_with(write_book):
    """The small book with these proposals, numbered from 1, and any further files."""

    def write(*proposals, files=None):
        numbered = {f"proposals/{number:02}-vorschlag.md": text.encode() for number, text in enumerate(proposals, 1)}
        return write_book({**PAGES, **numbered, **(files or {})})

    return write
