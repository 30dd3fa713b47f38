import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from regelwerk.document import tree
from regelwerk.document.source import Source
from regelwerk.document.tree import Cell, LineBreak, Paragraph, Styled, Text
from regelwerk.document.walk import find, plain_text, walk
from regelwerk.markdown.html import lift_all, lift_blocks, lift_inlines, references_in
from regelwerk.markdown.reader import read_markdown


def read(text):
    source = Source("seite.md", text)
    return read_markdown(source).document, source


def exported(text):
    return lift_all(*read(text))


def raw_nodes(document):
    return [node for node in walk(document) if isinstance(node, tree.Raw | tree.RawBlock)]


def grid(document):
    return [[plain_text(cell.children) for cell in row.children] for row in find(document, tree.Row)]


@pytest.mark.parametrize(
    ("text", "nodes"),
    [
        ("wuchtig<br>träge", (Text("wuchtig"), LineBreak(), Text("träge"))),
        ("a<BR />b", (Text("a"), LineBreak(), Text("b"))),
        ("m<sup>2</sup>", (Text("m"), Styled("sup", (Text("2"),)))),
        ("a <u>*Größe*</u>", (Text("a "), Styled("underline", (Styled("emphasis", (Text("Größe"),)),)))),
        ("a <b><del>ä</del></b>", (Text("a "), Styled("strong", (Styled("strike", (Text("ä"),)),)))),
        ("a <code>x &lt; y</code>", (Text("a "), tree.Code("x < y"))),
        ("a <a href='öl.md#x' title=T>Öl</a>", (Text("a "), tree.Link("öl.md#x", (Text("Öl"),), "T"))),
        ('a <a name="tür"></a>', (Text("a "), tree.Anchor("tür"))),
        ('a <img src="k.png" alt="Kärtchen" width="20">', (Text("a "), tree.Image("k.png", "Kärtchen", width=20))),
    ],
)
def test_lossless_tags_become_nodes(text, nodes):
    assert read(text)[0].children == (Paragraph(nodes),)


@pytest.mark.parametrize(
    "text",
    [
        'a <b class="x">fett</b>',
        "a <b>offen",
        "a <kbd>Strg</kbd>",
        'a <img src="k.png" width="50%">',
        '<table class="breit"><tr><td>ä</td></tr></table>',
        "<table><caption>Überblick</caption><tr><td>ä</td></tr></table>",
        "<table><tr><td><ul><li>ä</li></ul></td></tr></table>",
        "<table><tr><td>ä</td></tr><!-- später --></table>",
        "<div>ä</div>",
        "<p>ä<!DOCTYPE html></p>",
        "<p>ä<?php x ?></p>",
        "```{=html}\n<p>ä</p>\n```",
    ],
)
def test_what_would_lose_something_stays_raw_until_the_export(text):
    assert raw_nodes(read(text)[0])
    assert not raw_nodes(exported(text)[0])


def test_nodes_without_html_come_back_as_they_are():
    document, source = read("a *b*\n\n- c")
    assert lift_blocks(document.children, source) is document.children
    assert lift_inlines(document.children[0].children) is document.children[0].children
    assert lift_all(document, source) == (document, ())


def test_a_table_keeps_its_spans_headers_and_alignment():
    document, _ = read('<table>\n<tr><th colspan="2">Äxte\n<tr><td rowspan=2 align=right> 1W8 <td>a<br>b\n</table>')
    assert [row.children for row in find(document, tree.Row)] == [
        (Cell((Text("Äxte"),), header=True, colspan=2),),
        (Cell((Text("1W8"),), align="right", rowspan=2), Cell((Text("a"), LineBreak(), Text("b")))),
    ]


def test_a_cell_or_heading_with_the_end_tag_of_its_like_is_still_checked():
    document, _ = read("<h2>Äxte</h3>\n\n<table><tr><th>ä</td><td>ö</th></tr></table>")
    assert [type(block) for block in document.children] == [tree.Heading, tree.Table]
    assert grid(document) == [["ä", "ö"]]


@pytest.mark.parametrize("indent", ["", "    "])
def test_blank_lines_do_not_end_a_table(indent):
    document, _ = read(f"<table>\n<tr><td>ä</td></tr>\n\n{indent}<tr><td>ö</td></tr>\n\n</table>\n\nDanach.")
    assert grid(document) == [["ä"], ["ö"]]
    assert document.children[1:] == (Paragraph((Text("Danach."),)),)


@pytest.mark.parametrize("prefix", ["", "> "])
def test_targets_know_where_they_stand(prefix):
    lines = ["<ul>", '  <li><a title="href" href="öl.md">Öl</a></li>', "  <li><img src=karte.png></li>", "</ul>"]
    document, source = read("Übersicht\n\n" + "".join(f"{prefix}{line}\n" for line in lines))
    found = [*find(document, tree.Link), *find(document, tree.Image)]
    assert [source.text[slice(*node.target_span)] for node in found] == ["öl.md", "karte.png"]


def test_references_inside_raw_html_are_found():
    document, source = read('<div id="tür">\n<a class="x" href="öl.md"><img class="y" src="k.png"></a>\n</div>')
    anchor, *found = references_in(document.children[0], source)
    assert anchor == tree.Anchor("tür")
    assert [source.text[slice(*node.target_span)] for node in found] == ["öl.md", "k.png"]


@pytest.mark.parametrize(
    ("text", "rows", "shown"),
    [
        ("<table><tr><td>eins\n\n**zwei** drei</td><td>vier</td></tr></table>", [["eins zwei drei", "vier"]], None),
        ("<table><caption>Titel</caption><tr><td>ä</th><td>ö</tr></tabel>", [["ä", "ö"]], "Titel </tabel> ä ö"),
        ("<table><td>ä</td></tr><tr><td>ö</td></table>", [["ä"], ["ö"]], None),
        ("<table><tr><td><ol start=3><li>ä<li>ö</ol></table>", [["3. ä 4. ö"]], None),
        ("<table><tr><td><table><tr><td>ä<td>ö</table></table>", [["ä | ö"]], None),
        ("<table><tr><td>ä</td></tr>\n\n# Weiter\n\nText", [["ä"]], "ä Weiter Text"),
        ("<div>ä<script>x()</script><style>p{}</style><!-- y --> ö</div>", [], "ä ö"),
        ("<details><summary>Lösung</summary>\n\nText\n\n</details>", [], "Lösung Text"),
        ("Grüße <Name> freundlich", [], "Grüße <Name> freundlich"),
        ('<div>ä <a href="x ö', [], 'ä <a href="x ö'),
        ("<div>ä <![x ]> ö &amp</div>", [], "ä ö &"),
    ],
)
def test_the_export_keeps_every_word(text, rows, shown):
    document, _ = exported(text)
    assert grid(document) == rows
    assert plain_text(document.children) == (shown or " ".join(cell for row in rows for cell in row))


def test_what_has_no_form_warns_once_at_its_place():
    text = 'Text\n\na <span style="color:red">rot</span> <span style="x">b</span> <iframe src="https://x.example"></iframe>'
    document, warnings = exported(text)
    assert [(found.code, found.location.line, found.location.column) for found in warnings] == [
        ("export-html", 3, 3),
        ("export-html", 3, 63),
    ]
    assert [link.target for link in find(document, tree.Link)] == ["https://x.example"]


def test_deep_nesting_is_flattened():
    for text in ("<div>" * 3000 + "tief", "a " + "<b>" * 3000 + "tief" + "</b>" * 3000):
        assert "tief" in plain_text(exported(text)[0].children)


TAGS = "table tr td th caption ul li p div b a span h2 pre blockquote br dl dt".split()  # noqa: SIM905
PIECES = st.sampled_from([*(f"<{end}{tag}>" for tag in TAGS for end in ("", "/")), "\n", "\n\n", "- ", *["WORT"] * 15])


@given(st.lists(PIECES, max_size=30))
def test_no_soup_of_tags_loses_a_word(pieces):
    text = "".join(f" wört{number} " if piece == "WORT" else piece for number, piece in enumerate(pieces))
    document, _ = exported(text)
    assert not raw_nodes(document)
    assert sorted(re.findall(r"wört\d+", plain_text(document.children))) == sorted(re.findall(r"wört\d+", text))
    for parent in walk(document):
        if isinstance(parent, Paragraph | Cell | Styled | tree.Heading | tree.Link):
            assert all(isinstance(child, tree.Inline) for child in parent.children)
