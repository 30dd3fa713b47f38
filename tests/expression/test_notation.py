from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st

from regelwerk.document.source import Source
from regelwerk.expression.evaluation import Evaluation
from regelwerk.expression.spelling.formulas import word_rule
from regelwerk.expression.spelling.notation import format_percent, format_value, parse_number
from regelwerk.expression.stated_values import agrees, restate
from regelwerk.expression.syntax.parser import parse_formula, parse_rules
from regelwerk.expression.values import Estimate

ROUGH = Estimate(F("0.419582"), F("0.419583"))
ROLL = Evaluation(parse_formula(Source("f", "2W6+1"))).value()


def numbers(*values):
    return tuple(map(F, values))


@pytest.mark.parametrize(
    ("text", "number"),
    [
        *[("**12**", 12), ("−1,5", F(-3, 2)), ("1.200", 1200), ("1½", F(3, 2)), ("− II", -2), ("± 0", 0)],
        *[("6 IP", 6), ("6\u00a0IP", 6), ("+ I", 1), ("–3", -3), ("010", 10), ("0.5", F(1, 2)), ("1 1/2", F(3, 2))],
        *[("1\u202f200", 1200), ("1.200,5 kg", F(2401, 2)), ("25 %", F(1, 4)), ("2m", 2), ("5 €", 5), ("II EG", 2)],
        *[(text, None) for text in ("", "–", "2W6", "1–3", "7+", "1.2.3", "1:10", "± 2", "1/0", "drei", "3 Mio")],
        *[("VZ 8", None), ("2 Hände frei", None), ("1e3", None), ("٣", None)],
    ],
)
def test_number_in_a_german_cell(text, number):
    assert parse_number(text, "de") == number


def test_number_in_an_english_cell():
    assert [parse_number(text, "en") for text in ("1,200", "1.200", "30 ft.")] == [1200, F(6, 5), 30]


@pytest.mark.parametrize(
    ("value", "german", "english"),
    [
        (F(-3), "−3", "−3"),
        (F(1, 2), "½", "½"),
        (F(3, 2), "1,5", "1.5"),
        (F(665, 729), "665/729", "665/729"),
        (F(9999), "9999", "9999"),
        (F(10000), "10.000", "10,000"),
        (True, "ja", "yes"),
        (numbers(1, "1.5"), "1; 1,5", "1, 1.5"),
        ((numbers(1, 2), ()), "[1, 2], []", "[1, 2], []"),
        (ROUGH, "≈ 0,4196", "≈ 0.4196"),
        (Estimate(F("0.0000123401"), F("0.0000123402")), "≈ 0,00001234", "≈ 0.00001234"),
        (ROLL, "2W6+1", "2W6+1"),
    ],
)
def test_value_for_readers(value, german, english):
    assert (format_value(value, "de"), format_value(value, "en")) == (german, english)


def test_only_certainty_is_a_hundred_per_cent():
    shown = [format_percent(F(chance), "en") for chance in (0, "0.0001", "0.9122", "0.9999", 1)]
    assert shown == ["0%", "<\u00a00.1%", "91.2%", ">\u00a099.9%", "100%"]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[("2 IP", 2), ("INI 17", 17), ("VZ 8.", 8), ("− II", -2), ("± 0", 0), ("INI −1", -1), ("minus zwei", -2)],
        *[("0,5", F(1, 2)), ("1/2", F(1, 2)), ("½", F(1, 2)), ("50 % (1/2)", F(1, 2)), ("ein halber Meter", F(1, 2))],
        *[("91,2 %", F(665, 729)), ("91 %", F(665, 729)), ("0,4196", ROUGH), ("42 %", ROUGH), ("etwa 3", F(14, 5))],
        *[("drei Erfolge", 3), ("Einen Erfolg", 1), ("kein Schaden", 0), ("einundzwanzig", 21), ("zweimal", 2)],
        *[("das Dreifache", 3), ("doppelt", 2), ("ein Doppeltes", 2), ("dreifachen Schaden", 3)],
        *[("4 Erfolge mit 6W6", 4), ("ja", True), ("Nein", False), ("true", True), ("> 99,9 %", F(9999, 10000))],
        *[("Söldner", "söldner"), ("„Kopf“", "Kopf"), ("Brakk, Söldner und Ghul", ("Brakk", "Söldner", "Ghul"))],
        *[("[7, 11]", numbers(7, 11)), ("[7,11]", numbers(7, 11)), ("7 und 11", numbers(7, 11)), ("[]", ())],
        *[("6 5 5", numbers(6, 5, 5)), ("0,5; 2", numbers("0.5", 2)), ("[[1, 2], [3]]", (numbers(1, 2), numbers(3)))],
        *[("{vz: 6, Größe: groß}", {"groesse": "groß", "vz": F(6)}), ("1 + 2d6", ROLL)],
    ],
)
def test_text_states_the_value(text, value):
    assert agrees(text, value, "de")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[("3", F(5, 2)), ("2", F(5, 2)), ("2", -2), ("− II", 2), ("", 0), ("viele", 3), ("12", 1), ("1.200", F(6, 5))],
        *[("2 von 3", 2), ("1–3", 1), ("2W6", 2), ("W6", 6), ("ein Drittel", 1), ("ein Dutzend", 1), ("3 Mio", 3)],
        *[("91,3 %", F(665, 729)), ("100 %", F(999, 1000)), ("0 %", F(1, 1000)), ("50 %", 50), ("½", F(51, 100))],
        *[("0,0", F(1, 1000)), ("0,4195", ROUGH), ("0,4195825", ROUGH), ("1", True), ("ja", 1), ("ja", False)],
        *[("[11, 7]", numbers(7, 11)), ("7", numbers(7, 11)), ("7,11", numbers(7, 11)), ("", ()), ("[7]", 7)],
        *[("Kopf ab", "Kopf"), ("2W6", ROLL), ("8", ROLL), ("{vz: 6}", {"vz": F(6), "art": "x"})],
    ],
)
def test_text_does_not_state_the_value(text, value):
    assert not agrees(text, value, "de")


def test_english_words():
    assert agrees("three successes", F(3), "en")
    assert agrees("twenty-one", F(21), "en")
    assert not agrees("two hundred", F(2), "en")


@pytest.mark.parametrize(
    ("text", "value", "new"),
    [
        ("2 IP", F(3), "3 IP"),
        ("INI 17", F(-1), "INI −1"),
        ("− II", F(3), "+ III"),
        ("− II", F(0), "± 0"),
        ("Drei Erfolge", F(4), "Vier Erfolge"),
        ("das Dreifache", F(4), "das Vierfache"),
        ("doppelte Kosten", F(3), "dreifache Kosten"),
        ("91,2 %", F(2, 3), "66,7 %"),
        ("99 %", F(999, 1000), "99,9 %"),
        ("0,5000", ROUGH, "0,4196"),
        ("1/2", F(3, 4), "3/4"),
        ("2 m", F(5, 2), "2,5 m"),
        ("true", False, "false"),
        ("[1, 2]", numbers(3, 4), "[3, 4]"),
        ("", F(1, 2), "½"),
        ("2 von 3 Würfen", F(5), "2 von 3 Würfen"),
    ],
)
def test_restated_in_the_same_style(text, value, new):
    assert restate(text, value, "de") == new


@given(
    st.fractions(-(10**6), 10**6, max_denominator=5000),
    st.sampled_from(["de", "en"]),
    st.sampled_from(["", "7 IP", "− II", "12,5 %", "0.25", "1/3", "VZ 8", "± 0"]),
)
def test_what_is_written_is_read_back(number, language, old):
    assert parse_number(format_value(number, language), language) == number
    assert agrees(restate(old, number, language), number, language)


@pytest.mark.parametrize(
    ("rule", "german"),
    [
        ("reaktionszeit(eg) = max(1, grundzeit - eg)", "Reaktionszeit(EG) = Grundzeit − EG, mindestens 1"),
        ("weite(eg) = max(1, floor(eg / 2))", "Weite(EG) = EG ÷ 2, abgerundet, mindestens 1"),
        ("a = 2 * floor(b / 2) + min(c, 6)", "a = 2 × (b ÷ 2, abgerundet) + (c, höchstens 6)"),
        ("a = b - (c - d) * (e + 0.5) / (f * g)", "a = b − (c − d) × (e + 0,5) ÷ (f × g)"),
        ("a = max(b, c) * -2 + b^2", "a = Höchstwert(b, c) × (−2) + b²"),
        ("a = 1 if b > 2 else max(0, c)", "a = 1, wenn b > 2; sonst (c, mindestens 0)"),
        ("a = max(0, 1 if b else c)", "a = (1, wenn b; sonst c), mindestens 0"),
        (
            "darf_reagieren(ini) = ini <= ende and (b or not c)",
            "Darf reagieren(Ini) gilt, wenn Ini ≤ Ende und (b oder nicht c)",
        ),
        ('a = b in ["x", "y", "z"]', "a gilt, wenn b ist „x“, „y“ oder „z“"),
        ("a = c or b not in [1, 2, 3]", "a gilt, wenn c oder (b ist weder 1 noch 2 noch 3)"),
        ("a = b and c or d", "a gilt, wenn (b und c) oder d"),
        ("weg = meter * gangart[gang].ip_je_meter", "Weg = Meter × IP je Meter von Gangart[Gang]"),
        ("p(n) = chance(count((n)d6! >= 5) >= 1)", "p(n) = Chance(Anzahl((n) W6 (explodierend) ≥ 5) ≥ 1)"),
        ("a = sum(k for k in 1..n if k != 7)", "a = Summe(k für k aus 1 bis n, sofern k ≠ 7)"),
        ("Gelbe_Würfel = ist_Nacht_oder_dunkel", "Gelbe Würfel = ist Nacht oder dunkel"),
        ("malus = - II", "Malus = −\u00a0II"),
    ],
)
def test_rule_as_a_player_writes_it(rule, german):
    (text,) = word_rule(parse_rules(Source("r", rule))[0], "de", {"EG", "IP"})
    assert text.text == german


def test_rule_in_english():
    (text,) = word_rule(parse_rules(Source("r", "hit_points(level) = max(1, floor(level * 1.5) + 2W6)"))[0], "en")
    assert text.text == "Hit points(level) = (level × 1.5, rounded down) + 2d6, at least 1"
