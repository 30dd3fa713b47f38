"""The script that measures recall plants each kind of error, and counts only what it has caused."""

from pathlib import Path

import pytest

from regelwerk.checks.proofreading import survey

PAGE = (
    "# Kapitel 1: Wetter\n\nSiehe Kapitel 1. Hagel kostet 2–12 (2W6), Blitz 11 (2W10), und 4 + 5 = 9.\n\n"
    "Es fallen 1W6 Äste und 1W4 Ziegel.\n\n| W8 | Wind |\n|-|-|\n| 1–2 | a |\n| 3–4 | b |\n| 5–6 | c |\n| 7–8 | d |\n\n"
    "| Kraft | Last |\n|-|-|\n| 1–3 | a |\n| 4–6 | b |\n| 7–9 | c |\n| 10–12 | d |\n| 13–15 | e |\n\n"
    + "Kraft 5 (−3), Biss 7 (2W6)\n\n"
    * 100
)


@pytest.fixture
def measured(write_book, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    from planted_errors import measure, open_pages

    folder = write_book({"wetter.md": PAGE})
    return lambda: {kind: found for kind, found, _ in measure(open_pages(folder), 1, 1, len)}


def test_each_kind_is_planted_and_found(measured):
    found = measured()
    assert len(found) == 14
    assert [kind for kind in found if not found[kind]] == []


def test_nothing_is_found_without_checks(measured, monkeypatch):
    monkeypatch.setattr(survey, "CHECKS", ())
    assert not any(measured().values())
