"""Whatever a co-author does to a page, its hidden boxes stay whole and stay hidden."""

import random
import re

from regelwerk.book.files.loader import load_book
from regelwerk.book.left_out import hidden_boxes
from regelwerk.cli.options import in_edition
from regelwerk.wiki.markup import export_page
from regelwerk.wiki.merge.page import PageMerge

SHOWN = [
    "Absatz {n} hat Worte.",
    "## Titel {n}",
    "- Eins {n}\n- Zwei {n}",
    "| A{n} | B |\n|---|---|\n| 1 | 2 |",
    "> Zitat {n}",
    "!!! tip\n    Rat {n}",
]
HIDDEN = [
    "!!! spielleitung\n    Zyxw{n}\n\n    Zyxw{n}",
    "> [!spielleitung] Zyxw{n}\n> Zyxw{n}",
    "- Drei {n}\n\n    !!! spielleitung\n        Zyxw{n}\n\n- Vier {n}",
    "!!! tip\n    Vorn {n}\n\n    !!! spielleitung\n        Zyxw{n}\n\n    Hinten {n}",
    "!!! spielleitung\n    Zyxw{n}[^{n}]\n\n[^{n}]: Zyxw{n}",
]


def edited(text, chance):
    lines = text.split("\n")
    for number in range(chance.randint(1, 3)):
        at = chance.randrange(len(lines))
        match chance.randrange(6):
            case 0:
                del lines[at : at + chance.randint(1, 4) if len(lines) > 4 else at]
            case 1:
                lines[at] = re.sub(r"[A-Z]\w+", "Anders", lines[at], count=1)
            case 2:
                lines[at:at] = ["", chance.choice(["Neu", "> Neu", "  * Neu", "  Code"]) + f" {number}", ""]
            case 3:
                lines.insert(chance.randrange(len(lines)), lines.pop(at))
            case 4:
                lines[at] = f"Ganz neuer Text {number}."
            case 5:
                lines[at] += " und mehr"
    return "\n".join(lines).strip("\n") + "\n"


def test_random_edits(write_book):
    for seed in range(40):
        chance = random.Random(seed)
        blocks = [chance.choice(SHOWN), *(chance.choice(SHOWN + HIDDEN) for _ in range(5)), chance.choice(HIDDEN)]
        chance.shuffle(blocks)
        text = "\n\n".join(one.format(n=n) for n, one in enumerate(blocks)) + "\n"
        config = "plugins: [{regelwerk: {editions: {s: {without: spielleitung}}}}]"
        root = write_book({"mkdocs.yml": config, "rules/a.md": text})
        book = in_edition(load_book(root), "s")
        base = export_page(book, page := book.pages["a.md"]).text + "\n"
        merged = PageMerge(book, page, base, edited(base, chance)).run().text

        after = in_edition(load_book(write_book({"rules/a.md": merged})), "s")
        assert sorted(re.findall(r"Zyxw\d", merged)) == sorted(re.findall(r"Zyxw\d", text)), seed
        now = after.pages["a.md"]
        assert "Zyxw" not in export_page(after, now).text, seed
        boxes = [sorted(one.source.text[slice(*span)] for span in hidden_boxes(one)) for one in (page, now)]
        assert boxes[0] == boxes[1] or "<<<<<<<" in merged, seed
