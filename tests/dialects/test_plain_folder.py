import pytest

from regelwerk.book.files.loader import find_root, load_book

FOLDER = {
    "README.md": "# Klingen\n\n[Kampf](regeln/kampf.md#parade) ![Karte](karte.png)\n",
    "regeln/kampf.md": "# Kampf\n\n## Parade\n\n[Zurück](../README.md)\n",
    "build/krieger.md": "# Ein Krieger\n",
    "karte.png": b"png",
    "zugang.txt": "geheim",
    "node_modules/paket/README.md": "[kaputt](fehlt.md)\n",
    ".trash/alt.md": "[kaputt](fehlt.md)\n",
    "umgebung/pyvenv.cfg": "",
    "umgebung/LICENSE.md": "[kaputt](fehlt.md)\n",
}


def files_in(root):
    return {path.relative_to(root).as_posix() for path in root.rglob("*") if path.is_file()}


def test_it_is_checked_where_it_lies_and_nothing_is_left_but_the_cache(write_book, run):
    root = write_book(FOLDER)
    result = run(root, "check", "--no-cache")
    assert result.exit_code == 0 and "3 pages" in result.output and "warning" not in result.output
    assert files_in(root) == set(FOLDER)
    write_book({"regeln/kampf.md": "# Kampf\n"})
    assert "README.md:3:9: error[link-missing-anchor]" in run(root, "check").output
    assert {name.partition("/")[0] for name in files_in(root) - set(FOLDER)} == {".regelwerk"}


def test_build_publishes_only_what_pages_use_and_never_reads_its_own_output(write_book, run):
    root = write_book(FOLDER)
    before = load_book(root)
    assert run(root, "build").exit_code == 0
    built = files_in(root / "build")
    assert {"site/index.html", "site/karte.png", "site/build/krieger/index.html", "dokuwiki/media/karte.png"} <= built
    assert not [name for name in built if "zugang" in name or "paket" in name]
    after = load_book(root)
    assert (after.pages.keys(), after.media) == (before.pages.keys(), before.media)


def test_move_and_proposals_work_there(write_book, run):
    patch = "```patch\npage: regeln/kampf.md\nsection: Parade\ndo: end\n---\nSie kostet nichts.\n```\n"
    root = write_book(FOLDER | {"proposals/01-frei.md": f"---\ntitle: Frei\n---\n\n{patch}"})
    assert run(root, "move", "regeln/kampf.md", "gefecht.md").exit_code == 0
    assert "(gefecht.md#parade)" in (root / "README.md").read_text()
    assert run(root, "proposal", "accept", "1").exit_code == 0
    assert (root / "gefecht.md").read_text().endswith("(README.md)\n\nSie kostet nichts.\n")
    assert run(root, "check").exit_code == 0


@pytest.mark.parametrize(
    ("files", "rules", "codes"),
    [
        ({"rules/a.md": "[b](/kampf/b/)", "kampf/b.md": ""}, ".", []),
        ({"rules/a.md": "[b](../b.md)", "b.md": ""}, ".", []),
        ({"rules/a.md": "[b](/b.md) `[c](../b.md)`", "rules/b.md": "", "b.md": "", "README.md": ""}, "rules", []),
        ({"rules/a.md": "", "b.md": "", "c.md": ""}, "rules", ["book-pages-not-read"]),
        ({"rules/a.md": "", "b.md": "", "mkdocs.yml": "docs_dir: .\n"}, ".", []),
        ({"a.md": "", "mkdocs.yml": "site_name: Klingen\n"}, ".", []),
        ({"a.md": "", "anderes/mkdocs.yml": "", "anderes/rules/b.md": ""}, ".", ["book-pages-not-read"]),
        ({"kampf.mdx": "# Kampf"}, ".", ["page-file-name"]),
    ],
)
def test_which_folder_holds_the_pages(make_book, files, rules, codes):
    book = make_book(files)
    assert (book.settings.rules, [one.code for one in book.problems]) == (rules, codes)


@pytest.mark.parametrize("files", [{"a/mkdocs.yml": "", "a/rules/b.md": ""}, {"mkdocs.yml": "a: b", "README.md": ""}])
def test_what_is_no_book(write_book, run, files):
    assert "book-missing" in run(write_book(files), "check").output


def test_the_home_folder_is_no_book(write_book, run, monkeypatch):
    monkeypatch.setenv("HOME", str(root := write_book({"notiz.md": ""})))
    assert "book-missing" in run(root, "check").output


def test_a_vault_is_found_from_inside(write_book):
    root = write_book({".obsidian/app.json": "{}", "Orte/Stadt.md": ""})
    assert find_root(root / "Orte") == root
