import datetime

import pytest

from regelwerk.document.diagnostics import BookError
from regelwerk.document.source import Source
from regelwerk.document.yaml_reader import read_yaml


def read(text):
    return read_yaml(Source("daten.yml", text))


def refusal(action):
    with pytest.raises(BookError) as raised:
        action()
    return raised.value.diagnostics


def test_scalars_stay_text_until_a_type_is_asked_for():
    entries = read("region: NO\nkurs: 1:10\nwurf: 010\nmalus: − 2\nja: Ja").entries()
    assert (entries["region"].text(), entries["kurs"].text()) == ("NO", "1:10")
    assert (entries["wurf"].integer(), entries["malus"].integer(), entries["ja"].flag()) == (10, -2, True)


@pytest.mark.parametrize("typed", ["24.12.2026", "2026-12-24", "24. 12. 2026"])
def test_dates(typed):
    assert read(typed).date() == datetime.date(2026, 12, 24)


def test_a_key_twice_names_both_lines():
    [found] = refusal(lambda: read("größe: 1\nx: 2\ngröße: 3"))
    assert (found.code, found.location.line) == ("yaml-duplicate-key", 3)
    assert found.message == "The key `größe` stands twice, in lines 1 and 3."


@pytest.mark.parametrize("action", [lambda: read("[1,5, 2]").items(), lambda: read("{vz: 1,5}").entries()])
def test_a_decimal_comma_in_brackets_names_both_readings(action):
    [found] = refusal(action)
    assert found.message == "`1,5` could be one decimal number, or the two values 1 and 5."


@pytest.mark.parametrize(("text", "count"), [("[1, 5, 2]", 3), ("[1,5,2]", 3), ('["1,5", 2]', 2), ("- 1,5\n- 2", 2)])
def test_unambiguous_lists(text, count):
    assert len(read(text).items()) == count


def test_every_unknown_key_is_reported_with_the_nearest_one():
    found = refusal(lambda: read("secton: a\nexpcet: b").fields(["section"], ["expect"]))
    assert [(str(one.location), one.hint) for one in found] == [
        ("daten.yml:1:1", "Did you mean `section`?"),
        ("daten.yml:2:1", "Did you mean `expect`?"),
    ]


@pytest.mark.parametrize(
    ("text", "line", "hint"),
    [
        ("a: 1\ntitel: Vor: Nach", 2, "double quotes"),
        ("a:\n\t- 1", 2, "ordinary spaces"),
        ("a: 1\nb: {x: 1\nc: 2", 2, "Close the `{`"),
        ('a: "offen\nb: 2', 1, "Close the quote"),
        ("a: **fett**", 1, "cannot start with `*`"),
        ("a: 1\nb: \x07", 2, "Retype"),
        ("a: 1\n---\nb: 2", 3, "Remove the `---`"),
    ],
)
def test_broken_yaml_gets_its_line_and_a_next_step(text, line, hint):
    [found] = refusal(lambda: read(text))
    assert (found.code, found.location.line) == ("yaml-syntax", line)
    assert hint in f"{found.message} {found.hint}"


def test_aliases_and_merges_work():
    entries = read("a: &grund {vz: 8, art: x}\nb: {<<: *grund, vz: 6}").entries()["b"].entries()
    assert {key: value.text() for key, value in entries.items()} == {"vz": "6", "art": "x"}


def test_limits():
    laughs = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(40))
    assert refusal(lambda: read(laughs))[0].code == "limit-aliases"
    assert refusal(lambda: read("[" * 100_000))[0].code == "limit-nesting"
