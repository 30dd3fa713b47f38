"""What each patch does to a page, and what it says when it cannot."""

import pytest

from proposal_books import patch, proposal, substitution
from regelwerk.book.files.loader import load_book
from regelwerk.document.diagnostics import BookError
from regelwerk.proposals.overlay import with_proposals

PAGE = "# K\n\n## Ä\n\nEins.\n\nZwei.\n\n### Tief\n\nDrei.\n\n## B\n\nVier.\n"
LIST = "# K\n\n* eins\n* zwei\n\nEnde.\n"
TABLE = "# K\n\n| Maß | Wert |\n|---|---|\n| a | 1 |\n"
NOTE = "# K\n\n!!! note\n    Eins.\n\n    Zwei.\n"
TWICE = "# K\n\n## A\n\n### Sicht\n\nEins.\n\n## B\n\n### Sicht\n\nZwei.\n"
RULES = "# K\n\n```rules\nmaß = 1\n```\n"

# page, patch, and the change to the page
CASES = {
    "before a section": (PAGE, patch("section: B | do: before", "# N\n\n## U"), "## B", "## N\n\n### U\n\n## B"),
    "after a section": (PAGE, patch("section: Ä | do: after", "#### N"), "## B", "## N\n\n## B"),
    "start of a section": (PAGE, patch("section: Ä | do: start", "Neu."), "Eins.", "Neu.\n\nEins."),
    "end of a section": (PAGE, patch("section: ae | do: end", "# N"), "## B", "### N\n\n## B"),
    "start of the page": (PAGE, patch("do: start", "Neu."), "# K\n", "# K\n\nNeu.\n"),
    "end of the page": (PAGE, patch("do: end", "# N"), "Vier.", "Vier.\n\n## N"),
    "a given level": (PAGE, patch("section: B | do: end | level: 4", "# N"), "Vier.", "Vier.\n\n#### N"),
    "underlined heading": (PAGE, patch("section: B | do: end", "Neu\n==="), "Vier.", "Vier.\n\n### Neu"),
    "hash in code": (PAGE, patch("section: B | do: end", "```\n# x\n```"), "Vier.", "Vier.\n\n```\n# x\n```"),
    "section's text": (PAGE, patch("section: B | do: replace", "Neu."), "Vier.", "Neu."),
    "whole section": (PAGE, patch("section: Ä > Tief | do: replace", "# N"), "### Tief\n\nDrei.", "### N"),
    "until a heading": (PAGE, patch("section: Ä | do: replace | until: Tief", "Neu."), "Eins.\n\nZwei.", "Neu."),
    "until a paragraph": (PAGE, patch("section: Ä | do: replace | until: Zwei", "Neu."), "Eins.", "Neu."),
    "a paragraph": (PAGE, patch("paragraph: Zwei | do: replace", "Neu."), "Zwei.", "Neu."),
    "part of a section kept": (PAGE, patch("section: Ä | do: replace", "Eins."), "\n\nZwei.\n\n### Tief\n\nDrei.", ""),
    "only markup": (PAGE, patch("paragraph: Zwei | do: replace", "**Zwei.**"), "Zwei.", "**Zwei.**"),
    "delete a paragraph": (PAGE, patch("paragraph: Zwei | do: replace", ""), "Zwei.\n\n", ""),
    "delete a section": (PAGE, patch("section: B | do: replace", ""), "\n## B\n\nVier.\n", ""),
    "words to a paragraph": (PAGE, patch("paragraph: Eins | do: end", "Mehr."), "Eins.", "Eins. Mehr."),
    "what another section says": (PAGE, patch("section: B | do: end", "Eins."), "Vier.", "Vier.\n\nEins."),
    "second of two": (TWICE, patch("section: Sicht | occurrence: 2 | do: end", "Neu."), "Zwei.", "Zwei.\n\nNeu."),
    "by its path": (TWICE, patch("section: A > Sicht | do: end", "Neu."), "Eins.", "Eins.\n\nNeu."),
    "list item": (LIST, patch("list: eins | do: end", "- drei"), "* zwei", "* zwei\n* drei"),
    "first list item": (LIST, patch("list: | do: start", "- null"), "* eins", "* null\n* eins"),
    "table row": (TABLE, patch("table: Maß | do: end", "| b | 2 |"), "| a | 1 |", "| a | 1 |\n| b | 2 |"),
    "first table row": (TABLE, patch("table: 1 | do: start", "| b | 2 |"), "| a |", "| b | 2 |\n| a |"),
    "line of rules": (RULES, patch("block: maß | do: end", "ziel = 2"), "maß = 1", "maß = 1\nziel = 2"),
    "in an admonition": (NOTE, patch("paragraph: Eins | do: after", "A\n\nB"), "Zwei", "A\n\n    B\n\n    Zwei"),
    "no-break space": (PAGE, patch("do: end", "Neu.").replace("---", "---\u00a0"), "Vier.", "Vier.\n\nNeu."),
    "no blank line": ("# K\nEins.\n## B\n", patch("paragraph: Eins | do: after", "Neu."), "## B", "\nNeu.\n\n## B"),
    "no final line end": ("# K\n\nEins.", patch("do: end", "Neu."), "Eins.", "Eins.\n\nNeu."),
    "wrapped words": ("# K\n\nsehr\ngroß\n", substitution("sehr groß", "klein"), "sehr\ngroß", "klein"),
    "not inside a number": ("# K\n\n18 und 8 IP\n", substitution("8", "6"), " 8 IP", " 6 IP"),
    "counted": ("# K\n\nö ö\n", substitution("ö", "ü", "count: 2"), "ö ö", "ü ü"),
}


@pytest.mark.parametrize(("page", "text", "old", "new"), CASES.values(), ids=CASES)
def test_a_patch_changes_its_range_and_reopen_restores_it(write_book, run, page, text, old, new):
    root = write_book({"rules/kampf.md": page.encode(), "proposals/1.md": proposal(text).encode()})
    expected = page.replace(old, new, 1)
    assert with_proposals(load_book(root), ["1"]).pages["kampf.md"].source.text == expected
    assert run(root, "proposal", "accept", 1).exit_code == 0
    assert (root / "rules/kampf.md").read_text() == expected
    assert run(root, "proposal", "reopen", 1).exit_code == 0
    assert (root / "rules/kampf.md").read_text() == page
    assert (root / "proposals/1.md").read_text() == proposal(text)


PASTED = {
    name: case for name, case in CASES.items() if not name.startswith(("delete", "words", "wrapped", "not", "counted"))
}


@pytest.mark.parametrize(("page", "text", "old", "new"), PASTED.values(), ids=PASTED)
def test_text_that_was_pasted_in_is_not_doubled(write_book, page, text, old, new):
    pasted = page.replace(old, new, 1)
    root = write_book({"rules/kampf.md": pasted.encode(), "proposals/1.md": proposal(text).encode()})
    assert with_proposals(load_book(root), ["1"]).pages["kampf.md"].source.text == pasted


@pytest.mark.parametrize(
    ("text", "code", "said"),
    [
        (patch("section: Sich | do: end", "x"), "patch-no-place", "Did you mean `Sicht`?"),
        (patch("section: Sicht | do: end", "x"), "patch-several-places", "2. K > B > Sicht"),
        (patch("section: Sicht | occurrence: 3 | do: end", "x"), "patch-no-place", "no occurrence 3"),
        (patch("page: kamf.md | do: end", "x"), "patch-no-place", "Did you mean `kampf.md`?"),
        (patch("paragraph: Drei | do: replace", "x"), "patch-no-place", "has no paragraph `Drei`"),
        (patch("secton: A | do: end", "x"), "yaml-unknown-key", "Did you mean `section`?"),
        (patch("section: A | do: ende", "x"), "yaml-wrong-value", "Did you mean `end`?"),
        (patch("section: A | do: end"), "patch-invalid", "no text"),
        (patch("section: A | do: end | until: B", "x"), "patch-invalid", "`until` has no meaning"),
        (patch("page: ../geheim.md | do: end", "x"), "file-outside-book", "leads out"),
        (patch("page: /etc/hosts | do: end", "x"), "file-outside-book", "leads out"),
        (patch("do: create", "# Neu"), "patch-no-place", "exists already"),
        (patch("part: 7 B | do: after", "x"), "proposal-unknown", "no proposal `7`"),
        (substitution("Sicht", "Blick"), "patch-several-places", "Set `count: 2`"),
        (substitution("Einz.", "Uno"), "patch-no-place", "Did you mean `Eins.`?"),
    ],
)
def test_a_patch_without_one_place_says_what_to_do(write_book, text, code, said):
    root = write_book({"rules/kampf.md": TWICE, "proposals/1.md": proposal(text).encode()})
    with pytest.raises(BookError) as refused:
        with_proposals(load_book(root), ["1"])
    assert [one.code for one in refused.value.diagnostics] == [code]
    assert said in str(refused.value)
