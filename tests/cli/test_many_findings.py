"""Grouped output, `--fix`, `--baseline`, excuses and `--strict`."""

import json
import shutil
from pathlib import Path

import pytest

SUM = "Er zählt vor: 15 + 10 + 3 = 30."
SETTINGS = "site_name: Buch\nplugins:\n  - regelwerk:\n      ignore: {}\n"


def codes(run, root, *options):
    return [one["code"] for one in json.loads(run(root, "check", "--format", "json", *options).stdout)["diagnostics"]]


def test_findings_with_one_cause_are_shown_once(write_book, run):
    pages = {f"rules/s{n}.md": f"[a](fehlt.md) ![b](bilder/{n}/b.png) [c](#anker{n})" for n in range(40)}
    root = write_book(pages)
    said = run(root, "check").stdout
    assert [said.count(f"error[link-missing-{kind}]") for kind in ("page", "image", "anchor")] == [1, 1, 5]
    assert "The same in 39 more places: rules/s1.md:1, rules/s10.md:1, rules/s11.md:1, …" in said
    assert "39 more links lead into `rules/bilder/`, which does not exist" in said
    assert said.splitlines()[-7:-2] == [
        "Findings by kind:",
        "    40  error  link-missing-anchor  in 40 files",
        "    40  error  link-missing-image   in 40 files",
        "    40  error  link-missing-page    in 40 files",
        "`regelwerk check --all` shows every finding.",
    ]
    assert run(root, "check", "--all").stdout.count("error[") == len(codes(run, root)) == 120


def test_strict_lets_warnings_fail(write_book, run):
    root = write_book({"rules/a.md": SUM})
    assert [run(root, "check", *options).exit_code for options in ([], ["--strict"])] == [0, 1]


@pytest.mark.parametrize(
    ("typed", "mended"),
    [
        ("[a](../../zauber/licht.md#dauer)", "[a](../zauber/licht.md#dauer)"),
        ("[a](../../../zauber/licht.md)", "[a](../zauber/licht.md)"),
        ("[a](licht.md)", "[a](../zauber/licht.md)"),
        ("![a](../Bilder/Höhle.PNG)", "![a](../bilder/höhle.png)"),
        ("Er hat 35 (l0d6) LP.", "Er hat 35 (10d6) LP."),
        ("[a](../../waffen.md)", None),
        ("[a](../../index.md)", None),
        ("[a](lichtt.md)", None),
        ("[a](../andere/licht.md)", None),
        ("[a](licht.md) <!-- regelwerk: ignore link-missing-page -->", None),
    ],
)
def test_fix_mends_only_what_has_one_answer(write_book, run, typed, mended):
    others = dict.fromkeys(("zauber/licht.md", "zauber/index.md", "a/waffen.md", "b/waffen.md"), "# Dauer\n")
    files = {f"rules/{name}": text for name, text in others.items()} | {"rules/bilder/höhle.png": b"x"}
    root = write_book(files | {"rules/kampf/seite.md": f"# Seite\r\n\r\n{typed}\r\n".encode()})
    page, before = root / "rules/kampf/seite.md", (root / "rules/kampf/seite.md").read_bytes()
    assert (f"+{mended}" in run(root, "check", "--fix", "--dry-run").stdout) == bool(mended)
    assert page.read_bytes() == before
    found = codes(run, root, "--fix")
    assert page.read_bytes() == before.replace(typed.encode(), (mended or typed).encode())
    assert not (mended and found)


def test_a_baseline_survives_moved_lines_and_pages_and_lets_nothing_new_pass(write_book, run):
    root = write_book({"rules/a.md": f"# A\n\n[x](fehlt.md)\n\n{SUM}\n"})
    assert run(root, "check", "--baseline", "--strict").exit_code == 0
    (root / "rules/a.md").write_text(f"# A\n\nNeu.\n\n{SUM} Siehe\nauch [y](fehlt.md).\n", "utf-8")
    assert run(root, "move", "a.md", "b.md").exit_code == 0
    assert "2 recorded findings are left out. No errors." in run(root, "check").stdout
    assert run(root, "export").exit_code == 0
    (root / "rules/b.md").write_text("[x](fehlt.md) [y](fehlt.md) [z](neu.md)\n", "utf-8")
    assert codes(run, root) == codes(run, root, "--no-cache") == ["link-missing-page"] * 2
    assert "1 recorded finding is mended" in run(root, "check").stdout
    (root / "rules/b.md").write_text("Gut.\n", "utf-8")
    run(root, "check", "--baseline")
    assert not (root / "regelwerk-baseline.json").exists()


def test_the_frozen_baseline_opens(tmp_path, run):
    root = shutil.copytree(Path(__file__).parents[1] / "releases/0.2/baseline", tmp_path / "buch")
    assert "3 recorded findings are left out. No errors." in run(root, "check", "--strict").stdout


@pytest.mark.parametrize("text", ["<<<<<<< HEAD", "[]", '{"version": 2}', '{"version": 1, "findings": [{"path": 1}]}'])
def test_an_unreadable_baseline_is_an_error_and_excuses_nothing(write_book, run, text):
    root = write_book({"rules/a.md": "[x](fehlt.md)", "regelwerk-baseline.json": text})
    assert codes(run, root) == ["baseline-unreadable", "link-missing-page"]


@pytest.mark.parametrize(
    ("page", "left"),
    [
        (f"<!-- regelwerk: ignore proof-sum mit Absicht -->\n{SUM}", []),
        (f"<!-- regelwerk: ignore proof-sum -->\n\nErst dies.\n{SUM}", []),
        (f"{SUM} <!-- regelwerk: ignore proof-sum -->\n{SUM}", ["proof-sum"]),
        (f"<!-- regelwerk: ignore proof-sum -->\n{SUM}\n{SUM}", ["proof-sum"]),
        (f"<!-- regelwerk: ignore proof-sum, link-missing-page -->\n{SUM} [x](fehlt.md)", []),
        (f"<!-- regelwerk: ignore proof-sum -->\nGut.\n\n{SUM}", ["excuse-unused", "proof-sum"]),
        (f"<!-- regelwerk: ignore -->\n{SUM}", ["excuse-unused", "proof-sum"]),
        ("`<!-- regelwerk: ignore proof-sum -->`\n\n```text\n<!-- regelwerk: ignore proof-sum -->\n```", []),
        ("[x](javascript:f()) <!-- regelwerk: ignore link-runs-code -->", ["link-runs-code", "excuse-unused"]),
    ],
)
def test_a_comment_excuses_one_finding(write_book, run, page, left):
    assert codes(run, write_book({"rules/a.md": page + "\n"})) == left


@pytest.mark.parametrize(
    ("ignore", "left"),
    [
        ("{codes: proof-*}", ["link-missing-image", "link-missing-page"]),
        ("{links: [karten/*]}", ["link-missing-page", "proof-sum"]),
        ('{links: [../fehlt.md, "*.png"]}', ["proof-sum"]),
    ],
)
def test_a_setting_excuses_codes_and_targets(write_book, run, ignore, left):
    page = f"![k](../karten/k.png) [x](../fehlt.md)\n\n{SUM}\n"
    assert codes(run, write_book({"rules/a/b.md": page, "mkdocs.yml": SETTINGS.format(ignore)})) == left
