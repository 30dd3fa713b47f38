"""DokuWiki text to nested tokens, as the versions up to 2025 split it.

What counts as markup depends on what is open: a heading only outside everything, a code block not inside bold. Only its
own closer ends a style, however many paragraphs later. And a token sees nothing before the end of the previous one, so
each context has one pattern for that very place and one for the text after it.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import cache

from regelwerk.dokuwiki import plugins, targets, typography

STYLES = {
    "**": ("strong", "**"),
    "//": ("emphasis", "//"),
    "__": ("underline", "__"),
    "''": ("monospace", "''"),
    "<sub>": ("sub", "</sub>"),
    "<sup>": ("sup", "</sup>"),
    "<del>": ("strike", "</del>"),
    "((": ("note", "))"),
}
_CLOSERS = dict(STYLES.values())
_ENCLOSED = {
    "%%": ("nowiki", "%%"),
    "<nowiki>": ("nowiki", "</nowiki>"),
    "[[": ("link", "]]"),
    "{{": ("media", "}}"),
    "<code": ("code", "</code>"),
    "<file": ("code", "</file>"),
    "<html>": ("raw", "</html>"),
    "<php>": ("raw", "</php>"),
    "<HTML>": ("raw_block", "</HTML>"),
    "<PHP>": ("raw_block", "</PHP>"),
}
"""What holds no further markup: its kind and its closer."""

_BULLET = r"\n(?: {2,}+|\t++)[-*]"
_INDENTED = r"\n(?:  |\t)(?![-*]).*(?:\n(?:  |\t).*)*+\n?"
_BLOCKS = {
    "list": _BULLET,
    "indented": _INDENTED,
    "table": r"\n[|^]",
    "rule": r"\n[ \t]*+-{4,}+[ \t]*+(?=\n)",
    "quote": r"\n>++",
}
_OWN = {
    "page": {**_BLOCKS, "line_end": r"\n", "heading": "=="},
    "note": _BLOCKS,
    "list": {"item": _BULLET, "end": r"\n"},
    "quote": {"indented": _INDENTED, "line": r"\n>++", "end": r"\n"},
    "table": {
        "indented": _INDENTED,
        "row": r"\n[|^]",
        "end": r"\n",
        "above": r"[ \t]*+:::[ \t]*+(?=[|^])",
        "blank": r"[ \t]++",
        "cell": r"[|^]",
    },
    "carried": {"cell_line": plugins.LINE_START_IN_CELL},
}
_QUOTE_EDGE = r"""\s/#~:+=&%@()\[\]{}<>"'\-"""
_MAY_START = r"(?=[\n!-/:-@\[-`{-~]|(?<![A-Za-z0-9])[A-Z0-9efghilmstw])"
"""Lets the search pass quickly over blanks and the insides of words."""
_IN_TAG = r"""(?:://|(?!\*\*|//|__|''|\(\(|\)\)|\[\[|\{\{|%%)[^<>~\n^|]){0,500}+"""


@dataclass(slots=True)
class Token:
    kind: str
    text: str
    """For a token with children, its opener."""
    start: int
    end: int
    children: list[Token] = field(default_factory=list)
    closed: bool = False


@cache
def _pattern(context: str, at_start: bool, tags: bool) -> re.Pattern[str]:
    def after_no(characters: str) -> str:
        return "" if at_start else f"(?<!{characters})"

    word_start, is_block = after_no(r"\w"), context in _OWN
    kinds = dict(_OWN.get(context, {}))
    if context == "page" and at_start:
        kinds["line_end"] = rf"\n|[ \t]++(?!{_BULLET}|\n[|^])\n"
    if context in _CLOSERS:
        kinds["end"] = re.escape(_CLOSERS[context])
    kinds |= {
        "style": typography.any_of(opener for opener, (style, _) in STYLES.items() if style != context),
        "break": r"\\\\(?:[ \t]|(?=\n))",
        "enclosed": r"%%|<nowiki>|\[\[|\{\{(?!\}\})" + r"|<(?:code|file)\b|<(?:html|HTML|php|PHP)>" * is_block,
        "raw": rf"~~NO(?:TOC|CACHE)~~|{word_start}{typography.SMILEY}(?!\w)",
        "acronym": after_no(typography.ACRONYM_EDGE) + typography.ACRONYM,
        "sign": typography.SIGN,
        "times": rf"{word_start}{typography.FACTOR}[xX][0-9]++(?!\w)",
        "opening_quote": rf"""{after_no(f"[^{_QUOTE_EDGE}]")}"(?=[^{_QUOTE_EDGE};,.?!])""",
        "quote_mark": '"',
        "url": word_start + targets.URL,
        "host": after_no(r"[\w/\\]") + targets.HOST,
        "mail": f"<{targets.MAIL}>",
        "share": targets.SHARE,
    }
    if tags:
        options = _IN_TAG if context == "table" else rf"{_IN_TAG}(?:\|{_IN_TAG})?"  # `<box blue|Title>`
        macro = rf"~~(?:[A-Z]++>|[A-Z]|[a-z]++:){options}~~"
        kinds["verbatim"] = plugins.VERBATIM_IN_LINE + f"|{plugins.FOLD}|{plugins.FORMULA}" * (context == "page")
        kinds["tag"] = rf"</?(?P<name>[A-Za-z][\w-]*+)(?=[\s>/=|])(?:{options}>++)?|{macro}"
        if context == "table" and at_start:
            kinds["colour"] = r"(?:(?<=[|^])|(?<=[|^] )|(?<=[|^]  ))" + plugins.CELL_COLOUR
    either = "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in kinds.items())
    return re.compile(either if at_start or context == "table" else f"{_MAY_START}(?:{either})", re.ASCII)


def tokens_of(text: str, *, tags: bool = True) -> list[Token]:
    """Offsets are those of `text`. Without `tags`, the markup of plugins is text, as in a wiki that lacks them."""
    return _Lexer(text, tags).read()


class _Lexer:
    def __init__(self, text: str, tags: bool) -> None:
        self.text = f"\n{text}\n"
        self.tags = tags
        self.tag_names = plugins.tag_names(text) if tags else frozenset()
        closers = [closer for _, closer in (*STYLES.values(), *_ENCLOSED.values())]
        self.last = {closer: self.text.rfind(closer) for closer in closers} | {"//": len(self.text)}
        self.open = [Token("page", "", 0, len(text))]
        self.no_heading_before = 0
        self.carried = (
            {start + 1: end + 1 for start, end in plugins.carried_cells(text)} if tags and "</" in text else {}
        )

    def read(self) -> list[Token]:
        done = 0
        while found := self._next(done):
            kind, start, end = found
            self._add("text", done, start)
            if kind == "end":
                self._close(start if self.open[-1].kind in ("list", "quote", "table") else end)
            elif kind in _CLOSERS or kind in ("list", "quote", "table"):
                self.open.append(self._add(kind, start, end))
                if kind == "list":  # blanks at the end of the line above count as the first item's indent
                    self.open[-1].text = self.text[done + len(self.text[done:start].rstrip(" \t")) : end]
            elif start in self.carried and self.open[-1].kind == "table":
                self.open.append(self._add("carried", start, end))
                self._add(kind, start, end)
            else:
                self._add(kind, start, end)
            if self.open[-1].kind == "carried" and end >= self.carried[self.open[-1].start + 1]:
                self._close(end)
            done = end
        self._add("text", done, len(self.text))
        for token in self.open[1:]:
            token.end = len(self.text) - 2
        return self.open[0].children

    def _add(self, kind: str, start: int, end: int) -> Token:
        text = self.text[start:end]
        starts_line = text.startswith("\n") and kind not in ("text", "line_end")
        token = Token(kind, text, max(0, start - 1 + starts_line), end - 1)
        if text and not (kind == "nowiki" and text in ("%%%%", "<nowiki></nowiki>")):
            self.open[-1].children.append(token)
        return token

    def _close(self, end: int) -> None:
        token = self.open.pop()
        token.end, token.closed = end - 1, True

    def _next(self, position: int) -> tuple[str, int, int] | None:
        context = self.open[-1].kind
        later = _pattern(context, False, self.tags)
        found = _pattern(context, True, self.tags).match(self.text, position) or later.search(self.text, position + 1)
        while found:
            kind, end = self._extent(found)
            if kind:
                return kind, found.start(), end
            found = later.search(self.text, found.start() + 1)
        return None

    def _extent(self, found: re.Match[str]) -> tuple[str, int]:
        """The kind and end of the token that starts here; no kind if it only looks like one."""
        kind, end = found.lastgroup or "", found.end()
        if kind == "style":
            style, closer = STYLES[found[0]]
            return style if self.last[closer] >= end else "", end
        if kind == "enclosed":
            kind, closer = _ENCLOSED[found[0]]
            if self.last[closer] < end:
                return "", end
            end = self.text.index(closer, end) + len(closer)
            while kind == "link" and self.text[end] == "]":
                end += 1
        elif kind == "heading":
            return self._heading(found.start())
        elif kind == "tag":
            return "raw" if not found["name"] or found["name"] in self.tag_names else "", end
        return kind, end

    def _heading(self, start: int) -> tuple[str, int]:
        if start < self.no_heading_before:
            return "", start
        end = self.text.index("\n", start)
        line = self.text[start:end].rstrip(" \t")
        if len(line) > 4 and line.endswith("=="):
            return "heading", end
        self.no_heading_before = end
        return "", start
