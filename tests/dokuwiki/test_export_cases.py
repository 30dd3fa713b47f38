"""Markdown as authors type it, and what real DokuWiki shows of its export."""

import pytest

from regelwerk.book.files.loader import load_book
from regelwerk.wiki.export import export_book
from wiki_html import outline


def cells(*contents):
    return "<table><tr><th>K</th></tr>" + "".join(f"<tr><td>{one}</td></tr>" for one in contents) + "</table>"


TYPED = [
    "a // b",
    "f((x))",
    "(ab Stufe 8-)",
    "{{x}} und [[y]]",
    "^ b",
    "| c",
    "a -> b <= c -- d ... (c)",
    "3x4 Felder, 10×2 Schritt",
    "FIXME LOL :-) 5 m(",
    "100%% und %% und 5%",
    "Text == a ==",
    "www.example.org und https://example.org/ä",
    "a '' b '' c",
    "Größe ~~NOTOC",
]
SHOWN = {
    **{text: f"<p>{text}</p>" for text in TYPED},
    "\\> a": "<p>> a</p>",
    "`~~NOTOC~~`": "<p><code>~~NOTOC~~</code></p>",
    '`100%%` `**a**` `"b"` `</nowiki>%%`': '<p><code>100%%</code> <code>**a**</code> <code>"b"</code> '
    "<code></nowiki>%%</code></p>",
    '"Zitat" und 5\\"': '<p>“Zitat” und 5"</p>',
    "\\<WRAP tip>a\\</WRAP> \\<del>b\\</del>": "<p><WRAP tip>a</WRAP> <del>b</del></p>",
    "| K |\n|---|\n| Hieb \\| Stich |\n| 2^3 |\n| wuchtig<br>langsam |\n||\n| ::: |": cells(
        "Hieb | Stich", "2^3", "wuchtig<br>langsam", "", ":::"
    ),
    "| A | B |\n|--:|:-:|\n| 1 ||\n| | 2 |": "<table><tr><th rightalign>A</th><th centeralign>B</th></tr>"
    "<tr><td rightalign>1</td><td></td></tr><tr><td></td><td centeralign>2</td></tr></table>",
    "1. Würfle.\n\n   Addiere Mut.\n2. Vergleiche.": "<ol><li>Würfle.<br>Addiere Mut.</li><li>Vergleiche.</li></ol>",
    "- a\n    - ö\n- c": "<ul><li>a<ul><li>ö</li></ul></li><li>c</li></ul>",
    "- a\n  ```\n  x\n  ```\n- b": "<ul><li>a <pre>x</pre></li><li>b</li></ul>",
    "```\n<code>ä</code>\n```": "<pre><code>ä</code></pre>",
    "```\n* </code>\n </file>\n```": "<pre>*·</code>⏎·</file></pre>",
    "## **Größe** und `VZ`": "<h2>Größe und VZ</h2>",
    "[**Größe**](kampf.md) [a `b` *c*](kampf.md)": "<p><strong><a kampf>Größe</a></strong> <a kampf>a b c</a></p>",
    "[a]](kampf.md) [x\\]\\]y](kampf.md)\\]": "<p>[a]](kampf.md) <a kampf>x] ]y</a>]</p>",
    "[a](kampf.md#rüstung--größe) [b](kampf.md#rustung-groe)": "<p><a kampf#ruestung_groesse>a</a> "
    "<a kampf#ruestung_groesse>b</a></p>",
    "[a](kampf.md#eigen) [b](kampf.md#hieb__stich)": "<p><a kampf#hieb__stich>a</a> <a kampf#hieb__stich>b</a></p>",
    "[a](fehlt.md#x) HTML:-) 3×4×5": "<p><a fehlt#x wikilink2>a</a> HTML:-) 3×4×5</p>",
    "[![](Größe.png)](kampf.md) [Bogen](bogen.pdf)": "<p><a kampf><img groesse.png></a> "
    "<a bogen.pdf wikilink2>Bogen</a></p>",
    '<table><tr><th colspan="2">Größe</th></tr><tr><td>H<sub>2</sub></td><td>m<sup>2</sup></td></tr></table>': "<table>"
    "<tr><th colspan=2>Größe</th></tr><tr><td>H<sub>2</sub></td><td>m<sup>2</sup></td></tr></table>",
    "> a\n>\n> b\n> > c": "<blockquote>a<br><br>b<blockquote>c</blockquote></blockquote>",
    '!!! note "Übrigens"\n    a\n\n    - b': "<blockquote><strong>Übrigens</strong><br>a</blockquote>"
    "<ul><li>b</li></ul>",
    "5 m[^a]\n\n[^a]: Öl (heiß)": "<p>5 m<sup><a></a></sup></p><sup><a></a></sup> Öl (heiß)",
}
NEAREST = {
    "[b](../../draußen.md)": "<p>b</p>",
    "###### Würfel": "<h5>Würfel</h5>",
    "3. Würfle.\n4. Zähle.": "<ul><li>3. Würfle.</li><li>4. Zähle.</li></ul>",
    "## Zum [Kampf](kampf.md)": "<h2>Zum Kampf</h2><p><a kampf>Kampf</a></p>",
    "> a\n> - ö": "<blockquote>a</blockquote><ul><li>ö</li></ul>",
    "- a\n  > ö": "<ul><li>a<br>ö</li></ul>",
    "- a\n  - b\n\n  ö": "<ul><li>a<ul><li>b<br>ö</li></ul></li></ul>",
    "1. a\n\n   | K |\n   |---|\n   | ö |\n2. b": f"<ul><li>1. a</li></ul>{cells('ö')}<ul><li>2. b</li></ul>",
    '[a](kampf.md "Größe")': "<p><a kampf>a</a></p>",
    "a[^1]\n\n[^1]: b[^2]\n\n[^2]: ö": "<p>a<sup><a></a></sup></p><sup><a></a></sup> b (ö)",
}
CASES = [*SHOWN, *NEAREST]


@pytest.fixture(scope="module")
def exported(tmp_path_factory, make_wiki):
    rules = tmp_path_factory.mktemp("buch") / "rules"
    rules.mkdir()
    (rules / "kampf.md").write_text("## Rüstung & Größe\n\n## Hieb ... Stich\n\nText {#eigen}\n", "utf-8")
    for number, markdown in enumerate(CASES):
        (rules / f"fall{number}.md").write_text(markdown + "\n", "utf-8")
    export, wiki = export_book(load_book(rules.parent)), make_wiki()
    wiki.store(export.pages)
    return export, wiki.render(export.pages)


@pytest.mark.parametrize("markdown", CASES)
def test_the_wiki_shows(markdown, exported):
    export, html = exported
    name = f"fall{CASES.index(markdown)}"
    assert outline(html[name]) == (SHOWN | NEAREST)[markdown]
    codes = [found.code for found in export.diagnostics if found.location.path == f"rules/{name}.md"]
    assert codes == ["export-nearest-form"] * (markdown in NEAREST)


@pytest.mark.parametrize(
    ("markdown", "markup"),
    [
        ("Die Größe: 2W6 + 1 (mind. 3), a/b, x_y, 5 * 3, 50%, [1] > 0.", None),
        ('Sie ruft "Halt!" und liest die FAQ.', None),
        ("Ab Stufe 8-) gilt f((x)) --- sonst nichts.", "Ab Stufe %%8-)%% gilt %%f((x)) ---%% sonst nichts."),
        ("`grundzeit − EG` und `a // b`", "''grundzeit − EG'' und ''%%a // b%%''"),
        ("Siehe <https://example.org/a>.  Mehr", "Siehe https://example.org/a.  Mehr"),
        ("<b>Dauer: </b>3", "**Dauer: %%%%**3"),  # since 2026, bold cannot end in a blank
        ("*Lösen:* 3 und **Maß:** 4", "//Lösen:%%%%// 3 und **Maß:** 4"),  # nor italics in a colon
    ],
)
def test_only_what_needs_it_is_escaped(markdown, markup, make_book):
    assert export_book(make_book({"rules/a.md": markdown})).pages["a"] == (markup or markdown) + "\n"
