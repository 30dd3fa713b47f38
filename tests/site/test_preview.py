"""Which proposals the preview holds, and that its marks tell the two versions apart."""

import copy
import random
import re

import pytest

from built_site import classes, parse, text, with_class
from proposal_books import PAGES, patch, proposal, substitution
from regelwerk.checks.proposals.adoptable import adoptable
from regelwerk.proposals.overlay import with_proposals
from regelwerk.site.staged_site import Wishes, stage_site

BREAKS = substitution("attacke_vz = 8", "attacke_vz = 6")
SUM = "".join(f"## {name}\n\n```rules\n{name} = 0\n```\n\n" for name in "abc") + "[ja]{= a + b + c < 3}\n"
WORDS = ("Axt", "Beil", "der", "3", "7,5", "Größe", "Hieb")
LOOSE = "````patch\nwhere: irgendwo\n---\nText.\n````\n"


def numbered(*proposals):
    return {f"proposals/{at:02}-p.md": one for at, one in enumerate(proposals, 1)}


def raising(name):
    return proposal(substitution(f"{name} = 0", f"{name} = 1", "page: summe.md"))


@pytest.mark.parametrize(
    ("proposals", "taken", "left_out"),
    [
        (
            [proposal(substitution("6 IP", "4 IP")), proposal(substitution("6 IP", "5 IP"))],
            "1",
            {"2": ("same text", ("1",))},
        ),
        (
            [proposal(substitution(f"{name} = 1", f"{name} = 2")) for name in ("bonus", "malus")],
            "1",
            {"2": ("clash", ("1",))},
        ),
        ([*map(raising, "abc"), proposal(substitution("6 IP", "4 IP"))], "1 2 4", {"3": ("joint", ())}),
        (
            [proposal(BREAKS), proposal(substitution("6 IP", "4 IP"), header="requires: [1]"), raising("a")],
            "3",
            {"1": ("failing", ()), "2": ("needs", ("1",))},
        ),
        ([proposal(BREAKS), proposal(substitution("[8 IP]", "[6 IP]"), header="requires: [1]")], "1 2", {}),
        (
            [proposal(substitution("6 IP", "4 IP"), substitution("Gibt es nicht", "x")), proposal(LOOSE), raising("a")],
            "3",
            {"1": ("faulty", ()), "2": ("unplaced", ())},
        ),
        (
            [
                proposal(patch("do: end", "Nie eingefügt."), status="übernommen"),
                proposal(substitution("6 IP", "4 IP"), header="requires: [1]"),
                raising("a"),
            ],
            "3",
            {"2": ("unwritten", ("1",))},
        ),
    ],
    ids=["rivals", "pair fails", "three fail", "failing", "mended by another", "no place", "never written"],
)
def test_accept_takes_what_the_preview_holds_and_none_more(make_book, write_book, run, proposals, taken, left_out):
    found = adoptable(make_book({**PAGES, "rules/summe.md": SUM, **numbered(*proposals)}))
    assert [one.id for one in found.proposals] == taken.split()
    assert {one.id: why for one, why in found.left_out.items()} == left_out
    root = write_book({})
    for number in left_out:
        assert run(root, "proposal", "accept", *taken.split(), number).exit_code != 0
    assert run(root, "proposal", "accept", *taken.split()).exit_code == 0
    for name, page in found.overlay.book.pages.items():
        assert (root / "rules" / name).read_text("utf-8") == page.source.text


def test_of_two_rivals_it_holds_the_one_that_is_tried(make_book):
    book = make_book({**PAGES, **numbered(*(proposal(substitution("6 IP", new)) for new in ("4 IP", "5 IP")))})
    assert [one.id for one in adoptable(with_proposals(book, ["2"])).proposals] == ["2"]


def marks_in(staged):
    """The text below the legend, with `[removed]`, `{added}` and `(proposal)`."""
    html = re.sub(r'<a class="rw-by"[^>]*>(.*?)</a>', r"(\1)", staged.text.partition("</aside>")[2])
    for name, (start, end) in {"del": "[]", "ins": "{}"}.items():
        html = html.replace(f"<{name}>", start).replace(f"</{name}>", end)
    return text(parse(html.replace("</tr>", ";</tr>")))


@pytest.fixture
def preview(make_book):
    def staged(page, *changes, **others):
        files = {"rules/kampf.md": f"# Kampf\n\n{page}\n", **numbered(*changes)}
        files |= {f"rules/{name}.md": content for name, content in others.items()}
        return stage_site(make_book(files), Wishes()).pages

    return staged


TABLE = "| A | B |\n|---|---|\n| x | 1 |\n| y | 1 |"


@pytest.mark.parametrize(
    ("old", "new", "shown"),
    [
        ("Das ist fett und gut so.", "Das ist **fett** und gut so.", "Das ist [fett] {fett}(V1) und gut so."),
        ("Lies [die alte Regel](#kampf).", "Lies [die neue Regel](#kampf).", "Lies die [alte] {neue} Regel(V1)."),
        ("Nur wer steht, darf schießen.", "wer steht, darf schießen.", "[Nur](V1) wer steht, darf schießen."),
        ("- eins\n- zwei\n- drei", "- eins\n- drei\n- vier", "eins [zwei](V1) drei {vier}(V1)"),
        (TABLE, "| A | N | B |\n|---|---|---|\n| x | 1 | 1 |\n| y | 2 | 1 |", "A {N}(V1) B; x {1}(V1) 1; y {2}(V1) 1;"),
        (TABLE, "| A |\n|---|\n| x |\n| y |\n| z |", "A [B](V1) ; x [1](V1) ; y [1](V1) ; {z}(V1);"),
        ("Eins zwei drei. Vier.", "Eins zwei drei.\n\nVier.", "Eins zwei drei. [Vier.](V1) Neu (V1) Vier."),
        (
            '=== "A"\n    Eins.\n\n=== "B"\n    Es ist alt.',
            '=== "A"\n    Eins.\n\n=== "B"\n    Es ist neu.',
            "A Eins. B Es ist [alt] {neu}(V1).",
        ),
        ("Es gilt ab 0 und mehr Punkten.", "Es gilt ab 0: mehr Punkten.", "Es gilt ab 0 [und] {:}(V1) mehr Punkten."),
        ("Es gilt a < b & c.", "Es gilt a < b & \\<i>.", "Es gilt a < b & [c] {<i>}(V1)."),
        ("Eins,<br>zwei und dann drei.", "Eins, zwei und dann<br>drei.", "Eins,[↵](V1) zwei und dann{}(V1) drei."),
        (*(f"{'<div>' * 450}Es ist {word}.{'</div>' * 450}" for word in ("alt", "neu")), "Es ist [alt] {neu}(V1)."),
        (
            "Ein Satz hier.[^a]\n\n[^a]: Alt.",
            "Ein[^n] Satz hier.[^a]\n\n[^a]: Alt.\n\n[^n]: Neu.",
            "Ein{1}(V1) Satz hier.2 {Neu. }(V1) Alt.",
        ),
    ],
    ids=[
        "style",
        "link",
        "first word",
        "items",
        "new column",
        "lost column",
        "split",
        "tabs",
        "lost blank",
        "markup",
        "break",
        "deep",
        "note",
    ],
)
def test_marks(preview, old, new, shown):
    pages = preview(old, proposal(patch("do: replace", f"# Kampf\n\n{new}")))
    assert marks_in(pages["vorschau/kampf.md"]) == shown


def test_a_word_that_one_proposal_types_again_is_the_change_of_the_one_that_alters_it(preview):
    sentence = "Die Parade dauert {} Takte und braucht eine scharfe Waffe."
    retypes = proposal(patch("paragraph: Die Parade | do: replace", sentence.format("vier")))
    pages = preview(sentence.format("sechs"), retypes, proposal(substitution(" scharfe", ""), header="requires: [1]"))
    assert marks_in(pages["vorschau/kampf.md"]) == (
        "Die Parade dauert [sechs] {vier}(V1) Takte und braucht eine [scharfe](V2) Waffe."
    )


def test_included_text_and_generated_lists_are_marked_too(preview):
    pages = preview(
        "Die Parade dauert sechs Takte. [Ganz](ganz.md)\n\n**Preis** 4",
        proposal(substitution("sechs", "vier")),
        proposal(substitution("** 4", "** 9")),
        ganz="# Ganz\n\n`{{page>kampf}}`{=dokuwiki}\n",
        liste="# Liste\n\n```table\nname: regeln\npages: kampf.md\n```\n\n"
        "```list\nof: regeln\ncolumns: {Name: title, Preis: preis}\n```\n",
    )
    assert "dauert [sechs] {vier}(V1) Takte. Ganz Preis [4] {9}(V2)" in marks_in(pages["vorschau/ganz.md"])
    assert "Kampf [4] {9}(V2);" in marks_in(pages["vorschau/liste.md"])


def test_a_proposal_links_to_each_section_that_it_changes(preview):
    changes = [substitution(word, word.upper()) for word in ("eins", "zwei", "drei")]
    pages = preview("## A\n\neins\n\nzwei\n\n## B\n\ngleich\n\n## C\n\ndrei", proposal(*changes))
    links = [*parse(pages["vorschlaege/01-p.md"].text).iterfind(".//dd/a")]
    assert [one.text for one in links] == ["Kampf", "A", "C"]
    after = (pages["vorschau/kampf.md"].text.split(f'id="{one.get("href").partition("#")[2]}"')[1] for one in links)
    assert [re.search("<del>(.*?)</del>", html)[1] for html in after] == ["eins", "eins", "drei"]


def test_a_change_that_readers_do_not_see_is_named(preview):
    pages = preview("Text.\n\n<!-- alt -->", proposal(substitution("alt", "neu")))
    (legend,) = with_class(parse(pages["vorschau/kampf.md"].text), "rw-legend")
    assert text(legend) == "Diese Seite liest sich wie bisher. Ohne sichtbare Spur geändert durch: 1 Änderung."


def test_without_anything_to_show_the_list_says_so_and_a_left_out_page_is_not_called_missing(preview):
    creates = patch("page: finte.md | do: create", "# Finte")
    pages = preview("Text.", proposal("[Finte](../rules/finte.md)\n", creates, LOOSE))
    assert "Es gibt nichts zu zeigen" in pages["vorschau/index.md"].text
    assert [text(one) for one in with_class(parse(pages["vorschlaege/01-p.md"].text), "rw-unlinked")] == ["Finte"]


def random_page(dice):
    def words(count):
        forms = ["{}"] * 6 + ["**{}**", "*{}* und", "[{} hier](#kampf)", "`{}`", "{},", "{}<br>"]
        return " ".join(dice.choice(forms).format(dice.choice(WORDS)) for _ in range(count))

    def table(width):
        rows = ["| " + " | ".join(words(1) for _ in range(width)) + " |" for _ in range(dice.randint(2, 4))]
        return "\n".join([rows[0], "|---" * width + "|", *rows[1:]])

    kinds = [
        lambda: words(dice.randint(2, 9)),
        lambda: "#" * dice.randint(2, 3) + " " + dice.choice(["Axt", "Beil", "Hieb und Stich", "Hieb und Stoß"]),
        lambda: table(dice.randint(1, 3)),
        lambda: "\n".join(f"- {words(2)}" + f"\n    - {words(2)}" * dice.randint(0, 1) for _ in range(3)),
        lambda: f"> {words(4)}",
        lambda: f"??? note\n    {words(4)}\n\n    {words(3)}",
        lambda: f'<div class="x">\n\n{words(4)}\n\n</div>',
        lambda: "***",
    ]
    return [dice.choice(kinds)() for _ in range(8)]


def reading(staged, *unread):
    """Its letters, without our own words and these tags or classes."""
    unread = {*unread, "rw-banner", "rw-legend", "rw-by", "rw-mark-label", "rw-marker", "rw-backlinks"}
    root = copy.deepcopy(parse(re.sub(r"(?m)^#+ | \{ #\S+ \}$", "", staged.text.split("---\n", 2)[2])))
    for element in root.iter():
        if element.tag in unread or unread & {*classes(element)}:
            element.set("hidden", "")
    return re.sub("[ ↵]", "", text(root))


@pytest.mark.parametrize("seed", range(25))
def test_without_what_goes_it_is_the_new_page_and_without_what_comes_the_old_one(make_book, seed):
    dice = random.Random(seed)
    old = random_page(dice)
    new = [
        block
        for one, other in zip(old, random_page(dice), strict=True)
        for block in dice.choice([[one], [], [other], [one, other], [one.replace("Axt", "Speer").replace(" der", "")]])
    ]
    change = proposal(patch("do: replace", "\n\n".join(["# Kampf", "Neu.", *new])))
    book = make_book({"rules/kampf.md": "\n\n".join(["# Kampf", *old]), **numbered(change)})
    pages, adopted = (stage_site(one, Wishes()).pages for one in (book, with_proposals(book, ["1"])))
    marked = pages["vorschau/kampf.md"]
    assert reading(marked, "del") == reading(adopted["kampf.md"])
    if "rw-renamed" not in marked.text:  # the old title is among our own words
        assert reading(marked, "ins", "rw-added") == reading(pages["kampf.md"])
    assert not re.search(r'rw-mark-label">\w+</p>', marked.text)
    assert all(len([*one.iter("a")]) == 1 for one in parse(marked.text).iter("a"))
