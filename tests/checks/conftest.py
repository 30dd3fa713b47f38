import pytest

from regelwerk.checks import examples
from regelwerk.checks.proposals import head_start


class Runs(list):
    def __init__(self):
        self.applied = []
        """The proposals with which each was run."""


@pytest.fixture
def runs(monkeypatch):
    """Where each example stands that is really run, in order."""
    places, run = Runs(), examples.run_example

    def counted(book, example, *arguments):
        places.append(example.location.file_and_line)
        places.applied.append(book.applied)
        return run(book, example, *arguments)

    monkeypatch.setattr(examples, "run_example", counted)
    monkeypatch.setattr(head_start, "_WORTH_FORKING", float("inf"))  # another process would run them uncounted
    return places
