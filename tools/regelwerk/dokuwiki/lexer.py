"""DokuWiki text to nested tokens, as the wiki splits it.

What counts as markup depends on what is open: a heading only outside everything, a code block not inside bold.

Up to 2025, only its own closer ends a style, however many paragraphs later. And a token sees nothing before the end of
the previous one, so each context has one pattern for that very place and one for the text after it. Since 2026, a style
needs a closer within its paragraph, and the lines of a quote are a text of their own.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cache
from itertools import accumulate, groupby

from regelwerk.dokuwiki import plugins, targets, typography, versions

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
_NEW_BLOCKS = {
    "indented": r"\n(?:  |\t)(?![-*]).*(?:\n(?:  |\t).*)*+(?:\n(?![^ \t\n]))?",
    "rule": r"\n-{4,}+(?=\n)",
    "quote": r"(?:\n|(?<=\n))>.*(?:\n>.*)*+",
}
_QUOTED_LINE = re.compile(r"((?:> ?)++)(.*)")
_NO_CLOSERS = frozenset(("style", "list", "table", "indented"))
"""The search for a closer looks into these, and passes over all other tokens."""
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
def _pattern(context: str, at_start: bool, tags: bool, is_new: bool) -> re.Pattern[str]:
    def after_no(characters: str) -> str:
        return "" if at_start and not is_new else f"(?<!{characters})"

    word_start, is_block = after_no(r"\w"), context in _OWN
    kinds = dict(_OWN.get(context, {}))
    edge = _QUOTE_EDGE + "*_" * is_new
    if is_new:
        kinds |= {kind: pattern for kind, pattern in _NEW_BLOCKS.items() if kind in kinds}
    if context == "page" and at_start:
        kinds["line_end"] = r"\n|" + after_no(r"[^\n]") + rf"[ \t]++(?!{_BULLET}|\n[|^])\n"
    if context in _CLOSERS:
        kinds["end"] = r"(?<!\s)" * (is_new and context != "note") + re.escape(_CLOSERS[context])
    kinds |= {
        "style": typography.any_of(opener for opener, (style, _) in STYLES.items() if style != context),
        "break": r"\\\\(?:[ \t]|(?=\n))",
        "enclosed": r"%%|<nowiki>|\[\[|\{\{(?!\}\})" + r"|<(?:code|file)\b|<(?:html|HTML|php|PHP)>" * is_block,
        "raw": rf"~~NO(?:TOC|CACHE)~~|{word_start}{typography.SMILEY}(?!\w)",
        "acronym": after_no(typography.ACRONYM_EDGE) + typography.ACRONYM,
        "sign": typography.SIGN,
        "times": rf"{word_start}{typography.FACTOR}[xX][0-9]++(?!\w)",
        "opening_quote": rf"""{after_no(f"[^{edge}]")}"(?=[^{edge};,.?!])""",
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


def tokens_of(text: str, *, tags: bool = True, version: int = versions.UNKNOWN) -> list[Token]:
    """Offsets are those of `text`. Without `tags`, the markup of plugins is text, as in a wiki that lacks them."""
    return (_NewLexer if versions.has_new_parser(version) else _Lexer)(text, tags, version).read()


class _Lexer:
    is_new = False

    def __init__(self, text: str, tags: bool, version: int) -> None:
        self.text = f"\n{text}\n"
        self.tags, self.version = tags, version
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
            elif kind in _CLOSERS or kind in ("list", "table") or (kind == "quote" and not self.is_new):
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
        first, later = _pattern(context, True, self.tags, self.is_new), _pattern(context, False, self.tags, self.is_new)
        found = first.match(self.text, position) or later.search(self.text, position + 1)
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
            return STYLES[found[0]][0] if self._opens(found[0], end) else "", end
        if kind == "enclosed":
            kind, closer = _ENCLOSED[found[0]]
            if kind.startswith("raw") and not versions.knows_html(self.version):
                kind = "raw" * self.tags
            if not kind or self.last[closer] < end:
                return "", end
            end = self.text.index(closer, end) + len(closer)
            while kind == "link" and self.text[end] == "]":
                end += 1
        elif kind == "heading":
            return self._heading(found.start())
        elif kind == "tag":
            return "raw" if not found["name"] or found["name"] in self.tag_names else "", end
        return kind, end

    def _opens(self, opener: str, end: int) -> bool:
        return self.last[STYLES[opener][1]] >= end

    def _heading(self, start: int) -> tuple[str, int]:
        if start < self.no_heading_before:
            return "", start
        end = self.text.index("\n", start)
        line = self.text[start:end].rstrip(" \t")
        if len(line) > 4 and line.endswith("=="):
            return "heading", end
        self.no_heading_before = end
        return "", start


class _NewLexer(_Lexer):
    is_new = True

    def __init__(self, text: str, tags: bool, version: int, in_quote: bool = False) -> None:
        super().__init__(text, tags, version)
        self.in_quote = in_quote
        self.searched: dict[str, tuple[range, int | None]] = {}
        """By style, the stretch that the last search for its closer went through, and what it found."""

    def _opens(self, opener: str, end: int) -> bool:
        """Its closer must come before that of the style around it."""
        style = STYLES[opener][0]
        if style != "note" and (self.text[end] in " \t\n\r\f\v" or self.text[end] * 2 == opener):
            return False
        if (closer := self._closer(style, end)) is None:
            return False
        around = next((token.kind for token in reversed(self.open) if token.kind in _CLOSERS), style)
        return closer <= (self._closer(around, end) or closer)

    def _closer(self, style: str, start: int) -> int | None:
        stretch, closer = self.searched.get(style, (range(0), None))
        if start in stretch:
            return closer
        pattern, position, closer = _closer_pattern(style, self.tags), start, None
        while (found := pattern.search(self.text, position)) and found.lastgroup not in ("end", "paragraph"):
            kind, end = ("", 0) if found.lastgroup in _NO_CLOSERS else self._extent(found)
            position = end if kind else found.start() + 1
        if found and found.lastgroup == "end":
            closer = found.start()
        self.searched[style] = range(start, (found.start() if found else len(self.text)) + 1), closer
        return closer

    def _heading(self, start: int) -> tuple[str, int]:
        if self.in_quote or start < self.no_heading_before:
            return "", start
        if self.text[self.text.rfind("\n", 0, start) + 1 : start].strip(" \t"):
            self.no_heading_before = self.text.index("\n", start)
        return super()._heading(start)

    def _add(self, kind: str, start: int, end: int) -> Token:
        token = super()._add(kind, start, end)
        if kind == "quote":
            lines = _QUOTED_LINE.finditer(self.text, start, end)
            for depth, group in groupby(lines, lambda line: line[1].count(">")):
                token.children.append(self._quoted([*group], depth))
        return token

    def _quoted(self, lines: list[re.Match[str]], depth: int) -> Token:
        """Lines of one depth. Their tokens have texts without the marks, but the offsets of the whole page."""
        lexer = _NewLexer("\n".join(line[2] for line in lines), self.tags, self.version, in_quote=True)
        lexer.tag_names = self.tag_names
        starts = [0, *accumulate(len(line[2]) + 1 for line in lines[:-1])]
        children, last = lexer.read(), lines[-1].end() - 1
        for token in (waiting := [*children]):
            waiting += token.children
            token.start, token.end = (
                min(last, lines[line].start(2) - 1 + offset - starts[line])
                for offset in (token.start, token.end)
                for line in [max(0, bisect_right(starts, offset) - 1)]
            )
        return Token("quoted", ">" * depth, lines[0].start() - 1, last, children)


@cache
def _closer_pattern(style: str, tags: bool) -> re.Pattern[str]:
    """Only a footnote may hold several paragraphs."""
    tokens = _pattern(style, False, tags, True).pattern
    return re.compile(r"(?P<paragraph>\n[ \t]*+\n)|" * (style != "note") + tokens, re.ASCII)
