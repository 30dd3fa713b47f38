"""Generated German books of any size. A page has about 4.4 KB: five sections, two tables, ten links with anchors."""

import random
from pathlib import Path

TITLES = ("Überblick", "Verlauf", "Kosten", "Ausnahmen", "Am Tisch")
ANCHORS = ("uberblick", "verlauf", "kosten", "ausnahmen", "am-tisch")  # MkDocs' spelling, so the baseline builds too
WORDS = (
    "Heldin Rückzug Deckung Gelände Vorteil Nachteil Ausrüstung Bewegung Entfernung Fähigkeit Verbündete Übermacht "
    "ein eine dem den mit ohne vor unter sobald solange darf zählt verliert wählt beginnt außer nächste größere übrige"
)
VOCABULARY = WORDS.split()


def name_of(number: int) -> str:
    return f"teil-{number // 50}/seite-{number}.md"


def write_pages(root: Path, count: int) -> None:
    dice = random.Random(count)

    def text() -> str:
        words = [dice.choice(VOCABULARY) for _ in range(36)]
        link = f"[{words[0]}](../{name_of(dice.randrange(count))}#{dice.choice(ANCHORS)})"
        return (
            f"{' '.join(words[1:12])}. {' '.join(words[12:24])}. {' '.join(words[24:35])} **{words[35]}** und {link}."
        )

    def rows() -> str:
        body = (f"| {3 * n + 1}–{3 * n + 3} | {dice.choice(VOCABULARY)} | {n - 4:+} | 2W6 Meter |" for n in range(8))
        return "| W24 | Folge | Wert | Weite |\n|---|---|--:|---|\n" + "\n".join(body)

    for number in range(count):
        blocks = ["---\ntags: [regel]\n---", f"# Seite {number}"]
        for title in TITLES:
            blocks += [f"## {title}", text(), text(), *([rows()] if title in ("Verlauf", "Ausnahmen") else [])]
        write(root / "rules" / name_of(number), "\n\n".join(blocks) + "\n")
    write(root / "rules/index.md", "# Start\n")


def write_proposals(root: Path, count: int) -> None:
    """Each adds a section, with a link, to the end of another page."""
    pages = sorted(path.relative_to(root / "rules").as_posix() for path in (root / "rules").rglob("*.md"))
    for number, page in enumerate(random.Random(count).sample(pages, count), 1):
        patch = f"page: {page}\ndo: end\n---\n## Zusatz {number}\n\nNeuer Text, siehe [oben](#zusatz_{number})."
        header = f"---\ntitle: Zusatz {number}\nstatus: offen\n---"
        write(root / f"proposals/{number}-zusatz.md", f"{header}\n\nEine Begründung.\n\n````patch\n{patch}\n````\n")


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
