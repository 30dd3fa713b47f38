"""Where a page's metadata ends and its text begins."""

from __future__ import annotations

import re

from regelwerk.document.source import Span

_FENCED = re.compile(r"\n*---[^\S\n]*\n(.*?)^(?:---|\.\.\.)[^\S\n]*$\n?", re.DOTALL | re.MULTILINE)
_STARTS_LIKE_YAML = re.compile(r"(?:[ \t]*(?:#.*)?\n)*+(?:\Z|[ \t]*[\"']?\w[\w-]*[\"']? *:|\{)")
_BARE = re.compile(r"(?:(?:[a-z][a-z0-9_-]*|Title|Description):(?!//).*\n(?: {4}.*\n)*+)++(?=\n*#)")


def find_front_matter(text: str) -> tuple[Span | None, int]:
    """The metadata's span, and the offset of the first line after it.

    MkDocs also takes bare `key: value` lines. So that a first sentence like `Beispiel: …` stays text, they count only
    with keys in lower case and with a heading straight after them.
    """
    if (fenced := _FENCED.match(text)) and _STARTS_LIKE_YAML.match(fenced[1]):
        return Span(*fenced.span(1)), fenced.end()
    if bare := _BARE.match(text):
        return Span(*bare.span()), bare.end()
    return None, 0
