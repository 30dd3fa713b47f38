"""A few builds that all tests of the site share."""

import json
import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from built_site import AWKWARD, BuiltSite, serving

PROJECT = Path(__file__).parents[2]
QUOTED = json.dumps(AWKWARD, ensure_ascii=False)
ESCAPED = AWKWARD.replace("<", "\\<").replace("*", "\\*")
QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
expect.set_options(timeout=30_000)

STRUCTURE = """\
# Größe & Gewicht

Text mit einer Liste direkt danach:
- eins
  - zwei Leerzeichen genügen
    1. und noch tiefer
- `a | b` und [zurück](index.md#start)

3. beginnt bei drei
4. vier

| Würfel | Schaden |
|---|--:|
| `a \\| b` | (2W6+1) |
| [Kampf](kampf.md#rustung-groe) | [Ordner](kampf/) | zu viel |

## Wiederholt
## Wiederholt
### `Code` und *schräg* _a_ \\*b\\* [x] {#eigen}

> Zitat mit Fußnote[^n] und „Verzögerung“.
>
> #### Im Zitat

[^n]: Sie führt zum [Kampf](kampf.md).

=== "Eins"
    Erster Reiter

=== "Zwei"
    Zweiter Reiter

```python
print("<a href='kampf.md'>")

# zwei
```

    --8<-- "mkdocs.yml"

EinSehrLangesWortOhneJedeTrennstelleEinSehrLangesWortOhneJedeTrennstelleEinSehrLangesWort

| a | b | c | d | e | f | g | h |
|---|---|---|---|---|---|---|---|
| Breitbreitbreit | Breitbreitbreit | Breitbreitbreit | Breitbreitbreit | Breitbreitbreit | f | g | h |
"""
FOREIGN = """\
---
description: '"><script>window.ran = 1</script>'
subtitle: <img src=x onerror="window.ran = 1">
---
# Fremdes

<script>window.ran = 1</script>

<div class="mermaid" id="__config" onclick="window.ran = 1" style="color: #900; background: url(//127.0.0.1:9/x)">

## Im Kasten

Markdown mit [Link](kampf.md) und <a class="x" href="kampf/index.md">rohem Link</a>.

</div>

<a class="x" href=" jAva&#x09;script:window.ran = 1">roh</a> [markdown](javascript:window.ran=1)
<svg onload="window.ran = 1"><a xlink:href="javascript:window.ran=1">im Bild</a></svg>
<img class="x" src="Karte groß.svg" onload="window.ran = 1" alt="Karte"> <iframe src="http://127.0.0.1:9/"></iframe>
![Fern](http://127.0.0.1:9/fern.png) ![Nah](Karte%20groß.svg){width=20 onload="window.ran = 1"}

## Danach

<p title="<a href=" id="> x">Ende</p>
"""
IMPORTED = """\
## Aus dem Wiki

`<WRAP tip>`{=dokuwiki}

Ein **Tipp** zu [Würfeln](wp>Würfel), `<color #900>`{=dokuwiki}rot`</color>`{=dokuwiki}, [fehlt](fehlt.md).

`</WRAP>`{=dokuwiki}

`~~NOTOC~~`{=dokuwiki} `{{page>kampf}}`{=dokuwiki} ![Karte](Karte%20groß.svg){width=40 align=right}

| Waffe | Schaden |
|---|---|
| Axt {header} | 1W8 |
| Beil {header} | ^^ |
| unbewaffnet | << |
"""
TEXTS = f"""\
# {ESCAPED}

## Zweitens {ESCAPED}

```action
name: wild
title: {QUOTED}
Art: Aktion
VZ: 4
```

```scene
resolver: timeline
title: {QUOTED}
figures: {{{QUOTED}: 1, Brakk: 9}}
steps:
  - {{who: {QUOTED}, does: wild, expect: {{ini: 5}}}}
```
"""


def proposal(title, status, owner, page, old, new, more=""):
    patch = f"```patch\npage: {page}\ndo: substitute\nold: {old}\nnew: '{new}'\n```"
    head = f"---\ntitle: {title}\nstatus: {status}\nowner: {owner}\n{more}---"
    return f"{head}\n\nKurz gesagt.\n\n{patch}\n\n## Notizen\n\n- 24.12.2026: {ESCAPED}\n"


AWKWARD_BOOK = {
    "mkdocs.yml": f"site_name: {QUOTED}\nrepo_url: https://github.com/example/example\n",
    "rules/index.md": "# Start\n\n- [Waffen](Große%20Waffen.md): alles darüber\n- [Kampf](kampf.md)\n",
    "rules/Große Waffen.md": STRUCTURE,
    "rules/kampf.md": "# Kampf\n\n## Rüstung & Größe\n\nDie Parade kostet acht Punkte, siehe [Fremdes](fremdes.md).\n",
    "rules/kampf/index.md": "# Kampf im Ordner\n\nEin Hieb.\n",
    "rules/kampf/README.md": "# Lies mich\n",
    "rules/fremdes.md": FOREIGN,
    "rules/wiki.md": IMPORTED,
    "rules/texte.md": TEXTS,
    "rules/Karte groß.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>',
    "proposals/01-wild.md": proposal(QUOTED, "offen", QUOTED, "kampf.md", "acht", "**sechs**"),
    "proposals/02-hieb.md": proposal("Hieb", "geändert", "Änne", "kampf/index.md", "Hieb", "Stich", "requires: [1]\n"),
    "proposals/03-nein.md": proposal("Nein", "verworfen", "Änne", "kampf.md", "Parade", "Abwehr"),
}


@pytest.fixture(scope="session")
def bundled(run, tmp_path_factory):
    root = tmp_path_factory.mktemp("gebündelt")
    for name in ("rules", "proposals", "overrides"):
        shutil.copytree(PROJECT / name, root / name)
    shutil.copy(PROJECT / "mkdocs.yml", root)
    result = run(root, "build")
    assert result.exit_code == 0, result.output
    return BuiltSite(root, root / "build/site", result.output)


@pytest.fixture(scope="session")
def awkward_root(tmp_path_factory):
    """It borrows the bundled timeline's rules, so that a scene can be played."""
    root = tmp_path_factory.mktemp("sperrig")
    shutil.copytree(PROJECT / "rules/spielregeln", root / "rules/spielregeln")
    for name, content in AWKWARD_BOOK.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(content, "utf-8")
    return root


def build_awkward(run, root, engine):
    result = run(root, "build", "--keep-going", "--engine", engine, "--out", root / engine)
    assert "Site: " in result.output, result.output
    return BuiltSite(root, root / engine / "site", result.output)


@pytest.fixture(scope="session")
def awkward(run, awkward_root):
    return build_awkward(run, awkward_root, "mkdocs")


@pytest.fixture(scope="session")
def awkward_zensical(run, awkward_root):
    pytest.importorskip("zensical")
    return build_awkward(run, awkward_root, "zensical")


@pytest.fixture(params=["awkward", "awkward_zensical"])
def each_engine(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(params=["bundled", "awkward", "awkward_zensical"])
def each_site(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="module")
def browser(chromium_path):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path, args=QUIET)


@pytest.fixture
def visit(browser):
    """Open a page. Whatever a test does there, no error may be logged, and nothing asked of another host."""
    faults = []

    def open_page(site, url="", **options):
        root = stack.enter_context(serving(site.folder))
        context = stack.enter_context(
            browser.new_context(**{"viewport": {"width": 1280, "height": 800}, "base_url": root, **options})
        )
        context.route(
            lambda asked: not asked.startswith(root), lambda one: (faults.append(one.request.url), one.abort())
        )
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda problem: faults.append(str(problem)))
        page.goto(url or ".")
        return page

    with ExitStack() as stack:
        yield open_page
    assert faults == []
