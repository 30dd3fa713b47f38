"""Measure the PDF of a folder of Markdown beside pandoc 3, which hands its result to the same Typst."""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from books import write_pages

OURS = """
from pathlib import Path
from regelwerk.book.files.loader import load_book
from regelwerk.pdf.volume import write_pdf

write_pdf(load_book(Path(".")), Path("ours.pdf"))
"""
TYPST = "import typst; typst.compile('pandoc.typ', output='pandoc.pdf', ignore_system_fonts=True)"
# Typst stops at a missing anchor or image. So pandoc's PDF has neither, which spares it work.
FILTER = """
function Link(link) if link.target:sub(1, 1) == '#' then return link.content end end
function Image(image) return image.caption end
"""


def measured(folder: Path, *commands: list[str]) -> tuple[float, float, float]:
    """Seconds on the clock and of the processors, and the megabytes of the largest process."""
    started, seconds, megabytes = time.perf_counter(), 0.0, 0.0
    for command in commands:
        with tempfile.TemporaryFile() as output:
            process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
            output.seek(0)
            if process.returncode and not ("--keep-going" in command and (folder / "build/book.pdf").exists()):
                sys.exit(f"{command[0]} failed:\n{output.read().decode()[-2000:]}")
        seconds, megabytes = seconds + usage.ru_utime + usage.ru_stime, max(megabytes, usage.ru_maxrss / 1024)
    return time.perf_counter() - started, seconds, megabytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules", nargs="?", type=Path, help="a folder of Markdown pages; default: 300 generated ones")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--whole", action="store_true", help="also measure `build --pdf`, with check, site and wiki")
    options = parser.parse_args()
    if not (pandoc := shutil.which("pandoc")):
        sys.exit("pandoc 3 is not on PATH.")
    with tempfile.TemporaryDirectory() as scratch:
        book = Path(scratch)
        if options.rules:
            shutil.copytree(options.rules, book / "rules", copy_function=shutil.copyfile)
        else:
            write_pages(book, 300)
        (book / "filter.lua").write_text(FILTER)
        pages = sorted(str(path.relative_to(book)) for path in (book / "rules").rglob("*.md"))
        layout = "-f gfm -s --toc -V papersize=a4 -V columns=2 -V fontsize=10pt -L filter.lua -o pandoc.typ"
        runs = {
            "pandoc and Typst": ([pandoc, *layout.split(), *pages], [sys.executable, "-c", TYPST]),
            "regelwerk's PDF, without cache": ([sys.executable, "-c", OURS],),
        }
        if options.whole:
            runs["build --pdf"] = ([sys.executable, "-m", "regelwerk", "build", "--pdf", "--keep-going"],)
        results = defaultdict(list)
        for _ in range(options.rounds):
            for name, commands in runs.items():
                shutil.rmtree(book / ".regelwerk", ignore_errors=True)
                results[name].append(measured(book, *commands))
    medians = {name: [*map(statistics.median, zip(*rounds, strict=True))] for name, rounds in results.items()}
    their_wall, their_cpu, _ = medians["pandoc and Typst"]
    for name, (wall, cpu, megabytes) in medians.items():
        ratios = f"{wall / their_wall:.2f}x the time ({wall:.1f} s), {cpu / their_cpu:.2f}x the CPU time ({cpu:.1f} s)"
        print(f"{name}: {ratios}, {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
