"""Shows each example of a book as a pytest test: `pytest rules proposals`."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from regelwerk.messages import _

if TYPE_CHECKING:
    from regelwerk.book.book import Book
    from regelwerk.document.diagnostics import Diagnostic

_Cases = dict[str, list[tuple[int, str, list["Diagnostic"]]]]
_BOOKS = pytest.StashKey[dict[Path, "Book"]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--regelwerk-with", default="", metavar="IDS", help=_("Apply pending proposals: `4,5` or `all`."))


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> BookPage | None:
    if file_path.suffix.lower() not in (".md", ".markdown"):  # spelt out, so that other projects' runs import nothing
        return None
    from regelwerk.book.files.loader import find_root
    from regelwerk.book.settings import CONFIG_FILES

    root = find_root(file_path.parent)
    configs = [root / name for name in CONFIG_FILES if (root / name).is_file()]
    is_book = (root / "rules").is_dir() or any(b"regelwerk" in config.read_bytes() for config in configs)
    return BookPage.from_parent(parent, path=file_path, root=root) if is_book else None


class BookPage(pytest.File):
    def __init__(self, *, root: Path, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.root = root

    def collect(self) -> Iterator[Example]:
        from unicodedata import normalize

        from regelwerk.document.diagnostics import BookError

        try:
            cases = self._book().derived(_cases)
        except BookError as problem:
            raise self.CollectError(str(problem)) from None
        path = normalize("NFC", (self.path.parent.resolve() / self.path.name).relative_to(self.root).as_posix())
        for line, name, failures in cases.get(path, ()):
            yield Example.from_parent(self, name=name, line=line, failures=failures)

    def _book(self) -> Book:
        from regelwerk.book.files.loader import load_book
        from regelwerk.proposals.overlay import with_proposals

        books = self.config.stash.setdefault(_BOOKS, {})
        if self.root not in books:
            wanted = self.config.getoption("--regelwerk-with").replace(",", " ").split()
            books[self.root] = with_proposals(load_book(self.root), wanted)
        return books[self.root]


class Example(pytest.Item):
    def __init__(self, *, line: int, failures: list[Diagnostic], **arguments: Any) -> None:
        super().__init__(**arguments)
        self.line, self.failures = line, failures

    def runtest(self) -> None:
        if self.failures:
            pytest.fail(
                "\n\n".join(f"{one.location}: {one.message}\n{one.hint}" for one in self.failures), pytrace=False
            )

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, max(self.line - 1, 0), self.name


def _cases(book: Book) -> _Cases:
    """Each file's tests. A fault that keeps examples from running is a failing test of its own."""
    from regelwerk.checks.report import all_outcomes, example_findings
    from regelwerk.document.diagnostics import errors_in

    cases: _Cases = {}
    outcomes = all_outcomes(book)
    for outcome in outcomes:
        if outcome.is_test:
            place = outcome.location
            name = f"line {place.line}:{place.column} {outcome.kind} {outcome.subject}".replace("::", ":")
            cases.setdefault(place.path, []).append((place.line, name, errors_in(outcome.diagnostics)))
    reported = {found for outcome in outcomes for found in outcome.diagnostics}
    for found in sorted(set(example_findings(book, outcomes)) - reported):
        if found.severity == "error":
            place = found.location
            cases.setdefault(place.path, []).append(
                (place.line, f"line {place.line}:{place.column} {found.code}", [found])
            )
    return cases
