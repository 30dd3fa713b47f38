"""Any text as a YAML value that reads back as exactly that text."""

from __future__ import annotations

import re
import unicodedata

_OTHER_TYPES = ("null", "no", "yes", "true", "false", "on", "off", "y", "n")
_BARE = re.compile(r"(?:[\w+−±½¼¾(]|-\d)(?:[\w +−–±½¼¾×÷().%/'&>-]*[\w½¼¾().%+])?")
_BARE_ON_A_LINE = re.compile(r"[\w+−±„(](?!.*(?:: | #|[: ]$)).*")
_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}


def yaml_text(text: str) -> str:
    """Quoted also where another program would read a number or a flag."""
    return yaml_value(text) if re.match(r"[^\W\d]", text) and text.lower() not in _OTHER_TYPES else quoted(text)


def yaml_value(text: str, *, alone: bool = False) -> str:
    """Quoted only where it must be. A value that stands `alone` after its key may hold commas and brackets."""
    return text if (_BARE_ON_A_LINE if alone else _BARE).fullmatch(text) and _is_visible(text) else quoted(text)


def quoted(text: str) -> str:
    """Umlauts stay readable, unless composing the file, as reading it does, would change the text."""
    readable = "".join(_spelt(char, escape=not char.isprintable()) for char in text)
    if unicodedata.is_normalized("NFC", readable):
        return f'"{readable}"'
    return '"' + "".join(_spelt(char, escape=not " " <= char <= "~") for char in text) + '"'


def yaml_lines(text: str, indent: int) -> str:
    """Line by line below its key, which is indented so far, unless an editor that trims lines could change it."""
    lines = text.split("\n")
    if len(lines) == 1 or not lines[-1] or not all(_is_visible(line) and not line.endswith(" ") for line in lines):
        return quoted(text)
    return "|2-" + "".join(f"\n{' ' * (indent + 2)}{line}" if line else "\n" for line in lines)


def _spelt(char: str, escape: bool) -> str:
    if char in _ESCAPES or not escape:
        return _ESCAPES.get(char, char)
    return f"\\u{ord(char):04x}" if ord(char) <= 0xFFFF else f"\\U{ord(char):08x}"


def _is_visible(line: str) -> bool:
    return line.replace("\u00a0", " ").isprintable() and unicodedata.is_normalized("NFC", line)
