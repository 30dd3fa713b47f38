"""DokuWiki markup in a page: pasted by mistake, or labelled `{=dokuwiki}`."""

import re
import shlex

import pytest

from regelwerk.book.files.loader import load_book
from regelwerk.checks.report import check_book

PAGES = {"rules/kampf/waffen.md": "# Waffen\n\n## Große Axt\n", "rules/kampf/karte.png": b"", "rules/index.md": "# A"}
PASTED = [
    *("^ Art | Aktion |", "^Art^Wert^\n|a|b|", "| ^ A ^ B ^", "====== Titel ======", "== Titel ==", "//kursiv//"),
    *("Siehe [[kampf:waffen|Waffen]].", "[[:start]]", "[[wpde>Würfel]]", "[[https://example.org|Seite]]"),
    *("{{kampf:karte.png}}", "{{ :kampf:karte.png?200|Karte}}", "Text((Eine Fußnote))", "''fest''", "eins\\\\ zwei"),
    *("<WRAP tip>\nText\n</WRAP>", "{{page>kampf:waffen}}", "~~NOTOC~~", "  * ein //schräger// Punkt"),
]


def findings(book):
    return [(one.severity, one.code, one.location.line) for one in check_book(book).diagnostics]


def follow_hint(run, root, text):
    (found,) = check_book(load_book(root)).diagnostics
    assert (found.severity, found.code) == ("warning", "markdown-wiki-markup")
    result = run(root, *shlex.split(re.search("`regelwerk (.*?)`", found.hint)[1]), input=text)
    assert result.exit_code == 0
    return result.stdout


@pytest.mark.parametrize("text", PASTED)
def test_pasted_markup_warns_and_the_hint_converts_it(write_book, run, text):
    root = write_book(PAGES | {"rules/neue seite.md": text})
    write_book({"rules/neue seite.md": follow_hint(run, root, text).encode()})
    assert findings(load_book(root)) == []


@pytest.mark.parametrize(
    ("frame", "link"),
    [
        ("````patch\npage: kampf/waffen.md\ndo: end\n---\n{}\n````", "[Anfang](../index.md)"),
        ("{}", "[Anfang](/index.md)"),
    ],
)
def test_in_a_proposal(write_book, run, frame, link):
    text, proposal = "Zum [[:start|Anfang]]", f"---\ntitle: T\n---\n{frame}\n"
    root = write_book(PAGES | {"proposals/1.md": proposal.format(text)})
    assert follow_hint(run, root, text) == f"Zum {link}\n"
    assert findings(load_book(write_book({"proposals/1.md": proposal.format(link)}))) == []


@pytest.mark.parametrize(
    "text", ["| a | b |\n|-|-|\n| [[a:b]] | x |", "# //Titel//", "```action\nname: a\nArt: Aktion //frei//\n```"]
)
def test_in_cells_headings_and_cards(make_book, text):
    assert [code for _, code, _ in findings(make_book({"rules/a.md": text}))] == ["markdown-wiki-markup"]


@pytest.mark.parametrize(
    "text",
    [
        *("[[Waffen]] [[Waffen#Regel: eins|a:b]] ![[karte.png]] [[Teil 1: Anfang]]", "==wichtig==", "Text\n^a1"),
        *("{{ site.baseurl }} {{ page.pdf }} {{ 'a.png' | relative_url }} {{date:YYYY}}", "^1^", '=== "Reiter"'),
        *("https://a.example//b//c und <https://b.example>", "eins // zwei // drei", "((2d6)d6)", "Titel\n======"),
        *("`[[a:b]]` ``//a ` b//``", "\\[[a:b]] \\//a// \\{{a.png}}", "```\n^ a ^\n```", "    [[a:b]]"),
        *("a | b\n-|-\n1 | 2\n^^ | 3 |", "$$ a \\\\ b $$", "Text <!-- [[a:b]] -->", "[2]{= floor((max(2, 1)))}"),
    ],
)
def test_what_other_tools_write_is_left_alone(make_book, text):
    assert "markdown-wiki-markup" not in [code for _, code, _ in findings(make_book({"rules/a.md": text.encode()}))]


def test_converting_a_file_changes_nothing(write_book, run):
    root = write_book(PAGES | {"seite.txt": "== Größe ==\r\n[[waffen]]".encode("cp1252")})
    result = run(root, "import", root / "seite.txt", "--page", "waffen")
    assert result.stdout == "##### Größe\n\n[waffen](waffen.md)\n"
    assert len(load_book(root).pages) == 2
    assert [run(root, "import", *more).exit_code for more in (["-", "--force"], [root, "--page", "a"])] == [2, 2]


@pytest.mark.parametrize(
    ("markup", "code"),
    [
        *[("[[fehlt]]", "page"), ("^ [[kampf:wafen|W]] ^", "page"), ("{{page>fehlt&noheader}}", "page")],
        *[("[[waffen#dolch]]", "anchor"), ("[[#oben]]", "anchor"), ("[[waffen|{{fehlt.png?20}}]]", "file")],
        *[("[[Waffen#Große Axt|Axt]] [[..:start]] [[:]] {{ karte.png?20}} [[:vorschlaege]] [[#top]]", None)],
        *[("[[wp>X]] [[https://a.example/x]] [[a@b.example]] [[tag:x?do=showtag]] [[@NS@:x]] {{tag>x}}", None)],
        *[("%%[[fehlt]]%% <code>[[fehlt]]</code>", None), ("<mermaid>A[[fehlt]]</mermaid>", None)],
    ],
)
@pytest.mark.parametrize(
    "frame", ["`[[nur:code]]`\n\n- ```{{=dokuwiki}}\n  {}\n  ```", "[[Waffen]]\n\nA\n`{}`{{=dokuwiki}}"]
)
def test_links_in_raw_markup_are_checked(make_book, frame, markup, code):
    book = make_book(PAGES | {"rules/kampf/a.md": frame.format(markup)})
    assert findings(book) == ([("warning", f"link-missing-{code}", 4)] if code else [])


def test_raw_links_out_of_the_books_namespace_are_the_wikis(make_book):
    settings = {"mkdocs.yml": "plugins: [regelwerk: {wiki: {namespace: spiel}}]"}
    text = "```{=dokuwiki}\n[[:hilfe]] [[spiel:kampf:waffen]]\n[[spiel:kampf:wafen]]\n```"
    (found,) = check_book(make_book(PAGES | settings | {"rules/a.md": text})).diagnostics
    assert (found.location.line, found.hint) == (3, "Did you mean `spiel:kampf:waffen`?")


@pytest.mark.parametrize(
    ("old", "new", "after"),
    [
        ("kampf/waffen.md", "Zeug.md", "[[:zeug#Große Axt|Axt]] {{page>:zeug}} {{karte.png}} [[#a]] %%[[waffen]]%%"),
        (
            "kampf/waffen.md#grosse_axt",
            "Beil",
            "[[waffen#beil|Axt]] {{page>waffen}} {{karte.png}} [[#a]] %%[[waffen]]%%",
        ),
        (
            "kampf/a.md",
            "b.md",
            "[[kampf:waffen#Große Axt|Axt]] {{page>kampf:waffen}} {{kampf:karte.png}} [[#a]] %%[[waffen]]%%",
        ),
    ],
)
def test_move_mends_raw_links(write_book, run, old, new, after):
    before, frame = (
        "[[waffen#Große Axt|Axt]] {{page>waffen}} {{karte.png}} [[#a]] %%[[waffen]]%%",
        "# A\n\n`{}`{{=dokuwiki}}\n",
    )
    root = write_book(PAGES | {"rules/kampf/a.md": frame.format(before)})
    assert run(root, "move", old, new).exit_code == 0
    assert (root / "rules" / (new if old == "kampf/a.md" else "kampf/a.md")).read_text() == frame.format(after)
    assert findings(load_book(root)) == []


def test_a_proposal_that_would_break_a_raw_link_is_told_also_from_the_cache(write_book, run):
    patch = "---\ntitle: T\n---\n````patch\npage: kampf/waffen.md\ndo: substitute\nold: Große Axt\nnew: Beil\n````\n"
    root = write_book(PAGES | {"proposals/1.md": patch, "rules/a.md": "Text"})
    assert "link-missing-anchor" not in run(root, "check").output
    write_book({"rules/a.md": "`[[kampf:waffen#grosse_axt]]`{=dokuwiki}"})
    assert "warning[link-missing-anchor]: With proposal 1" in run(root, "check").output
