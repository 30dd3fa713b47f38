"""`move`."""

import pytest

from proposal_books import FASTER, FINTE, KAMPF, findings, patch, proposal, snapshot, substitution

LINKS = """\
# Verweise

[a](kampf.md), [b](./kampf.md#parade "Titel"), [c][k], [d](/kampf.md#attacke), [e](<kampf.md>), [f](kampf)
und `[g](kampf.md)`, <a href="kampf.md#parade">h</a>.

| Wo |
|---|
| [i](kampf.md#parade) |

```action
name: stoß
Art: Aktion
Probe: "Wie \\"[j](kampf.md#parade)\\" und [k](kampf.md#parade)"
Möglichkeiten: >
  Mehr über kampf.md steht
  bei [l](kampf.md).
```

```
[m](kampf.md)
```

[k]: kampf.md#parade
[unbenutzt]: kampf.md
"""
OWN = """\
# Größe

[oben](#groesse), [Kampf](../kampf.md#parade), [Netz](https://example.org/a.md), ![Bild](bild%20eins.png)

```table
name: maße
file: maße.csv
```
"""


def moved(run, root, *arguments):
    result = run(root, "move", *arguments)
    assert result.exit_code == 0, result.output
    assert findings(run, root) == []
    return {path: content.decode() for path, content in snapshot(root).items()}


def test_links_to_a_moved_page(book_with, run):
    root = book_with(
        files={"rules/verweise.md": LINKS.replace("\n", "\r\n").encode(), "mkdocs.yml": "nav:\n  - K: kampf.md  # x\n"}
    )
    files = moved(run, root, "kampf.md", "nah/Großes Gefecht.md")
    new = "nah/Großes%20Gefecht.md"
    expected = LINKS.replace("./kampf.md", "kampf.md").replace("(kampf)", "(kampf.md)").replace("kampf.md", new)
    for kept in ("[g](%s)", "[m](%s)", "über %s"):
        expected = expected.replace(kept % new, kept % "kampf.md")
    assert files["rules/verweise.md"] == expected.replace("\n", "\r\n")
    assert (files["rules/nah/Großes Gefecht.md"], "rules/kampf.md" in files) == (KAMPF, False)
    assert files["mkdocs.yml"] == "nav:\n  - K: nah/Großes Gefecht.md  # x\n"


def test_a_moved_pages_own_paths(book_with, run):
    root = book_with(
        files={"rules/welt/größe.md": OWN, "rules/welt/maße.csv": "Maß;Wert\na;1\n", "rules/welt/bild eins.png": "x"}
    )
    expected = OWN.replace("../kampf", "kampf").replace("bild%", "welt/bild%").replace("maße.csv", "welt/maße.csv")
    assert moved(run, root, "welt/größe.md", "größe")["rules/größe.md"] == expected


def test_patches_and_prose_follow_a_page(book_with, run):
    def proposals(page, to_index, from_index):
        return (
            proposal(
                f"Siehe [P](../rules/{page}#parade).\n", patch(f"page: {page}  # dort | do: end", f"[S]({to_index})")
            ),
            proposal(substitution(f"[Parade]({from_index}#parade)", f"[Kampf]({from_index})", "page: index.md")),
        )

    root = book_with(*proposals("kampf.md", "index.md", "kampf.md"))
    files = moved(run, root, "kampf.md", "nah/")
    assert (files["proposals/01-vorschlag.md"], files["proposals/02-vorschlag.md"]) == proposals(
        "nah/kampf.md", "../index.md", "nah/kampf.md"
    )


def test_patches_and_prose_follow_a_heading(book_with, run):
    def proposals(title, anchor):
        return (
            proposal(f"[P](../rules/kampf.md#{anchor})\n", FASTER.replace("> Parade", f"> {title}")),
            proposal(patch("paragraph: Die Summe | do: after", f"Siehe [P](#{anchor}).")),
            proposal(patch(f"section: Reaktionen | do: replace | until: {title}", "Vorweg.")),
        )

    files = moved(run, book_with(*proposals("Parade", "parade")), "kampf.md#parade", "Abwehr & Maß")
    assert [files[f"proposals/0{n}-vorschlag.md"] for n in (1, 2, 3)] == [*proposals("Abwehr & Maß", "abwehr_mass")]
    assert files["rules/kampf.md"] == KAMPF.replace("### Parade", "### Abwehr & Maß")
    assert "(kampf.md#abwehr_mass)" in files["rules/index.md"]


@pytest.mark.parametrize(
    ("old", "title", "anchors", "place"),
    [
        ("sicht", "Blick", "blick sicht ende", "section: Sicht\noccurrence: 1\ndo"),
        ("vorweg", "Sicht", "sicht1 sicht2 ende", "section: Sicht\noccurrence: 3\ndo"),
        ("ende", "Schluss", "sicht sicht1 ende", "section: Sicht\noccurrence: 2\ndo"),
    ],
)
def test_repeated_headings_are_renumbered(book_with, run, old, title, anchors, place):
    page = "# S\n\n## Vorweg\n\n## Sicht\n\n## Sicht\n\n## Letztes {#ende}\n\n[a](#%s) [b](#%s) [c](#%s)\n"
    root = book_with(
        proposal(patch("page: s.md | section: Sicht | occurrence: 2 | do: end", "x")),
        files={"rules/s.md": page % ("sicht", "sicht1", "ende")},
    )
    files = moved(run, root, f"s.md#{old}", title)
    assert files["rules/s.md"].endswith("[a](#{}) [b](#{}) [c](#{})\n".format(*anchors.split()))
    assert place in files["proposals/01-vorschlag.md"]


def test_a_patch_whose_section_is_no_longer_the_only_one(book_with, run):
    root = book_with(proposal(patch("section: Parade | do: end", "x")))
    assert (
        "section: Parade\noccurrence: 2\ndo: end"
        in moved(run, root, "kampf.md#attacke", "Parade")["proposals/01-vorschlag.md"]
    )


def test_a_draft_neither_drifts_nor_brings_the_old_title_back(book_with, run):
    root = book_with()
    run(root, "proposal", "new", "Ä", "--page", "kampf.md#reaktionen")
    draft = root / "proposals/01-ae.md"
    draft.write_text(draft.read_text().replace("6 IP", "4 IP"))
    assert "### Abwehr\n" in moved(run, root, "kampf.md#parade", "kampf.md#Abwehr")["proposals/01-ae.md"]


@pytest.mark.parametrize(
    "move", [("kampf.md", "nah/gefecht.md"), ("kampf.md#parade", "Abwehr"), ("index.md", "a/b.md")]
)
def test_reopen_still_works_after_a_move(book_with, write_book, run, move):
    page = KAMPF.replace("Hand.", "[Hand](index.md), siehe [oben](#parade).")
    text = proposal(FINTE, patch("section: Parade | do: replace", "# Parade\n\n[Neu](index.md#start)"))
    root = book_with(text, files={"rules/kampf.md": page})
    expected = moved(run, root, *move)
    for path in expected:
        (root / path).unlink()
    root = book_with(text, files={"rules/kampf.md": page})
    run(root, "proposal", "accept", 1)
    moved(run, root, *move)
    assert run(root, "proposal", "reopen", 1).exit_code == 0
    assert {path: content.decode() for path, content in snapshot(root).items()} == expected


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("kamf.md", "x.md", "Did you mean `kampf.md`?"),
        ("kampf.md#parde", "X", "Did you mean `parade`?"),
        ("kampf.md", "index.md", "exists already"),
        ("kampf.md", "welt/Groesse.md", "page-duplicate-id"),
        ("kampf.md", "../x.md", "leads out"),
        ("kampf.md", ".x.md", "hidden"),
        ("kampf.md#parade", "index.md#parade", "not moved to another page"),
        ("kampf.md#parade", " ", "empty"),
    ],
)
def test_a_refused_move_changes_nothing(book_with, run, old, new, said):
    root = book_with()
    before, result = snapshot(root), run(root, "move", old, new)
    assert (result.exit_code, said in result.output, snapshot(root)) == (1, True, before)


def test_a_dry_run(book_with, run):
    root = book_with()
    before, output = snapshot(root), run(root, "move", "kampf.md", "gefecht.md", "--dry-run").output
    assert ("+Siehe [Parade](gefecht.md#parade)" in output, snapshot(root)) == (True, before)


@pytest.mark.parametrize("move", [("kampf.md#parade", "Abwehr"), ("kampf.md", "nah/"), ("index.md", "a/b.md")])
@pytest.mark.parametrize(
    "patches",
    [
        [
            patch("paragraph: Sie | do: after", "Siehe [oben](#parade) und [Start](index.md)."),
            substitution("Siehe [oben](#parade) und", "Lies"),
            patch("paragraph: Lies | do: replace", ""),
        ],
        [patch("section: Parade | do: replace", f"# Parade\n\n[Neu {n}](index.md)") for n in (1, 2)],
        [patch("paragraph: Einführung | do: end", "[Dort](#parade)"), substitution("#parade", "#ausweichen")],
        [patch("paragraph: Einführung | do: end", "[Dort](#attacke)"), substitution("attacke)", "parade)")],
    ],
    ids=["buried links", "buried heading", "from a piece of a link", "to a piece of a link"],
)
def test_changes_to_changes_are_reopened_after_a_move(book_with, run, move, patches):
    def pages_after(patches, *commands):
        root = book_with(*(proposal(one, header=f"requires: [{at or ''}]") for at, one in enumerate(patches)))
        for command in commands:
            assert run(root, *command).exit_code == 0
        files = snapshot(root)
        for path in files:
            (root / path).unlink()
        return {path: content for path, content in files.items() if path.startswith("rules/")}

    accept, moving = ("proposal", "accept", "all"), ("move", *move)
    later = [("proposal", "reopen", number) for number in range(len(patches), 1, -1)]
    assert pages_after(patches, accept, moving, *later) == pages_after(patches[:1], accept, moving)


def test_a_new_title_says_what_it_drops(book_with, run):
    root = book_with(files={"rules/s.md": "# S\n\n## Stufe [8]{= attacke_vz}\n"})
    assert "move-markup-dropped" in run(root, "move", "s.md#stufe_8", "Rang 8").stderr
    assert run(root, "move", "s.md#rang_8", "Grad 8").stderr == ""


@pytest.mark.parametrize(("old", "new", "said"), [("sl/a.md", "a.md", "is published"), ("b.md", "sl/", "leaves the")])
def test_a_move_across_an_exclusion_is_pointed_out(book_with, run, old, new, said):
    root = book_with(files={"mkdocs.yml": "exclude_docs: sl/\n", "rules/sl/a.md": "# A\n", "rules/b.md": "# B\n"})
    assert said in run(root, "move", old, new).stderr
    assert run(root, "move", "kampf.md", "gefecht.md").stderr == ""


def test_other_spellings_in_the_navigation(book_with, run):
    root = book_with(files={"mkdocs.yml": "nav:\n  - ./kampf.md\n  - P: kampf.md#parade\n"})
    assert moved(run, root, "kampf.md", "g.md")["mkdocs.yml"] == 'nav:\n  - g.md\n  - P: "g.md#parade"\n'
