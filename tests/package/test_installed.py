"""The package as users get it: installed outside the checkout, from a wheel and from a git URL."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    folder = tmp_path_factory.mktemp("quelle")
    for name in ("tools", "overrides"):
        shutil.copytree(PROJECT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(PROJECT / name, folder)
    for step in ("init -q", "add .", "-c user.name=test -c user.email=test@example.org commit -qm Start"):
        subprocess.run(["git", *step.split()], cwd=folder, check=True)
    return folder


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_init_and_build(repository, tmp_path, origin):
    if origin == "wheel":
        subprocess.run(
            [sys.executable, "-m", "build", "--no-isolation", "-o", tmp_path / "dist", repository], check=True
        )
        [source] = (tmp_path / "dist").glob("*.whl")
    else:
        source = f"git+{repository.as_uri()}"
    install = ["install", "-q", "--no-deps", "--no-index", "--no-build-isolation", "--target", tmp_path / "lib", source]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)

    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "lib")}
        return subprocess.check_output([sys.executable, *arguments], cwd=tmp_path, env=environment, text=True)

    assert python("-c", "import regelwerk; print(regelwerk.__file__)").startswith(str(tmp_path / "lib"))
    python(tmp_path / "lib/bin/regelwerk", "init", "Mein Spiel")
    assert "No errors." in python(tmp_path / "lib/bin/regelwerk", "-C", "Mein Spiel", "build", "--pdf")
    built = tmp_path / "Mein Spiel/build"
    assert "Schwert" in (built / "site/kampf/index.html").read_text("utf-8")
    assert "Schwert" in (built / "dokuwiki/pages/kampf.txt").read_text("utf-8")
    assert (built / "site/assets/regelwerk/figures.css").is_file()
    assert (built / "book.pdf").read_bytes().startswith(b"%PDF")
    assert (tmp_path / "Mein Spiel/.github/workflows/regelwerk.yml").is_file()

    # Root may write anywhere, so a file stands where the compiled catalogue would be kept.
    kept = tmp_path / "lib/regelwerk/messages/__pycache__"
    shutil.rmtree(kept, ignore_errors=True)
    kept.touch()
    without_compiler = "import sys; sys.modules['babel'] = None; from regelwerk.cli.main import main; main()"
    assert "Keine Fehler." in python("-c", without_compiler, "--language", "de", "-C", "Mein Spiel", "check")
