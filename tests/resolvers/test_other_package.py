"""The resolver of docs/resolvers.md, installed beside regelwerk as its own distribution."""

import importlib
import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from regelwerk.resolvers import registry

DOCS = Path(__file__).parents[2] / "docs"
MANUAL = (DOCS / "resolvers.md").read_text("utf-8")
CODE, PROJECT, PAGE = (
    re.search(rf"^(`+){label}\n(.*?)^\1$", MANUAL, re.DOTALL | re.MULTILINE)[2]
    for label in ("python", "toml", "markdown")
)


def install(folder, code):
    """What pip writes for the manual's pyproject.toml."""
    project = tomllib.loads(PROJECT)["project"]
    record = folder / f"{project['name']}-{project['version']}.dist-info"
    record.mkdir(parents=True)
    (record / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {project['name']}\nVersion: {project['version']}\n")
    [(group, points)] = project["entry-points"].items()
    lines = [f"[{group}]", *(f"{name} = {value}" for name, value in points.items())]
    (record / "entry_points.txt").write_text("\n".join(lines))
    (folder / "fackel.py").write_text(code, "utf-8")
    return folder


@pytest.fixture
def check_with(tmp_path, monkeypatch, write_book, run):
    def check(code, page=PAGE):
        monkeypatch.syspath_prepend(install(tmp_path / "site-packages", code))
        importlib.invalidate_caches()
        registry.installed.cache_clear()
        return run(write_book({"rules/index.md": page}), "check", "--no-cache")

    yield check
    sys.modules.pop("fackel", None)
    registry.installed.cache_clear()


def test_the_manuals_resolver_runs_and_renders(tmp_path, write_book):
    root = write_book({"rules/index.md": PAGE})

    def regelwerk(*arguments, **environment):
        command = [sys.executable, "-m", "regelwerk", "-C", root, *arguments]
        return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)

    assert "There is no resolver `fackel`" in regelwerk("check").stdout
    packages = str(install(tmp_path / "site-packages", CODE))
    tested = regelwerk("test", "--coverage", PYTHONPATH=packages)
    assert tested.returncode == 0, tested.stdout + tested.stderr
    assert "2 passed, 0 failed. Every rule, table row and action is used." in tested.stdout
    assert regelwerk("export", "--out", tmp_path / "wiki", PYTHONPATH=packages).returncode == 0
    exported = (tmp_path / "wiki/pages/start.txt").read_text("utf-8")
    assert "| 1 | Jörg | 2 |" in exported
    assert "Jörg steht im Dunkeln." in exported


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("import Resolver,", "import Resolvr,", "The resolver `fackel:Torches` cannot be loaded"),
        ("class Torches(Resolver)", "class Torches", "it is no subclass of Resolver"),
        ("- burnt", "- burnt // 0", "failed here (ZeroDivisionError"),
        ('{"light": self.light[who]}', '{"light": 0.5}', "0.5 is no whole number"),
        ('{"light": self.light}', '{"light": {1, 2}}', "{1, 2} is no whole number"),
        ("return Turn(", "Turn(", "failed here (AttributeError"),
    ],
)
def test_a_fault_in_it_is_a_diagnostic(check_with, old, new, said):
    assert old in CODE
    result = check_with(CODE.replace(old, new))
    assert result.exit_code == 1
    assert "error[scene-resolver-failed]" in result.output
    assert said in result.output


def test_a_scene_key_that_it_never_reads_is_reported(check_with):
    code = CODE.replace('("figures",)', '("figures", "wind")')
    assert "`wind` has no effect on this scene." in check_with(code, PAGE.replace("steps:", "wind: 3\nsteps:")).output


def test_a_step_keeps_its_values_when_the_resolver_changes_them_later(check_with):
    code = CODE.replace('{"light": self.light[who]}', '{"light": self.light[who], "all": self.light}')
    assert check_with(code, PAGE + "\n[2]{= schritt[1].all.Jörg}\n").exit_code == 0


def test_the_exports_are_documented_and_load_on_first_use():
    import regelwerk.resolvers

    table = MANUAL.partition("exports\n")[2].partition("\n### ")[0]
    assert sorted(re.findall(r"^\| `(\w+)", table, re.MULTILINE)) == sorted(regelwerk.resolvers.__all__)
    assert all(getattr(regelwerk.resolvers, name) for name in regelwerk.resolvers.__all__)
    probe = "import sys, regelwerk.resolvers; sys.exit('regelwerk.book.scope' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", probe]).returncode == 0
