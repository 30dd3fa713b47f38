"""What `exclude_docs` and `draft_docs` name is in no output: a planted word is looked for in every file."""

import gzip
import json
import re
import subprocess
import sys

import pytest

from built_site import BuiltSite, text
from proposal_books import findings, patch, proposal

PLANTED = re.compile(rb"zyxw", re.IGNORECASE)
CONFIG = """
    site_name: Spiel
    site_url: https://example.org/
    docs_dir: rules
    theme: material
    plugins: [tags, {regelwerk: {games: [eins, zwei]}}]
    exclude_docs: |
      sl/
      !sl/offen.md
      /glossar.md
      /zwei/index.md
      *.csv
    draft_docs: zyxw-entwurf.md
    """
NAV = "nav: [index.md, kampf.md, {Zyxw: [sl/zyxw.md]}, {Mehr: [{Zyxw: zyxw-entwurf.md}, eins/a.md]}]\n"
START = """
    # Start

    [Plan](sl/zyxw.md#zyxw_plan) und [![Karte](sl/zyxw.png)](sl/zyxw.png), [Entwurf](zyxw-entwurf.md), die SC.

    Dazu <a href="sl/zyxw.md">Rohes</a> und [Vorschlag](../proposals/02-zyxw.md), [Kampf](kampf.md).

    Der Drache hat []{= drache} LP.
    """
KAMPF = """
    # Kampf

    ```rules
    bonus = 1
    ```

    ```table
    name: waffe
    file: waffen.csv
    ```

    ## Parade

    Sie dauert lange.
    """
SECRET = """
    ---
    tags: [Zyxw]
    ---
    # Zyxw Plan

    Zyxw war es, siehe [Parade](../kampf.md#parade). Zyxw hat [2]{= bonus + 1}.

    ```rules
    drache = 70
    zyxw = bonus + 3
    ```

    ```example
    >>> zyxw
    4
    ```

    ```odds
    title: Zyxw
    parameter: n
    values: [4, 5]
    series: {Zyxw: chance(W6 + bonus >= n)}
    ```
    """
HIDDEN_PATCH = patch("page: sl/zyxw.md | do: end", "Zyxw kehrt zurück. ![Z](zyxw.png)")
BOOK = {
    "mkdocs.yml": CONFIG,
    "rules/index.md": START,
    "rules/kampf.md": KAMPF,
    "rules/waffen.csv": "Name,Schaden\nDolch,3\n",
    "rules/glossar.md": "# Glossar\n\n| Kurz | Lang |\n|---|---|\n| SC | Zyxw |\n",
    "rules/zyxw-entwurf.md": "# Zyxw",
    "rules/sl/zyxw.md": SECRET,
    "rules/sl/zyxw.png": "Zyxw",
    "rules/sl/werte.yml": "zyxw: 1",
    "rules/sl/offen.md": "# Offen",
    "rules/eins/a.md": "# Eins",
    "rules/zwei/index.md": "# Zyxw",
    "rules/zwei/b.md": "# Zwei\n\n[Eins](../eins/a.md)",
    "proposals/01-bonus.md": proposal(
        "Anders als [der andere](02-zyxw.md) und [dort](../rules/sl/zyxw.md).\n",
        patch('do: substitute | old: "bonus = 1" | new: "bonus = 2"'),
        patch("section: Parade | do: replace", "# Abwehr\n\nKurz, siehe [dort](sl/zyxw.md)."),
    ),
    "proposals/02-zyxw.md": proposal("Zyxw ![Z](zyxw-2.png)\n", HIDDEN_PATCH, title="Zyxw"),
    "proposals/03-beides.md": proposal(HIDDEN_PATCH, patch("page: index.md | do: end", "Mehr."), title="Zyxw"),
    "proposals/04-danach.md": proposal(patch("page: eins/a.md | do: end", "Zyxw."), header="requires: [2]"),
    "proposals/05-neu.md": proposal(patch("page: sl/neu.md | do: create", "# Zyxw")),
    "proposals/06-alt.md": proposal(HIDDEN_PATCH, "## Notizen\n\n- 24.12.2026: Zyxw\n", status="verworfen"),
    "proposals/07-mehr.md": proposal(patch("do: start", "Siehe [dort](sl/zyxw.md).")),
    "proposals/zyxw.png": "Zyxw",
    "proposals/zyxw-2.png": "Zyxw",
    "proposals/notizen.txt": "Zyxw",
}


def leaks(folder):
    files = [path for path in folder.rglob("*") if path.is_file()]
    assert files
    contents = {
        path: gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes() for path in files
    }
    names = {path: path.relative_to(folder).as_posix() for path in files}
    return [names[path] for path, content in contents.items() if PLANTED.search(names[path].encode() + content)]


@pytest.mark.parametrize(
    ("options", "more"),
    [
        ((), ""),
        ((), NAV),
        (("--engine", "zensical"), NAV),
        (("--with", "2,5"), ""),
        (("--with", "1,2", "--keep-going"), ""),
    ],
)
def test_the_planted_word_is_in_no_file_of_a_build(write_book, run, options, more):
    if "zensical" in options:
        pytest.importorskip("zensical")
    root = write_book({**BOOK, "mkdocs.yml": CONFIG + more})
    result = run(root, "build", *options)
    assert result.exit_code == ("--keep-going" in options), result.output
    assert leaks(root / "build") == []
    site = BuiltSite(root, root / "build/site")
    assert "Plan und Karte, Entwurf, die SC. Dazu Rohes und Vorschlag, Kampf. Der Drache hat 70 LP." in text(
        site.article("")
    )
    assert "Dolch" in text(site.article("kampf/"))
    assert {"sl/offen/", "vorschlaege/01-bonus/", "vorschau/kampf/"} <= site.pages.keys()
    assert "Der Drache hat 70 LP" in (root / "build/dokuwiki/pages/start.txt").read_text()


def test_an_export_says_what_it_leaves_out(write_book, run):
    root = write_book(BOOK)
    assert "Left out, as mkdocs.yml asks: 4 pages, 3 media files and 5 proposals." in run(root, "export").output
    assert leaks(root / "build") == []
    found = json.loads(run(root, "export", "--format", "json").stdout)["diagnostics"]
    assert [one["line"] for one in found if (one["code"], one["path"]) == ("link-excluded", "rules/index.md")] == [
        3
    ] * 4 + [5] * 2
    assert [one["path"] for one in found if one["code"] == "proposal-excluded"] == [
        "proposals/03-beides.md",
        "proposals/04-danach.md",
    ]
    assert {one["severity"] for one in found} == {"warning"}


def test_plain_mkdocs_leaks_nothing_either(write_book):
    root = write_book(BOOK)
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "-q"], cwd=root, check=True)
    assert leaks(root / "site") == []


@pytest.mark.parametrize(
    "files",
    [
        {"proposals/07-kaputt.md": proposal(HIDDEN_PATCH, title="[Zyxw")},
        {"proposals/07-kaputt.md": proposal(patch("page: sl/zyxw | do: irgendwie", "Zyxw"))},
        {"rules/a.wiki-conflict.txt": "Zyxw"},
    ],
)
def test_errors_let_nothing_through(write_book, run, files):
    root = write_book({**BOOK, **files})
    assert run(root, "build", "--keep-going").exit_code == 1
    assert leaks(root / "build") == []


def test_an_included_page_does_not_lend_its_title_to_the_site(write_book, run):
    page = "# A\n\n```{=dokuwiki}\n{{page>sl:plan}}\n```\n"
    root = write_book({"mkdocs.yml": "exclude_docs: sl/", "rules/a.md": page, "rules/sl/plan.md": "# Zyxw"})
    assert run(root, "build").exit_code == 0
    assert leaks(root / "build") == []


@pytest.mark.parametrize(
    "config",
    [
        "INHERIT: basis.yml",
        "exclude_docs: [sl/]",
        "exclude_docs: !ENV [REGELWERK_UNSET, sl/]",
        "exclude_docs: !ENV REGELWERK_EXCLUDED",
        "exclude_docs: |\n  sl/\n  !\n",
    ],
)
def test_every_way_to_say_it_counts(write_book, run, config):
    files = {"basis.yml": "exclude_docs: sl/", "rules/a.md": "A", "rules/sl/plan.md": "Zyxw"}
    root = write_book({"mkdocs.yml": config, **files})
    assert run(root, "build", env={"REGELWERK_EXCLUDED": "sl/"}).exit_code == 0
    assert leaks(root / "build") == []


@pytest.mark.parametrize(
    ("config", "code"),
    [
        ("exclude_docs: rules/sl/", "settings-excludes-nothing"),
        ("draft_docs: SL/", "settings-excludes-nothing"),
        ("exclude_docs:\n  sl/\n  *.txt", "settings-excludes-nothing"),
        ("exclude_docs: |\n  sl/ # geheim", "settings-excludes-nothing"),
        ("INHERIT: fehlt.yml", "file-missing"),
        ("exclude_docs: |\n  # Geheim\n  sl/\n\n  *.py\n  .*\n  !.htaccess", None),
        ("exclude_docs:", None),
    ],
)
def test_a_slip_that_would_publish_is_a_warning(write_book, run, config, code):
    root = write_book({"mkdocs.yml": config, "rules/sl/plan.md": "Zyxw"})
    assert findings(run, root) == ([("warning", code)] if code else [])


def test_check_warns_of_each_link_from_a_published_text_to_an_excluded_file(write_book, run):
    found = json.loads(run(write_book(BOOK), "check", "--format", "json").stdout)["diagnostics"]
    paths = [one["path"] for one in found if one["code"] == "link-excluded"]
    assert paths == ["proposals/01-bonus.md"] * 3 + ["proposals/07-mehr.md"] + ["rules/index.md"] * 6
