"""The manual lists the codes and limits that the source has, and no others."""

import ast
import re
from collections import Counter
from importlib import import_module
from pathlib import Path

import pytest

import regelwerk

PACKAGE = Path(regelwerk.__file__).parent
DOCS = Path(__file__).parents[2] / "docs"
NO_CODES = re.compile(r"rw-.*|row-headers")


@pytest.fixture(scope="module")
def modules():
    return {path: ast.parse(path.read_text("utf-8")) for path in PACKAGE.rglob("*.py")}


@pytest.fixture(scope="module")
def codes(modules):
    """A code is a literal, and the first argument of the call that reports it."""
    calls = (node for module in modules.values() for node in ast.walk(module) if isinstance(node, ast.Call))
    firsts = (call.args[0].value for call in calls if call.args and isinstance(call.args[0], ast.Constant))
    return {one for one in map(str, firsts) if re.fullmatch(r"[a-z]+(-[a-z]+)+", one) and not NO_CODES.fullmatch(one)}


def test_every_code_is_listed_once(codes):
    listed = re.findall(r"^\| `([a-z-]+)` \|", (DOCS / "diagnostics.md").read_text("utf-8"), re.MULTILINE)
    assert sorted(listed) == sorted(codes)


def test_every_limit_is_stated_once(modules, codes):
    page = (DOCS / "limits.md").read_text("utf-8")
    stated = [
        int(number.replace(",", "")) * (1_000_000 if unit else 1)
        for number, unit in re.findall(r"^\|[^|]*\| ([\d,]+)( MB)?", page, re.MULTILINE)
    ]
    constants = [
        getattr(import_module(".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)), name)
        for path, module in modules.items()
        for node in module.body
        if isinstance(node, ast.Assign) and (name := ast.unparse(node.targets[0])).startswith("MAX_")
    ]
    assert Counter(stated) == Counter(constants)
    assert set(re.findall(r"limit-[a-z-]+", page)) == {code for code in codes if code.startswith("limit-")}


def test_the_example_is_what_check_prints(write_book, run):
    root = write_book({"rules/kampf.md": "# Parade\n\nSiehe [Parade](#parde).\n"})
    shown = (DOCS / "diagnostics.md").read_text("utf-8").split("```")[1].removeprefix("text\n")
    assert run(root, "check").stdout.startswith(shown)
