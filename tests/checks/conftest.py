import pytest

from regelwerk.checks import examples


@pytest.fixture
def runs(monkeypatch):
    """Where each example stands that is really run, in order."""
    places, run = [], examples.run_example

    def counted(book, example, *arguments):
        places.append(example.location.file_and_line)
        return run(book, example, *arguments)

    monkeypatch.setattr(examples, "run_example", counted)
    return places
