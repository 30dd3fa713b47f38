"""Small seeded books in which proposals get in the way of each other, and of everything that a page can hold."""

from proposal_books import patch, proposal

PAGES = ("kampf.md", "welt.md", "spiel/regeln.md")
TITLES = ("Parade", "Größe", "Groesse", "Kosten", "Stufe 1", "Stufe")
WEAPONS = "| Waffe | VZ |\n|---|---|\n| Axt | {n} |\n| {w} | 4 |"
SCENE = """```scene
resolver: reversed
{name}figures: {{Ada: {{roll: {n}, handeln: 12}}, Ben: 3}}
steps:
  - {{who: Ben, declares: angriff, target: Ada}}
```"""
GAME = """```rules
initiative(wurf, handeln) = wurf + handeln + {x}
initiativewürfel = W10
aktionen_je_runde = 1
handeln_am_boden = false
pflicht_zur_ansage(eigener, anderer) = eigener < anderer
recht_zum_vorziehen(eigener, anderer) = eigener > anderer
gleich(wort) = wort
```"""
PROSE = (
    "Satz {k} gilt.",
    "Dauer {k}. Siehe [dort]({page}#{anchor}).",
    "Dauer {k}. Siehe [hier](#{anchor}).",
    "- eins {k}\n- zwei",
    "> Zitat {k}",
    "Ziel {k} {{#marke}}",
)
RULES = (
    "```rules\n{x} = {n}\n```",
    "```rules\n{x} = {y} + 1\nd{k} = 6 / ({y} - 1)\n```",
    "```rules\nmax(p, q) = {n}\n```",
    "Satz {k} sagt [{n}]{{= {x}}}.",
    "Satz {k} sagt [{n}]{{= {x}}}.",
    "Satz {k} sagt [2]{{= max(1, 2)}}.",
    "Satz {k} sagt [{n}]{{= t[axt].vz}} und [dolch]{{= gleich(dolch)}}.",
    "Satz {k} sagt [15]{{= runde.ini.Ada}}.",
    "Satz {k} sagt [15]{{= ini.Ada}}.",
    "!!! note\n    Im Kasten {k} [{n}]{{= {y}}}.",
    "```example\n>>> {x} + 1\n{n}\n>>> {y}\n{n}\n```",
    "```table\nname: t\n```\n\n" + WEAPONS,
    "```table\nname: t\nfile: /t.csv\n```",
    "```action\nname: hieb{n}\nArt: Aktion\nVZ: 2\nProbe: Macht [{n}]{{= {y}}} Schaden.\n```",
    "```action\nArt: Aktion\nVZ: 3\nProbe: Macht [{n}]{{= {y}}} Schaden.\n```",
    "Satz {k} sagt [3]{{= parade.vz}}.",
    "```rules\n{name_of_scene} = 1\n```",
    SCENE,
    SCENE,
)
ODD = (
    "```",
    "```exmaple\n```",
    "<!-- offen",
    "-->",
    "---",
    "Titel {k}\n=====",
    "Fuß {k}[^1]",
    "[^1]: Note",
    "Siehe [Verweis] {k}.",
    "[verweis]: fehlt.md",
    "<table><tr><td>",
    "</td></tr></table>",
    "<div>\n<h2>Parade</h2>\n</div>",
    "    eingerückt {k}",
    "--|--",
    "`[[#parade]]`{{=dokuwiki}} `[[:kampf#kosten]]`{{=dokuwiki}}",
    "```{{=dokuwiki}}\n== Kosten ==\n```",
    "[[a:b|c]] {k}",
    "## a | b",
    "## Wert []{{= {x}}}",
    "## Eigen {{#marke}}",
    "title: Kopf",
)


def block(rng, odd=0.08):
    kind = rng.choices((ODD, PROSE, RULES), (odd, 0.45, 0.45))[0]
    anchor = rng.choice(("parade", "parade1", "groesse", "Größe", "groe", "kosten_1", "stufe-1", "stufe_1", "marke"))
    return rng.choice(kind).format(
        k=rng.randrange(30),
        n=rng.randrange(1, 4),
        x=rng.choice("abc"),
        y=rng.choice("abc"),
        w=rng.choice(("Dolch", "Speer")),
        page="/" + rng.choice(PAGES),
        anchor=anchor,
        name=rng.choice(("", "name: runde\n")),
        name_of_scene=rng.choice(("runde", "ini")),
    )


def section(rng, odd=0.08):
    heading = f"{'#' * rng.choice((2, 2, 3))} {rng.choice(TITLES)}"
    return [heading, *(block(rng, odd) for _ in range(rng.randrange(4)))]


def page(rng, odd=0.08):
    blocks = [rng.choice(("# Titel", "# Titel", "Vorwort", "---\ntags: [a]\n---"))]
    blocks += [one for _ in range(rng.randrange(1, 6)) for one in section(rng, odd)]
    return "".join(one + rng.choices(("\n\n", "\n"), (1, odd))[0] for one in blocks)


def random_patch(rng, files):
    name = rng.choice(PAGES[:1] + PAGES)
    text = files[f"rules/{name}"]
    keys, body = [f"page: {name}"], "\n\n".join(section(rng) if rng.random() < 0.3 else [block(rng)])
    if (titles := [title for title in TITLES if f"# {title}\n" in text]) and rng.random() < 0.8:
        title = rng.choice(titles)
        keys += [f"section: {title}", f"occurrence: {rng.randrange(text.count(f'# {title}{chr(10)}')) + 1}"]
        text = text.partition(f"# {title}\n")[2].partition("\n## ")[0]
    do = rng.choice(("before", "after", "start", "end", "replace", "replace", "substitute", "substitute", "create"))
    if do == "create":
        return patch(f"page: neu{rng.randrange(2)}.md | do: create", body)
    if do == "substitute":
        olds = [
            old for old in ("= 1", "= 2", "= 3", "gilt", "sagt", "Dolch", "roll: 2", "Parade", "name: t") if old in text
        ]
        old = rng.choice(olds or ["gilt"])
        new = rng.choice((old[:-1] + "3", old[:-1] + "1", "meint"))
        return patch(
            " | ".join([*keys, "do: substitute", f'old: "{old}"', f'new: "{new}"', f"count: {text.count(old) or 1}"])
        )
    if (starts := [one for one in ("Satz", "Dauer", "Ziel") if f"\n{one}" in text]) and rng.random() < 0.4:
        keys.append(f"paragraph: {rng.choice(starts)}")
    elif "```rules" in text and rng.random() < 0.3:
        keys.append("block: rules")
    elif do == "replace" and rng.random() < 0.4 and "````" not in text:
        body = text.replace("= 1", "= 2")
    return patch(" | ".join([*keys, f"do: {do}"]), "" if do == "replace" and rng.random() < 0.2 else body)


def random_proposal(rng, files, number):
    parts = [random_patch(rng, files) for _ in range(rng.choice((1, 1, 2)))]
    prose = [block(rng, 0) + "\n"] if rng.random() < 0.3 else []
    requires = f"requires: [{rng.randrange(1, number)}]" if number > 1 and rng.random() < 0.25 else ""
    return proposal(*prose, *parts, header=requires)


def random_book(rng, proposals=5):
    files = {f"rules/{name}": page(rng) for name in PAGES}
    files["rules/grund.md"] = GAME.format(x=rng.choice("0a")) + "\n"
    for name in "abc":
        if not any(f"\n{name} = " in text for text in files.values()):
            files[f"rules/{rng.choice(PAGES[:2])}"] += (
                f"## {rng.choice(TITLES)}\n\n```rules\n{name} = {rng.choice('123')}\n```\n\n"
            )
    files["rules/t.csv"] = "Waffe;VZ\nAxt;2\nDolch;4\n"
    files["mkdocs.yml"] = "plugins: [regelwerk: {games: [spiel]}]\n"
    return files | {f"proposals/{n}.md": random_proposal(rng, files, n) for n in range(1, proposals + 1)}
