"""The bundled book beside the first release's, each with its own code and no cache: ratios of wall and CPU time."""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RELEASE = "eebab7d"
PARTS = ("tools", "rules", "proposals", "overrides", "mkdocs.yml")
PLAYTEST = re.compile(r"^```playtest\nname: (\w+)\n.*?^```\n", re.MULTILINE | re.DOTALL)


def unpack_release(folder: Path) -> Path:
    """With its own entry points, since today's name other modules for the resolvers."""
    folder.mkdir()
    archive = subprocess.check_output(["git", "-C", ROOT, "archive", RELEASE, "pyproject.toml", *PARTS])
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    groups = tomllib.loads((folder / "pyproject.toml").read_text("utf-8"))["project"]["entry-points"]
    (metadata := folder / "tools/regelwerk-0.dist-info").mkdir()
    (metadata / "METADATA").write_text("Name: regelwerk\nVersion: 0\n")
    lines = (line for name, group in groups.items() for line in (f"[{name}]", *map("=".join, group.items())))
    (metadata / "entry_points.txt").write_text("\n".join(lines))
    return folder


def copy_today(folder: Path) -> Path:
    for part in PARTS:
        (shutil.copytree if (ROOT / part).is_dir() else shutil.copy)(ROOT / part, folder / part)
    return folder


def without_playtests(book: Path) -> Path:
    """The claims that read one become plain text."""
    for page in (*book.glob("rules/**/*.md"), *book.glob("proposals/*.md")):
        text = page.read_text(encoding="utf-8")
        for name in PLAYTEST.findall(text):
            text = re.sub(rf"\[([^\[\]]*)\]\{{=[^{{}}]*\b{name}[.(][^{{}}]*\}}", r"\1", text)
        page.write_text(PLAYTEST.sub("", text), encoding="utf-8")
    return book


def timed(book: Path, *arguments: str) -> tuple[float, float]:
    """Wall seconds, and CPU seconds of all its processes."""
    shutil.rmtree(book / ".regelwerk", ignore_errors=True)
    command, started = [sys.executable, "-m", "regelwerk", *arguments], time.perf_counter()
    environment = os.environ | {"PYTHONPATH": str(book / "tools")}
    with subprocess.Popen(command, cwd=book, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as run:
        output = run.stdout.read().decode()
        _, status, usage = os.wait4(run.pid, 0)
    if status:
        sys.exit(f"`{' '.join(arguments)}` failed in {book.name}:\n{output}")
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime


def compare(rounds: int, release: Path, books: dict[str, Path], *arguments: str) -> None:
    """They take turns, so that a busy spell of the machine slows all alike."""
    runs = [[timed(book, *arguments) for book in (release, *books.values())] for _ in range(rounds)]
    (old_wall, old_cpu), *others = (map(statistics.median, zip(*own, strict=True)) for own in zip(*runs, strict=True))
    for label, (wall, cpu) in zip(books, others, strict=True):
        print(f"{' '.join(arguments)}, {label}: {wall / old_wall:.2f}x the time ({wall:.1f} s, {old_wall:.1f} s)")
        print(f"  {cpu / old_cpu:.2f}x the CPU time ({cpu:.1f} s, {old_cpu:.1f} s)", flush=True)


def report(rounds: int, only: str | None = None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        release = unpack_release(Path(scratch, "release"))
        whole, plain = copy_today(Path(scratch, "whole")), without_playtests(copy_today(Path(scratch, "plain")))
        subprocess.run([sys.executable, "-m", "compileall", "-q", "-f", scratch], check=True)
        if only != "build":
            compare(rounds, release, {"without playtests": plain, "with playtests": whole}, "check", "--no-cache")
        if only != "check":
            compare(rounds, release, {"with playtests": whole}, "build")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", choices=("check", "build"))
    options = parser.parse_args()
    report(options.rounds, options.only)
