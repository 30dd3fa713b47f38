import codecs
import json
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from regelwerk.book import encoding
from regelwerk.book.files.loader import find_root, load_book
from regelwerk.book.files.output import replacing
from regelwerk.document.diagnostics import BookError
from regelwerk.document.source import Span

PAGE = "# Größe\n\n```rules\nmaß = 4\n```\n\nEs gilt „[5]{= maß}“, siehe [Größe](#größe).\n"
SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "no final newline": lambda text: text.rstrip().encode(),
    "trailing blanks": lambda text: text.replace("\n", " \n").encode(),
    "windows-1252": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "utf-16": lambda text: text.encode("utf-16"),
    "decomposed": lambda text: unicodedata.normalize("NFD", text).encode(),
}


def findings(run, root):
    return json.loads(run(root, "check", "--format", "json").stdout)["diagnostics"]


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_a_page_reads_as_the_clean_file_and_edits_keep_its_form(write_book, run, save):
    root = write_book({"rules/a.md": save(PAGE)})
    assert [(one["code"], one["line"], one["column"]) for one in findings(run, root)] == [("claim-failed", 7, 11)]
    assert run(root, "test", "--update").exit_code == 0
    assert (root / "rules/a.md").read_bytes() == save(PAGE.replace("[5]", "[4]"))


@pytest.mark.parametrize(
    "content",
    [PAGE.encode("utf-16-le"), PAGE.encode("mac_roman"), "Größe".encode("cp850"), PAGE.encode() + "ä".encode("cp1252")],
)
def test_other_encodings_are_named_and_never_garbled(write_book, run, content):
    [found] = findings(run, write_book({"rules/a.md": content}))
    assert (found["code"], found["path"]) == ("file-encoding", "rules/a.md")


@given(st.lists(st.sampled_from(["a", "ä", "a\u0308", "\r\n", "\n", "x"]), max_size=12).map("".join), st.data())
def test_an_edit_changes_its_range_and_nothing_else(raw, data):
    text = encoding.decode("a", raw.encode()).text
    start = data.draw(st.integers(0, len(text)))
    end = data.draw(st.integers(start, len(text)))
    head, tail = encoding.edit("a", raw.encode(), [(Span(start, end), "#")]).decode().split("#")
    assert raw.startswith(head) and raw.endswith(tail)
    assert [encoding.decode("a", part.encode()).text for part in (head, tail)] == [text[:start], text[end:]]


def test_decomposed_file_names(write_book, run):
    name = unicodedata.normalize("NFD", "rules/Rüstung.md")
    root = write_book({name: "```rules\nx = 1\n```\n[2]{= x}", "rules/b.md": "[R](Rüstung.md)"})
    assert run(root, "test", "--update").exit_code == run(root, "check").exit_code == 0
    assert (root / name).read_text().endswith("[1]{= x}")


def test_two_files_with_one_id(write_book, run):
    [found] = findings(run, write_book({"rules/Größe.md": "a", "rules/groesse.md": "b"}))
    assert found["message"] == "`rules/Größe.md` and `rules/groesse.md` are both the wiki page `groesse`."


def test_leftovers_are_ignored(make_book):
    names = ["kampf.md", "kampf/index.md", "kampf.md~", ".#kampf.md", "#kampf.md#", ".DS_Store", "Thumbs.db"]
    book = make_book({f"rules/{name}": "x" for name in names})
    assert (sorted(page.id for page in book.pages.values()), book.media) == (["kampf", "kampf:start"], frozenset())


def test_nothing_outside_the_book_is_read(write_book, run, tmp_path):
    (tmp_path / "fremd").mkdir()
    (tmp_path / "fremd/geheim.md").write_text("# Geheim")
    root = write_book(
        {"rules/a.md": "[x](../../fremd/geheim.md)\n\n```table\nname: t\nfile: ../../fremd/geheim.csv\n```"}
    )
    (root / "rules/datei.md").symlink_to(tmp_path / "fremd/geheim.md")
    (root / "rules/ordner").symlink_to(tmp_path / "fremd")
    (root / "rules/kreis").symlink_to(root / "rules")
    assert sorted(one["code"] for one in findings(run, root)) == ["file-outside-book"] * 3 + ["link-outside-book"]
    assert list(load_book(root).pages) == ["a.md"]


def test_a_file_beyond_the_limit_is_refused(write_book, run):
    assert [one["code"] for one in findings(run, write_book({"rules/a.md": b"x" * 5_000_001}))] == ["limit-file-size"]


def test_the_book_is_found_from_inside(write_book):
    root = write_book({"rules/index.md": "x", "rules/rules/tief/a.md": "x", "proposals/README.md": "x"})
    assert {find_root(root / below) for below in (".", "rules", "rules/rules/tief", "proposals")} == {root}


def test_settings_survive_mkdocs_own_tags(make_book):
    config = """
        site_name: !ENV [NAME, x]
        markdown_extensions:
          - pymdownx.emoji: {emoji_index: !!python/name:material.extensions.emoji.twemoji }
        plugins:
          - search
          - regelwerk: {language: en, wiki: {namespace: Mein Spiel, start: Home}}
        """
    book = make_book({"mkdocs.yml": config, "docs/index.md": "x"})
    assert (book.settings.language, book.settings.wiki.namespace, book.pages["index.md"].id) == (
        "en",
        "mein_spiel",
        "home",
    )


def test_output_is_replaced_whole_or_not_at_all(tmp_path):
    with replacing(tmp_path / "out", ["site"]) as new:
        (new / "site/alt.html").write_text("alt")
    with pytest.raises(BookError, match="previous output is unchanged"), replacing(tmp_path / "out", ["site"]) as new:
        (new / "site/neu.html").write_text("neu")
        raise OSError(28, "No space left on device")
    assert sorted(path.name for path in (tmp_path / "out").rglob("*")) == [".regelwerk-output", "alt.html", "site"]


def test_a_folder_that_regelwerk_did_not_write_is_never_emptied(tmp_path):
    (tmp_path / "pages").mkdir()
    (tmp_path / "pages/meins.txt").write_text("meins")
    with pytest.raises(BookError, match="did not write"), replacing(tmp_path, ["pages"]):
        pass
    assert (tmp_path / "pages/meins.txt").read_text() == "meins"
