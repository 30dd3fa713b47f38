"""Each case exports a page, edits the wiki text as a co-author would, and merges it back."""

import re
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from regelwerk.book.conflicts import conflicts
from regelwerk.book.files.changes import commit, edited
from regelwerk.book.files.loader import load_book
from regelwerk.wiki.markup import export_page
from regelwerk.wiki.merge.page import PageMerge
from regelwerk.wiki.merge.translation import Translation

PAGE = textwrap.dedent("""\
    ---
    tags: [kampf]
    ---
    Kampf
    =====

    ```rules
    grundzeit = 4
    reaktionszeit(eg) = max(1, grundzeit − eg)
    ```

    Silja _zögert_ nicht und schießt
    nach [2 IP]{= reaktionszeit(II)}.  Ohne Probe sind es []{= grundzeit} IP,
    siehe [Öl][oel].

    [oel]: öl.md

    <!-- noch prüfen -->

    ## Gangarten {#gang}

    ```table
    name: gangart
    ```

    |Gangart|IP je Meter|Zwei Meter|
    |-|-:|-|
    |gehen|3|[6]{= 2 × gangart[gehen].ip_je_meter}|
    |rennen|½|kurz|

    * Äxte[^axt]
    * Bögen
        * lange

    !!! example "Duell"
        Brakk wartet [4]{= grundzeit} IP.

        Dann schlägt er zu.

        ```example
        >>> grundzeit + 1
        5
        ```

    ```example
    >>> reaktionszeit(I)
    3
    ```

    ```table
    name: rüstung
    rows:
      - {Rüstung: Leder, Schutz: 2}   # leicht
      - {Rüstung: Kette, Schutz: 7}
      - {Rüstung: Hemd}
    ```

    ```table
    name: waffe
    file: waffen.csv
    ```

    ```action
    name: ausweichen
    Art: Reaktion
    VZ: 6   # fest
    Möglichkeiten: [ducken, springen]
    Probe: "Gewandtheit in [4]{= grundzeit} Zügen"
    Voraussetzungen: >-
      Du siehst den
      Angreifer.
    Erfolg & Glück: kein Schaden
    ```

    <table><tr><th>Größe</th></tr><tr><td>winzig</td></tr></table>

    Schluss für heute.

    [^axt]: Nur __schwere__.
    """)
CSV = "Waffen\r\nWaffe;Schaden\r\nBeil;1W8\r\nDolch;1W4\r\n"
FILES = {"rules/kampf.md": PAGE, "rules/öl.md": "# Öl", "rules/waffen.csv": CSV.encode()}


def exported(book):
    return export_page(book, book.pages["kampf.md"]).text + "\n"


def replaced(text, *pairs):
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert text.count(old) == 1, (old, text)
        text = text.replace(old, new)
    return text


@pytest.fixture
def pull(make_book):
    def merge(in_wiki, in_book=(), files=FILES):
        base = exported(make_book(files))
        book = make_book({"rules/kampf.md": replaced(files["rules/kampf.md"], *in_book)})
        theirs = in_wiki(base) if callable(in_wiki) else replaced(base, *in_wiki)
        merged = PageMerge(book, book.pages["kampf.md"], base, theirs).run()
        commit(book.folder, edited(book.folder, merged.edits))
        book = load_book(book.folder.root)
        return book.pages["kampf.md"].source.text, [found.code for found in merged.diagnostics], book

    return merge


ARRIVING = {
    "word beside claims": (("Silja", "Die Jägerin"), ("Silja", "Die Jägerin")),
    "word before a claim": (("nach 2", "erst in 2"), ("nach [2", "erst in [2")),
    "claimed value": (("2 IP.", "3 IP."), ("[2 IP]", "[3 IP]")),
    "printed value": (("es 4 IP", "es 5 IP"), ("[]{=", "[5]{=")),
    "bold claim": (("2 IP.", "**2 IP**."), ("[2 IP]{= reaktionszeit(II)}", "**[2 IP]{= reaktionszeit(II)}**")),
    "split paragraph": (("Ohne", "\n\nOhne"), (".  Ohne", ".\n\nOhne")),
    "underlined heading": (("= Kampf =", "= Nahkampf ="), ("Kampf\n=", "Nahkampf\n=")),
    "heading with id": (("Gangarten", "Gangarten zu Fuß"), ("Gangarten", "Gangarten zu Fuß")),
    "rule table cell": (("3 | 6", "4 | 6"), ("|3|", "|4|")),
    "rule table row": (
        ("| rennen", "| schleichen |  5 | lang |\n| rennen"),
        ("|rennen", "| schleichen | 5 | lang |\n|rennen"),
    ),
    "deleted row": (("| rennen |  ½ | kurz |\n", ""), ("|rennen|½|kurz|\n", "")),
    "list item": (("  * Bögen", "  * Speere\n  * Bögen"), ("* Bögen", "* Speere\n* Bögen")),
    "nested item": (("    * lange", "    * lange\n    * kurze"), ("    * lange", "    * lange\n    * kurze")),
    "text in a box": (("wartet", "lauert"), ("wartet", "lauert")),
    "paragraph in a box": (("er zu.", "er zu.\n>\n> Und trifft."), ("er zu.", "er zu.\n\n    Und trifft.")),
    "title of a box": (("Duell", "Zweikampf"), ("Duell", "Zweikampf")),
    "cell of rows": (("Kette | 7", "Kette | 1,5"), ("Schutz: 7", 'Schutz: "1,5"')),
    "cell that rows leave out": (("Hemd | ", "Hemd | 99 "), ("Hemd}", "Hemd, Schutz: 99}")),
    "key of rows": (("Leder", "Weiches Leder"), ("Leder", "Weiches Leder")),
    "card cell": (("VZ | 6", "VZ | 5"), ("VZ: 6", "VZ: 5")),
    "card option": (("springen", "springen, rollen"), ("springen", '"springen, rollen"')),
    "card cell with claim": (("Gewandtheit in", "Mut: in"), ("Gewandtheit in", "Mut: in")),
    "folded card cell": (("siehst", "hörst"), (">-\n  Du siehst den\n  Angreifer.", "Du hörst den Angreifer.")),
    "html cell": (("winzig", "klein"), ("winzig", "klein")),
    "rule": (("= 4", "= 5"), ("grundzeit = 4", "grundzeit = 5")),
    "new paragraph": (("heute.", "heute.\n\n//Mehr// auf [[oel]]."), ("heute.", "heute.\n\n*Mehr* auf [oel](öl.md).")),
    "new first block": (("====== Kampf", "Entwurf\n\n====== Kampf"), ("Kampf\n=", "\nEntwurf\n\nKampf\n=")),
    "block above a rule table": (("^ Gangart ", "Dazu:\n\n^ Gangart "), ("{#gang}", "{#gang}\n\nDazu:")),
    "deleted paragraph": (("Schluss für heute.\n", ""), ("Schluss für heute.\n\n", "")),
    "new footnote": (
        ("heute.", "heute.((Oder später.))"),
        ("heute.", "heute.[^2]", "__.\n", "__.\n\n[^2]: Oder später.\n"),
    ),
    "edited footnote": (
        ("Nur ", "Auch "),
        ("Äxte[^axt]", "Äxte[^2]", "[^axt]: Nur __schwere__", "[^2]: Auch **schwere**"),
    ),
    "spelling only": (("| gehen |", "|gehen|", "schießt\n", "schießt "), ()),
}


@pytest.mark.parametrize(("in_wiki", "in_markdown"), ARRIVING.values(), ids=ARRIVING)
def test_an_edit_arrives_and_all_else_keeps_its_bytes(pull, in_wiki, in_markdown):
    assert pull(in_wiki)[:2] == (replaced(PAGE, *in_markdown), [])


def test_a_cell_arrives_in_its_csv_file(pull):
    text, codes, book = pull(("1W4", "1W6; spitz"))
    assert (text, codes) == (PAGE, [])
    assert book.folder.read_bytes("rules/waffen.csv") == CSV.replace("1W4", '"1W6; spitz"').encode()


def test_a_moved_section_brings_its_markdown_along(pull):
    def moved(text):
        blocks = text.strip().split("\n\n")
        return "\n\n".join([blocks[0], *blocks[5:], *blocks[1:5]]) + "\n"

    text, codes, _ = pull(moved)
    assert codes == []
    assert sorted(filter(None, text.split("\n"))) == sorted(filter(None, PAGE.split("\n")))
    assert text.index("Schluss") < text.index("```rules") < text.index("name: gangart") < text.index("|gehen")


def test_claims_follow_their_rows_when_a_table_is_sorted(pull):
    rows = ["| Öl | [1]{= 1} |\n", "| Äxte | [2]{= 2} |\n", "| Bär | [3]{= 3} |\n"]
    head = "| Ware | Preis |\n|---|---|\n"
    in_wiki = ("| Öl | 1 |\n", "", "| Bär | 3 |\n", "| Bär | 3 |\n| Öl | 1 |\n")
    text, codes, _ = pull(in_wiki, files={"rules/kampf.md": head + "".join(rows)})
    assert (text, codes) == (head + "".join([*rows[1:], rows[0]]), [])


@pytest.mark.parametrize(
    "markup",
    [
        "<table><tr><td>ä</td></tr></table>\nEin Wort",
        '<div class="kasten">\nEin Wort\n</div>',
        '<div class="kasten">\n\nEin Wort\n\n</div>',
        "<table>\n<caption>Titel</caption>\n<tr><td>ä</td></tr>\n\n<tr><td>Wort</td></tr>\n</table>",
        "<p>Eins</p> <p>Wort</p> <p>Drei</p>",
    ],
)
def test_an_edit_arrives_inside_html(pull, markup):
    page = f"---\ntitle: Öl\n---\n# Öl\n\n{markup}\n\nEnde\n"
    assert pull(("Wort", "Satz"), files={"rules/kampf.md": page})[:2] == (page.replace("Wort", "Satz"), [])


@pytest.mark.parametrize(
    ("page", "old", "new"),
    [
        ("Er steigt auf\n[1]{= 1}. Das ist schön.\n", "schön", "wenig"),
        ("```table\nname: t\n```\n|A|B|C|\n|-|-|-|\n|öl|3|[]{= 2 × t[öl].b}|\n", "3", "4"),
        ("- [6]{= 6}. Rang\n- Öl\n", "Öl", "Fett"),
        ("```example\n# Größter Fall\n>>> 1 + 1\n2\n```\n", "Größter", "Kleinster"),
        ("```example\n>>> x = 1\n>>> x + x\n2 Würfe\n>>> x\n1\n```\n", "2 Würfe", "3 Würfe"),
        ("!!! beispiel\n    Öl.\n\n    ```example\n    >>> 1 + 1\n    7\n    ```\n", "7", "2"),
        ("```odds\ntitle: Mit Würfeln\nparameter: n\nvalues: 1..2\nseries: {a: n}\n```\n", "Würfeln", "Münzen"),
    ],
)
def test_typed_words_arrive_wherever_they_stand(pull, page, old, new):
    assert pull((old, new), files={"rules/kampf.md": page})[:2] == (page.replace(old, new), [])


def test_a_claim_whose_words_are_gone_is_reported(pull):
    text, codes, _ = pull(("\nnach 2 IP.", " sofort."))
    assert codes == ["wiki-claim-removed"]
    assert "schießt sofort.  Ohne Probe sind es []{= grundzeit} IP" in text


CONFLICTING = {
    "result that would be a remark": (("| 3 |\n", "| # 99 |\n"), (), ">>> reaktionszeit(I)\n3", "99"),
    "styled result in a box": (("| 5 |", "| **99** |"), (), ">>> grundzeit + 1\n    5", "99"),
    "new column for a file": (("Schaden ^", "Schaden ^ Größe ^"), (), "file: waffen.csv", "Größe"),
    "same paragraph, with its claims": (("Silja", "Jule"), ("Ohne", "Mit"), "Mit", "nach [2 IP]{= reaktionszeit(II)}"),
    "columns swapped there, new row here": (
        lambda text: re.sub(r"(?m)^([|^] (?:Gangart|gehen|rennen) )([|^][^|^]+)([|^][^|^]+)", r"\1\3\2", text),
        ("|kurz|\n", "|kurz|\n|hüpfen|2|weit|\n"),
        "hüpfen",
        "rennen",
    ),
    "link in a plain cell": (("Beil", "[[oel|Beil]]"), (), "file: waffen.csv", "[Beil](öl.md)"),
    "label of a card": (("^ Probe", "^ Würfe"), (), "name: ausweichen", "Würfe"),
    "same paragraph": (("heute", "morgen"), ("heute", "immer"), "für immer", "für morgen"),
    "same row": (("kurz", "knapp"), ("|½|", "|1|"), "name: gangart\n```\n\n|Gangart", "knapp"),
    "edited here, deleted there": (("Schluss für heute.\n", ""), ("heute", "immer"), "für immer", ""),
    "deleted here, edited there": (("heute", "morgen"), ("Schluss für heute.\n\n", ""), "", "für morgen"),
    "deleted table": (
        lambda text: text[: text.index("^ Waffe")] + text[text.index("1W4 |") + 5 :],
        (),
        "waffen.csv",
        "",
    ),
}


@pytest.mark.parametrize(("in_wiki", "in_book", "ours", "theirs"), CONFLICTING.values(), ids=CONFLICTING)
def test_a_conflict_keeps_both_texts(pull, in_wiki, in_book, ours, theirs):
    text, codes, book = pull(in_wiki, in_book)
    assert codes == ["wiki-conflict"] == [found.code for found in conflicts(book)]
    before, _, rest = text.partition("<<<<<<< book\n\n")
    mine, _, rest = rest.partition("=======\n\n")
    other, _, after = rest.partition(">>>>>>> wiki\n\n")
    assert ours in mine and theirs in other
    assert before + mine + after == replaced(PAGE, *in_book)


@pytest.mark.parametrize(
    ("in_wiki", "in_book", "both"),
    [
        (("heute", "morgen"), ("Silja", "Jule"), ("heute", "morgen", "Silja", "Jule")),
        (("kurz", "knapp"), ("|gehen|3|", "|gehen|4|"), ("kurz", "knapp", "|gehen|3|", "|gehen|4|")),
        (("Bögen", "Bolzen"), ("Äxte", "Beile"), ("Bögen", "Bolzen", "Äxte", "Beile")),
        (("heute", "morgen"), ("heute", "morgen"), ("heute", "morgen")),
    ],
)
def test_edits_of_different_blocks_rows_and_items_merge(pull, in_wiki, in_book, both):
    assert pull(in_wiki, in_book)[:2] == (replaced(PAGE, *both), [])


def test_line_ends_and_decomposed_umlauts_elsewhere_stay(make_book):
    content = "\ufeff# Tu\u0308r\r\n\r\nSie ist zu.\r\n\r\nO\u0308l hilft.".encode()
    book = make_book({"rules/kampf.md": content})
    merged = PageMerge(book, book.pages["kampf.md"], exported(book), exported(book).replace("zu", "auf")).run()
    assert edited(book.folder, merged.edits) == {"rules/kampf.md": content.replace(b"zu", b"auf")}


def test_a_push_keeps_the_spelling_of_the_wiki(make_book):
    theirs = (
        "======Öl======\nSiehe [[Kampf]],\nauch   __hier__.\n\n\n^Öl^Preis^\n|Lampenöl   |2|\n|Speiseöl   |3|\nEnde"
    )
    book = make_book({"rules/kampf.md": "# K"})
    translation = Translation(book, "oel.md")
    markdown = translation.markdown(theirs).replace("3", "4").replace("Ende", "Neu\n\nEnde")
    book = make_book({"rules/oel.md": markdown})
    ours = export_page(book, book.pages["oel.md"]).text + "\n"
    assert translation.in_spelling_of(theirs, ours) == theirs.replace("3|\n", "4|\n\nNeu\n\n")


@settings(max_examples=25)
@given(st.data())
def test_no_edit_is_lost_and_no_executable_block(tmp_path_factory, data):
    root = tmp_path_factory.mktemp("buch")
    (root / "rules").mkdir()
    for name, content in FILES.items():
        (root / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    book = load_book(root)
    lines = exported(book).split("\n")
    for number in range(data.draw(st.integers(1, 4))):
        at = data.draw(st.integers(0, len(lines) - 1))
        words = lines[at].split(" ")
        words.insert(data.draw(st.integers(0, len(words))), f"Neuwört{number}")
        lines[at : at + 1] = data.draw(st.sampled_from([[], [" ".join(words)], [lines[at], " ".join(words)]]))
    theirs = "\n".join(lines)
    merged = PageMerge(book, book.pages["kampf.md"], exported(book), theirs).run()
    commit(book.folder, edited(book.folder, merged.edits))
    after = "".join((root / name).read_text() for name in FILES)
    assert all(f"Neuwört{number}" in after for number in range(4) if f"Neuwört{number}" in theirs)
    for fence in ("```rules", "```table", "```example", "```action", "<!-- noch prüfen -->", "[oel]: öl.md"):
        assert after.count(fence) == PAGE.count(fence)


CARD = """!!! note
    ```action
    name: stoß
    Art: Aktion
    Text: |
      Weg da.
    Schaden: 1W6  # stumpf
    Merkmale:
      - laut
      - grob
    Dauer:
    ```
"""


def row_below(label, row):
    return lambda text: re.sub(rf"(?m)^\^ {label} .*\n", lambda found: f"{found[0]}{row}\n", text)


def without_row(label):
    return lambda text: re.sub(rf"(?m)^\^ {label} .*\n", "", text)


@pytest.mark.parametrize(
    ("in_wiki", "arrives"),
    [
        (("1W6", "2W6"), ("1W6", "2W6")),
        (row_below("Text", "^ Ziel | eine Figur: nah ||"), ("da.\n", 'da.\n    Ziel: "eine Figur: nah"\n')),
        (row_below("Merkmale", "^ Größe | 2 |\n^ Rang | |"), ("grob\n", "grob\n    Größe: 2\n    Rang:\n")),
        (row_below("Dauer", "^ VZ | 4 ||"), ("Dauer:\n", "Dauer:\n    VZ: 4\n")),
        (without_row("Schaden"), ("    Schaden: 1W6  # stumpf\n", "")),
        (without_row("Text"), ("    Text: |\n      Weg da.\n", "")),
        (without_row("Art"), None),
        (row_below("Art", "^ Porbe | Mut ||"), None),
        (row_below("Art", "^ name | hieb ||"), None),
        (row_below("Art", "^ schaden | 3 ||"), None),
    ],
)
def test_a_cards_own_rows_are_edited_in_the_wiki(pull, in_wiki, arrives):
    text, codes, _book = pull(in_wiki, files={"rules/kampf.md": CARD})
    assert codes == ([] if arrives else ["wiki-conflict"])
    assert not arrives or text == replaced(CARD, *arrives)


def test_a_table_that_serves_as_a_card_is_edited_in_the_wiki(pull):
    page = "```action\nname: stoß\n```\n\n| {row-headers} | |\n|---|---|\n| Art | Aktion |\n| Schaden | 1W6 |\n"
    text, codes, _book = pull(("1W6", "2W6"), files={"rules/kampf.md": page})
    assert (text, codes) == (page.replace("1W6", "2W6"), [])


def test_an_edit_to_a_generated_list_is_a_conflict_and_one_beside_it_arrives(pull):
    page = "# Kampf\n\n```table\nname: tiere\npages: tiere/\n```\n\nAlle Tiere:\n\n"
    page += "```list\nof: tiere\ncolumns: [title, lk]\n```\n"
    files = {"rules/kampf.md": page, "rules/tiere/wolf.md": "# Wolf\n\n**LK** 17\n"}
    assert pull(("Alle Tiere", "Unsere Tiere"), files=files)[:2] == (page.replace("Alle", "Unsere"), [])
    text, codes, book = pull(("17", "19"), files=files)
    assert (codes, "```list" in text, "19" in text) == (["wiki-conflict"], True, True)
    assert "17" in book.pages["tiere/wolf.md"].source.text
