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
