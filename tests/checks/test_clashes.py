"""What one proposal breaks alone is no clash with another that merely types the broken text anew."""

import pytest

from proposal_books import findings, patch, proposal, substitution

SECOND = "## Zwei\n\n```rules\nb = 2\n```\n\n### Ziel\n\nText.\n"
B_IS_3 = substitution("b = 2", "b = 3")


def first(a, text):
    return f"```rules\na = {a}\n```\n\n{text}\n"


def checked(write_book, run, old, new, change):
    files = {"rules/kampf.md": f"## Eins\n\n{first(1, old)}\n{SECOND}", "proposals/2.md": proposal(change)}
    return findings(
        run, write_book(files | {"proposals/1.md": proposal(patch("section: Eins | do: replace", first(5, new)))})
    )


@pytest.mark.parametrize(
    ("text", "change", "code"),
    [
        ("[2]{= b}", B_IS_3, "claim-failed"),
        ("```example\n>>> b\n2\n```", B_IS_3, "example-failed"),
        ("```action\nname: hieb\nArt: Aktion\nVZ: 1\nProbe: Macht [2]{= b} Schaden.\n```", B_IS_3, "claim-failed"),
        ("[2]{= b}", substitution("b = 2", "c = 2"), "name-unknown"),
        ("```rules\nd = b + 1\n```", substitution("b = 2", "c = 2"), "name-unknown"),
        ("[dort](#ziel)", substitution("### Ziel", "### Ende"), "link-missing-anchor"),
    ],
)
def test_a_fault_that_is_carried_over_is_no_clash(write_book, run, text, change, code):
    assert checked(write_book, run, text, f"Neu gefasst.\n\n{text}", change) == [("warning", code)]


def test_nor_is_one_that_the_other_removes(write_book, run):
    assert checked(write_book, run, "[2]{= b}", "", B_IS_3) == [("warning", "claim-failed")]


@pytest.mark.parametrize("new", ["[2]{= b} und [7]{= a + b}", "[2]{= b} und [2]{= b}", "[2]{= b + 0}"])
def test_a_further_or_other_claim_still_clashes(write_book, run, new):
    assert sorted(checked(write_book, run, "[2]{= b}", new, B_IS_3)) == [
        ("warning", "claim-failed"),
        ("warning", "proposal-clash"),
    ]


def test_a_new_heading_can_rename_the_card_that_another_proposal_adds(write_book, run):
    card = patch("section: Hieb | do: end", "```action\nArt: Aktion\nVZ: 3\n```")
    heading = patch("section: Hieb | paragraph: Text | do: before", "### Stich")
    files = {"rules/kampf.md": "## Hieb\n\nText.\n", "rules/werte.md": "```rules\nstich = 1\n```\n"}
    root = write_book(files | {"proposals/1.md": proposal(card), "proposals/2.md": proposal(heading)})
    assert findings(run, root) == [("warning", "proposal-clash")]


def test_a_name_that_is_put_into_a_rule_clashes_with_its_removal(write_book, run):
    files = {"rules/kampf.md": "## Eins\n\n```rules\nd(x) = x + 7\n```\n\n" + SECOND}
    changes = substitution("+ 7", "+ b"), substitution("b = 2", "c = 2")
    root = write_book(files | {f"proposals/{n}.md": proposal(one) for n, one in enumerate(changes, 1)})
    assert findings(run, root) == [("warning", "proposal-clash")]
