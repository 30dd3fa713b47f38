import json

import pytest


@pytest.fixture
def findings(write_book, run):
    """What `check` says about a book of these files."""

    def check(files):
        root = write_book({name: text.encode() if isinstance(text, str) else text for name, text in files.items()})
        return json.loads(run(root, "check", "--format", "json").stdout)["diagnostics"]

    return check
