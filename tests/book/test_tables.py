from fractions import Fraction as F

import pytest

from regelwerk.book.scope import scope_for
from regelwerk.checks.definitions import check_definitions
from regelwerk.checks.report import check_book
from regelwerk.document.diagnostics import BookError
from regelwerk.document.source import Location, Source
from regelwerk.document.walk import plain_text

HERE = Location("test")


def page(rows, options="", header="Schlüssel | Wert"):
    lines = [header, " | ".join(["---"] * (header.count("|") + 1)), *rows]
    table = "".join(f"| {line} |\n" for line in lines)
    return f"```table\nname: t\n{options}\n```\n\n{table}\n```rules\ngrundzeit = 4\n```\n"


@pytest.fixture
def book_with(make_book):
    return lambda text, **files: make_book(
        {"rules/kampf/t.md": text.encode()}
        | {f"rules/kampf/{name.replace('_', '.')}": data for name, data in files.items()}
    )


def value(book, formula):
    return scope_for(book).evaluate(Source("formel", formula))


def failure(book, formula):
    with pytest.raises(BookError) as raised:
        value(book, formula)
    return raised.value.diagnostics[0]


def problems(book):
    return [(found.code, found.message) for found in check_definitions(book, book.pages["kampf/t.md"])]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        *[("**12**", 12), ("−1,5", F(-3, 2)), ("1.200", 1200), ("1½", F(3, 2)), ("− II", -2), ("± 0", 0)],
        *[("6 IP", 6), ("6\u00a0IP", 6), ("6&nbsp;IP", 6), ("Füße", "Füße"), ("ja", True), ("[3](t.md)", 3)],
        *[("[]{= grundzeit}", 4), ("**[8 IP]{= 2 × grundzeit}**", 8), ("[]{= grundzeit} IP", 4), ("X", "X")],
    ],
)
def test_cell(book_with, cell, expected):
    book = book_with(page([f"a | {cell}"]))
    assert value(book, "t[a].wert") == expected
    assert not problems(book)


@pytest.mark.parametrize("cell", ["1W8 + 2", "W8+2 Hieb", "**1d8+2**"])
def test_dice_in_a_cell_are_thrown_at_each_look_up(book_with, cell):
    book = book_with(page([f"Axt | {cell}"]))
    assert value(book, "[mean(t[axt].wert), chance(t[axt].wert == t[axt].wert)]") == (F(13, 2), F(1, 8))


@pytest.mark.parametrize("cell", ["", "–", "-"])
def test_an_empty_cell_is_an_error_at_that_cell(book_with, cell):
    book = book_with(page(["a | 1", f"b | {cell}"]))
    found = failure(book, "t[b].wert + 1")
    assert (found.code, found.location.path, found.location.line) == ("table-empty-cell", "rules/kampf/t.md", 9)
    assert found.location.column > 5


@pytest.mark.parametrize(
    ("key", "inside", "outside"),
    [
        ("Gehen ", ["gehen", '"GEHEN"'], ['"geh"']),
        ("Schwere Rüstung", ["schwere_ruestung", '"schwere rüstung"'], ['"schwere"']),
        ("1–3", ["1", "2,5", "3", '"1-3"'], ["0", "4"]),
        ("-4 – -1", ["-4", "-2"], ["0", "-5"]),
        ("−1 bis −4", ["-2"], ["0"]),
        ("− II – + I", ["-2", "1"], ["2"]),
        ("bis 2", ["-99", "2"], ["3"]),
        ("unter 2 m", ["1,5"], ["2"]),
        ("ab 7", ["7", "99"], ["6"]),
        ("7+", ["7"], ["6"]),
        ("über 7", ["7,5"], ["7"]),
        ("7 oder mehr", ["7"], ["6"]),
        ("≤ 2", ["2"], ["3"]),
        ("1, 3–4", ["1", "4"], ["2"]),
        ("2-4,10-12", ["4", "10"], ["5"]),
        ("2nd", ["2"], ["1"]),
        ("1.–3. Grad", ["2"], ["4"]),
        ("1,3,5", ["3"], ["2"]),
        ("91–00", ["100"], ["0"]),
        ("00", ["100"], ["0"]),
        ("00–09", ["0"], ["100"]),
        ("ja", ["true"], ["false"]),
    ],
)
def test_key(book_with, key, inside, outside):
    book = book_with(page([f"{key} | 1"]))
    assert [value(book, f"t[({asked})].wert") for asked in inside] == [1] * len(inside)
    assert {failure(book, f"t[{asked}]").code for asked in outside} == {"table-no-row"}


def test_numbers_with_different_units_are_words(book_with):
    book = book_with(page(["1 Stunde | 1", "1 Tag | 24"]))
    assert not problems(book)
    assert value(book, 't["1 Tag"].wert') == 24


@pytest.mark.parametrize(
    ("options", "keys", "expected"),
    [
        ("roll: W100", ["01–60", "61–89", "91–00"], [("table-gap", "No row covers 90.")]),
        ("roll: W6", ["1–3", "3–6"], [("table-overlap", "The rows `1–3` (line 8) and `3–6` overlap at 3.")]),
        ("", ["bis 5", "bis 9"], [("table-overlap", "The rows `bis 5` (line 8) and `bis 9` overlap at up to 5.")]),
        ("", ["Gehen", "gehen"], [("table-overlap", "The rows `Gehen` (line 8) and `gehen` overlap at `gehen`.")]),
        ("domain: -4 – 4", ["-4 – -1", "0", "1-4"], []),
        ("domain: 0–10", ["1–3", "7"], [("table-gap", "No row covers 0, 4–6, 8–10.")]),
        ("domain: ab 0", ["0–3"], [("table-gap", "No row covers 4 or more.")]),
        ("domain: [Wald, Höhle]", ["Wald"], [("table-gap", "No row covers `Höhle`.")]),
        ("roll: 2W6", ["1", "2+"], [("table-unreachable-row", "The row `1` can never be rolled with 2W6.")]),
        ("roll: 2W6\ndomain: 1–14", ["1", "2+"], []),
        ("roll: 10 × W2 + W2", ["11–12", "21", "22"], []),
        ("roll: W6!", ["1–5", "7+"], []),
        ("roll: W10 − 1", ["00", "1–9"], []),
        ("roll: 6", ["6"], [("table-wrong-roll", "`6` is no roll that picks a row.")]),
        ("domain: viel", ["6"], [("table-wrong-domain", "`viel` is no range of numbers.")]),
        ("", ["6–1"], [("table-wrong-key", "`6–1` runs backwards.")]),
        ("", [""], [("table-wrong-key", "This row has no key.")]),
        ("", ["a | 2"], [("table-extra-cell", "This row has more cells than the header's 2.")]),
        ("rol: W6", ["1"], [("yaml-unknown-key", "Unknown key `rol`.")]),
    ],
)
def test_problems(book_with, options, keys, expected):
    assert problems(book_with(page([f"{key} | 1" for key in keys], options))) == expected


def test_a_table_with_an_overlap_gives_no_answer(book_with):
    assert failure(book_with(page(["1–3 | 1", "3–6 | 2"])), "t[3].wert").code == "table-overlap"


def test_rows_have_chances_and_can_be_picked_by_dice(book_with):
    book = book_with(page(["bis 4 | 0", "5–7 | 1", "8+ | W4"], "roll: W6!"))
    assert [row.chance for row in scope_for(book).table("t", at=HERE).rows] == [F(2, 3), F(7, 36), F(5, 36)]
    assert value(book, "mean(t[W6!].wert)") == F(7, 36) + F(5, 36) * F(5, 2)


def test_two_keys(book_with):
    rows = ["Wald | 1–3 | Wölfe", "Wald | 4–6 | Bär", "Höhle | 1–5 | Troll"]
    book = book_with(page(rows, "keys: 2\nroll: W6", "Gelände | W6 | Begegnung"))
    assert problems(book) == [("table-gap", "No row for `Höhle` covers 6.")]
    assert value(book, "t[wald, 4].begegnung") == "Bär"
    assert failure(book, "t[wald]").hint == "Write it as `t[gelaende, w6]`."


def test_ranges_may_overlap_where_a_later_key_differs(book_with):
    book = book_with(page(["1–6 | a | 1", "1–3 | b | 2", "4–6 | b | 3", "6 | a | 4"], "keys: 2", "A | B | C"))
    assert problems(book) == [("table-overlap", "The rows `1–6, a` (line 8) and `6, a` overlap at 6, `a`.")]


def test_columns_by_anchor_by_header_and_by_number(book_with):
    book = book_with(page(["a | 1 | 2 | 3 | 4"], "", "K | Rüstung & Größe | 1 Hand | 2 Hand | 4–6"))
    assert value(book, '[t[a].rüstung_größe, t[a]["2 Hand"], t[a][5]]') == (1, 3, 4)
    assert failure(book, "t[a].hand").code == "table-unknown-column"


def test_a_table_is_a_list_of_rows(book_with):
    book = book_with(page(["a | 1", "b | 2"]))
    assert value(book, '[sum(z.wert for z in t), "B" in t, "c" in t, len(t)]') == (3, True, False, 2)


def test_a_spanning_cell_counts_in_each_row(book_with):
    body = '<tr><td>Axt</td><td rowspan="2">8</td></tr><tr><td>Beil</td></tr>'
    html = f"<table><tr><th>Waffe</th><th>VZ</th></tr>{body}</table>"
    assert value(book_with(f"```table\nname: t\n```\n\n{html}\n"), "t[beil].vz") == 8


CLEAN = [["Waffe", "Länge"], ["Axt; groß", "1,5"], ["Dolch", "0,25"]]


@pytest.mark.parametrize(
    ("source", "content"),
    [
        ("file: w.csv", 'Waffe,Länge\n"Axt; groß","1,5"\nDolch,"0,25"'.encode()),
        (
            "file: w.csv",
            'Waffen, Stand Mai;;\r\n;;\r\nWaffe;Länge;\r\n"Axt; groß";1,5;\r\n\r\nDolch;0,25;\r\n;;\r\n'.encode(
                "cp1252"
            ),
        ),
        ("file: w.csv", 'sep=;\n;Waffe;Länge\n;"Axt; groß";1,5\n;Dolch; 0,25 \n'.encode("utf-8-sig")),
        ("file: ./w.csv", "Waffe\tLänge\nAxt; groß\t1,5\nDolch\t0,25\n".encode("utf-16")),
        ("file: /kampf/w.yml", "- Waffe: Axt; groß\n  Länge: 1,5\n- laenge: 0,25\n  waffe: Dolch\n".encode()),
        ('rows:\n- [Waffe, Länge]\n- [Axt; groß, "1,5"]\n- [Dolch, "0,25"]', b""),
    ],
)
def test_rows_from_elsewhere_give_the_clean_table(book_with, source, content):
    book = book_with(f"```table\nname: t\n{source}\n```\n", w_csv=content, w_yml=content)
    assert not problems(book)
    shown = scope_for(book).table("t", at=HERE).shown
    assert [[plain_text(cell.children) for cell in row.children] for row in shown.children] == CLEAN
    assert value(book, "t[dolch].länge") == F(1, 4)


@pytest.mark.parametrize(
    ("source", "content", "code", "place"),
    [
        ("", "", "table-source", "rules/kampf/t.md:2:7"),
        ("file: fehlt.csv", "", "file-missing", "rules/kampf/t.md:3:7"),
        ("file: ../../../w.csv", "", "file-outside-book", "rules/kampf/t.md:3:7"),
        ("file: w.xlsx", "", "table-source", "rules/kampf/t.md:3:7"),
        ("file: w.csv", "", "table-source", "rules/kampf/t.md:3:7"),
        ("file: w.csv", "Waffe,Länge\nAxt,1,5\n", "table-extra-cell", "rules/kampf/w.csv:2:7"),
        ("file: w.csv", 'Waffe;Länge\nAxt;"1\n', "table-csv-syntax", "rules/kampf/w.csv:2:5"),
        ("file: w.csv", "Waffe;VZ;vz\nAxt;1;2\n", "table-duplicate-column", "rules/kampf/w.csv:1:10"),
        ("file: w.csv", "Waffe;VZ\nAxt;[]{= 1}\n", "table-wrong-cell", "rules/kampf/w.csv:2:5"),
        ("rows:\n- {a: x, länge: 1}\n- {a: y, lange: 2}", "", "table-unknown-column", "rules/kampf/t.md:5:10"),
    ],
)
def test_problems_with_rows_from_elsewhere(book_with, source, content, code, place):
    book = book_with(f"```table\nname: t\n{source}\n```\n", w_csv=content)
    assert [(found.code, str(found.location)) for found in check_definitions(book, book.pages["kampf/t.md"])] == [
        (code, place)
    ]


def test_ten_thousand_rows(book_with):
    rows = "".join(f"{2 * row + 1}–{2 * row + 2};{row}\n" for row in range(10_000))
    book = book_with("```table\nname: t\nfile: w.csv\ndomain: 1–20001\n```\n", w_csv="Wurf;Wert\n" + rows)
    assert problems(book) == [("table-gap", "No row covers 20.001.")]
    assert value(book, "[t[19999].wert, sum(z.wert for z in t)]") == (9999, 49_995_000)


def test_too_many_cells_are_refused(book_with):
    book = book_with("```table\nname: t\nfile: w.csv\n```\n", w_csv="a;" * 200_001)
    assert [code for code, _ in problems(book)] == ["limit-table-size"]


def column(book_with, cells, **files):
    book = book_with(page([f"k{number} | {cell}" for number, cell in enumerate(cells)]), **files)
    return [(type(one), one) for one in value(book, "[z.wert for z in t]")]


@pytest.mark.parametrize(
    "cells",
    [
        *(["NO", "SO", "SW"], ["N", "NO", "NNO"], ["NO", "Mitte"], ["no", "kl", "gr"], ["de", "en", "ja", "no"]),
        *(["Mutig", "Falsch", "Treu", "Gierig"], ["V", "S", "V, S", "V M"], ["S", "M", "L", "X"], ["X", "optional"]),
        *(["ST", "GE", "VI"], ["A1", "C3", "D4"], ["+", "−", "o", "--"]),
    ],
)
def test_a_column_of_text_holds_only_text(book_with, cells):
    assert column(book_with, cells) == [(str, cell) for cell in cells]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["ja", "nein", "manchmal"], [True, False, "manchmal"]),
        (["YES", "NO", "GM"], [True, False, "GM"]),
        (["no", "sometimes"], [False, "sometimes"]),
        (["ja", "oft", "nie"], [True, "oft", "nie"]),
        (["wahr", "halb wahr"], [True, "halb wahr"]),
        (["I", "II", "V", "SL"], [F(1), F(2), F(5), "SL"]),
        (["I", "variabel"], [F(1), "variabel"]),
        (["− I", "V", "SL"], [F(-1), F(5), "SL"]),
    ],
)
def test_flags_and_grades_stay_what_they_are_beside_a_word(book_with, cells, values):
    assert column(book_with, cells) == [(type(one), one) for one in values]


@pytest.mark.parametrize("source", ["file: w.csv", "file: w.yml", "rows: [[Wind, Nach], [NO, SW], [SW, NO], [SO, NW]]"])
def test_compass_points_as_keys_and_cells_from_elsewhere(book_with, source):
    files = {"w_csv": "Wind;Nach\nNO;SW\nSW;NO\nSO;NW\n", "w_yml": "[[Wind, Nach], [NO, SW], [SW, NO], [SO, NW]]"}
    book = book_with(f"```table\nname: t\n{source}\n```\n", **files)
    assert value(book, '[t[z.nach].nach for z in t if z.wind != "SO"]') == ("NO", "SW")


def test_letters_as_keys(book_with):
    book = book_with(page(["V | 1", "S | 2", "V S | 3"]))
    assert not problems(book)
    assert value(book, '[t[V].wert, t["V"].wert, t["V S"].wert, t[V].schlüssel]') == (1, 1, 3, "V")


def test_a_flag_finds_its_row_in_any_spelling(book_with):
    assert value(book_with(page(["wahr | 1", "falsch | 2"])), "[t[z.schlüssel].wert for z in t]") == (1, 2)


@pytest.mark.parametrize(("cells", "warns"), [(["1", "X"], True), (["1", "V", "X"], False), (["± 0", "X"], False)])
def test_an_x_among_digits_is_doubted(book_with, cells, warns):
    book = book_with(page([f"k{number} | {cell}" for number, cell in enumerate(cells)]))
    assert [code for code, _ in problems(book)] == ["table-ambiguous-number"] * warns
    assert value(book, "max(z.wert for z in t)") == 10


def chances(book):
    assert not problems(book)
    return [row.chance for row in scope_for(book).table("t", at=HERE).rows]


@pytest.mark.parametrize(
    ("roll", "keys", "in_36"),
    [
        ("2W6", ["2,12", "6-8", "3", "11", "4,5", "9,10"], [2, 16, 2, 2, 7, 7]),
        ("2W6", ["2,4-6", "3", "7-10,12", "11"], [13, 2, 19, 2]),
        ("W6", ["1/2", "3 / 4 / 5", "6"], [12, 18, 6]),
        ("W3 ÷ 2", ["0,5", "1", "1,5"], [12, 12, 12]),
        ("W66", ["11–16", "21–26", "31–46", "51–65", "66"], [6, 6, 12, 11, 1]),
        ("1d66", ["bis 23", "24,25", "ab 26"], [9, 2, 25]),
        ("W66", ["1–33", "34–66"], [18, 18]),
        ("W666", ["111–166", "211–666"], [6, 30]),
        ("W88", ["11–28", "31–88"], [9, 27]),
        ("W36", ["11–16", "21–36"], [12, 24]),
        ("W36", ["bis 12", "ab 13"], [12, 24]),
    ],
)
def test_the_roll_says_how_keys_are_read(book_with, roll, keys, in_36):
    book = book_with(page([f"{key} | 1" for key in keys], f"roll: {roll}"))
    assert chances(book) == [F(count, 36) for count in in_36]


def test_a_key_of_two_values_is_no_decimal_anywhere(book_with):
    book = book_with(page(["2,12 | 1", "3–11 | 2"], "domain: 2–12"))
    assert value(book, "[t[12].wert, t[2].schlüssel, t[t[2].schlüssel].wert]") == (1, "2,12", 1)


@pytest.mark.parametrize(("options", "keys"), [("roll: W2", ["1", "1,5", "2"]), ("domain: 0–3", ["0–1,5", "1,6–3"])])
def test_decimal_keys_stay_where_they_give_each_value_one_row(book_with, options, keys):
    book = book_with(page([f"{key} | {number}" for number, key in enumerate(keys)], options))
    assert {code for code, _ in problems(book)} <= {"table-unreachable-row"}
    assert value(book, "t[(1,5)].wert") == keys.index(next(key for key in keys if "1,5" in key))


def test_real_gaps_are_named_in_the_reading_that_is_meant(book_with):
    assert problems(book_with(page(["2,12 | 1", "3–10 | 1"], "roll: 2W6"))) == [("table-gap", "No row covers 11.")]
    assert problems(book_with(page(["11–26 | 1", "41–66 | 1"], "roll: W66"))) == [("table-gap", "No row covers 31–36.")]
    book = book_with(page(["11–16 | 1", "21–27 | 1", "31–66 | 1"], "roll: W66"))
    assert "mend the key `21–27`" in check_definitions(book, book.pages["kampf/t.md"])[0].hint


def test_digit_dice_are_rolled_as_digits(book_with, run):
    book = book_with(page([f"{ten}1–{ten}6 | {ten}" for ten in range(1, 7)], "roll: W66"))
    assert [run(book.folder.root, "roll", "t", "--seed", seed).exit_code for seed in range(12)] == [0] * 12
    assert failure(book, "t[17]").hint.endswith("write it as `10 × W6 + W6`.")


@pytest.mark.parametrize(
    ("cells", "hint"),
    [
        (["4", "1,200"], "Write `1200`, or `1,2` if the decimal number is meant."),
        (["1,125 kg"], "Write `1125`, or `1,1250` if the decimal number is meant."),
        *[(["2,5", "1,200"], None), (["4", "1.200"], None), (["0,125", "1,125"], None), (["1,1250"], None)],
    ],
)
def test_english_thousands_in_a_german_column_are_doubted(book_with, cells, hint):
    book = book_with(page([f"k{number} | {cell}" for number, cell in enumerate(cells)]))
    found = check_definitions(book, book.pages["kampf/t.md"])
    assert [(one.severity, one.hint) for one in found] == ([("warning", hint)] if hint else [])


@pytest.mark.parametrize(("first", "codes"), [("1–2;Axt", ["table-no-header"]), ("W6;Waffe", []), (";1", [])])
def test_a_first_row_that_is_no_header(book_with, first, codes):
    book = book_with("```table\nname: t\nfile: w.csv\n```\n", w_csv=f"{first}\n3;Dolch\n4;Stab\n")
    assert [code for code, _ in problems(book)] == codes


def test_a_pipe_in_a_cells_formula(book_with):
    assert value(book_with(page(['a | []{= "x\\|y"}'])), "t[a].wert") == "x|y"


@pytest.mark.parametrize(("first", "warnings"), [("Axt", 1), ("111", 1), ("**Waffe**", 0)])
def test_an_empty_header_costs_the_first_row(book_with, first, warnings):
    report = check_book(book_with(page([f"{first} | a", "112 | b"], header=" | ")))
    assert [one.code for one in report.diagnostics] == ["table-no-header"] * warnings
