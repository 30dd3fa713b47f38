"""Random edits of a page, such as people make. `python tests/random_edits.py FOLDER PAGES` tries them on real pages."""

import random
import re
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from regelwerk.book import encoding
from regelwerk.book.files.loader import load_book
from regelwerk.book.page import Page
from regelwerk.document.diagnostics import BookError
from regelwerk.document.source import Source
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.drift import drifted_block
from regelwerk.proposals.file_writer import proposal_text
from regelwerk.proposals.steps import apply
from regelwerk.workflow.patches_from_edits import patches_from_edits

WORDS = ["Würfel", "Größe", "3", "12", "Schild", "weit", "**zäh**", "nie", "„Glück“", "a: b", "#1", "x\\y"]


def _sentence(chance):
    return " ".join(["Der", *chance.choices(WORDS, k=chance.randint(1, 9))]) + "."


def _block(chance):
    one, other = _sentence(chance), _sentence(chance)
    return chance.choice(
        [
            one,
            f"{one}\n{other}",
            f"- {one}\n- {other}",
            f"> {one}",
            f"| Was | Wert |\n|---|---|\n| {one} | 2 |",
            f"{'#' * chance.randint(1, 4)} {chance.choice(WORDS[:2])}\n\n{one}",
            f"```rules\nwert_{chance.randint(1, 99)} = 2\n```",
            f'!!! note "Achtung"\n    {one}',
            "---",
        ]
    )


def edited(text, chance):
    for _ in range(chance.randint(1, 4)):
        separator = chance.choice(["\n\n", "\n\n", "\n", " "])
        parts = text.removesuffix("\n").split(separator)
        at, other = chance.randrange(len(parts)), chance.randrange(len(parts))
        new = {"\n\n": _block(chance), "\n": re.sub(r"\w+", "neu", parts[at], count=1), " ": chance.choice(WORDS)}
        match chance.randrange(7):
            case 0 | 1:
                parts.insert(at + 1, new[separator])
            case 2 | 3:
                parts[at] = new[separator]
            case 4:
                del parts[at : at + chance.randint(1, 3)]
            case 5:
                parts.insert(other, parts.pop(at))
            case _:
                parts.insert(other, parts[at])
        text = separator.join(parts) + "\n"
    return text


def with_page(book, name, text):
    return replace(
        book, pages={**book.pages, name: Page(name, Source(f"rules/{name}", text), book.settings.wiki.naming)}
    )


def applied(book, name, found):
    """The page after the patches, read from a proposal's file as any other. None of them may have drifted."""
    text = proposal_text("de", "Probe", [one.text for one in found.patches])
    page = Page("99-probe.md", Source("proposals/99-probe.md", text), book.settings.wiki.naming)
    book = book if found.rest is None else with_page(book, name, found.rest)
    book = replace(book, proposal_pages={**book.proposal_pages, page.name: page})
    overlay = apply(book, [catalog_of(book).get("99")])
    assert not overlay.unplaced and not catalog_of(book).problems
    assert not any(step.stood or drifted_block(step.before, step.patch, step.target) for step in overlay.steps)
    return overlay.book.pages[name].source.text


def main(folder, count):
    tally, paths = Counter(), sorted(Path(folder).rglob("*.md"))
    with TemporaryDirectory() as empty:
        (Path(empty) / "rules").mkdir()
        blank = load_book(Path(empty))
    for seed in range(count):
        chance = random.Random(seed)
        path = chance.choice(paths)
        old = encoding.decode(path.name, path.read_bytes()).text
        book, new = with_page(blank, "seite.md", old), edited(old, chance)
        try:
            found = patches_from_edits(book, "seite.md", new)
            outcome = "exact" if applied(book, "seite.md", found) == new else "WRONG"
            tally.update(one.keys["do"] if len(one.keys) > 3 or "old" in one.keys else "page" for one in found.patches)
            tally["with a rest"] += found.rest != old
        except (BookError, AssertionError) as problem:
            outcome = "refused" if isinstance(problem, BookError) else "WRONG"
        tally[outcome] += 1
        if outcome != "exact":
            print(seed, path, outcome)
    print(dict(tally))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
