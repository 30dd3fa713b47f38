import re
from itertools import pairwise

import pytest

from printed_book import words_in

FILLER = "Die Heldin zieht ihr Schwert und wartet auf den Morgen. " * 12 + "\n\n"
LAYOUTS = ["paper: A4", "paper: A4, columns: 1", "paper: a5", "paper: A5, columns: 2"]
BOOK = {
    "rules/index.md": "# Start\n\n[Magie](magie/), [Parade](kampf/nah.md#parade), [Ort](kampf/nah.md#ort).",
    "rules/kampf/index.md": "# Kampf\n\nVom Kämpfen.",
    "rules/kampf/nah.md": f"# Nahkampf\n\n{FILLER * 24}## Parade\n\nAbwehren.\n\n{FILLER * 12}Hier ist es. {{#ort}}\n",
    "rules/magie/index.md": "# Magie\n\n```table\nname: zauber\npages: z/*.md\n```\n\n## Ätherblick\n\n## Bann",
    "rules/magie/z/licht.md": "## Stufe 1\n\nHell.\n\n## Dauer\n\nLang.",
    "rules/glossar.md": "# Glossar\n\n| Kürzel | Bedeutung |\n|---|---|\n| VZ | Verzögerung |",
}


def table(rows):
    lines = ["| " + " | ".join(row) + " |" for row in rows]
    return "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:]]) + "\n\n"


def overlapping(pdf):
    boxes = sorted(pdf.boxes, key=lambda box: (box[1], round(box[5]), box[2]))
    pairs = pairwise(boxes)
    return [(a, b) for a, b in pairs if a[1] == b[1] and round(a[5]) == round(b[5]) and a[4] > b[2] + 1]


def test_contents_links_bookmarks_heads_and_index_agree_on_the_pages(printed):
    pdf = printed(BOOK)
    magie, parade, ort = pdf.page_of("Hell."), pdf.page_of("Abwehren."), pdf.page_of("Hier ist es.")
    kampf, glossar = pdf.page_of("Vom Kämpfen."), pdf.page_of("Verzögerung")
    assert magie < kampf < parade < ort < glossar
    assert f"Magie (S. {magie}), Parade (S. {parade}), Ort (S. {ort})." in pdf.text
    assert re.search(rf'<a href="[^"]*#{parade}">[^<]*Parade', pdf.xml)
    assert re.search(rf"^Inhalt .* Kampf {kampf} Nahkampf[ .]+{kampf} Parade[ .]+{parade} ", pdf.pages[2])
    assert {(1, "Kampf", kampf), (2, "Nahkampf", kampf), (3, "Parade", parade)} <= set(pdf.bookmarks)
    assert words_in(pdf.heads[parade - 1]) == words_in("Kampf Nahkampf")
    assert (pdf.heads[kampf - 1], pdf.feet[0]) == ("", "")
    assert words_in(pdf.feet[parade - 1]) == words_in(f"Buch {parade}")
    index = re.sub(r"(?<=\D)(?=\d)", " ", pdf.pages[-1]).replace("  ", " ")
    assert index.startswith(f"Register A Ätherblick {magie} B Bann {magie} D ")
    assert all(one in index for one in (f"licht {magie}", f"Parade {parade}", f"VZ {glossar}"))


def test_nav_orders_the_chapters_and_unlisted_pages_follow(printed):
    nav = "nav:\n- Regeln:\n  - kampf/index.md\n  - Nah: kampf/nah.md\n- https://example.org\n- Anhang: [glossar.md]\n"
    pdf = printed({**BOOK, "mkdocs.yml": nav})
    chapters = [title for depth, title, _page in pdf.bookmarks if depth == 1]
    assert chapters == ["Inhalt", "Kampf", "Anhang", "Start", "Magie", "Register"]


def test_a_heading_below_every_monster_is_not_in_the_index(printed):
    pdf = printed({f"rules/m/{number}.md": f"# Tier {number}\n\n## Aktionen" for number in range(50)})
    assert "Tier 49" in pdf.pages[-1] and "Aktionen" not in pdf.pages[-1]
    assert len(pdf.pages) < 12  # short pages do not each begin a new one


@pytest.mark.parametrize(
    ("language", "text", "shown"),
    [
        ("de", 'Er sagt "Halt", so geht\'s.', "Er sagt „Halt“, so geht’s."),
        ("en", 'A "hit" [x](a.md)', "A “hit” x (p. 4)"),
    ],
)
def test_the_books_language(printed, language, text, shown):
    assert shown in printed(text, f"language: {language}").text


def test_hyphenation_follows_the_language(printed):
    def beginnings(language):
        pdf = printed(
            "Rettungswurf " * 30 + "im Rettungswurf " * 30, f"language: {language}, pdf: {{paper: A5, columns: 2}}"
        )
        return set(re.findall(r"(\w+)\xad\n", "".join(pdf.raw_pages)))

    assert beginnings("de") <= {"Ret", "Rettungs"}
    assert beginnings("de") and beginnings("de") != beginnings("en")


@pytest.mark.parametrize(
    ("layout", "size", "columns"), [*zip(LAYOUTS, [(595, 842)] * 2 + [(420, 595)] * 2, [2, 1, 1, 2], strict=True)]
)
def test_paper_and_columns(printed, layout, size, columns):
    pdf = printed(f"# A\n\n{FILLER * 20}", f"pdf: {{{layout}}}")
    middle = (min(box[2] for box in pdf.boxes if box[1] == 4) + max(box[4] for box in pdf.boxes if box[1] == 4)) / 2
    crossing = [box for box in pdf.boxes if box[1] == 4 and box[2] < middle < box[4]]
    assert (pdf.size, 1 if crossing else 2) == (size, columns)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("rows", "columns"), [(3, 9), (55, 9), (150, 2), (150, 9), (4, 40)])
def test_long_and_wide_tables_stay_whole_and_readable(printed, layout, rows, columns):
    cells = [[f"r{row}c{column}x" for column in range(columns)] for row in range(rows)]
    pdf = printed(f"# A\n\n{FILLER}{table(cells)}{FILLER}", f"pdf: {{{layout}}}")
    boxes = {box[0]: box for box in pdf.boxes}
    assert {cell for row in cells for cell in row} <= boxes.keys()
    assert overlapping(pdf) == []
    assert all(box[2] > 28 and box[4] < pdf.size[0] - 28 and box[5] - box[3] > 6 for box in pdf.boxes)
    for page in pdf.pages:  # each page says what its rows and columns are
        for row, column in re.findall(r"r([1-9]\d*)c(\d+)x", page):
            assert f"r0c{column}x" in page and f"r{row}c0x" in page


def test_no_row_stands_alone_on_a_page(printed):
    pages = {f"rules/{count}.md": table([[f"r{row}x"] for row in range(count)]) for count in range(29, 38)}
    counts = [len(re.findall(r"r[1-9]\d*x", page)) for page in printed(pages, "pdf: {paper: A5}").pages]
    assert 2 in counts and 1 not in counts


def test_a_wide_table_floats_and_the_text_says_where_to(printed):
    wide = table([[f"Spalte{column}" for column in range(9)]] * 20)
    pdf = printed(f"# A\n\n{FILLER * 9}## Preise\n\n{wide}{table([['schmal'] * 9])}{FILLER}")
    assert pdf.text.count("→ Tabelle") == 1 and pdf.page_of("schmal") == pdf.page_of("Spalte0")
    assert f"Preise → Tabelle (S. {pdf.page_of('Preise Spalte0')})" in pdf.text


@pytest.mark.parametrize(
    "form",
    [
        "| a | b |\n|---|---|\n| x | {} |",
        "| {} | b |\n|---|---|\n| x | y |",
        "!!! note\n    {}",
        "```action\nname: a\nArt: Aktion\nVZ: 1\nProbe: {}\n```",
        "```\n{}\n```",
        "a[^1]\n\n[^1]: b {}",
        "a\n\n[^unbenutzt]: {}",
        "<table><tr><td rowspan=2>{}</td><td>a</td></tr><tr><td>b</td></tr><tr><td colspan=2>c</td></tr></table>",
        "<details><summary>a</summary>{}</details>",
        '=== "Reiter"\n    {}',
        "> " * 30 + "{}",
        "- " * 18 + "{}",
        "## {}",
    ],
)
def test_what_is_taller_than_a_page_runs_on(printed, form):
    words = [f"w{number}w" for number in range(1500)]
    pdf = printed("# A\n\n" + form.format(" ".join(words)), "pdf: {paper: A5}")
    assert set(words) - set(pdf.text.split()) == set()


def test_a_long_word_stays_in_its_column(printed):
    word = "x7" * 150
    pdf = printed(f"# A\n\n{word}\n\n`{word}`\n\n| a | b |\n|---|---|\n| {word} | c |\n\n```\n{word}\n```")
    assert pdf.text.replace(" ", "").count(word) == 4
    assert max(box[4] for box in pdf.boxes) < 547 and overlapping(pdf) == []


def test_a_word_that_cannot_be_hyphenated_gets_its_room(printed):
    assert overlapping(printed(table([["a", "b", "c"], ["Антропоморфизировать"] * 3]))) == []


def test_a_long_word_in_a_title_stays_on_the_paper(printed):
    word = "Schwertmeisterausbildungsverordnungsentwurf"
    pdf = printed({"mkdocs.yml": f"site_name: {word}", "rules/a.md": f"# {word}\n\n## {word}"})
    assert (pdf.pages[0], pdf.pages[3]) == (word, f"{word} {word}")
    assert max(box[4] for box in pdf.boxes) < 547


def test_footnotes_and_web_addresses(printed):
    text = "# A[^a]\n\nEins[^b] zwei[^b] [Netz](https://example.org/ä) <https://example.com>\n\n"
    text += "[^a]: Oben.\n[^b]: Unten[^b][^c].\n[^c]: Tief."
    page = printed(text).pages[3]
    assert [page.count(one) for one in ("Oben", "Unten", "Tief", "example.org/ä", "example.com")] == [1] * 5


def test_footnotes_in_a_table_that_floats(printed):
    wide = table([["Kopf[^a]", "[Netz](https://example.org)", *["Spaltenkopf"] * 7], ["Zelle[^a]", "[^b]"]])
    page = printed(f"# A\n\n{wide}Text[^b]\n\n[^a]: Erstens.\n[^b]: Zweitens.").pages[3]
    assert "→ Tabelle" in page
    assert [page.count(one) for one in ("Erstens", "example.org", "Zweitens")] == [1, 1, 2]


def test_embedded_and_included_pages_are_printed_in_place(printed):
    files = {
        "rules/a.md": "# A\n\n![[b#Dolch]]\n\n![[b#Dolch]]\n\n```{=dokuwiki}\n{{page>b}}\n```\n\n"
        "`<box blue|Merksatz>`{=dokuwiki}",
        "rules/b.md": "# B\n\n## Dolch\n\nSpitz[^1].\n\n![[a]]\n\n[^1]: Sehr.",
    }
    pdf = printed(files, "dialect: obsidian")
    assert (pdf.pages[3].count("Spitz"), pdf.pages[3].count("Sehr"), pdf.pages[3].count("Merksatz")) == (3, 3, 1)
    assert [title for _depth, title, _page in pdf.bookmarks].count("Dolch") == 1


@pytest.mark.parametrize(
    "files", [{"rules/a.md": ""}, {"rules/a.md": "#\n\n##\n\n[]()\n\n||\n|-|\n\n-\n\n>"}, {"rules/a.png": b""}]
)
def test_a_book_with_next_to_nothing(printed, files):
    assert printed(files).pages[0] == "Buch"


def test_the_same_book_gives_the_same_bytes(printed):
    assert printed(BOOK).path.read_bytes() == printed(BOOK).path.read_bytes()
