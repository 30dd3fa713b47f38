"""How much room text takes. SVG cannot wrap, and the reader's font is unknown.

The widths are upper bounds for DejaVu Sans, the widest of the common sans-serif fonts.
"""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator

from regelwerk.figures.svg import FONT_SIZE

_EMS = {
    character: ems
    for ems, characters in {
        0.32: " \u00a0.,'ijlIJ‚‘’·",
        0.42: "!()-/:;[\\]|frt",
        0.56: '"*?_`cszL„“”–',
        0.64: "0123456789$abdeghknopquvxy{}EFPSTYß",
        0.70: "ABCKRVXZ",
        0.79: "&DGHNOQU",
        0.87: "#+<=>^~wM−×÷±≈→←",
        1.00: "%@mW½¼¾⅓⅔…—",
    }.items()
    for character in characters
}
_OTHER_LETTER, _OTHER_SIGN = 1.1, 1.4
_BOLDER = 1.2


def width_of(text: str, size: float = FONT_SIZE, *, bold: bool = False) -> float:
    return sum(map(_ems, text)) * size * (_BOLDER if bold else 1)


def wrapped(text: str, room: float, size: float = FONT_SIZE, *, bold: bool = False) -> list[str]:
    """Lines that fit. A word that is too long for a line of its own is broken; nothing is left out."""
    room /= size * (_BOLDER if bold else 1)
    lines: list[str] = []
    for word in filter(None, text.replace("\n", " ").split(" ")):
        if lines and width_of(f"{lines[-1]} {word}", 1) <= room:
            lines[-1] += f" {word}"
        else:
            lines += _pieces(word, room)
    return lines


def _pieces(word: str, room: float) -> Iterator[str]:
    start, used = 0, 0.0
    for index, character in enumerate(word):
        if used and used + _ems(character) > room + 1e-9:
            yield word[start:index]
            start, used = index, 0.0
        used += _ems(character)
    yield word[start:]


def _ems(character: str) -> float:
    if unicodedata.combining(character):
        return 0
    unaccented = unicodedata.normalize("NFD", character)[0]
    return _EMS.get(unaccented, _OTHER_LETTER if character.isalpha() else _OTHER_SIGN)
