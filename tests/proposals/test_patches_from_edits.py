import random

import pytest

from proposal_books import KAMPF, PAGES, patch, proposal
from random_edits import applied, edited, with_page
from regelwerk.book.files.loader import load_book
from regelwerk.document.source import Source, Span
from regelwerk.markdown.front_matter import find_front_matter
from regelwerk.proposals.operations import occurrences
from regelwerk.workflow.patches_from_edits import patches_from_edits

SIE = "Sie gelingt nur mit einer Waffe in der Hand."
EDITS = {
    "a number": (
        ("dauert 6 IP", "dauert 4 IP"),
        ["section: Parade | paragraph: Dauer. | do: substitute | old: Parade dauert 6 IP. | new: Parade dauert 4 IP."],
    ),
    "a paragraph": ((SIE, "Ein Schild genügt."), ["section: Parade | paragraph: Sie gelingt nur mit | do: replace"]),
    "a sentence more": ((SIE, f"{SIE} Oder so."), ["section: Parade | paragraph: Sie gelingt nur mit | do: end"]),
    "a paragraph less": ((f"{SIE}\n\n", ""), ["section: Parade | paragraph: Sie gelingt nur mit | do: replace"]),
    "a last paragraph": ((SIE, f"{SIE}\n\nNeu."), ["section: Parade | do: end"]),
    "a paragraph between": ((SIE, f"Neu.\n\n{SIE}"), ["section: Parade | paragraph: Dauer. | do: after"]),
    "a section": ((SIE, f"{SIE}\n\n### Finte\n\nTäuscht."), ["section: Parade | do: after"]),
    "a subsection": ((SIE, f"{SIE}\n\n#### Finte\n\nTäuscht."), ["section: Parade | do: end"]),
    "a section less": (
        (KAMPF[KAMPF.index("### Parade") : KAMPF.index("### Ausw")], ""),
        ["section: Parade | do: replace"],
    ),
    "a row": (("| 2 |\n", "| 2 |\n| Platte | 3 |\n"), ["section: Ausweichen | table: Rüstung Abzug | do: end"]),
    "a cell": (
        ("Leder | 1", "Leder | 0"),
        ["section: Ausweichen | table: Rüstung Abzug | do: substitute | old: | Leder | 1 | | new: | Leder | 0 |"],
    ),
    "an item": (("- Rückzug", "- Rückzug\n- Finte"), ["section: Aktionen | list: Attacke Rückzug | do: end"]),
    "a formula": (
        ("bonus = 1", "bonus = 2"),
        ["section: Attacke | block: attacke_vz | do: substitute | old: bonus = 1 | new: bonus = 2"],
    ),
    "a heading": (
        ("### Parade", "### Abwehr"),
        ["section: Parade | do: substitute | old: ### Parade | new: ### Abwehr"],
    ),
}


def said(found):
    keys = ({key: value for key, value in one.keys.items() if key not in ("page", "seen")} for one in found.patches)
    return [" | ".join(f"{key}: {value}" for key, value in one.items()) for one in keys]


@pytest.mark.parametrize(("edit", "expected"), EDITS.values(), ids=EDITS)
def test_an_edit_becomes_the_patch_that_an_author_would_write(make_book, edit, expected):
    book, new = make_book(PAGES), KAMPF.replace(*edit)
    found = patches_from_edits(book, "kampf.md", new)
    assert (said(found), found.rest) == (expected, KAMPF)
    assert applied(book, "kampf.md", found) == new


def test_random_edits_come_back_exactly(make_book):
    blank = make_book(PAGES)
    for seed in range(150):
        chance = random.Random(seed)
        old = edited(KAMPF, chance) if seed % 2 else KAMPF
        book, new = with_page(blank, "kampf.md", old), edited(old, chance)
        found = patches_from_edits(book, "kampf.md", new)
        assert applied(book, "kampf.md", found) == new, seed
        assert found.rest.split() == old.split() or find_front_matter(old) or find_front_matter(new), seed


def test_layout_and_front_matter_are_left_over(make_book):
    rest = "---\ntags: [kampf]\n---\n\n" + KAMPF.replace("nur mit", "nur\nmit") + "\n"
    found = patches_from_edits(make_book(PAGES), "kampf.md", rest.replace("6 IP", "4 IP"))
    assert (len(found.patches), found.rest) == (1, rest)


def test_text_lands_above_that_of_an_adopted_proposal(write_book, run):
    adopted = proposal(patch('section: Parade | paragraph: "Dauer." | do: after', "Von früher."))
    root = write_book({**PAGES, "proposals/01-alt.md": adopted})
    run(root, "proposal", "accept", "1")
    book = load_book(root)
    new = book.pages["kampf.md"].source.text.replace("Von früher.", "Von heute.\n\nVon früher.")
    assert applied(book, "kampf.md", patches_from_edits(book, "kampf.md", new)) == new


def test_a_long_old_text_that_nearly_fits_is_refused_at_once():
    lines = "".join(f"Zeile {number}\n" for number in range(60))
    assert not occurrences(Source("", lines + "Ende"), lines + "Schluss", Span(0, 1000))


def test_a_new_page_is_created(make_book):
    book, text = make_book(PAGES), "## Finte\n\n````text\n```\n````\n"
    assert applied(book, "finte.md", patches_from_edits(book, "finte.md", text)) == text
