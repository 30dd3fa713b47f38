"""What a second process finds ahead changes no finding, whenever it arrives."""

import os
import time
from contextlib import contextmanager
from multiprocessing import active_children

import pytest

from proposal_books import proposal, substitution
from regelwerk.book import parallel
from regelwerk.checks.proposals import head_start
from regelwerk.checks.report import check_book, get_head_start

PAGE = """# Kampf

Es gilt [2]{= b}.

```rules
a = 1
```

```rules
b = 2
```

```procedure
figure lp = 1

move rasten:
    who.lp += a
```

```scene
figures: [Ada]
steps:
  - {who: Ada, does: rasten, expect: {lp: 2}}
```

Ada hat [2]{= lp.Ada}.
"""
FILES = {
    "rules/kampf.md": PAGE,
    "proposals/1.md": proposal(substitution("a = 1", "a = 2 - 1")),
    "proposals/2.md": proposal(substitution("b = 2", "b = 3")),
}


def test_passes_from_ahead_spare_runs_and_change_no_finding(make_book, runs, monkeypatch):
    alone = check_book(make_book(FILES))
    assert [one.code for one in alone.diagnostics] == ["claim-failed"]
    other, book = make_book(FILES), make_book(FILES)

    @contextmanager
    def all_done(_work, items):
        by_id = head_start.catalog_of(other).by_id
        results = [head_start._passes(other, [by_id[one.id] for one in item]) for item in items]
        runs.clear()
        yield lambda: results

    monkeypatch.setattr(head_start, "working_ahead", all_done)
    monkeypatch.setattr(head_start, "_WORTH_FORKING", 0)
    monkeypatch.setattr(head_start, "_brings_blocks", bool)
    get_head_start(book)
    assert check_book(book) == alone
    assert len(runs) == 4  # the three of the rules, and the one that fails


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize("third", [lambda: 1 / 0, lambda: time.sleep(600)])
def test_a_process_ahead_gives_what_it_has_and_is_never_waited_for(monkeypatch, capfd, third):
    monkeypatch.setattr(parallel, "_can_fork", lambda: True)
    found, deadline = [], time.monotonic() + 30
    jobs = [lambda: "x" * 1_000_000, os.getpid, third]
    with parallel.working_ahead(lambda job: job(), jobs) as arrived:
        while len(found) < 2 and time.monotonic() < deadline:
            found += arrived()
            time.sleep(0.01)
    assert len(found[0]) == 1_000_000
    assert found[1] != os.getpid()
    assert not active_children()
    assert capfd.readouterr() == ("", "")
