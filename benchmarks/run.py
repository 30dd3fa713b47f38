"""Measure regelwerk beside MkDocs and pandoc, as ratios within one run. docs/performance.md has the results."""

import argparse
import compileall
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import data_pages
import one_page
from books import write_pages, write_proposals

BASELINE = {
    "site_name": "Regelwerk",
    "docs_dir": "rules",
    "site_dir": "baseline-site",
    "theme": {"name": "material", "language": "de", "font": False, "features": ["navigation.prune"]},
    "markdown_extensions": ["tables", "admonition", "attr_list", {"toc": {"permalink": True}}],
    "plugins": [{"search": {"lang": "de"}}],
    "validation": {"links": dict.fromkeys(("anchors", "not_found", "unrecognized_links"), "warn")},
}
PANDOC = """
for path in io.lines('pages.txt') do
  local file = io.open(path)
  local wiki = pandoc.write(pandoc.read(file:read('a'), 'gfm'), 'dokuwiki')
  file:close()
  file = io.open('pandoc/' .. path:gsub('/', '_') .. '.txt', 'w')
  file:write(wiki)
  file:close()
end
"""
# Label, the run, the run beside it, and whether the ratio says how much faster it is.
RATIOS = (
    ("check --no-cache, beside mkdocs build --strict", "cold", "mkdocs", True),
    ("check after editing one page, beside the same", "warm", "mkdocs", True),
    ("export without cache, beside pandoc", "export", "pandoc", True),
    ("build without cache, beside mkdocs build --strict", "build", "mkdocs", False),
    ("check --no-cache with 100 proposals, beside none", "proposals cold", "cold", False),
    ("check after an edit with 100 proposals, beside none", "proposals warm", "warm", False),
    ("check after a new heading with 100 proposals, beside none", "proposals heading", "heading", False),
    ("check --no-cache on the large book, beside this one", "large", "cold", False),
)


class Stopwatch:
    def __init__(self) -> None:
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self.megabytes: dict[str, float] = defaultdict(float)

    def run(self, name: str, folder: Path, *command: str) -> None:
        with tempfile.TemporaryFile() as output:
            started = time.perf_counter()
            process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)
            _, status, usage = os.wait4(process.pid, 0)
            self.seconds[name].append(time.perf_counter() - started)
            process.returncode = os.waitstatus_to_exitcode(status)
            output.seek(0)
            said = output.read().decode()
        if process.returncode not in (0, 1) or "Traceback" in said or "itself failed" in said:  # 1: a book with errors
            sys.exit(f"{name} failed:\n{said[-2000:]}")
        self.megabytes[name] = max(self.megabytes[name], usage.ru_maxrss / 1024)

    def regelwerk(self, name: str, book: Path, *arguments: str) -> None:
        self.run(name, book, sys.executable, "-m", "regelwerk", *arguments)


def one_round(watch: Stopwatch, book: Path, proposed: Path, large: Path | None, pandoc: str | None) -> None:
    watch.run("mkdocs", book, sys.executable, "-m", "mkdocs", "build", "--strict", "-f", "baseline.yml")
    for prefix, folder in (("", book), ("proposals ", proposed)):
        watch.regelwerk("warming", folder, "check")
        for _ in range(3):
            watch.regelwerk(f"{prefix}cold", folder, "check", "--no-cache")
            with max((folder / "rules").rglob("*.md")).open("a") as page:
                page.write("\nNoch ein Satz.\n")
            watch.regelwerk(f"{prefix}warm", folder, "check")
            with max((folder / "rules").rglob("*.md")).open("a") as page:
                page.write("\n## Noch ein Abschnitt\n")
            watch.regelwerk(f"{prefix}heading", folder, "check")
    for name, arguments in (("export", ("export", "--out", "wiki")), ("build", ("build", "--keep-going"))):
        shutil.rmtree(book / ".regelwerk", ignore_errors=True)
        watch.regelwerk(name, book, *arguments)
    if pandoc:
        watch.run("pandoc", book, pandoc, "lua", "-e", PANDOC)
    if large:
        watch.regelwerk("large", large, "check", "--no-cache")


def prepare(scratch: Path, rules: Path | None, large_rules: Path | None) -> tuple[Path, Path, Path | None]:
    book, proposed, large = scratch / "book", scratch / "proposed", scratch / "large"
    if rules is None:
        write_pages(book, 1_000)
        write_pages(large, 10_000)
    for given, folder in ((rules, book), (large_rules, large)):
        if given:
            shutil.copytree(given, folder / "rules", copy_function=shutil.copyfile)
    shutil.copytree(book, proposed)
    write_proposals(proposed, 100)
    (book / "baseline.yml").write_text(repr(BASELINE))
    (book / "pandoc").mkdir()
    (book / "pages.txt").write_text("".join(f"{path.relative_to(book)}\n" for path in (book / "rules").rglob("*.md")))
    return book, proposed, large if large.exists() else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules", nargs="?", type=Path, help="a folder of Markdown pages; default: 1,000 generated ones")
    parser.add_argument("large", nargs="?", type=Path, help="a larger such folder, to see how `check` scales")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    os.environ["NO_MKDOCS_2_WARNING"] = "1"
    compileall.compile_dir(Path(__file__).parents[1] / "tools", quiet=1)  # as pip does, and has done for MkDocs
    watch = Stopwatch()
    with tempfile.TemporaryDirectory() as scratch:
        books = prepare(Path(scratch), options.rules, options.large)
        for _ in range(options.rounds):
            one_round(watch, *books, shutil.which("pandoc"))
    medians = {name: statistics.median(seconds) for name, seconds in watch.seconds.items()}
    for label, ours, other, faster in RATIOS:
        if ours not in medians or other not in medians:
            print(
                f"{label}: not measured ({'pandoc 3 is not on PATH' if other == 'pandoc' else 'no large book given'})"
            )
            continue
        ratio = medians[ours] / medians[other]
        verdict = f"{1 / ratio:.1f}x faster" if faster else f"{ratio:.2f}x the time"
        print(
            f"{label}: {verdict} ({medians[ours]:.2f} s beside {medians[other]:.2f} s; {watch.megabytes[ours]:.0f} MB)"
        )
    if options.rules is None:
        one_page.report(options.rounds)
        data_pages.report(options.rounds)


if __name__ == "__main__":
    main()
