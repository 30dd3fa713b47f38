"""Fuzz one of our own parsers: `python tests/fuzz.py PARSER [libFuzzer options]`. Needs `pip install atheris`.

Anything but a BookError is a finding. Its input is saved as `crash-…` or `timeout-…` in the current folder, and
`python tests/fuzz.py PARSER FILE` runs it again. Mend it, and keep the input as a test.
"""

import sys
from contextlib import suppress
from pathlib import Path

SCRATCH = Path(__file__).parents[1] / "build" / "fuzz"
"""Each run goes on from the inputs that earlier ones left here."""

PAGE = """# Kampf

## Rüstung & Größe {#maß}

**Dauer.** Sie braucht [4 IP]{= grundzeit}, siehe [oben](#kampf)[^1] und ![Bild](a.png){width=20}.

```rules
grundzeit = 4
zeit(eg) = max(1, grundzeit − eg)
```

```table
name: gangart
```

| Gangart | IP |
|---|--:|
| gehen | 3 |
| rennen | ½ |

- Hieb
    1. Stoß

!!! frage "Offen"
    > `a`{=dokuwiki} ~~b~~

[^1]: Öl
"""
HEADER = "---\ntitle: Größer\nstatus: offen\nrequires: []\n---\n\n"
PLACES = [
    'section: Kampf > Rüstung & Größe\nparagraph: "Dauer."\ndo: replace\nuntil: siehe\n---\n**Dauer.** [5]{= 5}',
    "table: gangart\ndo: end\n---\n| kriechen | 9 |",
    "block: zeit\ndo: start\nname: B\n---\nmaß = 2",
    "list: Hieb\ndo: after\nlevel: 2\n---\n# Neu\n\n```example\n>>> zeit(1)\n3\n```",
    "do: substitute\nold: Hieb\nnew: Stich\ncount: 1",
]
SEEDS = {
    "markdown": [
        PAGE,
        "---\na: 1\n---\n[a][b] <x@y.de> *c*\\\n\n[b]: <d e> 'f'\n\n| a | << |\n|-|-|\n| ^^ | {header} |",
    ],
    "html": [
        '<table><tr><th colspan="2" align=right>ä</th><tr><td rowspan=2><b>b</b><br><td>&amp;</table>',
        "<details><summary>a</summary>\n\n- b\n\n</details><table><caption>c</caption></table>",
        '<ol start=3><li><a href="a.md#x"><img src=a.png width=2></a></ol>',
        "<div><h2 id=a>b</h2><pre><code>c</code></pre><blockquote><p>d<sub>e</sub><!-- f --><hr><dl><dt>g</div>",
    ],
    "dokuwiki": [
        "====== Größe ======\n**a** //b// __c__ ''d'' <del>e</del>((f))\\\\ [[:a:b#c|{{ d.png?20x3&nolink|e}}]]%%g%%",
        "^ a ^^\n| b |  c |\n| ::: | [[wp>d]] |\n\n  * a\n    - b\n> c\n>> d\n----\n  e\n<code py a.py>\nf\n</code>",
        '<WRAP tip>"a" -> 3x4 :-) www.a.de <a@b.de> ~~NOTOC~~ {{page>x}} <nowiki>b</nowiki> <html>c</html></WRAP>',
    ],
    "yaml": ["a: &b {c: [1,5, 'ä'], <<: {d: 2026-12-24}}\ne: *b\nf: |\n  g\n? h\n: - !i \"j\\u00e4\"\n  - „k“\n"],
    "formula": [
        "zeit(II) × gangart[gehen].ip + 1½ − 50 % ^ 2 mod 3 if 1 < 2 <= 3 and not false else round(0,5; 1)",
        'chance(count((3)W6! >= 4) > 1, max(2W6) in [1, 2]) + mean(highest(4W6, 3)) + len("ä")',
        "[sort(reverse([x, 1]))[-1] for x in 1..3 if any([x > 1])] + rolled(2W6!, [6, 1], [2])",
        "reroll(dice(2, [0, 1]), 1)",
    ],
    "notation": ["−1.200,5 IP", "1½", "− II", "± 0", "≈ 12,5 %", "[1/2, ja]", "zwei Drittel", "2W6 + 1"],
    "csv": [
        'sep=;\nTitel\n\nW6;Größe\n1–3;"a;""b"""\nab 4;1W8 + 2\n',
        "Wurf,Maß\nbis 2,1.5\n3 oder mehr,–\n",
        "a\tb\n1, 3-4\t6 IP\n91–00\tja\n",
    ],
    "proposal": [f"{HEADER}````patch\npage: a.md\n{place}\n````\n\n## Notizen\n\n- 24.12.2026: Ja" for place in PLACES],
}


def book_of(folder, files):
    from regelwerk.book.files.loader import load_book

    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return load_book(folder)


def source_of(text):
    from regelwerk.book.encoding import decode

    return decode("a", text.encode())


def markdown(text, folder):
    from regelwerk.checks.report import check_book
    from regelwerk.markdown.writer import write_markdown
    from regelwerk.wiki.markup import export_page

    book = book_of(folder, {"rules/a.md": text})
    check_book(book)
    write_markdown(book.pages["a.md"].document)
    export_page(book, book.pages["a.md"])


def html(text, folder):
    from regelwerk.markdown.html import lift_all
    from regelwerk.markdown.reader import read_markdown
    from regelwerk.markdown.writer import write_markdown

    source = source_of(text)
    write_markdown(lift_all(read_markdown(source).document, source)[0])


def dokuwiki(text, folder):
    """An import writes Markdown, reads that, and writes wiki markup again to compare."""
    from regelwerk.wiki.page_import import import_page

    import_page(book_of(folder, {"rules/a.md": ""}), "a.md", source_of(text))


def yaml(text, folder):
    from regelwerk.document.diagnostics import BookError
    from regelwerk.document.yaml_reader import read_yaml

    waiting = [read_yaml(source_of(text))]
    while waiting:
        data = waiting.pop()
        for read in (data.excerpt, data.integer, data.flag, data.date, data.items, data.fields):
            with suppress(BookError):
                read()
        if not isinstance(data.value, str):
            waiting += data.value.values() if isinstance(data.value, dict) else data.value


def formula(text, folder):
    from regelwerk.book.scope import scope_for
    from regelwerk.expression.spelling.formulas import word_formula
    from regelwerk.expression.spelling.notation import format_value
    from regelwerk.expression.syntax.parser import parse_formula, parse_rules

    if folder not in _BOOKS:
        _BOOKS[folder] = book_of(folder, {"rules/a.md": PAGE})
    parse_rules(source_of(text), "de")
    parsed = parse_formula(source_of(text), "de")
    word_formula(parsed, "de")
    format_value(scope_for(_BOOKS[folder]).evaluate(parsed), "de")


def notation(text, folder):
    from fractions import Fraction

    from regelwerk.expression.spelling.notation import format_value, parse_number
    from regelwerk.expression.stated_values import agrees, restate

    for language in ("de", "en"):
        number = parse_number(text, language)
        for value in (Fraction(-7, 3), True, "ä", (Fraction(1), "a"), *([] if number is None else [number])):
            agrees(text, value, language)
            restate(text, value, language)
            format_value(value, language)


def csv(text, folder):
    from regelwerk.checks.report import check_book

    page = "```table\nname: t\nfile: t.csv\nroll: W6\n```\n\n[]{= t[1]}"
    check_book(book_of(folder, {"rules/a.md": page, "rules/t.csv": text}))


def proposal(text, folder):
    from regelwerk.checks.report import check_book

    check_book(book_of(folder, {"rules/a.md": PAGE, "proposals/1-a.md": text}))


_BOOKS = {}
PARSERS = {one.__name__: one for one in (markdown, html, dokuwiki, yaml, formula, notation, csv, proposal)}


def main(name, options):
    import atheris

    folder, corpus = SCRATCH / name / "book", SCRATCH / name / "corpus"
    for one in (folder, corpus):
        one.mkdir(parents=True, exist_ok=True)
    with atheris.instrument_imports(include=["regelwerk"]):
        from regelwerk.document.diagnostics import BookError

        for number, seed in enumerate(SEEDS[name]):
            (corpus / str(number)).write_text(seed, "utf-8")
            with suppress(BookError):
                PARSERS[name](seed, folder)

    def run(content):
        with suppress(BookError):
            PARSERS[name](content.decode("utf-8", "ignore").replace("\0", ""), folder)

    inputs = [] if any(not option.startswith("-") for option in options) else [str(corpus)]
    defaults = ["-max_total_time=45", "-max_len=1000", "-timeout=30", "-print_final_stats=1"]
    atheris.Setup([sys.argv[0], *defaults, *options, *inputs], run)
    atheris.Fuzz()


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1] not in PARSERS:
        sys.exit(f"Usage: python tests/fuzz.py {'|'.join(PARSERS)} [libFuzzer options] [FILE]")
    main(sys.argv[1], sys.argv[2:])
