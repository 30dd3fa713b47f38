import json
import os
import pty
import subprocess
import sys
from contextlib import suppress

import pytest

BROKEN = {"rules/Größe, 1.md": "„Maß“ [x](fehlt%25.md) \x1b[31m\n"}


def command(root, *arguments, **environment):
    return subprocess.run(
        [sys.executable, "-m", "regelwerk", "-C", root, *arguments], env=os.environ | environment, capture_output=True
    )


def on_a_terminal(root, **environment):
    ours, theirs = pty.openpty()
    plain = {key: value for key, value in os.environ.items() if key != "NO_COLOR"}
    subprocess.run([sys.executable, "-m", "regelwerk", "-C", root, "check"], env=plain | environment, stdout=theirs)
    os.close(theirs)
    shown = b""
    with suppress(OSError), os.fdopen(ours, "rb", buffering=0) as screen:
        while chunk := screen.read(4096):
            shown += chunk
    return shown


def test_json(write_book, run):
    assert json.loads(run(write_book(BROKEN), "check", "--format", "json").stdout) == {
        "diagnostics": [
            {
                "path": "rules/Größe, 1.md",
                "line": 1,
                "column": 11,
                "severity": "error",
                "code": "link-missing-page",
                "message": "There is no page `rules/fehlt%.md`.",
                "hint": "Create it, or mend the link.",
            }
        ],
        "examples": {"passed": 0, "failed": 0},
    }


def test_github_annotations_keep_text_as_text(write_book, run, tmp_path):
    result = run(write_book(BROKEN), "check", "--format", "github", env={"GITHUB_WORKSPACE": str(tmp_path)})
    assert result.stdout.splitlines()[0] == (
        "::error file=buch/rules/Größe%2C 1.md,line=1,col=11,endColumn=22,title=link-missing-page"
        "::There is no page `rules/fehlt%25.md`.%0ACreate it, or mend the link."
    )


def test_colour_only_on_a_terminal_that_wants_it(write_book):
    root = write_book(BROKEN)
    assert b"\x1b[" in on_a_terminal(root)
    for shown in (on_a_terminal(root, NO_COLOR="1"), command(root, "check").stdout):
        assert b"link-missing-page" in shown and b"\x1b" not in shown


@pytest.mark.parametrize(("encoding", "shown"), [("ascii", '"Mass" [x]'), ("cp850", '"Maß" [x]')])
def test_a_console_without_utf8(write_book, encoding, shown):
    root = write_book(BROKEN)
    _, source, carets, *_ = command(root, "check", PYTHONIOENCODING=encoding).stdout.decode(encoding).splitlines()
    assert shown in source and carets.index("^") == source.index("fehlt")
    as_json = json.loads(command(root, "check", "--format", "json", PYTHONIOENCODING=encoding).stdout)
    assert as_json["diagnostics"][0]["path"] == "rules/Größe, 1.md"


def test_a_reader_that_closes_the_pipe_early_gets_no_traceback(write_book):
    root = write_book({"rules/a.md": "[x](fehlt.md)\n" * 2000})
    arguments = [sys.executable, "-m", "regelwerk", "-C", root, "check"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize(
    "arguments", ["check", "test", "build", "status", "export --out x", "uses x", "proposal show 1"]
)
def test_a_missing_book(run, tmp_path, arguments):
    result = run(tmp_path / "nirgends", *arguments.split())
    assert result.exit_code == 1 and "There is no book here" in result.output
    assert not (tmp_path / "nirgends").exists()


def test_wrong_calls_exit_with_2(run, tmp_path):
    result = run(tmp_path, "chek")
    assert result.exit_code == 2 and "Did you mean `check`?" in result.output
    assert run(tmp_path, "check", "--format", "xml").exit_code == 2


def test_completion_offers_the_proposals(write_book):
    root = write_book({"rules/a.md": "x", "proposals/07-finte.md": "---\ntitle: Finte\n---\n"})
    words = {"COMP_WORDS": f"regelwerk -C {root} proposal accept ", "COMP_CWORD": "5"}
    assert command(root, _REGELWERK_COMPLETE="bash_complete", **words).stdout.split() == [b"plain,7"]


def test_version_and_completion(tmp_path):
    assert command(tmp_path, "--version").stdout.startswith(b"regelwerk 0.")
    asked = {"_REGELWERK_COMPLETE": "bash_complete", "COMP_WORDS": "regelwerk proposal acc", "COMP_CWORD": "2"}
    assert command(tmp_path, **asked).stdout.split() == [b"plain,accept"]
