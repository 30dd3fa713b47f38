import os
import re
import shutil
import textwrap
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from real_wiki import DOKUWIKI_HOME, INSTALL_DOKUWIKI, Wiki
from regelwerk.book.files.loader import load_book
from regelwerk.messages import speaking

pytest_plugins = ["pytester"]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[*HealthCheck]
)
settings.load_profile("seeded")

PROJECT = Path(__file__).parents[1]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI") == "true":
        report.outcome, report.longrepr = "failed", f"With CI=true nothing may be skipped: {report.longrepr}"
    return report


@pytest.fixture(scope="session", autouse=True)
def in_english():
    """Whatever the language of the machine."""
    with pytest.MonkeyPatch.context() as patch, speaking("en"):
        patch.setenv("REGELWERK_LANGUAGE", "en")
        yield


@pytest.fixture
def write_book(tmp_path):
    """Write files (dedented text, or bytes) into the test's book, and return its folder."""
    root = tmp_path / "buch"
    root.mkdir()

    def write(files):
        for name, content in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(
                content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode()
            )
        return root

    return write


@pytest.fixture
def make_book(write_book):
    return lambda files: load_book(write_book(files))


@pytest.fixture
def bundled_copy(tmp_path):
    root = tmp_path / "gebündelt"
    for name in ("rules", "proposals", "overrides"):
        shutil.copytree(PROJECT / name, root / name)
    shutil.copy(PROJECT / "mkdocs.yml", root)
    for page in root.rglob("*.md"):  # a claim about a playtest holds for few runs too
        page.write_bytes(re.sub(rb"(?m)^runs: \d+$", b"runs: 10", page.read_bytes()))
    return root


@pytest.fixture(scope="session")
def run():
    """Run a command on a book. The result has `exit_code`, `stdout`, `stderr` and `output`."""
    from regelwerk.cli.main import cli

    def run_command(root, *arguments, **options):
        return CliRunner().invoke(cli, ["-C", str(root), *map(str, arguments)], catch_exceptions=False, **options)

    return run_command


@pytest.fixture(scope="session")
def make_wiki(tmp_path_factory):
    """Make a private DokuWiki; keywords are its settings."""
    if not (DOKUWIKI_HOME / "inc/init.php").exists() or not shutil.which("php"):
        pytest.skip(f"DokuWiki is missing: {INSTALL_DOKUWIKI}")
    return lambda **conf: Wiki(tmp_path_factory.mktemp("wiki"), **conf)


@pytest.fixture(scope="session")
def chromium_path():
    if (path := shutil.which("chromium") or shutil.which("chromium-browser")) is None:
        pytest.skip("Chromium is missing: apt-get install chromium")
    return path
