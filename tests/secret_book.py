"""A book in which the planted word stands in every kind of part that its edition `spieler` leaves out."""

import gzip
import re

from proposal_books import patch, proposal, substitution

PLANTED = re.compile(rb"zyxw", re.IGNORECASE)
PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1\0\0\0\1\x08\x06\0\0\0\x1f\x15\xc4\x89"
CONFIG = """\
site_name: Spiel
site_url: https://example.org/
docs_dir: rules
theme: material
plugins:
  - tags
  - regelwerk:
      editions:
        spieler: {without: [spielleitung, abenteuer/]}
        runde: {without: [spielleitung, abenteuer/], with: [1, 3, 12]}
        alles: {}
"""
START = """\
# Start

Siehe [den Plan](abenteuer/zyxw.md#zyxw_plan), [den Feind](feind-zyxw.md), [die Falle](kampf.md#zyxw_falle) und
[den Kampf](kampf.md). Die SC kennen die NSC, und ![die Karte](abenteuer/zyxw-plan.png) nicht.

Der Drache hat []{= zyxw_drache} LP, der Ork []{= monster[ork].schatz} Münzen.

![Offen](offen.png)

![[kampf]]

![[kampf#Zyxw Falle]]

![[feind-zyxw]]

```{=dokuwiki}
{{page>kampf}}
```
"""
KAMPF = """\
# Kampf

Ein Schlag trifft oft.[^beide]

```rules
bonus = 1
```

!!! spielleitung "Zyxw im Titel"
    ## Zyxw Falle

    Zyxw lauert hinter der dritten Säule im alten Tempel.[^sl][^beide] Siehe [Ork](monster/ork.md), ![Zyxw][bild].

    ![Zyxw](zyxw-kasten.png) ![Zyxw](offen.png)

    ```rules
    zyxw_drache = 70
    zyxw_wut = bonus + 2
    ```

    ```example
    # Zyxw
    >>> zyxw_wut > 0
    ja
    ```

    ```odds
    title: Zyxw
    parameter: n
    values: 1..2
    series:
      Zyxw: chance(W6 + bonus + n > 5)
    ```

    ```table
    name: fallen
    ```

    | Zyxw | Wert |
    |---|---|
    | [Zyxw Grube](monster/ork.md) | 3 |
    | Zyxw Netz ![Zyxw](zyxw-zelle.png) | 4 |

    ```table
    name: zyxw_beute
    file: zyxw-beute.csv
    ```

## Parade

Sie dauert lange.

> [!spielleitung] Zyxw
> Zyxw pariert immer.

- Schild hoch
- Ducken

    ??? spielleitung
        Zyxw duckt sich nie.

- Fliehen

```list
of: fallen
```

## Rast

Eine Rast heilt. <!-- Zyxw im Kommentar -->

[^sl]: Zyxw in der Fußnote.
[^beide]: Meistens.

[bild]: zyxw-verweis.png
"""
BESTIARY = """\
# Monster

```table
name: monster
pages: "*.md"
```

```list
of: monster
columns: [title, lp, schwaeche]
group: schwaeche
```

!!! spielleitung
    ```table
    name: zyxw_tiere
    pages: "*.md"
    ```

    ```list
    title: Zyxw
    of: zyxw_tiere
    where: lp > 7
    ```
"""
BROUGHT = """

!!! spielleitung "Zyxw"
    #### Zyxw

    Zyxw schleicht bei Nacht um das ganze Lager herum.[^zyxw_a] ![Zyxw](zyxw-neu.png) ![Zyxw](zyxw.png)

    ```rules
    zyxw_a = 5
    ```

    Zyxw hat [5]{= zyxw_a}.

[^zyxw_a]: Zyxw
"""
HIDDEN = "---\naudience: spielleitung\ntags: [Zyxw]\n---\n"
BOOK = {
    "mkdocs.yml": CONFIG,
    "rules/index.md": START,
    "rules/kampf.md": KAMPF,
    "rules/glossar.md": "# Glossar\n\n| Wort | Sinn |\n|---|---|\n| SC | Figuren |\n\n"
    "!!! spielleitung\n    ```table\n    name: kurz\n    ```\n\n"
    "    | Wort | Sinn |\n    |---|---|\n    | NSC | Zyxw |\n",
    "rules/feind-zyxw.md": HIDDEN + "# Zyxw\n\n[Kampf](kampf.md) ![Z](zyxw-feind.png)\n\nZyxw hat []{= bonus} Köpfe.\n",
    "rules/abenteuer/zyxw.md": "# Zyxw Plan\n\n[Kampf](../kampf.md) ![Z](../zyxw-weg.png)\n",
    "rules/monster/index.md": BESTIARY,
    "rules/monster/ork.md": "# Ork\n\n**LP:** 12\n\n!!! spielleitung\n    **Schwäche:** Zyxw\n\n    **Schatz:** 9\n",
    "rules/monster/wolf.md": "# Wolf\n\n**LP:** 7\n\n**Schwäche:** Feuer\n",
    "rules/monster/zyxw.md": HIDDEN + "# Zyxw\n\n**LP:** 99\n",
    "rules/zyxw-beute.csv": "Zyxw,Wert\nZyxw,1\n",
    "rules/offen.png": PNG,
    **{
        f"rules/{name}.png": PNG + b"Zyxw"
        for name in (
            "abenteuer/zyxw-plan",
            *(f"zyxw-{one}" for one in ("kasten", "zelle", "verweis", "feind", "weg", "neu")),
        )
    },
    "proposals/01-bonus.md": proposal(
        "Anders als [der andere](02-zyxw.md).\n\n!!! spielleitung\n    Zyxw wird wütend. ![Z](zyxw.png)\n",
        substitution("bonus = 1", "bonus = 2"),
        patch("section: Parade | do: end", "Siehe [dort](#zyxw_falle) und [da](feind-zyxw.md)."),
        substitution("7", "8", "page: monster/wolf.md"),
        title="Mehr Bonus",
    ),
    "proposals/02-zyxw.md": proposal(substitution("= 70", "= 80"), title="Zyxw"),
    "proposals/03-kasten.md": proposal(
        patch("page: monster/wolf.md | do: end", "!!! spielleitung\n    Zyxw"), title="Zyxw"
    ),
    "proposals/04-absatz.md": proposal(patch("paragraph: Zyxw pariert | do: after", "Oder?"), title="Zyxw"),
    "proposals/05-zitat.md": proposal("Wieso lauert hinter der dritten Säule im alten Tempel Zyxw?\n"),
    "proposals/06-neu.md": proposal(patch("page: neu.md | do: create", HIDDEN + "# Neu"), title="Zyxw"),
    "proposals/07-danach.md": proposal(title="Zyxw", header="requires: [2]"),
    "proposals/08-alt.md": proposal(
        substitution("nie", "selten"), "## Notizen\n\n- 24.12.2026: Zyxw\n", status="verworfen"
    ),
    "proposals/09-eigen.md": proposal(title="Zyxw", header="audience: spielleitung"),
    "proposals/10-kommentar.md": proposal(substitution("Zyxw im Kommentar", "Zyxw bleibt"), title="Anmerkung"),
    "proposals/11-feind.md": proposal(patch("page: feind-zyxw.md | do: end", "Mehr."), title="Zyxw"),
    "proposals/12-finte.md": proposal(
        patch("page: finte.md | do: create", "# Finte\n\nSie täuscht." + BROUGHT),
        patch("section: Rast | do: end", "### Wache\n\nEiner wacht." + BROUGHT.replace("_a", "_b")),
        title="Die Finte",
    ),
    "proposals/zyxw.png": PNG + b"Zyxw",
}


def leaks(*folders):
    """Each file that has the planted word in its name or its content, with the words around it."""
    files = {path: path.relative_to(top).as_posix() for top in folders for path in top.rglob("*") if path.is_file()}
    assert files
    found = {}
    for path, name in files.items():
        content = name.encode() + (gzip.decompress if path.suffix == ".gz" else bytes)(path.read_bytes())
        if word := PLANTED.search(content):
            found[name] = content[max(0, word.start() - 60) : word.end() + 40]
    return found
