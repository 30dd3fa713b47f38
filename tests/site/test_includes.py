"""Pages that the wiki's include plugin puts into others, and the anchors that plugins give."""

import pytest

from built_site import BuiltSite, text, with_class
from regelwerk.book import includes

KAMPF = """
    # Kampf

    Ein Hieb dauert []{= 2 + 2} IP[^a]. [Axt](axt.md)

    ## Parade

    Sie `<wrap #tief />`{=dokuwiki}wehrt ab.

    ### Schild

    Er hilft.

    ## Flucht

    Sie endet.

    [^a]: Meistens.
    """
BOOK = {"rules/regeln/kampf.md": KAMPF, "rules/regeln/axt.md": "# Axt\n"}


def raw(markup):
    return f"`{markup}`{{=dokuwiki}}"


@pytest.fixture(scope="module")
def site(tmp_path_factory, run):
    pages = {
        "ganz": raw("{{page>spiel:regeln:kampf}}"),
        "teil": "```{=dokuwiki}\n{{section>.:regeln:kampf#Parade&noheader}}\n```",
        "anfang": "- " + raw("{{page>.regeln:kampf&firstseconly}}"),
        "link": raw("{{page>.regeln:kampf&linkonly}}"),
        "ordner": raw("{{namespace>.regeln}}"),
        "hin": "Hin " + raw("{{page>her}}"),
        "her": "Her " + raw("{{page>hin}}"),
        "index": f"{raw('<WRAP tip #kasten>')}a{raw('</WRAP>')} [a](#kasten) [b](ganz.md#Parade) [c](teil.md#tief)",
    }
    root = tmp_path_factory.mktemp("buch")
    files = {f"rules/{name}.md": f"# Titel\n\n{body}\n" for name, body in pages.items()}
    files |= {name: content.replace("\n    ", "\n") for name, content in BOOK.items()}
    for name, content in (files | {"mkdocs.yml": "plugins: [{regelwerk: {wiki: {namespace: spiel}}}]"}).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(content, "utf-8")
    result = run(root, "build")
    assert result.exit_code == 0 and "warning" not in result.output, result.output
    return BuiltSite(root, root / "build/site")


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        (
            "ganz/",
            "Kampf Ein Hieb dauert 4 IPa. Axt Parade Sie wehrt ab. Schild Er hilft. Flucht Sie endet. a Meistens.",
        ),
        ("teil/", "Sie wehrt ab. Schild Er hilft."),
        ("anfang/", "Kampf Ein Hieb dauert 4 IPa. Axt a Meistens."),
        ("ordner/", "Axt"),
        ("hin/", "Titel Her → Titel"),
    ],
)
def test_the_site_shows_included_text(site, url, shown):
    assert text(with_class(site.article(url), "rw-included")[0]) == shown


def test_links_lead_into_and_out_of_included_text(site):
    assert "../regeln/axt/" in [link.get("href") for link in site.article("ganz/").iter("a")]
    assert "→ Kampf" in text(site.article("link/"))
    for url, anchor in (("", "kasten"), ("ganz/", "parade"), ("teil/", "tief")):
        assert f"{url}#{anchor}" in [link.get("href") for link in site.article("").iter("a")]
        assert anchor in [one.get("id") for one in site.article(url).iter()]


@pytest.mark.parametrize(
    ("markup", "valid", "missing"),
    [
        ("<wrap #anker />", "anker", "anke"),
        ("<color #fff>", "kampf", "fff"),
        ("{{page>regeln:kampf}}", "kampf1", "kampf2"),
        ("{{page>regeln:kampf#parade}}", "schild", "flucht"),
        ("{{page>regeln:kampf#parade&noheader}}", "tief", "parade"),
    ],
)
def test_anchors_from_plugins_are_valid_and_exported(write_book, run, markup, valid, missing):
    links = f"[a](a.md#{valid})\n\n[b](a.md#{missing})\n"
    root = write_book(BOOK | {"rules/a.md": f"# Kampf\n\n{raw(markup)}\n", "rules/b.md": links})
    shown = run(root, "export").output
    assert shown.count("link-missing-anchor") == 1 and f"no heading `#{missing}`" in shown
    assert f"[[a#{valid}|a]]" in (root / "build/dokuwiki/pages/b.txt").read_text()


def test_move_mends_a_link_to_an_included_heading(write_book, run):
    root = write_book(BOOK | {"rules/a.md": raw("{{page>regeln:kampf}}"), "rules/b.md": "[a](a.md#parade)\n"})
    assert run(root, "move", "regeln/kampf.md#parade", "Abwehr").exit_code == 0
    assert (root / "rules/b.md").read_text() == "[a](a.md#abwehr)\n"


def test_a_proposal_that_takes_an_included_heading_away_is_noticed(write_book, run):
    patch = "```patch\npage: regeln/kampf.md\ndo: substitute\nold: Parade\nnew: Abwehr\n```\n"
    files = {"rules/a.md": raw("{{page>regeln:kampf}}"), "rules/b.md": "[a](a.md#parade)\n"}
    root = write_book(BOOK | files | {"proposals/1-a.md": f"---\ntitle: A\nstatus: offen\n---\n\n{patch}"})
    assert "With proposal 1: `a.md` has no heading `#parade`" in run(root, "check").output


def test_includes_that_multiply_end_as_links(write_book, run, monkeypatch):
    monkeypatch.setattr(includes, "MAX_INCLUDES", 5)
    root = write_book({f"rules/s{n}.md": f"# S\n\n{raw(f'{{{{page>s{n + 1}}}}}')} " * 2 for n in range(6)})
    assert run(root, "build").exit_code == 0
    article = BuiltSite(root, root / "build/site").article("s0/")
    assert len(with_class(article, "rw-included")) == 5 and "→ S" in text(article)
