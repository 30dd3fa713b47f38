"""Where a page's metadata ends and its text begins."""

from __future__ import annotations

import re
from dataclasses import replace

from regelwerk.document.diagnostics import BookError, Diagnostic, warning
from regelwerk.document.source import Source, Span
from regelwerk.document.yaml_reader import read_yaml
from regelwerk.messages import _

_FENCED = re.compile(r"\n*---[^\S\n]*\n(.*?)^(?:---|\.\.\.)[^\S\n]*$\n?", re.DOTALL | re.MULTILINE)
_STARTS_LIKE_YAML = re.compile(r"(?:[ \t]*(?:#.*)?\n)*+(?:\Z|[ \t]*[\"']?\w[\w-]*[\"']? *:|\{)")
_BARE = re.compile(r"(?:(?:[a-z][a-z0-9_-]*|Title|Description):(?!//).*\n(?: {4}.*\n)*+)++(?=\n*#)")
_NEARLY_FENCED = re.compile(r"\n*(---)[^\S\n]*\n(?:(?!---|#).+\n)*?[a-z][\w-]*:(?!//)")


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


def front_matter_problems(source: Source) -> list[Diagnostic]:
    """Warnings, since the page itself can be read without it."""
    span, __ = find_front_matter(source.text)
    if span is None:
        if not (nearly := _NEARLY_FENCED.match(source.text)):
            return []
        message = _("This looks like front matter, but readers see it as text.")
        hint = _("Write each of its lines as `key: value`, and close it with a line `---`.")
        return [warning("markdown-front-matter", source.locate(Span(*nearly.span(1))), message, hint)]
    try:
        read_yaml(source.excerpt(*span)).entries()
    except BookError as problem:
        said = _("So none of this page's front matter counts, and readers do not see it.")
        return [
            replace(one.as_warning(), code="markdown-front-matter", message=one.message + "\n" + said)
            for one in problem.diagnostics
        ]
    return []
