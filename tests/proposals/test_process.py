"""The checks on statuses, requirements, drift and clashes."""

import pytest

from proposal_books import FASTER, FINTE, KAMPF, PAGES, findings, patch, proposal, substitution
from regelwerk.book.files.loader import load_book
from regelwerk.checks.proposals import clashes

PAGE = "rules/kampf.md"
NEVER = [("error", "proposal-never-applied")]
CLASH = [("warning", "proposal-clash")]
BONUS, MALUS = substitution("bonus = 1", "bonus = 2"), substitution("malus = 1", "malus = 2")
ENTRY = patch("list: Attacke | do: end", "- Ein wilder Stoß")


@pytest.mark.parametrize(
    ("text", "old", "new", "expected"),
    [
        (FINTE, "", "", NEVER),
        (FASTER, "", "", NEVER),
        (ENTRY, "", "", NEVER),
        (substitution("6 IP", "4 IP"), "", "", NEVER),
        (patch("paragraph: Sie | do: replace", ""), "", "", NEVER),
        (patch("paragraph: Sie | do: replace", "Sie gelingt nur mit einem Schild in der Hand."), "", "", NEVER),
        (patch("page: neu.md | do: create", "# Neu"), "", "", NEVER),
        (FASTER, "6 IP", "4 IP", []),
        (FASTER, "6 IP.", "4 IP. Mehr nicht.", [("warning", "proposal-never-applied")]),
        (substitution("6 IP", "4 IP"), "6 IP", "4 IP", []),
        (ENTRY, "- Rückzug", "- Rückzug\n- Ein sehr wilder Stoß", []),
        (FINTE, "## Reaktionen", "### Finte\n\nDie Finte täuscht jeden Gegner.\n\n## Reaktionen", []),
        (patch("paragraph: Sie | do: replace", ""), "Sie gelingt", "Es geht", []),
    ],
)
def test_adopted_by_hand(book_with, run, text, old, new, expected):
    root = book_with(proposal(text, status="übernommen"), files={PAGE: KAMPF.replace(old, new)})
    assert findings(run, root) == expected


def test_what_accept_wrote_may_be_rewritten(book_with, run):
    root = book_with(proposal(FINTE))
    run(root, "proposal", "accept", 1)
    (root / PAGE).write_text(KAMPF)
    assert findings(run, root) == []


@pytest.mark.parametrize("status", ["verworfen", "geändert"])
def test_a_missing_note(book_with, run, status):
    root = book_with(proposal(FINTE, "## Notizen\n", status=status))
    assert findings(run, root) == [("error", "proposal-missing-note")]
    run(root, "proposal", "note", 1, "Darum.")
    assert findings(run, root) == []


@pytest.mark.parametrize(
    "text",
    [
        patch("page: index.md | do: end", "Siehe [Stoß](kampf.md#stoss)."),
        patch("page: index.md | do: end", "Siehe [Neu](neu.md)."),
        patch("page: index.md | do: end", "Er dauert [3]{= stoß_vz}."),
        patch("section: Stoß | do: end", "Mehr."),
        patch("part: 1 A | do: after", "Mehr."),
        "Siehe [Stoß](../rules/kampf.md#stoss).",
    ],
)
def test_a_missing_requirement_is_named(book_with, run, text):
    first = proposal(
        patch("do: end | name: A", "# Stoß\n\n```rules\nstoß_vz = 3\n```"), patch("page: neu.md | do: create", "# Neu")
    )
    root = book_with(first, proposal(text))
    assert findings(run, root) == [("error", "proposal-missing-requirement")]
    assert "Write `requires: [1]`" in run(root, "check").output
    assert findings(run, book_with(first, proposal(text, header="requires: [1]"))) == []


def test_a_broken_standing_example_is_a_warning_until_applied(book_with, run):
    root = book_with(proposal(substitution("attacke_vz = 8", "attacke_vz = 9")), proposal(FINTE, header="requires: 1"))
    assert findings(run, root) == [("warning", "claim-failed")]
    assert findings(run, root, "--with", "1") == [("error", "claim-failed")]


def test_drift(book_with, run):
    root = book_with()
    run(root, "proposal", "new", "Ä", "--page", "kampf.md", "--section", "Parade")
    draft = root / "proposals/01-ae.md"
    draft.write_text(draft.read_text().replace("6 IP", "4 IP"))
    (root / PAGE).write_text(KAMPF.replace("nur mit", "nur\nmit").replace("Leder", "Fell"))
    assert findings(run, root) == []
    for changed in (KAMPF.replace("Sie gelingt nur mit einer Waffe in der Hand.", ""), KAMPF.replace("Waffe", "Axt")):
        (root / PAGE).write_text(changed)
        assert findings(run, root) == [("warning", "proposal-drifted")]
    assert "rules/kampf.md:27:1: Sie gelingt nur mit einer Axt" in run(root, "check").output
    assert "proposal-drifted" in run(root, "proposal", "accept", 1, "--dry-run").output
    run(root, "proposal", "revise", 1, "--note", "Angesehen")
    assert findings(run, root) == []


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (FASTER, substitution("6 IP", "5 IP")),
        (FASTER, FASTER.replace("4 IP", "5 IP")),
        (patch("section: Parade | do: replace", "Neu."), patch("section: Parade | do: end", "Mehr.")),
        (patch("section: Parade | do: start", "Mehr."), patch("section: Parade | do: replace", "Neu.")),
        (patch("section: Attacke | do: end", "Mehr."), patch("section: Reaktionen | do: end", "# Attacke")),
        (patch("paragraph: Sie | do: after", "Mehr."), substitution("Sie gelingt", "Es geht")),
        (patch("page: neu.md | do: create", "# Eins"), patch("page: neu.md | do: create", "# Zwei")),
        (BONUS, MALUS),
        (BONUS, patch("page: index.md | do: end", "Der Bonus ist [1]{= bonus}.")),
        (
            patch("section: Ausweichen | do: replace", "# Weg"),
            patch("page: index.md | do: end", "[A](kampf.md#ausweichen)"),
        ),
        (patch("do: end", "```rules\nneu = 1\n```"), patch("page: index.md | do: end", "```rules\nneu = 2\n```")),
    ],
)
def test_a_clash_names_both_and_is_an_error_only_when_both_apply(book_with, run, one, other):
    root = book_with(
        proposal(one), proposal(other), proposal(patch("page: index.md | do: start", "x"), header="requires: 1")
    )
    assert findings(run, root) == findings(run, root, "--with", "1") == findings(run, root, "--with", "2") == CLASH
    assert ("error", "proposal-clash") in findings(run, root, "--with", "1,2")
    for result in (run(root, "check", "--with", "all"), run(root, "proposal", "accept", 1, 2)):
        assert (result.exit_code, "Proposals 1 and 2" in result.output) == (1, True)
    first = run(root, "proposal", "accept", 1)
    assert first.exit_code == 0
    assert {severity for severity, _ in findings(run, root)} == {"warning"}
    assert (run(root, "test").exit_code, run(root, "proposal", "accept", 2).exit_code) == (0, 1)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (FASTER, patch("section: Parade | do: end", "Mehr.")),
        (FASTER, patch("section: Parade | paragraph: Dauer | do: after", "Mehr.")),
        (FINTE, patch("section: Aktionen | do: end", "# Stoß")),
        (BONUS, substitution("Leder", "Fell")),
    ],
)
def test_neighbours_do_not_clash(book_with, run, one, other):
    root = book_with(proposal(one), proposal(other))
    assert findings(run, root) == findings(run, root, "--with", "all") == []


def test_one_that_requires_the_other_may_overwrite_it(book_with, run):
    root = book_with(proposal(FASTER), proposal(FASTER.replace("4 IP", "5 IP")))
    run(root, "proposal", "accept", 1)
    (root / "proposals/02-vorschlag.md").write_text(proposal(FASTER.replace("4 IP", "5 IP"), header="requires: [1]"))
    assert (findings(run, root), run(root, "proposal", "accept", 2).exit_code) == ([], 0)


def test_a_third_proposal_may_mend_a_clash(book_with, run):
    root = book_with(
        proposal(BONUS), proposal(MALUS), proposal(substitution("<= 3", "<= 4"), header="requires: [1, 2]")
    )
    assert findings(run, root, "--with", "3") == []
    assert run(root, "proposal", "accept", 1, 2, 3).exit_code == 0


def test_only_pairs_that_can_interact_are_tried(book_with, monkeypatch):
    bystanders = [proposal(patch("do: end", f"```rules\nwert_{n} = {n}\n```\n\n[{n}]{{= wert_{n}}}")) for n in range(8)]
    book, tried = load_book(book_with(proposal(BONUS), proposal(MALUS), *bystanders)), []
    failures = clashes._failures
    monkeypatch.setattr(clashes, "_failures", lambda *given: tried.append(given) or failures(*given))
    assert ([one.proposals for one in clashes.clashes_of(book)], len(tried)) == ([("1", "2")], 1)


def test_among_many_pairs_the_clashing_one_is_found(book_with):
    readers = [proposal(patch("page: index.md | do: end", f"[ja]{{= summe < {n}}} {n}")) for n in range(9, 17)]
    book = load_book(book_with(proposal(BONUS), proposal(MALUS), *readers))
    assert [one.proposals for one in clashes.clashes_of(book)] == [("1", "2")]


@pytest.mark.parametrize("status", ["offen", "verworfen"])
def test_an_accepted_proposal_set_back_by_hand(book_with, run, status):
    root = book_with(proposal(FINTE, "## Notizen\n\n- Darum.\n"))
    run(root, "proposal", "accept", 1)
    file = root / "proposals/01-vorschlag.md"
    file.write_text(file.read_text().replace("übernommen", status))
    assert findings(run, root) == [("error", "proposal-still-applied")]
    assert run(root, "proposal", "reopen", 1).exit_code == 0
    assert (findings(run, root), (root / PAGE).read_text()) == ([], KAMPF)


def test_a_proposal_set_to_adopted_before_its_items(book_with, run):
    header = "items: [{title: Eins, status: offen}]"
    root = book_with(proposal(patch("item: 1 | do: end", "Satz."), status="übernommen", header=header))
    assert findings(run, root) == [("error", "proposal-items-pending")]
    assert (run(root, "proposal", "accept", 1).exit_code, findings(run, root)) == (0, [])


def test_limits(book_with, run):
    chain = [proposal(header=f"requires: {number + 1}") for number in range(1, 52)]
    assert findings(run, book_with(*chain, proposal())) == [("error", "limit-requirements")]
    assert findings(run, book_with(proposal(*[FINTE] * 301))) == [("error", "limit-patches")]


def test_the_findings_are_the_same_when_pages_are_read_in_parallel(book_with, run):
    filler = {f"rules/seite{number}.md": f"# Seite\n\n{'Wörter ' * 2000}" for number in range(20)}
    assert findings(run, book_with(proposal(BONUS), proposal(MALUS), files=filler), "--no-cache") == CLASH


def test_a_substitution_made_at_too_few_places_does_not_count_as_done(book_with, run):
    page = KAMPF.replace("Die Parade dauert", "Die Parade benötigt").replace("Die Attacke dauert", "Sie währt")
    root = book_with(proposal(substitution("dauert", "benötigt", "count: 2")), files={PAGE: page})
    assert findings(run, root) == [("error", "patch-no-place")]


def test_one_paragraph_of_three_is_not_the_adopted_text(book_with, run):
    text = patch("section: Parade | do: end", "Erst dies.\n\nDann kommt jenes.\n\nZuletzt der Rest.")
    page = KAMPF.replace("Hand.", "Hand.\n\nErst dies.")
    assert findings(run, book_with(proposal(text, status="übernommen"), files={PAGE: page})) == NEVER


def test_accept_is_not_blamed_for_what_waits_on_a_text_that_was_never_written(write_book, run):
    linking = patch("section: Parade | do: end", "Hilft gegen die [Finte](#finte).")
    files = {
        "proposals/01-finte.md": proposal(FINTE, status="übernommen"),
        "proposals/02-dagegen.md": proposal(linking, header="requires: [1]"),
        "proposals/03-wort.md": proposal(substitution("in den Kampf", "ins Gefecht")),
    }
    root = write_book(PAGES | files)
    assert "is adopted" in run(root, "proposal", "accept", "3").output
    assert "overtakes" not in (root / "proposals/03-wort.md").read_text("utf-8")
