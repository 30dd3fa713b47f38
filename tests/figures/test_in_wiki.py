"""A scene's picture on its way into real DokuWiki."""

import xmlrpc.client
from importlib.metadata import EntryPoint
from urllib.parse import quote

import pytest

from real_wiki import PASSWORD
from regelwerk.document import tree
from regelwerk.document.walk import find
from regelwerk.presentation.plain_pages import generated_media, is_generated, plain_blocks
from regelwerk.resolvers import registry
from regelwerk.wiki.export import export_book

SCENE = """```scene
resolver: race
title: 'Lauf <a href> & {{ Sprung }} | "Ziel"'
steps:
  - {who: <script>Jörg, takes: 7}
```
"""


@pytest.fixture(autouse=True)
def race(monkeypatch):
    monkeypatch.setitem(registry.installed(), "race", EntryPoint("race", "figure_samples:Race", registry.GROUP))


def plain_document(book, page):
    return tree.Document(plain_blocks(book, page, page.document.children))


def test_the_picture_stands_between_caption_and_table(make_book):
    book = make_book({"rules/läufe/sprint.md": SCENE})
    page = book.pages["läufe/sprint.md"]
    caption, picture, table = plain_document(book, page).children
    (image,) = picture.children
    assert isinstance(table, tree.Table) and caption.span == picture.span == page.document.children[0].span
    assert image.alt == 'Zeitstrahl: Lauf <a href> & {{ Sprung }} | "Ziel"'
    assert [f"/{name}" for name in generated_media(book, page)] == [image.target]
    assert is_generated(image.target) and not is_generated("regelwerk-figures/karte.svg")


def test_a_name_changes_with_the_picture_and_with_nothing_else(make_book):
    quoted = "# Neu\n\n" + "".join(f"> {line}\n" for line in SCENE.splitlines())
    book = make_book({"rules/a.md": SCENE, "rules/b.md": quoted, "rules/c.md": SCENE.replace("7", "8")})
    first, moved, changed = (
        [image.target for image in find(plain_document(book, page), tree.Image)] for page in book.pages.values()
    )
    assert first == moved != changed


def test_a_scene_that_stops_has_no_picture(make_book):
    book = make_book({"rules/a.md": SCENE + "\n" + SCENE.replace("takes: 7", "takes: bald")})
    assert len(generated_media(book, book.pages["a.md"])) == 1
    assert isinstance(plain_document(book, book.pages["a.md"]).children[-1], tree.CodeBlock)


def test_dokuwiki_takes_the_picture_and_shows_it(make_book, make_wiki, browser):
    export = export_book(make_book({"rules/läufe/sprint.md": SCENE}))
    ((media_id, content),) = export.media.items()
    wiki = make_wiki()
    wiki.open_api("* @ALL 1\n* @user 16\n")
    wiki.store(export.pages)
    with wiki.serving() as url, browser.new_page(viewport={"width": 390, "height": 800}) as page:
        address = url.replace("//", f"//autorin:{quote(PASSWORD)}@") + "lib/exe/xmlrpc.php"
        with xmlrpc.client.ServerProxy(address) as api:
            assert api.wiki.putAttachment(media_id, content, {"ow": False}) == media_id
        page.goto(f"{url}doku.php?id=laeufe:sprint")
        image = page.locator(".page img.media")
        image.scroll_into_view_if_needed()
        assert image.evaluate("image => image.decode().then(() => image.naturalWidth)") == 420
        assert "Ziel" in image.get_attribute("alt") and image.bounding_box()["width"] <= 390

        with page.expect_response("**/fetch.php*") as fetched:
            image.click()
        assert "default-src 'none'" in fetched.value.headers["content-security-policy"]
        name = page.locator(".rw-lane text").first
        assert name.text_content() == "<script>Jörg" and name.is_visible()
