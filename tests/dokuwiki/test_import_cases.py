"""Wiki markup as authors type it: its Markdown, and that real DokuWiki shows the export of that as before."""

import re

import pytest

from real_wiki import YEAR
from regelwerk.book.files.changes import commit
from regelwerk.book.files.loader import load_book
from regelwerk.document.source import Source
from regelwerk.wiki.export import export_book
from regelwerk.wiki.folder_import import import_folder
from regelwerk.wiki.page_import import import_page
from wiki_html import exact, outline

RAW = "{=dokuwiki}"
MARKDOWN = {
    "[[Große Waffen]] [[Zauber (Feuer)]] [[Hieb/Stich]] [[:magie]]": "[Große Waffen](grosse_waffen.md) "
    "[Zauber (Feuer)](zauber_feuer.md) [Hieb/Stich](hieb_stich.md) [magie](../magie.md)",
    "[[..:magie:]] [[index|a]] [[#Größe & Co]] [[x?rev=1|b]]": "[magie](../magie/index.md) [a](index_.md) "
    "[Größe & Co](#groesse_co) [b](x.md?rev=1)",
    "[[wp>Würfel]] <wer@example.org> www.example.org [[\\\\server\\ablage|a]]": "[Würfel](wp>Würfel) <wer@example.org> "
    "[www.example.org](http://www.example.org) [a](\\\\\\\\server\\\\ablage)",
    "{{ :karte.png?200&nolink|Karte}}": "![Karte](../karte.png){width=200 align=right link=none}",
    "{{Größe.jpg}} {{a.jpg?0x9&nocache|}} {{bogen.pdf}}": "![groesse.jpg](groesse.jpg) "
    '![](a.jpg){height=9 wiki="nocache"} [bogen.pdf](bogen.pdf)',
    "[[x|{{a.png }}]]": "[![](a.png){align=left}](x.md)",
    "a((Fußnote)) __u__": "a[^1] <u>u</u>\n\n[^1]: Fußnote",
    "a((b\n  * ö\n))": "a[^1]\n\n[^1]: b\n\n    - ö",
    "**//a//** **Dauer: **3 ''x -> y'' ''**ä**''": "**_a_** <b>Dauer: </b>3 `x → y` <tt>**ä**</tt>",
    'a -> b ... 3x4, 3×4 :-) %%-> :-) "%% "ö"': f'a → b … 3×4, 3&times;4 `:-)`{RAW} -> :-) \\" "ö"',
    "die FAQ... %%HTML%%": f"die FAQ`...`{RAW} &#72;TML",
    "a\\\\ ö\\\\\nc\\\\": "a\\\nö\\\nc<br>",
    "| Axt | 1W8 |\n| Beil | ::: |\n| unbewaffnet ||": "|             |     |\n| ----------- | --- |\n"
    "| Axt         | 1W8 |\n| Beil        | ^^  |\n| unbewaffnet | <<  |",
    "^ Art | Aktion |\n^ Möglichkeiten | a | b | c |": "| {row-headers} |        |     |     |\n"
    "| ------------- | ------ | --- | --- |\n| Art           | Aktion |\n| Möglichkeiten | a      | b   | c   |",
    "^ Ding ^  Preis ^\n| Seil |  12 |": "| Ding | Preis |\n| ---- | ----: |\n| Seil |    12 |",
    "^ A ^ B ^\n| [[kampf|Nahkampf]] | 2 |": "| A                    | B   |\n| -------------------- | --- |\n"
    "| [Nahkampf](kampf.md) | 2   |",
    "^ Maße ||\n| 1 | 2 |": "| Maße {body-row} | <<  |\n| --------------- | --- |\n| 1               | 2   |",
    "^ A ^\n| 1 | übrig": f"| A{' ' * 21} |\n| {'-' * 22} |\n| 1`\\| übrig`{RAW} |",
    "^^ Ä ^\n| b | c |": f"| `^`{RAW} | Ä   |\n| {'-' * 14} | --- |\n| b{' ' * 13} | c   |",
    "  * Hieb\n   * Stich": "- Hieb\n- Stich",
    "    - Hieb\n    - Stoß": "1. Hieb {level=2}\n2. Stoß",
    "Größe:  \n  * a\n    * b": "Größe:\n\n- a {level=2}\n- b",
    "> a\n> ö\n>> c": "> a\\\n> ö\n>\n> > c",
    "  ä  b\n  c": "```\nä  b\nc\n```",
    "<file python würfel.py>\nx = 1\n</file>": '```python file title="würfel.py"\nx = 1\n```',
    "a: b\n====== Ü ======": "a\\: b\n\n# Ü",
    "# 1. *a* [b](e) &amp; `d`": "\\# 1. \\*a\\* [b\\](e) \\&amp; \\`d\\`",
    "**ä\n\nb** c": "**ä\nb** c",
    "<m>a -> ö</m> -> b": f"`<m>a -> ö</m>`{RAW} → b",
    '^ ä {right} ^ {widths="9"} ^': '| ä \\{right} | \\{widths="9"} |\n| - | - |',
    "%%[[fall0]]%%": "\\[[fall0]]",
    "a // ö": f"a `//`{RAW} ö",
    "a\\\\ \\\\\nö": "a<br>\\\nö",
    "{{a.png|Größe\nund Maß}}": "![Größe und Maß](a.png)",
    "[[tag:größe?do=showtag]]": f"`[[tag:größe?do=showtag]]`{RAW}",
    "Für Würfel steht hier <html><b\n>1</b></html> ein Zeichen.": "Für Würfel steht hier "
    f"`<html><b⏎>1</b></html>`{RAW} ein Zeichen.",
    "| <code>\nä\n</code> |": f"| |\n| - |\n| `<code>⏎ä⏎</code>`{RAW} |",
    "^ A ^\n| ä |\n  b\n\nc": f"| A |\n| - |\n| ä`\\|⏎  b`{RAW} |\n\nc",
}
PLUGINS = {
    "<WRAP tip>\n**Tipp:** [[magie]]\n</WRAP>": f"`<WRAP tip>`{RAW}\n**Tipp:** [magie](magie.md)\n`</WRAP>`{RAW}",
    "<color red>Übel</color> {{page>x}} ~~NOTOC~~ <Name>": f"`<color red>`{RAW}Übel`</color>`{RAW} "
    f"`{{{{page>x}}}}`{RAW} `~~NOTOC~~`{RAW} \\<Name>",
    "<box blue|Größe>a</box> ~~REDIRECT>x~~": f"`<box blue|Größe>`{RAW}a`</box>`{RAW} `~~REDIRECT>x~~`{RAW}",
    "<spoiler|Größe>a</spoiler> {x}": f"`<spoiler|Größe>`{RAW}a`</spoiler>`{RAW} {{x}}",
    "++++ Lösung |\nGüte ++++\n++++": f"`++++ Lösung |`{RAW}\nGüte ++++\n`++++`{RAW}",
    "$$a -> ö$$ für 5$": f"`$$a -> ö$$`{RAW} für 5$",
    "| @red:Übel | an @wer: b |": f"| | |\n| - | - |\n| `@red:`{RAW}Übel | an @wer: b |",
    "|< 100% 20% >|\n^ Ä ^ B ^\n| 1 | 2 |": '| Ä {widths="100% 20%"} | B |\n| - | - |\n| 1 | 2 |',
    "^ A ^ B ^\n| <WRAP>\n  * ä</WRAP>|b|": f"| A | B |\n| - | - |\n| `<WRAP>`{RAW}<br>• ä`</WRAP>`{RAW} | b |",
    "|<9em>|\n| ä |": '| {widths="<9em>"} |\n| - |\n| ä |',
    "^ A ^\n| <WRAP>\n  * ä\n  * [[magie]]\n</WRAP> |\n| c |": "| A |\n| - |\n"
    f"| `<WRAP>`{RAW}<br>• ä<br>• [magie](magie.md)`⏎</WRAP> `{RAW} |\n| c |",
    "^ A ^ B ^\n| <WRAP>ä\n\nb</WRAP>|<WRAP>\n  - c\n</WRAP>|": "| A | B |\n| - | - |\n"
    f"| `<WRAP>`{RAW}ä`⏎⏎`{RAW}b`</WRAP>`{RAW} | `<WRAP>`{RAW}`⏎  - `{RAW}c`⏎</WRAP>`{RAW} |",
}
"""These come back letter for letter."""
MARKDOWN |= PLUGINS
SINCE_2026 = {
    "**//a//** **Dauer: **3 ''x -> y'' ''**ä**''": "**_a_** <b>Dauer: \\*\\*3 `x → y` ''</b>ä\\*\\*''",
    "**ä\n\nb** c": "\\*\\*ä\n\nb\\*\\* c",
    "a // ö": "a // ö",
    "> a\n>   * ä\n>     - b\n> c": "> a\n>\n> - ä\n>   1. b\n>\n> c",
    "> ^ A ^\n> | ä |\n>> <code>\n>> b\n>> </code>": "> | A |\n> | - |\n> | ä |\n>\n> > ```\n> > b\n> > ```",
    "> **a\n> ä** [[magie]]\n>\n>\n> b": "> **a\\\n> ä** [magie](magie.md)\n>\n> b",
    "  * a\n> ä": "- a\n\n> ä",
    "  a\n| ä |": "```\na\n```\n\n| |\n| - |\n| ä |",
    "a\n ----\nä == b ==": "a\n—-\nä == b ==",
    "**a //ä** b//": "**a //ä** b//",
    "//a [[x//y]] %%//%% http://a.de//": "//a [x//y](x_y.md) // <http://a.de//>",
}
"""What these are with `version: 2026`. Only that wiki can judge them."""
MARKDOWN |= SINCE_2026 if YEAR >= 2026 else {}
STAYS_RAW = [
    "~~META:\ntitle = Größe\n~~",
    "<math>\na -> ö\n\nb\n</math>",
    "<code rules>\nä = 1\n</code>",
    "^ A ^\n| <WRAP>\n^ ä ^\n| b |\n</WRAP> |\n| c |",
    '<form>\ntextbox "Größe" -> @\n</form>',
    "{{template>npc\n|größe=3\n}}",
    "---- struct table ----\nschema: größe\n----",
    *["**//" * 20 + "ä"] * (YEAR < 2026),  # later, a style cannot open again inside itself
]
CASES = [*MARKDOWN, *STAYS_RAW]


def settings(version):
    return f"plugins: [{{regelwerk: {{wiki: {{version: {version}}}}}}}]"


@pytest.fixture(scope="module")
def round_trip(tmp_path_factory, make_wiki):
    """Each case stands on a page of the namespace `regeln`."""
    wiki, root = make_wiki(), tmp_path_factory.mktemp("buch")
    pages = {f"regeln:fall{number}": text for number, text in enumerate(CASES)}
    wiki.store(pages)
    (root / "mkdocs.yml").write_text(settings(YEAR))
    book = load_book(root, may_be_empty=True)
    commit(book.folder, import_folder(book, wiki.data / "pages", None).files)
    export = export_book(load_book(root))
    before, after = wiki.render(pages), wiki.render(export.pages)

    def of(text):
        name = f"fall{CASES.index(text)}"
        markdown = (root / f"rules/regeln/{name}.md").read_text("utf-8").removesuffix("\n")
        return markdown, export.pages[f"regeln:{name}"], before[f"regeln:{name}"], after[f"regeln:{name}"]

    return of


def unpadded(table):
    return re.sub(r"-{3,}", "-", re.sub(r" +\|", " |", table))


@pytest.mark.parametrize("text", MARKDOWN)
def test_markup_becomes_markdown_and_comes_back_alike(text, round_trip):
    markdown, _, before, after = round_trip(text)
    assert MARKDOWN[text] in (markdown, unpadded(markdown))
    assert exact(after) == exact(before)


@pytest.mark.parametrize("text", SINCE_2026)
def test_the_setting_version_reads_as_2026_does(text, make_book):
    book = make_book({"mkdocs.yml": settings("2026-07-14b"), "rules/a.md": "A"})
    markdown = import_page(book, "regeln/a.md", Source("", text)).markdown.removesuffix("\n")
    assert SINCE_2026[text] in (markdown, unpadded(markdown))


def test_a_version_needs_a_year(write_book, run):
    result = run(write_book({"mkdocs.yml": settings("Mort"), "rules/a.md": "A"}), "check")
    assert result.exit_code == 1 and "such as `2026`" in result.output


@pytest.mark.parametrize("text", STAYS_RAW)
def test_what_markdown_cannot_hold_comes_back_unchanged(text, round_trip):
    markdown, markup, _, _ = round_trip(text)
    assert (markdown, markup) == (f"```{RAW}\n{text}\n```", text + "\n")


@pytest.mark.parametrize(
    ("number", "shown"),
    [
        (0, "<a regeln:grosse_waffen wikilink2>Große Waffen</a> <a regeln:zauber_feuer wikilink2>Zauber (Feuer)</a>"),
        (0, "<a regeln:hieb_stich wikilink2>Hieb/Stich</a> <a magie wikilink2>magie</a>"),
        (3, "<p><img karte.png width=200 mediaright></p>"),
        (12, "<td rowspan=2>1W8</td></tr><tr><td>Beil</td></tr><tr><td colspan=2>unbewaffnet</td>"),
        (13, "<tr><th>Möglichkeiten</th><td>a</td><td>b</td><td>c</td></tr>"),
        (14, "<td rightalign>12</td>"),
    ],
)
def test_what_the_wiki_shows_afterwards(number, shown, round_trip):
    assert shown in outline(round_trip(CASES[number])[3])


@pytest.mark.parametrize("text", PLUGINS)
def test_plugin_tags_come_back_as_typed(text, round_trip):
    assert round_trip(text)[1] == text + "\n"


@pytest.mark.parametrize(("version", "label"), [(2022, "~kind"), (2025, "kind")])
def test_the_label_of_a_link_to_a_child_page(version, label, make_book):
    book = make_book({"mkdocs.yml": settings(version), "rules/a.md": "A"})
    assert import_page(book, "a.md", Source("", "[[~kind]]")).markdown.lstrip("[\\") == f"{label}](a/kind.md)\n"
