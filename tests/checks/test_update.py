"""`test --update` changes values, and never an author's words or markup."""

import shutil
from fractions import Fraction as F
from pathlib import Path

import pytest

from regelwerk.checks.report import check_book
from regelwerk.expression.stated_values import agrees, restate


@pytest.mark.parametrize(
    ("before", "formula", "after"),
    [
        ("vierte Stufe", "3", "dritte Stufe"),
        ("im **Zweiten** Grad", "21", "im **Einundzwanzigsten** Grad"),
        ("ein zweiter Angriff", "7", "ein siebter Angriff"),
        ("dreimal", "1", "einmal"),
        ("drei", "1", "eins"),
        ("drei Erfolge", "120", "120 Erfolge"),
        ("minus zwei", "−3", "minus drei"),
        ("?", "4", "4"),
        ("**3**IP", "14", "**14**IP"),
        ("**3** [IP](b.md#s3)", "4", "**4** [IP](b.md#s3)"),
        ("*1*&nbsp;IP", "12", "*12*&nbsp;IP"),
        ("Ja!", "false", "Nein!"),
        ("2W6 Schaden", "2W6 + 1", "2W6 + 1 Schaden"),
        ("erst 7 IP und dann 11 IP", "[7, 12]", "erst 7 IP und dann 12 IP"),
        ("Axt und Beil", '["Axt", "Beil", "Dolch"]', "Axt, Beil und Dolch"),
        ("„Bär“", '"Wolf"', "„Wolf“"),
        ("Bär", '"*Wolf* <b>"', r"\*Wolf\* \<b>"),
        *[(words, "4", None) for words in ("viele", "die höchste Stufe", "2W6", "die Hälfte", "zwei Drittel")],
        *[("vierte Stufe", "0", None), ("vierte Stufe", "2,5", None), ("drei", "120", None), ("dreimal", "120", None)],
        *[("gelingt", "true", None), ("am Kopf", '"Kopf"', None), ("viel Schaden", "2W6", None)],
        ("erst 7 und dann 11", "[7, 11, 12]", None),
    ],
)
def test_a_claim(write_book, run, before, formula, after):
    root = write_book({"rules/b.md": f"# s3\n\n[{before}]{{= {formula}}}\n"})
    result = run(root, "test", "--update")
    assert (root / "rules/b.md").read_text() == f"# s3\n\n[{after or before}]{{= {formula}}}\n"
    assert result.exit_code == (0 if after else 1)
    assert "--update" not in result.output


@pytest.mark.parametrize(
    ("text", "number", "language"),
    [
        *[("vierte Stufe", 4, "de"), ("der Erste", 1, "de"), ("achten Grades", 8, "de"), ("dreißigster", 30, "de")],
        *[("ein zweiter Angriff", 2, "de"), ("ein zweiter Angriff", 1, "de"), ("zwei im ersten Wurf", 2, "de")],
        *[("third level", 3, "en"), ("a fifth attack", 5, "en"), ("twenty-second", 22, "en"), ("twelfth", 12, "en")],
        *[("fortieth", 40, "en"), ("one second", 1, "en"), ("a third", F(1, 3), "en")],
    ],
)
def test_ordinals_state_their_number(text, number, language):
    assert agrees(text, F(number), language)
    assert not agrees(text, F(number) + 2, language)


@pytest.mark.parametrize(
    ("text", "number"), [("a second", 2), ("a fifth of it", 5), ("a third of it", 3), ("one third of it", 1)]
)
def test_shares_and_seconds_are_no_ordinals(text, number):
    assert not agrees(text, F(number), "en")


@pytest.mark.parametrize(
    ("text", "number", "new"),
    [
        *[("Fourth level", 9, "Ninth level"), ("4th level", 22, "22nd level"), ("1st", 11, "11th")],
        *[("twice", 1, "once"), ("twice", 3, "twice"), ("double damage", 3, "triple damage"), ("two", 1, "one")],
    ],
)
def test_english_words_keep_their_kind(text, number, new):
    assert restate(text, F(number), "en") == new


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('```example\n>>> "#1"\n```', '```example\n>>> "#1"\n"#1"\n```'),
        ('```example\n>>> ""\n```', '```example\n>>> ""\n""\n```'),
        ('```example\n>>> "Axt"\nGroße Axt\n```', '```example\n>>> "Axt"\nAxt\n```'),
        ("```example\n>>> 4\nviele\n```", None),
        ('| a |\n|---|\n| [x]{= "a\\|b"} |', '| a |\n|---|\n| [a\\|b]{= "a\\|b"} |'),
        ('```action\nname: a\nArt: Aktion\nProbe: Gegen [x]{= r}\n```\n```rules\nr = "A: B"\n```', None),
    ],
)
def test_a_value_never_breaks_the_text_around_it(write_book, run, before, after):
    root = write_book({"rules/b.md": before})
    assert run(root, "test", "--update").exit_code == (0 if after else 1)
    assert (root / "rules/b.md").read_text() == (after or before)


@pytest.mark.parametrize(("before", "after"), [("3", "9"), ("3 IP", "9 IP"), ("'3 IP'", "'9 IP'"), ("spät", "spät")])
def test_a_scene_keeps_its_words(tmp_path, run, before, after):
    scene = (
        "```scene\nresolver: timeline\nfigures: {{A: 1, B: 20}}\n"
        "steps: [{{who: A, does: attacke, vz: 8, target: B, expect: {{ini: {}}}}}]\n```\n"
    )
    shutil.copytree(Path(__file__).parents[1] / "releases/bundled-0.1/rules/spielregeln", tmp_path / "rules")
    page = tmp_path / "rules/probe.md"
    page.write_text(scene.format(before))
    run(tmp_path, "test", "--update")
    assert page.read_text() == scene.format(after)


@pytest.mark.parametrize(
    ("vz", "warns"),
    [
        *((vz, True) for vz in ("1½", "2 x Waffe", "2 * Waffe", "4 - EG", "4 oder 6", "3 je Meter")),
        ("*6* beide", False),
    ],
)
def test_a_vz_that_is_only_read_in_part(make_book, vz, warns):
    report = check_book(make_book({"rules/a.md": f'```action\nname: a\nArt: Aktion\nVZ: "{vz}"\n```'}))
    assert [(one.severity, one.code) for one in report.diagnostics] == [("warning", "action-doubtful-vz")] * warns
