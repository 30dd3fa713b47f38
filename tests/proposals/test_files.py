"""Proposal files as authors type them, and edits to their header and notes."""

import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from proposal_books import FASTER, FINTE, findings, patch, proposal, snapshot
from regelwerk.book.encoding import decode
from regelwerk.book.files.loader import load_book
from regelwerk.document.yaml_reader import read_yaml
from regelwerk.document.yaml_writer import yaml_lines, yaml_text, yaml_value
from regelwerk.proposals.catalog import catalog_of

TODAY = datetime.date.today().strftime("%d.%m.%Y")
FIRST = "proposals/01-vorschlag.md"


def read(root, number="1"):
    return catalog_of(load_book(root)).get(number)


@pytest.mark.parametrize(
    ("typed", "status"),
    [
        ("Übernommen", "übernommen"),
        ("uebernommen", "übernommen"),
        ("u\u0308bernommen", "übernommen"),
        ('" OFFEN "', "offen"),
        ("rejected", "verworfen"),
    ],
)
def test_a_status_in_any_spelling(book_with, typed, status):
    assert read(book_with(proposal(status=typed))).status == status


def test_an_unknown_status_lists_the_four(book_with, run):
    root = book_with(proposal(status="erledigt"), proposal(title="Heil"))
    assert "`offen`, `übernommen`, `geändert`, `verworfen`" in run(root, "check").output
    result = run(root, "status")
    assert (result.exit_code, "Heil" in result.stdout, "erledigt" in result.stderr) == (1, True, True)


def test_two_files_with_one_number(book_with, run):
    root = book_with(files={"proposals/07-finte.md": proposal(FINTE), "proposals/7-parade.md": proposal(FASTER)})
    for command in (["check"], ["proposal", "accept", 7]):
        result = run(root, *command)
        assert result.exit_code == 1
        assert "`proposals/07-finte.md` and `proposals/7-parade.md`" in result.output


def test_a_key_twice_names_both_lines(book_with, run):
    assert "lines 3 and 4" in run(book_with(proposal(header="status: offen")), "check").output


def test_values_that_yaml_would_convert_stay_text(book_with):
    found = read(book_with(proposal(title="1:10", header="owner: NO | requires: [02]"), proposal()))
    assert (found.title, found.owner, found.requires) == ("1:10", "NO", ("2",))


def test_both_forms_of_a_date(book_with):
    notes = read(book_with(proposal("## Notizen\n\n- 24.12.2026: Eins\n- 2026-12-24: Zwei\n"))).notes
    assert [(note.date, note.text) for note in notes] == [
        (datetime.date(2026, 12, 24), text) for text in ("Eins", "Zwei")
    ]


def test_accept_changes_only_the_value_in_the_header(book_with, run):
    text = f"---\n# Kopf\nstatus: offen  # Runde 3\ntitle: Ä\n---\n\n{FASTER}"
    root = book_with(text)
    run(root, "proposal", "accept", 1)
    assert (root / FIRST).read_text().startswith(text.replace("offen", "übernommen") + "\n```adopted\n")


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("", "owner: Jürgen\n"),
        ('owner: ""  # frei', "owner: Jürgen  # frei\n"),
        ("owner:", "owner: Jürgen\n"),
        ("owner: | - Anna | - Bert | requires: []", "owner: Jürgen\nrequires: []\n"),
    ],
)
def test_assign(book_with, run, header, expected):
    root = book_with(proposal(header=header))
    assert run(root, "proposal", "assign", 1, "Jürgen").exit_code == 0
    assert (root / FIRST).read_text() == f"---\ntitle: Änderung\nstatus: offen\n{expected}---\n\n"


def test_an_edit_that_would_break_the_header_is_refused(book_with, run):
    root = book_with(proposal(header="owner: &wer Anna | items: [{title: Eins, owner: *wer}]"))
    before = snapshot(root)
    assert run(root, "proposal", "assign", 1, "Bert").exit_code == 1
    assert snapshot(root) == before


@pytest.mark.parametrize(
    "text", ['a: b # "c"', "[x](y.md) *z* <b>{= 1}</b> `c` | \\", "---", "null", "```patch", "Nr. 2: ü"]
)
def test_users_text_stays_text(book_with, run, text):
    root = book_with()
    for command in (["new", "--", text], ["assign", 1, "--", text], ["note", 1, "--", f"{text}\n\n{text}"]):
        assert run(root, "proposal", *command).exit_code == 0
    found = read(root)
    assert (found.title, found.owner, [note.text for note in found.notes]) == (text, text, [f"{text} {text}"])
    assert findings(run, root) == []


def test_control_characters_do_not_reach_the_terminal(book_with, run):
    root = book_with(proposal(FASTER, title='"a\\e[2Jb"'))
    for command in (
        ["status"],
        ["status", "--agenda"],
        *(["proposal", one, 1] for one in ("show", "impact", "accept")),
    ):
        assert "a?[2Jb" in run(root, *command, color=True).output


@given(st.text(st.sampled_from("1,[}&>%+aä\u0308 \n\r\t\"'\\#:-|`\u00a0\u2028\x85\x7f\ufeff🎲")))
def test_any_text_reads_back_from_yaml(text):
    for written in (yaml_text(text), yaml_value(text, alone=True), yaml_lines(text, indent=0)):
        assert read_yaml(decode("x", f"key: {written}\n".encode())).entries()["key"].text() == text
    in_a_row = read_yaml(decode("x", f"{{key: {yaml_value(text)}, next: a}}".encode()))
    assert in_a_row.entries()["key"].text() == text


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Text.\n", "Text.\n\n## Notizen\n\n- {}\n"),
        ("## Notizen\n", "## Notizen\n\n- {}\n"),
        ("## Notizen\n\n* Alt\n\n## Mehr\n", "## Notizen\n\n* Alt\n* {}\n\n## Mehr\n"),
        ("## Notizen\n\nAlt", "## Notizen\n\nAlt\n\n- {}"),
    ],
)
def test_a_note_is_a_dated_line(book_with, run, before, after):
    root = book_with(proposal(before))
    run(root, "proposal", "note", 1, "Später")
    assert (root / FIRST).read_text() == proposal(after.format(f"{TODAY}: Später"))


def test_notes_stay_above_the_record_and_outlive_it(book_with, run):
    root = book_with(proposal(FASTER))
    run(root, "proposal", "accept", 1)
    run(root, "proposal", "note", 1, "Eins")
    assert [note.text for note in read(root).notes] == ["Eins"]
    run(root, "proposal", "reopen", 1, "--note", "Zwei")
    assert (root / FIRST).read_text() == proposal(FASTER, f"## Notizen\n\n- {TODAY}: Eins\n- {TODAY}: Zwei\n")


def test_reject_and_revise_need_a_note(book_with, run):
    root = book_with(proposal(FINTE), proposal(FASTER, header="requires: [1]"))
    assert [run(root, "proposal", *one).exit_code for one in (["reject", 1], ["revise", 1, "--note", " "])] == [2, 2]
    assert "This blocks 2" in run(root, "proposal", "reject", 1, "--note", "Zu stark").output
    run(root, "proposal", "revise", 2, "--note", "Kürzer")
    assert (read(root).status, read(root, "2").status) == ("verworfen", "geändert")
    assert findings(run, root) == [("warning", "proposal-blocked")]


def test_items_are_decided_one_by_one(book_with, run):
    items = "items: |   - {title: Eins} |   - title: Zwei |     status: offen"
    root = book_with(
        proposal(*(patch(f"item: {n} | section: Parade | do: end", f"Satz {n}.") for n in (1, 2)), header=items)
    )

    def after(*command):
        assert run(root, "proposal", *command).exit_code == 0
        assert findings(run, root) == []
        return [read(root, number).status for number in ("1", "1.1", "1.2")]

    assert after("accept", "1.1") == ["offen", "übernommen", "offen"]
    assert after("reject", "1.2", "--note", "Nein") == ["übernommen", "übernommen", "verworfen"]
    assert f"{TODAY}, Nr. 2: Nein" in (root / FIRST).read_text()
    assert "Satz 1." in (root / "rules/kampf.md").read_text()
    assert after("reopen", "1") == ["offen", "offen", "verworfen"]
    assert after("accept", "1") == ["übernommen", "übernommen", "verworfen"]
    assert "Satz 2." not in (root / "rules/kampf.md").read_text()


@pytest.mark.parametrize(
    "place",
    [["--section", "Reaktionen"], ["--section", "Parade", "--paragraph", "Dauer."], ["--section", "Attacke"], []],
)
def test_a_draft_starts_with_todays_text(book_with, run, place):
    root = book_with(proposal(FINTE))
    result = run(root, "proposal", "new", "Größere Parade!", "--page", "rules/kampf", *place)
    assert "proposals/02-groessere-parade.md" in result.output
    assert findings(run, root) == [("warning", "proposal-already-applied")]


def test_a_draft_for_a_missing_place_writes_nothing(book_with, run):
    root = book_with()
    result = run(root, "proposal", "new", "Ä", "--page", "kampf.md", "--section", "Parde")
    assert (result.exit_code, "Did you mean `Parade`?" in result.output, (root / "proposals").exists()) == (
        1,
        True,
        False,
    )


def test_a_draft_by_anchor_counts_repeated_headings(book_with, run):
    root = book_with(files={"rules/sicht.md": "# S\n\n## Ziel\n\nEins.\n\n## Ziel\n\nZwei.\n"})
    run(root, "proposal", "new", "Ä", "--page", "sicht.md#ziel1", "--do", "end")
    assert run(root, "proposal", "accept", 1).exit_code == 0
    assert (root / "rules/sicht.md").read_text().endswith("Zwei.\n\nDer neue Regeltext.\n")


def test_old_text_outlives_an_editor_that_trims_lines():
    text = "Zeile mit Umbruch  \nund weiter"
    trimmed = "".join(f"{line.rstrip()}\n" for line in f"key: {yaml_lines(text, indent=0)}".split("\n"))
    assert read_yaml(decode("x", trimmed.encode())).entries()["key"].text() == text


def test_rejecting_a_proposal_leaves_its_adopted_items(book_with, run):
    patches = patch("item: 1 | do: start", "Anfang."), patch("item: 2 | do: end", "Ende.")
    root = book_with(proposal(*patches, header="items: [{title: a}, {title: b}]"))
    run(root, "proposal", "accept", "1.1")
    run(root, "proposal", "reject", 1, "--note", "Nein")
    assert [read(root, number).status for number in ("1.1", "1.2")] == ["übernommen", "verworfen"]


def test_a_draft_holds_a_page_with_long_fences_whole(book_with, run):
    text = "# S\n\n````\n```\n````\n\nDanach."
    root = book_with(files={"rules/s.md": f"{text}\n"})
    run(root, "proposal", "new", "X", "--page", "s.md")
    assert read(root).patches[0].body.text == text
