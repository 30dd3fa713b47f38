from fractions import Fraction as F

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from regelwerk.document.diagnostics import BookError
from regelwerk.document.source import Source
from regelwerk.expression.evaluation import Evaluation
from regelwerk.expression.spelling.formulas import word_formula
from regelwerk.expression.spelling.notation import format_value
from regelwerk.expression.syntax.parser import parse_formula, parse_rules

RULES = """
größe = 3  # ein Kommentar
doppelt(x) = 2 × x
stufe(n) =
    "leicht" if n < 3      # noch einer
    else "schwer"
liste = [
    1, 2,
]
fakultät(n) = 1 if n <= 1 else n × fakultät(n − 1)
fib(n) = n if n < 2 else fib(n − 1) + fib(n − 2)
anteil(n) = 12 ÷ n
chance(würfel, mw, bonus) = chance((würfel)W6 + bonus >= mw)
henne = ei
ei = henne + 1
immer(n) = immer(n)
steigt(n) = steigt(n + 1)
"""


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("1 + 2 × 3 − 4 ÷ 8", F(13, 2)),
        ("7 – 2 - 1", 4),
        ("2 · 3 * 4 / 6", 4),
        ("0,1 + 0.2 == 0,3", True),
        ("1½ + ½", 2),
        ("1 ½", F(3, 2)),
        ("− IV + II", -2),
        ("± 0", 0),
        ("010", 10),
        ("50 % × 8", 4),
        ("-2^2", -4),
        ("2^3^2", 512),
        ("2 ** -1", F(1, 2)),
        ("3²", 9),
        ("(-1)^1000000000001", -1),
        ("-7 mod 3", 2),
        ("max(1, 5)", 5),
        ("max(1,5; 1)", F(3, 2)),
        ("max(1,5,3)", 5),
        ("max((1,5), 1)", F(3, 2)),
        ("max(0.5,2)", 2),
        ("floor(größe × 1,5)", 4),
        ("ceil(-1,5)", -1),
        ("round(5/2)", 3),
        ("round(-5/2)", -3),
        ("round(2/3, 2)", F(67, 100)),
        ("abs(-3)", 3),
        ("1 < 2 ≤ 2 ≠ 3", True),
        ("3 > 2 > 2", False),
        ("not 1 > 2 and true or false", True),
        ("false and 1/0 > 1", False),
        ("0 if true else 1/0", 0),
        ("2 in [1, 2] and 4 not in 1..3", True),
        ('„Schwere Rüstung“ == "schwere_ruestung"', True),
        ('"+" == "−"', False),
        ('"Waffe" == 8', False),
        ("groesse + GRÖSSE", 6),
        ("stufe(größe)", "schwer"),
        ("liste + [3]", (1, 2, 3)),
        ("[5, 6, 7][1] + [5, 6, 7][-1]", 12),
        ("[6, 1] > [5, 2] > [5, 1]", True),
        ("[6, 1, 1] > [6, 1] != [6]", True),
        ("1..größe + 1", (1, 2, 3, 4)),
        ("3..1", ()),
        ("[doppelt(k) for k in 1..4 if k != 2]", (2, 6, 8)),
        ("[[k for k in 1..2]]", ((1, 2),)),
        ("sum(k for k in 1..4)", 10),
        ("len([]) + sum([])", 0),
        ("count([6, 5, 5, 1, 2] >= 5)", 3),
        ("count(2 <= [6, 5, 5, 1, 2] <= 5)", 3),
        ("count([6, 5, 5], 5)", 2),
        ("any([1, 6] == 6) and not all(w > 1 for w in [1, 6])", True),
        ("highest([2, 6, 4], 2) + lowest([2, 6, 4], 5)", (6, 4, 2, 4, 6)),
        ("sort([3, ½, 2]) + reverse([1, 2])", (F(1, 2), 2, 3, 2, 1)),
        ("position([2, 6, 8], 8)", 3),
        ("mean([1, 2])", F(3, 2)),
        ("fakultaet(5)", 120),
        ("fib(60)", 1548008755920),
        ("chance(1, 6, 1)", F(1, 3)),
        ("rolled(6W6!, [2, 4, 6, 3, 1, 6], [1, 5])", (2, 4, 7, 3, 1, 11)),
        ("rolled(2W6!, [6, 6, 6, 1, 2])", (14, 7)),
    ],
)
def test_value(with_rules, formula, value):
    result = with_rules(RULES)(formula)
    assert result == value
    assert type(result) is (F if type(value) is int else type(value))


@pytest.mark.parametrize(
    ("formula", "code", "column", "said"),
    [
        ("max(1,5)", "formula-ambiguous-comma", 5, "one decimal number, or the two values 1 and 5"),
        ("[1,5, 2]", "formula-ambiguous-comma", 2, "two values"),
        ("1.200", "formula-ambiguous-number", 1, "`1200` or `1,200`"),
        ("", "formula-syntax", 1, "empty"),
        ("2 × (3 + 4", "formula-syntax", 5, "never closed"),
        ("2 +", "formula-syntax", 3, "ends after `+`"),
        ("6 IP", "formula-syntax", 3, "Leave out the unit"),
        ("6 : 2", "formula-syntax", 3, "÷"),
        ("7 % 2", "formula-syntax", 3, "mod"),
        ("größe = 3", "formula-syntax", 7, "=="),
        ("größe W6", "formula-syntax", 7, "(größe)W6"),
        ("true und false", "formula-syntax", 6, "`and`"),
        ("1 if true", "formula-syntax", 3, "no `else`"),
        ('"offen', "formula-syntax", 1, "quote"),
        ("1 + grösze", "name-unknown", 5, "Did you mean `größe`?"),
        ("abrunden(1)", "name-unknown", 1, "`floor`"),
        ("doppelt(1, 2)", "formula-wrong-arguments", 1, "doppelt(x)"),
        ("1 + doppelt", "formula-wrong-arguments", 5, "takes 1 argument"),
        ("1 + 1 / (größe − 3)", "formula-division-by-zero", 5, "divides by zero"),
        ("anteil(0)", "formula-division-by-zero", 13, "in `anteil(0)`"),
        ("6 / (W6 − 1)", "formula-division-by-zero", 1, "divides by zero"),
        ("1 + true", "formula-wrong-kind", 1, "a number"),
        ("1 if 2 else 3", "formula-wrong-kind", 6, "true or false"),
        ("[6, 5] == 6", "formula-wrong-kind", 1, "count"),
        ('"a" < "b"', "formula-wrong-kind", 1, "compares numbers"),
        ("chance(2W6)", "formula-wrong-kind", 1, "Compare it"),
        ("(½)W6", "formula-wrong-kind", 1, "whole number"),
        ("liste[0]", "formula-not-in-list", 1, "first entry is `[1]`"),
        ("max([])", "formula-empty-list", 1, "empty"),
        ("ei", "formula-circular", 9, "henne → ei → henne"),
        ("immer(1)", "formula-circular", 12, "immer(1) → immer(1)"),
        ("rolled(2W6, [7, 1])", "dice-wrong-throws", 1, "A W6 cannot show 7"),
        ("rolled(2W6!, [6, 1])", "dice-wrong-throws", 1, "1 throw is missing"),
        ("rolled(2W6, [1, 1, 1])", "dice-wrong-throws", 1, "left over"),
        ("W0", "dice-impossible", 1, "one side"),
        ("W1!", "dice-impossible", 1, "for ever"),
        ("(-1)W6", "dice-impossible", 1, "-1 dice"),
        ("chance(true, W6 > 6)", "dice-impossible", 1, "never met"),
        ("chance(W6! > W6!) == 3/7", "dice-undecided", 1, "cut off"),
        ("steigt(1)", "limit-recursion", 13, "200 levels"),
        ("9^9^9", "limit-number", 1, "digits"),
        ("fakultät(150)^10", "limit-number", 1, "digits"),
        ("201W6", "limit-dice", 1, "200 dice"),
        ("W1001", "limit-dice", 1, "sides"),
        ("len(1..10^9)", "limit-steps", 5, "steps"),
        ("200W1000", "limit-steps", 1, "steps"),
        ("(20W20)[1]", "limit-steps", 1, "steps"),
        pytest.param("(" * 5000 + "1", "limit-nesting", 101, "nested", id="brackets"),
        pytest.param("-" * 5000 + "1", "limit-nesting", 101, "nested", id="signs"),
        pytest.param("1" + "+1" * 5000, "limit-nesting", 1, "nested", id="sum"),
        pytest.param("[" * 100_000, "limit-formula-length", 1, "characters", id="length"),
        pytest.param("9" * 5000, "limit-number", 1, "digits", id="digits"),
    ],
)
def test_mistake(with_rules, formula, code, column, said):
    with pytest.raises(BookError) as raised:
        with_rules(RULES)(formula)
    (found,) = raised.value.diagnostics
    assert (found.code, found.location.column) == (code, column)
    assert said in f"{found.message} {found.hint}"


def test_values_from_outside_are_read_by_name_and_by_key(with_rules):
    scene = {"Söldner": {"ini": 17, "würfe": [3, 4]}}
    assert with_rules()('szene.soeldner.ini + szene["Söldner"].wuerfe[2] + szene[Söldner].INI', szene=scene) == 38


def test_an_english_book_reads_the_comma_in_thousands_as_doubtful():
    assert Evaluation(parse_formula(Source("f", "1.200"), "en")).value() == F(6, 5)
    with pytest.raises(BookError, match="1200"):
        parse_formula(Source("f", "1,200"), "en")


def test_a_broken_rule_leaves_its_neighbours_whole():
    rules = parse_rules(Source("r", "a = (1\nb(x) = 2 # gilt\n\nnur Text\nw6 = 1\nc(II) = 1\nd = 4\n"))
    assert [(rule.name and rule.name.spelling, len(rule.problems)) for rule in rules] == [
        *[("a", 1), ("b", 0), (None, 1), ("w6", 1), ("c", 1), ("d", 0)]
    ]
    assert rules[1].comment == "gilt"


PIECES = [
    *("1", "0", "2,5", "½", "II", "W4", "2W3", "W2!", "x", "true", '"ä"', "[1, 2]", "[]", "[W2, 1]", "(W2)W2"),
    *("+", "−", "×", "/", "^", "mod", "..", "<", "==", "in", "and", "not", "if", "else", "for x in", "%"),
    *("(", ")", "[", "]", ", ", ";", ".", "max(", "count(", "chance(", "highest(", "reroll(", "dice(", "rolled("),
]
VALUES = ("1", "0", "-1", "½", "W3", "2W2", "0W2", "W2!", "true", '"ä"', "[1, 2]", "[]", "[W2, 1]", '[[1], "a"]')
FUNCTIONS = (
    *("min", "max", "floor", "round", "abs", "sum", "len", "count", "any", "all", "highest", "lowest", "sort"),
    *("reverse", "position", "chance", "mean", "dice", "reroll", "rolled"),
)
WELL_FORMED = st.recursive(
    st.sampled_from(VALUES),
    lambda inner: st.one_of(
        st.builds(
            "({} {} {})".format, inner, st.sampled_from(["+", "×", "/", "^", "..", "<", "==", "in", "or"]), inner
        ),
        st.builds("{}({})".format, st.sampled_from(FUNCTIONS), st.lists(inner, min_size=1, max_size=2).map("; ".join)),
        st.builds("({} if {} else {})".format, inner, inner, inner),
        st.builds("[{} for x in {} if x > {}]".format, inner | st.just("x"), inner, inner),
        st.builds("({})[{}]".format, inner, inner),
        st.builds("({})W2".format, inner),
    ),
    max_leaves=5,
)


@settings(max_examples=1000)
@given(WELL_FORMED | st.lists(st.sampled_from(PIECES), max_size=7).map(" ".join))
def test_any_text_gives_a_value_or_a_diagnostic_with_a_place(text):
    try:
        formula = parse_formula(Source("f", text))
        assert word_formula(formula, "de")[0].text
        assert format_value(Evaluation(formula).value(), "de")
    except BookError as problem:
        assert all(found.location.line == 1 and found.hint for found in problem.diagnostics)
