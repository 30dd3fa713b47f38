"""Keeping text as text. A word that the wiki would take for markup is wrapped in `%%`; all others stay as they are."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache

from regelwerk.document import tree
from regelwerk.dokuwiki import plugins, targets, typography

NOTHING = "%%%%"
"""Shows nothing, and keeps what stands on both sides of it apart."""

# Every branch starts with a plain character, which lets the search skip ordinary text quickly.
_SUSPECT = re.compile(
    "|".join(map(re.escape, "*/_'[]{()%~\\<>=:;^|×\t\n")) + r"|--|\.[^ ]|8-|x[0-9]|X[0-9]|LOL|FIXME|DELETEME"
)
_MARKUP = (
    r"\*\*|//|__|''|\[\[|\{\{|\(\(|%%|\\\\|~~(?=[A-Za-z])|==(?= *(?:\n|\Z))",
    rf"<(?:/[A-Za-z]|(?:code|file)\b|(?:nowiki|su[bp]|del|html|HTML|php|PHP)>|{plugins.KNOWN_TAG}|{targets.MAIL}>)",
    typography.SIGN,
    rf"(?:(?<![A-Za-z0-9])|(?=[:;=^]))(?:{typography.SMILEY}|{typography.FACTOR}[xX][0-9]++)(?![A-Za-z0-9])",
    rf"(?<![A-Za-z0-9])(?:{targets.SCHEME}|{targets.HOST})",
)
_TIMES = re.compile(rf"(?<![\w×])({typography.FACTOR})×(?=[0-9]++(?![\w×]))", re.ASCII)
"""`3×4` is written as `3x4`, which the wiki shows as it was. A literal × is hidden from this pattern meanwhile."""
_LITERAL_TIMES = "\ud801"
_WORD = re.compile(r"[^ ]+")


@cache
def _markup(in_cell: bool, in_note: bool) -> re.Pattern[str]:
    return re.compile("|".join([*_MARKUP, *[r"[|^]|:::"] * in_cell, *[r"\)\)"] * in_note]), re.ASCII)


def is_harmless(text: tree.Text) -> bool:
    """A quick test that most text passes."""
    return not text.literal and not _SUSPECT.search(text.text)


def escape(run: Sequence[tree.Text], before: str, after: str, in_cell: bool, in_note: bool) -> str:
    """`before` and `after` are the markup on both sides; they are empty at the edge of a cell or item."""
    if len(run) == 1 and is_harmless(run[0]) and not after.startswith("("):
        return run[0].text
    text = "".join(_LITERAL_TIMES if one.literal and one.text == "×" else one.text for one in run)
    text = text.replace("\n", " ").replace("\t", " ")
    marked = bytearray(len(text))  # 1: part of what looks like markup; 2: literal
    for found in _markup(in_cell, in_note).finditer(text + after[:3]):
        if found.start() < len(text):
            marked[found.start()] = 1
    starts_line = before == "\n" and text.startswith(("|", "^", ">"))
    if starts_line or (before == "]" and text.startswith("]")):
        marked[0] = 1
    offset = 0
    for one in run:
        if one.literal and one.text != "×":
            marked[offset : offset + len(one.text)] = b"\2" * len(one.text)
        offset += len(one.text)
    return "".join(_pieces(text, marked, after)).replace(_LITERAL_TIMES, "×")


def escape_code(text: str, in_cell: bool, in_note: bool) -> str:
    """What goes between `''` and `''`. Here quote marks and acronyms stay plain as well."""
    text = text.replace("\n", " ")
    unsafe = _markup(in_cell, in_note).search(text + "'") or typography.ADORNED.search(text)
    return verbatim(text) if unsafe else text


def verbatim(text: str) -> str:
    if "%%" not in text and not text.endswith("%"):
        return f"%%{text}%%"
    return "<nowiki>" + text.replace("</nowiki>", "</no</nowiki><nowiki>wiki>") + "</nowiki>"


def _pieces(text: str, marked: bytearray, after: str) -> Iterator[str]:
    done = 0
    for start, end in _marked_words(text, marked):
        yield _TIMES.sub(r"\1x", text[done:start])
        done = start
        for found in typography.ADORNED.finditer(text, start, end):
            if marked[found.start()] != 2:
                yield (verbatim(text[done : found.start()]) if done < found.start() else "") + found[0]
                done = found.end()
        yield verbatim(text[done:end]) if done < end else ""
        done = end
    yield _TIMES.sub(r"\1x", text[done:] + after[:1])[: len(text) - done]


def _marked_words(text: str, marked: bytearray) -> list[tuple[int, int]]:
    """Neighbouring words share one range."""
    ranges: list[tuple[int, int]] = []
    for word in _WORD.finditer(text) if any(marked) else ():
        start, end = word.span()
        if any(marked[start:end]):
            ranges.append((ranges.pop()[0] if ranges and ranges[-1][1] + 1 == start else start, end))
    return ranges
