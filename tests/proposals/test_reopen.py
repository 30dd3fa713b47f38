"""`reopen` among other adopted proposals, and after edits by hand."""

from collections import Counter

import pytest

from proposal_books import FASTER, FINTE, KAMPF, patch, proposal, snapshot, substitution
from proposal_histories import PAGE, SAME, as_version_1, play

FOUR = "# Kampf\n\nEins.\n\nZwei.\n\nDrei.\n\nVier.\n"
SECTIONS = "# Kampf\n\n## A\n\nEins.\n\n## B\n\nZwei.\n\nDrei.\n\n## C\n\nVier.\n"


def deletion(words):
    return patch(f"paragraph: {words} | do: replace", "")


@pytest.fixture
def adopted(book_with, run):
    """A book in which these patches were accepted one by one, each as a proposal."""

    def write(page, *patches, order=None, version=2):
        root = book_with(*map(proposal, patches), files={PAGE: page, "rules/index.md": "# Start\n"})
        for number in order or range(1, len(patches) + 1):
            assert run(root, "proposal", "accept", number).exit_code == 0
        if version == 1:
            as_version_1(root)
        return root

    return write


@pytest.fixture
def reopened(run):
    def reopen(root, *arguments, exit_code=0):
        before, result = snapshot(root), run(root, "proposal", "reopen", *arguments)
        assert (result.exit_code, snapshot(root) == before) == (exit_code, bool(exit_code)), result.output
        return result.output

    return reopen


def edit(root, old, new):
    text = (root / PAGE).read_text()
    assert old in text
    (root / PAGE).write_text(text.replace(old, new, 1))
    return (root / PAGE).read_text()


@pytest.mark.parametrize(("version", "seeds"), [(2, range(30)), (1, range(30, 50))])
def test_random_histories_end_in_the_old_bytes(tmp_path_factory, version, seeds):
    counts = sum((play(tmp_path_factory.mktemp("buch"), seed, version) for seed in seeds), Counter())
    assert 0 < counts["refused"] < counts["reopened"] / 5
    assert version == 1 or not counts["unsure"]


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("accepted", [["all"], [2, 1]])
@pytest.mark.parametrize(("first", "second", "missing"), [(1, 2, "Drei"), (2, 1, "Zwei")])
def test_deleted_neighbours_return_in_their_order(adopted, reopened, version, accepted, first, second, missing):
    root = adopted(FOUR, deletion("Zwei"), deletion("Drei"), order=accepted, version=version)
    assert "warning" not in reopened(root, first)
    assert (root / PAGE).read_text() == FOUR.replace(f"{missing}.\n\n", "")
    assert "warning" not in reopened(root, second)
    assert (root / PAGE).read_text() == FOUR


@pytest.mark.parametrize("version", [1, 2])
def test_a_new_row_and_new_prices_in_one_table(adopted, reopened, version):
    row = patch("table: 1 | do: end", "| Platte | 3 |")
    prices = substitution(1, 4, "table: 1"), substitution(2, 5, "table: 1")
    root = adopted(KAMPF, row, *prices, order=["all"], version=version)
    assert "Proposal 3 (Änderung) stays adopted" in reopened(root, 1)
    reopened(root, 2)
    reopened(root, 3)
    assert (root / PAGE).read_text() == KAMPF


@pytest.mark.parametrize(
    ("page", "patches"),
    [
        (KAMPF, [FINTE, substitution("täuscht", "narrt"), substitution("narrt", "foppt")]),
        (KAMPF, [FINTE, patch("paragraph: Die Finte | do: end", "Immer.")]),
        (KAMPF, [FINTE, patch("page: index.md | do: end", "[Finte](kampf.md#finte)")]),
        (KAMPF, [FINTE, FINTE]),
        (KAMPF, [patch("page: neu.md | do: create", "# Neu"), patch("page: neu.md | do: end", "Mehr.")]),
        (SECTIONS, [deletion("Drei"), patch("section: B | do: after", "# Neu")]),
        (SECTIONS, [deletion("Drei"), patch("section: B | do: replace", "")]),
    ],
    ids=["rewritten", "continued", "linked", "same text", "new page", "same spot", "section gone"],
)
def test_a_refusal_names_all_that_must_go_too(adopted, reopened, run, page, patches):
    root = adopted(page, patches[0])
    numbers = range(1, len(patches) + 1)
    for number in numbers[1:]:
        (root / f"proposals/{number}.md").write_text(proposal(patches[number - 1]))
        assert run(root, "proposal", "accept", number).exit_code == 0
    assert f"`regelwerk proposal reopen {' '.join(map(str, numbers))}`" in reopened(root, 1, exit_code=1)
    reopened(root, *numbers)
    assert (root / PAGE).read_text() == page


@pytest.mark.parametrize("version", [1, 2])
def test_a_value_that_went_back_and_forth(adopted, reopened, run, version):
    root = adopted(KAMPF, substitution("6 IP", "7 IP"))
    for number, change in {3: ("7 IP", "5 IP"), 2: ("5 IP", "7 IP")}.items():
        (root / f"proposals/{number}.md").write_text(proposal(substitution(*change)))
        assert run(root, "proposal", "accept", number).exit_code == 0
    if version == 1:
        as_version_1(root)
    assert "reopen 1 2 3`" in reopened(root, 1, exit_code=1)
    for number in (2, 3, 1):
        reopened(root, number)
    assert (root / PAGE).read_text() == KAMPF


def test_a_deletion_whose_place_was_edited_is_pointed_out(adopted, reopened):
    root = adopted(FOUR, deletion("Zwei"), deletion("Drei"))
    edit(root, "Vier.", "Von Hand.\n\nVier.")
    assert "rules/kampf.md:5:1: warning[proposal-place-unsure]" in reopened(root, 2)
    assert "proposal-place-unsure" in reopened(root, 1)
    assert (root / PAGE).read_text() == FOUR.replace("Vier.", "Von Hand.\n\nVier.")


def test_a_neighbour_that_was_edited_by_hand_stays(adopted, reopened):
    root = adopted(FOUR, substitution("Zwei", "Neu"), substitution("Drei", "Anders"))
    edit(root, "Anders", "Von Hand")
    reopened(root, 1)
    assert (root / PAGE).read_text() == FOUR.replace("Drei", "Von Hand")
    assert "--by-hand" in reopened(root, 2, exit_code=1)


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        (substitution("7 IP", "6 IP", "section: A"), "6 IP", "5 IP"),
        (patch("section: A | do: start", SAME), "Diese", "Jene"),
    ],
    ids=["a number", "a paragraph"],
)
def test_the_same_words_elsewhere_are_not_taken_for_an_edited_text(adopted, reopened, text, old, new):
    root = adopted(f"# Kampf\n\n## A\n\n{SAME.replace('6', '7')}\n\n## B\n\n{SAME}\n", text)
    edit(root, old, new)
    assert "proposal-edited-since" in reopened(root, 1, exit_code=1)


def test_a_text_that_was_moved_as_a_whole_is_found(adopted, reopened):
    root = adopted(SECTIONS, patch("section: A | do: end", SAME))
    edit(root, f"\n\n{SAME}", "")
    edit(root, "Vier.", f"Vier.\n\n{SAME}")
    assert "warning" not in reopened(root, 1)
    assert (root / PAGE).read_text() == SECTIONS


def test_by_hand_shows_the_old_text_unless_it_is_back(adopted, reopened, run):
    root = adopted(KAMPF, FASTER)
    output = reopened(root, 1, "--by-hand")
    assert ("proposal-old-text-dropped" in output, "Die Parade dauert 6 IP." in output) == (True, True)
    edit(root, "4 IP", "6 IP")
    run(root, "proposal", "accept", 1)
    edit(root, "dauert 4 IP", "dauert\n6 IP")
    assert "warning" not in reopened(root, 1, "--by-hand")


def test_a_part_that_was_pasted_in_is_said_to_stay(adopted, reopened):
    root = adopted(KAMPF.replace("6 IP", "4 IP"), FINTE + FASTER)
    assert "proposal-already-applied" in reopened(root, 1)


def test_a_new_page_waits_for_what_was_put_above_its_text(adopted, reopened, run):
    root = adopted(FOUR, patch("page: neu.md | do: create", "Text."))
    (root / "proposals/2.md").write_text(proposal(patch("page: neu.md | do: start", "Vorweg.")))
    run(root, "proposal", "accept", 2)
    assert "reopen 1 2`" in reopened(root, 1, exit_code=1)


def test_a_place_stays_unsure_when_its_neighbour_is_reopened(adopted, reopened):
    root = adopted(FOUR, substitution("Eins", "Neu"), deletion("Drei"))
    edit(root, "Vier.", "Von Hand.\n\nVier.")
    reopened(root, 1)
    assert "proposal-place-unsure" in reopened(root, 2)


def test_a_first_record_of_a_value_that_recurs_is_not_taken_for_the_last(adopted, reopened, run):
    root = adopted(KAMPF, patch("do: end", "Ende."))
    for number, change in {4: ("6 IP", "7 IP"), 3: ("7 IP", "5 IP"), 2: ("5 IP", "7 IP")}.items():
        (root / f"proposals/{number}.md").write_text(proposal(substitution(*change)))
        run(root, "proposal", "accept", number)
    as_version_1(root)
    for number in (2, 3, 4, 1):
        reopened(root, number)
    assert (root / PAGE).read_text() == KAMPF


def test_a_first_record_that_fits_only_by_its_text_is_pointed_out(adopted, reopened):
    root = adopted(f"# Kampf\n\n## A\n\nEins.\n\n## B\n\n{SAME}\n", patch("section: A | do: start", SAME), version=1)
    edit(root, "Diese", "Jene")
    assert "proposal-place-unsure" in reopened(root, 1)


def test_an_edited_change_does_not_hide_the_others_of_its_proposal(adopted, reopened):
    page = f"{FOUR}\n{SAME}\n\nEnde.\n"
    root = adopted(page, deletion("Zwei"), deletion("Drei") + substitution("Ende", "Schluss"), version=1)
    edit(root, "Schluss", "Aus")
    assert "warning" not in reopened(root, 1)
    assert (root / PAGE).read_text() == page.replace("Drei.\n\n", "").replace("Ende", "Aus")


def test_of_two_copies_none_is_picked_at_random(adopted, reopened):
    root = adopted(SECTIONS, patch("section: A | do: end", SAME))
    edit(root, f"\n\n{SAME}", "")
    edit(root, "Zwei.\n\nDrei.", f"Zwei.\n\n{SAME}\n\nDrei.\n\n{SAME}")
    assert "proposal-edited-since" in reopened(root, 1, exit_code=1)


def test_an_edit_late_in_a_long_text_is_noticed(adopted, reopened):
    root = adopted(SECTIONS, patch("section: A | do: end", SAME))
    edit(root, "Reihe", "Runde")
    assert "proposal-edited-since" in reopened(root, 1, exit_code=1)


def test_the_writer_of_a_broken_link_is_found_under_later_changes(adopted, reopened, run):
    root = adopted(KAMPF, FINTE)
    later = patch("page: index.md | do: end", "[F](kampf.md#finte)"), patch("page: index.md | do: start", SAME)
    for number, text in enumerate(later, 2):
        (root / f"proposals/{number}.md").write_text(proposal(text))
        run(root, "proposal", "accept", number)
    assert "reopen 1 2`" in reopened(root, 1, exit_code=1)


def test_steps_count_on_from_call_to_call(adopted):
    root = adopted(FOUR, deletion("Zwei"), deletion("Drei"), order=[2, 1])
    assert "step: 2\n" in (root / "proposals/01-vorschlag.md").read_text()


def test_accepting_again_keeps_the_record_of_the_first_time(adopted, reopened, run):
    root = adopted(KAMPF, FASTER)
    file = root / "proposals/01-vorschlag.md"
    file.write_text(file.read_text().replace("übernommen", "offen"))
    assert run(root, "proposal", "accept", 1).exit_code == 0
    reopened(root, 1)
    assert (root / PAGE).read_text() == KAMPF


def test_of_two_copies_in_one_line_none_is_picked(adopted, reopened):
    root = adopted(f"# Kampf\n\n{SAME.replace('6', '7')}\n", substitution(7, 6))
    edit(root, SAME, f"{SAME} {SAME}")
    assert "proposal-edited-since" in reopened(root, 1, exit_code=1)
