"""Whole books from other tools: what is worked out, checked, moved and published."""

import json

import pytest

from regelwerk.book.links import ToMedia, ToPage, resolve
from regelwerk.checks.report import check_book

VAULT = {
    ".obsidian/app.json": "{}",
    "Start.md": """
        ---
        waffe: "[[Waffen]]"
        ---
        [[waffen]], [[Waffen#Dolch kurz|Dolch]], [[Waffen#^a1]], [[Klingen]], [[Regeln/Waffen#Nah#Axt]]
        ![[karte.png|200]] [Axt](Waffen.md#Dolch%20kurz) %%Er ist der Mörder.%%

        | Was | Wo |
        |-|-|
        | [[Waffen\\|Liste]] | ![[karte.png]] |

        ![[Waffen#Axt]]

        > [!warning] Gift
        > Es ==wirkt==.
        """,
    "Regeln/Waffen.md": "---\naliases: [Klingen]\n---\n## Nah\n\n"
    "### Dolch: kurz\n\nSpitz. ^a1\n\n### Axt\n\nSchwer. ![[Start]]\n",
    "Regeln/Geheim.md": "---\npublish: false\n---\nDer Mörder\n",
    "Bilder/karte.png": b"png",
}
SITE = {
    "_config.yml": "baseurl: /klingen\nexclude: [notizen]\n",
    "index.md": """
        [a]({{ site.baseurl }}/regeln/kampf/#große-waffen) [b]({{ "/regeln/kampf.html#große-waffen" | relative_url }})
        [c]({% link regeln/kampf.md %}) [d](/alt/) [e](/klingen/regeln/kampf) [f](/zaubern) [g](regeln/kampf.html)
        """,
    "regeln/kampf.md": "---\nredirect_from:\n  - /alt\n---\n"
    "# Kampf\n{: .no_toc }\n\n## Große Waffen\n\n[h](../../zaubern/)\n",
    "regeln/magie.md": "---\npermalink: /zaubern/\n---\n# Magie\n\n[i](../regeln/kampf) [j]({{ site.baseurl }}/)\n",
    "notizen/a.md": "Der Mörder\n",
    "_includes/kasten.md": "[kaputt](fehlt.md)",
}
PRINTED = {
    "01.md": "# 1. Anfang {-}\n\n[a](#große-waffen-2.0) und [Große Waffen 2.0]\\index{Mörder}\n\n\\newpage\n",
    "02.md": "# Große Waffen 2.0\n\nW6  Waffe\n--- -----\n1-6 [Axt](01.md#anfang)\n\nTable: Beute\n",
}


def findings(book):
    return [(one.code, one.severity, one.location.marked) for one in check_book(book).diagnostics]


def published(root):
    files = (path for path in (root / "build").rglob("*") if path.suffix in (".html", ".txt", ".json"))
    return "".join(path.read_text() for path in files)


@pytest.mark.parametrize(
    ("files", "tools", "links"), [(VAULT, "obsidian", 12), (SITE, "jekyll", 10), (PRINTED, "pandoc", 3)]
)
def test_a_sound_book_has_no_findings_and_keeps_its_secrets(make_book, run, files, tools, links):
    book = make_book(files)
    assert book.settings.dialect.tools == [tools, "github"] and findings(book) == []
    assert sum(len(page.outline.references) for page in book.pages.values()) == links
    assert run(book.folder.root, "build").output.count("warning") == 0
    text = published(book.folder.root)
    assert not [raw for raw in ("Mörder", "moerder", "[!warn", "site.baseurl", "no_toc", "newpage") if raw in text]


def test_a_vault_on_the_site_and_in_the_wiki(write_book, run):
    run(root := write_book(VAULT), "build")
    site = (root / "build/site/Start/index.html").read_text()
    for part in ('href="../Regeln/Waffen/#dolchkurz">Dolch</a>', 'src="../Bilder/karte.png"', "Schwer.", "<mark>wirkt"):
        assert part in site
    assert 'class="admonition warning"' in site and "Spitz" not in site
    wiki = (root / "build/dokuwiki/pages/start.txt").read_text()
    assert "[[regeln:waffen#dolchkurz|Dolch]]" in wiki and "{{bilder:karte.png?200}}" in wiki


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("[[Waffen]] [[Wafen]]", [("link-missing-page", "warning", "Wafen")]),
        (
            "[[Waffen#Axt]] ![[karte.png]]",
            [("link-missing-anchor", "warning", "Waffen#Axt"), ("link-missing-image", "warning", "karte.png")],
        ),
        ("[[Fehlt]]", [("link-missing-page", "warning", "[[Fehlt]]")]),
        ("[[1d6+2]] `[[Fehlt]] %%a%% {% x %}`", []),
        ("%%Er ist der Mörder.%%", [("markdown-comment-shown", "warning", "%%Er ist der Mörder.%%")]),
        ("[a]({{ site.baseurl }}/fehlt)", [("link-missing-page", "warning", "{{ site.baseurl }}/fehlt")]),
        (
            "{% include a.html %}\n\n{% include b.html %}",
            [("markdown-unknown-syntax", "warning", "{% include a.html %}")],
        ),
        ("\\newpage\n\n\\monster{a} \\monster{b}", [("markdown-unknown-syntax", "warning", "\\monster")]),
        ("{{< figure src=a >}} 5$ und 6$", [("markdown-unknown-syntax", "warning", "{{< figure src=a >}}")]),
    ],
)
def test_what_is_new_in_a_book_of_our_own_is_a_warning(make_book, text, found):
    assert findings(make_book({"rules/a.md": text, "rules/Waffen.md": "# Waffen\n"})) == found


@pytest.mark.parametrize(
    ("text", "tools"),
    [
        ("---\ntags: [a]\n---\n| a | b |\n| --- | --- |\n\n---\n- - -\n[a][b]{.c} ![d](e.png){: .f } {: #g }", []),
        ("```\n[[b]] \\newpage\n:::\n> [!note]\n{:toc}\n```", []),
        ("a  b\n-- --\n1  2", ["pandoc"]),
        ("Text\n\n+---+\n| a |\n+---+", ["pandoc"]),
        ("| a |\n|---|\n| 1 |\n\nTable: Preise", ["pandoc"]),
        ("[Gift]{.smallcaps}", ["pandoc"]),
        ("::: tip\nText\n:::", ["pandoc"]),
        ("# Kampf\n{: .no_toc }", ["jekyll"]),
        ("---\npermalink: /a\n---\n> [!NOTE]", ["jekyll", "github"]),
        ("[[b]]", ["obsidian"]),
    ],
)
def test_the_dialect_is_worked_out(make_book, text, tools):
    assert make_book({"rules/a.md": text, "rules/b.md": ""}).settings.dialect.tools == tools


def test_a_setting_overrules_and_the_cache_follows(write_book, run):
    def codes():
        return [one["code"] for one in json.loads(run(root, "check", "--format", "json").stdout)["diagnostics"]]

    root = write_book({"rules/a.md": "[[b]] [[fehlt]] %%[c](c.md)%%\n", "rules/b.md": "# B\n"})
    assert codes() == ["link-missing-page", "markdown-comment-shown", "link-missing-page"]
    write_book({"rules/.obsidian/app.json": "{}"})
    assert codes() == ["link-missing-page"]
    write_book({"mkdocs.yml": "plugins:\n  - regelwerk:\n      dialect: plain\n"})
    assert codes() == ["markdown-unknown-syntax", "markdown-comment-shown", "link-missing-page"]


@pytest.mark.parametrize(
    ("here", "target", "path"),
    [
        ("a/b.md", "zauber/licht.md", "zauber/licht.md"),
        ("a/b.md", "./zauber/licht.md", None),
        ("a/b.md", "../../zauber/licht.md", None),
        ("a/b.md", "/", "README.md"),
        ("README.md", "a", "a/README.md"),
        ("README.md", "zauber/", "zauber/licht.md"),
        ("README.md", "zauber/licht.md#user-content-hell", "zauber/licht.md"),
        ("README.md", "zauber/licht.md#\ufe0f-kampf", "zauber/licht.md"),
        ("a/b.md", "[[Licht", "a/tief/Licht.md"),
        ("zauber/licht.md", "[[Licht", "zauber/licht.md"),
        ("a/b.md", "[[zauber/Licht", "zauber/licht.md"),
        ("a/b.md", "[[auber/Licht", None),
        ("a/b.md", "[[../zauber/licht.md", "zauber/licht.md"),
        ("a/b.md", "[[Dr. Wer?", "Dr. Wer?.md"),
    ],
)
def test_where_a_link_leads(make_book, here, target, path):
    names = ("README.md", "a/b.md", "a/README.md", "zauber/licht.md", "a/tief/Licht.md", "Dr. Wer?.md")
    book = make_book(dict.fromkeys(names, "# Hell\n\n# ⚔️ Kampf\n"))
    to = resolve(book, book.pages[here], target)
    assert (to.page.path if isinstance(to, ToPage | ToMedia) else None) == path


@pytest.mark.parametrize(
    ("files", "move", "page", "changes"),
    [
        (VAULT, ("Regeln/Waffen.md", "Kampf/"), "Start.md", {"Regeln/": "Kampf/"}),
        (VAULT, ("Start.md", "Tief/Start.md"), "Tief/Start.md", {}),
        (
            VAULT,
            ("Regeln/Waffen.md", "Regeln/Gerät.md"),
            "Start.md",
            {"[[Waffen": "[[Gerät", "[[waffen": "[[Gerät", "/Waffen": "/Gerät", "(Waffen": "(Gerät"},
        ),
        (
            VAULT,
            ("Regeln/Waffen.md#dolchkurz", "Das Messer"),
            "Start.md",
            {"#Dolch kurz": "#Das Messer", "#Dolch%20kurz": "#Das%20Messer"},
        ),
        (SITE, ("regeln/kampf.md", "gefecht/nah.md"), "index.md", {"regeln/kampf": "gefecht/nah"}),
        (SITE, ("regeln/magie.md", "magie.md"), "index.md", {}),
        (SITE, ("regeln/kampf.md#grosse_waffen", "Äxte & Beile"), "index.md", {"große-waffen": "äxte--beile"}),
        (
            PRINTED,
            ("02.md#grosse_waffen_20", "Äxte"),
            "01.md",
            {"große-waffen-2.0": "äxte", "Große Waffen 2.0": "Äxte"},
        ),
        (PRINTED, ("01.md#anfang", "Beginn"), "01.md", {"1. Anfang": "Beginn"}),
        (
            {"rules/a/b.md": "[L](z/licht.md)", "rules/z/licht.md": ""},
            ("z/licht.md", "y/"),
            "rules/a/b.md",
            {"z/": "y/"},
        ),
        ({"a/x.md": "[[y]]", "b/y.md": "", "z.md": ""}, ("z.md", "a/y.md"), "a/x.md", {"[[y": "[[b/y"}),
    ],
)
def test_a_move_keeps_the_spelling(write_book, run, files, move, page, changes):
    root = write_book(files)
    wanted = (root / (page if (root / page).exists() else move[0])).read_text()
    for old, new in changes.items():
        wanted = wanted.replace(old, new)
    result = run(root, "move", *move)
    assert result.exit_code == 0 and "warning" not in result.output
    assert (root / page).read_text() == wanted
    assert "No errors." in run(root, "check").output


def proposal(*patches):
    return {"proposals/01-a.md": "---\ntitle: A\n---\n\n" + "".join(f"```patch\n{one}\n```\n\n" for one in patches)}


def test_patches_speak_the_dialect(write_book, run):
    patch = 'page: Start.md\nparagraph: "Es wirkt"\ndo: after\n---\nSiehe [[Waffen#Axt]].%%Mörder%%'
    words = "page: Start.md\ndo: substitute\nold: '[[Klingen]]'\nnew: '[[Waffen|Klingen]] %%Mörder%%'"
    root = write_book(VAULT | proposal(patch, words))
    assert run(root, "move", "Regeln/Waffen.md", "Gerät.md").exit_code == 0
    assert run(root, "build").exit_code == 0
    assert "Mörder" not in published(root)
    before = (root / "Start.md").read_text()
    assert run(root, "proposal", "accept", "1").exit_code == 0
    after = (root / "Start.md").read_text()
    assert "> Es ==wirkt==.\n>\n> Siehe [[Gerät#Axt]].%%Mörder%%\n" in after and "[[Gerät|Klingen]]" in after
    assert run(root, "proposal", "reopen", "1").exit_code == 0 and (root / "Start.md").read_text() == before


@pytest.mark.parametrize("place", ['paragraph: "Siehe [[b|dort]]"', 'paragraph: "[!tip] Rat"', "block: 1"])
def test_a_patch_that_names_its_place_as_typed_still_finds_it(write_book, run, place):
    blocks = {
        'paragraph: "Siehe': "Siehe [[b|dort]].",
        'paragraph: "[': "> [!tip] Rat",
        "block": "!!! note\n    Kasten",
    }
    text = "\n\n".join(blocks.values()) + "\n"
    root = write_book({"rules/a.md": text, "rules/b.md": ""} | proposal(f"page: a.md\n{place}\ndo: replace\n---\nNeu"))
    assert run(root, "proposal", "accept", "1").exit_code == 0
    old = next(block for start, block in blocks.items() if place.startswith(start))
    assert (root / "rules/a.md").read_text() == text.replace(old.removeprefix("> "), "Neu")
