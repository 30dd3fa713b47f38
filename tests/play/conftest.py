import textwrap

import pytest

from regelwerk.checks.report import check_book
from regelwerk.checks.results import results_of


def page_of(procedure, scene="", rest=""):
    blocks = (("procedure", procedure), ("scene", scene))
    fences = (f"```{label}\n{textwrap.dedent(text).strip()}\n```\n\n" for label, text in blocks if text)
    return ("".join(fences) + textwrap.dedent(rest)).encode()


@pytest.fixture
def findings(make_book):
    """The code, the line's text and the wording of each finding on a page with this procedure and scene."""

    def check(procedure, scene="", rest=""):
        report = check_book(make_book({"rules/index.md": page_of(procedure, scene, rest)}))
        return [(one.code, one.location.line_text.strip(), f"{one.message} {one.hint}") for one in report.diagnostics]

    return check


@pytest.fixture
def played(make_book):
    """The scene as it was played. It must have passed."""

    def play(procedure, scene, rest=""):
        book = make_book({"rules/index.md": page_of(procedure, scene, rest)})
        assert [f"{one.location}: {one.message}" for one in check_book(book).diagnostics] == []
        return first_scene(book)

    return play


def first_scene(book):
    (scene,) = (one.result for one in results_of(book, book.pages["index.md"]).outcomes if one.kind == "scene")
    return scene.result
