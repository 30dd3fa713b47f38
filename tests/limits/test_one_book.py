"""The ways of writing tables, numbers and links, all in one book and through the command line."""

CELLS = {"**12**": "12", "−1,5": "-3/2", "1.200": "1200", "1½": "3/2", "− II": "-2", "± 0": "0", "6\u00a0IP": "6"}
LINKS = "#ruestung_groesse #rustung-groe #rüstung--größe #st%C3%A4rke Gro%C3%9Fe%20Waffen.md /kampf/parade/ kampf.html"


def table(options, *rows):
    return f"```table\n{options}\n```\n\n| K | Wert |\n|---|---|\n" + "".join(f"| {row} |\n" for row in rows) + "\n"


def test_what_is_right_passes(write_book, run):
    page = [
        "## Rüstung & Größe\n\n## Stärke\n\n`[a](fehlt.md)`\n\n",
        *(f"[a]({target})\n\n" for target in LINKS.split()),
        table("name: zelle", *(f"{number} | {cell}" for number, cell in enumerate(CELLS))),
        *(f"[ja]{{= zelle[{number}].wert == {value}}}\n\n" for number, value in enumerate(CELLS.values())),
        table("name: gang", "Gehen  | 3") + "[3]{= gang[gehen].wert}\n\n",
        table("name: grad\ndomain: -4 – 4", "-4 – -1 | 7", "0 | 8", "1-4 | 9") + "[7]{= grad[-2].wert}\n\n",
        "```table\nname: ort\nrows:\n- {region: NO, kurs: 1:10, wurf: 010}\n```\n\n",
        '[1:10]{= ort["NO"].kurs} [10]{= ort["NO"].wurf} [29/4000]{= chance(count(3W20 == 1) >= 2)}\n\n',
        "- ~~~ Example\n  >>> 1\n  1\n  ~~~\n\n> ```example\n> >>> 2\n> 2\n> ```\n\n",
        "!!! note\n    ``` example\n    >>> 3\n    3\n    ```\n",
    ]
    others = {f"rules/{name}.md": "ä" for name in ("Große Waffen", "kampf", "kampf/index", "kampf/parade")}
    result = run(write_book({"rules/werte.md": "".join(page).encode()} | others), "check")
    assert result.stdout == "Checked 5 pages, 7 links and 15 examples. No errors.\n"


def test_what_is_wrong_is_named(findings):
    page = [
        table("name: fund\nroll: W100", "01–60 | 1", "61–89 | 2", "91–00 | 3"),
        table("name: zone\nroll: W6", "1–3 | 1", "3–6 | 2"),
        table("name: leer", "a | –") + "[0]{= leer[a].wert}\n\n",
        table("name: lang", "a | 1 | übrig"),
        "[19]{= floor(mean(3W8+3))}\n\n[5]{= max(1,5)}\n\n```exmaple\n```\n\n# Parade\n\n[a](#parde)",
    ]
    said = [f"{one['message']} {one['hint']}" for one in findings({"rules/a.md": "".join(page)})]
    expected = ["covers 90.", "overlap at 3.", "has no value", "more cells", "give 16", "two values 1 and 5"]
    assert [words for words in [*expected, "`example`?", "`#parade`?"] if words not in " ".join(said)] == []
