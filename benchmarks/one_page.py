"""How `check` grows on one page: 200 sections with a proposal each, beside 20 and 20. The target is at most 12 times.

Each figure is CPU time, for the whole command and for its work alone, which leaves out starting Python and importing.
A proposal that changes only prose, as all in `PATCHES` do, must rerun no example.
"""

import argparse
import gc
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from unittest import mock

from books import write

SIZES = (20, 200)
PROSE = "## Abschnitt {n}\n\nDie Regel Nr. {n} gilt im Kampf.\n\nSiehe auch [den Anfang](#abschnitt_1).\n"
RULES = PROSE + "\n```rules\nwert_{n} = {n}\n```\n\nSie dauert [{n} IP]{{= wert_{n} }}.\n"
SECTION = "page: kampf.md\nsection: Abschnitt {n}\n"
PATCHES = {
    "before": [SECTION + "paragraph: Die Regel\ndo: before\n---\nEin Zusatz zu Nr. {n}."],
    "after": [SECTION + "paragraph: Die Regel\ndo: after\n---\nEin Zusatz zu Nr. {n}."],
    "start": [SECTION + "do: start\n---\nEin Zusatz zu Nr. {n}."],
    "end": [SECTION + "do: end\n---\nEin Zusatz zu Nr. {n}."],
    "replace": [SECTION + "paragraph: Die Regel\ndo: replace\n---\nDie Regel Nr. {n} gilt überall."],
    "substitute": [SECTION + "do: substitute\nold: im Kampf\nnew: auf der Flucht"],
    "create": ["page: neu-{n}.md\ndo: create\n---\n# Neu {n}"],
    "substitute, no section": ["page: kampf.md\ndo: substitute\nold: Nr. {n} gilt\nnew: Nr. {n} zählt"],
    "end of the page": ["page: kampf.md\ndo: end\n---\nEin Zusatz zu Nr. {n}."],
    "new section": [SECTION + "do: after\n---\n## Zusatz {n}\n\nSiehe [hier](#zusatz_{n})."],
    "new heading": [SECTION + "do: substitute\nold: '## Abschnitt {n}'\nnew: '## Teil {n} {{#abschnitt_{n}}}'"],
    "two patches": [SECTION + "do: start\n---\nZuerst Nr. {n}.", SECTION + "do: end\n---\nZuletzt Nr. {n}."],
}
PATCHES_OF_RULES = {
    "new claim": [SECTION + "do: end\n---\nDas sind [{n} IP]{{= wert_{n} + 0}}."],
    "changed rule": [SECTION + "do: substitute\nold: = {n}\nnew: = {n} + 0"],
    "broken claim": [SECTION + "do: substitute\nold: = {n}\nnew: = {n} + 1"],
}


def write_book(root: Path, size: int, section: str, patches: list[str]) -> Path:
    """With two patches each, only every second section has a proposal: a page takes at most 300."""
    write(root / "rules/kampf.md", "# Kampf\n\n" + "\n".join(section.format(n=n) for n in range(1, size + 1)))
    for n in range(1, size + 1, len(patches)):
        blocks = "".join(f"\n````patch\n{patch.format(n=n)}\n````\n" for patch in patches)
        write(root / f"proposals/{n}-vorschlag.md", f"---\ntitle: Vorschlag {n}\nstatus: offen\n---\n{blocks}")
    return root


def whole_command(root: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(
        [sys.executable, "-m", "regelwerk", "-C", root, "check", "--no-cache"], check=True, stdout=subprocess.PIPE
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def work_alone(root: Path) -> float:
    """In this process, which has imported all that it needs."""
    from regelwerk.cli.main import cli

    gc.collect()
    started = time.process_time()
    with redirect_stdout(StringIO()):
        cli.main(["-C", str(root), "check", "--no-cache"], standalone_mode=False)
    return time.process_time() - started


def examples_rerun(root: Path) -> int:
    from regelwerk.checks import examples

    with mock.patch.object(examples, "run_example", wraps=examples.run_example) as run:
        work_alone(root)
    return sum(bool(call.args[0].applied) for call in run.call_args_list)


def report(rounds: int, only: str = "") -> None:
    """The least of several runs is the one that other programs have disturbed least."""
    for label, section, kinds in (("prose", PROSE, PATCHES), ("rules", RULES, PATCHES | PATCHES_OF_RULES)):
        for kind in (kind for kind in kinds if only in f"{label}, {kind}"):
            with tempfile.TemporaryDirectory() as scratch:
                books = [write_book(Path(scratch, str(size)), size, section, kinds[kind]) for size in SIZES]
                work_alone(books[0])
                figures = []
                for name, measure in (("command", whole_command), ("work", work_alone)):
                    small, large = map(min, zip(*([*map(measure, books)] for _ in range(rounds)), strict=True))
                    figures.append(f"{name} {large / small:4.1f}x ({large:.2f} s beside {small:.3f} s)")
                figures += [f"{examples_rerun(books[1])} examples rerun"] if section is RULES else []
            print(f"one page, 200 beside 20, {f'{label}, {kind}:':<31} {'; '.join(figures)}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="a part of a row's label, such as `rules, end`")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    report(options.rounds, options.only)
