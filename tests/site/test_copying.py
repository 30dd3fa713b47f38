"""„Für DokuWiki kopieren“: what the buttons give, as real DokuWiki shows it, and pressing them in a browser."""

import re
from base64 import b64decode
from pathlib import Path

import pytest
from playwright.sync_api import expect

from built_site import parse, text, with_class
from proposal_books import PAGES, patch, proposal, substitution
from proposed_book import code_blocks
from regelwerk.book.files.loader import load_book
from regelwerk.proposals.overlay import with_proposals
from regelwerk.site.staged_site import Wishes, stage_site
from regelwerk.wiki.export import export_book
from wiki_html import outline

LEFTOVERS = re.compile(r"\{=|\{\{|\[\[|\]\(|```|\*\*|%%|==|[|^]|\{\w+:|!!!")


def markup_of(box):
    return with_class(box, "rw-markup")[0].text


def is_whole(box):
    return "rw-whole" in box.get("class")


@pytest.fixture(scope="module")
def buttons(bundled):
    """The box around each, by the address of its page and its number there."""
    pages = {url: with_class(page, "rw-wiki") for url, page in bundled.pages.items()}
    return {(url, at): box for url, boxes in pages.items() for at, box in enumerate(boxes)}


@pytest.fixture(scope="module")
def wiki(bundled, make_wiki):
    wiki, folder = make_wiki(), bundled.book / "build/dokuwiki/pages"
    files = {":".join(one.relative_to(folder).with_suffix("").parts): one for one in folder.rglob("*.txt")}
    wiki.store({page_id: file.read_text("utf-8") for page_id, file in files.items()})
    return wiki


def test_every_button_of_the_bundled_book_renders_in_dokuwiki(bundled, buttons, wiki):
    """With the pictures that stand beside it uploaded, and no others."""
    for box in buttons.values():
        named = {text(link): link.get("href") for link in with_class(box, "rw-upload")}
        assert {*re.findall(r"\{\{:?([^?|}]+)", markup_of(box))} == named.keys()
        for media_id, address in named.items():
            (file := wiki.data / "media" / media_id.replace(":", "/")).parent.mkdir(exist_ok=True)
            file.write_bytes(b64decode(address.partition(",")[2]))
    shown = wiki.render({f"ganz:anderswo:{at}": markup_of(box) for at, box in enumerate(buttons.values())})
    assert len(shown) > 2 * len([*(bundled.book / "proposals").glob("*.md")])
    for place, html in zip(buttons, shown.values(), strict=True):
        prose = text(parse(re.sub(r"<pre.*?</pre>", "", html, flags=re.DOTALL)))
        assert prose and not LEFTOVERS.search(prose) and "wikilink2" not in html, (place, prose)


def test_a_whole_proposal_holds_the_text_of_each_of_its_buttons(bundled, buttons, wiki):
    wholes = {url: markup_of(box) for (url, _at), box in buttons.items() if is_whole(box)}
    assert len(wholes) == len([*(bundled.book / "proposals").glob("*.md")])
    offered = code_blocks(*wiki.render({"a": wiki.page_file("vorschlaege:markup").read_text("utf-8")}).values())
    for url, html in zip(wholes, wiki.render(dict(enumerate(wholes.values()))).values(), strict=True):
        own = [markup_of(box) for (page, _at), box in buttons.items() if page == url and not is_whole(box)]
        assert code_blocks(html) == own and {*own} <= {*offered}, url


def test_a_copied_text_looks_as_it_will_once_it_is_adopted(bundled, buttons, wiki):
    """Block for block: a table that lacks its head, or a piece of a sentence, is not found."""
    checked = 0
    for number in (3, 7, 11):
        adopted = export_book(with_proposals(load_book(bundled.book), [str(number)])).pages
        pages = "".join(map(outline, wiki.render(dict(adopted)).values()))
        prefix = f"vorschlaege/{number:02}-"
        own = [box for (url, _at), box in buttons.items() if url.startswith(prefix) and not is_whole(box)]
        for html in wiki.render({f"anderswo:{at}": markup_of(box) for at, box in enumerate(own)}).values():
            assert without_addresses(outline(html)) in without_addresses(pages)
            checked += 1
    assert checked > 10


def without_addresses(html):
    return re.sub(r"<a [^>]*>", "<a>", html)


def test_pressing_the_buttons_fills_the_clipboard(visit, bundled):
    page = visit(bundled, "vorschlaege/03-gelegenheitsangriff/", permissions=["clipboard-read", "clipboard-write"])

    def copied(button):
        button.click()
        expect(page.locator(".rw-copy:focus")).to_contain_text("Kopiert")
        return page.evaluate("navigator.clipboard.readText()")

    table = copied(page.get_by_role("button", name="Für DokuWiki kopieren", exact=True).last)
    assert table.startswith("^ Handlung ^ Gruppe ^\n") and table.endswith("\n| Gelegenheitsangriff | Angriff |")
    whole = copied(page.get_by_role("button", name="ganzen Vorschlag"))
    assert whole.startswith("===== Vorschlag 3 – Gelegenheitsangriff =====") and f"<code>\n{table}\n</code>" in whole
    link = page.locator(".rw-upload").first
    with page.expect_download() as download:
        link.click()
    assert f":{download.value.suggested_filename}?" in whole and b"<svg" in Path(download.value.path()).read_bytes()


TABLE = "^ Rüstung ^ Abzug ^\n| Leder | 1 |\n| Kette | 2 |"
ROW = patch("section: Ausweichen | table: Rüstung | do: end", "| Platte | 3 |")


def boxes(root):
    page = stage_site(load_book(root), Wishes(), []).pages["vorschlaege/01-a.md"].text
    return [box for box in with_class(parse(page), "rw-wiki") if not is_whole(box)]


@pytest.mark.parametrize(
    ("change", "offered"),
    [
        (ROW, [TABLE + "\n| Platte | 3 |"]),
        (patch("section: Aktionen | list: Attacke | do: end", "- Finte"), ["  * Attacke\n  * Rückzug\n  * Finte"]),
        (substitution("Leder", "Stoff"), [TABLE.replace("Leder", "Stoff")]),
        (
            patch("do: substitute | old: dauert | new: braucht | count: 2"),
            ["**Dauer.** Die Attacke braucht 8 IP.", "**Dauer.** Die Parade braucht 6 IP."],
        ),
        (patch("section: Parade | do: after", "# Finte\n\nKostet []{= attacke_vz}."), ["==== Finte ====\n\nKostet 8."]),
        (patch("section: Parade | do: replace", "Sie gelingt."), ["==== Parade ====\n\nSie gelingt."]),
        (patch("page: index.md | do: replace", "Leer."), ["====== Start ======\n\nLeer."]),
        (patch('section: Parade | paragraph: "Dauer." | do: replace', "Kurz."), ["Kurz."]),
        (patch("do: end", "```rules hidden\ngeheim = 1\n```"), []),
    ],
)
def test_a_button_gives_whole_blocks(write_book, change, offered):
    assert [*map(markup_of, boxes(write_book({**PAGES, "proposals/01-a.md": proposal(change)})))] == offered


def test_an_adopted_row_still_comes_with_its_table_and_a_section_with_its_heading(write_book, run):
    section = patch("section: Parade | do: replace", "Sie gelingt.\n\nImmer.")
    root = write_book({**PAGES, "proposals/01-a.md": proposal(ROW, substitution("Einführung", "Einstieg"), section)})
    pending = [*map(markup_of, boxes(root))]
    assert run(root, "proposal", "accept", 1).exit_code == 0
    assert [*map(markup_of, boxes(root))] == pending and len(pending) == 3


def test_a_picture_is_named_for_upload(write_book):
    change = patch("do: end", "![Skizze](Große%20Skizze.png)")
    (box,) = boxes(write_book({**PAGES, "proposals/01-a.md": proposal(change), "rules/Große Skizze.png": b"png"}))
    (link,) = with_class(box, "rw-upload")
    assert markup_of(box).startswith("{{:grosse_skizze.png") and link.get("download") == "grosse_skizze.png"
    assert "diese Datei" in text(box) and link.get("href").endswith("Skizze.png")
