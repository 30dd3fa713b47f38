"""What the wiki does not show stays in the book, whatever co-authors do around it."""

import pytest

from regelwerk.wiki.markup import export_page
from regelwerk.wiki.merge.page import PageMerge

HIDDEN = {
    "rules": "```rules hidden\nwucht = 3\n```",
    "table": "```table hidden\nname: geheim\n```\n\n| Tür | Falle |\n|---|---|\n| grün | 7 |",
    "rows": "```table hidden\nname: geheim\nrows: [{Tür: grün, Falle: 7}]\n```",
    "example": "```example hidden\n# Der Ork wartet\n>>> 1 + 1\n2\n```",
    "procedure": "```procedure\nfigure lp = 10\n\nmove rasten:\n  who.lp += 1\n```",
}
ABOVE, BELOW, LAST = "Der Ork wartet am Tor auf euch.", "Danach zieht ihr weiter ins Tal.", "Schluss für heute."
NEW, EDITED = "Etwas völlig Neues.", "Danach zieht ihr müde weiter ins Tal."
EDITS = {
    "both edited": ([ABOVE + " Lange.", EDITED, LAST], [ABOVE + " Lange.", None, EDITED, LAST]),
    "both rewritten": (["  * Äxte", NEW, LAST], ["- Äxte", NEW, None, LAST]),
    "one added between": ([ABOVE, NEW, BELOW, LAST], [ABOVE, NEW, None, BELOW, LAST]),
    "added and edited": ([NEW, "  * Äxte", EDITED, LAST], [NEW, "- Äxte", None, EDITED, LAST]),
    "above deleted": ([BELOW, LAST], [None, BELOW, LAST]),
    "above deleted, below edited": ([EDITED, LAST], [None, EDITED, LAST]),
    "below deleted": ([ABOVE, LAST], [ABOVE, None, LAST]),
    "both deleted": ([LAST], [None, LAST]),
    "above moved": ([BELOW, LAST, ABOVE], [None, BELOW, LAST, ABOVE]),
    "joined": ([f"{ABOVE} {BELOW}", LAST], None),
    "table put below": ([ABOVE, "^ A ^\n| b |", LAST], None),
}


def page(*blocks):
    return "\n\n".join(blocks) + "\n"


@pytest.mark.parametrize("hidden", HIDDEN.values(), ids=HIDDEN)
@pytest.mark.parametrize(("theirs", "expected"), EDITS.values(), ids=EDITS)
def test_it_outlasts_edits_around_it(make_book, hidden, theirs, expected):
    book = make_book({"rules/a.md": page(ABOVE, hidden, BELOW, LAST)})
    assert export_page(book, book.pages["a.md"]).text + "\n" == page(ABOVE, BELOW, LAST)
    merged = PageMerge(book, book.pages["a.md"], page(ABOVE, BELOW, LAST), page(*theirs)).run()
    assert merged.diagnostics == []
    assert merged.text.count(hidden) == 1
    if expected:
        assert merged.text == page(*(one or hidden for one in expected))
    book = make_book({"rules/a.md": merged.text})
    assert export_page(book, book.pages["a.md"]).text + "\n" == page(*theirs)


def test_a_table_below_a_hidden_block_with_rows_of_its_own_is_shown(make_book):
    book = make_book({"rules/a.md": page(HIDDEN["rows"], "| A |\n|---|\n| b |")})
    assert export_page(book, book.pages["a.md"]).text == "^ A ^\n| b |"


def test_through_a_real_wiki(live, write_book):
    box = '!!! note "Rast"\n    Ihr schlaft im Heu.\n\n    ```rules hidden\n    heu = 2\n    ```'
    blocks = ["# Tor", ABOVE, HIDDEN["table"], BELOW, HIDDEN["procedure"], box, LAST]
    write_book({"rules/tor.md": page(*blocks), "rules/tal.md": "# Tal\n", "rules/nur.md": page(HIDDEN["rules"])})
    live("push")
    assert not any(word in live.page("tor") for word in ("geheim", "grün", "rasten", "heu ="))
    live.edit("tor", "im Heu", "im warmen Heu")
    live.edit("tor", ABOVE + "\n\n", "")
    live.edit("tor", BELOW + "\n\n", "")
    live.edit("tal", "Tal ======\n", f"Tal ======\n\n{BELOW}\n")
    live("pull")
    box = box.replace("im Heu", "im warmen Heu")
    assert live.file("rules/tor.md") == page("# Tor", HIDDEN["table"], HIDDEN["procedure"], box, LAST)
    assert live.file("rules/tal.md") == page("# Tal", BELOW)

    shown = live.page("tor").split("\n\n", 1)[1].removesuffix(LAST + "\n")
    live.edit("tor", shown, "")
    live.edit("tal", BELOW, f"{shown}{BELOW}")
    live("pull")
    assert live.file("rules/tal.md") == page("# Tal", box, BELOW)

    live.save("tor", "")
    live("pull", "--prune", code=1)
    assert HIDDEN["table"] in live.file("rules/tor.md")
    assert HIDDEN["procedure"] in live.file("rules/tor.md")
    assert live.file("rules/nur.md") == page(HIDDEN["rules"])
