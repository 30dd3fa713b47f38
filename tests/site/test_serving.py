"""The live preview, from `regelwerk serve` and from plain `mkdocs serve`."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest

PATIENCE = 120
OURS, PLAIN = "regelwerk serve --port {}", "mkdocs serve --livereload -a 127.0.0.1:{}"
CONFIG = "site_name: Buch\ndocs_dir: rules\nplugins: [regelwerk]\n"
PAGE = "# Kampf\n\n```table\nname: waffe\nfile: ../daten/waffen.csv\n```\n"


def wait_for(server, url, wanted):
    deadline, seen = time.monotonic() + PATIENCE, ""
    while wanted not in seen:
        assert server.poll() is None, "the server ended"
        assert time.monotonic() < deadline, f"{wanted!r} never appeared at {url}"
        time.sleep(0.1)
        with suppress(OSError):
            seen = fetch(url)
    return seen


def fetch(url):
    try:
        with build_opener(ProxyHandler({})).open(url, timeout=PATIENCE) as response:
            return response.read().decode()
    except HTTPError as missing:
        return f"HTTP {missing.code} {missing.read().decode()}"


@contextmanager
def serving(command, root, **options):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with subprocess.Popen([sys.executable, "-m", *command.format(port).split()], cwd=root, **options) as server:
        try:
            yield lambda page, wanted: wait_for(server, f"http://127.0.0.1:{port}/{page}", wanted)
        finally:
            server.terminate()


def git(root, line):
    who = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    subprocess.run(["git", *who, *line.split()], cwd=root, check=True, capture_output=True)


@pytest.mark.parametrize("command", [OURS, PLAIN])
def test_it_follows_changes_and_shows_errors_instead_of_dying(write_book, command):
    root = write_book({"mkdocs.yml": CONFIG, "rules/index.md": PAGE, "daten/waffen.csv": "Waffe,VZ\nDolch,4\n"})
    with serving(command, root) as see:
        see("", "Dolch")
        write_book({"daten/waffen.csv": "Waffe,VZ\nSäbel,6\n"})
        see("", "Säbel")
        write_book({"proposals/01-finte.md": "---\ntitle: Finte\nstatus: erledigt\n---\n"})
        see("", "proposals/01-finte.md:3:9")
        write_book({"mkdocs.yml": CONFIG.replace("regelwerk", "{regelwerk: {gmaes: []}}")})
        see("", "Meinst du <code>games</code>?")
        write_book({"mkdocs.yml": CONFIG, "rules/index.md": "# Wieder heil"})
        see("", "Wieder heil")


@pytest.mark.parametrize("command", [OURS, PLAIN])
def test_it_follows_through_branches_and_moved_folders(write_book, command):
    root = write_book({"mkdocs.yml": CONFIG, "rules/index.md": "# Alter Zweig", ".gitignore": ".regelwerk"})
    for line in ("init -b alt", "add .", "commit -m alt", "switch -c neu"):
        git(root, line)
    proposal = "---\ntitle: {}\nstatus: offen\n---\n"
    write_book({"rules/index.md": PAGE, "daten/waffen.csv": "Waffe,VZ\nDolch,4\n"})
    write_book({"proposals/01-finte.md": proposal.format("Finte")})
    git(root, "add .")
    git(root, "commit -m neu")
    with serving(command, root) as see:
        see("", "Dolch")
        git(root, "switch alt")
        see("", "Alter Zweig")
        git(root, "switch neu")
        see("", "Dolch")
        write_book({"proposals/01-finte.md": proposal.format("Doppelfinte")})
        see("vorschlaege/", "Doppelfinte")
        write_book({"daten/waffen.csv": "Waffe,VZ\nSäbel,6\n"})
        see("", "Säbel")
        (root / "rules").rename(root / "regeln")
        write_book({"mkdocs.yml": CONFIG.replace("rules", "regeln"), "regeln/neu/tief/a.md": "# Ganz neu"})
        see("neu/tief/a/", "Ganz neu")
        (root / "regeln/neu").rename(root / "regeln/anders")
        see("anders/tief/a/", "Ganz neu")
        write_book({"basis.yml": "copyright: Erbe", "mkdocs.yml": "INHERIT: basis.yml\n" + CONFIG})
        (root / "regeln").rename(root / "rules")
        see("", "Erbe")
        write_book({"basis.yml": "copyright: Nachlass"})
        see("", "Nachlass")


def test_it_waits_for_a_folder_that_is_missing_even_its_own(write_book):
    root = write_book({"rules/index.md": "# Anfang", "rules/a.md": "# A"})
    with serving(OURS, root) as see:
        see("", "Anfang")
        write_book({"mkdocs.yml": "docs_dir: seiten"})
        see("", "book-missing")
        write_book({"seiten/index.md": "# Umgezogen"})
        see("", "Umgezogen")
        assert "livereload(" in see("a/", "HTTP 404")
        shutil.rmtree(root)
        see("", "file-missing")
        write_book({"rules/index.md": "# Wieder da"})
        see("", "Wieder da")


def test_its_own_files_and_log_start_no_build(write_book):
    root = write_book({"index.md": "# Anfang"})
    with (root / "ausgabe.txt").open("w") as log, serving(OURS, root, stdout=log) as see:
        see("", "Anfang")
        write_book({"index.md": "# Zweiter Stand"})
        see("", "Zweiter Stand")
        time.sleep(1)
        version = see("", "livereload(").rpartition("livereload(")[2].partition(",")[0]
        write_book({".index.md.swp": "x", "node_modules/a.md": "x"})
        time.sleep(1.5)
        assert f"livereload({version}," in see("", "livereload(")


def test_a_port_in_use_is_explained(write_book, run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run(write_book({"rules/a.md": "A"}), "serve", "--port", taken.getsockname()[1])
    assert (result.exit_code, "error[serve-address]" in result.output) == (1, True)


def test_it_shows_drafts_but_nothing_excluded_and_leaves_no_folder_behind(write_book, tmp_path):
    pages = {"rules/index.md": "# A", "rules/entwurf.md": "# Unfertig", "rules/sl.md": "# Zyxw\n\n[Zyxw](fehlt.md)"}
    root = write_book({"mkdocs.yml": "exclude_docs: sl.md\ndraft_docs: entwurf.md", **pages})
    (scratch := tmp_path / "tmp").mkdir()
    with serving(OURS, root, env={**os.environ, "TMPDIR": str(scratch)}) as see:
        see("entwurf/", "Unfertig")
        served = [path for path in scratch.rglob("*") if path.is_file()]
        assert served and [path for path in served if b"Zyxw" in path.read_bytes()] == []
    assert list(scratch.iterdir()) == []
