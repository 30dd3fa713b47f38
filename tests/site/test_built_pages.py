"""The built HTML: every link resolves, it shows what the checker saw, and authors' text stays text."""

import json
import re
from urllib.parse import unquote, urljoin, urlsplit

import pytest

from built_site import AWKWARD, classes, text, with_class
from regelwerk.book.files.loader import load_book
from regelwerk.book.links import ToPage, resolve
from regelwerk.document import tree
from regelwerk.document.walk import find, plain_text, rewrite
from regelwerk.presentation.blocks import Presenter

TOOLTIPS = ("title", "aria-label", "alt", "content")
MOVED = {"kampf.md": "kampf-2/", "kampf/README.md": "kampf/README-2/"}
GENERATED = {
    "rw-card",
    "rw-formulas",
    "rw-example",
    "rw-marker",
    "rw-backlinks",
    "footnote-ref",
    "rw-back",
    "headerlink",
}


def url_of(book, name):
    moved = MOVED.get(name) if "kampf/index.md" in book.pages else None
    return moved or (name.removesuffix(".md") + "/").removesuffix("index/")


def targets(element):
    return [one.get(key) for one in element.iter() for key in ("href", "src", "xlink:href") if key in one.attrib]


def followed(url, target):
    found = urlsplit(urljoin(f"/{url}", target))
    return unquote(found.path).lstrip("/"), unquote(found.fragment)


def test_every_link_and_anchor_resolves(each_site):
    ids = {url: [one.get("id") for one in page.iter() if one.get("id")] for url, page in each_site.pages.items()}
    broken, seen = [], 0
    for url, page in each_site.pages.items():
        for target in targets(page) if url != "404.html" else ():
            if not urlsplit(target).scheme:
                seen += 1
                path, anchor = followed(url, target)
                exists = path in ids or (each_site.folder / path).is_file()
                if target.startswith("/") or not exists or (anchor and anchor not in ids[path]):
                    broken.append((url, target))
    assert seen > 500
    assert broken == []
    assert {url: found for url, found in ids.items() if len(found) != len(set(found))} == {}


def written(element):
    """The elements that stand for what the author wrote in Markdown."""
    for child in element:
        if GENERATED.isdisjoint(classes(child)):
            yield child
            yield from written(child)


def as_checked(book, page):
    """The page's tree, with the values of its claims and the tables of its data files."""
    presenter = Presenter(book, page)

    def shown(node):
        if isinstance(node, tree.Executable):
            return presenter.shown(node).blocks if node.kind == "table" else ()
        return presenter.claim(node) if isinstance(node, tree.Claim) else None

    return rewrite(page.document, shown)


def words(nodes):
    return " ".join(plain_text(nodes).split())


def test_headings_lists_links_and_cells_are_those_that_the_checker_saw(each_site):
    book = load_book(each_site.book)
    pages = [page for name, page in book.pages.items() if name not in ("fremdes.md", "wiki.md")]
    assert len(pages) > 10
    for page in pages:
        url, document = url_of(book, page.name), as_checked(book, page)
        shown = list(written(each_site.article(url)))
        headings = [(int(one.tag[1]), text(one), one.get("id")) for one in shown if one.tag[1:].isdigit()]
        assert headings == [section[:3] for section in page.outline.sections], page

        cells = [(one.tag == "th", text(one), int(one.get("colspan", 1))) for one in shown if one.tag in ("th", "td")]
        assert cells == [(one.header, words(one.children), one.colspan) for one in find(document, tree.Cell)], page

        lists = [
            (one.tag == "ol", int(one.get("start", 1)), [text(item) for item in one])
            for one in shown
            if one.tag in ("ul", "ol") and "value" not in one[0].attrib  # not the footnotes
        ]
        expected = [(one.ordered, one.start, [words([i]) for i in one.children]) for one in find(document, tree.List)]
        assert lists == expected, page

        links = [(text(one), *followed(url, one.get("href"))) for one in shown if "href" in one.attrib]
        leads = [(words(one.children), resolve(book, page, one.target)) for one in find(document, tree.Link)]
        wanted = [(label, url_of(book, to.page.name), to.anchor) for label, to in leads if isinstance(to, ToPage)]
        assert sorted(links) == sorted(wanted), page


def test_both_engines_give_the_same_content(awkward, awkward_zensical):
    def content(site):
        articles = {url: site.article(url) for url in site.pages if url != "404.html"}
        return {
            url: (
                text(one),
                [part.tag for part in one.iter() if part.get("id") != "__skip"],
                [followed(url, target) for target in targets(one)],
            )
            for url, one in articles.items()
        }

    assert content(awkward_zensical) == content(awkward)
    assert (awkward_zensical.folder / "assets/regelwerk/site.js").is_file()


def test_titles_owners_notes_and_figure_names_stay_text(each_engine):
    assert [url for url, page in each_engine.pages.items() if page.find(".//b") is not None] == []
    page, proposal = each_engine.pages["texte/"], each_engine.article("vorschlaege/01-wild/")
    assert text(page.find(".//title")) == f"{AWKWARD} - {AWKWARD}"
    assert text(page.find(".//h1")) == AWKWARD
    assert {AWKWARD, f"Zweitens {AWKWARD}"} <= {text(link) for link in with_class(page, "md-nav__link")}
    assert AWKWARD in text(with_class(page, "rw-card-head")[0])
    assert AWKWARD in [text(cell) for cell in page.iter("td")]
    assert "<b>Jörg</b>" in text(with_class(page, "rw-figure")[0])
    assert text(proposal.find(".//h1")) == f"1. {AWKWARD}"
    assert AWKWARD in [text(one) for one in proposal.iter("dd")]
    assert text(with_class(proposal, "rw-notes")[0]) == f"24.12.2026: {AWKWARD}"
    assert AWKWARD in [one.get("value") for one in each_engine.article("vorschlaege/").iter("option")]


def test_nothing_is_escaped_twice(each_engine):
    for url, page in each_engine.pages.items():
        assert {one.get("title") for one in with_class(page, "md-logo")} == {AWKWARD}, url
        shown = [text(page.find(".//title")), *(one.get(key, "") for one in page.iter() for key in TOOLTIPS)]
        shown += (text(one) for tag in ("a", "label", "h1", "option") for one in page.iter(tag))
        assert [one for one in shown if re.search(r"&(?:amp|lt|gt|quot|#\w+);", one)] == [], url


def test_no_code_of_a_page_reaches_the_site(each_engine):
    for url, page in each_engine.pages.items():
        assert [key for one in page.iter() for key in one.attrib if key.startswith("on")] == [], url
        assert [one for one in page.iter("script") if "window.ran" in (one.text or "")] == [], url
        assert [target for target in targets(page) if "script:" in target.lower()] == [], url
    article = each_engine.article("fremdes/")
    assert article.find(".//iframe") is None
    assert {"../kampf-2/", "../kampf/", "../Karte%20gro%C3%9F.svg"} <= {*targets(article)}
    assert "Ende" in text(article)
    assert "site-html-removed" in each_engine.output
    assert "site-external-image" in each_engine.output


def test_imported_wiki_markup_shows_properly(each_engine):
    article = each_engine.article("wiki/")
    (tip,) = with_class(article, "rw-wrap-tip")
    assert text(tip) == "Ein Tipp zu Würfeln, rot, fehlt."
    assert targets(tip) == ["https://en.wikipedia.org/wiki/W%C3%BCrfel"]
    assert [text(one) for one in with_class(tip, "rw-missing")] == ["fehlt"]
    assert [one.get("style") for one in tip.iter("span")] == ["color:#900"]
    assert "NOTOC" not in text(article)
    assert "Die Parade kostet acht Punkte" in text(article)
    assert (article.find(".//img").get("width"), article.find(".//img").get("class")) == ("40", "rw-right")
    rows = [[(one.tag, one.get("rowspan"), one.get("colspan")) for one in row] for row in article.iter("tr")]
    assert rows[1:] == [[("th", None, None), ("td", "2", None)], [("th", None, None)], [("td", None, "2")]]


def test_a_proposal_shows_its_place_its_changed_words_and_its_impact(awkward):
    article = awkward.article("vorschlaege/01-wild/")
    assert text(with_class(article, "rw-place")[0]).startswith("Wo. Kampf: ")
    (before,), (after,) = with_class(article, "rw-before"), with_class(article, "rw-after")
    assert ([text(one) for one in before.iter("del")], [text(one) for one in after.iter("ins")]) == (
        ["acht"],
        ["sechs"],
    )
    assert [text(one) for one in with_class(article, "rw-context")] == ["Rüstung & Größe"]
    assert "../../kampf-2/#ruestung_groesse" in targets(with_class(article, "rw-impact")[0])


def test_only_a_pending_proposal_marks_the_section_that_it_would_change(awkward):
    article = awkward.article("kampf-2/")
    (marker,) = with_class(article, "rw-marker")
    assert targets(marker) == ["../vorschlaege/01-wild/"]
    assert list(article)[list(article).index(article.find("h2")) + 1][0] is marker
    assert "acht Punkte" in text(article)
    assert [text(one) for one in with_class(article, "rw-backlinks")[0].iter("a")] == [
        "Aus dem Wiki",
        "Fremdes",
        "Größe & Gewicht",
        "Start",
    ]


def test_links_stay_inside_the_preview(each_site):
    previews = [url for url in each_site.pages if url.startswith("vorschau/") and url != "vorschau/"]
    assert len(previews) >= 3
    for url in previews:
        article = each_site.article(url)
        own = [one for name in ("rw-banner", "rw-legend", "rw-by") for one in with_class(article, name)]
        leaving = {one for part in own for one in part.iter("a")}
        links = [one.get("href") for one in article.iter("a") if one.get("href") and one not in leaving]
        paths = {followed(url, target)[0] for target in links if not urlsplit(target).scheme}
        assert {path for path in paths if not path.startswith("vorschau/")} == set(), url


def test_the_preview_holds_the_pending_changes_and_is_not_searched(awkward):
    assert "Die Parade kostet acht sechsV1 Punkte, siehe Fremdes." in text(awkward.article("vorschau/kampf-2/"))
    index = json.loads((awkward.folder / "search/search_index.json").read_text())
    places = {entry["location"].partition("/")[0] for entry in index["docs"]}
    assert "kampf-2" in places
    assert "vorschau" not in places
    assert [entry["location"] for entry in index["docs"] if "Parade kostet acht" in entry["text"]] == [
        "kampf-2/#ruestung_groesse"
    ]


@pytest.mark.parametrize("component", ["rw-card", "rw-formulas", "rw-checked", "rw-timeline", "rw-chart", "rw-ruling"])
def test_the_bundled_book_shows(bundled, component):
    assert any(with_class(page, component) for url, page in bundled.pages.items() if not url.startswith("vor"))


def test_the_bundled_start_page_leads_to_the_four_games(bundled):
    games = {"spielregeln/", "faint/", "sturm/", "umgekehrte_initiative/"}
    assert games <= {*targets(bundled.article(""))}
