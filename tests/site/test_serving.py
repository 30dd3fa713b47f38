"""The live preview, from `regelwerk serve` and from plain `mkdocs serve`."""

import os
import socket
import subprocess
import sys
import time
from contextlib import suppress
from urllib.request import ProxyHandler, build_opener

import pytest

PATIENCE = 120
CONFIG = "site_name: Buch\ndocs_dir: rules\nplugins: [regelwerk]\n"
PAGE = "# Kampf\n\n```table\nname: waffe\nfile: ../daten/waffen.csv\n```\n"


def wait_for(server, url, wanted):
    deadline, seen = time.monotonic() + PATIENCE, ""
    while wanted not in seen:
        assert server.poll() is None, "the server ended"
        assert time.monotonic() < deadline, f"{wanted!r} never appeared at {url}"
        time.sleep(0.1)
        with suppress(OSError), build_opener(ProxyHandler({})).open(url, timeout=PATIENCE) as response:
            seen = response.read().decode()


@pytest.mark.parametrize("command", ["regelwerk serve --port {}", "mkdocs serve --livereload -a 127.0.0.1:{}"])
def test_it_follows_changes_and_shows_errors_instead_of_dying(write_book, command):
    root = write_book({"mkdocs.yml": CONFIG, "rules/index.md": PAGE, "daten/waffen.csv": "Waffe,VZ\nDolch,4\n"})
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}/"
    with subprocess.Popen([sys.executable, "-m", *command.format(port).split()], cwd=root) as server:
        try:
            wait_for(server, url, "Dolch")
            write_book({"daten/waffen.csv": "Waffe,VZ\nSäbel,6\n"})
            wait_for(server, url, "Säbel")
            write_book({"proposals/01-finte.md": "---\ntitle: Finte\nstatus: erledigt\n---\n"})
            wait_for(server, url, "proposals/01-finte.md:3:9")
            write_book({"mkdocs.yml": CONFIG.replace("regelwerk", "{regelwerk: {gmaes: []}}")})
            wait_for(server, url, "Meinst du <code>games</code>?")
            write_book({"mkdocs.yml": CONFIG, "rules/index.md": "# Wieder heil"})
            wait_for(server, url, "Wieder heil")
        finally:
            server.terminate()


def test_a_port_in_use_is_explained(write_book, run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run(write_book({"rules/a.md": "A"}), "serve", "--port", taken.getsockname()[1])
    assert (result.exit_code, "error[serve-address]" in result.output) == (1, True)


def test_it_shows_drafts_but_nothing_excluded_and_leaves_no_folder_behind(write_book, tmp_path):
    pages = {"rules/index.md": "# A", "rules/entwurf.md": "# Unfertig", "rules/sl.md": "# Zyxw\n\n[Zyxw](fehlt.md)"}
    root = write_book({"mkdocs.yml": "exclude_docs: sl.md\ndraft_docs: entwurf.md", **pages})
    (scratch := tmp_path / "tmp").mkdir()
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "regelwerk", "serve", "--port", str(port)]
    with subprocess.Popen(command, cwd=root, env={**os.environ, "TMPDIR": str(scratch)}) as server:
        try:
            wait_for(server, f"http://127.0.0.1:{port}/entwurf/", "Unfertig")
            served = [path for path in scratch.rglob("*") if path.is_file()]
            assert served and [path for path in served if b"Zyxw" in path.read_bytes()] == []
        finally:
            server.terminate()
    assert list(scratch.iterdir()) == []
