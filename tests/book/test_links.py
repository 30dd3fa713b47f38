import pytest

from regelwerk.book.links import ToPage, resolve
from regelwerk.checks.report import check_book

FILES = {
    "rules/werte.md": "## Rüstung & Größe\n## Stärke {#kraft}\n## Notizen\n## Notizen\nText {#stelle}\n",
    "rules/Große Waffen.md": "x",
    "rules/kampf.md": "## Parade\n**Bewegung im Zeitstrahl.** Text",
    "rules/kampf/index.md": "x",
    "rules/kampf/parade.md": "x",
    "rules/karte.png": b"png",
    "rules/hier.md": "x",
}


@pytest.mark.parametrize(
    ("target", "page", "anchor"),
    [
        ("werte.md#ruestung_groesse", "werte.md", "ruestung_groesse"),
        ("werte.md#rustung-groe", "werte.md", "ruestung_groesse"),
        ("werte.md#rüstung--größe", "werte.md", "ruestung_groesse"),
        ("werte.md#st%C3%A4rke", "werte.md", "staerke"),
        ("werte.md#kraft", "werte.md", "staerke"),
        ("werte.md#notizen_1", "werte.md", "notizen1"),
        ("werte.md#notizen-1", "werte.md", "notizen1"),
        ("werte.md#top", "werte.md", "top"),
        ("werte.md#stelle", "werte.md", "stelle"),
        ("Gro%C3%9Fe%20Waffen.md", "Große Waffen.md", ""),
        ("/kampf/parade/", "kampf/parade.md", ""),
        ("kampf/", "kampf/index.md", ""),
        ("kampf.html", "kampf.md", ""),
        ("../werte/#stärke", "werte.md", "staerke"),
        ("kampf\\parade.md", "kampf/parade.md", ""),
    ],
)
def test_spellings_of_a_link(make_book, target, page, anchor):
    book = make_book(FILES)
    found = resolve(book, book.pages["hier.md"], target)
    assert isinstance(found, ToPage)
    assert (found.page.name, found.anchor) == (page, anchor)


@pytest.mark.parametrize(
    ("text", "code", "column", "hint"),
    [
        ("[x](kampf.md#parde)", "link-missing-anchor", 5, "Did you mean `#parade`?"),
        ("[x](kampf.md#bewegung_im_zeitstrahl)", "link-missing-anchor", 5, "only bold text"),
        ("[x](Kampf.md)", "link-missing-page", 5, "Did you mean `kampf.md`?"),
        ("[x](parade.md#a)", "link-missing-page", 5, "Did you mean `kampf/parade.md#a`?"),
        ("![x](karte.jpg)", "link-missing-image", 6, "Did you mean `karte.png`?"),
        ('<img class="breit" src="krte.png">', "link-missing-image", 25, "Did you mean `karte.png`?"),
        ("[x]({{ 1 + 1 }}/kampf)", "markdown-broken-link", 5, "no templates"),
        ('<img src="{{ ordner }}/karte.png">', "link-missing-image", 11, "no templates"),
        ("[x](bogen.pdf)", "link-missing-file", 5, "Create it"),
        ("[x](javascript:alert(1))", "link-runs-code", 5, "Remove it"),
        ("[x]()", "link-empty", 5, "Put a page"),
    ],
)
def test_broken_links(make_book, text, code, column, hint):
    [found] = check_book(make_book(FILES | {"rules/hier.md": text})).diagnostics
    assert (found.code, str(found.location)) == (code, f"rules/hier.md:1:{column}")
    assert hint in found.hint


def test_links_in_code_and_to_the_web_are_not_checked(make_book):
    text = "`[x](fehlt.md)` <https://example.org> [m](mailto:a@example.org)\n\n```\n[x](fehlt.md)\n```"
    assert check_book(make_book({"rules/a.md": text})).diagnostics == ()


def test_links_in_action_cards_are_checked(make_book):
    text = "```action\nname: zielen\nArt: Aktion\nVZ: 4\nProbe: siehe [Licht](licht.md)\n```"
    [found] = check_book(make_book({"rules/a.md": text})).diagnostics
    assert (found.code, str(found.location)) == ("link-missing-page", "rules/a.md:5:22")
