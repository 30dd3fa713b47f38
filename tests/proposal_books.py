"""A small book, and proposals for it, that the tests of the workflow share."""

import json
import textwrap

KAMPF = """\
# Kampf

Einführung in den Kampf.

## Aktionen

- Attacke
- Rückzug

### Attacke

**Dauer.** Die Attacke dauert [8 IP]{= attacke_vz}.

```rules
attacke_vz = 8
bonus = 1
malus = 1
summe = bonus + malus
```

## Reaktionen

### Parade

**Dauer.** Die Parade dauert 6 IP.

Sie gelingt nur mit einer Waffe in der Hand.

### Ausweichen

| Rüstung | Abzug |
|---|---|
| Leder | 1 |
| Kette | 2 |

Die Summe bleibt [ja]{= summe <= 3} erträglich.
"""
START = "# Start\n\nSiehe [Parade](kampf.md#parade) und [Größe](welt/größe.md).\n"
GROESSE = "# Größe\n\nZurück zum [Kampf](../kampf.md).\n"
PAGES = {"rules/kampf.md": KAMPF, "rules/index.md": START, "rules/welt/größe.md": GROESSE}


def patch(keys, text=None):
    """`keys` is YAML with ` | ` for line ends. The page is kampf.md, unless it names another."""
    head = keys.replace(" | ", "\n")
    head = head if "page:" in head or "part:" in head else f"page: kampf.md\n{head}"
    return f"````patch\n{head}\n" + ("" if text is None else f"---\n{textwrap.dedent(text).strip()}\n") + "````\n"


def proposal(*parts, title="Änderung", status="offen", header=""):
    lines = ["---", f"title: {title}", f"status: {status}", *filter(None, header.split(" | ")), "---"]
    return "\n".join(lines) + "\n\n" + "\n".join(parts)


def substitution(old, new, place=""):
    return patch(" | ".join(filter(None, [place, "do: substitute", f'old: "{old}"', f'new: "{new}"'])))


FASTER = patch('section: Reaktionen > Parade | paragraph: "Dauer." | do: replace', "**Dauer.** Die Parade dauert 4 IP.")
FINTE = patch("section: Aktionen | do: end | name: A", "# Finte\n\nDie Finte täuscht den Gegner.")


def snapshot(root):
    files = (path for path in root.rglob("*") if path.is_file() and ".regelwerk" not in path.parts)
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in files}


def findings(run, root, *options):
    found = json.loads(run(root, "check", "--format", "json", *options).stdout)["diagnostics"]
    return [(one["severity"], one["code"]) for one in found]
