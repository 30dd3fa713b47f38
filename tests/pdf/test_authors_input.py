"""Text stays text, nothing outside the book is read, and what cannot be shown is said."""

import base64
import json
import re
import select
import socket
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from printed_book import png
from regelwerk.pdf.markup import value

CODE = '#panic(1)"); #panic(2) ]#panic(3)[ \\"+panic(4)+" $x$ @y <z> // /* \\u{41} \\'
"""Wherever one of these ran, Typst would stop."""
MARKDOWN = "".join(f"\\{one}" if not one.isalnum() and one != " " else one for one in CODE)
YAML = json.dumps(CODE)
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="300" height="90">{}</svg>'


def bare(text):
    return "".join(one for one in text if one not in ' "„“”″')


def codes(pdf):
    return [(one.code, one.location.path, one.location.line) for one in pdf.warnings]


@settings(max_examples=25)
@given(st.lists(st.text(st.sampled_from('\\"#[]{}()$\nu0ä/*`;')), min_size=20, max_size=20))
def test_typst_reads_back_each_literal(texts):
    import typst

    assert json.loads(typst.eval(b"", value(texts), ignore_system_fonts=True)) == texts


@pytest.mark.parametrize(
    "page",
    [
        "{md}",
        "# {md}\n\n## {md}",
        "*a {md} b* [{md}](a.md) [{md}](https://example.org)",
        "- {md}\n\n1. {md}\n\n> {md}",
        "`{code} `\n\n```typst\n{code}\n```",
        "```{{=typst}}\n{code}\n```",
        "| {md} |\n|---|\n| {md} |",
        '!!! note "{md} "\n    {md}',
        "a[^1]\n\n[^1]: {md}",
        "![{md}](fehlt.png)",
        "---\ntitle: {yaml}\n---\n\nText",
        "```action\nname: a\ntitle: {yaml}\nArt: Aktion\nVZ: 1\n```",
        "```odds\ntitle: {yaml}\nparameter: x\nvalues: 1..3\nseries:\n  {yaml}: chance(W6 > x)\n```",
    ],
)
def test_text_in_a_page(printed, page):
    pdf = printed(page.format(md=MARKDOWN, code=CODE, yaml=YAML), "pdf: {columns: 1}")
    assert bare(CODE) in bare(pdf.pages[3])


def test_text_in_a_drawing(printed):
    name = json.dumps(CODE + "</text>")
    odds = f"```odds\nparameter: x\nvalues: 1..3\nseries:\n  {name}: chance(W6 > x)\n  b: x ÷ 9\n```"
    pdf = printed(odds, "pdf: {columns: 1}")
    assert bare(pdf.pages[3]).count(bare(CODE + "</text>")) == 2  # in the legend, and above its column


def test_text_in_addresses_and_anchors(printed):
    pdf = printed(
        f"[a](<https://example.org/{MARKDOWN.replace(' ', '')}>) <a id='x>#panic()<y'></a> [b](#x>#panic()<y)"
    )
    assert "#panic(3)" in pdf.text.replace(" ", "")


def test_text_in_settings(printed):
    config = "".join(f"{key}: {YAML}\n" for key in ("site_name", "site_author", "site_description", "copyright"))
    config += f"nav:\n- {YAML}: [a.md]\n- b.md\nplugins:\n- regelwerk:\n    licence: {YAML}\n"
    pdf = printed({"mkdocs.yml": config, "rules/a.md": "# A", "rules/b.md": "# B"})
    assert [bare(page).count(bare(CODE)) for page in pdf.pages[:4]] == [3, 4, 1, 1]


def test_text_in_file_names(printed):
    name = '");#panic(1);(" ]#panic(2)[ $x'
    image = "".join(f"%{ord(one):02X}" for one in name)
    pdf = printed(
        {f"rules/{name}/{name}.md": f"![]({image}.png)", f"rules/{name}/{name}.png": png(7, 3), "rules/b.md": "b"}
    )
    assert bare(name) in bare(pdf.text)
    assert (pdf.images, pdf.warnings) == ([(7, 3)], [])


def test_text_in_an_svg(printed):
    drawing = SVG.format('<script>alert(1)</script><text y="20" font-family="Fremd">"); #panic(1) ] 漢</text>')
    pdf = printed({"rules/a.md": "# A\n\n![](a.svg)", "rules/a.svg": drawing})
    assert "#panic(1) ]" in pdf.text
    assert "alert" not in pdf.everything and "/javascript" not in pdf.everything
    assert codes(pdf) == [("pdf-glyph", "rules/a.md", 3)]


@pytest.mark.parametrize("address", ["{out}", "file://{out}", "../../fremd.png", "../../../fremd.png", "../fremd.png"])
@pytest.mark.parametrize("way", ["page", "svg", "svg in svg"])
def test_an_image_outside_the_book_is_not_read(printed, tmp_path, address, way):
    (tmp_path / "fremd.png").write_bytes(png(7, 3))
    address = address.format(out=tmp_path / "fremd.png")
    drawing = SVG.format(f'<image href="{address}" width="7" height="3"/>')
    if way == "svg in svg":
        inner = base64.b64encode(drawing.encode()).decode()
        drawing = SVG.format(f'<image href="data:image/svg+xml;base64,{inner}" width="70" height="30"/>')
    pdf = printed({"rules/a.md": f"![Karte]({address if way == 'page' else 'a.svg'})", "rules/a.svg": drawing})
    assert pdf.images == []
    assert way == "svg in svg" or (codes(pdf) == [("pdf-image", "rules/a.md", 1)] and "[Karte]" in pdf.text)


def test_a_symbolic_link_out_of_the_book_is_not_followed(printed, write_book, tmp_path):
    (tmp_path / "fremd.png").write_bytes(png(7, 3))
    (write_book({"rules/a.md": ""}) / "rules/a.png").symlink_to(tmp_path / "fremd.png")
    pdf = printed("![Karte](a.png)")
    assert (pdf.images, codes(pdf)) == ([], [("pdf-image", "rules/a.md", 1)])


def test_nothing_is_fetched(printed):
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/a.png"
        pdf = printed({"rules/a.md": f"![a]({url})\n![b](a.svg)", "rules/a.svg": SVG.format(f'<image href="{url}"/>')})
        assert select.select([server], [], [], 0)[0] == []
    assert codes(pdf) == [("pdf-image", "rules/a.md", 1), ("pdf-image", "rules/a.md", 2)]


def test_images_that_are_missing_or_damaged_cost_only_themselves(printed):
    data = base64.b64encode(png(5, 4)).decode()
    names = ["gut.jpg", "fehlt.png", "halb.png", "leer.svg", "film.mp4", f"data:image/png;base64,{data}", "hoch.png"]
    files = {
        "gut.jpg": png(7, 3),
        "halb.png": png(7, 3)[:50],
        "leer.svg": b"",
        "film.mp4": b"x",
        "hoch.png": png(9, 9000),
    }
    page = "\n\n".join(f'![Bild {number}]({name} "Titel {number}")' for number, name in enumerate(names))
    pdf = printed({"rules/a.md": page, **{f"rules/{name}": content for name, content in files.items()}})
    assert pdf.images == [(7, 3), (5, 4), (9, 9000)]
    assert sorted(codes(pdf)) == [("pdf-image", "rules/a.md", line) for line in (3, 5, 7, 9)]
    assert re.findall(r"\[Bild (\d)\]", pdf.text) == ["1", "2", "3", "4"]
    assert re.findall(r"Titel (\d)", pdf.text) == [*"0123456"]


def test_a_missing_glyph_is_named_where_it_stands(printed):
    pdf = printed("# A\n\n½ ⅓ → ≤ × − ☐ ✓ α Ж ß\n\nWirf 🎲 oder 漢.\n\n<!-- 字 -->", "licence: 🐉")
    assert codes(pdf) == [("pdf-glyph", "rules/a.md", 5), ("pdf-glyph", "mkdocs.yml", 0)]
    assert "漢 (U+6F22), 🎲 (U+1F3B2)," in pdf.warnings[0].message


def test_a_font_in_the_book_supplies_a_glyph(printed):
    if not (font := Path("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf")).exists():
        pytest.skip("DejaVu is missing: apt-get install fonts-dejavu-core")
    assert codes(printed("😀")) == [("pdf-glyph", "rules/a.md", 1)]  # though the computer has it
    pdf = printed({"rules/a.md": "😀", "a.ttf": font.read_bytes(), "b.ttf": b"x"}, "pdf: {fonts: [b.ttf, a.ttf]}")
    assert [one.message for one in pdf.warnings] == ["`b.ttf` is no font that the PDF can use."]
    assert "DejaVuSans " in pdf.read("pdffonts").replace("-Identity-H", "")
