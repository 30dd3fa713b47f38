import pytest

from regelwerk.checks.report import check_book

RULES = "```rules\ngrundzeit = 4\nreaktionszeit(eg) = max(1, grundzeit − eg)\n```\n"


@pytest.mark.parametrize("answer", ["½", "1/2", "0,5"])
def test_answers_are_compared_by_value(make_book, answer):
    report = check_book(make_book({"rules/a.md": f"```example\n>>> 2 ÷\n... 4\n{answer}\n```"}))
    assert (report.diagnostics, report.passed) == ((), 1)


def test_a_failure_shows_both_values_and_the_rules_used(write_book, run):
    root = write_book({"rules/a.md": RULES, "rules/b.md": "Sie schießt nach [3 IP]{= reaktionszeit(II)}."})
    result = run(root, "check")
    assert result.exit_code == 1
    assert result.output.splitlines() == [
        "rules/b.md:1:19: error[claim-failed]: The rules give 2 for `reaktionszeit(II)`, but the text says 3 IP.",
        "    1 | Sie schießt nach [3 IP]{= reaktionszeit(II)}.",
        "      |                   ^^^^",
        "      rules used: reaktionszeit (rules/a.md:3)",
        "                  grundzeit (rules/a.md:2)",
        "      hint: Mend the rule or the text. If the rules are right, `regelwerk test --update` does it.",
        "",
        "Checked 2 pages, 0 links and 1 example. 1 error.",
    ]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[**3** IP]{= grundzeit}", "[**4** IP]{= grundzeit}"),
        ("[0,3 m]{= 2,5 ÷ grundzeit}", "[0,625 m]{= 2,5 ÷ grundzeit}"),
        ("[1.500 GM]{= 500 × grundzeit}", "[2.000 GM]{= 500 × grundzeit}"),
        ("[**3 IP**]{= grundzeit}", "[**4 IP**]{= grundzeit}"),
        ("| a |\n|---|\n| [3]{= grundzeit} |", "| a |\n|---|\n| [4]{= grundzeit} |"),
        ("```example\n>>> grundzeit\n3\n```", "```example\n>>> grundzeit\n4\n```"),
        ("```example\n>>> grundzeit\n>>> 1\n```", "```example\n>>> grundzeit\n4\n>>> 1\n1\n```"),
        ("> ```example\n> >>> grundzeit\n> ```", "> ```example\n> >>> grundzeit\n> 4\n> ```"),
        ("- ```example\n  >>> grundzeit\n  ```", "- ```example\n  >>> grundzeit\n  4\n  ```"),
    ],
)
def test_update_rewrites_only_the_value(write_book, run, before, after):
    root = write_book({"rules/a.md": RULES, "rules/b.md": before})
    assert run(root, "test").exit_code == 1
    assert run(root, "test", "--update").exit_code == 0
    assert (root / "rules/b.md").read_text() == after


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("```rules\na = b\nb = a\n```\n[1]{= a}", 2, "a → b → a"),
        ("```example\n>>> 1 ÷ (2 − 2)\n1\n```", 2, "zero"),
        ("[4]{= grundzet}", 1, "`grundzeit`"),
        ("```example\n4\n```", 2, "neither a question"),
        ("```example\n```", 1, "asks nothing"),
        ("```example\n>>> 1\n1\n2\n```", 4, "neither a question"),
        ("```scene\nresolver: timelin\nsteps: []\n```", 2, "`timeline`"),
        ("# Stufe []{= grundzeit}", 1, "needs its text"),
        ("```patch\ndo: end\n```", 1, "no effect"),
    ],
)
def test_bad_input_gets_an_error_at_its_line(make_book, text, line, words):
    found = check_book(make_book({"rules/a.md": RULES, "rules/b.md": text})).diagnostics[0]
    assert (found.severity, found.location.path, found.location.line) == ("error", "rules/b.md", line)
    assert words in f"{found.message} {found.hint}"


def test_claims_on_a_broken_scene_raise_no_second_alarm(make_book):
    text = "[1]{= duell.Brakk.ini}\n\n```scene\nname: duell\nresolver: nichts\n```\n\n[1]{= schritt[1].end}"
    report = check_book(make_book({"rules/a.md": text}))
    assert ([found.code for found in report.diagnostics], report.failed) == (["scene-unknown-resolver"], 3)


def test_update_leaves_the_rules_alone_while_a_proposal_is_only_tried(write_book, run):
    patch = "---\ntitle: Länger\n---\n````patch\npage: a.md\ndo: substitute\nold: = 4\nnew: = 5\n````"
    root = write_book({"rules/a.md": RULES, "rules/b.md": "[4]{= grundzeit}", "proposals/1.md": patch})
    result = run(root, "test", "--update", "--with", "1")
    assert result.exit_code == 1 and "--update" not in result.output
    assert (root / "rules/b.md").read_text() == "[4]{= grundzeit}"


def test_a_name_that_a_proposal_would_bring(make_book):
    patch = "---\ntitle: Finte\n---\n````patch\npage: a.md\ndo: end\n---\n```rules\nfinte = 2\n```\n````"
    [found] = check_book(make_book({"rules/a.md": "[2]{= finte}", "proposals/07-finte.md": patch})).diagnostics
    assert found.hint.startswith("Proposal 7 would bring it")


def test_pytest_shows_each_example_at_its_page_and_line(pytester):
    pytester.mkdir("rules")
    (pytester.path / "rules/a.md").write_text(RULES + "\n[4]{= grundzeit}\n[5]{= grundzeit}\n\n```rules\nx = (\n```")
    (pytester.path / "README.md").write_text("[5]{= grundzeit}")
    result = pytester.runpytest_subprocess("-v")
    result.assert_outcomes(passed=1, failed=2)
    result.stdout.fnmatch_lines(["rules/a.md::line 6:1 claim grundzeit PASSED*", "rules/a.md:7:2: The rules give 4*"])


@pytest.mark.parametrize(
    ("text", "value", "holds"),
    [
        ("ein Drittel", "1/3", True),
        ("zwei Drittel", "2", False),
        ("1W6+1 TP", "W6 + 1", True),
        ("2W6 Schaden", "W6 + 1", False),
    ],
)
def test_values_as_prose_states_them(make_book, text, value, holds):
    assert check_book(make_book({"rules/a.md": f"[{text}]{{= {value}}}"})).ok == holds


def test_update_never_replaces_dice_by_their_range(write_book, run):
    root = write_book({"rules/a.md": RULES, "rules/b.md": "[2W6+3]{= 2W6 + grundzeit}"})
    run(root, "test", "--update")
    assert (root / "rules/b.md").read_text().startswith("[2W6")


def test_a_card_as_authors_write_it(write_book, run):
    card = "## Gegner umstoßen (Aktion)\n\n```action\nArt: Aktion\nVZ: 6\nProbe: [Stärke + Kraftakt]\n```\n"
    root = write_book({"rules/a.md": card + "\n[6]{= gegner_umstoßen.vz}"})
    assert run(root, "export", "--out", root / "wiki").exit_code == 0
    assert "^ Probe | [Stärke + Kraftakt] |" in (root / "wiki/pages/a.txt").read_text()


def test_eval_finds_the_one_game_that_knows_the_name(write_book, run):
    games = {"rules/a/x.md": "```rules\nnur_a = 1\nbeide = 2\n```", "rules/b/x.md": "```rules\nbeide = 3\n```"}
    root = write_book(games | {"mkdocs.yml": "plugins: [regelwerk: {games: [a, b]}]"})
    assert run(root, "eval", "nur_a + beide").output == "3\n"
    assert "--page a" in run(root, "eval", "beide").output


def test_a_broken_link_that_a_patch_carries_over_does_not_block_it(write_book, run):
    patch = (
        "---\ntitle: T\n---\n````patch\npage: a.md\nparagraph: Siehe\ndo: replace\n---\nSiehe [x](fehlt.md). {}\n````\n"
    )
    files = {"proposals/1.md": patch.format("Neu."), "proposals/2.md": patch.format("[y](auch.md)")}
    root = write_book(files | {"rules/a.md": "# A\n\nSiehe [x](fehlt.md). Alt.\n"})
    assert [run(root, "proposal", "accept", number).exit_code for number in (2, 1)] == [1, 0]


def test_a_rule_that_the_resolver_misses_is_named_as_such(make_book):
    card = "```action\nname: attacke\nArt: Aktion\nVZ: 8\n```\n"
    scene = "```scene\nresolver: timeline\nfigures: {A: 1, B: 2}\nsteps: [{who: A, does: attacke, target: B}]\n```"
    [found] = check_book(make_book({"rules/a.md": card + scene})).diagnostics
    assert found.message.startswith("The scene's resolver needs a rule `ist_am_zug` that takes 2 values")


def test_text_pasted_without_its_claims_is_reported(make_book):
    patch = "---\ntitle: T\nstatus: übernommen\n---\n"
    patch += "````patch\npage: b.md\ndo: end\n---\nEs dauert [4]{= grundzeit} IP.\n````"
    book = make_book({"rules/a.md": RULES, "rules/b.md": "# B\n\nEs dauert 4 IP.\n", "proposals/1.md": patch})
    assert [(one.code, one.location.line) for one in check_book(book).diagnostics] == [("proposal-pasted-plain", 3)]


def test_pytest_finds_a_book_with_its_own_folder(pytester):
    (pytester.path / "mkdocs.yaml").write_text("docs_dir: seiten\nplugins: [regelwerk]\n")
    (pytester.mkdir("seiten") / "a.markdown").write_text("[3]{= 1 + 1}")
    pytester.runpytest_subprocess().assert_outcomes(failed=1)
