import pytest

from regelwerk.checks.report import check_book


@pytest.mark.parametrize(
    ("head", "line", "said"),
    [
        ("---\ntitle: [Kampf\n---\n", 2, "not valid YAML"),
        ("---\ntitle: Kampf: Teil 2\n---\n", 2, "not valid YAML"),
        ("---\ntitle: A\ntags: [a]\ntitle: B\n---\n", 4, "`title` stands twice, in lines 2 and 4"),
        ("---\nsearch:\n  exclude: true\n  exclude: false\n---\n", 4, "`exclude` stands twice"),
        ("---\ntitle:Kampf\n---\n", 2, "`key: value`"),
        ("title: A\ntitle: B\n", 2, "stands twice"),
        ("---\ntitle: Kampf\n\n", 1, "see it as text"),
        ("---\ntitle Kampf\ntags: [a]\n---\n", 1, "see it as text"),
    ],
)
def test_front_matter_that_does_not_count_is_a_warning(make_book, head, line, said):
    [found] = check_book(make_book({"rules/a.md": f"{head}# Kampf\n"})).diagnostics
    assert (found.severity, found.code, found.location.line) == ("warning", "markdown-front-matter", line)
    assert said in found.message


@pytest.mark.parametrize(
    "head",
    [
        "---\n---\n",
        "---\n# Nichts\n---\n",
        '---\ntitle: "Kampf: Teil 2"\ndate: 2026-12-24\nredirect_from:\n  - /a/\n---\n',
        "---\n\nEin Satz.\n\nhinweis: Text\n\n---\n",
        "---\nhttps://example.org\n\n",
    ],
)
def test_sound_front_matter_and_plain_rules_pass(make_book, head):
    assert check_book(make_book({"rules/a.md": f"{head}# Kampf\n"})).diagnostics == ()
