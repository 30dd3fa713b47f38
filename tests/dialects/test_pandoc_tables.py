"""pandoc writes random tables in each of its forms, and both read them."""

import json
import random
import shutil
import subprocess

import pytest

from regelwerk.document import tree
from regelwerk.document.dialect import Dialect
from regelwerk.document.source import Source
from regelwerk.document.walk import find, plain_text
from regelwerk.markdown.reader import read_markdown

FORMS = {
    "simple": "markdown-smart-multiline_tables-grid_tables-pipe_tables",
    "multiline": "markdown-smart-simple_tables-grid_tables-pipe_tables",
    "grid": "markdown-smart-simple_tables-multiline_tables-pipe_tables",
}
WORDS = ["Axt", "Größe", "1W6", "2–12", "+3", "<b>schwer</b>", "<i>leicht</i>", "剣", "Zweihänder", "a|b", "10"]
BY_HAND = """
  Wurf Waffe         Preis
------ ------------ -------
     1 Axt und Beil   12
    20 Dolch           4     und mehr

Wurf\tWaffe
----\t-----
1\tAxt
------------

- Im Punkt:

  W6  Beute
  --- -----
  1   Gold

> ---- ------
> 1    Gold
> 2    Silber
> ---- ------

::: breit
-----------------
Name   Wirkung
lang
------ ----------
Gift   wirkt
       sofort

Öl     brennt
-----------------
:::

+-----+------------+
| W6  | Beute      |
+====:+:==========:+
| 1   | Gold       |
|     |            |
|     | und Silber |
+-----+------------+
"""


@pytest.fixture(scope="module")
def pandoc():
    if (path := shutil.which("pandoc")) is None:
        pytest.skip("pandoc is missing: apt-get install pandoc")
    return lambda text, *options: subprocess.check_output([path, *options], input=text, encoding="utf-8")


def reading_of(text):
    return read_markdown(Source("a.md", text, dialect=Dialect(pandoc=True)))


def ours(text):
    return [
        [[(plain_text(one.children).split(), one.header, one.align) for one in row.children] for row in table.children]
        for table in find(reading_of(text).document, tree.Table)
    ]


def nodes_in(value):
    if isinstance(value, dict):
        yield value
        yield from nodes_in(value.get("c"))
    elif isinstance(value, list):
        for one in value:
            yield from nodes_in(one)


def theirs(pandoc, text):
    def words(blocks):
        texts = {"Space": " ", "SoftBreak": " ", "Para": " ", "Plain": " "}
        return "".join(one["c"] if one["t"] == "Str" else texts.get(one["t"], "") for one in nodes_in(blocks)).split()

    tables = []
    for node in nodes_in(json.loads(pandoc(text, "-f", "markdown-smart", "-t", "json"))["blocks"]):
        if node["t"] == "Table":
            _, _, columns, head, bodies, _ = node["c"]
            aligns = [one[0]["t"][5:].lower().replace("default", "") for one in columns]
            rows = [(row, True) for row in head[1]] + [(row, False) for body in bodies for row in body[3]]
            tables.append([[(words(c[4]), is_head, aligns[at]) for at, c in enumerate(r[1])] for r, is_head in rows])
    return tables


def random_table(chance, most_words):
    aligns = chance.choices(["", "left", "right", "center"], k=chance.randint(2, 4))

    def row(tag):
        counts = [chance.randint(at == 0 or tag == "th", most_words) for at in range(len(aligns))]
        cells = (" ".join(chance.choices(WORDS, k=count)) for count in counts)
        return "<tr>" + "".join(f'<{tag} align="{a}">{c}</{tag}>' for a, c in zip(aligns, cells, strict=True)) + "</tr>"

    widths = f'<col width="{100 // len(aligns)}%">' * len(aligns) * (most_words > 2)
    caption = "<caption>Preise</caption>" * (chance.random() < 0.3)
    head = f"<thead>{row('th')}</thead>" * (chance.random() < 0.7)
    body = "".join(row("td") for _ in range(chance.randint(1, 4)))
    return f"<table>{caption}{widths}{head}<tbody>{body}</tbody></table><p>Text</p>"


@pytest.mark.parametrize("form", FORMS)
def test_random_tables_read_as_in_pandoc(pandoc, form):
    chance = random.Random(form)
    html = "".join(random_table(chance, 2 if form == "simple" else 7) for _ in range(100))
    if pandoc("", "--version").split()[1].startswith("2."):  # it counts a wide character as one when it reads alignment
        html = html.replace("剣", "X")
    text = pandoc(html, "-f", "html", "-t", FORMS[form], "--columns", "100")
    wanted = theirs(pandoc, text)
    assert len(wanted) == 100
    for one, other in zip(ours(text), wanted, strict=True):
        assert one == other


def test_tables_as_people_type_them(pandoc):
    wanted = theirs(pandoc, BY_HAND)
    assert len(wanted) == 6
    assert ours(BY_HAND) == wanted


def test_cells_of_a_grid_span_and_hold_lists():
    text = """\
+-------+-----------+
| Waffe | Schaden   |
|       +-----+-----+
|       | min | max |
+=======+=====+=====+
| - Axt | 1         |
| - Beil|           |
+-------+-----------+
"""
    (table,) = reading_of(text).document.children
    assert [[(plain_text(c.children), c.header, c.colspan, c.rowspan) for c in r.children] for r in table.children] == [
        [("Waffe", True, 1, 2), ("Schaden", True, 2, 1)],
        [("min", True, 1, 1), ("max", True, 1, 1)],
        [("• Axt • Beil", False, 1, 1), ("1", False, 2, 1)],
    ]


def test_a_grid_whose_lines_do_not_meet_is_named():
    (found,) = reading_of("+---+---+\n| a | b |\n+---+---+\n| lang | b |\n+---+---+\n").problems
    assert (found.code, found.location.line) == ("markdown-broken-table", 1)
