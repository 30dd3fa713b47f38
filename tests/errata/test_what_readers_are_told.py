"""One page in two versions, or a few, and the lines that the errata have for it."""

import random
import re

import pytest

WEAPONS = "| Waffe | VZ | TP |\n|---|---|---|\n| Dolch | 4 | W4 |\n| Axt | 9 | W8 |\n"
RULE = "```rules\nbasis = 3\n```\n\n"
LONG = "Wer rastet, heilt seine Wunden. Dazu braucht er ein Lager und etwas zu essen."
CASES = {
    "number": (
        "Ein Schlag kostet 3 IP. Mehr nicht.",
        ("3", "−4,5"),
        ["*Geändert:* Ein Schlag kostet ~~3~~ **−4,5** IP."],
    ),
    "dice and a stop": ("Der Schaden ist 2W6+1.", ("+1", "+2"), ["*Geändert:* Der Schaden ist ~~2W6+1~~ **2W6+2**."]),
    "two numbers": (
        "Von 3 bis 5 geht es.",
        ("3 bis 5", "4 bis 6"),
        ["*Geändert:* Von ~~3~~ **4** bis ~~5~~ **6** geht es."],
    ),
    "a word": ("Du darfst nicht fliehen.", ("nicht ", ""), ["*Geändert:* Du darfst ~~nicht~~ fliehen."]),
    "bold lead": (
        "**Biss.** Ein Angriff. Er macht 5 Schaden.",
        ("5", "6"),
        ["*Geändert (Biss):* Er macht ~~5~~ **6** Schaden."],
    ),
    "box": ('!!! tip "Flucht"\n    Würfle 2 Mal.', ("2", "3"), ["*Geändert (Flucht):* Würfle ~~2~~ **3** Mal."]),
    "footnote": ("Text[^a]\n\n[^a]: Nur 2 Mal.", ("2", "3"), ["*Geändert (Fußnote):* Nur ~~2~~ **3** Mal."]),
    "html": ("<div><p>Nur 2 Mal.</p></div>", ("2", "3"), ["*Geändert:* Nur ~~2~~ **3** Mal."]),
    "code": ("```\nLP  2\nAP  9\n```", ("2", "3"), ["*Geändert:* LP ~~2~~ **3**"]),
    "sentence added": (
        LONG,
        ("Dazu", "Das dauert. Dazu"),
        ["*Neu nach „Wer rastet, heilt seine Wunden.“*", "> Das dauert."],
    ),
    "sentence removed": (
        LONG,
        ("Wer rastet, heilt seine Wunden. ", ""),
        ["*Gestrichen:* ~~Wer rastet, heilt seine Wunden.~~"],
    ),
    "item": ("1. Zielen\n2. Werfen", ("2. W", "2. *Atmen*\n3. W"), ["*Neu*", "2. *Atmen*"]),
    "order": (
        "1. Zielen\n2. Atmen\n3. Werfen",
        "1. Atmen\n2. Werfen\n3. Zielen",
        ["*Verschoben:* „Zielen“ steht jetzt nach „Werfen“."],
    ),
    "cell": (WEAPONS, ("| 9", "| 8"), ["*Geänderte Tabelle*", "| Waffe | VZ | TP |", "| Axt | ~~9~~ **8** | W8 |"]),
    "rows": (
        WEAPONS,
        ("Axt | 9 | W8", "Speer | 7 | W6"),
        [
            "*Geänderte Tabelle*",
            "| Waffe | VZ | TP |",
            "| **Speer** | **7** | **W6** |",
            "| ~~Axt~~ | ~~9~~ | ~~W8~~ |",
        ],
    ),
    "range of a roll": (
        "| W6 | Wer |\n|-|-|\n| 1–3 | Ork |\n| 4–6 | Elf |",
        "| W6 | Wer |\n|-|-|\n| 1–4 | Ork |\n| 5–6 | Elf |",
        ["*Geänderte Tabelle*", "| W6 | Wer |", "| ~~1–3~~ **1–4** | Ork |", "| ~~4–6~~ **5–6** | Elf |"],
    ),
    "formula and its value": (
        RULE + "Das macht []{= basis * 2} Punkte.",
        ("= 3", "= 4"),
        ["*Geändert (Formeln):* Basis = ~~3~~ **4**", "*Geändert:* Das macht ~~6~~ **8** Punkte."],
    ),
    "heading": (f"## Rast\n\n{LONG}", ("Rast", "Pause"), ["### Pause", "*Geänderte Überschrift:* ~~Rast~~ **Pause**"]),
    "section added": (LONG, f"{LONG}\n\n## Gift\n\nEs wirkt.", ["### Gift", "*Neuer Abschnitt*", "> Es wirkt."]),
    "section removed": (f"{LONG}\n\n## Gift\n\nA\n\n### Dosis\n\nB", LONG, ["*Gestrichener Abschnitt:* ~~Gift~~"]),
    "item to another section": (
        "## Stufe 1\n\n- Licht\n- Feuerball\n\n## Stufe 2\n\n- Flug",
        "## Stufe 1\n\n- Licht\n\n## Stufe 2\n\n- Flug\n- Feuerball",
        ["### Stufe 2", "*Verschoben:* „Feuerball“ stand bisher unter „Stufe 1“."],
    ),
    "heading put in": (f"Vorab.\n\n{LONG}", ("Wer", "## Rast\n\nWer"), ["*Neu*", "> **Rast**"]),
}
SAME = {
    "wrapping": (LONG, LONG.replace(" ", "\n")),
    "paragraphs": (LONG, LONG.replace(". ", ".\n\n")),
    "markup": (LONG, LONG.replace("Lager", "**[Lager](kampf.md)**") + "\n\n<!-- prüfen -->"),
    "claim": (RULE + "Es sind 3 Punkte.", RULE + "Es sind [3]{= basis} Punkte."),
    "hidden formula": (RULE + LONG, RULE.replace("rules", "rules hidden") + LONG),
    "sorted rows": (WEAPONS, "Waffe|TP|VZ\n-|-|-\nAxt|W8|9\nDolch|W4|4"),
    "sorted sections": (f"## A\n\n{LONG}\n\n## B\n\n{WEAPONS}", f"## B\n\n{WEAPONS}\n## A\n\n{LONG}"),
    "line ends": (LONG + "\n\nEnde", LONG + "\r\n\r\nEnde"),
}


@pytest.mark.parametrize(("old", "new", "told"), CASES.values(), ids=CASES)
def test_a_change(history, old, new, told):
    history.printed({"rules/kampf.md": f"# Kampf\n\n{old}\n"})
    edit = new if isinstance(new, tuple) else f"# Kampf\n\n{new}\n"
    assert history.lines({"rules/kampf.md": edit}) == ["## Kampf", *told]


@pytest.mark.parametrize(("old", "new"), SAME.values(), ids=SAME)
def test_no_change(history, old, new):
    history.printed({"rules/kampf.md": f"# Kampf\n\n{old}\n"})
    assert history.errata({"rules/kampf.md": f"# Kampf\n\n{new}\n".encode()}).endswith("hat sich nichts geändert.\n")


def test_it_speaks_the_language_of_the_book(history):
    history.printed({"mkdocs.yml": "theme: {language: en}", "rules/a.md": "# Rest\n\nIt takes 3 hours."})
    text = history.errata({"rules/a.md": ("3", "4")})
    assert text.startswith("# Changes since v1\n")
    assert "March 1, 2026" in text and "*Changed:* It takes ~~3~~ **4** hours." in text


def test_chapters_come_in_reading_order(history):
    pages = {f"rules/{name}.md": f"# {name.title()}\n\n1 Mal" for name in ("anhang", "zauber")}
    history.printed({"rules/index.md": "# Buch\n\n[Z](zauber.md) [A](anhang.md)", **pages})
    assert history.lines(dict.fromkeys(pages, ("1", "2")))[::2] == ["## Zauber", "## Anhang"]


def test_pages_that_move_come_and_go(history):
    rest, arms = f"# Rast\n\n{LONG} Das dauert 3 Stunden.", f"# Waffen\n\n{WEAPONS}"
    history.printed({"rules/1.md": rest, "rules/2.md": arms, "rules/gift.md": "# Gift\n\nEs wirkt."})
    files = {"rules/1.md": "# Vorwort\n\nHallo.", "rules/2.md": rest.replace("3", "4"), "rules/anhang/3.md": arms}
    assert history.lines({**files, "rules/gift.md": None}) == [
        *("## Vorwort", "*Neue Seite*", "> Hallo."),
        *("## Rast", "*Geändert:* Das dauert ~~3~~ **4** Stunden."),
        *("## Gestrichene Seiten", "- Gift"),
        *("## Seiten mit neuem Namen oder Platz", "- Waffen → Anhang › Waffen"),
    ]


def test_a_section_that_becomes_a_page_has_moved(history):
    section = f"{LONG} Das dauert 3 Stunden."
    history.printed({"rules/a.md": f"# Kampf\n\nHau zu.\n\n## Rast\n\n{section}"})
    files = {"rules/a.md": "# Kampf\n\nHau zu.", "rules/b.md": f"# Rast\n\n{section.replace('3', '4')}"}
    assert history.lines(files) == [
        *("## Kampf", "*Verschoben:* „Rast“ steht jetzt in „Rast“."),
        *("## Rast", "*Neue Seite*", "*Verschoben:* Das stand bisher in „Kampf › Rast“."),
        "*Geändert:* Das dauert ~~3~~ **4** Stunden.",
    ]


def test_a_long_new_page_is_introduced_and_linked(history):
    history.printed({"rules/a.md": "# A"})
    history.errata(
        {"rules/b c.md": f"# B\n\nWorum es geht.\n\n## Eins\n\n{LONG * 40}"}, "--out", history.root / "rules/x/e.md"
    )
    text = (history.root / "rules/x/e.md").read_text("utf-8")
    assert text.endswith("Ihre Abschnitte: Eins. [Lies sie im Buch nach.](../b%20c.md)\n\n> Worum es geht.\n")


def test_data_files_and_pictures_count_by_their_content(history):
    page = "# A\n\n```table\nname: waffe\nfile: ../daten/w.csv\n```\n\n![Karte](k.png)\n\n![Plan](p.png)"
    history.printed(
        {"rules/a.md": page, "daten/w.csv": "Waffe,VZ\nDolch,4\n", "rules/k.png": b"1", "rules/p.png": b"2"}
    )
    moved = {"rules/p.png": None, "rules/q.png": b"2", "rules/a.md": ("p.png", "q.png")}
    lines = history.lines({"daten/w.csv": ("4", "5"), "rules/k.png": b"3", **moved})
    assert lines[3:] == ["| Dolch | ~~4~~ **5** |", "*Geändertes Bild:* [Bild: Karte]"]


def test_the_page_passes_a_strict_check_in_the_book_and_is_not_its_own_news(history):
    rolls = "| W6 | Wer |\n|---|---|\n" + "".join(f"| {n} | {who} |\n" for n, who in enumerate("ABCDEF", 1))
    old = f"# Kampf\n\nAlso 15 + 10 + 3 = 30.\n\n[Weg](weg.md)\n\n{rolls}"
    odd = r"Ein \*Stern\*, \<b>, \[[Klammern]], `{{ x }}`, \[3]\{= x} und ein Verweis[^1].{#anker}"
    new = f"# Kampf\n\nAlso 15 + 10 + 3 = 28.\n\n{rolls}\n{odd}\n\n!!! frage\n    Wie?\n\n    - So\n\n[^1]: Dort.\n"
    history.printed({"rules/kampf.md": old, "rules/weg.md": "# Weg\n\nText"})
    out = history.root / "rules/errata.md"
    history.errata({"rules/kampf.md": re.sub(r"([ABDF]) \|", r"\1x |", new), "rules/weg.md": None}, "--out", out)
    first = out.read_text("utf-8")
    assert "~~30~~ **28**" in first and "Stern" in first
    result = history.run("check", "--strict")
    assert result.exit_code == 0, result.output
    assert "errata.md" not in history.run("export").output
    history.errata({}, "--out", out)
    assert out.read_text("utf-8") == first


@pytest.mark.parametrize("seed", range(4))
def test_each_changed_number_is_told_and_no_other(history, seed):
    dice = random.Random(seed)
    numbers, words = iter(dice.sample(range(1000, 5000), 2000)), re.findall(r"\w+", LONG)

    def block():
        name, text = (" ".join(dice.sample(words, count)).capitalize() for count in (2, 6))
        rows = "".join(f"\n| {word} | {next(numbers)} |" for word in dice.sample(words, 3))
        shapes = [
            f"{text} {next(numbers)} Meter.",
            f"- {text} {next(numbers)}",
            f"| A | B |\n|-|-|{rows}",
            f"## {name}",
        ]
        return dice.choice(shapes)

    pages = {f"rules/{at}.md": "\n\n".join([f"# Seite {at}", *(block() for _ in range(25))]) for at in range(5)}
    history.printed(pages)
    changed = dice.sample(re.findall(r"\d{4}", " ".join(pages.values())), 30)
    edited = {
        name.replace(".md", "-neu.md"): re.sub("|".join(changed), lambda old: str(int(old[0]) + 5000), text)
        for name, text in pages.items()
    }
    told = re.findall(r"~~(.*?)~~ \*\*(.*?)\*\*", history.errata(dict.fromkeys(pages) | edited))
    assert sorted(told) == sorted((old, str(int(old) + 5000)) for old in changed)


def test_the_navigation_names_and_orders_the_chapters(history):
    pages = {f"rules/{name}.md": f"# {name.upper()}\n\n1 Mal" for name in "ab"}
    history.printed({"mkdocs.yml": "nav: [{Magie: [b.md]}, a.md]", **pages})
    assert history.lines(dict.fromkeys(pages, ("1", "2")))[::2] == ["## Magie › B", "## A"]


def test_a_footnote_is_told_under_the_section_that_refers_to_it(history):
    history.printed({"rules/a.md": "# A\n\n## Rast\n\nSie heilt.[^a]\n\n## Waffen\n\nAxt.\n\n[^a]: Nur 2 Mal.\n"})
    assert history.lines({"rules/a.md": ("2", "3")}) == [
        "## A",
        "### Rast",
        "*Geändert (Fußnote):* Nur ~~2~~ **3** Mal.",
    ]
