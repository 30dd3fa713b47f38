import random

import pytest

from regelwerk.book import parallel
from regelwerk.book.files.cache import prepare_outlines
from regelwerk.book.files.loader import load_book
from regelwerk.checks.pages import check_rules
from regelwerk.messages import speaking

LINES = ["# Größe", "## Parade", "[a](a.md#groesse)", "[b](b.md#parade)", "[c](c.md)", "![k](k.png)", "Fuß[^1]"]
LINES += ["```rules\nx = 1\n```", "```rules\nx = 2\n```", "[1]{= x}", "```exmaple\n```", "Text {#parade}"]
PATCH = "---\ntitle: P\n---\n\n````patch\npage: {}.md\nsection: Parade\ndo: {}\n---\n{}\n````\n"


@pytest.mark.parametrize("seed", range(3))
def test_the_cache_never_changes_a_result(write_book, run, seed):
    rng = random.Random(seed)
    root = write_book({"rules/a.md": "", "rules/b.md": "## Parade"})
    for _ in range(40):
        path = root / "rules" / rng.choice(["a.md", "b.md", "c.md", "k.png"])
        match rng.randrange(8):
            case 0:
                path.unlink(missing_ok=True)
            case 1 if path.exists():
                path.replace(root / "rules" / rng.choice(["a.md", "b.md", "c.md"]))
            case 2:
                write_book({"mkdocs.yml": f"plugins: [regelwerk: {{wiki: {{deaccent: {rng.randrange(3)}}}}}]"})
            case 3:
                patch = PATCH.format(rng.choice("ab"), rng.choice(["replace", "end"]), rng.choice(LINES))
                write_book({f"proposals/{rng.choice('12')}.md": patch})
            case 4 if path.exists():
                path.write_text("Vorwort.\n\n" + path.read_text())
            case _:
                path.write_text("\n\n".join(rng.choices(LINES, k=4)))
        assert run(root, "check").output == run(root, "check", "--no-cache").output


@pytest.mark.parametrize("damage", [lambda old: b"", lambda old: old[:-9], lambda old: old.replace(b"fehlt", b"a.md#")])
def test_a_damaged_cache_is_rebuilt(write_book, run, damage):
    root = write_book({"rules/a.md": "[x](fehlt.md)"})
    first = run(root, "check").output
    cache = root / ".regelwerk/outlines.json"
    cache.write_bytes(damage(cache.read_bytes()))
    assert "There is no page" in first
    assert run(root, "check").output == first


def test_a_cache_that_cannot_be_written_is_no_error(write_book, run):
    assert run(write_book({"rules/a.md": "x", ".regelwerk": "a file"}), "check").exit_code == 0


PROPOSED = {
    "rules/a.md": "## Parade\n\nDauer.\n",
    "rules/b.md": "## Ziel\n\n[p](a.md#parade)\n",
    "rules/c.md": "```table\nname: t\nfile: t.csv\n```\n",
    "rules/t.csv": "Waffe;VZ\nAxt;8\n",
    "rules/d.md": "Unbeteiligt.\n",
    "proposals/1.md": PATCH.format("a", "replace\nparagraph: Dauer", "[8]{= t[axt].vz}, siehe [z](b.md#ziel)"),
}


@pytest.mark.parametrize(
    "edit",
    [
        {"rules/a.md": "## Parade\n\nAnders.\n"},
        {"rules/b.md": "## Umbenannt\n\n[p](a.md#parade)\n"},
        {"rules/c.md": "```table\nname: u\nfile: t.csv\n```\n"},
        {"rules/t.csv": "Waffe;VZ\nAxt;9\n"},
        {"proposals/1.md": PATCH.format("a", "end", "[7]{= t[axt].vz}")},
    ],
    ids=lambda edit: next(iter(edit)),
)
def test_findings_on_proposals_are_forgotten_when_what_they_rest_on_changes(write_book, run, edit):
    root = write_book(PROPOSED)
    assert run(root, "check").exit_code == 0
    write_book(edit)
    assert "proposals/1.md" in run(root, "check").output
    assert run(root, "check").output == run(root, "check", "--no-cache").output


def test_findings_on_proposals_outlast_an_edit_elsewhere(write_book, run, monkeypatch):
    first = run(root := write_book(PROPOSED), "check").output
    write_book({"rules/d.md": "Immer noch unbeteiligt.\n"})
    monkeypatch.setattr("regelwerk.workflow.incremental_check.proposals_report", None)
    assert run(root, "check").output == first


def test_a_known_page_is_not_parsed_again(write_book, monkeypatch):
    root = write_book({"rules/a.md": "---\na: 1\na: 2\n---\n# Größe"})
    prepare_outlines(load_book(root))
    monkeypatch.setattr("regelwerk.markdown.reader.read_markdown", None)
    monkeypatch.setattr("regelwerk.markdown.front_matter.read_yaml", None)
    prepare_outlines(book := load_book(root))
    assert book.pages["a.md"].title == "Größe"
    assert [found.code for found in check_rules(book)] == ["markdown-front-matter"]


@pytest.mark.parametrize(("first", "second"), [("en", "de"), ("de", "en")])
def test_known_findings_come_in_the_language_of_the_run(write_book, run, monkeypatch, first, second):
    files = {
        "mkdocs.yml": "INHERIT: fehlt.yml",
        "rules/a.md": "---\na: 1\na: 2\n---\n## Parade\n\nFuß[^1]\n",
        "proposals/1.md": "---\ntitle: A\ntitle: B\n---\n",
        "proposals/2.md": PATCH.format("a", "end", "Hand[^2]"),
    }
    root = write_book(files)

    def checked(language, *options):
        monkeypatch.setenv("REGELWERK_LANGUAGE", language)
        with speaking(language):
            return run(root, "check", *options).output

    expected = checked(second, "--no-cache")
    assert checked(first) != expected
    monkeypatch.setattr("regelwerk.markdown.reader.read_markdown", None)
    monkeypatch.setattr("regelwerk.workflow.incremental_check.proposals_report", None)
    assert checked(second) == expected


def test_workers_give_the_same_outlines(write_book, monkeypatch):
    root = write_book({f"rules/{number}.md": "\n\n".join(LINES[number % 9 :]) for number in range(40)})
    alone = load_book(root)
    monkeypatch.setattr(parallel, "_pays_to_fork", lambda pages: True)
    prepare_outlines(forked := load_book(root), use_cache=False)
    assert [page.outline for page in forked.pages.values()] == [page.outline for page in alone.pages.values()]


@pytest.mark.parametrize(
    ("file", "text"),
    [("rules/b.md", "# B\n\n## Anders\n"), ("rules/b.md", None), ("rules/bild.png", None), ("rules/a.md", "[x](c.md)")],
)
def test_links_that_held_are_checked_again_when_what_they_lead_to_changes(write_book, run, file, text):
    root = write_book(
        {"rules/a.md": "[b](b.md#ziel) ![x](bild.png)", "rules/b.md": "# B\n\n## Ziel\n", "rules/bild.png": b"x"}
    )
    assert [run(root, "check").exit_code for _ in range(2)] == [0, 0]
    (root / file).write_text(text, "utf-8") if text else (root / file).unlink()
    assert [run(root, "check").exit_code for _ in range(2)] == [1, 1]
