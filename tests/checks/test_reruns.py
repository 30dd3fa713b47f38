"""Which examples a proposal has run again. Runs are counted, not timed."""

import pytest

from proposal_books import findings, patch, proposal, substitution
from random_books import GAME, SCENE
from regelwerk.checks.report import proposals_report, rules_report
from regelwerk.markdown import reader

PAGE = f"""# Kampf

## Parade

Ein Satz, und darin [1]{{= a}} sowie [15]{{= runde.ini.Ada}}, [9]{{= a}} und [1]{{= fehlt}}.

Nur Text.

```rules
a = 1
b = 2
```

{SCENE.format(name="name: runde" + chr(10), n=3)}

```example
>>> a + 1
2
```

## Ende

Zuletzt [2]{{= b}} und [2]{{= max(1, 2)}}.

{GAME.format(x=0)}
"""


@pytest.mark.parametrize("note", ["", "\nAnmerkung[^1]\n\n[^1]: Dafür wird die ganze Seite gelesen.\n"])
@pytest.mark.parametrize(
    "change",
    [
        *(patch(f"section: Parade | do: {do}", "Mehr Text.") for do in ("before", "after", "start", "end")),
        patch("section: Parade | paragraph: Nur | do: replace", "Anderer Text."),
        patch("section: Parade | paragraph: Nur | do: after", "## Neu\n\nText."),
        patch("section: Parade | paragraph: Ein Satz | do: start", "Vorweg."),
        substitution("Ein Satz", "Zwei Sätze"),
        substitution("Zuletzt", "Am Schluss"),
        substitution("## Parade", "## Abwehr"),
        patch("page: neu.md | do: create", "# Neu"),
    ],
)
def test_prose_reruns_no_example(make_book, runs, change, note):
    book = make_book({"rules/kampf.md": PAGE + note, "proposals/1.md": proposal(change)})
    report = rules_report(book)
    assert (report.passed, report.failed, len(runs)) == (6, 2, 8)
    assert proposals_report(book).diagnostics == ()
    assert len(runs) == 8


@pytest.mark.parametrize(
    ("old", "new", "marks"), [("b = 2", "b = 1 + 1", ["Zuletzt"]), ("handeln + 0", "handeln", ["Ein Satz", "```scene"])]
)
def test_a_rule_reruns_the_examples_that_read_it(make_book, runs, old, new, marks):
    scene = SCENE.format(name="name: runde\n", n=3)
    page = f"Ein Satz [15]{{= runde.ini.Ada}}.\n\nZuletzt [2]{{= b}}.\n\n[1]{{= a}}\n\n{scene}\n\n{GAME.format(x=0)}\n"
    page += "\n```rules\na = 1\nb = 2\n```\n"
    book = make_book({"rules/kampf.md": page, "proposals/1.md": proposal(substitution(old, new))})
    rules_report(book)
    runs.clear()
    assert proposals_report(book).diagnostics == ()
    assert sorted(runs) == sorted(f"rules/kampf.md:{page[: page.index(mark)].count(chr(10)) + 1}" for mark in marks)


@pytest.mark.parametrize(
    ("claim", "rule"),
    [("[2]{= max(1, 2)}", "max(p, q) = 0"), ("[15]{= runde.ini.Ada}", "runde = 1")],
    ids=["function", "scene"],
)
def test_a_name_that_an_example_asked_for_in_vain_reruns_it(write_book, run, claim, rule):
    page = f"{claim}\n\n{SCENE.format(name='name: runde' + chr(10), n=3)}\n\n{GAME.format(x=0)}\n"
    change = proposal(patch("do: end", f"```rules\n{rule}\n```"))
    root = write_book({"rules/kampf.md": "# Kampf\n", "rules/fern.md": page, "proposals/1.md": change})
    assert "rules/fern.md:1:" in (output := run(root, "check").output)
    assert "With proposal 1:" in output
    assert run(root, "check", "--with", 1).exit_code == 1


def test_a_name_that_an_example_only_found_reruns_it(write_book, run):
    """The rule hides the scene's `ini`, and so keeps the word from meaning that."""
    table = "```table\nname: t\n```\n\n| Wert | VZ |\n|---|---|\n| Ini | 4 |"
    page = f"{SCENE.format(name='', n=3)}\n\n[4]{{= t[ini].vz}}\n\n{table}\n\n{GAME.format(x=0)}\n"
    files = {"rules/kampf.md": "```rules\nini = 1\n```\n", "rules/fern.md": page}
    root = write_book(files | {"proposals/1.md": proposal(substitution("ini = 1", "anders = 1"))})
    assert [severity for severity, _ in findings(run, root)] == ["warning"]


def test_steps_that_run_out_are_blamed_on_the_first_example_of_the_page(write_book, run):
    rules = "```rules\nn = 1\nf(x, y) = 1 if x < 1 else f(x - 1, 2 * y) + f(x - 1, 2 * y + 1)\n```"
    page = f"{rules}\n\n## A\n\n[]{{= f(n, 1)}}\n\n## B\n\n[]{{= f(9, 1)}}\n"
    root = write_book({"rules/kampf.md": page, "proposals/1.md": proposal(substitution("n = 1", "n = 30"))})
    assert findings(run, root) == [("warning", "limit-steps")] * 2


def test_work_grows_with_sections_plus_proposals(make_book, runs, monkeypatch):
    sections = "".join(f"## Teil {n}\n\n```rules\nw{n}x = 1\n```\n\nEs gilt [1]{{= w{n}x}}.\n\n" for n in range(50))
    changes = {
        f"proposals/{n + 1}.md": proposal(substitution("= 1", "= 2 - 1", f"section: Teil {n}")) for n in range(50)
    }
    book = make_book({"rules/kampf.md": sections, **changes})
    parsed, read = [], reader.read_markdown
    monkeypatch.setattr(reader, "read_markdown", lambda source, **how: parsed.append(source) or read(source, **how))
    assert (rules_report(book) + proposals_report(book)).diagnostics == ()
    assert len(runs) == 100
    assert sum(len(source.text) for source in parsed if source.path == "rules/kampf.md") < 3 * len(sections)


MOVES = "```procedure\nfigure lp = 1\n\nmove {move}:\n    who.lp += 1\n```\n"
STEP = "```scene\nfigures: [Ada]\nsteps:\n  - {{who: Ada, does: {move}, expect: {{lp: 2}}}}\n```\n"
CARD = "```action\nname: {name}\nArt: Aktion\nVZ: 3\n```\n"


@pytest.mark.parametrize(
    ("move", "added", "is_rerun"),
    [
        ("rasten", "```procedure\nafter any:\n    who.lp += 0\n```", False),
        ("rasten", CARD.format(name="hieb"), False),
        ("rasten", CARD.format(name="rasten"), True),
        ("any card", CARD.format(name="hieb"), True),
    ],
    ids=["clause", "card", "card of its move", "card that it can play"],
)
def test_a_game_with_procedures_of_its_own_is_rerun_only_for_what_it_sees(make_book, runs, move, added, is_rerun):
    game = MOVES.format(move=move) + STEP.format(move="rasten" if move == "rasten" else "ruhen")
    files = {
        "mkdocs.yml": "site_name: Buch\ndocs_dir: rules\nplugins:\n  - regelwerk:\n      games: [eigen]\n",
        "rules/kampf.md": MOVES.format(move="gehen") + CARD.format(name="ruhen"),
        "rules/eigen/index.md": game,
        "proposals/1.md": proposal(patch("do: end", added)),
    }
    book = make_book(files)
    assert rules_report(book).diagnostics == ()
    runs.clear()
    assert proposals_report(book).diagnostics == ()
    assert any(place.startswith("rules/eigen/") for place in runs) == is_rerun
