"""Between two checks, an example is run again only if something that it reads has changed."""

import random
import re

import pytest

from proposal_books import patch, proposal
from random_books import block, page, random_book, random_proposal, section
from random_procedures import CHANGES as GROUND_CHANGES
from random_procedures import GROUND, random_procedure_book
from regelwerk.messages import LANGUAGES

CLAIM = "Neu: [{}]{{= {}}}."
BOOK = {
    "rules/kampf.md": "# Kampf\n\n## Parade\n\nText.\n\n```rules\na = 1\nb = 2\n```\n",
    "rules/welt.md": "# Welt\n\n```rules\nc = 3\ngleich(x) = x\n```\n\n```table\nname: t\nfile: t.csv\n```\n",
    "rules/t.csv": "Waffe;VZ\nAxt;8\n",
    "rules/index.md": "# Start\n",
} | {
    f"proposals/{number}.md": proposal(patch("section: Parade | do: end", CLAIM.format(*claim)))
    for number, claim in enumerate(
        [(1, "a"), (5, "b + c"), (8, "t[axt].vz"), (2, "max(1, 2)"), ("axt", "gleich(axt)")], 1
    )
}


@pytest.mark.parametrize(
    ("path", "old", "new", "tried"),
    [
        ("rules/index.md", "# Start", "# Anfang\n\n[Kampf](kampf.md#parade)", ""),
        ("rules/kampf.md", "Text.", "Mehr\n\nText.", ""),
        ("rules/welt.md", "# Welt", "# Die Welt\n\n```rules\nneu = 1\n```", ""),
        ("rules/kampf.md", "a = 1", "a = 2", "1"),
        ("rules/welt.md", "c = 3", "c = 1 + 2", "2"),
        ("rules/index.md", "# Start", "```rules\nc = 3\n```", "2"),
        ("rules/t.csv", "8", "9", "3"),
        ("rules/t.csv", "Axt", "Beil", "35"),
        ("rules/index.md", "# Start", "```rules\nmax(p, q) = 0\n```", "4"),
        ("proposals/2.md", "[5]", "[6]", "2"),
    ],
)
def test_an_edit_tries_only_the_proposals_that_read_it(write_book, run, runs, path, old, new, tried):
    root = write_book(BOOK)
    assert run(root, "check").exit_code == 0
    write_book({path: BOOK[path].replace(old, new)})
    runs.clear()
    output = run(root, "check").output
    assert {place[len("proposals/")] for place in runs} == set(tried)
    assert output == run(root, "check", "--no-cache").output


def test_headings_and_prose_in_the_bundled_book_run_no_example(bundled_copy, run, runs):
    first = run(bundled_copy, "check").output
    assert len({place.partition(":")[0] for place in runs if place.startswith("proposals/")}) == 12
    for path in bundled_copy.glob("rules/spielregeln/kampf_bewegung/*.md"):
        path.write_text(path.read_text("utf-8").replace("\n", "\n\nEin Satz vorweg.\n", 1), "utf-8")
    (bundled_copy / "rules/index.md").write_text(
        (bundled_copy / "rules/index.md").read_text("utf-8") + "\n## Neu\n", "utf-8"
    )
    runs.clear()
    assert run(bundled_copy, "check").output == first
    assert runs == []


CLEAN = {
    "mkdocs.yml": "plugins: [regelwerk: {games: [eins, zwei]}]",
    "rules/index.md": "# Start\n\n## Ziel\n\n```rules\nb = 1\n```\n",
    "rules/eins/kampf.md": "# Kampf\n\n## Parade\n\nText.\n\n## Alt\n\n```rules\na = 1\n```\n",
    "rules/eins/fern.md": "# Fern\n\n## Ziel\n",
    "rules/zwei/welt.md": "# Welt\n\n## Ziel\n\n```rules\na = 1\n```\n",
    "rules/notiz.md": "# Notiz\n\n## Ziel\n",
}
CHANGES = (
    patch("page: eins/kampf.md | section: Parade | do: end", "[1]{= b} und [z](fern.md#ziel)"),
    patch("page: eins/kampf.md | section: Parade | do: end", "`[[:notiz#ziel]]`{=dokuwiki}"),
    patch("page: eins/kampf.md | do: substitute | old: a = 1 | new: a = 2"),
    patch("page: eins/kampf.md | do: substitute | old: Alt | new: Neu"),
    patch("page: index.md | do: substitute | old: b = 1 | new: b = 2"),
    "Siehe [dort](../rules/zwei/welt.md#ziel): [1]{= b}.",
)
ADDITIONS = (
    "[a](/eins/kampf.md#alt)",
    "[1]{= a}",
    "[1]{= b}",
    "```rules\nb = 3\n```",
    "`[[eins:kampf#alt]]`{=dokuwiki}",
)


@pytest.mark.parametrize("change", CHANGES, ids=range(len(CHANGES)))
def test_proposals_without_findings_notice_each_edit_that_gives_them_one(write_book, run, change):
    root = write_book(CLEAN | {"proposals/1.md": proposal(change)})
    first, noticed = run(root, "check").output, 0
    for path, text in ((path, text) for path, text in CLEAN.items() if path.endswith(".md")):
        for edited in (
            text.replace("Ziel", "Ende"),
            text.replace("= 1", "= 4"),
            *(f"{text}\n{one}\n" for one in ADDITIONS),
        ):
            write_book({path: edited})
            output = run(root, "check").output
            assert output == run(root, "check", "--no-cache").output
            noticed += "proposals/1.md" in output or "With proposal 1" in output
            write_book({path: text})
            assert run(root, "check").output == first
    assert noticed


@pytest.mark.parametrize("path", ["rules/notiz.md", "rules/zwei/welt.md"])
def test_a_heading_link_or_example_elsewhere_places_no_proposal(write_book, run, monkeypatch, path):
    root = write_book(CLEAN | {"proposals/1.md": proposal(CHANGES[0])})
    run(root, "check")
    write_book({path: CLEAN[path] + "\n## Neu\n\n[k](/eins/kampf.md#parade)" + " [1]{= a}" * ("zwei" in path)})
    monkeypatch.setattr("regelwerk.workflow.incremental_check.proposals_report", None)
    assert run(root, "check").exit_code == 0


def test_prose_among_the_examples_of_an_unpatched_page_places_no_proposal(write_book, run, monkeypatch):
    root = write_book(CLEAN | {"proposals/1.md": proposal(CHANGES[0])})
    run(root, "check")
    write_book({"rules/index.md": CLEAN["rules/index.md"].replace("## Ziel", "Vorweg.\n\n## Ziel")})
    monkeypatch.setattr("regelwerk.workflow.incremental_check.proposals_report", None)
    assert run(root, "check").exit_code == 0


def test_a_finding_follows_the_rule_that_it_names_to_its_new_line(write_book, run):
    root = write_book(CLEAN | {"proposals/1.md": proposal(CHANGES[0].replace("[1]", "[2]"))})
    assert "rules/index.md:6" in run(root, "check").output
    write_book({"rules/index.md": CLEAN["rules/index.md"].replace("## Ziel", "Vorweg.\n\n## Ziel")})
    assert "rules/index.md:8" in run(root, "check").output


def edit(rng, files):
    path = rng.choice([name for name in files if name != "mkdocs.yml"])
    text, kind = files[path], rng.randrange(6)
    if kind < 3 and (numbers := [*re.finditer(r"(?<=[=:|;+] )\d|(?<=[;\[])\d|Dolch", text)]):
        start, end = rng.choice(numbers).span()
        return {path: text[:start] + rng.choice("123") + text[end:]}
    if path.startswith("proposals/"):
        return {
            path: random_proposal(rng, files, int(path[10]))
            if kind == 3
            else text.replace("---\n\n", "---\n\nText.\n\n", 1)
        }
    if not path.endswith(".md"):
        return {}
    blocks = text.split("\n\n")
    at = rng.randrange(len(blocks))
    blocks[at : at + rng.randrange(2)] = rng.choice(([], [block(rng)], section(rng), [page(rng)]))
    return {path: "\n\n".join(blocks)}


def edit_procedures(rng, files):
    """Another book's file fits into this one."""
    path = rng.choice([name for name in files if name != "mkdocs.yml"])
    if path == "rules/grund.md":
        return {path: GROUND.replace(*rng.choice(GROUND_CHANGES))}
    return {path: random_procedure_book(rng)[path]}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("write_files", "edit"), [(random_book, edit), (random_procedure_book, edit_procedures)])
def test_after_any_edit_the_cache_gives_what_a_fresh_check_gives(write_book, run, write_files, edit, seed):
    rng = random.Random(seed)
    root = write_book(files := write_files(rng))
    for number in range(12):
        check = ["check", "--format", "json", *rng.choice(([], [], [], ["--with", rng.choice("123")]))]
        first, second = (["--language", one, *check] for one in rng.sample(LANGUAGES, 2))
        assert run(root, *first).output == run(root, *first, "--no-cache").output
        assert number % 4 or run(root, *second).output == run(root, *second, "--no-cache").output
        files |= edit(rng, files)
        write_book(files)
