"""Plant errors into a book's correct tables and numbers, one at a time, and count those that proofreading finds.

The places are found by patterns of this script's own, so a place that the checks cannot read counts against them.
Nothing is written. docs/proofreading.md has the results.
"""

import argparse
import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from regelwerk.book.book import Book
from regelwerk.book.files.cache import prepare_outlines
from regelwerk.book.folder import Folder
from regelwerk.book.page import Page
from regelwerk.book.settings import Settings
from regelwerk.checks.proofreading.survey import gather_facts, proofread
from regelwerk.document import tree
from regelwerk.document.source import Source, Span
from regelwerk.document.walk import find, plain_text

DICE = r"(?P<count>\d+)[dwW](?P<sides>\d+)(?: ?(?P<sign>[-−+]) ?(?P<bonus>\d+))?"
SIDES = (4, 6, 8, 10, 12, 20, 100)
CHAPTER = r"\b(?P<kind>[Cc]hapter|Kapitel|[Aa]ppendix|Anhang) (?P<number>\d+|[A-Z])\b"


class Error(NamedTuple):
    kind: str
    span: Span
    text: str
    around: Span
    """A new finding counts only if it stands in these lines."""


def replaced(kind: str, found: re.Match[str], group: str | int, text: object) -> Error:
    return Error(kind, Span(*found.span(group)), str(text), Span(*found.span()))


def slipped(number: int, dice: random.Random) -> int:
    """Off by a little, by ten, or with two digits swapped."""
    swapped = int(str(number)[::-1])
    others = (number - 2, number - 1, number + 1, number + 2, number + 10, swapped)
    return dice.choice([other for other in others if other > 0 and other != number])


def ends_of(roll: re.Match[str]) -> tuple[int, int]:
    count, bonus = int(roll["count"] or 1), int(roll["bonus"] or 0) * (1 if roll["sign"] == "+" else -1)
    return count + bonus, count * int(roll["sides"]) + bonus


def values_of(cell: tree.Cell) -> list[int]:
    """Those of `3`, `4th`, `91–00` or `2,12`; none for any other text."""
    values: list[int] = []
    for part in re.split(r", ?(?!\d{3})", plain_text(cell.children)):
        if not (key := re.fullmatch(r"(\d{1,4})(?:st|nd|rd|th|\.)?(?: ?[-–] ?(\d{1,4})(?:st|nd|rd|th)?)?", part)):
            return []
        low, high = (100 if end == "00" else int(end) for end in (key[1], key[2] or key[1]))
        values += range(low, high + 1)
    return values


def as_key(values: list[int]) -> str:
    runs = ([value for _, value in run] for _, run in groupby(enumerate(sorted(values)), lambda one: one[1] - one[0]))
    return ",".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def in_tables(page: Page, dice: random.Random) -> Iterator[Error]:
    """Those whose first column has each result of its die once, or else rises without a hole."""
    for table in find(page.document, tree.Table):
        header, *rows = [row for row in table.children if row.children] or [None]
        keys = [values_of(row.children[0]) for row in rows]
        if not header or len(keys) < 3 or not all(keys):
            continue
        title, values = header.children[0], [value for key in keys for value in key]
        roll = re.fullmatch(DICE.replace(r"\d+", r"\d*", 1).replace("dwW", "dDwW"), plain_text(title.children))
        low, high = ends_of(roll) if roll else (values[0], values[-1])
        if (sorted(values) if roll else values) != [*range(low, high + 1)]:
            continue
        # A table without a die that loses its first or last row is still a correct table.
        kind, at = "roll table" if roll else "levels, ranges", dice.randrange(not roll, len(rows) - (not roll))
        end = rows[at].span.end + page.source.text.startswith("\n", rows[at].span.end)
        yield Error(f"{kind}: row left out", Span(rows[at].span.start, end), "", table.span)
        key, row = dice.choice([(key, row) for key, row in zip(keys, rows, strict=True) if high not in key])
        if roll or key[1:]:
            yield retyped(f"{kind}: overlap", page, row.children[0].span, as_key([*key, max(key) + 1]), table)
        if key[1:]:
            yield retyped(f"{kind}: gap", page, row.children[0].span, as_key(sorted(key)[:-1]), table)
        if roll:
            other = dice.choice([sides for sides in SIDES if sides != int(roll["sides"])])
            die = f"{roll[0][: roll.start('sides')]}{other}"
            yield retyped("roll table: another die", page, title.span, die, table)


def retyped(kind: str, page: Page, cell: Span, text: str, table: tree.Table) -> Error:
    tags = re.fullmatch(r"(?s)(<t[dh][^>]*>).*?(</t[dh]>)?", page.source.text[cell.start : cell.end])
    return Error(kind, cell, tags[1] + text + (tags[2] or "") if tags else text, table.span)


def in_numbers(page: Page, dice: random.Random) -> Iterator[Error]:
    text = page.source.text
    for found in re.finditer(rf"(?<![\w+−–-])(?P<low>\d+)(?: ?[-–] ?(?P<high>\d+))? \({DICE}\)", text):
        low, high = ends_of(found)
        if found["high"] and (int(found["low"]), int(found["high"])) == (low, high):
            yield replaced("range of dice", found, "high", slipped(high, dice))
        elif not found["high"] and int(found["low"]) == (low + high) // 2:
            yield replaced("average of dice", found, "low", slipped(int(found["low"]), dice))
    for found in re.finditer(r"(?<![\w,.])(?<![+*×x/-] )(?P<terms>\d+(?: ?\+ ?\d+)+) ?= ?(?P<sum>\d+)", text):
        if sum(map(int, found["terms"].split("+"))) == int(found["sum"]):
            yield replaced("sum", found, "sum", slipped(int(found["sum"]), dice))
    for found in re.finditer(r"(?<![\w/#-])\d*[dwW](?:100|10|12|20|4|6|8)(?![\w/])", text):
        if digits := [at for at, sign in enumerate(found[0]) if sign in "01"]:
            at = dice.choice(digits)
            yield replaced("letter for a digit", found, 0, found[0][:at] + "Ol"[int(found[0][at])] + found[0][at + 1 :])
    for found in re.finditer(r"\b\d+[dwW]\d+\b(?P<between> [^*_|<>\[\]`\n]+ \d+[dwW]\d+)\b", text):
        yield replaced("stars for times", found, "between", f"*10{found['between']}*10")


def in_brackets(book: Book, dice: random.Random) -> Iterator[tuple[Page, Error]]:
    """Pairs such as `5 (−3)`, in a book that has a hundred of them, where the number nearly always has that bracket."""
    pattern = r"(?<![\w+−-])(?P<key>\d+) \((?P<value>[-−+]\d+)\)"
    places = [(page, found) for page in book.pages.values() for found in re.finditer(pattern, page.source.text)]
    values: dict[str, Counter[int]] = defaultdict(Counter)
    for _, found in places:
        values[found["key"]][int(found["value"].replace("−", "-"))] += 1
    for page, found in places if len(places) >= 100 else ():
        value, seen = int(found["value"].replace("−", "-")), values[found["key"]]
        if seen[value] >= 0.9 * seen.total():
            yield page, replaced("usual value", found, "value", f"{value + dice.choice((-2, -1, 1, 2)):+}")


def in_references(book: Book, dice: random.Random) -> Iterator[tuple[Page, Error]]:
    """To a numbered chapter that has a heading. The new number is one that no heading has."""
    titles = (section.title for page in book.pages.values() for section in page.outline.sections)
    there = {(found["kind"].lower(), found["number"]) for title in titles if (found := re.match(CHAPTER, title))}
    for page in book.pages.values():
        for found in re.finditer(rf"(?m)^(?!#|title:).*?{CHAPTER}", page.source.text):
            if (kind := found["kind"].lower(), found["number"]) in there:
                numbers = map(str, range(1, 30)) if found["number"].isdigit() else "ABCDEFGH"
                free = [number for number in numbers if (kind, number) not in there]
                yield page, replaced("missing chapter", found, "number", dice.choice(free[:3] or ["99"]))


def is_found(book: Book, page: Page, error: Error) -> bool:
    text = page.source.text
    planted = book.with_pages(
        {page.name: Source(page.path, text[: error.span.start] + error.text + text[error.span.end :])}
    )
    first, last = (page.source.locate(end).line for end in error.around)

    def said(one: Book) -> Counter[str]:
        found = (finding.diagnostic for finding in proofread(one))
        return Counter(
            one.message for one in found if one.location.path == page.path and first <= one.location.line <= last
        )

    return bool(said(planted) - said(book))


def open_pages(folder: Path) -> Book:
    settings, files = Settings("Book", "book", "."), Folder(folder)
    names = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.md"))
    book = Book(files, settings, {name: Page(name, files.read(name), settings.wiki.naming) for name in names})
    prepare_outlines(book, gather=gather_facts, use_cache=False)
    return book


def measure(book: Book, seed: int, most: int, missed: Callable[[str], object]) -> Iterator[tuple[str, int, int]]:
    """Each kind, with the errors found and planted."""
    dice, by_kind = random.Random(seed), defaultdict(list)
    errors = [
        (page, one) for page in book.pages.values() for plant in (in_tables, in_numbers) for one in plant(page, dice)
    ]
    for page, error in (*errors, *in_brackets(book, dice), *in_references(book, dice)):
        by_kind[error.kind].append((page, error))
    for kind, places in sorted(by_kind.items()):
        chosen = dice.sample(places, min(most, len(places)))
        lost = [(page, error) for page, error in chosen if not is_found(book, page, error)]
        for page, error in lost:
            old = page.source.text[slice(*error.span)]
            missed(f"{page.source.locate(error.span)}: {kind}: {old[:30]!r} → {error.text[:30]!r}")
        yield kind, len(chosen) - len(lost), len(chosen)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="each a book's folder of Markdown pages")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--most", type=int, default=40, help="errors of each kind in each book")
    parser.add_argument("--missed", action="store_true", help="list the errors that were not found")
    options = parser.parse_args()
    found: Counter[str] = Counter()
    planted: Counter[str] = Counter()
    for folder in options.folders:
        results = [*measure(open_pages(folder), options.seed, options.most, print if options.missed else len)]
        print(f"{folder}: {sum(one[1] for one in results)} of {sum(one[2] for one in results)}")
        for kind, hits, count in results:
            found[kind] += hits
            planted[kind] += count
    for kind in sorted(planted):
        print(f"{kind:<30} {found[kind]:>4} of {planted[kind]:>4}")
    print(f"{'all':<30} {found.total():>4} of {planted.total():>4}  {found.total() / max(1, planted.total()):.1%}")


if __name__ == "__main__":
    main()
