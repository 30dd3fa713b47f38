"""What `check` costs with a page of `pages:` tables and conditions, beside the same book without it. In CPU time."""

import argparse
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

ABILITIES = ("STR", "DEX", "CON", "INT", "WIS", "CHA")
WORDS = "the target must succeed on a saving throw or be pushed away and fall prone until the end of its next turn"
DATA_PAGE = """# Data

```rules
modifier(score) = floor((score - 10) / 2)
bonus(roll) = roll[3] if has(roll[3]) else 0
```

```table
name: monster
pages: monsters/*.md
must:
{abilities}
  average: hit_points == floor(mean(bracket(hit_points)))
  bonus: bonus(numbers(bracket(hit_points))) == numbers(bracket(hit_points))[1] × modifier(con)
```

```table
name: spell
pages: spells/*.md
```
""".format(abilities="\n".join(f"  {one}: bracket({one}) == modifier({one})" for one in map(str.lower, ABILITIES)))


def prose(chance: random.Random, words: int) -> str:
    return " ".join(chance.choices(WORDS.split(), k=words)).capitalize() + "."


def monster(number: int, chance: random.Random) -> str:
    """One in a hundred has a wrong modifier, so that the block never passes as a whole."""
    scores = [chance.randint(1, 26) for _ in ABILITIES]
    modifiers = [(score - 10) // 2 for score in scores]
    count, sides = chance.randint(1, 24), chance.choice((12, 20) if modifiers[2] < -2 else (6, 8, 10, 12))
    bonus = count * modifiers[2]
    modifiers[0] += number % 100 == 0
    traits = "  \n".join(f"**Trait {chance.randrange(400)}.** {prose(chance, 40)}" for _ in range(5))
    return (
        f"cr: {chance.randint(1, 20)}\n\n# Monster {number}\n\n**Armor Class** {chance.randint(8, 20)} (hide)  \n"
        f"**Hit Points** {count * (sides + 1) // 2 + bonus} ({count}d{sides}{f' {bonus:+}' * bool(bonus)})\n\n"
        f"| {' | '.join(ABILITIES)} |\n{'|---' * 6}|\n"
        f"| {' | '.join(f'{score} ({one:+})' for score, one in zip(scores, modifiers, strict=True))} |\n\n{traits}\n"
    )


def spell(number: int, chance: random.Random) -> str:
    classes = ", ".join(chance.sample(("bard", "cleric", "druid", "wizard"), 2))
    return (
        f"---\nlevel: {chance.randint(0, 9)}\nclasses: [{classes}]\n---\n# Spell {number}\n\n"
        f"**Range:** {30 * chance.randint(1, 5)} feet  \n**Duration:** Instantaneous\n\n{prose(chance, 150)}\n"
    )


def write_book(root: Path, pages: int) -> None:
    """A third each of monsters, spells and prose."""
    chance = random.Random(1)
    makers = {
        "monsters": monster,
        "spells": spell,
        "lore": lambda number, _: f"# Lore {number}\n\n{prose(chance, 200)}\n",
    }
    for folder, make in makers.items():
        (root / "rules" / folder).mkdir(parents=True)
        for number in range(pages // 3):
            (root / "rules" / folder / f"{folder}-{number}.md").write_text(make(number, chance), "utf-8")


def seconds(book: Path, *arguments: str) -> float:
    with tempfile.TemporaryFile() as output:
        command = [sys.executable, "-m", "regelwerk", "check", *arguments]
        process = subprocess.Popen(command, cwd=book, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        if "Traceback" in (said := output.read().decode()) or "itself failed" in said or process.returncode > 1:
            sys.exit(said[-2000:])
    return usage.ru_utime + usage.ru_stime


def prepare(root: Path, pages: int | Path, data: str) -> Path:
    if isinstance(pages, Path):
        shutil.copytree(pages, root / "rules", copy_function=shutil.copyfile)
    else:
        write_book(root, pages)
    (root / "mkdocs.yml").write_text("site_name: Data\ndocs_dir: rules\ntheme: {name: material, language: en}\n")
    if data:
        (root / "rules/data.md").write_text(data, "utf-8")
    seconds(root)
    return root


def report(
    rounds: int, rules: Path | None = None, data: str = DATA_PAGE, edited: str = "monsters/monsters-1.md"
) -> None:
    """The edit changes a field of a row, so that no verdict on its table outlasts it."""
    times = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        plans = {"without": (rules or 1_000, ""), "with": (rules or 1_000, data)}
        plans |= {} if rules else {"large": (10_000, data)}
        books = {name: prepare(Path(scratch, name), *plan) for name, plan in plans.items()}
        for number in range(rounds):
            for name, book in books.items():
                times[name, "cold"].append(seconds(book, "--no-cache"))
                for edit in range(3):
                    with (book / "rules" / edited).open("a") as page:
                        page.write(f"\n\n**Note {number}{edit}** 1\n")
                    times[name, "after an edit"].append(seconds(book))
    for ours, other, label in (
        ("with", "without", "with data, beside none"),
        ("large", "with", "on ten times the pages"),
    ):
        for when in ("cold", "after an edit") if ours in books else ():
            one, beside = (statistics.median(times[name, when]) for name in (ours, other))
            print(f"check {when} {label}: {one / beside:.2f}x the time ({one:.2f} s beside {beside:.2f} s)")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules", nargs="?", type=Path, help="a folder of English pages; default: 1,000 generated ones")
    parser.add_argument("--data", type=Path, help="the page to add to that folder")
    parser.add_argument("--edit", help="the page of that folder to edit")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    if options.rules and not (options.data and options.edit):
        parser.error("a folder needs --data and --edit")
    report(options.rounds, *([options.rules, options.data.read_text("utf-8"), options.edit] if options.rules else []))
