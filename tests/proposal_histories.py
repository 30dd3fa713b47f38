"""Random proposals for one page, accepted and reopened in random orders.

`python tests/proposal_histories.py FIRST LAST [VERSION]` plays more seeds than the suite does.
"""

import datetime
import random
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from proposal_books import patch, proposal, snapshot, substitution
from regelwerk.book.files.loader import load_book
from regelwerk.document.diagnostics import BookError
from regelwerk.workflow.adoption import accept
from regelwerk.workflow.reversal import reopen

DAY = datetime.date(2026, 12, 24)
PAGE = "rules/kampf.md"
SAME = "Diese Handlung kostet dich immer genau 6 IP, und danach ist der Nächste an der Reihe."
TEXT = f"""\
# Kampf

Eins.

Zwei.

Drei.

Vier.

## Waffen

| Waffe | Preis |
|---|---|
| Dolch | 11 |
| Säbel | 12 |

- Hieb
- Stich

## Parade

{SAME}

### Schild

Fünf.

## Flucht

{SAME}

Sechs.
"""


def random_patch(rng, number, text, theme):
    """Its new words hold its number, so that no two proposals write the same."""
    word, price = f"Neu{number}x{rng.randrange(100)}", rng.randrange(100, 1000)
    paragraph = rng.choice(re.findall(r"(?m)^(\w+)\.", text)[: 3 if theme == "paragraphs" else None] or ["Eins"])
    section = rng.choice(re.findall(r"(?m)^##+ (\w+)", text) or ["Waffen"])
    row = rng.choice(re.findall(r"(?m)^\| \w+ \| \d+ \|", text) or ["| Dolch | 11 |"])
    item = rng.choice(re.findall(r"(?m)^- (\w+)", text) or ["Hieb"])
    side, edge = rng.choice(["before", "after"]), rng.choice(["start", "end"])
    choices = {
        "paragraphs": [
            *[patch(f"paragraph: {paragraph} | do: replace", "")] * 3,
            patch(f"paragraph: {paragraph} | do: replace", f"{word}."),
            patch(f"paragraph: {paragraph} | do: {side}", f"{word}."),
            patch(f"paragraph: {paragraph} | do: end", f"{word}!"),
            substitution(paragraph, word),
        ],
        "table": [
            patch(f"table: 1 | do: {edge}", f"| {word} | {price} |"),
            patch("table: 1 | do: end", f"| {word} | {price} |\n| {word}b | {price + 1000} |"),
            *[substitution(row.split()[3], price)] * 2,
            substitution(row, f"| {word} | {price} |"),
            substitution(f"\\n{row}", ""),
            patch(f"list: 1 | do: {edge}", f"- {word}"),
            substitution(item, word),
        ],
        "sections": [
            patch(f"section: {section} | do: {edge}", f"{word}."),
            patch(f"section: {section} | do: {side}", f"# {word}\n\n{word}b."),
            patch(f"section: {section} | do: replace", rng.choice(["", f"{word}."])),
            patch(f"section: {section} | do: end", SAME),
            patch(f"paragraph: {paragraph} | do: replace", ""),
            patch("table: 1 | do: replace", ""),
            substitution("6 IP", f"{price} IP", f"section: {section}"),
            substitution("immer genau", word, "count: 2"),
        ],
    }
    return rng.choice(choices.get(theme) or rng.choice([*choices.values()]))


def as_version_1(root):
    """What the first format holds of each record."""
    for path in root.glob("proposals/*.md"):
        text = re.sub(r"    (step|repeated): .*\n", "", path.read_text()).replace("version: 2", "version: 1")
        character = r'(?:\\.|[^"\\])'
        text = re.sub(rf'above: "{character}*?({character}{{0,30}})"\n', r'above: "\1"\n', text)
        path.write_text(re.sub(rf'below: "({character}{{0,30}}){character}*"\n', r'below: "\1"\n', text))


def accept_some(root, rng, accepting=accept):
    """Gives the accepted ids, and every file as it was before."""
    theme, ending = rng.choice(["paragraphs", "table", "sections", "all"]), rng.choice(["\n", "\n", "\r\n"])
    for folder in ("rules", "proposals"):
        (root / folder).mkdir()
    (root / PAGE).write_bytes(TEXT.replace("\n", ending).encode())
    numbers, accepted, before = rng.sample(range(1, 10), rng.randint(2, 6)), [], snapshot(root)
    while numbers:
        size, text = rng.choice([1, 1, 2, 6]), (root / PAGE).read_text()
        batch, numbers = [str(one) for one in numbers[:size]], numbers[size:]
        for number in batch:
            patches = [random_patch(rng, number, text, theme) for _ in range(rng.choice([1, 1, 1, 2]))]
            before[f"proposals/{number}.md"] = proposal(*patches).encode()
            (root / f"proposals/{number}.md").write_bytes(before[f"proposals/{number}.md"])
        for call in [batch, *([one] for one in batch)]:  # together, or else those that fit
            if accepted[-len(batch) :] != batch and _attempt(accepting, root, call)[0]:
                accepted += call
    return accepted, before


def play(root, seed, version=2, accepting=accept):
    """Counts what happened, and fails unless the old bytes return."""
    rng, counts = random.Random(seed), Counter()
    accepted, before = accept_some(root, rng, accepting)
    if version == 1:
        as_version_1(root)
    left = [one for one in accepted if "changes:\n" in (root / f"proposals/{one}.md").read_text()]
    for number in sorted(set(accepted) - set(left)):  # its text stood there already
        reopen(load_book(root), [number], DAY, by_hand=True).write()
    while left:
        call = rng.sample(left, min(len(left), rng.choice([1, 1, 1, 2])))
        draft, refusal = _attempt(reopen, root, call)
        if refusal:
            named = re.search(r"`regelwerk proposal reopen ([\d ]+)`", refusal.hint)
            assert named and set(call) < set(named[1].split()), f"seed {seed}: {refusal}"
            call = named[1].split()
            draft, refusal = _attempt(reopen, root, call)
            assert draft, f"seed {seed}: {refusal}"
            counts["refused"] += 1
        left = [one for one in left if one not in call]
        counts["reopened"] += 1
        counts["unsure"] += any(one.code == "proposal-place-unsure" for one in draft.warnings)
        _assert_in_order(root, seed)
    assert snapshot(root) == before, f"seed {seed}"
    return counts


def _assert_in_order(root, seed):
    """Also halfway, the old paragraphs and rows keep their order, and no line runs into another."""
    text = (root / PAGE).read_text()
    landmarks = re.compile(r"Eins|Zwei|Drei|Vier|Dolch|Säbel|Hieb|Stich|Fünf|Sechs|# \w+")
    old = landmarks.findall(TEXT)
    now = [one for one in landmarks.findall(text) if one in old]
    assert now == [one for one in old if one in now], f"seed {seed}:\n{text}"
    assert not re.search(r"\.\w|\|\w|\.\n[^\n]|\|\n[^|\n]|\n\n\| \w+ \| \d", text), f"seed {seed}:\n{text}"


def _attempt(command, root, ids):
    try:
        draft = command(load_book(root), ids, DAY)
    except BookError as refused:
        return None, refused.diagnostics[-1]
    draft.write()
    return draft, None


if __name__ == "__main__":
    total = Counter()
    for seed in range(int(sys.argv[1]), int(sys.argv[2]) + 1):
        with tempfile.TemporaryDirectory() as folder:
            try:
                total += play(Path(folder), seed, *map(int, sys.argv[3:]))
            except AssertionError as failure:
                total["failed"] += 1
                print(failure)
    print(dict(total))
    sys.exit(bool(total["failed"]))
