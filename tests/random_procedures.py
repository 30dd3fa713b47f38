"""Seeded books whose proposals add, change, remove and reorder clauses, and the cards and rules that they use."""

from proposal_books import patch, proposal, substitution

GROUND = """# Grund

```procedure
figure lp = 20

move schlag(target, bonus = 0):
    let schaden = 2
    do wucht
    target.lp −= schaden

part wucht:

move any card():
    who.lp −= 1
```

## Werte

```rules
a = 1
b(x) = x
```

## Karten

```action
name: hieb
Art: Aktion
VZ: 2
```

## Tabelle

```table
name: t
```

| Waffe | Kraft |
|---|---|
| Axt | 3 |
"""
CLAUSES = (
    "after wucht:\n    schaden += 1",
    "after wucht:\n    schaden = schaden × 2",
    "after wucht:\n    schaden = schaden × a",
    "after wucht:\n    schaden = max(schaden, b(2))",
    "instead wucht:\n    schaden = 2",
    "instead wucht if bonus > 0:\n    schaden = 5",
    "before schlag(mut = 0):\n    bonus += mut",
    "before schlag(mut = 1):\n    bonus += mut",
    "before schlag:\n    let a = 2",
    "after hieb:\n    who.lp −= 0",
    "after stich:\n    who.lp −= 0",
    "figure wunden = 0",
    "after schlag:\n    target.wunden += 1",
    "move rasten:\n    who.lp += t[axt].kraft",
    "move warten:\n    let rest = t[axt].kraut",
    "move drohen:\n    do hieb",
    "state a = 3",
)
OTHERS = (
    "```action\nname: stich\nArt: Aktion\nVZ: 1\n```",
    "```action\nname: rasten\nArt: Aktion\nVZ: 1\n```",
    "```rules\nmax(p, q) = 0\n```",
    "```table\nname: u\n```\n\n| Ding | Kraut |\n|---|---|\n| Moos | 1 |",
)
STEPS = (
    "{{who: Ada, does: schlag, target: Ben, expect: {{schaden: {n}}}}}",
    "{{who: Ada, does: schlag, target: Ben, bonus: 1, expect: {{schaden: {n}}}}}",
    "{{who: Ada, does: schlag, target: Ben}}",
    "{{who: Ada, does: hieb, expect: {{lp: 19}}}}",
    "{{who: Ada, does: rasten}}",
)
CHANGES = (
    ("a = 1", "a = 2"),
    ("a = 1", "c = 1"),
    ("b(x) = x", "b(x, y) = x"),
    ("name: hieb", "name: stich"),
    ("Kraft", "Kraut"),
    ("let schaden = 2", "let schaden = 1 + 1"),
    ("let schaden = 2", "let schaden = fehlt"),
)
PLACES = (("kampf.md", "Eins"), ("kampf.md", "Zwei"), ("welt.md", "Eins"), ("spiel/regeln.md", "Eins"))


def procedure(*clauses):
    return "```procedure\n" + "\n\n".join(clauses) + "\n```"


def scene(step):
    return f"```scene\nfigures: [Ada, Ben]\nsteps:\n  - {step}\n```"


def random_scene(rng):
    return scene(rng.choice(STEPS).format(n=rng.choice((2, 2, 3, 4, 5, 6))))


def random_patch(rng, standing):
    page, section = place = rng.choice(PLACES[:3] * 3 + PLACES)
    keys, kind = f"page: {page} | section: {section}", rng.randrange(10)
    if kind < 2:
        return substitution(*rng.choice(CHANGES), "page: grund.md")
    if kind < 4 and standing[place]:
        kept = rng.sample(standing[place], len(standing[place]) - rng.randrange(2))
        return patch(f"{keys} | block: procedure | do: replace", procedure(*kept) if kept else "")
    added = rng.choice((procedure(rng.choice(CLAUSES)),) * 4 + (rng.choice(OTHERS), random_scene(rng)))
    return patch(f"{keys} | do: {rng.choice(('start', 'end'))}", added)


def random_procedure_book(rng, proposals=5):
    standing = {place: rng.sample(CLAUSES[:7] + CLAUSES[9:10], rng.randrange(3)) for place in PLACES[:3]}
    standing[PLACES[3]] = []
    files = {"mkdocs.yml": "plugins: [regelwerk: {games: [spiel]}]\n", "rules/grund.md": GROUND}
    for (page, section), clauses in standing.items():
        blocks = [f"## {section}", "Text.", *([procedure(*clauses)] if clauses else [])]
        blocks += [random_scene(rng) for _ in range(rng.randrange(2))]
        files[f"rules/{page}"] = files.get(f"rules/{page}", "# Titel\n\n") + "\n\n".join(blocks) + "\n\n"
    for number in range(1, proposals + 1):
        requires = f"requires: [{rng.randrange(1, number)}]" if number > 1 and rng.random() < 0.2 else ""
        patches = [random_patch(rng, standing) for _ in range(rng.choice((1, 1, 2)))]
        files[f"proposals/{number}.md"] = proposal(*patches, header=requires)
    return files
