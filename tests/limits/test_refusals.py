"""Past each limit, the real command gives a diagnostic and stays within 2 GB."""

import resource
import subprocess
import sys

import pytest


def block(kind, text):
    return f"```{kind}\n{text}\n```\n\n"


def claim(formula):
    return f"[1]{{= {formula}}}\n\n"


def scene(text, figures="{Jörg: 20}"):
    return block("scene", f"resolver: faint\nfigures: {figures}\n{text}")


def proposal(header="", body=""):
    return f"---\ntitle: Größer\n{header}\n---\n\n{body}"


STEP = "  - {does: abend}\n"
COSTLY = "sum(k for k in 1..50000 + n)"
DUEL = block("rules", "ist_am_zug(a, b) = a <= b\nneuer_ini(a, b) = a + b") + block(
    "action", "name: hieb\nArt: Aktion\nVZ: 4"
)
HIT = "resolver: timeline\nfigures: {Jörg: 9}\nsteps: [{who: Jörg, does: hieb}]"
LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(40))
CSV_TABLE = block("table", "name: t\nfile: t.csv")
MANY_KEYS = "".join(f"{n}+;" * 6 + "\n" for n in range(100))
PAGES = {
    "file": ("limit-file-size", "ä" * 2_500_001),
    "accents": ("limit-accents", "a" + "\u0308\u0323" * 500_000),
    "quotes": ("limit-nesting", ">" * 100_000 + " ä"),
    "lists": ("limit-nesting", "- " * 1_000 + "ä"),
    "styles": ("limit-nesting", "*a " * 1_000 + "ä" + " a*" * 1_000),
    "yaml": ("limit-nesting", block("table", "[" * 100_000)),
    "aliases": ("limit-aliases", block("table", LAUGHS)),
    "formula": ("limit-formula-length", block("rules", "maß = " + "1 + " * 100_000 + "1")),
    "brackets": ("limit-nesting", claim("(" * 5_000 + "1" + ")" * 5_000)),
    "recursion": ("limit-recursion", block("rules", "f(n) = f(n + 1)") + claim("f(1)")),
    "steps": ("limit-steps", claim("len(1..10^12)")),
    "costly rule": ("limit-steps", block("rules", f"f(n) = sum({COSTLY} for j in 1..99)") + claim("f(1)") * 100),
    "costly odds": ("limit-steps", block("odds", f"parameter: n\nvalues: 1..1000\nseries: {{a: {COSTLY}}}")),
    "costly sweep": ("limit-steps", DUEL + block("scene", f"{HIT}\nsweep: {{n: 1..1000}}\nshow: {COSTLY}")),
    "costly scene": ("limit-steps", scene(f"steps:\n{STEP}", str({f"F{n}": "= len(1..200000)" for n in range(40)}))),
    "sorted pool": ("limit-steps", claim("mean(sort(200W1000)[100])")),
    "digits": ("limit-number", claim("9^9^9")),
    "dice": ("limit-dice", claim("mean(1000000W6)")),
    "sides": ("limit-dice", claim("mean(W1000000)")),
    "odds": ("limit-odds-size", block("odds", "parameter: n\nvalues: 1..1001\nseries: {a: n}")),
    "named values": ("limit-names", block("example", ">>> maß = 1\n" * 101 + ">>> maß\n1")),
    "named scenes": ("limit-names", "".join(scene(f"name: s{n}\nsteps:\n{STEP}") for n in range(101))),
    "scene": ("limit-scene", scene("steps:\n" + STEP * 201)),
    "refused steps": ("limit-scene", scene("steps:\n" + "  - {expect: refused}\n" * 26)),
    "figures": ("limit-scene", scene(f"steps:\n{STEP}", str([f"F{n}" for n in range(51)]))),
    "sweep": ("limit-sweep", scene(f"sweep: {{a: 1..100, b: 1..100}}\nshow: a\nsteps:\n{STEP}")),
    "spans": ("limit-table-size", block("table", "name: t") + "<table><tr><td colspan=999 rowspan=999>ä</table>"),
}
BOOKS = {name: (code, ["check"], {"rules/a.md": text}) for name, (code, text) in PAGES.items()} | {
    "cells": ("limit-table-size", ["check"], {"rules/a.md": CSV_TABLE, "rules/t.csv": "ä;1\n" * 900_000}),
    "keys": (
        "limit-table-size",
        ["check"],
        {"rules/a.md": CSV_TABLE.replace("t\n", "t\nkeys: 6\n", 1), "rules/t.csv": "a;b;c;d;e;f\n" + MANY_KEYS},
    ),
    "patches": (
        "limit-patches",
        ["check"],
        {"rules/a.md": "# A", "proposals/1-a.md": proposal(body=block("patch", "page: a.md\ndo: end\n---\nä") * 301)},
    ),
    "substitutions": (
        "limit-patches",
        ["check"],
        {
            "rules/a.md": "ä " * 501,
            "proposals/1-a.md": proposal(body=block("patch", "page: a.md\ndo: substitute\nold: ä\nnew: ö\ncount: 501")),
        },
    ),
    "requirements": (
        "limit-requirements",
        ["check"],
        {"rules/a.md": "ä", "proposals/1-a.md": proposal()}
        | {f"proposals/{n + 1}-a.md": proposal(f"requires: {n}") for n in range(1, 53)},
    ),
    "footnotes": (
        "limit-footnotes",
        ["export", "--out", "aus"],
        {"rules/a.md": "a[^1]" * 99 + "\n\n[^1]: " + "ö" * 10**5},
    ),
    "inherit": ("limit-inherit", ["build"], {"rules/a.md": "ä", "mkdocs.yml": "INHERIT: mkdocs.yml"}),
}


def run_within_2_gb(root, arguments):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2_048_000_000, 2_048_000_000))

    command = [sys.executable, "-m", "regelwerk", *arguments]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True, preexec_fn=cap, check=False)
    return done.returncode, done.stdout + done.stderr


@pytest.mark.parametrize(("code", "arguments", "files"), BOOKS.values(), ids=BOOKS)
def test_past_the_limit(write_book, code, arguments, files):
    status, said = run_within_2_gb(write_book({name: text.encode() for name, text in files.items()}), arguments)
    assert status == 1
    assert f"error[{code}]" in said


def test_too_many_media(write_book):
    root = write_book({"rules/a.md": "ä", "pages/b.txt": "ö", "media/karte.png": ""})
    with (root / "media/karte.png").open("wb") as sparse:
        sparse.truncate(1_000_000_001)
    assert "error[limit-media-size]" in run_within_2_gb(root, ["import", "pages", "--media", "media"])[1]


def test_after_a_refusal_cheap_claims_still_run_and_costly_ones_say_why_not(findings):
    found = findings({"rules/a.md": claim("len(1..10^12)") + claim("len(1..99999)") + claim("2")})
    assert [(one["code"], one["line"]) for one in found] == [
        ("limit-steps", 1),
        ("limit-steps", 3),
        ("claim-failed", 5),
    ]
    assert "rules/a.md:1:1 already took too many steps" in found[1]["message"]


def test_a_block_may_take_more_steps_than_one_formula(findings):
    def odds(values):
        return {"rules/a.md": block("odds", f"parameter: n\nvalues: 1..{values}\nseries: {{a: len(1..200000 + n)}}")}

    assert findings(odds(2)) == []
    assert "of this block" in findings(odds(5))[0]["message"]
