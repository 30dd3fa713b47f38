"""The board's filters and counts in real Chromium, against `regelwerk status`."""

import json
from itertools import product

from built_site import BuiltSite
from proposal_books import PAGES, patch, proposal, substitution

ITEMS = "items: [{id: 1, title: A, status: offen, owner: ANNA}, {id: 2, title: B, status: verworfen}]"
BOOK = {
    **PAGES,
    "proposals/01-a.md": proposal(substitution("Einführung", "Einstieg"), header="owner: Anna"),
    "proposals/02-b.md": proposal(status="verworfen", header="owner: anna"),
    "proposals/03-c.md": proposal(patch("page: index.md | do: end", "Mehr."), header="owner: [Anna, Ben]"),
    "proposals/04-d.md": proposal(status="geändert", header=f"owner: Jörg | {ITEMS}"),
    "proposals/05-e.md": proposal(header="owner: Anna Berg"),
    "proposals/06-f.md": proposal(header="owner: Annabell"),
    "proposals/07-g.md": proposal(header="owner: Joerg"),
    "proposals/08-h.md": proposal(),
}
STATUSES = {"": "", "open": "offen", "adopted": "übernommen", "revised": "geändert", "rejected": "verworfen"}


def test_each_choice_lists_and_counts_what_status_does(visit, write_book, run):
    root = write_book(BOOK)
    for number in ("2", "4", "4.2"):
        run(root, "proposal", "note", number, "So besprochen.")
    assert run(root, "build").exit_code == 0
    page = visit(BuiltSite(root, root / "build/site"), "vorschlaege/?owner=anna")
    rows, counts = page.locator(".rw-proposals tbody tr:visible td:first-child"), page.locator(".rw-count")
    assert rows.all_inner_texts() == ["1", "2", "3", "4", "4.1", "5"]
    assert " ".join(counts.first.inner_text().split()) == "5 alle + 1 Punkt"
    owners = page.locator("select[name=owner] option").all_inner_texts()
    assert owners == ["alle", "Anna", "Anna Berg", "Annabell", "Ben", "Jörg", "niemand"]

    def listed(*options):
        found = json.loads(run(root, "status", "--format", "json", *options).stdout)["proposals"]
        return [one for whole in found for one in (whole, *whole["items"])]

    for owner, name in product(("", "Anna", "Ben", "Jörg", "-"), ("", "index.md")):
        page.locator("select[name=owner]").select_option(owner)
        page.locator("select[name=page]").select_option(name)
        options = [*(["--owner", owner.strip("-")] if owner else []), *(["--page", name] if name else [])]
        for key, status in STATUSES.items():
            button = page.locator(f'.rw-count[value="{key}"]')
            button.dispatch_event("click")
            wanted = listed(*options, *(["--status", status] if status else []))
            assert rows.all_inner_texts() == [str(one["id"]) for one in wanted], (options, status)
            own = ["items" in one for one in listed(*options) if status in ("", one["status"])]
            numbers = [int(word) for word in button.text_content().split() if word.isdigit()]
            assert numbers == [own.count(True), *filter(None, [own.count(False)])], (options, status)


def test_it_says_what_is_wrong_with_a_proposal_as_status_does(visit, write_book, run):
    root = write_book({**PAGES, "proposals/01-a.md": proposal(substitution("malus = 1", "malus = 5"))})
    assert run(root, "build").exit_code == 0
    said = run(root, "--language", "de", "status").output.splitlines()[1].rpartition("  ")[2]
    page = visit(BuiltSite(root, root / "build/site"), "vorschlaege/")
    assert "1 Beispiel" in said and page.locator(".rw-proposals small").inner_text() == f"Kampf · {said}"
