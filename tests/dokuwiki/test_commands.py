"""`import` and `export` from the outside."""

import re

import pytest

from wiki_html import exact, outline


def files_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def data(tmp_path):
    def write(files):
        for name, content in files.items():
            (tmp_path / "data" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "data" / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / "data"

    return write


def test_every_file_comes_back_under_its_own_name(data, run, tmp_path):
    pages = ["start", "index", "sidebar", "_template", "__template", "template", "Alt", "%D0%BC%D0%B5%D1%87", "größe"]
    source = data(
        {f"pages/regeln/{name}.txt": f"Seite {number}\n" for number, name in enumerate(pages)}
        | {"pages/regeln.txt": "", "pages/vor/_template.txt": "[[@NS@:start|Übersicht]]\n"}
        | {"media/regeln/karte.png": b"\x89PNG", "media/%D0%BC.pdf": b"%PDF"}
    )
    book = tmp_path / "neu"
    imported = run(book, "import", source / "pages", "--media", source / "media")
    assert imported.exit_code == 0
    assert "Imported 11 pages and 2 media files into rules/." in imported.output
    assert "deaccent: 0" in imported.output
    assert {"regeln/index.md", "regeln/index_.md", "regeln/меч.md", "м.pdf"} <= files_in(book / "rules").keys()
    exported = run(book, "export", "--out", tmp_path / "aus")
    for folder in ("pages", "media"):
        assert files_in(tmp_path / "aus" / folder) == files_in(source / folder)
    assert exported.exit_code == 0, exported.output


def test_a_stored_file_name_cannot_lead_elsewhere(write_book, run, tmp_path):
    book = write_book(
        {"rules/a.md": '---\nwiki_file: "../a.txt"\n---\n', "rules/ö.md": '---\nwiki_file: "B.txt"\n---\n'}
    )
    run(book, "export", "--out", tmp_path / "aus")
    assert files_in(tmp_path / "aus").keys() == {".regelwerk-output", "pages/a.txt", "pages/oe.txt"}


def test_nothing_is_overwritten_without_force(data, write_book, run):
    pages, book = data({"pages/a.txt": "Größe", "pages/b.txt": "neu"}) / "pages", write_book({"rules/a.md": "meins"})
    refused = run(book, "import", pages)
    assert (refused.exit_code, files_in(book / "rules")) == (1, {"a.md": b"meins"})
    assert "rules/a.md: error[import-would-overwrite]" in refused.output
    assert run(book, "import", pages, "--force").exit_code == 0
    assert files_in(book / "rules") == {"a.md": "Größe\n".encode(), "b.md": b"neu\n"}


def test_the_summary_says_what_stayed_raw_and_links_between_tags_are_checked(data, write_book, run):
    book = write_book({})
    output = run(book, "import", data({"pages/a.txt": "<WRAP tip>\n[[Rüstung]] :-)\n</WRAP>\n"}) / "pages").output
    assert re.search(r"57\.1% of the text stays DokuWiki markup.*\n +1  <WRAP>\n +1  smileys\n", output)
    assert "rules/a.md:2:11: error[link-missing-page]" in run(book, "check").output


@pytest.mark.parametrize(
    ("files", "code"),
    [({"pages/a.txt": "ä", "attic/a.1.txt.gz": ""}, "import-no-pages"), ({"a.png": ""}, "import-no-pages")],
)
def test_a_wrong_folder_is_refused(files, code, data, write_book, run):
    result = run(write_book({}), "import", data(files))
    assert (result.exit_code, f"error[{code}]" in result.output) == (1, True)


def test_an_unreadable_page_is_named_and_the_others_are_imported(data, write_book, run):
    book = write_book({})
    result = run(book, "import", data({"pages/a.txt": b"\0\0a", "pages/b.txt": b"Gr\xf6\xdfe\r\n"}) / "pages")
    assert (result.exit_code, files_in(book / "rules")) == (1, {"b.md": "Größe\n".encode()})
    assert "a.txt: error[file-encoding]" in result.output


def test_broken_links_are_reported_and_the_pages_written(write_book, run):
    book = write_book({"rules/index.md": "[Rüstung](fehlt.md)\n\n###### Klein\n"})
    result = run(book, "export")
    assert result.exit_code == 1
    assert "error[link-missing-page]" in result.output
    assert "rules/index.md:3:1: warning[export-nearest-form]" in result.output
    assert (book / "build/dokuwiki/pages/start.txt").read_text("utf-8") == "[[fehlt|Rüstung]]\n\n== Klein ==\n"


def test_formulas_of_other_pages_are_worked_out(write_book, run):
    book = write_book({"rules/a.md": "Dauer: []{= grundzeit × 2} IP", "rules/ö.md": "```rules\ngrundzeit = 4\n```"})
    assert run(book, "export").exit_code == 0
    assert (book / "build/dokuwiki/pages/a.txt").read_text("utf-8") == "Dauer: 8 IP\n"


SETTINGS = [{}, {"namespace": "spiel:v2"}, {"start": "home", "useslash": True}, {"deaccent": 0}, {"deaccent": 2}]
LINKS = "[a](../index.md) [b](Größe.md#rüstung-1) [c](/kampf/) [d](../kampf.md) [e](#maße) ![f](../Übersicht.png)"


@pytest.mark.parametrize("settings", SETTINGS)
def test_every_accepted_link_resolves_in_the_wiki(settings, write_book, run, make_wiki):
    book = write_book(
        {
            "mkdocs.yml": f"plugins:\n  - regelwerk:\n      wiki: {settings}\n",
            "rules/index.md": "[a](kampf/index.md)",
            "rules/kampf.md": "[a](kampf/Größe.md)",
            "rules/kampf/index.md": f"# Maße\n\n{LINKS}",
            "rules/kampf/Größe.md": "# Rüstung\n\n!!! note\n    ## Rüstung\n",
            "rules/Übersicht.png": b"\x89PNG",
        }
    )
    wiki = make_wiki(**{key: value for key, value in settings.items() if key != "namespace"})
    assert run(book, "export", "--out", wiki.data).exit_code == 0
    stored = wiki.each("return [$value, rawWiki($value)];", sorted(wiki_ids(wiki)))
    html = wiki.render(dict(stored))
    everything = outline("".join(html.values()))
    assert (everything.count("<a "), everything.count("wikilink2")) == (8, 0)
    anchors = re.findall(r'href="[^"]*#([^"]+)"', "".join(html.values()))
    assert len(anchors) == 2
    assert set(anchors) <= set(re.findall(r'<h\d[^>]* id="([^"]+)"', "".join(html.values())))


def wiki_ids(wiki):
    names = [path.relative_to(wiki.data / "pages").with_suffix("") for path in (wiki.data / "pages").rglob("*.txt")]
    return wiki.each("return utf8_decodeFN($value);", [":".join(name.parts) for name in names])


def test_a_namespace_is_imported_and_links_out_of_it_stay_raw(write_book, run, make_wiki):
    wiki, book = make_wiki(), write_book({"mkdocs.yml": "plugins: [{regelwerk: {wiki: {namespace: spiel}}}]"})
    text = "[[spiel:kampf:|Kampf]] [[:forum|Gespräch]]"
    wiki.store({"spiel:start": text, "spiel:kampf": "a", "forum": "b"})
    run(book, "import", wiki.data / "pages")
    markdown = "[Kampf](kampf.md) `[[:forum|Gespräch]]`{=dokuwiki}\n"
    assert files_in(book / "rules") == {"index.md": markdown.encode(), "kampf.md": b"a\n"}
    run(book, "export")
    exported = (book / "build/dokuwiki/pages/spiel/start.txt").read_text("utf-8")
    assert exact(wiki.render({"spiel:start": exported})["spiel:start"]) == exact(
        wiki.render({"spiel:start": text})["spiel:start"]
    )


def test_export_and_build_share_their_folder(write_book, run):
    book = write_book({"rules/index.md": "# Größe"})
    assert [run(book, command).exit_code for command in ("export", "build", "export")] == [0, 0, 0]
    assert files_in(book / "build/dokuwiki") == {"pages/start.txt": "====== Größe ======\n".encode()}
