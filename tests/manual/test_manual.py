"""The manual says what the product does: its examples run, its links resolve, and its lists are complete."""

import doctest
import re
import shlex
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from regelwerk.checks.report import check_book
from regelwerk.cli.main import cli
from regelwerk.document import tree
from regelwerk.document.source import Source
from regelwerk.document.walk import find
from regelwerk.markdown.reader import read_markdown
from regelwerk.play import parser, program

PROJECT = Path(__file__).parents[2]
DOCS = PROJECT / "docs"


def fences(name):
    return list(find(read_markdown(Source(name, (DOCS / name).read_text("utf-8"))).document, tree.CodeBlock))


def title_of(fence):
    return fence.options.removeprefix("title=").strip('"')


def apply_diff(path, diff):
    text = path.read_text("utf-8")
    for hunk in re.findall(r"(?:^-.*\n)*(?:^\+.*\n)+(?:^ .*\n)*", diff + "\n", re.MULTILINE):
        old, new = ("".join(line[1:] for line in hunk.splitlines(True) if line[0] != other) for other in "+-")
        assert text.count(old) == 1
        text = text.replace(old, new)
    path.write_text(text, "utf-8")


def type_into_terminal(transcript, language, monkeypatch):
    for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", transcript + "\n", re.MULTILINE):
        program, *arguments = shlex.split(command)
        if program == "cd":
            monkeypatch.chdir(*arguments)
            continue
        result = CliRunner().invoke(cli, ["--language", language, *arguments], catch_exceptions=False)
        assert re.fullmatch(re.escape(expected).replace(re.escape("...\n"), "(?:.*\n)*"), result.output), result.output
        assert result.exit_code == bool(re.search(r"(error|Fehler)\[", expected))


def follow(name, language, monkeypatch):
    for fence in fences(name):
        path = Path(title_of(fence))
        if fence.language == "console":
            type_into_terminal(fence.text, language, monkeypatch)
        elif fence.language == "diff":
            apply_diff(path, fence.text)
        else:
            path.write_text((path.read_text("utf-8") + "\n" if path.exists() else "") + fence.text + "\n", "utf-8")


@pytest.mark.parametrize(("name", "language"), [("tutorial.md", "en"), ("tutorial.de.md", "de")])
def test_the_tutorial_word_for_word(tmp_path, monkeypatch, name, language):
    monkeypatch.chdir(tmp_path)
    follow(name, language, monkeypatch)
    assert "26 Meilen" in Path("build/site/reisen/index.html").read_text("utf-8")


def test_the_way_to_a_mechanism_word_for_word(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    follow("procedures.md", "en", monkeypatch)
    assert "instead aufstieg" in Path("rules/klettern.md").read_text("utf-8")


def test_the_reference_of_procedures_has_every_word():
    reference = (DOCS / "procedures.md").read_text("utf-8").partition("## Reference")[2]
    words = (*parser.MARGIN_WORDS, *parser.STATEMENT_WORDS, *program.OF_EVERY_STEP, *program.OF_THE_SCENE)
    assert [word for word in words if not re.search(rf"`{word}\b", reference)] == []


def test_the_first_run_in_the_readme(tmp_path, monkeypatch):
    table = "| W6 | Gegner |\n|---|---|\n| 1–2 | Wölfe |\n| 3–4 | Räuber |\n| 6 | Troll |"
    (tmp_path / "begegnungen.md").write_text(f"# Begegnungen\n\n{table}\n\nDer Troll hat 85 (10W10+3) LP.\n", "utf-8")
    monkeypatch.chdir(tmp_path)
    type_into_terminal(fences("../README.md")[0].text, "en", monkeypatch)


def test_the_python_api(tmp_path, monkeypatch, run):
    run(tmp_path, "init", ".")
    monkeypatch.chdir(tmp_path)
    [session] = fences("api.md")
    result = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(session.text, {}, "api.md", None, 0))
    assert result.attempted and not result.failed


@pytest.mark.parametrize("name", ["books.md", "formulas.md", "playtests.md", "scenes.md", "tables.md"])
def test_a_page_of_the_manual_is_a_book_whose_examples_pass(make_book, name):
    shown = [fence.text for fence in fences(name) if fence.language == "markdown"]
    files = {title_of(fence): fence.text for fence in fences(name) if fence.options.startswith("title=")}
    report = check_book(make_book(files | {"rules/seite.md": "\n\n".join([(DOCS / name).read_text("utf-8"), *shown])}))
    assert [found for found in report.diagnostics if not found.code.startswith("link-")] == []
    assert report.passed > 1


def test_every_link_resolves(make_book):
    files = [PROJECT / "README.md", PROJECT / "LICENSE", *DOCS.iterdir()]
    book = make_book({f"rules/{path.relative_to(PROJECT)}": path.read_bytes() for path in files})
    assert [found for found in check_book(book).diagnostics if found.code.startswith("link-")] == []
    assert all(f"(docs/{path.name})" in (PROJECT / "README.md").read_text("utf-8") for path in DOCS.iterdir())


def test_every_command_and_option_is_in_the_manual():
    overview = (DOCS / "commands.md").read_text("utf-8")
    manual = "".join(path.read_text("utf-8") for path in DOCS.glob("*.md"))
    context = click.Context(cli)
    commands = {name: cli.get_command(context, name) for name in cli.list_commands(context)}
    commands |= {name: one for group in commands.values() for name, one in getattr(group, "commands", {}).items()}
    options = {max(option.opts, key=len) for command in commands.values() for option in command.params}
    assert [name for name in commands if not re.search(rf"[` |]{name}\b", overview)] == []
    assert [option for option in options if option.startswith("--") and option not in manual] == []
