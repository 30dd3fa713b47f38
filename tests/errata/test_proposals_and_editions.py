"""Who is named as the cause of a change, and what an edition's errata keep to themselves."""

import pytest

CONFIG = "plugins:\n  - regelwerk:\n      editions:\n        spieler: {without: [spielleitung, abenteuer/]}\n"
BOOK = {
    "rules/kampf.md": "# Kampf\n\n```rules\nbasis = 3\n```\n\nEin Schlag trifft auf 10.\n\nFliehen ist verboten.\n",
    "rules/rast.md": "# Rast\n\nSie heilt []{= basis * 2} LP.\n\nSie dauert 8 Stunden.\n",
}


def proposal(title, old, new, page="kampf.md"):
    patch = f"page: {page}\ndo: substitute\nold: {old}\nnew: {new}"
    return f"---\ntitle: {title}\nstatus: offen\n---\n\n```patch\n{patch}\n```\n"


def accept(history, *arguments):
    result = history.run("proposal", "accept", *arguments)
    assert result.exit_code == 0, result.output


def test_each_change_names_the_proposals_behind_it(history):
    history.printed({**BOOK, "proposals/01-a.md": proposal("Mehr Basis", "basis = 3", "basis = 4")})
    history.edit({"proposals/02-b.md": proposal("Leichter", "auf 10", "auf 9")})
    accept(history, 1, 2)
    history.edit({"proposals/03-c.md": proposal("Noch leichter", "auf 9", "auf 8")})
    history.edit({"proposals/04-d.md": proposal("Bleibt offen", "verboten", "erlaubt")})
    accept(history, 3)
    lines = history.lines({"rules/rast.md": ("8 St", "6 St"), "rules/kampf.md": ("Fliehen", "Weglaufen")})
    assert [line.partition(" (übernommen am")[0] for line in lines] == [
        "## Kampf",
        "*Geändert (Formeln):* Basis = ~~3~~ **4** *(Vorschlag 1)*",
        "*Geändert:* Ein Schlag trifft auf ~~10~~ **8**. *(Vorschläge 2 und 3)*",
        "*Geändert:* ~~Fliehen~~ **Weglaufen** ist verboten.",
        "## Rast",
        "*Geändert:* Sie heilt ~~6~~ **8** LP. *(Vorschlag 1)*",
        "*Geändert:* Sie dauert ~~8~~ **6** Stunden.",
        "## Die Vorschläge hinter diesen Änderungen",
        *("- Vorschlag 1: Mehr Basis", "- Vorschlag 2: Leichter", "- Vorschlag 3: Noch leichter"),
    ]


def test_a_proposal_is_found_after_a_move_or_an_edit_and_an_older_one_is_not_named(history):
    history.write({**BOOK, "proposals/01-a.md": proposal("Alt", "8 Stunden", "7 Stunden", "rast.md")})
    accept(history, 1)
    history.printed({"proposals/02-b.md": proposal("B", "auf 10", "auf 9")})
    history.edit({"proposals/03-c.md": proposal("C", "7 Stunden", "5 Stunden", "rast.md")})
    accept(history, 2, 3)
    assert history.run("move", "rast.md", "pause.md").exit_code == 0
    text = history.errata({"rules/kampf.md": ("trifft auf 9", "gelingt ab 7")})
    assert "**gelingt ab 7**. *(Vorschlag 2)*" in text and "**5** Stunden. *(Vorschlag 3)*" in text
    assert "Vorschlag 1" not in text


def test_new_house_rules_are_changes_of_their_edition(history):
    history.printed({**BOOK, "proposals/01-a.md": proposal("Leichter", "auf 10", "auf 9")})
    config = "plugins:\n  - regelwerk:\n      editions:\n        runde: {with: [1]}\n"
    assert history.lines({"mkdocs.yml": config}, "--edition", "runde")[1::2] == [
        "*Geändert:* Ein Schlag trifft auf ~~10~~ **9**. *(Vorschlag 1)*",
        "- Vorschlag 1: Leichter (eine Hausregel)",
    ]
    assert history.lines({}) == []


def box(text):
    return "\n\n!!! spielleitung\n" + "".join(f"    {line}\n" for line in text.split("\n"))


INN = "# Gasthaus\n\nEin Bett kostet 3 Taler."
SECRET = "Der Wirt ist ein Zyxw und beißt nachts die Gäste."
TABLE = "\n\n| Trank | Preis |\n|---|---|\n| Bier | 1 |\n"
SECRETS = {
    "changed box": ({"a": INN + box(SECRET)}, {"a": INN + box(SECRET.replace("nachts", "gern"))}),
    "removed box": ({"a": INN + box(SECRET)}, {"a": INN}),
    "put into a box": ({"a": f"{INN}\n\n{SECRET}"}, {"a": INN + box(SECRET)}),
    "reworded into a box": ({"a": f"{INN}\n\n{SECRET}"}, {"a": INN + box(SECRET.replace("Zyxw", "Vampir"))}),
    "words into a box": (
        {"a": f"{INN} Der Wirt, ein Zyxw, grüßt."},
        {"a": f"{INN} Der Wirt grüßt." + box("Ein Zyxw!")},
    ),
    "row into a box": ({"a": f"{INN}{TABLE}| Zyxw | 9 |"}, {"a": INN + TABLE + box("| T | P |\n|-|-|\n| Zyxw | 9 |")}),
    "section into a folder": ({"a": f"{INN}\n\n## Zyxw\n\n{SECRET}"}, {"a": INN, "abenteuer/b": f"# Zyxw\n\n{SECRET}"}),
    "new page": ({"a": INN}, {"a": INN, "abenteuer/zyxw": f"# Zyxw\n\n{SECRET}"}),
    "removed page": ({"a": INN, "b": f"---\naudience: spielleitung\n---\n# Zyxw\n\n{SECRET}"}, {"a": INN}),
    "page gets an audience": (
        {"a": INN, "b": "# Zyxw\n\nA"},
        {"a": INN, "b": "---\naudience: spielleitung\n---\n# B\n\nC"},
    ),
    "page into a folder": ({"a": INN, "b": f"# Zyxw\n\n{SECRET}"}, {"a": INN, "abenteuer/b": f"# Wirt\n\n{SECRET}"}),
    "page out of a folder": (
        {"a": INN, "abenteuer/b": f"# Zyxw\n\n{SECRET}"},
        {"a": INN, "b": "# Wirt\n\nEr ist nett."},
    ),
    "embedded page": ({"a": INN}, {"a": INN + "\n\n![[zyxw]]", "abenteuer/zyxw": "# Zyxw"}),
    "formula in a box": ({"a": INN + box("```rules\nzyxw = 1\n```")}, {"a": INN + box("```rules\nzyxw = 2\n```")}),
}


@pytest.mark.parametrize("had_editions", [True, False])
@pytest.mark.parametrize(("old", "new"), SECRETS.values(), ids=SECRETS)
def test_an_edition_tells_nothing_of_what_it_leaves_out(history, old, new, had_editions):
    history.printed(
        {"mkdocs.yml": CONFIG if had_editions else "site_name: A", **{f"rules/{n}.md": old[n] for n in old}}
    )
    files = {f"rules/{name}.md": new.get(name) and new[name].replace("3 Taler", "4 Taler") for name in old | new}
    text = history.errata({**files, "mkdocs.yml": CONFIG}, "--edition", "spieler")
    assert "~~3~~ **4** Taler" in text
    assert "zyxw" not in text.lower() and "beißt" not in text


def test_a_proposal_for_what_is_left_out_is_not_named(history):
    history.printed({"mkdocs.yml": CONFIG, "rules/a.md": INN + box(SECRET), "rules/abenteuer/b.md": "# B\n\n5 Orks"})
    history.edit({"proposals/01-a.md": proposal("Zyxw zahm", "beißt", "küsst", "a.md")})
    history.edit({"proposals/02-b.md": proposal("Zyxw mehr", "5 Orks", "6 Orks", "abenteuer/b.md")})
    accept(history, 1, 2)
    assert history.lines({}, "--edition", "spieler") == []
    assert "Vorschlag 1: Zyxw zahm" in history.errata({})


def test_excluded_pages_stay_out_without_an_edition(history):
    history.printed({"rules/a.md": INN, "rules/sl.md": f"# Zyxw\n\n{SECRET}"})
    assert history.lines({"mkdocs.yml": "exclude_docs: sl.md", "rules/sl.md": ("nachts", "gern")}) == []


def test_a_page_that_would_carry_secrets_into_an_edition_is_warned_of(history):
    history.printed({"mkdocs.yml": CONFIG, "rules/a.md": INN + box(SECRET)})

    def warns(page, *options):
        result = history.run("errata", "--since", "v1", "--out", history.root / page, *options)
        return "warning[errata-tells-left-out]" in result.stderr

    history.edit({"rules/a.md": ("3 Taler", "4 Taler")})
    assert not warns("rules/errata.md")
    history.edit({"rules/a.md": ("nachts", "gern")})
    assert warns("rules/errata.md")
    assert not warns("rules/errata.md", "--edition", "spieler") and not warns("rules/abenteuer/errata.md")
