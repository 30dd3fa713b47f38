"""Below the limits. These would run for minutes, or fill the memory, if the work grew with the square of a page."""

import pytest

from regelwerk.document import tree
from regelwerk.document.source import Source
from regelwerk.document.walk import find
from regelwerk.markdown.reader import read_markdown
from regelwerk.wiki.export import export_book

MANY = range(2_000)


@pytest.mark.parametrize("bit", ["[", "![", "[a][", "[^", "[[a] "])
def test_a_link_and_a_claim_are_found_after_many_open_brackets(bit):
    document = read_markdown(Source("a.md", f"{bit * 5_000} [Maß](b.md) [1]{{= 1}}")).document
    assert [link.target for link in find(document, tree.Link)] == ["b.md"]
    assert [claim.formula for claim in find(document, tree.Claim)] == ["1"]


@pytest.mark.parametrize(
    ("known", "typo", "hint"),
    [
        ("## Größe {}\n", "[a](#groese_{})\n\n", "`#groesse_1234`"),
        ("```rules\ngröße_{} = 1\n```\n", "[1]{{= gröse_{}}}\n\n", "`größe_1234`"),
        ("[^größe{}]: a\n\n", "a[^gröse{}]\n\n", "`größe1234`"),
    ],
)
def test_each_of_many_typos_gets_its_own_hint(findings, known, typo, hint):
    found = findings({"rules/a.md": "".join(typo.format(n) for n in MANY) + "".join(known.format(n) for n in MANY)})
    assert [one["hint"] for one in found if one["line"] == 2 * 1234 + 1] == [f"Did you mean {hint}?"]


def test_a_typo_among_many_keys_of_a_table(findings):
    page = '```table\nname: t\nfile: t.csv\n```\n[1]{= t[sebel77].vz} [1]{= t["Sabel77"].vz}'
    found = findings({"rules/a.md": page, "rules/t.csv": "Waffe;VZ\n" + "".join(f"Säbel{n};1\n" for n in MANY)})
    assert [one["hint"] for one in found] == ["Did you mean `Säbel77`?"] * 2


def test_findings_on_a_long_line_keep_only_their_surroundings(write_book, run):
    root = write_book({"rules/a.md": "".join(f"{'ä' * 50} a[^n{n}] " for n in MANY)})
    for _from_the_cache in (False, True):
        *_, line, marks, _ = run(root, "check", "--all").stdout.split("\n\n")[1234].split("\n")
        assert line[marks.index("^") :].startswith("[^n1234]")
    assert sum(path.stat().st_size for path in (root / ".regelwerk").iterdir()) < 10_000_000


def test_spans_do_not_blow_up_a_table(make_book):
    table = "<table>" + "<tr><td colspan=1000 rowspan=1000>ä</td></tr>" * 1_000 + "</table>"
    export = export_book(make_book({"rules/a.md": table}))
    assert export.pages["a"] == "| ä |\n" * 1_000
    assert [found.code for found in export.diagnostics] == ["export-html"]
