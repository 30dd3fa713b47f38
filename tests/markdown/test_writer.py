import random

import pytest

from random_trees import Gardener
from regelwerk.document import tree
from regelwerk.document.source import Source
from regelwerk.document.walk import find, walk
from regelwerk.markdown import inlines
from regelwerk.markdown.reader import read_markdown
from regelwerk.markdown.writer import write_markdown


def read(text):
    return read_markdown(Source("a.md", text)).document


def test_generated_trees_are_read_back_as_they_were():
    gardener = Gardener(random.Random(5))
    for _ in range(1500):
        document = gardener.document()
        assert read(markdown := write_markdown(document)) == document, markdown


@pytest.mark.parametrize(
    "markdown",
    [
        '# Größe {#gr}\n\nSie schießt nach [2 IP]{= zeit(II)}[^a], siehe [dort](a.md#b "Titel").\n\n[^a]: Öl\n',
        '!!! note "Übrigens"\n\n    a\n\n    ```rules\n    b = 1\n    ```\n\n??? tipp\n',
        "3. a\n\n   ö\n\n4. b\n\n- c\n  - d {level=4}\n\n* e\n",
        "2 * 3, a_b, [1], 5 < 6 & 7, {so}. C:\\Pfad ~ ü!\n",
        '![Ü](a.png){width=20 height=10 align=center link=direct class="rund" width="50%"}\n',
        "| A   | <<  | Ü {left} |\n| --- | --- | -------: |\n| 1   | 2   |        3 |\n| ^^  | \\^^ |        4 |\n",
        "```{=dokuwiki}\n<ä>\n```\n\n````\n```\n````\n",
    ],
)
def test_tidy_markdown_stays_as_it_is(markdown):
    assert write_markdown(read(markdown)) == markdown


def test_cells_join_and_take_their_marks():
    text = (
        "| {row-headers} | | |\n|---|--:|---|\n| Axt | 1W8 | << |\n| Beil {plain center} | ^^ | ^^ |\n| << | \\{left} |"
    )
    cells = [(c.children[0].text, c.header, c.align, c.colspan, c.rowspan) for c in find(read(text), tree.Cell)]
    assert cells == [
        ("Axt", True, "", 1, 1),
        ("1W8", False, "right", 2, 2),
        ("Beil", False, "center", 1, 1),
        ("<<", True, "", 1, 1),
        ("{left}", False, "right", 1, 1),
    ]


def test_an_image_takes_the_attributes_of_mkdocs():
    (image,) = find(read('![Ü](a.png){: width="300px" align=left .rund loading=lazy }'), tree.Image)
    assert (image.width, image.align, image.attributes) == (300, "left", (("class", "rund"), ("loading", "lazy")))


def test_the_quick_way_of_reading_agrees_with_the_full_one(monkeypatch):
    bits = ["**", "**", "ä", "b c", " ", ".", ":", "!", "^", "\n", "[d](e.md#ö)", "[", "](f)", "(", ")", "\u00a0", "²"]
    bits += ["_", "_g_", "_h:_", "  \n"]
    rng = random.Random(1)
    texts = ["".join(rng.choices(bits, k=rng.randint(1, 7))) for _ in range(4000)]

    def readings():
        documents = map(read, texts)
        return [
            (one, [(node.span, node.target_span) for node in walk(one) if type(node) is tree.Link]) for one in documents
        ]

    quick = readings()
    monkeypatch.setattr(inlines._Builder, "read_simple", lambda _: None)
    assert quick == readings()


@pytest.mark.parametrize("html", ["<table>\n<tr><td>ä</td></tr>\n</table>", '<div class="a"><div>ä</div>\nb\n</div>'])
def test_markdown_goes_on_straight_after_an_html_element(html):
    assert read(f"{html}\n## Jagd").children[1:] == (tree.Heading(2, (tree.Text("Jagd"),)),)
