"""What we exported comes back as proposals, and an imported book goes on with its wiki."""

from pathlib import Path

import pytest

from proposal_books import FASTER, FINTE, PAGES, findings, patch, proposal, substitution
from regelwerk.book.files.loader import load_book
from regelwerk.document.walk import plain_text
from regelwerk.proposals.catalog import catalog_of

DATA = Path(__file__).parents[1] / "data/handkept"
ITEMS = "items: |   - {id: 1, title: Kette, owner: Wirt} |   - {id: 2, title: Hand, status: verworfen}"
PROPOSALS = {
    "proposals/01-finte.md": proposal(
        "Mehr List.\n", FINTE, "Zum Schluss.\n", "## Notizen\n\n- 24.12.2026: Gut.\n", title="Finte"
    ),
    "proposals/02-flink.md": proposal(
        FASTER,
        "Dazwischen.\n",
        patch("part: 1 A | do: after", "Sie kostet 2 IP."),
        patch("page: welt/list.md | do: create", "# List\n\nSiehe [Kampf](../kampf.md)."),
        title="Flink",
        header="owner: Wirt | requires: [1]",
    ),
    "proposals/03-kleines.md": proposal(
        patch("section: Ausweichen | table: Rüstung | do: end | item: 1", "| Platte | 3 |"),
        substitution("in den Kampf", "ins Gefecht", "item: 1"),
        patch("section: Parade | paragraph: Sie gelingt | do: replace | item: 2", ""),
        "## Notizen\n\n- 24.12.2026, Nr. 2: Bleibt.\n",
        title="Kleines",
        header=ITEMS,
    ),
}


def facts(root):
    proposals = catalog_of(load_book(root)).by_id.values()
    return [
        (one.id, one.title, one.status, one.owner, one.requires, [(note.date, note.text) for note in one.notes])
        for one in proposals
    ]


def reasons(root):
    return [plain_text(one.text) for one in catalog_of(load_book(root)).proposals if not one.items]


def test_the_page_of_the_last_release(tmp_path, run):
    original, root = DATA.parents[1] / "releases/0.1", tmp_path / "buch"
    assert (
        "Each rule text has its place."
        in run(root, "import", DATA / "exported-0.1/pages", "--proposals", "vorschlaege").output
    )
    assert (facts(root), reasons(root), findings(run, root)) == (facts(original), reasons(original), [])


@pytest.mark.parametrize(("language", "page"), [("de", "vorschlaege"), ("en", "proposals")])
def test_the_overview_with_a_page_for_each(write_book, tmp_path, run, language, page):
    settings = f"theme: {{name: material, language: {language}}}\n"
    original, root = write_book(PAGES | PROPOSALS | {"mkdocs.yml": settings}), tmp_path / "neu"
    run(original, "export", "--out", tmp_path / "wiki")
    root.mkdir()
    (root / "mkdocs.yml").write_text(settings)
    assert "Each rule text has its place." in run(root, "import", tmp_path / "wiki/pages", "--proposals", page).output
    assert (facts(root), reasons(root), findings(run, root)) == (facts(original), reasons(original), [])
    assert len(load_book(root).pages) == len(PAGES)
    for number, book in enumerate((original, root)):
        assert run(book, "proposal", "accept", "all").exit_code == 0
        run(book, "export", "--out", tmp_path / f"wiki{number}")
    for name in ("kampf.txt", "welt/list.txt"):
        assert (tmp_path / "wiki1/pages" / name).read_text("utf-8") == (tmp_path / "wiki0/pages" / name).read_text(
            "utf-8"
        )


def import_from(live, write_book, run):
    pages = DATA / "de/pages"
    live.wiki.store(
        {name: (pages / f"{name.replace(':', '/')}.txt").read_text("utf-8") for name in ("hausregeln", "regeln:reisen")}
    )
    write_book({"mkdocs.yml": "plugins: [{regelwerk: {wiki: {proposals_page: hausregeln}}}]\n"})
    run(live.root, "import", pages, "--proposals", "hausregeln")
    (live.root / "rules/antraege.md").unlink()
    return facts(live.root)


def test_an_edit_between_import_and_first_pull_doubles_nothing(live, write_book, run):
    before = import_from(live, write_book, run)
    live.edit("hausregeln", "Wir sind zu langsam.", "Wir trödeln.")
    live("pull", code=1)
    assert (facts(live.root), "Wir trödeln." in live.file("rules/hausregeln.wiki-conflict.txt")) == (before, True)


def test_the_first_sync_after_an_import(live, write_book, run):
    before = import_from(live, write_book, run)
    live("pull")
    live("push")
    assert facts(live.root) == before
    assert "[[hausregeln:vorschlag_1|Gewaltmarsch]]" in live.page("hausregeln")


@pytest.mark.parametrize("language", ["de", "en"])
def test_the_export_of_an_imported_page_imports_alike(tmp_path, run, language):
    """Its reasons still hold the group's own „Wo.“ lines."""
    first, second = tmp_path / "erst", tmp_path / "dann"
    for root, pages in ((first, DATA / "de/pages"), (second, tmp_path / "wiki/pages")):
        root.mkdir()
        settings = f"theme: {{name: material, language: {language}}}\n"
        (root / "mkdocs.yml").write_text(settings + "plugins: [{regelwerk: {wiki: {proposals_page: hausregeln}}}]\n")
        run(root, "import", pages, "--proposals", "hausregeln")
        run(root, "export", "--out", tmp_path / "wiki")
    old, new = (catalog_of(load_book(root)).by_id.values() for root in (first, second))
    places = [[(one.id, patch.place, patch.do) for one in side for patch in one.patches] for side in (old, new)]
    assert places[0] and places[0] == places[1]
    assert all(one.body.text for own in new for one in own.unplaced)
    rests = [(root / "proposals/README.md").read_text("utf-8").partition("<!--")[0] for root in (first, second)]
    assert rests[0] == rests[1]


def test_a_group_may_head_its_sections_as_our_export_does(write_book, tmp_path, run):
    (tmp_path / "pages").mkdir()
    section = "===== Vorschlag 1 – Mehr =====\n\n**Wo.** Kampf, am Ende von „Parade“.\n\n<code>\nNeu.\n</code>\n"
    (tmp_path / "pages/vorschlaege.txt").write_text(section, "utf-8")
    shown = run(write_book(PAGES), "import", tmp_path / "pages", "--proposals", "vorschlaege").output
    assert "Each rule text has its place." in shown
