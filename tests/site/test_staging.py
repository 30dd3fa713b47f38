"""The staged tree, without an engine."""

import pytest

from built_site import parse, text, with_class
from regelwerk.book.files.loader import load_book
from regelwerk.proposals.overlay import with_proposals
from regelwerk.site.review.changes import marked_words
from regelwerk.site.staged_site import Wishes, stage_site


@pytest.fixture
def stage(make_book):
    return lambda files, **wishes: stage_site(make_book(files), Wishes(**wishes))


def test_reading_order_is_the_order_of_each_start_pages_links(stage):
    site = stage(
        {
            "rules/index.md": "# Buch\n\n[Z](zauber/index.md), [B](nah_fern/bogen.md)\n\n## Nah & Fern\n",
            "rules/zauber/index.md": "# Zauberei\n\n[Öl](öl.md) vor [Eis](eis.md)\n",
            **dict.fromkeys(["rules/zauber/eis.md", "rules/zauber/öl.md", "rules/zauber/asche.md"], "Text"),
            **dict.fromkeys(["rules/nah_fern/axt.md", "rules/nah_fern/bogen.md"], "Text"),
            **dict.fromkeys(["rules/10-ende.md", "rules/2-mitte.md", "rules/allein/index.md"], "Text"),
        }
    )
    assert site.nav == [
        {"Start": "index.md"},
        {"Zauberei": ["zauber/index.md", "zauber/öl.md", "zauber/eis.md", "zauber/asche.md"]},
        {"Nah &amp; Fern": ["nah_fern/bogen.md", "nah_fern/axt.md"]},
        "2-mitte.md",
        "10-ende.md",
        "allein/index.md",
    ]


def test_an_own_nav_follows_moved_pages_and_gains_the_proposals(stage):
    files = dict.fromkeys(["rules/README.md", "rules/kampf.md", "rules/kampf/index.md", "rules/vorschlaege.md"], "# A")
    files["proposals/01-a.md"] = "---\ntitle: A\nstatus: offen\n---\n"
    site = stage(files, nav=["README.md", {"Kampf": ["kampf.md", "kampf/index.md"]}])
    assert site.nav == [
        "index.md",
        {"Kampf": ["kampf-2.md", "kampf/index.md"]},
        {"Vorschläge": ["vorschlaege-2/index.md", "vorschlaege-2/01-a.md"]},
    ]


@pytest.mark.parametrize(
    ("extension", "typed", "shown"),
    [
        (
            "pymdownx.mark",
            "==sehr **wichtig**== und `==Code==`",
            "<mark>sehr <strong>wichtig</strong></mark> und <code>==Code==",
        ),
        ("pymdownx.keys", "Drücke ++ctrl++ & \\<b> \\*a\\*", "</kbd></span> &amp; &lt;b&gt; *a*"),
        ("def_list", "Hieb\n: ein Schlag", "<dd>ein Schlag</dd>"),
        ("nl2br", "eins\nzwei", "eins<br>"),
        ("pymdownx.mark", "\\[x](javascript:x) ==a== \\<script>", "[x](javascript:x) <mark>a</mark> &lt;script&gt;"),
        ("pymdownx.snippets", '--8<-- "mkdocs.yml"', "--8&lt;-- &quot;mkdocs.yml&quot;"),
    ],
)
def test_a_sites_own_extensions_work_on_running_text(stage, extension, typed, shown):
    assert shown in stage({"rules/index.md": typed}, extensions={extension: {}}).pages["index.md"].text


def test_an_example_says_whether_it_holds(stage):
    page = """
        ```example
        >>> 1 + 1
        3
        ```

        !!! example
            Zusammen [2 IP]{= 1 + 1}.

        Das sind [5]{= 2 + 2}.
        """
    html = parse(stage({"rules/index.md": page}).pages["index.md"].text)
    assert [one.text for one in with_class(html, "rw-verdict")] == ["weicht von den Regeln ab", "geprüft"]
    assert [(one.text, one.get("title")) for one in with_class(html, "rw-wrong")] == [("5", "Die Regeln ergeben: 4")]


def test_an_english_book_has_english_pages(stage):
    patch = "```patch\npage: index.md\ndo: end\n---\nMore.\n```"
    site = stage(
        {
            "mkdocs.yml": "site_name: Book\nplugins: [{regelwerk: {language: en}}]",
            "rules/index.md": "# Rules\n\nText.",
            "proposals/01-a.md": f"---\ntitle: A\nstatus: offen\n---\n\n{patch}\n",
        }
    )
    assert {*site.pages} == {
        *("index.md", "preview/index.md", "preview/index-2.md"),
        *("proposals/index.md", "proposals/01-a.md", "proposals/preview.md"),
    }
    assert text(parse(site.pages["proposals/01-a.md"].text).find(".//dd")) == "open ready to be decided"


def test_a_new_page_is_linked_in_the_preview(stage):
    patch = "```patch\npage: finte.md\ndo: create\n---\n# Finte\n```"
    site = stage(
        {
            "rules/index.md": "# A",
            "proposals/01-a.md": f"---\ntitle: A\nstatus: offen\n---\n\n[Finte](../rules/finte.md)\n\n{patch}\n",
        }
    )
    assert "finte.md" not in site.pages
    assert '<a href="../vorschau/finte.md">Finte</a>' in site.pages["vorschlaege/01-a.md"].text


def test_footnotes_are_numbered_as_they_are_read_and_none_is_lost(stage):
    page = "A[^z] B[^a] C[^z]\n\n[^a]: Zweite\n[^z]: Erste[^tief]\n[^tief]: Dritte\n[^frei]: Vierte\n"
    html = parse(stage({"rules/index.md": page}).pages["index.md"].text)
    assert [text(one) for one in with_class(html, "footnote-ref")] == ["1", "2", "1", "3"]
    notes = [(one.get("id"), text(one[0])) for one in html.iter("li")]
    assert notes == [("fn:1", "Erste3"), ("fn:2", "Zweite"), ("fn:3", "Dritte"), ("fn:4", "Vierte")]


@pytest.mark.parametrize(
    ("old", "new", "marked"),
    [
        ("<p>kostet 8 Punkte</p>", "<p>kostet 6 Punkte</p>", "<p>kostet <ins>6</ins> Punkte</p>"),
        (
            "<p>Die Größe</p>",
            "<p>Die Größe &amp; <em>viel mehr</em></p>",
            "<p>Die Größe <ins>&amp;</ins> <em><ins>viel mehr</ins></em></p>",
        ),
        (
            "<p>Alt war der Text, wie man hier sieht</p>",
            "<p>Nun ist der Satz, wie man hier sieht</p>",
            "<p><ins>Nun ist der Satz</ins>, wie man hier sieht</p>",
        ),
        ("<p>Alt war der Text.</p>", "<p>Nun ist der Satz.</p>", "<p>Nun ist der Satz.</p>"),
        (
            "<td>a</td> <td>1</td> <td>x</td> <td>3</td>",
            "<td>a</td> <td>2</td> <td>x</td> <td>4</td>",
            "<td>a</td> <td><ins>2</ins></td> <td>x</td> <td><ins>4</ins></td>",
        ),
    ],
)
def test_changed_words_are_marked(old, new, marked):
    assert marked_words(old, new)[1] == marked


def test_one_changed_word_in_a_long_text_is_marked():
    filler = "Wort " * 5000
    assert marked_words(f"{filler}alt {filler}", f"{filler}neu {filler}")[1] == f"{filler}<ins>neu</ins> {filler}"


def test_changes_far_apart_in_a_long_text_are_marked():
    filler = " ".join(f"Wort{number}" for number in range(5000))
    assert marked_words(f"alt {filler} alt", f"neu {filler} neu")[1] == f"<ins>neu</ins> {filler} <ins>neu</ins>"


def test_html_that_is_nested_too_deeply_is_shown_as_typed(stage):
    site = stage({"rules/index.md": "<div></span>" * 501 + "Größe"})
    assert [found.code for found in site.warnings] == ["limit-nesting"]
    assert "&lt;/span&gt;Größe" in site.pages["index.md"].text


def test_an_adopted_proposal_shows_its_rule_text_and_marks_nothing(write_book, run):
    patch = "```patch\npage: index.md\ndo: end\n---\nEine Finte täuscht.\n```"
    root = write_book(
        {"rules/index.md": "# A\n\nB.\n", "proposals/01-a.md": f"---\ntitle: A\nstatus: offen\n---\n\n{patch}\n"}
    )
    assert run(root, "proposal", "accept", "1").exit_code == 0
    site = stage_site(load_book(root), Wishes())
    assert {*site.pages} == {"index.md", "vorschlaege/index.md", "vorschlaege/01-a.md", "vorschau/index.md"}
    assert "rw-marker" not in site.pages["index.md"].text
    page = parse(site.pages["vorschlaege/01-a.md"].text)
    assert [text(one) for one in with_class(page, "rw-side")] == ["Regeltext Eine Finte täuscht."]
    assert with_class(page, "highlight") == []


def test_a_page_with_a_proposal_applied_says_so(make_book):
    patch = "```patch\npage: index.md\ndo: end\n---\nMehr.\n```"
    proposal = f"---\ntitle: A\nstatus: offen\nitems: [{{id: 1, title: B, status: offen}}]\n---\n\n{patch}\n"
    book = make_book({"rules/index.md": "# A\n\nB.\n", "rules/b.md": "B", "proposals/01-a.md": proposal})
    pages = {name: parse(page.text) for name, page in stage_site(with_proposals(book, ["1"]), Wishes()).pages.items()}
    assert [text(one) for one in with_class(pages["index.md"], "rw-banner")] == ["Vorschau mit Vorschlag 1, 1.1"]
    assert with_class(pages["b.md"], "rw-banner") == with_class(pages["index.md"], "rw-marker") == []
    assert text(with_class(pages["vorschlaege/index.md"], "rw-count")[1]) == "1 offen + 1 Punkt"


def test_a_page_with_too_many_headings_is_left_out_of_the_search(stage):
    site = stage({"rules/index.md": "## Kopf\n" * 2001})
    assert [found.code for found in site.warnings] == ["limit-sections"]
    assert '"search": {"exclude": true}' in site.pages["index.md"].text


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        ("<WRAP clear/>", '<div class="rw-wrap-wrap rw-wrap-clear"></div> <p>Danach</p>'),
        ("<WRAP right 300px>", '<div class="rw-wrap-wrap rw-wrap-right" style="width:300px"> <p>Danach</p></div>'),
        ("<box blue|Größe>", '<div class="rw-wrap-box rw-wrap-blue"><p><strong>Größe</strong></p> <p>Danach</p></div>'),
        ("++++ Lösung |", "<details><summary>Lösung</summary> <p>Danach</p></details>"),
        ("{{youtube>a-1?small|Würfeln}}", 'href="https://www.youtube.com/watch?v=a-1">▶ Würfeln</a>'),
    ],
)
def test_the_boxes_of_wiki_plugins_keep_their_shape(stage, markup, shown):
    assert shown in stage({"rules/index.md": f"```{{=dokuwiki}}\n{markup}\n```\n\nDanach"}).pages["index.md"].text
