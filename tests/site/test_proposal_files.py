"""Images and other files that lie beside a proposal."""

from urllib.parse import unquote, urljoin

import pytest

from built_site import BuiltSite
from proposal_books import PAGES, findings, patch, proposal, snapshot

IN_PATCH = patch("page: welt/größe.md | do: end", "![Maße](<bilder/Große Maße.png>)")
BOOK = {
    **PAGES,
    "proposals/01-a.md": proposal("![Skizze](skizze.png) und [Blatt](blatt.pdf)\n", IN_PATCH),
    "proposals/skizze.png": "Skizze",
    "proposals/blatt.pdf": "Blatt",
    "proposals/bilder/Große Maße.png": "Maße",
    "proposals/privat.png": "Privat",
}


def shown(site, url):
    sources = (unquote(urljoin(f"/{url}", image.get("src"))) for image in site.article(url).iter("img"))
    return [(site.folder / source[1:]).read_text() for source in sources]


@pytest.mark.parametrize("engine", ["mkdocs", "zensical"])
def test_they_show_on_the_site_in_the_preview_and_in_the_wiki(write_book, run, engine):
    pytest.importorskip(engine)
    root = write_book(BOOK)
    assert "No errors." in run(root, "build", "--engine", engine).output
    site = BuiltSite(root, root / "build/site")
    assert shown(site, "vorschlaege/01-a/") == ["Skizze", "Maße"]
    assert shown(site, "vorschau/welt/größe/") == ["Maße"]
    assert (site.folder / "vorschlaege/blatt.pdf").is_file()
    assert not list(site.folder.rglob("privat.png"))
    assert snapshot(root / "build/dokuwiki/media").keys() == {
        "proposals/skizze.png",
        "proposals/blatt.pdf",
        "proposals/bilder/grosse_masse.png",
    }
    page = (root / "build/dokuwiki/pages/vorschlaege/vorschlag_1.txt").read_text()
    assert "{{proposals:skizze.png|Skizze}}" in page
    assert "{{proposals:bilder:grosse_masse.png|Maße}}" in page


def test_the_rules_show_it_with_the_proposal_applied(write_book, run):
    root = write_book(BOOK)
    assert run(root, "build", "--with", 1).exit_code == 0
    assert shown(BuiltSite(root, root / "build/site"), "welt/größe/") == ["Maße"]


def test_proposals_may_lie_inside_the_rules(write_book, run):
    files = {name.replace("proposals/", "rules/vorschlaege/"): content for name, content in BOOK.items()}
    root = write_book({**files, "mkdocs.yml": "plugins: [{regelwerk: {proposals: rules/vorschlaege}}]"})
    assert run(root, "build").exit_code == 0
    assert shown(BuiltSite(root, root / "build/site"), "vorschlaege/01-a/") == ["Skizze", "Maße"]


def test_the_pages_own_text_does_not_borrow_from_a_proposal(write_book, run):
    root = write_book({**BOOK, "rules/welt/größe.md": "# Größe\n\n![S](skizze.png)\n"})
    assert findings(run, root, "--with", 1) == [("error", "link-missing-image")]


def test_a_deleted_image_is_missed_despite_the_cache(write_book, run):
    root = write_book(BOOK)
    assert findings(run, root) == []
    (root / "proposals/skizze.png").unlink()
    assert findings(run, root) == [("error", "link-missing-image")]


def test_two_files_with_one_wiki_id_fail_no_book(write_book, run):
    root = write_book({**BOOK, "proposals/_privat.png": ""})
    assert findings(run, root) == [("warning", "media-duplicate-id")]


def test_they_are_still_found_after_the_page_has_moved(write_book, run):
    root = write_book(BOOK)
    assert run(root, "move", "welt/größe.md", "größe.md").exit_code == 0
    assert findings(run, root) == []


def test_accept_copies_what_a_patch_shows_to_its_page(write_book, run):
    root = write_book({**BOOK, "proposals/bilder/Große Maße.png": (image := b"\x89PNG\x00\xff")})
    before = snapshot(root)
    assert "to rules/welt/bilder/Große Maße.png." in run(root, "proposal", "accept", 1, "--dry-run").output
    assert snapshot(root) == before
    assert run(root, "proposal", "accept", 1).exit_code == 0
    assert snapshot(root).keys() - before.keys() == {"rules/welt/bilder/Große Maße.png"}
    assert (root / "rules/welt/bilder/Große Maße.png").read_bytes() == image
    assert findings(run, root) == []
    assert run(root, "proposal", "reopen", 1).exit_code == run(root, "proposal", "accept", 1).exit_code == 0


def test_accept_refuses_two_files_for_one_name(write_book, run):
    files = {f"proposals/{n}/x.png": str(n) for n in (1, 2)}
    files |= {
        f"proposals/{n}/0{n}-a.md": proposal(patch(f"page: {page} | do: end", "![X](x.png)"))
        for n, page in ((1, "index.md"), (2, "kampf.md"))
    }
    root = write_book({**PAGES, **files})
    before = snapshot(root)
    assert "another one has that name" in run(root, "proposal", "accept", 1, 2).output
    assert snapshot(root) == before
