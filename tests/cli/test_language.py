"""The terminal's language: how it is chosen, and that click speaks it too."""

import ast
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from regelwerk.cli.help_texts import CLICK_WORDS, CLICK_WORDS_WITH_NOUNS
from regelwerk.cli.main import cli

BROKEN = {"rules/index.md": "# Start\n\n[Probe](probe.md)\n"}
ENGLISH = re.compile(r"\b(the|and|is|not|of|Usage|Options|Commands|Error|Try|Missing|Invalid|required|OPTIONS|PAGE)\b")


def command_paths():
    context = click.Context(cli)
    yield []
    for name in cli.list_commands(context):
        yield [name]
        yield from ([name, one] for one in getattr(cli.get_command(context, name), "commands", ()))


def in_german(*arguments):
    return CliRunner().invoke(cli, ["--language", "de", *arguments], prog_name="regelwerk")


@pytest.mark.parametrize(
    ("variables", "options", "usage"),
    [
        ({"LANG": "de_DE.UTF-8"}, [], "Aufruf:"),
        ({"LANG": "de_DE.UTF-8", "REGELWERK_LANGUAGE": "en"}, [], "Usage:"),
        ({"REGELWERK_LANGUAGE": "en"}, ["-C", "check", "--language=de"], "Aufruf:"),
        ({"REGELWERK_LANGUAGE": "de"}, ["--language", "en"], "Usage:"),
    ],
)
def test_the_option_goes_before_our_variable_and_that_before_the_system(variables, options, usage):
    others = {name: value for name, value in os.environ.items() if not name.startswith(("LC_", "LANG", "REGELWERK"))}
    command = [sys.executable, "-m", "regelwerk", "--help", *options]
    assert subprocess.check_output(command, env=others | variables, text=True).startswith(usage)


def test_all_help_is_german_and_none_is_cut_off():
    for path in command_paths():
        output = in_german(*path, "--help").output
        assert output.startswith("Aufruf: regelwerk") and not ENGLISH.search(output), output
        assert not re.search(r"[a-z,]\.\.\.$", output, re.MULTILINE), output


def test_german_leaves_nothing_behind():
    before = CliRunner().invoke(cli, ["proposal", "new", "--help"]).output
    assert "--page SEITE" in in_german("proposal", "new", "--help").output
    assert CliRunner().invoke(cli, ["proposal", "new", "--help"]).output == before
    assert "--page PAGE" in before


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        ("chek", "Den Befehl `chek` gibt es nicht. Meinst du `check`?"),
        ("proposal rejekt", "Den Befehl `rejekt` gibt es nicht. Meinst du 'reject'?"),
        ("--nix", "Die Option `--nix` gibt es hier nicht."),
        ("check --no-cash", "Die Option `--no-cash` gibt es hier nicht. Meinst du '--no-cache'?"),
        ("check --with", "Die Option `--with` braucht einen Wert."),
        ("check zwei mehr", "Diese Argumente sind zu viel: zwei mehr"),
        ("move a.md", "Es fehlt das Argument 'NEU'."),
        ("proposal reject 1", "Es fehlt die Option '--note'."),
        ("serve --port x", "Ungültiger Wert für '--port': 'x' ist keine Zahl, die hier passt."),
        ("import nirgends", "Ungültiger Wert für 'SEITEN': 'nirgends' gibt es nicht."),
    ],
)
def test_a_wrong_call_is_explained_in_german(call, complaint):
    result = in_german(*call.split())
    assert (result.exit_code, result.output.splitlines()[-1]) == (2, f"Fehler: {complaint}")
    assert not ENGLISH.search(result.output)


def test_click_still_says_what_we_translate():
    trees = (ast.parse(path.read_text("utf-8")) for path in Path(click.__file__).parent.glob("*.py"))
    said = {node.value for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant)}
    assert {*CLICK_WORDS, *CLICK_WORDS_WITH_NOUNS} - said == set()


def test_findings_and_summary_are_german(write_book, run):
    output = run(write_book(BROKEN), "--language", "de", "check").output
    assert "rules/index.md:3:9: Fehler[link-missing-page]: " in output and "      Tipp: " in output
    assert output.endswith("1 Seite, 1 Link und 0 Beispiele geprüft. 1 Fehler.\n")


def test_what_programs_read_stays(write_book, run):
    root = write_book(BROKEN)
    german, english = (
        json.loads(run(root, "--language", one, "check", "--format=json").stdout) for one in ("de", "en")
    )
    for report in german, english:
        for found in report["diagnostics"]:
            del found["message"], found["hint"]
    assert german == english and german["diagnostics"][0]["severity"] == "error"
    assert run(root, "--language", "de", "check", "--format=github").output.startswith("::error ")


def test_a_whole_session_in_german(tmp_path, run):
    """From a draft to its adoption and back, with the faults that an author meets on the way."""
    run(tmp_path, "init", ".")
    calls = [
        "status --agenda", "uses kampf.md", "odds 2W6", "test --coverage", "proposal show 1", "proposal impact 1",
        "proposal new Finte --page kampf.md --section Nirgends", "proposal new Finte --page kampf.md --requires 1",
        "proposal accept 2", "proposal assign 1 Alrun", "proposal accept 1", "proposal reject 1 --note Nein",
        "proposal reopen 1", "proposal reject 1 --note Nein", "status", "check", "move kampf.md gefecht.md", "export",
    ]  # fmt: skip
    for call in calls:
        output = run(tmp_path, "--language", "de", *call.split()).output.replace(str(tmp_path), "")
        assert output and not ENGLISH.search(re.sub(r"`[^`]*`|\[[a-z-]+\]|^ *\d+ \|.*", "", output, flags=re.M)), output
