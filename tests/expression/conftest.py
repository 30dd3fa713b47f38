import pytest

from regelwerk.book.scope import scope_for
from regelwerk.document.source import Source


@pytest.fixture
def with_rules(make_book):
    """Gives a function that works out formulas in a book with these rules."""

    def build(rules=""):
        book = make_book({"rules/index.md": f"```rules\n{rules}\n```\n".encode()})
        return lambda formula, **local: scope_for(book).evaluate(Source("formel", formula), local)

    return build
