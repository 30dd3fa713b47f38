"""Writing Typst in which authors' text stays text: all of it stands in string literals."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Collection, Iterable

_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
_SPACES = re.compile(r"[ \t\n]+")
_APOSTROPHE = re.compile(r"(?<=\w)'(?=\w)")
_QUOTE = re.compile(r"""(["'])""")
_LONG_RUN = re.compile(r"[^\s/-]{25,}")
_TIED = re.compile(r"(?:(?<=\d)|(?<=\b[IVX])) (?=(?:[A-Z]{2,3}|m|cm|km|kg|ft|lb)\b|%)|(?<=(?<!\S)[−+]) (?=[IVX]+\b)")
"""A number stays with its unit, and a sign with its numeral."""
_LONGEST_WORD = 45
_LATIN_WORD = re.compile(r"\W*[A-Za-zÀ-ž]+\W*")
_AFTER_SIGN = re.compile(r"(?<=[.,;:_=&?(+])(?=[^\W\d_])")
_PIECE = 8
_TARGET = re.compile("\0([^\0]*)\0")
"""No literal holds this character."""


class Code(str):
    """A finished Typst expression. Any other string is text."""


class Markup(str):
    """Finished Typst markup."""


Value = str | bool | float | None | Iterable["Value"]
NOTHING = Markup()
CUT = "\1"
"""Stands where a long float may be cut in two. No literal holds it."""


def value(one: Value) -> Code:
    if isinstance(one, Code):
        return one
    if isinstance(one, Markup):
        return Code(f"[{one}]")
    if isinstance(one, str):
        escaped = _UNPRINTABLE.sub(" ", one).replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
        return Code(f'"{escaped}"')
    if one is None or isinstance(one, bool):
        return Code(str(one).lower())
    if isinstance(one, int | float):
        return Code(round(one, 3))
    return Code(f"({''.join(f'{value(item)},' for item in one)})")


def expression(function: str, /, *arguments: Value, **named: Value) -> Code:
    """Named arguments that are None are left out."""
    given = (f"{key.replace('_', '-')}:{value(one)}" for key, one in named.items() if one is not None)
    return Code(f"{function}({','.join([*given, *map(value, arguments)])})")


def call(function: str, /, *arguments: Value, **named: Value) -> Markup:
    return Markup(f"#{expression(function, *arguments, **named)};")


def points(length: float) -> Code:
    return Code(f"{length:.2f}pt")


def joined(parts: Iterable[Markup], between: str = "") -> Markup:
    return Markup(between.join(filter(None, parts)))


def pieces(content: Markup) -> list[Markup]:
    return [Markup(piece) for piece in content.split(CUT) if piece.strip()] or [NOTHING]


def text(words: str, *, literal: bool = False) -> Markup:
    """Unless it is `literal`, typewriter quotes become those of the book's language."""
    words = spaced(words)
    if literal or not _QUOTE.search(words):
        return Markup(f"#{value(words)};") if words else NOTHING
    parts = _QUOTE.split(_APOSTROPHE.sub("’", words))
    return Markup("".join(part if at % 2 else text(part, literal=True) for at, part in enumerate(parts)))


def spaced(words: str) -> str:
    return breakable(_TIED.sub("\u00a0", _SPACES.sub(" ", words)))


def breakable(words: str, *, hyphenates: bool = True) -> str:
    """A run that no rule of hyphenation would break must not leave its column."""

    def broken(found: re.Match[str]) -> str:
        run = found[0]
        if hyphenates and len(run) <= _LONGEST_WORD and may_hyphenate(run):
            return run
        if len(parts := _AFTER_SIGN.split(run)) > 1:
            return "\u200b".join(breakable(part, hyphenates=hyphenates) for part in parts)
        return "\u200b".join(run[at : at + _PIECE] for at in range(0, len(run), _PIECE))

    return _LONG_RUN.sub(broken, words)


def may_hyphenate(word: str) -> bool:
    """The rules for German and English know only Latin letters."""
    return bool(_LATIN_WORD.fullmatch(word))


def name_for(words: str) -> str:
    """For labels and files. It tells nothing of the words, and needs no quoting."""
    return hashlib.sha256(words.encode(errors="replace")).hexdigest()[:12]


def label(page: str, anchor: str = "") -> Code:
    return Code(f"<{name_for(page)}{'-' + name_for(anchor) if anchor else ''}>")


def target(page: str, anchor: str = "") -> Code:
    """A label that may turn out not to exist. `with_targets` decides."""
    return Code(f"\0{label(page, anchor)}\0")


def with_targets(source: str, labels: Collection[str]) -> str:
    """An anchor that is not printed gives way to the top of its page."""

    def existing(found: re.Match[str]) -> str:
        return next((one for one in (found[1], found[1].partition("-")[0] + ">") if one in labels), "none")

    return _TARGET.sub(existing, source)
