"""Telling the markup of plugins from text, without knowing which plugins a wiki has."""

from __future__ import annotations

import re
from collections.abc import Iterator

from regelwerk.document.source import Span
from regelwerk.dokuwiki.typography import any_of

_VERBATIM = """
    blockdiag code2 csv dataplot ditaa flow flowchartjs form graphviz latex m markdown math mermaid sortablecsv struct
    sxh uml vega"""
_OTHERS = """
    alert block box br callout caption catlist clear col color columns div fc ff figure fs hi hidden html5 icon
    ifauth imgref inline newcolumn note nspages pagebreak pagelist panel poll searchtable sortable span spoiler tab
    tabbox tabref tabs todo typo wrap"""
KNOWN_TAG = rf"(?i:{any_of((_VERBATIM + _OTHERS).split())})(?![\w-])"
"""Tags of common plugins. Any other name counts as a tag on a page that also closes it."""

_VERBATIM_NAME = rf"{any_of(_VERBATIM.split())}(?=[\s>])"
VERBATIM_IN_LINE = rf"<{_VERBATIM_NAME}(?:(?!</?{_VERBATIM_NAME}).)*+</{_VERBATIM_NAME}>"

COLUMN_WIDTHS = re.compile(r"\|(<[\w%. -]{1,500}>)\|[ \t]*\n")
"""The line with which the tablewidth plugin starts a table."""
CELL_COLOUR = r"@(?:#[0-9A-Fa-f]{3,6}|[A-Za-z]{3,20}):"
"""How the cellbg plugin starts a cell."""
FOLD = r"(?<=\n)\+{4}(?:[^+|\n]{0,200}+\||(?=[ \t]*+\n))"
"""The folded plugin hides what stands between `++++ Title |` and `++++`."""
FORMULA = r"\$\$(?:[^$\n]|\n(?!\n)){1,2000}+\$\$"
"""For the mathjax and katex plugins."""

_CARRIERS = ("WRAP", "block", "div", "hidden")
_CARRIER_CLOSERS = tuple(f"</{name}>" for name in _CARRIERS)
_CARRIER_TAG = re.compile(rf"<(/?)({any_of(_CARRIERS)})(?:\s[^<>]*+)?(?<!/)>")
LINE_START_IN_CELL = rf"\n[ \t\n]*+(?:(?:(?<=  )|(?<=\t))[-*] ?|{any_of(_CARRIER_CLOSERS)})?"

_KNOWN = re.compile(KNOWN_TAG)
_TAG = re.compile(r"<(/?)([A-Za-z][\w-]*)(?=[\s>/=])", re.ASCII)
_VERBATIM_TAG = re.compile(rf"<(/?)({_VERBATIM_NAME})")
_DATA_BLOCK = re.compile(r"^-{4,} *(?:data\w+|struct \w+)\b.*\n(?:(?!----).*\n)*+-{4,}", re.MULTILINE)
_LONG_MACRO = re.compile(r"~~[A-Z]{3,}+[^~\n]*+\n[^~]*+~~")


def tag_names(text: str) -> frozenset[str]:
    """The names that are tags on this page."""
    return frozenset(tag[2] for tag in _TAG.finditer(text) if tag[1] or _KNOWN.fullmatch(tag[2]))


def verbatim_ranges(text: str) -> Iterator[Span]:
    """Elements of several lines whose content is another language, such as a diagram. None of it may be converted."""
    opened: dict[str, int] = {}
    for tag in _VERBATIM_TAG.finditer(text):
        if not tag[1]:
            opened[tag[2]] = tag.start()
        elif tag[2] in opened and text.find("\n", start := opened.pop(tag[2]), tag.end()) >= 0:
            yield Span(start, tag.end() + 1)
    yield from (Span(*block.span()) for pattern in (_DATA_BLOCK, _LONG_MACRO) for block in pattern.finditer(text))


def carried_cells(text: str) -> Iterator[Span]:
    """Elements that start in a table's row and end on a later line. Their plugin keeps the cell open meanwhile."""
    found: list[Span] = []
    opened: list[tuple[str, int]] = []
    offset = 0
    for line in text.split("\n"):
        if opened or line.startswith(("|", "^")):
            for tag in _CARRIER_TAG.finditer(line):
                if not tag[1]:
                    opened.append((tag[2], offset + tag.start()))
                elif opened and opened[-1][0] == tag[2] and (start := opened.pop()[1]) < offset and not opened:
                    found.append(Span(start, offset + tag.end()))
            if not opened:
                yield from found if line.rstrip().endswith(("|", "^")) else ()
                found = []
        offset += len(line) + 1


def ends_carried_cell(markup: str) -> bool:
    return markup.endswith(_CARRIER_CLOSERS) and "\n" in markup
