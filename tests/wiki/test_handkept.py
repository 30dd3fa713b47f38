"""Proposals pages in the manners of several groups."""

import re
import shutil
from pathlib import Path

import pytest

from proposal_books import findings, snapshot
from regelwerk.book.files.loader import load_book
from regelwerk.document.source import Source
from regelwerk.proposals.catalog import catalog_of
from regelwerk.wiki.handkept.intake import proposal_from_section
from regelwerk.workflow.draft import Draft

WIKIS = Path(__file__).parents[1] / "data/handkept"
PAGES = {
    "en/pages/meta/ideas.txt": {
        "1": "Squalls; offen; Navigator; 3 notes; Wind Calm. after",
        "2": "Fog; offen; ; 0 notes; Wind after",
        "3": "Longer hooks; übernommen; Bosun; 0 notes; ?",
        "4": "Cheaper silk; verworfen; ; 1 notes; Cargo Cargo spoils in bilge substitute",
        "5": "Sea shanties; offen; Cook; 1 notes",
        "6": "More hands; offen; ; 0 notes; Crew Helmsman Lookout end; Cargo Goods Price end",
        "7": "Krakens; offen; ; 1 notes; ?",
    },
    "de/pages/hausregeln.txt": {
        "1": "Gewaltmarsch; offen; Kundschafterin; 2 notes; Tagesmarsch end",
        "2": "Kürzere Rast; offen; ; 0 notes; Lange Rast Sie dauert 8 Stunden. replace",
        "3": "Nachtmarsch; offen; ; 0 notes; 1 after",
        "4": "Kein Feuer; verworfen; ; 1 notes; Rast Feuer. replace",
    },
    "de/pages/antraege.txt": {
        "4": "Schnee; geändert; Wirt; 1 notes; Wetter Wurf Wetter replace",
        "7": "Reittiere; offen; ; 0 notes; ?; ?",
        "8": "Zelte; offen; ; 0 notes; ?",
    },
}
IDEAS, RULES, MOTIONS = PAGES


@pytest.fixture
def imported(tmp_path, run):
    def import_page(file):
        wiki, _, page = file.partition("/pages/")
        result = run(tmp_path / "buch", "import", WIKIS / wiki / "pages", "--proposals", page)
        assert result.exit_code == 0, result.output
        return tmp_path / "buch"

    return import_page


def summary(one):
    places = (
        [patch.place.section, *(patch.place.block or ())[1:], *(patch.place.part or ()), patch.do]
        for patch in one.patches
    )
    facts = [one.title, one.status, one.owner, f"{len(one.notes)} notes"]
    return "; ".join([*facts, *(" ".join(filter(None, place)) for place in places), *"?" * len(one.unplaced)])


def summaries(root):
    return {number: summary(one) for number, one in catalog_of(load_book(root)).by_id.items()}


@pytest.mark.parametrize("file", PAGES)
def test_each_proposal_arrives_and_the_book_checks(imported, run, file):
    root = imported(file)
    assert summaries(root) == PAGES[file]
    assert set(findings(run, root)) <= {("warning", "proposal-unplaced")}
    assert snapshot(root) == snapshot(imported(file))


@pytest.mark.parametrize(
    ("file", "labels"),
    [
        (
            IDEAS,
            "Status Idea Champion Comments Ideas P1 P2 P3 P4 P5 P6 P7 "
            "Draft under discussion accepted Part code file dokuwiki",
        ),
        (RULES, "Offen Von Diskussion code file text"),
        (MOTIONS, "Antrag Status Zuständig Datum überarbeitet Anmerkungen code"),
    ],
)
def test_no_word_is_dropped_but_labels(imported, file, labels):
    kept = " ".join(path.read_text("utf-8") for path in (imported(file) / "proposals").iterdir())
    words = set(re.findall(r"\w{2,}", (WIKIS / file).read_text("utf-8"))) - set(re.findall(r"\w+", kept))
    assert words <= set(labels.split())


def test_texts_are_converted_for_their_page(imported, run):
    root = imported(IDEAS)
    assert run(root, "proposal", "accept", "all").output.startswith("Left out, since a rule text has no place yet: 7.")
    page = (root / "rules/rules/sailing.md").read_text("utf-8")
    assert "**Squall.** A squall lasts an hour.[^v1-1] It ends all [grappling](boarding.md#grappling)." in page
    assert "- Lookout\n- Carpenter\n" in page
    assert re.search(r"\| Silk .*\n\| Rum ", page)
    assert "(../../proposals/02-fog.md)" in page


def test_a_plain_import_names_the_option(tmp_path, run):
    output = run(tmp_path, "import", WIKIS / "de/pages").output
    assert re.findall(r"--proposals (\w+)", output) == ["antraege", "hausregeln"]


@pytest.mark.parametrize(("page", "said"), [("hausregel", "Did you mean `hausregeln`?"), ("reisen", "No proposals")])
def test_a_wrong_page_imports_nothing(tmp_path, run, page, said):
    result = run(tmp_path, "import", WIKIS / "de/pages", "--proposals", page)
    assert (result.exit_code, said in result.output, snapshot(tmp_path)) == (1, True, {})


def test_a_proposal_of_the_book_is_not_overwritten(write_book, run):
    root = write_book({"proposals/04-eigen.md": "---\ntitle: Eigen\n---\n"})
    result = run(root, "import", WIKIS / "de/pages", "--proposals", "antraege", "--force")
    assert ("proposal-duplicate-id" in result.output, list(snapshot(root))) == (True, ["proposals/04-eigen.md"])


def test_an_adopted_text_that_is_missing_is_one_error(tmp_path, run):
    wiki = shutil.copytree(WIKIS / "de/pages", tmp_path / "wiki")
    page = wiki / "hausregeln.txt"
    page.write_text(page.read_text("utf-8").replace("Von:", "Status: angenommen\nVon:"), "utf-8")
    root = tmp_path / "buch"
    assert "proposal accept 1" in run(root, "import", wiki, "--proposals", "hausregeln").output
    assert findings(run, root) == [("error", "proposal-never-applied")]
    run(root, "proposal", "accept", "1")
    assert findings(run, root) == []


def test_a_row_may_lead_to_a_page_of_its_own(tmp_path, run):
    wiki = shutil.copytree(WIKIS / "de/pages/regeln", tmp_path / "wiki/regeln").parent
    (wiki / "liste.txt").write_text("^ Thema ^ Stand ^\n| [[boote]] | neu |\n| [[regeln:reisen]] | neu |\n", "utf-8")
    (wiki / "boote.txt").write_text(
        "== Boote ==\n\nWo: vor Wetter\n\n<code>\n== Boote ==\nSie treiben.\n</code>\n", "utf-8"
    )
    run(root := tmp_path / "buch", "import", wiki, "--proposals", "liste")
    assert summaries(root) == {"1": "boote; offen; ; 0 notes; Wetter before", "2": "reisen; offen; ; 0 notes"}
    assert list(load_book(root).pages) == ["regeln/reisen.md"]


def test_spanning_cells_and_rules_between_sections(tmp_path, run):
    (wiki := tmp_path / "wiki").mkdir()
    table = "^ Wer ^ Stand ^ Worum ^\n| Wirt | offen | Regen |\n| ::: | :-) geändert | Wölfe |\n"
    (wiki / "liste.txt").write_text(f"{table}\n== Regen ==\n\n**Notizen.**\n\n----\n\n== Wölfe ==\n", "utf-8")
    run(root := tmp_path / "buch", "import", wiki, "--proposals", "liste")
    assert summaries(root) == {"1": "Regen; offen; Wirt; 0 notes", "2": "Wölfe; geändert; Wirt; 1 notes"}
    assert (root / "proposals/01-regen.md").read_text("utf-8").endswith("## Notizen\n")


def test_one_section_becomes_one_proposal(imported):
    draft = Draft(load_book(imported(RULES)))
    section = (
        "===== 2. Furten =====\n\nNass.\n\n**Wo.** Reisen, vor „Rast“.\n\n<code>\n== Furten ==\nLangsam.\n</code>\n"
    )
    path = proposal_from_section(draft, "vorschlaege.md", Source("wiki", section), "Wirt")
    assert (path, draft.warnings) == ("proposals/05-furten.md", [])
    assert summary(catalog_of(draft.book).get("5")) == "Furten; offen; Wirt; 0 notes; Rast before"


def test_a_text_without_a_place_is_shown_but_not_accepted(imported, run, tmp_path):
    root = imported(MOTIONS)
    before = snapshot(root)
    assert ("error[proposal-unplaced]" in run(root, "proposal", "accept", "8").output, snapshot(root)) == (True, before)
    assert "│ **Zelt.** Es fasst" in run(root, "proposal", "show", "8").output
    assert "1 text without a place" in run(root, "status").output
    run(root, "export", "--out", tmp_path / "wiki")
    assert any("\n**Zelt.** Es fasst" in path.read_text("utf-8") for path in (tmp_path / "wiki").rglob("*.txt"))
    run(root, "build", "--out", tmp_path / "site")
    assert any(
        "<strong>Zelt.</strong> Es fasst" in path.read_text("utf-8") for path in (tmp_path / "site").rglob("*.html")
    )


def test_place_offers_what_the_direction_names_first(imported, run):
    root = imported(MOTIONS)
    before = snapshot(root)
    assert (run(root, "proposal", "place", "8", input="").exit_code, snapshot(root)) == (1, before)
    output = run(root, "proposal", "place", "8", input="2\n").output
    assert "1  Reisen, section “Rast”: after the paragraph “Wache”." in output
    assert summaries(root)["8"].endswith("; Rast Feuer. after")
    assert run(root, "proposal", "accept", "8").exit_code == 0
    assert "has its place" in run(root, "proposal", "place", "8").output


def test_place_takes_options(imported, run):
    root = imported(MOTIONS)
    options = ["--page", "regeln/reisen.md", "--section", "Wetter", "--do", "after"]
    assert "Say which with `--text`: 1, 2." in run(root, "proposal", "place", "7", *options).output
    wrong = run(root, "proposal", "place", "7", "--text", "2", *options[:3], "Weter", *options[4:])
    assert "Did you mean `Wetter`?" in wrong.output
    run(root, "proposal", "place", "7", "--text", "2", *options)
    run(root, "proposal", "place", "7", "--choose", "1")
    assert summaries(root)["7"].endswith("; Rast before; Wetter after")
