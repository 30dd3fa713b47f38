"""Findings keep both languages, from where they arise to where they are shown."""

import errno

import pytest

from regelwerk.book.folder import unreadable
from regelwerk.document.diagnostics import BookError
from regelwerk.document.source import Location, Source
from regelwerk.document.yaml_reader import read_yaml
from regelwerk.messages import speaking, translated

PAGE = """---
titel: Kampf: Teil 2
---
```rules
a = floor(1, 2)
b = 1 + "x"
```

[1]{= b}

```table
nmae: t
```
"""


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("a: Vor: Nach", "Hier steht ein Doppelpunkt, wo kein Schlüssel stehen kann."),
        ("a: 1\nb\nc: 2", "Ein Doppelpunkt fehlt."),
        ("a: {x: 1", "Ein Komma oder `}` fehlt."),
        ("a: [1, 2", "Ein Komma oder `]` fehlt."),
        ('a: "C:\\Würfel"', "Ein Backslash in diesem Text ergibt keinen Sinn."),
        ('a: "offen', "Ein Anführungszeichen wird nie geschlossen."),
        ("a: @b", "Mit diesem Zeichen darf kein Wert beginnen."),
        ("a: **fett**", "Mit `*` oder `&` darf kein Wert beginnen."),
        ("a: - b", "Mit `- ` darf kein Wert beginnen."),
        ("a: > 3", "`|`, `>`, `!`, `%` und `?` haben am Anfang eines Werts eine eigene Bedeutung."),
        ("a: [1, , 2]", "Hier fehlt ein Wert."),
        ("a:\n    b: 1\n  c: 2", "Diese Stelle passt nicht zu dem, was davor steht."),
    ],
)
def test_syntax_errors_in_yaml_are_worded_by_us(text, fault):
    with pytest.raises(BookError) as problem:
        read_yaml(Source("daten.yml", text))
    assert translated(problem.value.diagnostics[0].message, "de") == f"Das ist kein gültiges YAML: {fault}"


@pytest.mark.parametrize(("number", "reason"), [(errno.EACCES, "Die Berechtigung fehlt"), (errno.EXDEV, "Rare")])
def test_the_systems_common_errors_are_translated_and_others_are_passed_on(number, reason):
    [found] = unreadable(Location("a.md"), "a.md", OSError(number, "Rare")).diagnostics
    assert translated(found.message, "de") == f"`a.md` lässt sich nicht lesen: {reason}."


def test_a_misspelt_key_is_not_also_missing_in_german():
    with speaking("de"), pytest.raises(BookError) as problem:
        read_yaml(Source("daten.yml", "nmae: t")).fields(("name",))
    assert [(one.code, one.hint) for one in problem.value.diagnostics] == [("yaml-unknown-key", "Meinst du `name`?")]


def test_findings_that_were_cached_in_one_language_are_shown_in_the_other(write_book, run):
    root = write_book({"rules/a.md": PAGE})
    assert 'Expected a number here, but found the text `"x"`.' in run(root, "check").output
    cached = run(root, "--language", "de", "check").output
    assert 'Hier wird eine Zahl erwartet, aber da steht der Text `"x"`.' in cached
    assert cached == run(root, "--language", "de", "check", "--no-cache").output
