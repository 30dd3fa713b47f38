"""A kind of block lives in its own module, and one line in one list makes it known everywhere."""

import ast
import json
import subprocess
import sys
from pathlib import Path

import pytest
from mypy import api as mypy

from built_site import parse, text, with_class
from regelwerk import blocks
from regelwerk.blocks.kind import Kind, kind_of

PACKAGE = Path(blocks.__file__).parents[1]
PAGE = """\
# Höhle

```rules
stufe = 2
```

```loot
gold = 3 × stufe
öl = 1
```

Ihr findet [6]{= gold} Münzen.
"""
PROPOSAL = """\
---
title: Tiefer
status: offen
---

```patch
page: index.md
do: substitute
old: öl = 1
new: öl = 5
```
"""


@pytest.fixture
def toy(monkeypatch, write_book):
    monkeypatch.setattr(blocks, "__path__", [*blocks.__path__, str(Path(__file__).with_name("toy"))])
    monkeypatch.setitem(blocks.KINDS, "loot", ("beute",))
    return write_book({"rules/index.md": PAGE, "proposals/01-tiefer.md": PROPOSAL})


def checked(run, root):
    report = json.loads(run(root, "check", "--format", "json").stdout)
    return [(one["code"], one["line"]) for one in report["diagnostics"] if one["path"] == "rules/index.md"]


@pytest.mark.parametrize(
    ("old", "new", "found"),
    [
        ("", "", []),
        ("stufe = 2", "stufe = 3", [("claim-failed", 12)]),
        ("öl = 1", "öl = unsinn", [("name-unknown", 9)]),
        ("öl = 1", "stufe = 1", [("name-duplicate", 9)]),
        ("Münzen.", "Münzen.\n\n```loot\nViel Gold!\n```", [("markdown-fence-label", 14)]),
        ("Münzen.", "Münzen.\n\n```beute\nsalz = 1\n```", [("markdown-fence-label", 14)]),
    ],
)
def test_a_new_kind_is_checked(toy, write_book, run, old, new, found):
    (toy / "proposals/01-tiefer.md").unlink()
    write_book({"rules/index.md": PAGE.replace(old, new)})
    assert checked(run, toy) == found


def test_a_new_kind_is_shown_on_the_site_and_exported(toy, run, tmp_path):
    result = run(toy, "build", "--out", str(tmp_path / "out"))
    assert result.exit_code == 0, result.output
    [frame] = with_class(parse((tmp_path / "out/site/index.html").read_text("utf-8")), "rw-example-loot")
    assert text(with_class(frame, "rw-example-head")[0]) == "Schatz"
    assert "Klimper" in text(with_class(frame, "rw-loot")[0])
    assert [text(cell) for cell in frame.iter("td")] == ["gold", "6", "öl", "1"]
    [page] = (tmp_path / "out/dokuwiki").rglob("start.txt")
    [picture] = (tmp_path / "out/dokuwiki").rglob("*.svg")
    assert "^ Fund ^ Wert ^\n| gold | 6 |\n| öl | 1 |" in page.read_text("utf-8")
    assert picture.name in page.read_text("utf-8")


def test_a_new_kind_is_compared(toy, run):
    impact = json.loads(run(toy, "proposal", "impact", "1", "--format", "json").stdout)
    assert [(one["kind"], one["old"], one["new"]) for one in impact["values"]] == [("loot", "7", "11")]
    assert [(one["name"], one["old"], one["new"]) for one in impact["rules"]] == [("öl", "1", "5")]
    assert "7 → 11" in run(toy, "proposal", "impact", "1").stdout


def test_every_listed_kind_has_the_protocol():
    assert all(Kind in type(kind_of(label)).__mro__ for label in blocks.KINDS)


def test_a_kind_that_leaves_out_a_duty_fails_the_type_check(tmp_path):
    methods = ("define", "run", "show", "origin", "compare_outcomes", "compare_definitions")
    duties = {"noun": "noun = ''", "telltale": "telltale = None"}
    duties |= {name: f"def {name}(self, *a: Any, **k: Any) -> Any: return None" for name in methods}
    lines = ["from typing import Any", "from regelwerk.blocks.kind import Kind"]
    for missing in ("nothing", *duties):
        kept = (f"    {line}" for name, line in duties.items() if name != missing)
        lines += [f"class Without_{missing}(Kind):", *kept, f"Without_{missing}()"]
    (tmp_path / "kinds.py").write_text("\n".join(lines))
    files = [PACKAGE / name for name in ("blocks/kind.py", "document/fences.py", "book/definitions.py")]
    options = ["--follow-imports=skip", "--config-file=", f"--cache-dir={tmp_path}"]
    said = mypy.run([*options, *map(str, files), str(tmp_path / "kinds.py")])[0].split("\n")
    errors = [line.split('"')[1::2] for line in said if "kinds.py" in line and "error" in line]
    assert errors == [[f"Without_{name}", name] for name in duties]


OTHER_MEANINGS = {
    "book/files/loader.py": {"rules"},  # the folder
    "site/html/blocks.py": {"example"},  # a frame
    "dokuwiki/": {"table", "list"},  # tokens of the wiki's markup
    "markdown/reader.py": {"table"},  # markdown-it's token
    "markdown/html": {"table"},  # the tag
    "site/review/marks/": {"table"},  # likewise
    "proposals/places.py": {"table", "list"},  # the keys of a patch
    "workflow/placement.py": {"table"},  # likewise
    "workflow/directions/": {"table", "list", "example"},  # what a „Wo.“ line speaks of
    "pdf/blocks.py": {"example"},  # a frame
    "wiki/handkept/": {"example"},  # a box
    "resolvers/": {"action"},  # as against a reaction
    "figures/": {"action"},  # likewise
    "play/": {"scene"},  # the clause that holds a scene's own formulas
}


def compared_words(module):
    for node in ast.walk(ast.parse(module.read_text("utf-8"))):
        sides = [node.left, *node.comparators] if isinstance(node, ast.Compare) else []
        sides += [node.value] if isinstance(node, ast.MatchValue) else []
        for side in sides:
            yield from (one.value for one in getattr(side, "elts", [side]) if isinstance(one, ast.Constant))


def test_no_other_file_tests_the_name_of_a_kind_or_imports_one():
    """Kinds may build on each other, and a kind's own command on that kind."""
    found = {}
    for module in PACKAGE.rglob("*.py"):
        name, source = module.relative_to(PACKAGE).as_posix(), module.read_text("utf-8")
        excused = {word for start, words in OTHER_MEANINGS.items() if name.startswith(start) for word in words}
        labels = {label for label in blocks.KINDS if not name.startswith((f"blocks/{label}.", f"blocks/{label}/"))}
        foreign = set() if name.startswith("blocks/") else {label for label in labels if name != f"cli/{label}.py"}
        imported = {label for label in foreign if any(f"regelwerk.blocks.{label}{end}" in source for end in " .")}
        quoted = {label for label in labels - excused if f'"{label}"' in source}
        if words := imported | (quoted and quoted.intersection(compared_words(module))):
            found[name] = words
    assert found == {}


@pytest.mark.parametrize(
    ("page", "unneeded"),
    [
        ("# Höhle\n\nöl = 1\n", ("expression.syntax.parser", "expression.evaluator", "blocks.rules", "play")),
        ("```rules\nöl = 1\n```\n\n[1]{= 1}\n", ("blocks.run", "blocks.table", "blocks.scene", "figures", "resolvers")),
    ],
)
def test_a_check_from_the_cache_loads_only_the_kinds_that_it_meets(write_book, page, unneeded):
    root = write_book({"rules/index.md": page, "proposals/01-tiefer.md": PROPOSAL})
    probe = (
        "import atexit, sys; atexit.register(lambda: print(*sys.modules)); from regelwerk.cli.main import main; main()"
    )
    for _ in range(2):
        result = subprocess.run([sys.executable, "-c", probe, "check"], cwd=root, capture_output=True, check=True)
    loaded = set(result.stdout.decode().split())
    assert "regelwerk.checks.report" in loaded
    assert loaded.isdisjoint(f"regelwerk.{name}" for name in unneeded), loaded & {f"regelwerk.{n}" for n in unneeded}
