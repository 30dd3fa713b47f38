"""Brings the German catalogues into step with the source: one file for each layer, with an entry for each message.

Usage: update_catalogues.py [LAYER…]. New messages get an empty `msgstr`; translations follow a message that moves.
"""

from __future__ import annotations

import io
import sys
from collections.abc import Iterator
from pathlib import Path

import click
from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po, write_po

from regelwerk.cli.help_texts import PLACEHOLDER, reworded
from regelwerk.cli.main import cli
from regelwerk.messages import speaking

PACKAGE = Path(__file__).parent / "regelwerk"
GERMAN = PACKAGE / "messages" / "de"
_KEYWORDS = {"_": None, "N_": None, "ngettext": (1, 2), "pgettext": ((1, "c"), 2)}
_HEADER = """msgid ""
msgstr ""
"Language: de\\n"
"Plural-Forms: nplurals=2; plural=(n != 1);\\n"
"Content-Type: text/plain; charset=utf-8\\n"

"""


def stored() -> dict[str, Catalog]:
    return {path.stem: read_po(io.BytesIO(path.read_bytes())) for path in sorted(GERMAN.glob("*.po"))}


def extracted() -> dict[str, Catalog]:
    """The messages of each layer, with the translations that are stored for them. Entry points count as `cli`."""
    layers: dict[str, Catalog] = {}
    old = stored()
    for layer, text, context in (*_marked_texts(), *_help_texts()):
        known = (one.get(text, context) for one in (old.get(layer, Catalog()), *old.values()))
        german = next((one.string for one in known if one and one.id == text and any(one.string or "")), None)
        message = layers.setdefault(layer, Catalog("de")).add(text, german, context=context)
        message.flags.clear()
    return layers


def _marked_texts() -> Iterator[tuple[str, str | tuple[str, ...], str | None]]:
    for path in sorted(PACKAGE.rglob("*.py")):
        first, *rest = path.relative_to(PACKAGE).parts
        for _line, text, _comments, context in extract_from_file("python", path, _KEYWORDS):
            yield first if rest else "cli", text, context


def _help_texts() -> list[tuple[str, str, str | None]]:
    """Those of the commands themselves, so that none can be forgotten."""
    found = []

    def noted(text: str, context: str | None = None) -> str:
        found.append(("help", text, context))
        return text

    root = click.Context(cli)
    with speaking("en"):
        for command in filter(None, [cli, *(cli.get_command(root, name) for name in cli.list_commands(root))]):
            reworded(command, noted, lambda word: noted(word, PLACEHOLDER))
    return found


def text_of(catalogue: Catalog) -> str:
    content = io.BytesIO()
    write_po(content, catalogue, width=120, no_location=True, omit_header=True)
    return _HEADER + content.getvalue().decode().rstrip("\n") + "\n"


def main(wanted: list[str]) -> None:
    layers = extracted()
    for layer in wanted or {*layers, *stored()}:
        if layer in layers:
            (GERMAN / f"{layer}.po").write_text(text_of(layers[layer]), "utf-8", newline="\n")
        else:
            (GERMAN / f"{layer}.po").unlink(missing_ok=True)


if __name__ == "__main__":
    main(sys.argv[1:])
