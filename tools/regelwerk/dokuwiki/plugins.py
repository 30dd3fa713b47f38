"""Telling the markup of plugins from text, without knowing which plugins a wiki has."""

from __future__ import annotations

import re
from collections.abc import Iterator

from regelwerk.document.source import Span
from regelwerk.dokuwiki.typography import any_of

_VERBATIM = """
    blockdiag code2 csv dataplot ditaa flow flowchartjs graphviz latex m markdown math mermaid sortablecsv struct sxh
    uml vega"""
_OTHERS = """
    alert block box br callout caption catlist clear col color columns div fc ff figure fs hi hidden html5 icon
    ifauth inline newcolumn note nspages pagebreak pagelist panel poll searchtable sortable span spoiler tab tabbox
    tabs todo typo wrap"""
KNOWN_TAG = rf"(?i:{any_of((_VERBATIM + _OTHERS).split())})(?![\w-])"
"""Tags of common plugins. Any other name counts as a tag on a page that also closes it."""

_VERBATIM_NAME = rf"{any_of(_VERBATIM.split())}(?=[\s>])"
VERBATIM_IN_LINE = rf"<{_VERBATIM_NAME}(?:(?!</?{_VERBATIM_NAME}).)*+</{_VERBATIM_NAME}>"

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


def tables_with_blocks(text: str) -> Iterator[Span]:
    """Runs of lines in which a tag carries a table cell over several lines. Only the plugin can make sense of them."""
    start, end, offset = 0, 0, 0
    open_tags: list[str] = []
    for line in text.split("\n"):
        if open_tags or line.startswith(("|", "^")):
            start = start if open_tags else offset
            continued = bool(open_tags)
            for tag in _TAG.finditer(line):
                if tag[2] in ("WRAP", "block", "div", "hidden") and not tag[1]:
                    open_tags.append(tag[2])
                elif tag[1] and open_tags[-1:] == [tag[2]]:
                    open_tags.pop()
            end = offset + len(line)
            if continued and not open_tags and line.rstrip().endswith(("|", "^")):
                yield Span(start - 1, end + 2)  # with the rows before and after it
        offset += len(line) + 1
