"""Noticing DokuWiki markup in Markdown, where it is only text.

What other tools also write is left alone: Obsidian's `[[Waffen]]` and `==wichtig==`, and Jekyll's `{{ page.title }}`.
"""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator

from regelwerk.document.diagnostics import Diagnostic, warning
from regelwerk.document.source import Source, Span
from regelwerk.messages import _

WIKI_TAGS = ("<WRAP", "<wrap", "<nowiki")
"""To Markdown, a line that starts with one of these opens a block of HTML."""

_SIGN = re.compile(r"\^|==|\[\[|\{\{|//(?<!://)|''|\\\\|\(\(|~~NO|<WRAP|<wrap|<nowiki")
"""Most text has none of these, and is passed over quickly."""
_LINE_START = r"^[ \t>]*+"
_LINE_END = r"[ \t]*+$"
_ENDINGS = "png|jpe?g|gif|svg|webp|pdf|mp[34]|og[gv]|wav|webm|zip|od[st]|docx?|xlsx?"
_FORMS = (
    rf"{_LINE_START}\^(?!\^)(?: [^|^\n]*+[|^]|[^|^\n]++[|^][^|^\n]*+[|^])(?:.*[|^])?{_LINE_END}",
    rf"{_LINE_START}\|.* \^{_LINE_END}",
    rf"{_LINE_START}(?:={{3,}}+|== )[^=\n].*=={_LINE_END}",
    r"\[\[ ?(?:[\w.~-]*+:(?! )|[a-zA-Z0-9.]++>)[^\[\]\n]{0,300}+\]\](?!\()",
    r"\{\{ *+(?!(?:site|page|include)\.)(?:[a-z]++>[^{}\n]{0,300}+"
    rf"|[\w:./~-]{{1,300}}\.(?i:{_ENDINGS})(?:[?#][\w&=-]*+)? *+(?:\|[^{{}}\n]{{0,300}}+)?)\}}\}}",
    r"(?<![\w:/])//(?=[^\s/])(?:[^/\n]|/(?!/)){1,300}+(?<![\s:])//(?!/)",
    r"(?<![\w'])''(?=\w)[^'\n]{1,300}+''(?![\w'])",
    r"(?<!\()\(\((?=[^\W\d]{2})[^()\n]{3,1000}+\)\)",
    r"\\\\(?=[ \n])",
    r"~~NO(?:TOC|CACHE)~~|<(?:WRAP|wrap|nowiki)(?: [^<>\n]{0,200}+)?>",
)
_NO_PROSE = (
    r"(?<!`)(?P<ticks>`++)(?s:.{1,2000}?)(?<!`)(?P=ticks)(?!`)",
    r"\\[^\w\s]",
    r"\]\([^()\n]{0,2000}+\)",
    r"\]\{=[^}]{0,2000}+\}",
    r"\$\$[^$]{1,2000}+\$\$",
    r"<!--(?s:(?!<!--).){0,2000}?-->|<[a-zA-Z][^<>]{0,2000}+>",
    r"://\S*+",
)
_MARKUP = re.compile(f"(?P<markup>{'|'.join(_FORMS)})|{'|'.join(_NO_PROSE)}", re.MULTILINE)
_SHOWN = 40


def pasted_markup(source: Source, block: Span) -> Iterator[Diagnostic]:
    """The first such markup in a paragraph, a heading or a table."""
    text = source.text[block.start : block.end]
    if not (found := _SIGN.search(text) and next((one for one in _MARKUP.finditer(text) if one["markup"]), None)):
        return
    markup = found[0].lstrip(" \t>")
    end = block.start + found.end()
    shown = markup if len(markup) <= _SHOWN else markup[:_SHOWN] + "…"
    hint = _(
        "Run `regelwerk import - --page {path}`, paste the wiki's text there, and put the Markdown that it prints"
        " here. If it is meant as text, put `\\` before it.",
        path=shlex.quote(source.path),
    )
    message = _("`{shown}` is DokuWiki markup, which has no effect in Markdown.", shown=shown)
    yield warning("markdown-wiki-markup", source.locate(Span(end - len(markup), end)), message, hint)
